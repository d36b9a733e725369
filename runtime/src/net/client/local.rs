//! `LocalOnly` abilities, which the server never hears of. They sit a replay out, and go on where they were.

use crate::library::TriggerDef;
use crate::sim::Engine;
use crate::state::{Actor, Holder, ScopedGrant, TagChange, is_local_serial};
use crate::write::{Notice, WakeUp, WorldMut, index, notices};
use crate::{AbilityHandle, ActorId, Payload};

/// Puts those of `old` into the actor as it now is, with their cooldowns, tags and cues.
pub(super) fn carry_over(world: &mut WorldMut<'_>, id: ActorId, old: &Actor) {
    let library = world.library;
    let is_local = |ability| library.is_local_only(ability);
    let Some(new) = world.view.actor_mut(id) else { return };
    if !old.abilities.grants.iter().any(|own| is_local(own.slot.ability)) {
        return;
    }
    let mut granted = Vec::new();
    for serial in new.abilities.grants.serials(|grant| is_local(grant.slot.ability)) {
        let Some((grant, was)) = new.abilities.grants.get_mut(serial).zip(old.abilities.grants.get(serial))
        else {
            continue;
        };
        grant.pressed_at = was.pressed_at;
        grant.tripped = was.tripped.clone();
    }
    for instance in old.abilities.instances.iter().filter(|instance| is_local(instance.slot.ability)) {
        // One that the server runs comes with its state. A second copy would double its tasks with every update.
        if !is_local_serial(instance.serial) || new.abilities.instances.get(instance.serial).is_some() {
            continue;
        }
        let mut instance = instance.clone();
        instance.scoped_grants.retain(|(scoped, _)| !matches!(scoped, ScopedGrant::Stacks(_)));
        for (scoped, count) in &instance.scoped_grants {
            if let ScopedGrant::Tag(_, tag) = *scoped {
                new.tags.change(tag, TagChange::AddLoose(*count));
            }
        }
        granted.extend_from_slice(&instance.grants);
        for task in old.abilities.tasks.iter().filter(|task| task.instance == instance.serial) {
            new.abilities.tasks.push(task.clone());
        }
        let holder = Holder::Ability(AbilityHandle { actor: id, serial: instance.serial });
        new.cues.holds.extend(old.cues.holds.iter().filter(|hold| hold.holder == holder).cloned());
        new.abilities.instances.push(instance);
    }
    for playing in old.abilities.montages.iter().filter(|playing| is_local_serial(playing.serial)) {
        let windows = library.montage(playing.montage).map_or(&[][..], |montage| &montage.windows);
        granted.extend(playing.open_windows.iter().flat_map(|window| &windows[*window].grants));
        new.abilities.montages.push(playing.clone());
    }
    for recharge in old.abilities.recharges.iter().filter(|recharge| is_local(recharge.slot.ability)) {
        if is_local_serial(recharge.serial) && new.abilities.recharge(recharge.slot).is_none() {
            granted.extend_from_slice(&recharge.grants);
            new.abilities.recharges.push(recharge.clone());
        }
    }
    let own_loops = old.cues.loops.iter().filter(|looping| is_local_serial(looping.serial));
    // One that an effect held has been undone with that effect.
    let goes_on = own_loops.filter(|own| own.ends.is_some() || new.cues.is_held(own.cue, library));
    let missing: Vec<_> =
        goes_on.filter(|own| new.cues.loops.iter().all(|other| other.cue != own.cue)).cloned().collect();
    new.cues.loops.extend(missing);
    new.abilities.kept.retain(|(slot, _)| !is_local(slot.ability));
    new.abilities.kept.extend(old.abilities.kept.iter().filter(|(slot, _)| is_local(slot.ability)).cloned());
    new.tags.grant_all(granted);
    index::enter_abilities(world, id);
}

/// Lets them hear of the grants and tags that have come from the server, and ends those whose grant has gone.
///
/// A tag that is as it `was_confirmed` is no news, but only the undoing of what one of them did. Were that to set it
/// off again, it would do so with every update.
pub(super) fn follow_news(engine: &mut Engine<'_>, id: ActorId, [old, was_confirmed]: [Option<&Actor>; 2]) {
    let library = engine.library;
    let Some(new) = engine.world.view.actor_mut(id) else { return };
    let mut wake_ups = Vec::new();
    for serial in new.abilities.grants.serials(|grant| library.is_local_only(grant.slot.ability)) {
        let Some(grant) = new.abilities.grants.get_mut(serial) else { continue };
        let triggers = library.ability(grant.slot.ability).map_or(&[][..], |own| &own.triggers);
        if old.is_none_or(|old| old.abilities.grants.get(serial).is_none()) {
            // The server has seen these triggers go off, but could not start it.
            grant
                .tripped
                .retain(|index| !matches!(triggers.get(*index as usize), Some(TriggerDef::TagPresent(_))));
            if triggers.contains(&TriggerDef::Granted) {
                wake_ups.push(WakeUp::Start(grant.slot, Payload::default()));
            }
        } else {
            let was_held = |tag| was_confirmed.is_some_and(|state| state.tags.within(tag, library) > 0);
            for (index, _) in
                (0..).zip(triggers).filter(|(_, trigger)| trigger.held_tag().is_some_and(was_held))
            {
                grant.tripped.retain(|other| *other != index);
                grant.tripped.push(index);
            }
        }
        wake_ups.push(WakeUp::TagTriggers(serial));
    }
    let own = &new.abilities;
    let orphans = own.instances.serials(|running| {
        library.is_local_only(running.slot.ability) && own.best_grant(running.slot).is_none()
    });
    if wake_ups.is_empty() && orphans.is_empty() {
        return;
    }
    let held = new.tags.iter().chain(old.into_iter().flat_map(|old| old.tags.iter())).map(|(tag, _)| tag);
    let differs =
        |state: Option<&Actor>, tag| state.is_some_and(|own| own.tags.exactly(tag) != new.tags.exactly(tag));
    let changed: Vec<_> = held.filter(|tag| differs(old, *tag) && differs(was_confirmed, *tag)).collect();
    engine.call(|engine| {
        for serial in orphans {
            engine.end(AbilityHandle { actor: id, serial }, true, None);
        }
        for wake_up in wake_ups {
            engine.world.agenda.wake_up(id, wake_up, None);
        }
        for tag in changed {
            notices::notify(&mut engine.world, id, &Notice::Tag(tag), None);
        }
        engine.settle(None);
    });
}
