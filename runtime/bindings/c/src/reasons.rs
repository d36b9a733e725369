//! Why an effect was refused, or an ability denied.

use gasworks_runtime::net::{Mismatch, Rejection};
use gasworks_runtime::{Denial, Error, Refusal, Unmet};

use crate::library::Content;
use crate::memory::{Growing, gw_bool};
use crate::names::gw_id;
use crate::status::{Failure, GW_DENIED};
use crate::world::{gw_micros, or_forever};

/// A rule that stopped an effect, an ability, an input or a client. Later versions may add more.
pub type gw_why = u32;

/// One that has no number of its own; the message says what it is.
pub const GW_WHY_OTHER: gw_why = 0;
/// The active effect `id` makes the target immune.
pub const GW_WHY_IMMUNE: gw_why = 1;
/// An effect's target or an ability's owner failed `requires`. For an ability, `id` may be the tag at fault.
pub const GW_WHY_REQUIRES: gw_why = 2;
/// The same for `source_requires`.
pub const GW_WHY_SOURCE_REQUIRES: gw_why = 3;
/// The same for an ability's `target_requires`.
pub const GW_WHY_TARGET_REQUIRES: gw_why = 4;
/// The roll against `chance` failed.
pub const GW_WHY_CHANCE: gw_why = 5;
/// `removed_when` already holds.
pub const GW_WHY_REMOVED_WHEN: gw_why = 6;
/// A reaction of the active effect `id` left it no time.
pub const GW_WHY_RESISTED: gw_why = 7;
/// The stack was full.
pub const GW_WHY_OVERFLOW: gw_why = 8;
/// The actor has no such grant.
pub const GW_WHY_NOT_GRANTED: gw_why = 9;
/// It is running already.
pub const GW_WHY_ALREADY_ACTIVE: gw_why = 10;
/// It is cooling down for `remaining`, with no charge left or because of the tag `id`.
pub const GW_WHY_COOLDOWN: gw_why = 11;
/// It `needs` more of the attribute `id` than the owner or the item `has`.
pub const GW_WHY_COST: gw_why = 12;
/// The running ability `id` blocks it.
pub const GW_WHY_BLOCKED_BY_ABILITY: gw_why = 13;
/// The active effect `id` blocks it.
pub const GW_WHY_BLOCKED_BY_EFFECT: gw_why = 14;
/// The effect ends with its source, which has been despawned.
pub const GW_WHY_SOURCE_GONE: gw_why = 15;
/// Its duration is NaN or infinite.
pub const GW_WHY_BAD_DURATION: gw_why = 16;
/// Its duration is 0 or less.
pub const GW_WHY_NO_TIME: gw_why = 17;
/// Its period is under 1 ms, NaN or infinite.
pub const GW_WHY_BAD_PERIOD: gw_why = 18;
/// The chain that led here is too deep or too long.
pub const GW_WHY_CHAIN_STOPPED: gw_why = 19;
/// The target has as many active effects as it can.
pub const GW_WHY_TOO_MANY_EFFECTS: gw_why = 20;
/// On a client: only the server can tell.
pub const GW_WHY_UNKNOWN: gw_why = 21;
/// The effect or the ability has errors.
pub const GW_WHY_BROKEN: gw_why = 22;
/// The ability's `net` policy does not let it start on this machine.
pub const GW_WHY_ROLE: gw_why = 23;
/// A cost or a cooldown is NaN or infinite.
pub const GW_WHY_NOT_FINITE: gw_why = 24;
/// The owner refused the effect `id`, which is the cost or the cooldown.
pub const GW_WHY_EFFECT_REFUSED: gw_why = 25;
/// The aim is at a `distance` beyond the `range`.
pub const GW_WHY_RANGE: gw_why = 26;
/// The actor has as many running abilities as it can.
pub const GW_WHY_TOO_MANY_INSTANCES: gw_why = 27;
/// The actor is not this client's.
pub const GW_WHY_NOT_OWNER: gw_why = 28;
/// The ability's `client_may` does not allow the input, or is left out and its grant has no input.
pub const GW_WHY_FORBIDDEN: gw_why = 29;
/// The input's aim is not allowed.
pub const GW_WHY_BAD_AIM: gw_why = 30;
/// The client has made too many inputs.
pub const GW_WHY_TOO_FAST: gw_why = 31;
/// Nothing was running or waiting for the input.
pub const GW_WHY_NOTHING_WAITS: gw_why = 32;
/// There is no connection, or it was lost before the server answered.
pub const GW_WHY_DISCONNECTED: gw_why = 33;
/// The server `needs` another protocol than the client `has`.
pub const GW_WHY_PROTOCOL: gw_why = 34;
/// The server `needs` other content than the client `has`. The numbers are checksums.
pub const GW_WHY_LIBRARY: gw_why = 35;

/// Why something was refused, denied or rejected. Each `GW_WHY` says which fields it sets.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct gw_reason {
    pub size: usize,
    pub why: gw_why,
    /// Whether it is the item that cannot pay.
    pub of_item: gw_bool,
    pub id: gw_id,
    /// `GW_FOREVER` if no timer will end the cooldown.
    pub remaining: gw_micros,
    pub needs: f64,
    pub has: f64,
    /// The clock whose seconds or turns `remaining` is in.
    pub clock: gw_id,
    pub distance: f64,
    pub range: f64,
    /// Whether the tag at fault is held and may not be, rather than lacking.
    pub is_held: gw_bool,
    pub reserved: u32,
}

unsafe impl Growing for gw_reason {}

fn reason(why: gw_why, id: gw_id) -> gw_reason {
    gw_reason { why, id, ..gw_reason::blank() }
}

