//! Tag counts, queries and tag responses.

mod counts;
mod filter;
mod query;
mod responses;

pub(crate) use counts::TagCounts;
pub(crate) use filter::TagFilter;
pub(crate) use query::{QueryDef, Tested};

use crate::abilities::Notice;
use crate::library::Signal;
use crate::world::Engine;
use crate::{ActorId, EventId, EventKind, Interest, TagId};

impl Engine<'_> {
    /// Changes one tag's count, tells whatever follows it, and gives the event. The caller settles.
    pub(crate) fn change_tag(
        &mut self,
        actor: ActorId,
        tag: TagId,
        cause: Option<EventId>,
        change: impl FnOnce(&mut TagCounts, TagId),
    ) -> Option<EventId> {
        let tags = &mut self.actor_mut(actor)?.tags;
        let before = tags.exactly(tag);
        change(tags, tag);
        let count = Some(tags.exactly(tag)).filter(|count| *count != before)?;
        let event = self.emit(Interest::TAGS, actor, cause, || EventKind::TagChanged { tag, count });
        self.signal(actor, Signal::Tag(tag));
        self.queue_responses(actor, Some(tag));
        self.notify(actor, &Notice::Tag(tag), Some(event));
        Some(event)
    }

    pub(crate) fn change_loose_tag(
        &mut self,
        actor: ActorId,
        tag: TagId,
        cause: Option<EventId>,
        change: impl FnOnce(&mut TagCounts, TagId),
    ) {
        let event = self.change_tag(actor, tag, cause, change);
        self.settle(event);
    }
}
