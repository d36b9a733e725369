//! Who stands near a point. Physics cannot say that of a body with no shape, or of one that has moved since its last step.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::ActorId;
use glam::DVec3;

use super::Space;

/// In units.
const CELL: f64 = 4.0;

struct Entry {
    position: DVec3,
    cell: [i32; 2],
    /// How far it has gone in this physics frame, and in the one before.
    travel: [f64; 2],
    frame: u64,
}

#[derive(Default)]
pub struct Grid {
    entries: BTreeMap<ActorId, Entry>,
    cells: BTreeSet<([i32; 2], u64)>,
}

fn cell(point: DVec3, space: &Space) -> [i32; 2] {
    [point.x, if space.is_3d { point.z } else { point.y }].map(|far| (far / CELL).floor() as i32)
}

impl Grid {
    pub fn put(&mut self, actor: ActorId, position: DVec3, space: &Space) {
        let (cell, frame) = (cell(position, space), space.frame.physics);
        let entry = self.entries.entry(actor).or_insert_with(|| {
            self.cells.insert((cell, actor.to_bits()));
            Entry { position, cell, travel: [f64::INFINITY; 2], frame }
        });
        if entry.cell != cell {
            self.cells.remove(&(entry.cell, actor.to_bits()));
            self.cells.insert((cell, actor.to_bits()));
        }
        let [recent, earlier] = if entry.frame == frame { entry.travel } else { [0.0, entry.travel[0]] };
        *entry =
            Entry { position, cell, travel: [recent + entry.position.distance(position), earlier], frame };
    }

    pub fn remove(&mut self, actor: ActorId) {
        if let Some(entry) = self.entries.remove(&actor) {
            self.cells.remove(&(entry.cell, actor.to_bits()));
        }
    }

    /// The most that physics can be behind with an actor, in units.
    pub fn drift(&self, actor: ActorId) -> f64 {
        self.entries.get(&actor).map_or(0.0, |entry| entry.travel[0] + entry.travel[1])
    }

    /// All who are within a distance along each axis of the ground, and some who are further.
    pub fn near(&self, centre: DVec3, far: f64, space: &Space) -> Vec<ActorId> {
        if far > CELL * self.entries.len() as f64 || far.is_nan() {
            return self.entries.keys().copied().collect();
        }
        let [low, high] = [centre - far.abs(), centre + far.abs()].map(|corner| cell(corner, space));
        let columns =
            (low[0]..=high[0]).flat_map(|x| self.cells.range(([x, low[1]], 0)..=([x, high[1]], u64::MAX)));
        columns.map(|(_, actor)| ActorId::from_bits(*actor)).collect()
    }
}
