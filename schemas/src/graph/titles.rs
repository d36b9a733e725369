//! What a node is called on the canvas, and so in every message. Only files and programs use its name.

use std::collections::HashMap;

use crate::assets::{Asset, Graph, Node, Step};
use crate::path::{FieldPath, Segment};
use crate::references::graph_of;

/// A keyword or a field's name as a heading: `WaitDelay` is "Wait delay", and `sort_by` is "Sort by".
pub fn title(keyword: &str) -> String {
    let mut words = String::with_capacity(keyword.len() + 4);
    for letter in keyword.chars() {
        if words.is_empty() {
            words.extend(letter.to_uppercase());
        } else if letter == '_' {
            words.push(' ');
        } else {
            if letter.is_uppercase() {
                words.push(' ');
            }
            words.extend(letter.to_lowercase());
        }
    }
    words
}

/// The step that a `Do` node goes by, if it has just one.
pub fn lone_step(node: &Node) -> Option<&Step> {
    match node {
        Node::Do { steps, .. } if steps.len() == 1 => steps.first(),
        _ => None,
    }
}

fn shown_keyword(node: &Node) -> &'static str {
    lone_step(node).map_or(node.keyword(), Step::keyword)
}

/// The title of the first node of its kind in a graph.
pub fn kind_title(node: &Node) -> String {
    title(shown_keyword(node))
}

fn numbered(node: &Node, earlier: usize) -> String {
    if earlier == 0 { kind_title(node) } else { format!("{} {}", kind_title(node), earlier + 1) }
}

/// The title of the node at a place in the file. Nodes of one kind are numbered: "Apply effect", "Apply effect 2".
fn node_title(graph: &Graph, index: usize) -> Option<String> {
    let (_, node) = graph.nodes.get(index)?;
    let keyword = shown_keyword(node);
    let earlier = graph.nodes.iter().take(index).filter(|(_, other)| shown_keyword(other) == keyword);
    Some(numbered(node, earlier.count()))
}

/// The title of the node or the entry that has a name.
pub fn title_of(graph: &Graph, name: &str) -> String {
    let index = graph.nodes.iter().position(|(other, _)| other == name);
    index.and_then(|index| node_title(graph, index)).unwrap_or_else(|| title(name))
}

/// The title of the node that a field is in, and the rest of the field's path.
pub fn node_at<'a>(asset: &Asset, field: &'a FieldPath) -> Option<(String, &'a [Segment])> {
    match field.segments() {
        [Segment::Field("graph"), Segment::Field("nodes"), Segment::Index(index), rest @ ..] => {
            Some((node_title(graph_of(asset)?, *index)?, rest))
        }
        _ => None,
    }
}

/// The titles of a whole graph's entries and nodes, in linear time.
pub(super) fn titles<'a>(nodes: impl Iterator<Item = (&'a str, Option<&'a Node>)>) -> Vec<String> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut titles = Vec::new();
    for (name, node) in nodes {
        match node {
            Some(node) => {
                let count = counts.entry(shown_keyword(node)).or_default();
                titles.push(numbered(node, *count));
                *count += 1;
            }
            None => titles.push(title(name)),
        }
    }
    titles
}
