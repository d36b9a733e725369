//! Putting a node into a wire, and taking nodes out from between their neighbours.

use std::collections::HashSet;

use gasworks_schemas::assets::Node;
use gasworks_schemas::graph::{End, Group, Pin, PinKind, Pins, Wire, Wiring, fits};

use super::{Draft, Selection, insert_wire};

/// Exits that are taken when a node did not do its work. What follows them is no part of the main line.
const FAILURES: [&str; 3] = ["failed", "cancelled", "interrupted"];

/// Whether a node gives out, changed, what it takes in, as a filter does with `targets`.
fn passes_on(node: &Node, input: &Pin, output: &Pin) -> bool {
    node.group() == Group::Value || input.name == output.name
}

/// The input and the output by which a node would sit in a wire, whose ends give and take these kinds.
pub fn passage(node: &Node, pins: &Pins, gives: PinKind, takes: PinKind) -> Option<(usize, usize)> {
    let inputs = pins.inputs.iter().enumerate().filter(|(_, input)| fits(gives, input.kind));
    for (way_in, input) in inputs {
        let leads_on = |output: &Pin| {
            fits(output.kind, takes) && (takes == PinKind::Flow || passes_on(node, input, output))
        };
        if let Some(way_out) = pins.outputs.iter().position(leads_on) {
            return Some((way_in, way_out));
        }
    }
    None
}

impl Draft<'_> {
    /// Leads the wire at a place in the file through a node, which is given by its place in the wiring.
    pub fn insert(&mut self, node: usize, wire: usize) -> Result<(), String> {
        let wiring = Wiring::new(&self.setting());
        let wire = *wiring.wires.iter().find(|other| other.index == wire).ok_or("that wire is gone")?;
        let Some((_, Some(written), pins)) = wiring.nodes.get(node) else {
            return Err("that node is gone".to_owned());
        };
        let gives = wiring.output(wire.from).kind;
        let Some((way_in, way_out)) = passage(written, pins, gives, wiring.input(wire.to).kind) else {
            return Err(format!("“{}” does not pass {} on", wiring.title(node), gives.noun()));
        };
        let mut cuts = vec![(wire, way_in, way_out)];
        // A node such as a filter gives nothing until it has run, so it also goes before the one that it feeds.
        let enters = |node: usize| wiring.wires.iter().filter(move |other| other.to == End { node, pin: 0 });
        if gives != PinKind::Flow
            && enters(node).next().is_none()
            && let [flow] = enters(wire.to.node).collect::<Vec<_>>()[..]
            && wiring.input(flow.to).kind == PinKind::Flow
            && let Some((way_in, way_out)) = passage(written, pins, PinKind::Flow, PinKind::Flow)
        {
            cuts.push((*flow, way_in, way_out));
        }
        let halves = |(wire, way_in, way_out): (Wire, usize, usize)| {
            let first = wiring.text(wire.from, End { node, pin: way_in });
            ((wire.index, first), wiring.text(End { node, pin: way_out }, wire.to))
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = cuts.into_iter().map(halves).unzip();
        // The first half keeps the wire's place, and so its turn among the wires of its pin.
        for (index, first) in firsts {
            self.graph().wires[index] = first;
        }
        for second in seconds {
            insert_wire(&mut self.graph().wires, second, None);
        }
        Ok(())
    }

    /// Adds a wire round each stretch of selected nodes, so that removing them leaves their neighbours joined.
    pub(super) fn bypass(&mut self, selection: &Selection) {
        let wiring = Wiring::new(&self.setting());
        let gap = Gap::new(&wiring, selection);
        let mut known: HashSet<(End, End)> = wiring.wires.iter().map(|wire| (wire.from, wire.to)).collect();
        let mut added = Vec::new();
        for wire in &wiring.wires {
            let is_flow = wiring.input(wire.to).kind == PinKind::Flow;
            let joints = match (gap.is_gone[wire.from.node], gap.is_gone[wire.to.node]) {
                (false, true) if is_flow => {
                    gap.beyond(wire.to).into_iter().map(|to| (wire.from, to)).collect()
                }
                (true, false) if !is_flow => Vec::from_iter(gap.source(wire).map(|from| (from, wire.to))),
                _ => Vec::new(),
            };
            for (from, to) in joints {
                if from.node != to.node && known.insert((from, to)) {
                    added.push((wire.index, wiring.text(from, to)));
                }
            }
        }
        // Each goes where the wire that it stands for is, so that a pin's wires keep their order.
        for (index, wire) in added.into_iter().rev() {
            self.graph().wires.insert(index, wire);
        }
    }
}

