use super::Clock;
use super::Distance;
use serde::{Deserialize, Serialize};

use super::encoding::{is_default, optional_whole, whole};
use super::{HostTask, NameKind};
use crate::{FORMAT_VERSION, Formula};

/// What holds for the whole project: the file `gasworks.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The version of the file format. Gasworks sets it.
    #[serde(deserialize_with = "whole")]
    pub format: u32,
    /// The project's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The attribute that tells sides. Actors with the same current value are allies, and all others enemies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<String>,
    /// How `distance(…)`, ranges and circles are measured. Flight and motion are always straight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub distance: Distance,
    /// How fast an actor walks, in units a second: a live formula of `self`. The stage walks by it, and a game can ask for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<Formula>,
    /// Kinds of time besides `World` and `Turn`: rounds, haste or hitstop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clocks: Vec<Clock>,
    /// The clock that seconds run on, unless an asset names another. It must have a rate. Left out, `World`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_clock: Option<String>,
    /// Numbers that every application carries, 0 by default, such as `critical`. Formulas read them as `context.critical`.
    ///
    /// Unreal: a subclass of FGameplayEffectContext.
    #[serde(default, skip_serializing_if = "is_default")]
    pub context: Vec<String>,
    /// Functions that the game supplies, for formulas to call with `custom("Name", …)`.
    ///
    /// Unreal: UGameplayModMagnitudeCalculation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub functions: Vec<CustomFunction>,
    /// Work that the game does while an ability waits, for `HostTask` nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tasks: Vec<HostTask>,
    /// Tags that the game's code adds as loose tags or sets as caller values, each with those below it. The check then
    /// does not warn that nothing gives them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_game: Vec<String>,
    /// Makes every ability free, for trying things out. A bundle leaves it out.
    ///
    /// Unreal: AbilitySystem.IgnoreCosts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_costs: bool,
    /// Makes no ability wait for its cooldown, for trying things out. A bundle leaves it out.
    ///
    /// Unreal: AbilitySystem.IgnoreCooldowns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignore_cooldowns: bool,
    /// Effects that follow from how many of a tag an actor holds.
    ///
    /// Unreal: UGameplayTagReponseTable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag_responses: Vec<TagResponse>,
    /// Old names that still work, in files, in a game's code and in saved worlds.
    ///
    /// Unreal: GameplayTagRedirects and core redirects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redirects: Vec<Redirect>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT_VERSION,
            name: String::new(),
            description: String::new(),
            team: None,
            distance: Distance::default(),
            speed: None,
            clocks: Vec::new(),
            default_clock: None,
            context: Vec::new(),
            functions: Vec::new(),
            tasks: Vec::new(),
            from_game: Vec::new(),
            ignore_costs: false,
            ignore_cooldowns: false,
            tag_responses: Vec::new(),
            redirects: Vec::new(),
        }
    }
}

/// A function that the game supplies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CustomFunction {
    /// What `custom("Name", …)` calls it.
    pub name: String,
    /// What it is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The names of the numbers that it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<String>,
    /// The formula that answers in the preview, and in a game that gives no answer of its own.
    pub stand_in: Formula,
}

/// The count of the positive tag, less that of the negative one, picks an effect and its level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TagResponse {
    /// The tag that counts up, and the effect while the total is above 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub positive: Option<Response>,
    /// The tag that counts down, and the effect while the total is below 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub negative: Option<Response>,
}

/// One side of a tag response.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Response {
    /// The tag to count.
    pub tag: String,
    /// The effect to keep on the actor while this side is ahead. Its level is the lead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effect: Option<String>,
    /// The most that this tag counts for.
    ///
    /// Unreal: Soft Count Cap.
    #[serde(default, deserialize_with = "optional_whole", skip_serializing_if = "is_default")]
    pub cap: Option<u32>,
}

/// An old name that leads to a new one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Redirect {
    /// What kind of thing was renamed.
    pub kind: NameKind,
    /// The old name.
    pub from: String,
    /// The name that it has now.
    pub to: String,
}

impl Redirect {
    /// Makes `from` lead to `to`.
    pub fn new(kind: NameKind, from: &str, to: &str) -> Self {
        Self { kind, from: from.to_owned(), to: to.to_owned() }
    }
}
