//! Does the game's part of the world's rules with Godot's nodes and physics: places, shapes, motion and flight.
//!
//! Everything here is in the content's units of length. Only [`Space`] and [`Spatial`] know Godot's.

mod body;
mod flight;
mod shapes;
mod space;
mod spatial;

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{ActorId, Hit, Micros, ProjectileHandle, View};
use glam::DVec3;
use godot::prelude::*;

pub use body::Body;
pub use flight::{Flight, sane};
pub use space::Space;
pub use spatial::Spatial;

/// So that pushes which start each other at a wall let time pass.
const MAX_BLOCKS: u32 = 8;

/// In units, or units a second. Godot's single precision is no use for more.
const VAST: f64 = 1e6;

/// What the stage has to tell the world.
#[derive(Clone, Copy)]
pub enum Report {
    Block(ActorId),
    Hit(ProjectileHandle, ActorId, Hit),
    End(ProjectileHandle),
}

/// Which nodes are the bodies of which actors.
#[derive(Default)]
pub struct Owners(BTreeSet<(i64, u64)>);

impl Owners {
    fn of(&self, node: InstanceId) -> impl Iterator<Item = ActorId> {
        self.0
            .range((node.to_i64(), 0)..=(node.to_i64(), u64::MAX))
            .map(|(_, actor)| ActorId::from_bits(*actor))
    }

    fn has(&self, node: InstanceId) -> bool {
        self.of(node).next().is_some()
    }
}

#[derive(Default)]
pub struct Stage {
    /// With those of despawned actors, where they last stood.
    pub bodies: BTreeMap<ActorId, Body>,
    pub owners: Owners,
    pub flights: BTreeMap<ProjectileHandle, Flight>,
}

/// The actor whose place it has: an item's holder, or else itself.
pub fn carrier(view: &View, actor: ActorId) -> ActorId {
    std::iter::successors(Some(actor), |item| view.holder(*item)).take(8).last().unwrap_or(actor)
}

impl Stage {
    /// Makes a node an actor's body. One that has a place already keeps its facing and its motion.
    pub fn attach(&mut self, actor: ActorId, node: &Spatial, turns: bool, space: &Space) {
        let body = self.bodies.entry(actor).or_insert_with(|| Body::new(DVec3::ZERO, node.forward()));
        (body.node, body.turns) = (Some(node.id()), turns);
        body.has_physics = node.has_physics();
        if node.is_in_tree() && node.position(space).is_finite() {
            body.position = node.position(space);
        }
        self.owners.0.insert((node.id().to_i64(), actor.to_bits()));
    }

    pub fn detach(&mut self, actor: ActorId) {
        if let Some(node) = self.bodies.get_mut(&actor).and_then(Body::retire) {
            self.owners.0.remove(&(node.to_i64(), actor.to_bits()));
        }
    }

    /// An actor's body, brought up to the present.
    pub fn body(&mut self, view: &View, actor: ActorId, space: &Space) -> Option<&mut Body> {
        let body = self.bodies.get_mut(&carrier(view, actor))?;
        body.catch_up(view.now(), space, &self.owners);
        Some(body)
    }

    pub fn position(&mut self, view: &View, actor: ActorId, space: &Space) -> Option<DVec3> {
        Some(self.body(view, actor, space)?.position)
    }

    /// Whether shapes and projectiles can find it. An item is never found.
    fn can_find(&self, view: &View, actor: ActorId) -> bool {
        view.is_targetable(actor)
            && view.holder(actor).is_none()
            && self.bodies.get(&actor).is_none_or(|body| body.is_present)
    }

    /// Whether no wall is between a point and an actor.
    pub fn is_in_sight(&self, from: DVec3, actor: ActorId, space: &Space) -> bool {
        let to = self.bodies.get(&actor).map(|body| body.position + body.lift(space));
        to.is_none_or(|to| space.first_wall(from, to, &self.owners).is_none())
    }

    /// Brings every body and every projectile's node up to the present, at the start and at the end of a frame.
    pub fn catch_up(&mut self, view: &View, space: &Space, keeps_trails: bool) {
        // The world knows a despawned actor for as long as its effects may ask where it stood.
        self.bodies.retain(|actor, body| body.node.is_some() || view.user_data(*actor).is_ok());
        for body in self.bodies.values_mut() {
            body.catch_up(view.now(), space, &self.owners);
            body.blocks = 0;
            if keeps_trails {
                body.extend_trail(view.now());
            }
        }
        self.flights.values().for_each(|flight| flight.show(view.now(), space));
    }

    /// The first thing that will happen by `until`, and when.
    pub fn next_report(&mut self, view: &View, space: &Space, until: Micros) -> Option<(Micros, Report)> {
        let (mut flights, now) = (std::mem::take(&mut self.flights), view.now());
        for (handle, flight) in &mut flights {
            flight.look_ahead(*handle, self, view, space, until);
        }
        self.flights = flights;
        let movers = self.bodies.iter_mut().filter(|(_, body)| body.blocks < MAX_BLOCKS);
        let blocks = movers.filter_map(|(actor, body)| {
            Some((body.next_block(now, until, space, &self.owners)?, Report::Block(*actor)))
        });
        let next = blocks.chain(self.flights.values().filter_map(Flight::next)).min_by_key(|(at, _)| *at)?;
        Some((next.0.max(now), next.1))
    }

    /// The world has come to the time of a report. Says whether that still holds.
    pub fn arrive(&mut self, report: Report, view: &View, space: &Space) -> bool {
        match report {
            Report::Block(actor) => {
                let body = self.bodies.get_mut(&actor);
                body.is_some_and(|body| body.take_block(view.now(), space, &self.owners))
            }
            Report::Hit(projectile, actor, hit) => {
                let Some(flight) = self.flights.get_mut(&projectile) else { return false };
                flight.pass(actor, view.now());
                let from = DVec3::from(hit.point) + flight.lift;
                // A body that stands against a thin wall reaches through it, but is not hit from the other side.
                self.can_find(view, actor) && self.is_in_sight(from, actor, space)
            }
            Report::End(projectile) => {
                self.flights.get_mut(&projectile).map(|flight| flight.stop(view.now())).is_some()
            }
        }
    }
}
