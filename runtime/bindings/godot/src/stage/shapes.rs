//! Who is in a shape. As in the preview, an actor's own position counts, and the edge is in.

use gasworks_runtime::{ActorId, Area, Shape, TargetQuery, Targets, View};
use glam::DVec3;

use super::{Space, Stage, carrier};

/// Godot's positions have single precision.
const EDGE: f64 = 1e-4;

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
        let mut area = Area::new(query, origin.into(), aimed.map(Into::into));
        if let Some(body) = own.filter(|_| aimed.is_none_or(|aimed| aimed == origin)) {
            area.heading = body.facing.into();
        }
        let eye = own
            .filter(|_| space.walls_block_targeting)
            .map(|body| DVec3::from(area.centre) + body.lift(space));

        let candidates = match query.shape {
            Shape::Actor => query.aim.actors().to_vec(),
            _ => self.bodies.keys().copied().collect(),
        };
        let left_out = matches!(query.shape, Shape::Cone | Shape::Line).then_some(owner);
        let mut found: Vec<(f64, ActorId)> = candidates
            .into_iter()
            .filter(|actor| Some(*actor) != left_out && self.can_find(view, *actor))
            .filter_map(|actor| Some((area.depth(seen(actor).unwrap_or(origin).into(), EDGE)?, actor)))
            .filter(|(_, actor)| eye.is_none_or(|eye| self.is_in_sight(eye, *actor, space)))
            .map(|(depth, actor)| ((depth / EDGE).round(), actor))
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let targets: Targets = found.into_iter().map(|(_, actor)| actor).collect();
        Some(if query.shape == Shape::Point { targets.with_point(area.centre) } else { targets })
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
