//! New projects: empty, or a copy of the sample.

use std::path::Path;

use gasworks_schemas::assets::{Asset, Settings};
use gasworks_schemas::store::{kind_of, save_changes};
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

const SAMPLE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sample.rs"));

#[derive(Clone, Copy, PartialEq)]
pub enum Starter {
    Empty,
    Sample,
}

impl Starter {
    /// Writes the project into a folder, which may exist as long as nothing in it would be replaced.
    pub fn create(self, folder: &Path) -> Result<(), String> {
        let project = self.project(folder)?;
        if let Some(taken) = project.files().map(|file| folder.join(file.path())).find(|path| path.exists()) {
            return Err(format!("{} exists already; choose another folder", taken.display()));
        }
        save_changes(folder, &Project::default(), &project).map(drop).map_err(|error| error.to_string())
    }

    fn project(self, folder: &Path) -> Result<Project, String> {
        if self == Self::Sample {
            return Ok(sample());
        }
        let (mut project, mut settings) = (Project::default(), Settings::default());
        let absolute = std::path::absolute(folder).unwrap_or_default();
        settings.name = absolute.file_name().unwrap_or_default().to_string_lossy().into_owned();
        project.insert(
            AssetFile::new(SETTINGS_FILE, Asset::Settings(settings)).map_err(|error| error.to_string())?,
        );
        Ok(project)
    }
}

/// The sample that is built into the binary.
pub fn sample() -> Project {
    let mut project = Project::default();
    let files = SAMPLE
        .iter()
        .filter_map(|(path, text)| Some(AssetFile::parse(path, kind_of(path)?, (*text).to_owned())));
    files.for_each(|file| project.insert(file));
    project
}
