//! The types that RON files hold, one module per kind of asset.
//!
//! The doc comment of a field is also its help in the editor and its row in the manual.

mod ability;
mod ability_parents;
mod action;
mod actor;
mod attributes;
mod clock;
mod cue;
mod curve;
mod display;
mod effect;
mod encoding;
mod graph;
mod montage;
mod network;
mod node;
mod node_choices;
mod notes;
mod pairs;
mod query;
mod reaction;
mod scenario;
mod settings;
mod sighting;
mod stacking;
mod step_field;
mod steps;
mod tags;
mod tune;
mod variants;
mod world;

use serde::{Deserialize, Serialize};

pub use ability::{
    Ability, AbilityWithout, ClientMay, Cooldown, Cost, GlobalCooldown, GrantedAbility, Instancing,
    NetPolicy, Payer, Revocation, StartingAbility, Trigger,
};
pub use action::Action;
pub use actor::{ActorTemplate, Replication, StartingEffect};
pub use attributes::{Attribute, AttributeSet, Channel, DEFAULT_CHANNEL, Keep, MaxChange};
pub use clock::{BUILT_IN_CLOCKS, Clock, ClockOf, TURN_CLOCK, WORLD_CLOCK};
pub use cue::{Cue, CueKind, CueMoment, Look, Translation};
pub use curve::{Curve, Interpolation};
pub use display::Display;
pub use effect::{Effect, Immunity, Lifetime, Modifier, Op, Period, Resume, Without};
pub use graph::{CommentFrame, Graph, HostTask, StandIn, SubGraph, ValueKind, Variable};
pub use montage::{AfterSection, Montage, Notify, Section, Window};
pub use network::Network;
pub use node::Node;
pub use node_choices::{Comparison, Confirmation, CooldownChange, Cooldowns, Shape, Whom};
pub use pairs::Pairs;
pub use query::Query;
pub use reaction::{Exclusive, Occasion, Reaction};
pub use scenario::{HeldAbility, Participant, Priority, Scenario, ScenarioStep};
pub use settings::{CustomFunction, Redirect, Response, Settings, TagResponse};
pub use sighting::{Reason, Sighting};
pub use stacking::{
    Overflow, OverflowThen, StackBy, StackDuration, StackExpiry, StackPeriod, StackSpec, Stacking,
};
pub use step_field::{FieldOptions, Inside, Line, Rule, StepField};
pub use steps::{Party, Step};
pub use tags::TagList;
pub use tune::{Tune, Tuned};
pub use world::{ActorSet, Distance, LinkPlace, Motion, Movement, PickWay, Side, Way};

/// The contents of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a project keeps each asset behind a pointer already")]
pub enum Asset {
    /// `gasworks.ron`
    Settings(Settings),
    /// `*.tags.ron`
    Tags(TagList),
    /// `*.attributes.ron`
    Attributes(AttributeSet),
    /// `*.curve.ron`
    Curve(Curve),
    /// `*.effect.ron`
    Effect(Effect),
    /// `*.actor.ron`
    Actor(ActorTemplate),
    /// `*.scenario.ron`
    Scenario(Scenario),
    /// `*.ability.ron`
    Ability(Ability),
    /// `*.graph.ron`
    Graph(SubGraph),
    /// `*.montage.ron`
    Montage(Montage),
    /// `*.cue.ron`
    Cue(Cue),
}

impl Asset {
    /// What a new file of this kind holds.
    pub fn blank(kind: AssetKind) -> Self {
        match kind {
            AssetKind::Settings => Self::Settings(Settings::default()),
            AssetKind::Tags => Self::Tags(TagList::default()),
            AssetKind::Attributes => Self::Attributes(AttributeSet::default()),
            AssetKind::Curve => Self::Curve(Curve::default()),
            AssetKind::Effect => Self::Effect(Effect::default()),
            AssetKind::Actor => Self::Actor(ActorTemplate::default()),
            AssetKind::Scenario => Self::Scenario(Scenario::default()),
            AssetKind::Ability => Self::Ability(Ability::default()),
            AssetKind::Graph => Self::Graph(SubGraph::default()),
            AssetKind::Montage => Self::Montage(Montage::default()),
            AssetKind::Cue => Self::Cue(Cue::default()),
        }
    }

