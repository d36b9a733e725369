//! The live link, through which the editor attaches to a world. `gw_advance` polls it.

use std::ffi::c_char;

use gasworks_link::{Error, Link, Options};

use crate::context::with;
use crate::memory::{Growing, fill_text, give, gw_bool, sized_or_blank, text, text_or_none};
use crate::play::Play;
use crate::session::{Session, inspect, manage};
use crate::status::{Failure, GW_ERROR_LINK, Outcome, guard, gw_status};
use crate::world::gw_world;

/// How a live link is opened. With null, only this computer can reach it, and only this user can read its token.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_link_options {
    pub size: usize,
    /// Null for a free port of the loopback. For a phone or a console, one such as "0.0.0.0:7777".
    pub address: *const c_char,
    /// Null for a random one, or else 12 characters or more.
    pub token: *const c_char,
}

unsafe impl Growing for gw_link_options {}

unsafe fn options(name: *const c_char, given: *const gw_link_options) -> Outcome<Options> {
    let (name, given) = unsafe { (text(name, "name")?, sized_or_blank(given, "options")?) };
    let (address, token) =
        unsafe { (text_or_none(given.address, "address")?, text_or_none(given.token, "token")?) };
    let parse = |address: &str| {
        let wrong =
            format!("`{address}` is no address; write an IP address and a port, such as 127.0.0.1:7777");
        address.trim().parse().map_err(|_| Failure::argument(wrong))
    };
    let options = with(Options::new(name), address.map(parse).transpose()?, Options::with_address);
    Ok(with(options, token, Options::with_token))
}

fn link(session: &Session) -> Option<&Link> {
    if let Play::Own(own) = &session.play { own.link.as_ref() } else { None }
}

/// Lets the editor attach to this world, which it lists under `name`. From now on `gw_advance` passes on what the world
/// does and swaps edits in, and never waits for the editor. `gw_world_swaps` counts the swaps. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_link_open(
    world: gw_world,
    name: *const c_char,
    options: *const gw_link_options,
) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let (own, options) = (session.play.own()?, unsafe { self::options(name, options)? });
            if own.link.is_some() {
                return Err(Failure::not_now("this world's live link is open already"));
            }
            own.link = Some(Link::open(options).map_err(|error| match error {
                Error::ShortToken => Failure::argument(error.to_string()),
                _ => Failure::new(GW_ERROR_LINK, error.to_string()),
            })?);
            Ok(())
        })
    })
}

/// Closes the live link, if it is open.
#[unsafe(no_mangle)]
pub extern "C" fn gw_link_close(world: gw_world) -> gw_status {
    guard(|| manage(world, |session| session.play.own().map(|own| own.link = None)))
}

/// Whether an editor is attached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_link_is_attached(world: gw_world, is_attached: *mut gw_bool) -> gw_status {
    guard(|| {
        inspect(world, |session| unsafe {
            give(is_attached, "is_attached", link(session).is_some_and(Link::is_attached).into())
        })
    })
}

/// Where the live link listens, as "127.0.0.1:50123", or `GW_EMPTY` if it is not open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_link_address(
    world: gw_world,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        inspect(world, |session| unsafe {
            fill_text(
                buffer,
                capacity,
                count,
                &link(session).ok_or_else(Failure::empty)?.address().to_string(),
            )
        })
    })
}

/// The same for its token, which an editor on another computer needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_link_token(
    world: gw_world,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    guard(|| {
        inspect(world, |session| unsafe {
            fill_text(buffer, capacity, count, link(session).ok_or_else(Failure::empty)?.token())
        })
    })
}
