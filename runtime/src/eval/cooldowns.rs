//! Cooldowns and charges, as the checks, formulas and the game read them.

use super::evaluator::Evaluator;
use super::scope::{Frame, Scope};
use crate::ClockId;
use crate::library::{AbilityDef, LifetimeDef, Program, Stat};
use crate::state::Stopwatch;
use crate::state::{Actor, Slot};
use crate::{AbilityId, ActorId, Denial, EffectId, Micros, Spec, TagId};

/// A number of charges that reads another's, through attributes, stops here.
const MAX_COUNT_DEPTH: u32 = 8;

impl Evaluator<'_> {
    /// Only formulas that the activation itself cannot change can be tried before the commit.
    #[inline]
    pub(super) fn cooldowns_are_finite(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        if self.view.library().shared().ignores_cooldowns {
            return Ok(());
        }
        if let Some(cooldown) = &definition.cooldown {
            self.try_seconds(&cooldown.seconds, scope)?;
        }
        if let Some((_, seconds)) = &definition.global_cooldown {
            self.try_seconds(seconds, scope)?;
        }
        self.cooldown_effect_is_finite(definition, scope)
    }

    #[inline]
    fn try_seconds(&mut self, seconds: &Program, scope: &Scope<'_>) -> Result<(), Denial> {
        if self.constant(seconds).is_some() || !seconds.is_repeatable() || seconds.reads_activation() {
            return Ok(());
        }
        let value = self.known(|evaluator| evaluator.finite(seconds, scope));
        if value == Some(None) { Err(Denial::NotFinite) } else { Ok(()) }
    }

    #[inline]
    pub fn cooldown_effect_is_finite(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        match definition.cooldown.as_ref().and_then(|cooldown| cooldown.effect) {
            Some(effect) => self.try_duration(effect, scope),
            None => Ok(()),
        }
    }

    fn try_duration(&mut self, effect: EffectId, scope: &Scope<'_>) -> Result<(), Denial> {
        let Some(LifetimeDef::Seconds(seconds)) = self.view.library().effect(effect).map(|own| &own.lifetime)
        else {
            return Ok(());
        };
        if seconds.constant().is_some() || !seconds.is_repeatable() {
            return Ok(());
        }
        let value = self.known(|evaluator| evaluator.trial_duration(effect, scope));
        if value == Some(None) { Err(Denial::NotFinite) } else { Ok(()) }
    }

    /// The seconds of an effect that the owner would apply to itself now. `None` unless it has a finite number of them.
    pub(super) fn trial_duration(&mut self, effect: EffectId, scope: &Scope<'_>) -> Option<f64> {
        let (effect, spec) = self.trial_spec(effect, scope)?;
        let LifetimeDef::Seconds(seconds) = &effect.lifetime else { return None };
        self.finite(seconds, &Scope::new(&spec, &Frame::on(spec.source, None)))
    }

    /// How long one charge takes, with its tunes. `None` if it has no cooldown, or that is not finite.
    #[inline]
    pub fn recharge_seconds(&mut self, ability: &AbilityDef, scope: &Scope<'_>) -> Option<f64> {
        let seconds = self.finite(&ability.cooldown.as_ref()?.seconds, scope)?;
        Some(self.tuned_amount(ability, scope.frame, &Stat::Cooldown, seconds))
    }

    /// The denial names whatever keeps it waiting longest.
    pub fn off_cooldown(
        &mut self,
        definition: &AbilityDef,
        owner: ActorId,
        slot: Slot,
    ) -> Result<(), Denial> {
        let library = self.view.library();
        let Some(state) = self.view.actors.last_known(owner) else { return Ok(()) };
        if library.shared().ignores_cooldowns {
            return Ok(());
        }
        let mut verdict = Ok(());
        if let Some(recharge) = state.abilities.recharge(slot)
            && recharge.spent >= self.max_charges(owner, slot, recharge.level)
        {
            let remaining = Some(recharge.ends - self.view.time_on(recharge.stopwatch.as_ref()));
            verdict = Err(Denial::Cooldown { remaining, tag: None, clock: recharge.clock() });
        }
        if let Some(cooldown) = &definition.cooldown {
            self.wait_for_tags(state, &cooldown.tags, &mut verdict);
            if let Some(effect) = cooldown.effect.and_then(|effect| library.effect(effect)) {
                self.wait_for_tags(state, &effect.grants, &mut verdict);
            }
        }
        if let Some((tag, _)) = &definition.global_cooldown {
            self.wait_for_tags(state, &[*tag], &mut verdict);
        }
        verdict
    }

    #[inline]
    fn wait_for_tags(&self, owner: &Actor, tags: &[TagId], verdict: &mut Result<(), Denial>) {
        for tag in tags {
            if owner.tags.within(*tag, self.view.library()) == 0 {
                continue;
            }
            let (remaining, clock) = self.time_holding(owner, *tag).unzip();
            let is_longer = match verdict {
                Err(Denial::Cooldown { remaining: known, .. }) => {
                    known.is_some_and(|known| remaining.is_none_or(|new| new > known))
                }
                _ => true,
            };
            if is_longer {
                *verdict = Err(Denial::Cooldown {
                    remaining,
                    tag: Some(*tag),
                    clock: clock.unwrap_or(ClockId::WORLD),
                });
            }
        }
    }

    /// How long timers will keep a tag on an actor, and on which clock. `None` if something without one holds it.
    fn time_holding(&self, state: &Actor, tag: TagId) -> Option<(Micros, ClockId)> {
        let library = self.view.library();
        let mut count = 0;
        let mut longest = Some((Micros::ZERO, ClockId::WORLD));
        let mut note = |held: TagId, ends: Option<Micros>, stopwatch: Option<&Stopwatch>| {
            if library.tag_matches(held, tag) {
                count += 1;
                let left = ends.map(|ends| {
                    (ends - self.view.time_on(stopwatch), stopwatch.map_or(ClockId::WORLD, |own| own.clock))
                });
                longest = longest.zip(left).map(|(longest, left)| longest.max(left));
            }
        };
        for recharge in state.abilities.recharges.iter() {
            for held in &recharge.grants {
                note(*held, Some(recharge.ends), recharge.stopwatch.as_ref());
            }
        }
        for pause in state.abilities.pauses.iter() {
            note(pause.tag, Some(pause.ends), pause.stopwatch.as_ref());
        }
        for active in state.effects.iter().filter(|active| active.is_on) {
            for held in active.spec.grants(library) {
                note(held, active.timer.last_end(), active.stopwatch());
            }
        }
        if count >= state.tags.within(tag, library) { longest } else { None }
    }

    /// At least 1.
    pub fn max_charges(&mut self, owner: ActorId, slot: Slot, level: f64) -> u32 {
        let library = self.view.library();
        let Some(ability) = library.ability(slot.ability) else { return 1 };
        let Some(cooldown) = &ability.cooldown else { return 1 };
        if self.memory.counting_charges >= MAX_COUNT_DEPTH {
            return 1;
        }
        if let Some(constant) = self.constant(&cooldown.charges)
            && !library.overview().has_tunes_of_charges
        {
            return (constant as u32).max(1);
        }
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        let frame = Frame { other: slot.item, ..Frame::on(owner, None) };
        self.memory.counting_charges += 1;
        let written = self
            .apart_from_params(|evaluator| evaluator.finite(&cooldown.charges, &Scope::new(&spec, &frame)));
        let most =
            written.map(|most| self.tuned(ability, owner, slot.item, &Stat::Charges, most).unwrap_or(most));
        self.memory.counting_charges -= 1;
        most.map_or(1, |most| (most as u32).max(1))
    }

    /// Those left, and the most.
    pub(crate) fn charges_of(&mut self, owner: ActorId, slot: Slot) -> (u32, u32) {
        let Some(state) = self.view.actors.last_known(owner) else { return (0, 0) };
        let recharge = state.abilities.recharge(slot);
        let level = recharge.map(|recharge| recharge.level).or_else(|| self.level_of(owner, slot));
        let most = self.max_charges(owner, slot, level.unwrap_or(1.0));
        (most.saturating_sub(recharge.map_or(0, |recharge| recharge.spent)), most)
    }

    /// Infinite if it waits for a tag that no timer will take away.
    pub fn cooldown_of(&mut self, owner: ActorId, slot: Slot) -> f64 {
        let definition = self.view.library().ability(slot.ability);
        match definition.map(|definition| self.off_cooldown(definition, owner, slot)) {
            Some(Err(Denial::Cooldown { remaining, .. })) => {
                remaining.map_or(f64::INFINITY, |left| left.seconds())
            }
            _ => 0.0,
        }
    }

    fn slots_of(&self, owner: ActorId, ability: AbilityId) -> impl Iterator<Item = Slot> + use<> {
        let state = self.view.actors.last_known(owner);
        state.map(|state| state.abilities.slots(|grant| grant.slot.ability == ability)).into_iter().flatten()
    }

    /// With several items, of the one that is ready first.
    pub fn cooldown(&mut self, owner: ActorId, ability: AbilityId) -> f64 {
        let soonest =
            self.slots_of(owner, ability).map(|slot| self.cooldown_of(owner, slot)).reduce(f64::min);
        soonest.unwrap_or_else(|| self.cooldown_of(owner, Slot { ability, item: None }))
    }

    /// With several items, of them all.
    pub fn charges(&mut self, owner: ActorId, ability: AbilityId) -> f64 {
        self.slots_of(owner, ability).fold(0.0, |sum, slot| sum + f64::from(self.charges_of(owner, slot).0))
    }
}
