//! Finds the files in and below a project's folder. Links are followed, but never to the same folder twice.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::kind_of;
use crate::SETTINGS_FILE;
use crate::limits::MAX_FILES;

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// A hidden folder, or one that a build writes. Cargo and other tools mark theirs.
pub fn is_skipped_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    is_hidden(&name.to_string_lossy())
        || folder.join("CACHEDIR.TAG").is_file()
        || name == "target" && folder.with_file_name("Cargo.toml").is_file()
}

pub(super) enum Found<'a> {
    File(&'a Path),
    /// To a file, with the path of that.
    Link(&'a Path, PathBuf),
    /// With the reason.
    Skipped(&'a Path, String),
}

/// What a load reaches through links, with the links resolved.
#[derive(Default)]
pub struct Links {
    /// Those that it reaches in no other way.
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

pub fn links(folder: &Path) -> Links {
    let mut files = Vec::new();
    let folders = walk(folder, |found| {
        if let Found::Link(link, real) = found
            && kind_of(&link.file_name().unwrap_or_default().to_string_lossy()).is_some()
        {
            files.push(real);
        }
        ControlFlow::Continue(())
    });
    Links { folders, files }
}

/// The folder of a project that would read the assets in this one as its own.
pub fn project_around(folder: &Path) -> Option<&Path> {
    let read_by_parent = folder.ancestors().take_while(|folder| !is_skipped_folder(folder));
    read_by_parent.filter_map(Path::parent).find(|parent| parent.join(SETTINGS_FILE).is_file())
}

/// The folder of a project whose assets one in this folder would read as its own.
pub fn project_below(folder: &Path) -> Option<PathBuf> {
    let (mut project, mut files) = (None, 0);
    walk(folder, |found| {
        files += 1;
        if let Found::File(path) = found
            && path.ends_with(SETTINGS_FILE)
        {
            project = path.parent().map(Path::to_owned);
        }
        if project.is_some() || files > MAX_FILES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    project
}

/// Gives the [linked folders](Links::folders).
pub(super) fn walk(folder: &Path, mut visit: impl FnMut(Found<'_>) -> ControlFlow<()>) -> Vec<PathBuf> {
    let top = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let (mut linked, mut walked) = (Vec::new(), HashSet::from([top.clone()]));
    // Links wait until their own tree is done, and go in order, so a folder is always read under the same path.
    let (mut links, mut next) = (BTreeSet::new(), Some((folder.to_owned(), top.clone())));
    while let Some((start, real)) = next.take() {
        let entries = WalkDir::new(&start).min_depth(1).into_iter().filter_entry(|entry| {
            let is_walked =
                || entry.path().strip_prefix(&start).is_ok_and(|below| walked.contains(&real.join(below)));
            let name = entry.file_name().to_string_lossy();
            match entry.file_type() {
                kind if kind.is_file() => true,
                kind if kind.is_dir() => !is_skipped_folder(entry.path()) && !is_walked(),
                _ => !is_hidden(&name) && !is_skipped_folder(entry.path()),
            }
        });
        for entry in entries {
            let found = match &entry {
                Err(error) => Found::Skipped(error.path().unwrap_or(&start), error.to_string()),
                Ok(entry) if entry.file_type().is_file() => Found::File(entry.path()),
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => match fs::metadata(entry.path()) {
                    Ok(target) if target.is_file() => match entry.path().canonicalize() {
                        Ok(real) => Found::Link(entry.path(), real),
                        Err(_) => Found::File(entry.path()),
                    },
                    Ok(target) if target.is_dir() => {
                        links.insert(entry.path().to_owned());
                        continue;
                    }
                    Ok(_) if kind_of(&entry.file_name().to_string_lossy()).is_none() => continue,
                    Ok(_) => Found::Skipped(entry.path(), "it is not a plain file".to_owned()),
                    Err(error) => Found::Skipped(entry.path(), format!("its link leads nowhere: {error}")),
                },
            };
            if visit(found).is_break() {
                return linked;
            }
        }
        while next.is_none()
            && let Some(link) = links.pop_first()
        {
            let why = match link.canonicalize() {
                Err(error) => format!("its link leads nowhere: {error}"),
                Ok(real) if top.starts_with(&real) => "its link makes a loop".to_owned(),
                Ok(real) if is_reached(&real, &walked) => {
                    "it links to a folder that is read already".to_owned()
                }
                Ok(real) => {
                    walked.insert(real.clone());
                    linked.push(real.clone());
                    next = Some((link, real));
                    continue;
                }
            };
            if visit(Found::Skipped(&link, why)).is_break() {
                return linked;
            }
        }
    }
    linked
}

/// Whether a walk down from one of the `walked` folders comes to this one.
fn is_reached(folder: &Path, walked: &HashSet<PathBuf>) -> bool {
    let stop = folder.ancestors().find(|above| walked.contains(*above) || is_skipped_folder(above));
    stop.is_some_and(|above| walked.contains(above))
}
