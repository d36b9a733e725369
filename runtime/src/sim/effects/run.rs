//! Runs a list of steps in order, and pauses it where it is too deep to go on.

use std::sync::Arc;

use super::rounds::Round;
use crate::eval::Frame;
use crate::library::{Instruction, Steps};
use crate::sim::backlog::{Job, Patience};
use crate::sim::engine::Engine;
use crate::write::{BaseChange, KernelWork, vars};
use crate::{Spec, TagId};

/// Where a list of steps goes on.
#[derive(Default)]
pub(super) struct Position {
    pub next: usize,
    /// If that step runs others several times, and has begun.
    pub round: Option<Box<Round>>,
}

/// A run of steps that waits, with all that it would have kept on the stack.
pub(crate) struct PausedSteps {
    instructions: Arc<[Instruction]>,
    position: Position,
    spec: Spec,
    frame: Frame,
    locals: Vec<f64>,
    trigger_tags: Vec<TagId>,
}

/// What follows a step.
enum Next {
    Step,
    Jump(usize),
    /// The rest of its rounds has to wait.
    Wait(Box<Round>),
}

/// `None` if it sets nothing off.
fn patience(instruction: &Instruction) -> Option<Patience> {
    match instruction {
        Instruction::Store { .. }
        | Instruction::Jump { .. }
        | Instruction::JumpUnless { .. }
        | Instruction::Cue { .. }
        | Instruction::Refuse
        | Instruction::Despawn { .. }
        | Instruction::Launch(_) => None,
        Instruction::Modify { .. } | Instruction::SetContext { .. } | Instruction::SetVar { .. } => {
            Some(Patience::Part)
        }
        Instruction::Extend(_)
        | Instruction::ChangeCooldown(_)
        | Instruction::Rounds(_)
        | Instruction::SetVariable { .. }
        | Instruction::Advance { .. }
        | Instruction::Spawn(_)
        | Instruction::Link { .. }
        | Instruction::Unlink { .. }
        | Instruction::Reapply { .. }
        | Instruction::Activate { .. }
        | Instruction::Apply(_)
        | Instruction::Remove(_)
        | Instruction::RemoveSelf { .. }
        | Instruction::Send(_)
        | Instruction::Custom { .. } => Some(Patience::Link),
    }
}

