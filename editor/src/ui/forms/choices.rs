//! The words for the choices that steps and nodes share.

use gasworks_schemas::assets::{CooldownChange, Cooldowns, Side};

pub(in crate::ui) const SIDES: [(Side, &str); 3] =
    [(Side::Enemies, "enemies"), (Side::Allies, "allies"), (Side::Anyone, "anyone")];

pub(in crate::ui) const COOLDOWNS: [(Cooldowns, &str); 2] =
    [(Cooldowns::This, "this ability"), (Cooldowns::All, "all abilities")];

pub(in crate::ui) const COOLDOWN_CHANGES: [(CooldownChange, &str); 4] = [
    (CooldownChange::Shorten, "shorten"),
    (CooldownChange::Lengthen, "lengthen"),
    (CooldownChange::SpeedUp, "speed up"),
    (CooldownChange::Reset, "reset"),
];

/// What a removal's "from" says while it takes every source's effects.
pub(in crate::ui) const ANY_SOURCE: &str = "anyone";
