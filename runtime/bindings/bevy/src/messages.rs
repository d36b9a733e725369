use bevy_ecs::prelude::*;
use gasworks_runtime::{CarryOver, Event, EventKind, Library};

use crate::Actor;
use crate::actor_world::Shared;
use crate::ties::Ties;

/// One of the runtime's events, with its entities. They come in the order that they happened.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorMessage {
    /// To whom it happened. The entity may have been despawned since. `None` for an actor that had no entity.
    pub entity: Option<Entity>,
    /// The other party, if it has one: the source of an effect, a cue or a gameplay event, the other side of a reaction,
    /// or whom a projectile struck.
    pub other: Option<Entity>,
    /// What happened.
    pub event: Event,
    /// The library that the event's ids belong to. Around a reload, that is not the one that is playing.
    pub library: Library,
}

impl ActorMessage {
    pub(crate) fn new(event: Event, library: &Library, ties: &Ties) -> Self {
        let other = match &event.kind {
            EventKind::Executed { source, .. }
            | EventKind::Applied { source, .. }
            | EventKind::Refused { source, .. }
            | EventKind::Cue { source, .. }
            | EventKind::Sent { source, .. } => Some(*source),
            EventKind::CuePlayed { parameters, .. } => Some(parameters.source),
            EventKind::Reacted { other, .. } => *other,
            EventKind::Struck { target, .. } => Some(*target),
            _ => None,
        };
        let (entity, other) = (ties.entity(event.actor), other.and_then(|other| ties.entity(other)));
        Self { entity, other, event, library: library.clone() }
    }
}

/// A library has started to play. After a reload, make specs again, and read tags and effects afresh.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LibraryLoaded {
    /// Whether it replaces another.
    pub is_reload: bool,
    /// What the new library has no place for. It is logged too.
    pub carry_over: CarryOver,
}

pub(crate) fn publish(
    mut shared: ResMut<Shared>,
    mut events: MessageWriter<ActorMessage>,
    mut loads: MessageWriter<LibraryLoaded>,
    mut commands: Commands,
) {
    let actors = &mut shared.0;
    actors.collect_events();
    events.write_batch(actors.unsent_events.drain(..));
    loads.write_batch(actors.unsent_loads.drain(..));
    for entity in actors.ties.take_bereft() {
        commands.queue(move |world: &mut World| {
            // It may have been given a new actor in the meantime.
            if !world.resource::<Shared>().0.ties.knows(entity)
                && let Ok(mut entity) = world.get_entity_mut(entity)
            {
                entity.remove::<Actor>();
            }
        });
    }
}
