//! A graph to one flat list of nodes, with every call to a sub-graph written out.

use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::assets::{NameKind, Node, ValueKind, Whom};
use gasworks_schemas::check::Checked;
use gasworks_schemas::graph::{
    DEEPEST_CALL, Field, Group, MOST_NODES, Pin, PinKind, Setting, Wire, Wiring, graph_signature,
};
use gasworks_schemas::names::place_of;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{Formula, SmolStr};

use super::formula::Program;
use super::lower::Lowering;
use super::lower_nodes::{NodeLowering, entry_op};
use super::node_ops::{InputPin, NodeOp, OutputPin};
use crate::{AbilityId, TagId};

/// The places of an ability's two entries among its nodes.
pub(crate) const ACTIVATED: u32 = 0;
pub(crate) const ENDED: u32 = 1;

#[derive(Default)]
pub(crate) struct GraphDef {
    pub nodes: Vec<NodeDef>,
    /// An instance's values, each with the number that it starts as: variables, and the outputs that have a wire.
    pub slots: Vec<(ValueKind, f64)>,
    /// The ability's own variables, which are the first slots.
    pub variables: Vec<String>,
    /// Differs between graphs in which a running instance could mean something else.
    pub signature: u32,
}

pub(crate) struct NodeDef {
    pub op: NodeOp,
    pub name: String,
    /// Its kind as files spell it; empty for an entry.
    pub keyword: &'static str,
    /// The sub-graph that it is written in.
    pub graph: Option<u32>,
    /// The `Call` that leads to that sub-graph.
    pub caller: Option<u32>,
    /// The slots of the variables that its formulas read.
    pub locals: Range<usize>,
    /// Its data inputs, in order.
    pub inputs: Vec<InputDef>,
    pub outputs: Vec<OutputDef>,
    /// Whether its targets are set to the owner or the item. Those have names of their own, so in its formulas `target`
    /// stays the activation's.
    pub acts_on_self: bool,
    /// The caller values that it gives its spec.
    pub callers: Box<[(TagId, Program)]>,
}

pub(crate) struct InputDef {
    pub name: Arc<str>,
    pub kind: ValueKind,
    pub feed: Feed,
}

#[repr(u8)]
pub(crate) enum Feed {
    Nothing,
    Formula(Program),
    Tag(TagId),
    Whom(Whom),
    Slot(usize),
    /// An output of a node that is evaluated when it is read.
    Computed {
        node: u32,
        pin: OutputPin,
    },
}

pub(crate) struct OutputDef {
    pub name: Arc<str>,
    pub kind: PinKind,
    pub wires: Vec<FlowWire>,
    pub slot: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct FlowWire {
    pub node: u32,
    /// Whether it leads to a task's `stop` pin.
    pub stops: bool,
    /// Its place in its own graph's list of wires.
    pub index: u32,
}

impl NodeDef {
    /// `None` if it has neither a wire nor a field.
    #[inline]
    pub fn input(&self, pin: InputPin) -> Option<&InputDef> {
        self.inputs.get(pin.0 as usize)
    }

    /// For the compiler and for analyses. Play has the places.
    pub fn input_named(&self, name: &str) -> InputPin {
        let is_it = |input: &InputDef| *input.name == *name && !matches!(input.feed, Feed::Nothing);
        self.inputs.iter().position(is_it).map_or(InputPin::UNFED, |place| InputPin(place as u32))
    }

    pub fn feed_named(&self, name: &str) -> Option<&Feed> {
        Some(&self.input(self.input_named(name))?.feed)
    }

    pub(super) fn output_named(&self, name: &str) -> Option<OutputPin> {
        self.outputs.iter().position(|output| *output.name == *name)
    }

