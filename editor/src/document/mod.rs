//! The open project: edits, undo, saving, and changes from outside. Nothing else changes a project.

pub mod belongings;
pub mod clocks;
mod declare;
mod disk;
mod edit;
mod files;
pub mod graph;
mod history;
mod moves;
mod new_files;
mod preparing;
pub mod ranks;
pub mod recipes;
mod recovery;
mod redirects;
pub mod several;
pub mod skills;
pub mod table;

use std::path::{Path, PathBuf};

use gasworks_build::{Output, Written, refuse_asset_name};
use gasworks_runtime::Library;
use gasworks_schemas::Project;
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::Names;
use gasworks_schemas::store::{finish_interrupted_save, write_atomically};

pub use declare::free_tag;
pub use disk::{Reading, Writing};
pub use edit::Edit;
pub use gasworks_watch::FolderWatcher as Watcher;
pub use history::Gesture;
pub use moves::moves;
pub use preparing::Prepared;
pub use recovery::{Abandoned, Recovery};
pub use redirects::games_know;
pub use skills::{Setup, Template};

use crate::describe::words::counted;
use disk::Conflicts;
use history::History;

pub struct Document {
    folder: PathBuf,
    /// As last read or written.
    on_disk: Project,
    /// Holds the edited project, checked and compiled.
    library: Library,
    /// The last check that was finished, while the library's own is not.
    earlier_check: Option<Checked>,
    history: History,
    /// Nothing is saved until the user has chosen.
    conflicts: Conflicts,
    interrupted_save: Option<String>,
    revision: u64,
}

impl Document {
    /// `path` is a project's folder, or its `gasworks.ron`.
    pub fn open(path: &Path) -> Result<Self, String> {
        let path = if path.ends_with(gasworks_schemas::SETTINGS_FILE) {
            path.parent().unwrap_or(path)
        } else {
            path
        };
        let folder = if path.as_os_str().is_empty() { Path::new(".") } else { path }.to_owned();
        let interrupted_save = finish_interrupted_save(&folder);
        let on_disk = Project::load_with(&folder, on_other_cores).map_err(|error| error.to_string())?;
        let library = Library::compile_sound_parts(Checked::begin(on_disk.clone()));
        Ok(Self {
            folder,
            on_disk,
            library,
            earlier_check: None,
            history: History::default(),
            conflicts: Conflicts::new(),
            interrupted_save,
            revision: 0,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What opening did about a save that had been cut short.
    pub fn interrupted_save(&self) -> Option<&str> {
        self.interrupted_save.as_deref()
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn checked(&self) -> &Checked {
        self.library.checked()
    }

    /// The latest check of the whole project. In a large one, this is of an earlier revision, or missing, until
    /// someone [finishes](Checked::finish) the present one.
    pub fn finished_check(&self) -> Option<&Checked> {
        Some(self.checked()).filter(|checked| checked.is_finished()).or(self.earlier_check.as_ref())
    }

    /// Gives up the earlier check once the present one is finished, so that another thread can free it.
    pub fn take_spent_check(&mut self) -> Option<Checked> {
        self.earlier_check.take_if(|_| self.library.checked().is_finished())
    }

    pub fn project(&self) -> &Project {
        self.checked().project()
    }

    pub fn names(&self) -> &Names {
        self.checked().names()
    }

    pub fn name(&self) -> &str {
        self.project()
            .settings()
            .map(|settings| settings.name.as_str())
            .filter(|name| !name.is_empty())
            .unwrap_or("Untitled")
    }

    /// Grows with every change to the project.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn replace(&mut self, project: Project) {
        self.install(self.library.after_edit(project));
    }

    fn install(&mut self, library: Library) {
        self.earlier_check = self.finished_check().filter(|_| !library.checked().is_finished()).cloned();
        self.library = library;
        self.revision += 1;
    }

    fn record(&mut self, label: String, project: Project, gesture: Option<Gesture>) {
        if self.history.record(label, self.library.checked().project(), &project, gesture) {
            self.replace(project);
        }
    }

    /// Makes one edit, or says why not. Edits in a row with the same `gesture` are one undo step.
    pub fn edit(&mut self, edit: Edit, gesture: Option<Gesture>) -> Result<(), String> {
        let prepared = self.preparer(edit)?()?;
        self.commit(prepared, gesture)
    }

    fn writable(&self) -> Result<(), String> {
        if self.on_disk.is_newer() {
            Err("a newer Gasworks wrote this project, so this one will not change it".to_owned())
        } else {
            Ok(())
        }
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.undo_label()
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.redo_label()
    }

    pub fn undo(&mut self) {
        if let Some(project) = self.history.undo(self.library.checked().project()) {
            self.replace(project);
        }
    }

    pub fn redo(&mut self) {
        if let Some(project) = self.history.redo(self.library.checked().project()) {
            self.replace(project);
        }
    }

    /// Writes the bundle or the constants of the project as it is in the editor.
    pub fn export(&self, what: Output, to: &Path) -> Result<Written, String> {
        match self.checked().errors().count() {
            0 => {}
            errors => {
                return Err(format!("the project has {}, so it was not exported", counted(errors, "error")));
            }
        }
        what.write(&self.library, to)
    }
}

/// Writes a table or a picture, but never over an asset.
pub fn write_output(to: &Path, bytes: &[u8]) -> Result<(), String> {
    refuse_asset_name(to)?;
    write_atomically(to, bytes).map_err(|error| error.to_string())
}

fn on_other_cores(help: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| help());
        }
        own();
    });
}
