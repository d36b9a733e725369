//! Saved worlds. Swapping a library goes the same way, without the bytes.

mod ability_format;
mod capture;
mod capture_abilities;
mod format;
mod rebuild;
mod rebuild_abilities;

use crate::envelope::Envelope;
use crate::{DecodeError, Host, Library, World};

const SAVED_WORLD: Envelope = Envelope { noun: "saved world", magic: b"GASWSAVE", version: 1 };

/// What could not be carried over to patched content.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CarryOver {
    lost: std::collections::BTreeSet<String>,
}

impl CarryOver {
    /// One sentence for each thing that the world held and the new library has no place for.
    pub fn lost(&self) -> impl Iterator<Item = &str> {
        self.lost.iter().map(String::as_str)
    }
}

pub(super) fn encode(world: &World) -> Vec<u8> {
    SAVED_WORLD.seal(&capture::capture(world))
}

pub(super) fn decode(
    library: &Library,
    bytes: &[u8],
    host: &mut dyn Host,
) -> Result<(World, CarryOver), DecodeError> {
    let saved: format::SavedWorld = SAVED_WORLD.open(bytes)?;
    saved.validate().map_err(|fault| DecodeError::Damaged(fault.to_owned()))?;
    let mut world = World::new(library, saved.seed);
    let report = rebuild::rebuild(&mut world, &saved, host);
    Ok((world, report))
}

pub(super) fn swap_library(world: &mut World, library: &Library, host: &mut dyn Host) -> CarryOver {
    let saved = capture::capture(world);
    let events = std::mem::take(&mut world.events);
    *world = World { events, ..World::new(library, saved.seed) };
    rebuild::rebuild(world, &saved, host)
}
