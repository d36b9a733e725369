//! Which parts of a graph the owner's client runs. What acts only on other actors is left to the server.

use std::collections::HashMap;

use super::reliance::{Hidden, On};
use crate::assets::{NameKind, Node, Shape, Whom};
use crate::check::graphs::in_graph;
use crate::check::reach::Arrows;
use crate::formula::Read;
use crate::graph::{End, Field, Group, Setting, Wiring};
use crate::names::{Names, fold};
use crate::path::{FieldPath, Segment};

/// Nodes are numbered as in [`Wiring::nodes`].
pub(super) struct ClientGraph<'a> {
    wiring: Wiring<'a>,
    entries: usize,
    /// For a node and the folded name of a data input, where its wire comes from.
    feeds: HashMap<(usize, String), End>,
    /// Whether the node's actors are surely the owner or the item.
    is_own: Vec<bool>,
    is_run: Vec<bool>,
}

/// An asset that a field names.
type Named<'a> = (FieldPath, NameKind, &'a str);

fn whom(node: &Node) -> Option<Whom> {
    node.clone().fields().into_iter().find_map(|(_, field)| match field {
        Field::Whom(whom) => Some(*whom),
        _ => None,
    })
}

impl<'a> ClientGraph<'a> {
    pub fn new(setting: &Setting<'a>) -> Self {
        let wiring = Wiring::new(setting);
        let inputs =
            wiring.wires.iter().map(|wire| ((wire.to.node, fold(&wiring.input(wire.to).name)), wire.from));
        let (feeds, entries) = (inputs.collect(), setting.entries().len());
        let mut graph = Self { wiring, entries, feeds, is_own: Vec::new(), is_run: Vec::new() };
        graph.is_own = graph.own_nodes();
        graph.is_run = graph.run_nodes();
        graph
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        self.wiring.nodes.iter().enumerate().filter_map(|(place, (_, node, _))| Some((place, (*node)?)))
    }

    fn feeder(&self, place: usize, pin: &str) -> Option<usize> {
        self.feeds.get(&(place, fold(pin))).map(|end| end.node)
    }

    /// For each node, whether it is one of `ends` or is joined to one by `arrows`.
    fn leading_to(
        &self,
        arrows: impl Iterator<Item = (usize, usize)>,
        ends: impl Iterator<Item = usize>,
    ) -> Vec<bool> {
        Arrows::new(self.wiring.nodes.len(), arrows).leading_to(ends)
    }

    fn own_nodes(&self) -> Vec<bool> {
        let named = self.nodes().filter(|(place, node)| match node {
            Node::WaitTargetData { shape, .. } => *shape == Shape::Owner,
            _ => {
                self.feeder(*place, "targets").is_none()
                    && matches!(whom(node), Some(Whom::Owner | Whom::Item))
            }
        });
        let handed_on = self.nodes().filter_map(|(place, node)| {
            let feeder =
                self.feeder(place, "targets").filter(|_| !matches!(node, Node::WaitTargetData { .. }))?;
            let passes_on = matches!(
                self.wiring.nodes[feeder].1?,
                Node::GetActors { .. }
                    | Node::ForEach { .. }
                    | Node::FilterTargets { .. }
                    | Node::WaitTargetData { .. }
            );
            passes_on.then_some((place, feeder))
        });
        self.leading_to(handed_on, named.map(|(place, _)| place))
    }

    /// A value is worked out only when a node that runs reads it.
    fn run_nodes(&self) -> Vec<bool> {
        let doers = self.nodes().filter(|(place, node)| match node {
            Node::LaunchProjectile { .. } => false,
            Node::FilterTargets { .. } | Node::ActivateAbility { .. } => true,
            _ if node.group() == Group::Action => self.is_own[*place] || whom(node).is_none(),
            _ => node.group() != Group::Value,
        });
        let is_value =
            |place: usize| self.wiring.nodes[place].1.is_some_and(|node| node.group() == Group::Value);
        let reads = self.wiring.wires.iter().map(|wire| (wire.from.node, wire.to.node));
        self.leading_to(reads.filter(|(from, _)| is_value(*from)), doers.map(|(place, _)| place))
    }

    /// For each node, whether its spec is applied to the owner or the item.
    fn own_specs(&self) -> Vec<bool> {
        let handed_on = self.nodes().filter_map(|(place, _)| Some((self.feeder(place, "spec")?, place)));
        let appliers = self
            .nodes()
            .filter(|(place, node)| matches!(node, Node::ApplySpec { .. }) && self.is_own[*place]);
        self.leading_to(handed_on, appliers.map(|(place, _)| place))
    }

