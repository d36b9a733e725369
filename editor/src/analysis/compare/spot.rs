//! Where to look for what an undo or a redo has changed.

use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Project};

use super::fields;
use super::tree::Tree;

/// A file of `after`, and its first field that differs, if that can be told. `None` if files have only gone.
///
/// Of several files, it is one that was moved or renamed, or else the one that is `open`, or else the likeliest
/// to have been edited by hand.
pub fn changed_spot(
    before: &Project,
    after: &Project,
    open: Option<&str>,
) -> Option<(String, Option<FieldPath>)> {
    let has_moved = after.changes_from(before).any(|[_, new]| new.is_none());
    let changed = after.changes_from(before).filter_map(|[old, new]| Some((old, new?)));
    let (old, new) = changed.min_by_key(|(old, new)| {
        let is_followed = has_moved && old.is_none();
        // A picker declares what it lacks in one of these, along with the edit.
        let is_a_list = matches!(new.kind(), AssetKind::Tags | AssetKind::Attributes | AssetKind::Settings);
        (!is_followed, open != Some(new.path()), is_a_list, new.kind() != AssetKind::Ability, old.is_none())
    })?;
    Some((new.path().to_owned(), old.and_then(|old| changed_field(old, new))))
}

fn changed_field(old: &AssetFile, new: &AssetFile) -> Option<FieldPath> {
    let (old, new) = old.asset().zip(new.asset())?;
    if let Some((field, _)) = fields::differences(&Tree::of(old), &Tree::of(new), false).into_iter().next() {
        return Some(field).filter(|field| !field.segments().is_empty());
    }
    // A tree leaves out notes and drawing.
    match (old, new) {
        (Asset::Ability(old), Asset::Ability(new)) if old.graph != new.graph => Some(FieldPath::of("graph")),
        (Asset::Graph(old), Asset::Graph(new)) if old.graph != new.graph => Some(FieldPath::of("graph")),
        (Asset::Attributes(old), Asset::Attributes(new)) if old.description == new.description => {
            let place = old.attributes.iter().zip(&new.attributes).position(|(old, new)| old != new)?;
            Some(FieldPath::of("attributes").join(place).join("description"))
        }
        _ => (old != new).then(|| FieldPath::of("description")),
    }
}
