//! The checks that an application goes through.

use gasworks_schemas::assets::StackBy;
use gasworks_schemas::check::SHORTEST_PERIOD;
use smallvec::SmallVec;

use super::{ActiveEffect, Spec};
use crate::formula::{Evaluator, Frame, Scope};
use crate::library::{EffectDef, LifetimeDef};
use crate::tags::Tested;
use crate::world::Engine;
use crate::{ActorId, EffectHandle, EffectId, Host, Limit, Micros, Warning};

/// On one actor. Effects that breed would otherwise fill the memory.
const MOST_EFFECTS: usize = 16_384;

/// Why an effect did not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// This active effect on the target makes it immune.
    #[error("the target is immune")]
    Immune(EffectId),
    /// The target failed `requires`.
    #[error("the target does not meet `requires`")]
    Requires,
    /// The source failed `source_requires`.
    #[error("the source does not meet `source_requires`")]
    SourceRequires,
    /// The roll against `chance` failed.
    #[error("the roll of `chance` failed")]
    Chance,
    /// `removed_when` already holds.
    #[error("`removed_when` already holds")]
    RemovedWhen,
    /// The duration is NaN or infinite.
    #[error("its duration is not a finite number")]
    BadDuration,
    /// The duration is 0 or less.
    #[error("its duration is 0 or less")]
    NoTime,
    /// The period is under 1 ms, NaN or infinite.
    #[error("its period is under 1 ms, or not a finite number")]
    BadPeriod,
    /// A reaction of this active effect left it no time.
    #[error("a reaction left it no time")]
    Resisted(EffectId),
    /// The stack was at its limit, and its overflow denies or clears.
    #[error("the stack overflowed")]
    Overflow,
    /// The chain of effects that led here is too deep or too long.
    #[error("the chain of effects was stopped")]
    ChainStopped,
    /// The target has 16,384 active effects already.
    #[error("the target has too many active effects")]
    TooManyEffects,
    /// On a client, it depends on dice or on something hidden, and so waits for the server. There is no event for this.
    #[error("only the server can tell")]
    Unknown,
    /// The effect has errors. Only the editor's preview plays such a library.
    #[error("it has errors")]
    Broken,
}

/// What an admitted application is going to do.
pub(super) struct Terms {
    pub stack: Option<EffectHandle>,
    pub overflows: bool,
    /// After landing or joining.
    pub stacks: u32,
    pub duration: Option<Micros>,
    pub period: Option<f64>,
}

