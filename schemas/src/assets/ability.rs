use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ability_parents::WrittenAbility;
use super::encoding::{is_default, is_one, is_unit, one, unit};
use super::{Display, Graph, Pairs, Query};
use crate::Formula;

/// Something that an actor can do: when it may, what it costs, and the graph that then runs.
///
/// Unreal: UGameplayAbility.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema), schemars(!from, !into))]
#[serde(deny_unknown_fields, from = "WrittenAbility", into = "WrittenAbility")]
pub struct Ability {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// An ability to start from. Fields written here replace the parent's, and tag lists and parameters add to its.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<String>,
    /// What players see of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub display: Display,
    /// What the ability is. `blocks` and `cancels` match these.
    ///
    /// Unreal: Asset Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Tags to leave out of the parent's lists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub without: AbilityWithout,
    /// Its highest rank. A grant's level is held to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_level: Option<f64>,
    /// Its named numbers, which its formulas, its text and tunes share. Each can read `self`, `item`, `level` and earlier ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Pairs<Formula>,
    /// How many can run at once on one actor.
    ///
    /// Unreal: Instancing Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instancing: Instancing,
    /// With `PerActor`, a new activation that passes every check cancels the running one.
    ///
    /// Unreal: Retrigger Instanced Ability.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retrigger: bool,
    /// Where it may start in a networked game.
    ///
    /// Unreal: Net Execution Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub net: NetPolicy,
    /// What the server lets the actor's player ask for. Left out, to start, answer and cancel it if its grant has an
    /// input, and otherwise nothing.
    ///
    /// Unreal: Net Security Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub client_may: Option<ClientMay>,
    /// What starts it, besides a call or an input.
    ///
    /// Unreal: Ability Triggers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub triggers: Vec<Trigger>,
    /// What a commit pays.
    ///
    /// Unreal: Cost Gameplay Effect Class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Vec<Cost>,
    /// An effect that a commit also applies to the owner. Its `Add` modifiers count as costs.
    ///
    /// Unreal: Cost Gameplay Effect Class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost_effect: Option<String>,
    /// The wait that a commit starts.
    ///
    /// Unreal: Cooldown Gameplay Effect Class.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cooldown: Option<Cooldown>,
    /// A second, short wait that a commit starts, shared with every ability that names the same tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub global_cooldown: Option<GlobalCooldown>,
    /// Seconds for which a press, or a call, that comes too early is kept. The ability then starts as soon as it may.
    #[serde(default, skip_serializing_if = "is_default")]
    pub buffer: f64,
    /// The clock of its waits, its montages and its cooldowns in seconds. It must have a rate. Left out, the project's default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<String>,
    /// What the owner must hold for it to start.
    ///
    /// Unreal: Activation Required Tags and Activation Blocked Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requires: Query,
    /// What the sender of the event that starts it must hold. Without an event, that is the owner.
    ///
    /// Unreal: Source Required Tags and Source Blocked Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_requires: Query,
    /// What the activation's first target must hold.
    ///
    /// Unreal: Target Required Tags and Target Blocked Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_requires: Query,
    /// How far away its first target, or else its point, may be. At 0, there is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Formula,
    /// Tags that the owner holds while it runs.
    ///
    /// Unreal: Activation Owned Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: Vec<String>,
    /// While it runs, the owner's other abilities with one of these tags cannot start.
    ///
    /// Unreal: Block Abilities with Tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<String>,
    /// As it starts, the owner's other abilities with one of these tags are cancelled.
    ///
    /// Unreal: Cancel Abilities with Tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cancels: Vec<String>,
    /// Abilities with one of these tags are left alone by its `blocks` and `cancels`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spares: Vec<String>,
    /// What it does. It ends when nothing here is running or waiting.
    ///
    /// Unreal: the ability's event graph.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graph: Graph,
    /// The fields that a child writes though they hold the default, so that they replace the parent's.
    #[serde(skip)]
    pub cleared: BTreeSet<&'static str>,
}

/// Tags that a child ability leaves out of its parent's lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AbilityWithout {
    /// Left out of `tags`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Left out of `grants`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grants: Vec<String>,
    /// Left out of `blocks`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<String>,
    /// Left out of `cancels`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cancels: Vec<String>,
    /// Left out of `spares`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spares: Vec<String>,
}

/// How many of an ability can run at once on one actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Instancing {
    /// One at a time. Its variables keep their values from one activation to the next.
    #[default]
    PerActor,
    /// Many at once, each with fresh variables.
    PerExecution,
    /// It finishes at once, so it can have no variables and no tasks.
    NonInstanced,
}

/// What a player's machine may ask of an ability. To answer is to press, release, confirm, decline or aim while it
/// waits for that. The server and the ability's own triggers are not held to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum ClientMay {
    /// Start it, answer it and cancel it.
    StartAndEnd,
    /// Start it and answer it, but not cancel it.
    Start,
    /// Cancel it or decline what it asks, and nothing else.
    End,
    /// Nothing at all.
    Neither,
    /// Answer it, but neither start nor cancel it. For a choice that the server puts to the player.
    Answer,
}

