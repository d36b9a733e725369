//! An application, from the checks to its follow-ups.

use super::triggers::Eligible;
use crate::eval::{Frame, Terms};
use crate::library::{EffectDef, StackingDef, TagFilter, TriggerMask};
use crate::sim::budget::Nesting;
use crate::sim::engine::Engine;
use crate::state::EffectSelector;
use crate::write::{Notice, landing, notices};
use crate::{
    ActorId, EffectHandle, EventId, EventKind, Interest, Limit, Micros, Refusal, Spec, TagId, Warning,
};
use gasworks_schemas::assets::OverflowThen;

/// On one actor. Effects that breed would otherwise fill the memory.
const MAX_EFFECTS: usize = 16_384;

/// The active effect that an application started or joined; `None` for an instant one.
pub(crate) type Applied = Result<Option<EffectHandle>, Refusal>;

impl Engine<'_> {
    /// `spec` is this application's own copy, and `target` is an actor that may change.
    pub fn apply(&mut self, mut spec: Spec, target: ActorId, cause: Option<EventId>) -> Applied {
        let applied = self.nested(Nesting::Work, spec.effect, target, cause, |engine| {
            let mut frame = Frame { stacks: spec.extras.stacks, cause, ..Frame::new(spec.source, target) };
            match engine.try_to_apply(&mut spec, &mut frame) {
                Ok(()) => Ok(frame.handle),
                Err(reason) => {
                    engine.refuse(&mut spec, &frame, reason, cause);
                    Err(reason)
                }
            }
        });
        applied.unwrap_or(Err(Refusal::ChainStopped))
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

    #[inline]
    fn try_to_apply(&mut self, spec: &mut Spec, frame: &mut Frame) -> Result<(), Refusal> {
        let definition = self.library.effect(spec.effect).ok_or(Refusal::Broken)?;
        let mut terms = self.admit(definition, spec, frame)?;
        let eligible = Eligible::find(self.world.view, frame, [TriggerMask::APPLICATIONS; 2]);
        if let Some(eligible) = eligible {
            self.react_before_arrival(definition, spec, frame, &mut terms, eligible)?;
        }
        frame.stacks = terms.stacks;
        if definition.is_instant() {
            landing::announce(&mut self.world, spec, frame, None, false);
            self.execute(definition, spec, frame);
        } else {
            self.join_stack_or_start(definition, spec, frame, &terms)?;
        }
        self.reach_abilities(definition, spec, frame);
        if !definition.removes.is_empty() {
            self.remove_tagged(&definition.removes, frame);
        }
        self.run_steps(&definition.on_applied, spec, frame, 0.0);
        if let Some(eligible) = eligible {
            self.react_after_arrival(spec, frame, eligible);
        }
        Ok(())
    }

    #[inline]
    fn admit(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) -> Result<Terms, Refusal> {
        if let Some(target) = self.world.view.actors.get(frame.target) {
            target.attributes.prefetch();
            let is_guarded = target.effects.may_answer(TriggerMask::IMMUNITIES);
            if definition.is_unconditional && !is_guarded && self.world.may_skip_evaluator() {
                return Ok(Terms::alone(frame.stacks));
            }
            target.effects.prefetch_end();
        }
        self.check_terms(definition, spec, frame)
    }

    #[inline(never)]
    fn check_terms(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) -> Result<Terms, Refusal> {
        let world = &mut self.world;
        let verdict = world
            .evaluate_known(frame.source, frame.cause, |evaluator| evaluator.admit(definition, spec, frame));
        let mut terms = verdict.unwrap_or(Err(Refusal::Unknown))?;
        if definition.is_instant() {
            return Ok(terms);
        }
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
        let is_full =
            world.view.actors.get(frame.target).is_some_and(|state| state.effects.len() >= MAX_EFFECTS);
        if is_full && terms.stack.is_none() {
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
    #[inline]
    fn reach_abilities(&mut self, definition: &EffectDef, spec: &Spec, frame: &Frame) {
        if !definition.cancels.is_empty()
            && frame
                .handle
                .and_then(|handle| self.world.view.active(handle))
                .is_none_or(|active| active.is_on)
        {
            self.cancel_tagged(frame.target, &definition.cancels, None, frame.cause);
        }
        if notices::notify(&mut self.world, frame.target, &Notice::Applied(spec, frame.handle), frame.cause) {
            self.settle(frame.cause);
        }
    }

    #[inline(never)]
    fn remove_tagged(&mut self, tags: &[TagId], frame: &Frame) {
        let effects = EffectSelector {
            tags: TagFilter::any_of(tags),
            except: frame.handle,
            ..EffectSelector::default()
        };
        self.remove_matching(frame.target, &effects, Some(frame.source), frame.cause);
    }
}
