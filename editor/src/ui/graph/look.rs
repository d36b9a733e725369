//! The colours and shapes of groups and pins.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use gasworks_schemas::assets::ValueKind;
use gasworks_schemas::graph::{Group, PinKind};

use crate::ui::theme::{Palette, icons};

/// A group's icon and colour. An entry has no group.
pub fn of_group(palette: &Palette, group: Option<Group>) -> (&'static str, Color32) {
    match group {
        None => (icons::PLAY, palette.actor),
        Some(Group::Flow) => (icons::GIT_FORK, palette.weak),
        Some(Group::Value) => (icons::FUNCTION, palette.tag),
        Some(Group::Action) => (icons::LIGHTNING, palette.attribute),
        Some(Group::Task) => (icons::HOURGLASS_MEDIUM, palette.curve),
    }
}

pub fn pin_colour(palette: &Palette, kind: PinKind) -> Color32 {
    match kind {
        PinKind::Flow => palette.text,
        PinKind::Data(ValueKind::Number) => palette.scenario,
        PinKind::Data(ValueKind::Condition) => palette.warning,
        PinKind::Data(ValueKind::Actors) => palette.actor,
        PinKind::Data(ValueKind::Tag) => palette.tag,
        PinKind::Data(ValueKind::Spec) => palette.effect,
        PinKind::Data(_) => palette.curve,
    }
}

/// Each kind has a shape of its own, so that colour is not the only signal.
pub fn paint_pin(painter: &Painter, at: Pos2, kind: PinKind, size: f32, fill: Color32, outline: Color32) {
    let regular = |sides: u8, first: f32, reach: f32| -> Vec<Vec2> {
        let corner = |side: u8| (first + f32::from(side) / f32::from(sides)) * std::f32::consts::TAU;
        (0..sides).map(|side| Vec2::angled(corner(side)) * reach).collect()
    };
    let corners = match kind {
        PinKind::Flow => {
            vec![vec2(-0.9, -1.1), vec2(0.1, -1.1), vec2(1.1, 0.0), vec2(0.1, 1.1), vec2(-0.9, 1.1)]
        }
        PinKind::Data(ValueKind::Number) => regular(16, 0.0, 0.95),
        PinKind::Data(ValueKind::Condition) => regular(4, 0.0, 1.2),
        PinKind::Data(ValueKind::Actors) => regular(4, 0.125, 1.2),
        PinKind::Data(ValueKind::Tag) => regular(3, 0.75, 1.2),
        PinKind::Data(ValueKind::Spec) => regular(6, 0.0, 1.15),
        PinKind::Data(_) => regular(3, 0.25, 1.2),
    };
    let points = corners.into_iter().map(|corner| at + corner * size).collect();
    painter.add(Shape::convex_polygon(points, fill, Stroke::new(1.5, outline)));
}