impl Engine<'_> {
    /// Takes the target's snapshots and works the vars out. It leaves the application's duration in `frame`, or as its
    /// handle the effect that made the target immune.
    #[inline]
    pub(super) fn admit(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) -> Result<Terms, Refusal> {
        let mut terms = match self.obvious_terms(definition, spec, frame) {
            Some(terms) => terms,
            None => self.check_terms(definition, spec, frame)?,
        };
        if !definition.is_instant() {
            terms.duration = self.final_duration(spec, frame)?;
            let held = self.view.actors.get(frame.target).map_or(0, |state| state.effects.len());
            if terms.stack.is_none() && held >= MOST_EFFECTS {
                let warning = Warning::PastLimit { effect: spec.effect, limit: Limit::Effects };
                self.warn(frame.target, frame.cause, warning);
                return Err(Refusal::TooManyEffects);
            }
        }
        Ok(terms)
    }

    /// For an application that nothing could refuse, and whose times need no evaluator.
    #[inline]
    fn obvious_terms(&mut self, definition: &EffectDef, spec: &Spec, frame: &mut Frame) -> Option<Terms> {
        let is_guarded = self.view.actors.get(frame.target)?.effects.has_guards();
        if !definition.is_unconditional
            || is_guarded
            || self.work.takes_long_way
            || !self.work.memory.warnings.is_empty()
        {
            return None;
        }
        let duration = match (&definition.lifetime, spec.extras.duration) {
            (LifetimeDef::Instant, _) => 0.0,
            (_, Some(seconds)) => seconds,
            (LifetimeDef::Seconds(seconds), None) => self.glance(seconds, spec, frame)?,
            (LifetimeDef::Infinite, None) => f64::INFINITY,
        };
        let period = match &definition.period {
            Some(period) => Some(
                spec.extras
                    .period
                    .or_else(|| self.glance(&period.every, spec, frame))
                    .filter(|period| *period >= SHORTEST_PERIOD)?,
            ),
            None => None,
        };
        frame.duration = duration;
        Some(Terms { stack: None, overflows: false, stacks: frame.stacks, duration: None, period })
    }

    #[inline(never)]
    fn check_terms(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) -> Result<Terms, Refusal> {
        let (source, cause) = (frame.source, frame.cause);
        self.evaluate_known(source, cause, |evaluator| {
            spec.capture_target(evaluator, frame);
            let stack = stack_to_join(evaluator, definition, spec, frame);
            spec.inherit_vars(definition, stack);
            let mut terms = count_stacks(evaluator, definition, &Scope::new(spec, frame), stack);
            let joined = Scope::new(spec, &Frame { stacks: terms.stacks, ..*frame });
            let duration = duration(evaluator, definition, spec, &joined);
            frame.duration = duration.unwrap_or(0.0);
            spec.work_out_vars(evaluator, definition, &Frame { stacks: terms.stacks, ..*frame });
            let joined = Scope::new(spec, &Frame { stacks: terms.stacks, ..*frame });
            terms.period = definition.period.as_ref().map(|period| {
                spec.extras.period.or_else(|| evaluator.finite(&period.every, &joined)).unwrap_or(0.0)
            });
            if let Some(guard) = immunity(evaluator, spec, frame) {
                // For the guard's `Blocked` reactions.
                frame.handle = Some(guard.age(frame.target).handle);
                return Err(Refusal::Immune(guard.spec.effect));
            }
            check(evaluator, definition, spec, &Scope::new(spec, frame), stack)?;
            duration.ok_or(Refusal::BadDuration)?;
            if terms.period.is_some_and(|period| period < SHORTEST_PERIOD) {
                Err(Refusal::BadPeriod)
            } else {
                Ok(terms)
            }
        })
        .unwrap_or(Err(Refusal::Unknown))
    }

    /// The stack that an application would join.
    pub(crate) fn stack_of(
        &mut self,
        effect: EffectId,
        source: ActorId,
        target: ActorId,
    ) -> Option<(EffectHandle, &mut ActiveEffect)> {
        let (spec, frame) = (Spec::blank(effect, source), Frame::new(source, target));
        let (serial, ..) = self.stack_state(self.library.effect(effect)?, &spec, &frame)?;
        let handle = EffectHandle { actor: target, serial };
        Some((handle, self.active_mut(handle)?))
    }

    /// What an application takes from the stack that it would join: its serial, its count and its vars.
    pub(super) fn stack_state(
        &mut self,
        definition: &EffectDef,
        spec: &Spec,
        frame: &Frame,
    ) -> Option<(u64, u32, SmallVec<[f64; 8]>)> {
        let mut evaluator = Evaluator::new(self.view, &mut self.work.memory, None);
        let stack = stack_to_join(&mut evaluator, definition, spec, frame)?;
        Some((stack.serial, stack.stacks, SmallVec::from_slice(&stack.spec.extras.vars)))
    }

    /// Counts the stacks and works the vars out again, after reactions have changed the stack to join.
    pub(super) fn restack(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &Frame,
        terms: &mut Terms,
    ) {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            let stack = stack_to_join(evaluator, definition, spec, frame);
            spec.inherit_vars(definition, stack);
            let counted = count_stacks(evaluator, definition, &Scope::new(spec, frame), stack);
            *terms = Terms { duration: terms.duration, period: terms.period, ..counted };
            spec.work_out_vars(evaluator, definition, &Frame { stacks: terms.stacks, ..*frame });
        });
    }

    #[inline]
    fn final_duration(&mut self, spec: &Spec, frame: &mut Frame) -> Result<Option<Micros>, Refusal> {
        if frame.duration.is_infinite() {
            return Ok(None);
        }
        let seconds = self.host.adjust_duration(self.view, spec, frame.target, frame.duration);
        if !seconds.is_finite() {
            return Err(Refusal::BadDuration);
        }
        let duration = Micros::from_seconds(seconds);
        if duration == Micros::ZERO {
            return Err(Refusal::NoTime);
        }
        frame.duration = duration.seconds();
        Ok(Some(duration))
    }
}

