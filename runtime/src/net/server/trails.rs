//! Where actors have lately been, so that an aim is judged by what its player saw.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::base::geometry::Point;
use crate::net::MAX_LAG;
use crate::{ActorId, Host, Micros, Placement, View};

/// Games draw others a little behind their latest news, to move them smoothly.
pub(super) const SMOOTHING: Micros = Micros::new(100_000);
/// A server that updates faster than this notes places less often, which bounds the work of an input.
const SHORTEST_STEP: Micros = Micros::new(15_000);

#[derive(Clone, Default)]
pub(super) struct Trails {
    /// Each place with when the actor was first seen there, oldest first.
    by_actor: FxHashMap<ActorId, VecDeque<(Micros, Point)>>,
    next_at: Micros,
}

impl Trails {
    pub fn note(&mut self, world: &View, host: &mut dyn Host) {
        let now = world.now();
        if now < self.next_at {
            return;
        }
        self.next_at = now + SHORTEST_STEP;
        self.by_actor.retain(|actor, _| world.contains(*actor));
        for actor in world.actors() {
            let Some(Placement { position, .. }) = Placement::of(actor, world, host) else { continue };
            let trail = self.by_actor.entry(actor).or_default();
            if trail.back().is_none_or(|(_, last)| *last != position) {
                trail.push_back((now, position));
            }
            while trail.get(1).is_some_and(|(left_at, _)| *left_at + MAX_LAG + SMOOTHING < now) {
                trail.pop_front();
            }
        }
    }

    /// The places that a player who sees the moment `seen_at` may have been shown, and all since.
    pub fn since(&self, actor: ActorId, seen_at: Micros) -> impl Iterator<Item = Point> + Clone {
        self.by_actor.get(&actor).into_iter().flat_map(move |trail| {
            let earlier = trail.partition_point(|(at, _)| *at <= seen_at - SMOOTHING);
            trail.range(earlier.saturating_sub(1)..).map(|(_, point)| *point)
        })
    }
}
