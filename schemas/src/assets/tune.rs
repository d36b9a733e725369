use serde::{Deserialize, Serialize};

use super::encoding::is_default;
use super::{Op, Query};
use crate::Formula;

/// A lasting modifier on one number of the holder's abilities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tune {
    /// Only this ability and its children.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ability: Option<String>,
    /// Only abilities whose own tags pass this.
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Query,
    /// The number. An ability that lacks it is left alone.
    pub what: Tuned,
    /// How the magnitude changes it.
    pub op: Op,
    /// By how much, for one stack.
    pub magnitude: Formula,
}

/// One of an ability's numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Tuned {
    /// Its level, which stays at least 1 and may pass `max_level`.
    Level,
    /// The parameter with this name.
    Param(String),
    /// The sum of its costs on this attribute.
    Cost(String),
    /// The seconds of its cooldown.
    #[default]
    Cooldown,
    /// How many charges its cooldown has.
    Charges,
    /// The range of its targeting, where that has a limit.
    Range,
}

impl Tuned {
    /// One of each kind, with no name chosen.
    pub fn blanks() -> Vec<Self> {
        let named = [Self::Param, Self::Cost].map(|what| what(String::new()));
        named.into_iter().chain([Self::Cooldown, Self::Charges, Self::Range, Self::Level]).collect()
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Level => "Level",
            Self::Param(_) => "Param",
            Self::Cost(_) => "Cost",
            Self::Cooldown => "Cooldown",
            Self::Charges => "Charges",
            Self::Range => "Range",
        }
    }
}
