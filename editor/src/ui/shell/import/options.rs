//! The command line's options, each shown only where it applies.

use egui::{Button, Popup, ScrollArea, Ui};
use gasworks_import::{Decimal, ENCODINGS, Format, Import, Kind, Levels, Options};

use super::encodings;
use crate::ui::theme::ROW;
use crate::ui::widgets::{Named, column, dropdown, text_box};

const WIDTH: f32 = 150.0;

pub const DECIMALS: [(Decimal, &str); 2] =
    [(Decimal::Point, "Point: 1,234.5"), (Decimal::Comma, "Comma: 1.234,5")];
pub const LEVELS: [(Levels, &str); 2] =
    [(Levels::Across, "Across the header"), (Levels::Down, "Down a column")];

pub fn sheets(import: &Import) -> &[String] {
    if let Format::Workbook { sheets, .. } = &import.format { sheets } else { &[] }
}

pub fn show(ui: &mut Ui, options: &mut Options, import: &Import) {
    let before = options.clone();
    ui.horizontal_top(|ui| {
        let kinds = [(Kind::Tags, "Tags"), (Kind::Curves, "Curves"), (Kind::Attributes, "Attributes")];
        let found = kinds.iter().find(|(kind, _)| import.kind == Some(*kind)).map(|(_, word)| *word);
        choose(ui, "Import as", &mut options.kind, found, kinds);
        match &import.format {
            Format::Workbook { sheets, sheet } => {
                let names = sheets.iter().map(|sheet| (sheet.clone(), sheet));
                choose(ui, "Sheet", &mut options.sheet, sheet.as_deref(), names);
            }
            Format::Text(found) => {
                let encodings =
                    ENCODINGS.map(|(encoding, script)| (encoding, encodings::name(encoding, script)));
                choose(ui, "Encoding", &mut options.encoding, Some(found.name()), encodings);
            }
            Format::Unknown => {}
        }
        if matches!(import.kind, Some(Kind::Curves | Kind::Attributes)) {
            choose(ui, "Decimal mark", &mut options.decimal, None, DECIMALS);
        }
        match import.kind {
            Some(Kind::Curves) => {
                choose(ui, "Levels", &mut options.levels, None, LEVELS);
            }
            Some(Kind::Attributes) => {
                name(ui, "Set", &mut options.set, "automatic", "The set of the attributes that name none.");
                let help =
                    "Puts a metadata table's base values in this actor template, and not in their sets.";
                name(ui, "Template", &mut options.template, "none", help);
            }
            _ => return,
        }
        text(
            ui,
            "Name prefix",
            &mut options.prefix,
            "none",
            "Goes before each curve's or actor's name, such as Ranger.",
        );
    });
    // Answers to the import's questions stay in view, so that they can be taken back.
    for (answer, words) in [
        (&mut options.replace, "Replace values that did not come from this file"),
        (&mut options.first_levels, "Short rows have the values of the first levels"),
    ] {
        if *answer {
            ui.checkbox(answer, words);
        }
    }
    if *options != before {
        ui.ctx().request_repaint();
    }
}

/// `found` is what the import worked out while nothing is chosen.
fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Option<T>,
    found: Option<&str>,
    choices: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) {
    let choices: Vec<_> = choices.into_iter().collect();
    let current =
        choices.iter().find(|(value, _)| chosen.as_ref() == Some(value)).map(|(_, words)| words.as_ref());
    let face = current.or(found).unwrap_or("Automatic").to_owned();
    let button = column(ui, WIDTH, |ui| {
        ui.weak(label);
        dropdown(ui, None, face, WIDTH).named(label)
    });
    Popup::menu(&button).show(|ui| {
        ScrollArea::vertical().max_height(20.0 * ROW).show(ui, |ui| {
            if ui.add(Button::selectable(chosen.is_none(), "Automatic")).clicked() {
                *chosen = None;
            }
            for (value, words) in choices {
                if ui.add(Button::selectable(chosen.as_ref() == Some(&value), words.as_ref())).clicked() {
                    *chosen = Some(value);
                }
            }
        });
    });
}

fn text(ui: &mut Ui, label: &str, value: &mut String, hint: &str, help: &str) {
    column(ui, WIDTH, |ui| {
        ui.weak(label);
        ui.add_sized([WIDTH, ROW], text_box(value).hint_text(hint)).named(label).on_hover_text(help);
    });
}

fn name(ui: &mut Ui, label: &str, value: &mut Option<String>, hint: &str, help: &str) {
    let mut typed = value.take().unwrap_or_default();
    text(ui, label, &mut typed, hint, help);
    *value = Some(typed).filter(|typed| !typed.is_empty());
}
