//! An asset that went and one that came with the same contents are one, renamed.
//!
//! However many there are, each is compared at most twice, and each file is rewritten at most once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, NameKind, Redirect};
use gasworks_schemas::names::{Names, fold, insert_redirects};
use gasworks_schemas::rename::rename_each;
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

use super::tree::Tree;
use super::{by_name, tree_of};

/// Without an ability's name for players, which a rename in the editor takes along.
fn likeness(mut asset: Asset) -> Tree {
    if let Asset::Ability(ability) = &mut asset {
        ability.display.name = None;
    }
    tree_of(asset)
}

/// Gives the older project with the names that its assets have in the newer, and both versions of each renamed one.
pub(super) fn follow<'a>(old: &'a Project, new: &'a Project) -> (Project, Vec<[&'a AssetFile; 2]>) {
    let (before, now) = (by_name(old), by_name(new));
    let gone: Vec<_> =
        before.iter().filter(|(key, _)| !now.contains_key(key)).map(|(_, file)| *file).collect();
    let mut come: HashMap<Tree, VecDeque<&AssetFile>> = HashMap::new();
    for (_, file) in now.iter().filter(|(key, _)| !before.contains_key(key)) {
        if let Some(contents) = file.asset().cloned().map(likeness) {
            come.entry(contents).or_default().push_back(file);
        }
    }
    if gone.is_empty() || come.is_empty() {
        return (old.clone(), Vec::new());
    }
    let mut take_twin = |contents: Option<Tree>| come.get_mut(&contents?)?.pop_front();
    let mut renames = Twins { names: Names::new(old), twins: HashMap::new() };
    let mut left = Vec::new();
    for file in &gone {
        match take_twin(file.asset().cloned().map(likeness)) {
            Some(twin) => _ = renames.twins.insert(file.path(), twin),
            None => left.push(*file),
        }
    }
    // One rename can reveal another, in an asset that uses the first.
    for file in renames.used_before_users(&left) {
        if let Some(twin) = take_twin(renames.respelt(file).map(likeness)) {
            renames.twins.insert(file.path(), twin);
        }
    }
    let pairs: Vec<_> =
        gone.iter().filter_map(|file| Some([*file, *renames.twins.get(file.path())?])).collect();
    let mut renamed = old.with_files(old.files().map(|file| renames.rewritten(file)).collect());
    follow_redirects(&mut renamed, new, &pairs);
    (renamed, pairs)
}

struct Twins<'a> {
    /// The older project's.
    names: Names,
    /// The newer version of each renamed asset, by the older's path.
    twins: HashMap<&'a str, &'a AssetFile>,
}

impl<'a> Twins<'a> {
    /// The path of the asset that a name starts with, and the rest of the name, as in `Vitals.Health`.
    fn asset_in<'n>(&self, kind: NameKind, name: &'n str) -> Option<(&str, &'n str)> {
        let (kind, (own, rest)) = match kind {
            NameKind::Attribute => (NameKind::Set, name.split_at(name.rfind('.')?)),
            kind => (NameKind::of_asset(kind.asset_kind()?)?, (name, "")),
        };
        let index = self.names.find(kind, own).ok()?;
        Some((&self.names.declared(kind)[index as usize].file, rest))
    }

    fn new_name(&self, kind: NameKind, name: &str) -> Option<String> {
        let (path, rest) = self.asset_in(kind, name)?;
        Some([self.twins.get(path)?.name(), rest].concat())
    }

    /// A file's asset with the new names, unless it needs none of them.
    fn respelt(&self, file: &AssetFile) -> Option<Asset> {
        let uses_one = file.usages().iter().any(|usage| self.new_name(usage.kind, &usage.name).is_some());
        // What a redirect leads to does not count as a use.
        if !uses_one && file.path() != SETTINGS_FILE {
            return None;
        }
        let mut asset = file.asset()?.clone();
        rename_each(&mut asset, |kind, name| self.new_name(kind, name));
        Some(asset)
    }

    fn rewritten(&self, file: &Arc<AssetFile>) -> Arc<AssetFile> {
        let edited = match self.respelt(file) {
            Some(asset) if !file.is_broken() => file.edited(asset).ok(),
            _ => None,
        };
        let own = edited.map_or_else(|| Arc::clone(file), Arc::new);
        match self.twins.get(file.path()) {
            Some(twin) => own.moved(&AssetFile::path_for(file.folder(), twin.name(), file.kind())).into(),
            None => own,
        }
    }

    /// Each file after those that it uses, as far as rings of uses allow.
    fn used_before_users(&self, files: &[&'a AssetFile]) -> Vec<&'a AssetFile> {
        let mut unseen: HashMap<&str, &AssetFile> = files.iter().map(|file| (file.path(), *file)).collect();
        let mut ordered = Vec::new();
        for first in files {
            // A stack of its own, since a chain of uses can be as long as the project.
            let mut stack =
                Vec::from_iter(unseen.remove(first.path()).map(|file| (file, file.usages().iter())));
            while let Some((file, usages)) = stack.last_mut() {
                match usages.find_map(|usage| unseen.remove(self.asset_in(usage.kind, &usage.name)?.0)) {
                    Some(used) => stack.push((used, used.usages().iter())),
                    None => {
                        ordered.push(*file);
                        stack.pop();
                    }
                }
            }
        }
        ordered
    }
}

/// A redirect that a rename left, or made needless, is no change of its own.
fn follow_redirects(renamed: &mut Project, new: &Project, pairs: &[[&AssetFile; 2]]) {
    let Some(mut settings) = renamed.settings().cloned() else { return };
    let key = |redirect: &Redirect| (redirect.kind, fold(&redirect.from));
    let kept: HashSet<_> =
        new.settings().into_iter().flat_map(|settings| &settings.redirects).map(key).collect();
    let mut added = Vec::new();
    let mut dropped = HashSet::new();
    for [was, is] in pairs {
        let Some(kind) = NameKind::of_asset(was.kind()) else { continue };
        let left = Redirect::new(kind, was.name(), is.name());
        if kept.contains(&key(&left)) {
            dropped.insert(key(&left));
            added.push(left);
        }
        let taken = (kind, fold(is.name()));
        if !kept.contains(&taken) {
            dropped.insert(taken);
        }
    }
    settings.redirects.retain(|redirect| !dropped.contains(&key(redirect)));
    // The first items of an empty list would not be put in order.
    insert_redirects(&mut settings.redirects, added.pop());
    insert_redirects(&mut settings.redirects, added);
    let file = renamed.file(SETTINGS_FILE).filter(|file| !file.is_broken());
    if let Some(Ok(edited)) = file.map(|file| file.edited(Asset::Settings(settings))) {
        renamed.insert(edited);
    }
}
