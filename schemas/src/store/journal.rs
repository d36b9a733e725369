//! Lands a change to many files whole, or not at all, even if the process is killed half-way.
//!
//! A save has a hidden folder for as long as it runs. It first puts a numbered file there for each change, which holds
//! the new bytes, and then the journal. Only then does it touch the project, and each change uses up its numbered file.
//! So whoever finds a journal can tell which changes were made, which were not, and which files somebody else has
//! changed since.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::changes::{Change, Changes, Contents, Unusable};
use super::disk::{self, Deadline, flush_folder, remove_file};
use super::folder::read_bytes;
use super::save::{SaveError, some_of, write_atomically};
use crate::names::fold;

pub(super) const FOLDER: &str = ".gasworks-save";
const JOURNAL: &str = "journal";

/// What has become of one change of a save that was cut short.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Made,
    Pending,
    /// It was made, and somebody put the old file back.
    PutBack,
    /// The file is neither the old one nor the new one.
    Foreign,
}

/// A save that was cut short.
pub(super) struct Interrupted {
    changes: Changes,
    states: Vec<State>,
}

impl Interrupted {
    /// Not if it had yet to touch the project, nor if a checkout or a revert has swept its work away: the rest would
    /// then be half a change.
    fn is_to_be_finished(&self) -> bool {
        let has = |state| self.states.contains(&state);
        // A checkout leaves new files behind, so only a rewritten one shows that there was none.
        let shows_no_checkout = |change: &Change| change.before.is_some() && change.after.is_some();
        has(State::Made)
            && !has(State::PutBack)
            && (!has(State::Foreign) || self.with(State::Made).any(|(_, change)| shows_no_checkout(change)))
    }

    fn with(&self, state: State) -> impl Iterator<Item = (usize, &Change)> {
        self.changes.files.iter().enumerate().filter(move |(index, _)| self.states[*index] == state)
    }

    /// The changes that the project lacks to be whole, with their numbers.
    pub fn rest(&self) -> impl Iterator<Item = (usize, &Change)> {
        self.is_to_be_finished().then(|| self.with(State::Pending)).into_iter().flatten()
    }

    fn outcome(&self) -> Option<String> {
        let others = self.with(State::Foreign).chain(self.with(State::PutBack));
        let others: Vec<&str> = others.map(|(_, change)| change.path()).collect();
        let is_finished = self.is_to_be_finished();
        match others[..] {
            _ if !self.states.contains(&State::Pending) => None,
            [] if is_finished => Some("a save was cut short, and has now been finished".to_owned()),
            [] => Some("a save was cut short before it changed any file".to_owned()),
            _ => Some(format!(
                "a save was cut short, and {} changed since, so {}",
                some_of(&others),
                if is_finished { "only the other files were finished" } else { "it was not finished" }
            )),
        }
    }
}

/// Whoever uses one holds the folder's [lock](super::lock::Lock).
pub(super) struct Journal<'a> {
    project: &'a Path,
    own: PathBuf,
}

impl<'a> Journal<'a> {
    pub fn of(project: &'a Path) -> Self {
        Self { project, own: project.join(FOLDER) }
    }

    pub fn has_traces(&self) -> bool {
        fs::symlink_metadata(&self.own).is_ok()
    }

    /// Writes nothing.
    pub fn interrupted(&self, deadline: &Deadline) -> Result<Option<Interrupted>, Unusable> {
        let path = self.own.join(JOURNAL);
        if !fs::symlink_metadata(&self.own).is_ok_and(|metadata| metadata.is_dir()) || !path.exists() {
            return Ok(None);
        }
        let changes = Changes::read(&path)?;
        // One that came with a copy of the project must not reach out of it through a link.
        let is_linked = |change: &&Change| {
            let mut parts = Path::new(change.path()).ancestors().filter(|part| *part != Path::new(""));
            parts.any(|part| self.project.join(part).is_symlink())
        };
        if let Some(change) = changes.files.iter().find(is_linked).filter(|_| !changes.are_of(self.project)) {
            return Err(Unusable::Outside(change.path.clone()));
        }
        let recased = recased(&changes.files);
        let state = |(index, change): (usize, &Change)| {
            let holds = |contents| self.holds(change, contents, recased[index], deadline).unwrap_or(false);
            if holds(&change.after) {
                State::Made
            } else if !holds(&change.before) {
                State::Foreign
            } else if self.numbered(index).exists() {
                State::Pending
            } else {
                State::PutBack
            }
        };
        let states = changes.files.iter().enumerate().map(state).collect();
        Ok(Some(Interrupted { changes, states }))
    }

