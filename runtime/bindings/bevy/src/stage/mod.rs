//! The plugin's own host, which stands behind the game's. A hook runs inside a call and cannot query the ECS, so the
//! stage keeps a body for each actor, and [`sync_transforms`] keeps those and the entities alike.

mod bodies;
mod flights;
mod hosts;
mod pose;
mod sight;
mod space;

pub use flights::Projectile;
pub(crate) use hosts::{AnyHost, Hosts};
pub(crate) use pose::Pose;
pub use pose::{Facing, sync_transforms};
pub use space::{Duty, Space};

pub(crate) struct Stage {
    pub bodies: bodies::Bodies,
    pub flights: flights::Flights,
}

impl Stage {
    fn new(space: Space) -> Self {
        Self { bodies: bodies::Bodies::new(space), flights: flights::Flights::default() }
    }

    /// For another world, in which the same ids name other actors.
    pub fn clear(&mut self) {
        self.bodies = bodies::Bodies::new(self.bodies.space);
        self.flights.clear();
    }
}
