//! Points and directions on the stage. Only `libm` is used, so every platform agrees.

use crate::Distance;

/// A place on the stage.
pub type Point = (f64, f64);

/// Where something goes that has nothing to aim at.
pub(super) const ALONG_X: Point = (1.0, 0.0);

pub(super) fn minus(a: Point, b: Point) -> Point {
    (a.0 - b.0, a.1 - b.1)
}

pub(super) fn scaled(a: Point, factor: f64) -> Point {
    (a.0 * factor, a.1 * factor)
}

pub(super) fn dot(a: Point, b: Point) -> f64 {
    a.0 * b.0 + a.1 * b.1
}

/// Above 0 if `b` points to the left of `a`.
pub(super) fn cross(a: Point, b: Point) -> f64 {
    a.0 * b.1 - a.1 * b.0
}

pub(super) fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

pub(super) fn along(from: Point, heading: Point, distance: f64) -> Point {
    (from.0 + heading.0 * distance, from.1 + heading.1 * distance)
}

/// The heading, with a length of 1, and how far it is. `None` if the two coincide.
pub(super) fn way(from: Point, to: Point) -> Option<(Point, f64)> {
    let offset = minus(to, from);
    let distance = length(offset);
    distance.is_normal().then(|| ((offset.0 / distance, offset.1 / distance), distance))
}

/// With a length of 1.
pub(super) fn unit(vector: Point) -> Option<Point> {
    Some(way((0.0, 0.0), vector)?.0)
}

/// From +x towards +y.
pub(super) fn turned(vector: Point, radians: f64) -> Point {
    let (sin, cos) = libm::sincos(radians);
    (vector.0 * cos - vector.1 * sin, vector.0 * sin + vector.1 * cos)
}

pub(super) fn heading_of(degrees: f64) -> Point {
    if degrees.is_finite() { turned(ALONG_X, degrees.to_radians()) } else { ALONG_X }
}

/// By the project's `distance`.
pub(super) fn apart(metric: Distance, a: Point, b: Point) -> f64 {
    metric.between(in_space(a), in_space(b))
}

/// What the project's `distance` makes of a straight step of 1 along a heading.
pub(super) fn stretch(metric: Distance, heading: Point) -> f64 {
    if metric == Distance::Straight { 1.0 } else { apart(metric, heading, (0.0, 0.0)) }
}

/// At a height of 0.
pub fn in_space((x, y): Point) -> [f64; 3] {
    [x, y, 0.0]
}

/// Seen from above.
pub fn on_stage([x, y, _]: [f64; 3]) -> Point {
    (x, y)
}
