//! Calls that a hook leaves for later.

use std::collections::VecDeque;

use super::{Engine, Job};
use crate::formula::Frame;
use crate::tags::TagCounts;
use crate::{AbilityId, ActorId, AttributeId, EffectHandle, EventId, Key, Payload, Spec, TagId};

#[derive(Debug)]
pub(super) enum Command {
    Apply(Spec),
    Remove(EffectHandle),
    AddTag(TagId),
    RemoveTag(TagId),
    SetBase(AttributeId, f64),
    Activate(AbilityId, Payload),
    SendEvent(TagId, Payload),
    Despawn,
}

/// Calls for the world to make, in order, once it is safe. One that would be an error is dropped.
#[derive(Debug, Default)]
pub struct Commands {
    pub(super) queue: VecDeque<(ActorId, Command)>,
}

impl Commands {
    /// Queues [`Driver::apply`](crate::Driver::apply).
    pub fn apply(&mut self, spec: Spec, target: ActorId) {
        self.queue.push_back((target, Command::Apply(spec)));
    }

    /// Queues [`Driver::remove`](crate::Driver::remove).
    pub fn remove(&mut self, effect: EffectHandle) {
        self.queue.push_back((effect.actor, Command::Remove(effect)));
    }

    /// Queues [`Driver::add_tag`](crate::Driver::add_tag).
    pub fn add_tag(&mut self, actor: ActorId, tag: TagId) {
        self.queue.push_back((actor, Command::AddTag(tag)));
    }

    /// Queues [`Driver::remove_tag`](crate::Driver::remove_tag).
    pub fn remove_tag(&mut self, actor: ActorId, tag: TagId) {
        self.queue.push_back((actor, Command::RemoveTag(tag)));
    }

    /// Queues [`Driver::set_base`](crate::Driver::set_base).
    pub fn set_base(&mut self, actor: ActorId, attribute: AttributeId, value: f64) {
        self.queue.push_back((actor, Command::SetBase(attribute, value)));
    }

    /// Queues [`Driver::activate`](crate::Driver::activate).
    pub fn activate(&mut self, actor: ActorId, ability: AbilityId, payload: Payload) {
        self.queue.push_back((actor, Command::Activate(ability, payload)));
    }

    /// Queues [`Driver::send_event`](crate::Driver::send_event).
    pub fn send_event(&mut self, actor: ActorId, event: TagId, payload: Payload) {
        self.queue.push_back((actor, Command::SendEvent(event, payload)));
    }

    /// Queues [`Driver::despawn`](crate::Driver::despawn).
    pub fn despawn(&mut self, actor: ActorId) {
        self.queue.push_back((actor, Command::Despawn));
    }
}

impl Engine<'_> {
    /// They share the present call's budget, so hooks that keep answering each other come to an end.
    pub fn run_commands(&mut self, cause: Option<EventId>) {
        while let Some((actor, command)) = self.work.commands.queue.pop_front() {
            if self.may_change(actor) && self.spend(&Frame { cause, ..Frame::new(actor, actor) }) {
                self.run_command(actor, command, cause);
            }
            if self.work.backlog.is_unwinding() {
                return self.postpone(Job::Commands { cause });
            }
        }
    }

    fn run_command(&mut self, actor: ActorId, command: Command, cause: Option<EventId>) {
        let library = self.library;
        match command {
            Command::Apply(spec) if self.view.accepts(&spec).is_ok() => {
                let _refusal_is_an_event = self.apply_copy(&spec, actor, cause);
            }
            Command::Remove(handle) => self.remove(handle, None, None, cause),
            Command::AddTag(tag) if tag.resolve(library).is_ok() => {
                self.change_loose_tag(actor, tag, cause, TagCounts::add_loose)
            }
            Command::RemoveTag(tag) => self.change_loose_tag(actor, tag, cause, TagCounts::remove_loose),
            Command::SetBase(attribute, value) if attribute.resolve(library).is_ok() && value.is_finite() => {
                self.set_base(actor, attribute, value, cause);
            }
            Command::Activate(ability, payload)
                if ability.resolve(library).and(payload.validate(self.view)).is_ok() =>
            {
                self.activate_by_id(actor, ability, &payload, cause)
            }
            Command::SendEvent(tag, payload)
                if tag.resolve(library).and(payload.validate(self.view)).is_ok() =>
            {
                self.send_event(actor, tag, payload, cause)
            }
            Command::Despawn => self.despawn(actor, cause),
            _ => {}
        }
    }
}
