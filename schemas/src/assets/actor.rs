use super::Priority;
use super::encoding::{is_yes, yes};
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::encoding::{is_default, unit};
use super::{Display, Pairs, StartingAbility};

/// What an actor starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ActorTemplate {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// What players see of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub display: Display,
    /// Its attribute sets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sets: Vec<String>,
    /// Base values that differ from the sets' own. All are set before any bound is enforced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Pairs<f64>,
    /// Loose tags that it starts with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Effects that it applies to itself as it spawns, in order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<StartingEffect>,
    /// Abilities that it is granted as it spawns, after its effects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Vec<StartingAbility>,
    /// For an item, such as a ring: effects that whoever equips it gets, with this actor as their source.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wears: Vec<StartingEffect>,
    /// For an item, such as a gun: abilities that whoever equips it is granted, with this actor as their `item`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lends: Vec<StartingAbility>,
    /// Whether shapes, `Nearby`, `Everyone`, priorities and projectiles can find it. A zone or a trap usually is not.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub targetable: bool,
    /// On the stage: abilities that it uses by itself, at the nearest enemy. Their `when` reads `self` and `target`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priorities: Vec<Priority>,
    /// In a networked game, who is sent its active effects. Everyone is sent its attributes, tags and cues.
    ///
    /// Unreal: Replication Mode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replication: Replication,
    /// How often in a second, at most, other players are sent its changes. Left out, with every update.
    ///
    /// Unreal: NetUpdateFrequency.
    #[serde(default, skip_serializing_if = "is_default")]
    pub update_rate: Option<f64>,
}

impl Default for ActorTemplate {
    fn default() -> Self {
        Self {
            description: String::new(),
            display: Display::default(),
            sets: Vec::new(),
            values: Pairs::default(),
            tags: Vec::new(),
            effects: Vec::new(),
            abilities: Vec::new(),
            wears: Vec::new(),
            lends: Vec::new(),
            targetable: true,
            priorities: Vec::new(),
            replication: Replication::default(),
            update_rate: None,
        }
    }
}

/// Who is sent an actor's active effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Replication {
    /// Everyone.
    Full,
    /// Its own player.
    #[default]
    Mixed,
    /// Nobody. Its own player then predicts nothing, and waits for the server.
    Minimal,
}

/// An effect that an actor starts with. At level 1 it is written as just its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema), schemars(!remote))]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct StartingEffect {
    /// The effect.
    pub effect: String,
    /// Its level.
    #[serde(default = "unit")]
    pub level: f64,
}

impl StartingEffect {
    /// The effect at level 1.
    pub fn new(effect: impl Into<String>) -> Self {
        Self { effect: effect.into(), level: unit() }
    }
}

impl Serialize for StartingEffect {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.level == unit() { to.serialize_str(&self.effect) } else { Self::serialize(self, to) }
    }
}

impl<'de> Deserialize<'de> for StartingEffect {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NameOrFields)
    }
}

struct NameOrFields;

impl<'de> Visitor<'de> for NameOrFields {
    type Value = StartingEffect;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an effect's name in quotes, or (effect: \"Name\", level: 2)")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<StartingEffect, E> {
        Ok(StartingEffect::new(name))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<StartingEffect, A::Error> {
        StartingEffect::deserialize(MapAccessDeserializer::new(fields))
    }
}