    /// Each with its place.
    pub fn data_outputs(&self) -> impl Iterator<Item = (OutputPin, &OutputDef)> {
        self.outputs.iter().enumerate().filter(|(_, output)| output.kind != PinKind::Flow)
    }
}

impl GraphDef {
    /// `None` if a sub-graph has errors, or the calls go too deep or come to too many nodes.
    pub(super) fn new(checked: &Checked, ability: AbilityId, setting: &Setting<'_>) -> Option<Self> {
        let variables = setting.variables().map(|(name, _)| name.to_owned()).collect();
        let graph = Self { variables, ..Self::default() };
        let names = checked.names();
        let written_in = names.name(NameKind::Ability, names.graph_owner(checked.project(), ability.0));
        let mut compiler = Compiler { checked, ability, graph, signature: crc32fast::Hasher::new() };
        compiler.add(setting, written_in, None, 0)?;
        Some(Self { signature: compiler.signature.finalize(), ..compiler.graph })
    }
}

struct Compiler<'a> {
    checked: &'a Checked,
    ability: AbilityId,
    graph: GraphDef,
    signature: crc32fast::Hasher,
}

impl Compiler<'_> {
    /// `call` is the sub-graph's index and the node that calls it. Gives the place of the graph's first entry.
    fn add(
        &mut self,
        setting: &Setting<'_>,
        asset: &str,
        call: Option<(u32, u32)>,
        depth: usize,
    ) -> Option<u32> {
        let wiring = Wiring::new(setting);
        let first = self.graph.nodes.len();
        if depth > DEEPEST_CALL || first + wiring.nodes.len() > 2 * MOST_NODES {
            return None;
        }
        self.signature.update(graph_signature(setting.graph, &wiring).as_bytes());
        let locals = self.add_variables(setting);
        let mut lowering = Lowering::new(setting.names, asset, setting.scope());
        lowering.ability = Some(self.ability);
        let nodes_path = FieldPath::of("graph").join("nodes");
        let path_of = |place: usize| nodes_path.join(place - setting.entries().len());
        self.graph.nodes.reserve(wiring.nodes.len());
        for (place, (name, written, pins)) in wiring.nodes.iter().enumerate() {
            let mut node = NodeDef {
                op: NodeOp::Entered,
                name: (*name).to_owned(),
                keyword: written.map_or("", Node::keyword),
                graph: call.map(|(graph, _)| graph),
                caller: call.map(|(_, caller)| caller),
                locals: locals.clone(),
                inputs: Vec::new(),
                outputs: pins.outputs.iter().map(unwired_output).collect(),
                acts_on_self: false,
                callers: Box::default(),
            };
            if let Some(written) = written {
                node.inputs = unwired_inputs(written, &pins.inputs, &mut lowering, &path_of(place));
                if let Node::ApplyEffect { caller, .. }
                | Node::MakeSpec { caller, .. }
                | Node::LaunchProjectile { caller, .. } = written
                    && !caller.is_empty()
                {
                    node.callers = lowering.programs_by(&path_of(place).join("caller"), caller).into();
                }
            } else if call.is_some() {
                // A sub-graph's inputs are its first variables.
                for (output, slot) in node.outputs[1..].iter_mut().zip(locals.clone()) {
                    output.slot = Some(slot);
                }
            }
            self.graph.nodes.push(node);
        }
        for wire in &wiring.wires {
            self.connect(&wiring, wire, first);
        }
        for (place, (_, written, _)) in wiring.nodes.iter().enumerate() {
            let node = &mut self.graph.nodes[first + place];
            node.acts_on_self =
                matches!(node.feed_named("targets"), Some(Feed::Whom(Whom::Owner | Whom::Item)));
            node.op = match written {
                Some(written) => {
                    NodeLowering { node, setting, lowering: &mut lowering, path: path_of(place) }
                        .op(written)?
                }
                None => entry_op(node)?,
            };
        }
        for (place, (_, written, _)) in wiring.nodes.iter().enumerate() {
            let Some(Node::Call { graph, .. }) = written else { continue };
            let index = setting.names.find(NameKind::Graph, graph).ok()?;
            if !self.checked.is_sound(NameKind::Graph, index) {
                return None;
            }
            let entry =
                self.add(&setting.callee(graph)?, graph, Some((index, (first + place) as u32)), depth + 1)?;
            self.graph.nodes[first + place].op = NodeOp::Call { entry };
        }
        Some(first as u32)
    }

    fn add_variables(&mut self, setting: &Setting<'_>) -> Range<usize> {
        let slots = &mut self.graph.slots;
        let start = slots.len();
        if let Some(sub_graph) = setting.sub_graph {
            slots.extend(sub_graph.inputs.iter().map(|(_, kind)| (*kind, 0.0)));
        }
        for variable in &setting.graph.variables {
            let number = match variable.holds {
                ValueKind::Number => variable.value,
                ValueKind::Condition => f64::from(variable.value != 0.0),
                ValueKind::Actors | ValueKind::Tag | ValueKind::Spec | ValueKind::Handle => 0.0,
            };
            slots.push((variable.holds, number));
        }
        start..slots.len()
    }

    fn connect(&mut self, wiring: &Wiring<'_>, wire: &Wire, first: usize) {
        let from = first + wire.from.node;
        let to = first + wire.to.node;
        let GraphDef { nodes, slots, .. } = &mut self.graph;
        let output = &mut nodes[from].outputs[wire.from.pin];
        let PinKind::Data(kind) = output.kind else {
            output.wires.push(FlowWire { node: to as u32, stops: wire.to.pin > 0, index: wire.index as u32 });
            return;
        };
        let (_, written, _) = &wiring.nodes[wire.from.node];
        let feed = if written.is_some_and(|written| written.group() == Group::Value) {
            Feed::Computed { node: from as u32, pin: wire.from.pin }
        } else {
            Feed::Slot(*output.slot.get_or_insert_with(|| {
                slots.push((kind, 0.0));
                slots.len() - 1
            }))
        };
        let name = &wiring.input(wire.to).name;
        if let Some(input) = nodes[to].inputs.iter_mut().find(|input| *input.name == **name) {
            input.feed = feed;
        }
    }
}