impl Engine<'_> {
    /// `amount` is the value of the first name, where that exists before any `Let`. Gives what became of it.
    #[inline]
    pub(crate) fn run_steps(&mut self, steps: &Steps, spec: &mut Spec, frame: &Frame, amount: f64) -> f64 {
        if steps.instructions.is_empty() { amount } else { self.run_steps_in(steps, spec, *frame, amount) }
    }

    #[inline]
    pub(super) fn run_steps_in(
        &mut self,
        steps: &Steps,
        spec: &mut Spec,
        mut frame: Frame,
        amount: f64,
    ) -> f64 {
        frame.locals = steps.push_locals(&mut self.world.memory.locals, amount);
        self.finish_steps(steps, 0, spec, &frame)
    }

    /// From `next` on. The values of their names are the last of the locals, and are dropped. Gives the first of those.
    #[inline]
    pub(crate) fn finish_steps(&mut self, steps: &Steps, next: usize, spec: &mut Spec, frame: &Frame) -> f64 {
        if next < steps.instructions.len()
            && let Some(position) =
                self.run_instructions(&steps.instructions, Position { next, round: None }, spec, frame)
        {
            self.pause_steps(&steps.instructions, position, spec, frame);
        }
        let left = self.world.memory.locals[frame.locals];
        self.world.memory.locals.truncate(frame.locals);
        left
    }

    #[cold]
    fn pause_steps(
        &mut self,
        instructions: &Arc<[Instruction]>,
        position: Position,
        spec: &Spec,
        frame: &Frame,
    ) {
        let memory = &self.world.memory;
        let (start, end) = frame.trigger_tags.unwrap_or_default();
        self.postpone(Job::Steps(PausedSteps {
            instructions: Arc::clone(instructions),
            position,
            spec: spec.clone(),
            frame: *frame,
            locals: memory.locals[frame.locals..].to_vec(),
            trigger_tags: memory.trigger_tags[start as usize..end as usize].to_vec(),
        }));
    }

    pub(crate) fn resume_steps(&mut self, paused: PausedSteps) {
        let PausedSteps { instructions, position, mut spec, mut frame, locals, trigger_tags } = paused;
        let memory = &mut self.world.memory;
        let first_tag = memory.trigger_tags.len();
        frame.locals = memory.locals.len();
        frame.trigger_tags =
            frame.trigger_tags.map(|_| (first_tag as u32, (first_tag + trigger_tags.len()) as u32));
        memory.locals.extend(locals);
        memory.trigger_tags.extend(trigger_tags);
        if let Some(position) = self.run_instructions(&instructions, position, &mut spec, &frame) {
            self.pause_steps(&instructions, position, &spec, &frame);
        }
        self.world.memory.locals.truncate(frame.locals);
        self.world.memory.trigger_tags.truncate(first_tag);
    }

    /// Gives where to go on, if the rest has to wait.
    pub(super) fn run_instructions(
        &mut self,
        instructions: &[Instruction],
        position: Position,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Position> {
        let Position { mut next, mut round } = position;
        let unknowns = self.world.memory.unknowns();
        let mut was_refused = false;
        while let Some(instruction) = instructions.get(next) {
            if !std::mem::take(&mut was_refused) && frame.trigger_tags.is_none() && instruction.may_be_plain()
            {
                (next, was_refused) = self.run_in_kernel(instructions, next, spec, frame);
            } else {
                if self.must_wait(Patience::Link) && self.step_must_wait(instruction, frame) {
                    return Some(Position { next, round });
                }
                if round.is_none() && !self.spend(frame.target, frame.cause) {
                    break;
                }
                vars::read(self.world.view, spec, frame);
                match self.run_instruction(instruction, round.take(), spec, frame, unknowns) {
                    Next::Step => next += 1,
                    Next::Jump(to) => next = to,
                    Next::Wait(round) => return Some(Position { next, round: Some(round) }),
                }
            }
            // On a client, the rest waits for the server once a step has read what only that knows.
            if self.world.memory.unknowns() != unknowns {
                break;
            }
        }
        None
    }

    /// Gives the place of the first step that is left, and whether the kernel has refused that one.
    #[inline(never)]
    fn run_in_kernel(
        &mut self,
        instructions: &[Instruction],
        next: usize,
        spec: &mut Spec,
        frame: &Frame,
    ) -> (usize, bool) {
        let progress = self.run_kernel(KernelWork::Steps(instructions, next), spec, frame);
        progress.map_or((next, true), |progress| (progress.next, !progress.has_stopped))
    }

    /// `unknowns` is their count as the steps began.
    #[inline(never)]
    fn run_instruction(
        &mut self,
        instruction: &Instruction,
        round: Option<Box<Round>>,
        spec: &mut Spec,
        frame: &Frame,
        unknowns: u64,
    ) -> Next {
        match instruction {
            Instruction::Jump { to } => return Next::Jump(*to),
            Instruction::JumpUnless { condition, to } => {
                if !self.world.truth(condition, spec, frame) {
                    return Next::Jump(*to);
                }
            }
            // A `Let` may hold anything: the step that would store it in the world is the one to be skipped.
            Instruction::Store { slot, value } => {
                let value = self.world.value(value, spec, frame);
                if self.world.memory.unknowns() == unknowns {
                    self.world.memory.locals[frame.locals + slot] = value;
                }
            }
            Instruction::Modify { on, from, attribute, op, magnitude, is_passed_on } => {
                if let Some(magnitude) = self.world.number(magnitude, spec, frame) {
                    let change = BaseChange { attribute: *attribute, op: *op, magnitude };
                    self.modify(change, *from, *on, *is_passed_on, spec, frame);
                }
            }
            Instruction::SetContext { field, value } => {
                if let Some(value) = self.world.number(value, spec, frame) {
                    self.set_context(*field, value, spec, frame);
                }
            }
            Instruction::Rounds(rounds) => {
                if let Some(round) = self.run_rounds(rounds, round, spec, frame) {
                    return Next::Wait(round);
                }
            }
            Instruction::SetVar { place, value } => self.set_var(*place, value, spec, frame),
            Instruction::Apply(apply) => self.apply_step(apply, spec, frame),
            Instruction::Remove(remove) => self.remove_step(remove, spec, frame),
            Instruction::RemoveSelf { stacks } => self.remove_self_step(stacks.as_ref(), spec, frame),
            Instruction::Extend(extend) => self.extend_step(extend, spec, frame),
            Instruction::ChangeCooldown(change) => self.change_cooldown_step(change, spec, frame),
            Instruction::Send(send) => self.send_step(send, spec, frame),
            Instruction::Cue { cue, on, magnitude } => self.cue_step(*cue, *on, magnitude, spec, frame),
            Instruction::Custom { name, arguments } => self.custom_step(name, arguments, spec, frame),
            Instruction::SetVariable { slot, value } => self.set_variable_step(*slot, value, spec, frame),
            Instruction::Launch(launch) => self.launch_step(launch, spec, frame),
            Instruction::Spawn(spawn) => self.spawn_step(spawn, spec, frame),
            Instruction::Despawn { on } => {
                if let Some(actor) = frame.party(*on, self.world.view) {
                    self.despawn_later(actor, frame.cause);
                }
            }
            Instruction::Link { name, on, to, add, place } => {
                self.link_step(*name, [*on, *to], add, *place, spec, frame)
            }
            Instruction::Unlink { name, on, to } => self.unlink_step(*name, *on, *to, frame),
            Instruction::Advance { on, clock, by } => {
                if let Some((actor, turns)) =
                    frame.party(*on, self.world.view).zip(self.world.number(by, spec, frame))
                {
                    self.advance_clock(actor, *clock, turns, frame.cause);
                }
            }
            Instruction::Refuse => spec.extras.refuses = true,
            Instruction::Reapply { on, from } => self.reapply_step(*on, *from, spec, frame),
            Instruction::Activate { ability, on, at, is_free } => {
                self.activate_step(*ability, *on, *at, *is_free, spec, frame)
            }
        }
        Next::Step
    }

    #[cold]
    fn step_must_wait(&self, instruction: &Instruction, frame: &Frame) -> bool {
        if frame.is_awaited || matches!(instruction, Instruction::Jump { .. }) {
            return false;
        }
        patience(instruction).map_or(self.call.backlog.is_unwinding(), |patience| self.must_wait(patience))
    }
}
