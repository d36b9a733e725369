use serde::{Deserialize, Serialize};

use super::Step;
use super::encoding::{is_default, is_yes, yes};
use crate::Formula;

/// How repeated applications join one active effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Stacking {
    /// Which applications share a stack.
    ///
    /// Unreal: Stacking Type.
    #[serde(default)]
    pub by: StackBy,
    /// The most stacks. Left out, there is no limit.
    ///
    /// Unreal: Stack Limit Count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limit: Option<Formula>,
    /// What a joining application does to the remaining time.
    ///
    /// Unreal: Stack Duration Refresh Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: StackDuration,
    /// What a joining application does to the rhythm of ticks.
    ///
    /// Unreal: Stack Period Reset Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub period: StackPeriod,
    /// What happens when time runs out.
    ///
    /// Unreal: Stack Expiration Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expiry: StackExpiry,
    /// Whose source, level and snapshots the stack uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: StackSpec,
    /// Whether modifiers grow with the number of stacks.
    ///
    /// Unreal: Factor in Stack Count.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub scale: bool,
    /// What an application does when the count is already at the limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overflow: Overflow,
}

impl Default for Stacking {
    fn default() -> Self {
        Self {
            by: StackBy::default(),
            limit: None,
            duration: StackDuration::default(),
            period: StackPeriod::default(),
            expiry: StackExpiry::default(),
            spec: StackSpec::default(),
            scale: true,
            overflow: Overflow::default(),
        }
    }
}

/// Which applications share a stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum StackBy {
    /// One stack on each target, whoever applied it.
    #[default]
    Target,
    /// One stack for each source, on each target.
    Source,
}

/// What a joining application does to the remaining time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum StackDuration {
    /// The time starts again.
    #[default]
    Refresh,
    /// The time runs on.
    Keep,
    /// The longer of the remaining time and the new duration.
    Longest,
    /// The new duration is added to the remaining time.
    Extend,
    /// The time starts again, and keeps what was left, up to this share of the new duration.
    Pandemic(f64),
    /// Each stack has a timer of its own. At the limit, a new stack replaces the one that would end first.
    PerStack,
}

/// What a joining application does to the rhythm of ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum StackPeriod {
    /// The rhythm starts again, executing at once if the period executes on application.
    #[default]
    Reset,
    /// The next tick stays where it is.
    Keep,
}

/// What happens to a stack when time runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum StackExpiry {
    /// All stacks end together.
    #[default]
    ClearAll,
    /// One stack falls off, and the time starts again for the rest.
    RemoveOne,
    /// The time starts again, and nothing is removed.
    Refresh,
}

/// Whose source, level and snapshots a stack uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum StackSpec {
    /// Those of the latest application.
    #[default]
    Latest,
    /// Those of the first application.
    First,
    /// Those of the application with the highest level, the latest among equals.
    HighestLevel,
}

/// What an application does when the count is already at the limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Overflow {
    /// Steps that run first, with the incoming application's source and level.
    ///
    /// Unreal: Overflow Effects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// What then happens to the stack.
    ///
    /// Unreal: Deny Overflow Application and Clear Stack on Overflow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: OverflowThen,
}

/// What happens to a stack after it overflows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum OverflowThen {
    /// The application joins without adding a stack.
    #[default]
    Refresh,
    /// Nothing changes.
    Deny,
    /// The whole stack is removed.
    Clear,
}
