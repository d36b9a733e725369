//! Saved worlds. Swapping a library goes the same way, without the bytes.

pub(crate) mod ability_format;
mod capture;
mod capture_abilities;
pub(crate) mod clock_format;
mod clocks;
pub(crate) mod format;
mod projectiles;
mod rebuild;
mod rebuild_abilities;
mod refit;
mod ties;
mod undone;
pub(crate) mod world_format;

pub(crate) use capture::{NameTable, Writer, capture};
#[cfg(feature = "scenario")]
pub(crate) use capture_abilities::ROLES;
pub(crate) use capture_abilities::{role_number, saved_targets};
pub(crate) use rebuild::Reader;
#[cfg(feature = "scenario")]
pub(crate) use rebuild_abilities::read_targets;
pub(crate) use undone::UndoneRenames;

use crate::base::Envelope;
use crate::sim::Simulation;
use crate::{DecodeError, Host, Library};
use format::SavedWorld;
use gasworks_schemas::assets::NameKind;
use rebuild::rebuild;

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

pub(crate) fn encode(world: &Simulation) -> Vec<u8> {
    SAVED_WORLD.seal(&capture(world))
}

pub(crate) fn decode(
    library: &Library,
    bytes: &[u8],
    host: &mut dyn Host,
) -> Result<(Simulation, CarryOver), DecodeError> {
    let saved: SavedWorld = SAVED_WORLD.open(bytes)?;
    saved.validate().map_err(|fault| DecodeError::Damaged(fault.to_owned()))?;
    let mut world = Simulation::new(library, saved.seed);
    let report = rebuild(&mut world, &saved, None, host);
    Ok((world, report))
}

/// The world that a recording starts from. `saved` is valid.
#[cfg(feature = "scenario")]
pub(crate) fn restore_recorded(library: &Library, saved: &SavedWorld) -> Simulation {
    let mut world = Simulation::new(library, saved.seed);
    world.view.actors.set_never_sweeps(saved.vacant.is_none());
    rebuild(&mut world, saved, None, &mut crate::NoHost);
    world
}

pub(super) fn swap_library(world: &mut Simulation, library: &Library, host: &mut dyn Host) -> CarryOver {
    let saved = capture(world);
    let successor = world.successor(library);
    let old = std::mem::replace(world, successor);
    let undone = UndoneRenames::between(old.library.names(), library.names());
    world.events.edit_subjects(|subjects| {
        subjects.map_attributes(|attribute| {
            let mut names = NameTable::default();
            let name = Writer::new(&old.library, &mut names).name(attribute);
            Reader::new(library, &names.into_list()).following(Some(&undone)).id(name)
        });
    });
    let report = rebuild(world, &saved, Some(&undone), host);
    // A save holds the templates of items alone.
    for (id, slot) in old.view.actors.occupied() {
        if let Some(state) = world.view.actors.last_known_mut(id) {
            let name = slot.actor().template.map(|own| old.library.name(own));
            state.template = name.and_then(|name| {
                library.id(name).ok().or_else(|| undone.find(NameKind::Actor, name).map(crate::TemplateId))
            });
        }
    }
    report
}
