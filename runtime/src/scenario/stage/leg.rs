//! One straight stretch of a body's or a projectile's way.
//!
//! A place is computed from the start of its leg, and never added up frame by frame, so frames cannot show in it.

use super::grid::Patch;
use super::plane::{ALONG_X, Point, along, dot, minus, scaled, way};
use crate::Micros;

pub(super) const NEVER: Micros = Micros::new(u64::MAX);
/// How far ahead a leg is filed in a grid, until it has gone a long way.
const STRIDE: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    from: Point,
    /// With a length of 1.
    pub heading: Point,
    pub speed: f64,
    length: f64,
    since: Micros,
    /// When it gets to its end. That is after `since`, so that time always passes.
    pub until: Micros,
}

impl Leg {
    pub fn still(at: Point, since: Micros) -> Self {
        Self::new(at, ALONG_X, 0.0, 0.0, since)
    }

    /// `length` may be infinite.
    pub fn new(from: Point, heading: Point, speed: f64, length: f64, since: Micros) -> Self {
        if speed > 0.0 {
            let until = since + Micros::from_seconds(length / speed).max(Micros::new(1));
            Self { from, heading, speed, length, since, until }
        } else {
            Self { from, heading, speed: 0.0, length: 0.0, since, until: NEVER }
        }
    }

    pub fn position(&self, at: Micros) -> Point {
        let gone = if at < self.until { self.speed * (at - self.since).seconds() } else { self.length };
        along(self.from, self.heading, gone.min(self.length))
    }

    /// Until when to file it from `now`. The stride grows, so that no speed needs many.
    pub fn horizon(&self, now: Micros) -> Micros {
        let stride = Micros::from_seconds(STRIDE / self.speed).max(Micros::new(1));
        self.until.min(now + stride.max(Micros::new((now - self.since).get() / 16)))
    }

    pub fn patch(&self, from: Micros, to: Micros, reach: f64) -> Patch {
        Patch::between(self.position(from), self.position(to), reach)
    }

    /// When it is first within `reach` of another, from `now` on, if neither ever ended.
    pub fn contact(&self, other: &Self, reach: f64, now: Micros) -> Option<Micros> {
        let (since, heading, speed) = if other.speed == 0.0 {
            (self.since, self.heading, self.speed)
        } else {
            let closing = way(scaled(other.heading, other.speed), scaled(self.heading, self.speed));
            let (heading, speed) = closing.unwrap_or((ALONG_X, 0.0));
            (self.since.max(other.since), heading, speed)
        };
        let offset = minus(other.position(since), self.position(since));
        let ahead = dot(offset, heading);
        let half_chord = (reach * reach - (dot(offset, offset) - ahead * ahead)).sqrt();
        let time = |distance: f64| since + Micros::from_seconds(distance / speed);
        (ahead + half_chord >= 0.0 && time(ahead + half_chord) >= now)
            .then(|| time(ahead - half_chord).max(now))
    }
}
