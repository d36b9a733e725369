//! What the pointer does on the canvas: select, move, resize, pan and zoom.

use egui::{CursorIcon, Painter, PointerButton, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use gasworks_schemas::graph::{PinKind, Pins};

use super::View;
use super::action::{Action, partners, toggle};
use super::canvas::Drawn;
use super::detour::Detour;
use super::picture::{FRAME_TITLE, PIN_ROW, Port};
use crate::document::graph::Selection;
use crate::ui::scroll::Scroll;
use crate::ui::theme::palette;

const GRIP: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Pin(Port),
    Card(usize),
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

    pub(super) fn dragged_pin(&self) -> Option<(Port, PinKind)> {
        let Spot::Pin(port) = self.hold.as_ref().filter(|hold| hold.moved.is_some())?.spot else {
            return None;
        };
        Some((port, self.picture.socket(port)?.pin.kind))
    }

    fn spot(&self, at: Pos2, stacking: &[usize], reach: f32) -> Spot {
        let on_card = stacking.iter().rev().find_map(|place| {
            let card = &self.picture.cards[*place];
            let pins = card.shown().map(|(socket, pin)| (socket.port, (pin - at).abs().max_elem()));
            let pin =
                pins.filter(|(_, away)| *away <= PIN_ROW / 2.0 + reach).min_by(|a, b| a.1.total_cmp(&b.1));
            pin.map(|(port, _)| Spot::Pin(port)).or(card.rect.contains(at).then_some(Spot::Card(*place)))
        });
        let on_frame = || {
            self.picture.frames.iter().enumerate().rev().find_map(|(index, (_, rect))| {
                let corner =
                    Rect::from_center_size(rect.max, Vec2::splat(2.0 * GRIP)).intersect(rect.expand(4.0));
                let title = rect.with_max_y(rect.top() + FRAME_TITLE);
                let corner = corner.contains(at).then_some(Spot::FrameCorner(index));
                corner.or(title.contains(at).then_some(Spot::FrameTitle(index)))
            })
        };
        on_card.or_else(on_frame).unwrap_or(Spot::Nothing)
    }

    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        drawn: &Drawn,
        detours: &[Detour],
        actions: &mut Vec<Action>,
    ) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let (to_graph, background) = (self.camera.to_screen(self.canvas).inverse(), &drawn.background);
        let Some(on_screen) = pointer.latest_pos() else { return };
        let (at, reach) = (to_graph * on_screen, ui.style().interaction.interact_radius);
        let is_over = background.contains_pointer();
        let spot = if is_over { self.spot(at, &drawn.stacking, reach) } else { Spot::Nothing };
        match spot {
            Spot::FrameCorner(_) => ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            Spot::FrameTitle(_) => ui.ctx().set_cursor_icon(CursorIcon::Move),
            _ => {}
        }
        self.steer(ui, drawn, on_screen);
        if pointer.any_pressed() {
            (self.is_active, self.refusal) = (is_over, None);
        }
        if is_over && pointer.any_pressed() && !(spot == Spot::Nothing && modifiers.alt) {
            let from = pointer.press_origin().map_or(at, |origin| to_graph * origin);
            let spot = self.spot(from, &drawn.stacking, reach);
            self.press(spot, from, pointer.primary_pressed(), modifiers.shift || modifiers.command);
        }
        if background.secondary_clicked() {
            let detour = detours.iter().find(|detour| detour.is_near(at, 3.0 * to_graph.scaling));
            actions.push(
                detour.map_or(Action::OpenAddMenu(None), |detour| {
                    Action::Disconnect([detour.wire.index].into())
                }),
            );
        }
        match spot {
            Spot::Card(place) if pointer.button_double_clicked(PointerButton::Primary) => {
                actions.push(Action::Open(place));
            }
            Spot::FrameTitle(index) if pointer.button_double_clicked(PointerButton::Primary) => {
                self.edit_frame(index)
            }
            Spot::Pin(port)
                if (modifiers.alt && pointer.primary_clicked())
                    || (pointer.secondary_clicked() && self.hold.is_none()) =>
            {
                // The snarl would cut only the wires that it draws.
                actions.retain(|action| !matches!(action, Action::Disconnect(_)));
                let wires = self.picture.wires.iter();
                let wires =
                    wires.filter(|wire| [Port::Output(wire.from), Port::Input(wire.to)].contains(&port));
                actions.push(Action::Disconnect(wires.map(|wire| wire.index).collect()));
            }
            _ => {}
        }

        let Some(mut hold) = self.hold.take() else { return };
        let has_begun = match hold.spot {
            // A press on a node's number box is that box's, and the snarl knows which it was.
            Spot::Card(_) => drawn.is_dragging_a_node,
            _ => pointer.is_decidedly_dragging(),
        };
        if has_begun || hold.moved.is_some() {
            let over = Painter::new(ui.ctx().clone(), background.layer_id, to_graph * self.canvas);
            self.drag(ui, &over, &mut hold, at);
        }
        if pointer.primary_down() {
            self.hold = Some(hold);
        } else {
            self.release(&hold, spot, modifiers.shift || modifiers.command, actions);
        }
    }

    /// Scrolling, the other buttons, or Alt, move the view.
    fn steer(&mut self, ui: &Ui, drawn: &Drawn, pointer: Pos2) {
        if drawn.background.dragged() && self.hold.is_none() {
            self.camera.pan(ui.input(|input| input.pointer.delta()));
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            ui.ctx().request_repaint();
        }
        if let Some(scroll) = Scroll::of(ui).filter(|_| drawn.background.contains_pointer()) {
            self.camera.zoom(self.canvas, pointer, scroll.zoom);
            self.camera.pan(scroll.pan);
            ui.ctx().request_repaint();
        }
    }

    fn press(&mut self, spot: Spot, from: Pos2, is_primary: bool, adds: bool) {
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
        self.hold = is_primary.then_some(Hold { spot, from, moved: None, group });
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
                cards.map(|card| &mut card.rect).chain(frames).for_each(|rect| *rect = rect.translate(step));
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
            Spot::Pin(_) => {}
        }
        if step != Vec2::ZERO {
            ui.ctx().request_repaint();
        }
    }

    fn release(&mut self, hold: &Hold, over: Spot, adds: bool, actions: &mut Vec<Action>) {
        let has_moved = hold.moved.is_some_and(|moved| moved != Vec2::ZERO);
        match (hold.spot, over) {
            (Spot::Card(_) | Spot::FrameTitle(_), _) if has_moved => {
                actions.push(Action::KeepPlaces("Move nodes"))
            }
            (Spot::FrameCorner(_), _) if has_moved => actions.push(Action::KeepPlaces("Resize a frame")),
            (Spot::Card(place), _) if !adds => {
                self.selection = Selection::of_node(&self.picture.cards[place].name)
            }
            // The snarl joins only what is dropped right on a pin.
            (Spot::Pin(port), Spot::Card(_) | Spot::Pin(_))
                if has_moved && !actions.iter().any(|action| matches!(action, Action::Connect(..))) =>
            {
                actions.retain(|action| !matches!(action, Action::OpenAddMenu(_)));
                actions.extend(self.drop_near(port, over));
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
                let [inputs, outputs] = [&card.inputs, &card.outputs]
                    .map(|side| side.iter().map(|socket| socket.pin.clone()).collect());
                let side = if matches!(port, Port::Output(_)) { &card.inputs } else { &card.outputs };
                let pins = partners(&Pins { inputs, outputs }, port, kind).into_iter().map(|pin| &side[pin]);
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
