//! Where the document meets its folder: saving, changes from outside, conflicts, and edits that a crash left.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gasworks_schemas::store::{Change, SaveError, save_changes};
use gasworks_schemas::{AssetFile, Project};

use super::history::History;
use super::{Document, moves};

/// Files that changed both here and on disk, each with the version that the edit began from.
pub(super) type Conflicts = BTreeMap<String, Option<Arc<AssetFile>>>;

/// What was found on disk.
pub struct Reading {
    known: Project,
    fresh: Result<Project, String>,
}

/// What a save did on disk.
pub struct Writing {
    project: Project,
    paths: Result<Vec<String>, SaveError>,
}

/// A document at one moment, from which any thread can work out what was unsaved.
#[derive(Clone)]
pub(super) struct Unsaved {
    on_disk: Project,
    edited: Project,
    conflicts: Conflicts,
}

impl Unsaved {
    pub fn is_of(&self, document: &Document) -> bool {
        self.edited.is_clone_of(document.project())
            && self.on_disk.is_clone_of(&document.on_disk)
            && self.conflicts.len() == document.conflicts.len()
    }

    pub fn changes(&self) -> Vec<Change> {
        let change = |path| {
            // A conflict that was open must be one again.
            let before = self.conflicts.get(path).map_or(self.on_disk.file(path), Option::as_ref);
            Change::new(path, before.map(Arc::as_ref), self.edited.file(path).map(Arc::as_ref))
        };
        self.edited.text_differences(&self.on_disk).map(change).collect()
    }
}

/// Drops the conflicts in which the disk has come round to the editor's version, or gone back to where it was.
fn drop_settled(conflicts: &mut Conflicts, on_disk: &Project, edited: &Project) {
    conflicts.retain(|path, base| {
        ![edited.text(path), base.as_deref().map(AssetFile::text)].contains(&on_disk.text(path))
    });
}

impl Document {
    pub fn is_unsaved(&self, path: &str) -> bool {
        self.project().text(path) != self.on_disk.text(path)
    }

    /// The files that a save would write or remove.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.project().text_differences(&self.on_disk)
    }

    /// Gives the files that it wrote or removed.
    pub fn save(&mut self) -> Result<Vec<String>, String> {
        self.prepare_save(self.reader()())?;
        self.save_unless_overtaken().map_err(|error| error.to_string())
    }

    /// Takes in what was found on disk, and says why the document cannot be saved over it, if it cannot.
    pub fn prepare_save(&mut self, reading: Reading) -> Result<(), String> {
        if self.take_in(reading).is_err() {
            self.take_stock();
        }
        self.writable()?;
        match self.conflict() {
            Some(path) => {
                Err(format!("{path} also changed on disk; choose which version to keep, then save again"))
            }
            None => Ok(()),
        }
    }

    /// Takes in nothing from the disk: for edits that nobody has had the chance to look at beside others' changes.
    pub fn save_unless_overtaken(&mut self) -> Result<Vec<String>, SaveError> {
        self.finish_save(self.writer(self.project().clone())())
    }

    /// The slow part of a save, which any thread can run. `project` is this document's, as of any edit since the disk
    /// was last taken in. Until the save is [finished](Self::finish_save), nothing more may be taken in.
    pub fn writer(&self, project: Project) -> impl FnOnce() -> Writing + Send + use<> {
        let (on_disk, folder) = (self.on_disk.clone(), self.folder.clone());
        move || Writing { paths: save_changes(&folder, &on_disk, &project), project }
    }

    /// Gives the files that were written or removed. Edits that were made meanwhile stay unsaved.
    pub fn finish_save(&mut self, writing: Writing) -> Result<Vec<String>, SaveError> {
        let paths = writing.paths?;
        self.on_disk = writing.project;
        Ok(paths)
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
            if let Some(file) = known.reload_file(&self.folder, &path) {
                self.on_disk.insert(file);
                let base = known.file(&path).cloned();
                self.conflicts.entry(path).or_insert(base);
            }
        }
        drop_settled(&mut self.conflicts, &self.on_disk, self.library.checked().project());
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
        if changed.is_empty()
            && fresh.folder_problems() == self.on_disk.folder_problems()
            && fresh.has_images_of(&self.on_disk)
        {
            return Ok(false);
        }
        let (mut merged, moved) = (fresh.clone(), moves(&self.on_disk, &fresh));
        let mut earlier = std::mem::take(&mut self.conflicts);
        let edited = self.library.checked().project();
        for path in edited.text_differences(&self.on_disk) {
            let base = earlier.remove(path).unwrap_or_else(|| self.on_disk.file(path).cloned());
            // An edit follows its file, unless the editor has a file of its own there.
            let (path, mine) =
                match edited.file(path).zip(moved.get(path).filter(|new| edited.file(new).is_none())) {
                    Some((mine, new)) => (new.as_str(), Some(Arc::new(mine.moved(new)))),
                    None => (path, edited.file(path).cloned()),
                };
            merged.put(path, mine);
            self.conflicts.insert(path.to_owned(), base);
        }
        drop_settled(&mut self.conflicts, &fresh, &merged);
        let has_opaque = changed
            .iter()
            .flat_map(|path| fresh.file(path).into_iter().chain(self.on_disk.file(path)))
            .any(|file| file.is_opaque());
        self.history.record("Changes from disk".to_owned(), edited, &merged, None);
        if has_opaque {
            // Undoing past this would save an empty file over one that could not be read.
            self.history = History::default();
        }
        let has_changed = !changed.is_empty();
        self.replace(merged);
        self.on_disk = fresh;
        Ok(has_changed)
    }

    pub fn conflict(&self) -> Option<&str> {
        self.conflicts().next()
    }

    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.conflicts.keys().map(String::as_str)
    }

    /// A conflict's two texts: the editor's, then the disk's. `None` is a deleted file.
    pub fn versions(&self, path: &str) -> [Option<&str>; 2] {
        [self.project().text(path), self.on_disk.text(path)]
    }

    pub fn keep_mine(&mut self, path: &str) {
        self.conflicts.remove(path);
    }

    /// One undo step brings the editor's versions back.
    pub fn take_theirs(&mut self, paths: &[impl AsRef<str>]) {
        let mut project = self.project().clone();
        for path in paths.iter().map(AsRef::as_ref) {
            self.conflicts.remove(path);
            project.put(path, self.on_disk.file(path).cloned());
        }
        self.record("Take the version on disk".to_owned(), project, None);
    }

    pub(super) fn snapshot(&self) -> Unsaved {
        Unsaved {
            on_disk: self.on_disk.clone(),
            edited: self.project().clone(),
            conflicts: self.conflicts.clone(),
        }
    }

    pub(super) fn has_saved(&self, change: &Change) -> bool {
        self.on_disk.text(change.path()) == change.text_after()
    }

    /// Whether the file on disk is neither the one that an edit began from nor its result.
    pub fn is_at_odds_with(&self, change: &Change) -> bool {
        self.on_disk.text(change.path()) != change.text_before() && !self.has_saved(change)
    }

    /// Brings back edits as one undo step. A file that has changed on disk since is a conflict.
    pub(super) fn restore(&mut self, changes: &[Change]) -> Result<(), String> {
        self.writable()?;
        let mut project = self.project().clone();
        for change in changes {
            project.put(change.path(), change.after().map(Arc::new));
            if self.is_at_odds_with(change) {
                self.conflicts.insert(change.path().to_owned(), change.before().map(Arc::new));
            }
        }
        self.record("Restore unsaved edits".to_owned(), project, None);
        Ok(())
    }
}
