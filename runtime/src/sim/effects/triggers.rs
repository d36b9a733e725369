//! Which reactions a change, an application or a block sets off.

use smallvec::SmallVec;

use super::reactions::Stimulus;
use crate::eval::{Frame, Terms, stack_to_join};
use crate::library::{EffectDef, ReactionTrigger, TriggerMask};
use crate::sim::engine::Engine;
use crate::state::ActiveEffects;
use crate::write::WorldMut;
use crate::{ActorId, EffectHandle, EventId, Micros, Refusal, Spec, View};

/// For the source and the target, the highest serial of an effect that may react. One that comes later does not answer
/// what was already under way, so a sleep that a hit applies is not broken by that hit.
#[derive(Clone, Copy)]
pub(super) struct Eligible {
    of_source: u64,
    of_target: u64,
}

impl Eligible {
    /// `None` unless the source may answer the first of `triggers`, or the target the second.
    #[inline(always)]
    pub fn find(world: &WorldMut<'_>, frame: &Frame, triggers: [TriggerMask; 2]) -> Option<Self> {
        if !world.watchers.may_answer(triggers[0].union(triggers[1])) {
            return None;
        }
        let source = world.view.actors.get(frame.source).map(|state| &state.effects);
        let target = world.view.actors.get(frame.target).map(|state| &state.effects);
        let may_answer = source.is_some_and(|effects| effects.may_answer(triggers[0]))
            || target.is_some_and(|effects| effects.may_answer(triggers[1]));
        may_answer.then(|| Self {
            of_source: source.map_or(0, ActiveEffects::counter),
            of_target: target.map_or(0, ActiveEffects::counter),
        })
    }
}

impl Engine<'_> {
    /// The source's reactions of one kind, then the target's of the other.
    #[inline]
    pub(super) fn react_to_change(
        &mut self,
        frame: &Frame,
        eligible: Eligible,
        of_source: Option<ReactionTrigger>,
        of_target: ReactionTrigger,
        stimulus: &mut Stimulus<'_>,
    ) {
        let hears = |kind: ReactionTrigger, latest: u64| {
            move |on: ReactionTrigger, serial: u64, _: &Spec| on == kind && serial <= latest
        };
        if let Some(kind) = of_source {
            self.react(
                frame.source,
                Some(frame.target),
                TriggerMask::of(kind),
                stimulus,
                hears(kind, eligible.of_source),
            );
        }
        self.react(
            frame.target,
            Some(frame.source),
            TriggerMask::of(of_target),
            stimulus,
            hears(of_target, eligible.of_target),
        );
    }

    /// The same for an application. An effect does not answer the one that has just landed or joined it.
    fn react_to_effect(
        &mut self,
        frame: &Frame,
        eligible: Eligible,
        is_done: bool,
        stimulus: &mut Stimulus<'_>,
    ) {
        let library = self.library;
        let sides = [
            (true, frame.source, frame.target, eligible.of_source),
            (false, frame.target, frame.source, eligible.of_target),
        ];
        for (is_source, actor, other, latest) in sides {
            self.react(actor, Some(other), TriggerMask::APPLICATIONS, stimulus, |on, serial, spec| {
                let tag = match (on, is_done, is_source) {
                    (ReactionTrigger::Applying(tag), false, true)
                    | (ReactionTrigger::Receiving(tag), false, false)
                    | (ReactionTrigger::Applied(tag), true, true)
                    | (ReactionTrigger::Received(tag), true, false) => tag,
                    _ => return false,
                };
                serial <= latest
                    && frame.handle != Some(EffectHandle { actor, serial })
                    && spec.matches(library, tag)
            });
        }
    }

    /// Lets reactions change how long an admitted application lasts.
    #[inline(never)]
    pub(super) fn react_before_arrival(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
        terms: &mut Terms,
        eligible: Eligible,
    ) -> Result<(), Refusal> {
        // What an application takes from the stack that it would join.
        let stack_state = |view: &View, spec: &Spec, target: ActorId| {
            let stack = stack_to_join(view, definition, spec, target)?;
            Some((stack.serial, stack.stacks, SmallVec::<[f64; 8]>::from_slice(&stack.spec.extras.vars)))
        };
        let held = stack_state(self.world.view, spec, frame.target);
        // An instant effect has no time to change.
        let is_timed = !definition.is_instant();
        let mut stimulus = Stimulus { is_timed, ..Stimulus::new(spec, frame.duration, frame.cause) };
        self.react_to_effect(frame, eligible, false, &mut stimulus);
        if let Some(by) = stimulus.refused_by {
            return Err(Refusal::Resisted(by));
        }
        let last_change = if is_timed { stimulus.changed_by.last().copied() } else { None };
        if let Some((by, _)) = last_change
            && stimulus.is_refused()
        {
            return Err(Refusal::Resisted(by));
        }
        if stack_state(self.world.view, spec, frame.target) != held {
            self.world.evaluate(frame.source, frame.cause, |evaluator| {
                evaluator.restack(definition, spec, frame, terms)
            });
        }
        if let Some((_, seconds)) = last_change {
            let duration = Micros::from_seconds(seconds);
            terms.duration = Some(duration);
            frame.duration = duration.seconds();
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn react_after_arrival(&mut self, spec: &mut Spec, frame: &Frame, eligible: Eligible) {
        let stacks = f64::from(spec.extras.stacks);
        self.react_to_effect(frame, eligible, true, &mut Stimulus::new(spec, stacks, frame.cause));
    }

    /// `guard` is the active effect whose immunity refused `spec`.
    pub(super) fn react_to_block(&mut self, guard: EffectHandle, spec: &mut Spec, cause: Option<EventId>) {
        let other = Some(spec.source);
        let stacks = f64::from(spec.extras.stacks);
        self.react(
            guard.actor,
            other,
            TriggerMask::BLOCKS,
            &mut Stimulus::new(spec, stacks, cause),
            |on, serial, _| on == ReactionTrigger::Blocked && serial == guard.serial,
        );
    }
}
