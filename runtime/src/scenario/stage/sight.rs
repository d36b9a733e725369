//! The stage as one machine sees it, for answering its questions.

use super::Stage;
use super::bodies::can_be_found;
use super::grid::Patch;
use super::plane::{Point, in_space, on_stage};
use crate::Area;
use crate::{ActorId, Micros, NetRole, Placement, Shape, TargetQuery, Targets, View};

/// So that an actor exactly on a shape's edge is inside it, whatever the rounding.
const EDGE: f64 = 1e-9;

pub(super) struct Sight<'a> {
    pub stage: &'a Stage,
    pub world: &'a View,
    /// Others are where they were at this moment.
    pub seen_at: Micros,
    /// The one that is looking, which is where it is now. So are a client's own actors.
    pub viewer: Option<ActorId>,
}

impl Sight<'_> {
    fn moment_of(&self, actor: ActorId) -> Micros {
        let is_own = || self.viewer == Some(actor) || self.world.role(actor) == Ok(NetRole::Client);
        if self.seen_at >= self.stage.now || is_own() { self.stage.now } else { self.seen_at }
    }

    pub fn placement(&self, actor: ActorId) -> Option<Placement> {
        let at = self.moment_of(actor);
        let pose = self.stage.bodies.get(actor)?.pose(at);
        Some(Placement::new(in_space(pose.leg.position(at)), in_space(pose.facing(at))))
    }

    /// An item is where its holder is.
    pub fn position(&self, actor: ActorId) -> Option<Point> {
        let actor = self.world.carrier(actor);
        Some(self.stage.bodies.get(actor)?.position(self.moment_of(actor)))
    }

    /// An aim's point, or else where its first actor is.
    pub fn aimed(&self, aim: &Targets) -> Option<Point> {
        aim.point().map(on_stage).or_else(|| self.position(aim.first()?))
    }

    /// Nearest first, and then in the order of spawning.
    pub fn find(&self, query: &TargetQuery<'_>, work: &mut u64) -> (Area, Targets) {
        let origin = in_space(self.position(query.owner).unwrap_or_default());
        let area = Area::new(query, origin, self.aimed(query.aim).map(in_space));
        let spared = query.enemies_of.and_then(|judge| self.stage.bodies.sure_team(self.world, judge));
        let candidates = if query.shape == Shape::Actor {
            query.aim.actors().to_vec()
        } else if self.seen_at < self.stage.now {
            // The grid knows only the present.
            self.stage.bodies.within(Patch::around((0.0, 0.0), f64::INFINITY), spared, work)
        } else {
            self.stage.bodies.within(Patch::around(on_stage(area.centre), area.extent()), spared, work)
        };
        let left_out =
            matches!(query.shape, Shape::Cone | Shape::Line).then(|| self.world.carrier(query.owner));
        let mut found: Vec<(f64, ActorId)> = candidates
            .into_iter()
            .filter(|actor| Some(*actor) != left_out && can_be_found(self.world, *actor))
            .filter_map(|actor| Some((area.depth(in_space(self.position(actor)?), EDGE)?, actor)))
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        let actors = found.into_iter().map(|(_, actor)| actor).collect();
        (area, Targets::new(actors, (query.shape == Shape::Point).then_some(area.centre)))
    }
}
