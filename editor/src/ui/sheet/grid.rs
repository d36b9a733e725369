//! The grid of parameters, costs and cooldown by rank.

use egui::{Align, Event, Grid, Label, Layout, Popup, RichText, ScrollArea, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Ability, Cooldown, Cost, NameKind};
use gasworks_schemas::formula::Scope;
use gasworks_schemas::names::place_of;
use gasworks_schemas::path::Segment;

use super::Sheet;
use crate::describe::words::{capitalised, number};
use crate::document::Edit;
use crate::document::graph::free_name;
use crate::document::ranks::{self, Row};
use crate::ui::forms::{ability, ability_parent, clocks};
use crate::ui::theme::{ROW, bold, icons, palette};
use crate::ui::widgets::{Form, Named, add_button, banner, icon_button, select_all};

const NAME_WIDTH: f32 = 104.0;
const CELL_WIDTH: f32 = 50.0;
const SPACING: f32 = 3.0;

/// The ability as it plays, while the grid changes it.
struct Edited<'a> {
    ability: Ability,
    own: &'a Ability,
    parent: &'a Ability,
    columns: usize,
    formula_width: f32,
    /// These wait until every row is drawn, since they can change which rows there are.
    pasted: Option<(Option<(Row, usize)>, String)>,
    removed: Option<Row>,
}

/// Takes a paste of several cells away from the text field that would get it.
fn take_cells(ui: &Ui) -> Option<String> {
    ui.input_mut(|input| {
        let is_cells =
            |event: &mut Event| matches!(event, Event::Paste(text) if text.trim().contains(['\t', '\n']));
        input.events.extract_if(.., is_cells).find_map(|event| match event {
            Event::Paste(text) => Some(text),
            _ => None,
        })
    })
}

/// A paste into the cell that the form is at. That ends the typing there.
fn paste_here(ui: &Ui, form: &Form<'_>) -> Option<String> {
    let text = ui.memory(|memory| memory.has_focus(form.id())).then(|| take_cells(ui))??;
    form.abandon_name(ui);
    Some(text)
}

fn param_place(ability: &Ability, name: &str) -> Option<usize> {
    place_of(name, ability.params.iter().map(|(name, _)| name))
}

impl Edited<'_> {
    /// The map that has a parameter in this file, and its place there.
    fn home(&self, index: usize) -> (&'static str, usize) {
        match (&self.own.parent, param_place(self.own, &self.ability.params[index].0)) {
            (None, _) => ("params", index),
            (_, Some(place)) => ("params", place),
            (_, None) => ("inherited", index),
        }
    }

    /// Puts the form at a row's formula, and in its scope.
    fn at_row(&mut self, form: &mut Form<'_>, row: Row, inside: impl FnOnce(&mut Self, &mut Form<'_>)) {
        let scope = ability::scope(form, &self.ability);
        match row {
            Row::Param(index) => {
                let (map, place) = self.home(index);
                let scope = Scope::of_param(&scope.vars, index.min(scope.vars.len()));
                form.within(scope, |form| form.at(map, |form| form.at(place, |form| inside(self, form))));
            }
            Row::Cost(index) => form.within(ability::cost_scope(&scope), |form| {
                form.at("cost", |form| form.at(index, |form| form.at("amount", |form| inside(self, form))));
            }),
            Row::Cooldown => form.within(scope, |form| {
                let field = self.ability.cooldown.as_ref().map_or("seconds", |cooldown| cooldown.length().0);
                form.at("cooldown", |form| form.at(field, |form| inside(self, form)));
            }),
            Row::Range => form.within(scope, |form| form.at("range", |form| inside(self, form))),
            Row::Charges => form.within(ability::charges_scope(&scope), |form| {
                form.at("cooldown", |form| form.at("charges", |form| inside(self, form)));
            }),
        }
    }
}

