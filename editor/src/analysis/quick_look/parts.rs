//! What an asset is made of, and what it is a part of.

use crate::describe::applied::nested;
use std::borrow::Cow;
use std::collections::VecDeque;

use gasworks_runtime::Library;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Ability, Asset, AssetKind, Effect, Graph, NameKind, Node, Step};
use gasworks_schemas::names::{is_within, same_name};
use gasworks_schemas::references::{Usage, usages_in};

pub fn asset<'a>(library: &'a Library, kind: NameKind, name: &str) -> Option<&'a Asset> {
    let (names, project) = (library.checked().names(), library.checked().project());
    names.asset(project, kind, names.find(kind, name).ok()?)
}

/// With all that it inherits.
pub fn ability<'a>(library: &'a Library, name: &str) -> Option<Cow<'a, Ability>> {
    let (names, project) = (library.checked().names(), library.checked().project());
    names.ability(project, names.find(NameKind::Ability, name).ok()?)
}

pub fn graph_of(asset: &Asset) -> Option<&Graph> {
    match asset {
        Asset::Ability(ability) => Some(&ability.graph),
        Asset::Graph(sub_graph) => Some(&sub_graph.graph),
        _ => None,
    }
}

fn step_lists(effect: &Effect) -> impl Iterator<Item = &Vec<Step>> {
    let own = [
        &effect.execution,
        &effect.on_applied,
        &effect.on_expired,
        &effect.on_removed,
        &effect.on_stacks_lost,
    ];
    let reactions = effect.reactions.iter().flatten().map(|reaction| &reaction.steps);
    own.into_iter().flatten().chain(reactions).chain(effect.motion().map(|motion| &motion.on_blocked))
}

/// An asset, with the sub-graphs, montages and effects that it leads to.
pub struct Parts<'a> {
    pub assets: Vec<&'a Asset>,
    pub usages: Vec<Usage>,
}

impl<'a> Parts<'a> {
    pub fn of(library: &'a Library, kind: NameKind, name: &str) -> Self {
        Self::starting_at(library, asset(library, kind, name))
    }

    pub fn starting_at(library: &'a Library, first: Option<&'a Asset>) -> Self {
        let mut parts = Self { assets: first.into_iter().collect(), usages: Vec::new() };
        let mut next = 0;
        while let Some(part) = parts.assets.get(next) {
            for usage in usages_in("", part) {
                let is_part = matches!(usage.kind, NameKind::Graph | NameKind::Montage | NameKind::Effect);
                let found = is_part.then(|| asset(library, usage.kind, &usage.name)).flatten();
                let new =
                    found.filter(|found| !parts.assets.iter().any(|known| std::ptr::eq(*known, *found)));
                parts.assets.extend(new);
                parts.usages.push(usage);
            }
            next += 1;
        }
        parts
    }

    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        let graphs = self.assets.iter().copied().filter_map(graph_of);
        graphs.flat_map(|graph| graph.nodes.iter().map(|(_, node)| node))
    }

    /// Those of its `Do` nodes and its effects, with all that are inside them.
    pub fn steps(&self) -> impl Iterator<Item = &'a Step> {
        let in_nodes = self
            .nodes()
            .filter_map(|node| if let Node::Do { steps, .. } = node { Some(steps) } else { None });
        let in_effects = self.effects().flat_map(step_lists);
        in_nodes.chain(in_effects).flat_map(|steps| nested(steps))
    }

    pub fn effects(&self) -> impl Iterator<Item = &'a Effect> {
        self.assets
            .iter()
            .copied()
            .filter_map(|asset| if let Asset::Effect(effect) = asset { Some(effect) } else { None })
    }

    pub fn uses(&self, kind: NameKind, name: &str) -> bool {
        self.usages.iter().any(|usage| usage.kind == kind && same_name(&usage.name, name))
    }
}

/// The nearest ability or effect that uses a sub-graph, a montage or a cue. One with errors is the last resort.
pub fn user_of<'a>(library: &'a Library, file: &AssetFile) -> Option<&'a AssetFile> {
    let checked = library.checked();
    let kinds = [AssetKind::Ability, AssetKind::Effect, AssetKind::Graph];
    let candidates: Vec<(&AssetFile, &[Usage])> = (checked.project().files())
        .filter(|file| kinds.contains(&file.kind()))
        .map(|file| (&**file, file.usages()))
        .collect();
    let (mut queue, mut seen, mut users) = (VecDeque::from([file]), vec![file.path()], Vec::new());
    while let Some(part) = queue.pop_front() {
        let mut found: Vec<_> = (candidates.iter())
            .filter(|(user, _)| !seen.contains(&user.path()))
            .filter_map(|(user, usages)| {
                Some((usages.iter().filter_map(|usage| distance(usage, part)).min()?, *user))
            })
            .collect();
        found.sort_by_key(|(distance, _)| *distance);
        for (_, user) in found {
            seen.push(user.path());
            if user.kind() == AssetKind::Graph { queue.push_back(user) } else { users.push(user) }
        }
    }
    users.iter().find(|user| !checked.has_errors_in(user.path())).or(users.first()).copied()
}

/// 0 if the usage names the part itself, and 1 if it is a tag below a cue's, which another cue may handle.
fn distance(usage: &Usage, part: &AssetFile) -> Option<u8> {
    match (part.asset(), part.kind(), usage.kind) {
        (Some(Asset::Cue(cue)), _, NameKind::Tag) => {
            is_within(&usage.name, &cue.tag).then(|| u8::from(!same_name(&usage.name, &cue.tag)))
        }
        (_, AssetKind::Graph, NameKind::Graph) | (_, AssetKind::Montage, NameKind::Montage) => {
            same_name(&usage.name, part.name()).then_some(0)
        }
        _ => None,
    }
}
