//! The canvas. egui-snarl stacks the nodes and draws and drags the wires; its `Snarl` lasts for one frame only.

use std::collections::{BTreeSet, HashMap};

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, Frame, Id, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, Style, Ui,
    Vec2, vec2,
};
use egui_snarl::ui::{
    AnyPins, BackgroundPattern, PinPlacement, PinWireInfo, SelectionStyle, SnarlPin, SnarlStyle, SnarlViewer,
    SnarlWidget, WireStyle,
};
use egui_snarl::{InPin, InPinId, NodeId, OutPin, OutPinId, Snarl};
use gasworks_schemas::graph::{End, PinKind, Wire};

use super::action::{Action, node_menu};
use super::camera::{FARTHEST, NEAREST};
use super::detour::Detour;
use super::look::pin_colour;
use super::picture::{FRAME_TITLE, PIN_ROW, Picture, Port};
use crate::analysis::debugger::Highlights;
use crate::document::graph::Selection;
use crate::ui::theme::{Palette, bold_font, icon_font, icons};
use crate::ui::widgets::painted_line;

/// How far a wire runs level before it bends.
const WIRE_REACH: f32 = 32.0;
const GRID: f32 = 32.0;

/// What one frame draws, and what the user did to it.
pub struct Scene<'a> {
    pub id: Id,
    pub picture: &'a Picture,
    /// The snarl is not told of these wires.
    pub detours: &'a [Detour],
    pub selection: &'a Selection,
    pub highlights: &'a Highlights,
    pub breakpoints: &'a BTreeSet<String>,
    pub palette: &'static Palette,
    pub to_screen: TSTransform,
    /// The pin that a wire is being dragged from.
    pub dragged: Option<(Port, PinKind)>,
    pub actions: &'a mut Vec<Action>,
    /// Drawn last, over every node.
    pub badges: Vec<Shape>,
    /// The cards, from the back to the front.
    pub stacking: Vec<usize>,
}

/// What the pointer needs to know of a drawn frame.
pub struct Drawn {
    pub background: Response,
    pub stacking: Vec<usize>,
    pub is_dragging_a_node: bool,
}

fn ids(wire: &Wire) -> (OutPinId, InPinId) {
    let Wire { from, to, .. } = wire;
    (OutPinId { node: NodeId(from.node), output: from.pin }, InPinId { node: NodeId(to.node), input: to.pin })
}

fn output(pin: OutPinId) -> End {
    End { node: pin.node.0, pin: pin.output }
}

fn input(pin: InPinId) -> End {
    End { node: pin.node.0, pin: pin.input }
}

/// The same curve as the snarl's own wires.
pub fn curve(from: Pos2, to: Pos2, stroke: impl Into<Stroke>) -> CubicBezierShape {
    let points = [from, from + vec2(WIRE_REACH, 0.0), to - vec2(WIRE_REACH, 0.0), to];
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke.into())
}

/// Nodes, pins and the selection are painted here, so the snarl's own are invisible.
fn style(palette: &Palette) -> SnarlStyle {
    SnarlStyle {
        node_frame: Some(Frame::NONE),
        header_frame: Some(Frame::NONE),
        bg_frame: Some(Frame::NONE.fill(palette.field)),
        header_drag_space: Some(Vec2::ZERO),
        collapsible: Some(false),
        centering: Some(false),
        pin_placement: Some(PinPlacement::Outside { margin: 0.0 }),
        wire_width: Some(2.0),
        wire_frame_size: Some(WIRE_REACH),
        downscale_wire_frame: Some(false),
        upscale_wire_frame: Some(false),
        min_scale: Some(FARTHEST),
        max_scale: Some(NEAREST),
        select_stoke: Some(Stroke::NONE),
        select_fill: Some(Color32::TRANSPARENT),
        select_style: Some(SelectionStyle::default()),
        ..SnarlStyle::new()
    }
}

