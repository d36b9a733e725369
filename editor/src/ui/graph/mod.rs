//! The graph editor: a canvas, with the fields of what is selected beside it.
//!
//! The asset is the only truth. The canvas draws a [`Picture`] of it, and turns the pointer and the keys into
//! [`Action`]s on a copy.

mod action;
mod add_menu;
mod camera;
mod canvas;
mod card;
mod carried;
mod declarations;
mod do_node;
mod fields;
mod inherited;
mod insertion;
mod look;
mod measure;
mod menus;
mod opening;
mod picture;
mod pointer;
mod route;
mod side;
mod side_room;
mod spacing;
mod spoken;
mod toolbar;

use std::collections::{BTreeSet, HashMap};

use egui::{Frame, Margin, Panel, Pos2, Rect, Ui};
use gasworks_schemas::assets::Asset;
use gasworks_schemas::graph::{Setting, Wire};
use gasworks_schemas::path::Segment;

use crate::analysis::debugger::{Breakpoints, Highlights};
use crate::document::graph::{Draft, Selection};
use crate::ui::theme::{GAP, palette};
use crate::ui::widgets::Form;
use action::{Action, Joint};
use add_menu::{AddMenu, Outcome};
use camera::Camera;
use canvas::Scene;
use menus::MenuOf;
use picture::Picture;
use route::Route;
use side_room::{SIDE_WIDTH, SideRoom};

/// What the editor remembers of each graph that has been open.
#[derive(Default)]
pub struct Graphs {
    views: HashMap<String, View>,
    pub breakpoints: Breakpoints,
}

impl Graphs {
    /// Draws an ability or a sub-graph, and makes the user's changes to `asset`.
    pub fn show(&mut self, ui: &mut Ui, form: &mut Form<'_>, asset: &mut Asset, highlights: &Highlights) {
        let path = form.file.path();
        let Some(mut draft) = Draft::of(form.document, asset) else { return };
        let view = self.views.entry(path.to_owned()).or_insert_with(View::new);
        view.breakpoints =
            self.breakpoints.extract_if(.., |(file, _)| file == path).map(|(_, node)| node).collect();
        view.show(ui, form, &mut draft, highlights);
        self.breakpoints.extend(view.breakpoints.iter().map(|node| (path.to_owned(), node.clone())));
    }

    /// Keeps the view and the breakpoints of a file that has moved.
    pub fn follow(&mut self, path: &str, successor: &str) {
        let view = self.views.remove(path);
        self.views.extend(view.map(|view| (successor.to_owned(), view)));
        let moved: Vec<_> = self.breakpoints.extract_if(.., |(file, _)| file == path).collect();
        self.breakpoints.extend(moved.into_iter().map(|(_, node)| (successor.to_owned(), node)));
    }
}

struct View {
    picture: Picture,
    routes: Vec<Route>,
    /// The revision of the document that the picture shows, and whether its check was finished.
    pictured: Option<(u64, bool)>,
    suggested_places: HashMap<String, Pos2>,
    unfolded: BTreeSet<String>,
    breakpoints: BTreeSet<String>,
    selection: Selection,
    camera: Camera,
    /// Whether the user has left the camera as it was fitted.
    is_fitted: bool,
    /// The canvas, with its toolbar and the side panel.
    pane: Rect,
    canvas: Rect,
    hovered_wire: Option<Wire>,
    menu_of: Option<MenuOf>,
    hold: Option<pointer::Hold>,
    menu: Option<AddMenu>,
    /// Why the last action did nothing.
    refusal: Option<String>,
    last_pass: u64,
    must_fit: bool,
    /// Whether the selection has yet to be brought into view.
    must_reveal: bool,
    /// The node that the preview was paused at in the last frame.
    paused_at: Option<String>,
    must_focus_comment: bool,
    side: SideRoom,
    /// Whether the last press was on the canvas, so that keys are meant for it.
    is_active: bool,
    was_typing: bool,
}

impl View {
    fn new() -> Self {
        Self {
            picture: Picture::default(),
            routes: Vec::new(),
            pictured: None,
            suggested_places: HashMap::new(),
            unfolded: BTreeSet::new(),
            breakpoints: BTreeSet::new(),
            selection: Selection::default(),
            camera: Camera::default(),
            is_fitted: false,
            pane: Rect::ZERO,
            canvas: Rect::ZERO,
            hovered_wire: None,
            menu_of: None,
            hold: None,
            menu: None,
            refusal: None,
            last_pass: 0,
            must_fit: true,
            must_reveal: false,
            paused_at: None,
            must_focus_comment: false,
            side: SideRoom::default(),
            is_active: true,
            was_typing: false,
        }
    }

