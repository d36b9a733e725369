//! The order of the rows: folders first at each level, and then files by kind and name.

use std::collections::{HashMap, HashSet};

use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::names::fold;
use gasworks_schemas::{AssetFile, Project};

use super::{Row, lineage};

/// Only the files of open folders are sorted, which in a large project is few of them.
pub(super) fn rows(project: &Project, filter: &str, is_open: impl Fn(&str) -> bool) -> Vec<Row> {
    let filter = fold(filter);
    let words: Vec<&str> = filter.split_whitespace().collect();
    let mut by_folder: HashMap<&str, Vec<&AssetFile>> = HashMap::new();
    let files = project.files().filter(|file| words.iter().all(|word| fold(file.path()).contains(word)));
    let files: Vec<(&str, &AssetFile)> = files.map(|file| (file.folder(), &**file)).collect();
    for run in files.chunk_by(|one, next| one.0 == next.0) {
        by_folder.entry(run[0].0).or_default().extend(run.iter().map(|(_, file)| *file));
    }
    let mut folders = Vec::from_iter(by_folder);
    folders.sort_by_cached_key(|(folder, _)| folder_key(folder));
    let mut rows = Vec::new();
    let mut seen = HashSet::new();
    for (folder, mut files) in folders {
        let is_shown = lineage(folder).all(|folder| {
            if seen.insert(folder) {
                rows.push(Row::Folder(folder.to_owned()));
            }
            is_open(folder)
        });
        if is_shown {
            files.sort_by_cached_key(|file| (kind_order(file.kind()), fold(file.name())));
            rows.extend(files.iter().map(|file| Row::File(file.path().to_owned())));
        }
    }
    rows
}

/// Each part starts with a NUL and the key ends in a 1, so that a folder's own files follow its folders.
fn folder_key(folder: &str) -> String {
    let mut key = String::new();
    for part in folder.split('/').filter(|part| !part.is_empty()) {
        key.extend(["\0", &fold(part), "\0", part, "\0"]);
    }
    key + "\u{1}"
}

/// An ability comes before its parts.
fn kind_order(kind: AssetKind) -> usize {
    let mut order = [AssetKind::Ability].iter().chain(AssetKind::NAMED);
    order.position(|other| *other == kind).unwrap_or(usize::MAX)
}