    /// What the nodes rely on besides their formulas, and the assets that they run on the client.
    pub fn reliances(&self, names: &Names) -> (Vec<(FieldPath, On)>, Vec<Named<'a>>) {
        let (mut direct, mut run, own_specs) = (Vec::new(), Vec::new(), self.own_specs());
        for (place, node) in self.nodes() {
            let (field, is_own) = (in_graph("nodes").join(place - self.entries), self.is_own[place]);
            match node {
                Node::RandomBranch { .. } => direct.push((field, On::Hidden(Hidden::Dice))),
                Node::WaitAttributeChange { attribute, .. }
                | Node::WaitAttributeThreshold { attribute, .. } => {
                    if !is_own
                        && let Ok(index) = names.find(NameKind::Attribute, attribute)
                        && let Some(hidden) = Hidden::of_another(Read::Current(index), names)
                    {
                        direct.push((field, On::Hidden(hidden)));
                    }
                }
                Node::Call { graph, .. } => run.push((field.join("graph"), NameKind::Graph, graph.as_str())),
                Node::ApplyEffect { effect, .. } | Node::MakeSpec { effect, .. } => {
                    if is_own || own_specs[place] {
                        run.push((field.join("effect"), NameKind::Effect, effect.as_str()));
                    }
                    if matches!(node, Node::ApplyEffect { .. }) {
                        direct.push((field, On::Application));
                    }
                }
                Node::FilterTargets { side, .. } | Node::WaitTargetData { side, .. } => {
                    if !is_own && let Some(hidden) = Hidden::of_side(*side, names) {
                        direct.push((field.join("side"), On::Hidden(hidden)));
                    }
                }
                Node::ApplySpec { .. } => direct.push((field, On::Application)),
                Node::LaunchProjectile { effect, .. } => {
                    if effect.is_some() || self.feeder(place, "spec").is_some() {
                        direct.push((field, On::Application));
                    }
                }
                Node::Branch { .. }
                | Node::Sequence { .. }
                | Node::Repeat { .. }
                | Node::ForEach { .. }
                | Node::SwitchOnTag { .. }
                | Node::SetVariable { .. }
                | Node::Return { .. }
                | Node::End
                | Node::Cancel
                | Node::GetVariable { .. }
                | Node::Formula { .. }
                | Node::GetActors { .. }
                | Node::Commit
                | Node::CommitCost
                | Node::CommitCooldown
                | Node::SetCaller { .. }
                | Node::RemoveEffect { .. }
                | Node::AddTag { .. }
                | Node::RemoveTag { .. }
                | Node::SendEvent { .. }
                | Node::PlayCue { .. }
                | Node::AddCue { .. }
                | Node::RemoveCue { .. }
                | Node::ActivateAbility { .. }
                | Node::CancelAbility { .. }
                | Node::ChangeCooldown { .. }
                | Node::JumpToSection { .. }
                | Node::WaitDelay { .. }
                | Node::PlayMontage { .. }
                | Node::WaitEvent { .. }
                | Node::WaitTagAdded { .. }
                | Node::WaitTagRemoved { .. }
                | Node::WaitEffectApplied { .. }
                | Node::WaitEffectRemoved { .. }
                | Node::WaitStackChange { .. }
                | Node::WaitInputPress { .. }
                | Node::WaitInputRelease { .. }
                | Node::WaitConfirm
                | Node::WaitAbilityActivated { .. }
                | Node::WaitAbilityCommitted { .. }
                | Node::RepeatEvery { .. }
                | Node::Do { .. }
                | Node::WaitUntil { .. }
                | Node::HostTask { .. } => {}
            }
        }
        (direct, run)
    }

    /// The node that a path leads into, and the rest of the way.
    fn node_at<'p>(&self, path: &'p FieldPath) -> Option<(usize, &'a Node, &'p [Segment])> {
        let [Segment::Field("graph"), Segment::Field("nodes"), Segment::Index(index), rest @ ..] =
            path.segments()
        else {
            return None;
        };
        let place = index + self.entries;
        Some((place, self.wiring.nodes[place].1?, rest))
    }

    /// Whether the client works out the formula at `path`, which it does not if a wire stands in for it.
    pub fn works_out(&self, path: &FieldPath) -> bool {
        let Some((place, node, rest)) = self.node_at(path) else { return true };
        let pin = match (node, rest) {
            (Node::Formula { .. }, _) => None,
            (Node::RandomBranch { .. }, [_, Segment::Index(index)]) => Some(format!("weight_{}", index + 1)),
            (
                Node::Call { arguments: pairs, .. }
                | Node::HostTask { arguments: pairs, .. }
                | Node::Return { values: pairs },
                [_, Segment::Index(index)],
            ) => Some(pairs[*index].0.clone()),
            (_, [Segment::Field(field)]) => Some((*field).to_owned()),
            _ => None,
        };
        self.is_run[place] && pin.is_none_or(|pin| self.feeder(place, &pin).is_none())
    }

    /// Whether `target` is the owner or the item in the formula at `path`.
    pub fn is_target_own(&self, path: &FieldPath) -> bool {
        self.node_at(path).is_some_and(|(place, node, rest)| {
            let is_each = match node {
                Node::Formula { .. } => true,
                Node::FilterTargets { .. } | Node::WaitTargetData { .. } => {
                    matches!(rest, [Segment::Field("filter" | "sort_by"), ..])
                }
                // Set to `Owner` or `Item`, it keeps the activation's target.
                _ => node.group() == Group::Action && self.feeder(place, "targets").is_some(),
            };
            is_each && self.is_own[place]
        })
    }
}
