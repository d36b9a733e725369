//! What holds for every file that an edit adds, whichever edit it is.

use std::collections::{BTreeSet, HashMap};

use gasworks_schemas::names::fold;
use gasworks_schemas::store::path_problem;
use gasworks_schemas::{AssetFile, Project};

/// Refuses a path that some system could not store, and gives new files the project's line endings.
pub(super) fn admit(before: &Project, after: &mut Project) -> Result<(), String> {
    let edited = after.clone();
    let added: Vec<&AssetFile> =
        edited.changes_from(before).filter_map(|[old, new]| new.filter(|_| old.is_none())).collect();
    if added.is_empty() {
        return Ok(());
    }
    added.iter().find_map(|file| path_problem(file.path())).map_or(Ok(()), Err)?;
    let spellings: HashMap<String, &str> =
        added.iter().map(|file| (fold(file.path()), file.path())).collect();
    // Folding keeps the length of ASCII, which rules most paths out.
    let lengths: BTreeSet<usize> = spellings.keys().map(String::len).collect();
    let is_twin = |path: &&str| {
        (lengths.contains(&path.len()) || !path.is_ascii())
            && spellings.get(&fold(path)).is_some_and(|new| new != path)
    };
    if let Some(twin) = edited.files().map(|file| file.path()).find(is_twin) {
        let new = spellings[&fold(twin)];
        return Err(format!("{new} differs from {twin} by case alone, so on Windows they would be one file"));
    }
    // A file that only moves stays as it is.
    let is_move = edited.files().len() < before.files().len() + added.len();
    if !is_move && before.has_windows_line_endings() {
        added.iter().for_each(|file| after.insert(file.with_windows_line_endings()));
    }
    Ok(())
}
