//! Finds the files in and below a project's folder. Links are followed, but never to the same folder twice.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::kind_of;

pub fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') || name == "target"
}

pub(super) enum Found<'a> {
    File(&'a Path),
    /// With the reason.
    Skipped(&'a Path, String),
}

/// The folders that a load reaches only through links, with the links resolved.
pub fn linked_folders(folder: &Path) -> Vec<PathBuf> {
    walk(folder, |_| ControlFlow::Continue(()))
}

/// Gives the [linked folders](linked_folders).
pub(super) fn walk(folder: &Path, mut visit: impl FnMut(Found<'_>) -> ControlFlow<()>) -> Vec<PathBuf> {
    let top = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let (mut linked, mut walked) = (Vec::new(), HashSet::from([top.clone()]));
    // Links wait until their own tree is done, and go in order, so a folder is always read under the same path.
    let (mut links, mut next) = (BTreeSet::new(), Some((folder.to_owned(), top.clone())));
    while let Some((start, real)) = next.take() {
        let entries = WalkDir::new(&start).min_depth(1).into_iter().filter_entry(|entry| {
            let is_walked =
                || entry.path().strip_prefix(&start).is_ok_and(|below| walked.contains(&real.join(below)));
            !(is_skipped_folder(&entry.file_name().to_string_lossy())
                || entry.file_type().is_dir() && is_walked())
        });
        for entry in entries {
            let found = match &entry {
                Err(error) => Found::Skipped(error.path().unwrap_or(&start), error.to_string()),
                Ok(entry) if entry.file_type().is_file() => Found::File(entry.path()),
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => match fs::metadata(entry.path()) {
                    Ok(target) if target.is_file() => Found::File(entry.path()),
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
    let is_skipped =
        |folder: &Path| folder.file_name().is_some_and(|name| is_skipped_folder(&name.to_string_lossy()));
    let stop = folder.ancestors().find(|above| walked.contains(*above) || is_skipped(above));
    stop.is_some_and(|above| walked.contains(above))
}
