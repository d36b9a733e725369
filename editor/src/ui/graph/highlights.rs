//! What a debugger shows on a graph.

use std::collections::{BTreeMap, BTreeSet};

/// The state of one graph at the playhead. Nodes and pins go by their names as the graph declares them.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    pub waiting: BTreeSet<String>,
    pub just_run: BTreeSet<String>,
    /// The wires just taken, by their places in the file.
    pub wires: BTreeSet<usize>,
    /// By node and pin. Where an input and an output share a name, it is the output's.
    pub values: BTreeMap<(String, String), String>,
    pub paused_at: Option<String>,
}

/// Where the preview should pause: a file's path and a node's name. They are no part of the project.
pub type Breakpoints = BTreeSet<(String, String)>;
