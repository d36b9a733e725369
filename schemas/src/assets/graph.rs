use serde::{Deserialize, Serialize};

use super::encoding::is_default;
use super::{Node, Pairs};
use crate::Formula;

/// Nodes, and the wires between their pins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Graph {
    /// Values that the graph keeps. Formulas read them by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Vec<Variable>,
    /// Each node, by a name that the wires use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nodes: Pairs<Node>,
    /// From an output to an input, each written `node.pin`, or `node` for its first flow pin. Flow wires from one
    /// pin run in this order, each with all that follows it before the next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wires: Vec<(String, String)>,
    /// Where each node is drawn. One that has no place is laid out for you.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Pairs<(f64, f64)>,
    /// Boxes with a comment, drawn behind the nodes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frames: Vec<CommentFrame>,
}

/// A value that a graph keeps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Variable {
    /// What nodes and formulas call it.
    pub name: String,
    /// What it holds. In a formula, actors and handles give their count, and a tag or spec gives 1 once it is set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: ValueKind,
    /// What a number or a condition starts as.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: f64,
}

/// What a data pin or a variable holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
pub enum ValueKind {
    /// A number.
    #[default]
    Number,
    /// True or false. It also fits a number pin, as 1 or 0.
    Condition,
    /// Any number of actors, and perhaps a point.
    ///
    /// Unreal: FGameplayAbilityTargetDataHandle.
    Actors,
    /// A tag.
    Tag,
    /// An effect that is ready to apply.
    ///
    /// Unreal: FGameplayEffectSpecHandle.
    Spec,
    /// The active effects that an application started or joined.
    ///
    /// Unreal: FActiveGameplayEffectHandle.
    Handle,
}

/// A box with a comment, drawn behind a graph's nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CommentFrame {
    /// The comment.
    pub text: String,
    /// Its top left corner.
    pub at: (f64, f64),
    /// Its width and height.
    pub size: (f64, f64),
}

/// Nodes that abilities share. A `Call` node runs them from the `called` entry, and a `Return` node goes back.
///
/// Unreal: a macro library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SubGraph {
    /// A note for other designers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// What a call passes in. Each is a pin of `called`, and formulas read it by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Pairs<ValueKind>,
    /// What `Return` passes back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Pairs<ValueKind>,
    /// What it does. Its variables start afresh with each call.
    #[serde(default, skip_serializing_if = "is_default")]
    pub graph: Graph,
}

/// Work that the game does while an ability waits, such as moving the actor.
///
/// Unreal: an ability task written in C++.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HostTask {
    /// What `HostTask` nodes and the game's code call it.
    pub name: String,
    /// What it is for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// What the node passes to the game.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Pairs<ValueKind>,
    /// What the game passes back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Pairs<ValueKind>,
    /// The ways in which it can finish, each a flow pin. Left out, just `done`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exits: Vec<String>,
    /// What happens in the preview, and in a game that does not take the task on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stand_in: StandIn,
}

impl HostTask {
    /// Its exits, of which there is at least one.
    pub fn exit_names(&self) -> Vec<&str> {
        if self.exits.is_empty() { vec!["done"] } else { self.exits.iter().map(String::as_str).collect() }
    }
}

/// What a host task does without a game. Its formulas read the task's inputs by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StandIn {
    /// How long it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Formula,
    /// The exit that it leaves by. Left out, the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: Option<String>,
    /// Its outputs that are numbers or conditions. Any other repeats the input of the same name, or is empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Pairs<Formula>,
}
