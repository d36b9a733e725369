//! Clocks, of which each actor has its own count.

use serde::{Deserialize, Serialize};

use super::encoding::is_default;
use crate::Formula;

/// The clocks that every project has, in the order of their indices. `World` runs at the rate 1, and `Turn` is stepped.
pub const BUILT_IN_CLOCKS: [&str; 2] = ["World", "Turn"];
pub const WORLD_CLOCK: u32 = 0;
pub const TURN_CLOCK: u32 = 1;

/// A kind of time. Each actor has its own count of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// What effects, abilities and steps call it.
    pub name: String,
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// How many times as fast as the world it runs: a live formula of `self`, such as `self.Haste`. Left out, it is
    /// stepped: it counts turns, and moves only by `Advance`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<Formula>,
}

/// Whose count of a clock an effect runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum ClockOf {
    /// That of its holder.
    #[default]
    Target,
    /// That of its source, as in "until my next turn". It expires if the source is despawned.
    Source,
}
