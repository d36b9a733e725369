//! The choices that nodes' fields offer.

use serde::{Deserialize, Serialize};

/// The actors that a node means while its `targets` pin has no wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Whom {
    /// The activation's targets.
    #[default]
    Target,
    /// The actor that has the ability.
    Owner,
    /// The item that the ability was granted with.
    Item,
    /// The sender of the event that started the ability, or else the owner.
    Instigator,
    /// No actor, but the point that the activation is aimed at.
    Aim,
}

/// Where to look for targets. The game answers, and in the preview the stage does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Shape {
    /// Just the owner.
    Owner,
    /// The actor that is aimed at, if it is within `range`.
    #[default]
    Actor,
    /// All within `radius` of the owner, the owner too.
    Radius,
    /// All others within `range` of the owner, in a wedge of `angle` towards the aim.
    Cone,
    /// All others within `radius` of a line that runs for `range` towards the aim.
    Line,
    /// All within `radius` of the point that is aimed at, which is pulled in to `range`.
    Point,
}

impl Shape {
    /// Whether a field of `WaitTargetData` makes a difference with this shape.
    #[doc(hidden)]
    pub fn uses(self, field: &str) -> bool {
        match field {
            "at" | "range" => !matches!(self, Self::Owner | Self::Radius),
            "radius" => matches!(self, Self::Radius | Self::Line | Self::Point),
            "angle" => self == Self::Cone,
            _ => true,
        }
    }
}

/// When targeting takes its aim.
///
/// Unreal: EGameplayTargetingConfirmation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Confirmation {
    /// At once.
    #[default]
    Instant,
    /// When the player confirms. The player can also decline.
    User,
    /// When the game supplies an aim, once.
    Host,
    /// Each time that the game supplies an aim, until the task is stopped.
    HostMany,
}

/// How an attribute is compared with a threshold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Comparison {
    /// Less than it.
    Below,
    /// Less than it, or equal.
    #[default]
    AtMost,
    /// More than it, or equal.
    AtLeast,
    /// More than it.
    Above,
}

/// What happens to a running cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum CooldownChange {
    /// Every charge comes back.
    #[default]
    Reset,
    /// It loses `amount` seconds. What one charge does not need goes to the next.
    Shorten,
    /// It gains `amount` seconds.
    Lengthen,
    /// It runs `amount` times as fast as normal, until every charge is back.
    SpeedUp,
}

/// Whose cooldowns a `ChangeCooldown` means while it names no ability and no tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Cooldowns {
    /// Those of this ability, or in an effect, of the ability that it came from.
    #[default]
    This,
    /// Those of every ability.
    All,
}
