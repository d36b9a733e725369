//! Branches that never run, because the ability has always ended by the time that flow would reach them.
//!
//! Whatever is not certain, such as a condition or a wait that a formula gives, counts in a branch's favour.

use std::collections::BinaryHeap;

use super::Report;
use super::flow::{AtOnce, Flow};
use super::graphs::{in_graph, node_field};
use crate::assets::Node;
use crate::graph::{End, PinKind, Setting, Wire};
use crate::sort::sort_by_key;

/// How soon the ability is sure to end, and the node that ends it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deadline {
    /// 0 is before any later wire runs.
    pub micros: u64,
    ender: usize,
}

impl Deadline {
    pub const NEVER: Self = Self { micros: u64::MAX, ender: 0 };

    fn later_by(self, micros: u64) -> Self {
        Self { micros: self.micros.saturating_add(micros), ..self }
    }

    /// What is left after a wait. `None` if the ability ends first.
    fn after(self, micros: u64) -> Option<Self> {
        if self.micros == u64::MAX {
            return Some(self);
        }
        Some(Self { micros: self.micros.checked_sub(micros)?, ..self })
    }
}

/// A graph's flow wires, and the deadline that running each node sets.
pub(super) struct Endings<'a> {
    flow: &'a Flow<'a>,
    /// By node, in the order in which they run.
    onward: Vec<Vec<Wire>>,
    pub deadlines: Vec<Deadline>,
}

impl<'a> Endings<'a> {
    pub fn new(flow: &'a Flow<'a>) -> Self {
        let count = flow.summaries.len();
        let mut onward = vec![Vec::new(); count];
        for wire in flow.runs() {
            onward[wire.from.node].push(*wire);
        }
        for wires in &mut onward {
            sort_by_key(wires, |wire| wire.from.pin);
        }
        let mut endings = Self { flow, onward, deadlines: vec![Deadline::NEVER; count] };
        // What a node leads to comes first. Only a wire that closes a loop finds no deadline yet.
        for node in flow.sooner_or_later().groups().into_iter().flatten().rev() {
            endings.deadlines[node] = endings.deadline(node);
        }
        endings
    }

