//! Writes files so that a failure loses nothing.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::names::same_name;
use crate::{AssetFile, Project};

/// A file that could not be written or removed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {source}", path.display())]
pub struct SaveError {
    path: PathBuf,
    source: io::Error,
}

/// Writes beside the file and renames, so that a crash leaves the old contents or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    stage(path, bytes)?.commit()
}

struct Staged {
    temporary: tempfile::NamedTempFile,
    path: PathBuf,
}

impl Staged {
    fn commit(self) -> Result<(), SaveError> {
        self.temporary
            .persist(&self.path)
            .map(drop)
            .map_err(|error| SaveError { path: self.path, source: error.error })
    }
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

fn stage(path: &Path, bytes: &[u8]) -> Result<Staged, SaveError> {
    let attempt = || {
        // Through a link, the file that it points to is the one to replace.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = replaceable(&path)?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Created as any other file would be: a temporary file's default is private to its owner.
        let mut temporary = tempfile::Builder::new()
            .prefix(".gasworks")
            .make_in(folder, |path| fs::File::create_new(path))?;
        temporary.write_all(bytes)?;
        temporary.as_file().sync_all()?;
        permissions.map_or(Ok(()), |permissions| temporary.as_file().set_permissions(permissions))?;
        Ok(Staged { temporary, path })
    };
    attempt().map_err(|source| SaveError { path: path.to_owned(), source })
}

/// Turns a folder that holds `on_disk` into one that holds `wanted`, and gives the paths that changed.
///
/// Every new text is written out before the first file is replaced, so a full disk or a read-only file changes nothing.
pub fn save_changes(folder: &Path, on_disk: &Project, wanted: &Project) -> Result<Vec<String>, SaveError> {
    let text_in = |project: &'_ Project, path: &str| project.file(path).map(|file| file.text().to_owned());
    let changed: Vec<&str> =
        wanted.differences(on_disk).filter(|path| text_in(wanted, path) != text_in(on_disk, path)).collect();
    let written: Vec<&Arc<AssetFile>> = changed.iter().filter_map(|path| wanted.file(path)).collect();
    // A file that could not be read has no text, so moving it would replace its contents with nothing.
    let writes_nothing = written.iter().any(|file| file.text().is_empty());
    for path in &changed {
        let is_unread = writes_nothing && on_disk.file(path).is_some_and(|file| file.text().is_empty());
        let path = folder.join(path);
        if is_unread && fs::metadata(&path).is_ok_and(|metadata| metadata.len() > 0) {
            let source = io::Error::other("it could not be read, so it cannot be moved; fix it first");
            return Err(SaveError { path, source });
        }
        replaceable(&path).map_err(|source| SaveError { path, source })?;
    }
    let staged = written.iter().map(|file| stage(&folder.join(file.path()), file.text().as_bytes()));
    let staged = staged.collect::<Result<Vec<Staged>, SaveError>>()?;
    let remove = |path: &&str| match fs::remove_file(folder.join(path)) {
        Err(source) if source.kind() != io::ErrorKind::NotFound => {
            Err(SaveError { path: folder.join(path), source })
        }
        _ => Ok(()),
    };
    // Where the system ignores case, a file renamed by case alone is still the old file, so that one goes first.
    let (recased, others): (Vec<&str>, Vec<&str>) = changed
        .iter()
        .filter(|path| wanted.file(path).is_none())
        .partition(|path| written.iter().any(|file| same_name(file.path(), path)));
    recased.iter().try_for_each(remove)?;
    for (mut staged, file) in staged.into_iter().zip(&written) {
        if recased.iter().any(|path| same_name(file.path(), path)) {
            staged.path = folder.join(file.path());
        }
        staged.commit()?;
    }
    others.iter().try_for_each(remove)?;
    Ok(changed.into_iter().map(str::to_owned).collect())
}
