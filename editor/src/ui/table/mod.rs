//! The Table pane: all effects, abilities or numbers in nodes, or the balance sheet, as a spreadsheet.

mod grid;
mod keys;
mod mistakes;
mod selection;

use egui::{Align, Button, Event, Id, Layout, Popup, ScrollArea, Ui};
use gasworks_runtime::{Library, TemplateId};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::path::FieldPath;

use self::selection::Selection;
use super::Command;
use super::theme::{ROW, icons, palette};
use super::widgets::{Mistakes, Named, banner, dropdown, empty_state, filter_box, icon_button, padded};
use crate::analysis::handout::Handout;
use crate::document::Document;
use crate::document::table::{Block, Cell, Entry, Listing, Row, Sheet};
use crate::ui::command::Purpose;

const MAX_FAULTS: usize = 4;

#[derive(Default)]
pub struct Table {
    listing: Listing,
    /// Whether the balance sheet takes the listing's place.
    shows_balance: bool,
    /// The template that the balance sheet is worked out for, if one was chosen.
    actor: Option<String>,
    /// Why there is no balance sheet.
    fault: Option<String>,
    shows_defaults: bool,
    sheet: Sheet,
    /// The document's revision that the sheet is of.
    revision: Option<u64>,
    filter: String,
    sorted_by: usize,
    is_descending: bool,
    /// The rows that are shown. An edit leaves it alone, so that no row jumps away from under the cursor.
    order: Vec<usize>,
    selection: Selection,
    /// The text of the cell that is being edited.
    typing: Option<String>,
    /// What is wrong with a text that was typed, at a revision of the document.
    mistakes: Option<(String, u64, Mistakes)>,
    /// The last frame in which the cells were drawn.
    last_pass: u64,
    /// Keys that came in the same frame as an edit, and wait for it to be made.
    waiting: Vec<Event>,
    has_keys: bool,
    scrolls_to_cursor: bool,
    /// The height that the cells had in the last frame.
    height: f32,
    /// Whether it is a refusal, and its words.
    message: Option<(bool, String)>,
}

/// The grid and the box in its cell share this, so that the keys never go astray between the two.
fn focus_id() -> Id {
    Id::new("table cursor")
}