    fn soonest<'w>(&self, wires: impl Iterator<Item = &'w Wire>) -> Deadline {
        wires.map(|wire| self.deadlines[wire.to.node]).min().unwrap_or(Deadline::NEVER)
    }

    fn is_sure(&self, wire: &Wire) -> bool {
        self.flow.leaves_by(wire.from) == AtOnce::Always
    }

    /// The length of a delay that is a plain number, in microseconds.
    fn delay(&self, node: usize) -> Option<f64> {
        match self.flow.wiring.nodes[node].1? {
            Node::WaitDelay { seconds } if !self.flow.is_wired(node, "seconds") => {
                seconds.as_number().filter(|seconds| *seconds > 0.0).map(|seconds| seconds * 1e6)
            }
            _ => None,
        }
    }

    /// A time, in microseconds, before which an exit is never taken.
    fn shortest_wait(&self, exit: End) -> u64 {
        match self.flow.wiring.nodes[exit.node].1 {
            Some(Node::PlayMontage { .. }) => {
                let name = self.flow.wiring.output(exit).name.as_str();
                u64::from(matches!(name, "completed" | "blend_out" | "notify"))
            }
            Some(Node::RepeatEvery { at_once: false, .. }) => {
                u64::from(self.flow.wiring.output(exit).name == "each")
            }
            Some(Node::WaitDelay { seconds }) if !self.flow.is_wired(exit.node, "seconds") => {
                let least = seconds.as_number().or_else(|| seconds.as_ranks()?.into_iter().reduce(f64::min));
                least.map_or(0, |seconds| (seconds * 1e6) as u64)
            }
            _ => 0,
        }
    }

    fn deadline(&self, place: usize) -> Deadline {
        let (_, node, pins) = &self.flow.wiring.nodes[place];
        let wires = &self.onward[place];
        if let Some(micros) = self.delay(place) {
            if self.flow.is_wired(place, "stop") {
                return Deadline::NEVER;
            }
            return self.soonest(wires.iter()).later_by(micros.ceil() as u64);
        }
        let has_a_way = |weights: &[crate::Formula]| {
            weights.iter().enumerate().any(|(index, weight)| {
                weight.as_number().is_some_and(|weight| weight > 0.0)
                    && !self.flow.is_wired(place, &format!("weight_{}", index + 1))
            })
        };
        let takes_one_exit = match node {
            Some(Node::End | Node::Cancel) => return Deadline { micros: 0, ender: place },
            Some(Node::RandomBranch { weights }) => has_a_way(weights),
            Some(Node::Branch { .. } | Node::SwitchOnTag { .. } | Node::ActivateAbility { .. }) => true,
            Some(Node::Commit | Node::CommitCost | Node::CommitCooldown) => true,
            _ => false,
        };
        if takes_one_exit {
            let exits = (0..pins.outputs.len()).filter(|pin| pins.outputs[*pin].kind == PinKind::Flow);
            let of_exit = |pin: usize| self.soonest(wires.iter().filter(|wire| wire.from.pin == pin));
            return exits.map(of_exit).max().unwrap_or(Deadline::NEVER);
        }
        let own = self.soonest(wires.iter().filter(|wire| self.is_sure(wire)));
        match self.flow.summaries[place].ends_within {
            Some(micros) => own.min(Deadline { micros, ender: place }),
            None => own,
        }
    }

    /// Follows flow from the first entry. Gives whether each node can run, and the wires that come too late, each
    /// with the node that has ended the ability.
    fn follow(&self) -> (Vec<bool>, Vec<(Wire, usize)>) {
        let mut can_run = vec![false; self.onward.len()];
        let mut late = Vec::new();
        // The latest deadline comes first, so each node is judged by its best chance.
        let mut waiting = BinaryHeap::from([(Deadline::NEVER, 0)]);
        while let Some((left, node)) = waiting.pop() {
            if std::mem::replace(&mut can_run[node], true) {
                continue;
            }
            let run_together =
                |a: &Wire, b: &Wire| a.from.pin == b.from.pin || (self.is_sure(a) && self.is_sure(b));
            for wires in self.onward[node].chunk_by(run_together) {
                let Some(left) = left.after(self.shortest_wait(wires[0].from)) else {
                    late.extend(wires.iter().map(|wire| (*wire, left.ender)));
                    continue;
                };
                let left = left.min(self.soonest(wires.iter()));
                let mut ender = None;
                for wire in wires {
                    let deadline = self.deadlines[wire.to.node];
                    if let Some(ender) = ender {
                        late.push((*wire, ender));
                    } else {
                        waiting.push((left, wire.to.node));
                        ender = (deadline.micros == 0).then_some(deadline.ender);
                    }
                }
            }
        }
        (can_run, late)
    }
}

impl Report<'_> {
    /// One warning for each branch, at its first node.
    pub(super) fn late_branches(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        const HINT: &str = "end the ability after it, or let the ability end by itself";
        if !flow.summaries.iter().any(|summary| summary.ends) || !flow.wiring.faults.is_empty() {
            return;
        }
        let wiring = &flow.wiring;
        let (can_run, mut late) = Endings::new(flow).follow();
        sort_by_key(&mut late, |(wire, _)| wire.index);
        // An `End` stops nothing in an ability that is ending already.
        let as_it_ends = setting.sub_graph.is_none().then(|| flow.sooner_or_later().reached_from(1));
        let runs_as_it_ends = |node: usize| as_it_ends.as_ref().is_some_and(|reached| reached[node]);
        let mut is_reported = vec![false; can_run.len()];
        for (wire, ender) in late.into_iter().filter(|(wire, _)| !runs_as_it_ends(wire.from.node)) {
            let place = wire.to.node;
            let [from, to, ender] = [wire.from.node, place, ender].map(|place| wiring.title(place));
            if !can_run[place] && !runs_as_it_ends(place) {
                if !std::mem::replace(&mut is_reported[place], true) {
                    let message = format!("`{to}` never runs, since `{ender}` ends the ability first");
                    self.warning(&node_field(setting, place), message, HINT);
                }
            } else if !matches!(wiring.nodes[place].1, Some(Node::End | Node::Cancel)) {
                let message = format!(
                    "the wire from `{from}` to `{to}` never runs, since `{ender}` ends the ability first"
                );
                self.warning(&in_graph("wires").join(wire.index), message, HINT);
            }
        }
    }
}
