//! Paying for an ability.

use gasworks_schemas::assets::Op;

use super::activate::as_stimulus;
use super::flow::NodeRun;
use crate::eval::{Evaluator, Frame, Prices, Scope};
use crate::library::{ACTIVATED, AbilityDef, ReactionTrigger};
use crate::sim::engine::Engine;
use crate::state::Slot;
use crate::write::{BaseChange, Notice, notices, recharges};
use crate::{Denial, EffectHandle, EffectId, EventId, EventKind, Interest, Micros, Refusal, Spec, TagId};

/// What a commit is going to take.
#[derive(Default)]
struct Bill {
    prices: Prices,
    recharge: Micros,
    global_cooldown: Option<(TagId, Micros)>,
}

/// Which parts are paid.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub cost: bool,
    pub cooldown: bool,
}

impl Bill {
    fn fill(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        scope: &Scope<'_>,
        ability: &AbilityDef,
        slot: Slot,
        parts: Parts,
    ) -> Result<(), Denial> {
        if parts.cooldown {
            evaluator.off_cooldown(ability, scope.frame.source, slot)?;
        }
        if parts.cost {
            evaluator.price(ability, scope, &mut self.prices)?;
        }
        if parts.cooldown && !evaluator.view.library().shared().ignores_cooldowns {
            evaluator.cooldown_effect_is_finite(ability, scope)?;
            let time = |seconds: Option<f64>| seconds.map(Micros::from_seconds).ok_or(Denial::NotFinite);
            if ability.cooldown.is_some() {
                self.recharge = time(evaluator.recharge_seconds(ability, scope))?;
            }
            if let Some((tag, seconds)) = &ability.global_cooldown {
                self.global_cooldown = Some((*tag, time(evaluator.finite(seconds, scope))?));
            }
        }
        Ok(())
    }
}

impl Engine<'_> {
    /// Pays all that is asked for, or nothing, and says which. `None` on a client if only the server can tell.
    #[inline(never)]
    pub(super) fn commit(&mut self, at: &NodeRun<'_>, parts: Parts) -> Option<bool> {
        let NodeRun { handle, ability, .. } = *at;
        let owner = handle.actor;
        let instance = self.world.view.instance(handle)?;
        if instance.is_free {
            return Some(true);
        }
        let slot = instance.slot;
        let mut spec = instance.spec.clone();
        let mut bill = Bill::default();
        let verdict = self.evaluate_at(&at.moved(ACTIVATED), None, &[], |evaluator, scope| {
            bill.fill(evaluator, scope, ability, slot, parts)
        })?;
        let stimulus = as_stimulus(self.world.view, handle);
        // Nothing may react between the parts, or it could spend what is owed.
        let paid = self.in_batch(|engine| {
            verdict?;
            // The effects are the parts that can be refused, so they go first.
            engine.pay_effects(ability, &spec, parts, at.cause)?;
            Ok(engine.pay(at, slot, &mut spec, &bill, parts))
        });
        let cause = match paid {
            Ok(event) => Some(event),
            Err(reason) => {
                self.deny_commit(at, slot, reason);
                return Some(false);
            }
        };
        notices::notify(&mut self.world, owner, &Notice::Committed(handle, slot), cause);
        self.settle(cause);
        if let Some(stimulus) = stimulus {
            self.react_to_ability(stimulus, ReactionTrigger::Committed, 0.0, cause);
        }
        Some(true)
    }

    /// Gives the event.
    #[inline]
    fn pay(
        &mut self,
        at: &NodeRun<'_>,
        slot: Slot,
        spec: &mut Spec,
        bill: &Bill,
        Parts { cost, cooldown }: Parts,
    ) -> EventId {
        let handle = at.handle;
        let owner = handle.actor;
        let committed = || EventKind::Committed { ability: slot.ability, handle, cost, cooldown };
        let event = self.world.emit(Interest::ABILITIES, owner, at.cause, committed);
        let cause = Some(event);
        let mut level = spec.level;
        if self.library.recharge_follows_level(at.ability) {
            let present =
                self.world.evaluate_known(owner, cause, |evaluator| evaluator.level_of(owner, slot));
            level = present.flatten().unwrap_or(level);
        }
        recharges::spend_charge(&mut self.world, owner, slot, level, bill.recharge, cause);
        if let Some((tag, length)) = bill.global_cooldown {
            recharges::start_global_cooldown(&mut self.world, owner, tag, length, at.ability.clock, cause);
        }
        for price in &bill.prices {
            if let Some(payer) = price.payer {
                let change = BaseChange { attribute: price.attribute, op: Op::Add, magnitude: -price.amount };
                self.execute_change(spec, &Frame { cause, ..Frame::new(owner, payer) }, change);
            }
        }
        event
    }

    #[inline]
    fn pay_effects(
        &mut self,
        ability: &AbilityDef,
        own: &Spec,
        parts: Parts,
        cause: Option<EventId>,
    ) -> Result<(), Denial> {
        let shared = self.library.shared();
        let mut started = None;
        if let Some(effect) = ability.cooldown.as_ref().and_then(|cooldown| cooldown.effect)
            && parts.cooldown
            && !shared.ignores_cooldowns
        {
            started = self.pay_by_effect(effect, own, cause)?;
        }
        if let Some(effect) = ability.cost_effect
            && parts.cost
            && !shared.ignores_costs
            && let Err(reason) = self.pay_by_effect(effect, own, cause)
        {
            if let Some(started) = started {
                self.remove(started, Some(1), None, cause);
            }
            return Err(reason);
        }
        Ok(())
    }

    /// The spec has the source, level and context of the instance's `own`.
    fn pay_by_effect(
        &mut self,
        effect: EffectId,
        own: &Spec,
        cause: Option<EventId>,
    ) -> Result<Option<EffectHandle>, Denial> {
        let mut spec =
            self.world.make_spec(effect, own.source).with_level(own.level).with_context(own.context.clone());
        spec.inherit(own);
        match self.apply(spec, own.source, cause) {
            Ok(handle) => Ok(handle),
            // One that is left no time has been discounted in full.
            Err(Refusal::NoTime | Refusal::Resisted(_)) => Ok(None),
            Err(Refusal::Unknown) => Err(Denial::Role),
            Err(_) => Err(Denial::EffectRefused(effect)),
        }
    }

    fn deny_commit(&mut self, at: &NodeRun<'_>, Slot { ability, item }: Slot, reason: Denial) {
        if reason == Denial::Role {
            self.call.needs_server = true;
        } else {
            let denied = || EventKind::Denied { ability, item, reason, at_commit: true };
            self.world.emit(Interest::ABILITIES, at.handle.actor, at.cause, denied);
        }
        self.settle(at.cause);
    }
}
