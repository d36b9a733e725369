//! An actor as small fields, each of which is sent when it changes, and only to those who may see it.

mod assemble;
mod clocks;
mod dissect;
mod montage;
mod saved;

use std::collections::BTreeMap;

use super::wire::{Wire, wire_enum, wire_struct};
use crate::{AttributeId, ClockId, Library};

pub(super) use assemble::assemble;
pub(super) use dissect::{Standing, dissect};

pub(super) type Fields = BTreeMap<Key, Vec<u8>>;

/// What a field holds, and the id or serial of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(pub Section, pub u64);

/// What changes often is apart from what does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    /// Its template and avatar.
    Head,
    Attribute,
    Bounds,
    Tag,
    Effect,
    EffectState,
    /// What only a simulation needs of an effect.
    EffectInside,
    PeriodTimer,
    Montage,
    Loop,
    LocalLoop,
    Grant,
    Instance,
    Task,
    Recharge,
    Pause,
    Projectile,
    Sets,
    Counters,
    Buffered,
    Kept,
    Holds,
    /// An effect's spec, vars and rank, where its holder's owner may see more of them than others.
    EffectSecrets,
    MontageInside,
    Worn,
    /// Who spawned it, and where.
    Maker,
    /// The template of one of its spawns.
    Spawn,
    /// The actors of a link, in order.
    Link,
    /// Their numbers.
    LinkNumbers,
    /// An effect's aim and motion, and the stacks that it has lent.
    EffectTies,
    /// Its count of a clock.
    Count,
    /// Of an instance, a task, a recharge, a global cooldown, or a montage on a secret clock.
    Stopwatch,
    MontageStopwatch,
    EffectStopwatch,
    /// In place of that, on a secret clock.
    SecretStopwatch,
    /// With that, when its stacks really end.
    SecretEnds,
}

/// What one client may see of one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Access {
    pub is_owner: bool,
    pub sees_effects: bool,
}

impl Access {
    /// Without its effects, an owner cannot predict what becomes of its actor.
    pub fn simulates(self) -> bool {
        self.is_owner && self.sees_effects
    }

    pub fn sees(self, Key(section, id): Key, library: &Library) -> bool {
        use Section::*;
        match section {
            Attribute => self.is_owner || !library.is_owner_only(AttributeId(id as u32)),
            Count => self.is_owner || !library.secrets().hides_clock(ClockId(id as u32)),
            Head | Tag | Montage | MontageStopwatch | Loop | Maker => true,
            Effect | EffectState | EffectStopwatch => self.sees_effects,
            // A bound may be the value of an attribute that is owner-only.
            Bounds | Grant | Instance | Recharge | Pause | Worn | Spawn | Link | LinkNumbers | Stopwatch => {
                self.is_owner
            }
            EffectInside | PeriodTimer | LocalLoop | Task | Projectile | Sets | Counters | Buffered
            | Kept | Holds | EffectSecrets | MontageInside | EffectTies | SecretStopwatch | SecretEnds => {
                self.simulates()
            }
        }
    }
}

impl Wire for Key {
    fn put(&self, out: &mut Vec<u8>) {
        (self.0, self.1).put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self(Wire::take(bytes)?, Wire::take(bytes)?))
    }
}

wire_struct! { Access { is_owner, sees_effects } }
wire_enum! { Section:
    0 Head, 1 Attribute, 2 Bounds, 3 Tag, 4 Effect, 5 EffectState, 6 EffectInside, 7 PeriodTimer, 8 Montage, 9 Loop,
    10 LocalLoop, 11 Grant, 12 Instance, 13 Task, 14 Recharge, 15 Pause, 16 Projectile, 17 Sets, 18 Counters,
    19 Buffered, 20 Kept, 21 Holds, 22 EffectSecrets, 23 MontageInside, 24 Worn, 25 Maker, 26 Spawn, 27 Link,
    28 LinkNumbers, 29 EffectTies, 30 Count, 31 Stopwatch, 32 MontageStopwatch, 33 EffectStopwatch,
    34 SecretStopwatch, 35 SecretEnds,
}
