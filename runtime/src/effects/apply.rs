//! An application, from the checks to its follow-ups.

use gasworks_schemas::assets::{OverflowThen, StackDuration, StackPeriod, StackSpec};

use super::admit::Terms;
use super::removal::Selection;
use super::{ActiveEffect, Refusal, Rhythm, Samples, Spec, Timer};
use crate::abilities::Notice;
use crate::formula::{Evaluator, Frame};
use crate::library::{EffectDef, LifetimeDef, StackingDef};
use crate::world::{Deferred, Engine, Nesting};
use crate::{ActorId, EffectHandle, EffectId, EventId, EventKind, Interest};

/// The active effect that an application started or joined; `None` for an instant one.
pub(crate) type Applied = Result<Option<EffectHandle>, Refusal>;

impl Engine<'_> {
    pub(crate) fn make_spec(&mut self, effect: EffectId, source: ActorId) -> Spec {
        let mut spec = self.work.spares.copy_of(&Spec::blank(effect, source));
        spec.capture_source(&mut Evaluator::new(self.view, &mut self.work.memory, None));
        spec
    }

    /// For a spec that the game made, or took from an active effect.
    pub(crate) fn apply_copy(&mut self, spec: &Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        let mut copy = self.work.spares.copy_of(spec);
        copy.is_response = false;
        self.apply(copy, target, cause)
    }

    /// `spec` is this application's own copy, and `target` is an actor that may change.
    pub(crate) fn apply(&mut self, mut spec: Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        let (effect, source) = (spec.effect, spec.source);
        let mut frame = Frame { stacks: spec.stacks, cause, ..Frame::new(source, target) };
        let applied = self.nested(Nesting::Application, effect, &frame.clone(), |engine| {
            let applied = engine.apply_within_limits(&mut spec, &mut frame);
            if let Some(reason) = applied.err().filter(|reason| *reason != Refusal::Unknown) {
                let cause = Some(engine.emit(Interest::EFFECTS, target, cause, || EventKind::Refused {
                    effect,
                    source,
                    reason,
                }));
                if let (Refusal::Immune(_), Some(guard)) = (reason, frame.handle) {
                    engine.react_to_block(guard, &mut spec, cause);
                }
            }
            applied
        });
        self.work.spares.recycle(spec);
        applied.unwrap_or(Err(Refusal::ChainStopped))
    }

    fn apply_within_limits(&mut self, spec: &mut Spec, frame: &mut Frame) -> Applied {
        let definition = self.library.effect(spec.effect).ok_or(Refusal::Broken)?;
        let mut terms = self.admit(definition, spec, frame)?;
        let witnesses = self.witnesses(frame);
        if let Some(witnesses) = witnesses {
            self.before_arrival(definition, spec, frame, &mut terms, witnesses)?;
        }
        frame.stacks = terms.stacks;
        match (&definition.lifetime, terms.stack.zip(definition.stacking.as_ref())) {
            (LifetimeDef::Instant, _) => {
                self.announce_application(spec, frame, false);
                self.execute(definition, spec, frame);
            }
            (_, None) => self.land(definition, spec, frame, &terms),
            (_, Some((stack, stacking))) => {
                frame.handle = Some(stack);
                if terms.overflows {
                    self.overflow(stacking, spec, frame, stack)?;
                }
                self.join(definition, stacking, spec, frame, &terms);
            }
        }
        if let Some(active) = frame.handle.and_then(|handle| self.active(handle))
            && frame.spec_is_kept
            && frame.cause == Some(active.cause)
        {
            // A first tick may have set a field, which `on_applied` sees as it would after an instant effect.
            spec.context.clone_from(&active.spec.context);
        }
        self.reach_abilities(definition, spec, frame);
        if !definition.removes.is_empty() {
            let selection =
                Selection { tags: &definition.removes, except: frame.handle, ..Selection::default() };
            self.remove_selected(frame.target, &selection, Some(frame.source), frame.cause);
        }
        self.run_steps(&definition.on_applied, spec, frame, &[]);
        witnesses.into_iter().for_each(|witnesses| self.after_arrival(spec, frame, witnesses));
        Ok(frame.handle)
    }

    /// Cancels what the effect cancels, unless it is inhibited, and tells the tasks that wait for it.
    fn reach_abilities(&mut self, definition: &EffectDef, spec: &Spec, frame: &Frame) {
        let is_inhibited = |active: &ActiveEffect| !active.is_on;
        if !definition.cancels.is_empty()
            && !frame.handle.and_then(|handle| self.active(handle)).is_some_and(is_inhibited)
        {
            self.cancel_tagged(frame.target, &definition.cancels, None, frame.cause);
        }
        if self.notify(frame.target, &Notice::Applied(spec, frame.handle), frame.cause) {
            self.settle(frame.cause);
        }
    }

    /// The event becomes the cause of all that follows.
    fn announce_application(&mut self, spec: &Spec, frame: &mut Frame, joined: bool) {
        let (handle, stacks) = (frame.handle, frame.stacks);
        let ends = handle.and_then(|handle| self.active(handle)?.timer.last_end());
        let (effect, source, level) = (spec.effect, spec.source, spec.level);
        let event = self.emit(Interest::EFFECTS, frame.target, frame.cause, || EventKind::Applied {
            effect,
            source,
            level,
            stacks,
            handle,
            joined,
            ends,
        });
        frame.cause = Some(event);
        if let Some(active) = handle.and_then(|handle| self.active_mut(handle)) {
            active.cause = event;
        }
    }

    fn land(&mut self, definition: &EffectDef, spec: &Spec, frame: &mut Frame, terms: &Terms) {
        let (now, copy) = (self.view.now(), self.work.spares.copy_of(spec));
        let per_stack =
            definition.stacking.as_ref().is_some_and(|stacking| stacking.duration == StackDuration::PerStack);
        let mut timer = if per_stack { self.work.spares.timer() } else { Timer::default() };
        timer.start(now, terms.duration, per_stack.then_some(terms.stacks));
        let samples = if definition.samples.is_empty() { Samples::new() } else { self.work.spares.samples() };
        let Some(state) = self.actor_mut(frame.target) else { return };
        let serial = state.effects.next_number();
        state.effects.push(ActiveEffect {
            serial,
            stamp: serial,
            landed_at: now,
            joined_at: now,
            cause: EventId::default(),
            stacks: terms.stacks,
            is_on: false,
            announced_on: None,
            flips: 0,
            awaits_conditions: false,
            is_guard: !definition.immunities.is_empty(),
            is_reactor: !definition.reactions.is_empty(),
            resting: Vec::new(),
            rank: 0.0,
            is_outranked: false,
            timer,
            rhythm: terms.period.map(|period| Rhythm::new(now, period)),
            samples,
            spec: copy,
        });
        let handle = EffectHandle { actor: frame.target, serial };
        (frame.handle, frame.spec_is_kept) = (Some(handle), true);
        self.announce_application(spec, frame, false);
        self.keep_vars(handle, spec, frame.cause);
        self.rank(definition, handle);
        self.index_effect(handle);
        self.note_stacks(handle, (0, terms.stacks), false, frame.cause);
        self.sample(handle, frame.cause);
        self.work.agenda.note_switched(handle);
        if !definition.has_conditions() {
            self.switch(handle, true, frame.cause);
        }
        self.finish_arrival(definition, handle, true, frame.cause);
    }

    fn overflow(
        &mut self,
        stacking: &StackingDef,
        spec: &mut Spec,
        frame: &Frame,
        stack: EffectHandle,
    ) -> Result<(), Refusal> {
        let effect = spec.effect;
        let cause = Some(self.emit(Interest::EFFECTS, frame.target, frame.cause, || EventKind::Overflowed {
            effect,
            handle: stack,
        }));
        self.run_steps(&stacking.overflow_steps, spec, &Frame { cause, has_own_vars: true, ..*frame }, &[]);
        if stacking.overflow_then == OverflowThen::Clear {
            self.remove(stack, None, Some(frame.source), cause);
        }
        if stacking.overflow_then == OverflowThen::Refresh { Ok(()) } else { Err(Refusal::Overflow) }
    }

    fn join(
        &mut self,
        definition: &EffectDef,
        stacking: &StackingDef,
        spec: &Spec,
        frame: &mut Frame,
        terms: &Terms,
    ) {
        let now = self.view.now();
        // The overflow's steps may have taken stacks away, or the whole effect.
        let Some((handle, state)) = frame.handle.zip(self.actor_mut(frame.target)) else { return };
        let stamp = state.effects.next_number();
        let Some(active) = state.effects.get_mut(handle.serial) else { return };
        let before = (active.timer.next_end(), active.rhythm.map(|rhythm| rhythm.next_tick()));
        let old_stacks = active.stacks;
        frame.stacks = if terms.overflows { active.stacks } else { terms.stacks };
        (active.stacks, active.stamp, active.joined_at) = (frame.stacks, stamp, now);
        active.timer.join(now, terms.duration, stacking.duration, spec.stacks, frame.stacks);
        let restarts = stacking.period == StackPeriod::Reset;
        active.rhythm = terms.period.map(|period| match active.rhythm {
            Some(rhythm) if !restarts => rhythm.continued_with(period),
            _ => Rhythm::new(now, period),
        });
        frame.spec_is_kept = match stacking.spec {
            StackSpec::First => false,
            StackSpec::HighestLevel => spec.level >= active.spec.level,
            _ => true,
        };
        self.announce_application(spec, frame, true);
        if frame.spec_is_kept {
            self.replace_spec(handle, spec, frame.cause);
        }
        self.keep_vars(handle, spec, frame.cause);
        self.rank(definition, handle);
        self.reschedule(handle, before);
        self.note_stacks(handle, (old_stacks, frame.stacks), false, frame.cause);
        self.sample(handle, frame.cause);
        self.finish_arrival(definition, handle, restarts, frame.cause);
    }

    fn finish_arrival(
        &mut self,
        definition: &EffectDef,
        handle: EffectHandle,
        new_rhythm: bool,
        cause: Option<EventId>,
    ) {
        self.note_altered(handle);
        if new_rhythm && definition.period.as_ref().is_some_and(|period| period.on_application) {
            // Only settling can tell whether it is inhibited, and a batch puts that off.
            self.work.agenda.defer(Deferred::FirstTick { handle });
        }
        self.settle(cause);
    }
}
