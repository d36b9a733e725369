//! A player's view of a server's world.

use std::ffi::c_void;

use gasworks_runtime::net::{Client, Input, Status};

use crate::bridge::Bridge;
use crate::context::{gw_targets, targets, with};
use crate::handles::{self, gw_actor, somebody};
use crate::library::{Content, LIBRARIES, gw_library};
use crate::memory::{Growing, give, gw_bool, hand_over, list, put, put_if_wanted, sized, unused};
use crate::names::gw_id;
use crate::play::Play;
use crate::reasons::mismatch;
use crate::server::unreadable;
use crate::session::{Session, inspect, manage, read};
use crate::status::{Failure, GW_REFUSED, GW_REJECTED, Outcome, guard, gw_status};
use crate::world::gw_world;

/// What a player does.
pub type gw_verb = u32;

/// As `gw_activate`, for the ability `id`.
pub const GW_VERB_ACTIVATE: gw_verb = 1;
/// As `gw_press`, for the input `id`.
pub const GW_VERB_PRESS: gw_verb = 2;
/// As `gw_release`, for the input `id`.
pub const GW_VERB_RELEASE: gw_verb = 3;
/// A press for the ability `id`, whatever its input.
pub const GW_VERB_PRESS_ABILITY: gw_verb = 4;
/// A release for the ability `id`, whatever its input.
pub const GW_VERB_RELEASE_ABILITY: gw_verb = 5;
/// Cancels the running ability `id`.
pub const GW_VERB_CANCEL: gw_verb = 6;
/// As `gw_confirm`.
pub const GW_VERB_CONFIRM: gw_verb = 7;
/// As `gw_decline`.
pub const GW_VERB_DECLINE: gw_verb = 8;
/// As `gw_supply_aim`, for each of the actor's tasks that waits for one.
pub const GW_VERB_SUPPLY_AIM: gw_verb = 9;

/// One thing that a player does. It carries an aim, but no numbers: those are the server's to work out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_input {
    pub size: usize,
    pub verb: gw_verb,
    /// Must be 0.
    pub reserved: u32,
    pub id: gw_id,
    /// Unless 0, it is only for the ability that was granted with this item.
    pub item: gw_actor,
    /// Up to 16 actors, and a point.
    pub aim: gw_targets,
}

unsafe impl Growing for gw_input {}

#[derive(Clone)]
pub(crate) struct Joined {
    pub client: Client,
    /// The next packet, unless it is empty. It has not yet fitted the game's buffer.
    next: Vec<u8>,
}

fn no_client() -> Failure {
    Failure::not_now("this world is no client's; make one with gw_client_new")
}

fn as_client(world: gw_world, call: impl FnOnce(&mut Joined, Bridge<'_>) -> Outcome) -> gw_status {
    guard(|| {
        manage(world, |Session { play, content, host, .. }| match play {
            Play::Client(joined) => call(joined, Bridge { world, content, host }),
            _ => Err(no_client()),
        })
    })
}

fn read_client(world: gw_world, call: impl FnOnce(&Client) -> Outcome) -> gw_status {
    guard(|| {
        inspect(world, |session| match &session.play {
            Play::Client(joined) => call(&joined.client),
            _ => Err(no_client()),
        })
    })
}

unsafe fn own_input(content: &Content, given: *const gw_input) -> Outcome<Input> {
    let given = unsafe { sized(given, "input")? };
    unused(given.reserved)?;
    let input = match given.verb {
        GW_VERB_ACTIVATE => Input::activate(content.own(given.id)?),
        GW_VERB_PRESS => Input::press(content.own(given.id)?),
        GW_VERB_RELEASE => Input::release(content.own(given.id)?),
        GW_VERB_PRESS_ABILITY => Input::press_ability(content.own(given.id)?),
        GW_VERB_RELEASE_ABILITY => Input::release_ability(content.own(given.id)?),
        GW_VERB_CANCEL => Input::cancel(content.own(given.id)?),
        GW_VERB_CONFIRM => Input::confirm(),
        GW_VERB_DECLINE => Input::decline(),
        GW_VERB_SUPPLY_AIM => Input::supply_aim(),
        other => return Err(Failure::argument(format!("{other} is no GW_VERB"))),
    };
    Ok(with(input.at(unsafe { targets(&given.aim)? }), somebody(given.item), Input::with_item))
}

/// Makes a client's world. It is read, listened to, given a host, advanced by real time and freed like any other, but only
/// inputs and packets change it. `session` has to be higher each time for the same player; the time in milliseconds will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_client_new(library: gw_library, session: u64, world: *mut gw_world) -> gw_status {
    guard(|| {
        let (content, world) = (LIBRARIES.get(library)?, unsafe { put(world, "world")? });
        let joined = Joined { client: Client::new(&content.library, session), next: Vec::new() };
        world.set(Session::new(Play::Client(Box::new(joined)), content).register()?);
        Ok(())
    })
}

