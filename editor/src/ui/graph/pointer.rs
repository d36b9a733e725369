//! What the pointer does on the canvas: select, move, resize, pan and zoom.

use egui::{CursorIcon, Painter, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2};
use gasworks_schemas::graph::{PinKind, Wire};

use super::View;
use super::action::{Action, Joint, partners, toggle};
use super::canvas::is_far;
use super::menus::MenuOf;
use super::picture::{FRAME_TITLE, PIN_ROW, Port};
use super::route::Route;
use crate::document::graph::Selection;
use crate::ui::scroll::Scroll;
use crate::ui::theme::palette;

const GRIP: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Pin(Port),
    Card(usize),
    Wire(Wire),
    FrameTitle(usize),
    FrameCorner(usize),
    Nothing,
}

/// A press of the primary button that has not ended yet.
pub struct Hold {
    spot: Spot,
    /// In the graph.
    from: Pos2,
    /// How far the picture has been moved. The asset learns of it when the button is let go.
    moved: Option<Vec2>,
    /// What a move carries, or what a box adds to.
    group: Selection,
    /// The wire that the dragged card would go into.
    pub target: Option<Wire>,
}

impl Hold {
    /// For a fresh picture, in which nothing has been moved yet.
    pub fn start_again(&mut self) {
        self.moved = self.moved.map(|_| Vec2::ZERO);
    }
}

