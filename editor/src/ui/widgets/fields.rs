//! Fields for plain values.

use std::fmt::Debug;

use egui::{Button, Key, Popup, Response, TextEdit, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{NameKind, Pairs};
use gasworks_schemas::path::{FieldPath, Segment};

use super::find_usages_item;
use super::number::{MAX_WHOLE, NumberBox};
use super::{Form, GrowingBox, Named, dropdown, icon_button, number_box, text_box};
use crate::analysis::usages::Subject;
use crate::document::Edit;
use crate::ui::theme::{ROW, icons};

pub(super) const NUMBER_WIDTH: f32 = 60.0;

/// A variant's name, as files and the help spell it.
fn keyword(value: &impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

impl Form<'_> {
    pub fn number(&mut self, ui: &mut Ui, value: &mut f64) {
        self.number_as(ui, number_box(value));
    }

    pub fn number_as(&mut self, ui: &mut Ui, field: NumberBox<'_>) -> Response {
        let response = ui.add_sized([NUMBER_WIDTH, ROW], field);
        self.offer_sweep(&response, None);
        self.mark(ui, response)
    }

    pub(super) fn offer_sweep(&mut self, field: &egui::Response, value: Option<f64>) {
        field.context_menu(|ui| {
            if ui.button("Sweep this").clicked() {
                self.commands.push(crate::ui::Command::Sweep(
                    self.file.path().to_owned(),
                    self.path().clone(),
                    value,
                ));
            }
        });
    }

    /// A point, or the ends of a range.
    pub fn two_numbers(&mut self, ui: &mut Ui, (first, second): &mut (f64, f64)) {
        self.at(0, |form| form.number(ui, first));
        self.at(1, |form| form.number(ui, second));
    }

    pub fn whole_number<N: egui::emath::Numeric + Send + Sync>(
        &mut self,
        ui: &mut Ui,
        value: &mut N,
        least: N,
    ) {
        let mut shown = value.to_f64();
        let field = number_box(&mut shown).whole(least.to_f64(), N::MAX.to_f64());
        let response = ui.add_sized([NUMBER_WIDTH, ROW], field);
        self.mark(ui, response);
        // The widget works in floats, which cannot hold every seed, so one that it puts back is taken from here.
        let id = self.id().with("exact");
        if value.to_f64() > MAX_WHOLE {
            ui.data_mut(|data| data.insert_temp(id, *value));
        }
        if shown != value.to_f64() {
            let exact = ui.data(|data| data.get_temp::<N>(id)).filter(|exact| exact.to_f64() == shown);
            *value = exact.unwrap_or(N::from_f64(shown.round()));
        }
    }

    pub fn check_box(
        &mut self,
        ui: &mut Ui,
        (topic, field): (&str, &'static str),
        label: &str,
        value: &mut bool,
    ) {
        let response = ui.checkbox(value, label);
        Self::helped(self.at(field, |form| form.mark(ui, response)), topic, field);
    }

    /// A check box for a value that can be left out. Switching it off and on again brings the old value back.
    pub fn switch<T: Clone + Send + Sync + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: &mut Option<T>,
        fresh: impl FnOnce() -> T,
    ) -> Response {
        let (mut is_on, id) = (value.is_some(), self.id().with("kept"));
        let response = ui.checkbox(&mut is_on, label).named(format!("Use {}", self.spoken()));
        if response.changed() {
            match value.take() {
                Some(old) => ui.data_mut(|data| {
                    data.insert_temp(id, old);
                }),
                None => *value = Some(ui.data(|data| data.get_temp(id)).unwrap_or_else(fresh)),
            }
        }
        response
    }

    /// One of an enum's variants, from a menu. Going back to a variant brings back what it held.
    pub fn choice<T: Clone + Debug + Send + Sync + 'static>(
        &mut self,
        ui: &mut Ui,
        topic: &str,
        value: &mut T,
        options: &[(T, &str)],
        width: f32,
    ) {
        let (current, id) = (keyword(value), self.id());
        let label = options
            .iter()
            .find(|(option, _)| keyword(option) == current)
            .map_or(current.as_str(), |(_, label)| label);
        let button = dropdown(ui, None, label, width);
        let button = Self::helped(self.mark(ui, button), topic, &current);
        Popup::menu(&button).show(|ui| {
            for (option, label) in options {
                let name = keyword(option);
                if Self::helped(ui.add(Button::selectable(name == current, *label)), topic, &name).clicked()
                    && name != current
                {
                    let kept =
                        ui.data(|data| data.get_temp(id.with(&name))).unwrap_or_else(|| option.clone());
                    ui.data_mut(|data| data.insert_temp(id.with(&current), std::mem::replace(value, kept)));
                }
            }
        });
    }

    /// Like [`Self::choice`] for plain values, where choosing `unset` leaves the field out.
    pub fn optional_choice<T: Copy + PartialEq + Debug>(
        &mut self,
        ui: &mut Ui,
        topic: &str,
        value: &mut Option<T>,
        unset: &str,
        options: &[(T, &str)],
    ) {
        let label =
            options.iter().find(|(option, _)| Some(*option) == *value).map_or(unset, |(_, label)| label);
        let button = dropdown(ui, None, label, 0.0);
        Popup::menu(&self.mark(ui, button)).show(|ui| {
            ui.selectable_value(value, None, unset);
            for (option, label) in options {
                Self::helped(ui.selectable_value(value, Some(*option), *label), topic, &keyword(option));
            }
        });
    }

    /// One of some names, from a menu.
    pub fn one_of(&mut self, ui: &mut Ui, value: &mut String, options: &[String]) {
        let button = dropdown(ui, None, value.as_str(), 0.0);
        Popup::menu(&self.mark(ui, button)).show(|ui| {
            if options.is_empty() {
                ui.weak("There are none yet");
            }
            options.iter().for_each(|option| {
                drop(ui.selectable_value(value, option.clone(), option).named(format!("Choose {option}")))
            });
        });
    }

    /// Like [`Self::one_of`], where choosing `unset` leaves the field out.
    pub fn optional_one_of(
        &mut self,
        ui: &mut Ui,
        value: &mut Option<String>,
        unset: &str,
        options: &[String],
    ) {
        let before = value.clone().unwrap_or_else(|| unset.to_owned());
        let mut chosen = before.clone();
        self.one_of(ui, &mut chosen, &[&[unset.to_owned()], options].concat());
        if chosen != before {
            *value = Some(chosen).filter(|chosen| chosen != unset);
        }
    }

    pub fn text(&mut self, ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) {
        let response = ui.add_sized([width, ROW], text_box(text).id(self.id()).hint_text(hint));
        self.mark(ui, response);
    }

    pub fn description(&mut self, ui: &mut Ui, text: &mut String) {
        let field =
            TextEdit::multiline(text).desired_rows(1).desired_width(f32::INFINITY).frame(egui::Frame::NONE);
        let response = ui.add(
            field
                .id(self.id().with("description"))
                .text_color(ui.visuals().weak_text_color())
                .hint_text("Add a description…"),
        );
        self.at("description", |form| form.mark(ui, response));
    }

    /// A name that other things use. It changes only when typing ends, since each change renames them all.
    pub fn declared_name(&mut self, ui: &mut Ui, name: &str, width: f32) -> Option<String> {
        self.text_when_done(ui, name, |ui, id, typed| ui.add_sized([width, ROW], text_box(typed).id(id)))
    }

    /// A cell of a grid, which grows while it is typed in. It changes only when typing ends.
    pub fn cell(&mut self, ui: &mut Ui, text: &str, width: f32) -> Option<String> {
        self.text_when_done(ui, text, |ui, id, typed| GrowingBox::new(id, width).show(ui, typed))
    }

    fn text_when_done(
        &mut self,
        ui: &mut Ui,
        name: &str,
        field: impl FnOnce(&mut Ui, egui::Id, &mut String) -> Response,
    ) -> Option<String> {
        let id = self.id();
        // Text left behind when the field was hidden must not rename whatever has this place later.
        let pass = ui.ctx().cumulative_pass_nr();
        let kept = ui.data(|data| data.get_temp::<(String, u64)>(id));
        let kept = kept.filter(|(_, typed_in)| typed_in + 1 >= pass).map(|(typed, _)| typed);
        let mut typed = kept.clone().unwrap_or_else(|| name.to_owned());
        let response = field(ui, id, &mut typed);
        if let subject @ Subject::Name(..) = Subject::holding(self.file, self.path())
            && self.path().segments().len() <= 3
        {
            response.context_menu(|ui| find_usages_item(ui, || subject, &mut self.commands));
        }
        self.mark(ui, response);
        if ui.memory(|memory| memory.has_focus(id)) {
            if kept.is_none() {
                super::select_all(ui.ctx(), id, &typed);
            }
            ui.data_mut(|data| data.insert_temp(id, (typed, pass)));
            return None;
        }
        ui.data_mut(|data| data.remove::<(String, u64)>(id));
        kept.map(|_| typed.trim().to_owned())
            .filter(|typed| typed != name && !ui.input(|input| input.key_pressed(Key::Escape)))
    }

    /// Ends the typing in a [`Self::declared_name`], and forgets what was typed.
    pub fn abandon_name(&self, ui: &Ui) {
        ui.memory_mut(|memory| memory.surrender_focus(self.id()));
        ui.data_mut(|data| data.remove::<(String, u64)>(self.id()));
    }

    /// A name that other files use, which `rename` changes from old to new in all of them.
    pub fn used_name(&mut self, ui: &mut Ui, name: &mut String, rename: impl FnOnce(String, String) -> Edit) {
        // A map's key has its problems at the entry.
        let is_here = |field: &FieldPath| {
            field == self.path()
                || matches!(
                    (field.segments().split_last(), self.path().segments()),
                    (Some((Segment::Key(key), map)), [list @ .., Segment::Index(index), _]) if key == index && map == list
                )
        };
        let has_problem =
            self.document.checked().in_file(self.file.path()).iter().any(|problem| is_here(problem.field()));
        match self.declared_name(ui, name, 180.0) {
            // A name that repeats another has no uses of its own.
            Some(new) if has_problem => *name = new,
            Some(new) => self.edits.push(rename(name.clone(), new)),
            None => {}
        }
    }

    /// A name that lasts for the part of this asset below `within`. One that is `taken` is not merged with it.
    pub fn local_name(&mut self, ui: &mut Ui, name: &mut String, within: &FieldPath, taken: &[String]) {
        let Some(new) = self.declared_name(ui, name, 120.0) else { return };
        if taken.iter().any(|other| other != name && gasworks_schemas::names::same_name(other, &new))
            || new.is_empty()
        {
            *name = new;
        } else {
            self.renamed_local = Some((within.clone(), name.clone(), new));
        }
    }

    /// A map from picked names to values, a line for each.
    pub fn pairs<V>(
        &mut self,
        ui: &mut Ui,
        kind: NameKind,
        pairs: &mut Pairs<V>,
        label: &str,
        fresh: impl FnOnce(&str) -> V,
        value: impl Fn(&mut Self, &mut Ui, &mut V),
    ) {
        let mut removed = None;
        for (index, (name, entry)) in pairs.iter_mut().enumerate() {
            ui.horizontal_wrapped(|ui| {
                if icon_button(ui, icons::X, &format!("Remove {name} from {}", self.spoken())).clicked() {
                    removed = Some(index);
                }
                self.at(Segment::Key(index), |form| form.name(ui, kind, name));
                self.at(index, |form| value(form, ui, entry));
            });
        }
        removed.into_iter().for_each(|index| drop(pairs.remove(index)));
        if let Some(name) = self.pick_to_add(ui, kind, label) {
            let value = fresh(&name);
            pairs.push((name, value));
        }
    }

    pub fn formulas_by(&mut self, ui: &mut Ui, kind: NameKind, pairs: &mut Pairs<Formula>, label: &str) {
        self.pairs(ui, kind, pairs, label, |_| Formula::from(1.0), Self::magnitude);
    }
}
