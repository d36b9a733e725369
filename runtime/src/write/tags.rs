//! Changes to tags.

use super::agenda::Deferred;
use super::notices::Notice;
use super::world_mut::WorldMut;
use super::{notices, signals};
use crate::library::{ResponseSide, Signal};
use crate::state::TagChange;
use crate::{ActorId, EventId, EventKind, Interest, TagId};

/// Changes one tag's count, tells whatever follows it, and gives the event. The caller settles.
pub(crate) fn change(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    tag: TagId,
    change: TagChange,
    cause: Option<EventId>,
) -> Option<EventId> {
    let count = world.view.actor_mut(actor)?.tags.change(tag, change)?;
    let event = world.emit(Interest::TAGS, actor, cause, || EventKind::TagChanged { tag, count });
    signals::fire(world, actor, Signal::Tag(tag));
    queue_responses(world, actor, Some(tag));
    notices::notify(world, actor, &Notice::Tag(tag), Some(event));
    Some(event)
}

#[inline]
pub(crate) fn change_all(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    tags: &[TagId],
    each: TagChange,
    cause: Option<EventId>,
) {
    for tag in tags {
        change(world, actor, *tag, each, cause);
    }
}

/// Queues the tag responses that count `changed`, or all of them.
#[inline]
pub(crate) fn queue_responses(world: &mut WorldMut<'_>, actor: ActorId, changed: Option<TagId>) {
    let library = world.library;
    let counts = |side: &ResponseSide| changed.is_none_or(|tag| library.tag_matches(tag, side.tag));
    for (response, sides) in library.shared().responses.iter().enumerate() {
        if sides.iter().flatten().any(counts) {
            world.agenda.defer(Deferred::Respond { actor, response });
        }
    }
}
