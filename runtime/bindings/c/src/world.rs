//! A world as a whole: making one, its time, saves and swaps.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use gasworks_runtime::{CarryOver, Micros, World};

use crate::bridge::Bridge;
use crate::host::gw_host;
use crate::library::{Content, LIBRARIES, gw_library};
use crate::memory::{fill, fill_text, give, list, put, sized_or_blank};
use crate::play::{Own, Play};
use crate::session::{self, Session, change, inspect, is_inside_calls, manage, read};
use crate::status::{Failure, Outcome, guard, gw_status};

/// Actors and their time. One thread at a time may change it, or any number may read it.
pub type gw_world = u64;

/// A moment on a world's clock, or a length of time, in microseconds.
pub type gw_micros = i64;

/// For a time that has no end.
pub const GW_FOREVER: gw_micros = -1;
/// In an event, the end of something whose clock is stepped or stands still, and which so has no date.
pub const GW_NEVER: gw_micros = 1152921504606846976;

const _: () = assert!(GW_NEVER as u64 == Micros::NEVER.get());

#[inline]
pub(crate) fn micros(time: Micros) -> gw_micros {
    time.get().try_into().unwrap_or(gw_micros::MAX)
}

#[inline]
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
        world.set(Session::new(Play::of(World::new(&content.library, seed)), content).register()?);
        Ok(())
    })
}

/// A world that goes on identically, with the same host and topics, and no waiting events. It does not record, and has
/// no live link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_clone(world: gw_world, copy: *mut gw_world) -> gw_status {
    guard(|| {
        let copy = unsafe { put(copy, "copy")? };
        copy.set(inspect(world, |own| Ok(own.copy()))?.register()?);
        Ok(())
    })
}

/// No hook runs during this call, or after it. It closes the live link.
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
    guard(|| {
        inspect(world, |session| unsafe {
            fill(buffer.cast(), capacity, count, &session.play.world().save())
        })
    })
}

/// Replaces the world's state with a save, and drops waiting events. It keeps its library, host, topics and live link,
/// and the choices of `gw_listen_to` for attributes and for actors that are there both before and after. A recording goes
/// on in a new part, and a server's clients connect again. If the library has been patched since the save, things carry
/// over by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_restore(world: gw_world, bytes: *const c_void, count: usize) -> gw_status {
    guard(|| {
        manage(world, |Session { play, content, host, interest, inbox, lost, .. }| {
            let (own, bytes) = (play.own()?, unsafe { list(bytes.cast(), count, "bytes")? });
            let (mut restored, carry_over) =
                World::restore(&content.library, bytes, &mut Bridge { world, content, host })?;
            restored.listen(*interest);
            restored.take_subjects_from(&mut own.world);
            restored.keep_accounts(own.keeps_accounts);
            own.tape.move_over(&mut own.world, &mut restored);
            (own.world, *lost) = (restored, lines(&carry_over));
            inbox.drop_waiting();
            Ok(())
        })
    })
}

fn swap(world: gw_world, session: &mut Session, content: Arc<Content>) -> Outcome {
    let own = &mut session.play.own()?.world;
    session.inbox.seal(&session.content, |list| own.drain_events_into(list));
    let mut host = Bridge { world, content: &content, host: &session.host };
    session.lost = lines(&own.drive(&mut host).swap_library(&content.library)?);
    session.content = content;
    session.swaps += 1;
    Ok(())
}

/// Goes on with other content. Actors, values and effects carry over by name. Ids, actors, handles and waiting events
/// stay good; specs must be made again.
#[unsafe(no_mangle)]
pub extern "C" fn gw_world_swap_library(world: gw_world, library: gw_library) -> gw_status {
    guard(|| manage(world, |session| swap(world, session, LIBRARIES.get(library)?)))
}

/// How often the world's library has been swapped, by the game or by the live link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_swaps(world: gw_world, swaps: *mut u64) -> gw_status {
    guard(|| inspect(world, |session| unsafe { give(swaps, "swaps", session.swaps) }))
}

/// A new handle to the library that the world plays now. Free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_world_library(world: gw_world, library: *mut gw_library) -> gw_status {
    read(world, |_, content| {
        let library = unsafe { put(library, "library")? };
        library.set(LIBRARIES.share(Arc::clone(content))?);
        Ok(())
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

fn advance(world: gw_world, session: &mut Session, time: Micros) -> Outcome {
    if let Play::Own(own) = &mut session.play
        && let Own { link: Some(link), world: linked, .. } = &mut **own
        && let Some(edited) = link.poll(linked)
    {
        swap(world, session, Arc::new(Content::new(edited)))?;
    }
    let mut host = Bridge { world, content: &session.content, host: &session.host };
    match &mut session.play {
        Play::Own(own) => match &mut own.serving {
            Some(serving) => serving.server.advance(&mut own.world, &mut host, time),
            None => own.world.drive(&mut host).advance(time)?,
        },
        Play::Client(joined) => joined.client.advance(time, &mut host),
        Play::Playback(playing) => playing.advance(time, &mut host)?,
    }
    Ok(())
}

/// Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.
///
/// With a live link, it first swaps in the editor's latest edit. A server runs its clients' inputs and writes its updates,
/// a client predicts, and a playback plays.
#[unsafe(no_mangle)]
pub extern "C" fn gw_advance(world: gw_world, time: gw_micros) -> gw_status {
    if is_inside_calls(world) {
        return change(world, |game, _| Ok(game.advance(length(time)?)?));
    }
    guard(|| manage(world, |session| advance(world, session, length(time)?)))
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

/// What `gw_set_work_limit` has set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_work_limit(world: gw_world, units: *mut u32) -> gw_status {
    read(world, |view, _| unsafe { give(units, "units", view.work_limit()) })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use gasworks_runtime::{Library, Project};

    use super::*;
    use crate::nested::gw_batch;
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