fn stack_to_join<'a>(
    evaluator: &mut Evaluator<'a>,
    definition: &EffectDef,
    spec: &Spec,
    frame: &Frame,
) -> Option<&'a ActiveEffect> {
    let by_source = definition.stacking.as_ref()?.by == StackBy::Source;
    let effects = &evaluator.view.actors.get(frame.target)?.effects;
    evaluator.memory.effort += effects.len() as u64 / 16;
    effects.copies_of(spec.effect).find(|copy| !by_source || copy.spec.source == spec.source)
}

fn count_stacks(
    evaluator: &mut Evaluator<'_>,
    definition: &EffectDef,
    scope: &Scope<'_>,
    stack: Option<&ActiveEffect>,
) -> Terms {
    let limit =
        definition.stacking.as_ref().and_then(|stacking| evaluator.finite(stacking.limit.as_ref()?, scope));
    let (limit, held) =
        (limit.map_or(u32::MAX, |limit| (limit as u32).max(1)), stack.map_or(0, |stack| stack.stacks));
    Terms {
        stack: stack.map(|stack| stack.age(scope.frame.target).handle),
        overflows: held >= limit,
        stacks: held.saturating_add(scope.frame.stacks).min(limit).max(held),
        duration: None,
        period: None,
    }
}

/// In seconds: 0 for an instant effect and infinite for an endless one. `None` if its formula fails.
fn duration(
    evaluator: &mut Evaluator<'_>,
    definition: &EffectDef,
    spec: &Spec,
    scope: &Scope<'_>,
) -> Option<f64> {
    match (&definition.lifetime, spec.extras.duration) {
        (LifetimeDef::Instant, _) => Some(0.0),
        (_, Some(seconds)) => Some(seconds),
        (LifetimeDef::Seconds(seconds), None) => evaluator.finite(seconds, scope),
        (LifetimeDef::Infinite, None) => Some(f64::INFINITY),
    }
}

fn check(
    evaluator: &mut Evaluator<'_>,
    definition: &EffectDef,
    spec: &Spec,
    scope: &Scope<'_>,
    stack: Option<&ActiveEffect>,
) -> Result<(), Refusal> {
    let (target, source) = (Tested::Actor(scope.frame.target), Tested::Actor(spec.source));
    let require = |holds: bool, refusal: Refusal| if holds { Ok(()) } else { Err(refusal) };
    require(evaluator.passes(definition.requires.as_ref(), target, scope), Refusal::Requires)?;
    require(evaluator.passes(definition.source_requires.as_ref(), source, scope), Refusal::SourceRequires)?;
    if let Some(chance) = &definition.chance {
        // What is certain either way leaves the dice alone.
        let chance = evaluator.finite(chance, scope).unwrap_or(0.0);
        require(chance >= 1.0 || (chance > 0.0 && evaluator.roll(spec.source) < chance), Refusal::Chance)?;
    }
    let scope = Scope { ignores_own_grants: stack.is_some_and(|stack| stack.is_on), ..*scope };
    require(
        definition.removed_when.is_none()
            || !evaluator.passes(definition.removed_when.as_ref(), target, &scope),
        Refusal::RemovedWhen,
    )
}

/// The oldest of the target's effects that refuses `incoming`.
fn immunity<'a>(evaluator: &mut Evaluator<'a>, incoming: &Spec, frame: &Frame) -> Option<&'a ActiveEffect> {
    let view = evaluator.view;
    let effects = &view.actors.get(frame.target)?.effects;
    effects.guards().filter(|guard| guard.is_on).find(|guard| {
        evaluator.memory.effort += 1;
        view.library()
            .effect(guard.spec.effect)
            .into_iter()
            .flat_map(|definition| &definition.immunities)
            .any(|immunity| {
                let mut scope =
                    Scope { subject: Some(incoming), ..Scope::of_active(frame.target, guard, view.now()) };
                scope.frame.other = Some(incoming.source);
                evaluator.passes(immunity.effect_tags.as_ref(), Tested::Effect(incoming), &scope)
                    && evaluator.passes(immunity.source_tags.as_ref(), Tested::Actor(incoming.source), &scope)
            })
    })
}
