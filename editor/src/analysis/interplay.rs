//! Which abilities and effects block or cancel which abilities, and the edit that changes one such pair.

use std::collections::BTreeMap;

use gasworks_schemas::Project;
use gasworks_schemas::assets::{Ability, Asset, AssetKind, NameKind};
use gasworks_schemas::names::{Names, is_within, same_name};

use crate::document::{Edit, free_tag};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    #[default]
    Blocks,
    Cancels,
}

impl Verb {
    pub const BOTH: [Self; 2] = [Self::Blocks, Self::Cancels];

    pub fn word(self) -> &'static str {
        self.of("blocks", "cancels")
    }

    fn of<T>(self, blocks: T, cancels: T) -> T {
        if self == Self::Blocks { blocks } else { cancels }
    }
}

/// An ability or an effect, with what it inherits.
pub struct Entry {
    pub name: String,
    pub path: String,
    pub kind: AssetKind,
    pub tags: Vec<String>,
    /// The path of an ability's parent.
    parent: Option<String>,
    blocks: Vec<String>,
    cancels: Vec<String>,
    spares: Vec<String>,
}

/// Every ability, and then each effect that blocks or cancels anything.
pub fn entries(project: &Project, names: &Names) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (name_kind, kind) in [(NameKind::Ability, AssetKind::Ability), (NameKind::Effect, AssetKind::Effect)]
    {
        for (index, declared) in (0..).zip(names.declared(name_kind)) {
            let lists = match project.asset(&declared.file) {
                Some(Asset::Ability(_)) => names.ability(project, index).map(|ability| {
                    (
                        ability.tags.clone(),
                        ability.blocks.clone(),
                        ability.cancels.clone(),
                        ability.spares.clone(),
                    )
                }),
                _ => names
                    .resolved_effect(project, index)
                    .filter(|_| kind == AssetKind::Effect)
                    .map(|effect| {
                        let blocks = if effect.is_instant() { Vec::new() } else { effect.blocks };
                        (Vec::new(), blocks, effect.cancels, effect.spares)
                    })
                    .filter(|(_, blocks, cancels, _)| !blocks.is_empty() || !cancels.is_empty()),
            };
            entries.extend(lists.map(|(tags, blocks, cancels, spares)| {
                let (name, path) = (names.name(name_kind, index).to_owned(), declared.file.clone());
                let parent = names
                    .lineage(project, name_kind, index)
                    .0
                    .get(1)
                    .filter(|_| kind == AssetKind::Ability)
                    .map(|parent| names.declared(name_kind)[*parent as usize].file.clone());
                Entry { name, path, kind, tags, parent, blocks, cancels, spares }
            }));
        }
    }
    entries
}

impl Entry {
    /// The tag in its `spares` that keeps `other` safe from it.
    pub fn sparing(&self, other: &Self) -> Option<&str> {
        self.spares
            .iter()
            .map(String::as_str)
            .find(|spared| other.tags.iter().any(|tag| is_within(tag, spared)))
    }

