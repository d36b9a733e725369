//! One actor on the stage: where it is, where it was, and what moves it.

use std::collections::VecDeque;

use gasworks_schemas::assets::Movement;

use super::leg::Leg;
use super::plane::{Point, dot, on_stage, unit, way};
use super::walls::Walls;
use crate::{Micros, Motion};

/// What is this near to its goal has arrived.
const ARRIVED: f64 = 1e-9;

/// After so many blocks in one instant a body rests, so that pushes which start each other let time pass.
const MAX_BLOCKS: u32 = 8;
const REST: Micros = Micros::new(10_000);

/// Where a body wants to walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    /// Straight to a place. A wall ends it.
    Walk(Point),
    /// Along a heading, and along walls.
    Steer(Point),
    /// To a place that it chose itself, and along walls.
    Roam(Point),
}

/// A body's place and facing from one moment on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    since: Micros,
    pub leg: Leg,
    facing: Point,
    /// The way that it walks, which it faces again after the instant in which it turned to an aim.
    walking: Option<Point>,
}

impl Pose {
    pub fn facing(&self, at: Micros) -> Point {
        if at > self.since { self.walking.unwrap_or(self.facing) } else { self.facing }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Body {
    pose: Pose,
    /// Oldest first, as far back as `memory`.
    past: VecDeque<Pose>,
    memory: Micros,
    /// When it last turned to an aim.
    aimed_at: Option<Micros>,
    /// When it was last blocked, and how often then.
    blocks: (Micros, u32),
    pub errand: Option<Errand>,
    pub motion: Option<Motion>,
    pub moves: Movement,
    /// Kept up to date only while it [walks](Self::walks).
    pub speed: f64,
}

/// What a body's new leg came to.
#[derive(PartialEq, Eq)]
pub(super) enum Plan {
    Free,
    /// A wall has stopped its motion.
    Blocked,
}

impl Body {
    pub fn new(at: Point, facing: Point, now: Micros, memory: Micros) -> Self {
        Self {
            pose: Pose { since: now, leg: Leg::still(at, now), facing, walking: None },
            past: VecDeque::new(),
            memory,
            aimed_at: None,
            blocks: (now, 0),
            errand: None,
            motion: None,
            moves: Movement::Stand,
            speed: 0.0,
        }
    }

    pub fn leg(&self) -> &Leg {
        &self.pose.leg
    }

    /// The oldest that it remembers stands for all earlier times.
    pub fn pose(&self, at: Micros) -> &Pose {
        if at >= self.pose.since {
            return &self.pose;
        }
        let later = self.past.partition_point(|pose| pose.since <= at);
        self.past.get(later.saturating_sub(1)).unwrap_or(&self.pose)
    }

    pub fn position(&self, at: Micros) -> Point {
        self.pose(at).leg.position(at)
    }

    pub fn walks(&self) -> bool {
        self.errand.is_some() || self.moves != Movement::Stand
    }

    /// Whether it chooses its own way now.
    pub fn roams(&self) -> bool {
        self.moves != Movement::Stand
            && self.motion.is_none()
            && matches!(self.errand, None | Some(Errand::Roam(_)))
    }

    fn set_pose(&mut self, pose: Pose) {
        let old = std::mem::replace(&mut self.pose, pose);
        if self.memory > Micros::ZERO && old.since < pose.since {
            self.past.push_back(old);
            while self.past.get(1).is_some_and(|next| next.since + self.memory <= pose.since) {
                self.past.pop_front();
            }
        }
    }

    /// It stands there until it is planned again.
    pub fn put(&mut self, at: Point, now: Micros) {
        self.set_leg(Leg::still(at, now), None, now);
    }

    /// An aim that was taken in this instant wins over the way, so that a dash goes where it was aimed.
    fn set_leg(&mut self, leg: Leg, walking: Option<Point>, now: Micros) {
        let facing = match walking {
            Some(heading) if self.aimed_at != Some(now) => heading,
            _ => self.pose.facing(now),
        };
        self.set_pose(Pose { since: now, leg, facing, walking });
    }

    pub fn turn_to(&mut self, point: Point, now: Micros) {
        if let Some((facing, _)) = way(self.position(now), point) {
            self.aimed_at = Some(now);
            self.set_pose(Pose { since: now, facing, ..self.pose });
        }
    }

    /// Starts the next leg: that of its motion, or else of its errand.
    pub fn plan(&mut self, walls: &Walls, now: Micros) -> Plan {
        let here = self.position(now);
        match (self.motion, self.errand) {
            (Some(motion), _) => return self.follow(&motion, here, walls, now),
            (None, Some(errand)) => self.walk(errand, here, walls, now),
            (None, None) => self.put(here, now),
        }
        Plan::Free
    }

    fn follow(&mut self, motion: &Motion, here: Point, walls: &Walls, now: Micros) -> Plan {
        let course = match motion.goal {
            Some(goal) => way(here, on_stage(goal)),
            None => unit(on_stage(motion.direction)).map(|heading| (heading, f64::INFINITY)),
        };
        let Some((heading, length)) = course.filter(|(_, length)| *length > ARRIVED && motion.speed > 0.0)
        else {
            self.put(here, now);
            return Plan::Free;
        };
        let length = walls.first(here, heading, length).map_or(length, |stop| stop.distance);
        if length == 0.0 {
            self.put(here, now);
            self.blocks = (now, if self.blocks.0 == now { self.blocks.1 + 1 } else { 1 });
            if self.blocks.1 <= MAX_BLOCKS {
                return Plan::Blocked;
            }
            self.pose.leg.until = now + REST;
            return Plan::Free;
        }
        self.set_leg(Leg::new(here, heading, motion.speed, length, now), None, now);
        Plan::Free
    }

    fn walk(&mut self, errand: Errand, here: Point, walls: &Walls, now: Micros) {
        let (heading, length) = match errand {
            Errand::Steer(heading) => (heading, f64::INFINITY),
            Errand::Walk(to) | Errand::Roam(to) => match way(here, to) {
                Some(course) if course.1 > ARRIVED => course,
                near => return self.stop(if near.is_some() { to } else { here }, now),
            },
        };
        if self.speed == 0.0 {
            return self.put(here, now);
        }
        let free = walls.first(here, heading, length).map_or(length, |stop| stop.distance);
        let leg = if free > 0.0 {
            Leg::new(here, heading, self.speed, free, now)
        } else if matches!(errand, Errand::Walk(_)) {
            return self.stop(here, now);
        } else if let Some(slide) = walls.slide(here, heading) {
            // Past the point that is abreast of its goal, it would be walking away from that.
            let length = slide.length.min(length * dot(heading, slide.heading));
            Leg::new(here, slide.heading, self.speed * slide.share, length, now)
        } else {
            Leg::still(here, now)
        };
        self.set_leg(leg, Some(heading), now);
    }

    fn stop(&mut self, at: Point, now: Micros) {
        self.errand = None;
        self.put(at, now);
    }
}
