//! What the user can ask of a graph, by pointer, menu or key, and how each is carried out.

use std::collections::{BTreeSet, HashMap};

use egui::{Event, Key, Modifiers, Pos2, Rect, Ui, Vec2, vec2};
use gasworks_schemas::assets::Node;
use gasworks_schemas::graph::{End, Pins, Wire, Wiring, fits, kind_title};

use super::View;
use super::add_menu::AddMenu;
use super::opening::named_by;
use super::picture::{FRAME_TITLE, HEADER, Picture, Port, clear_of, to_point, to_pos};
use crate::document::Edit;
use crate::document::graph::{Draft, Selection, set_stand_in};
use crate::ui::widgets::Form;

/// Room for a node whose size is not known yet.
const USUAL_NODE: Vec2 = vec2(150.0, 80.0);

/// What a new node is joined to.
#[derive(Clone, Copy)]
pub enum Joint {
    Nothing,
    /// A wire was dragged from this pin.
    Pin(Port),
    /// The node goes into this wire.
    Wire(Wire),
}

pub enum Action {
    /// At a point in the graph, or else at the pointer.
    OpenAddMenu(Joint, Option<Pos2>),
    Add(Box<Node>, Pos2, Joint),
    /// A card was dropped on a wire.
    Insert(usize, Wire),
    /// An edit of other files, in one undo step with the action.
    With(Box<Edit>, Box<Action>),
    Connect(End, End),
    Disconnect(BTreeSet<usize>),
    SetNumber(Port, gasworks_schemas::Formula),
    /// Writes down where the picture has everything.
    KeepPlaces(&'static str),
    Delete,
    Copy,
    Cut,
    Paste(String),
    Duplicate,
    AddFrame,
    Arrange,
    Fit,
    SelectAll,
    Deselect,
    ShowDetails,
    /// Opens what the card refers to, or else its fields.
    Open(usize),
    ToggleFold(String),
    ToggleBreakpoints(Vec<String>),
}

pub fn keys(ui: &Ui, selection: &Selection) -> Vec<Action> {
    let shortcuts = [
        (Modifiers::COMMAND, Key::A, Action::SelectAll),
        (Modifiers::COMMAND, Key::D, Action::Duplicate),
        (Modifiers::NONE, Key::A, Action::OpenAddMenu(Joint::Nothing, None)),
        (Modifiers::NONE, Key::C, Action::AddFrame),
        (Modifiers::NONE, Key::L, Action::Arrange),
        (Modifiers::NONE, Key::F, Action::Fit),
        (Modifiers::NONE, Key::Home, Action::Fit),
        (Modifiers::NONE, Key::Delete, Action::Delete),
        (Modifiers::NONE, Key::Backspace, Action::Delete),
        (Modifiers::NONE, Key::Escape, Action::Deselect),
        (Modifiers::NONE, Key::F9, Action::ToggleBreakpoints(selection.nodes.iter().cloned().collect())),
    ];
    ui.input_mut(|input| {
        let clipboard = input.events.iter().filter_map(|event| match event {
            Event::Copy => Some(Action::Copy),
            Event::Cut => Some(Action::Cut),
            Event::Paste(text) => Some(Action::Paste(text.clone())),
            _ => None,
        });
        let mut actions: Vec<Action> = clipboard.collect();
        // Esc is left for the stage too, where it declines an aim.
        let pressed = shortcuts.into_iter().filter(|(modifiers, key, _)| {
            if *key == Key::Escape { input.key_pressed(*key) } else { input.consume_key(*modifiers, *key) }
        });
        actions.extend(pressed.map(|(.., action)| action));
        actions
    })
}

/// The pins of a node that would take a wire from `port`, which carries `kind`.
pub fn partners(pins: &Pins, port: Port, kind: gasworks_schemas::graph::PinKind) -> Vec<usize> {
    match port {
        Port::Output(_) => (0..pins.inputs.len()).filter(|pin| fits(kind, pins.inputs[*pin].kind)).collect(),
        Port::Input(_) => (0..pins.outputs.len()).filter(|pin| fits(pins.outputs[*pin].kind, kind)).collect(),
    }
}

impl View {
    pub(super) fn obey(&mut self, ui: &Ui, form: &mut Form<'_>, draft: &mut Draft<'_>, action: Action) {
        match self.carry_out(ui, form, draft, action) {
            // An empty group gives the step its name, and keeps it apart from the steps around it.
            Ok(label) => form.edits.extend(label.map(|label| Edit::Group { label, edits: Vec::new() })),
            Err(why) => self.refusal = Some(why),
        }
        ui.ctx().request_repaint();
    }

