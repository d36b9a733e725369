//! The numbers with which an ability would start now, as formulas and tooltips read them.

use gasworks_schemas::formula::Read;

use super::costs::Prices;
use super::evaluator::Evaluator;
use super::scope::{Frame, Scope};
use crate::library::{AbilityDef, Feed, Program, Stat};
use crate::state::Slot;
use crate::{AbilityId, ActorId, AttributeId, EffectId, NumberAccount, Spec, TuneAccount};

/// A cost effect or a stand-in can read a cost, which reads them again.
const MAX_READ_DEPTH: u32 = 3;

/// An activation that has not happened, and has no target.
#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub ability: &'a AbilityDef,
    pub owner: ActorId,
    pub item: Option<ActorId>,
    /// With its tunes.
    pub level: f64,
}

/// One of an ability's numbers.
pub(crate) enum Number {
    /// By its place.
    Param(usize),
    Stat(Stat),
}

impl Cast<'_> {
    pub fn slot(&self) -> Slot {
        Slot { ability: self.ability.id, item: self.item }
    }

    /// Its own, or else that of the first targeting in its own graph that has a limit.
    pub fn range(&self) -> Option<&Program> {
        if let Some(own) = &self.ability.range {
            return Some(own);
        }
        let mut own = self.ability.graph.nodes.iter().filter(|node| node.graph.is_none());
        own.find_map(|node| match &node.input(node.op.targeting()?.range)?.feed {
            Feed::Formula(range) if range.constant() != Some(0.0) => Some(range),
            _ => None,
        })
    }
}

