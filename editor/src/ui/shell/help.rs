//! A crib sheet of keys and formulas.

use egui::{RichText, Ui};
use gasworks_schemas::formula::FUNCTIONS;

use crate::ui::keys;
use crate::ui::theme::{GAP, bold, palette};
use crate::ui::widgets::column;

const BASICS: [(&str, &str); 8] = [
    (
        "target.Health, source.Power",
        "An actor's attribute. Attribute sets say self, and scenarios use their actors' names.",
    ),
    (
        "level, stacks, duration, elapsed",
        "What an effect knows about itself. Its vars go by their own names.",
    ),
    ("share", "In a partial last tick, how much of a period has passed. Otherwise 1."),
    ("amount", "In a reaction, how much is dealt or taken. Before the deed, Set can change it."),
    ("other.Health", "The other party in a reaction, or the actor that Nearby found."),
    ("context.critical", "One of the project's context fields."),
    ("+ - * / % ^", "Arithmetic."),
    ("== != < <= > >= and or not", "Conditions. True is 1 and false is 0."),
];

const KEYS: [(&str, &str); 11] = [
    ("Space", "Play or pause."),
    ("1 to 9, and 0", "Press, hold and release the caster's abilities."),
    ("W, A, S and D", "Walk the caster, while the pointer is on the stage."),
    ("Right-click the floor", "Walk there."),
    ("T", "End the caster's turn, in a project that counts turns."),
    ("F11", "Fill the window with the stage, or go back."),
    ("Enter and Esc", "Confirm or decline what an ability is waiting for."),
    ("F10", "Go on to the next node that a graph runs, and pause there."),
    (", and .", "Step to the previous or next event."),
    ("Ctrl + wheel", "Zoom the timeline. Shift + wheel pans it."),
    ("Tab", "Accept a suggestion in a formula."),
];

const STEP_KEYS: [(&str, &str); 2] = [
    ("Drag a step's handle", "Move it. Drop it on a list's “+ Step” to put it last there."),
    ("Click a step's handle", "Move it in or out, duplicate it, or wrap it in an If."),
];

const GRAPH_KEYS: [(&str, &str); 13] = [
    ("A, or right-click", "Add a node. Dropping a wire on empty space does so too."),
    ("Right-drag, or Alt + drag", "Pan. The wheel zooms."),
    ("Two fingers", "Pan, on a Mac's trackpad. A pinch zooms."),
    ("F or Home", "Zoom to fit."),
    ("L", "Lay out the graph."),
    ("C", "Put the selection in a comment frame."),
    ("Drag, Shift + click, Ctrl + A", "Select with a box, one more, or everything. Esc selects nothing."),
    ("Ctrl + X, C and V", "Cut, copy and paste nodes, also between graphs."),
    ("Ctrl + D", "Duplicate the selection."),
    ("Delete or Backspace", "Delete the selection."),
    ("Right-click a wire or a pin", "Remove the wire, or all of the pin's."),
    ("Double-click a Call", "Open its sub-graph."),
    ("F9", "Set or clear a breakpoint on the selected nodes."),
];

pub(super) fn show(ui: &mut Ui) {
    let formulas: Vec<(&str, &str)> = BASICS
        .into_iter()
        .chain(FUNCTIONS.iter().map(|function| (function.signature, function.help)))
        .collect();
    let height = ui.ctx().content_rect().height() - 260.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (title, rows) in
            [("Keys", &KEYS[..]), ("Steps", &STEP_KEYS), ("Graphs", &GRAPH_KEYS), ("Formulas", &formulas)]
        {
            ui.label(bold(title));
            for (what, meaning) in rows {
                ui.horizontal_top(|ui| {
                    column(ui, 270.0, |ui| {
                        ui.label(RichText::new(keys::spelt(ui, what)).monospace().color(palette(ui).accent))
                    });
                    ui.add(egui::Label::new(meaning.replace('`', "")).wrap());
                });
            }
            ui.add_space(GAP);
        }
    });
}
