//! Targeting shapes, laid on the stage.

use super::grid::Patch;
use super::plane::{ALONG_X, Point, along, apart, cross, dot, length, minus, stretch, way};
use crate::{Distance, Shape, TargetQuery};

/// So that an actor exactly on a shape's edge is inside it, whatever the rounding.
const EDGE: f64 = 1e-9;

/// A targeting shape, laid on the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// Its kind.
    pub shape: Shape,
    /// Where its owner stands.
    pub origin: Point,
    /// From there towards the aim, with a length of 1.
    pub heading: Point,
    /// The middle of a circle.
    pub centre: Point,
    /// As in the [`TargetQuery`].
    pub range: f64,
    /// As in the [`TargetQuery`].
    pub radius: f64,
    /// As in the [`TargetQuery`].
    pub angle: f64,
    /// As in the [`TargetQuery`].
    pub distance: Distance,
}

impl Area {
    pub(super) fn new(query: &TargetQuery<'_>, origin: Point, aimed: Option<Point>) -> Self {
        Self::laid(query.shape, [query.range, query.radius, query.angle], query.distance, origin, aimed)
    }

    /// With no aim, it lies towards +x. The editor shows a shape with this before any query is made.
    #[doc(hidden)]
    pub fn laid(
        shape: Shape,
        [range, radius, angle]: [f64; 3],
        distance: Distance,
        origin: Point,
        aimed: Option<Point>,
    ) -> Self {
        let (heading, far) = aimed.and_then(|aimed| way(origin, aimed)).unwrap_or((ALONG_X, 0.0));
        let centre = match shape {
            Shape::Point => along(origin, heading, far.min(range / stretch(distance, heading))),
            _ => origin,
        };
        Self { shape, origin, heading, centre, range, radius, angle, distance }
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        let offset = minus(point, self.origin);
        let ahead = dot(offset, self.heading);
        let distance = apart(self.distance, point, self.centre);
        match self.shape {
            Shape::Radius | Shape::Point => distance <= self.radius + EDGE,
            Shape::Cone => {
                let half = (self.angle / 2.0).clamp(0.0, 180.0).to_radians();
                distance <= self.range + EDGE && ahead >= length(offset) * libm::cos(half) - EDGE
            }
            Shape::Line => {
                let range = self.range / stretch(self.distance, self.heading);
                (-EDGE..=range + EDGE).contains(&ahead)
                    && cross(self.heading, offset).abs() <= self.radius + EDGE
            }
            _ => distance <= self.range + EDGE,
        }
    }

    /// Covers all that it contains.
    pub(super) fn patch(&self) -> Patch {
        match self.shape {
            Shape::Radius | Shape::Point => Patch::around(self.centre, self.radius),
            Shape::Line => Patch::around(self.centre, self.range + self.radius.max(0.0)),
            _ => Patch::around(self.centre, self.range),
        }
    }
}