fn unwired_output(pin: &Pin) -> OutputDef {
    OutputDef { name: pin.name.as_str().into(), kind: pin.kind, wires: Vec::new(), slot: None }
}

/// A node's data inputs, each fed by the field that stands in for a wire.
fn unwired_inputs(
    written: &Node,
    pins: &[Pin],
    lowering: &mut Lowering<'_>,
    path: &FieldPath,
) -> Vec<InputDef> {
    let mut feeds: Vec<(SmolStr, Feed)> = Vec::new();
    if pins.iter().all(|pin| pin.kind == PinKind::Flow) {
        return Vec::new();
    }
    for (name, field) in written.clone().fields() {
        let mut by_formula = |pin: &str, formula: &Formula| {
            feeds.push((pin.into(), Feed::Formula(lowering.program(&path.join(name), formula))));
        };
        match field {
            Field::Number(formula) | Field::Condition(formula) | Field::OptionalNumber(Some(formula)) => {
                by_formula(name, formula)
            }
            Field::Weights(weights) => {
                for (number, weight) in (1..).zip(&*weights) {
                    by_formula(&format!("weight_{number}"), weight);
                }
            }
            Field::Arguments(values) => {
                for (pin, value) in values.iter() {
                    by_formula(pin, value);
                }
            }
            Field::Name(NameKind::Tag, text) | Field::OptionalName(NameKind::Tag, Some(text)) => {
                feeds.extend(lowering.id(text).map(|tag| (name.into(), Feed::Tag(tag))));
            }
            Field::Whom(whom) => feeds.push(("targets".into(), Feed::Whom(*whom))),
            Field::Start(whom) => feeds.push((name.into(), Feed::Whom(*whom))),
            _ => {}
        }
    }
    let mut inputs = Vec::new();
    for pin in pins {
        let PinKind::Data(kind) = pin.kind else { continue };
        let feed = match place_of(&pin.name, feeds.iter().map(|(name, _)| name)) {
            Some(place) if pin.field.is_some() => feeds.swap_remove(place).1,
            _ => Feed::Nothing,
        };
        inputs.push(InputDef { name: pin.name.as_str().into(), kind, feed });
    }
    inputs
}
