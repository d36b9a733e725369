//! Follows flow wires, depth first. What is still to do is on a list, so a long graph or loop costs no stack.
//!
//! Anything that a node does can end its own ability, or wake another of its tasks. So nothing holds on to an instance:
//! each part looks it up again, and stops if it is gone.

use super::action_nodes::Applying;
use crate::base::{Pooled, stock_list};
use crate::eval::Frame;
use crate::library::{AbilityDef, FlowWire, NodeDef, OutputDef, OutputPin};
use crate::sim::backlog::{Job, Patience};
use crate::sim::budget::Nesting;
use crate::sim::engine::Engine;
use crate::state::{Stage, Wait};
use crate::{AbilityHandle, AbilityId, ActorId, EventId, EventKind, Interest, NodeId, Warning};

/// A node of a running instance.
#[derive(Clone, Copy)]
pub(crate) struct NodeRun<'a> {
    pub handle: AbilityHandle,
    pub ability: &'a AbilityDef,
    pub id: NodeId,
    pub node: &'a NodeDef,
    pub cause: Option<EventId>,
}

impl<'a> NodeRun<'a> {
    #[inline]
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
    #[inline]
    pub fn moved(&self, index: u32) -> Self {
        Self::new(self.handle, self.id.ability, self.ability, index, self.cause)
    }

    /// For what the node does to one of its targets.
    #[inline]
    pub fn frame(&self, target: ActorId) -> Frame {
        Frame { cause: self.cause, ..Frame::new(self.handle.actor, target) }
    }
}

pub(crate) enum Pending {
    Follow(FlowWire),
    /// The next round of a `Repeat`, or with `actors`, of a `ForEach`.
    Round {
        node: u32,
        index: u32,
        times: u32,
        actors: Pooled<Vec<ActorId>>,
    },
    /// The rest of a node's targets.
    Applying(u32, Box<Applying>),
}

stock_list!(ActorId);

