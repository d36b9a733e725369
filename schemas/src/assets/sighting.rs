use serde::{Deserialize, Serialize};

use super::NameKind;

/// A kind of event that a scenario can expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Sighting {
    /// An effect landed, or joined a stack.
    Applied,
    /// An effect did not apply.
    Refused,
    /// A periodic effect executed.
    Ticked,
    /// An effect's time ran out.
    Expired,
    /// An effect ended early.
    Removed,
    /// An ability started.
    Activated,
    /// An ability did not start, or could not commit.
    Denied,
    /// An ability was cancelled.
    Cancelled,
    /// An ability ended without being cancelled.
    Ended,
    /// A cue with this tag, or one below it, was executed or started.
    Cue,
    /// A gameplay event with this tag, or one below it, was sent.
    Sent,
}

impl Sighting {
    /// Every kind.
    pub const ALL: [Self; 11] = [
        Self::Applied,
        Self::Refused,
        Self::Ticked,
        Self::Expired,
        Self::Removed,
        Self::Activated,
        Self::Denied,
        Self::Cancelled,
        Self::Ended,
        Self::Cue,
        Self::Sent,
    ];

    /// What such an event is about.
    pub fn subject(self) -> NameKind {
        match self {
            Self::Applied | Self::Refused | Self::Ticked | Self::Expired | Self::Removed => NameKind::Effect,
            Self::Activated | Self::Denied | Self::Cancelled | Self::Ended => NameKind::Ability,
            Self::Cue | Self::Sent => NameKind::Tag,
        }
    }

    /// The reasons that such an event can have.
    pub fn reasons(self) -> &'static [Reason] {
        use Reason::*;
        match self {
            Self::Refused => &[Immune, Requires, SourceRequires, Chance, RemovedWhen, Resisted, Overflow],
            Self::Denied => &[
                Cooldown,
                Cost,
                Blocked,
                AlreadyActive,
                NotGranted,
                Requires,
                SourceRequires,
                TargetRequires,
            ],
            _ => &[],
        }
    }
}

/// Why an effect was refused, or an ability denied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Reason {
    /// The effect's target or the ability's owner failed `requires`.
    Requires,
    /// The source failed `source_requires`.
    SourceRequires,
    /// The ability's target failed `target_requires`.
    TargetRequires,
    /// The target is immune to the effect.
    Immune,
    /// The effect's roll against `chance` failed.
    Chance,
    /// The effect's `removed_when` held already.
    RemovedWhen,
    /// A reaction left the effect no time.
    Resisted,
    /// The effect's stack was full.
    Overflow,
    /// The actor does not have the ability.
    NotGranted,
    /// The ability is running already.
    AlreadyActive,
    /// The ability is on cooldown.
    Cooldown,
    /// The ability's cost cannot be paid.
    Cost,
    /// Another ability, or an effect, blocks the ability.
    Blocked,
}
