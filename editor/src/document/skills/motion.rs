//! A dash or a teleport is meant for the caster, but a fresh node applies its effect to the target, who is at the aim already.

use gasworks_schemas::assets::{Ability, Asset, Effect, Graph, NameKind, Node, Party, Step, Way, Whom};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::{AssetFile, Project};

use crate::document::Edit;

pub(super) fn has_wired_targets(graph: &Graph, node: &str) -> bool {
    graph.wires.iter().any(|(_, to)| same_name(to, &format!("{node}.targets")))
}

fn is_own_move(effect: &Effect) -> bool {
    effect.motion().is_some_and(|motion| matches!(motion.way, Way::Forward | Way::ToAim))
}

/// An effect that also hurts its target is meant for whom it was given to.
fn only_moves(effect: &Effect) -> bool {
    let is_on_target = |step: &Step| {
        matches!(step, Step::Apply { on: Party::Target, .. } | Step::Modify { on: Party::Target, .. })
    };
    let is_a_hit = effect.is_instant() && (effect.modifiers.is_some() || effect.parent.is_some());
    !is_a_hit && !effect.execution.iter().flatten().any(is_on_target)
}

/// Turns the nodes that `is_meant`, by their name and their effect, from the target to the owner. Says whether there were any.
fn turn_to_owner(graph: &mut Graph, is_meant: impl Fn(&str, &str) -> bool) -> bool {
    let mut has_changed = false;
    for place in 0..graph.nodes.len() {
        if let (name, Node::ApplyEffect { effect, to: Whom::Target, .. }) = &graph.nodes[place]
            && is_meant(name, effect)
            && !has_wired_targets(graph, name)
            && let Node::ApplyEffect { to, .. } = &mut graph.nodes[place].1
        {
            *to = Whom::Owner;
            has_changed = true;
        }
    }
    has_changed
}

/// Follows a change to `file`. A node that has just been given a dash applies it to the owner. So do the nodes of an
/// effect that has just become one, if one ability has them all; that is the edit which this gives.
pub fn follow(project: &Project, names: &Names, file: &AssetFile, changed: &mut Asset) -> Option<Edit> {
    match (file.asset()?, changed) {
        (Asset::Ability(Ability { graph: old, .. }), Asset::Ability(new))
            if old.nodes.len() == new.graph.nodes.len() =>
        {
            let picked: Vec<String> = (old.nodes.iter().zip(new.graph.nodes.iter()))
                .filter_map(|pair| match pair {
                    (
                        (_, Node::ApplyEffect { effect: before, .. }),
                        (name, Node::ApplyEffect { effect, .. }),
                    ) if before != effect => {
                        let effect = names.effect(project, names.find(NameKind::Effect, effect).ok()?)?;
                        (is_own_move(&effect) && only_moves(&effect)).then(|| name.clone())
                    }
                    _ => None,
                })
                .collect();
            turn_to_owner(&mut new.graph, |name, _| picked.iter().any(|picked| picked == name));
            None
        }
        (Asset::Effect(old), Asset::Effect(new))
            if !is_own_move(old) && is_own_move(new) && only_moves(new) =>
        {
            let uses_it = |user: &AssetFile| {
                user.usages()
                    .iter()
                    .any(|usage| usage.kind == NameKind::Effect && same_name(&usage.name, file.name()))
            };
            let mut users = project.files().filter_map(|user| match user.asset()? {
                Asset::Ability(ability) if !user.is_broken() && uses_it(user) => Some((user.path(), ability)),
                _ => None,
            });
            let (Some((path, ability)), None) = (users.next(), users.next()) else { return None };
            let mut ability = ability.clone();
            let has_changed = turn_to_owner(&mut ability.graph, |_, effect| same_name(effect, file.name()));
            has_changed.then(|| Edit::change(path, Asset::Ability(ability)))
        }
        _ => None,
    }
}

/// The first node, with its effect, that sends the target to the aim, where that stands already.
pub fn idle<'a>(project: &Project, names: &Names, graph: &'a Graph) -> Option<(&'a str, &'a str)> {
    graph.nodes.iter().find_map(|(name, node)| {
        let Node::ApplyEffect { effect, to: Whom::Target, .. } = node else { return None };
        let way = names.effect(project, names.find(NameKind::Effect, effect).ok()?)?.motion()?.way;
        (way == Way::ToAim && !has_wired_targets(graph, name)).then_some((name.as_str(), effect.as_str()))
    })
}

/// Mends what [`idle`] found.
pub fn move_the_owner(graph: &mut Graph, node: &str) {
    turn_to_owner(graph, |name, _| name == node);
}
