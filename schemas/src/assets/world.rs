//! The choices and parts that concern sides, places, motion and sets of actors.

use serde::{Deserialize, Serialize};

use super::Step;
use super::encoding::{is_default, is_one, one};
use crate::Formula;

/// Which actors count, by the project's `team`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Side {
    /// Allies and enemies alike.
    #[default]
    Anyone,
    /// Those of another team, or of none.
    Enemies,
    /// Those of the same team, and oneself.
    Allies,
}

/// How far apart two places are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Distance {
    /// As the crow flies.
    #[default]
    Straight,
    /// Steps on a grid, with no diagonals.
    Tiles,
    /// Steps on a grid, where a diagonal is one step.
    King,
}

impl Distance {
    /// Between two points.
    pub fn between(self, a: [f64; 3], b: [f64; 3]) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| (a[axis] - b[axis]).abs());
        match self {
            Self::Straight => (x * x + y * y + z * z).sqrt(),
            Self::Tiles => x + y + z,
            Self::King => x.max(y).max(z),
        }
    }
}

/// Moves an effect's holder: a push, a pull or a dash, or on an instant effect a teleport. The game moves the body, and
/// in the preview the stage does.
///
/// Unreal: a root motion task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Motion {
    /// Which way. It is fixed as the effect lands or joins a stack.
    #[serde(default)]
    pub way: Way,
    /// How far, over the whole duration. A reaction that shortens the effect shortens this too.
    pub distance: Formula,
    /// Steps that run if a wall stops it. The effect is then removed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_blocked: Vec<Step>,
}

/// Which way a motion goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Way {
    /// Away from the source. From the same spot, backwards.
    #[default]
    Away,
    /// Towards where the source is, and no further.
    Towards,
    /// The way that the holder faces.
    Forward,
    /// Towards the aim, and no further.
    ToAim,
}

/// The actors that an `Each` step goes through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum ActorSet {
    /// All but items and those that are not targetable, in the order in which they spawned.
    #[default]
    Everyone,
    /// Those of this template that the `on` party has spawned, the oldest first.
    Spawned(String),
    /// Those in the `on` party's link with this tag, from front to back.
    Linked(String),
    /// Those that this cast has reached with this effect, in that order.
    Reached(String),
}

impl ActorSet {
    /// The template, the tag or the effect that it names.
    #[doc(hidden)]
    pub fn subject(&mut self) -> Option<(super::NameKind, &mut String)> {
        use super::NameKind;
        match self {
            Self::Everyone => None,
            Self::Spawned(name) => Some((NameKind::Actor, name)),
            Self::Linked(name) => Some((NameKind::Tag, name)),
            Self::Reached(name) => Some((NameKind::Effect, name)),
        }
    }
}

/// Where a newcomer goes in a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum LinkPlace {
    /// Last.
    #[default]
    Back,
    /// First.
    Front,
    /// Anywhere, by the source's dice.
    Random,
}

/// One of the ways that a `Pick` step can go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PickWay {
    /// A way with twice the weight is twice as likely. At 0 or less it is never drawn.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub weight: Formula,
    /// What happens if it is drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
}

impl Default for PickWay {
    fn default() -> Self {
        Self { weight: one(), steps: Vec::new() }
    }
}

/// How a scenario's actor moves by itself on the stage, at the project's `speed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Movement {
    /// It stays where it is.
    #[default]
    Stand,
    /// It walks up to the nearest enemy.
    Chase,
    /// It keeps away from the nearest enemy.
    Flee,
    /// It circles the nearest enemy.
    Strafe,
}
