//! Changes to a graph. Each works on a copy of an asset, which then goes to the document as one edit.

mod clipboard;
mod layout;
pub mod parameters;
mod pins;
mod splice;

use std::collections::BTreeSet;

use gasworks_schemas::assets::{Asset, CommentFrame, Graph, Node};
use gasworks_schemas::graph::{End, PinKind, Setting, Wiring, fits, kind_title};
use gasworks_schemas::names::{fold, insert_in_order, name_problem, same_name};

use super::Document;
pub use layout::arrange;
pub use pins::{Reordering, set_stand_in, stand_in};
pub use splice::passage;

pub type Point = (f64, f64);

/// Some of a graph's nodes, by name, and some of its frames, by place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub nodes: BTreeSet<String>,
    pub frames: BTreeSet<usize>,
}

impl Selection {
    pub fn of_node(name: &str) -> Self {
        Self { nodes: [name.to_owned()].into(), ..Self::default() }
    }

    pub fn of_frame(index: usize) -> Self {
        Self { frames: [index].into(), ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.nodes.len() + self.frames.len()
    }
}

/// The node that one end of a wire names.
pub fn node_of(end: &str) -> &str {
    end.split_once('.').map_or(end, |(node, _)| node)
}

/// `stem`, or else the first of `stem_2`, `stem_3` and so on that is free.
pub fn free_name(stem: &str, taken: &[impl AsRef<str>]) -> String {
    let is_free = |name: &str| !taken.iter().any(|other| same_name(other.as_ref(), name));
    if is_free(stem) {
        return stem.to_owned();
    }
    let stem =
        stem.rsplit_once('_').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(stem, |(stem, _)| stem);
    (2..).map(|number| format!("{stem}_{number}")).find(|name| is_free(name)).unwrap_or_default()
}

fn rename_end(end: &mut String, new: &str) {
    end.replace_range(..node_of(end).len(), new);
}

/// Nodes, or their places.
fn insert_by_name<T>(list: &mut Vec<(String, T)>, new: impl IntoIterator<Item = (String, T)>) {
    insert_in_order(list, new, |(name, _)| fold(name));
}

/// By the node that it leads to, but after the other wires of its pin, which run in the list's order.
fn insert_wire(wires: &mut Vec<(String, String)>, wire: (String, String), last_of_pin: Option<usize>) {
    let mut later = wires.split_off(last_of_pin.map_or(0, |index| index + 1));
    insert_in_order(&mut later, [wire], |(_, to)| fold(to));
    wires.append(&mut later);
}

/// A copy of an ability or a sub-graph, being changed.
pub struct Draft<'a> {
    document: &'a Document,
    asset: &'a mut Asset,
}

impl<'a> Draft<'a> {
    /// `None` for an asset that has no graph.
    pub fn of(document: &'a Document, asset: &'a mut Asset) -> Option<Self> {
        matches!(asset, Asset::Ability(_) | Asset::Graph(_)).then_some(Self { document, asset })
    }

    pub fn asset(&mut self) -> &mut Asset {
        self.asset
    }

    /// Whether it is an ability that runs its parent's graph.
    pub fn is_inherited(&self) -> bool {
        matches!(&*self.asset, Asset::Ability(ability) if !ability.has_own_graph())
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting::of(self.document.project(), self.document.names(), self.asset).expect("a draft has a graph")
    }

    pub fn graph(&mut self) -> &mut Graph {
        match self.asset {
            Asset::Ability(ability) => &mut ability.graph,
            Asset::Graph(sub) => &mut sub.graph,
            _ => unreachable!("a draft has a graph"),
        }
    }

    /// The entries' names, then the nodes'.
    pub fn node_names(&self) -> Vec<String> {
        let setting = self.setting();
        let entries = setting.entries().iter().map(|entry| (*entry).to_owned());
        entries.chain(setting.graph.nodes.iter().map(|(name, _)| name.clone())).collect()
    }

    /// Names that a new node must not take: a broken wire would silently join it.
    fn reserved_names(&self) -> Vec<String> {
        let ends = self.setting().graph.wires.iter().flat_map(|(from, to)| [from, to]);
        self.node_names().into_iter().chain(ends.map(|end| node_of(end).to_owned())).collect()
    }