impl Scene<'_> {
    pub fn show(mut self, ui: &mut Ui, canvas: Rect) -> Drawn {
        let (picture, mut snarl) = (self.picture, Snarl::new());
        picture
            .cards
            .iter()
            .enumerate()
            .for_each(|(place, card)| _ = snarl.insert_node(card.rect.min, place));
        let curved: Vec<&Wire> = picture.wires.iter().filter(|wire| self.detour(wire).is_none()).collect();
        curved.iter().map(|wire| ids(wire)).for_each(|(from, to)| _ = snarl.connect(from, to));
        let mut inside = ui.new_child(egui::UiBuilder::new().id_salt("canvas").max_rect(canvas));
        inside.spacing_mut().item_spacing = Vec2::ZERO;
        inside.shrink_clip_rect(canvas);
        let widget = SnarlWidget::new().id(self.id).style(style(self.palette));
        let background = widget.show(&mut snarl, &mut self, &mut inside);

        let left: std::collections::HashSet<_> = snarl.wires().collect();
        let cut = curved.iter().filter(|wire| !left.contains(&ids(wire))).map(|wire| wire.index);
        self.actions
            .extend(Some(cut.collect::<BTreeSet<_>>()).filter(|cut| !cut.is_empty()).map(Action::Disconnect));
        let over = Painter::new(ui.ctx().clone(), background.layer_id, self.to_screen.inverse() * canvas);
        self.wire_order(&over);
        over.extend(std::mem::take(&mut self.badges));
        self.announce_all(&inside);
        let is_dragging_a_node = snarl.nodes_pos().any(|(at, place)| at != picture.cards[*place].rect.min);
        Drawn { background, stacking: self.stacking, is_dragging_a_node }
    }

    fn detour(&self, wire: &Wire) -> Option<&Detour> {
        self.detours.iter().find(|detour| detour.wire.index == wire.index)
    }

    fn line(&self, wire: &Wire, stroke: (f32, Color32)) -> Option<Shape> {
        match self.detour(wire) {
            Some(detour) => Some(Shape::line(detour.points.clone(), stroke)),
            None => self.ends(wire).map(|(from, to)| curve(from, to, stroke).into()),
        }
    }

    fn middle(&self, wire: &Wire) -> Option<Pos2> {
        let of_curve = || self.ends(wire).map(|(from, to)| curve(from, to, Stroke::NONE).sample(0.5));
        self.detour(wire).map(Detour::middle).or_else(of_curve)
    }

    fn ends(&self, wire: &Wire) -> Option<(Pos2, Pos2)> {
        self.picture.pin_at(Port::Output(wire.from)).zip(self.picture.pin_at(Port::Input(wire.to)))
    }

    /// Numbers the wires of each flow pin that has several.
    fn wire_order(&self, painter: &Painter) {
        let mut by_pin: HashMap<End, Vec<&Wire>> = HashMap::new();
        for wire in &self.picture.wires {
            if self
                .picture
                .socket(Port::Output(wire.from))
                .is_some_and(|socket| socket.pin.kind == PinKind::Flow)
            {
                by_pin.entry(wire.from).or_default().push(wire);
            }
        }
        for wires in by_pin.values().filter(|wires| wires.len() > 1) {
            for (number, at) in (1..).zip(wires.iter().filter_map(|wire| self.middle(wire))) {
                painter.circle(at, 8.0, self.palette.control, (1.0, self.palette.text));
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    format!("{number}"),
                    bold_font(11.0),
                    self.palette.text,
                );
            }
        }
    }

    /// Names the canvas and all on it for a screen reader, by their places on the screen.
    fn announce_all(&self, ui: &Ui) {
        let mut count = 0..;
        let mut announce = |rect: Rect, name: &dyn Fn() -> String, is_selected: bool| {
            let response = ui.interact(rect, self.id.with(("spoken", count.next())), Sense::hover());
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::WidgetType::Other, true, is_selected, name())
            });
        };
        announce(ui.max_rect(), &|| "Graph canvas".to_owned(), false);
        for (index, (text, rect)) in self.picture.frames.iter().enumerate() {
            announce(
                self.to_screen * *rect,
                &|| format!("Frame {text}"),
                self.selection.frames.contains(&index),
            );
        }
        for wire in &self.picture.wires {
            let [from, to] = [wire.from, wire.to].map(|end| &self.picture.cards[end.node].name);
            if let Some(at) = self.middle(wire) {
                let rect = self.to_screen * Rect::from_center_size(at, Vec2::splat(4.0));
                announce(rect, &|| format!("Wire from {from} to {to}"), false);
            }
        }
        for card in &self.picture.cards {
            let (rect, name) = (self.to_screen * card.rect, &card.name);
            announce(rect, &|| format!("Node {name}"), self.selection.nodes.contains(name));
            card.problems
                .iter()
                .for_each(|(_, words)| announce(rect, &|| format!("Problem on {name}: {words}"), false));
            for (socket, at) in card.shown() {
                let side = if matches!(socket.port, Port::Input(_)) { "Input" } else { "Output" };
                let rect = self.to_screen * Rect::from_center_size(at, Vec2::splat(PIN_ROW));
                announce(rect, &|| format!("{side} {name}.{}", socket.pin.name), false);
            }
        }
    }

    fn plug(&self, port: Port) -> Plug {
        let kind = self.picture.socket(port).map_or(PinKind::Flow, |socket| socket.pin.kind);
        Plug { at: self.picture.pin_at(port), colour: pin_colour(self.palette, kind) }
    }

    fn frames(&self, painter: &Painter) {
        let palette = self.palette;
        for (index, (text, rect)) in self.picture.frames.iter().enumerate() {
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
            let line = curve(start, end, stroke);
            // Dashes by count, since a wire to a far place would need millions by length.
            let dash = |step: u8| [step, step + 1].map(|step| line.sample(f32::from(step) / 21.0));
            (0..21).step_by(2).for_each(|step| _ = painter.line_segment(dash(step), stroke));
            let at = if from.is_none() {
                start
            } else if to.is_none() {
                end
            } else {
                line.sample(0.5)
            };
            painter.circle_filled(at, 7.0, self.palette.field);
            painter.text(at, Align2::CENTER_CENTER, icons::X_CIRCLE, icon_font(16.0), stroke.color);
        }
    }
}

