use super::Display;
use serde::{Deserialize, Serialize};

use super::Step;
use super::encoding::is_default;
use crate::Formula;

/// The channel that every attribute has, and that comes first.
pub const DEFAULT_CHANNEL: &str = "Default";

/// Attributes that an actor gets together.
///
/// Unreal: UAttributeSet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AttributeSet {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Another set, whose attributes come with this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extends: Option<String>,
    /// The attributes that this set declares.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Vec<Attribute>,
}

/// A number that an actor has.
///
/// Unreal: FGameplayAttributeData.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    /// What formulas and modifiers call it.
    pub name: String,
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// What players see of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub display: Display,
    /// The value that it starts with, unless the actor's template gives another.
    ///
    /// Unreal: BaseValue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: f64,
    /// The lowest that base and current can be. It wins if it is above `max`.
    ///
    /// Unreal: a clamp in PreAttributeChange.
    #[serde(default, skip_serializing_if = "is_default")]
    pub min: Option<Formula>,
    /// The highest that base and current can be, such as `self.MaxHealth`.
    ///
    /// Unreal: a clamp in PreAttributeChange.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Option<Formula>,
    /// What happens to base when `max` moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_max_change: MaxChange,
    /// Makes base a formula of the same actor's attributes. It is always up to date, and cannot be written.
    ///
    /// Unreal: an infinite effect with attribute-based modifiers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub derived: Option<Formula>,
    /// Rounds base and current down to whole numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole: bool,
    /// Makes it a mailbox, such as Damage: its steps spend each write, and it returns to 0.
    ///
    /// Unreal: a meta attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub meta: bool,
    /// In a networked game, whether only the actor's own player is sent it. Left out, it is as secret as what it is
    /// worked out from, by `derived`, a bound or a lasting modifier. With `false`, everyone is sent it all the same.
    ///
    /// Unreal: COND_OwnerOnly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner_only: Option<bool>,
    /// In a networked game, a client gets a change event with each new value from the server, even one that it predicted.
    ///
    /// Unreal: REPNOTIFY_Always.
    #[serde(default, skip_serializing_if = "is_default")]
    pub always_notify: bool,
    /// The stages that lasting modifiers pass through after `Default`, in order. List `Default` to set its `keep`.
    ///
    /// Unreal: modifier evaluation channels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channels: Vec<Channel>,
    /// Steps that run after each executed change; `amount` is the change in base after bounds.
    ///
    /// Unreal: PostGameplayEffectExecute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_execute: Vec<Step>,
}

impl Attribute {
    /// Its channels in the order in which they apply, starting with `Default`.
    pub fn channel_order(&self) -> Vec<Channel> {
        let is_first = |channel: &&Channel| channel.name.eq_ignore_ascii_case(DEFAULT_CHANNEL);
        let keep = self.channels.iter().find(is_first).map(|channel| channel.keep).unwrap_or_default();
        let rest = self.channels.iter().filter(|channel| !is_first(channel)).cloned();
        std::iter::once(Channel { name: DEFAULT_CHANNEL.to_owned(), keep }).chain(rest).collect()
    }
}

/// What happens to base when an attribute's `max` moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum MaxChange {
    /// Base falls with the maximum, and does not come back with it.
    #[default]
    Clamp,
    /// Base is scaled by new maximum ÷ old maximum.
    KeepRatio,
}

/// One stage of an attribute's lasting modifiers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Channel {
    /// What modifiers call it.
    pub name: String,
    /// Which of the modifiers with the same op count.
    ///
    /// Unreal: FAggregatorEvaluateMetaData.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: Keep,
}

/// Which of a channel's modifiers with the same op count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Keep {
    /// All of them.
    #[default]
    All,
    /// Only the one with the highest magnitude.
    Highest,
    /// Only the one with the lowest magnitude.
    Lowest,
    /// All that raise the value, and only the one that lowers it most.
    WorstPenalty,
}
