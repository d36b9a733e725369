//! What the game shows: cue assets, and the cues and montages that are playing already.

use std::ffi::c_char;

use gasworks_runtime::{CueId, Look, MontageId};

use crate::context::gw_value;
use crate::handles::{self, gw_actor};
use crate::library::{LIBRARIES, gw_library};
use crate::memory::{Growing, fill, fill_text, give_sized, gw_bool, put_sized};
use crate::names::{gw_id, word};
use crate::session::read;
use crate::status::{Failure, guard, gw_status};
use crate::world::gw_world;

/// How the preview draws a cue. Later versions may add more.
pub type gw_look = u32;

/// A brief flash on the target.
pub const GW_LOOK_FLASH: gw_look = 1;
/// Its magnitude, floating up from the target.
pub const GW_LOOK_NUMBER: gw_look = 2;
/// A ring around the target.
pub const GW_LOOK_AURA: gw_look = 3;

/// What a cue asset says about playing it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_cue_info {
    pub size: usize,
    /// Whether it stays on its actor until a `GW_EVENT_CUE_DESTROYED`.
    pub is_looping: gw_bool,
    /// Whether it should be kept from other players.
    pub is_local: gw_bool,
    /// 0xRRGGBB.
    pub colour: u64,
    pub look: gw_look,
    pub reserved: u32,
}

/// A montage that is playing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_montage_info {
    pub size: usize,
    pub rate: f64,
    /// In its own seconds.
    pub position: f64,
    /// A word, which is empty before the first section.
    pub section: gw_id,
}

unsafe impl Growing for gw_montage_info {}
unsafe impl Growing for gw_cue_info {}

/// Reads a cue asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_cue(
    library: gw_library,
    cue: gw_id,
    info: *mut gw_cue_info,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        let own = content.library.cue(content.own::<CueId>(cue)?)?;
        unsafe { put_sized(info, "info")? }.set(gw_cue_info {
            size: 0,
            is_looping: own.is_looping().into(),
            is_local: own.is_local().into(),
            colour: own.colour().into_iter().fold(0, |colour, part| colour << 8 | u64::from(part)),
            look: match own.look() {
                Look::Flash => GW_LOOK_FLASH,
                Look::Number => GW_LOOK_NUMBER,
                Look::Aura => GW_LOOK_AURA,
                _ => 0,
            },
            reserved: 0,
        });
        Ok(())
    })
}

/// The game's own name for the particles or sound of a cue asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_library_cue_resource(
    library: gw_library,
    cue: gw_id,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        let content = LIBRARIES.get(library)?;
        unsafe {
            fill_text(buffer, capacity, count, content.library.cue(content.own::<CueId>(cue)?)?.resource())
        }
    })
}

/// Lists the looping cues on an actor, for one that comes into view or was restored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_looping_cues(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_id,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let all: Vec<_> = view.looping_cues(handles::required(actor)?)?.map(|cue| content.id(cue)).collect();
        unsafe { fill(buffer, capacity, count, &all) }
    })
}

/// Lists the montages that an actor is playing, each with where it is, in its own seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_montages(
    world: gw_world,
    actor: gw_actor,
    buffer: *mut gw_value,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let all = view.montages(handles::required(actor)?)?;
        let all: Vec<_> =
            all.map(|own| gw_value { id: content.id(own.montage()), value: own.position() }).collect();
        unsafe { fill(buffer, capacity, count, &all) }
    })
}

/// Reads one of them, or gives `GW_EMPTY` if the actor is not playing it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_montage_read(
    world: gw_world,
    actor: gw_actor,
    montage: gw_id,
    info: *mut gw_montage_info,
) -> gw_status {
    read(world, |view, content| {
        let montage = content.own::<MontageId>(montage)?;
        let own = view
            .montages(handles::required(actor)?)?
            .find(|own| own.montage() == montage)
            .ok_or_else(Failure::empty)?;
        let read = gw_montage_info {
            size: 0,
            rate: own.rate(),
            position: own.position(),
            section: word(own.section()),
        };
        unsafe { give_sized(info, "info", read) }
    })
}
