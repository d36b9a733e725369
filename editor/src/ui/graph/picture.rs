//! A graph as it is drawn: worked out from the asset, and again whenever that changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use egui::{FontId, Pos2, Rect, Ui, Vec2, pos2, vec2};
use gasworks_schemas::assets::{CommentFrame, Node, ValueKind, Whom};
use gasworks_schemas::graph::{End, Field, Group, Pin, PinKind, Setting, Wire, Wiring};
use gasworks_schemas::names::{fold, same_name};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::{Diagnostic, Formula};

use crate::describe::nodes::gist;
use crate::describe::words::capitalised;
use crate::document::graph::{Point, Selection, arrange, node_of, stand_in};
use crate::ui::theme::{bold_font, small_font};

pub const HEADER: f32 = 24.0;
pub const LINE: f32 = 18.0;
pub const PIN_ROW: f32 = 20.0;
/// From a node's edge to its pins' labels.
pub const INSET: f32 = 12.0;
pub const NUMBER_WIDTH: f32 = 42.0;
pub const FOLD_HEIGHT: f32 = 12.0;
pub const FRAME_TITLE: f32 = 28.0;
const WIDEST: f32 = 280.0;
/// Farther out than this, a float cannot tell one point from the next.
const FARTHEST_PLACE: f64 = 1e6;
/// Pins that few graphs use, although no field stands in for them.
const RARE_INPUTS: [&str; 3] = ["stop", "handle", "about"];
const RARE_OUTPUTS: [&str; 6] = ["tag", "magnitude", "instigator", "count", "index", "handle"];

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
    pub fn new(
        ui: &Ui,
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
            let (text, why) = (format!("{from} → {to}"), capitalised(&fault.message.replace('`', "")));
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
            measure(ui, card, &blanks, unfolded.contains(&card.name));
        }
        picture.frames = graph.frames.iter().map(|frame| (frame.text.clone(), frame_rect(frame))).collect();
        picture.position(setting, &wiring, suggested);
        picture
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

/// Whether a pin is folded away until it is asked for: it has no wire, and says nothing that is not usual.
fn is_rare(socket: &Socket, node: Option<&Node>, blanks: &[Node]) -> bool {
    let Socket { pin, value, .. } = socket;
    let is_built_in =
        |names: &[&str]| !pin.help.is_empty() && names.iter().any(|name| same_name(name, &pin.name));
    let (Port::Input(_), Some(node), Some(field)) = (socket.port, node, pin.field) else {
        let is_input = matches!(socket.port, Port::Input(_));
        return !socket.is_wired && is_built_in(if is_input { &RARE_INPUTS } else { &RARE_OUTPUTS });
    };
    if let (Node::WaitTargetData { shape, .. }, "range" | "radius" | "angle") = (node, field) {
        return !shape.uses(field) && !socket.is_wired;
    }
    let mut copy = node.clone();
    let mut fields = copy.fields().into_iter().enumerate();
    let is_usual = match fields.find(|(_, (name, _))| *name == field) {
        Some((_, (_, Field::Whom(whom)))) => *whom != Whom::Target || node.group() == Group::Value,
        Some((_, (_, Field::Start(_)))) => true,
        Some((_, (_, Field::OptionalNumber(formula)))) => formula.is_none(),
        Some((place, (name, Field::Number(_)))) if place > 0 && !matches!(name, "value" | "threshold") => {
            let blank = blanks.iter().find(|blank| blank.keyword() == node.keyword());
            blank.and_then(|blank| stand_in(blank, pin)) == *value
        }
        Some((_, (_, Field::Name(_, tag)))) => !tag.is_empty(),
        _ => pin.kind == PinKind::Data(ValueKind::Tag) && !matches!(node, Node::SwitchOnTag { .. }),
    };
    is_usual && !socket.is_wired
}

/// Gives a card its size, and its pins their places.
fn measure(ui: &Ui, card: &mut Card, blanks: &[Node], is_unfolded: bool) {
    let width =
        |text: &str, font| ui.painter().layout_no_wrap(text.to_owned(), font, egui::Color32::WHITE).size().x;
    let node = card.node.as_ref();
    let folds = |socket: &Socket| is_rare(socket, node, blanks);
    let can_fold = card.sockets().any(folds);
    card.is_unfolded = can_fold.then_some(is_unfolded);
    let [inputs, outputs] = [&mut card.inputs, &mut card.outputs]
        .map(|sockets| sockets.iter_mut().filter(|socket| is_unfolded || !folds(socket)).collect::<Vec<_>>());
    let room = |socket: &&mut Socket| {
        let value = socket.value.as_ref().map_or(0.0, |value| {
            6.0 + value
                .as_number()
                .map_or_else(|| width(value.text(), small_font()).min(110.0), |_| NUMBER_WIDTH)
        });
        width(&socket.label, label_font()) + value
    };
    let rows = inputs.len().max(outputs.len());
    let widths =
        (0..rows).map(|row| inputs.get(row).map_or(0.0, room) + outputs.get(row).map_or(0.0, room) + 12.0);
    let least = if card.problems.is_empty() { 64.0 } else { 96.0 };
    let texts = [width(&card.title, bold_font(13.0)) + 28.0, width(&card.gist, label_font()), least];
    let wide = (widths.chain(texts).fold(0.0, f32::max) + 2.0 * INSET).min(WIDEST).ceil();
    let gist = if card.gist.is_empty() { 0.0 } else { LINE };
    for (sockets, x) in [(inputs, 0.0), (outputs, wide)] {
        for (row, socket) in sockets.into_iter().enumerate() {
            socket.offset = Some(vec2(x, HEADER + gist + 2.0 + PIN_ROW * (row as f32 + 0.5)));
        }
    }
    let fold = if card.is_unfolded.is_some() { FOLD_HEIGHT } else { 4.0 };
    let problem = if card.problems.is_empty() { 0.0 } else { 2.0 * LINE };
    card.rect = Rect::from_min_size(
        Pos2::ZERO,
        vec2(wide, HEADER + gist + 2.0 + PIN_ROW * rows as f32 + fold + problem),
    );
}
