//! A graph as it is drawn: worked out from the asset, and again whenever that changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use egui::{FontId, Pos2, Rect, Ui, Vec2, pos2, vec2};
use gasworks_schemas::assets::{CommentFrame, Node};
use gasworks_schemas::graph::{End, Group, Pin, PinKind, Pins, Setting, Wire, Wiring};
use gasworks_schemas::names::fold;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::{Diagnostic, Formula};

use super::measure::measure;
use crate::describe::nodes::gist;
use crate::describe::words::capitalised;
use crate::document::graph::{Point, Selection, arrange, node_of, stand_in};

pub const HEADER: f32 = 24.0;
pub const LINE: f32 = 18.0;
pub const PIN_ROW: f32 = 20.0;
/// From a node's edge to its pins' labels.
pub const INSET: f32 = 12.0;
pub const NUMBER_WIDTH: f32 = 42.0;
pub const FOLD_HEIGHT: f32 = 12.0;
pub const FRAME_TITLE: f32 = 28.0;
/// Farther out than this, a float cannot tell one point from the next.
const FARTHEST_PLACE: f64 = 1e6;

pub fn label_font() -> FontId {
    FontId::proportional(12.0)
}

pub fn to_pos((x, y): Point) -> Pos2 {
    let sane =
        |value: f64| if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST_PLACE, FARTHEST_PLACE) as f32 };
    pos2(sane(x), sane(y))
}

pub fn to_point(at: Pos2) -> Point {
    // Adding 0 turns −0 into 0.
    (f64::from(at.x.round()) + 0.0, f64::from(at.y.round()) + 0.0)
}

/// One pin of one node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Port {
    Input(End),
    Output(End),
}

impl Port {
    pub fn end(self) -> End {
        let (Self::Input(end) | Self::Output(end)) = self;
        end
    }

    /// The two ends of a wire between this pin and one on the other side.
    pub fn towards(self, other: End) -> (End, End) {
        match self {
            Self::Output(end) => (end, other),
            Self::Input(end) => (other, end),
        }
    }
}

pub fn frame_rect(frame: &CommentFrame) -> Rect {
    Rect::from_min_size(to_pos(frame.at), to_pos(frame.size).to_vec2().max(Vec2::splat(2.0 * FRAME_TITLE)))
}

pub struct Socket {
    pub port: Port,
    pub pin: Pin,
    pub label: String,
    pub is_wired: bool,
    /// What it uses while it has no wire.
    pub value: Option<Formula>,
    /// From the node's corner. `None` while it is folded away.
    pub offset: Option<Vec2>,
}

pub struct Card {
    pub name: String,
    /// `None` for an entry.
    pub node: Option<Node>,
    pub title: String,
    pub gist: String,
    pub rect: Rect,
    pub inputs: Vec<Socket>,
    pub outputs: Vec<Socket>,
    /// Whether its rarer pins show, if it has any.
    pub is_unfolded: Option<bool>,
    /// Errors first. Each says whether it is one.
    pub problems: Vec<(bool, String)>,
}

impl Card {
    pub fn group(&self) -> Option<Group> {
        self.node.as_ref().map(Node::group)
    }

    pub fn sockets(&self) -> impl Iterator<Item = &Socket> {
        self.inputs.iter().chain(&self.outputs)
    }

    pub fn pins(&self) -> Pins {
        let pins = |side: &[Socket]| side.iter().map(|socket| socket.pin.clone()).collect();
        Pins { inputs: pins(&self.inputs), outputs: pins(&self.outputs) }
    }

    /// Whether measuring this card would give what it gave for an earlier one.
    fn looks_like(&self, earlier: &Self, is_unfolded: bool) -> bool {
        let is_same = |(a, b): (&Socket, &Socket)| a.pin == b.pin && a.is_wired == b.is_wired;
        self.node == earlier.node
            && self.title == earlier.title
            && self.gist == earlier.gist
            && self.problems.is_empty() == earlier.problems.is_empty()
            && earlier.is_unfolded.is_none_or(|was_unfolded| was_unfolded == is_unfolded)
            && (self.inputs.len(), self.outputs.len()) == (earlier.inputs.len(), earlier.outputs.len())
            && self.sockets().zip(earlier.sockets()).all(is_same)
    }

    fn take_measures(&mut self, earlier: &Self) {
        self.rect = earlier.rect;
        self.is_unfolded = earlier.is_unfolded;
        for (socket, earlier) in self.inputs.iter_mut().chain(&mut self.outputs).zip(earlier.sockets()) {
            socket.offset = earlier.offset;
        }
    }

    /// The pins that show, and where.
    pub fn shown(&self) -> impl Iterator<Item = (&Socket, Pos2)> {
        self.sockets().filter_map(|socket| Some((socket, self.rect.min + socket.offset?)))
    }
}

/// A wire in the file that joins no two pins.
pub struct BrokenWire {
    pub index: usize,
    pub text: String,
    pub why: String,
    /// The nodes at its ends, where they exist.
    pub nodes: [Option<usize>; 2],
}

