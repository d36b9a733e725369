//! Targeting shapes, laid in space. The preview's stage and the engines' bindings all go by these.

use gasworks_schemas::assets::{Distance, Shape};

use super::TargetQuery;
use crate::base::geometry::{ALONG_X, Point, along, cross, dot, way};

/// A targeting shape, laid in space. Its sizes are as in the [`TargetQuery`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    pub shape: Shape,
    /// Where its owner stands.
    pub origin: Point,
    /// From there towards the aim, with a length of 1.
    pub heading: Point,
    /// The middle of a circle, or else the origin.
    pub centre: Point,
    pub range: f64,
    pub radius: f64,
    pub angle: f64,
    pub distance: Distance,
}

impl Area {
    pub fn new(query: &TargetQuery<'_>, origin: Point, aimed: Option<Point>) -> Self {
        Self::laid(query.shape, [query.range, query.radius, query.angle], query.distance, origin, aimed)
    }

    /// With no aim, it lies towards +x. The editor shows a shape with this before any query is made.
    pub fn laid(
        shape: Shape,
        [range, radius, angle]: [f64; 3],
        distance: Distance,
        origin: Point,
        aimed: Option<Point>,
    ) -> Self {
        let (heading, far) = aimed.and_then(|aimed| way(origin, aimed)).unwrap_or((ALONG_X, 0.0));
        let mut area = Self { shape, origin, heading, centre: origin, range, radius, angle, distance };
        if shape == Shape::Point {
            area.centre = along(origin, heading, far.min(area.reach()));
        }
        area
    }

    /// How far the range goes along the heading, as the crow flies.
    fn reach(&self) -> f64 {
        match self.distance {
            Distance::Straight => self.range,
            metric => self.range / metric.between(self.heading, [0.0; 3]),
        }
    }

    /// How far a point is from the centre, if it is inside. The edge is in, and so is what is within `slack` of it,
    /// whatever the rounding of the game's positions.
    pub fn depth(&self, point: Point, slack: f64) -> Option<f64> {
        let length = |vector: Point| dot(vector, vector).sqrt();
        let offset = along(point, self.origin, -1.0);
        let ahead = dot(offset, self.heading);
        let distance = self.distance.between(point, self.centre);
        let is_inside = match self.shape {
            Shape::Radius | Shape::Point => distance <= self.radius + slack,
            Shape::Cone => {
                let half = (self.angle / 2.0).clamp(0.0, 180.0).to_radians();
                distance <= self.range + slack && ahead >= length(offset) * libm::cos(half) - slack
            }
            Shape::Line => {
                (-slack..=self.reach() + slack).contains(&ahead)
                    && length(cross(self.heading, offset)) <= self.radius + slack
            }
            _ => distance <= self.range + slack,
        };
        is_inside.then_some(distance)
    }

    /// No point in it is further from the centre along any axis.
    pub fn extent(&self) -> f64 {
        match self.shape {
            Shape::Radius | Shape::Point => self.radius,
            Shape::Line => self.range + self.radius.max(0.0),
            _ => self.range,
        }
    }
}
