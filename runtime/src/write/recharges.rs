//! Charges being spent and coming back. The caller of each of these settles.

use crate::ClockId;
use crate::state::Stopwatch;
use crate::state::date_of;
use gasworks_schemas::assets::CooldownChange;
use smallvec::SmallVec;

use super::schedule::{Due, Phase};
use super::world_mut::WorldMut;
use super::{signals, tags};
use crate::eval::{Frame, Scope};
use crate::library::Signal;
use crate::state::{Pause, Recharge, Slot, TagChange};
use crate::{AbilityId, ActorId, EventId, EventKind, Interest, Micros, Spec, TagId};

pub(crate) fn spend_charge(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    slot: Slot,
    level: f64,
    length: Micros,
    cause: Option<EventId>,
) {
    if length == Micros::ZERO {
        return;
    }
    let since = world.view.now();
    let is_local = world.view.is_local(slot.ability);
    let clock = world.library.ability(slot.ability).map_or(ClockId::WORLD, |ability| ability.cooldown_clock);
    let stopwatch = Stopwatch::start(world.view, owner, clock);
    let Some(abilities) = world.view.abilities_mut(owner) else { return };
    let serial = match abilities.recharge(slot) {
        Some(running) => running.serial,
        None => {
            let serial = abilities.serial(is_local);
            let ends = since + length;
            abilities.recharges.push(Recharge {
                serial,
                stopwatch,
                slot,
                level,
                spent: 0,
                since,
                ends,
                length,
                speed: 1.0,
                grants: SmallVec::new(),
            });
            serial
        }
    };
    change(world, owner, serial, cause, |recharge| {
        recharge.spent = recharge.spent.saturating_add(1);
        recharge.length = length;
        recharge.level = level;
    });
}

pub(crate) fn start_global_cooldown(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    tag: TagId,
    length: Micros,
    clock: ClockId,
    cause: Option<EventId>,
) {
    let since = world.view.now();
    let stopwatch = Stopwatch::start(world.view, owner, clock);
    if length > Micros::ZERO
        && let Some(abilities) = world.view.abilities_mut(owner)
    {
        let serial = abilities.next_serial();
        abilities.pauses.push(Pause { serial, stopwatch, tag, since, ends: since + length });
        world.schedule.enter(Phase::Cooldown, owner, serial, &world.view.actors);
        tags::change(world, owner, tag, TagChange::Grant, cause);
    }
}

/// A charge, or the end of a global cooldown, that the schedule found due. Gives the event.
pub(crate) fn finish(world: &mut WorldMut<'_>, owner: ActorId, serial: u64) -> Option<EventId> {
    if let Some(pause) = world.view.abilities_mut(owner)?.pauses.remove(serial) {
        return tags::change(world, owner, pause.tag, TagChange::Revoke, None);
    }
    time_next(world, owner, serial, None);
    // The next counts from when this one was due, which a fast clock may have passed within the microsecond.
    change(world, owner, serial, None, |recharge| recharge.shorten(recharge.ends, Micros::ZERO))
}

/// Evaluates the length of the recharge after the running one. What only the activation knew cannot be read again.
fn time_next(world: &mut WorldMut<'_>, owner: ActorId, serial: u64, cause: Option<EventId>) {
    let library = world.library;
    let Some(&Recharge { slot, level, spent: 2.., .. }) =
        world.view.abilities_of(owner).and_then(|own| own.recharges.get(serial))
    else {
        return;
    };
    let Some(ability) = library.ability(slot.ability) else { return };
    if ability.cooldown.as_ref().is_none_or(|cooldown| cooldown.seconds.reads_activation()) {
        return;
    }
    let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
    let frame = Frame::of_ability(owner, None, slot.item);
    let seconds = world.evaluate_known(owner, cause, |evaluator| {
        evaluator.recharge_seconds(ability, &Scope::new(&spec, &frame))
    });
    if let Some(seconds) = seconds.flatten()
        && let Some(recharge) = world.view.abilities_mut(owner).and_then(|own| own.recharges.get_mut(serial))
    {
        match Micros::from_seconds(seconds) {
            Micros::ZERO => recharge.spent = 1,
            length => recharge.length = length,
        }
    }
}

pub(crate) fn retime(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    serial: u64,
    how: CooldownChange,
    amount: f64,
    cause: Option<EventId>,
) {
    let Some(recharge) = world.view.abilities_of(owner).and_then(|abilities| abilities.recharges.get(serial))
    else {
        return;
    };
    let now = world.view.time_on(recharge.stopwatch.as_ref());
    let mut left = recharge.ends - now;
    let mut speed = recharge.speed;
    let mut longer = 0.0;
    match how {
        CooldownChange::Reset => {
            change(world, owner, serial, cause, |recharge| recharge.spent = 0);
            return;
        }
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
        time_next(world, owner, serial, cause);
    }
    change(world, owner, serial, cause, |recharge| {
        recharge.speed = speed;
        recharge.ends = now + left;
        recharge.shorten(now, gained);
    });
}

