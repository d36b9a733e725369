//! Abilities coming to and going from an actor: by call, with an effect, or with an item.

use gasworks_schemas::assets::Revocation;

use super::Stir;
use super::state::{Granted, Recharge, Slot};
use crate::formula::Scope;
use crate::library::{Signal, TriggerDef};
use crate::world::Engine;
use crate::{
    AbilityId, ActorId, EffectHandle, EventId, EventKind, GrantHandle, Interest, Limit, TagId, Warning,
};

/// On one actor. A passive that grants itself would otherwise fill the memory.
const MOST_GRANTS: usize = 4096;

/// The terms on which an actor gets an ability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grant {
    pub(crate) level: f64,
    pub(crate) input: Option<TagId>,
    pub(crate) item: Option<ActorId>,
}

impl Default for Grant {
    fn default() -> Self {
        Self { level: 1.0, input: None, item: None }
    }
}

impl Grant {
    /// Sets the level, which is 1 to start with.
    #[must_use]
    pub fn with_level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// Sets the tag of the button that starts it.
    #[must_use]
    pub fn with_input(self, input: TagId) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Sets the actor that the ability's formulas and costs know as `item`.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }
}

impl Engine<'_> {
    /// Grants them all before any starts, so that a passive finds its companions. Gives the last.
    pub(crate) fn grant_all(
        &mut self,
        actor: ActorId,
        grants: impl IntoIterator<Item = (AbilityId, Grant)>,
        cause: Option<EventId>,
    ) -> Option<GrantHandle> {
        let mut last = None;
        grants.into_iter().for_each(|(ability, terms)| last = self.grant(actor, ability, terms, None, cause));
        self.settle(cause);
        last
    }

    /// The caller settles, which starts a passive.
    fn grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        Grant { level, input, item }: Grant,
        by_effect: Option<(u64, Revocation)>,
        cause: Option<EventId>,
    ) -> Option<GrantHandle> {
        let (library, slot) = (self.library, Slot { ability, item });
        let triggers = library.ability(ability).map_or(&[][..], |definition| &definition.triggers);
        if self.actor_mut(actor)?.abilities.grants.len() >= MOST_GRANTS {
            self.warn(
                actor,
                cause,
                Warning::PastLimit { effect: library.effect_for(ability), limit: Limit::Grants },
            );
            return None;
        }
        let state = self.actor_mut(actor)?;
        let is_held = |trigger: &TriggerDef| matches!(trigger, TriggerDef::TagAdded(tag) if state.tags.within(*tag, library) > 0);
        let tripped =
            (0..).zip(triggers).filter(|(_, trigger)| is_held(trigger)).map(|(place, _)| place).collect();
        let is_first = state.abilities.best_grant(slot).is_none();
        let serial = state.abilities.next_serial();
        let granted =
            Granted { serial, slot, level, input, by_effect, is_leaving: false, pressed_at: None, tripped };
        state.abilities.grants.push(granted);
        let grant = GrantHandle { actor, serial };
        let cause = Some(self.emit(Interest::ABILITIES, actor, cause, || EventKind::Granted {
            ability,
            grant,
            item,
            level,
        }));
        if let Some(item) = item {
            self.share_role(actor, item, cause);
        }
        self.signal(actor, Signal::Ability(ability));
        if is_first && triggers.contains(&TriggerDef::Granted) {
            self.stir(actor, Stir::Start(slot, crate::Payload::default()), cause);
        }
        if triggers.iter().any(|trigger| matches!(trigger, TriggerDef::TagPresent(_))) {
            self.stir(actor, Stir::TagTriggers(serial), cause);
        }
        Some(grant)
    }

    /// Running instances go on if another grant of the same ability and item stands.
    pub(super) fn revoke(
        &mut self,
        grant: GrantHandle,
        how: Revocation,
        cause: Option<EventId>,
    ) -> Option<()> {
        let grants = &mut self.abilities_mut(grant.actor)?.grants;
        let own = grants.get(grant.serial)?;
        let is_twin = |other: &Granted| {
            other.by_effect.is_none()
                && !other.is_leaving
                && (other.slot, other.level, other.input) == (own.slot, own.level, own.input)
        };
        // A grant that is kept again and again stays one grant.
        let (slot, stays) = (own.slot, how == Revocation::Keep && !grants.iter().any(is_twin));
        let own = grants.get_mut(grant.serial)?;
        (own.by_effect, own.is_leaving) = (None, !stays);
        if how == Revocation::Cancel && self.abilities(grant.actor)?.best_grant(slot).is_none() {
            self.cancel_where(grant.actor, cause, |instance| instance.slot == slot);
        }
        self.drop_leaving_grants(grant.actor, slot, cause);
        self.signal(grant.actor, Signal::Ability(slot.ability));
        self.settle(cause);
        Some(())
    }

    /// Gives how many matched.
    pub(super) fn revoke_where(
        &mut self,
        actor: ActorId,
        cause: Option<EventId>,
        test: impl Fn(&Granted) -> bool,
    ) -> usize {
        let serials =
            self.abilities(actor).map(|abilities| abilities.grants.serials(test)).unwrap_or_default();
        for serial in &serials {
            self.revoke(GrantHandle { actor, serial: *serial }, Revocation::Cancel, cause);
        }
        serials.len()
    }

    pub(super) fn drop_leaving_grants(
        &mut self,
        actor: ActorId,
        slot: Slot,
        cause: Option<EventId>,
    ) -> Option<()> {
        let abilities = self.abilities_mut(actor)?;
        let stands = abilities.best_grant(slot).is_some();
        if !stands && abilities.is_running(slot) {
            return None;
        }
        abilities.kept.retain(|(other, _)| stands || *other != slot);
        for serial in abilities.grants.serials(|grant| grant.slot == slot && grant.is_leaving) {
            self.abilities_mut(actor)?.grants.remove(serial);
            let (ability, grant) = (slot.ability, GrantHandle { actor, serial });
            self.emit(Interest::ABILITIES, actor, cause, || EventKind::Revoked { ability, grant });
        }
        Some(())
    }

    /// Makes the holder's grants agree with an effect that has come, gone, been inhibited or changed its level.
    pub(crate) fn follow_effect_grants(
        &mut self,
        handle: EffectHandle,
        cause: Option<EventId>,
    ) -> Option<()> {
        let (actor, library) = (handle.actor, self.library);
        let wanted = |engine: &Self| {
            let active = engine.active(handle).filter(|active| active.is_on);
            active
                .and_then(|active| library.effect(active.spec.effect))
                .map_or(&[][..], |effect| &effect.abilities)
        };
        let is_ours = |grant: &Granted| grant.by_effect.is_some_and(|(effect, _)| effect == handle.serial);
        for serial in self.abilities(actor)?.grants.serials(is_ours) {
            let grant = self.abilities(actor)?.grants.get(serial);
            let unwanted =
                grant.filter(|grant| !wanted(self).iter().any(|own| own.ability == grant.slot.ability));
            if let Some((_, how)) = unwanted.and_then(|grant| grant.by_effect) {
                self.revoke(GrantHandle { actor, serial }, how, cause);
            }
        }
        for own in wanted(self) {
            let level = self.evaluate(self.active(handle)?.spec.source, cause, |evaluator| {
                let active = evaluator.view.actors.get(actor)?.effects.get(handle.serial)?;
                let scope = Scope::of_active(actor, active, evaluator.view.now());
                Some(
                    own.level
                        .as_ref()
                        .and_then(|level| evaluator.finite(level, &scope))
                        .unwrap_or(active.spec.level),
                )
            })?;
            let grants = &mut self.abilities_mut(actor)?.grants;
            match grants
                .serials(|grant| {
                    is_ours(grant) && (grant.slot.ability, grant.input) == (own.ability, own.input)
                })
                .first()
            {
                Some(serial) => grants.get_mut(*serial)?.level = level,
                None => {
                    let terms = Grant { level, input: own.input, item: None };
                    self.grant(actor, own.ability, terms, Some((handle.serial, own.on_end)), cause);
                }
            }
        }
        self.settle(cause);
        Some(())
    }

    /// Gives how many grants moved.
    pub(super) fn hand_over(&mut self, item: ActorId, from: ActorId, to: ActorId) -> usize {
        let has_item = |grant: &Granted| grant.slot.item == Some(item) && !grant.is_leaving;
        let grants = self.abilities(from).into_iter().flat_map(|abilities| abilities.grants.iter());
        let moving: Vec<(AbilityId, Grant)> = (grants.filter(|grant| has_item(grant)))
            .map(|grant| {
                (grant.slot.ability, Grant { level: grant.level, input: grant.input, item: Some(item) })
            })
            .collect();
        self.revoke_where(from, None, has_item);
        let recharges = self.abilities(from).into_iter().flat_map(|abilities| abilities.recharges.iter());
        for old in recharges.filter(|recharge| recharge.slot.item == Some(item)).cloned().collect::<Vec<_>>()
        {
            self.change_recharge(from, old.serial, None, |recharge| recharge.spent = 0);
            self.spend_charge(to, old.slot, old.level, old.length, None);
            let Some(new) = self.abilities(to).and_then(|abilities| abilities.recharge(old.slot)) else {
                continue;
            };
            self.change_recharge(to, new.serial, None, |new| {
                *new = Recharge { serial: new.serial, grants: std::mem::take(&mut new.grants), ..old };
            });
        }
        self.grant_all(to, moving.iter().copied(), None);
        moving.len()
    }
}
