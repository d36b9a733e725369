//! What an ability costs, and whether that can be paid.

use gasworks_schemas::assets::{Op, Payer};
use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::scope::{Frame, Scope};
use crate::library::{AbilityDef, CostDef, EffectDef, Instruction, Stat};
use crate::{ActorId, AttributeId, Denial, EffectId, Spec};

/// One cost, evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    pub payer: Option<ActorId>,
    pub attribute: AttributeId,
    pub amount: f64,
}

pub(crate) type Prices = SmallVec<[Price; 4]>;

#[inline]
fn payer_of(cost: &CostDef, frame: &Frame) -> Option<ActorId> {
    if cost.payer == Payer::Item { frame.other } else { Some(frame.source) }
}

impl<'a> Evaluator<'a> {
    /// Fills `prices` with the ability's own costs, if they can be paid together with those of its cost effect.
    #[inline]
    pub fn price(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Result<(), Denial> {
        let is_free = definition.costs.is_empty() && definition.cost_effect.is_none();
        if is_free || self.view.library().shared().ignores_costs {
            return Ok(());
        }
        self.price_each(definition, scope, prices)
    }

    fn price_each(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Result<(), Denial> {
        let owner = scope.frame.source;

        let own = self.list_prices(definition, scope, prices)?;
        for &Price { payer, attribute, .. } in prices.iter() {
            let same = prices.iter().filter(|other| other.payer == payer && other.attribute == attribute);
            let needs: f64 = same.map(|price| price.amount).sum();
            let has = match payer {
                Some(payer) if self.view.contains(payer) => self.attribute(payer, attribute).current,
                _ => 0.0,
            };
            let allows_overdraft = |cost: &CostDef| {
                cost.allows_overdraft && cost.attribute == attribute && payer_of(cost, scope.frame) == payer
            };
            if has < needs && !(has > 0.0 && definition.costs.iter().any(allows_overdraft)) {
                return Err(Denial::Cost { attribute, needs, has, of_item: payer != Some(owner) });
            }
        }
        prices.truncate(own);
        Ok(())
    }

    /// The ability's own costs, and then those of its cost effect. Gives how many are its own.
    #[inline]
    pub(super) fn list_prices(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Result<usize, Denial> {
        for cost in &definition.costs {
            let amount = self.finite(&cost.amount, scope).ok_or(Denial::NotFinite)?;
            prices.push(Price { payer: payer_of(cost, scope.frame), attribute: cost.attribute, amount });
        }
        if self.view.library().overview().has_tunes {
            self.tune_prices(definition, scope.frame, prices);
        }
        let own = prices.len();
        if let Some(effect) = definition.cost_effect {
            self.add_effect_prices(effect, scope, prices)?;
        }
        Ok(own)
    }

    /// The costs that one payer pays in a tuned attribute become one.
    #[inline(never)]
    fn tune_prices(&mut self, definition: &AbilityDef, frame: &Frame, prices: &mut Prices) {
        let mut place = 0;
        while let Some(&Price { payer, attribute, .. }) = prices.get(place) {
            let is_same = |other: &Price| other.payer == payer && other.attribute == attribute;
            let is_first = !prices[..place].iter().any(is_same);
            let sum: f64 = prices.iter().filter(|other| is_same(other)).map(|price| price.amount).sum();
            if is_first
                && let Some(tuned) =
                    self.tuned(definition, frame.source, frame.other, &Stat::Cost(attribute), sum)
            {
                prices.retain(|other| !is_same(other));
                prices.insert(place, Price { payer, attribute, amount: tuned.max(sum.min(0.0)) });
            }
            place += 1;
        }
    }

    fn add_effect_prices(
        &mut self,
        id: EffectId,
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Result<(), Denial> {
        let Some((effect, spec)) = self.trial_spec(id, scope) else { return Ok(()) };
        let frame = Frame { locals: self.memory.locals.len(), ..Frame::on(spec.source, None) };
        let scope = Scope::new(&spec, &frame);
        for modifier in effect.executed.iter().chain(&effect.lasting) {
            let adds = matches!(modifier.op, Op::Add | Op::AddFinal);
            if (adds || modifier.magnitude.is_repeatable()) && self.counts(modifier, &scope) {
                let amount = -self.scaled_magnitude(effect, modifier, &scope).ok_or(Denial::NotFinite)?;
                if adds {
                    prices.push(Price { payer: Some(spec.source), attribute: modifier.attribute, amount });
                }
            }
        }
        self.memory.locals.resize(frame.locals + effect.execution.locals, 0.0);
        let added = self.add_step_prices(&effect.execution.instructions, &scope, prices);
        self.memory.locals.truncate(frame.locals);
        added
    }

    /// Follows a cost effect's steps as far as they can be known without running them.
    fn add_step_prices(
        &mut self,
        steps: &[Instruction],
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Result<(), Denial> {
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            next += 1;
            match step {
                Instruction::Jump { to } => next = *to,
                Instruction::JumpUnless { condition, to } if condition.is_repeatable() => {
                    next = if self.truth(condition, scope) { next } else { *to };
                }
                Instruction::Store { slot, value } if value.is_repeatable() => {
                    self.memory.locals[scope.frame.locals + slot] = self.value(value, scope);
                }
                Instruction::JumpUnless { .. }
                | Instruction::Store { .. }
                | Instruction::SetContext { .. }
                | Instruction::Rounds(_) => break,
                Instruction::Modify { attribute, op: Op::Add | Op::AddFinal, magnitude, .. }
                    if magnitude.is_repeatable() =>
                {
                    let amount = -self.finite(magnitude, scope).ok_or(Denial::NotFinite)?;
                    prices.push(Price { payer: Some(scope.frame.source), attribute: *attribute, amount });
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An effect as the owner would apply it to itself now.
    pub(super) fn trial_spec(&mut self, id: EffectId, scope: &Scope<'_>) -> Option<(&'a EffectDef, Spec)> {
        let effect = self.view.library().effect(id)?;
        let owner = scope.frame.source;
        let mut spec = Spec::blank(id, owner).with_level(scope.spec.map_or(1.0, Spec::level));
        self.capture_source(&mut spec, effect);
        self.capture_target(&mut spec, effect, &Frame::on(owner, None));
        Some((effect, spec))
    }
}
