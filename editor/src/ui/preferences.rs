use std::path::{Path, PathBuf};

use egui_dock::DockState;
use serde::{Deserialize, Serialize};

use super::shell::default_layout;
use crate::ui::command::Pane;

const MAX_RECENT: usize = 8;

/// What the editor remembers between runs. egui itself remembers the theme and the zoom.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub(super) recent: Vec<PathBuf>,
    pub(super) layout: DockState<Pane>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { recent: Vec::new(), layout: default_layout() }
    }
}

impl Preferences {
    pub(super) fn note_opened(&mut self, folder: &Path) {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        self.recent.retain(|known| *known != folder);
        self.recent.insert(0, folder);
        self.recent.truncate(MAX_RECENT);
    }
}
