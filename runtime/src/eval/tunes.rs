//! An ability's numbers as its owner's effects change them.

use gasworks_schemas::assets::Keep;

use super::aggregate::{Contribution, scaled, through};
use super::evaluator::Evaluator;
use super::query::Tested;
use super::scope::{Frame, Scope};
use crate::library::{AbilityDef, Stat, TuneDef};
use crate::state::{ActiveEffect, Slot};
use crate::{AbilityId, ActorId, TuneAccount};

/// Added to the stamps of an item's effects, so that its `Override` wins over its holder's.
const ITEM_STAMPS: u64 = 1 << 63;

/// Room for working out tunes and parameters.
#[derive(Default)]
pub(crate) struct Tuning {
    contributions: Vec<Contribution>,
    /// The values of the parameters that are being worked out.
    params: Vec<f64>,
    /// Where among those the innermost parameter's formula finds the earlier ones.
    earlier: Option<usize>,
    /// How many reads of another ability's numbers are under way, one inside the other.
    pub depth: u32,
    /// While a tooltip is being explained, each tune that has counted.
    pub accounts: Option<Vec<(Stat, TuneAccount)>>,
}

impl Evaluator<'_> {
    /// The level at which a grant of `level` starts.
    #[inline]
    pub fn tuned_level(
        &mut self,
        ability: &AbilityDef,
        owner: ActorId,
        item: Option<ActorId>,
        level: f64,
    ) -> f64 {
        let held = level.min(ability.max_level);
        self.tuned(ability, owner, item, &Stat::Level, held).map_or(held, |level| level.max(1.0))
    }

    /// For a cost, a cooldown or a range, which a tune never takes below 0. The frame is one of the ability's.
    #[inline]
    pub fn tuned_amount(&mut self, ability: &AbilityDef, frame: &Frame, stat: &Stat, amount: f64) -> f64 {
        self.tuned(ability, frame.source, frame.other, stat, amount)
            .map_or(amount, |tuned| tuned.max(amount.min(0.0)))
    }

    /// `None` if no tune changes the number.
    #[inline]
    pub fn tuned(
        &mut self,
        ability: &AbilityDef,
        owner: ActorId,
        item: Option<ActorId>,
        stat: &Stat,
        value: f64,
    ) -> Option<f64> {
        if self.view.library().overview().has_tunes {
            self.sum_tunes(ability, owner, item, stat, value)
        } else {
            None
        }
    }

    #[inline(never)]
    fn sum_tunes(
        &mut self,
        ability: &AbilityDef,
        owner: ActorId,
        item: Option<ActorId>,
        stat: &Stat,
        value: f64,
    ) -> Option<f64> {
        let start = self.memory.tuning.contributions.len();
        let earlier = self.memory.tuning.earlier.take();
        self.gather_tunes(ability, owner, stat, 0);
        if let Some(item) = item.filter(|item| *item != owner) {
            self.gather_tunes(ability, item, stat, ITEM_STAMPS);
        }
        let tuning = &mut self.memory.tuning;
        tuning.earlier = earlier;
        let all = &tuning.contributions[start..];
        let tuned = (!all.is_empty()).then(|| through(&[Keep::All], all, value));
        tuning.contributions.truncate(start);
        // Each magnitude is finite, but together they may not be.
        tuned
            .map(|tuned| if tuned.is_nan() { value } else { tuned.clamp(f64::MIN, f64::MAX) })
            .filter(|_| value.is_finite())
    }

    fn gather_tunes(&mut self, ability: &AbilityDef, holder: ActorId, stat: &Stat, first_stamp: u64) {
        let view = self.view;
        let Some(state) = view.actors.last_known(holder) else { return };
        if state.abilities.hides_effects {
            self.unknown();
        }
        self.memory.fuel += state.effects.len() as u64 / 4;
        for active in state.effects.iter().filter(|active| active.is_on) {
            let Some(effect) = view.library().effect(active.spec.effect) else { continue };
            let stacks = if effect.scales { active.stacks } else { 1 };
            for tune in effect.tunes.iter().filter(|tune| tune.stat == *stat && tune.names(ability)) {
                if let Some(magnitude) = self.tune_magnitude(tune, ability, holder, active, stacks) {
                    let contribution = Contribution {
                        channel: 0,
                        op: tune.op,
                        magnitude,
                        stamp: first_stamp | active.stamp(),
                    };
                    self.memory.tuning.contributions.push(contribution);
                }
            }
        }
    }

    /// `None` if the tune's query does not pick the ability, or its formula fails.
    fn tune_magnitude(
        &mut self,
        tune: &TuneDef,
        ability: &AbilityDef,
        holder: ActorId,
        active: &ActiveEffect,
        stacks: u32,
    ) -> Option<f64> {
        let frame = Frame::of_active(holder, active, active.now(self.view));
        let scope = Scope::of_active(active, &frame);
        if !self.passes(tune.abilities.as_ref(), Tested::Tags(&ability.tags), &scope) {
            return None;
        }
        let single = self.finite(&tune.magnitude, &scope)?;
        let magnitude = self.if_finite(scaled(tune.op, single, stacks), &tune.magnitude, holder)?;
        if let Some(mut accounts) = self.memory.tuning.accounts.take() {
            let working = self.working(&tune.magnitude, &scope);
            let account = TuneAccount {
                effect: active.spec.effect,
                handle: active.handle(holder),
                op: tune.op,
                stacks,
                magnitude,
                working,
            };
            accounts.push((tune.stat.clone(), account));
            self.memory.tuning.accounts = Some(accounts);
        }
        Some(magnitude)
    }

    /// A parameter, as a formula of its own ability reads it.
    #[inline(never)]
    pub(super) fn param_in(&mut self, ability: AbilityId, place: usize, scope: &Scope<'_>) -> f64 {
        if let Some(earlier) = self.memory.tuning.earlier {
            return self.memory.tuning.params[earlier + place];
        }
        self.view.library().ability(ability).map_or(f64::NAN, |ability| self.param(ability, place, scope))
    }

    /// Works out each parameter that it needs once, in order, so that a chain of them costs only its length.
    pub fn param(&mut self, ability: &AbilityDef, place: usize, scope: &Scope<'_>) -> f64 {
        let needs = ability.params[place].needs;
        let start = self.memory.tuning.params.len();
        let outer = self.memory.tuning.earlier.replace(start);
        let mut value = f64::NAN;
        for (earlier, param) in ability.params[..=place].iter().enumerate() {
            if needs >> earlier & 1 == 1 {
                let written = self.constant(&param.value).unwrap_or_else(|| self.value(&param.value, scope));
                value = self
                    .tuned(ability, scope.frame.source, scope.frame.other, &param.stat, written)
                    .unwrap_or(written);
            }
            self.memory.tuning.params.push(value);
        }
        self.memory.tuning.earlier = outer;
        self.memory.tuning.params.truncate(start);
        value
    }

    /// For formulas of an ability other than that of the parameter which is being worked out, if any is.
    #[inline]
    pub(super) fn apart_from_params<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.memory.tuning.earlier.take();
        let result = inner(self);
        self.memory.tuning.earlier = outer;
        result
    }

    /// The level at which a slot would start now. `None` if it is not granted.
    pub fn level_of(&mut self, owner: ActorId, slot: Slot) -> Option<f64> {
        let level = self.view.actors.last_known(owner)?.abilities.best_grant(slot)?.level;
        Some(self.tuned_level(self.view.library().ability(slot.ability)?, owner, slot.item, level))
    }
}
