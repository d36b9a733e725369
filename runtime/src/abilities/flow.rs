//! Follows flow wires, depth first. What is still to do is on a list, so a long graph or loop costs no stack.

use gasworks_schemas::assets::Node;
use gasworks_schemas::graph::PinKind;

use super::actions::Applying;
use super::state::{Stage, Wait};
use crate::formula::Frame;
use crate::library::{ACTIVATED, AbilityDef, Link, NodeDef};
use crate::world::{Engine, Job, Nesting, Patience};
use crate::{AbilityHandle, AbilityId, EventId, EventKind, Interest, NodeId, PinValue, Targets, Warning};

/// A node of a running instance.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    pub handle: AbilityHandle,
    pub ability: &'a AbilityDef,
    pub id: NodeId,
    pub node: &'a NodeDef,
    pub cause: Option<EventId>,
}

impl<'a> At<'a> {
    pub fn new(
        handle: AbilityHandle,
        id: AbilityId,
        ability: &'a AbilityDef,
        index: u32,
        cause: Option<EventId>,
    ) -> Self {
        Self {
            handle,
            ability,
            id: NodeId { ability: id, index },
            node: &ability.graph.nodes[index as usize],
            cause,
        }
    }

    /// Another node of the same instance.
    pub fn moved(self, index: u32) -> Self {
        Self::new(self.handle, self.id.ability, self.ability, index, self.cause)
    }

    /// Where the ability's own formulas are worked out, even from inside a sub-graph.
    pub fn root(self) -> Self {
        self.moved(ACTIVATED)
    }
}

pub(crate) enum Pending {
    Follow(Link),
    /// The next round of a `Repeat`, or with `actors`, of a `ForEach`.
    Round {
        node: u32,
        index: u32,
        times: u32,
        actors: Targets,
    },
    /// The rest of a node's targets.
    Applying(u32, Box<Applying>),
}

impl Pending {
    fn node(&self) -> u32 {
        match self {
            Self::Follow(Link { node, .. }) | Self::Round { node, .. } | Self::Applying(node, _) => *node,
        }
    }
}

/// A flow that was too deep to go on. Its instance counts it as running.
pub(crate) struct PausedFlow {
    handle: AbilityHandle,
    node: u32,
    stage: Stage,
    cause: Option<EventId>,
    pending: Vec<Pending>,
}

enum FlowEnd {
    Finished,
    Paused,
    /// The work ran out at this node.
    Stopped(u32),
}

