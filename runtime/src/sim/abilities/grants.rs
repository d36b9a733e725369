//! Abilities coming to and going from an actor: by call, or with an effect.

use gasworks_schemas::assets::Revocation;

use crate::library::{Signal, TriggerDef};
use crate::sim::engine::Engine;
use crate::state::{Granted, Slot};
use crate::write::{WakeUp, abilities, recharges, signals};
use crate::{
    AbilityId, ActorId, EffectHandle, EventId, EventKind, Grant, GrantHandle, Interest, Library, Limit,
    Payload, Spec, View, Warning,
};

/// On one actor. A passive that grants itself would otherwise fill the memory.
const MAX_GRANTS: usize = 4096;

impl Engine<'_> {
    /// Grants them all before any starts, so that a passive finds its companions. Gives the last.
    pub fn grant_all(
        &mut self,
        actor: ActorId,
        grants: &[(AbilityId, Grant)],
        cause: Option<EventId>,
    ) -> Option<GrantHandle> {
        let mut last = None;
        for (ability, terms) in grants {
            last = self.grant(actor, *ability, *terms, None, cause);
        }
        self.settle(cause);
        last
    }

    /// The caller settles, which starts a passive.
    fn grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        terms: Grant,
        by_effect: Option<(u64, Revocation)>,
        cause: Option<EventId>,
    ) -> Option<GrantHandle> {
        let Grant { level, input, item } = terms;
        let library = self.library;
        let level = library.held_level(ability, level);
        let slot = Slot { ability, item };
        let triggers = library.ability(ability).map_or(&[][..], |definition| &definition.triggers);
        let state = self.world.view.actor_mut(actor)?;
        if state.abilities.grants.len() >= MAX_GRANTS {
            self.world.warn(
                actor,
                cause,
                Warning::PastLimit { effect: library.effect_for(ability), limit: Limit::Grants },
            );
            return None;
        }
        let is_held = |trigger: &TriggerDef| matches!(trigger, TriggerDef::TagAdded(tag) if state.tags.within(*tag, library) > 0);
        let tripped =
            (0..).zip(triggers).filter(|(_, trigger)| is_held(trigger)).map(|(place, _)| place).collect();
        let is_first = state.abilities.best_grant(slot).is_none();
        let is_recharging = state.abilities.recharge(slot).is_some();
        let serial = state.abilities.next_serial();
        state.abilities.grants.push(Granted {
            serial,
            slot,
            level,
            input,
            by_effect,
            is_leaving: false,
            pressed_at: None,
            tripped,
        });
        let grant = GrantHandle { actor, serial };
        let cause = Some(self.world.emit(Interest::ABILITIES, actor, cause, || EventKind::Granted {
            ability,
            grant,
            item,
            level,
        }));
        if let Some(item) = item {
            self.world.view.note_holder(item, actor);
            self.share_role(actor, item, cause);
        }
        if is_recharging && follows_level(library, ability) {
            recharges::relevel(&mut self.world, actor, ability, cause);
        }
        signals::fire(&mut self.world, actor, Signal::Ability(ability));
        if is_first && triggers.contains(&TriggerDef::Granted) {
            self.world.agenda.wake_up(actor, WakeUp::Start(slot, Payload::default()), cause);
        }
        if triggers.iter().any(|trigger| matches!(trigger, TriggerDef::TagPresent(_))) {
            self.world.agenda.wake_up(actor, WakeUp::TagTriggers(serial), cause);
        }
        Some(grant)
    }

    /// Running instances go on if another grant of the same ability and item stands. Says whether it was there.
    pub fn revoke(&mut self, grant: GrantHandle, how: Revocation, cause: Option<EventId>) -> bool {
        let actor = grant.actor;
        let Some(held) = self.world.view.abilities_mut(actor) else { return false };
        let Some(&Granted { slot, level, input, .. }) = held.grants.get(grant.serial) else { return false };
        let is_twin = |other: &Granted| {
            other.by_effect.is_none()
                && !other.is_leaving
                && (other.slot, other.level, other.input) == (slot, level, input)
        };
        // A grant that is kept again and again stays one grant.
        let stays = how == Revocation::Keep && !held.grants.iter().any(is_twin);
        if let Some(own) = held.grants.get_mut(grant.serial) {
            own.by_effect = None;
            own.is_leaving = !stays;
        }
        if how == Revocation::Cancel && held.best_grant(slot).is_none() {
            self.cancel_where(actor, cause, |instance| instance.slot == slot);
        }
        abilities::drop_leaving_grants(&mut self.world, actor, slot, cause);
        signals::fire(&mut self.world, actor, Signal::Ability(slot.ability));
        self.settle(cause);
        true
    }

    /// Gives how many matched.
    pub fn revoke_where(&mut self, actor: ActorId, test: &dyn Fn(&Granted) -> bool) -> usize {
        let Some(abilities) = self.world.view.abilities_of(actor) else { return 0 };
        let serials = abilities.grants.serials(test);
        for serial in &serials {
            self.revoke(GrantHandle { actor, serial: *serial }, Revocation::Cancel, None);
        }
        serials.len()
    }

    /// Makes the holder's grants agree with an effect that has come, gone, been inhibited or changed its level.
    pub(super) fn follow_effect_grants(&mut self, handle: EffectHandle, cause: Option<EventId>) {
        let actor = handle.actor;
        let library = self.library;
        let wanted = |view: &View| {
            let active = view.active(handle).filter(|active| active.is_on);
            active
                .and_then(|active| library.effect(active.spec.effect))
                .map_or(&[][..], |effect| &effect.abilities)
        };
        let is_ours = |grant: &Granted| grant.by_effect.is_some_and(|(effect, _)| effect == handle.serial);
        let Some(abilities) = self.world.view.abilities_of(actor) else { return };
        for serial in abilities.grants.serials(is_ours) {
            if let Some(grant) =
                self.world.view.abilities_of(actor).and_then(|abilities| abilities.grants.get(serial))
                && let Some((_, how)) = grant.by_effect
                && !wanted(self.world.view).iter().any(|own| own.ability == grant.slot.ability)
            {
                self.revoke(GrantHandle { actor, serial }, how, cause);
            }
        }
        for own in wanted(self.world.view) {
            let level = self.world.evaluate_active(handle, cause, |evaluator, scope| {
                own.level
                    .as_ref()
                    .and_then(|level| evaluator.finite(level, scope))
                    .or(scope.spec.map(Spec::level))
            });
            let (Some(level), Some(abilities)) = (level.flatten(), self.world.view.abilities_mut(actor))
            else {
                return;
            };
            let is_it = |grant: &&Granted| {
                is_ours(grant) && grant.slot.ability == own.ability && grant.input == own.input
            };
            let serial = abilities.grants.iter().find(is_it).map(|grant| grant.serial);
            if let Some(grant) = serial.and_then(|serial| abilities.grants.get_mut(serial)) {
                let level = library.held_level(own.ability, level);
                if std::mem::replace(&mut grant.level, level) != level && follows_level(library, own.ability)
                {
                    recharges::relevel(&mut self.world, actor, own.ability, cause);
                }
            } else {
                self.grant(
                    actor,
                    own.ability,
                    Grant { level, input: own.input, item: None },
                    Some((handle.serial, own.on_end)),
                    cause,
                );
            }
        }
        self.settle(cause);
    }

    /// It keeps its place, its cooldown and its running instances. Says whether it was there.
    pub fn set_grant_level(&mut self, handle: GrantHandle, level: f64) -> bool {
        let actor = handle.actor;
        let grant = self.world.view.abilities_mut(actor).and_then(|own| own.grants.get_mut(handle.serial));
        let Some(grant) = grant.filter(|grant| !grant.is_leaving) else { return false };
        let Slot { ability, item } = grant.slot;
        let level = self.library.held_level(ability, level);
        grant.level = level;
        let changed = || EventKind::LevelChanged { ability, grant: handle, item, level };
        let cause = Some(self.world.emit(Interest::ABILITIES, actor, None, changed));
        recharges::relevel(&mut self.world, actor, ability, cause);
        self.settle(cause);
        true
    }
}

fn follows_level(library: &Library, ability: AbilityId) -> bool {
    library.ability(ability).is_some_and(|ability| library.recharge_follows_level(ability))
}
