//! A graph to one flat list of nodes, with every call to a sub-graph written out.

use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{HostTask, NameKind, Node, ValueKind, Whom};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Scope, Who};
use gasworks_schemas::graph::{
    DEEPEST_CALL, Field, Group, MOST_NODES, Pin, PinKind, Setting, Wire, Wiring, graph_signature,
};
use gasworks_schemas::names::place_of;
use gasworks_schemas::path::FieldPath;

use super::Lowering;
use crate::formula::Program;
use crate::tags::QueryDef;
use crate::{AbilityId, AttributeId, EffectId, MontageId, PinValue, TagId};

/// The places of an ability's two entries among its nodes.
pub(crate) const ACTIVATED: u32 = 0;
pub(crate) const ENDED: u32 = 1;

#[derive(Default)]
pub(crate) struct GraphDef {
    pub nodes: Vec<NodeDef>,
    /// What an instance's values start as: variables, and the outputs that have a wire.
    pub slots: Vec<PinValue>,
    /// The ability's own variables, which are the first slots.
    pub variables: Vec<String>,
    /// Differs between graphs in which a running instance could mean something else.
    pub signature: u32,
}

#[derive(Default)]
pub(crate) struct NodeDef {
    pub name: String,
    /// The sub-graph that it is written in.
    pub graph: Option<u32>,
    /// Gives the kind, and the fields that need no compiling. `None` for an entry.
    pub written: Option<Node>,
    /// The slots of the variables that its formulas read.
    pub locals: Range<usize>,
    /// Its data inputs, in order.
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub effect: Option<EffectId>,
    pub ability: Option<AbilityId>,
    pub attribute: Option<AttributeId>,
    pub montage: Option<MontageId>,
    pub tags: Vec<TagId>,
    pub filter: Option<QueryDef>,
    /// A `Formula` node's own, or a sort key.
    pub expression: Option<Program>,
    pub variable: Option<usize>,
    /// For a `Call`, its sub-graph's entry; for a `Return`, the `Call`.
    pub partner: Option<u32>,
    pub host_task: Option<HostTaskDef>,
    /// The `Call` that leads to its sub-graph.
    pub caller: Option<u32>,
    pub is_task: bool,
    /// Whether a task goes on waiting after it has left by a pin.
    pub repeats: bool,
}

pub(crate) struct Input {
    pub name: Arc<str>,
    pub kind: ValueKind,
    pub feed: Feed,
}

pub(crate) enum Feed {
    Nothing,
    Formula(Program),
    Tag(TagId),
    Whom(Whom),
    Slot(usize),
    /// An output of a node that is worked out when it is read.
    Computed {
        node: u32,
        pin: usize,
    },
}

pub(crate) struct Output {
    pub name: Arc<str>,
    pub kind: PinKind,
    pub links: Vec<Link>,
    pub slot: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub node: u32,
    /// Whether it leads to a task's `stop` pin.
    pub stops: bool,
    /// Its place in its own graph's list of wires.
    pub wire: u32,
}

pub(crate) struct HostTaskDef {
    pub name: String,
    pub seconds: Program,
    /// The stand-in's exit and values, by their places among the node's outputs.
    pub exit: usize,
    pub values: Vec<(usize, Program)>,
}

impl NodeDef {
    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| *input.name == *name && !matches!(input.feed, Feed::Nothing))
    }

    pub fn output(&self, name: &str) -> Option<usize> {
        self.outputs.iter().position(|output| *output.name == *name)
    }
}

impl GraphDef {
    /// `None` if a sub-graph has errors, or the calls go too deep or come to too many nodes.
    pub(super) fn new(checked: &Checked, ability: &str, setting: &Setting<'_>) -> Option<Self> {
        let variables = setting.variables().map(|(name, _)| name.to_owned()).collect();
        let graph = Self { variables, ..Self::default() };
        let mut compiler = Compiler { checked, graph, signature: crc32fast::Hasher::new() };
        compiler.add(setting, ability, None, 0)?;
        Some(Self { signature: compiler.signature.finalize(), ..compiler.graph })
    }
}

