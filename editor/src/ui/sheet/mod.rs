//! An ability's sheet: its numbers by rank, its tooltip, and its details.

mod blank;
mod grid;
mod on_hit;
mod talents;
mod tooltip;

use std::collections::HashMap;

use egui::{Button, Context, Id, ScrollArea, Ui};
use gasworks_schemas::assets::Ability;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::text::ABILITY_WORDS;

use crate::document::ranks::{Row, rows};
use crate::ui::forms::{ability, ability_parent};
use crate::ui::theme::{GAP, icon, icons};
use crate::ui::widgets::land;
use crate::ui::widgets::{Form, Named, column, display_fields};
use tooltip::Reader;

/// In less than this, the side goes below the grid.
const TWO_COLUMNS: f32 = 730.0;
const WIDEST: f32 = 1400.0;

/// Whether abilities show their graph, rather than their sheet. The choice lasts from one ability to the next.
pub fn show_graphs(ctx: &Context, shows: bool) {
    ctx.data_mut(|data| data.insert_temp(Id::new("shows graphs"), shows));
}

fn shows_graphs(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(Id::new("shows graphs"))).unwrap_or(false)
}

/// For a layout that runs from right to left.
pub fn switch(ui: &mut Ui) {
    for (is_graph, glyph, label, name) in [
        (true, icons::FLOW_ARROW, "Graph", "Show the graph"),
        (false, icons::TABLE, "Sheet", "Show the sheet"),
    ] {
        let button = Button::selectable(shows_graphs(ui.ctx()) == is_graph, (icon(glyph), label));
        if ui.add(button).named(name).clicked() {
            // The old view is drawn once more, so that a field in it hands in what was typed.
            ui.data_mut(|data| data.insert_temp(Id::new("next view"), (is_graph, ())));
            ui.ctx().request_repaint();
        }
    }
}

/// What the editor remembers of each sheet that has been open.
#[derive(Default)]
pub struct Sheets {
    sheets: HashMap<String, Sheet>,
    paused_at: Option<String>,
}

#[derive(Default)]
struct Sheet {
    reader: Reader,
    facts: Option<on_hit::Facts>,
    /// Why what was last typed or pasted was not taken.
    refusal: Option<String>,
    /// A new parameter, whose name has yet to take the focus.
    must_name: Option<Row>,
    /// Whether the last frame had a row for the range.
    had_range: bool,
}

impl Sheets {
    /// Whether to draw the sheet. A jump, or a pause at a node, turns to the view that has it.
    pub fn is_in_view(&mut self, ctx: &Context, form: &Form<'_>, paused_at: &Option<String>) -> bool {
        let leads_to =
            |field| form.jump.as_ref().is_some_and(|jump| jump.field.starts_with(&FieldPath::of(field)));
        if leads_to("graph") || (paused_at.is_some() && *paused_at != self.paused_at) {
            show_graphs(ctx, true);
        } else if ["params", "max_level", "display"].into_iter().any(leads_to) {
            show_graphs(ctx, false);
        }
        self.paused_at.clone_from(paused_at);
        let is_in_view = !shows_graphs(ctx);
        if let Some((next, ())) = ctx.data_mut(|data| data.remove_temp::<(bool, ())>(Id::new("next view"))) {
            show_graphs(ctx, next);
        }
        is_in_view
    }

    pub fn show(&mut self, ui: &mut Ui, form: &mut Form<'_>, own: &mut Ability) {
        let sheet = self.sheets.entry(form.file.path().to_owned()).or_default();
        sheet.reader.catch_up(form);
        ScrollArea::vertical().id_salt(("sheet", form.file.path())).auto_shrink(false).show(ui, |ui| {
            let width = (ui.available_width() - GAP).min(WIDEST);
            if width < TWO_COLUMNS {
                ui.set_max_width(width);
                sheet.main(ui, form, own);
                sheet.side(ui, form, own);
            } else {
                let side = (0.32 * width).min(320.0);
                ui.horizontal_top(|ui| {
                    column(ui, width - side - 2.0 * GAP, |ui| sheet.main(ui, form, own));
                    ui.add_space(GAP / 2.0);
                    column(ui, side, |ui| sheet.side(ui, form, own));
                });
            }
            land(ui, form.jump.take());
        });
    }

    /// Keeps the choices for a file that has moved.
    pub fn follow(&mut self, path: &str, successor: &str) {
        let sheet = self.sheets.remove(path);
        self.sheets.extend(sheet.map(|sheet| (successor.to_owned(), sheet)));
    }
}

impl Sheet {
    fn main(&mut self, ui: &mut Ui, form: &mut Form<'_>, own: &mut Ability) {
        // A starter replaces the file, so it may hold no comment either.
        if *own == Ability::default() && !form.file.text().contains('/') {
            blank::show(ui, form);
        }
        self.facts.take_if(|facts| !facts.is_current(form));
        self.facts.get_or_insert_with(|| on_hit::Facts::new(form, own)).show(ui, form, own);
        // The details have some of the same fields.
        let salt = std::mem::replace(&mut form.salt, "sheet");
        self.grid(ui, form, own);
        form.salt = salt;
        let parent = ability_parent::parent(form, own);
        let ability = own.inheriting(&parent);
        let mut numbers: Vec<String> = rows(&ability).into_iter().map(|row| row.name(&ability)).collect();
        for word in ABILITY_WORDS {
            if self.reader.value(form, word, 1).is_some() && !numbers.iter().any(|name| name == word) {
                numbers.push(word.to_owned());
            }
        }
        ui.add_space(GAP);
        display_fields(form, ui, &mut own.display, &parent.display, &numbers);
    }

    fn side(&mut self, ui: &mut Ui, form: &mut Form<'_>, own: &mut Ability) {
        let ability = own.inheriting(&ability_parent::parent(form, own));
        self.reader.show(ui, form, &ability);
        ui.separator();
        ability::details(form, ui, own);
        form.tell_problems(ui);
    }
}
