use super::Movement;
use serde::{Deserialize, Serialize};

use super::encoding::{is_default, is_unit, optional_whole, unit, whole};
use super::{Action, Network, Pairs, StartingEffect};
use crate::Formula;

/// A short story that the preview plays and `gasworks test` checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// What it shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// How many seconds it runs. Steps due at that very time still run.
    pub duration: f64,
    /// Chooses the dice. The same seed always gives the same run.
    #[serde(default, deserialize_with = "whole", skip_serializing_if = "is_default")]
    pub seed: u64,
    /// Plays it on a server and clients, over a link like this. Left out, it plays on one machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub network: Option<Network>,
    /// Lines on the stage, each from one point to another. They stop walking and motion, and end projectiles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: Vec<((f64, f64), (f64, f64))>,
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
            network: None,
            walls: Vec::new(),
            actors: Pairs::default(),
            steps: Vec::new(),
        }
    }
}

/// An actor in a scenario: a template, and what it has besides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Participant {
    /// The actor template that it starts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: Option<String>,
    /// The client that owns it, by a name of your choice. It counts only if the scenario has a `network`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub client: Option<String>,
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
    /// Abilities besides the template's, granted once all the actors have spawned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Vec<HeldAbility>,
    /// Other actors of the scenario that it equips, once all have spawned. An item does not stand on the stage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: Vec<String>,
    /// Abilities that it uses by itself: whenever any of these is ready, the first that is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priorities: Vec<Priority>,
    /// Where it stands on the stage. Left out, the first actor is at (0, 0), and the others in a row 5 to its right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<(f64, f64)>,
    /// Which way it faces at first, in degrees: 0 is towards +x, and 90 towards +y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: f64,
    /// How it moves by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moves: Movement,
    /// Makes it a pack of so many alike, which stand around its position. Its name means the first of them.
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "is_default")]
    pub pack: Option<u32>,
}

/// One line of a priority list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Priority {
    /// The ability. It is passed over while the actor does not have it.
    pub ability: String,
    /// In a scenario, who is aimed at. A template's aims at the nearest enemy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// A condition that must hold too, such as `dummy.Health > 0`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Formula>,
}

impl Priority {
    /// The ability, with no target and no condition.
    pub fn new(ability: impl Into<String>) -> Self {
        Self { ability: ability.into(), target: None, when: None }
    }
}

/// An ability that a scenario's actor is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HeldAbility {
    /// The ability.
    pub ability: String,
    /// Its level.
    #[serde(default = "unit", skip_serializing_if = "is_unit")]
    pub level: f64,
    /// A tag that names the button which starts it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<String>,
    /// Another of the scenario's actors, which its formulas and costs know as `item`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub item: Option<String>,
}

impl HeldAbility {
    /// The ability at level 1, with no input and no item.
    pub fn new(ability: impl Into<String>) -> Self {
        Self { ability: ability.into(), level: unit(), input: None, item: None }
    }
}

/// Something that happens at a time, once or repeatedly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ScenarioStep {
    /// When it first happens, in seconds.
    pub at: f64,
    /// The client that gives this input, or whose view is checked. Left out, or with no `network`, it is the server.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<String>,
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
        Self { at, on: None, action, every: None, times: None }
    }
}