struct Compiler<'a> {
    checked: &'a Checked,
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
        let (wiring, first) = (Wiring::new(setting), self.graph.nodes.len());
        if depth > DEEPEST_CALL || first + wiring.nodes.len() > 2 * MOST_NODES {
            return None;
        }
        self.signature.update(graph_signature(setting.graph, &wiring).as_bytes());
        let locals = self.add_variables(setting);
        for (place, (name, node, pins)) in wiring.nodes.iter().enumerate() {
            let output = |pin: &Pin| Output {
                name: pin.name.as_str().into(),
                kind: pin.kind,
                links: Vec::new(),
                slot: None,
            };
            let mut compiled = NodeDef {
                name: (*name).to_owned(),
                graph: call.map(|(graph, _)| graph),
                written: node.cloned(),
                locals: locals.clone(),
                outputs: pins.outputs.iter().map(output).collect(),
                partner: call.map(|(_, caller)| caller),
                caller: call.map(|(_, caller)| caller),
                is_task: node.is_some_and(|node| node.group() == Group::Task),
                ..NodeDef::default()
            };
            if let Some(node) = node {
                let field = FieldPath::of("graph").join("nodes").join(place - setting.entries().len());
                let lowering = Lowering::new(setting.names, asset, setting.scope());
                compile_fields(&mut compiled, (*node).clone(), &pins.inputs, setting, lowering, &field);
            } else if call.is_some() {
                // A sub-graph's inputs are its first variables.
                compiled.outputs[1..]
                    .iter_mut()
                    .zip(locals.clone())
                    .for_each(|(pin, slot)| pin.slot = Some(slot));
            }
            self.graph.nodes.push(compiled);
        }
        wiring.wires.iter().for_each(|wire| self.connect(&wiring, wire, first));
        for (place, (_, node, _)) in wiring.nodes.iter().enumerate() {
            let Some(Node::Call { graph, .. }) = node else { continue };
            let index = setting.names.find(NameKind::Graph, graph).ok()?;
            let callee = setting.callee(graph).filter(|_| self.checked.is_sound(NameKind::Graph, index))?;
            let entry = self.add(&callee, graph, Some((index, (first + place) as u32)), depth + 1)?;
            self.graph.nodes[first + place].partner = Some(entry);
        }
        Some(first as u32)
    }

    fn add_variables(&mut self, setting: &Setting<'_>) -> Range<usize> {
        let slots = &mut self.graph.slots;
        let start = slots.len();
        let inputs = setting.sub_graph.into_iter().flat_map(|sub| sub.inputs.iter());
        slots.extend(inputs.map(|(_, kind)| PinValue::blank(*kind)));
        let own = setting.graph.variables.iter();
        slots.extend(own.map(|variable| PinValue::Number(variable.value).into_kind(variable.holds)));
        start..slots.len()
    }

    fn connect(&mut self, wiring: &Wiring<'_>, wire: &Wire, first: usize) {
        let (from, to, input) = (first + wire.from.node, first + wire.to.node, wiring.input(wire.to));
        let GraphDef { nodes, slots, .. } = &mut self.graph;
        let source = &mut nodes[from];
        let output = &mut source.outputs[wire.from.pin];
        let PinKind::Data(kind) = output.kind else {
            return output.links.push(Link {
                node: to as u32,
                stops: wire.to.pin > 0,
                wire: wire.index as u32,
            });
        };
        let feed = match source.written {
            Some(Node::GetVariable { .. } | Node::Formula { .. } | Node::GetActors { .. }) => {
                Feed::Computed { node: from as u32, pin: wire.from.pin }
            }
            _ => Feed::Slot(*output.slot.get_or_insert_with(|| {
                slots.push(PinValue::blank(kind));
                slots.len() - 1
            })),
        };
        if let Some(input) = nodes[to].inputs.iter_mut().find(|candidate| *candidate.name == *input.name) {
            input.feed = feed;
        }
    }
}