impl<'a> Engine<'a> {
    pub(super) fn at(&self, handle: AbilityHandle, node: u32, cause: Option<EventId>) -> Option<At<'a>> {
        let ability = self.instance(handle)?.slot.ability;
        let definition =
            self.library.ability(ability).filter(|ability| (node as usize) < ability.graph.nodes.len())?;
        Some(At::new(handle, ability, definition, node, cause))
    }

    /// Runs what `start` sets off from a node, for as long as the instance stays in `stage`.
    pub(super) fn run_flow(
        &mut self,
        handle: AbilityHandle,
        node: u32,
        stage: Stage,
        cause: Option<EventId>,
        start: impl FnOnce(&mut Self, At<'a>),
    ) -> Option<()> {
        let at = self.at(handle, node, cause)?;
        self.instance_mut(handle).filter(|instance| instance.stage == stage)?.flows += 1;
        self.flow_from(at, stage, start)
    }

    pub(crate) fn resume_flow(&mut self, paused: PausedFlow) -> Option<()> {
        let PausedFlow { handle, node, stage, cause, pending } = paused;
        self.flow_from(self.at(handle, node, cause)?, stage, |engine, _| engine.work.flow.extend(pending))
    }

    fn flow_from(&mut self, at: At<'a>, stage: Stage, start: impl FnOnce(&mut Self, At<'a>)) -> Option<()> {
        let (handle, cause) = (at.handle, at.cause);
        let (base, frame) = (self.work.flow.len(), Frame { cause, ..Frame::new(handle.actor, handle.actor) });
        let end = self.nested(Nesting::Answer, self.library.effect_for(at.id.ability), &frame, |engine| {
            let mark = engine.work.backlog.mark();
            start(engine, at);
            let end = engine.drain_flow(at, stage, (base, mark), &frame);
            if matches!(end, FlowEnd::Paused) {
                let pending = engine.work.flow.split_off(base);
                engine.postpone(Job::Flow(PausedFlow { handle, node: at.id.index, stage, cause, pending }));
            } else {
                engine.work.flow.truncate(base);
                engine.run_new_marks(handle);
            }
            end
        });
        let end = end.unwrap_or(FlowEnd::Stopped(at.id.index));
        if !matches!(end, FlowEnd::Paused) {
            self.instance_mut(handle)?.flows -= 1;
            if let FlowEnd::Stopped(node) = end {
                self.give_up(at.moved(node));
            }
            self.end_if_idle(handle, cause);
        }
        Some(())
    }

    /// `base` and `mark` are the lengths of the list and of the backlog before this flow.
    fn drain_flow(
        &mut self,
        at: At<'a>,
        stage: Stage,
        (base, mark): (usize, usize),
        frame: &Frame,
    ) -> FlowEnd {
        let patience = if stage == Stage::Running { Patience::Link } else { Patience::Part };
        while self.work.flow.len() > base {
            if self.instance(at.handle).is_none_or(|instance| instance.stage != stage) {
                return FlowEnd::Finished;
            }
            if self.work.backlog.must_wait(patience) {
                return FlowEnd::Paused;
            }
            match self.work.flow.pop() {
                Some(pending) if !self.spend(frame) => return FlowEnd::Stopped(pending.node()),
                Some(Pending::Follow(link)) => self.follow(at.moved(link.node), link),
                Some(Pending::Round { node, index, times, actors }) => {
                    self.round(at.moved(node), index, times, actors)
                }
                Some(Pending::Applying(node, rest)) => self.apply_to_targets(at.moved(node), *rest),
                None => {}
            }
        }
        // The instance must not end before what its last node set off has happened.
        if self.work.backlog.mark() > mark { FlowEnd::Paused } else { FlowEnd::Finished }
    }

    /// Cancels an instance that has gone past a limit.
    pub(super) fn give_up(&mut self, at: At<'_>) {
        self.warn(at.handle.actor, at.cause, Warning::GraphStopped { node: at.id });
        self.end(at.handle, true, at.cause);
    }

    pub(super) fn end_if_idle(&mut self, handle: AbilityHandle, cause: Option<EventId>) {
        let is_running = self
            .instance(handle)
            .is_some_and(|instance| instance.stage == Stage::Running && instance.flows == 0);
        let mut tasks = self.abilities(handle.actor).into_iter().flat_map(|abilities| abilities.tasks.iter());
        if is_running && !tasks.any(|task| task.instance == handle.serial) {
            self.end(handle, false, cause);
        }
    }

    pub(super) fn leave(&mut self, at: At<'_>, exit: &str) {
        at.node.output(exit).into_iter().for_each(|pin| self.leave_by(at, pin));
    }

    pub(super) fn leave_by(&mut self, at: At<'_>, pin: usize) {
        let links = &at.node.outputs[pin].links;
        self.work.memory.effort += links.len() as u64 / 4;
        self.work.flow.extend(links.iter().rev().copied().map(Pending::Follow));
    }

    fn follow(&mut self, mut at: At<'a>, Link { stops, wire, .. }: Link) {
        let (handle, node) = (at.handle, at.id);
        at.cause = Some(self.emit(Interest::GRAPHS, handle.actor, at.cause, || EventKind::NodeRan {
            handle,
            node,
            wire,
        }));
        let (pending, outer) = (self.work.flow.len(), std::mem::take(&mut self.work.node_waits));
        match &at.node.written {
            _ if stops => self.stop_tasks_of(at),
            Some(written) => drop(self.run_node(at, written)),
            None => {}
        }
        // On a client, flow stops at a node that needs the server. A task that nothing wakes keeps the ability running
        // until the server's state takes its place.
        if self.work.node_waits {
            self.work.flow.truncate(pending);
            self.instance(at.handle).is_some().then(|| self.add_task(at, None, None, Wait::Plain));
        }
        self.work.node_waits = outer;
    }

    /// `None` if the instance is gone.
    fn run_node(&mut self, at: At<'a>, written: &Node) -> Option<()> {
        match written {
            Node::Branch { .. } => {
                let holds =
                    self.input(at, "condition", None).is_some_and(|condition| condition.number() != 0.0);
                self.leave(at, if holds { "true" } else { "false" });
            }
            Node::Sequence { .. } => (0..at.node.outputs.len()).rev().for_each(|pin| self.leave_by(at, pin)),
            Node::Repeat { .. } => {
                let times = self.number_in(at, "times").unwrap_or(0.0) as u32;
                self.round(at, 0, times, Targets::default());
            }
            Node::ForEach { .. } => {
                let actors = self.actors_in(at, "targets");
                self.round(at, 0, actors.actors.len() as u32, actors);
            }
            Node::RandomBranch { .. } => self.branch_at_random(at),
            Node::SwitchOnTag { .. } => {
                let tag = if at.node.input("tag").is_some() {
                    self.tag_in(at, "tag")
                } else {
                    self.instance(at.handle)?.tag
                };
                let case = at
                    .node
                    .tags
                    .iter()
                    .position(|case| tag.is_some_and(|tag| self.library.tag_matches(tag, *case)));
                self.leave_by(at, case.unwrap_or(at.node.outputs.len() - 1));
            }
            Node::SetVariable { .. } => {
                if let Some((value, slot)) = self.input(at, "value", None).zip(at.node.variable) {
                    self.instance_mut(at.handle)?.values[slot] = value;
                }
                self.leave(at, "then");
            }
            Node::Call { .. } | Node::Return { .. } => self.cross_to_partner(at)?,
            Node::End { .. } => self.end(at.handle, false, at.cause),
            Node::Cancel { .. } => self.end(at.handle, true, at.cause),
            Node::ApplyEffect { until_ended, .. } | Node::ApplySpec { until_ended, .. } => {
                self.begin_applying(at, *until_ended)
            }
            _ if at.node.is_task => self.start_task(at, written)?,
            _ => {
                let exit = self.act(at, written).unwrap_or("then");
                self.leave(at, exit);
            }
        }
        Some(())
    }

    fn round(&mut self, at: At<'_>, index: u32, times: u32, actors: Targets) {
        if index >= times {
            return self.leave(at, "done");
        }
        self.put(at, "index", || PinValue::Number(index.into()));
        self.put(at, "target", || {
            PinValue::Actors(actors.actors.get(index as usize).copied().into_iter().collect())
        });
        self.work.flow.push(Pending::Round { node: at.id.index, index: index + 1, times, actors });
        self.leave(at, "each");
    }

    /// With no weight above 0, it goes no way.
    fn branch_at_random(&mut self, at: At<'_>) {
        let weight = |input| self.read_input(at, input, None).map_or(0.0, |weight| weight.number().max(0.0));
        let weights: smallvec::SmallVec<[f64; 8]> = at.node.inputs.iter().map(weight).collect();
        let (owner, total) = (at.handle.actor, weights.iter().sum::<f64>());
        self.work.node_waits |= self.view.is_client;
        let mut left = total * self.evaluate(owner, at.cause, |evaluator| evaluator.roll(owner));
        let chosen = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let pin = chosen.or_else(|| weights.iter().rposition(|weight| *weight > 0.0));
        pin.into_iter().for_each(|pin| self.leave_by(at, pin));
    }

    /// From a `Call` into its sub-graph, or from a `Return` back to the `Call`, with the values that go along.
    fn cross_to_partner(&mut self, at: At<'_>) -> Option<()> {
        let partner = at.moved(at.node.partner?);
        let Some(mut values) = self.all_inputs(at) else {
            // A call is skipped as an action is. A return has nothing to give, so that flow ends.
            self.leave(at, "returned");
            return None;
        };
        if partner.node.written.is_none() {
            let locals = partner.node.locals.clone();
            self.instance_mut(at.handle)?.values[locals.clone()]
                .clone_from_slice(&at.ability.graph.slots[locals]);
        }
        let pins = partner.node.outputs.iter().enumerate().filter(|(_, output)| output.kind != PinKind::Flow);
        pins.zip(values.drain(..)).for_each(|((pin, _), value)| self.put_by(partner, pin, || value));
        self.leave_by(partner, 0);
        Some(())
    }
}
