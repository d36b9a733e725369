//! Who may touch a world, and when.
//!
//! A call holds its world's lock, and never waits for it. While the game's own function runs inside a call, a [`Frame`] on
//! that thread lends out what the function may use, so that it can make calls with the same handle.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, RwLock, TryLockError};

use gasworks_runtime::{Driver, Event, Interest, View, World};

use crate::handles::Registry;
use crate::hooks::Hook;
use crate::host::{Bridge, gw_host};
use crate::library::Content;
use crate::memory::Loans;
use crate::status::*;
use crate::world::gw_world;

pub(crate) struct Session {
    pub world: World,
    pub content: Arc<Content>,
    pub host: gw_host,
    pub interest: Interest,
    /// Taken from the world, each with the content whose ids it holds.
    pub events: VecDeque<(Event, Arc<Content>)>,
    /// For the latest event that the game took.
    pub loans: Loans,
    /// What the latest swap or restore had no place for.
    pub lost: String,
}

// A `gw_host` holds the game's pointers, and the header says that its hooks run on whichever thread makes a call.
unsafe impl Send for gw_host {}
unsafe impl Sync for gw_host {}

/// `None` is a world that was freed while another thread was on its way to the lock.
pub(crate) static WORLDS: Registry<RwLock<Option<Session>>> = Registry::new(0xD2, "world");

impl Session {
    pub(crate) fn new(world: World, content: Arc<Content>, host: gw_host, interest: Interest) -> Self {
        Self {
            world,
            content,
            host,
            interest,
            events: VecDeque::new(),
            loans: Loans::default(),
            lost: String::new(),
        }
    }

    pub(crate) fn collect_events(&mut self) {
        self.events.extend(self.world.drain_events().map(|event| (event, Arc::clone(&self.content))));
    }
}

pub(crate) enum Inside<'a, 'b> {
    Hook(&'a Hook<'b>),
    /// Locked by each call in the batch, so that a panic leaves its mark. A hook of that call has a newer frame.
    Batch(&'a Mutex<&'a mut Driver<'b>>),
}

struct Frame<'a, 'b> {
    world: gw_world,
    content: &'a Arc<Content>,
    inside: Inside<'a, 'b>,
    outer: *const (),
}

thread_local! {
    static INNERMOST: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

/// Runs one of the game's functions.
pub(crate) fn call_out<'a, T>(
    world: gw_world,
    content: &'a Arc<Content>,
    inside: Inside<'a, '_>,
    function: impl FnOnce() -> T,
) -> T {
    struct Leave(*const ());
    impl Drop for Leave {
        fn drop(&mut self) {
            INNERMOST.set(self.0);
        }
    }
    let frame = Frame { world, content, inside, outer: INNERMOST.get() };
    let _leave = Leave(INNERMOST.replace((&raw const frame).cast()));
    function()
}

fn with_frame<T>(world: gw_world, call: impl FnOnce(Option<&Frame<'_, '_>>) -> T) -> T {
    // Each frame in the chain is a local of a `call_out` further up this thread's stack.
    let at = |frame: *const ()| unsafe { frame.cast::<Frame<'_, '_>>().as_ref() };
    call(
        std::iter::successors(at(INNERMOST.get()), |frame| at(frame.outer))
            .find(|frame| frame.world == world),
    )
}

fn not_now(inside: &Inside<'_, '_>) -> Failure {
    let message = match inside {
        Inside::Hook(_) => "a hook can only read its world; to change it, use the gw_queue calls",
        Inside::Batch(_) => "this call is not allowed inside a batch",
    };
    Failure::new(GW_ERROR_NOT_NOW, message)
}

fn locked<G>(error: TryLockError<G>) -> Failure {
    match error {
        TryLockError::WouldBlock => Failure::new(GW_ERROR_BUSY, "another thread is using this world"),
        TryLockError::Poisoned(_) => {
            Failure::new(GW_ERROR_INTERNAL, "a fault has broken this world; free it")
        }
    }
}

fn outside_calls(world: gw_world) -> Outcome {
    with_frame(world, |frame| frame.map_or(Ok(()), |frame| Err(not_now(&frame.inside))))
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

/// A whole entry point that reads a world.
pub(crate) fn read(world: gw_world, call: impl FnOnce(&View, &Arc<Content>) -> Outcome) -> gw_status {
    guard(|| {
        with_frame(world, |frame| match frame {
            None => inspect(world, |session| call(&session.world, &session.content)),
            Some(Frame { content, inside: Inside::Hook(hook), .. }) => call(hook.view, content),
            Some(Frame { content, inside: Inside::Batch(driver), .. }) => {
                call(*driver.try_lock().map_err(locked)?, content)
            }
        })
    })
}

/// A whole entry point that changes a world.
pub(crate) fn change(
    world: gw_world,
    call: impl FnOnce(&mut Driver<'_>, &Arc<Content>) -> Outcome,
) -> gw_status {
    let mut call = Some(call);
    let mut run = |driver: &mut Driver<'_>, content: &Arc<Content>| {
        call.take().map_or(Ok(()), |call| call(driver, content))
    };
    guard(|| drive(world, &mut run))
}

type Change<'a> = &'a mut dyn FnMut(&mut Driver<'_>, &Arc<Content>) -> Outcome;

fn drive(world: gw_world, call: Change<'_>) -> Outcome {
    with_frame(world, |frame| match frame {
        None => manage(world, |Session { world: own, content, host, .. }| {
            call(&mut own.drive(&mut Bridge { world, content, host }), content)
        }),
        Some(Frame { content, inside: Inside::Batch(driver), .. }) => {
            call(*driver.try_lock().map_err(locked)?, content)
        }
        Some(frame) => Err(not_now(&frame.inside)),
    })
}

/// A whole entry point that is only for hooks.
pub(crate) fn in_hook(world: gw_world, call: impl FnOnce(&Hook<'_>, &Arc<Content>) -> Outcome) -> gw_status {
    guard(|| {
        with_frame(world, |frame| match frame {
            Some(Frame { content, inside: Inside::Hook(hook), .. }) => call(hook, content),
            _ => WORLDS
                .get(world)
                .and(Err(Failure::new(GW_ERROR_NOT_NOW, "this call is for a hook of this world"))),
        })
    })
}
