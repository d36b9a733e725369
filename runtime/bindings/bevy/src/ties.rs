//! Which entity has which actor.

use std::collections::HashMap;

use bevy_ecs::entity::{Entity, EntityHashMap, EntityHashSet};
use gasworks_runtime::{ActorId, View};

use crate::stage::Pose;
use crate::{Actor, Error};

#[derive(Default)]
pub(crate) struct Ties {
    actors: EntityHashMap<ActorId>,
    /// It also holds the departed.
    entities: HashMap<ActorId, Entity>,
    /// Despawned actors that may still have events to come.
    departed: Vec<ActorId>,
    /// The entities that the plugin made, which give way to one of the game's.
    made: EntityHashSet,
    waiting: EntityHashMap<Waiting>,
    turns: u64,
    /// Entities that have lost their actor, and so must lose their component.
    bereft: Vec<Entity>,
}

struct Waiting {
    /// Spawn order decides ids and dice, so it must not depend on a map's order.
    turn: u64,
    actor: Actor,
    pose: Option<Pose>,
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

    /// Unlike `entity`, not for a departed actor.
    pub fn holder(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).filter(|entity| self.actors.get(entity) == Some(&actor))
    }

    pub fn knows(&self, entity: Entity) -> bool {
        self.actors.contains_key(&entity) || self.waiting.contains_key(&entity)
    }

    pub fn tie(&mut self, entity: Entity, actor: ActorId) -> Result<(), Error> {
        match self.holder(actor).filter(|other| *other != entity) {
            Some(other) if self.made.contains(&other) => self.note_despawn(actor),
            Some(other) => return Err(Error::AlreadyTied(actor, other)),
            None => {}
        }
        self.join(entity, actor);
        Ok(())
    }

    /// For an actor that has no entity.
    pub fn tie_made(&mut self, entity: Entity, actor: ActorId) {
        self.made.insert(entity);
        self.join(entity, actor);
    }

    fn join(&mut self, entity: Entity, actor: ActorId) {
        let is_new = self.actors.insert(entity, actor).is_none();
        // On a client, an actor comes back into sight with the same id.
        if self.entities.insert(actor, entity).is_some() && is_new {
            self.departed.retain(|other| *other != actor);
        }
    }

    pub fn wait(&mut self, entity: Entity, actor: Actor, pose: Option<Pose>, why: Error) {
        self.turns += 1;
        self.waiting.insert(entity, Waiting { turn: self.turns, actor, pose, why });
    }

    pub fn move_waiting(&mut self, entity: Entity, pose: Option<Pose>) {
        if let Some(waiting) = self.waiting.get_mut(&entity) {
            waiting.pose = pose;
        }
    }

    /// The first entity that waits for this very actor.
    pub fn take_claimant(&mut self, actor: ActorId) -> Option<(Entity, Actor, Option<Pose>)> {
        let claimants = self.waiting.iter().filter(|(_, waiting)| waiting.actor.claim() == Some(actor));
        let entity = *claimants.min_by_key(|(_, waiting)| waiting.turn)?.0;
        self.waiting.remove(&entity).map(|waiting| (entity, waiting.actor, waiting.pose))
    }

    /// In the order that they came.
    pub fn take_waiting(&mut self) -> impl Iterator<Item = (Entity, Actor, Option<Pose>)> + use<> {
        let mut waiting: Vec<_> = self.waiting.drain().collect();
        waiting.sort_unstable_by_key(|(_, waiting)| waiting.turn);
        waiting.into_iter().map(|(entity, waiting)| (entity, waiting.actor, waiting.pose))
    }

    /// The entity has lost its component.
    pub fn untie(&mut self, entity: Entity) -> Option<ActorId> {
        self.waiting.remove(&entity);
        self.made.remove(&entity);
        self.actors.remove(&entity).inspect(|actor| self.departed.push(*actor))
    }

    /// The actor has left the world, whether or not its entity asked for that.
    pub fn note_despawn(&mut self, actor: ActorId) {
        if let Some(entity) = self.holder(actor) {
            self.untie(entity);
            self.bereft.push(entity);
        }
    }

    pub fn untie_all(&mut self) {
        let first = self.bereft.len();
        self.bereft.extend(self.actors.drain().map(|(entity, _)| entity));
        self.bereft[first..].sort_unstable();
        self.entities.clear();
        self.made.clear();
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