/// `GW_OK` if it is in the game, `GW_EMPTY` while it is connecting, and `GW_REFUSED` if it has given up for good.
#[unsafe(no_mangle)]
pub extern "C" fn gw_client_status(world: gw_world) -> gw_status {
    read_client(world, |client| match client.status() {
        Status::Connected => Ok(()),
        Status::Refused(why) => Err(Failure::new(GW_REFUSED, why.to_string()).because(mismatch(why))),
        _ => Err(Failure::empty()),
    })
}

/// Whether the server has given it this actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_client_owns(world: gw_world, actor: gw_actor, owns: *mut gw_bool) -> gw_status {
    read_client(world, |client| unsafe { give(owns, "owns", client.owns(handles::actor(actor)).into()) })
}

/// Takes in a packet from the server. One that is damaged, or comes after its session has ended, does nothing and gives
/// `GW_ERROR_DATA`; that happens in normal play, so go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_client_receive(world: gw_world, bytes: *const c_void, count: usize) -> gw_status {
    as_client(world, |Joined { client, .. }, mut host| {
        let packet = unsafe { list(bytes.cast(), count, "bytes")? };
        if !client.can_read(packet) {
            return Err(unreadable());
        }
        client.receive(packet, &mut host);
        Ok(())
    })
}

/// Takes the next packet to send unreliably, or gives `GW_EMPTY`. `GW_MTU` bytes always hold it. It stays if it does not
/// fit, or if only its count is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_client_next_packet(
    world: gw_world,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    as_client(world, |Joined { client, next }, _| {
        if next.is_empty() {
            *next = client.poll_transmit().ok_or_else(Failure::empty)?;
        }
        unsafe { hand_over(buffer, capacity, count, next) }
    })
}

/// Does something as the player, at once if it can be predicted, and sends it; or gives `GW_REJECTED`. `key`, which may be
/// null, comes back in the events of `GW_TOPIC_NETWORK`. What the ability's own rules deny is an event, and is sent anyway.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_client_input(
    world: gw_world,
    actor: gw_actor,
    input: *const gw_input,
    key: *mut u64,
) -> gw_status {
    as_client(world, |Joined { client, .. }, mut host| {
        let content = host.content;
        let (input, key) = unsafe { (own_input(content, input)?, put_if_wanted(key, "key")?) };
        let sent = client.input(handles::actor(actor), input, &mut host).map_err(|why| {
            Failure::new(GW_REJECTED, why.describe(&content.library)).because(content.rejection(why))
        })?;
        key.set(sent.get());
        Ok(())
    })
}

/// Whether a client is playing again what it has predicted before. A hook that shows or counts something should then not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_is_replaying(world: gw_world, is_replaying: *mut gw_bool) -> gw_status {
    read(world, |view, _| unsafe { give(is_replaying, "is_replaying", view.is_replaying().into()) })
}