impl Evaluator<'_> {
    /// `ability_level`, `param` or `cost`, for the item of the owner's first grant.
    pub(super) fn read_kit(&mut self, owner: ActorId, id: AbilityId, read: Read) -> f64 {
        let view = self.view;
        let mut grants =
            view.actors.last_known(owner).into_iter().flat_map(|state| state.abilities.grants.iter());
        let Some(grant) = grants.find(|grant| grant.slot.ability == id && !grant.is_leaving) else {
            return 0.0;
        };
        let Some(ability) = view.library().ability(id).filter(|_| self.memory.tuning.depth < MAX_READ_DEPTH)
        else {
            return f64::NAN;
        };
        self.memory.tuning.depth += 1;
        let level = self.level_of(owner, grant.slot).unwrap_or(grant.level);
        let cast = Cast { ability, owner, item: grant.slot.item, level };
        let value = match read {
            Read::Param(_, place) => self.param_of(&cast, place as usize),
            Read::Cost(_, attribute) => self.cost_of(&cast, AttributeId(attribute)).unwrap_or(0.0),
            _ => level,
        };
        self.memory.tuning.depth -= 1;
        value
    }

    /// Evaluates formulas as an activation would find them, and moves no dice.
    pub fn as_cast<T>(&mut self, cast: &Cast<'_>, formulas: impl FnOnce(&mut Self, &Scope<'_>) -> T) -> T {
        let spec =
            Spec::blank(self.view.library().effect_for(cast.ability.id), cast.owner).with_level(cast.level);
        let frame =
            Frame { locals: self.memory.locals.len(), ..Frame::of_ability(cast.owner, None, cast.item) };
        self.memory.locals.push(0.0);
        if let Some(state) = self.view.actors.last_known(cast.owner) {
            self.push_variables(cast.ability, &state.abilities, cast.slot());
        }
        let rng = self.rng.take();
        let result = self.apart_from_params(|evaluator| formulas(evaluator, &Scope::new(&spec, &frame)));
        self.rng = rng;
        self.memory.locals.truncate(frame.locals);
        result
    }

    /// `None` if the ability lacks it.
    pub fn number_of(&mut self, cast: &Cast<'_>, number: &Number) -> Option<f64> {
        match number {
            Number::Param(place) => Some(self.param_of(cast, *place)),
            Number::Stat(Stat::Level) => Some(cast.level),
            Number::Stat(Stat::Cost(attribute)) => self.cost_of(cast, *attribute),
            Number::Stat(Stat::Cooldown) => self.full_cooldown(cast),
            Number::Stat(Stat::Charges) => {
                cast.ability.cooldown.as_ref()?;
                Some(self.max_charges(cast.owner, cast.slot(), cast.level).into())
            }
            Number::Stat(Stat::Range) => self.range_of(cast),
            Number::Stat(Stat::Param(_)) => None,
        }
    }

    /// `cast` works the level out, which has tunes of its own.
    pub fn account_for<'d>(
        &mut self,
        cast: impl FnOnce(&mut Self) -> Option<Cast<'d>>,
        number: &Number,
    ) -> Option<NumberAccount> {
        self.memory.tuning.accounts = Some(Vec::new());
        let cast = cast(self);
        let value = cast.as_ref().and_then(|cast| self.number_of(cast, number));
        let accounts = self.memory.tuning.accounts.take();
        let cast = cast?;
        let ability = cast.ability;
        let cooldown = ability.cooldown.iter();
        let (stat, formulas): (&Stat, Vec<&Program>) = match number {
            Number::Param(place) => (&ability.params[*place].stat, vec![&ability.params[*place].value]),
            Number::Stat(stat @ Stat::Cost(attribute)) => (
                stat,
                ability
                    .costs
                    .iter()
                    .filter(|cost| cost.attribute == *attribute)
                    .map(|cost| &cost.amount)
                    .collect(),
            ),
            Number::Stat(stat @ Stat::Cooldown) => (stat, cooldown.map(|own| &own.seconds).collect()),
            Number::Stat(stat @ Stat::Charges) => (stat, cooldown.map(|own| &own.charges).collect()),
            Number::Stat(stat @ Stat::Range) => (stat, cast.range().into_iter().collect()),
            Number::Stat(stat) => (stat, Vec::new()),
        };
        let mut tunes: Vec<TuneAccount> = Vec::new();
        // A cost is tuned once for each payer, and a level for each formula that reads it.
        for (_, tune) in accounts?.into_iter().filter(|(tuned, _)| tuned == stat) {
            if !tunes.contains(&tune) {
                tunes.push(tune);
            }
        }
        let written = self.as_cast(&cast, |evaluator, scope| {
            formulas.iter().map(|formula| evaluator.working(formula, scope)).collect()
        });
        Some(NumberAccount { written, tunes, value: value? })
    }

    /// An effect as the scope's source would apply it to itself now.
    pub fn trial_with_vars(&mut self, id: EffectId, scope: &Scope<'_>) -> Option<Spec> {
        let (effect, mut spec) = self.trial_spec(id, scope)?;
        if !effect.vars.is_empty() {
            spec.extras.vars.resize(effect.vars.len(), 0.0);
            self.evaluate_vars(effect, &mut spec, scope.frame);
        }
        Some(spec)
    }

    fn param_of(&mut self, cast: &Cast<'_>, place: usize) -> f64 {
        self.as_cast(cast, |evaluator, scope| evaluator.param(cast.ability, place, scope))
    }

    /// All that a commit would take, with its cost effect. `None` if a cost is not finite.
    pub fn prices_of(&mut self, cast: &Cast<'_>) -> Option<Prices> {
        let mut prices = Prices::new();
        self.as_cast(cast, |evaluator, scope| evaluator.list_prices(cast.ability, scope, &mut prices))
            .ok()?;
        Some(prices)
    }

    /// From the owner and the item together. `None` if it takes nothing of this attribute.
    fn cost_of(&mut self, cast: &Cast<'_>, attribute: AttributeId) -> Option<f64> {
        let Some(prices) = self.prices_of(cast) else { return Some(f64::NAN) };
        prices
            .iter()
            .filter(|price| price.attribute == attribute)
            .map(|price| price.amount)
            .reduce(|sum, next| sum + next)
    }

    /// The seconds of one charge, or of the cooldown's effect if that lasts longer. `None` without a cooldown.
    fn full_cooldown(&mut self, cast: &Cast<'_>) -> Option<f64> {
        let cooldown = cast.ability.cooldown.as_ref()?;
        Some(self.as_cast(cast, |evaluator, scope| {
            let Some(own) = evaluator.recharge_seconds(cast.ability, scope) else { return f64::NAN };
            let by_effect = cooldown.effect.and_then(|effect| evaluator.trial_duration(effect, scope));
            own.max(by_effect.unwrap_or(0.0)).max(0.0)
        }))
    }

    fn range_of(&mut self, cast: &Cast<'_>) -> Option<f64> {
        let range = cast.range()?;
        Some(self.as_cast(cast, |evaluator, scope| match evaluator.value(range, scope) {
            0.0 if cast.ability.range.is_none() => f64::INFINITY,
            written => evaluator.tuned_amount(cast.ability, scope.frame, &Stat::Range, written),
        }))
    }
}
