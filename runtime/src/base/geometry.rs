//! Points and directions in the game's space. Only `libm` is used, so every platform agrees.

pub(crate) type Point = [f64; 3];

/// Where something goes that has nothing to aim at.
pub(crate) const ALONG_X: Point = [1.0, 0.0, 0.0];
pub(crate) const ALONG_Z: Point = [0.0, 0.0, 1.0];

pub(crate) fn is_finite(point: Point) -> bool {
    point.iter().all(|part| part.is_finite())
}

pub(crate) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(crate) fn along(from: Point, direction: Point, distance: f64) -> Point {
    [0, 1, 2].map(|axis| from[axis] + direction[axis] * distance)
}

/// The direction, with a length of 1, and how far it is. `None` if the two coincide.
pub(crate) fn way(from: Point, to: Point) -> Option<(Point, f64)> {
    let offset = along(to, from, -1.0);
    let distance = dot(offset, offset).sqrt();
    distance.is_normal().then(|| (offset.map(|part| part / distance), distance))
}

/// With a length of 1.
pub(crate) fn unit(vector: Point) -> Option<Point> {
    Some(way([0.0; 3], vector)?.0)
}

/// From 0 to 180.
pub(crate) fn degrees_between(a: Point, b: Point) -> f64 {
    let normal = cross(a, b);
    libm::atan2(dot(normal, normal).sqrt(), dot(a, b)).to_degrees()
}

/// Around an axis with a length of 1, from +x towards +y if that is +z.
pub(crate) fn turned(direction: Point, axis: Point, degrees: f64) -> Point {
    if degrees == 0.0 {
        return direction;
    }
    let (sin, cos) = libm::sincos(degrees.to_radians());
    let flat = along(direction.map(|part| part * cos), cross(axis, direction), sin);
    along(flat, axis, dot(axis, direction) * (1.0 - cos))
}
