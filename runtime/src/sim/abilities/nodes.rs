//! What each node does when flow reaches it.

use smallvec::SmallVec;

use super::commit::Parts;
use super::flow::{NodeRun, Pending};
use crate::base::Pooled;
use crate::library::{FIRST_EXIT, InputPin, NodeOp};
use crate::sim::engine::Engine;
use crate::{ActorId, PinValue, TagId};

impl<'a> Engine<'a> {
    /// An action whose formula fails, or that lacks a value, is skipped, and flow goes on.
    pub(super) fn run_node(&mut self, at: &NodeRun<'a>) {
        match &at.node.op {
            // No wire leads to these.
            NodeOp::Activated { .. } | NodeOp::Ended { .. } | NodeOp::Entered | NodeOp::Value(_) => {}
            NodeOp::Branch { condition, if_true, if_false } => {
                let holds = self.number_in(at, *condition).is_some_and(|condition| condition != 0.0);
                self.leave(at, if holds { *if_true } else { *if_false });
            }
            NodeOp::Sequence => {
                for exit in (0..at.node.outputs.len()).rev() {
                    self.leave(at, exit);
                }
            }
            NodeOp::Repeat { times, .. } => {
                let times = self.number_in(at, *times).unwrap_or(0.0) as u32;
                self.round(at, 0, times, Pooled::BLANK);
            }
            NodeOp::ForEach { targets, .. } => self.start_for_each(at, *targets),
            NodeOp::RandomBranch => self.branch_at_random(at),
            NodeOp::SwitchOnTag { tag, cases } => self.switch_on_tag(at, *tag, cases),
            NodeOp::SetVariable { slot, value } => self.set_variable(at, *slot, *value),
            NodeOp::Call { entry } => self.call_sub_graph(at, *entry),
            NodeOp::Return { call } => self.return_to(at, *call),
            NodeOp::End { cancelled } => self.end(at.handle, *cancelled, at.cause),
            NodeOp::Commit { cost, cooldown, failed } => {
                if let Some(is_paid) = self.commit(at, Parts { cost: *cost, cooldown: *cooldown }) {
                    self.leave(at, if is_paid { FIRST_EXIT } else { *failed });
                }
            }
            NodeOp::MakeSpec { recipe, spec } => self.make_spec_node(at, recipe, *spec),
            NodeOp::SetCaller { spec, tag, value, result } => {
                self.set_caller_node(at, *spec, *tag, *value, *result)
            }
            NodeOp::Apply(apply) => self.apply_node(at, apply),
            NodeOp::RemoveEffect(remove) => {
                self.remove_node(at, remove);
                self.leave(at, FIRST_EXIT);
            }
            NodeOp::ToEach { targets, verb } => {
                self.for_targets(at, *targets, |engine, frame| engine.run_verb(at, verb, frame));
                self.leave(at, FIRST_EXIT);
            }
            NodeOp::ActivateAbility { abilities, targets, failed } => {
                self.activate_node(at, abilities, *targets, *failed)
            }
            NodeOp::JumpToSection { montage, section, queued } => {
                self.jump(at.handle.actor, *montage, section, *queued);
                self.leave(at, FIRST_EXIT);
            }
            NodeOp::FilterTargets { targets, sieve } => self.filter_targets(at, *targets, sieve),
            NodeOp::LaunchProjectile(launch) => {
                self.launch(at, launch);
                self.leave(at, FIRST_EXIT);
            }
            NodeOp::Do(steps) => {
                self.do_steps(at, steps);
                self.leave(at, FIRST_EXIT);
            }
            NodeOp::Task(task) => self.start_task(at, task),
        }
    }

    #[inline(never)]
    fn start_for_each(&mut self, at: &NodeRun<'_>, targets: InputPin) {
        let actors: Pooled<Vec<ActorId>> = self.actors_in(at, targets).actors.into_iter().collect();
        self.round(at, 0, actors.len() as u32, actors);
    }

    #[inline(never)]
    pub(super) fn round(&mut self, at: &NodeRun<'_>, index: u32, times: u32, actors: Pooled<Vec<ActorId>>) {
        let (NodeOp::Repeat { pins, .. } | NodeOp::ForEach { pins, .. }) = at.node.op else { return };
        if index >= times {
            return self.leave(at, pins.done);
        }
        self.put(at, pins.index, || PinValue::Number(index.into()));
        if let NodeOp::ForEach { target, .. } = at.node.op {
            self.put(at, target, || PinValue::Actors(actors[index as usize].into()));
        }
        self.call.flow.push(Pending::Round { node: at.id.index, index: index + 1, times, actors });
        self.leave(at, FIRST_EXIT);
    }

    /// With no weight above 0, it goes no way.
    #[inline(never)]
    fn branch_at_random(&mut self, at: &NodeRun<'_>) {
        let mut weights = SmallVec::<[f64; 8]>::new();
        for input in &at.node.inputs {
            weights.push(self.read_input(at, input, None).map_or(0.0, |weight| weight.number().max(0.0)));
        }
        let owner = at.handle.actor;
        self.call.needs_server |= self.world.view.is_client();
        if let Some(exit) = self.world.draw(&weights, owner, at.cause) {
            self.leave(at, exit);
        }
    }

    /// Without a tag of its own, it takes that of the activation's event.
    #[inline(never)]
    fn switch_on_tag(&mut self, at: &NodeRun<'_>, pin: InputPin, cases: &[TagId]) {
        let tag = if pin.is_fed() {
            self.tag_in(at, pin)
        } else {
            self.world.view.instance(at.handle).and_then(|instance| instance.tag)
        };
        let case = tag.and_then(|tag| cases.iter().position(|case| self.library.tag_matches(tag, *case)));
        self.leave(at, case.unwrap_or(at.node.outputs.len() - 1));
    }

    #[inline(never)]
    fn set_variable(&mut self, at: &NodeRun<'_>, slot: usize, pin: InputPin) {
        if let Some(value) = self.value_in(at, pin, None)
            && let Some(instance) = self.world.view.instance_mut(at.handle)
        {
            instance.values[slot] = value;
            self.note_variable(at.handle.actor, at.cause);
        }
        self.leave(at, FIRST_EXIT);
    }

    /// A call is skipped as an action is.
    #[inline(never)]
    fn call_sub_graph(&mut self, at: &NodeRun<'_>, entry: u32) {
        let Some(arguments) = self.all_inputs(at) else { return self.leave(at, FIRST_EXIT) };
        let entry = at.moved(entry);
        if let Some(instance) = self.world.view.instance_mut(at.handle) {
            for slot in entry.node.locals.clone() {
                let (kind, number) = at.ability.graph.slots[slot];
                instance.values[slot] = PinValue::Number(number).into_kind(kind);
            }
        }
        self.leave_with_all(&entry, arguments);
    }

    /// If it has nothing to give, that flow ends.
    #[inline(never)]
    fn return_to(&mut self, at: &NodeRun<'_>, call: u32) {
        if let Some(values) = self.all_inputs(at) {
            self.leave_with_all(&at.moved(call), values);
        }
    }

    fn leave_with_all(&mut self, at: &NodeRun<'_>, mut values: Pooled<Vec<PinValue>>) {
        for ((pin, _), value) in at.node.data_outputs().zip(values.drain(..)) {
            self.put(at, pin, || value);
        }
        self.leave(at, FIRST_EXIT);
    }
}
