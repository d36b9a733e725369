//! How a call ends: a code for the program, and a message for its author.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use gasworks_runtime::{DecodeError, Error};

use crate::memory::{c_string, put_sized};
use crate::reasons::gw_reason;

/// What a call came to. Above zero is an answer from the game's rules, and below zero a mistake in the call.
pub type gw_status = i32;

/// It was done.
pub const GW_OK: gw_status = 0;
/// The effect's own rules refused it, or a server refused a client. `gw_last_reason` says why.
pub const GW_REFUSED: gw_status = 1;
/// The ability's own rules did not let it start. `gw_last_reason` says why.
pub const GW_DENIED: gw_status = 2;
/// There is nothing to give.
pub const GW_EMPTY: gw_status = 3;
/// A client's input was turned down before it was sent. `gw_last_reason` says why.
pub const GW_REJECTED: gw_status = 4;
/// A pointer is null or misaligned, text is not UTF-8, a struct's `size` is wrong, or a number is out of range or NaN.
pub const GW_ERROR_ARGUMENT: gw_status = -1;
/// A handle is 0, freed, made up, or of another kind.
pub const GW_ERROR_HANDLE: gw_status = -2;
/// The library has no such name, or an id is of another kind.
pub const GW_ERROR_NAME: gw_status = -3;
/// The actor, effect, grant, task or projectile is not in this world, or no longer.
pub const GW_ERROR_GONE: gw_status = -4;
/// The actor lacks the attribute, or it is derived and cannot be written.
pub const GW_ERROR_ATTRIBUTE: gw_status = -5;
/// The bytes are no bundle, saved world, recording or packet, or are damaged, or are from a newer Gasworks. Or a
/// project or a formula has errors.
pub const GW_ERROR_DATA: gw_status = -6;
/// The buffer is too small. Nothing was put in it, and the count says what it needs.
pub const GW_ERROR_TOO_SMALL: gw_status = -7;
/// This call is not allowed inside this hook, batch, dry run or replay, or only inside another, or not on this kind of
/// world.
pub const GW_ERROR_NOT_NOW: gw_status = -8;
/// Another thread is using the world.
pub const GW_ERROR_BUSY: gw_status = -9;
/// The spec or checkpoint was made with another library. Make it again.
pub const GW_ERROR_OTHER_LIBRARY: gw_status = -10;
/// There are as many grants, actors or handles as there can be, or a playback has used up its work.
pub const GW_ERROR_LIMIT: gw_status = -11;
/// A fault in Gasworks. A world that was being changed can now only be freed.
pub const GW_ERROR_INTERNAL: gw_status = -12;
/// The live link cannot listen on its address, or cannot list the game.
pub const GW_ERROR_LINK: gw_status = -13;

#[derive(Debug)]
pub(crate) struct Failure {
    status: gw_status,
    message: String,
    reason: Option<Box<gw_reason>>,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(status: gw_status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), reason: None }
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(GW_ERROR_ARGUMENT, message)
    }

    #[inline]
    pub(crate) fn empty() -> Self {
        Self::new(GW_EMPTY, "")
    }

    pub(crate) fn not_now(message: &str) -> Self {
        Self::new(GW_ERROR_NOT_NOW, message)
    }

    pub(crate) fn because(self, reason: gw_reason) -> Self {
        Self { reason: Some(Box::new(reason)), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Refused(_) => GW_REFUSED,
            Error::Denied(_) => GW_DENIED,
            Error::UnknownName(_) => GW_ERROR_NAME,
            Error::NoSuchActor
            | Error::NoSuchEffect
            | Error::NoSuchGrant
            | Error::NoSuchTask
            | Error::NoSuchProjectile => GW_ERROR_GONE,
            Error::MissingAttribute | Error::DerivedAttribute => GW_ERROR_ATTRIBUTE,
            Error::OtherLibrary => GW_ERROR_OTHER_LIBRARY,
            Error::NotNow => GW_ERROR_NOT_NOW,
            Error::TooManyGrants | Error::OutOfIds => GW_ERROR_LIMIT,
            _ => GW_ERROR_ARGUMENT,
        };
        Self::new(status, error.to_string())
    }
}

impl From<DecodeError> for Failure {
    fn from(error: DecodeError) -> Self {
        Self::new(GW_ERROR_DATA, error.to_string())
    }
}

thread_local! {
    static LATEST: RefCell<(CString, Option<gw_reason>)> = RefCell::default();
    static REACHED: Cell<usize> = const { Cell::new(0) };
}

/// Runs a call so that no panic leaves it, and keeps its failure for `gw_last_message`.
#[inline]
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> gw_status {
    // A world that a panic went through has a poisoned lock, so its state is never seen again.
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => GW_OK,
        Ok(Err(failure)) => keep(failure),
        Err(panic) => keep(fault(panic)),
    }
}

#[cold]
fn fault(panic: Box<dyn Any + Send>) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Failure::new(GW_ERROR_INTERNAL, format!("a fault in Gasworks: {}", text.unwrap_or("no message")))
}

fn keep(Failure { status, message, reason }: Failure) -> gw_status {
    if status != GW_EMPTY {
        // A C++ destructor may call in after the thread's storage has gone.
        let _ = LATEST.try_with(|latest| latest.replace((c_string(&message), reason.map(|reason| *reason))));
    }
    status
}

/// Why this thread's latest failed, refused or denied call ended so, in words. It is never null, and lasts until the
/// thread's next such call.
#[unsafe(no_mangle)]
pub extern "C" fn gw_last_message() -> *const c_char {
    LATEST.try_with(|latest| latest.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The same as data, if that call gave `GW_REFUSED`, `GW_DENIED` or `GW_REJECTED`; otherwise `GW_EMPTY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_last_reason(reason: *mut gw_reason) -> gw_status {
    guard(|| {
        let latest = LATEST.try_with(|latest| latest.borrow().1).ok().flatten();
        unsafe { put_sized(reason, "reason")? }.set(latest.ok_or_else(Failure::empty)?);
        Ok(())
    })
}

/// Keeps a call's answer for `gw_last_count`.
pub(crate) fn counted(answer: Result<usize, Error>) -> Outcome {
    REACHED.set(answer?);
    Ok(())
}

/// How many abilities, tasks, grants or cooldowns were reached by this thread's latest `gw_press`, `gw_press_matching`,
/// `gw_confirm`, `gw_decline`, `gw_cancel_matching`, `gw_revoke_matching`, `gw_unequip`, `gw_hand_over` or
/// `gw_change_cooldowns` that gave `GW_OK`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_last_count() -> usize {
    REACHED.get()
}