/// Where an ability may start in a networked game. A game on one machine runs all four alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum NetPolicy {
    /// Only on the machine of the actor's player.
    LocalOnly,
    /// On the player's machine at once, and on the server.
    #[default]
    LocalPredicted,
    /// Only on the server.
    ServerOnly,
    /// The server starts it, and the player's machine follows.
    ServerInitiated,
}

/// What starts an ability by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub enum Trigger {
    /// The owner gets a gameplay event with this tag, or one below it.
    Event(String),
    /// The owner gains this tag.
    TagAdded(String),
    /// The owner holds this tag. When the tag goes, the ability is cancelled.
    TagPresent(String),
    /// The ability is granted: a passive.
    Granted,
    /// The owner gets a new avatar, as on a respawn.
    AvatarSwapped,
}

impl Trigger {
    /// A trigger of each kind, with no tag chosen.
    pub fn blanks() -> Vec<Self> {
        let tagged = [Self::Event, Self::TagAdded, Self::TagPresent].map(|trigger| trigger(String::new()));
        tagged.into_iter().chain([Self::Granted, Self::AvatarSwapped]).collect()
    }

    /// The word that it starts with in a file.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Event(_) => "Event",
            Self::TagAdded(_) => "TagAdded",
            Self::TagPresent(_) => "TagPresent",
            Self::Granted => "Granted",
            Self::AvatarSwapped => "AvatarSwapped",
        }
    }
}

/// An amount that a commit takes from an attribute. It can be paid if that leaves at least 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cost {
    /// The attribute.
    pub attribute: String,
    /// How much.
    pub amount: Formula,
    /// Whose attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Payer,
    /// Whether it can be paid as long as the attribute is above 0, even if that is not enough.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overdraft: bool,
}

/// Who pays a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Payer {
    /// The actor that has the ability.
    #[default]
    Owner,
    /// The item that the ability was granted with, such as a gun.
    Item,
}

/// The wait between uses of an ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cooldown {
    /// How many seconds one charge takes to come back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Formula,
    /// In place of `seconds`: how many turns it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: Option<Formula>,
    /// The clock that it runs on. Left out, `Turn` for turns, and otherwise the ability's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clock: Option<String>,
    /// How many uses can be stored up. They come back one at a time.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub charges: Formula,
    /// The owner holds these while no charge is left, and the ability waits while the owner holds any of them. So
    /// abilities with the same tag share a cooldown.
    ///
    /// Unreal: the cooldown effect's Granted Tags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// An effect that a commit also applies to the owner. The ability waits while the owner holds a tag that it grants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effect: Option<String>,
}

impl Cooldown {
    /// The field that says how long one charge takes, and its formula.
    pub fn length(&self) -> (&'static str, &Formula) {
        self.turns.as_ref().map_or(("seconds", &self.seconds), |turns| ("turns", turns))
    }
}

impl Default for Cooldown {
    fn default() -> Self {
        Self { seconds: one(), turns: None, clock: None, charges: one(), tags: Vec::new(), effect: None }
    }
}

/// A wait that abilities share. It has no charges, and cooldown changes leave it alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GlobalCooldown {
    /// The owner holds it meanwhile, and the ability waits while the owner holds it.
    pub tag: String,
    /// How long. With 0, the ability waits for the others but starts no wait itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Formula,
}

/// An ability that an actor is given.
///
/// Unreal: FGameplayAbilitySpec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StartingAbility {
    /// The ability.
    pub ability: String,
    /// Its level, which its effects get too.
    #[serde(default = "unit", skip_serializing_if = "is_unit")]
    pub level: f64,
    /// A tag that names the button which starts it, such as `Input.Fire`.
    ///
    /// Unreal: Input ID.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<String>,
}

impl StartingAbility {
    /// The ability at level 1, with no input.
    pub fn new(ability: impl Into<String>) -> Self {
        Self { ability: ability.into(), level: unit(), input: None }
    }
}

/// An ability that an effect's target has while the effect is active and not inhibited.
///
/// Unreal: Grant Gameplay Abilities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GrantedAbility {
    /// The ability.
    pub ability: String,
    /// Its level, if not the effect's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: Option<Formula>,
    /// A tag that names the button which starts it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: Option<String>,
    /// What happens when the effect goes or is inhibited.
    ///
    /// Unreal: Removal Policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_end: Revocation,
}

/// What happens to a granted ability when its effect goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum Revocation {
    /// The grant goes, and every running instance is cancelled, unless the actor has the ability by another grant.
    #[default]
    Cancel,
    /// It cannot start again, and the grant goes when the running instances have ended.
    Finish,
    /// The actor keeps the ability.
    Keep,
}