pub(crate) fn mismatch(mismatch: Mismatch) -> gw_reason {
    let (why, server, client) = match mismatch {
        Mismatch::Protocol { server, client, .. } => (GW_WHY_PROTOCOL, server, client),
        Mismatch::Library { server, client, .. } => (GW_WHY_LIBRARY, server, client),
        _ => (GW_WHY_OTHER, 0, 0),
    };
    gw_reason { needs: server.into(), has: client.into(), ..reason(why, 0) }
}

impl Content {
    pub(crate) fn refusal(&self, refusal: Refusal) -> gw_reason {
        match refusal {
            Refusal::Immune(effect) => reason(GW_WHY_IMMUNE, self.id(effect)),
            Refusal::Requires => reason(GW_WHY_REQUIRES, 0),
            Refusal::SourceRequires => reason(GW_WHY_SOURCE_REQUIRES, 0),
            Refusal::Chance => reason(GW_WHY_CHANCE, 0),
            Refusal::RemovedWhen => reason(GW_WHY_REMOVED_WHEN, 0),
            Refusal::Resisted(effect) => reason(GW_WHY_RESISTED, self.id(effect)),
            Refusal::Overflow => reason(GW_WHY_OVERFLOW, 0),
            Refusal::SourceGone => reason(GW_WHY_SOURCE_GONE, 0),
            Refusal::BadDuration => reason(GW_WHY_BAD_DURATION, 0),
            Refusal::NoTime => reason(GW_WHY_NO_TIME, 0),
            Refusal::BadPeriod => reason(GW_WHY_BAD_PERIOD, 0),
            Refusal::ChainStopped => reason(GW_WHY_CHAIN_STOPPED, 0),
            Refusal::TooManyEffects => reason(GW_WHY_TOO_MANY_EFFECTS, 0),
            Refusal::Unknown => reason(GW_WHY_UNKNOWN, 0),
            Refusal::Broken => reason(GW_WHY_BROKEN, 0),
            _ => reason(GW_WHY_OTHER, 0),
        }
    }

    pub(crate) fn unmet(&self, why: gw_why, unmet: Unmet) -> gw_reason {
        match unmet {
            Unmet::Lacks(tag) => reason(why, self.id(tag)),
            Unmet::Holds(tag) => gw_reason { is_held: 1, ..reason(why, self.id(tag)) },
            _ => reason(why, 0),
        }
    }

    pub(crate) fn denial(&self, denial: Denial) -> gw_reason {
        match denial {
            Denial::NotGranted => reason(GW_WHY_NOT_GRANTED, 0),
            Denial::AlreadyActive => reason(GW_WHY_ALREADY_ACTIVE, 0),
            Denial::Cooldown { remaining, tag, clock, .. } => gw_reason {
                clock: self.id(clock),
                remaining: or_forever(remaining),
                ..reason(GW_WHY_COOLDOWN, self.id_or_none(tag))
            },
            Denial::Cost { attribute, needs, has, of_item, .. } => {
                gw_reason { needs, has, of_item: of_item.into(), ..reason(GW_WHY_COST, self.id(attribute)) }
            }
            Denial::BlockedByAbility(ability) => reason(GW_WHY_BLOCKED_BY_ABILITY, self.id(ability)),
            Denial::BlockedByEffect(effect) => reason(GW_WHY_BLOCKED_BY_EFFECT, self.id(effect)),
            Denial::Requires(unmet) => self.unmet(GW_WHY_REQUIRES, unmet),
            Denial::SourceRequires(unmet) => self.unmet(GW_WHY_SOURCE_REQUIRES, unmet),
            Denial::TargetRequires(unmet) => self.unmet(GW_WHY_TARGET_REQUIRES, unmet),
            Denial::EffectRefused(effect) => reason(GW_WHY_EFFECT_REFUSED, self.id(effect)),
            Denial::Range { distance, range, .. } => gw_reason { distance, range, ..reason(GW_WHY_RANGE, 0) },
            Denial::Role => reason(GW_WHY_ROLE, 0),
            Denial::NotFinite => reason(GW_WHY_NOT_FINITE, 0),
            Denial::TooManyInstances => reason(GW_WHY_TOO_MANY_INSTANCES, 0),
            Denial::ChainStopped => reason(GW_WHY_CHAIN_STOPPED, 0),
            Denial::Broken => reason(GW_WHY_BROKEN, 0),
            _ => reason(GW_WHY_OTHER, 0),
        }
    }

    pub(crate) fn rejection(&self, rejection: Rejection) -> gw_reason {
        match rejection {
            Rejection::Denied(denial) => self.denial(denial),
            Rejection::NotOwner => reason(GW_WHY_NOT_OWNER, 0),
            Rejection::Forbidden => reason(GW_WHY_FORBIDDEN, 0),
            Rejection::BadAim => reason(GW_WHY_BAD_AIM, 0),
            Rejection::TooFast => reason(GW_WHY_TOO_FAST, 0),
            Rejection::NothingWaits => reason(GW_WHY_NOTHING_WAITS, 0),
            Rejection::Disconnected => reason(GW_WHY_DISCONNECTED, 0),
            _ => reason(GW_WHY_OTHER, 0),
        }
    }

    /// For a call that the rules can turn down.
    pub(crate) fn explain(&self, error: Error) -> Failure {
        match error {
            Error::Refused(refusal) => Failure::from(error).because(self.refusal(refusal)),
            Error::Denied(denial) => {
                Failure::new(GW_DENIED, denial.describe(&self.library)).because(self.denial(denial))
            }
            _ => error.into(),
        }
    }
}
