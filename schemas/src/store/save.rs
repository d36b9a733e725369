//! Writes files so that a failure loses nothing.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::changes::Change;
use super::journal::Journal;
use super::lock::Lock;
use super::{disk, is_skipped_folder, links};
use crate::names::same_name;
use crate::{AssetFile, Project};

/// A file that could not be written or removed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct SaveError {
    path: PathBuf,
    source: io::Error,
}

#[derive(Debug, thiserror::Error)]
#[error("another program has just changed it; try again")]
struct Overtaken;

impl SaveError {
    pub(super) fn new(path: &Path, source: io::Error) -> Self {
        let source = match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                io::Error::new(source.kind(), "the disk is full; make room, then try again")
            }
            _ => source,
        };
        Self { path: path.to_owned(), source }
    }

    pub(super) fn overtaken(path: &Path) -> Self {
        Self::new(path, io::Error::other(Overtaken))
    }

    /// Whether the project has changed since it was read, so that the same work may well succeed on a fresh reading.
    pub fn is_overtaken(&self) -> bool {
        self.source.get_ref().is_some_and(|cause| cause.is::<Overtaken>())
    }
}

/// Writes beside the file and renames, so that a crash leaves the old contents or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    let attempt = || {
        // Through a link, the file that it points to is the one to replace.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = replaceable(&path)?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Created as any other file would be: a temporary file's default is private to its owner.
        let mut temporary = tempfile::Builder::new().prefix(".gasworks").make_in(folder, disk::create_new)?;
        temporary.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| disk::set_permissions(temporary.as_file(), permissions))?;
        disk::flush(temporary.as_file())?;
        put_in_place(temporary.into_temp_path(), &path)
    };
    attempt().map_err(|source| SaveError::new(path, source))
}

/// The temporary file is removed if this fails.
pub(super) fn put_in_place(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    disk::rename(&temporary, path).map(|()| temporary.disable_cleanup(true))
}

/// The permissions of the file at this path, if there is one; or why it must be left alone.
fn replaceable(path: &Path) -> io::Result<Option<fs::Permissions>> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a plain file")),
        Ok(metadata) if metadata.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only; check it out first"))
        }
        other => Ok(other.ok().map(|metadata| metadata.permissions())),
    }
}

/// Turns a folder that holds `on_disk` into one that holds `wanted`, and gives the paths that changed.
///
/// It changes all of them or none, and none if any file is no longer as `on_disk` has it: a rename, say, would miss the
/// uses in a file that came meanwhile.
pub fn save_changes(folder: &Path, on_disk: &Project, wanted: &Project) -> Result<Vec<String>, SaveError> {
    let versions = |path: &str| [on_disk, wanted].map(|project| project.file(path).map(Arc::as_ref));
    let changed: Vec<&str> = wanted.text_differences(on_disk).collect();
    let journal = Journal::of(folder);
    if changed.is_empty() && !journal.has_traces() {
        return Ok(Vec::new());
    }
    let _lock = fs::create_dir_all(folder)
        .and_then(|()| Lock::for_saving(folder))
        .map_err(|source| SaveError::new(folder, source))?;
    journal.settle()?;
    refuse_read_only(folder, &changed)?;
    // A folder that is no project yet, or no longer, has only the changed files to compare.
    if let Ok(fresh) = on_disk.reload_while_locked(folder)
        && let Some(path) = fresh.text_differences(on_disk).next()
    {
        // A file that cannot be read just now also seems to have changed.
        let path = folder.join(path);
        return Err(match path.is_file().then(|| fs::File::open(&path)) {
            Some(Err(error)) if disk::is_held(&error) => SaveError::new(&path, disk::held(&error)),
            _ => SaveError::overtaken(&path),
        });
    }
    let mut changes = Vec::new();
    for path in &changed {
        let [before, after] = versions(path);
        let change = changes.push_mut(Change::new(path, before, after));
        let refusal = if !change.is_inside() {
            Some("it is no asset inside the project".to_owned())
        } else if is_in_skipped_folder(folder, path) {
            Some("its folder is a build's, which is not read; choose another".to_owned())
        } else if before.is_some_and(AssetFile::is_opaque) {
            Some("it could not be read, so it is left as it is; fix it or remove it first".to_owned())
        } else {
            namesake_of_new_folder(folder, path).map(|other| {
                format!("the folder `{other}` differs from its own by case alone; use that spelling")
            })
        };
        if let Some(why) = refusal {
            return Err(SaveError::new(&folder.join(path), io::Error::other(why)));
        }
    }
    if !changes.is_empty() {
        let links = links::prepare(folder, on_disk, wanted)?;
        journal.commit(changes)?;
        links.into_iter().try_for_each(links::MovedLink::finish)?;
    }
    Ok(changed.into_iter().map(str::to_owned).collect())
}

/// Finishes a save that a kill cut short, and gives what the user should be told. A load shows such a project whole
/// without this, but git and other programs do not.
pub fn finish_interrupted_save(folder: &Path) -> Option<String> {
    let journal = Journal::of(folder);
    if !journal.has_traces() {
        return None;
    }
    // Whoever keeps the lock is still saving.
    let _lock = Lock::for_saving(folder).ok()?;
    journal
        .settle()
        .unwrap_or_else(|error| Some(format!("a save was cut short, and is not finished: {error}")))
}

/// Names them all, so that they can be checked out in one go.
fn refuse_read_only(folder: &Path, paths: &[&str]) -> Result<(), SaveError> {
    let mut read_only = Vec::new();
    for path in paths {
        match replaceable(&folder.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => read_only.push((*path, error)),
            Err(source) => return Err(SaveError::new(&folder.join(path), source)),
            Ok(_) => {}
        }
    }
    let mut read_only = read_only.into_iter();
    let Some((first, mut error)) = read_only.next() else { return Ok(()) };
    let others: Vec<&str> = read_only.map(|(path, _)| path).collect();
    if !others.is_empty() {
        error = io::Error::new(error.kind(), format!("{error}, with {}", some_of(&others)));
    }
    Err(SaveError::new(&folder.join(first), error))
}

fn is_in_skipped_folder(project: &Path, path: &str) -> bool {
    path.match_indices('/').any(|(slash, _)| is_skipped_folder(&project.join(&path[..slash])))
}

/// A folder on disk that Windows would take for one that this path needs. It may hold no asset.
fn namesake_of_new_folder(project: &Path, path: &str) -> Option<String> {
    let path = project.join(path);
    let new = path.ancestors().skip(1).take_while(|folder| *folder != project && !folder.exists()).last()?;
    let name = new.file_name()?.to_string_lossy();
    let entries = fs::read_dir(new.parent()?).ok()?.flatten();
    let mut names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.find(|other| *other != name && same_name(other, &name))
}

/// As many paths as a message has room for.
pub(super) fn some_of(paths: &[&str]) -> String {
    match paths.split_at_checked(12) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => paths.join(", "),
    }
}
