//! A game with places. Each is worked out from the world's time, so the size of frames never shows.

use std::collections::BTreeMap;

use gasworks_runtime::*;

pub type Point = [f64; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    from: Point,
    since: Micros,
    facing: Point,
    pub motion: Option<Motion>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flatland {
    /// An actor that is not here stands where its id puts it.
    pub bodies: BTreeMap<ActorId, Body>,
    pub spawns: Vec<SpawnInfo>,
    /// For each query, how long ago its player was seeing.
    pub lags: Vec<Micros>,
    pub unplaced: Option<ActorId>,
}

impl Flatland {
    /// As it is now.
    fn body(&self, world: &View, actor: ActorId) -> Body {
        let now = world.now();
        let Some(body) = self.bodies.get(&actor) else {
            let number = actor.to_bits() % 7;
            let from = [number as f64, (number % 3) as f64, 0.0];
            return Body { from, since: now, facing: [1.0, 0.0, 0.0], motion: None };
        };
        let from = body.motion.map_or(body.from, |own| own.moved(body.from, (now - body.since).seconds()));
        Body { from, since: now, ..*body }
    }

    pub fn position(&self, world: &View, actor: ActorId) -> Point {
        self.body(world, actor).from
    }

    pub fn put(&mut self, world: &View, actor: ActorId, x: f64) {
        self.teleport(world, actor, [x, 0.0, 0.0]);
    }

    pub fn motion(&self, actor: ActorId) -> Option<Motion> {
        self.bodies.get(&actor)?.motion
    }
}

impl Host for Flatland {
    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        let body = self.body(world, actor);
        (self.unplaced != Some(actor)).then(|| Placement::new(body.from, body.facing))
    }

    fn turn_to(&mut self, world: &View, actor: ActorId, aim: &Targets) {
        let body = self.body(world, actor);
        if let Some(to) = aim.point().or(aim.actors().first().map(|target| self.position(world, *target))) {
            self.bodies
                .insert(actor, Body { facing: [0, 1, 2].map(|axis| to[axis] - body.from[axis]), ..body });
        }
    }

    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {
        self.bodies.insert(actor, Body { motion: motion.copied(), ..self.body(world, actor) });
    }

    fn teleport(&mut self, world: &View, actor: ActorId, to: Point) {
        self.bodies.insert(actor, Body { from: to, ..self.body(world, actor) });
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        self.spawns.push(*spawn);
        if let Some(point) = spawn.point {
            self.teleport(world, spawn.actor, point);
        }
    }

    /// Every other one has curved, and the rest have flown straight.
    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<Point> {
        projectile.to_bits()[1].is_multiple_of(2).then(|| [world.now().seconds() % 5.0, 1.0, 0.0])
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.lags.push(world.now() - query.seen_at);
        let middle = match query.shape {
            Shape::Radius => self.position(world, query.owner),
            Shape::Point => query.aim.point()?,
            _ => return None,
        };
        let is_near =
            |actor: &ActorId| query.distance.between(middle, self.position(world, *actor)) <= query.radius;
        Some(world.actors().filter(is_near).take(6).collect())
    }
}
