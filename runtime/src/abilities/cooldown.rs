//! Charges being spent and coming back.

use gasworks_schemas::assets::CooldownChange;
use smallvec::SmallVec;

use super::filter::Choice;
use super::state::{Pause, Recharge, Slot};
use crate::library::Signal;
use crate::tags::TagCounts;
use crate::world::{Engine, Phase};
use crate::{AbilityId, ActorId, EffectHandle, EventId, EventKind, Interest, Micros, TagId};

impl Recharge {
    fn at_speed(&self, time: Micros, old_speed: f64) -> Micros {
        Micros::from_seconds(time.seconds() * old_speed / self.speed)
    }

    /// Takes time off, passing what one charge does not need on to the next.
    fn shorten(&mut self, now: Micros, time: Micros) {
        let left = self.ends - now;
        if time < left {
            return self.ends = self.ends - time;
        }
        let (each, surplus) = (self.at_speed(self.length, 1.0).get().max(1), (time - left).get());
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
        let cause = self.change_recharge(owner, serial, None, |recharge| recharge.shorten(now, Micros::ZERO));
        self.settle(cause);
    }

    /// Gives how many were running.
    pub(crate) fn change_cooldowns(
        &mut self,
        owner: ActorId,
        choice: &Choice<'_>,
        (change, amount): (CooldownChange, f64),
        cause: Option<EventId>,
    ) -> usize {
        let (now, library) = (self.view.now(), self.library);
        let matches = |recharge: &Recharge| choice.matches(recharge.slot, library);
        let serials =
            self.abilities(owner).map(|abilities| abilities.recharges.serials(matches)).unwrap_or_default();
        for serial in &serials {
            self.change_recharge(owner, *serial, cause, |recharge| match change {
                CooldownChange::Shorten | CooldownChange::Lengthen => {
                    let longer = if change == CooldownChange::Lengthen { amount } else { -amount };
                    recharge.ends = recharge.ends + Micros::from_seconds(longer);
                    recharge.shorten(now, Micros::from_seconds(-longer));
                }
                CooldownChange::SpeedUp if amount > 0.0 => {
                    let old_speed = std::mem::replace(&mut recharge.speed, amount);
                    recharge.ends =
                        now + recharge.at_speed(recharge.ends - now, old_speed).max(Micros::new(1));
                }
                CooldownChange::SpeedUp => {}
                _ => recharge.spent = 0,
            });
        }
        let effects = self.cooldown_effects(owner, choice);
        effects.iter().for_each(|effect| self.change_cooldown_effect(*effect, (change, amount), cause));
        self.settle(cause);
        serials.len() + effects.len()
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

    /// An effect has no speed, so `SpeedUp` divides the time that it has left.
    fn change_cooldown_effect(
        &mut self,
        effect: EffectHandle,
        (change, amount): (CooldownChange, f64),
        cause: Option<EventId>,
    ) {
        let now = self.view.now();
        let left = match (change, self.active(effect).and_then(|active| active.timer.remaining(now))) {
            (CooldownChange::Reset, _) => Micros::ZERO,
            (CooldownChange::Shorten, Some(left)) => Micros::from_seconds(left.seconds() - amount),
            (CooldownChange::Lengthen, Some(left)) => Micros::from_seconds(left.seconds() + amount),
            (CooldownChange::SpeedUp, Some(left)) if amount > 0.0 => {
                Micros::from_seconds(left.seconds() / amount)
            }
            _ => return,
        };
        if left == Micros::ZERO {
            self.remove(effect, None, None, cause);
        } else {
            self.alter(effect, cause, |active| active.timer.set_remaining(now, left, None));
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
