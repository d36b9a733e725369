//! An application, from the checks to its follow-ups.

use gasworks_schemas::assets::{OverflowThen, StackDuration, StackPeriod, StackSpec};

use super::admit::Terms;
use super::removal::Selection;
use super::{ActiveEffect, Refusal, Rhythm, Spec, Timer};
use crate::abilities::Notice;
use crate::attributes::Occasion;
use crate::formula::Frame;
use crate::library::{EffectDef, LifetimeDef, Occasions, StackingDef};
use crate::tags::TagFilter;
use crate::world::{Deferred, Due, Engine, Nesting, Phase};
use crate::{ActorId, EffectHandle, EffectId, EventId, EventKind, Interest, Micros};

/// The active effect that an application started or joined; `None` for an instant one.
pub(crate) type Applied = Result<Option<EffectHandle>, Refusal>;

impl Engine<'_> {
    pub(crate) fn make_spec(&mut self, effect: EffectId, source: ActorId) -> Spec {
        self.view.blank_spec(effect, source, Some(&mut self.work.memory))
    }

    /// For a spec that the game made, or took from an active effect.
    #[inline]
    pub(crate) fn apply_copy(&mut self, spec: &Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        if self.apply_plainly(spec, target, cause).is_some() {
            return Ok(None);
        }
        let mut copy = spec.clone();
        copy.extras.written_mut().into_iter().for_each(|extras| extras.is_response = false);
        self.apply_fully(copy, target, cause)
    }

    #[inline]
    fn apply_plainly(&mut self, spec: &Spec, target: ActorId, cause: Option<EventId>) -> Option<()> {
        let definition = self.library.effect(spec.effect).filter(|definition| definition.only_executes)?;
        self.apply_instant_plainly(definition, spec, target, cause)
    }

    #[inline(never)]
    fn apply_instant_plainly(
        &mut self,
        definition: &EffectDef,
        spec: &Spec,
        target: ActorId,
        cause: Option<EventId>,
    ) -> Option<()> {
        let (source, stacks) = (spec.source, spec.extras.stacks);
        let occasion =
            Occasion { source, target, stacks, share: 1.0, is_tallied: false, is_application: true, cause };
        self.execute_plainly(definition, spec, &occasion)
    }

    /// `spec` is this application's own copy, and `target` is an actor that may change.
    pub(crate) fn apply(&mut self, spec: Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        self.apply_plainly(&spec, target, cause)
            .map_or_else(|| self.apply_fully(spec, target, cause), |()| Ok(None))
    }

    #[inline(never)]
    fn apply_fully(&mut self, mut spec: Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        if let Some(holder) = self.view.actors.get(target) {
            holder.attributes.prefetch();
            holder.effects.prefetch_end();
        }
        let (effect, source, stacks) = (spec.effect, spec.source, spec.extras.stacks);
        let start = || Frame { stacks, cause, ..Frame::new(source, target) };
        let applied = self.nested(Nesting::Deed, effect, &start(), |engine| {
            let mut frame = start();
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
        applied.unwrap_or(Err(Refusal::ChainStopped))
    }

    fn apply_within_limits(&mut self, spec: &mut Spec, frame: &mut Frame) -> Applied {
        let definition = self.library.effect(spec.effect).ok_or(Refusal::Broken)?;
        let mut terms = self.admit(definition, spec, frame)?;
        let witnesses = self.witnesses(frame, [Occasions::APPLICATIONS; 2]);
        if let Some(witnesses) = witnesses {
            self.before_arrival(definition, spec, frame, &mut terms, witnesses)?;
        }
        frame.stacks = terms.stacks;
        match (&definition.lifetime, terms.stack.zip(definition.stacking.as_ref())) {
            (LifetimeDef::Instant, _) => {
                self.announce_application(spec, frame, None, false);
                self.execute(definition, spec, frame);
            }
            (_, None) => drop(self.land(definition, spec, frame, &terms)),
            (_, Some((stack, stacking))) => {
                frame.handle = Some(stack);
                if terms.overflows {
                    self.overflow(stacking, spec, frame, stack)?;
                }
                self.join(definition, stacking, spec, frame, &terms);
            }
        }
        self.reach_abilities(definition, spec, frame);
        if !definition.removes.is_empty() {
            let selection = Selection {
                tags: TagFilter::any_of(&definition.removes),
                except: frame.handle,
                ..Selection::default()
            };
            self.remove_selected(frame.target, &selection, Some(frame.source), frame.cause);
        }
        self.run_steps(&definition.on_applied, spec, frame, &[]);
        witnesses.into_iter().for_each(|witnesses| self.after_arrival(spec, frame, witnesses));
        Ok(frame.handle)
    }

    /// Cancels what the effect cancels, unless it is inhibited, and tells the tasks that wait for it.
    #[inline]
    fn reach_abilities(&mut self, definition: &EffectDef, spec: &Spec, frame: &Frame) {
        let is_inhibited = |active: &ActiveEffect| !active.is_on;
        if !definition.cancels.is_empty()
            && !frame.handle.and_then(|handle| self.active(handle)).is_some_and(is_inhibited)
        {
            self.cancel_tagged(frame.target, &definition.cancels, None, frame.cause);
        }
        if !self.watchers.listeners(frame.target).is_empty()
            && self.notify(frame.target, &Notice::Applied(spec, frame.handle), frame.cause)
        {
            self.settle(frame.cause);
        }
    }

    /// The event becomes the cause of all that follows.
    #[inline]
    fn announce_application(
        &mut self,
        spec: &Spec,
        frame: &mut Frame,
        ends: Option<Micros>,
        joined: bool,
    ) -> EventId {
        let (handle, stacks) = (frame.handle, frame.stacks);
        let event = self.emit(Interest::EFFECTS, frame.target, frame.cause, move || EventKind::Applied {
            effect: spec.effect,
            source: spec.source,
            level: spec.level,
            stacks,
            handle,
            joined,
            ends,
        });
        frame.cause = Some(event);
        event
    }

    #[inline(never)]
    fn land(&mut self, definition: &EffectDef, spec: &Spec, frame: &mut Frame, terms: &Terms) -> Option<()> {
        let (now, holder, event) = (self.view.now(), frame.target, self.events.next_id());
        let per_stack =
            definition.stacking.as_ref().is_some_and(|stacking| stacking.duration == StackDuration::PerStack);
        let timer = Timer::new(now, terms.duration, per_stack.then_some(terms.stacks));
        let effects = &mut self.actor_mut(holder)?.effects;
        let (handle, ends) =
            (EffectHandle { actor: holder, serial: effects.next_number() }, timer.last_end());
        let mut active = ActiveEffect::new(definition, spec.clone(), (handle.serial, now), timer);
        (active.cause, active.stacks) = (event, terms.stacks);
        active.set_rhythm(terms.period.map(|period| Rhythm::new(now, period)));
        // Nothing can come between its landing and its working, so it need not wait to be switched on.
        let starts_on =
            !definition.has_conditions() && definition.samples.is_empty() && definition.abilities.is_empty();
        let is_announced = starts_on && definition.cues.is_empty();
        (active.is_on, active.announced_on) = (starts_on, is_announced.then_some(true));
        let (expiry, tick) =
            (Due::of_effect(Phase::Expiry, holder, &active), Due::of_effect(Phase::Tick, holder, &active));
        effects.push(active);
        (frame.handle, frame.spec_is_kept) = (Some(handle), true);
        let cause = Some(self.announce_application(spec, frame, ends, false));
        self.keep_vars(handle, spec, cause);
        self.rank(definition, handle);
        self.watchers.add(
            handle,
            self.view.actors.remains(spec.source).map(|_| spec.source),
            &definition.follows,
        );
        self.schedule.enter_due(expiry, &self.view.actors);
        self.schedule.enter_due(tick, &self.view.actors);
        self.note_stacks(handle, (0, terms.stacks), false, cause);
        let mut is_worked_out = false;
        if starts_on {
            self.change_grants(handle, spec, true, cause);
            is_worked_out =
                self.modify_directly(holder, (definition, spec, terms.stacks), false, cause).is_some();
        } else {
            self.sample(handle, cause);
            if !definition.has_conditions() {
                self.switch(handle, true, cause);
            }
        }
        if !is_announced {
            self.work.agenda.note_switched(handle);
        }
        if !is_worked_out {
            self.note_altered(handle);
        }
        self.finish_arrival(definition, handle, true, cause);
        Some(())
    }

    #[inline(never)]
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
        spec.forget_other_hit();
        if stacking.overflow_then == OverflowThen::Clear {
            self.remove(stack, None, Some(frame.source), cause);
        }
        if stacking.overflow_then == OverflowThen::Refresh { Ok(()) } else { Err(Refusal::Overflow) }
    }

    #[inline(never)]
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
        let before = (active.timer.next_end(), active.rhythm().map(|rhythm| rhythm.next_tick()));
        let old_stacks = active.stacks;
        frame.stacks = if terms.overflows { active.stacks } else { terms.stacks };
        (active.stacks, active.upkeep.joined) = (frame.stacks, Some((stamp, now)));
        active.timer.join(now, terms.duration, stacking.duration, spec.extras.stacks, frame.stacks);
        if let Some(spare) = active.upkeep.spare_stacks {
            let unused = spec.extras.stacks.saturating_sub(frame.stacks.saturating_sub(old_stacks));
            active.upkeep.spare_stacks = Some(spare.saturating_add(unused));
        }
        if active.timer.next_end() != before.0 {
            active.upkeep.speed = None;
        }
        let restarts = stacking.period == StackPeriod::Reset;
        active.set_rhythm(terms.period.map(|period| match active.rhythm() {
            Some(rhythm) if !restarts => rhythm.continued_with(period),
            _ => Rhythm::new(now, period),
        }));
        frame.spec_is_kept = match stacking.spec {
            StackSpec::First => false,
            StackSpec::HighestLevel => spec.level >= active.spec.level,
            _ => true,
        };
        let ends = active.timer.last_end();
        let event = self.announce_application(spec, frame, ends, true);
        self.active_mut(handle).into_iter().for_each(|active| active.cause = event);
        if frame.spec_is_kept {
            self.replace_spec(handle, spec, frame.cause);
        }
        self.keep_vars(handle, spec, frame.cause);
        self.rank(definition, handle);
        self.reschedule(handle, before);
        self.note_stacks(handle, (old_stacks, frame.stacks), false, frame.cause);
        self.sample(handle, frame.cause);
        self.note_altered(handle);
        self.finish_arrival(definition, handle, restarts, frame.cause);
    }

    #[inline]
    fn finish_arrival(
        &mut self,
        definition: &EffectDef,
        handle: EffectHandle,
        new_rhythm: bool,
        cause: Option<EventId>,
    ) {
        if new_rhythm && definition.period.as_ref().is_some_and(|period| period.on_application) {
            // Only settling can tell whether it is inhibited, and a batch puts that off.
            self.work.agenda.defer(Deferred::FirstTick { handle });
        }
        self.settle(cause);
    }
}
