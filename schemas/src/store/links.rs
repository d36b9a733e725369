//! An asset that is a link to a file stays one when it is renamed or moved.
//!
//! The journal knows only plain files. So a save first lands whole with a plain file at the new path, and the link then
//! takes that file's place.

use std::collections::HashMap;
use std::fs;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use super::changes::Contents;
use super::save::{SaveError, put_in_place, write_atomically};
use crate::{AssetFile, Project};

#[cfg(not(any(unix, windows)))]
fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A link under a hidden name, beside the path that it is to have.
pub(super) struct MovedLink<'a> {
    ready: NamedTempFile<()>,
    path: PathBuf,
    file: &'a AssetFile,
}

/// Makes the new links before anything is changed, since a system may not allow them.
pub(super) fn prepare<'a>(
    folder: &Path,
    on_disk: &Project,
    wanted: &'a Project,
) -> Result<Vec<MovedLink<'a>>, SaveError> {
    let (mut gone, mut added) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for versions in wanted.changes_from(on_disk) {
        match versions {
            [Some(old), None] => {
                let path = folder.join(old.path());
                path.canonicalize()
                    .into_iter()
                    .for_each(|real| gone.entry(real).or_default().push(path.clone()));
            }
            [None, Some(new)] => added.extend(wanted.file(new.path())),
            _ => {}
        }
    }
    for (file, real) in wanted.files().filter_map(|file| Some((file, file.link.as_ref()?))) {
        if let Some(target) = gone.get(real).into_iter().flatten().find(|path| !path.is_symlink()) {
            let why = format!("{} is a link to it, and would be lost; remove that link first", file.path());
            return Err(SaveError::new(target, io::Error::other(why)));
        }
    }
    let mut moved = Vec::new();
    for file in added {
        let Some(old) = file.link.as_ref().and_then(|real| gone.get_mut(real)?.pop()) else { continue };
        let path = folder.join(file.path());
        let ready = link_like(&old, &path).map_err(|source| SaveError::new(&path, source))?;
        moved.push(MovedLink { ready, path, file });
    }
    Ok(moved)
}

fn link_like(old: &Path, new: &Path) -> io::Result<NamedTempFile<()>> {
    let folder_of = |path: &Path| path.parent().unwrap_or(Path::new(".")).to_owned();
    let (mut target, folder) = (fs::read_link(old)?, folder_of(new));
    fs::create_dir_all(&folder)?;
    if target.is_relative() && folder != folder_of(old) {
        let home = folder_of(&folder_of(old).join(&target)).canonicalize()?;
        target = way(&folder.canonicalize()?, &home).join(target.file_name().unwrap_or_default());
    }
    tempfile::Builder::new().prefix(".gasworks").make_in(folder, |path| symlink(&target, path))
}

/// The relative path between two folders.
fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

impl MovedLink<'_> {
    pub fn finish(self) -> Result<(), SaveError> {
        let contents = Contents::of(self.file);
        if fs::read(self.ready.path()).ok().as_deref() != Some(&contents.bytes()) {
            write_atomically(self.ready.path(), &contents.bytes())?;
        }
        put_in_place(self.ready.into_temp_path(), &self.path)
            .map_err(|source| SaveError::new(&self.path, source))
    }
}
