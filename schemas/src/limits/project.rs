//! The limits of a project as a whole.

use std::collections::HashMap;

use super::{
    LARGEST_PROJECT, MAX_ATTRIBUTES, MAX_FILES, MAX_PROJECT_NODES, MAX_PROJECT_VALUES, MAX_SETS, MAX_TAGS,
    grouped,
};
use crate::Project;
use crate::assets::{Asset, Graph, NameKind, Node};
use crate::graph::{DEEPEST_CALL, MOST_NODES};
use crate::names::fold;
use crate::references::graph_of;

/// The limit that a project is past, as `more than 100,000 files`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("more than {0}")]
pub struct TooLarge(String);

fn at_most(most: usize, count: usize, what: &str) -> Result<(), TooLarge> {
    if count > most { Err(TooLarge(format!("{} {what}", grouped(most as u64)))) } else { Ok(()) }
}

/// What is known of a project before any of it is parsed.
#[derive(Default)]
pub struct Size {
    files: usize,
    bytes: usize,
    values: usize,
}

impl Size {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn add_file(&mut self, bytes: usize, values: usize) -> Result<(), TooLarge> {
        *self = Self { files: self.files + 1, bytes: self.bytes + bytes, values: self.values + values };
        if self.bytes > LARGEST_PROJECT {
            return Err(TooLarge(format!("{} MiB of files", LARGEST_PROJECT >> 20)));
        }
        at_most(MAX_FILES, self.files, "files")?;
        at_most(MAX_PROJECT_VALUES, self.values, "values and comments")
    }
}

pub fn within_limits(project: &Project) -> Result<(), TooLarge> {
    let (mut size, mut tags, mut sets, mut attributes) = (Size::default(), 0, 0, 0);
    let (mut graphs, mut calls) = (Vec::new(), Calls::default());
    for file in project.files() {
        size.add_file(file.text().len(), file.values)?;
        match file.asset() {
            Some(Asset::Tags(list)) => tags += list.tags.len(),
            Some(Asset::Attributes(set)) => {
                (sets, attributes) = (sets + 1, attributes + set.attributes.len())
            }
            Some(Asset::Graph(sub)) => _ = calls.graphs.entry(fold(file.name())).or_insert(&sub.graph),
            _ => {}
        }
        graphs.extend(file.asset().and_then(graph_of));
    }
    at_most(MAX_TAGS, tags, "tags")?;
    at_most(MAX_SETS, sets, "attribute sets")?;
    at_most(MAX_ATTRIBUTES, attributes, "attributes")?;
    let redirects = project.settings().into_iter().flat_map(|settings| &settings.redirects);
    let redirects = redirects.filter(|redirect| redirect.kind == NameKind::Graph);
    calls.redirects = redirects.map(|redirect| (fold(&redirect.from), fold(&redirect.to))).collect();
    let nodes = graphs.into_iter().map(|graph| calls.nodes_in(graph, 0)).sum();
    at_most(MAX_PROJECT_NODES, nodes, "nodes, counting a sub-graph's for each call")
}

/// Sub-graphs by their folded names. The project's table of names is too dear to build for this.
#[derive(Default)]
struct Calls<'a> {
    graphs: HashMap<String, &'a Graph>,
    redirects: HashMap<String, String>,
    nodes: HashMap<String, usize>,
}

impl Calls<'_> {
    /// One graph that multiplies or calls itself is an error of the check, so it must not keep the project shut.
    fn nodes_in(&mut self, graph: &Graph, depth: usize) -> usize {
        if self.graphs.is_empty() {
            return graph.nodes.len();
        }
        let nodes = graph.nodes.iter().map(|(_, node)| match node {
            Node::Call { graph, .. } => 1 + self.nodes_of(fold(graph), depth + 1),
            _ => 1,
        });
        nodes.sum::<usize>().min(MOST_NODES)
    }

    fn nodes_of(&mut self, name: String, depth: usize) -> usize {
        if let Some(known) = self.nodes.get(&name) {
            return *known;
        }
        // A redirect takes a level too, so there is room for more than calls alone can need.
        if depth > 8 * DEEPEST_CALL {
            return 0;
        }
        self.nodes.insert(name.clone(), 0);
        let nodes = match (self.graphs.get(&name).copied(), self.redirects.get(&name).cloned()) {
            (Some(graph), _) => self.nodes_in(graph, depth),
            (None, Some(new_name)) => self.nodes_of(new_name, depth + 1),
            (None, None) => 0,
        };
        self.nodes.insert(name, nodes);
        nodes
    }
}
