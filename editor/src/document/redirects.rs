//! Keeps the settings free of redirects that nothing needs.

use gasworks_schemas::assets::{Asset, NameKind, Redirect};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::same_name;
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
        is_known_outside(self.checked(), &self.on_disk, kind, name)
    }
}

fn is_known_outside(edited: &Checked, on_disk: &Project, kind: NameKind, name: &str) -> bool {
    let (names, saved) = (edited.names(), edited.names().after_edit(on_disk));
    let Ok(index) = names.find(kind, name) else { return false };
    if saved.find_declared(kind, names.name(kind, index)).is_some() {
        return true;
    }
    let redirects = edited.project().settings().map_or(&[][..], |settings| &settings.redirects);
    // A saved name may lead here through its set's redirect, or that of a tag above it. One that has a redirect
    // of its own needs no second.
    let needs_one = |old: &str| !redirects.iter().any(|it| it.kind == kind && same_name(&it.from, old));
    saved.declared(kind).iter().any(|old| names.find(kind, &old.name) == Ok(index) && needs_one(&old.name))
}

/// Takes the redirect out of each rename that needs none.
pub(super) fn spare(edited: &Checked, on_disk: &Project, edit: &mut Edit) {
    match edit {
        Edit::Rename { kind, old, redirect, .. } => {
            *redirect = *redirect && is_known_outside(edited, on_disk, *kind, old)
        }
        Edit::RenameFile { path, redirect, .. } => {
            let file = edited.project().file(path);
            let old = file.and_then(|file| Some((NameKind::of_asset(file.kind())?, file.name())));
            *redirect =
                *redirect && old.is_some_and(|(kind, name)| is_known_outside(edited, on_disk, kind, name));
        }
        Edit::Group { edits, .. } => edits.iter_mut().for_each(|edit| spare(edited, on_disk, edit)),
        _ => {}
    }
}

/// The edited project without each redirect whose old name the edit has declared again, if there is one. A redirect
/// that the edit wrote stays, with a warning.
pub(super) fn without_spent(before: &Checked, after: &Checked) -> Result<Option<Project>, String> {
    let (Some(old), Some(settings)) = (before.project().settings(), after.project().settings()) else {
        return Ok(None);
    };
    if old.redirects.is_empty() || after.project().file(SETTINGS_FILE).is_some_and(|file| file.is_broken()) {
        return Ok(None);
    }
    let mut settings = settings.clone();
    let is_newly_spent = |it: &mut Redirect| {
        after.names().is_spent(it) && !before.names().is_spent(it) && old.redirects.contains(it)
    };
    if settings.redirects.extract_if(.., is_newly_spent).count() == 0 {
        return Ok(None);
    }
    let mut project = after.project().clone();
    change(&mut project, SETTINGS_FILE, Asset::Settings(settings))?;
    Ok(Some(project))
}
