//! The row of the open assets' tabs, and the list of them all for when they do not fit.

use egui::{Button, Rect, RichText, ScrollArea, Ui};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::AssetKind;

use crate::document::Document;
use crate::ui::Command;
use crate::ui::theme::{icon, icons, palette};
use crate::ui::widgets::{Candidate, Named, Search, icon_button, list_popup};

fn name(file: &AssetFile) -> &str {
    if file.kind() == AssetKind::Settings { "Settings" } else { file.name() }
}

/// `shows_active` scrolls the active tab into view.
pub(super) fn strip(
    ui: &mut Ui,
    document: &Document,
    files: &[&AssetFile],
    active: &str,
    shows_active: bool,
    commands: &mut Vec<Command>,
) {
    // So that a plain wheel scrolls it.
    ui.style_mut().always_scroll_the_only_direction = true;
    let area =
        ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for file in files {
            let is_active = file.path() == active;
            let rect = tab(ui, document, file, is_active, commands);
            if is_active && shows_active {
                ui.scroll_to_rect(rect, None);
            }
        }
    });
}

pub(super) fn list(ui: &mut Ui, files: &[&AssetFile], active: &str, commands: &mut Vec<Command>) {
    let button = Button::new((
        RichText::new(files.len().to_string()).weak(),
        icon(icons::CARET_DOWN).size(10.0).weak(),
    ));
    let button =
        ui.add(button.gap(3.0).frame_when_inactive(false)).named("All tabs").on_hover_text("All tabs");
    list_popup(&button).show(|ui| {
        ui.set_width(320.0);
        let candidates: Vec<Candidate<'_>> = files
            .iter()
            .map(|file| Candidate {
                text: name(file),
                note: file.folder(),
                icon: palette(ui).of_asset(file.kind()),
            })
            .collect();
        if let Some(index) = Search::new(button.id, &candidates).show(ui).and_then(|found| found.existing()) {
            commands.push(Command::show(files[index].path()));
            ui.close();
        }
        ui.separator();
        if ui.button("Close others").clicked() {
            commands.push(Command::CloseOtherTabs(active.to_owned()));
            ui.close();
        }
    });
}

fn tab(
    ui: &mut Ui,
    document: &Document,
    file: &AssetFile,
    is_active: bool,
    commands: &mut Vec<Command>,
) -> Rect {
    let (glyph, colour) = palette(ui).of_asset(file.kind());
    let name = name(file);
    let text = RichText::new(format!("{name}{}", if document.is_unsaved(file.path()) { " •" } else { "" }));
    let button = Button::new((icon(glyph).color(colour), if is_active { text } else { text.weak() }))
        .frame_when_inactive(is_active);
    let response = ui
        .add(button.wrap_mode(egui::TextWrapMode::Extend))
        .named(format!("{name} tab"))
        .on_hover_text(file.path());
    response.context_menu(|ui| {
        if ui.button("Close").clicked() {
            commands.push(Command::CloseTab(file.path().to_owned()));
        }
        if ui.button("Close others").clicked() {
            commands.push(Command::CloseOtherTabs(file.path().to_owned()));
        }
    });
    let close = is_active.then(|| icon_button(ui, icons::X, &format!("Close {name}")));
    if response.middle_clicked() || close.as_ref().is_some_and(egui::Response::clicked) {
        commands.push(Command::CloseTab(file.path().to_owned()));
    } else if response.clicked() {
        commands.push(Command::show(file.path()));
    }
    close.map_or(response.rect, |close| close.rect.union(response.rect))
}
