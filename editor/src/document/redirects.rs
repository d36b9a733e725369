//! Keeps the settings free of redirects that nothing needs.

use gasworks_schemas::assets::{Asset, NameKind, Redirect};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::{Project, SETTINGS_FILE};

use super::files::change;
use super::{Document, Edit};

/// Whether a game's code or a saved world can hold such a name. A bundle has no scenarios.
pub fn games_know(kind: NameKind) -> bool {
    kind != NameKind::Scenario
}

impl Document {
    /// Whether a rename of this needs a redirect. Nothing outside the editor knows a name that was never saved.
    pub fn is_known_outside(&self, kind: NameKind, name: &str) -> bool {
        let (names, saved) = (self.names(), self.names().after_edit(&self.on_disk));
        let Ok(index) = names.find(kind, name) else { return false };
        if saved.find_declared(kind, names.name(kind, index)).is_some() {
            return true;
        }
        let redirects = self.project().settings().map_or(&[][..], |settings| &settings.redirects);
        // A saved name may lead here through its set's redirect, or that of a tag above it. One that has a redirect
        // of its own needs no second.
        let needs_one = |old: &str| !redirects.iter().any(|it| it.kind == kind && same_name(&it.from, old));
        saved
            .declared(kind)
            .iter()
            .any(|old| names.find(kind, &old.name) == Ok(index) && needs_one(&old.name))
    }

    pub(super) fn spare_redirects(&self, edit: &mut Edit) {
        match edit {
            Edit::Rename { kind, old, redirect, .. } => {
                *redirect = *redirect && self.is_known_outside(*kind, old)
            }
            Edit::RenameFile { path, redirect, .. } => {
                let old = self
                    .project()
                    .file(path)
                    .and_then(|file| Some((NameKind::of_asset(file.kind())?, file.name())));
                *redirect = *redirect && old.is_some_and(|(kind, name)| self.is_known_outside(kind, name));
            }
            Edit::Group { edits, .. } => edits.iter_mut().for_each(|edit| self.spare_redirects(edit)),
            _ => {}
        }
    }
}

/// Removes each redirect whose old name an edit has declared again. One that the edit wrote stays, with a warning.
pub(super) fn drop_spent(names: &Names, before: &Project, after: &mut Project) -> Result<(), String> {
    let (Some(old), Some(settings)) = (before.settings(), after.settings()) else { return Ok(()) };
    if old.redirects.is_empty() || after.file(SETTINGS_FILE).is_some_and(|file| file.is_broken()) {
        return Ok(());
    }
    let (mut settings, now) = (settings.clone(), names.after_edit(after));
    let is_newly_spent =
        |it: &mut Redirect| now.is_spent(it) && !names.is_spent(it) && old.redirects.contains(it);
    if settings.redirects.extract_if(.., is_newly_spent).count() == 0 {
        return Ok(());
    }
    change(after, SETTINGS_FILE, Asset::Settings(settings))
}
