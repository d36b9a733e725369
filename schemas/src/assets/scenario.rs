use serde::{Deserialize, Serialize};

use super::encoding::{is_default, is_one, one, optional_whole, whole};
use super::{Pairs, StartingEffect};
use crate::Formula;

/// A short story that the preview plays and `gasworks test` checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Scenario {
    /// What it shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// How many seconds it runs. Steps due at that very time still run.
    pub duration: f64,
    /// Chooses the dice. The same seed always gives the same run.
    #[serde(default, deserialize_with = "whole", skip_serializing_if = "is_default")]
    pub seed: u64,
    /// Who takes part, by the names that steps and formulas use. They spawn in this order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub actors: Pairs<Participant>,
    /// What happens. Steps run by time, then in this order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<ScenarioStep>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            description: String::new(),
            duration: 10.0,
            seed: 0,
            actors: Pairs::default(),
            steps: Vec::new(),
        }
    }
}

/// An actor in a scenario: a template, and what it has besides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Participant {
    /// The actor template that it starts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: Option<String>,
    /// Attribute sets besides the template's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sets: Vec<String>,
    /// Base values that replace the template's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Pairs<f64>,
    /// Loose tags besides the template's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Starting effects, after the template's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<StartingEffect>,
}

/// Something that happens at a time, once or repeatedly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ScenarioStep {
    /// When it first happens, in seconds.
    pub at: f64,
    /// What happens.
    #[serde(rename = "do")]
    pub action: Action,
    /// Seconds between repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub every: Option<f64>,
    /// How often it happens, counting the first. Left out, `every` repeats to the end.
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "is_default")]
    pub times: Option<u32>,
}

impl ScenarioStep {
    /// A step that happens once.
    pub fn new(at: f64, action: Action) -> Self {
        Self { at, action, every: None, times: None }
    }
}

fn tolerance() -> f64 {
    0.000_001
}

fn is_tolerance(within: &f64) -> bool {
    *within == tolerance()
}

/// What a scenario's step does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Action {
    /// Applies an effect.
    #[non_exhaustive]
    Apply {
        /// The effect.
        effect: String,
        /// Who applies it. Left out, the target does.
        #[serde(default, skip_serializing_if = "is_default")]
        source: Option<String>,
        /// Who gets it.
        target: String,
        /// Its level.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        level: Formula,
        /// How many stacks.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        stacks: Formula,
        /// Values for `caller(…)` to read, by tag.
        #[serde(default, skip_serializing_if = "is_default")]
        caller: Pairs<Formula>,
        /// Values for the project's context fields.
        #[serde(default, skip_serializing_if = "is_default")]
        context: Pairs<Formula>,
    },
    /// Removes every copy of an effect, or some stacks of each.
    #[non_exhaustive]
    Remove {
        /// The effect.
        effect: String,
        /// Who loses it.
        target: String,
        /// So many stacks from each copy. Left out, all of them.
        #[serde(default, skip_serializing_if = "is_default")]
        stacks: Option<Formula>,
    },
    /// Adds one to a loose tag's count.
    #[non_exhaustive]
    AddTag {
        /// Who gets it.
        actor: String,
        /// The tag.
        tag: String,
    },
    /// Takes one from a loose tag's count.
    #[non_exhaustive]
    RemoveTag {
        /// Who loses it.
        actor: String,
        /// The tag.
        tag: String,
    },
    /// Sets an attribute's base. It obeys bounds, but is no execution.
    #[non_exhaustive]
    SetBase {
        /// Whose attribute.
        actor: String,
        /// The attribute.
        attribute: String,
        /// The new base.
        value: Formula,
    },
    /// Takes an actor out of the world. Its last values stand for the effects that it applied.
    #[non_exhaustive]
    Despawn {
        /// Who goes.
        actor: String,
    },
    /// Checks a value. The scenario fails if it is wrong.
    #[non_exhaustive]
    Expect {
        /// A formula to check, such as `dummy.Health`.
        value: Formula,
        /// What it should be.
        is: Formula,
        /// How far off it may be.
        #[serde(default = "tolerance", skip_serializing_if = "is_tolerance")]
        within: f64,
    },
}

impl Action {
    /// Applies one stack of `effect` at `level`.
    pub fn apply(effect: &str, source: Option<&str>, target: &str, level: f64) -> Self {
        Self::Apply {
            effect: effect.to_owned(),
            source: source.map(str::to_owned),
            target: target.to_owned(),
            level: level.into(),
            stacks: one(),
            caller: Pairs::default(),
            context: Pairs::default(),
        }
    }

    /// Removes every copy of `effect`.
    pub fn remove(effect: &str, target: &str) -> Self {
        Self::Remove { effect: effect.to_owned(), target: target.to_owned(), stacks: None }
    }

    /// Adds a loose tag.
    pub fn add_tag(actor: &str, tag: &str) -> Self {
        Self::AddTag { actor: actor.to_owned(), tag: tag.to_owned() }
    }

    /// Removes a loose tag.
    pub fn remove_tag(actor: &str, tag: &str) -> Self {
        Self::RemoveTag { actor: actor.to_owned(), tag: tag.to_owned() }
    }

    /// An action of each kind on `actor`, with nothing else filled in.
    pub fn blanks(actor: &str) -> Vec<Self> {
        vec![
            Self::apply("", None, actor, 1.0),
            Self::remove("", actor),
            Self::add_tag(actor, ""),
            Self::remove_tag(actor, ""),
            Self::SetBase { actor: actor.to_owned(), attribute: String::new(), value: Formula::default() },
            Self::Despawn { actor: actor.to_owned() },
            Self::Expect { value: Formula::default(), is: Formula::default(), within: tolerance() },
        ]
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Apply { .. } => "Apply",
            Self::Remove { .. } => "Remove",
            Self::AddTag { .. } => "AddTag",
            Self::RemoveTag { .. } => "RemoveTag",
            Self::SetBase { .. } => "SetBase",
            Self::Despawn { .. } => "Despawn",
            Self::Expect { .. } => "Expect",
        }
    }
}
