//! Menu items that several panes offer.

use egui::{Button, Ui};
use gasworks_schemas::assets::{Asset, AssetKind};

use super::Named;
use crate::analysis::usages::Subject;
use crate::describe::words::capitalised;
use crate::ui::command::{Ask, Command};
use crate::ui::keys::spelt;
use crate::ui::theme::{icon, icons, palette};

/// One menu item for the recipes, and one for each kind of asset.
pub fn new_asset_items(ui: &mut Ui, folder: &str, commands: &mut Vec<Command>) {
    let from_recipe = (icon(icons::BOOK_OPEN).color(palette(ui).accent), "From recipe…");
    if ui.button(from_recipe).named("From recipe").clicked() {
        commands.push(Command::Ask(Ask::Recipes));
    }
    for kind in AssetKind::NAMED {
        let ((glyph, colour), label) = (palette(ui).of_asset(*kind), capitalised(kind.noun()));
        if ui.button((icon(glyph).color(colour), label)).named(format!("New {}", kind.noun())).clicked() {
            commands.push(Command::Ask(Ask::create(Asset::blank(*kind), folder, "")));
        }
    }
}

/// The entry of a context menu.
pub fn find_usages_item(ui: &mut Ui, subject: impl FnOnce() -> Subject, commands: &mut Vec<Command>) {
    commands.extend(ui.button("Find usages").clicked().then(|| Command::FindUsages(Some(subject()))));
}

/// An entry that shows its keys. Says whether it was clicked.
pub fn keyed_item(ui: &mut Ui, label: &str, keys: &str) -> bool {
    ui.add(Button::new(label).shortcut_text(spelt(ui, keys))).named(label).clicked()
}
