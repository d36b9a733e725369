//! Listening to single actors and attributes.

use super::event::Interest;
use crate::{ActorId, AttributeId};

/// What [`World::listen_to`](crate::World::listen_to) listens to. An actor, an attribute or a pair of them converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The events whose `actor` is this one.
    Actor(ActorId),
    /// `AttributeChanged` and `Executed` of this attribute, on any actor.
    Attribute(AttributeId),
    /// `AttributeChanged` and `Executed` of this attribute, on this actor.
    AttributeOf(ActorId, AttributeId),
}

impl From<ActorId> for Subject {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

impl From<AttributeId> for Subject {
    fn from(attribute: AttributeId) -> Self {
        Self::Attribute(attribute)
    }
}

impl From<(ActorId, AttributeId)> for Subject {
    fn from((actor, attribute): (ActorId, AttributeId)) -> Self {
        Self::AttributeOf(actor, attribute)
    }
}

/// The topics that the game wants for each subject. Asking costs the same however many actors are listened to.
#[derive(Clone, Default)]
pub(crate) struct Subjects {
    /// By slot.
    actors: Vec<ActorTopics>,
    attributes: AttributeTopics,
    counts: TopicCounts,
}

#[derive(Clone, Default)]
struct ActorTopics {
    /// Tells the actor from a later one in its slot.
    serial: u32,
    topics: Interest,
    attributes: AttributeTopics,
}

/// By attribute.
#[derive(Clone, Default)]
struct AttributeTopics(Vec<Interest>);

/// For each bit of an `Interest`, how many subjects have it.
#[derive(Clone, Default)]
struct TopicCounts([u32; 32]);

impl Subjects {
    /// The topics that any subject has.
    pub fn topics(&self) -> Interest {
        let mut topics = Interest::NONE;
        for (bit, count) in self.counts.0.iter().enumerate() {
            topics.0 |= u32::from(*count > 0) << bit;
        }
        topics
    }

    #[inline(never)]
    pub fn wants(&self, topic: Interest, actor: ActorId, attribute: Option<AttributeId>) -> bool {
        let mut topics = self.attributes.get(attribute);
        if let Some(own) = self.actors.get(actor.slot() as usize)
            && own.serial == actor.serial()
        {
            topics = topics | own.topics | own.attributes.get(attribute);
        }
        topics.has(topic)
    }

    pub fn set(&mut self, subject: Subject, topics: Interest) {
        let of_attributes = Interest(topics.0 & (Interest::ATTRIBUTES | Interest::EXECUTIONS).0);
        let (entry, new) = match subject {
            Subject::Actor(actor) => (&mut self.actor_mut(actor).topics, topics),
            Subject::Attribute(attribute) => (self.attributes.entry(attribute), of_attributes),
            Subject::AttributeOf(actor, attribute) => {
                (self.actor_mut(actor).attributes.entry(attribute), of_attributes)
            }
        };
        let old = std::mem::replace(entry, new);
        self.counts.replace(old, new);
    }

    /// Stops listening to whoever had this actor's slot.
    pub fn clear_slot(&mut self, actor: ActorId) {
        let Some(old) = self.actors.get_mut(actor.slot() as usize).map(std::mem::take) else { return };
        for topics in old.attributes.0.into_iter().chain([old.topics]) {
            self.counts.replace(topics, Interest::NONE);
        }
    }

    pub fn retain_actors(&mut self, keeps: impl Fn(ActorId) -> bool) {
        let actors = (0..).zip(&self.actors).map(|(slot, own)| ActorId::new(own.serial, slot));
        for actor in actors.filter(|actor| !keeps(*actor)).collect::<Vec<_>>() {
            self.clear_slot(actor);
        }
    }

    /// Follows the attributes into another library, and drops those that it lacks.
    pub fn map_attributes(&mut self, new_id: impl Fn(AttributeId) -> Option<AttributeId>) {
        let of_actors = self.actors.iter_mut().map(|actor| &mut actor.attributes);
        for table in of_actors.chain([&mut self.attributes]) {
            for (index, topics) in (0..).zip(std::mem::take(&mut table.0)) {
                if topics == Interest::NONE {
                    continue;
                }
                self.counts.replace(topics, Interest::NONE);
                if let Some(attribute) = new_id(AttributeId(index)) {
                    // Redirects may lead two attributes to one.
                    let entry = table.entry(attribute);
                    self.counts.replace(*entry, *entry | topics);
                    *entry = *entry | topics;
                }
            }
        }
    }

    fn actor_mut(&mut self, actor: ActorId) -> &mut ActorTopics {
        let slot = actor.slot() as usize;
        if self.actors.len() <= slot {
            self.actors.resize_with(slot + 1, ActorTopics::default);
        }
        if self.actors[slot].serial != actor.serial() {
            self.clear_slot(actor);
            self.actors[slot].serial = actor.serial();
        }
        &mut self.actors[slot]
    }
}

impl AttributeTopics {
    fn get(&self, attribute: Option<AttributeId>) -> Interest {
        attribute.and_then(|attribute| self.0.get(attribute.0 as usize)).copied().unwrap_or_default()
    }

    fn entry(&mut self, attribute: AttributeId) -> &mut Interest {
        let index = attribute.0 as usize;
        if self.0.len() <= index {
            self.0.resize(index + 1, Interest::NONE);
        }
        &mut self.0[index]
    }
}

impl TopicCounts {
    fn replace(&mut self, old: Interest, new: Interest) {
        for (bit, count) in self.0.iter_mut().enumerate() {
            *count = *count + ((new.0 >> bit) & 1) - ((old.0 >> bit) & 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_costs_nothing_once_its_last_subject_has_gone() {
        let mut subjects = Subjects::default();
        let actor = ActorId::new(1, 0);
        let successor = ActorId::new(2, 0);
        subjects.set(actor.into(), Interest::TAGS);
        subjects.set((actor, AttributeId(3)).into(), Interest::ALL);
        subjects.set(AttributeId(1).into(), Interest::ATTRIBUTES);
        assert_eq!(subjects.topics(), Interest::TAGS | Interest::ATTRIBUTES | Interest::EXECUTIONS);
        subjects.set(successor.into(), Interest::CUES);
        assert_eq!(subjects.topics(), Interest::CUES | Interest::ATTRIBUTES);
        subjects.map_attributes(|_| None);
        subjects.set(successor.into(), Interest::NONE);
        assert_eq!(subjects.topics(), Interest::NONE);
    }
}
