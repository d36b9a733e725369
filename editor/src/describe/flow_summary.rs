//! What an ability's graph does, in plain words, with the condition of each way that it can go.

use gasworks_schemas::assets::Node;
use gasworks_schemas::graph::{End, Group, PinKind, Setting, Wiring};

use super::node_summary::Inputs;
use super::units::Units;

/// A summary that named every node would be no quicker to read than the graph.
const MAX_ACTIONS: usize = 8;
/// Ways that part and meet again are each told in full, so a walk has to be bounded.
const MAX_VISITS: usize = 200;
const MORE: &str = "does more";

/// What follows from the entries `activated` and `ended`.
pub(super) fn flow(setting: &Setting<'_>) -> [String; 2] {
    let wiring = Wiring::new(setting);
    [0, 1].map(|entry| {
        let mut walk = Walk {
            wiring: &wiring,
            units: Units::of_graph(setting),
            trail: Vec::new(),
            visits: 0,
            actions: 0,
            waits: 0,
        };
        joined(&walk.after(End { node: entry, pin: 0 }), false)
    })
}

#[derive(PartialEq)]
enum Clause {
    Plain(String),
    /// The ability ends. That goes without saying, unless a condition decides it.
    Ends,
    /// Words whose condition would seem to cover what follows them, or to share an `otherwise`, without brackets.
    Conditional(String),
    /// What follows does not wait for what came before.
    Meanwhile,
}

impl Clause {
    fn has_words(&self) -> bool {
        matches!(self, Self::Plain(_) | Self::Conditional(_))
    }
}

fn joined(clauses: &[Clause], is_nested: bool) -> String {
    let last = clauses.iter().rposition(Clause::has_words);
    let mut text = String::new();
    let mut joint = "";
    for (place, clause) in clauses.iter().enumerate() {
        match clause {
            Clause::Meanwhile if !text.is_empty() => joint = ", and meanwhile ",
            Clause::Meanwhile | Clause::Ends => {}
            Clause::Plain(words) if words == MORE && text.ends_with(MORE) => {}
            Clause::Conditional(words) if is_nested || Some(place) != last => {
                text += &format!("{joint}[{words}]");
                joint = ", then ";
            }
            Clause::Plain(words) | Clause::Conditional(words) => {
                text += &format!("{joint}{words}");
                joint = ", then ";
            }
        }
    }
    text
}

/// A flow output that has something to tell.
struct Exit<'a> {
    name: &'a str,
    place: usize,
    clauses: Vec<Clause>,
}

/// Follows the wires depth first, as they run.
struct Walk<'a> {
    wiring: &'a Wiring<'a>,
    units: Units<'a>,
    /// The nodes that led here.
    trail: Vec<usize>,
    visits: usize,
    actions: usize,
    /// The tasks met so far.
    waits: usize,
}

impl<'a> Walk<'a> {
    fn after(&mut self, output: End) -> Vec<Clause> {
        let wiring = self.wiring;
        // Flow runs a node through its first pin. A task's second one only stops it.
        let wires = wiring.wires.iter().filter(|wire| wire.from == output && wire.to.pin == 0);
        let mut clauses = Vec::new();
        let waits = self.waits;
        for wire in wires {
            if self.waits > waits {
                clauses.push(Clause::Meanwhile);
            }
            clauses.extend(self.visit(wire.to.node));
        }
        clauses
    }

    fn visit(&mut self, place: usize) -> Vec<Clause> {
        let (_, Some(node), pins) = &self.wiring.nodes[place] else { return Vec::new() };
        if matches!(node, Node::End | Node::Cancel) {
            return vec![Clause::Ends];
        }
        if self.trail.contains(&place) {
            return vec![Clause::Plain("goes round again".to_owned())];
        }
        let inputs = Inputs { wiring: self.wiring, units: self.units, node: place };
        let is_chosen =
            self.trail.last().and_then(|last| self.wiring.nodes[*last].1).is_some_and(is_decision);
        let action = inputs.action(node).or_else(|| inputs.bookkeeping(node).filter(|_| is_chosen));
        self.waits += usize::from(node.group() == Group::Task);
        self.visits += 1;
        self.actions += usize::from(action.is_some());
        if self.visits > MAX_VISITS || (action.is_some() && self.actions > MAX_ACTIONS) {
            return vec![Clause::Plain(MORE.to_owned())];
        }
        self.trail.push(place);
        let mut exits = Vec::new();
        let waits = self.waits;
        for (pin, output) in pins.outputs.iter().enumerate().filter(|(_, pin)| pin.kind == PinKind::Flow) {
            let mut clauses = Vec::new();
            if matches!(node, Node::Sequence { .. }) && self.waits > waits {
                clauses.push(Clause::Meanwhile);
            }
            clauses.extend(self.after(End { node: place, pin }));
            if clauses.iter().any(Clause::has_words) || (is_decision(node) && clauses.contains(&Clause::Ends))
            {
                exits.push(Exit { name: &output.name, place: pin, clauses });
            }
        }
        self.trail.pop();
        action.map(Clause::Plain).into_iter().chain(onward(&inputs, node, exits)).collect()
    }
}

fn is_decision(node: &Node) -> bool {
    matches!(node, Node::Branch { .. } | Node::RandomBranch { .. } | Node::SwitchOnTag { .. })
}

/// What comes after a node: the exits that depend on something, and then those that simply follow.
fn onward(inputs: &Inputs<'_>, node: &Node, exits: Vec<Exit<'_>>) -> Vec<Clause> {
    let is_alone = exits.len() == 1;
    let (mut conditional, mut plain) = (Vec::new(), Vec::new());
    for exit in exits {
        let Some(condition) = inputs.condition(node, (exit.name, exit.place), is_alone) else {
            plain.extend(exit.clauses);
            continue;
        };
        let mut words = joined(&exit.clauses, true);
        if is_decision(node) && exit.clauses.contains(&Clause::Ends) {
            words += if words.is_empty() { "ends" } else { ", then ends" };
        }
        conditional.push(format!("{condition}, {words}"));
    }
    let conditional = (!conditional.is_empty()).then(|| Clause::Conditional(conditional.join("; ")));
    conditional.into_iter().chain(plain).collect()
}