impl View {
    pub(super) fn pointer_in_graph(&self, ui: &Ui) -> Option<Pos2> {
        let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|at| self.canvas.contains(*at))?;
        Some(self.camera.to_screen(self.canvas).inverse() * pointer)
    }

    pub(super) fn dragged_pin(&self) -> Option<Port> {
        match self.hold.as_ref().filter(|hold| hold.moved.is_some())?.spot {
            Spot::Pin(port) => Some(port),
            _ => None,
        }
    }

    fn spot(&self, at: Pos2, reach: f32) -> Spot {
        let near =
            self.picture.cards.iter().enumerate().filter(|(_, card)| card.rect.expand(PIN_ROW).contains(at));
        let has_pins = !is_far(self.camera.to_screen(self.canvas).scaling, self.picture.cards.len());
        let spots = near.filter_map(|(place, card)| {
            let pins = card.shown().map(|(socket, pin)| (socket.port, (pin - at).abs().max_elem()));
            let pin = pins
                .filter(|(_, away)| has_pins && *away <= PIN_ROW / 2.0 + reach)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            pin.map(|(port, _)| Spot::Pin(port)).or(card.rect.contains(at).then_some(Spot::Card(place)))
        });
        let on_card = spots.min_by_key(|spot| !matches!(spot, Spot::Pin(_)));
        let on_frame = || {
            self.picture.frames.iter().enumerate().rev().find_map(|(index, (_, rect))| {
                let corner =
                    Rect::from_center_size(rect.max, Vec2::splat(2.0 * GRIP)).intersect(rect.expand(4.0));
                let title = rect.with_max_y(rect.top() + FRAME_TITLE);
                let corner = corner.contains(at).then_some(Spot::FrameCorner(index));
                corner.or(title.contains(at).then_some(Spot::FrameTitle(index)))
            })
        };
        on_card.or_else(on_frame).or_else(|| self.wire_at(at).map(Spot::Wire)).unwrap_or(Spot::Nothing)
    }

    pub(super) fn follow_pointer(&mut self, ui: &Ui, canvas: &Response, actions: &mut Vec<Action>) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let to_graph = self.camera.to_screen(self.canvas).inverse();
        let Some(on_screen) = pointer.latest_pos() else { return };
        let (at, reach) = (to_graph * on_screen, ui.style().interaction.interact_radius);
        let is_over = canvas.contains_pointer();
        let spot = if is_over { self.spot(at, reach) } else { Spot::Nothing };
        self.hovered_wire = None;
        match spot {
            Spot::FrameCorner(_) => ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            Spot::FrameTitle(_) => ui.ctx().set_cursor_icon(CursorIcon::Move),
            Spot::Wire(wire) if self.hold.is_none() => self.hovered_wire = Some(wire),
            _ => {}
        }
        self.steer(ui, canvas, on_screen);
        if pointer.any_pressed() {
            (self.is_active, self.refusal) = (is_over, None);
        }
        let adds = modifiers.shift || modifiers.command;
        if is_over && pointer.any_pressed() {
            let from = pointer.press_origin().map_or(at, |origin| to_graph * origin);
            let spot = match self.spot(from, reach) {
                Spot::Wire(_) => Spot::Nothing,
                other => other,
            };
            if spot != Spot::Nothing || !modifiers.alt {
                self.press(spot, from, pointer.primary_pressed(), adds);
            }
        }
        self.click(canvas, spot, at, modifiers.alt, actions);

        let Some(mut hold) = self.hold.take() else { return };
        // A press on a node's number box is that box's.
        let is_ours = canvas.dragged() || !matches!(hold.spot, Spot::Card(_));
        if hold.moved.is_some() || (is_ours && pointer.is_decidedly_dragging()) {
            let over = Painter::new(ui.ctx().clone(), canvas.layer_id, to_graph * self.canvas);
            self.drag(ui, &over, &mut hold, at);
            // Alt drops a node without putting it into a wire.
            hold.target.take_if(|_| modifiers.alt);
        }
        if pointer.primary_down() {
            self.hold = Some(hold);
        } else {
            self.release(&hold, is_over.then_some(spot), adds, actions);
        }
    }

    fn click(&mut self, canvas: &Response, spot: Spot, at: Pos2, has_alt: bool, actions: &mut Vec<Action>) {
        // A double click soon after another click counts as a triple one.
        let is_double = canvas.double_clicked() || canvas.triple_clicked();
        let is_secondary = canvas.secondary_clicked();
        if is_secondary {
            self.menu_of = None;
        }
        match spot {
            Spot::Card(place) if is_secondary => self.menu_of = Some(MenuOf::Card(place)),
            Spot::Card(place) if is_double => actions.push(Action::Open(place)),
            Spot::Wire(wire) if is_secondary => self.menu_of = Some(MenuOf::Wire(wire, at)),
            Spot::Wire(wire) if has_alt && canvas.clicked() => {
                actions.push(Action::Disconnect([wire.index].into()))
            }
            Spot::Wire(wire) if is_double => actions.push(Action::OpenAddMenu(Joint::Wire(wire), None)),
            Spot::FrameTitle(index) if is_double => self.edit_frame(index),
            Spot::Pin(port) if is_secondary || (has_alt && canvas.clicked()) => {
                let wires = self.picture.wires.iter();
                let wires =
                    wires.filter(|wire| [Port::Output(wire.from), Port::Input(wire.to)].contains(&port));
                actions.push(Action::Disconnect(wires.map(|wire| wire.index).collect()));
            }
            Spot::Card(_) | Spot::FrameTitle(_) if canvas.clicked() => self.side.offer_fields(),
            _ if is_secondary => actions.push(Action::OpenAddMenu(Joint::Nothing, None)),
            _ => {}
        }
    }

    /// Scrolling, the other buttons, or Alt, move the view.
    fn steer(&mut self, ui: &Ui, canvas: &Response, pointer: Pos2) {
        if canvas.dragged() && self.hold.is_none() {
            let step = ui.input(|input| input.pointer.delta());
            self.camera.pan(step);
            self.is_fitted &= step == Vec2::ZERO;
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            ui.ctx().request_repaint();
        }
        if let Some(scroll) = Scroll::of(ui).filter(|_| canvas.contains_pointer()) {
            self.camera.zoom(self.canvas, pointer, scroll.zoom);
            self.camera.pan(scroll.pan);
            self.is_fitted = false;
            ui.ctx().request_repaint();
        }
    }

    fn press(&mut self, spot: Spot, from: Pos2, is_primary: bool, adds: bool) {
        // Another button gives up a drag, and what was moved goes back.
        if self.hold.as_ref().is_some_and(|hold| hold.moved.is_some()) {
            self.pictured = None;
        }
        match spot {
            Spot::Card(place) => {
                let name = &self.picture.cards[place].name;
                if adds {
                    toggle(&mut self.selection.nodes, std::slice::from_ref(name));
                } else if !self.selection.nodes.contains(name) {
                    self.selection = Selection::of_node(name);
                }
            }
            Spot::FrameTitle(index) if adds => toggle(&mut self.selection.frames, &[index]),
            Spot::FrameTitle(index) | Spot::FrameCorner(index) if !self.selection.frames.contains(&index) => {
                self.selection = Selection::of_frame(index);
            }
            Spot::Nothing if is_primary && !adds => self.selection = Selection::default(),
            _ => {}
        }
        let group = if spot == Spot::Nothing {
            self.selection.clone()
        } else {
            self.picture.with_contents(&self.selection)
        };
        self.hold = is_primary.then_some(Hold { spot, from, moved: None, group, target: None });
    }

    fn drag(&mut self, ui: &Ui, painter: &Painter, hold: &mut Hold, at: Pos2) {
        let moved = (at - hold.from).round();
        let step = moved - hold.moved.replace(moved).unwrap_or_default();
        match hold.spot {
            Spot::Card(_) | Spot::FrameTitle(_) => {
                let cards =
                    self.picture.cards.iter_mut().filter(|card| hold.group.nodes.contains(&card.name));
                let frames = self.picture.frames.iter_mut().enumerate();
                let frames =
                    frames.filter(|(index, _)| hold.group.frames.contains(index)).map(|(_, (_, rect))| rect);
                for rect in cards.map(|card| &mut card.rect).chain(frames) {
                    *rect = rect.translate(step);
                }
                if step != Vec2::ZERO {
                    self.routes = Route::all(&self.picture, &hold.group.nodes);
                }
                hold.target = match hold.spot {
                    Spot::Card(place) if hold.group.count() == 1 => self.wire_under(place, at),
                    _ => None,
                };
            }
            Spot::FrameCorner(index) => {
                let rect = &mut self.picture.frames[index].1;
                rect.max = (rect.max + step).max(rect.min + Vec2::splat(2.0 * FRAME_TITLE));
            }
            Spot::Nothing => {
                let (area, accent) = (Rect::from_two_pos(hold.from, at), palette(ui).accent);
                painter.rect(
                    area,
                    0,
                    accent.gamma_multiply(0.12),
                    Stroke::new(1.0, accent),
                    StrokeKind::Inside,
                );
                self.selection =
                    self.picture.select(|card| area.intersects(card), |frame| area.contains_rect(frame));
                self.selection.nodes.extend(hold.group.nodes.iter().cloned());
                self.selection.frames.extend(&hold.group.frames);
            }
            Spot::Pin(_) | Spot::Wire(_) => {}
        }
        if step != Vec2::ZERO {
            ui.ctx().request_repaint();
        }
    }

    /// `over` is `None` outside the canvas.
    fn release(&mut self, hold: &Hold, over: Option<Spot>, adds: bool, actions: &mut Vec<Action>) {
        let has_moved = hold.moved.is_some_and(|moved| moved != Vec2::ZERO);
        match (hold.spot, over) {
            (Spot::Card(place), _) if has_moved => actions.push(match hold.target {
                Some(wire) => Action::Insert(place, wire),
                None => Action::KeepPlaces("Move nodes"),
            }),
            (Spot::FrameTitle(_), _) if has_moved => actions.push(Action::KeepPlaces("Move nodes")),
            (Spot::FrameCorner(_), _) if has_moved => actions.push(Action::KeepPlaces("Resize a frame")),
            (Spot::Card(place), _) if !adds => {
                self.selection = Selection::of_node(&self.picture.cards[place].name);
            }
            (Spot::Pin(port), Some(over @ (Spot::Card(_) | Spot::Pin(_)))) if has_moved => {
                actions.extend(self.drop_near(port, over));
            }
            (Spot::Pin(port), Some(_)) if has_moved => {
                actions.push(Action::OpenAddMenu(Joint::Pin(port), None))
            }
            _ => {}
        }
        // What was moved is drawn from the asset again, even if the document refuses the edit.
        self.pictured = self.pictured.filter(|_| !has_moved);
    }

    /// A wire that is dropped on a node's body joins the first pin there that fits, and a free one if it can.
    fn drop_near(&mut self, port: Port, over: Spot) -> Option<Action> {
        let kind = self.picture.socket(port)?.pin.kind;
        let end = match over {
            Spot::Pin(other) if std::mem::discriminant(&other) != std::mem::discriminant(&port) => {
                other.end()
            }
            Spot::Card(place) if place != port.end().node => {
                let card = &self.picture.cards[place];
                let side = if matches!(port, Port::Output(_)) { &card.inputs } else { &card.outputs };
                let pins = partners(&card.pins(), port, kind).into_iter().map(|pin| &side[pin]);
                let best = pins.min_by_key(|socket| kind != PinKind::Flow && socket.is_wired);
                self.refusal =
                    best.is_none().then(|| format!("“{}” has no pin for {}", card.title, kind.noun()));
                best?.port.end()
            }
            _ => return None,
        };
        let (from, to) = port.towards(end);
        Some(Action::Connect(from, to))
    }
}
