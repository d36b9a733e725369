//! Where walls stop something that goes straight.

use std::sync::Arc;

use super::plane::{Point, along, cross, dot, length, minus, scaled, unit, way};

/// How far short of a wall things stop.
const GAP: f64 = 0.001;
/// What is this much farther from a wall than the gap still touches it.
const TOUCH: f64 = 1e-6;
/// A heading that nears a wall by less than this is along it.
const PARALLEL: f64 = 1e-9;

/// A wall in the way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// How far there is to go; exactly 0 for what touches it already.
    pub distance: f64,
    /// Away from the wall, with a length of 1.
    pub normal: Point,
    /// `None` if it is met at one of its ends.
    side: Option<(Point, Point)>,
}

/// A way along a wall.
pub(super) struct Slide {
    pub heading: Point,
    /// The share of the speed that is left.
    pub share: f64,
    /// To past the wall's end, or to another wall.
    pub length: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walls(Arc<[(Point, Point)]>);

impl Walls {
    pub fn new(walls: &[(Point, Point)]) -> Self {
        let is_finite = |(a, b): &(Point, Point)| [a.0, a.1, b.0, b.1].iter().all(|part| part.is_finite());
        Self(walls.iter().copied().filter(is_finite).collect())
    }

    pub fn all(&self) -> &[(Point, Point)] {
        &self.0
    }

    /// That of one look at all of them.
    pub fn work(&self) -> u64 {
        self.0.len() as u64 / 4
    }

    fn stops(&self, from: Point, heading: Point) -> impl Iterator<Item = Stop> {
        self.0
            .iter()
            .flat_map(move |&(a, b)| {
                [
                    stop_at_side(from, heading, a, b),
                    stop_at_end(from, heading, a),
                    stop_at_end(from, heading, b),
                ]
            })
            .flatten()
    }

    /// The first that is met in less than `length`.
    pub fn first(&self, from: Point, heading: Point, length: f64) -> Option<Stop> {
        self.stops(from, heading)
            .filter(|stop| stop.distance < length)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// For something that touches a wall in its way. `None` if it meets that head on, or is in a corner.
    pub fn slide(&self, from: Point, wanted: Point) -> Option<Slide> {
        self.stops(from, wanted).filter(|stop| stop.distance == 0.0).find_map(|stop| {
            let sideways = (-stop.normal.1, stop.normal.0);
            let share = dot(wanted, sideways);
            let heading = scaled(sideways, share.signum());
            let ahead = |end: Point| dot(minus(end, from), heading);
            let clear = stop.side.map_or(0.0, |(a, b)| ahead(a).max(ahead(b)).max(0.0)) + 2.0 * GAP;
            let length = self.first(from, heading, clear).map_or(clear, |next| next.distance);
            (share.abs() > TOUCH && length > 0.0).then_some(Slide { heading, share: share.abs(), length })
        })
    }

    /// Whether the line between two points crosses one.
    pub fn separate(&self, from: Point, to: Point) -> bool {
        let straddles = |(a, b): (Point, Point), (c, d): (Point, Point)| {
            cross(minus(b, a), minus(c, a)) * cross(minus(b, a), minus(d, a))
        };
        self.0.iter().any(|wall| straddles(*wall, (from, to)) < 0.0 && straddles((from, to), *wall) <= 0.0)
    }
}

/// What stands exactly on a wall may leave it to either side.
fn stop_at_side(from: Point, heading: Point, a: Point, b: Point) -> Option<Stop> {
    let (course, span) = way(a, b)?;
    let aside = cross(course, minus(from, a));
    let normal = scaled((-course.1, course.0), aside.signum());
    let approach = -dot(heading, normal);
    if aside == 0.0 || approach <= PARALLEL {
        return None;
    }
    let distance = if aside.abs() <= GAP + TOUCH { 0.0 } else { (aside.abs() - GAP) / approach };
    let is_beside = |gone: f64| (0.0..=span).contains(&dot(minus(along(from, heading, gone), a), course));
    (is_beside(distance) || is_beside(aside.abs() / approach)).then_some(Stop {
        distance,
        normal,
        side: Some((a, b)),
    })
}

fn stop_at_end(from: Point, heading: Point, end: Point) -> Option<Stop> {
    let offset = minus(end, from);
    let ahead = dot(offset, heading);
    let miss = cross(heading, offset).abs();
    // What slides along a wall passes its end at the gap, and must not catch on it.
    if ahead <= PARALLEL || miss >= 0.99 * GAP {
        return None;
    }
    let distance = if length(offset) <= GAP + TOUCH { 0.0 } else { ahead - (GAP * GAP - miss * miss).sqrt() };
    Some(Stop { distance, normal: unit(minus(along(from, heading, distance), end))?, side: None })
}