    /// Gives the new node's name.
    pub fn add(&mut self, node: Node, at: Point) -> String {
        let name = free_name(&kind_title(&node).to_lowercase().replace(' ', "_"), &self.reserved_names());
        insert_by_name(&mut self.graph().nodes, [(name.clone(), node)]);
        self.place(&name, at);
        name
    }

    pub fn place(&mut self, name: &str, (x, y): Point) {
        let layout = &mut self.graph().layout;
        match layout.iter_mut().find(|(other, _)| same_name(other, name)) {
            Some((_, at)) => *at = (x, y),
            None => insert_by_name(layout, [(name.to_owned(), (x, y))]),
        }
    }

    /// Joins an output to an input. A data input gives up the wire that it had.
    pub fn connect(&mut self, from: End, to: End) -> Result<(), String> {
        let wiring = Wiring::new(&self.setting());
        let pins = |end: End| wiring.nodes.get(end.node).map(|(.., pins)| pins);
        let output = pins(from).and_then(|pins| pins.outputs.get(from.pin));
        let Some((output, input)) = output.zip(pins(to).and_then(|pins| pins.inputs.get(to.pin))) else {
            return Err("that pin is gone".to_owned());
        };
        if !fits(output.kind, input.kind) {
            let (gives, takes) = (output.kind.noun(), input.kind.noun());
            return Err(format!("“{}” gives {gives}, but “{}” takes {takes}", output.name, input.name));
        }
        let is_data = input.kind != PinKind::Flow;
        if is_data && from.node == to.node {
            return Err("a node cannot read its own result".to_owned());
        }
        if wiring.wires.iter().any(|wire| (wire.from, wire.to) == (from, to)) {
            return Ok(());
        }
        let replaced = wiring.wires.iter().find(|wire| is_data && wire.to == to).map(|wire| wire.index);
        let last_of_pin = wiring.wires.iter().filter(|wire| wire.from == from).map(|wire| wire.index).max();
        let text = wiring.text(from, to);
        match replaced {
            Some(index) => self.graph().wires[index] = text,
            None => insert_wire(&mut self.graph().wires, text, last_of_pin),
        }
        Ok(())
    }

    /// Removes wires by their places in the file.
    pub fn disconnect(&mut self, wires: &BTreeSet<usize>) {
        remove_places(&mut self.graph().wires, wires);
    }

    /// Removes frames and nodes, and joins what led to the nodes to what followed them. Entries stay.
    pub fn remove(&mut self, selection: &Selection) {
        self.bypass(selection);
        let graph = self.graph();
        let gone: Vec<_> = graph.nodes.extract_if(.., |(name, _)| selection.nodes.contains(name)).collect();
        let stays = |end: &str| !gone.iter().any(|(name, _)| same_name(name, node_of(end)));
        graph.wires.retain(|(from, to)| stays(from) && stays(to));
        graph.layout.retain(|(name, _)| stays(name));
        remove_places(&mut graph.frames, &selection.frames);
    }

    /// Renames the node at this place in the file, with its wires and its layout.
    pub fn rename(&mut self, index: usize, new: &str) -> Result<(), String> {
        let Some((old, _)) = self.graph().nodes.get(index).cloned() else { return Ok(()) };
        if let Some(problem) = name_problem(Some(gasworks_schemas::assets::NameKind::Attribute), new) {
            return Err(problem);
        }
        let namesakes = |name: &str| self.node_names().iter().filter(|other| same_name(other, name)).count();
        if namesakes(new) > usize::from(same_name(&old, new)) {
            return Err(format!("another node is called “{new}”"));
        }
        // The wires stay with the namesake that keeps the name.
        let is_alone = namesakes(&old) == 1;
        let graph = self.graph();
        new.clone_into(&mut graph.nodes[index].0);
        let ends = graph.wires.iter_mut().flat_map(|(from, to)| [from, to]);
        ends.chain(graph.layout.iter_mut().map(|(name, _)| name))
            .filter(|end| is_alone && same_name(node_of(end), &old))
            .for_each(|end| rename_end(end, new));
        Ok(())
    }

    /// Gives the new frame's place.
    pub fn add_frame(&mut self, at: Point, size: Point) -> usize {
        self.graph().frames.push(CommentFrame { text: "Comment".to_owned(), at, size });
        self.graph().frames.len() - 1
    }
}

fn remove_places<T>(items: &mut Vec<T>, gone: &BTreeSet<usize>) {
    let mut places = 0..;
    items.retain(|_| places.next().is_some_and(|place| !gone.contains(&place)));
}
