//! What a child ability writes, and what it takes from its parent.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize, Serializer};

use super::encoding::{is_default, written};
use super::{
    Ability, AbilityWithout, ClientMay, Cooldown, Cost, Display, GlobalCooldown, Graph, Instancing,
    NetPolicy, Pairs, Query, Trigger,
};
use crate::Formula;
use crate::names::same_name;

/// Every field in the order of files, and whether a child's replaces its parent's.
macro_rules! ability_fields {
    ($($field:ident: $type:ty, $is_replaced:literal;)*) => {
        /// An ability as a file has it, where a field that is left out differs from one that holds the default.
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Ability", deny_unknown_fields)]
        pub(super) struct WrittenAbility {$(
            #[serde(default, deserialize_with = "written", serialize_with = "plainly")]
            #[serde(skip_serializing_if = "Option::is_none")]
            $field: Option<$type>,
        )*}

        impl From<WrittenAbility> for Ability {
            fn from(written: WrittenAbility) -> Self {
                let mut cleared = BTreeSet::new();
                if matches!(written.parent, Some(Some(_))) {
                    $(if $is_replaced && written.$field.as_ref().is_some_and(is_default) {
                        cleared.insert(stringify!($field));
                    })*
                }
                Self { $($field: written.$field.unwrap_or_default(),)* cleared }
            }
        }

        impl From<Ability> for WrittenAbility {
            fn from(ability: Ability) -> Self {
                let [$($field,)*] = [$(ability.writes(stringify!($field)),)*];
                Self { $($field: $field.then_some(ability.$field),)* }
            }
        }

        impl Ability {
            /// Whether its file has this field.
            pub fn writes(&self, field: &str) -> bool {
                let is_cleared = self.parent.is_some() && self.cleared.contains(field);
                $(if field == stringify!($field) {
                    return is_cleared || !is_default(&self.$field);
                })*
                false
            }

            fn take_unwritten(&mut self, parent: &Self) {
                $(if $is_replaced && !self.writes(stringify!($field)) {
                    self.$field.clone_from(&parent.$field);
                })*
            }
        }
    };
}

ability_fields! {
    description: String, false;
    parent: Option<String>, false;
    display: Display, false;
    tags: Vec<String>, false;
    without: AbilityWithout, false;
    max_level: Option<f64>, true;
    params: Pairs<Formula>, false;
    instancing: Instancing, true;
    retrigger: bool, true;
    net: NetPolicy, true;
    client_may: Option<ClientMay>, true;
    triggers: Vec<Trigger>, true;
    cost: Vec<Cost>, true;
    cost_effect: Option<String>, true;
    cooldown: Option<Cooldown>, true;
    global_cooldown: Option<GlobalCooldown>, true;
    buffer: f64, true;
    clock: Option<String>, true;
    requires: Query, true;
    source_requires: Query, true;
    target_requires: Query, true;
    range: Formula, true;
    grants: Vec<String>, false;
    blocks: Vec<String>, false;
    cancels: Vec<String>, false;
    spares: Vec<String>, false;
    graph: Graph, true;
}

fn plainly<T: Serialize, S: Serializer>(value: &Option<T>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => value.serialize(to),
        None => to.serialize_none(),
    }
}

impl Ability {
    /// This ability with what it leaves out taken from `parent`.
    #[must_use]
    pub fn inheriting(&self, parent: &Self) -> Self {
        let mut merged = self.clone();
        if !self.has_own_graph() {
            merged.graph = Graph::default();
        }
        merged.take_unwritten(parent);
        merged.display = self.display.inheriting(&parent.display);
        merged.params = self.params.inheriting(&parent.params);
        macro_rules! add_and_remove {
            ($($list:ident),*) => {$(
                let is_dropped = |tag: &&String| self.without.$list.iter().any(|other| same_name(tag, other));
                merged.$list = parent.$list.iter().filter(|tag| !is_dropped(tag)).chain(&self.$list).cloned().collect();
            )*};
        }
        add_and_remove!(tags, grants, blocks, cancels, spares);
        merged
    }

    /// False for a child that runs its parent's. A drawing alone is no graph.
    pub fn has_own_graph(&self) -> bool {
        let Graph { variables, nodes, wires, layout: _, frames: _ } = &self.graph;
        let is_empty = variables.is_empty() && nodes.is_empty() && wires.is_empty();
        self.parent.is_none() || !is_empty || self.cleared.contains("graph")
    }
}
