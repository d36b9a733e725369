//! Why a number is what it is, and why it changed.

use gasworks_schemas::assets::{Keep, Op};

use crate::{ActorId, AttributeId, EffectHandle, EffectId, Unmet, Working};

/// All that goes into one attribute's value. `base` passes through the `channels`, and then the bounds give `current`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Whose attribute.
    pub actor: ActorId,
    /// The attribute.
    pub attribute: AttributeId,
    /// The formula that gives a derived attribute its base, before bounds.
    pub derived: Option<Working>,
    /// Within bounds.
    pub base: f64,
    /// In order, `Default` first.
    pub channels: Vec<ChannelAccount>,
    /// The lower bound, if there is one.
    pub min: Option<Working>,
    /// The upper bound, if there is one.
    pub max: Option<Working>,
    /// The result.
    pub current: f64,
}

impl Explanation {
    /// The value before bounds.
    pub fn unbounded(&self) -> f64 {
        self.channels.last().map_or(self.base, |channel| channel.output)
    }

    /// The bound that a value ran into, if it was `kept` to other than what was `wanted`: `"min"` or `"max"`.
    pub fn bound_between(&self, wanted: f64, kept: f64) -> Option<(&'static str, &Working)> {
        let is_crossed =
            self.min.as_ref().zip(self.max.as_ref()).is_some_and(|(min, max)| min.value > max.value);
        match kept.partial_cmp(&wanted)? {
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Less if !is_crossed => Some(("max", self.max.as_ref()?)),
            _ => Some(("min", self.min.as_ref()?)),
        }
    }
}

/// What one channel did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChannelAccount {
    /// Its name.
    pub name: String,
    /// Which modifiers of the same op it lets through.
    pub keep: Keep,
    /// The value that came in.
    pub input: f64,
    /// Its lasting modifiers, whether they count or not, from the oldest effect's on.
    pub modifiers: Vec<ModifierAccount>,
    /// The value that went out.
    pub output: f64,
}

/// One lasting modifier of one active effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModifierAccount {
    /// Its effect.
    pub effect: EffectId,
    /// The active copy.
    pub handle: EffectHandle,
    /// Who applied it.
    pub source: ActorId,
    /// The effect's stacks.
    pub stacks: u32,
    /// Whether stacks scale the magnitude.
    pub scales: bool,
    /// What it does.
    pub op: Op,
    /// Its formula, which gives the magnitude of one stack.
    pub working: Working,
    /// After scaling by stacks.
    pub magnitude: f64,
    /// Why it does not count, if it does not.
    pub ignored: Option<Ignored>,
}

/// Why a modifier does not count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ignored {
    /// Its effect's `ongoing` query fails.
    Inhibited,
    /// Another effect in its exclusive group has a higher rank.
    Outranked,
    /// Its `source_requires` fails.
    SourceRequires(Unmet),
    /// Its `target_requires` fails.
    TargetRequires(Unmet),
    /// Its magnitude is NaN or infinite.
    NotFinite,
    /// The channel's `keep` chose another.
    NotKept,
    /// This effect's `Override` replaces the channel's result.
    Overridden(EffectId),
}
