//! The way that an effect moves its holder, and the way that a projectile set off.

use crate::base::geometry::{self, Point};
use crate::{ActorId, View};

/// How an actor is being moved: pushed, pulled or dashing. The game moves the body, and its walking waits meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// With a length of 1.
    pub direction: [f64; 3],
    /// In the game's units of length, per second.
    pub speed: f64,
    /// Where to stop, if anywhere. The body goes straight there from wherever it is.
    pub goal: Option<[f64; 3]>,
}

impl Motion {
    /// Where it takes a body in so many seconds.
    pub fn moved(&self, from: [f64; 3], seconds: f64) -> [f64; 3] {
        let distance = self.speed * seconds;
        let Some(goal) = self.goal else { return geometry::along(from, self.direction, distance) };
        match geometry::way(from, goal) {
            Some((direction, left)) if left > distance => geometry::along(from, direction, distance),
            _ => goal,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Course {
    /// `None` if the game did not say where its start is.
    pub origin: Option<Point>,
    pub direction: Point,
    /// To its aim.
    pub distance: Option<f64>,
}

impl Default for Course {
    fn default() -> Self {
        Self { origin: None, direction: geometry::ALONG_X, distance: None }
    }
}

impl View {
    /// What is moving an actor now. [`Host::set_motion`](crate::Host::set_motion) tells of each change, so a game needs
    /// this only after it has loaded a saved world.
    pub fn motion(&self, actor: ActorId) -> Option<Motion> {
        let mover = self.actors.get(actor)?.effects.mover()?;
        let rate = mover.stopwatch().map_or(1.0, |own| own.rate(&self.actors));
        mover.upkeep.motion.map(|motion| Motion { speed: (motion.speed * rate).min(f64::MAX), ..motion })
    }
}