/// Follows a change in how many charges an ability has.
pub(crate) fn recount(world: &mut WorldMut<'_>, owner: ActorId, ability: AbilityId, cause: Option<EventId>) {
    let Some(abilities) = world.view.abilities_of(owner) else { return };
    for serial in abilities.recharges.serials(|recharge| recharge.slot.ability == ability) {
        change(world, owner, serial, cause, |_| {});
    }
    signals::fire(world, owner, Signal::Ability(ability));
}

/// Follows a change in the level at which an ability would start, which its running recharges take on.
pub(crate) fn relevel(world: &mut WorldMut<'_>, owner: ActorId, ability: AbilityId, cause: Option<EventId>) {
    let Some(abilities) = world.view.abilities_of(owner) else { return };
    for serial in abilities.recharges.serials(|recharge| recharge.slot.ability == ability) {
        let slot =
            world.view.abilities_of(owner).and_then(|own| own.recharges.get(serial)).map(|own| own.slot);
        let level = world.evaluate_known(owner, cause, |evaluator| evaluator.level_of(owner, slot?));
        if let Some(level) = level.flatten()
            && let Some(recharge) =
                world.view.abilities_mut(owner).and_then(|own| own.recharges.get_mut(serial))
        {
            recharge.level = level;
        }
    }
    recount(world, owner, ability, cause);
}

/// Follows a change in the tunes that an actor holds, for its own abilities and for those that it lends.
pub(crate) fn retune(world: &mut WorldMut<'_>, actor: ActorId, cause: Option<EventId>) {
    let library = world.library;
    let may_vary = |ability: AbilityId| {
        let cooldown = library.ability(ability).and_then(|ability| ability.cooldown.as_ref());
        cooldown.is_some_and(|cooldown| {
            library.overview().has_tunes_of_charges || cooldown.charges.constant() != Some(1.0)
        })
    };
    let owners: SmallVec<[ActorId; 2]> =
        [actor].iter().chain(world.view.holders.of(actor)).copied().collect();

    for owner in owners {
        let Some(abilities) = world.view.abilities_of(owner) else { continue };
        let is_tuned = |slot: Slot| (owner == actor || slot.item == Some(actor)) && may_vary(slot.ability);
        for slot in abilities.slots(|grant| is_tuned(grant.slot)) {
            let found = world.evaluate_known(owner, cause, |evaluator| {
                let level = evaluator.level_of(owner, slot)?;
                Some((level, evaluator.max_charges(owner, slot, level)))
            });
            let Some(found) = found.flatten() else { continue };
            // Announcing it wakes whatever reads the ability, which may be a tune. So only news is announced.
            let retuned = &mut world.agenda.retuned;
            if retuned.iter().rfind(|(key, _)| *key == (owner, slot)).is_none_or(|(_, known)| *known != found)
            {
                retuned.push(((owner, slot), found));
                relevel(world, owner, slot.ability, cause);
            }
        }
    }
}

/// Keeps the owner's tags and the schedule in step with an edit, and gives its event.
#[inline]
pub(crate) fn change(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    serial: u64,
    cause: Option<EventId>,
    edit: impl FnOnce(&mut Recharge),
) -> Option<EventId> {
    let recharge = world.view.abilities_mut(owner)?.recharges.get_mut(serial)?;
    edit(recharge);
    let Recharge { slot, level, .. } = *recharge;
    let most = world.evaluate(owner, cause, |evaluator| evaluator.max_charges(owner, slot, level));
    announce(world, owner, serial, most, cause)
}

fn announce(
    world: &mut WorldMut<'_>,
    owner: ActorId,
    serial: u64,
    most: u32,
    cause: Option<EventId>,
) -> Option<EventId> {
    let recharges = &mut world.view.abilities_mut(owner)?.recharges;
    let recharge = recharges.get_mut(serial)?;
    recharge.spent = recharge.spent.min(most);
    let Recharge { slot: Slot { ability, item }, spent, since, ends, stopwatch, .. } = *recharge;
    let charges = most - spent;
    let new: &[TagId] =
        match world.library.ability(ability).and_then(|definition| definition.cooldown.as_ref()) {
            Some(cooldown) if charges == 0 => &cooldown.tags,
            _ => &[],
        };
    let old = std::mem::take(&mut recharge.grants);
    if spent == 0 {
        recharges.remove(serial);
    } else {
        if !new.is_empty() {
            recharge.grants = new.into();
        }
        if let Some(due) = date_of(stopwatch.as_ref(), ends, &world.view.actors) {
            world.schedule.push(Due::new(Phase::Cooldown, since, due, owner, serial), &world.view.actors);
        }
    }
    let next = (spent > 0).then(|| world.view.forecast(stopwatch.as_ref(), ends));
    let left = stopwatch.as_ref().filter(|_| spent > 0).map(|own| ends - world.view.time_on(Some(own)));
    let event = Some(world.emit(Interest::ABILITIES, owner, cause, || EventKind::CooldownChanged {
        ability,
        item,
        charges,
        next,
        left,
    }));
    for tag in new.iter().filter(|tag| !old.contains(tag)) {
        tags::change(world, owner, *tag, TagChange::Grant, event);
    }
    for tag in old.iter().filter(|tag| !new.contains(tag)) {
        tags::change(world, owner, *tag, TagChange::Revoke, event);
    }
    signals::fire(world, owner, Signal::Ability(ability));
    event
}
