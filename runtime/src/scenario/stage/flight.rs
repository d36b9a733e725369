//! One projectile on the stage.

use std::collections::BTreeSet;

use super::Stage;
use super::bodies::{Bodies, Filed, can_be_found};
use super::grid::Patch;
use super::leg::Leg;
use super::plane::{ALONG_X, Point, in_space, on_stage, scaled, way};
use super::teams::{Shelf, Team};
use super::walls::Walls;
use crate::{ActorId, Hit, Micros, ProjectileHandle, ProjectileInfo, View};
use gasworks_schemas::assets::Side;

/// How often one that homes turns.
const TURN_INTERVAL: Micros = Micros::new(10_000);
/// So that those which launch each other as they end let time pass.
const SHORTEST_FLIGHT: Micros = Micros::new(1000);

/// A projectile in the air.
#[derive(Clone, Debug)]
pub struct Flight {
    projectile: ProjectileHandle,
    /// Its place in the order of launching.
    pub(super) number: u64,
    leg: Leg,
    reach: f64,
    launched: Micros,
    expires: Micros,
    follows: Option<ActorId>,
    /// Whom it left from, and those that it has touched.
    passed: BTreeSet<ActorId>,
    spares_allies: bool,
    /// The team that it flies through, as of its last look.
    pub(super) spared: Team,
    /// Counts its legs, so that a contact that was foreseen for an earlier one is known.
    pub(super) version: u64,
    /// Until when its patch covers it.
    horizon: Micros,
    pub(super) shelf: Option<Shelf>,
    /// When it next needs a look.
    pub(super) due: Micros,
}

/// What has become of a flight that was due.
pub(super) enum Progress {
    Flies,
    /// It is at its end, but not yet to be ended.
    Waits,
    /// It has met a wall, or reached its aim.
    Ends,
    /// The world has ended it.
    Gone,
}

/// The leg ends at the first wall.
fn leg_within(walls: &Walls, from: Point, (heading, length): (Point, f64), speed: f64, now: Micros) -> Leg {
    Leg::new(
        from,
        heading,
        speed,
        walls.first(from, heading, length).map_or(length, |stop| stop.distance),
        now,
    )
}

impl Flight {
    /// Its handle.
    pub fn projectile(&self) -> ProjectileHandle {
        self.projectile
    }

    /// Where it is at a time. For one that homes, that is as if it had never turned.
    pub fn position(&self, at: Micros) -> Point {
        self.leg.position(at)
    }

    /// Which way it flies now, with a length of 1.
    pub fn heading(&self) -> Point {
        self.leg.heading
    }

    pub(super) fn new(world: &View, info: &ProjectileInfo<'_>, number: u64, walls: &Walls) -> Self {
        let now = world.now();
        let follows = info.homing();
        let length = info.stops_after().filter(|_| follows.is_none()).unwrap_or(f64::INFINITY);
        let origin = info.origin().map(on_stage).unwrap_or_default();
        let start = info.flying.start.unwrap_or_else(|| world.carrier(info.owner));
        Self {
            projectile: info.handle(),
            number,
            leg: leg_within(walls, origin, (on_stage(info.direction()), length), info.speed(), now),
            reach: info.radius().max(0.0) + Stage::BODY_RADIUS,
            launched: now,
            expires: info.ends(),
            follows,
            passed: BTreeSet::from([start]),
            spares_allies: info.flying.rules.side == Side::Enemies,
            spared: None,
            version: 0,
            horizon: now,
            shelf: None,
            due: now,
        }
    }

    /// Goes on to its next stretch.
    pub(super) fn advance(&mut self, world: &View, bodies: &Bodies, walls: &Walls) -> Progress {
        let now = world.now();
        if now >= self.expires || world.in_flight(self.projectile).is_none() {
            return Progress::Gone;
        }
        if now >= self.leg.until {
            self.due = (self.launched + SHORTEST_FLIGHT).min(self.expires);
            return if self.due > now { Progress::Waits } else { Progress::Ends };
        }
        self.horizon = match self.follows {
            Some(aim) => {
                // It leaves the way that its fan sends it.
                if now >= self.horizon && now > self.launched {
                    self.turn_to(world, aim, bodies, walls);
                }
                let turns = (now - self.launched).get() / TURN_INTERVAL.get() + 1;
                self.leg.until.min(self.launched + Micros::new(turns * TURN_INTERVAL.get()))
            }
            None => self.leg.horizon(now),
        };
        self.horizon = self.horizon.min(self.expires);
        self.due = self.horizon;
        if self.spares_allies {
            self.spared = bodies.filed(self.projectile.actor).and_then(|owner| owner.team);
        }
        Progress::Flies
    }

    /// If it cannot hit its aim, it flies to where that is, and ends.
    fn turn_to(&mut self, world: &View, aim: ActorId, bodies: &Bodies, walls: &Walls) {
        let now = world.now();
        let Some(body) = bodies.get(world.carrier(aim)) else { return };
        let here = self.position(now);
        let (heading, distance) = way(here, body.position(now)).unwrap_or((ALONG_X, 0.0));
        let can_hit = can_be_found(world, aim) && !self.passed.contains(&aim);
        let length = if can_hit { f64::INFINITY } else { distance };
        self.leg = leg_within(walls, here, (heading, length), self.leg.speed, now);
        self.version += 1;
    }

    /// All that it can touch before its horizon.
    pub(super) fn sweep(&self, now: Micros) -> Patch {
        self.leg.patch(now, self.horizon, self.reach)
    }

    pub(super) fn follows(&self) -> Option<ActorId> {
        self.follows
    }

    /// When it touches a body, if that is before either's horizon.
    pub(super) fn contact(&self, actor: ActorId, filed: &Filed, now: Micros) -> Option<Micros> {
        if self.follows.is_some_and(|aim| aim != actor) || self.passed.contains(&actor) {
            return None;
        }
        self.leg
            .contact(filed.body.leg(), self.reach, now)
            .filter(|at| *at <= self.horizon.min(filed.horizon))
    }

    /// `None` if it has touched that actor before.
    pub(super) fn touch(&mut self, actor: ActorId, now: Micros) -> Option<Hit> {
        let hit = Hit::new(in_space(self.position(now)), in_space(scaled(self.leg.heading, -1.0)), 0);
        self.passed.insert(actor).then_some(hit)
    }
}
