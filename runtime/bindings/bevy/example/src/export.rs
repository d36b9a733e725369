//! Stands in for `gasworks export`, so that saving a file is enough. A shipped game has only the bundle.

use std::path::Path;

use bevy::prelude::*;
use gasworks_bevy::runtime::Library;
use gasworks_watch::LiveLibrary;

use crate::{ASSETS, BUNDLE};

pub struct Exporter {
    project: LiveLibrary,
    /// Why the last save was not exported.
    pub problem: Option<String>,
}

impl Exporter {
    pub fn start(project: &str) -> Result<Self, String> {
        let project = LiveLibrary::open(project).map_err(|error| error.to_string())?;
        write(project.library())?;
        Ok(Self { project, problem: None })
    }
}

pub fn on_save(mut exporter: NonSendMut<Exporter>) {
    if let Some(loaded) = exporter.project.poll() {
        let written = loaded.map_err(|error| error.to_string()).and_then(|library| write(&library));
        exporter.problem = written.err().inspect(|problem| error!("{problem}"));
    }
}

fn write(library: &Library) -> Result<(), String> {
    let path = Path::new(ASSETS).join(BUNDLE);
    std::fs::create_dir_all(ASSETS)
        .and_then(|()| std::fs::write(&path, library.to_bundle()))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}
