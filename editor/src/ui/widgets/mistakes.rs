//! What is wrong with typed text, told under its box, with an offer to create what it names and the project lacks.

use egui::{Button, Label, Popup, Response, RichText, Sense, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{Mentioned, Scope};
use gasworks_schemas::names::{Names, name_problem};

use super::Named;
use crate::describe::words::capitalised;
use crate::document::Edit;
use crate::ui::theme::{icon, icons, palette};

pub(super) const POPUP_WIDTH: f32 = 340.0;
const MAX_TOLD: usize = 3;

/// A name that the project lacks, and could have.
#[derive(Clone, PartialEq)]
pub struct Missing {
    kind: NameKind,
    name: String,
}

impl Missing {
    pub fn of(names: &Names, kind: NameKind, name: &str) -> Option<Self> {
        let is_missing = names.find(kind, name).is_err() && name_problem(Some(kind), name).is_none();
        is_missing.then(|| Self { kind, name: name.to_owned() })
    }

    /// Its tags and curves.
    pub fn in_formula(names: &Names, formula: &Formula, scope: &Scope) -> Vec<Self> {
        let mut found = Vec::new();
        for mention in formula.mentions(scope) {
            if let Mentioned::Project(kind @ (NameKind::Tag | NameKind::Curve)) = mention.what
                && let Some(missing) = Self::of(names, kind, &mention.name)
                && !found.contains(&missing)
            {
                found.push(missing);
            }
        }
        found
    }

    /// `home` is the file that names it.
    pub fn creation(&self, home: &str) -> Edit {
        Edit::Declare { kind: self.kind, name: self.name.clone(), home: home.to_owned() }
    }

    pub(super) fn button(&self, ui: &mut Ui, sense: Sense) -> Response {
        let label = format!("Create the {} “{}”", self.kind.noun(), self.name);
        let plus = icon(icons::PLUS).color(palette(ui).accent);
        ui.add(Button::new((plus, label.as_str())).sense(sense).truncate()).named(label)
    }
}

#[derive(Default)]
pub struct Mistakes {
    /// Each a cause, and what to do.
    pub messages: Vec<String>,
    pub missing: Vec<Missing>,
}

impl Mistakes {
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.missing.is_empty()
    }

    /// Gives what the user chose to create.
    pub fn show_under(&self, field: &Response) -> Option<&Missing> {
        let popup = Popup::from_response(field).id(field.id.with("mistakes")).gap(2.0).open(!self.is_empty());
        let chosen = popup.show(|ui| {
            ui.set_width(POPUP_WIDTH);
            self.show(ui)
        });
        chosen?.inner
    }

    pub(super) fn show(&self, ui: &mut Ui) -> Option<&Missing> {
        for message in self.messages.iter().take(MAX_TOLD) {
            problem_line(ui, true, message);
        }
        let mut chosen = None;
        for missing in &self.missing {
            // Tab must go on to the next field, and not to a button that goes when the typing ends.
            if missing.button(ui, Sense::CLICK).clicked() {
                chosen = Some(missing);
            }
        }
        chosen
    }
}

pub fn problem_line(ui: &mut Ui, is_error: bool, words: &str) {
    let (glyph, colour) = palette(ui).of_problem(is_error);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal_top(|ui| {
            ui.add(Label::new(icon(glyph).color(colour)).selectable(false));
            let words = RichText::new(capitalised(words)).size(12.0).color(colour);
            ui.add(Label::new(words).wrap().selectable(false));
        });
    });
}
