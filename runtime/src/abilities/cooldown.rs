//! Charges being spent and coming back.

use gasworks_schemas::assets::CooldownChange;
use smallvec::SmallVec;

use super::filter::Choice;
use super::state::{Pause, Recharge, Slot};
use crate::formula::{Frame, Scope};
use crate::library::Signal;
use crate::tags::TagCounts;
use crate::world::{Engine, Phase};
use crate::{
    AbilityId, ActorId, EffectHandle, EffectId, EventId, EventKind, Interest, Limit, Micros, Spec, TagId,
    Warning,
};

impl Recharge {
    /// Takes time off, passing what one charge does not need on to the next.
    fn shorten(&mut self, now: Micros, time: Micros) {
        let left = self.ends - now;
        if time < left {
            return self.ends = self.ends - time;
        }
        let each = Micros::from_seconds(self.length.seconds() / self.speed).get().max(1);
        let surplus = (time - left).get();
        let regained = u32::try_from(surplus / each).unwrap_or(u32::MAX).saturating_add(1);
        self.spent = self.spent.saturating_sub(regained);
        self.ends = now + Micros::new(each - surplus % each);
    }
}

impl Engine<'_> {
    /// The caller settles.
    pub(super) fn spend_charge(
        &mut self,
        owner: ActorId,
        slot: Slot,
        level: f64,
        length: Micros,
        cause: Option<EventId>,
    ) {
        let (now, is_local) = (self.view.now(), self.is_local(slot.ability));
        let Some(abilities) = self.abilities_mut(owner).filter(|_| length > Micros::ZERO) else { return };
        let serial = abilities.recharge(slot).map(|recharge| recharge.serial).unwrap_or_else(|| {
            let (serial, grants) = (abilities.serial(is_local), Default::default());
            let ends = now + length;
            abilities.recharges.push(Recharge {
                serial,
                slot,
                level,
                spent: 0,
                since: now,
                ends,
                length,
                speed: 1.0,
                grants,
            });
            serial
        });
        self.change_recharge(owner, serial, cause, |recharge| {
            (recharge.spent, recharge.length, recharge.level) =
                (recharge.spent.saturating_add(1), length, level);
        });
    }

    /// Starts a global cooldown. The caller settles.
    pub(super) fn pause(&mut self, owner: ActorId, tag: TagId, length: Micros, cause: Option<EventId>) {
        let since = self.view.now();
        let Some(abilities) = self.abilities_mut(owner).filter(|_| length > Micros::ZERO) else { return };
        let serial = abilities.next_serial();
        abilities.pauses.push(Pause { serial, tag, since, ends: since + length });
        self.schedule.enter(Phase::Cooldown, owner, serial, &self.view.actors);
        self.change_tag(owner, tag, cause, TagCounts::grant);
    }

    /// A charge, or the end of a global cooldown, that the schedule found due.
    pub(crate) fn regain_charge(&mut self, owner: ActorId, serial: u64) {
        if let Some(pause) = self.abilities_mut(owner).and_then(|abilities| abilities.pauses.remove(serial)) {
            let cause = self.change_tag(owner, pause.tag, None, TagCounts::revoke);
            return self.settle(cause);
        }
        let now = self.view.now();
        self.time_next_recharge(owner, serial, None);
        let cause = self.change_recharge(owner, serial, None, |recharge| recharge.shorten(now, Micros::ZERO));
        self.settle(cause);
    }

    /// Works out the length of the recharge after the running one. What only the activation knew cannot be read again.
    fn time_next_recharge(&mut self, owner: ActorId, serial: u64, cause: Option<EventId>) -> Option<()> {
        let (library, recharge) = (self.library, self.abilities(owner)?.recharges.get(serial)?);
        let Recharge { slot, level, spent, .. } = *recharge;
        let seconds = &library.ability(slot.ability)?.cooldown.as_ref()?.seconds;
        if spent < 2 || seconds.reads_activation() {
            return None;
        }
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        let scope = Scope::new(&spec, &Frame::of_ability(owner, None, slot.item));
        let seconds = self.evaluate_known(owner, cause, |evaluator| evaluator.finite(seconds, &scope))??;
        let recharge = self.abilities_mut(owner)?.recharges.get_mut(serial)?;
        match Micros::from_seconds(seconds) {
            Micros::ZERO => recharge.spent = 1,
            length => recharge.length = length,
        }
        Some(())
    }

    pub(crate) fn check_speed(
        &mut self,
        (change, amount): (CooldownChange, f64),
        effect: EffectId,
        actor: ActorId,
        cause: Option<EventId>,
    ) {
        if change == CooldownChange::SpeedUp && amount <= 0.0 {
            self.warn(actor, cause, Warning::PastLimit { effect, limit: Limit::Speed });
        }
    }

    /// Gives how many were running.
    pub(crate) fn change_cooldowns(
        &mut self,
        owner: ActorId,
        choice: &Choice<'_>,
        (change, amount): (CooldownChange, f64),
        cause: Option<EventId>,
    ) -> usize {
        let library = self.library;
        let matches = |recharge: &Recharge| choice.matches(recharge.slot, library);
        let serials =
            self.abilities(owner).map(|abilities| abilities.recharges.serials(matches)).unwrap_or_default();
        for serial in &serials {
            if change == CooldownChange::Reset {
                self.change_recharge(owner, *serial, cause, |recharge| recharge.spent = 0);
            } else {
                self.retime_recharge(owner, *serial, (change, amount), cause);
            }
        }
        let effects = self.cooldown_effects(owner, choice);
        effects.iter().for_each(|effect| self.change_cooldown_effect(*effect, (change, amount), cause));
        self.settle(cause);
        serials.len() + effects.len()
    }

    fn retime_recharge(
        &mut self,
        owner: ActorId,
        serial: u64,
        (change, amount): (CooldownChange, f64),
        cause: Option<EventId>,
    ) {
        let now = self.view.now();
        let Some(recharge) = self.abilities(owner).and_then(|abilities| abilities.recharges.get(serial))
        else {
            return;
        };
        let mut left = recharge.ends - now;
        let mut speed = recharge.speed;
        let mut longer = 0.0;
        match change {
            CooldownChange::Shorten => longer = -amount,
            CooldownChange::Lengthen => longer = amount,
            CooldownChange::SpeedUp if amount > 0.0 => {
                left = Micros::from_seconds(left.seconds() * speed / amount);
                speed = amount;
            }
            _ => {}
        }
        // A negative time counts as none, so only one of these two does anything.
        let left = left + Micros::from_seconds(longer);
        let gained = Micros::from_seconds(-longer);
        if gained >= left {
            self.time_next_recharge(owner, serial, cause);
        }
        self.change_recharge(owner, serial, cause, |recharge| {
            recharge.speed = speed;
            recharge.ends = now + left;
            recharge.shorten(now, gained);
        });
    }

    /// The owner's active effects that its matching abilities name as their cooldown.
    fn cooldown_effects(&mut self, owner: ActorId, choice: &Choice<'_>) -> SmallVec<[EffectHandle; 2]> {
        let (library, Some(state)) = (self.library, self.view.actors.get(owner)) else {
            return SmallVec::new();
        };
        let slots = state
            .abilities
            .grants
            .iter()
            .map(|grant| grant.slot)
            .filter(|slot| choice.matches(*slot, library));
        let mut named: SmallVec<[_; 4]> =
            slots.filter_map(|slot| library.ability(slot.ability)?.cooldown.as_ref()?.effect).collect();
        named.sort_unstable();
        named.dedup();
        self.work.memory.effort +=
            (state.abilities.grants.len() + named.len() * state.effects.iter().count()) as u64 / 16;
        let copies = named.into_iter().flat_map(|effect| state.effects.copies_of(effect));
        copies.map(|active| EffectHandle { actor: owner, serial: active.serial }).collect()
    }

    fn change_cooldown_effect(
        &mut self,
        effect: EffectHandle,
        (change, amount): (CooldownChange, f64),
        cause: Option<EventId>,
    ) {
        let now = self.view.now();
        let Some(active) = self.active(effect) else { return };
        let speed = active.upkeep.speed.unwrap_or(1.0);
        let left = match (change, active.timer.remaining(now)) {
            (CooldownChange::Reset, _) => Micros::ZERO,
            (CooldownChange::Shorten, Some(left)) => Micros::from_seconds(left.seconds() - amount),
            (CooldownChange::Lengthen, Some(left)) => Micros::from_seconds(left.seconds() + amount),
            (CooldownChange::SpeedUp, Some(left)) if amount > 0.0 => {
                Micros::from_seconds(left.seconds() * speed / amount)
            }
            _ => return,
        };
        if left == Micros::ZERO {
            self.remove(effect, None, None, cause);
        } else {
            self.alter(effect, cause, |active| {
                active.timer.set_remaining(now, left, None);
                if change == CooldownChange::SpeedUp {
                    active.upkeep.speed = Some(amount).filter(|speed| *speed != 1.0);
                }
            });
        }
    }

    /// Follows a change in how many charges an ability has. The caller settles.
    pub(crate) fn recount_charges(&mut self, owner: ActorId, ability: AbilityId, cause: Option<EventId>) {
        let Some(abilities) = self.abilities(owner) else { return };
        for serial in abilities.recharges.serials(|recharge| recharge.slot.ability == ability) {
            self.change_recharge(owner, serial, cause, |_| {});
        }
        self.signal(owner, Signal::Ability(ability));
    }

    /// Keeps the owner's tags and the schedule in step with a change, and gives its event. The caller settles.
    pub(super) fn change_recharge(
        &mut self,
        owner: ActorId,
        serial: u64,
        cause: Option<EventId>,
        change: impl FnOnce(&mut Recharge),
    ) -> Option<EventId> {
        let recharge = self.abilities_mut(owner)?.recharges.get_mut(serial)?;
        change(recharge);
        let (slot @ Slot { ability, item }, level) = (recharge.slot, recharge.level);
        let most = self.evaluate(owner, cause, |evaluator| evaluator.most_charges(owner, slot, level));
        let cooldown = self.library.ability(ability).and_then(|definition| definition.cooldown.as_ref());
        let recharges = &mut self.abilities_mut(owner)?.recharges;
        let recharge = recharges.get_mut(serial)?;
        recharge.spent = recharge.spent.min(most);
        let (charges, next) = (most - recharge.spent, Some(recharge.ends).filter(|_| recharge.spent > 0));
        let new = cooldown.filter(|_| charges == 0).map_or(&[][..], |cooldown| &cooldown.tags);
        let old = std::mem::replace(&mut recharge.grants, new.into());
        if next.is_none() {
            recharges.remove(serial);
        }
        self.schedule.enter(Phase::Cooldown, owner, serial, &self.view.actors);
        let cause = Some(self.emit(Interest::ABILITIES, owner, cause, || EventKind::CooldownChanged {
            ability,
            item,
            charges,
            next,
        }));
        for tag in new.iter().filter(|tag| !old.contains(tag)) {
            self.change_tag(owner, *tag, cause, TagCounts::grant);
        }
        for tag in old.iter().filter(|tag| !new.contains(tag)) {
            self.change_tag(owner, *tag, cause, TagCounts::revoke);
        }
        self.signal(owner, Signal::Ability(ability));
        cause
    }
}
