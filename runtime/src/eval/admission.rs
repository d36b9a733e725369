//! The checks that an application goes through.

use gasworks_schemas::assets::StackBy;
use gasworks_schemas::check::SHORTEST_PERIOD;

use super::evaluator::Evaluator;
use super::query::Tested;
use super::scope::{Frame, Scope};
use crate::base::copy_list;
use crate::library::{EffectDef, LifetimeDef, Program, TriggerMask};
use crate::state::ActiveEffect;
use crate::{ActorId, EffectHandle, Micros, Refusal, Spec, View};

/// What an admitted application is going to do.
pub(crate) struct Terms {
    pub stack: Option<EffectHandle>,
    pub overflows: bool,
    /// After landing or joining.
    pub stacks: u32,
    pub duration: Option<Micros>,
    pub period: Option<f64>,
    /// Its duration before the host and any reaction had their say.
    pub asked_seconds: f64,
}

impl Terms {
    /// For so many stacks that join nothing.
    #[inline]
    pub fn alone(stacks: u32) -> Self {
        Self { stack: None, overflows: false, stacks, duration: None, period: None, asked_seconds: 0.0 }
    }

    /// For `incoming` stacks on a target that may have a `stack` to join.
    #[inline]
    fn stacked(stack: Option<&ActiveEffect>, target: ActorId, incoming: u32, limit: Option<f64>) -> Self {
        let limit = limit.map_or(u32::MAX, |limit| (limit as u32).max(1));
        let held = stack.map_or(0, |stack| stack.stacks);
        Self {
            stack: stack.map(|stack| stack.handle(target)),
            overflows: held >= limit,
            ..Self::alone(held.saturating_add(incoming).min(limit).max(held))
        }
    }

    /// What [`Evaluator::admit`] gives for an effect that is unconditional.
    #[inline]
    pub fn constant(view: &View, definition: &EffectDef, spec: &Spec, frame: &mut Frame) -> Self {
        frame.duration = match &definition.lifetime {
            LifetimeDef::Instant => 0.0,
            LifetimeDef::Seconds(seconds) => seconds.constant().unwrap_or(0.0),
            LifetimeDef::Infinite => f64::INFINITY,
        };
        let terms = match &definition.stacking {
            Some(stacking) => {
                let limit = stacking.limit.as_ref().and_then(Program::constant);
                Self::stacked(
                    stack_to_join(view, definition, spec, frame.target),
                    frame.target,
                    frame.stacks,
                    limit,
                )
            }
            None => Self::alone(frame.stacks),
        };
        Self { period: definition.period.as_ref().and_then(|period| period.every.constant()), ..terms }
    }
}

/// The stack that an application would join.
#[inline]
pub(crate) fn stack_to_join<'a>(
    view: &'a View,
    definition: &EffectDef,
    spec: &Spec,
    target: ActorId,
) -> Option<&'a ActiveEffect> {
    let by_source = definition.stacking.as_ref()?.by == StackBy::Source;
    view.actors
        .get(target)?
        .effects
        .copies_of(spec.effect)
        .find(|copy| !by_source || copy.spec.source == spec.source)
}

impl<'a> Evaluator<'a> {
    /// Takes the target's snapshots and evaluates the vars. It leaves the application's duration in `frame`, or as its
    /// handle the effect that made the target immune.
    pub fn admit(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
    ) -> Result<Terms, Refusal> {
        self.capture_target(spec, definition, frame);
        let stack = stack_to_join(self.view, definition, spec, frame.target);
        inherit_vars(spec, definition, stack);
        let mut terms = self.count_stacks(definition, &Scope::new(spec, frame), stack);

        // Times and vars see the stacks as they will be, and the checks those that come.
        let incoming = std::mem::replace(&mut frame.stacks, terms.stacks);
        let duration = self.duration(definition, spec, frame);
        frame.duration = duration.unwrap_or(0.0);
        self.evaluate_vars(definition, spec, frame);
        if let Some(period) = &definition.period {
            let seconds = spec.extras.period.or_else(|| self.finite(&period.every, &Scope::new(spec, frame)));
            terms.period = Some(seconds.unwrap_or(0.0));
        }
        frame.stacks = incoming;

        if let Some(guard) = self.immunity(spec, frame.target) {
            // For the guard's `Blocked` reactions.
            frame.handle = Some(guard.handle(frame.target));
            return Err(Refusal::Immune(guard.spec.effect));
        }
        self.check_requirements(definition, &Scope::new(spec, frame), stack)?;
        if duration.is_none() {
            return Err(Refusal::BadDuration);
        }
        if terms.period.is_some_and(|period| period < SHORTEST_PERIOD) {
            return Err(Refusal::BadPeriod);
        }
        Ok(terms)
    }

