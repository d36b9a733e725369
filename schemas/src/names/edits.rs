//! What an edit does to a project's names.

use std::sync::Arc;

use super::{Kit, Names, Table, TagTree, caseless, name_key};
use crate::assets::{Asset, AssetKind, Attribute, AttributeSet, NameKind, Settings};
use crate::formula::{Place, Scope};
use crate::sort::sort_by;
use crate::{AssetFile, Formula, Project};

/// In order of name.
fn files_of<'a>(project: &'a Project, is_wanted: &dyn Fn(&AssetFile) -> bool) -> Vec<&'a AssetFile> {
    let wanted = project.files().map(Arc::as_ref).filter(|file| is_wanted(file));
    let mut files: Vec<_> = wanted.map(|file| (name_key(file.name(), caseless), file)).collect();
    sort_by(&mut files, |(one, _), (other, _)| one[..].cmp(&other[..]));
    files.iter().map(|(_, file)| *file).collect()
}

impl Table {
    fn of_files(project: &Project, kind: AssetKind) -> Self {
        let files = files_of(project, &|file| file.kind() == kind);
        let mut table = Self::with_capacity(files.len());
        files.iter().for_each(|file| _ = table.declare(file.name(), file.path()));
        table
    }

    /// With one more file's name, unless that takes a fresh table.
    fn with_file(&self, file: &AssetFile) -> Option<Self> {
        if !file.name().is_ascii() || self.get_in_same_form(file.name()).is_some() {
            return None;
        }
        let key = caseless(file.name());
        let place = self.entries.partition_point(|other| caseless(&other.name) < key);
        Some(self.with(place as u32, &[file.name()], file.path()))
    }
}

impl Names {
    /// The names of another version of the project. The large tables are shared unless the edit changed them.
    #[must_use]
    pub fn after_edit(&self, project: &Project) -> Self {
        let mut names = Self { project: project.clone(), tags: self.tags.clone(), ..Self::default() };
        // The versions of each file that adds or removes a name.
        let mut stale = Vec::new();
        let mut has_broken = !self.unreadable.is_empty();
        for [old, new] in project.changes_from(&self.project) {
            has_broken |= new.is_some_and(AssetFile::is_broken);
            match (old, new) {
                (Some(_), Some(new)) if new.kind() != AssetKind::Tags => {}
                (Some(old), Some(new)) if self.tags.is_kept_by(old, new) => names.tags.describe(old, new),
                (old, new) => stale.extend(old.or(new).map(|file| (file.kind(), [old, new]))),
            }
        }
        // Whether there are none, one or more is all that matters.
        let stale_of = |kind: AssetKind| -> Vec<_> {
            stale.iter().filter(|(own, _)| *own == kind).map(|(_, versions)| *versions).take(2).collect()
        };
        for (kind, of_file) in NameKind::ALL.iter().filter_map(|kind| Some((*kind, kind.asset_kind()?))) {
            let table = &self.tables[kind as usize];
            let kept = match stale_of(of_file)[..] {
                [] => Some(Arc::clone(table)),
                [[None, Some(added)]] => table.with_file(added).map(Arc::new),
                _ => None,
            };
            names.tables[kind as usize] = kept.unwrap_or_else(|| Arc::new(Table::of_files(project, of_file)));
        }
        let kept = match stale_of(AssetKind::Tags)[..] {
            [] => Some(names.tags),
            [[Some(old), Some(new)]] => names.tags.with_new_tag(project, old, new),
            _ => None,
        };
        names.tags =
            kept.unwrap_or_else(|| TagTree::new(&files_of(project, &|file| file.kind() == AssetKind::Tags)));
        names.tables[NameKind::Tag as usize] = Arc::clone(&names.tags.table);
        if has_broken {
            let broken = files_of(project, &AssetFile::is_broken).into_iter();
            names.unreadable = broken.map(|file| (file.kind(), file.path().to_owned())).collect();
        }
        names.declare_settings(project);
        names.declare_attributes(project);
        names
    }

    /// Whether a file's new version leaves every index as it is, and all that other kinds of file read from here.
    pub(crate) fn are_kept_by(&self, old: &AssetFile, new: &AssetFile) -> bool {
        match (old.asset(), new.asset()) {
            _ if !changes_names(old, new) => true,
            _ if old.is_broken() || new.is_broken() => false,
            (Some(Asset::Tags(_)), _) => self.tags.is_kept_by(old, new),
            (Some(Asset::Attributes(old)), Some(Asset::Attributes(new))) => {
                // Secrecy follows these formulas, and any file may read a secret.
                let formulas = |own: &Attribute| [own.derived.clone(), own.min.clone(), own.max.clone()];
                let keeps_secrets =
                    || old.attributes.iter().map(formulas).eq(new.attributes.iter().map(formulas));
                // Any effect may stop a clock, depending on these.
                let mut pairs = old.attributes.iter().zip(&new.attributes);
                let keeps_rates = pairs.all(|(old, new)| {
                    (old.base, formulas(old)) == (new.base, formulas(new)) || !self.may_set_a_rate(&old.name)
                });
                keeps_rates && outward(old) == outward(new) && (!self.has_secrets() || keeps_secrets())
            }
            (Some(Asset::Settings(old)), Some(Asset::Settings(new))) => {
                let unnamed = |settings: &Settings| Settings {
                    name: String::new(),
                    description: String::new(),
                    ..settings.clone()
                };
                unnamed(old) == unnamed(new)
            }
            _ => false,
        }
    }
}

/// Whether a file's new version may differ in what the names hold of it.
pub(crate) fn changes_names(old: &AssetFile, new: &AssetFile) -> bool {
    match (old.asset(), new.asset()) {
        (Some(Asset::Ability(old)), Some(Asset::Ability(new))) => !Kit::is_kept(old, new),
        _ => matches!(
            new.kind(),
            AssetKind::Settings | AssetKind::Tags | AssetKind::Attributes | AssetKind::Ability
        ),
    }
}

/// A set without what only its own check, other sets' checks and its compiled form read.
fn outward(set: &AttributeSet) -> AttributeSet {
    let mut set = AttributeSet { description: String::new(), ..set.clone() };
    for attribute in &mut set.attributes {
        (attribute.description, attribute.base) = (String::new(), 0.0);
        attribute.on_execute.clear();
        attribute.derived = attribute.derived.as_ref().map(|_| Formula::default());
        // A max that is no plain number makes it a pool, and a template must have what a bound names.
        for bound in [&mut attribute.min, &mut attribute.max] {
            *bound = bound.as_ref().filter(|bound| bound.as_number().is_none()).map(|bound| {
                let names =
                    bound.mentions(&Scope::new(Place::Attribute)).into_iter().map(|mention| mention.name);
                Formula::new(names.collect::<Vec<_>>().join(" "))
            });
        }
    }
    set
}