impl Sheet {
    pub(super) fn grid(&mut self, ui: &mut Ui, form: &mut Form<'_>, own: &mut Ability) {
        let parent = ability_parent::parent(form, own);
        let before = own.inheriting(&parent);
        let columns = ranks::columns(&before);
        let fixed = NAME_WIDTH + ROW + columns as f32 * (CELL_WIDTH + SPACING) + 4.0 * SPACING;
        let formula_width = (ui.available_width() - fixed).clamp(88.0, 420.0);
        let (ability, parent) = (before.clone(), &parent);
        let mut edited = Edited { ability, own, parent, columns, formula_width, pasted: None, removed: None };

        heading(ui, form, &mut edited.ability);
        let mut rows = ranks::rows(&before);
        // A range of 0 has no row, but one that is being typed passes through 0.
        if self.had_range && !rows.contains(&Row::Range) && ui.memory(|memory| memory.focused().is_some()) {
            rows.push(Row::Range);
        }
        self.had_range = rows.contains(&Row::Range);
        if rows.is_empty() {
            ui.weak("Name the ability's numbers here, or paste named rows from a spreadsheet.");
        } else {
            ScrollArea::horizontal().id_salt("ranks").show(ui, |ui| {
                Grid::new(("ranks", form.file.path())).spacing([SPACING; 2]).min_col_width(0.0).show(
                    ui,
                    |ui| {
                        titles(ui, columns);
                        rows.iter().for_each(|row| self.row(ui, form, &mut edited, *row));
                    },
                );
            });
        }
        self.additions(ui, form, &mut edited.ability);
        if ui.memory(|memory| memory.focused().is_none()) && ui.rect_contains_pointer(ui.clip_rect()) {
            edited.pasted = edited.pasted.or_else(|| Some((None, take_cells(ui)?)));
        }
        let Edited { mut ability, pasted, removed, .. } = edited;
        if let Some((at, text)) = pasted {
            self.refusal = ranks::paste(&mut ability, at, &text).err();
        }
        match removed {
            Some(Row::Cost(index)) => drop(ability.cost.remove(index)),
            Some(Row::Cooldown) => ability.cooldown = None,
            Some(Row::Range) => (ability.range, self.had_range) = (Formula::default(), false),
            _ => {}
        }
        ability_parent::keep_changes(own, &before, ability);
        if let Some(Row::Param(index)) = removed {
            let place =
                if own.parent.is_some() { param_place(own, &before.params[index].0) } else { Some(index) };
            place.into_iter().for_each(|place| drop(own.params.remove(place)));
        }
        self.refusal
            .take_if(|why| banner(ui, palette(ui).of_problem(false), &capitalised(why), Some("Dismiss")));
        for field in ["max_level", "params", "cost", "cooldown", "range"] {
            form.at(field, |form| form.tell_problems(ui));
        }
    }

    fn row(&mut self, ui: &mut Ui, form: &mut Form<'_>, edited: &mut Edited<'_>, row: Row) {
        let name = row.name(&edited.ability);
        cell(ui, NAME_WIDTH, |ui| self.name(ui, form, edited, row, &name));
        let entries = ranks::entries(row.formula(&edited.ability), edited.columns);
        // For a cost, the runtime gives the sum of the costs on one attribute.
        let values: Vec<_> =
            (1..=edited.columns).map(|rank| self.reader.value(form, &name, rank as u32)).collect();
        edited.at_row(form, row, |edited, form| {
            formula(ui, form, edited, row);
            for (place, value) in values.iter().enumerate() {
                let Some(entries) = &entries else {
                    evaluated(ui, &name, place, *value);
                    continue;
                };
                form.at("rank", |form| {
                    form.at(place, |form| {
                        if let Some(text) = paste_here(ui, form) {
                            edited.pasted = Some((Some((row, place)), text));
                        }
                        if let Some(typed) = form.cell(ui, entries[place].text(), CELL_WIDTH) {
                            self.refusal = ranks::type_in(&mut edited.ability, row, place, &typed).err();
                        }
                    });
                });
            }
        });
        self.menu(ui, form, edited, row, &name);
        ui.end_row();
        let differs =
            |(entry, value): (&Formula, &Option<f64>)| value.is_some() && entry.as_number() != *value;
        if entries.is_some_and(|entries| entries.iter().zip(&values).any(differs)) {
            ui.label("");
            ui.label("");
            values.iter().enumerate().for_each(|(place, value)| evaluated(ui, &name, place, *value));
            ui.end_row();
        }
    }