    /// Gives the name of the undo step, if the action is one.
    fn carry_out(
        &mut self,
        ui: &Ui,
        form: &mut Form<'_>,
        draft: &mut Draft<'_>,
        action: Action,
    ) -> Result<Option<String>, String> {
        let label = match action {
            Action::Add(node, at, joint) => return Ok(Some(self.add(ui, draft, *node, at, joint))),
            Action::Insert(place, wire) => {
                let card = &self.picture.cards[place];
                let (name, label) = (card.name.clone(), format!("Insert {}", card.title));
                self.insert(draft, &name, wire.index)?;
                return Ok(Some(label));
            }
            Action::With(edit, action) => {
                form.edits.push(*edit);
                return self.carry_out(ui, form, draft, *action);
            }
            Action::Connect(from, to) => draft.connect(from, to).map(|()| "Connect pins")?,
            Action::Disconnect(wires) => {
                draft.disconnect(&wires);
                "Disconnect pins"
            }
            Action::KeepPlaces(label) => {
                self.keep_places(draft);
                label
            }
            Action::Cut => {
                self.look(ui, form, draft, Action::Copy);
                draft.remove(&std::mem::take(&mut self.selection));
                "Cut nodes"
            }
            Action::Delete => {
                draft.remove(&std::mem::take(&mut self.selection));
                "Delete nodes"
            }
            Action::Paste(text) => {
                let pointer = self.pointer_in_graph(ui);
                let wires = draft.graph().wires.len();
                self.paste(draft, &text, pointer.unwrap_or_else(|| self.free_spot(USUAL_NODE)))?;
                if let Some(wire) = pointer.and_then(|at| self.wire_at(at))
                    && let Some(name) = self.selection.nodes.first().cloned()
                    && self.selection.count() == 1
                    && draft.graph().wires.len() == wires
                {
                    self.insert_new(ui, draft, &name, wire);
                }
                "Paste nodes"
            }
            Action::Duplicate => {
                let Some(text) = self.copy(draft) else { return Ok(None) };
                let at = clear_of(self.picture.bounds(&self.selection), &self.picture.card_rects()).min;
                self.paste(draft, &text, at).map(|()| "Duplicate nodes")?
            }
            Action::AddFrame => {
                self.add_frame(ui, draft);
                "Add a frame"
            }
            Action::Arrange => {
                self.arrange(draft);
                "Lay out the graph"
            }
            other => {
                self.look(ui, form, draft, other);
                return Ok(None);
            }
        };
        Ok(Some(label.to_owned()))
    }

    /// The actions that are no undo step of their own.
    fn look(&mut self, ui: &Ui, form: &mut Form<'_>, draft: &mut Draft<'_>, action: Action) {
        match action {
            Action::OpenAddMenu(joint, at) => self.open_add_menu(ui, form, draft, joint, at),
            Action::SetNumber(port, number) => {
                let index = port.end().node.checked_sub(draft.setting().entries().len());
                let node = index.and_then(|index| draft.graph().nodes.get_mut(index));
                if let Some(((_, node), socket)) = node.zip(self.picture.socket(port)) {
                    set_stand_in(node, &socket.pin, number);
                }
            }
            Action::Copy => {
                if let Some(text) = self.copy(draft) {
                    ui.ctx().copy_text(text);
                }
            }
            Action::Fit => self.must_fit = true,
            Action::SelectAll => self.selection = self.picture.everything(),
            Action::Deselect => self.selection = Selection::default(),
            Action::ShowDetails => {
                self.selection = Selection::default();
                self.side.choose(true);
            }
            Action::Open(place) => match named_by(form, &self.picture, place).into_iter().next() {
                Some((_, command)) => form.commands.push(command),
                None => self.side.show_fields(),
            },
            Action::ToggleFold(name) => {
                toggle(&mut self.unfolded, &[name]);
                self.pictured = None;
            }
            Action::ToggleBreakpoints(names) => toggle(&mut self.breakpoints, &names),
            _ => {}
        }
    }

    /// Near the middle of the view, and over no node.
    fn free_spot(&self, size: Vec2) -> Pos2 {
        let middle = self.camera.to_screen(self.canvas).inverse() * self.canvas.center();
        clear_of(Rect::from_center_size(middle, size), &self.picture.card_rects()).min
    }

    fn open_add_menu(&mut self, ui: &Ui, form: &Form<'_>, draft: &Draft<'_>, joint: Joint, at: Option<Pos2>) {
        let at = at.or(self.pointer_in_graph(ui));
        let joint = match (joint, at.and_then(|at| self.wire_at(at))) {
            (Joint::Nothing, Some(wire)) => Joint::Wire(wire),
            _ => joint,
        };
        let at = at.unwrap_or_else(|| self.free_spot(USUAL_NODE));
        let corner = self.canvas.clamp(self.camera.to_screen(self.canvas) * at);
        self.menu = Some(AddMenu::new(form, &draft.setting(), &self.picture, corner, at, joint));
    }

    /// As `insert`, for a node that the picture does not have yet.
    fn insert_new(&mut self, ui: &Ui, draft: &mut Draft<'_>, name: &str, wire: Wire) {
        let setting = draft.setting();
        self.picture =
            Picture::new(ui, &self.picture, &setting, &[], &self.unfolded, &mut self.suggested_places);
        self.pictured = None;
        self.refusal = self.insert(draft, name, wire.index).err();
    }

