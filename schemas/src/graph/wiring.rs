//! Wires, from their text to the pins that they join.

use std::sync::OnceLock;

use super::titles::titles;
use super::{Pin, PinKind, Pins, Setting, fits};
use crate::assets::Node;
use crate::names::{NameMap, caseless, did_you_mean, fold, get_by_name, name_key, name_map, place_of};

/// Only so many faults get a suggestion, since each takes a search through all the nodes.
const MAX_SEARCHES: usize = 100;

/// A pin: a place in [`Wiring::nodes`], and a place among that node's inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub node: usize,
    pub pin: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    /// Its place in the graph's list.
    pub index: usize,
    pub from: End,
    pub to: End,
}

/// Why a wire joins nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct WireFault {
    pub index: usize,
    /// 0 for the end that it comes from, 1 for the other.
    pub side: usize,
    pub message: String,
    pub hint: String,
}

/// A graph with its pins worked out and its wires resolved.
pub struct Wiring<'a> {
    /// The entries, which have no [`Node`], and then the graph's nodes in file order.
    pub nodes: Vec<(&'a str, Option<&'a Node>, Pins)>,
    /// The sound ones, in file order.
    pub wires: Vec<Wire>,
    pub faults: Vec<WireFault>,
    /// Where each node's inputs start in `fed`.
    first_inputs: Vec<usize>,
    /// For each input, whether a sound wire leads to it.
    fed: Vec<bool>,
    titles: OnceLock<Vec<String>>,
}

type Fault = (usize, String, String);

impl<'a> Wiring<'a> {
    pub fn new(setting: &Setting<'a>) -> Self {
        let mut nodes = Vec::with_capacity(setting.entries().len() + setting.graph.nodes.len());
        for entry in setting.entries() {
            nodes.push((*entry, None, setting.entry_pins(entry)));
        }
        for (name, node) in setting.graph.nodes.iter() {
            nodes.push((name.as_str(), Some(node), setting.pins(node)));
        }
        let mut first_inputs = Vec::with_capacity(nodes.len());
        let mut inputs = 0;
        for (_, _, pins) in &nodes {
            first_inputs.push(inputs);
            inputs += pins.inputs.len();
        }
        let wires = Vec::with_capacity(setting.graph.wires.len());
        let mut wiring = Self {
            nodes,
            wires,
            faults: Vec::new(),
            first_inputs,
            fed: vec![false; inputs],
            titles: OnceLock::new(),
        };
        // The last entry stands: the first of two namesakes, and a name as it is composed before its folded form.
        let mut by_name = name_map(wiring.nodes.len());
        for (place, (name, ..)) in wiring.nodes.iter().enumerate().rev() {
            if !name.is_ascii() {
                by_name.insert(name_key(name, fold), place);
            }
        }
        for (place, (name, ..)) in wiring.nodes.iter().enumerate().rev() {
            by_name.insert(name_key(name, caseless), place);
        }
        for (index, (from, to)) in setting.graph.wires.iter().enumerate() {
            match wiring.join(&by_name, from, to) {
                Ok((from, to)) => {
                    wiring.fed[wiring.first_inputs[to.node] + to.pin] = true;
                    wiring.wires.push(Wire { index, from, to });
                }
                Err((side, message, hint)) => wiring.faults.push(WireFault { index, side, message, hint }),
            }
        }
        wiring
    }

    /// Whether a wire leads to an input.
    pub(crate) fn is_fed(&self, input: End) -> bool {
        self.fed[self.first_inputs[input.node] + input.pin]
    }

    /// What the canvas and messages call a node.
    pub fn title(&self, node: usize) -> &str {
        &self.titles.get_or_init(|| titles(self.nodes.iter().map(|(name, node, _)| (*name, *node))))[node]
    }

    pub fn output(&self, end: End) -> &Pin {
        &self.nodes[end.node].2.outputs[end.pin]
    }

    pub fn input(&self, end: End) -> &Pin {
        &self.nodes[end.node].2.inputs[end.pin]
    }

    /// A wire as a file writes it. Only a node's one way in or on is left unnamed.
    pub fn text(&self, from: End, to: End) -> (String, String) {
        let text = |end: End, pin: &Pin, is_plain: bool| match self.nodes[end.node].0 {
            node if is_plain => node.to_owned(),
            node => format!("{node}.{}", pin.name),
        };
        let ways_on = self.nodes[from.node].2.outputs.iter().filter(|pin| pin.kind == PinKind::Flow).count();
        let (output, input) = (self.output(from), self.input(to));
        let is_flow = output.kind == PinKind::Flow;
        (text(from, output, is_flow && ways_on == 1), text(to, input, is_flow && to.pin == 0))
    }

    fn join(&self, places: &NameMap<usize>, from: &str, to: &str) -> Result<(End, End), Fault> {
        let (output, input) = (self.end(places, from, 0)?, self.end(places, to, 1)?);
        let (gives, takes) = (self.output(output).kind, self.input(input).kind);
        let words = |end: End, pin: &Pin| format!("`{}` of `{}`", pin.name, self.title(end.node));
        if !fits(gives, takes) {
            let from = words(output, self.output(output));
            let to = words(input, self.input(input));
            let message = format!("{from} gives {}, but {to} takes {}", gives.noun(), takes.noun());
            return Err((1, message, "join two pins of the same kind".to_owned()));
        }
        if takes != PinKind::Flow && self.is_fed(input) {
            let message = format!("{} has a wire already", words(input, self.input(input)));
            return Err((1, message, "remove one of the two".to_owned()));
        }
        Ok((output, input))
    }

    fn end(&self, places: &NameMap<usize>, text: &str, side: usize) -> Result<End, Fault> {
        let (name, wanted) = match text.bytes().position(|byte| byte == b'.') {
            Some(dot) => (&text[..dot], Some(&text[dot + 1..])),
            None => (text, None),
        };
        let node = *get_by_name(places, name, caseless)
            .or_else(|| get_by_name(places, name, fold))
            .ok_or_else(|| {
                let searched = self.nodes.iter().take_while(|_| self.faults.len() < MAX_SEARCHES);
                let hint = did_you_mean(name, searched.map(|(name, ..)| *name), "remove this wire");
                (side, format!("no node `{name}`"), hint)
            })?;
        let pins = &self.nodes[node].2;
        let (pins, noun) = if side == 0 { (&pins.outputs, "output") } else { (&pins.inputs, "input") };
        let pin = match wanted {
            Some(wanted) => place_of(wanted, pins.iter().map(|pin| &pin.name)),
            None => pins.iter().position(|pin| pin.kind == PinKind::Flow),
        };
        let pin = pin.ok_or_else(|| {
            let title = self.title(node);
            let message = match wanted {
                Some(wanted) => format!("`{title}` has no {noun} `{wanted}`"),
                None => format!("`{title}` has no flow {noun}"),
            };
            let names = pins.iter().map(|pin| pin.name.as_str());
            (side, message, did_you_mean(wanted.unwrap_or_default(), names, "remove this wire"))
        })?;
        Ok(End { node, pin })
    }
}

impl PinKind {
    /// What it carries, as a sentence says it.
    pub fn noun(self) -> &'static str {
        use crate::assets::ValueKind::{Actors, Condition, Handle, Number, Spec, Tag};
        match self {
            Self::Flow => "flow",
            Self::Data(Number) => "a number",
            Self::Data(Condition) => "a condition",
            Self::Data(Actors) => "actors",
            Self::Data(Tag) => "a tag",
            Self::Data(Spec) => "a spec",
            Self::Data(Handle) => "a handle",
        }
    }
}
