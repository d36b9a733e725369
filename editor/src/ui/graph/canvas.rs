//! Draws the canvas: the grid, frames, wires and nodes that are in view.

use std::collections::BTreeSet;

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, Id, LayerId, Painter, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke, StrokeKind,
    Ui, UiBuilder, Vec2, vec2,
};
use gasworks_schemas::graph::{PinKind, Wire};

use super::action::Action;
use super::look::pin_colour;
use super::picture::{FRAME_TITLE, Picture, Port};
use super::route::{Route, curve};
use crate::analysis::debugger::Highlights;
use crate::document::graph::Selection;
use crate::ui::theme::{Palette, bold_font, icon_font, icons};
use crate::ui::widgets::painted_line;

const GRID: f32 = 32.0;
/// How far a node's glow and badges reach beyond it.
const OVERHANG: f32 = 100.0;
/// Below this zoom nothing on a node can be read, so only its outline and title are drawn.
const FAR: f32 = 0.3;
/// The same for a graph of more than `MANY_NODES`, where drawing them all in full would take too long.
const FAR_FOR_MANY: f32 = 0.6;
const MANY_NODES: usize = 60;

/// Whether nodes are drawn with no pins.
pub(super) fn is_far(scaling: f32, nodes: usize) -> bool {
    scaling < if nodes > MANY_NODES { FAR_FOR_MANY } else { FAR }
}

/// What one frame draws, and what the user did to it.
pub struct Scene<'a> {
    pub id: Id,
    pub picture: &'a Picture,
    pub routes: &'a [Route],
    pub selection: &'a Selection,
    pub highlights: &'a Highlights,
    pub breakpoints: &'a BTreeSet<String>,
    pub palette: &'static Palette,
    pub to_screen: TSTransform,
    /// In the graph.
    pub pointer: Option<Pos2>,
    /// The pin that a wire is being dragged from, and where its other end is.
    pub dragged: Option<(Port, PinKind, Pos2)>,
    pub hovered: Option<Wire>,
    /// The wire that a node is about to go into.
    pub target: Option<Wire>,
    /// Whether a screen reader is listening.
    pub is_spoken: bool,
    pub actions: &'a mut Vec<Action>,
    /// Drawn last, over every node.
    pub badges: Vec<Shape>,
}

