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
mod detour;
mod do_node;
mod fields;
mod inherited;
mod look;
mod picture;
mod pointer;
mod side;
mod toolbar;

use std::collections::{BTreeSet, HashMap};

use egui::{Frame, Id, Margin, Panel, Pos2, Rect, Ui};
use gasworks_schemas::assets::Asset;
use gasworks_schemas::graph::Setting;

use crate::analysis::debugger::{Breakpoints, Highlights};
use crate::document::graph::{Draft, Selection};
use crate::ui::theme::{GAP, palette};
use crate::ui::widgets::Form;
use action::Action;
use add_menu::{AddMenu, Outcome};
use camera::Camera;
use canvas::Scene;
use picture::{Picture, Port};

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
    /// The revision of the document that the picture shows, and whether its check was finished.
    pictured: Option<(u64, bool)>,
    suggested_places: HashMap<String, Pos2>,
    unfolded: BTreeSet<String>,
    breakpoints: BTreeSet<String>,
    selection: Selection,
    camera: Camera,
    canvas: Rect,
    hold: Option<pointer::Hold>,
    menu: Option<AddMenu>,
    /// Why the last action did nothing.
    refusal: Option<String>,
    /// Changes to make the snarl forget a wire in mid-drag, whose pin may be gone.
    epoch: u32,
    last_pass: u64,
    must_fit: bool,
    /// Whether the selection has yet to be brought into view.
    must_reveal: bool,
    /// The node that the preview was paused at in the last frame.
    paused_at: Option<String>,
    must_focus_comment: bool,
    hides_side: bool,
    /// Whether the last press was on the canvas, so that keys are meant for it.
    is_active: bool,
    was_typing: bool,
}

impl View {
    fn new() -> Self {
        Self {
            picture: Picture::default(),
            pictured: None,
            suggested_places: HashMap::new(),
            unfolded: BTreeSet::new(),
            breakpoints: BTreeSet::new(),
            selection: Selection::default(),
            camera: Camera::default(),
            canvas: Rect::ZERO,
            hold: None,
            menu: None,
            refusal: None,
            epoch: 0,
            last_pass: 0,
            must_fit: true,
            must_reveal: false,
            paused_at: None,
            must_focus_comment: false,
            hides_side: false,
            is_active: true,
            was_typing: false,
        }
    }

    fn show(&mut self, ui: &mut Ui, form: &mut Form<'_>, draft: &mut Draft<'_>, highlights: &Highlights) {
        self.catch_up(ui, form, &draft.setting());
        self.follow_jump(form);
        self.end_typing_on_press(ui);
        let mut actions = Vec::new();
        if !self.hides_side {
            let frame = Frame::NONE.inner_margin(Margin { left: GAP as i8, ..Margin::ZERO });
            let widest = (ui.available_width() - 160.0).max(240.0);
            let panel =
                Panel::right("graph side").resizable(true).default_size(290.0).size_range(240.0..=widest);
            panel.frame(frame).show(ui, |ui| self.side(ui, form, draft, &mut actions));
        }
        if draft.is_inherited() {
            (self.selection, self.hides_side, self.must_fit) = (Selection::default(), false, true);
            return inherited::show(ui, form, draft);
        }
        self.toolbar(ui, &mut actions);
        self.canvas(ui, form.id(), highlights, &mut actions);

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
        actions.into_iter().for_each(|action| self.obey(ui, form, draft, action));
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
        let picture = Picture::new(ui, setting, problems, &self.unfolded, &mut self.suggested_places);
        let pins = |picture: &Picture| -> Vec<_> {
            picture.cards.iter().map(|card| (card.inputs.len(), card.outputs.len())).collect()
        };
        if was_hidden
            || pins(&picture) != pins(&self.picture)
            || picture.frames.len() != self.picture.frames.len()
        {
            self.epoch += u32::from(self.hold.take().is_some());
            self.menu = None;
        }
        self.hold.iter_mut().for_each(pointer::Hold::start_again);
        self.selection.nodes.retain(|name| picture.place(name).is_some());
        self.selection.frames.retain(|index| *index < picture.frames.len());
        (self.picture, self.pictured) = (picture, Some(revision));
    }

    /// A jump to a field selects its node, so that the field shows.
    fn follow_jump(&mut self, form: &Form<'_>) {
        let Some(jump) = &form.jump else { return };
        let card = self.picture.card_at_path(&jump.field).map(|place| &self.picture.cards[place]);
        self.selection = card.map(|card| Selection::of_node(&card.name)).unwrap_or_default();
        (self.must_reveal, self.hides_side) = (true, false);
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

    fn canvas(&mut self, ui: &mut Ui, id: Id, highlights: &Highlights, actions: &mut Vec<Action>) {
        let before = std::mem::replace(&mut self.canvas, ui.available_rect_before_wrap());
        let detours = detour::Detour::all(&self.picture);
        // A canvas that doubles or halves at a stroke has been maximised or restored.
        let growth = self.canvas.area() / before.area();
        if std::mem::take(&mut self.must_fit) || !(0.5..=2.0).contains(&growth) {
            let wires = detours.iter().map(|detour| Rect::from_points(&detour.points));
            self.camera
                .fit(self.canvas, wires.fold(self.picture.bounds(&self.picture.everything()), Rect::union));
        }
        if std::mem::take(&mut self.must_reveal) {
            self.camera.reveal(self.canvas, self.picture.bounds(&self.selection));
        }
        if self.paused_at != highlights.paused_at {
            self.paused_at.clone_from(&highlights.paused_at);
            let node = self.paused_at.as_deref().map(Selection::of_node).unwrap_or_default();
            self.camera.reveal(self.canvas, self.picture.bounds(&node));
        }
        let mut scene = Scene {
            detours: &detours,
            id: id.with(("snarl", self.epoch)),
            picture: &self.picture,
            selection: &self.selection,
            highlights,
            breakpoints: &self.breakpoints,
            palette: palette(ui),
            to_screen: self.camera.to_screen(self.canvas),
            dragged: self.dragged_pin(),
            actions,
            badges: Vec::new(),
            stacking: Vec::new(),
        };
        if let Some((menu, (port, kind))) = self.menu.as_ref().and_then(|menu| Some((menu, menu.wire?)))
            && let Some(pin) = self.picture.pin_at(port)
        {
            let (from, to) =
                if matches!(port, Port::Output(_)) { (pin, menu.at()) } else { (menu.at(), pin) };
            scene.badges.push(canvas::curve(from, to, (2.0, look::pin_colour(scene.palette, kind))).into());
        }
        let drawn = scene.show(ui, self.canvas);
        self.follow_pointer(ui, &drawn, &detours, actions);
    }

    fn edit_frame(&mut self, index: usize) {
        (self.selection, self.must_focus_comment, self.hides_side) =
            (Selection::of_frame(index), true, false);
    }
}
