//! Actors that chase, flee or strafe by themselves.
//!
//! All choose together, at fixed times, a step that lasts until the next. Each avoids the places where the others' steps
//! end, which is what keeps a pack from piling up.

use std::collections::BTreeMap;

use gasworks_schemas::assets::Movement;

use super::bodies::{Bodies, can_be_found};
use super::body::Errand;
use super::grid::Patch;
use super::plane::{ALONG_X, Point, along, dot, length, minus, scaled, stretch, turned, way};
use super::walls::Walls;
use crate::{ActorId, Micros, View};

const INTERVAL: u64 = 100_000;
/// A chaser stops this far from its enemy, where their bodies touch. A strafer comes no nearer.
const CLOSE: f64 = 1.0;
/// One that flees stops this far away.
const SAFE: f64 = 10.0;
/// How near to another body a step may end.
const SPACING: f64 = 0.9;
/// What is tried in a crowd, in order: degrees off the way, and the share of the step.
const DETOURS: [(f64, f64); 8] =
    [(0.0, 1.0), (40.0, 1.0), (-40.0, 1.0), (75.0, 1.0), (-75.0, 1.0), (85.0, 1.0), (-85.0, 1.0), (0.0, 0.4)];
/// A step that is shorter, or that gains less, is not worth taking.
const SHORTEST: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub(super) struct Roaming {
    /// Each with the way that it strafes: 1 is from +x towards +y, and -1 the other.
    roamers: BTreeMap<ActorId, f64>,
    next: Micros,
}

/// One that is choosing its step.
struct Roamer {
    actor: ActorId,
    moves: Movement,
    here: Point,
    /// How far it gets until the next choice.
    reach: f64,
    enemy: ActorId,
    enemy_at: Point,
}

impl Roaming {
    pub fn add(&mut self, actor: ActorId) {
        self.roamers.insert(actor, 1.0);
    }

    pub fn next_due(&self) -> Option<Micros> {
        if self.roamers.is_empty() { None } else { Some(self.next) }
    }

    /// Between the fixed times, only those that were disturbed choose again.
    pub fn advance(&mut self, world: &View, bodies: &mut Bodies, walls: &Walls, work: &mut u64) {
        let now = world.now();
        let mut due: Vec<ActorId> = if self.next <= now {
            self.next = Micros::new(now.get() - now.get() % INTERVAL) + Micros::new(INTERVAL);
            self.roamers.retain(|actor, _| world.contains(*actor));
            self.roamers.keys().copied().collect()
        } else {
            bodies.unplanned().collect()
        };
        due.retain(|actor| bodies.get(*actor).is_some_and(|body| body.roams()));
        let mut roamers = Vec::new();
        for actor in due {
            *work += 8 + walls.work();
            match self.look_around(world, bodies, actor, work) {
                Some(roamer) => roamers.push(roamer),
                None => take_step(bodies, walls, actor, None, now),
            }
        }
        // Those in front go first, and make room.
        let rank = |roamer: &Roamer| {
            let distance = length(minus(roamer.here, roamer.enemy_at));
            if roamer.moves == Movement::Flee { -distance } else { distance }
        };
        roamers.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        for roamer in roamers {
            let wish = self.wish(world, &roamer, walls);
            let goal = wish.and_then(|step| self.through_crowd(world, bodies, &roamer, step, work));
            take_step(bodies, walls, roamer.actor, goal, now);
            if goal.is_none() && roamer.reach > 0.0 {
                bodies.turn(roamer.actor, roamer.enemy_at, now);
            }
        }
    }

    /// `None` if it has no enemy.
    fn look_around(
        &self,
        world: &View,
        bodies: &mut Bodies,
        actor: ActorId,
        work: &mut u64,
    ) -> Option<Roamer> {
        let now = world.now();
        let here = bodies.get(actor)?.position(now);
        let enemy = bodies.nearest_enemy(world, actor, here, work)?;
        let body = bodies.get(actor)?;
        let reach = body.speed * (self.next - now).seconds();
        Some(Roamer {
            actor,
            moves: body.moves,
            here,
            reach,
            enemy,
            enemy_at: bodies.get(enemy)?.position(now),
        })
    }

    /// The heading and length of the step that it would take alone.
    fn wish(&mut self, world: &View, roamer: &Roamer, walls: &Walls) -> Option<(Point, f64)> {
        let (towards, distance) = way(roamer.here, roamer.enemy_at).unwrap_or((ALONG_X, 0.0));
        let away = scaled(towards, -1.0);
        let stretch = stretch(world.library().shared().distance, towards);
        let (heading, most) = match roamer.moves {
            Movement::Stand => return None,
            Movement::Chase => (towards, distance - CLOSE / stretch),
            Movement::Flee => (away, SAFE / stretch - distance),
            Movement::Strafe if distance < CLOSE - SHORTEST => (away, CLOSE - distance),
            Movement::Strafe => {
                // Along a chord, so that the circle keeps its size.
                let chord = roamer.reach.min(distance);
                let angle = libm::acos(chord / (2.0 * distance));
                let sense = self.roamers.get_mut(&roamer.actor)?;
                let heading = turned(towards, -*sense * angle);
                if walls
                    .first(roamer.here, heading, SHORTEST)
                    .is_some_and(|stop| dot(stop.normal, heading) < -0.5)
                {
                    *sense = -*sense;
                }
                (turned(towards, -*sense * angle), chord)
            }
        };
        let length = most.min(roamer.reach);
        (length > SHORTEST).then_some((heading, length))
    }

    /// Where the first detour ends that there is room for.
    fn through_crowd(
        &self,
        world: &View,
        bodies: &Bodies,
        roamer: &Roamer,
        (heading, step): (Point, f64),
        work: &mut u64,
    ) -> Option<Point> {
        let mut near = bodies.within(Patch::around(roamer.here, step + SPACING), None, work);
        // One that never makes way would hold a pack up for good.
        near.retain(|other| {
            ![roamer.actor, roamer.enemy].contains(other)
                && self.roamers.contains_key(other)
                && can_be_found(world, *other)
        });
        let others: Vec<Point> =
            near.into_iter().filter_map(|other| Some(bodies.get(other)?.position(self.next))).collect();
        let gains = |point: Point, from: Point| length(minus(point, from)) - length(minus(roamer.here, from));
        // One that is too near already may step away.
        let has_room = |goal: Point| {
            others
                .iter()
                .all(|other| length(minus(goal, *other)) >= SPACING || gains(goal, *other) > SHORTEST)
        };
        // Without this, those at the back of a pack would never come to rest.
        let helps = |goal: Point| match roamer.moves {
            Movement::Chase => gains(goal, roamer.enemy_at) < 0.0,
            _ => true,
        };
        DETOURS
            .into_iter()
            .map(|(degrees, share)| along(roamer.here, turned(heading, degrees.to_radians()), step * share))
            .find(|goal| helps(*goal) && has_room(*goal))
    }
}

/// With no goal, it stands.
fn take_step(bodies: &mut Bodies, walls: &Walls, actor: ActorId, goal: Option<Point>, now: Micros) {
    if goal.is_some() || bodies.get(actor).is_some_and(|body| body.errand.is_some()) {
        bodies.plan(actor, walls, now, |body| body.errand = goal.map(Errand::Roam));
    }
}
