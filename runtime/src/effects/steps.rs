//! What each step does.

use std::sync::Arc;

use gasworks_schemas::assets::{Op, Party};

use super::Spec;
use super::removal::Selection;
use crate::abilities::{Choice, Sender};
use crate::cues::CueCall;
use crate::formula::{Frame, Program, Scope};
use crate::library::{ApplyDef, Instruction};
use crate::tags::TagFilter;
use crate::world::{Engine, Job, Patience};
use crate::{
    ActorId, AttributeId, Context, ContextFieldId, CuePhase, CustomCall, EffectId, EventKind, Host, Interest,
    Payload, TagId,
};

impl Engine<'_> {
    #[inline]
    pub(super) fn number(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        match self.glance(program, spec, frame) {
            Some(value) => Some(value),
            None => self.evaluate_number(program, spec, frame),
        }
    }

    #[inline(never)]
    fn evaluate_number(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.finite(program, &Scope::new(spec, frame))
        })
    }

    /// The outer `None` is a formula that failed; the inner one, a count that was left out.
    pub(super) fn count(
        &mut self,
        program: Option<&Program>,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<Option<u32>> {
        program
            .map_or(Some(None), |program| self.number(program, spec, frame).map(|count| Some(count as u32)))
    }

    /// `frame` turned towards a step's parties.
    #[inline]
    fn between(&self, frame: &Frame, from: Party, on: Party) -> Option<Frame> {
        let target = frame.party(on).filter(|actor| self.may_change(*actor))?;
        Some(Frame { source: frame.party(from)?, target, ..*frame })
    }

    /// `None` if the step was skipped, for a formula that failed or a party that is not there. Steps nest deeply, and
    /// a debug build keeps the locals of every arm on the stack, so the large arms are functions of their own.
    #[inline(never)]
    pub(super) fn step(&mut self, instruction: &Instruction, spec: &mut Spec, frame: &Frame) -> Option<()> {
        match instruction {
            Instruction::SetVar { place, value } => {
                let value = self.number(value, spec, frame)?;
                self.set_var(spec, frame, *place, value);
            }
            Instruction::Extend { effect, tags, on, from, seconds } => {
                self.extend_step((*effect, tags), (*from, *on), seconds, spec, frame)?
            }
            Instruction::ChangeCooldown { ability, tags, on, change, amount } => {
                let (amount, owner) =
                    (self.number(amount, spec, frame)?, self.between(frame, Party::Source, *on)?.target);
                let choice = Choice { ability: *ability, tags: TagFilter::any_of(tags), ..Choice::default() };
                self.check_speed((*change, amount), spec.effect, owner, frame.cause);
                self.change_cooldowns(owner, &choice, (*change, amount), frame.cause);
            }
            Instruction::SetContext { field, value } => {
                let value = self.number(value, spec, frame)?;
                self.set_context(spec, frame, *field, value);
            }
            Instruction::Remove { effect, tags, on, from, most, stacks } => self.remove_step(
                (*effect, tags),
                (*from, *on),
                (most.as_ref(), stacks.as_ref()),
                spec,
                frame,
            )?,
            Instruction::RemoveSelf { stacks } => {
                let stacks = self.count(stacks.as_ref(), spec, frame)?;
                self.remove(frame.handle?, stacks, Some(frame.source), frame.cause);
            }
            Instruction::Send { event, on, from, magnitude, context } => {
                self.send_step((*event, context), (*from, *on), magnitude, spec, frame)?
            }
            Instruction::Cue { cue, on, magnitude } => self.cue_step(*cue, *on, magnitude, spec, frame)?,
            Instruction::Custom { name, arguments } => self.custom_step(name, arguments, spec, frame),
            Instruction::Store { .. }
            | Instruction::Jump { .. }
            | Instruction::JumpUnless { .. }
            | Instruction::Modify { .. }
            | Instruction::Apply(_)
            | Instruction::Nearby(_) => {}
        }
        Some(())
    }

    fn extend_step(
        &mut self,
        (effect, tags): (Option<EffectId>, &[TagId]),
        (from, on): (Option<Party>, Party),
        seconds: &Program,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<()> {
        let (seconds, parties) =
            (self.number(seconds, spec, frame)?, self.between(frame, from.unwrap_or(Party::Source), on)?);
        let selection = Selection {
            effect,
            source: from.map(|_| parties.source),
            tags: TagFilter::any_of(tags),
            ..Selection::default()
        };
        let is_own = effect.is_none() && tags.is_empty();
        let handles = if is_own {
            frame.handle.into_iter().collect()
        } else {
            self.selected(parties.target, &selection)
        };
        handles.into_iter().for_each(|handle| _ = self.extend(handle, seconds, frame));
        Some(())
    }

    #[inline]
    pub(super) fn modify_step(
        &mut self,
        (attribute, op, magnitude): (AttributeId, Op, &Program),
        (from, on): (Party, Party),
        is_passed_on: bool,
        spec: &mut Spec,
        frame: &Frame,
    ) -> Option<()> {
        let (magnitude, frame) = (self.number(magnitude, spec, frame)?, self.between(frame, from, on)?);
        let frame = Frame { is_passed_on, ..frame };
        let Some((start, end)) = frame.happened else {
            self.execute_change(spec, &frame, attribute, op, magnitude);
            return Some(());
        };
        // A reaction's change is a hit of its own, and leaves what the reaction reads as it is.
        let mut own = spec.clone();
        if is_passed_on {
            own.extras.tags.extend_from_slice(&self.work.memory.happened_tags[start as usize..end as usize]);
            own.extras.own_context = None;
        }
        if self.work.backlog.must_wait(Patience::Awaited) {
            self.postpone(Job::Change { spec: own, frame, attribute, op, magnitude });
        } else {
            self.execute_change(&mut own, &frame, attribute, op, magnitude);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn apply_step(&mut self, apply: &ApplyDef, spec: &Spec, frame: &Frame) -> Option<()> {
        let (parties, cause) = (self.between(frame, apply.from, apply.on)?, frame.cause);
        let child = self.child_spec(apply, parties.source, spec, frame)?;
        if self.work.backlog.must_wait(Patience::Awaited) {
            self.postpone(Job::Apply { spec: child, target: parties.target, cause });
            return Some(());
        }
        self.apply(child, parties.target, cause).ok()?;
        Some(())
    }

    fn child_spec(&mut self, apply: &ApplyDef, source: ActorId, spec: &Spec, frame: &Frame) -> Option<Spec> {
        let level = apply.level.as_ref().map_or(Some(spec.level), |level| self.number(level, spec, frame))?;
        let stacks = self.count(Some(&apply.stacks), spec, frame)?.filter(|stacks| *stacks > 0)?;
        let mut child = self.make_spec(apply.effect, source).with_level(level).with_stacks(stacks);
        child.set_context(&self.context_to_pass_on(&apply.context, spec, frame)?);
        spec.extras.callers.iter().for_each(|(tag, value)| child.set_caller(*tag, *value));
        for (tag, value) in &apply.caller {
            match self.number(value, spec, frame) {
                Some(value) => child.set_caller(*tag, value),
                None => child.extras.callers.retain(|(key, _)| key != tag),
            }
        }
        Some(child)
    }

    /// The spec's context, with only the fields that a step gives.
    fn context_to_pass_on(
        &mut self,
        fields: &[(ContextFieldId, Program)],
        spec: &Spec,
        frame: &Frame,
    ) -> Option<Context> {
        let mut context = spec.context().without_fields();
        for (field, value) in fields {
            context.set_field(*field, self.number(value, spec, frame)?);
        }
        Some(context)
    }

    fn remove_step(
        &mut self,
        (effect, tags): (Option<EffectId>, &[TagId]),
        (from, on): (Option<Party>, Party),
        (most, stacks): (Option<&Program>, Option<&Program>),
        spec: &Spec,
        frame: &Frame,
    ) -> Option<()> {
        let parties = self.between(frame, from.unwrap_or(Party::Source), on)?;
        let (most, stacks) = (self.count(most, spec, frame)?, self.count(stacks, spec, frame)?);
        let selection = Selection {
            effect,
            source: from.map(|_| parties.source),
            tags: TagFilter::any_of(tags),
            most,
            stacks,
            ..Selection::default()
        };
        self.remove_selected(parties.target, &selection, Some(frame.source), frame.cause);
        Some(())
    }

    fn send_step(
        &mut self,
        (event, fields): (TagId, &[(ContextFieldId, Program)]),
        (from, on): (Party, Party),
        magnitude: &Program,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<()> {
        let (magnitude, Frame { source, target, .. }) =
            (self.number(magnitude, spec, frame)?, self.between(frame, from, on)?);
        let passed_on = self.context_to_pass_on(fields, spec, frame)?;
        let payload = Payload::at(frame.target).with_instigator(source).with_magnitude(magnitude);
        self.send_event_from(
            Sender::Effect { spec, passed_on },
            target,
            event,
            payload.with_context(spec.extras.context.clone()),
            frame.cause,
        );
        Some(())
    }

    fn cue_step(
        &mut self,
        cue: TagId,
        on: Party,
        magnitude: &Program,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<()> {
        let (magnitude, frame) =
            (self.number(magnitude, spec, frame)?, self.between(frame, Party::Source, on)?);
        self.send_cue(&CueCall::new(cue, spec, &frame).with_magnitude(magnitude), CuePhase::Executed);
        Some(())
    }

    fn set_context(&mut self, spec: &mut Spec, frame: &Frame, field: ContextFieldId, value: f64) {
        // Most rolls fail, and a spec that was never written to is the cheapest to copy.
        if spec.context().field(field).to_bits() != value.to_bits() || spec.extras.own_context.is_some() {
            spec.extras.context.set_field(field, value);
            if let Some(own) = &mut spec.extras.own_context {
                own.set_field(field, value);
            }
        }
        // Set as the effect lands, it belongs to the application, so its later ticks and follow-ups see it too.
        let Some(handle) = frame.handle.filter(|_| frame.spec_is_kept) else { return };
        if let Some(active) =
            self.active_mut(handle).filter(|active| active.spec.extras.context.field(field) != value)
        {
            active.spec.extras.context.set_field(field, value);
            self.note_altered(handle);
            self.settle(frame.cause);
        }
    }

    fn custom_step(&mut self, name: &Arc<str>, arguments: &[Program], spec: &Spec, frame: &Frame) {
        let start = self.work.memory.locals.len();
        for argument in arguments {
            let value = self.number(argument, spec, frame);
            self.work.memory.locals.extend(value);
        }
        if self.work.memory.locals.len() - start == arguments.len() {
            let cause = Some(self.emit(Interest::GAMEPLAY, frame.target, frame.cause, || {
                EventKind::Custom { name: Arc::clone(name) }
            }));
            let call = CustomCall::new(name, &self.work.memory.locals[start..], Some(spec), frame);
            self.host.custom_step(self.view, &call, &mut self.work.commands);
            // The next step sees what the host asked for.
            if self.work.backlog.must_wait(Patience::Awaited) {
                self.postpone(Job::Commands { cause });
            } else {
                self.run_commands(cause);
            }
        }
        self.work.memory.locals.truncate(start);
    }
}
