//! Tells whatever follows an attribute, a tag, an effect's stacks or an ability that it has changed.

use super::agenda::WakeUp;
use super::watchers::Watchers;
use super::world_mut::WorldMut;
use super::{attributes, conditions};
use crate::library::{Follower, Signal};
use crate::state::Actor;
use crate::{ActorId, AttributeId, Library};

/// Marks whatever follows this thing on this actor.
pub(crate) fn fire(world: &mut WorldMut<'_>, actor: ActorId, fired: Signal) {
    let library = world.library;
    let hears = |followed: Signal| match (fired, followed) {
        (Signal::Tag(changed), Signal::Tag(outer)) => library.tag_matches(changed, outer),
        _ => fired == followed,
    };
    if let Signal::Attribute(attribute) = fired {
        for reader in &library.attribute(attribute).readers {
            attributes::mark_stale(world, actor, *reader);
        }
    } else {
        for (followed, reader) in &library.shared().other_readers {
            if hears(*followed) {
                attributes::mark_stale(world, actor, *reader);
            }
        }
    }
    if library.shared().rate_signals.iter().any(|followed| hears(*followed)) {
        world.agenda.wake_up(actor, WakeUp::Rates, None);
    }
    for (followed, ability) in &library.overview().charge_readers {
        if hears(*followed)
            && world.view.abilities_of(actor).is_some_and(|abilities| !abilities.grants.is_empty())
        {
            world.agenda.wake_up(actor, WakeUp::Recount(*ability), None);
        }
    }
    queue_buffered(world, actor);
    wake_watchers(world, actor, hears);
}

#[inline]
pub(crate) fn wake_watchers(world: &mut WorldMut<'_>, actor: ActorId, hears: impl Fn(Signal) -> bool) {
    if !world.watchers.has_followers(actor, &hears) {
        return;
    }
    wake_waiters(world, actor);
    world.memory.fuel += world.watchers.of(actor).len() as u64 / 4;
    for index in 0..world.watchers.of(actor).len() {
        let watch = world.watchers.of(actor)[index];
        if hears(watch.signal) {
            match watch.follower {
                Follower::Modifier(attribute) => attributes::mark_stale(world, watch.effect.actor, attribute),
                Follower::Conditions => conditions::queue(world, watch.effect),
                Follower::Tunes => world.agenda.wake_up(watch.effect.actor, WakeUp::Retune, None),
            }
        }
    }
}

/// Whether [`fire`] may find more than the actor's own attributes to mark, for a signal that `hears` picks.
#[inline]
pub(crate) fn is_followed(world: &WorldMut<'_>, actor: ActorId, hears: impl Fn(Signal) -> bool) -> bool {
    world.watchers.has_followers(actor, &hears)
        || world.view.actors.get(actor).is_some_and(|state| abilities_follow(world.library, state, hears))
}

/// The same for one attribute of an actor whose `state` is at hand.
#[inline(always)]
pub(super) fn is_attribute_followed(
    watchers: &Watchers,
    library: &Library,
    actor: ActorId,
    state: &Actor,
    attribute: AttributeId,
) -> bool {
    watchers.follow_attribute(actor, attribute)
        || abilities_follow(library, state, |signal| signal == Signal::Attribute(attribute))
}

/// The [bits](Signal::attribute_bit) of the actor's attributes whose change anything but its own attributes may hear of.
#[inline(always)]
pub(super) fn heard_attributes(watchers: &Watchers, library: &Library, actor: ActorId, state: &Actor) -> u64 {
    let by_abilities = match state.abilities.written() {
        Some(own) if own.buffered.is_some() => u64::MAX,
        Some(_) => library.overview().charge_attributes,
        None => 0,
    };
    by_abilities | watchers.heard_attributes(actor)
}

/// Whether the actor's buffered press, or a number of its charges, may follow a signal that `hears` picks.
#[inline(always)]
fn abilities_follow(library: &Library, state: &Actor, hears: impl Fn(Signal) -> bool) -> bool {
    state.abilities.written().is_some_and(|own| {
        own.buffered.is_some() || library.overview().charge_readers.iter().any(|(signal, _)| hears(*signal))
    })
}

/// Anything that changes on an actor may be what its buffered press was waiting for, or one that involves it.
#[inline]
pub(crate) fn queue_buffered(world: &mut WorldMut<'_>, actor: ActorId) {
    if !world.library.overview().has_buffers {
        return;
    }
    if world.view.abilities_of(actor).is_some_and(|abilities| abilities.buffered.is_some()) {
        queue_press(world, actor);
    }
    if !world.watchers.pressers(actor).is_empty() {
        queue_presses_at(world, actor);
    }
}

#[inline(never)]
fn queue_presses_at(world: &mut WorldMut<'_>, actor: ActorId) {
    let view = &*world.view;
    world.watchers.retain_pressers(actor, |owner| {
        let press = view.abilities_of(*owner).and_then(|abilities| abilities.buffered.as_ref());
        // A dry run is undone, and its press then waits again.
        view.actors.is_dry_run()
            || press
                .is_some_and(|press| view.now() <= press.until && press.others().any(|other| other == actor))
    });
    for place in 0..world.watchers.pressers(actor).len() {
        queue_press(world, world.watchers.pressers(actor)[place]);
    }
}

#[inline(never)]
fn queue_press(world: &mut WorldMut<'_>, owner: ActorId) {
    if let Some(press) = world.view.abilities_mut(owner).and_then(|abilities| abilities.buffered.as_mut())
        && !press.is_queued
    {
        press.is_queued = true;
        world.agenda.wake_up(owner, WakeUp::Buffered, None);
    }
}

/// Has each `WaitUntil` that may read the actor look again. The caller settles.
#[inline]
pub(crate) fn wake_waiters(world: &mut WorldMut<'_>, actor: ActorId) {
    for task in world.watchers.waiters(actor) {
        world.memory.fuel += 1;
        world.agenda.wake_up(task.actor, WakeUp::Recheck(task.serial), None);
    }
}
