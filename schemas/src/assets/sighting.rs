use serde::{Deserialize, Serialize};

use super::NameKind;

/// A kind of event that a scenario can expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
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
    /// There was a fault in play, such as NaN or a stopped chain. One that is not expected fails the scenario.
    Fault,
    /// A client started an ability ahead of the server.
    Predicted,
    /// A client heard that the server took its input for an ability.
    Confirmed,
    /// A client heard that the server turned its input for an ability down.
    Rejected,
    /// A client had predicted an attribute wrongly.
    Corrected,
    /// A client had predicted this tag, or one below it, wrongly.
    TagCorrected,
    /// A client had predicted an effect wrongly.
    EffectCorrected,
    /// A client had predicted an ability, or its cooldown, wrongly.
    AbilityCorrected,
    /// A client took back a predicted cue with this tag, or one below it.
    CueTakenBack,
}

impl Sighting {
    /// Every kind.
    pub const ALL: [Self; 20] = [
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
        Self::Fault,
        Self::Predicted,
        Self::Confirmed,
        Self::Rejected,
        Self::Corrected,
        Self::TagCorrected,
        Self::EffectCorrected,
        Self::AbilityCorrected,
        Self::CueTakenBack,
    ];

    /// What a `Fault` can be of.
    pub const CULPRITS: [NameKind; 7] = [
        NameKind::Effect,
        NameKind::Ability,
        NameKind::Attribute,
        NameKind::Graph,
        NameKind::Cue,
        NameKind::Function,
        NameKind::Task,
    ];

    /// Whether only a client has such events.
    pub fn is_a_clients(self) -> bool {
        matches!(
            self,
            Self::Predicted
                | Self::Confirmed
                | Self::Rejected
                | Self::Corrected
                | Self::TagCorrected
                | Self::EffectCorrected
                | Self::AbilityCorrected
                | Self::CueTakenBack
        )
    }

    /// What such an event is about. A `Fault` can be of any of [`Self::CULPRITS`].
    pub fn subject(self) -> NameKind {
        match self {
            Self::Applied
            | Self::Refused
            | Self::Ticked
            | Self::Expired
            | Self::Removed
            | Self::Fault
            | Self::EffectCorrected => NameKind::Effect,
            Self::Activated
            | Self::Denied
            | Self::Cancelled
            | Self::Ended
            | Self::Predicted
            | Self::Confirmed
            | Self::Rejected
            | Self::AbilityCorrected => NameKind::Ability,
            Self::Cue | Self::Sent | Self::TagCorrected | Self::CueTakenBack => NameKind::Tag,
            Self::Corrected => NameKind::Attribute,
        }
    }

    /// The reasons that such an event can have.
    pub fn reasons(self) -> &'static [Reason] {
        use Reason::*;
        match self {
            Self::Refused => &[Immune, Requires, SourceRequires, Chance, RemovedWhen, Resisted, Overflow],
            Self::Denied | Self::Rejected => &[
                Cooldown,
                Cost,
                Blocked,
                AlreadyActive,
                NotGranted,
                Requires,
                SourceRequires,
                TargetRequires,
                Range,
            ],
            _ => &[],
        }
    }
}

/// Why an effect was refused, or an ability denied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Reason {
    /// The effect's target or the ability's owner failed `requires`.
    Requires,
    /// The source failed `source_requires`, or is gone though the effect ends with it.
    SourceRequires,
    /// The ability's target failed `target_requires`.
    TargetRequires,
    /// The ability's target, or its point, is out of its `range`.
    Range,
    /// The target is immune to the effect.
    Immune,
    /// The effect's roll against `chance` failed.
    Chance,
    /// The effect's `removed_when` held already.
    RemovedWhen,
    /// The effect had no time, or a reaction left it none or refused it.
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
