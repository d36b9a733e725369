//! Does the game's part of the world's rules with Godot's nodes and physics: places, shapes, motion and flight.
//!
//! Everything here is in the content's units of length. Only [`Space`] and [`Spatial`] know Godot's.

mod body;
mod flight;
mod grid;
mod shapes;
mod space;
mod spatial;

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{ActorId, Hit, Micros, Motion, ProjectileHandle, View};
use glam::DVec3;
use godot::prelude::*;

pub use body::Body;
pub use flight::{Flight, sane};
use grid::Grid;
pub use space::{Frame, Space};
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
    grid: Grid,
    /// Those that may have moved since the grid was told.
    unfiled: BTreeSet<ActorId>,
    /// Those that effects move, and some that have stopped.
    movers: BTreeSet<ActorId>,
    survey: shapes::Survey,
    /// The flights that have to look ahead.
    unseen: BTreeSet<ProjectileHandle>,
    /// When each of the others will meet something. Some entries no longer hold.
    agenda: BTreeSet<(Micros, ProjectileHandle)>,
}

impl Stage {
    /// Gives an actor a place, unless it has one.
    pub fn add(&mut self, actor: ActorId, position: DVec3, facing: DVec3) -> &mut Body {
        self.unfiled.insert(actor);
        self.bodies.entry(actor).or_insert_with(|| Body::new(position, facing))
    }

    /// For an actor whose node is no longer under a body.
    pub fn remove(&mut self, actor: ActorId) {
        self.detach(actor);
        self.bodies.remove(&actor);
        self.grid.remove(actor);
    }

    pub fn launch(&mut self, projectile: ProjectileHandle, flight: Flight) {
        self.flights.entry(projectile).or_insert(flight);
        self.unseen.insert(projectile);
    }

    pub fn set_motion(&mut self, actor: ActorId, motion: Option<Motion>, now: Micros, space: &Space) {
        if let Some(body) = self.read(actor, now, space) {
            body.set_motion(motion, now);
            self.movers.extend(motion.map(|_| actor));
        }
    }

    /// Makes a node an actor's body. One that has a place already keeps its facing and its motion.
    pub fn attach(&mut self, actor: ActorId, node: &Spatial, turns: bool, space: &Space) {
        let body = self.add(actor, DVec3::ZERO, node.forward());
        let old = body.node.replace(node.id());
        body.turns = turns;
        (body.has_physics, body.is_collider) = (node.has_physics(), node.is_collision_object());
        if node.is_in_tree() && node.position(space).is_finite() {
            body.position = node.position(space);
        }
        if let Some(old) = old {
            self.owners.0.remove(&(old.to_i64(), actor.to_bits()));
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
        self.read(view.carrier(actor), view.now(), space)
    }

    fn read(&mut self, actor: ActorId, now: Micros, space: &Space) -> Option<&mut Body> {
        let body = self.bodies.get_mut(&actor)?;
        body.catch_up(now, space, &self.owners);
        self.unfiled.insert(actor);
        Some(body)
    }

    fn read_all(&mut self, now: Micros, space: &Space) {
        for (actor, body) in &mut self.bodies {
            body.catch_up(now, space, &self.owners);
            self.grid.put(*actor, body.position, space);
        }
        self.unfiled.clear();
    }

    /// Brings the grid up to date with the bodies.
    fn file(&mut self, space: &Space) {
        while let Some(actor) = self.unfiled.pop_first() {
            if let Some(body) = self.bodies.get(&actor) {
                self.grid.put(actor, body.position, space);
            }
        }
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
        let forgotten =
            self.bodies.extract_if(.., |actor, body| body.node.is_none() && view.user_data(*actor).is_err());
        forgotten.for_each(|(actor, _)| self.grid.remove(actor));
        self.movers.retain(|actor| self.bodies.get(actor).is_some_and(Body::is_moving));
        self.unseen.extend(self.flights.keys());
        self.agenda.clear();
        self.read_all(view.now(), space);
        for body in self.bodies.values_mut() {
            body.blocks = 0;
            if keeps_trails {
                body.extend_trail(view.now());
            }
        }
        self.flights.values().for_each(|flight| flight.show(view.now(), space));
    }

    /// The first thing that will happen by `until`, and when.
    pub fn next_report(&mut self, view: &View, space: &Space, until: Micros) -> Option<(Micros, Report)> {
        let (now, flight) = (view.now(), self.next_of_flights(view, space, until));
        let blocks = self.movers.iter().filter_map(|actor| {
            let body = self.bodies.get_mut(actor).filter(|body| body.blocks < MAX_BLOCKS)?;
            Some((body.next_block(now, until, space, &self.owners)?, Report::Block(*actor)))
        });
        let next = blocks.chain(flight).min_by_key(|(at, _)| *at)?;
        Some((next.0.max(now), next.1))
    }

    fn next_of_flights(&mut self, view: &View, space: &Space, until: Micros) -> Option<(Micros, Report)> {
        self.file(space);
        while let Some(projectile) = self.unseen.pop_first() {
            let Some(mut flight) = self.flights.remove(&projectile) else { continue };
            flight.look_ahead(projectile, self, view, space, until);
            self.agenda.extend(flight.next().map(|(at, _)| (at, projectile)));
            self.flights.insert(projectile, flight);
        }
        loop {
            let (at, projectile) = *self.agenda.first()?;
            let next = self.flights.get(&projectile).and_then(Flight::next);
            if next.is_some_and(|(own, _)| own == at) && view.projectile(projectile).is_ok() {
                return next;
            }
            self.agenda.pop_first();
        }
    }

    /// The world has come to the time of a report. Says whether that still holds.
    pub fn arrive(&mut self, report: Report, view: &View, space: &Space) -> bool {
        if let Report::Hit(projectile, ..) | Report::End(projectile) = report {
            self.unseen.insert(projectile);
        }
        match report {
            Report::Block(actor) => {
                self.unfiled.insert(actor);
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