    /// Finishes or drops a save that was cut short, and says which if the user should know.
    pub fn settle(&self) -> Result<Option<String>, SaveError> {
        let outcome = match self.interrupted(&Deadline::default()) {
            Ok(None) => None,
            Ok(Some(interrupted)) => {
                for (index, change) in interrupted.rest() {
                    // The journal's text is what a load has shown, whatever the numbered file holds by now.
                    self.stage(index, change)?;
                    self.make(index, change)?;
                }
                self.flush(&interrupted.changes)?;
                interrupted.outcome()
            }
            Err(Unusable::Newer) => {
                let why = "a newer Gasworks was cut short while saving; open the project with that one first";
                return Err(SaveError::new(self.project, io::Error::other(why)));
            }
            Err(why) => Some(format!("the journal of an unfinished save was dropped, since {why}")),
        };
        self.clear().map_err(|source| SaveError::new(&self.own, source))?;
        Ok(outcome)
    }

    /// Makes every change, or takes back those that it made. An earlier save must have been [settled](Self::settle).
    pub fn commit(&self, mut files: Vec<Change>) -> Result<(), SaveError> {
        let (is_recased, deadline) = (recased(&files), Deadline::default());
        for (change, is_recased) in files.iter().zip(&is_recased) {
            let error = |source| SaveError::new(&self.project.join(change.path()), source);
            if !self.holds(change, &change.before, *is_recased, &deadline).map_err(error)? {
                return Err(SaveError::overtaken(&self.project.join(change.path())));
            }
        }
        // Where the system ignores case, a file renamed by case alone is still the old file, so that one goes first.
        // Other files go last, so that a program that knows no journal never misses their text.
        let mut is_recased = is_recased.into_iter();
        let first: Vec<Change> = files
            .extract_if(.., |change| is_recased.next() == Some(true) && change.after.is_none())
            .collect();
        files.sort_by_key(|change| change.after.is_none());
        let changes = Changes::new(self.project, first.into_iter().chain(files).collect());
        if let Err(error) = self.begin(&changes) {
            let _the_next_save_clears_it = self.clear();
            return Err(error);
        }
        let mut made = 0;
        let outcome = changes
            .files
            .iter()
            .try_for_each(|change| self.make(made, change).map(|()| made += 1))
            .and_then(|()| self.flush(&changes));
        // Failing that too, the journal stays, and the project is the new one to whatever loads it.
        if outcome.is_ok() || self.take_back(&changes.files[..made]).is_ok() {
            let _the_next_save_clears_it = self.clear();
        }
        outcome
    }

    /// All that needs room on the disk.
    fn begin(&self, changes: &Changes) -> Result<(), SaveError> {
        let error = |source| SaveError::new(self.project, source);
        disk::create_folder(&self.own)
            .and_then(|()| fs::write(self.own.join(".gitignore"), "*\n"))
            .map_err(error)?;
        changes.files.iter().enumerate().try_for_each(|(index, change)| self.stage(index, change))?;
        let journal = self.draft(changes.to_text().as_bytes(), None).map_err(error)?;
        disk::rename(&journal, &self.own.join(JOURNAL)).map_err(error)?;
        [&self.own, self.project].into_iter().try_for_each(flush_folder).map_err(error)
    }

    fn numbered(&self, index: usize) -> PathBuf {
        self.own.join(index.to_string())
    }

    /// Puts bytes on the disk, with the permissions of the file that they are to replace.
    fn draft(&self, bytes: &[u8], replaced: Option<&Path>) -> io::Result<PathBuf> {
        let path = self.own.join("draft");
        remove_file(&path)?;
        let mut file = disk::create_new(&path)?;
        file.write_all(bytes)?;
        if let Some(metadata) = replaced.and_then(|path| fs::metadata(path).ok()) {
            disk::set_permissions(&file, metadata.permissions())?;
        }
        disk::flush(&file).map(|()| path)
    }