/// The nodes that are being removed.
struct Gap<'a> {
    wiring: &'a Wiring<'a>,
    is_gone: Vec<bool>,
    /// By node, its flow wires in the order in which they run.
    onward: Vec<Vec<Wire>>,
    /// By node, the wires that bring it values.
    feeds: Vec<Vec<Wire>>,
}

impl<'a> Gap<'a> {
    fn new(wiring: &'a Wiring<'a>, selection: &Selection) -> Self {
        let nodes = wiring.nodes.iter();
        let is_gone =
            nodes.map(|(name, node, _)| node.is_some() && selection.nodes.contains(*name)).collect();
        let mut onward = vec![Vec::new(); wiring.nodes.len()];
        let mut feeds = onward.clone();
        for wire in &wiring.wires {
            if wiring.output(wire.from).kind == PinKind::Flow {
                onward[wire.from.node].push(*wire);
            } else {
                feeds[wire.to.node].push(*wire);
            }
        }
        for wires in &mut onward {
            wires.sort_by_key(|wire| wire.from.pin);
        }
        Self { wiring, is_gone, onward, feeds }
    }

    /// The wires of every exit, where all are taken in turn. Else those of the first that leads to some work, since
    /// the others are alternatives.
    fn main_line(&self, node: usize) -> Vec<End> {
        let takes_all = matches!(
            self.wiring.nodes[node].1,
            Some(
                Node::Sequence { .. } | Node::Repeat { .. } | Node::ForEach { .. } | Node::RepeatEvery { .. }
            )
        );
        let is_failure = |wire: &Wire| FAILURES.contains(&self.wiring.output(wire.from).name.as_str());
        let wires: Vec<&Wire> = self.onward[node].iter().filter(|wire| !is_failure(wire)).collect();
        let is_end = |wire: &Wire| {
            matches!(self.wiring.nodes[wire.to.node].1, Some(Node::End | Node::Cancel | Node::Return { .. }))
        };
        let main =
            wires.iter().find(|wire| !is_end(wire)).or(wires.first().filter(|wire| wire.from.pin == 0));
        let is_main = |wire: &Wire| main.is_some_and(|main| main.from == wire.from);
        wires.iter().filter(|wire| takes_all || is_main(wire)).map(|wire| wire.to).collect()
    }

    /// Where flow that enters the gap comes out.
    fn beyond(&self, entry: End) -> Vec<End> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![entry];
        while let Some(input) = waiting.pop() {
            if !self.is_gone[input.node] {
                found.push(input);
            } else if input.pin == 0 && seen.insert(input.node) {
                // A task's second pin only stops it.
                waiting.extend(self.main_line(input.node).into_iter().rev());
            }
        }
        found
    }

    /// Where a value that comes out of the gap went in.
    fn source(&self, wire: &Wire) -> Option<End> {
        let takes = self.wiring.input(wire.to).kind;
        let mut output = wire.from;
        let mut seen = HashSet::new();
        while self.is_gone[output.node] {
            if !seen.insert(output.node) {
                return None;
            }
            let node = self.wiring.nodes[output.node].1?;
            let is_passed_on = |feed: &&Wire| {
                fits(self.wiring.output(feed.from).kind, takes)
                    && passes_on(node, self.wiring.input(feed.to), self.wiring.output(output))
            };
            output = self.feeds[output.node].iter().filter(is_passed_on).min_by_key(|feed| feed.to.pin)?.from;
        }
        Some(output)
    }
}
