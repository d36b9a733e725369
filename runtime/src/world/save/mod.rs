//! Saved worlds. Swapping a library goes the same way, without the bytes.

mod ability_format;
mod capture;
mod capture_abilities;
mod format;
mod rebuild;
mod rebuild_abilities;

pub(crate) use ability_format::{SavedTargets, SavedValue};
pub(crate) use capture::{NameTable, Writer, capture};
#[cfg(feature = "scenario")]
pub(crate) use capture_abilities::ROLES;
pub(crate) use capture_abilities::{role_number, saved_targets};
pub(crate) use format::{Name, SavedActor, SavedContext, SavedSpec, SavedWorld};
#[cfg(feature = "net")]
pub(crate) use rebuild::Reader;
#[cfg(feature = "scenario")]
pub(crate) use rebuild_abilities::read_targets;

/// The saved types, which packets carry too.
#[cfg(feature = "net")]
pub(crate) mod saved {
    pub(crate) use super::ability_format::*;
    pub(crate) use super::format::{Name, SavedActor, SavedContext, SavedEffect, SavedSpec};
}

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
    SAVED_WORLD.seal(&capture(world))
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

/// The world that a recording starts from. `saved` is valid.
#[cfg(feature = "scenario")]
pub(super) fn restore_recorded(library: &Library, saved: &SavedWorld) -> World {
    let mut world = World::new(library, saved.seed);
    world.view.actors.never_sweeps = saved.vacant.is_none();
    rebuild::rebuild(&mut world, saved, &mut crate::NoHost);
    world
}

pub(super) fn swap_library(world: &mut World, library: &Library, host: &mut dyn Host) -> CarryOver {
    let (saved, old_library) = (capture(world), world.library.clone());
    let (events, recorder) = (std::mem::take(&mut world.events), std::mem::take(&mut world.recorder));
    let (work, fresh) = (world.work.clone(), World::new(library, saved.seed));
    let old = std::mem::replace(world, World { events, recorder, work, ..fresh });
    world.view.actors.never_sweeps = old.view.actors.never_sweeps;
    world.events.edit_subjects(|subjects| {
        subjects.map_attributes(|attribute| {
            let mut names = NameTable::default();
            let name = Writer::new(&old_library, &mut names).name(attribute);
            rebuild::Reader::new(library, &names.into_list()).id(name)
        });
    });
    let report = rebuild::rebuild(world, &saved, host);
    // A save holds the templates of items alone.
    for (place, old) in world.view.actors.places.iter_mut().zip(&old.view.actors.places) {
        place.actor.template = old.actor.template.and_then(|own| library.id(old_library.name(own)).ok());
    }
    report
}
