//! Actors joining and leaving an actor's links. The caller settles.

use super::{WorldMut, signals};
use crate::library::Signal;
use crate::{ActorId, EventId, EventKind, Interest, TagId};

/// In one link.
pub(crate) const MAX_LINKED: usize = 4096;

/// A newcomer goes at `place`. Gives the event.
pub(crate) fn set(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    name: TagId,
    (other, number): (ActorId, f64),
    place: usize,
    cause: Option<EventId>,
) -> Option<EventId> {
    world.view.actor_mut(holder)?.ties.set_link(name, other, number, place);
    world.watchers.tie(other, holder);
    announce(world, holder, name, other, Some(number), cause)
}

/// Gives the event, if it was there.
pub(crate) fn remove(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    name: TagId,
    other: ActorId,
    cause: Option<EventId>,
) -> Option<EventId> {
    let was_there = world.view.actor_mut(holder)?.ties.written_mut()?.unlink(name, other);
    if was_there { announce(world, holder, name, other, None, cause) } else { None }
}

/// Takes those that `leaves` picks out of each of an actor's links.
pub(crate) fn prune(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    leaves: impl Fn(&crate::View, ActorId) -> bool,
    cause: Option<EventId>,
) {
    let links = world.view.actors.get(holder).map_or(&[][..], |state| state.ties.links());
    let members = links.iter().flat_map(|link| link.actors().iter().map(|actor| (link.name, *actor)));
    for (name, other) in members.filter(|(_, actor)| leaves(world.view, *actor)).collect::<Vec<_>>() {
        remove(world, holder, name, other, cause);
    }
}

/// Takes one actor out of each of another's links.
pub(crate) fn remove_everywhere(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    other: ActorId,
    cause: Option<EventId>,
) {
    let links = world.view.actors.get(holder).map_or(&[][..], |state| state.ties.links());
    for name in
        links.iter().filter(|link| link.number(other).is_some()).map(|link| link.name).collect::<Vec<_>>()
    {
        remove(world, holder, name, other, cause);
    }
}

fn announce(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    name: TagId,
    other: ActorId,
    number: Option<f64>,
    cause: Option<EventId>,
) -> Option<EventId> {
    let event =
        world.emit(Interest::ACTORS, holder, cause, || EventKind::LinkChanged { name, other, number });
    signals::fire(world, holder, Signal::Link(name));
    Some(event)
}