/// Opens a row's asset, at the cell's field if it has one.
fn open(row: &Row, column: usize) -> Command {
    let field = row.cells[column].as_ref().map(|cell| cell.field.clone());
    Command::Show(row.file.path().to_owned(), field.filter(|field| !field.segments().is_empty()))
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        padded(ui, |ui| {
            self.catch_up(document);
            self.toolbar(ui, document, commands);
            if self.order.is_empty() {
                let advice = "Create an asset in the Project pane, or clear the filter.";
                return empty_state(ui, icons::TABLE, "No rows", self.fault.as_deref().unwrap_or(advice));
            }
            self.take_keys(ui, document, commands);
            if let Some((is_refusal, words)) = &self.message
                && banner(ui, palette(ui).of_problem(*is_refusal), words, Some("Dismiss"))
            {
                self.message = None;
            }
            // A message takes its room from the cells, and must not hide the one that it is about.
            let height = ui.available_height();
            self.scrolls_to_cursor |=
                std::mem::replace(&mut self.height, height) > height && self.message.is_some();
            self.grid(ui, document, commands);
            self.last_pass = ui.ctx().cumulative_pass_nr();
        });
    }

    /// Brings a file's field into view and selects it, if the table is on show and has a cell for it.
    pub fn point_at(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        path: &str,
        field: &FieldPath,
    ) -> bool {
        if self.last_pass != ctx.cumulative_pass_nr() || self.shows_balance {
            return false;
        }
        self.catch_up(document);
        let is_it = |cell: &Option<Cell>| {
            let own = cell.as_ref().map(|cell| &cell.field).filter(|own| !own.segments().is_empty());
            own.is_some_and(|own| own.starts_with(field) || field.starts_with(own))
        };
        let found = self.order.iter().enumerate().find_map(|(place, row)| {
            let row = Some(&self.sheet.rows[*row]).filter(|row| row.file.path() == path)?;
            Some((place, row.cells.iter().position(is_it)?))
        });
        let Some(place) = found else { return false };
        if !self.selection.holds(place) {
            self.selection = Selection::at(place);
        }
        self.scrolls_to_cursor = true;
        true
    }

    /// The template that the balance sheet is worked out for, unless each ability has its own.
    pub fn actor(&self, library: &Library) -> Option<TemplateId> {
        library.id(self.actor.as_ref()?).ok()
    }

    fn listing(&self) -> Option<Listing> {
        (!self.shows_balance).then_some(self.listing)
    }

    fn catch_up(&mut self, document: &Document) {
        if self.revision.replace(document.revision()) == Some(document.revision())
            || self.listing().is_some_and(|listing| self.sheet.follow(document.checked(), listing))
        {
            return;
        }
        let new = match self.listing() {
            Some(listing) => Ok(Sheet::new(document.checked(), listing)),
            None => Sheet::balance(document.library(), self.actor(document.library())),
        };
        self.fault = new.as_ref().err().map(|error| format!("The numbers cannot be worked out: {error}"));
        let old = std::mem::replace(&mut self.sheet, new.unwrap_or_default());
        if old.columns != self.sheet.columns {
            let sorted_by = old.columns.get(self.sorted_by);
            self.sorted_by = self.sheet.columns.iter().position(|it| Some(it) == sorted_by).unwrap_or(0);
        }
        let [before, now] =
            [&old, &self.sheet].map(|sheet| sheet.rows.iter().map(|row| (row.file.path(), row.name())));
        if !before.eq(now) || old.columns != self.sheet.columns {
            self.arrange();
        }
    }

    fn arrange(&mut self) {
        self.order = self.sheet.order(&self.filter, self.sorted_by, self.is_descending);
        self.order.retain(|row| self.shows_defaults || !self.sheet.rows[*row].is_default);
        (self.selection, self.typing, self.message) = Default::default();
    }

    fn toolbar(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            for listing in [Listing::Effects, Listing::Abilities, Listing::Nodes] {
                let title = format!("{listing:?}");
                let button = Button::selectable(self.listing() == Some(listing), &title);
                if ui.add(button).named(format!("Table of {}", title.to_lowercase())).clicked() {
                    (self.listing, self.shows_balance, self.revision) = (listing, false, None);
                }
            }
            let balance = ui.add(Button::selectable(self.shows_balance, "Balance")).named("Balance sheet");
            if balance.on_hover_text("Every ability's numbers, worked out at each rank").clicked() {
                (self.shows_balance, self.revision) = (true, None);
            }
            if self.shows_balance {
                self.actor_choice(ui, document);
            }
            self.catch_up(document);
            if filter_box(ui, &mut self.filter, "Filter the table", 180.0).changed() {
                self.arrange();
            }
            if self.listing() == Some(Listing::Nodes) {
                let switch = ui.checkbox(&mut self.shows_defaults, "Defaults");
                if switch.on_hover_text("Also lists the numbers that are at their default").changed() {
                    self.arrange();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if icon_button(ui, icons::COPY, "Copy the table").clicked() && !self.sheet.columns.is_empty()
                {
                    let all = Block { rows: self.order.clone(), columns: 0..=self.sheet.columns.len() - 1 };
                    ui.ctx().copy_text(self.sheet.copy(&all));
                }
                if self.shows_balance && icon_button(ui, icons::EXPORT, "Export this sheet").clicked() {
                    commands.push(Command::Choose(Purpose::HandOff(Handout::Balance)));
                }
                let words = match self.selection.rows.len() {
                    rows @ 2.. if self.shows_balance => format!("{rows} rows"),
                    ..=1 => format!("{} of {} rows", self.order.len(), self.sheet.rows.len()),
                    rows => format!("{rows} rows: type a value, or *1.1"),
                };
                ui.add(egui::Label::new(egui::RichText::new(words).weak()).truncate());
            });
        });
    }

    fn actor_choice(&mut self, ui: &mut Ui, document: &Document) {
        const CASTERS: &str = "Their casters";
        let library = document.library();
        let chosen = self.actor(library).map(|template| library.name(template));
        let icon = palette(ui).of_name(NameKind::Actor);
        let button =
            dropdown(ui, Some(icon), chosen.unwrap_or(CASTERS), 136.0).named("Actor of the balance sheet");
        let templates = document.names().written_names(NameKind::Actor);
        Popup::menu(&button.on_hover_text("Whose attributes and effects the abilities use")).show(|ui| {
            ScrollArea::vertical().max_height(20.0 * ROW).show(ui, |ui| {
                for name in std::iter::once(None).chain(templates.map(Some)) {
                    let label = name.unwrap_or(CASTERS);
                    if ui
                        .add(Button::selectable(chosen == name, label))
                        .named(format!("Work out for {label}"))
                        .clicked()
                    {
                        (self.actor, self.revision) = (name.map(str::to_owned), None);
                    }
                }
            });
        });
    }

    fn block(&self) -> Block {
        let rows = self.selection.rows.iter().map(|place| self.order[*place]).collect();
        Block { rows, columns: self.selection.columns() }
    }

    /// Sends the edit, or shows why there is none. Says whether it was taken.
    fn send(&mut self, entry: Result<Entry, Vec<String>>, commands: &mut Vec<Command>) -> bool {
        let is_taken = entry.is_ok();
        self.message = match entry {
            Ok(Entry { edit, note }) => {
                commands.extend(edit.map(Command::Edit));
                note.map(|note| (false, note))
            }
            Err(mut faults) => {
                if faults.len() > MAX_FAULTS {
                    let more = faults.split_off(MAX_FAULTS).len();
                    faults.push(format!("and {more} more"));
                }
                Some((true, format!("Nothing was changed. {}", faults.join("\n"))))
            }
        };
        is_taken
    }

    /// Puts what was typed in the selected cells. If it is refused, it stays to be corrected.
    fn finish_typing(&mut self, document: &Document, commands: &mut Vec<Command>) -> bool {
        let Some(text) = &self.typing else { return true };
        let is_taken = self.send(self.sheet.fill(document.checked(), &self.block(), text), commands);
        self.typing.take_if(|_| is_taken);
        is_taken
    }

    /// Edits the cursor's cell, starting from its own text unless there is another. A label opens its asset.
    fn start_typing(&mut self, ui: &Ui, text: Option<&str>, commands: &mut Vec<Command>) {
        let (place, column) = self.selection.cursor;
        let row = &self.sheet.rows[self.order[place]];
        let is_label = self.sheet.columns[column].is_label();
        if text.is_none() && (is_label || row.cells[column].is_none()) {
            commands.push(open(row, column));
        } else if !is_label {
            // A box with no past has its cursor at the end, and nothing of another cell to undo.
            egui::TextEdit::store_state(ui.ctx(), focus_id(), Default::default());
            self.typing = Some(text.unwrap_or(row.text(column)).to_owned());
            self.mistakes = None;
            self.scrolls_to_cursor = true;
        }
    }
}
