//! Which names differ between two versions of a project only by being renamed.

use std::collections::HashMap;

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::fold;

/// Read from the two versions, and not from an edit, so that it also sees an undo or a rename made outside the editor.
pub struct Renames(HashMap<(NameKind, String), String>);

impl Renames {
    /// `moved` has the old and the new path of each file that moved.
    pub fn between(before: &Checked, after: &Checked, moved: &[(&str, &str)]) -> Self {
        let (old_project, new_project) = (before.project(), after.project());
        let edited = new_project.differences(old_project).map(|path| (path, path));
        let versions =
            |(old, new): (&str, &str)| Some((&**old_project.file(old)?, &**new_project.file(new)?));
        let mut renames = HashMap::new();
        for (old, new) in moved.iter().copied().chain(edited).filter_map(versions) {
            for (kind, old, new) in respelt(old, new) {
                // A use that was only pointed at something else leaves both names with the meaning that they had.
                let is_one_thing = |checked: &Checked, known: &str, other: &str| {
                    let Ok(index) = checked.names().find(kind, known) else { return false };
                    checked.names().find(kind, other).ok().is_none_or(|found| found == index)
                };
                if is_one_thing(before, old, new) && is_one_thing(after, new, old) {
                    renames.insert((kind, fold(old)), new.to_owned());
                }
            }
        }
        Self(renames)
    }

    pub fn new_name(&self, kind: NameKind, old: &str) -> Option<String> {
        self.0.get(&(kind, fold(old))).cloned()
    }
}

/// The file's own name, and the names that it uses, where its two versions spell them differently.
fn respelt<'a>(old: &'a AssetFile, new: &'a AssetFile) -> impl Iterator<Item = (NameKind, &'a str, &'a str)> {
    let own = NameKind::of_asset(old.kind()).map(|kind| (kind, old.name(), new.name()));
    let used = old.usages().iter().zip(new.usages());
    let used = used.filter(|(old, new)| old.kind == new.kind && old.field == new.field);
    let used = used.map(|(old, new)| (old.kind, old.name.as_str(), new.name.as_str()));
    own.into_iter().chain(used).filter(|(_, old, new)| old != new)
}
