//! Who is in a shape. As in the preview, an actor's own position counts, and the edge is in.

use gasworks_runtime::{ActorId, Shape, TargetQuery, Targets, View};
use glam::DVec3;

use super::{Space, Stage, carrier};

/// Godot's positions have single precision.
const EDGE: f64 = 1e-4;

struct Area<'a> {
    query: &'a TargetQuery<'a>,
    origin: DVec3,
    heading: DVec3,
    centre: DVec3,
    /// How far it reaches along its heading, as the crow flies.
    reach: f64,
}

impl<'a> Area<'a> {
    fn new(query: &'a TargetQuery<'a>, origin: DVec3, aimed: Option<DVec3>, facing: DVec3) -> Self {
        let offset = aimed.map_or(DVec3::ZERO, |aimed| aimed - origin);
        let heading = offset.normalize_or(facing);
        let reach = query.range / query.distance.between([0.0; 3], heading.into());
        let ahead = if query.shape == Shape::Point { offset.length().min(reach) } else { 0.0 };
        Self { query, origin, heading, centre: origin + heading * ahead, reach }
    }

    fn distance(&self, point: DVec3) -> f64 {
        self.query.distance.between(point.into(), self.centre.into())
    }

    fn contains(&self, point: DVec3) -> bool {
        let (query, offset) = (self.query, point - self.origin);
        let ahead = offset.dot(self.heading);
        match query.shape {
            Shape::Radius | Shape::Point => self.distance(point) <= query.radius + EDGE,
            Shape::Cone => {
                let half = (query.angle / 2.0).clamp(0.0, 180.0).to_radians();
                self.distance(point) <= query.range + EDGE && ahead >= offset.length() * half.cos() - EDGE
            }
            Shape::Line => {
                (-EDGE..=self.reach + EDGE).contains(&ahead)
                    && self.heading.cross(offset).length() <= query.radius + EDGE
            }
            _ => self.distance(point) <= query.range + EDGE,
        }
    }
}

impl Stage {
    /// An aim's point, or else where its first actor is.
    pub fn aimed(&mut self, view: &View, aim: &Targets, space: &Space) -> Option<DVec3> {
        aim.point().map(DVec3::from).or_else(|| self.position(view, *aim.actors().first()?, space))
    }

    /// The nearest first. `None` in a game without places.
    pub fn find(&mut self, view: &View, query: &TargetQuery<'_>, space: &Space) -> Option<Targets> {
        for body in self.bodies.values_mut() {
            body.catch_up(view.now(), space, &self.owners);
        }
        let owner = carrier(view, query.owner);
        let seen = |actor: ActorId| {
            let body = self.bodies.get(&carrier(view, actor))?;
            let is_past = query.seen_at < view.now() && actor != owner;
            Some(if is_past { body.position_at(query.seen_at) } else { body.position })
        };
        let aimed = query.aim.point().map(DVec3::from).or_else(|| seen(*query.aim.actors().first()?));
        let own = self.bodies.get(&owner);
        let origin = own.map(|body| body.position).or(aimed)?;
        let area = Area::new(query, origin, aimed, own.map_or(DVec3::X, |body| body.facing));
        let eye = own.filter(|_| space.walls_block_targeting).map(|body| area.centre + body.lift(space));

        let candidates = match query.shape {
            Shape::Actor => query.aim.actors().to_vec(),
            _ => self.bodies.keys().copied().collect(),
        };
        let left_out = matches!(query.shape, Shape::Cone | Shape::Line).then_some(owner);
        let mut found: Vec<(f64, ActorId)> = candidates
            .into_iter()
            .filter(|actor| Some(*actor) != left_out && self.can_find(view, *actor))
            .map(|actor| (seen(actor).unwrap_or(origin), actor))
            .filter(|(point, _)| area.contains(*point))
            .filter(|(_, actor)| eye.is_none_or(|eye| self.is_in_sight(eye, *actor, space)))
            .map(|(point, actor)| ((area.distance(point) / EDGE).round(), actor))
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let targets: Targets = found.into_iter().map(|(_, actor)| actor).collect();
        Some(if query.shape == Shape::Point { targets.with_point(area.centre.into()) } else { targets })
    }

    pub fn nearest_enemy(
        &self,
        view: &View,
        actor: ActorId,
        keep: impl Fn(ActorId) -> bool,
    ) -> Option<ActorId> {
        let from = self.bodies.get(&carrier(view, actor))?.position;
        let is_enemy = |other| self.can_find(view, other) && !view.are_allies(actor, other) && keep(other);
        let enemies = self.bodies.iter().filter(|(other, _)| is_enemy(**other));
        let distances = enemies.map(|(other, body)| (from.distance(body.position), *other));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
    }
}