/// Tells the snarl where a pin is. A folded one is out of reach.
struct Plug {
    at: Option<Pos2>,
    colour: Color32,
}

impl SnarlPin for Plug {
    fn pin_rect(&self, _: f32, _: f32, _: f32, _: f32) -> Rect {
        Rect::from_center_size(self.at.unwrap_or(Pos2::new(-1e7, -1e7)), Vec2::splat(PIN_ROW))
    }

    fn draw(self, _: &SnarlStyle, _: &Style, _: Rect, _: &Painter) -> PinWireInfo {
        PinWireInfo { color: self.colour, style: WireStyle::Bezier3 }
    }
}

impl SnarlViewer<usize> for Scene<'_> {
    fn title(&mut self, place: &usize) -> String {
        self.picture.cards[*place].title.clone()
    }

    fn inputs(&mut self, place: &usize) -> usize {
        self.picture.cards[*place].inputs.len()
    }

    fn outputs(&mut self, place: &usize) -> usize {
        self.picture.cards[*place].outputs.len()
    }

    fn show_input(&mut self, pin: &InPin, _: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        self.plug(Port::Input(input(pin.id)))
    }

    fn show_output(&mut self, pin: &OutPin, _: &mut Ui, _: &mut Snarl<usize>) -> impl SnarlPin + 'static {
        self.plug(Port::Output(output(pin.id)))
    }

    /// The whole card is the snarl's header, so that its size is known before it is drawn.
    fn show_header(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        let card = &self.picture.cards[node.0];
        ui.allocate_space(card.rect.size());
        self.stacking.push(node.0);
        self.card(ui, card);
    }

    fn has_node_menu(&mut self, _: &usize) -> bool {
        true
    }

    fn show_node_menu(&mut self, node: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<usize>) {
        self.actions.extend(node_menu(ui, self.picture, node.0, self.selection));
    }

    /// The add menu is not the snarl's, so that it can stay open for typing.
    fn has_dropped_wire_menu(&mut self, pins: AnyPins<'_>, _: &mut Snarl<usize>) -> bool {
        let port = match pins {
            AnyPins::Out(pins) => pins.first().map(|pin| Port::Output(output(*pin))),
            AnyPins::In(pins) => pins.first().map(|pin| Port::Input(input(*pin))),
        };
        self.actions.push(Action::OpenAddMenu(port));
        false
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, _: &mut Snarl<usize>) {
        self.actions.push(Action::Connect(output(from.id), input(to.id)));
    }

    fn current_transform(&mut self, to_global: &mut TSTransform, _: &mut Snarl<usize>) {
        *to_global = self.to_screen;
    }

    fn draw_background(
        &mut self,
        _: Option<&BackgroundPattern>,
        viewport: &Rect,
        _: &SnarlStyle,
        _: &Style,
        painter: &Painter,
        _: &Snarl<usize>,
    ) {
        let scaling = self.to_screen.scaling;
        let step = if scaling < 0.5 { 4.0 * GRID } else { GRID };
        let stroke = Stroke::new(1.0 / scaling, self.palette.line.gamma_multiply(0.35));
        let lines = |range: egui::Rangef| {
            ((range.min / step) as i32..=(range.max / step) as i32).map(|n| n as f32 * step)
        };
        lines(viewport.x_range()).for_each(|x| _ = painter.vline(x, viewport.y_range(), stroke));
        lines(viewport.y_range()).for_each(|y| _ = painter.hline(viewport.x_range(), y, stroke));
        self.frames(painter);
        self.broken_wires(painter);
        let lit = self.picture.wires.iter().filter(|wire| self.highlights.wires.contains(&wire.index));
        for wire in lit {
            painter.extend(self.line(wire, (14.0, self.palette.effect.gamma_multiply(0.25))));
            painter.extend(self.line(wire, (7.0, self.palette.effect)));
        }
        for Detour { wire, .. } in self.detours {
            painter.extend(self.line(wire, (2.0, self.plug(Port::Output(wire.from)).colour)));
        }
    }
}
