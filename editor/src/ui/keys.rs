//! Names keys as the user's keyboard does. Every text that names Ctrl or Alt passes through here.

use egui::{Key, KeyboardShortcut, ModifierNames, Modifiers, Ui};

/// In words on a Mac too, as the help and the manual have them, where egui would use symbols.
pub fn shortcut(ui: &Ui, modifiers: Modifiers, key: Key) -> String {
    KeyboardShortcut::new(modifiers, key).format(&ModifierNames::NAMES, ui.ctx().os().is_mac())
}

/// One of the editor's own texts, which are written for a PC's keyboard.
pub fn spelt(ui: &Ui, text: &str) -> String {
    let ModifierNames { ctrl, alt, mac_cmd, mac_alt, .. } = ModifierNames::NAMES;
    if !ui.ctx().os().is_mac() {
        return text.to_owned();
    }
    let is_gap = |c: char| !c.is_alphanumeric();
    let spell = |piece: &str| match piece.trim_end_matches(is_gap) {
        word if word == ctrl => piece.replace(ctrl, mac_cmd),
        word if word == alt => piece.replace(alt, mac_alt),
        _ => piece.to_owned(),
    };
    text.split_inclusive(is_gap).map(spell).collect()
}