    /// Counts the stacks and evaluates the vars again, after reactions have changed the stack to join.
    pub fn restack(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame, terms: &mut Terms) {
        let stack = stack_to_join(self.view, definition, spec, frame.target);
        inherit_vars(spec, definition, stack);
        let counted = self.count_stacks(definition, &Scope::new(spec, frame), stack);
        *terms = Terms {
            duration: terms.duration,
            period: terms.period,
            asked_seconds: terms.asked_seconds,
            ..counted
        };
        self.evaluate_vars(definition, spec, &Frame { stacks: terms.stacks, ..*frame });
    }

    #[inline]
    fn count_stacks(
        &mut self,
        definition: &EffectDef,
        scope: &Scope<'_>,
        stack: Option<&ActiveEffect>,
    ) -> Terms {
        let Some(stacking) = &definition.stacking else { return Terms::alone(scope.frame.stacks) };
        let limit = stacking.limit.as_ref().and_then(|limit| self.finite(limit, scope));
        Terms::stacked(stack, scope.frame.target, scope.frame.stacks, limit)
    }

    /// In seconds: 0 for an instant effect and infinite for an endless one. `None` if its formula fails.
    #[inline]
    fn duration(&mut self, definition: &EffectDef, spec: &Spec, frame: &Frame) -> Option<f64> {
        match (&definition.lifetime, spec.extras.duration) {
            (LifetimeDef::Instant, _) => Some(0.0),
            (_, Some(seconds)) => Some(seconds),
            (LifetimeDef::Seconds(seconds), None) => self.finite(seconds, &Scope::new(spec, frame)),
            (LifetimeDef::Infinite, None) => Some(f64::INFINITY),
        }
    }

    /// In order, each seeing those before it. One whose formula fails keeps its value.
    #[inline]
    pub fn evaluate_vars(&mut self, definition: &EffectDef, spec: &mut Spec, frame: &Frame) {
        for (place, (_, formula)) in definition.vars.iter().enumerate() {
            if let Some(value) = self.finite(formula, &Scope::new(spec, frame)) {
                spec.extras.vars[place] = value;
            }
        }
    }

    #[inline]
    fn check_requirements(
        &mut self,
        definition: &EffectDef,
        scope: &Scope<'_>,
        stack: Option<&ActiveEffect>,
    ) -> Result<(), Refusal> {
        let target = Tested::Actor(scope.frame.target);
        let source = scope.frame.source;
        if !self.passes(definition.requires.as_ref(), target, scope) {
            return Err(Refusal::Requires);
        }
        if !self.passes(definition.source_requires.as_ref(), Tested::Actor(source), scope) {
            return Err(Refusal::SourceRequires);
        }
        if definition.needs_source() && !self.view.contains(source) && !self.view.is_client() {
            return Err(Refusal::SourceGone);
        }
        if let Some(chance) = &definition.chance {
            // What is certain either way leaves the dice alone.
            let chance = self.finite(chance, scope).unwrap_or(0.0);
            if !(chance >= 1.0 || (chance > 0.0 && self.roll(source) < chance)) {
                return Err(Refusal::Chance);
            }
        }
        if let Some(query) = &definition.removed_when {
            let scope = Scope { ignores_own_grants: stack.is_some_and(|stack| stack.is_on), ..*scope };
            if self.holds(query, target, &scope) {
                return Err(Refusal::RemovedWhen);
            }
        }
        Ok(())
    }

    /// The oldest of the target's effects that refuses `incoming`.
    #[inline]
    fn immunity(&mut self, incoming: &Spec, target: ActorId) -> Option<&'a ActiveEffect> {
        let effects = &self.view.actors.get(target)?.effects;
        if !effects.may_answer(TriggerMask::IMMUNITIES) {
            return None;
        }
        effects.answering(TriggerMask::IMMUNITIES).find(|guard| self.refuses(guard, target, incoming))
    }

    #[inline(never)]
    fn refuses(&mut self, guard: &ActiveEffect, holder: ActorId, incoming: &Spec) -> bool {
        let Some(definition) = self.view.library().effect(guard.spec.effect) else { return false };
        self.memory.fuel += 1;
        let frame =
            Frame { other: Some(incoming.source), ..Frame::of_active(holder, guard, guard.now(self.view)) };
        let scope = Scope { incoming: Some(incoming), ..Scope::of_active(guard, &frame) };
        definition.immunities.iter().any(|immunity| {
            self.passes(immunity.effect_tags.as_ref(), Tested::Effect(incoming), &scope)
                && self.passes(immunity.source_tags.as_ref(), Tested::Actor(incoming.source), &scope)
        })
    }
}

/// An application starts from the values of the stack that it would join.
#[inline]
fn inherit_vars(spec: &mut Spec, definition: &EffectDef, stack: Option<&ActiveEffect>) {
    if definition.vars.is_empty() && spec.extras.vars.is_empty() {
        return;
    }
    let vars = &mut spec.extras.vars;
    copy_list(vars, stack.map_or(&[], |stack| &stack.spec.extras.vars));
    vars.resize(definition.vars.len(), 0.0);
}
