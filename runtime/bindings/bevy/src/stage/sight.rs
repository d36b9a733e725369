//! Questions about places and shapes, answered by the preview's rules.

use bevy_math::DVec3;
use gasworks_runtime::{ActorId, Area, Host, Placement, Shape, TargetQuery, Targets, View};

use super::bodies::Bodies;

/// So that an actor on a shape's edge is inside it, though a `Transform` has only 32 bits for each number.
pub(super) const EDGE: f64 = 1e-4;

pub(super) fn can_be_found(world: &View, actor: ActorId) -> bool {
    world.is_targetable(actor) && world.holder(actor).is_none()
}

pub(super) struct Sight<'a> {
    pub world: &'a View,
    pub game: &'a mut dyn Host,
    pub bodies: &'a Bodies,
}

impl Sight<'_> {
    /// The game's host answers first.
    pub fn placement(&mut self, actor: ActorId) -> Option<Placement> {
        let actor = self.world.carrier(actor);
        self.game.place(self.world, actor).or_else(|| self.bodies.placement(self.world, actor))
    }

    pub fn position(&mut self, actor: ActorId) -> Option<DVec3> {
        let position = self.placement(actor)?.position;
        Some(self.bodies.space.flatten(position)).filter(|position| position.is_finite())
    }

    /// An aim's point, or else where its first actor is.
    pub fn aimed(&mut self, aim: &Targets) -> Option<DVec3> {
        let point = aim.point().map(|point| self.bodies.space.flatten(point));
        point.or_else(|| self.position(*aim.actors().first()?))
    }

    /// All that a shape or a projectile can meet.
    pub fn everyone(&mut self) -> impl Iterator<Item = (ActorId, DVec3)> {
        let world = self.world;
        let found = world.actors().filter(move |actor| can_be_found(world, *actor));
        found.filter_map(|actor| Some((actor, self.position(actor)?)))
    }

    /// Nearest first, and then in the order of spawning. `None` if there is nowhere to lay the shape.
    pub fn find(&mut self, query: &TargetQuery<'_>) -> Option<Targets> {
        let aimed = self.aimed(query.aim);
        let origin = self.position(query.owner).or(aimed.filter(|_| query.shape == Shape::Point))?;
        let area = Area::new(query, origin.into(), aimed.map(Into::into));
        let world = self.world;
        let mut found: Vec<_> = if query.shape == Shape::Actor {
            // One that has no place passes, as it does a `range`.
            let actors = query.aim.actors().iter().filter(|actor| can_be_found(world, **actor));
            let placed = actors.map(|actor| (*actor, self.position(*actor).unwrap_or(origin)));
            placed.filter_map(|(actor, at)| Some((area.depth(at.into(), EDGE)?, actor))).collect()
        } else {
            let left_out =
                matches!(query.shape, Shape::Cone | Shape::Line).then(|| world.carrier(query.owner));
            let others = self.everyone().filter(|(actor, _)| Some(*actor) != left_out);
            others.filter_map(|(actor, at)| Some((area.depth(at.into(), EDGE)?, actor))).collect()
        };
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        let targets: Targets = found.into_iter().map(|(_, actor)| actor).collect();
        Some(if query.shape == Shape::Point { targets.with_point(area.centre) } else { targets })
    }
}
