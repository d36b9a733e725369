//! Why an effect was refused, or an ability denied.

use gasworks_runtime::{Denial, Error, Refusal, Unmet};

use crate::library::Content;
use crate::memory::{Growing, gw_bool};
use crate::names::gw_id;
use crate::status::{Failure, GW_DENIED};
use crate::world::{gw_micros, or_forever};

/// A rule that stopped an effect or an ability. Later versions may add more.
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

/// Why an effect was refused or an ability denied. Each `GW_WHY` says which fields it sets.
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
}

unsafe impl Growing for gw_reason {}

fn reason(why: gw_why, id: gw_id) -> gw_reason {
    gw_reason { why, id, ..gw_reason::blank() }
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
            _ => reason(GW_WHY_OTHER, 0),
        }
    }

    pub(crate) fn denial(&self, denial: Denial) -> gw_reason {
        let tag = |unmet| match unmet {
            Unmet::Lacks(tag) | Unmet::Holds(tag) => self.id(tag),
            _ => 0,
        };
        match denial {
            Denial::NotGranted => reason(GW_WHY_NOT_GRANTED, 0),
            Denial::AlreadyActive => reason(GW_WHY_ALREADY_ACTIVE, 0),
            Denial::Cooldown { remaining, tag, .. } => gw_reason {
                remaining: or_forever(remaining),
                ..reason(GW_WHY_COOLDOWN, self.id_or_none(tag))
            },
            Denial::Cost { attribute, needs, has, of_item, .. } => {
                gw_reason { needs, has, of_item: of_item.into(), ..reason(GW_WHY_COST, self.id(attribute)) }
            }
            Denial::BlockedByAbility(ability) => reason(GW_WHY_BLOCKED_BY_ABILITY, self.id(ability)),
            Denial::BlockedByEffect(effect) => reason(GW_WHY_BLOCKED_BY_EFFECT, self.id(effect)),
            Denial::Requires(unmet) => reason(GW_WHY_REQUIRES, tag(unmet)),
            Denial::SourceRequires(unmet) => reason(GW_WHY_SOURCE_REQUIRES, tag(unmet)),
            Denial::TargetRequires(unmet) => reason(GW_WHY_TARGET_REQUIRES, tag(unmet)),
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
