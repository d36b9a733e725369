//! Who is in a shape. As in the preview, an actor's own position counts, and the edge is in.

use gasworks_runtime::{ActorId, Area, Micros, Shape, TargetQuery, Targets, View};
use glam::DVec3;

use super::{Frame, Space, Stage, VAST};

/// Godot's positions have single precision.
const EDGE: f64 = 1e-4;
/// How many nodes the queries of one frame read before they go by physics and the grid. The first always reads them all.
const READS: usize = 1024;
/// In units: how far a script may have moved a body since then, for the grid still to find it.
const STRIDE: f64 = 2.0;

/// What the queries have read so far.
#[derive(Default)]
pub struct Survey {
    frame: Frame,
    reads: usize,
    /// The moment to which effects have moved their bodies.
    moved_until: Micros,
}

impl Stage {
    /// Those that may be in an area, each read afresh. Godot does not tell of a node's move until the frame's end.
    fn candidates(&mut self, area: &Area, now: Micros, space: &Space) -> Vec<ActorId> {
        let (centre, extent) = (DVec3::from(area.centre), area.extent() + EDGE);
        if std::mem::replace(&mut self.survey.frame, space.frame) != space.frame {
            self.survey.reads = 0;
        }
        if self.survey.reads == 0 || self.survey.reads + self.bodies.len() <= READS {
            self.survey.reads += self.bodies.len();
            self.read_all(now, space);
            return self.grid.near(centre, extent, space);
        }
        if !space.is_frozen && std::mem::replace(&mut self.survey.moved_until, now) != now {
            for actor in self.movers.clone() {
                self.read(actor, now, space);
            }
        }
        self.file(space);
        let mut near = self.grid.near(centre, extent + STRIDE, space);
        // Physics that has a thread of its own may be asked only in its frame.
        if space.frame.is_physics && extent < VAST {
            near.extend(
                space.swept(centre, DVec3::X, 0.0, extent).into_iter().flat_map(|node| self.owners.of(node)),
            );
            near.sort_unstable();
            near.dedup();
        }
        near.retain(|actor| self.read(*actor, now, space).is_some());
        near
    }

    /// An aim's point, or else where its first actor is.
    pub fn aimed(&mut self, view: &View, aim: &Targets, space: &Space) -> Option<DVec3> {
        aim.point().map(DVec3::from).or_else(|| self.position(view, *aim.actors().first()?, space))
    }

    /// The nearest first. `None` in a game without places.
    pub fn find(&mut self, view: &View, query: &TargetQuery<'_>, space: &Space) -> Option<Targets> {
        let owner = view.carrier(query.owner);
        for actor in query.aim.actors().iter().chain([&owner]) {
            self.body(view, *actor, space);
        }
        let is_past = query.seen_at < view.now();
        let seen = |stage: &Self, actor: ActorId| {
            let body = stage.bodies.get(&view.carrier(actor))?;
            Some(if is_past && actor != owner { body.position_at(query.seen_at) } else { body.position })
        };
        let aimed = query.aim.point().map(DVec3::from).or_else(|| seen(self, *query.aim.actors().first()?));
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
            // Only a player's own cast looks back, and anyone may have stood there.
            _ if is_past => {
                self.read_all(view.now(), space);
                self.bodies.keys().copied().collect()
            }
            _ => self.candidates(&area, view.now(), space),
        };
        let left_out = matches!(query.shape, Shape::Cone | Shape::Line).then_some(owner);
        let mut found: Vec<(f64, ActorId)> = candidates
            .into_iter()
            .filter(|actor| Some(*actor) != left_out && self.can_find(view, *actor))
            .filter_map(|actor| Some((area.depth(seen(self, actor).unwrap_or(origin).into(), EDGE)?, actor)))
            .filter(|(_, actor)| eye.is_none_or(|eye| self.is_in_sight(eye, *actor, space)))
            .map(|(depth, actor)| ((depth / EDGE).round(), actor))
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let targets: Targets = found.into_iter().map(|(_, actor)| actor).collect();
        Some(if query.shape == Shape::Point { targets.with_point(area.centre) } else { targets })
    }

    /// It looks in ever wider circles.
    pub fn nearest_enemy(
        &mut self,
        view: &View,
        actor: ActorId,
        space: &Space,
        keep: impl Fn(ActorId) -> bool,
    ) -> Option<ActorId> {
        self.file(space);
        let from = self.bodies.get(&view.carrier(actor))?.position;
        let is_enemy = |other| !view.are_allies(actor, other) && self.can_find(view, other) && keep(other);
        let mut far = 4.0;
        loop {
            let near = self.grid.near(from, far, space);
            let enemies = near.iter().filter(|other| is_enemy(**other));
            let distances =
                enemies.filter_map(|other| Some((from.distance(self.bodies.get(other)?.position), *other)));
            let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            if nearest.is_some_and(|(distance, _)| distance <= far)
                || near.len() >= self.bodies.len()
                || far > VAST * VAST
            {
                return nearest.map(|(_, other)| other);
            }
            far *= 4.0;
        }
    }
}
