//! A node's size, and which of its pins show.

use egui::{Pos2, Rect, Ui, vec2};
use gasworks_schemas::assets::{Node, ValueKind, Whom};
use gasworks_schemas::graph::{Field, Group, PinKind};
use gasworks_schemas::names::same_name;

use super::picture::{
    Card, FOLD_HEIGHT, HEADER, INSET, LINE, NUMBER_WIDTH, PIN_ROW, Port, Socket, label_font,
};
use crate::document::graph::stand_in;
use crate::ui::theme::{bold_font, small_font};

const WIDEST: f32 = 280.0;
/// Pins that few graphs use, although no field stands in for them.
const RARE_INPUTS: [&str; 3] = ["stop", "handle", "about"];
const RARE_OUTPUTS: [&str; 6] = ["tag", "magnitude", "instigator", "count", "index", "handle"];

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
pub fn measure(ui: &Ui, card: &mut Card, blanks: &[Node], is_unfolded: bool) {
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
