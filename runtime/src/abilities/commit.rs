//! Paying for an ability.

use gasworks_schemas::assets::Op;

use super::Notice;
use super::checks::Prices;
use super::flow::At;
use super::state::Slot;
use crate::formula::Frame;
use crate::library::OccasionDef;
use crate::world::Engine;
use crate::{Denial, EffectHandle, EffectId, EventId, EventKind, Interest, Micros, Refusal, Spec};

impl Engine<'_> {
    /// Pays all that is asked for, or nothing. Says which.
    pub(super) fn commit(&mut self, at: At<'_>, cost: bool, cooldown: bool) -> Option<bool> {
        let (owner, handle, library) = (at.handle.actor, at.handle, self.library);
        let instance = self.instance(handle)?;
        let (slot @ Slot { ability, .. }, mut spec) = (instance.slot, instance.spec.clone());
        let is_timed = cooldown && !library.shared().ignores_cooldowns;
        let waits = at.ability.cooldown.as_ref().filter(|_| is_timed);
        let pauses = at.ability.global_cooldown.as_ref().filter(|_| is_timed);
        let terms = self.in_scope_of(at.root(), None, &[], |evaluator, scope| {
            if cooldown {
                evaluator.off_cooldown(at.ability, owner, slot)?;
            }
            let prices = if cost { evaluator.prices(at.ability, scope)? } else { Prices::new() };
            if is_timed {
                evaluator.cooldown_effect_is_finite(at.ability, scope)?;
            }
            let mut time =
                |seconds| evaluator.finite(seconds, scope).map(Micros::from_seconds).ok_or(Denial::NotFinite);
            let recharge = waits.map(|waits| time(&waits.seconds)).transpose()?;
            let pause = pauses.map(|(tag, seconds)| Ok((*tag, time(seconds)?))).transpose()?;
            Ok((prices, recharge, pause))
        })?;
        // Nothing may react between the parts, or it could spend what is owed.
        self.work.batches += 1;
        let subject = self.subject_of(handle);
        // The effects are the parts that can be refused, so they go first.
        let cost_effect = at.ability.cost_effect.filter(|_| cost && !library.shared().ignores_costs);
        let cooldown_effect = waits.and_then(|waits| waits.effect);
        let terms = terms.and_then(|terms| {
            let started = self.pay_by_effect(cooldown_effect, &spec, at.cause)?;
            let paid = self.pay_by_effect(cost_effect, &spec, at.cause);
            if let (Some(started), Err(_)) = (started, paid) {
                self.remove(started, Some(1), None, at.cause);
            }
            paid.map(|_| terms)
        });
        let (prices, recharge, pause) = match terms {
            Ok(terms) => terms,
            Err(reason) => {
                self.work.batches -= 1;
                self.deny_commit(at, slot, reason);
                return Some(false);
            }
        };
        let cause = Some(self.emit(Interest::ABILITIES, owner, at.cause, || EventKind::Committed {
            ability,
            handle,
            cost,
            cooldown,
        }));
        self.spend_charge(owner, slot, spec.level, recharge.unwrap_or_default(), cause);
        pause.into_iter().for_each(|(tag, length)| self.pause(owner, tag, length, cause));
        for price in prices {
            let frame = price.payer.map(|payer| Frame { cause, ..Frame::new(owner, payer) });
            frame.into_iter().for_each(|frame| {
                self.execute_change(&mut spec, &frame, price.attribute, Op::Add, -price.amount)
            });
        }
        self.work.batches -= 1;
        self.notify(owner, &Notice::Committed(handle, slot), cause);
        self.settle(cause);
        self.react_to_ability(subject, OccasionDef::Committed, 0.0, cause);
        Some(true)
    }

    fn pay_by_effect(
        &mut self,
        effect: Option<EffectId>,
        own: &Spec,
        cause: Option<EventId>,
    ) -> Result<Option<EffectHandle>, Denial> {
        let Some(effect) = effect else { return Ok(None) };
        let made = self.spec_from(own, effect);
        match self.apply(made, own.source, cause) {
            Ok(handle) => Ok(handle),
            // One that is left no time has been discounted in full.
            Err(Refusal::NoTime | Refusal::Resisted(_)) => Ok(None),
            Err(Refusal::Unknown) => Err(Denial::Role),
            Err(_) => Err(Denial::EffectRefused(effect)),
        }
    }

    fn deny_commit(&mut self, at: At<'_>, Slot { ability, item }: Slot, reason: Denial) {
        if reason == Denial::Role {
            self.work.node_waits = true;
        } else {
            let event = || EventKind::Denied { ability, item, reason, at_commit: true };
            self.emit(Interest::ABILITIES, at.handle.actor, at.cause, event);
        }
        self.settle(at.cause);
    }

    /// A spec with the source, level and context of an instance's `own`.
    pub(super) fn spec_from(&mut self, own: &Spec, effect: EffectId) -> Spec {
        let mut spec = self.make_spec(effect, own.source).with_level(own.level);
        spec.set_context(own.context());
        spec
    }
}
