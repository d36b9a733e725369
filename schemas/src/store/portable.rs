//! Paths that every system can store, so that a project made on one checks out on the others.

use std::collections::{BTreeSet, HashMap};

use super::is_hidden;
use crate::assets::AssetKind;
use crate::names::{fold, name_problem, same_name};
use crate::{Diagnostic, Project, Severity};

/// In characters. Many Windows programs stop at 259 for the whole path, and the project's own folder needs some.
const LONGEST_PATH: usize = 220;

/// Why assets cannot be kept in this folder, which is empty for the project's top.
pub fn folder_problem(folder: &str) -> Option<String> {
    let has_drive = matches!(folder.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || folder.starts_with(['/', '\\']) || folder.split(['/', '\\']).any(|part| part == "..") {
        return Some(format!(
            "`{folder}` would leave the project; name a folder inside it, such as spells/fire"
        ));
    }
    if folder.contains('\\') {
        return Some(format!("`{folder}` has a backslash; put `/` between folders"));
    }
    folder.split('/').filter(|_| !folder.is_empty()).find_map(|part| {
        let skipped = is_hidden(part).then(|| "hidden folders are not read".to_owned());
        Some(format!("`{part}` cannot be a folder: {}", skipped.or_else(|| name_problem(None, part))?))
    })
}

/// Why a file cannot be made at this path.
pub fn path_problem(path: &str) -> Option<String> {
    folder_problem(path.rsplit_once('/').map_or("", |(folder, _)| folder)).or_else(|| length_problem(path))
}

fn length_problem(path: &str) -> Option<String> {
    (path.len() > LONGEST_PATH && path.encode_utf16().count() > LONGEST_PATH).then(|| {
        format!("with its folders, the file's name is over {LONGEST_PATH} characters, which is too long for Windows")
    })
}

/// A path's folders, from the top down, each with those above it.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

#[doc(hidden)]
impl Project {
    /// In order of path, with those that hold only other folders.
    fn folders(&self) -> BTreeSet<&str> {
        let mut last = "";
        let firsts = self.files().filter(|file| {
            let folder = file.folder();
            std::mem::replace(&mut last, folder) != folder
        });
        firsts.flat_map(|file| folders_of(file.path())).collect()
    }

    /// On some systems two folders that differ only by case are one, so the project's spelling is kept at each level.
    pub fn folder_as_spelled(&self, folder: &str) -> String {
        let inside = format!("{folder}/");
        let first_inside = self.files().nth(self.place(&inside).unwrap_or_else(|place| place));
        if folder.is_empty() || first_inside.is_some_and(|file| file.path().starts_with(&inside)) {
            return folder.to_owned();
        }
        let known = self.folders();
        folder.split('/').fold(String::new(), |above, part| {
            let typed = if above.is_empty() { part.to_owned() } else { format!("{above}/{part}") };
            let found = known.get(&*typed).or_else(|| known.iter().find(|known| same_name(known, &typed)));
            found.map_or(typed, |found| (*found).to_owned())
        })
    }

    /// Warnings for what is on disk already. The check reports the names of assets, of which tag lists have none.
    pub(super) fn unportable_paths(&self) -> Vec<Diagnostic> {
        let lists = self.files().filter(|file| file.kind() == AssetKind::Tags);
        let folders = self.folders().into_iter().map(|path| (path, path.rsplit('/').next().unwrap_or(path)));
        let (mut problems, mut spellings) = (Vec::new(), HashMap::new());
        for (path, name) in folders.chain(lists.map(|file| (file.path(), file.name()))) {
            let twin = spellings.insert(fold(path), path);
            let twin = twin
                .map(|twin| format!("this differs from {twin} by case alone, so on Windows they are one"));
            problems.extend(twin.or_else(|| name_problem(None, name)).map(|problem| (path, problem)));
        }
        problems.extend(self.files().filter_map(|file| Some((file.path(), length_problem(file.path())?))));
        let warning = |(path, problem)| Diagnostic::new(Severity::Warning, path, problem, "rename it");
        problems.into_iter().map(warning).collect()
    }
}
