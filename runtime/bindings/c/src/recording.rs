//! Recording a game, for the editor's timeline.

use std::ffi::c_void;

use gasworks_runtime::World;

use crate::memory::hand_over;
use crate::session::manage;
use crate::status::{guard, gw_status};
use crate::world::gw_world;

#[derive(Default)]
pub(crate) struct Tape {
    is_running: bool,
    /// What has left the world, and has not yet fitted the game's buffer.
    bytes: Vec<u8>,
}

impl Tape {
    /// Goes on with another world, in a new part.
    pub(crate) fn move_over(&mut self, from: &mut World, to: &mut World) {
        if self.is_running {
            self.bytes.extend(from.stop_recording());
            to.start_recording();
        }
    }
}

/// From now on, keeps every call, every answer of a hook and every swap, with the library and the world as they stand. It
/// never changes a result. Calling it again begins a new part.
#[unsafe(no_mangle)]
pub extern "C" fn gw_recording_start(world: gw_world) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let own = session.play.own()?;
            own.world.start_recording();
            own.tape.is_running = true;
            Ok(())
        })
    })
}

/// Takes what was recorded since the last time, to be appended to a file. It piles up until it is taken, and stays if it
/// does not fit or only its count is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_recording_take(
    world: gw_world,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let own = session.play.own()?;
            own.tape.bytes.extend(own.world.drain_recording());
            unsafe { hand_over(buffer, capacity, count, &mut own.tape.bytes) }
        })
    })
}

/// Ends the recording. Take the rest afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn gw_recording_stop(world: gw_world) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let own = session.play.own()?;
            own.tape.bytes.extend(own.world.stop_recording());
            own.tape.is_running = false;
            Ok(())
        })
    })
}
