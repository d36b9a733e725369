//! The checks of a graph as a whole: its names, wires, loops and calls.

use std::collections::HashSet;

use super::Report;
use super::calls::{Calls, Endless, Summary};
use super::flow::Flow;
use super::reach::Arrows;
use crate::assets::{NameKind, Node};
use crate::graph::{DEEPEST_CALL, Group, MOST_NODES, PinKind, Setting};
use crate::names::{fold, name_problem, same_name};
use crate::path::{FieldPath, Segment};

/// The most value nodes that can feed one another in a row.
const LONGEST_CHAIN: usize = 64;

pub(super) fn in_graph(list: &'static str) -> FieldPath {
    FieldPath::of("graph").join(list)
}

/// `place` counts the entries, as a wiring does.
pub(super) fn node_field(setting: &Setting<'_>, place: usize) -> FieldPath {
    in_graph("nodes").join(place - setting.entries().len())
}

fn listed(flow: &Flow<'_>, places: &[usize]) -> String {
    let names: Vec<&str> = places.iter().take(6).map(|place| flow.wiring.title(*place)).collect();
    format!("`{}`{}", names.join("`, `"), if places.len() > names.len() { ", …" } else { "" })
}

impl<'a> Report<'a> {
    pub(super) fn graph<'g>(&mut self, setting: &Setting<'g>) -> Flow<'g> {
        let (flow, endless) = Calls::default().flow(setting);
        self.graph_names(setting);
        if self.found.wants_warnings() {
            self.layout(setting);
        }
        self.wires(setting, &flow);
        for place in setting.entries().len()..flow.wiring.nodes.len() {
            self.node(setting, &flow, place);
        }
        self.value_chains(setting, &flow);
        self.loops(setting, &flow);
        if self.found.wants_warnings() {
            self.unused_finds(setting, &flow);
        }
        for (place, fault) in endless {
            self.endless_call(&node_field(setting, place).join("graph"), &fault);
        }
        if Summary::of_all(&flow.summaries).nodes > MOST_NODES {
            let message =
                format!("this graph has more than {MOST_NODES} nodes, counting a sub-graph's for each call");
            self.error(&in_graph("nodes"), message, "make fewer calls, or split it into several abilities");
        }
        if self.found.wants_warnings() {
            self.unreachable_nodes(setting, &flow);
            self.late_branches(setting, &flow);
        }
        flow
    }

    /// For a name that no formula uses, such as a node's or a section's.
    pub(super) fn plain_name(&mut self, field: &FieldPath, name: &str) {
        if let Some(problem) = name_problem(Some(NameKind::Attribute), name) {
            self.error(field, problem, "choose another name");
        }
    }

    pub(super) fn not_built_in(&mut self, field: &FieldPath, name: &str, built_in: &[&str]) {
        if built_in.iter().any(|pin| same_name(pin, name)) {
            self.error(field, format!("the node has a pin `{name}` of its own"), "choose another name");
        }
    }

    fn graph_names(&mut self, setting: &Setting<'_>) {
        let graph = setting.graph;
        let inputs = setting.sub_graph.map_or(&[][..], |sub| &sub.inputs);
        let variables =
            inputs.iter().map(|(name, _)| name).chain(graph.variables.iter().map(|own| &own.name));
        self.unique("name", variables, |index| match index.checked_sub(inputs.len()) {
            Some(index) => in_graph("variables").join(index).join("name"),
            None => FieldPath::of("inputs").join(Segment::Key(index)),
        });
        self.unique_keys(&in_graph("nodes"), "node", &graph.nodes);
        for (index, (name, _)) in graph.nodes.iter().enumerate() {
            let field = in_graph("nodes").join(Segment::Key(index));
            self.plain_name(&field, name);
            if setting.entries().iter().any(|entry| same_name(entry, name)) {
                self.error(&field, format!("`{name}` is the name of an entry"), "choose another name");
            }
        }
    }

    fn layout(&mut self, setting: &Setting<'_>) {
        let graph = setting.graph;
        let nodes = graph.nodes.iter().map(|(name, _)| name.as_str());
        let drawn: HashSet<String> = nodes.chain(setting.entries().iter().copied()).map(fold).collect();
        for (index, (name, _)) in graph.layout.iter().enumerate() {
            if !drawn.contains(&fold(name)) {
                let field = in_graph("layout").join(Segment::Key(index));
                self.warning(&field, format!("there is no node `{name}` to place"), "remove this entry");
            }
        }
    }

    /// Whether what declares a node's pins is there. If it is not, that is reported, and the rest would only follow.
    pub(super) fn knows_pins(&self, setting: &Setting<'_>, node: &Node) -> bool {
        match node {
            Node::Call { graph, .. } => {
                let index = self.names.find(NameKind::Graph, graph);
                index.is_ok_and(|index| self.whole_asset(NameKind::Graph, index).is_some())
            }
            Node::HostTask { task, .. } => setting.host_task(task).is_some(),
            Node::GetVariable { name } | Node::SetVariable { name, .. } => setting.variable(name).is_some(),
            Node::Return { .. } => setting.sub_graph.is_some(),
            _ => true,
        }
    }

    fn wires(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        if flow.wiring.faults.is_empty() {
            return;
        }
        let unknown = setting.graph.nodes.iter().filter(|(_, node)| !self.knows_pins(setting, node));
        let unknown: HashSet<String> = unknown.map(|(name, _)| fold(name)).collect();
        let is_unknown =
            |end: &str| end.split_once('.').is_some_and(|(node, _)| unknown.contains(&fold(node)));
        for fault in &flow.wiring.faults {
            let (from, to) = &setting.graph.wires[fault.index];
            if !is_unknown(from) && !is_unknown(to) {
                self.lack(&in_graph("wires").join(fault.index).join(fault.side), &fault.message, &fault.hint);
            }
        }
    }

    /// Without a wire, the next node would quietly take the activation's targets instead.
    fn unused_finds(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        let wiring = &flow.wiring;
        let wired = |is_flow: bool| -> HashSet<usize> {
            let ends = wiring.wires.iter().map(|wire| wire.from);
            ends.filter(|end| (wiring.output(*end).kind == PinKind::Flow) == is_flow)
                .map(|end| end.node)
                .collect()
        };
        let (goes_on, is_read) = (wired(true), wired(false));
        for (place, (_, node, _)) in wiring.nodes.iter().enumerate() {
            let finds = matches!(node, Some(Node::WaitTargetData { .. } | Node::FilterTargets { .. }));
            if finds && goes_on.contains(&place) && !is_read.contains(&place) {
                let hint = "wire its `targets` to the nodes that should act on them";
                self.warning(&node_field(setting, place), "nothing uses the actors that this finds", hint);
            }
        }
    }

    fn value_chains(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        let nodes = &flow.wiring.nodes;
        let is_value = |place: usize| nodes[place].1.is_some_and(|node| node.group() == Group::Value);
        let wires = flow.wiring.wires.iter().map(|wire| (wire.from.node, wire.to.node));
        let mut between_values = wires.filter(|(from, to)| is_value(*from) && is_value(*to)).peekable();
        if between_values.peek().is_none() {
            return;
        }
        let feeds = Arrows::new(nodes.len(), between_values);
        let cycles = feeds.cycles();
        for cycle in &cycles {
            let message = format!("a value is worked out from itself, through {}", listed(flow, cycle));
            self.error(
                &node_field(setting, cycle[0]),
                message,
                "remove a wire, or keep the value in a variable",
            );
        }
        if cycles.is_empty()
            && let Some(place) = feeds.depths().iter().position(|depth| *depth == LONGEST_CHAIN + 1)
        {
            let message = format!("this value comes through a chain of more than {LONGEST_CHAIN} nodes");
            self.error(&node_field(setting, place), message, "keep a part of it in a variable");
        }
    }

    fn loops(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        let possible = flow.perhaps_at_once().cycles();
        let certain = if possible.is_empty() { Vec::new() } else { flow.always_at_once().cycles() };
        for cycle in &certain {
            let message =
                format!("the loop through {} has no wait in it, so it never ends", listed(flow, cycle));
            self.error(&node_field(setting, cycle[0]), message, "put a `Wait delay` in it, or use `Repeat`");
        }
        let reported: HashSet<&usize> = certain.iter().flatten().collect();
        for cycle in possible.iter().filter(|cycle| !cycle.iter().any(|place| reported.contains(place))) {
            let message =
                format!("the loop through {} has no wait in it, so it may never end", listed(flow, cycle));
            self.warning(
                &node_field(setting, cycle[0]),
                message,
                "put a `Wait delay` in it, or use `Repeat`",
            );
        }
    }

    fn endless_call(&mut self, field: &FieldPath, fault: &Endless) {
        match fault {
            Endless::Cycle(chain) => {
                let chain: Vec<&str> =
                    chain.iter().map(|index| self.names.name(NameKind::Graph, *index)).collect();
                let message = format!("a sub-graph calls itself: {}", chain.join(" → "));
                self.error(field, message, "remove one of these calls");
            }
            Endless::TooDeep => {
                let message = format!("calls to sub-graphs go more than {DEEPEST_CALL} deep from here");
                self.error(field, message, "merge some of the sub-graphs");
            }
        }
    }
}
