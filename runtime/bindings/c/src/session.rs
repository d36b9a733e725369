//! Who may touch a world, and when.
//!
//! A call holds its world's lock, and never waits for it. While the game's own function runs inside a call, a [`Frame`] on
//! that thread lends out what the function may use, so that it can make calls with the same handle.

use std::cell::Cell;
use std::sync::{Arc, Mutex, RwLock, TryLockError};

use gasworks_runtime::net::Client;
use gasworks_runtime::{ActorId, Driver, Error, Event, Interest, Subject, View};

use crate::bridge::Bridge;
use crate::handles::Registry;
use crate::hooks::Hook;
use crate::host::gw_host;
use crate::inbox::Inbox;
use crate::library::Content;
use crate::memory::Growing;
use crate::play::Play;
use crate::status::*;
use crate::world::gw_world;

pub(crate) struct Session {
    pub play: Play,
    pub content: Arc<Content>,
    pub host: gw_host,
    pub interest: Interest,
    pub inbox: Inbox,
    /// What the latest swap or restore had no place for.
    pub lost: String,
    pub swaps: u64,
}

// A `gw_host` holds the game's pointers, and the header says that its hooks run on whichever thread makes a call.
unsafe impl Send for gw_host {}
unsafe impl Sync for gw_host {}

/// `None` is a world that was freed while another thread was on its way to the lock.
pub(crate) static WORLDS: Registry<RwLock<Option<Session>>> = Registry::new(0xD2, "world");

impl Session {
    pub(crate) fn new(play: Play, content: Arc<Content>) -> Self {
        let (host, inbox) = (gw_host::blank(), Inbox::default());
        Self { play, content, host, interest: Interest::NONE, inbox, lost: String::new(), swaps: 0 }
    }

    pub(crate) fn register(self) -> Outcome<gw_world> {
        WORLDS.add(RwLock::new(Some(self)))
    }

    pub(crate) fn copy(&self) -> Self {
        Self {
            host: self.host,
            interest: self.interest,
            ..Self::new(self.play.copy(), Arc::clone(&self.content))
        }
    }
}

pub(crate) enum Inside<'a, 'b> {
    Hook(&'a Hook<'b>),
    /// A batch, a dry run or a replay. Locked by each call in it, so that a panic leaves its mark. A hook of that call has
    /// a newer frame.
    Calls(&'a Mutex<(&'a mut Driver<'b>, &'a mut Inbox)>),
}

struct Frame<'a, 'b> {
    bridge: Bridge<'a>,
    inside: Inside<'a, 'b>,
    outer: *const (),
}

thread_local! {
    static INNERMOST: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

/// Runs one of the game's functions.
pub(crate) fn call_out<'a, T>(bridge: Bridge<'a>, inside: Inside<'a, '_>, function: impl FnOnce() -> T) -> T {
    struct Leave(*const ());
    impl Drop for Leave {
        fn drop(&mut self) {
            INNERMOST.set(self.0);
        }
    }
    let frame = Frame { bridge, inside, outer: INNERMOST.get() };
    let _leave = Leave(INNERMOST.replace((&raw const frame).cast()));
    function()
}

#[inline]
fn with_frame<T>(world: gw_world, call: impl FnOnce(Option<&Frame<'_, '_>>) -> T) -> T {
    // Each frame in the chain is a local of a `call_out` further up this thread's stack.
    let at = |frame: *const ()| unsafe { frame.cast::<Frame<'_, '_>>().as_ref() };
    call(
        std::iter::successors(at(INNERMOST.get()), |frame| at(frame.outer))
            .find(|frame| frame.bridge.world == world),
    )
}

#[cold]
fn not_now(inside: &Inside<'_, '_>) -> Failure {
    let message = match inside {
        Inside::Hook(_) => "a hook can only read its world; to change it, use the gw_queue calls",
        Inside::Calls(_) => "this call is not allowed inside a batch, a dry run or a replay",
    };
    Failure::new(GW_ERROR_NOT_NOW, message)
}

#[cold]
fn locked<G>(error: TryLockError<G>) -> Failure {
    match error {
        TryLockError::WouldBlock => Failure::new(GW_ERROR_BUSY, "another thread is using this world"),
        TryLockError::Poisoned(_) => {
            Failure::new(GW_ERROR_INTERNAL, "a fault has broken this world; free it")
        }
    }
}

#[inline]
fn outside_calls(world: gw_world) -> Outcome {
    with_frame(world, |frame| frame.map_or(Ok(()), |frame| Err(not_now(&frame.inside))))
}

pub(crate) fn is_inside_calls(world: gw_world) -> bool {
    with_frame(world, |frame| frame.is_some())
}

/// For a call that reads a whole world, which only makes sense between other calls.
pub(crate) fn inspect<T>(world: gw_world, call: impl FnOnce(&Session) -> Outcome<T>) -> Outcome<T> {
    outside_calls(world)?;
    call(WORLDS.get(world)?.try_read().map_err(locked)?.as_ref().ok_or_else(|| WORLDS.freed())?)
}

/// For a call that is allowed in no hook and no batch.
pub(crate) fn manage<T>(world: gw_world, call: impl FnOnce(&mut Session) -> Outcome<T>) -> Outcome<T> {
    outside_calls(world)?;
    call(WORLDS.get(world)?.try_write().map_err(locked)?.as_mut().ok_or_else(|| WORLDS.freed())?)
}