    fn name(&mut self, ui: &mut Ui, form: &mut Form<'_>, edited: &mut Edited<'_>, row: Row, name: &str) {
        let Row::Param(index) = row else {
            ui.add_space(6.0);
            ui.add(Label::new(name).truncate());
            let own_clock = form.names().ability_clock(&edited.ability);
            if let (Row::Cooldown, Some(cooldown)) = (row, &mut edited.ability.cooldown) {
                clocks::cooldown_menu(form, ui, cooldown, own_clock);
            }
            return;
        };
        let (map, place) = edited.home(index);
        let field = |form: &mut Form<'_>| {
            // A new grid is first measured unseen, when nothing in it can hold the focus.
            if !ui.is_sizing_pass() && self.must_name.take_if(|new| *new == row).is_some() {
                ui.memory_mut(|memory| memory.request_focus(form.id()));
            }
            if let Some(text) = paste_here(ui, form) {
                edited.pasted = Some((Some((row, 0)), text));
            }
            if map == "inherited" {
                ui.visuals_mut().override_text_color = Some(palette(ui).weak);
            }
            form.declared_name(ui, name, NAME_WIDTH)
        };
        if let Some(new) = form.at(map, |form| form.at(Segment::Key(place), field)) {
            form.edits.push(Edit::RenameParam {
                ability: form.file.name().to_owned(),
                old: name.to_owned(),
                new,
            });
        }
    }

    fn menu(&mut self, ui: &mut Ui, form: &mut Form<'_>, edited: &mut Edited<'_>, row: Row, name: &str) {
        let button = icon_button(ui, icons::DOTS_THREE_VERTICAL, &format!("Options of {name}"));
        Popup::menu(&button).show(|ui| {
            if ui.button("Add a talent for this").clicked() {
                self.reader.add_talent(form, name, row.tuned(&edited.ability));
            }
            let removal = match row {
                Row::Param(_) if param_place(edited.own, name).is_none() => None,
                Row::Param(_) if param_place(edited.parent, name).is_some() => {
                    Some("Take the parent's again")
                }
                Row::Charges => None,
                _ => Some("Remove"),
            };
            if removal.is_some_and(|label| ui.button(label).clicked()) {
                edited.removed = Some(row);
            }
        });
    }

    fn additions(&mut self, ui: &mut Ui, form: &mut Form<'_>, ability: &mut Ability) {
        ui.horizontal_wrapped(|ui| {
            if add_button(ui, "Parameter").named("Add a parameter").clicked() {
                let variables = ability.graph.variables.iter().map(|variable| &variable.name);
                let taken: Vec<_> = ability.params.iter().map(|(name, _)| name).chain(variables).collect();
                let name = free_name("new_parameter", &taken);
                self.must_name = Some(Row::Param(ability.params.len()));
                ability.params.push((name, 10.0.into()));
            }
            if let Some(attribute) =
                form.at("costs", |form| form.pick_to_add(ui, NameKind::Attribute, "Cost"))
            {
                ability.cost.push(Cost { attribute, amount: 10.0.into(), ..Cost::default() });
            }
            if ability.cooldown.is_none() && add_button(ui, "Cooldown").named("Add a cooldown").clicked() {
                ability.cooldown = Some(Cooldown::default());
            }
            if !self.had_range && add_button(ui, "Range").named("Add a range").clicked() {
                ability.range = 10.0.into();
            }
        });
    }
}

fn heading(ui: &mut Ui, form: &mut Form<'_>, ability: &mut Ability) {
    ui.horizontal(|ui| {
        ui.label(bold("Numbers by rank"));
        ui.add_space(12.0);
        form.at("max_level", |form| {
            let columns = ranks::columns(ability);
            let fresh = || if columns > 1 { columns as f64 } else { 5.0 };
            Form::helped(
                form.switch(ui, "Highest rank", &mut ability.max_level, fresh),
                "Ability",
                "max_level",
            );
            ability.max_level.iter_mut().for_each(|most| form.whole_number(ui, most, 1.0));
        });
        let copy = icon_button(ui, icons::COPY, "Copy the grid for a spreadsheet");
        if copy.clicked() {
            ui.ctx().copy_text(ranks::copy(ability));
        }
    });
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout([width, ROW].into(), Layout::left_to_right(Align::Center), |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

fn titles(ui: &mut Ui, columns: usize) {
    let ranks = (1..=columns).map(|rank| format!("Rank {rank}"));
    for title in ["Name".to_owned(), "Formula".to_owned()].into_iter().chain(ranks) {
        ui.add(Label::new(RichText::new(title).size(12.0).weak()).extend());
    }
    ui.end_row();
}

fn formula(ui: &mut Ui, form: &mut Form<'_>, edited: &mut Edited<'_>, row: Row) {
    let before = row.formula(&edited.ability).clone();
    let (mut formula, id) = (Some(before.clone()), form.id().with("formula"));
    cell(ui, edited.formula_width, |ui| {
        form.optional_formula(ui, &mut formula, "", Some(edited.formula_width))
    });
    // As in a spreadsheet, typing replaces a cell that Tab led to.
    let has_gained_focus = ui.memory(|memory| memory.has_focus(id) && !memory.had_focus_last_frame(id));
    if has_gained_focus && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
        select_all(ui.ctx(), id, before.text());
    }
    let formula = formula.unwrap_or_else(|| Formula::new(""));
    if formula != before {
        row.set(&mut edited.ability, formula);
    }
}

fn evaluated(ui: &mut Ui, name: &str, place: usize, value: Option<f64>) {
    let text = value.map_or_else(|| "?".to_owned(), number);
    let label =
        Label::new(RichText::new(format!("= {text}")).size(12.0).color(palette(ui).scenario)).extend();
    ui.add(label)
        .named(format!("{name} at rank {} is {text}", place + 1))
        .on_hover_text("What it comes to for the tooltip's actor and talents");
}
