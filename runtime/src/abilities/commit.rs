//! Paying for an ability.

use gasworks_schemas::assets::Op;

use super::Notice;
use super::checks::Prices;
use super::flow::At;
use super::state::Slot;
use crate::formula::Frame;
use crate::library::OccasionDef;
use crate::world::Engine;
use crate::{Denial, EffectId, EventKind, Interest, Micros, Spec};

impl Engine<'_> {
    /// Pays all that is asked for, or nothing. Says which.
    pub(super) fn commit(&mut self, at: At<'_>, cost: bool, cooldown: bool) -> Option<bool> {
        let (owner, handle, library) = (at.handle.actor, at.handle, self.library);
        let instance = self.instance(handle)?;
        let (slot @ Slot { ability, item }, mut spec) = (instance.slot, instance.spec.clone());
        let is_timed = cooldown && !library.shared().ignores_cooldowns;
        let waits = at.ability.cooldown.as_ref().filter(|_| is_timed);
        let pauses = at.ability.global_cooldown.as_ref().filter(|_| is_timed);
        let terms = self.in_scope_of(at.root(), None, &[], |evaluator, scope| {
            if cooldown {
                evaluator.off_cooldown(at.ability, owner, slot)?;
            }
            let prices = if cost { evaluator.prices(at.ability, scope)? } else { Prices::new() };
            let mut time = |seconds| Micros::from_seconds(evaluator.finite(seconds, scope).unwrap_or(0.0));
            Ok::<_, Denial>((
                prices,
                waits.map(|waits| time(&waits.seconds)),
                pauses.map(|(tag, seconds)| (*tag, time(seconds))),
            ))
        })?;
        let (prices, recharge, pause) = match terms {
            Ok(terms) => terms,
            Err(reason) => {
                self.emit(Interest::ABILITIES, owner, at.cause, || EventKind::Denied {
                    ability,
                    item,
                    reason,
                    at_commit: true,
                });
                return Some(false);
            }
        };
        let cause = Some(self.emit(Interest::ABILITIES, owner, at.cause, || EventKind::Committed {
            ability,
            handle,
            cost,
            cooldown,
        }));
        // Nothing may react between the parts, or it could spend what is owed.
        self.work.batches += 1;
        let subject = self.subject_of(handle);
        self.spend_charge(owner, slot, spec.level, recharge.unwrap_or_default(), cause);
        pause.into_iter().for_each(|(tag, length)| self.pause(owner, tag, length, cause));
        for price in prices {
            let frame = price.payer.map(|payer| Frame { cause, ..Frame::new(owner, payer) });
            frame.into_iter().for_each(|frame| {
                self.execute_change(&mut spec, &frame, price.attribute, Op::Add, -price.amount)
            });
        }
        let cost_effect = at.ability.cost_effect.filter(|_| cost && !library.shared().ignores_costs);
        for effect in cost_effect.into_iter().chain(waits.and_then(|waits| waits.effect)) {
            let made = self.spec_from(&spec, effect);
            let _refusal_is_an_event = self.apply(made, owner, cause);
        }
        self.work.batches -= 1;
        self.notify(owner, &Notice::Committed(handle, slot), cause);
        self.settle(cause);
        self.react_to_ability(subject, OccasionDef::Committed, 0.0, cause);
        Some(true)
    }

    /// A spec with the source, level and context of an instance's `own`.
    pub(super) fn spec_from(&mut self, own: &Spec, effect: EffectId) -> Spec {
        let mut spec = self.make_spec(effect, own.source).with_level(own.level);
        spec.set_context(own.context());
        spec
    }
}