    fn show(&mut self, ui: &mut Ui, form: &mut Form<'_>, draft: &mut Draft<'_>, highlights: &Highlights) {
        self.catch_up(ui, form, &draft.setting());
        self.follow_jump(form);
        self.end_typing_on_press(ui);
        let mut actions = Vec::new();
        self.share_pane(ui, form.jump.is_some());
        if self.side.is_open() || draft.is_inherited() {
            let frame = Frame::NONE.inner_margin(Margin { left: GAP as i8, ..Margin::ZERO });
            let widest = (ui.available_width() - 160.0).max(240.0);
            let panel = Panel::right("graph side")
                .resizable(true)
                .default_size(SIDE_WIDTH)
                .size_range(240.0..=widest);
            panel.frame(frame).show(ui, |ui| self.side_panel(ui, form, draft, &mut actions));
        }
        if draft.is_inherited() {
            self.selection = Selection::default();
            self.must_fit = true;
            return inherited::show(ui, form, draft);
        }
        self.toolbar(ui, &mut actions);
        self.canvas(ui, form, highlights, &mut actions);

        let is_typing = ui.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
            || egui::Popup::is_any_open(ui.ctx());
        // The key that ends the typing is not meant for the canvas either.
        let is_free = !is_typing && !self.was_typing && self.menu.is_none() && self.hold.is_none();
        if is_free && (self.is_active || self.pointer_in_graph(ui).is_some()) {
            actions.extend(action::keys(ui, &self.selection));
        }
        if let Some(Outcome::Closed(chosen)) = self.menu.as_mut().map(|menu| menu.show(ui)) {
            (self.menu, self.is_active) = (None, true);
            ui.memory_mut(|memory| memory.stop_text_input());
            actions.extend(chosen);
        }
        if std::mem::replace(&mut self.was_typing, is_typing) && !is_typing {
            ui.ctx().request_repaint();
        }
        for action in actions {
            self.obey(ui, form, draft, action);
        }
    }

    /// Draws the picture afresh if the document has changed, and ends what was under way on the old one.
    fn catch_up(&mut self, ui: &Ui, form: &Form<'_>, setting: &Setting<'_>) {
        let revision = (form.document.revision(), form.document.checked().is_finished());
        let pass = ui.ctx().cumulative_pass_nr();
        let was_hidden = std::mem::replace(&mut self.last_pass, pass) + 1 < pass;
        if self.pictured == Some(revision) && !was_hidden {
            return;
        }
        let problems = form.document.checked().in_file(form.file.path());
        // Fonts may have changed while the graph was hidden.
        let earlier = if was_hidden { &Picture::default() } else { &self.picture };
        let mut picture =
            Picture::new(ui, earlier, setting, problems, &self.unfolded, &mut self.suggested_places);
        picture.separate();
        let pins = |picture: &Picture| -> Vec<_> {
            picture.cards.iter().map(|card| (card.inputs.len(), card.outputs.len())).collect()
        };
        if was_hidden
            || pins(&picture) != pins(&self.picture)
            || picture.wires != self.picture.wires
            || picture.frames.len() != self.picture.frames.len()
        {
            self.hold = None;
            self.menu_of = None;
            self.menu = None;
        }
        if let Some(hold) = &mut self.hold {
            hold.start_again();
        }
        self.selection.nodes.retain(|name| picture.place(name).is_some());
        self.selection.frames.retain(|index| *index < picture.frames.len());
        // Most edits move nothing.
        let is_moved = self.pictured.is_none() || self.hold.is_some() || !picture.has_shape_of(&self.picture);
        if is_moved {
            self.routes = Route::all(&picture, &BTreeSet::new());
        }
        (self.picture, self.pictured) = (picture, Some(revision));
    }

