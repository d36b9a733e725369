//! Calls that a hook leaves for later.

use std::collections::VecDeque;

use crate::state::{Action, Sender};
use crate::{AbilityId, ActorId, AttributeId, EffectHandle, Payload, Spec, TagId};

/// Calls for the world to make, in order, once it is safe. One that would be an error is dropped.
#[derive(Debug, Default)]
pub struct Commands {
    queue: VecDeque<(ActorId, Action<'static>)>,
}

impl Commands {
    /// Queues [`Driver::apply`](crate::Driver::apply).
    pub fn apply(&mut self, spec: Spec, target: ActorId) {
        self.queue.push_back((target, Action::Apply(spec)));
    }

    /// Queues [`Driver::remove`](crate::Driver::remove).
    pub fn remove(&mut self, effect: EffectHandle) {
        self.queue.push_back((effect.actor, Action::Remove { effect, stacks: None, by: None }));
    }

    /// Queues [`Driver::add_tag`](crate::Driver::add_tag).
    pub fn add_tag(&mut self, actor: ActorId, tag: TagId) {
        self.queue.push_back((actor, Action::AddTag(tag)));
    }

    /// Queues [`Driver::remove_tag`](crate::Driver::remove_tag).
    pub fn remove_tag(&mut self, actor: ActorId, tag: TagId) {
        self.queue.push_back((actor, Action::RemoveTag(tag)));
    }

    /// Queues [`Driver::set_base`](crate::Driver::set_base).
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, value: f64) {
        self.queue.push_back((actor, Action::SetBase(attribute, value)));
    }

    /// Queues [`Driver::activate`](crate::Driver::activate).
    pub fn activate(&mut self, actor: ActorId, ability: AbilityId, payload: Payload) {
        self.queue.push_back((actor, Action::Request { ability, payload }));
    }

    /// Queues [`Driver::send_event`](crate::Driver::send_event).
    pub fn send_event(&mut self, actor: ActorId, event: TagId, payload: Payload) {
        self.queue.push_back((actor, Action::SendEvent { tag: event, payload, sender: Sender::Game }));
    }

    /// Queues [`Driver::despawn`](crate::Driver::despawn).
    pub fn despawn(&mut self, actor: ActorId) {
        self.queue.push_back((actor, Action::Despawn));
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn queued(&self) -> impl ExactSizeIterator<Item = &(ActorId, Action<'static>)> {
        self.queue.iter()
    }

    pub(crate) fn take_next(&mut self) -> Option<(ActorId, Action<'static>)> {
        self.queue.pop_front()
    }
}