#[derive(Default)]
pub struct Picture {
    /// In the order of [`Wiring::nodes`].
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    pub broken: Vec<BrokenWire>,
    pub frames: Vec<(String, Rect)>,
    places: HashMap<String, usize>,
    entries: usize,
}

impl Picture {
    /// `suggested` remembers where nodes without a place were put, so that they stay there as the graph changes.
    /// Only the cards that differ from the `earlier` picture's are measured.
    pub fn new(
        ui: &Ui,
        earlier: &Self,
        setting: &Setting<'_>,
        problems: &[Diagnostic],
        unfolded: &BTreeSet<String>,
        suggested: &mut HashMap<String, Pos2>,
    ) -> Self {
        let (wiring, graph, blanks) = (Wiring::new(setting), setting.graph, Node::blanks());
        let fed: HashSet<End> = wiring.wires.iter().map(|wire| wire.to).collect();
        let used: HashSet<End> = wiring.wires.iter().map(|wire| wire.from).collect();
        let mut picture = Self {
            cards: (0..wiring.nodes.len()).map(|place| card(setting, &wiring, place, &fed, &used)).collect(),
            places: wiring
                .nodes
                .iter()
                .enumerate()
                .rev()
                .map(|(place, node)| (fold(node.0), place))
                .collect(),
            wires: wiring.wires.clone(),
            entries: setting.entries().len(),
            ..Self::default()
        };
        for fault in &wiring.faults {
            let (from, to) = &graph.wires[fault.index];
            let nodes = [from, to].map(|end| picture.place(node_of(end)));
            let [start, end] = [(from, nodes[0]), (to, nodes[1])]
                .map(|(written, place)| place.map_or(node_of(written), |place| wiring.title(place)));
            let text = format!("{start} → {end}");
            let why = capitalised(&fault.message.replace('`', ""));
            picture.broken.push(BrokenWire { index: fault.index, text, why, nodes });
        }
        for problem in problems {
            if let Some(place) = picture.card_at_path(problem.field()) {
                let words =
                    format!("{}; {}", capitalised(problem.message()), problem.hint()).replace('`', "");
                picture.cards[place].problems.push((problem.is_error(), words));
            }
        }
        for card in &mut picture.cards {
            card.problems.sort_by_key(|(is_error, _)| !is_error);
            let is_unfolded = unfolded.contains(&card.name);
            match earlier.place(&card.name).map(|place| &earlier.cards[place]) {
                Some(earlier) if card.looks_like(earlier, is_unfolded) => card.take_measures(earlier),
                _ => measure(ui, card, &blanks, is_unfolded),
            }
        }
        picture.frames = graph.frames.iter().map(|frame| (frame.text.clone(), frame_rect(frame))).collect();
        picture.position(setting, &wiring, suggested);
        picture
    }