impl Pending {
    fn node(&self) -> u32 {
        match self {
            Self::Follow(FlowWire { node, .. }) | Self::Round { node, .. } | Self::Applying(node, _) => *node,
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

#[derive(Clone, Copy, PartialEq)]
enum FlowEnd {
    Finished,
    Paused,
    /// The work ran out at this node.
    Stopped(u32),
}

impl<'a> Engine<'a> {
    #[inline]
    pub(super) fn node_of(
        &self,
        handle: AbilityHandle,
        node: u32,
        cause: Option<EventId>,
    ) -> Option<NodeRun<'a>> {
        let ability = self.world.view.instance(handle)?.slot.ability;
        let definition =
            self.library.ability(ability).filter(|ability| (node as usize) < ability.graph.nodes.len())?;
        Some(NodeRun::new(handle, ability, definition, node, cause))
    }

    /// Runs what `start` sets off from a node, for as long as the instance stays in `stage`.
    #[inline]
    pub(super) fn run_flow(
        &mut self,
        at: &NodeRun<'a>,
        stage: Stage,
        start: impl FnOnce(&mut Self, &NodeRun<'a>),
    ) {
        if let Some(instance) = self.world.view.instance_mut(at.handle)
            && instance.stage == stage
        {
            instance.flows += 1;
            self.flow_from(at, stage, start);
        }
    }

    pub(crate) fn resume_flow(&mut self, paused: PausedFlow) {
        let PausedFlow { handle, node, stage, cause, pending } = paused;
        if let Some(at) = self.node_of(handle, node, cause) {
            self.flow_from(&at, stage, |engine, _| engine.call.flow.extend(pending));
        }
    }

    #[inline]
    fn flow_from(&mut self, at: &NodeRun<'a>, stage: Stage, start: impl FnOnce(&mut Self, &NodeRun<'a>)) {
        let effect = self.library.effect_for(at.id.ability);
        let end = self.nested(Nesting::Answer, effect, at.handle.actor, at.cause, |engine| {
            let base = engine.call.flow.len();
            let mark = engine.call.backlog.mark();
            start(engine, at);
            engine.finish_flow(at, stage, base, mark)
        });
        self.after_flow(at, end.unwrap_or(FlowEnd::Stopped(at.id.index)));
    }

    /// `base` and `mark` are the lengths of the list and of the backlog before this flow.
    fn finish_flow(&mut self, at: &NodeRun<'a>, stage: Stage, base: usize, mark: usize) -> FlowEnd {
        let end = self.drain_flow(at, stage, base, mark);
        if end == FlowEnd::Paused {
            let pending = self.call.flow.split_off(base);
            self.postpone(Job::Flow(PausedFlow {
                handle: at.handle,
                node: at.id.index,
                stage,
                cause: at.cause,
                pending,
            }));
        } else {
            self.call.flow.truncate(base);
            self.run_new_marks(at.handle);
        }
        end
    }

    #[inline]
    fn drain_flow(&mut self, at: &NodeRun<'a>, stage: Stage, base: usize, mark: usize) -> FlowEnd {
        let patience = if stage == Stage::Running { Patience::Link } else { Patience::Part };
        while self.call.flow.len() > base {
            if self.world.view.instance(at.handle).is_none_or(|instance| instance.stage != stage) {
                return FlowEnd::Finished;
            }
            if self.must_wait(patience) {
                return FlowEnd::Paused;
            }
            let Some(pending) = self.call.flow.pop() else { break };
            if !self.spend(at.handle.actor, at.cause) {
                return FlowEnd::Stopped(pending.node());
            }
            match pending {
                Pending::Follow(wire) => self.follow(at.moved(wire.node), wire),
                Pending::Round { node, index, times, actors } => {
                    self.round(&at.moved(node), index, times, actors)
                }
                Pending::Applying(node, rest) => self.apply_to_targets(at.moved(node), *rest),
            }
        }
        // The instance must not end before what its last node set off has happened.
        if self.call.backlog.mark() > mark { FlowEnd::Paused } else { FlowEnd::Finished }
    }

    /// An instance ends when it has no flow and no task left.
    fn after_flow(&mut self, at: &NodeRun<'_>, end: FlowEnd) {
        let handle = at.handle;
        if end == FlowEnd::Paused {
            return;
        }
        let Some(abilities) = self.world.view.abilities_mut(handle.actor) else { return };
        let Some(instance) = abilities.instances.get_mut(handle.serial) else { return };
        instance.flows -= 1;
        if let FlowEnd::Stopped(node) = end {
            return self.give_up(&at.moved(node));
        }
        if instance.stage == Stage::Running
            && instance.flows == 0
            && !abilities.tasks.iter().any(|task| task.instance == handle.serial)
        {
            self.end(handle, false, at.cause);
        }
    }

    /// Cancels an instance that has gone past a limit.
    #[cold]
    pub(super) fn give_up(&mut self, at: &NodeRun<'_>) {
        self.world.warn(at.handle.actor, at.cause, Warning::GraphStopped { node: at.id });
        self.end(at.handle, true, at.cause);
    }

    #[inline]
    pub(super) fn leave(&mut self, at: &NodeRun<'_>, exit: OutputPin) {
        let Some(OutputDef { wires, .. }) = at.node.outputs.get(exit) else { return };
        self.world.memory.fuel += wires.len() as u64 / 4;
        for wire in wires.iter().rev() {
            self.call.flow.push(Pending::Follow(*wire));
        }
    }

    #[inline]
    fn follow(&mut self, mut at: NodeRun<'a>, wire: FlowWire) {
        let handle = at.handle;
        let node = at.id;
        at.cause = Some(self.world.emit(Interest::GRAPHS, handle.actor, at.cause, || EventKind::NodeRan {
            handle,
            node,
            wire: wire.index,
        }));
        let pending = self.call.flow.len();
        let outer = std::mem::take(&mut self.call.needs_server);
        if wire.stops {
            self.stop_tasks_of(&at);
        } else {
            self.run_node(&at);
        }
        // On a client, flow stops at a node that needs the server. A task that nothing wakes keeps the ability running
        // until the server's state takes its place.
        if self.call.needs_server {
            self.call.flow.truncate(pending);
            if self.world.view.instance(handle).is_some() {
                self.add_task(&at, None, None, Wait::Plain);
            }
        }
        self.call.needs_server = outer;
    }
}
