//! A world as a whole: making one, its time, saves and swaps.

use std::ffi::{c_char, c_void};
use std::sync::{Mutex, RwLock};

use gasworks_runtime::{CarryOver, Interest, Micros, World};

use crate::host::{Bridge, gw_host};
use crate::library::{LIBRARIES, gw_library};
use crate::memory::{Growing, fill, fill_text, list, put, sized_or_blank};
use crate::session::{self, Inside, Session, WORLDS, call_out, change, inspect, manage, read};
use crate::status::{Failure, guard, gw_status};

/// Actors and their time. One thread at a time may change it, or any number may read it.
pub type gw_world = u64;

/// A moment on a world's clock, or a length of time, in microseconds.
pub type gw_micros = i64;

/// For a time that has no end.
pub const GW_FOREVER: gw_micros = -1;

pub(crate) fn micros(time: Micros) -> gw_micros {
    time.get().try_into().unwrap_or(gw_micros::MAX)
}

pub(crate) fn or_forever(time: Option<Micros>) -> gw_micros {
    time.map_or(GW_FOREVER, micros)
}

pub(crate) fn length(time: gw_micros) -> Result<Micros, Failure> {
    time.try_into().map(Micros::new).map_err(|_| Failure::argument("a length of time cannot be negative"))
}

fn lines(carry_over: &CarryOver) -> String {
    carry_over.lost().map(|what| format!("{what}\n")).collect()
}

/// An empty world at time zero. The seed decides every actor's dice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_new(library: gw_library, seed: u64, world: *mut gw_world) -> gw_status {
    guard(|| {
        let (content, world) = (LIBRARIES.get(library)?, unsafe { put(world, "world")? });
        let session =
            Session::new(World::new(&content.library, seed), content, gw_host::blank(), Interest::NONE);
        world.set(WORLDS.add(RwLock::new(Some(session)))?);
        Ok(())
    })
}

/// A world that goes on identically, with the same host and topics, and no waiting events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_clone(world: gw_world, copy: *mut gw_world) -> gw_status {
    guard(|| {
        let copy = unsafe { put(copy, "copy")? };
        let mut session = inspect(world, |own| {
            Ok(Session::new(own.world.clone(), own.content.clone(), own.host, own.interest))
        })?;
        session.world.drain_events().for_each(drop);
        copy.set(WORLDS.add(RwLock::new(Some(session)))?);
        Ok(())
    })
}

/// No hook runs during this call, or after it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_free(world: gw_world) -> gw_status {
    guard(|| session::free(world))
}

/// Copies `host` in. Null takes every hook away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_set_host(world: gw_world, host: *const gw_host) -> gw_status {
    guard(|| {
        manage(world, |session| {
            session.host = unsafe { sized_or_blank(host, "host")? };
            Ok(())
        })
    })
}

/// Writes the world's state as bytes. Its host, its topics and waiting events are not part of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_save(
    world: gw_world,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| inspect(world, |session| unsafe { fill(buffer.cast(), capacity, count, &session.world.save()) }))
}

/// Replaces the world's state with a save, and drops waiting events. It keeps its library, host and topics. If the
/// library has been patched since the save, things carry over by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_restore(world: gw_world, bytes: *const c_void, count: usize) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let (bytes, Session { content, host, .. }) =
                (unsafe { list(bytes.cast(), count, "bytes")? }, &*session);
            let (restored, carry_over) =
                World::restore(&content.library, bytes, &mut Bridge { world, content, host })?;
            (session.world, session.lost) = (restored, lines(&carry_over));
            session.world.listen(session.interest);
            session.events.clear();
            Ok(())
        })
    })
}

/// Goes on with other content. Actors, values and effects carry over by name. Ids, actors, handles and waiting events
/// stay good; specs must be made again.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_swap_library(world: gw_world, library: gw_library) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let content = LIBRARIES.get(library)?;
            session.collect_events();
            let mut host = Bridge { world, content: &content, host: &session.host };
            session.lost = lines(&session.world.drive(&mut host).swap_library(&content.library)?);
            session.content = content;
            Ok(())
        })
    })
}

/// A line of text for each thing that the latest swap or restore had no place for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_lost(
    world: gw_world,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| inspect(world, |session| unsafe { fill_text(buffer, capacity, count, &session.lost) }))
}

/// Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.
#[unsafe(no_mangle)]
pub extern "C" fn gw_advance(world: gw_world, time: gw_micros) -> gw_status {
    change(world, |game, _| Ok(game.advance(length(time)?)?))
}

/// Sets how much one call or timer may set off among a few actors before it is stopped as a runaway: 50,000 to start
/// with, and kept between 1,000 and 10,000,000.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_work_limit(world: gw_world, units: u32) -> gw_status {
    change(world, |game, _| {
        game.set_work_limit(units);
        Ok(())
    })
}

/// The world's clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_now(world: gw_world, now: *mut gw_micros) -> gw_status {
    read(world, |view, _| unsafe { put(now, "now") }.map(|now| now.set(micros(view.now()))))
}

/// Runs `calls`, which may change the world but not advance it, and settles once afterwards, so that swapping gear does
/// not dip Health.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_batch(
    world: gw_world,
    calls: Option<unsafe extern "C" fn(user: *mut c_void, world: gw_world)>,
    user: *mut c_void,
) -> gw_status {
    change(world, |game, content| {
        let calls = calls.ok_or_else(|| Failure::argument("`calls` is null"))?;
        game.batch(|game| {
            let game = Mutex::new(game);
            call_out(world, content, Inside::Batch(&game), || unsafe { calls(user, world) });
            // That panic stopped at its own call, short of the world's lock.
            assert!(!game.is_poisoned(), "a call in this batch met one");
        });
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use gasworks_runtime::{Library, Project};

    use super::*;
    use crate::library::Content;
    use crate::status::{GW_ERROR_HANDLE, GW_ERROR_INTERNAL, GW_OK, gw_last_message};

    #[test]
    fn a_panic_becomes_a_code_and_its_world_can_only_be_freed() {
        let library = Library::compile(&Project::load("tests/c/project").unwrap()).unwrap();
        let (library, mut worlds) = (LIBRARIES.add(Content::new(library)).unwrap(), [0; 2]);
        assert_eq!(worlds.each_mut().map(|world| unsafe { gw_world_new(library, 0, world) }), [GW_OK; 2]);

        assert_eq!(change(worlds[0], |_, _| panic!("a slip")), GW_ERROR_INTERNAL);
        assert_eq!(unsafe { CStr::from_ptr(gw_last_message()) }, c"a fault in Gasworks: a slip");
        assert_eq!(worlds.map(|world| gw_advance(world, 1)), [GW_ERROR_INTERNAL, GW_OK]);
        assert_eq!([gw_world_free(worlds[0]), gw_world_free(worlds[0])], [GW_OK, GW_ERROR_HANDLE]);

        extern "C" fn slip(_: *mut c_void, world: gw_world) {
            change(world, |_, _| panic!("a slip"));
        }
        assert_eq!(unsafe { gw_batch(worlds[1], Some(slip), std::ptr::null_mut()) }, GW_ERROR_INTERNAL);
        assert_eq!(gw_advance(worlds[1], 1), GW_ERROR_INTERNAL);
    }
}
