//! An application, from the checks to its follow-ups.

use crate::write::{casts, motion};
use gasworks_schemas::assets::OverflowThen;

use super::triggers::Eligible;
use crate::eval::{Frame, Terms};
use crate::library::{EffectDef, StackingDef, TagFilter, TriggerMask};
use crate::sim::budget::Nesting;
use crate::sim::engine::Engine;
use crate::state::EffectSelector;
use crate::write::{Notice, landing, notices};
use crate::{ActorId, EffectHandle, EventId, EventKind, Interest, Limit, Micros, Refusal, Spec, Warning};

/// On one actor. Effects that breed would otherwise fill the memory.
const MAX_EFFECTS: usize = 16_384;

/// The active effect that an application started or joined; `None` for an instant one.
pub(crate) type Applied = Result<Option<EffectHandle>, Refusal>;

impl Engine<'_> {
    /// `spec` is this application's own copy, and `target` is an actor that may change.
    #[inline]
    pub fn apply(&mut self, mut spec: Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        self.apply_in_place(&mut spec, target, cause)
    }

    #[inline(never)]
    fn apply_in_place(&mut self, spec: &mut Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        if !self.descend(Nesting::Work, spec.effect, target, cause) {
            return Err(Refusal::ChainStopped);
        }
        let mut frame = Frame { stacks: spec.extras.stacks, cause, ..Frame::new(spec.source, target) };
        let outcome = self.try_to_apply(spec, &mut frame);
        if let Err(reason) = outcome {
            self.refuse(spec, &frame, reason, cause);
        }
        self.ascend();
        outcome.map(|()| frame.handle)
    }

    #[inline(never)]
    fn refuse(&mut self, spec: &mut Spec, frame: &Frame, reason: Refusal, cause: Option<EventId>) {
        if reason == Refusal::Unknown {
            return;
        }
        let refused = || EventKind::Refused { effect: spec.effect, source: spec.source, reason };
        let event = self.world.emit(Interest::EFFECTS, frame.target, cause, refused);
        if let (Refusal::Immune(_), Some(guard)) = (reason, frame.handle) {
            self.react_to_block(guard, spec, Some(event));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_to_apply(&mut self, spec: &mut Spec, frame: &mut Frame) -> Result<(), Refusal> {
        let definition = self.library.effect(spec.effect).ok_or(Refusal::Broken)?;
        let is_sure = self.is_sure(definition, frame.target);
        let mut eligible = None;
        if is_sure
            && definition.is_instant()
            && Eligible::find(&self.world, frame, [TriggerMask::APPLICATIONS; 2]).is_none()
        {
            casts::reach(&mut self.world, spec, frame.target, frame.cause);
            self.execute_instant(definition, spec, frame);
        } else {
            eligible = self.admit_and_land(definition, spec, frame, is_sure)?;
        }
        self.reach_abilities(definition, spec, frame);
        if !definition.removes.is_empty() {
            self.remove_tagged(definition, frame);
        }
        self.run_steps(&definition.on_applied, spec, frame, 0.0);
        if let Some(eligible) = eligible {
            self.react_after_arrival(spec, frame, eligible);
        }
        Ok(())
    }

    /// Whether admitting it evaluates nothing.
    #[inline(always)]
    fn is_sure(&self, definition: &EffectDef, target: ActorId) -> bool {
        let world = &self.world;
        let is_guarded = world.watchers.may_answer(TriggerMask::IMMUNITIES)
            && world
                .view
                .actors
                .get(target)
                .is_some_and(|target| target.effects.may_answer(TriggerMask::IMMUNITIES));
        definition.is_unconditional && !is_guarded && world.may_skip_evaluator()
    }

    /// Gives the reactions that may answer it once it has landed.
    #[inline(never)]
    fn admit_and_land(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
        is_sure: bool,
    ) -> Result<Option<Eligible>, Refusal> {
        let mut terms = self.check_terms(definition, spec, frame, is_sure)?;
        casts::reach(&mut self.world, spec, frame.target, frame.cause);
        let eligible = Eligible::find(&self.world, frame, [TriggerMask::APPLICATIONS; 2]);
        if let Some(eligible) = eligible {
            self.react_before_arrival(definition, spec, frame, &mut terms, eligible)?;
        }
        frame.stacks = terms.stacks;
        if definition.is_instant() {
            self.execute_admitted(definition, spec, frame);
        } else {
            self.join_stack_or_start(definition, spec, frame, &terms)?;
        }
        Ok(eligible)
    }

    #[inline(never)]
    fn execute_admitted(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &mut Frame) {
        landing::announce(&mut self.world, spec, frame, None, None, false);
        if let Some(own) = &definition.motion {
            motion::teleport(&mut self.world, own, spec, frame);
        }
        self.execute(definition, spec, frame);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn execute_instant(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &mut Frame) {
        landing::announce(&mut self.world, spec, frame, None, None, false);
        self.execute(definition, spec, frame);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_terms(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
        is_sure: bool,
    ) -> Result<Terms, Refusal> {
        let world = &mut self.world;
        let mut terms = if is_sure && spec.leaves_terms_to_effect() {
            Terms::constant(world.view, definition, spec, frame)
        } else {
            let verdict = world.evaluate_known(frame.source, frame.cause, |evaluator| {
                evaluator.admit(definition, spec, frame)
            });
            verdict.unwrap_or(Err(Refusal::Unknown))?
        };
        if definition.is_instant() {
            return Ok(terms);
        }
        terms.asked_seconds = frame.duration;
        if frame.duration.is_finite() {
            let seconds = world.host.adjust_duration(world.view, spec, frame.target, frame.duration);
            if !seconds.is_finite() {
                return Err(Refusal::BadDuration);
            }
            let duration = Micros::from_seconds(seconds);
            if duration == Micros::ZERO {
                return Err(Refusal::NoTime);
            }
            frame.duration = duration.seconds();
            terms.duration = Some(duration);
        }
        let Some(target) = world.view.actors.get(frame.target) else { return Ok(terms) };

        target.effects.prefetch_end();
        let held = target.effects.len();
        // The search for a stack to join went through them all.
        world.memory.fuel += held as u64 / 16;
        if held >= MAX_EFFECTS && terms.stack.is_none() {
            world.warn(
                frame.target,
                frame.cause,
                Warning::PastLimit { effect: spec.effect, limit: Limit::Effects },
            );
            return Err(Refusal::TooManyEffects);
        }
        Ok(terms)
    }

    #[inline]
    fn join_stack_or_start(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
        terms: &Terms,
    ) -> Result<(), Refusal> {
        if let Some((stack, stacking)) = terms.stack.zip(definition.stacking.as_ref()) {
            frame.handle = Some(stack);
            if terms.overflows {
                self.overflow(stacking, spec, frame, stack)?;
            }
            if !landing::join(&mut self.world, definition, stacking, spec, frame, terms) {
                return Ok(());
            }
        } else {
            landing::start(&mut self.world, definition, spec, frame, terms);
        }
        self.settle(frame.cause);
        Ok(())
    }

    #[inline(never)]
    fn overflow(
        &mut self,
        stacking: &StackingDef,
        spec: &mut Spec,
        frame: &Frame,
        handle: EffectHandle,
    ) -> Result<(), Refusal> {
        let effect = spec.effect;
        let cause =
            Some(self.world.emit(Interest::EFFECTS, frame.target, frame.cause, || EventKind::Overflowed {
                effect,
                handle,
            }));
        self.run_steps(&stacking.overflow_steps, spec, &Frame { cause, has_own_vars: true, ..*frame }, 0.0);
        spec.forget_other_hit();
        match stacking.overflow_then {
            OverflowThen::Refresh => Ok(()),
            OverflowThen::Deny => Err(Refusal::Overflow),
            OverflowThen::Clear => {
                self.remove(handle, None, Some(frame.source), cause);
                Err(Refusal::Overflow)
            }
        }
    }

    /// Cancels what the effect cancels, unless it is inhibited, and tells the tasks that wait for it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach_abilities(&mut self, definition: &EffectDef, spec: &Spec, frame: &Frame) {
        if !definition.cancels.is_empty()
            && frame
                .handle
                .and_then(|handle| self.world.view.active(handle))
                .is_none_or(|active| active.is_on)
        {
            self.cancel_tagged(frame.target, &definition.cancels, &definition.spares, None, frame.cause);
        }
        if self.world.watchers.has_listeners(frame.target)
            && notices::notify(
                &mut self.world,
                frame.target,
                &Notice::Applied(spec, frame.handle),
                frame.cause,
            )
        {
            self.settle(frame.cause);
        }
    }

    #[inline(never)]
    fn remove_tagged(&mut self, definition: &EffectDef, frame: &Frame) {
        let effects = EffectSelector {
            tags: TagFilter::any_but(&definition.removes, &definition.spares),
            except: frame.handle,
            ..EffectSelector::default()
        };
        self.remove_matching(frame.target, &effects, Some(frame.source), frame.cause);
    }
}
