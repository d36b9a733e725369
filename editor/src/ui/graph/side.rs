//! The panel beside the canvas: the fields of what is selected, or else those of the asset.

use egui::{Label, RichText, ScrollArea, TextEdit, Ui};
use gasworks_schemas::assets::Asset;
use gasworks_schemas::graph::PinKind;
use gasworks_schemas::path::Segment;

use super::action::Action;
use super::do_node::node_help;
use super::look::{of_group, pin_colour};
use super::{View, declarations, fields};
use crate::describe::caster::reworded;
use crate::describe::words::counted;
use crate::document::graph::{Draft, Reordering, Selection};
use crate::ui::forms::ability;
use crate::ui::theme::{GAP, bold, icon, icons, palette};
use crate::ui::widgets::land;
use crate::ui::widgets::{Form, Named, icon_button, select_all};

fn note(ui: &mut Ui, words: &str) {
    ui.add(Label::new(RichText::new(words.replace('`', "")).size(12.0).weak()).wrap());
}

impl View {
    pub(super) fn side_panel(
        &mut self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        draft: &mut Draft<'_>,
        actions: &mut Vec<Action>,
    ) {
        let Selection { nodes, frames } = self.selection.clone();
        let area = ScrollArea::vertical().id_salt((form.file.path(), nodes.first())).auto_shrink(false);
        // Fields that are too wide are cut off, or they would push the panel over the canvas.
        ui.take_available_space();
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(ui.max_rect()));
        area.show(&mut ui, |ui| {
            ui.set_max_width(ui.available_width() - GAP);
            let (card, mut reordering) = (nodes.first().and_then(|name| self.picture.place(name)), None);
            match (self.selection.count(), card, frames.first()) {
                (1, Some(place), _) => reordering = self.node(ui, form, draft, place, actions),
                (1, _, Some(index)) => self.frame(ui, form, draft, *index, actions),
                (0, ..) => {
                    self.broken_wires(ui, None, actions);
                    match draft.asset() {
                        Asset::Ability(asset) => ability::details(form, ui, asset),
                        Asset::Graph(sub) => declarations::pins(form, ui, sub),
                        _ => {}
                    }
                    declarations::variables(form, ui, draft);
                    form.tell_problems(ui);
                }
                (count, ..) => several(ui, count, actions),
            }
            if let Some(before) = form.file.asset().filter(|before| *before != draft.asset()) {
                draft.follow_pins(before, reordering.as_ref());
            }
            land(ui, form.jump.take());
        });
    }

    fn heading(ui: &mut Ui, (glyph, colour): (&str, egui::Color32), title: &str, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            actions.extend(
                icon_button(ui, icons::ARROW_LEFT, "Back to the details")
                    .clicked()
                    .then_some(Action::ShowDetails),
            );
            ui.label(icon(glyph).color(colour));
            ui.add(Label::new(bold(title)).truncate());
        });
    }

    fn node(
        &mut self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        draft: &mut Draft<'_>,
        place: usize,
        actions: &mut Vec<Action>,
    ) -> Option<Reordering> {
        let card = &self.picture.cards[place];
        Self::heading(ui, of_group(palette(ui), card.group()), &card.title, actions);
        let (mut reordering, mut new_name) = (None, None);
        if let Some((index, mut node)) =
            place.checked_sub(draft.setting().entries().len()).zip(card.node.clone())
        {
            node_help(&node).into_iter().for_each(|help| note(ui, &reworded(&help.text)));
            let nodes = |form: &mut Form<'_>| {
                let order = form.at(index, |form| fields::show(form, ui, &draft.setting(), card, &mut node));
                reordering = order.map(|order| Reordering { node: index, order });
                ui.separator();
                ui.horizontal(|ui| {
                    ui.weak("Node name").on_hover_text("What the file and a game's code call it");
                    let width = ui.available_width();
                    new_name = form.at(Segment::Key(index), |form| form.declared_name(ui, &card.name, width));
                });
                form.at(Segment::Key(index), |form| form.tell_problems(ui));
                form.at(index, |form| form.tell_problems(ui));
            };
            form.at("graph", |form| form.at("nodes", nodes));
            draft.graph().nodes[index].1 = node;
            if let Some(new) = new_name {
                self.rename(draft, index, place, new);
            }
        } else {
            for pin in card.outputs.iter().map(|socket| &socket.pin) {
                ui.colored_label(
                    pin_colour(palette(ui), pin.kind),
                    format!("{}: {}", pin.name, pin.kind.noun()),
                );
                note(ui, &reworded(pin.help));
            }
        }
        self.wire_order(ui, draft, place);
        self.broken_wires(ui, Some(place), actions);
        reordering
    }

    fn rename(&mut self, draft: &mut Draft<'_>, index: usize, place: usize, new: String) {
        self.refusal = draft.rename(index, &new).err();
        if self.refusal.is_none() {
            let card = &mut self.picture.cards[place];
            for names in [&mut self.selection.nodes, &mut self.breakpoints, &mut self.unfolded] {
                if names.remove(&card.name) {
                    names.insert(new.clone());
                }
            }
            self.suggested_places.insert(gasworks_schemas::names::fold(&new), card.rect.min);
            card.name = new;
        }
    }

    /// The order in which a flow pin's wires run, where it has several.
    fn wire_order(&self, ui: &mut Ui, draft: &mut Draft<'_>, place: usize) {
        for socket in
            self.picture.cards[place].outputs.iter().filter(|socket| socket.pin.kind == PinKind::Flow)
        {
            let wires: Vec<_> =
                self.picture.wires.iter().filter(|wire| wire.from == socket.port.end()).collect();
            if wires.len() < 2 {
                continue;
            }
            ui.weak(format!("“{}” runs, in this order", socket.pin.name));
            for (number, wire) in wires.iter().enumerate() {
                ui.horizontal(|ui| {
                    let name = &self.picture.cards[wire.to.node].title;
                    let up = ui.add_enabled_ui(number > 0, |ui| {
                        icon_button(ui, icons::ARROW_UP, &format!("Run {name} earlier"))
                    });
                    ui.add(Label::new(format!("{}  {name}", number + 1)).truncate());
                    if up.inner.clicked() {
                        draft.graph().wires.swap(wire.index, wires[number - 1].index);
                    }
                });
            }
        }
    }

    /// Those of one card, or all.
    fn broken_wires(&self, ui: &mut Ui, place: Option<usize>, actions: &mut Vec<Action>) {
        for wire in self.picture.broken.iter().filter(|wire| place.is_none() || wire.nodes.contains(&place)) {
            ui.horizontal_top(|ui| {
                if icon_button(ui, icons::TRASH, &format!("Remove the broken wire {}", wire.text)).clicked() {
                    actions.push(Action::Disconnect([wire.index].into()));
                }
                let words = RichText::new(format!("Broken wire {}\n{}", wire.text, wire.why));
                ui.add(Label::new(words.size(12.0).color(palette(ui).error)).wrap());
            });
        }
    }

    fn frame(
        &mut self,
        ui: &mut Ui,
        form: &Form<'_>,
        draft: &mut Draft<'_>,
        index: usize,
        actions: &mut Vec<Action>,
    ) {
        Self::heading(ui, (icons::CHAT_CENTERED_TEXT, palette(ui).weak), "Comment frame", actions);
        let Some(frame) = draft.graph().frames.get_mut(index) else { return };
        let id = form.id().with(("comment", index));
        let field =
            ui.add(TextEdit::singleline(&mut frame.text).id(id).margin(6).desired_width(f32::INFINITY));
        if std::mem::take(&mut self.must_focus_comment) {
            field.request_focus();
            select_all(ui.ctx(), id, &frame.text);
        }
        field.named("Comment text");
        note(ui, "Drag its title to move it with the nodes inside, and its corner to resize it.");
        actions.extend(ui.button("Delete the frame").clicked().then_some(Action::Delete));
    }
}

fn several(ui: &mut Ui, count: usize, actions: &mut Vec<Action>) {
    View::heading(
        ui,
        (icons::SELECTION, palette(ui).accent),
        &format!("{} selected", counted(count, "item")),
        actions,
    );
    ui.horizontal_wrapped(|ui| {
        for (label, action) in [
            ("Copy", Action::Copy),
            ("Duplicate", Action::Duplicate),
            ("Put in a frame", Action::AddFrame),
            ("Delete", Action::Delete),
        ] {
            actions.extend(ui.button(label).clicked().then_some(action));
        }
    });
}
