//! Turning events into messages, and keeping entities in step with the actors that come and go.

use bevy_ecs::prelude::*;
use gasworks_runtime::net::Notice;
use gasworks_runtime::{ActorId, CarryOver, Event, EventKind, Library, Warning};

use crate::actor_world::Shared;
use crate::ties::Ties;
use crate::{Actor, ActorWorld, DespawnWithActor, Duty, Owned};

const MOST_LOGGED: usize = 100;

/// One of the runtime's events, with its entities. They come in the order that they happened.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ActorMessage {
    /// To whom it happened. The entity may have been despawned since. `None` for an actor that had no entity.
    pub entity: Option<Entity>,
    /// The other party, if it has one: the source of an effect, a cue or a gameplay event, the other side of a reaction,
    /// whom a projectile struck, or who is linked.
    pub other: Option<Entity>,
    /// What happened.
    pub event: Event,
    /// The library that the event's ids belong to. Around a reload, that is not the one that is playing.
    pub library: Library,
}

impl ActorMessage {
    fn new(event: Event, library: Library, ties: &Ties) -> Self {
        let other = match &event.kind {
            EventKind::Executed { source, .. }
            | EventKind::Applied { source, .. }
            | EventKind::Refused { source, .. }
            | EventKind::Cue { source, .. }
            | EventKind::Sent { source, .. } => Some(*source),
            EventKind::CuePlayed { parameters, .. } => Some(parameters.source),
            EventKind::Reacted { other, .. } => *other,
            EventKind::Struck { target, .. } => Some(*target),
            EventKind::LinkChanged { other, .. } => Some(*other),
            _ => None,
        };
        let (entity, other) = (ties.entity(event.actor), other.and_then(|other| ties.entity(other)));
        Self { entity, other, event, library }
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

/// On a server: a client has joined, left, been refused or had an input rejected.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct ServerNotice(pub Notice);

/// What waits for the next `publish`.
#[derive(Default)]
pub(crate) struct Outbox {
    pub loads: Vec<LibraryLoaded>,
    /// Taken from the world, and not yet given their entities.
    events: Vec<(Event, Library)>,
    messages: Vec<ActorMessage>,
    /// Each is logged once, since one in a tick would come again and again.
    logged_faults: Vec<Warning>,
}

impl Outbox {
    fn log(&mut self, fault: &Warning, library: &Library) {
        if self.logged_faults.len() < MOST_LOGGED && !self.logged_faults.contains(fault) {
            log::warn!("{}", fault.describe(library));
            self.logged_faults.push(fault.clone());
        }
    }
}

impl ActorWorld {
    pub(crate) fn take_events(&mut self) {
        let Ok(library) = self.library().cloned() else { return };
        let own = self.world.iter_mut().flat_map(|world| world.drain_events());
        let clients = self.seat.iter_mut().flat_map(|seat| &mut seat.client);
        let events = own.chain(clients.flat_map(|client| client.drain_events()));
        self.outbox.events.extend(events.map(|event| (event, library.clone())));
    }

    /// Without `commands` the world is about to end, so a newcomer gets no entity.
    pub(crate) fn address_events(&mut self, mut commands: Option<&mut Commands>) {
        self.take_events();
        let mut events = std::mem::take(&mut self.outbox.events);
        let mut has_departures = false;
        for (event, library) in events.drain(..) {
            match (&event.kind, &mut commands) {
                (EventKind::Spawned, Some(commands)) => self.welcome(event.actor, commands),
                (EventKind::Despawned, _) => {
                    self.ties.note_despawn(event.actor);
                    has_departures = true;
                }
                (EventKind::Warning(fault), _) => self.outbox.log(fault, &library),
                _ => {}
            }
            self.outbox.messages.push(ActorMessage::new(event, library, &self.ties));
        }
        self.outbox.events = events;
        let (Some(world), stage, ties) = self.parts() else { return };
        ties.forget_departed(world);
        if let Some(stage) = stage.filter(|_| has_departures) {
            stage.bodies.forget_departed(world);
        }
    }

    /// Gives an entity to an actor that content has spawned, or that a client has been sent.
    fn welcome(&mut self, actor: ActorId, commands: &mut Commands) {
        if self.ties.holder(actor).is_some() {
            return;
        }
        let is_client = self.seat.is_some();
        // It may be back in sight, and its old place says nothing now. A spawn has just been given one.
        if let (Some(world), Some(stage), _) = self.parts()
            && is_client
            && world.maker(actor).is_none()
        {
            stage.bodies.forget(actor);
        }
        if is_client && let Some((entity, wanted, pose)) = self.ties.take_claimant(actor) {
            return self.admit(entity, wanted, pose);
        }
        let (Some(world), stage, ties) = self.parts() else { return };
        let is_wanted = match stage {
            Some(stage) if world.maker(actor).is_some() => stage.bodies.space.does(Duty::Spawns),
            _ => is_client,
        };
        if is_wanted {
            ties.tie_made(commands.spawn_empty().queue(fill).id(), actor);
        }
    }
}

/// All in one insertion, so that an observer of `Actor` finds the rest.
fn fill(mut entity: EntityWorldMut<'_>) {
    let actors = &entity.resource::<Shared>().0;
    let (Ok(world), Ok(actor)) = (actors.world(), actors.actor(entity.id())) else {
        return entity.despawn();
    };
    let parts = (Actor::of(world, actor), DespawnWithActor);
    match actors.hosts.stage.as_ref().and_then(|stage| stage.bodies.transform(world, actor)) {
        Some(transform) => entity.insert((parts, transform)),
        None => entity.insert(parts),
    };
}

fn bereave(entity: Entity, world: &mut World) {
    // It may have been given a new actor in the meantime.
    if !world.resource::<Shared>().0.ties.knows(entity)
        && let Ok(mut entity) = world.get_entity_mut(entity)
    {
        if entity.contains::<DespawnWithActor>() {
            entity.despawn();
        } else {
            entity.remove::<(Actor, Owned)>();
        }
    }
}

pub(crate) fn publish(
    mut shared: ResMut<Shared>,
    mut events: MessageWriter<ActorMessage>,
    mut loads: MessageWriter<LibraryLoaded>,
    mut notices: MessageWriter<ServerNotice>,
    mut commands: Commands,
) {
    let actors = &mut shared.0;
    actors.address_events(Some(&mut commands));
    events.write_batch(actors.outbox.messages.drain(..));
    loads.write_batch(actors.outbox.loads.drain(..));
    if let Some(server) = &mut actors.server {
        notices.write_batch(std::iter::from_fn(|| server.poll_notice().map(ServerNotice)));
    }
    for entity in actors.ties.take_bereft() {
        commands.queue(move |world: &mut World| bereave(entity, world));
    }
    if let (Some(world), Some(stage), _) = actors.parts() {
        stage.flights.publish(world, stage.bodies.space, &mut commands);
    }
}
