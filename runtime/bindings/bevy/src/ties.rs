//! Which entity has which actor.

use std::collections::HashMap;

use bevy_ecs::entity::{Entity, EntityHashMap};
use gasworks_runtime::{ActorId, View};

use crate::{Actor, Error};

#[derive(Default)]
pub(crate) struct Ties {
    actors: EntityHashMap<ActorId>,
    /// It also holds the departed.
    entities: HashMap<ActorId, Entity>,
    /// Despawned actors that may still have events to come.
    departed: Vec<ActorId>,
    waiting: EntityHashMap<Waiting>,
    turns: u64,
    /// Entities that have lost their actor, and so must lose their component.
    bereft: Vec<Entity>,
}

struct Waiting {
    /// Spawn order decides ids and dice, so it must not depend on a map's order.
    turn: u64,
    actor: Actor,
    why: Error,
}

impl Ties {
    pub fn actor(&self, entity: Entity) -> Result<ActorId, Error> {
        self.actors.get(&entity).copied().ok_or_else(|| {
            self.waiting.get(&entity).map_or(Error::NoActor(entity), |waiting| waiting.why.clone())
        })
    }

    /// For a departed actor too.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    pub fn knows(&self, entity: Entity) -> bool {
        self.actors.contains_key(&entity) || self.waiting.contains_key(&entity)
    }

    pub fn tie(&mut self, entity: Entity, actor: ActorId) -> Result<(), Error> {
        if let Some(other) = self.entity(actor) {
            return Err(Error::AlreadyTied(actor, other));
        }
        self.actors.insert(entity, actor);
        self.entities.insert(actor, entity);
        Ok(())
    }

    pub fn wait(&mut self, entity: Entity, actor: Actor, why: Error) {
        self.turns += 1;
        self.waiting.insert(entity, Waiting { turn: self.turns, actor, why });
    }

    /// In the order that they came.
    pub fn take_waiting(&mut self) -> impl Iterator<Item = (Entity, Actor)> + use<> {
        let mut waiting: Vec<_> = self.waiting.drain().collect();
        waiting.sort_unstable_by_key(|(_, waiting)| waiting.turn);
        waiting.into_iter().map(|(entity, waiting)| (entity, waiting.actor))
    }

    /// The entity has lost its component.
    pub fn untie(&mut self, entity: Entity) -> Option<ActorId> {
        self.waiting.remove(&entity);
        self.actors.remove(&entity).inspect(|actor| self.departed.push(*actor))
    }

    /// The actor has left the world, whether or not its entity asked for that.
    pub fn note_despawn(&mut self, actor: ActorId) {
        if let Some(entity) = self.entity(actor).filter(|entity| self.actors.get(entity) == Some(&actor)) {
            self.untie(entity);
            self.bereft.push(entity);
        }
    }

    pub fn untie_all(&mut self) {
        let first = self.bereft.len();
        self.bereft.extend(self.actors.drain().map(|(entity, _)| entity));
        self.bereft[first..].sort_unstable();
        self.entities.clear();
        self.departed.clear();
    }

    /// Call it when no events are waiting. A projectile flies on without its owner, and its events are the owner's.
    pub fn forget_departed(&mut self, world: &View) {
        for actor in self.departed.extract_if(.., |actor| world.projectiles(*actor).next().is_none()) {
            self.entities.remove(&actor);
        }
    }

    pub fn take_bereft(&mut self) -> impl Iterator<Item = Entity> {
        self.bereft.drain(..)
    }
}
