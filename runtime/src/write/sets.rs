//! Attribute sets coming to and going from an actor.

use super::clocks;
use rustc_hash::FxHashMap;

use super::attributes::BaseAndCurrent;
use super::world_mut::WorldMut;
use super::{attributes, signals};
use crate::library::Signal;
use crate::{ActorId, AttributeId, EventId, SetId};

/// Every starting value is in place before any bound is enforced. The caller settles.
pub(crate) fn add(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    sets: &[SetId],
    values: impl IntoIterator<Item = (AttributeId, f64)>,
    cause: Option<EventId>,
) {
    let library = world.library;
    // Later values replace earlier ones.
    let values: FxHashMap<AttributeId, f64> = values.into_iter().collect();
    for set in sets {
        let Some(state) = world.view.actor_mut(actor) else { return };
        if state.attributes.sets().contains(set) {
            continue;
        }
        state.attributes.sets_mut().push(*set);
        for attribute in library.names().members(set.0).iter().map(|index| AttributeId(*index)) {
            let definition = library.attribute(attribute);
            let base = definition.rounded(match values.get(&attribute) {
                Some(given) if !definition.meta => *given,
                _ => definition.base,
            });
            if world
                .view
                .actor_mut(actor)
                .is_some_and(|state| state.attributes.insert(attribute, base, library))
            {
                attributes::emit_gain(world, actor, attribute, base, cause);
                attributes::mark_modified(world, actor, attribute);
            }
        }
    }
    world.view.actors.share_layout(actor);
    clocks::queue_rates(world, actor);
}

/// An attribute stays if another of the actor's sets also brings it. The caller settles.
pub(crate) fn remove(world: &mut WorldMut<'_>, actor: ActorId, set: SetId) {
    let names = world.library.names();
    if let Some(state) = world.view.actor_mut(actor) {
        state.attributes.sets_mut().retain(|held| *held != set);
    }
    for index in names.members(set.0) {
        let Some(state) = world.view.actor_mut(actor) else { return };
        if !state.attributes.sets().iter().any(|held| names.members(held.0).contains(index))
            && let Some(removed) = state.attributes.remove(AttributeId(*index))
        {
            world.memory.dirty.void(actor, removed.id);
            attributes::emit_change(
                world,
                actor,
                removed.id,
                removed.value.into(),
                BaseAndCurrent::MISSING,
                None,
            );
            signals::fire(world, actor, Signal::Attribute(removed.id));
        }
    }
    world.view.actors.share_layout(actor);
    clocks::queue_rates(world, actor);
}