fn compile_fields(
    compiled: &mut NodeDef,
    mut node: Node,
    pins: &[Pin],
    setting: &Setting<'_>,
    mut lowering: Lowering<'_>,
    path: &FieldPath,
) {
    let mut feeds: Vec<(String, Feed)> = Vec::new();
    for (name, field) in node.fields() {
        let path = path.join(name);
        let mut by_formula = |pin: &str, formula: &Formula| {
            feeds.push((pin.to_owned(), Feed::Formula(lowering.program(&path, formula))));
        };
        match field {
            Field::Number(formula) | Field::Condition(formula) | Field::OptionalNumber(Some(formula)) => {
                by_formula(name, formula)
            }
            Field::Weights(weights) => (1..)
                .zip(&*weights)
                .for_each(|(number, weight)| by_formula(&format!("weight_{number}"), weight)),
            Field::Arguments(values) => values.iter().for_each(|(pin, value)| by_formula(pin, value)),
            Field::Inputs(inputs) => lowering.scope.locals.extend(inputs.iter().cloned()),
            Field::Expression(formula) | Field::SortKey(Some(formula)) => {
                compiled.expression = Some(lowering.program(&path, formula))
            }
            Field::Name(kind, text) | Field::OptionalName(kind, Some(text)) => match kind {
                NameKind::Tag => feeds.extend(lowering.id(text).map(|tag| (name.to_owned(), Feed::Tag(tag)))),
                NameKind::Effect => compiled.effect = lowering.id(text),
                NameKind::Ability => compiled.ability = lowering.id(text),
                NameKind::Attribute => compiled.attribute = lowering.id(text),
                NameKind::Montage => compiled.montage = lowering.id(text),
                NameKind::Task => {
                    compiled.host_task =
                        setting.host_task(text).map(|task| host_task(task, compiled, setting))
                }
                _ => {}
            },
            Field::Tags(tags) => compiled.tags = tags.iter().filter_map(|tag| lowering.id(tag)).collect(),
            Field::Variable(name) => {
                compiled.variable = setting.variable(name).map(|(place, _)| compiled.locals.start + place)
            }
            Field::Flag(repeats) if name == "repeat" => compiled.repeats = *repeats,
            Field::Whom(whom) => feeds.push(("targets".to_owned(), Feed::Whom(*whom))),
            Field::Query(query) => compiled.filter = lowering.query(&path, Some(query), Who::Target),
            _ => {}
        }
    }
    for pin in pins {
        let PinKind::Data(kind) = pin.kind else { continue };
        let own = place_of(&pin.name, feeds.iter().map(|(name, _)| name)).filter(|_| pin.field.is_some());
        let feed = own.map_or(Feed::Nothing, |place| feeds.swap_remove(place).1);
        compiled.inputs.push(Input { name: pin.name.as_str().into(), kind, feed });
    }
}

fn host_task(task: &HostTask, node: &NodeDef, setting: &Setting<'_>) -> HostTaskDef {
    let mut lowering = Lowering::new(setting.names, &task.name, Scope::of_host_task(task));
    let (field, stand_in) = (FieldPath::of("stand_in"), &task.stand_in);
    let output = |name: &String| place_of(name, node.outputs.iter().map(|output| &output.name));
    HostTaskDef {
        name: task.name.clone(),
        seconds: lowering.program(&field.join("seconds"), &stand_in.seconds),
        exit: stand_in.exit.as_ref().and_then(output).unwrap_or(0),
        values: (stand_in.values.iter())
            .filter_map(|(name, value)| Some((output(name)?, lowering.program(&field.join("values"), value))))
            .collect(),
    }
}