pub(crate) fn free(world: gw_world) -> Outcome {
    outside_calls(world)?;
    match WORLDS.get(world)?.try_write() {
        Ok(mut session) => *session = None,
        Err(TryLockError::Poisoned(_)) => {}
        Err(busy) => return Err(locked(busy)),
    }
    WORLDS.remove(world)
}

/// A whole entry point that reads a world, and may ask its hooks.
pub(crate) fn ask(world: gw_world, call: impl FnOnce(&View, Bridge<'_>) -> Outcome) -> gw_status {
    guard(|| {
        with_frame(world, |frame| match frame {
            None => inspect(world, |Session { play, content, host, .. }| {
                call(play.world(), Bridge { world, content, host })
            }),
            Some(Frame { bridge, inside: Inside::Hook(hook), .. }) => call(hook.view, *bridge),
            Some(Frame { bridge, inside: Inside::Calls(lent), .. }) => {
                call(lent.try_lock().map_err(locked)?.0, *bridge)
            }
        })
    })
}

/// A whole entry point that reads a world.
pub(crate) fn read(world: gw_world, call: impl FnOnce(&View, &Arc<Content>) -> Outcome) -> gw_status {
    ask(world, |view, bridge| call(view, bridge.content))
}

/// A whole entry point that changes a world.
pub(crate) fn change(
    world: gw_world,
    call: impl FnOnce(&mut Driver<'_>, &Arc<Content>) -> Outcome,
) -> gw_status {
    let mut call = Some(call);
    guard(|| {
        drive(world, &mut |driver, bridge, _| call.take().map_or(Ok(()), |call| call(driver, bridge.content)))
    })
}

type Change<'a> = &'a mut dyn FnMut(&mut Driver<'_>, Bridge<'_>, &mut Inbox) -> Outcome;

pub(crate) fn drive(world: gw_world, call: Change<'_>) -> Outcome {
    with_frame(world, |frame| match frame {
        None => manage(world, |Session { play, content, host, inbox, .. }| {
            let bridge = Bridge { world, content, host };
            call(&mut play.own()?.world.drive(&mut { bridge }), bridge, inbox)
        }),
        Some(Frame { bridge, inside: Inside::Calls(lent), .. }) => {
            let (driver, inbox) = &mut *lent.try_lock().map_err(locked)?;
            call(driver, *bridge, inbox)
        }
        Some(frame) => Err(not_now(&frame.inside)),
    })
}

/// What a game may set on a client's world too.
pub(crate) enum Adjusted<'a, 'b> {
    Driver(&'a mut Driver<'b>),
    Client(&'a mut Client),
}

impl Adjusted<'_, '_> {
    pub(crate) fn listen_to(self, subject: Subject, interest: Interest) -> Result<(), Error> {
        match self {
            Self::Driver(driver) => driver.listen_to(subject, interest),
            Self::Client(client) => client.listen_to(subject, interest),
        }
    }

    pub(crate) fn set_user_data(self, actor: ActorId, number: u64) -> Result<(), Error> {
        match self {
            Self::Driver(driver) => driver.set_user_data(actor, number),
            Self::Client(client) => client.set_user_data(actor, number),
        }
    }
}

/// A whole entry point that sets one of those.
pub(crate) fn adjust(world: gw_world, call: impl FnOnce(Adjusted<'_, '_>, &Content) -> Outcome) -> gw_status {
    if is_inside_calls(world) {
        return change(world, |driver, content| call(Adjusted::Driver(driver), content));
    }
    guard(|| {
        manage(world, |Session { play, content, host, .. }| match play {
            Play::Client(joined) => call(Adjusted::Client(&mut joined.client), content),
            play => call(
                Adjusted::Driver(&mut play.own()?.world.drive(&mut Bridge { world, content, host })),
                content,
            ),
        })
    })
}

/// Adds the events that are still in a world to a list.
pub(crate) type Drain<'a> = &'a mut dyn FnMut(&mut Vec<Event>);

/// A whole entry point for a world's events. A dry run has its own.
pub(crate) fn with_inbox(
    world: gw_world,
    call: impl FnOnce(&mut Inbox, &Arc<Content>, Drain<'_>) -> Outcome,
) -> gw_status {
    guard(|| {
        with_frame(world, |frame| match frame {
            None => manage(world, |Session { play, content, inbox, .. }| {
                call(inbox, content, &mut |list| play.drain_events_into(list))
            }),
            Some(Frame { bridge, inside: Inside::Calls(lent), .. }) => {
                let (driver, inbox) = &mut *lent.try_lock().map_err(locked)?;
                call(inbox, bridge.content, &mut |list| list.extend(driver.drain_events()))
            }
            Some(frame) => Err(not_now(&frame.inside)),
        })
    })
}

/// A whole entry point that is only for hooks.
pub(crate) fn in_hook(world: gw_world, call: impl FnOnce(&Hook<'_>, &Arc<Content>) -> Outcome) -> gw_status {
    guard(|| {
        with_frame(world, |frame| match frame {
            Some(Frame { bridge, inside: Inside::Hook(hook), .. }) => call(hook, bridge.content),
            _ => WORLDS.get(world).and(Err(Failure::not_now("this call is for a hook of this world"))),
        })
    })
}