    /// Each tag in its list that catches `other`, with the tag of `other` that it catches. No ability stops itself.
    pub fn matches<'a>(&'a self, verb: Verb, other: &'a Self) -> Vec<(&'a str, &'a str)> {
        let listed = verb
            .of(&self.blocks, &self.cancels)
            .iter()
            .filter(|_| self.path != other.path && self.sparing(other).is_none());
        listed
            .filter_map(|listed| {
                Some((listed.as_str(), other.tags.iter().find(|tag| is_within(tag, listed))?.as_str()))
            })
            .collect()
    }

    /// Makes it act on `other` or stop doing so, and leaves what it does to the rest of `all` as it is.
    pub fn toggle(
        &self,
        verb: Verb,
        other: &Self,
        all: &[Self],
        project: &Project,
        names: &Names,
    ) -> Option<Edit> {
        // Whatever it listed, `other` would still be spared.
        if self.sparing(other).is_some() {
            return None;
        }
        let caught: Vec<&str> = self.matches(verb, other).into_iter().map(|(listed, _)| listed).collect();
        let kept: Vec<&String> = verb
            .of(&self.blocks, &self.cancels)
            .iter()
            .filter(|tag| !caught.contains(&tag.as_str()))
            .collect();
        let is_let_go = |entry: &&Self| {
            entry.path != other.path
                && !self.matches(verb, entry).is_empty()
                && !entry.tags.iter().any(|tag| kept.iter().any(|kept| is_within(tag, kept)))
        };
        // A broad tag gives way to a tag for each of the other abilities that it caught.
        let wanted: Vec<&Self> =
            if caught.is_empty() { vec![other] } else { all.iter().filter(is_let_go).collect() };
        let (mut edits, mut added) = (Vec::new(), Vec::<String>::new());
        let mut drafts = BTreeMap::new();
        for entry in wanted {
            let is_shared = |tag: &str| {
                all.iter()
                    .any(|rest| rest.path != entry.path && rest.tags.iter().any(|its| is_within(its, tag)))
            };
            if let Some(own) = entry.tags.iter().find(|tag| !is_shared(tag)) {
                added.push(own.clone());
                continue;
            }
            let mut tag = free_tag(names, "Ability", &entry.name);
            while added.iter().any(|taken| same_name(taken, &tag)) {
                tag = free_tag(names, "Ability", &format!("{}_", tag.trim_start_matches("Ability.")));
            }
            amend(&mut drafts, project, &entry.path)?.tags.push(tag.clone());
            edits.push(Edit::Declare { kind: NameKind::Tag, name: tag.clone(), home: entry.path.clone() });
            // Its children would inherit the tag, and be caught with it.
            for child in all.iter().filter(|child| child.parent.as_ref() == Some(&entry.path)) {
                amend(&mut drafts, project, &child.path)?.without.tags.push(tag.clone());
            }
            added.push(tag);
        }

        let mut asset = drafts.remove(&self.path).or_else(|| project.asset(&self.path).cloned())?;
        edits.extend(drafts.into_iter().map(|(path, draft)| Edit::change(&path, draft)));
        let own = match &mut asset {
            Asset::Ability(ability) => {
                let parent =
                    ability.parent.as_ref().and_then(|parent| names.find(NameKind::Ability, parent).ok());
                let parent = parent.and_then(|parent| names.ability(project, parent)).unwrap_or_default();
                let inherited = verb.of(&parent.blocks, &parent.cancels);
                let without = verb.of(&mut ability.without.blocks, &mut ability.without.cancels);
                without.retain(|tag| !added.contains(tag));
                without.extend(inherited.iter().filter(|tag| caught.contains(&tag.as_str())).cloned());
                added.retain(|tag| !inherited.contains(tag) || without.contains(tag));
                verb.of(&mut ability.blocks, &mut ability.cancels)
            }
            Asset::Effect(effect) => {
                let parent =
                    effect.parent.as_ref().and_then(|parent| names.find(NameKind::Effect, parent).ok());
                let parent =
                    parent.and_then(|parent| names.resolved_effect(project, parent)).unwrap_or_default();
                let inherited = verb.of(parent.blocks, parent.cancels);
                let without = verb.of(&mut effect.without.blocks, &mut effect.without.cancels);
                without.retain(|tag| !added.contains(tag));
                without.extend(inherited.into_iter().filter(|tag| caught.contains(&tag.as_str())));
                verb.of(&mut effect.blocks, &mut effect.cancels)
            }
            _ => return None,
        };
        own.retain(|tag| !caught.contains(&tag.as_str()));
        own.extend(added);
        edits.push(Edit::change(&self.path, asset));
        Some(Edit::Group { label: format!("Change what {} {}", self.name, verb.word()), edits })
    }
}

/// The one draft of an ability, however many changes it gets.
fn amend<'a>(
    drafts: &'a mut BTreeMap<String, Asset>,
    project: &Project,
    path: &str,
) -> Option<&'a mut Ability> {
    match drafts.entry(path.to_owned()).or_insert(project.asset(path)?.clone()) {
        Asset::Ability(ability) => Some(ability),
        _ => None,
    }
}
