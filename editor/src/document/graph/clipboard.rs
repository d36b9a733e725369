//! Nodes on the clipboard are the text of a sub-graph's file, so they can go through a chat or a text editor too.

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, Graph, SubGraph, Variable};
use gasworks_schemas::names::{fold, insert_in_order, same_name};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::rename::rename_local;

use super::{Draft, Point, Selection, free_name, insert_by_name, node_of, rename_end};

const PATH: &str = "Clipboard.graph.ron";

fn as_asset(graph: Graph) -> Asset {
    Asset::Graph(SubGraph { graph, ..SubGraph::default() })
}

fn with_variable_renamed(graph: &Graph, old: &str, new: &str) -> Graph {
    let mut asset = as_asset(graph.clone());
    rename_local(&mut asset, &FieldPath::default(), old, new);
    if let Asset::Graph(sub) = asset { sub.graph } else { Graph::default() }
}

impl Draft<'_> {
    /// The selection as text, with the wires inside it and the variables that it uses. `None` if there is nothing.
    pub fn copy(&self, selection: &Selection, place_of: impl Fn(&str) -> Point) -> Option<String> {
        let (setting, mut part) = (self.setting(), Graph::default());
        let graph = setting.graph;
        part.nodes = graph.nodes.iter().filter(|(name, _)| selection.nodes.contains(name)).cloned().collect();
        let is_inside = |end: &str| part.nodes.iter().any(|(name, _)| same_name(name, node_of(end)));
        part.wires =
            graph.wires.iter().filter(|(from, to)| is_inside(from) && is_inside(to)).cloned().collect();
        part.layout = part.nodes.iter().map(|(name, _)| (name.clone(), place_of(name))).collect();
        part.frames = selection.frames.iter().filter_map(|index| graph.frames.get(*index)).cloned().collect();
        let all = setting.variables().map(|(name, holds)| {
            let own = graph.variables.iter().find(|variable| variable.name == name);
            Variable { name: name.to_owned(), holds, ..own.cloned().unwrap_or_default() }
        });
        part.variables = all.collect();
        let is_used =
            |name: &str| with_variable_renamed(&part, name, &format!("{name}_")).nodes != part.nodes;
        part.variables = part.variables.iter().filter(|variable| is_used(&variable.name)).cloned().collect();
        let file = (part != Graph::default()).then(|| AssetFile::new(PATH, as_asset(part)))?;
        Some(file.ok()?.text().to_owned())
    }

    /// Adds what was copied, with its top left corner `at`, and gives what is new.
    pub fn paste(&mut self, text: &str, at: Point) -> Result<Selection, String> {
        let file = AssetFile::parse(PATH, AssetKind::Graph, text.to_owned());
        let mut part = match file.asset().filter(|_| !file.is_broken()) {
            Some(Asset::Graph(sub)) if sub.graph.nodes.len() + sub.graph.frames.len() > 0 => {
                sub.graph.clone()
            }
            _ => return Err("the clipboard holds no nodes; copy some from a graph first".to_owned()),
        };
        self.take_variables(&mut part);

        let (mut taken, mut names) = (self.reserved_names(), Vec::new());
        for (name, _) in part.nodes.iter_mut() {
            let new = taken.push_mut(free_name(name, &taken)).clone();
            names.push((std::mem::replace(name, new.clone()), new));
        }
        let follow = |end: &mut String| {
            let found = names.iter().find(|(old, _)| same_name(old, node_of(end)));
            found.map(|(_, new)| rename_end(end, new)).is_some()
        };
        part.wires.retain_mut(|(from, to)| follow(from) && follow(to));
        part.layout.retain_mut(|(name, _)| follow(name));

        let places = part.layout.iter_mut().map(|(_, at)| at);
        let places: Vec<&mut Point> =
            places.chain(part.frames.iter_mut().map(|frame| &mut frame.at)).collect();
        let corner = places.iter().fold((f64::MAX, f64::MAX), |(x, y), at| (x.min(at.0), y.min(at.1)));
        places.into_iter().for_each(|place| *place = (place.0 - corner.0 + at.0, place.1 - corner.1 + at.1));

        let graph = self.graph();
        let frames = (graph.frames.len()..).take(part.frames.len()).collect();
        insert_by_name(&mut graph.nodes, part.nodes.drain(..));
        // By where they start, so that the wires of one pin keep their order.
        insert_in_order(&mut graph.wires, part.wires, |(from, _)| fold(node_of(from)));
        insert_by_name(&mut graph.layout, part.layout.drain(..));
        graph.frames.append(&mut part.frames);
        Ok(Selection { nodes: names.into_iter().map(|(_, new)| new).collect(), frames })
    }

    /// A variable of the same name and kind is shared. One of another kind is left alone, and the copy is renamed.
    fn take_variables(&mut self, part: &mut Graph) {
        for mut variable in part.variables.clone() {
            match self.setting().variable(&variable.name) {
                Some((_, holds)) if holds == variable.holds => continue,
                Some(_) => {
                    let theirs = part.variables.iter().map(|variable| variable.name.as_str());
                    let taken: Vec<&str> =
                        self.setting().variables().map(|(name, _)| name).chain(theirs).collect();
                    let new = free_name(&variable.name, &taken);
                    *part = with_variable_renamed(part, &variable.name, &new);
                    variable.name = new;
                }
                None => {}
            }
            insert_in_order(&mut self.graph().variables, [variable], |variable| fold(&variable.name));
        }
    }
}