    /// Whether its nodes, pins and wires are just where another's are.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let place = |socket: &Socket| (socket.offset, socket.pin.kind);
        let is_alike = |(own, other): (&Card, &Card)| {
            own.rect == other.rect && own.sockets().map(place).eq(other.sockets().map(place))
        };
        self.wires == other.wires
            && self.cards.len() == other.cards.len()
            && self.cards.iter().zip(&other.cards).all(is_alike)
    }

    fn position(
        &mut self,
        setting: &Setting<'_>,
        wiring: &Wiring<'_>,
        suggested: &mut HashMap<String, Pos2>,
    ) {
        let written: HashMap<String, Pos2> =
            setting.graph.layout.iter().rev().map(|(name, at)| (fold(name), to_pos(*at))).collect();
        let (mut homeless, mut taken) = (Vec::new(), Vec::new());
        for (place, card) in self.cards.iter_mut().enumerate() {
            let key = fold(&card.name);
            match written.get(&key).or(suggested.get(&key)).filter(|_| self.places[&key] == place) {
                Some(at) => card.rect = *taken.push_mut(Rect::from_min_size(*at, card.rect.size())),
                None => homeless.push(place),
            }
        }
        if homeless.is_empty() {
            return;
        }
        let (arranged, is_mixed) = (self.arranged(wiring), !taken.is_empty());
        for place in homeless {
            let card = &mut self.cards[place];
            card.rect = Rect::from_min_size(arranged[place], card.rect.size());
            if is_mixed {
                card.rect = *taken.push_mut(clear_of(card.rect, &taken));
            }
            suggested.entry(fold(&card.name)).or_insert(card.rect.min);
        }
    }

    /// Where automatic layout would put each card.
    pub fn arranged(&self, wiring: &Wiring<'_>) -> Vec<Pos2> {
        let sizes: Vec<Point> = self.cards.iter().map(|card| to_point(card.rect.size().to_pos2())).collect();
        let height = |port| self.socket(port).and_then(|socket| socket.offset).map_or(0.0, |offset| offset.y);
        let step = |wire: &Wire| f64::from(height(Port::Output(wire.from)) - height(Port::Input(wire.to)));
        arrange(wiring, &sizes, step).into_iter().map(to_pos).collect()
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.places.get(&fold(name)).copied()
    }

    /// The card that a field belongs to. A wire's is one of the nodes at its ends.
    pub fn card_at_path(&self, field: &FieldPath) -> Option<usize> {
        match *field.segments() {
            [
                Segment::Field("graph"),
                Segment::Field("nodes"),
                Segment::Index(index) | Segment::Key(index),
                ..,
            ] => Some(self.entries + index).filter(|place| *place < self.cards.len()),
            [Segment::Field("graph"), Segment::Field("wires"), Segment::Index(index), ..] => {
                let broken = self.broken.iter().find(|wire| wire.index == index);
                let sound = || self.wires.iter().find(|wire| wire.index == index).map(|wire| wire.to.node);
                broken.and_then(|wire| wire.nodes[1].or(wire.nodes[0])).or_else(sound)
            }
            _ => None,
        }
    }

    pub fn socket(&self, port: Port) -> Option<&Socket> {
        let card = self.cards.get(port.end().node)?;
        if matches!(port, Port::Input(_)) { &card.inputs } else { &card.outputs }.get(port.end().pin)
    }

    pub fn pin_at(&self, port: Port) -> Option<Pos2> {
        Some(self.socket(port)?.offset?).map(|offset| self.cards[port.end().node].rect.min + offset)
    }

    /// The cards and frames whose rectangles pass a test.
    pub fn select(&self, cards: impl Fn(Rect) -> bool, frames: impl Fn(Rect) -> bool) -> Selection {
        Selection {
            nodes: self.cards.iter().filter(|card| cards(card.rect)).map(|card| card.name.clone()).collect(),
            frames: (0..self.frames.len()).filter(|index| frames(self.frames[*index].1)).collect(),
        }
    }

    /// The selection, with all that its frames hold.
    pub fn with_contents(&self, selection: &Selection) -> Selection {
        let frames = || selection.frames.iter().filter_map(|index| self.frames.get(*index));
        let is_held = |rect: Rect| frames().any(|(_, frame)| frame.contains_rect(rect));
        let mut all = self.select(is_held, is_held);
        all.nodes.extend(selection.nodes.iter().cloned());
        all
    }

    pub fn bounds(&self, selection: &Selection) -> Rect {
        let cards =
            self.cards.iter().filter(|card| selection.nodes.contains(&card.name)).map(|card| card.rect);
        let frames = selection.frames.iter().filter_map(|index| Some(self.frames.get(*index)?.1));
        cards.chain(frames).fold(Rect::NOTHING, Rect::union)
    }

    pub fn everything(&self) -> Selection {
        self.select(|_| true, |_| true)
    }
}

/// Moves a rectangle down until it covers none of the others.
pub fn clear_of(mut rect: Rect, others: &[Rect]) -> Rect {
    while let Some(other) = others.iter().find(|other| other.intersects(rect)) {
        rect = rect.translate(vec2(0.0, other.bottom() - rect.top() + 16.0));
    }
    rect
}

fn card(
    setting: &Setting<'_>,
    wiring: &Wiring<'_>,
    place: usize,
    fed: &HashSet<End>,
    used: &HashSet<End>,
) -> Card {
    let (name, node, pins) = &wiring.nodes[place];
    let socket = |port: Port, pin: &Pin, is_wired: bool| {
        let case = match (node, pin.name.parse::<usize>()) {
            (Some(Node::SwitchOnTag { cases, .. }), Ok(number)) => cases.get(number - 1).cloned(),
            _ => None,
        };
        let is_plain = pin.kind == PinKind::Flow && matches!(pin.name.as_str(), "in" | "then");
        let label = if is_plain { String::new() } else { pin.name.replace('_', " ") };
        let label = case.filter(|case| !case.is_empty()).unwrap_or(label);
        let value = node.filter(|_| !is_wired).and_then(|node| stand_in(node, pin));
        Socket { port, pin: pin.clone(), label, is_wired, value, offset: None }
    };
    let ends = || (0..).map(|pin| End { node: place, pin });
    let inputs: Vec<Socket> = ends()
        .zip(&pins.inputs)
        .map(|(end, pin)| socket(Port::Input(end), pin, fed.contains(&end)))
        .collect();
    let outputs =
        ends().zip(&pins.outputs).map(|(end, pin)| socket(Port::Output(end), pin, used.contains(&end)));
    let is_wired =
        |field: &str| inputs.iter().any(|socket| socket.is_wired && socket.pin.field == Some(field));
    Card {
        name: (*name).to_owned(),
        node: node.cloned(),
        title: wiring.title(place).to_owned(),
        gist: node.map(|node| gist(node, setting, is_wired)).unwrap_or_default(),
        rect: Rect::ZERO,
        outputs: outputs.collect(),
        inputs,
        is_unfolded: None,
        problems: Vec::new(),
    }
}
