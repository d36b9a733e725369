//! Where actors are, which only the game knows.

use super::Host;
use crate::base::geometry::{self, ALONG_X, ALONG_Z, Point};
use crate::{ActorId, Targets, TemplateId, View};

/// Where an actor is, and which way it faces. A flat game leaves the third number of each at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// Its middle.
    pub position: [f64; 3],
    /// Of any length.
    pub facing: [f64; 3],
    /// What a fan of its projectiles turns around.
    pub up: [f64; 3],
}

impl Placement {
    /// With +z as up.
    pub fn new(position: [f64; 3], facing: [f64; 3]) -> Self {
        Self { position, facing, up: ALONG_Z }
    }

    /// For a game whose up is not +z.
    #[must_use]
    pub fn with_up(self, up: [f64; 3]) -> Self {
        Self { up, ..self }
    }

    /// Asks the game. The directions have a length of 1.
    pub(crate) fn of(actor: ActorId, view: &View, host: &mut dyn Host) -> Option<Self> {
        if actor == ActorId::NOBODY {
            return None;
        }
        let Self { position, facing, up } = host.place(view, view.carrier(actor))?;
        geometry::is_finite(position).then(|| Self {
            position,
            facing: geometry::unit(facing).unwrap_or(ALONG_X),
            up: geometry::unit(up).unwrap_or(ALONG_Z),
        })
    }
}

/// An aim's point, or else where its first actor is.
pub(crate) fn point_of(aim: &Targets, view: &View, host: &mut dyn Host) -> Option<Point> {
    aim.point().or_else(|| Some(Placement::of(aim.first()?, view, host)?.position))
}

/// An actor that a `Spawn` step is making. It gets its attributes and effects once the game has been told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnInfo {
    /// The new actor.
    pub actor: ActorId,
    /// What it is made from.
    pub template: TemplateId,
    /// The step's source, which may have been despawned.
    pub maker: ActorId,
    /// Where it appears. `None` if the game gave no place for the actor that it appears at.
    pub point: Option<[f64; 3]>,
}