    fn add(&mut self, ui: &Ui, draft: &mut Draft<'_>, node: Node, at: Pos2, joint: Joint) -> String {
        let (label, pins) = (kind_title(&node), draft.setting().pins(&node));
        self.keep_places(draft);
        let corner = match joint {
            Joint::Pin(Port::Output(_)) => at - vec2(0.0, HEADER + 12.0),
            Joint::Pin(Port::Input(_)) => at - vec2(USUAL_NODE.x, HEADER + 12.0),
            Joint::Wire(_) => at - vec2(USUAL_NODE.x / 2.0, HEADER + 12.0),
            Joint::Nothing => at,
        };
        let name = draft.add(node, to_point(corner));
        if let Joint::Wire(wire) = joint {
            self.insert_new(ui, draft, &name, wire);
        }
        if let Joint::Pin(port) = joint
            && let Some(socket) = self.picture.socket(port)
            && let Some(&pin) = partners(&pins, port, socket.pin.kind).first()
            && let Some(node) = draft.node_names().iter().position(|other| *other == name)
        {
            // The nodes after the new one have moved down a place.
            let moved = |end: End| End { node: end.node + usize::from(end.node >= node), ..end };
            let port = match port {
                Port::Input(end) => Port::Input(moved(end)),
                Port::Output(end) => Port::Output(moved(end)),
            };
            let (from, to) = port.towards(End { node, pin });
            self.refusal = draft.connect(from, to).err();
        }
        (self.selection, self.must_reveal) = (Selection::of_node(&name), true);
        self.side.offer_fields();
        format!("Add {label}")
    }

    fn copy(&self, draft: &Draft<'_>) -> Option<String> {
        let at = |name: &str| self.picture.place(name).map(|place| self.picture.cards[place].rect.min);
        draft.copy(&self.selection, |name| to_point(at(name).unwrap_or_default()))
    }

    fn paste(&mut self, draft: &mut Draft<'_>, text: &str, at: Pos2) -> Result<(), String> {
        (self.selection, self.must_reveal) = (draft.paste(text, to_point(at))?, true);
        self.keep_places(draft);
        Ok(())
    }

    /// Once one node is placed by hand, the others must stay where they were seen.
    pub(super) fn keep_places(&self, draft: &mut Draft<'_>) {
        let layout = draft.graph().layout.iter().rev();
        let written: HashMap<String, Pos2> = layout.map(|(name, at)| (name.clone(), to_pos(*at))).collect();
        for card in &self.picture.cards {
            if written.get(&card.name) != Some(&card.rect.min) {
                draft.place(&card.name, to_point(card.rect.min));
            }
        }
        for (frame, (_, rect)) in draft.graph().frames.iter_mut().zip(&self.picture.frames) {
            if super::picture::frame_rect(frame) != *rect {
                (frame.at, frame.size) = (to_point(rect.min), to_point(rect.size().to_pos2()));
            }
        }
    }

    fn add_frame(&mut self, ui: &Ui, draft: &mut Draft<'_>) {
        let rect = Some(self.picture.bounds(&self.selection)).filter(Rect::is_finite).map_or_else(
            || {
                let size = vec2(320.0, 180.0);
                Rect::from_min_size(self.pointer_in_graph(ui).unwrap_or_else(|| self.free_spot(size)), size)
            },
            frame_around,
        );
        self.keep_places(draft);
        let index = draft.add_frame(to_point(rect.min), to_point(rect.size().to_pos2()));
        self.edit_frame(index);
    }

    /// Each frame is drawn again round the nodes that it held.
    fn arrange(&mut self, draft: &mut Draft<'_>) {
        let (picture, wiring) = (&mut self.picture, Wiring::new(&draft.setting()));
        if wiring.nodes.len() != picture.cards.len() {
            return;
        }
        let held = |(_, frame): &(String, Rect)| picture.select(|rect| frame.contains_rect(rect), |_| false);
        let held: Vec<Selection> = picture.frames.iter().map(held).collect();
        for (at, card) in picture.arranged(&wiring).into_iter().zip(&mut picture.cards) {
            card.rect = Rect::from_min_size(at, card.rect.size());
        }
        for (index, nodes) in held.iter().enumerate().filter(|(_, nodes)| nodes.count() > 0) {
            picture.frames[index].1 = frame_around(picture.bounds(nodes));
        }
        self.keep_places(draft);
        (self.must_fit, self.pictured) = (true, None);
    }
}

fn frame_around(nodes: Rect) -> Rect {
    nodes.expand(18.0).with_min_y(nodes.top() - 12.0 - FRAME_TITLE)
}

/// Removes the names if all are there, and else adds them.
pub fn toggle<T: Ord + Clone>(set: &mut BTreeSet<T>, items: &[T]) {
    if items.iter().all(|item| set.contains(item)) {
        set.retain(|item| !items.contains(item));
    } else {
        set.extend(items.iter().cloned());
    }
}
