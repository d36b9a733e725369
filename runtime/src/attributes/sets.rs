//! Attribute sets coming to and going from an actor.

use rustc_hash::FxHashMap;

use super::Value;
use crate::library::Signal;
use crate::world::Engine;
use crate::{ActorId, AttributeId, EventId, SetId};

impl Engine<'_> {
    /// Every starting value is in place before any bound is enforced. The caller settles.
    pub(crate) fn add_sets(
        &mut self,
        actor: ActorId,
        sets: &[SetId],
        values: &[(AttributeId, f64)],
        cause: Option<EventId>,
    ) {
        let library = self.library;
        // Later values replace earlier ones.
        let values: FxHashMap<AttributeId, f64> = values.iter().copied().collect();
        for set in sets {
            let Some(state) = self.actor_mut(actor).filter(|state| !state.attributes.sets().contains(set))
            else {
                continue;
            };
            state.attributes.sets_mut().push(*set);
            for attribute in library.names().members(set.0).iter().map(|index| AttributeId(*index)) {
                let definition = library.attribute(attribute);
                let base = match values.get(&attribute) {
                    Some(given) if !definition.meta => *given,
                    _ => definition.base,
                };
                if self
                    .actor_mut(actor)
                    .is_some_and(|state| state.attributes.insert(attribute, base, library))
                {
                    self.emit_change(
                        actor,
                        attribute,
                        (Value::unmodified(0.0), Value::unmodified(base)),
                        cause,
                    );
                    self.mark_modified(actor, attribute);
                }
            }
        }
        self.view.actors.share_layout(actor);
    }

    /// An attribute stays if another of the actor's sets also brings it. The caller settles.
    pub(crate) fn remove_set(&mut self, actor: ActorId, set: SetId) {
        let names = self.library.names();
        self.actor_mut(actor)
            .into_iter()
            .for_each(|state| state.attributes.sets_mut().retain(|held| *held != set));
        for index in names.members(set.0) {
            let Some(state) = self.actor_mut(actor) else { return };
            if !state.attributes.sets().iter().any(|held| names.members(held.0).contains(index))
                && let Some(slot) = state.attributes.remove(AttributeId(*index))
            {
                self.work.memory.changes.void(actor, slot.id);
                self.emit_change(actor, slot.id, (slot.value, Value::unmodified(0.0)), None);
                self.signal(actor, Signal::Attribute(slot.id));
            }
        }
        self.view.actors.share_layout(actor);
    }
}
