use serde::{Deserialize, Serialize};

use super::encoding::is_default;
use crate::Formula;

/// A test of tags. Every part that is written must hold; what is left out passes.
///
/// Unreal: FGameplayTagRequirements and FGameplayTagQuery.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// Every one of these tags must be held.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all: Vec<String>,
    /// At least one of these tags must be held.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any: Vec<String>,
    /// None of these tags may be held.
    #[serde(default, skip_serializing_if = "is_default")]
    pub none: Vec<String>,
    /// Match this query's tags exactly: `A.B` then does not count as `A`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact: bool,
    /// A formula that must be true, such as `target.Health < 30`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Formula>,
    /// Every one of these queries must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_of: Vec<Query>,
    /// At least one of these queries must hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_of: Vec<Query>,
}

impl Query {
    /// Whether it tests nothing.
    pub fn is_empty(&self) -> bool {
        [&self.all, &self.any, &self.none].iter().all(|tags| tags.is_empty())
            && self.when.is_none()
            && self.all_of.iter().chain(&self.any_of).all(Self::is_empty)
    }
}
