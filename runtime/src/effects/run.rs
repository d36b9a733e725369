//! Runs a list of steps in order, and pauses it where it is too deep to go on.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Spec;
use crate::formula::{Frame, Program, Scope};
use crate::library::{Instruction, Steps};
use crate::world::{Engine, Job, Patience};
use crate::{ActorId, Context, TagId};

/// Where a list of steps goes on.
#[derive(Default)]
pub(super) struct Position {
    pub next: usize,
    /// If that step is a `Nearby` that has begun.
    pub round: Option<Box<Round>>,
}

pub(super) struct Round {
    /// Those still to be finished, the present one last.
    pub actors: SmallVec<[ActorId; 2]>,
    pub position: Position,
    /// If each round is a hit of its own: what the spec had as its context and its own context before the first.
    pub contexts: Option<(Context, Option<Context>)>,
}

/// A run of steps that waits, with all that it would have kept on the stack.
pub(crate) struct PausedSteps {
    instructions: Arc<[Instruction]>,
    position: Position,
    spec: Spec,
    frame: Frame,
    locals: Vec<f64>,
    happened: Vec<TagId>,
}

impl Instruction {
    /// `None` if it sets nothing off.
    fn patience(&self) -> Option<Patience> {
        match self {
            Self::Store { .. } | Self::Jump { .. } | Self::JumpUnless { .. } | Self::Cue { .. } => None,
            Self::Modify { .. } | Self::SetContext { .. } | Self::SetVar { .. } => Some(Patience::Part),
            _ => Some(Patience::Link),
        }
    }
}

impl Engine<'_> {
    /// `given` are the values of the names that exist before the first `Let`. Gives what became of the first name.
    #[inline]
    pub(crate) fn run_steps(
        &mut self,
        steps: &Steps,
        spec: &mut Spec,
        frame: &Frame,
        given: &[f64],
    ) -> Option<f64> {
        if steps.instructions.is_empty() {
            return None;
        }
        let locals = &mut self.work.memory.locals;
        let frame = Frame { locals: locals.len(), ..*frame };
        (0..steps.locals).for_each(|place| locals.push(given.get(place).copied().unwrap_or(0.0)));
        if let Some(position) = self.run_instructions(&steps.instructions, Position::default(), spec, &frame)
        {
            self.pause_steps(&steps.instructions, position, spec, &frame);
        }
        let first = self.work.memory.locals.get(frame.locals).copied();
        self.work.memory.locals.truncate(frame.locals);
        first
    }

    #[cold]
    fn pause_steps(
        &mut self,
        instructions: &Arc<[Instruction]>,
        position: Position,
        spec: &Spec,
        frame: &Frame,
    ) {
        let memory = &self.work.memory;
        let (start, end) = frame.happened.unwrap_or_default();
        self.postpone(Job::Steps(PausedSteps {
            instructions: Arc::clone(instructions),
            position,
            spec: spec.clone(),
            frame: *frame,
            locals: memory.locals[frame.locals..].to_vec(),
            happened: memory.happened_tags[start as usize..end as usize].to_vec(),
        }));
    }

    pub(crate) fn resume_steps(&mut self, paused: PausedSteps) {
        let PausedSteps { instructions, position, mut spec, mut frame, locals, happened } = paused;
        let memory = &mut self.work.memory;
        let tags = memory.happened_tags.len();
        frame.locals = memory.locals.len();
        frame.happened = frame.happened.map(|_| (tags as u32, (tags + happened.len()) as u32));
        memory.locals.extend(locals);
        memory.happened_tags.extend(happened);
        if let Some(position) = self.run_instructions(&instructions, position, &mut spec, &frame) {
            self.pause_steps(&instructions, position, &spec, &frame);
        }
        self.work.memory.locals.truncate(frame.locals);
        self.work.memory.happened_tags.truncate(tags);
    }

    /// Gives where to go on, if the rest has to wait.
    pub(super) fn run_instructions(
        &mut self,
        instructions: &[Instruction],
        Position { mut next, mut round }: Position,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<Position> {
        let unknowns = self.work.memory.unknowns;
        while let Some(instruction) = instructions.get(next) {
            if self.step_must_wait(instruction, frame) {
                return Some(Position { next, round });
            }
            if round.is_none() && !self.spend(frame) {
                break;
            }
            self.read_vars(spec, frame);
            next += 1;
            match instruction {
                Instruction::Jump { to } => next = *to,
                Instruction::JumpUnless { condition, to } => {
                    if !self.truth(condition, spec, frame) {
                        next = *to;
                    }
                }
                Instruction::Store { slot, value } => match self.glance(value, spec, frame) {
                    Some(value) => self.work.memory.locals[frame.locals + slot] = value,
                    None => self.store_step(*slot, value, spec, frame),
                },
                Instruction::Nearby(nearby) => {
                    if let Some(round) = self.for_nearby(nearby, round.take(), spec, frame) {
                        return Some(Position { next: next - 1, round: Some(round) });
                    }
                }
                Instruction::Modify { on, from, attribute, op, magnitude, is_passed_on } => {
                    self.modify_step((*attribute, *op, magnitude), (*from, *on), *is_passed_on, spec, frame);
                }
                Instruction::Apply(apply) => _ = self.apply_step(apply, spec, frame),
                _ => _ = self.step(instruction, spec, frame),
            }
            // On a client, the rest waits for the server once a step has read what only that knows.
            if self.work.memory.unknowns != unknowns {
                break;
            }
        }
        None
    }

    /// A `Let` may hold anything: the step that would store it in the world is the one to be skipped.
    #[inline(never)]
    fn store_step(&mut self, slot: usize, value: &Program, spec: &Spec, frame: &Frame) {
        let unknowns = self.work.memory.unknowns;
        let value = self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.value(value, &Scope::new(spec, frame))
        });
        if self.work.memory.unknowns == unknowns {
            self.work.memory.locals[frame.locals + slot] = value;
        }
    }

    #[inline]
    fn step_must_wait(&self, instruction: &Instruction, frame: &Frame) -> bool {
        let backlog = &self.work.backlog;
        backlog.must_wait(Patience::Link)
            && !frame.is_awaited
            && !matches!(instruction, Instruction::Jump { .. })
            && instruction.patience().map_or(backlog.is_unwinding(), |patience| backlog.must_wait(patience))
    }

    #[inline]
    fn truth(&mut self, condition: &Program, spec: &Spec, frame: &Frame) -> bool {
        match self.glance(condition, spec, frame) {
            Some(value) => value != 0.0,
            None => self.evaluate_truth(condition, spec, frame),
        }
    }

    #[inline(never)]
    fn evaluate_truth(&mut self, condition: &Program, spec: &Spec, frame: &Frame) -> bool {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.truth(condition, &Scope::new(spec, frame))
        })
    }
}
