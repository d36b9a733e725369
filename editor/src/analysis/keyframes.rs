//! Clones of a run along its way, from which any time of it is soon played again. No result depends on where they are.

use std::time::{Duration, Instant};

use gasworks_runtime::scenario::Playback;
use gasworks_runtime::{Micros, World};

/// Another is kept once playing has taken this long, until they have to be thinned out.
const SHORTEST_GAP: Duration = Duration::from_millis(2);
/// Of all together, in about a hundred bytes each.
const MAX_WEIGHT: usize = 1_000_000;
/// What a world, and an actor, weigh when they are empty.
const WORLD: usize = 200;
const ACTOR: usize = 10;

/// In order of time. The first and the last are never dropped.
#[derive(Clone)]
pub struct Keyframes {
    frames: Vec<(Playback, usize)>,
    gap: Duration,
    last_kept: Instant,
}

impl Default for Keyframes {
    fn default() -> Self {
        Self { frames: Vec::new(), gap: SHORTEST_GAP, last_kept: Instant::now() }
    }
}

fn weight(world: &World) -> usize {
    let of_actor = |actor| {
        let attributes = world.attributes(actor).map_or(0, Iterator::count);
        ACTOR + attributes + world.effects(actor).map_or(0, Iterator::count)
    };
    WORLD + world.actors().map(of_actor).sum::<usize>()
}

impl Keyframes {
    pub fn is_due(&self) -> bool {
        self.frames.is_empty() || self.last_kept.elapsed() > self.gap
    }

    pub fn keep(&mut self, playback: &Playback) {
        // A client also holds what it was sent and what it last showed, and the server what it sent.
        let clients = (0..).map_while(|client| playback.client_world(client));
        let own = weight(playback.world()) + clients.map(|world| 4 * weight(world)).sum::<usize>();
        if self.frames.len() > 1
            && own + self.frames.iter().map(|(_, weight)| weight).sum::<usize>() > MAX_WEIGHT
        {
            let mut places = 0_usize..;
            self.frames.retain(|_| places.next().is_some_and(|place| place % 2 == 0));
            self.gap = self.gap.saturating_mul(2);
        }
        self.frames.push((playback.clone(), own));
        self.last_kept = Instant::now();
    }

    /// Drops each that follows another by less than `gap`.
    pub fn space_out(&mut self, gap: Micros) {
        self.frames.dedup_by(|(next, _), (kept, _)| next.world().now() - kept.world().now() < gap);
    }

    /// The latest at or before a time, or else the first.
    pub fn before(&self, at: Micros) -> Option<&Playback> {
        let later = self.frames.partition_point(|(frame, _)| frame.world().now() <= at);
        self.frames.get(later.saturating_sub(1)).map(|(frame, _)| frame)
    }

    pub fn last(&self) -> Option<&Playback> {
        self.frames.last().map(|(frame, _)| frame)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Playback> {
        self.frames.iter_mut().map(|(frame, _)| frame)
    }
}
