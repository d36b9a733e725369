use std::path::{Path, PathBuf};

use egui_dock::DockState;
use serde::{Deserialize, Serialize};

use super::session::Session;
use super::shell::{Recent, default_layout};
use crate::ui::command::Pane;

const MAX_RECENT: usize = 8;
const MAX_SESSIONS: usize = 100;

/// What the editor remembers between runs. egui itself remembers the theme and the zoom.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub(super) recent: Vec<PathBuf>,
    pub(super) layout: DockState<Pane>,
    /// By the project's real folder, the latest first.
    sessions: Vec<(PathBuf, Session)>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { recent: Vec::new(), layout: default_layout(), sessions: Vec::new() }
    }
}

fn absolute(folder: &Path) -> PathBuf {
    std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned())
}

/// The same however the folder was reached.
fn real(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| absolute(folder))
}

/// A path that is not Unicode would keep all the rest from being stored too.
fn can_be_stored(folder: &Path) -> bool {
    folder.to_str().is_some()
}

impl Preferences {
    pub(super) fn note_opened(&mut self, folder: &Path) {
        let folder = absolute(folder);
        if can_be_stored(&folder) {
            self.recent.retain(|known| *known != folder);
            self.recent.insert(0, folder);
            self.recent.truncate(MAX_RECENT);
        }
    }

    pub(super) fn session(&self, folder: &Path) -> Session {
        session_in(&self.sessions, folder).cloned().unwrap_or_default()
    }

    pub(super) fn note_session(&mut self, folder: &Path, session: Session) {
        let folder = real(folder);
        if can_be_stored(&folder) {
            self.sessions.retain(|(known, _)| *known != folder);
            self.sessions.insert(0, (folder, session));
            self.sessions.truncate(MAX_SESSIONS);
        }
    }

    /// Work that looks the recent projects up on disk, where a network drive can take long to answer.
    pub(super) fn recent_reader(&self) -> impl FnOnce() -> Vec<Recent> + Send + 'static {
        let (folders, sessions) = (self.recent.clone(), self.sessions.clone());
        move || {
            let read = |folder: PathBuf| {
                let name = session_in(&sessions, &folder).map(|session| session.name.clone());
                Recent::look_up(folder, name)
            };
            folders.into_iter().map(read).collect()
        }
    }
}

fn session_in<'a>(sessions: &'a [(PathBuf, Session)], folder: &Path) -> Option<&'a Session> {
    let folder = real(folder);
    sessions.iter().find(|(known, _)| *known == folder).map(|(_, session)| session)
}
