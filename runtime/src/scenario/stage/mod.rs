//! The flat world in which a scenario's actors stand. It does a game's part: it knows places, moves bodies, answers
//! targeting and flies projectiles.
//!
//! It changes only at times that it or the world chose, never at the end of a frame.

mod bodies;
mod body;
mod flight;
mod flights;
mod grid;
mod hosts;
mod leg;
mod plane;
mod roaming;
mod sight;
mod teams;
mod walls;

use crate::Area;
use std::collections::BTreeMap;

use gasworks_schemas::assets::Movement;

use crate::{ActorId, Event, EventKind, Hit, Micros, ProjectileHandle, SpawnInfo, TargetQuery};
use crate::{Targets, TemplateId, View};
use bodies::Bodies;
use body::{Body, Errand};
use flights::Flights;
use plane::{ALONG_X, heading_of};
use roaming::Roaming;
use sight::Sight;
use walls::Walls;

pub use flight::Flight;
pub(super) use hosts::{Grounded, Staged};
pub use plane::{Point, in_space, on_stage};

/// What the stage has to tell the world.
pub(super) enum Call {
    Hit(ProjectileHandle, ActorId, Hit),
    End(ProjectileHandle),
    Block(ActorId),
}

/// How a scenario's actor comes onto the stage.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub position: Point,
    /// In degrees.
    pub facing: f64,
    pub moves: Movement,
}

/// Where a scenario's actors stand, and what flies between them.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    now: Micros,
    /// How far back places are remembered.
    memory: Micros,
    walls: Walls,
    bodies: Bodies,
    roaming: Roaming,
    flights: Flights,
    /// By living owner.
    areas: BTreeMap<ActorId, (Micros, Area)>,
    latest_area: Option<(Micros, Area)>,
    /// Every spawn so far, in order, with its number among those of its template.
    spawns: Vec<(ActorId, TemplateId, u32)>,
    spawn_counts: BTreeMap<TemplateId, u32>,
    work: u64,
}

impl Stage {
    /// How far an actor reaches from its middle, for projectiles. Shapes test the middle alone.
    pub const BODY_RADIUS: f64 = 0.5;
    /// In units a second, for an actor to which the project's `speed` gives none.
    pub const DEFAULT_SPEED: f64 = 4.0;

    /// Where an actor stands, or last stood; `None` for an item.
    pub fn position(&self, actor: ActorId) -> Option<Point> {
        Some(self.bodies.get(actor)?.position(self.now))
    }

    /// Which way an actor faces, in degrees from 0 to 360: 0 is towards +x, and 90 towards +y.
    pub fn facing(&self, actor: ActorId) -> Option<f64> {
        let (x, y) = self.bodies.get(actor)?.pose(self.now).facing(self.now);
        Some((libm::atan2(y, x).to_degrees() + 360.0) % 360.0)
    }

    /// Where a `Walk` step is taking an actor.
    pub fn destination(&self, actor: ActorId) -> Option<Point> {
        if let Errand::Walk(to) = self.bodies.get(actor)?.errand? { Some(to) } else { None }
    }

    /// Each from one point to another.
    pub fn walls(&self) -> &[(Point, Point)] {
        self.walls.all()
    }

    /// How far something gets that goes straight from one point towards another.
    pub fn up_to_a_wall(&self, from: Point, to: Point) -> Point {
        let Some((heading, far)) = plane::way(from, to) else { return to };
        self.walls.first(from, heading, far).map_or(to, |stop| plane::along(from, heading, stop.distance))
    }

    /// The projectiles in the air, in no particular order.
    pub fn flights(&self) -> &[Flight] {
        self.flights.all()
    }

    /// The shape that was last looked in, and when.
    pub fn latest_area(&self) -> Option<(Micros, Area)> {
        self.latest_area
    }

    /// The shape that each living actor last looked in, and when.
    pub fn areas(&self) -> impl Iterator<Item = (Micros, ActorId, Area)> {
        self.areas.iter().map(|(owner, (at, area))| (*at, *owner, *area))
    }

    /// Where a query would look.
    pub fn area(&self, query: &TargetQuery<'_>) -> Area {
        let aimed = query.aim.point().map(on_stage).or_else(|| self.position(query.aim.first()?));
        Area::new(query, in_space(self.position(query.owner).unwrap_or_default()), aimed.map(in_space))
    }

    pub(super) fn new(walls: &[(Point, Point)], memory: Micros) -> Self {
        Self { walls: Walls::new(walls), memory, ..Self::default() }
    }

    /// All that it has done so far, in the units of the world's fuel.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Grows whenever a body is put somewhere, turns, or changes its course.
    pub(super) fn changes(&self) -> u64 {
        self.bodies.changes()
    }

    pub(super) fn is_anyone_moving(&self) -> bool {
        self.bodies.next_due().is_some()
    }

    /// A spawn's template, and its number among those of that template.
    pub(super) fn spawn_number(&self, actor: ActorId) -> Option<(TemplateId, u32)> {
        let (_, template, number) = self.spawns[spawn_index(&self.spawns, actor)?];
        Some((template, number))
    }

