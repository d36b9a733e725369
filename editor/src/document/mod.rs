//! The open project: edits, undo, saving, and changes from outside. Nothing else changes a project.

mod declare;
mod edit;
pub mod graph;
mod history;
pub mod table;
mod template;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gasworks_build::{Output, Written, refuse_asset_name};
use gasworks_runtime::Library;
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::Names;
use gasworks_schemas::store::{kind_of, save_changes, write_atomically};
use gasworks_schemas::{AssetFile, Project};

pub use edit::Edit;
pub use gasworks_watch::FolderWatcher as Watcher;
pub use history::Gesture;
pub use template::{Template, free_tag};

use crate::analysis::words::counted;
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
    /// Files that changed both here and on disk. Nothing is saved until the user has chosen.
    conflicts: BTreeSet<String>,
    revision: u64,
}

/// What was found on disk.
pub struct Reading {
    known: Project,
    fresh: Result<Project, String>,
}

fn text_in<'a>(project: &'a Project, path: &str) -> Option<&'a str> {
    project.file(path).map(|file| file.text())
}

fn copy_file(from: &Project, to: &mut Project, path: &str) {
    match from.file(path) {
        Some(file) => to.insert(file.clone()),
        None => to.remove(path),
    }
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
        let on_disk = Project::load(&folder).map_err(|error| error.to_string())?;
        let library = Library::compile_sound_parts(Checked::begin(on_disk.clone()));
        Ok(Self {
            folder,
            on_disk,
            library,
            earlier_check: None,
            history: History::default(),
            conflicts: BTreeSet::new(),
            revision: 0,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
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
        let library = self.library.after_edit(project);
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
        self.writable()?;
        let (label, mut project) = (edit.label(), self.project().clone());
        edit.apply_knowing(self.names(), &mut project)?;
        self.record(label, project, gesture);
        Ok(())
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

    pub fn is_unsaved(&self, path: &str) -> bool {
        text_in(self.project(), path) != text_in(&self.on_disk, path)
    }

    /// The files that a save would write or remove.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.project().differences(&self.on_disk).filter(|path| self.is_unsaved(path))
    }

    /// Gives the files that it wrote or removed.
    pub fn save(&mut self) -> Result<Vec<String>, String> {
        if self.reload().is_err() {
            self.take_stock();
        }
        self.writable()?;
        if let Some(path) = self.conflicts.first() {
            return Err(format!(
                "{path} also changed on disk; choose which version to keep, then save again"
            ));
        }
        let saved =
            save_changes(&self.folder, &self.on_disk, self.project()).map_err(|error| error.to_string())?;
        self.on_disk = self.project().clone();
        Ok(saved)
    }

    /// For a folder that has gone, or is no longer a project. The editor's files may be all that is left, so a save
    /// brings back each one that is missing, and still asks before it replaces one that changed.
    fn take_stock(&mut self) {
        let known = self.on_disk.clone();
        let unsaved: Vec<String> = self.unsaved().map(str::to_owned).collect();
        for file in known.files().filter(|file| !file.is_opaque()) {
            if !self.folder.join(file.path()).exists() {
                self.on_disk.remove(file.path());
            }
        }
        for path in unsaved {
            let Ok(text) = std::fs::read_to_string(self.folder.join(&path)) else { continue };
            if let Some(kind) = kind_of(&path).filter(|_| !self.versions(&path).contains(&Some(&text))) {
                self.on_disk.insert(AssetFile::parse(&path, kind, text));
                self.conflicts.insert(path);
            }
        }
    }

    /// Takes in what changed on disk, as an undo step, and says whether anything had.
    pub fn reload(&mut self) -> Result<bool, String> {
        self.take_in(self.reader()())
    }

    /// The slow part of a reload, which any thread can run.
    pub fn reader(&self) -> impl FnOnce() -> Reading + Send + use<> {
        let (known, folder) = (self.on_disk.clone(), self.folder.clone());
        move || Reading { fresh: known.reload(&folder).map_err(|error| error.to_string()), known }
    }

    /// The rest of a [reload](Self::reload).
    pub fn take_in(&mut self, reading: Reading) -> Result<bool, String> {
        // A save has overtaken it.
        if reading.known.differences(&self.on_disk).next().is_some() {
            return self.reload();
        }
        let fresh = reading.fresh?;
        let changed: BTreeSet<&str> = fresh
            .differences(&self.on_disk)
            .filter(|path| fresh.file(path) != self.on_disk.file(path))
            .collect();
        if changed.is_empty() {
            return Ok(false);
        }
        let mut merged = fresh.clone();
        for path in self.unsaved().map(str::to_owned).collect::<Vec<_>>() {
            copy_file(self.project(), &mut merged, &path);
            if changed.contains(path.as_str()) && text_in(&fresh, &path) != text_in(self.project(), &path) {
                self.conflicts.insert(path);
            }
        }
        // Once the disk has come round to the editor's version, there is nothing left to choose.
        self.conflicts.retain(|path| text_in(&fresh, path) != text_in(&merged, path));
        let has_opaque = changed
            .iter()
            .flat_map(|path| fresh.file(path).into_iter().chain(self.on_disk.file(path)))
            .any(|file| file.is_opaque());
        self.history.record("Changes from disk".to_owned(), self.library.checked().project(), &merged, None);
        if has_opaque {
            // Undoing past this would save an empty file over one that could not be read.
            self.history = History::default();
        }
        self.replace(merged);
        self.on_disk = fresh;
        Ok(true)
    }

    pub fn conflict(&self) -> Option<&str> {
        self.conflicts.first().map(String::as_str)
    }

    /// A conflict's two texts: the editor's, then the disk's. `None` is a deleted file.
    pub fn versions(&self, path: &str) -> [Option<&str>; 2] {
        [text_in(self.project(), path), text_in(&self.on_disk, path)]
    }

    pub fn keep_mine(&mut self, path: &str) {
        self.conflicts.remove(path);
    }

    /// Undo brings the editor's version back.
    pub fn take_theirs(&mut self, path: &str) {
        self.conflicts.remove(path);
        let mut project = self.project().clone();
        copy_file(&self.on_disk, &mut project, path);
        self.record("Take the version on disk".to_owned(), project, None);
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