    /// Its kind.
    pub fn kind(&self) -> AssetKind {
        match self {
            Self::Settings(_) => AssetKind::Settings,
            Self::Tags(_) => AssetKind::Tags,
            Self::Attributes(_) => AssetKind::Attributes,
            Self::Curve(_) => AssetKind::Curve,
            Self::Effect(_) => AssetKind::Effect,
            Self::Actor(_) => AssetKind::Actor,
            Self::Scenario(_) => AssetKind::Scenario,
            Self::Ability(_) => AssetKind::Ability,
            Self::Graph(_) => AssetKind::Graph,
            Self::Montage(_) => AssetKind::Montage,
            Self::Cue(_) => AssetKind::Cue,
        }
    }
}

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the variants are those of `Asset`")]
pub enum AssetKind {
    Settings,
    Tags,
    Attributes,
    Curve,
    Effect,
    Actor,
    Scenario,
    Ability,
    Graph,
    Montage,
    Cue,
}

impl AssetKind {
    /// The kinds whose files are named `Name.kind.ron`.
    pub const NAMED: &[Self] = &[
        Self::Effect,
        Self::Ability,
        Self::Graph,
        Self::Montage,
        Self::Cue,
        Self::Attributes,
        Self::Tags,
        Self::Curve,
        Self::Actor,
        Self::Scenario,
    ];

    /// The word before `.ron` in a file's name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Settings => "gasworks",
            Self::Tags => "tags",
            Self::Attributes => "attributes",
            Self::Curve => "curve",
            Self::Effect => "effect",
            Self::Actor => "actor",
            Self::Scenario => "scenario",
            Self::Ability => "ability",
            Self::Graph => "graph",
            Self::Montage => "montage",
            Self::Cue => "cue",
        }
    }

    /// What a designer calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Settings => "project settings",
            Self::Tags => "tag list",
            Self::Attributes => "attribute set",
            Self::Actor => "actor template",
            Self::Graph => "sub-graph",
            Self::Curve | Self::Effect | Self::Scenario | Self::Ability | Self::Montage | Self::Cue => {
                self.suffix()
            }
        }
    }
}

/// Anything that has a name which other assets can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum NameKind {
    /// A tag, with all tags below it.
    #[default]
    Tag,
    /// An attribute.
    Attribute,
    /// An attribute set.
    Set,
    /// A curve.
    Curve,
    /// An effect.
    Effect,
    /// An actor template.
    Actor,
    /// A scenario.
    Scenario,
    /// One of the project's context fields.
    Context,
    /// A custom function.
    Function,
    /// An ability.
    Ability,
    /// A sub-graph.
    Graph,
    /// A montage.
    Montage,
    /// A cue.
    Cue,
    /// A host task.
    Task,
    /// A clock.
    Clock,
}

impl NameKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Tag,
        Self::Attribute,
        Self::Set,
        Self::Curve,
        Self::Effect,
        Self::Actor,
        Self::Scenario,
        Self::Context,
        Self::Function,
        Self::Ability,
        Self::Graph,
        Self::Montage,
        Self::Cue,
        Self::Task,
        Self::Clock,
    ];

    /// What a designer calls it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::Context => "context field",
            Self::Function => "custom function",
            Self::Task => "host task",
            Self::Clock => "clock",
            _ => self.asset_kind().map_or("name", AssetKind::noun),
        }
    }

    /// The kind of file whose name this is, if it is one.
    pub fn asset_kind(self) -> Option<AssetKind> {
        match self {
            Self::Set => Some(AssetKind::Attributes),
            Self::Curve => Some(AssetKind::Curve),
            Self::Effect => Some(AssetKind::Effect),
            Self::Actor => Some(AssetKind::Actor),
            Self::Scenario => Some(AssetKind::Scenario),
            Self::Ability => Some(AssetKind::Ability),
            Self::Graph => Some(AssetKind::Graph),
            Self::Montage => Some(AssetKind::Montage),
            Self::Cue => Some(AssetKind::Cue),
            Self::Tag | Self::Attribute | Self::Context | Self::Function | Self::Task | Self::Clock => None,
        }
    }

    /// The kind of name that a file of this kind declares.
    pub fn of_asset(kind: AssetKind) -> Option<Self> {
        Self::ALL.iter().copied().find(|name| name.asset_kind() == Some(kind))
    }
}