impl Scene<'_> {
    /// Gives the response of the whole canvas, which has every click and drag that no widget on a node takes.
    pub fn show(mut self, ui: &mut Ui, canvas: Rect) -> Response {
        let mut outside = ui.new_child(UiBuilder::new().id_salt("canvas").max_rect(canvas));
        outside.shrink_clip_rect(canvas);
        outside.painter().rect_filled(canvas, 0, self.palette.field);

        let layer = LayerId::new(ui.layer_id().order, self.id);
        ui.ctx().set_sublayer(ui.layer_id(), layer);
        ui.ctx().set_transform_layer(layer, self.to_screen);
        let view = self.to_screen.inverse() * outside.clip_rect();
        let mut inside = outside.new_child(UiBuilder::new().layer_id(layer).max_rect(view));
        inside.set_clip_rect(view);
        let response = inside.interact(view, self.id.with("background"), Sense::CLICK | Sense::DRAG);

        let painter = inside.painter().clone();
        self.grid(&painter);
        self.frames(&painter);
        self.broken_wires(&painter);
        self.wires(&painter);
        self.cards(&mut inside);
        self.wires_in_hand(&painter);
        painter.extend(std::mem::take(&mut self.badges));
        self.announce_all(&outside, canvas);
        response
    }

    fn is_far(&self) -> bool {
        is_far(self.to_screen.scaling, self.picture.cards.len())
    }

    fn grid(&self, painter: &Painter) {
        let (view, scaling) = (painter.clip_rect(), self.to_screen.scaling);
        let step = if scaling < 0.5 { 4.0 * GRID } else { GRID };
        let stroke = Stroke::new(1.0 / scaling, self.palette.line.gamma_multiply(0.35));
        let lines =
            |range: Rangef| ((range.min / step) as i32..=(range.max / step) as i32).map(|n| n as f32 * step);
        for x in lines(view.x_range()) {
            painter.vline(x, view.y_range(), stroke);
        }
        for y in lines(view.y_range()) {
            painter.hline(view.x_range(), y, stroke);
        }
    }

    /// The selected ones come last, so that what is dragged stays in front.
    fn cards(&mut self, ui: &mut Ui) {
        let (picture, view) = (self.picture, ui.clip_rect().expand(OVERHANG));
        let mut in_view: Vec<_> = picture.cards.iter().filter(|card| view.intersects(card.rect)).collect();
        in_view.sort_by_key(|card| self.selection.nodes.contains(&card.name));
        for card in in_view {
            if self.is_far() {
                self.far_card(ui, card);
            } else {
                self.card(ui, card);
            }
        }
    }

    fn wires(&mut self, painter: &Painter) {
        let (palette, view) = (self.palette, painter.clip_rect().expand(8.0));
        for route in self.routes.iter().filter(|route| view.intersects(route.bounds)) {
            if self.highlights.wires.contains(&route.wire.index) {
                glow(painter, route, 7.0, palette.effect);
            }
            let width = if self.hovered == Some(route.wire) { 3.5 } else { 2.0 };
            painter.line(route.points.clone(), (width, pin_colour(palette, route.kind)));
            if let Some(turn) = route.turn.filter(|_| !self.is_far()) {
                let at = route.middle();
                let text = painter.layout_no_wrap(turn.to_string(), bold_font(11.0), palette.text);
                self.badges.push(Shape::circle_filled(at, 8.0, palette.control));
                self.badges.push(Shape::circle_stroke(at, 8.0, (1.0, palette.text)));
                self.badges.push(Shape::galley(at - text.size() / 2.0, text, palette.text));
            }
        }
    }

    /// Over the nodes: the wire that is being dragged, and the one that a node is about to go into.
    fn wires_in_hand(&self, painter: &Painter) {
        if let Some((port, kind, end)) = self.dragged
            && let Some(pin) = self.picture.pin_at(port)
        {
            let points = if matches!(port, Port::Output(_)) { curve(pin, end) } else { curve(end, pin) };
            painter.line(points, (2.0, pin_colour(self.palette, kind)));
        }
        if let Some(route) = self.routes.iter().find(|route| Some(route.wire) == self.target) {
            glow(painter, route, 5.0, self.palette.accent);
        }
    }

    fn frames(&self, painter: &Painter) {
        let palette = self.palette;
        for (index, (text, rect)) in self.picture.frames.iter().enumerate() {
            if !painter.clip_rect().intersects(*rect) {
                continue;
            }
            let is_selected = self.selection.frames.contains(&index);
            let outline = if is_selected { (2.0, palette.accent) } else { (1.0, palette.hover) };
            painter.rect(*rect, 6, palette.weak.gamma_multiply(0.08), outline, StrokeKind::Outside);
            painter.rect_filled(
                rect.with_max_y(rect.top() + FRAME_TITLE),
                6,
                palette.weak.gamma_multiply(0.2),
            );
            let (at, line) = (rect.min + vec2(10.0, FRAME_TITLE / 2.0), text.replace('\n', " "));
            painted_line(painter, at, rect.right() - 6.0, &line, bold_font(15.0), palette.text);
            let corner = rect.max - Vec2::splat(2.0);
            painter.text(corner, Align2::RIGHT_BOTTOM, icons::NOTCHES, icon_font(13.0), palette.weak);
        }
    }

    /// Dashed, and ending in a cross where its node is missing.
    fn broken_wires(&self, painter: &Painter) {
        let stroke = Stroke::new(2.0, self.palette.error);
        for wire in &self.picture.broken {
            let [from, to] = wire.nodes.map(|node| node.map(|place| self.picture.cards[place].rect));
            let (from, to) = (from.map(|rect| rect.right_center()), to.map(|rect| rect.left_center()));
            let stub = vec2(36.0, 28.0);
            let Some((start, end)) = from.or(to.map(|to| to - stub)).zip(to.or(from.map(|from| from + stub)))
            else {
                continue;
            };
            let line = curve(start, end);
            // Dashes by count, since a wire to a far place would need millions by length.
            for dash in line.chunks_exact(2) {
                painter.line_segment([dash[0], dash[1]], stroke);
            }
            let at = if from.is_none() {
                start
            } else if to.is_none() {
                end
            } else {
                start.lerp(end, 0.5)
            };
            painter.circle_filled(at, 7.0, self.palette.field);
            painter.text(at, Align2::CENTER_CENTER, icons::X_CIRCLE, icon_font(16.0), stroke.color);
        }
    }
}

fn glow(painter: &Painter, route: &Route, width: f32, colour: Color32) {
    painter.line(route.points.clone(), (width + 7.0, colour.gamma_multiply(0.25)));
    painter.line(route.points.clone(), (width, colour));
}