    fn stage(&self, index: usize, change: &Change) -> Result<(), SaveError> {
        let (target, bytes) = (self.project.join(change.path()), change.after.as_ref().map(Contents::bytes));
        self.draft(&bytes.unwrap_or_default(), Some(&target))
            .and_then(|draft| disk::rename(&draft, &self.numbered(index)))
            .map_err(|source| SaveError::new(&target, source))
    }

    fn make(&self, index: usize, change: &Change) -> Result<(), SaveError> {
        self.put(&self.numbered(index), change.path(), change.after.as_ref())
    }

    /// Uses up `staged`, which holds `contents`.
    fn put(&self, staged: &Path, path: &str, contents: Option<&Contents>) -> Result<(), SaveError> {
        let target = self.project.join(path);
        let error = |source| SaveError::new(&target, source);
        match contents {
            None => remove_file(&target).map_err(error)?,
            Some(contents) => {
                // Through a link, the file that it points to is the one to replace.
                let real = fs::canonicalize(&target).unwrap_or_else(|_| target.clone());
                real.parent().map_or(Ok(()), fs::create_dir_all).map_err(error)?;
                match disk::rename(staged, &real) {
                    Err(failure) if failure.kind() == ErrorKind::CrossesDevices => {
                        write_atomically(&target, &contents.bytes())?;
                    }
                    moved => return moved.map_err(error),
                }
            }
        }
        let _the_change_is_made_all_the_same = remove_file(staged);
        Ok(())
    }

    /// Each change becomes pending again, so a kill in here is like any other.
    fn take_back(&self, made: &[Change]) -> Result<(), SaveError> {
        for (index, change) in made.iter().enumerate().rev() {
            self.stage(index, change)?;
            let (target, bytes) =
                (self.project.join(change.path()), change.before.as_ref().map(Contents::bytes));
            let draft = self.draft(&bytes.unwrap_or_default(), Some(&target));
            self.put(
                &draft.map_err(|source| SaveError::new(&target, source))?,
                change.path(),
                change.before.as_ref(),
            )?;
        }
        Ok(())
    }

    /// After a power cut, the journal must not be gone while a change is still missing.
    fn flush(&self, changes: &Changes) -> Result<(), SaveError> {
        let folders: BTreeSet<&Path> =
            changes.files.iter().flat_map(|change| Path::new(change.path()).ancestors().skip(1)).collect();
        let mut folders = folders.into_iter().map(|folder| self.project.join(folder));
        folders.try_for_each(|folder| flush_folder(&folder).map_err(|source| SaveError::new(&folder, source)))
    }

    fn clear(&self) -> io::Result<()> {
        if !fs::symlink_metadata(&self.own).is_ok_and(|metadata| metadata.is_dir()) {
            return remove_file(&self.own);
        }
        // The journal goes first: without their numbered files, its pending changes would seem to have been put back.
        let _it_goes_with_the_rest = remove_file(&self.own.join(JOURNAL));
        disk::remove_folder(&self.own)
    }

    /// Whether the change's file is now exactly this.
    fn holds(
        &self,
        change: &Change,
        contents: &Option<Contents>,
        is_recased: bool,
        deadline: &Deadline,
    ) -> io::Result<bool> {
        let (path, mut bytes) = (self.project.join(change.path()), Vec::new());
        let is_listed = || {
            let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
            entries.flatten().any(|entry| Some(&*entry.file_name()) == path.file_name())
        };
        match fs::metadata(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(contents.is_none()),
            Ok(_) if is_recased && !is_listed() => Ok(contents.is_none()),
            metadata => Ok(metadata?.is_file() && {
                read_bytes(&path, &mut bytes, deadline)?;
                contents.as_ref().is_some_and(|contents| contents.bytes() == bytes)
            }),
        }
    }
}

/// For each change, whether another one's path differs from its own by case alone.
fn recased(files: &[Change]) -> Vec<bool> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    files.iter().for_each(|change| *counts.entry(fold(change.path())).or_default() += 1);
    files.iter().map(|change| counts[&fold(change.path())] > 1).collect()
}