    pub(super) fn add(&mut self, actor: ActorId, stance: Stance, is_targetable: bool) {
        let mut body = Body::new(stance.position, heading_of(stance.facing), self.now, self.memory);
        body.moves = stance.moves;
        self.bodies.add(actor, body, is_targetable, self.now);
        if stance.moves != Movement::Stand {
            self.roaming.add(actor);
        }
    }

    /// It faces the way that its maker does.
    fn add_spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        let maker = self.bodies.get(world.carrier(spawn.maker));
        let position = spawn.point.map(on_stage).or(maker.map(|maker| maker.position(self.now)));
        let facing = maker.map_or(ALONG_X, |maker| maker.pose(self.now).facing(self.now));
        let body = Body::new(position.unwrap_or_default(), facing, self.now, self.memory);
        self.bodies.sweep(world, |actor| spawn_index(&self.spawns, actor).is_some());
        self.bodies.add(spawn.actor, body, world.is_targetable(spawn.actor), self.now);
        let count = self.spawn_counts.entry(spawn.template).or_default();
        *count += 1;
        self.spawns.push((spawn.actor, spawn.template, *count));
        self.work += 4;
    }

    /// An item that had no place gets one, in which it lies while nobody holds it.
    pub(super) fn put(&mut self, world: &View, actor: ActorId, position: Point) {
        if self.bodies.get(actor).is_some() {
            self.bodies.put(actor, position, self.now);
        } else {
            self.add(
                actor,
                Stance { position, facing: 0.0, moves: Movement::Stand },
                world.is_targetable(actor),
            );
        }
    }

    pub(super) fn walk(&mut self, actor: ActorId, to: Point) {
        self.send(actor, Some(Errand::Walk(to)));
    }

    /// In degrees. With none, it stops.
    pub(super) fn steer(&mut self, actor: ActorId, heading: Option<f64>) {
        self.send(actor, heading.map(|degrees| Errand::Steer(heading_of(degrees))));
    }

    fn send(&mut self, actor: ActorId, errand: Option<Errand>) {
        if let Some(body) = self.bodies.disturb(actor) {
            body.errand = errand;
        }
    }

    /// An actor's life, team or speed may have changed.
    pub(super) fn notice(&mut self, world: &View, event: &Event) {
        self.bodies.notice(event.actor);
        if matches!(event.kind, EventKind::Despawned) {
            self.areas.remove(&event.actor);
        }
        // A speed may count an actor's spawns.
        if matches!(event.kind, EventKind::Spawned | EventKind::Despawned)
            && let Some(maker) = world.maker(event.actor)
        {
            self.bodies.notice(maker);
        }
    }

    fn sight<'a>(&'a self, world: &'a View) -> Sight<'a> {
        Sight { stage: self, world, seen_at: self.now, viewer: None }
    }

    fn find(&mut self, world: &View, query: &TargetQuery<'_>) -> Targets {
        let mut work = 0;
        let sight = Sight { seen_at: query.seen_at, viewer: Some(query.owner), ..self.sight(world) };
        let (area, targets) = sight.find(query, &mut work);
        self.work += work;
        self.latest_area = Some((self.now, area));
        if world.contains(query.owner) {
            self.areas.insert(query.owner, (self.now, area));
        }
        targets
    }

    pub(super) fn nearest_enemy(&mut self, world: &View, actor: ActorId) -> Option<ActorId> {
        let actor = world.carrier(actor);
        let from = self.position(actor)?;
        self.bodies.nearest_enemy(world, actor, from, &mut self.work)
    }

    /// When it next needs the clock to stop.
    pub(super) fn next_due(&self) -> Option<Micros> {
        [self.bodies.next_due(), self.roaming.next_due(), self.flights.next_due()].into_iter().flatten().min()
    }

    pub(super) fn set_clock(&mut self, now: Micros) {
        self.now = now;
    }

    /// Catches up with a settled world, and gives the next thing to tell it in this instant. Nobody roams until
    /// `is_set`, when all the actors are there.
    pub(super) fn next_call(&mut self, world: &View, is_set: bool) -> Option<Call> {
        let Self { walls, bodies, roaming, flights, work, .. } = self;
        for actor in bodies.refresh(world, work) {
            flights.change_sides(world, actor);
        }
        if is_set {
            roaming.advance(world, bodies, walls, work);
        }
        bodies.advance(walls, world.now(), work);
        flights.advance(world, bodies, walls, work);
        bodies.take_blocked().map(Call::Block).or_else(|| flights.next_call(world, bodies, walls, work))
    }

    /// After the world has been told of a projectile's hit or end.
    pub(super) fn drop_if_gone(&mut self, world: &View, projectile: ProjectileHandle) {
        self.flights.drop_if_gone(world, projectile);
    }
}

fn spawn_index(spawns: &[(ActorId, TemplateId, u32)], actor: ActorId) -> Option<usize> {
    spawns.binary_search_by_key(&actor, |(spawn, ..)| *spawn).ok()
}
