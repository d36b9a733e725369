use serde::{Deserialize, Serialize};

use super::Scenario;
use super::encoding::is_default;
use crate::names::same_name;

/// The link between a scenario's server and each of its clients.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Network {
    /// How many seconds a packet takes, one way. A player's ping is twice this.
    #[serde(default)]
    pub latency: f64,
    /// Each packet takes up to so many seconds more, so packets may overtake each other.
    #[serde(default, skip_serializing_if = "is_default")]
    pub jitter: f64,
    /// The share of packets that never arrive, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loss: f64,
}

impl Network {
    /// The client that every networked scenario has, and that owns no actor.
    pub const OBSERVER: &str = "observer";
    /// The most latency, and the most jitter, in seconds.
    pub const LONGEST_DELAY: f64 = 1.0;

    /// A link that takes `latency` seconds each way, and loses nothing.
    pub fn steady(latency: f64) -> Self {
        Self { latency, ..Self::default() }
    }
}

impl Scenario {
    /// The clients that own an actor, each once, in the order of their actors.
    pub fn owners(&self) -> Vec<&str> {
        distinct(self.actors.iter().filter_map(|(_, actor)| actor.client.as_deref()))
    }

    /// The [owners](Self::owners), then [`Network::OBSERVER`], then any other client that a step names.
    pub fn clients(&self) -> Vec<&str> {
        let named = self.steps.iter().filter_map(|step| step.on.as_deref());
        distinct(self.owners().into_iter().chain([Network::OBSERVER]).chain(named))
    }

    /// The client that owns an actor, or that owns whoever starts with it as an item.
    pub fn client_of(&self, actor: &str) -> Option<&str> {
        let is_it = |name: &String| same_name(name, actor);
        let mut holders =
            self.actors.iter().filter(|(name, held)| is_it(name) || held.items.iter().any(is_it));
        holders.find_map(|(_, holder)| holder.client.as_deref())
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(crate::names::fold(name))).collect()
}
