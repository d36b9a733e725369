//! Which of a graph's flow wires run with no wait before them.

use super::calls::Summary;
use super::reach::Arrows;
use crate::assets::{Confirmation, Node};
use crate::graph::{End, PinKind, Wire, Wiring};
use crate::sort::sort_by_key;

/// Whether running one thing runs another at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AtOnce {
    #[default]
    Never,
    Perhaps,
    Always,
}

/// A graph with what its calls do.
pub(super) struct Flow<'a> {
    pub wiring: Wiring<'a>,
    /// For each node, its sub-graph's summary, or else its own.
    pub summaries: Vec<Summary>,
}

impl<'a> Flow<'a> {
    pub fn new(wiring: Wiring<'a>, summaries: Vec<Summary>) -> Self {
        Self { wiring, summaries }
    }

    pub fn is_wired(&self, node: usize, input: &str) -> bool {
        let pin = self.wiring.nodes[node].2.inputs.iter().position(|pin| pin.name == input);
        pin.is_some_and(|pin| self.wiring.is_fed(End { node, pin }))
    }

    pub fn places(&self, test: impl Fn(&Node) -> bool) -> impl Iterator<Item = usize> {
        (0..self.summaries.len()).filter(move |place| self.wiring.nodes[*place].1.is_some_and(&test))
    }

    /// The wires that run a node, which one into `stop` does not.
    pub fn runs(&self) -> impl Iterator<Item = &Wire> {
        self.wiring
            .wires
            .iter()
            .filter(|wire| wire.to.pin == 0 && self.wiring.input(wire.to).kind == PinKind::Flow)
    }

    fn arrows<'w>(&self, wires: impl Iterator<Item = &'w Wire>) -> Arrows {
        Arrows::new(self.summaries.len(), wires.map(|wire| (wire.from.node, wire.to.node)))
    }

    pub fn sooner_or_later(&self) -> Arrows {
        self.arrows(self.runs())
    }

    pub fn perhaps_at_once(&self) -> Arrows {
        self.arrows(self.runs().filter(|wire| self.leaves_by(wire.from) >= AtOnce::Perhaps))
    }

    pub fn always_at_once(&self) -> Arrows {
        let enders = (0..self.summaries.len()).filter(|node| self.summaries[*node].ends);
        let may_end = self.perhaps_at_once().leading_to(enders);
        let mut wires: Vec<&Wire> = self.runs().collect();
        sort_by_key(&mut wires, |wire| (wire.from.node, wire.from.pin));
        // A node's later wires do not run if an earlier one has ended the ability.
        let mut is_cut: Vec<bool> = self.summaries.iter().map(|summary| summary.ends).collect();
        wires.retain(|wire| {
            let is_sure = !is_cut[wire.from.node] && self.leaves_by(wire.from) == AtOnce::Always;
            is_cut[wire.from.node] |= may_end[wire.to.node];
            is_sure
        });
        self.arrows(wires.into_iter())
    }

    pub fn leaves_by(&self, exit: End) -> AtOnce {
        let Some(node) = self.wiring.nodes[exit.node].1 else { return AtOnce::Always };
        let is_each = self.wiring.output(exit).name == "each";
        let literal = |pin: &str, formula: &crate::Formula| {
            formula.as_number().filter(|_| !self.is_wired(exit.node, pin))
        };
        match node {
            Node::WaitDelay { seconds }
                if literal("seconds", seconds).is_some_and(|seconds| seconds <= 0.0) =>
            {
                AtOnce::Always
            }
            Node::Repeat { times } if literal("times", times).is_some_and(|times| times >= 1.0) => {
                AtOnce::Always
            }
            Node::Repeat { .. } | Node::ForEach { .. } | Node::RepeatEvery { at_once: true, .. }
                if is_each =>
            {
                AtOnce::Perhaps
            }
            Node::WaitTargetData { confirm: Confirmation::Instant, .. }
            | Node::Branch { .. }
            | Node::SwitchOnTag { .. }
            | Node::RandomBranch { .. }
            | Node::ActivateAbility { .. }
            | Node::Commit
            | Node::CommitCost
            | Node::CommitCooldown => AtOnce::Perhaps,
            Node::Call { .. } => self.summaries[exit.node].returns,
            Node::WaitDelay { .. }
            | Node::PlayMontage { .. }
            | Node::WaitTargetData { .. }
            | Node::WaitEvent { .. }
            | Node::WaitTagAdded { .. }
            | Node::WaitTagRemoved { .. }
            | Node::WaitAttributeChange { .. }
            | Node::WaitAttributeThreshold { .. }
            | Node::WaitEffectApplied { .. }
            | Node::WaitEffectRemoved { .. }
            | Node::WaitStackChange { .. }
            | Node::WaitInputPress { .. }
            | Node::WaitInputRelease { .. }
            | Node::WaitConfirm
            | Node::WaitAbilityActivated { .. }
            | Node::WaitAbilityCommitted { .. }
            | Node::RepeatEvery { .. }
            | Node::WaitUntil { .. }
            | Node::HostTask { .. } => AtOnce::Never,
            Node::Sequence { .. }
            | Node::Repeat { .. }
            | Node::ForEach { .. }
            | Node::SetVariable { .. }
            | Node::Return { .. }
            | Node::End
            | Node::Cancel
            | Node::GetVariable { .. }
            | Node::Formula { .. }
            | Node::GetActors { .. }
            | Node::MakeSpec { .. }
            | Node::SetCaller { .. }
            | Node::ApplyEffect { .. }
            | Node::ApplySpec { .. }
            | Node::RemoveEffect { .. }
            | Node::AddTag { .. }
            | Node::RemoveTag { .. }
            | Node::SendEvent { .. }
            | Node::PlayCue { .. }
            | Node::AddCue { .. }
            | Node::RemoveCue { .. }
            | Node::CancelAbility { .. }
            | Node::ChangeCooldown { .. }
            | Node::JumpToSection { .. }
            | Node::FilterTargets { .. }
            | Node::Do { .. }
            | Node::LaunchProjectile { .. } => AtOnce::Always,
        }
    }
}