    /// A jump to a field selects its node, so that the field shows.
    fn follow_jump(&mut self, form: &Form<'_>) {
        let Some(jump) = &form.jump else { return };
        let card = self.picture.card_at_path(&jump.field).map(|place| &self.picture.cards[place]);
        let is_on_canvas = matches!(
            jump.field.segments(),
            [Segment::Field("graph")] | [Segment::Field("graph"), Segment::Field("nodes" | "wires"), ..]
        );
        // An undo only points, and does not overrule the user's choice of the side panel.
        let is_undo = !jump.takes_focus && is_on_canvas;
        match card {
            None if is_undo => return,
            None => self.side.choose(true),
            Some(_) if is_undo => self.side.offer_fields(),
            Some(_) => self.side.show_fields(),
        }
        self.selection = card.map(|card| Selection::of_node(&card.name)).unwrap_or_default();
        self.must_reveal = true;
    }

    /// All the nodes, frames and wires.
    fn extent(&self) -> Rect {
        let wires = self.routes.iter().map(|route| route.bounds);
        wires.fold(self.picture.bounds(&self.picture.everything()), Rect::union)
    }

    /// Decides whether the side panel shows, and keeps what matters in view when that changes.
    fn share_pane(&mut self, ui: &Ui, has_jumped: bool) {
        let before = std::mem::replace(&mut self.pane, ui.available_rect_before_wrap());
        // A pane that doubles or halves at a stroke has been maximised or restored.
        self.must_fit |= !(0.5..=2.0).contains(&(self.pane.area() / before.area()));
        if self.must_fit {
            self.side.measure(self.pane, self.extent());
        }
        if self.selection.count() == 0 {
            self.side.forget_fields();
        }
        let was_open = self.side.is_open();
        let selection = self.camera.to_screen(self.canvas) * self.picture.bounds(&self.selection);
        self.side.settle(ui, self.pane, selection, has_jumped || self.must_fit || self.must_focus_comment);
        match (was_open, self.side.is_open()) {
            (false, true) => self.must_reveal = true,
            (true, false) => self.must_fit |= self.is_fitted,
            _ => {}
        }
    }

    /// A press on the canvas may change the selection, so a name being typed beside it must be handed in first.
    fn end_typing_on_press(&self, ui: &Ui) {
        let press = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let is_in_popup =
            |at| ui.ctx().layer_id_at(at).is_some_and(|layer| layer.order > ui.layer_id().order);
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        if press.is_some_and(|at| self.canvas.contains(at) && !is_in_popup(at))
            && focused.is_some_and(|field| field.layer_id == ui.layer_id())
        {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    fn canvas(
        &mut self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        highlights: &Highlights,
        actions: &mut Vec<Action>,
    ) {
        self.canvas = ui.available_rect_before_wrap();
        if std::mem::take(&mut self.must_fit) {
            self.camera.fit(self.canvas, self.extent());
            self.is_fitted = true;
        }
        if std::mem::take(&mut self.must_reveal) {
            self.camera.reveal(self.canvas, self.picture.bounds(&self.selection));
        }
        if self.paused_at != highlights.paused_at {
            self.paused_at.clone_from(&highlights.paused_at);
            let node = self.paused_at.as_deref().map(Selection::of_node).unwrap_or_default();
            self.camera.reveal(self.canvas, self.picture.bounds(&node));
        }
        let pointer = self.pointer_in_graph(ui);
        // The add menu keeps showing what its node will be joined to.
        let (loose_end, target) = match self.menu.as_ref().map(|menu| (menu.joint, menu.at())) {
            Some((Joint::Pin(port), at)) => (Some((port, at)), None),
            Some((Joint::Wire(wire), _)) => (None, Some(wire)),
            _ => (self.dragged_pin().zip(pointer), self.hold.as_ref().and_then(|hold| hold.target)),
        };
        let scene = Scene {
            id: form.id().with("canvas"),
            picture: &self.picture,
            routes: &self.routes,
            selection: &self.selection,
            highlights,
            breakpoints: &self.breakpoints,
            palette: palette(ui),
            to_screen: self.camera.to_screen(self.canvas),
            pointer,
            dragged: loose_end.and_then(|(port, at)| Some((port, self.picture.socket(port)?.pin.kind, at))),
            hovered: self.hovered_wire,
            target,
            is_spoken: ui.ctx().accesskit_node_builder(ui.unique_id(), |_| ()).is_some(),
            actions,
            badges: Vec::new(),
        };
        let response = scene.show(ui, self.canvas);
        self.follow_pointer(ui, &response, actions);
        self.context_menu(form, &response, actions);
    }

    fn edit_frame(&mut self, index: usize) {
        self.selection = Selection::of_frame(index);
        self.must_focus_comment = true;
        self.side.show_fields();
    }
}
