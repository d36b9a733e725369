//! A crib sheet of keys and formulas.

use egui::{RichText, Ui};
use gasworks_schemas::formula::FUNCTIONS;

use crate::ui::theme::{GAP, bold, palette};
use crate::ui::widgets::column;

const BASICS: [(&str, &str); 5] = [
    (
        "target.Health, source.Power",
        "An actor's attribute. Attribute sets say self, and scenarios use their actors' names.",
    ),
    ("level, stacks, duration, elapsed", "What an effect knows about itself."),
    ("context.critical", "One of the project's context fields."),
    ("+ - * / % ^", "Arithmetic."),
    ("== != < <= > >= and or not", "Conditions. True is 1 and false is 0."),
];

const KEYS: [(&str, &str); 7] = [
    ("Space", "Play or pause."),
    ("1 to 9, and 0", "Press, hold and release the caster's abilities."),
    ("Enter and Esc", "Confirm or decline what an ability is waiting for."),
    ("F10", "Go on to the next node that a graph runs, and pause there."),
    (", and .", "Step to the previous or next event."),
    ("Ctrl + wheel", "Zoom the timeline. Shift + wheel pans it."),
    ("Tab", "Accept a suggestion in a formula."),
];

pub(super) fn show(ui: &mut Ui) {
    let formulas: Vec<(&str, &str)> = BASICS
        .into_iter()
        .chain(FUNCTIONS.iter().map(|function| (function.signature, function.help)))
        .collect();
    let height = ui.ctx().content_rect().height() - 260.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (title, rows) in [("Keys", &KEYS[..]), ("Formulas", &formulas)] {
            ui.label(bold(title));
            for (what, meaning) in rows {
                ui.horizontal_top(|ui| {
                    column(ui, 270.0, |ui| {
                        ui.label(RichText::new(*what).monospace().color(palette(ui).accent))
                    });
                    ui.add(egui::Label::new(meaning.replace('`', "")).wrap());
                });
            }
            ui.add_space(GAP);
        }
    });
}
