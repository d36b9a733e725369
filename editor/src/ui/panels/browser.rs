//! The project's files, by folder.

use std::collections::HashSet;

use egui::{Popup, Response, ScrollArea, Sense, Ui};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::names::fold;
use gasworks_schemas::{AssetFile, Diagnostic};

use super::{Tabs, find_usages_item};
use crate::analysis::usages::Subject;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::shell::{Dialog, new_asset_items};
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{TreeRow, filter_box, icon_button, padded};

/// The path of a file that is being dragged.
struct Dragged(String);

enum Row<'a> {
    Folder(&'a str),
    File(&'a AssetFile),
}

#[derive(Default)]
pub struct Browser {
    filter: String,
    open: HashSet<String>,
}

/// `a`, then `a/b`, for `a/b`.
fn lineage(folder: &str) -> impl Iterator<Item = &str> {
    folder.match_indices('/').map(|(slash, _)| &folder[..slash]).chain((!folder.is_empty()).then_some(folder))
}

impl Browser {
    pub fn reveal(&mut self, folder: &str) {
        self.open.extend(lineage(folder).map(str::to_owned));
    }

    fn is_open(&self, folder: &str) -> bool {
        !self.filter.trim().is_empty() || self.open.contains(folder)
    }

    /// Folders first at each level, and a file's kind before its name.
    fn rows<'a>(&self, document: &'a Document) -> Vec<Row<'a>> {
        let filter = fold(&self.filter);
        let mut files: Vec<&AssetFile> = document.project().files().map(|file| &**file).collect();
        files.retain(|file| filter.split_whitespace().all(|word| fold(file.path()).contains(word)));
        files.sort_by_cached_key(|file| {
            let folders =
                file.folder().split('/').filter(|part| !part.is_empty()).map(|part| (None, fold(part), part));
            let kind = AssetKind::NAMED.iter().position(|kind| *kind == file.kind()).unwrap_or(usize::MAX);
            folders.chain([(Some(kind), fold(file.name()), "")]).collect::<Vec<_>>()
        });
        let (mut rows, mut seen) = (Vec::new(), HashSet::new());
        for file in files {
            let is_shown = lineage(file.folder()).all(|folder| {
                rows.extend(seen.insert(folder).then_some(Row::Folder(folder)));
                self.is_open(folder)
            });
            rows.extend(is_shown.then_some(Row::File(file)));
        }
        rows
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, tabs: &Tabs, commands: &mut Vec<Command>) {
        padded(ui, |ui| {
            ui.horizontal(|ui| {
                filter_box(ui, &mut self.filter, "Filter", ui.available_width() - ROW - 6.0);
                Popup::menu(&icon_button(ui, icons::PLUS, "New asset"))
                    .show(|ui| new_asset_items(ui, tabs.folder(), commands));
            });
            let rows = self.rows(document);
            if rows.is_empty() {
                ui.weak("Nothing matches");
            }
            let top = ui.interact(ui.available_rect_before_wrap(), ui.id().with("top"), Sense::click());
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().auto_shrink([false, true]).show_rows(
                ui,
                ROW,
                rows.len(),
                |ui, range| {
                    for row in &rows[range] {
                        match row {
                            Row::Folder(folder) => ui.push_id(folder, |ui| self.folder(ui, folder, commands)),
                            Row::File(file) => ui.push_id(file.path(), |ui| {
                                file_row(ui, document, file, tabs.active() == Some(file.path()), commands)
                            }),
                        };
                    }
                },
            );
            if !ui.rect_contains_pointer(list.inner_rect) {
                accept_drop(ui, &top, "", commands);
            }
            top.context_menu(|ui| new_asset_items(ui, "", commands));
        });
    }

    fn folder(&mut self, ui: &mut Ui, folder: &str, commands: &mut Vec<Command>) {
        let (name, text) = (format!("Folder {folder}"), folder.rsplit('/').next().unwrap_or(folder));
        let (depth, open) = (folder.matches('/').count(), Some(self.is_open(folder)));
        let response = TreeRow {
            text,
            name: Some(&name),
            depth,
            open,
            icon: Some((icons::FOLDER, palette(ui).weak)),
            ..TreeRow::default()
        }
        .show(ui);
        if response.clicked() && !self.open.remove(folder) {
            self.open.insert(folder.to_owned());
        }
        accept_drop(ui, &response, folder, commands);
        response.context_menu(|ui| new_asset_items(ui, folder, commands));
    }
}

fn accept_drop(ui: &Ui, response: &Response, folder: &str, commands: &mut Vec<Command>) {
    let moves = |Dragged(path): &Dragged| path.rsplit_once('/').map_or("", |(folder, _)| folder) != folder;
    if let Some(dragged) = TreeRow::take_drop(ui, response, moves) {
        commands.push(Command::Edit(Edit::Move { path: dragged.0.clone(), folder: folder.to_owned() }));
    }
}

fn file_row(ui: &mut Ui, document: &Document, file: &AssetFile, selected: bool, commands: &mut Vec<Command>) {
    let (palette, is_settings) = (palette(ui), file.kind() == AssetKind::Settings);
    let worst = document.checked().in_file(file.path()).iter().map(Diagnostic::is_error).max();
    let badge = match worst {
        Some(is_error) => Some((if is_error { "error" } else { "warning" }, palette.of_problem(is_error).1)),
        None => document.is_unsaved(file.path()).then_some(("●", palette.weak)),
    };
    let text = if is_settings { "Settings" } else { file.name() };
    let (depth, icon) = (lineage(file.folder()).count(), Some(palette.of_asset(file.kind())));
    let row = TreeRow {
        text,
        name: Some(file.file_name()),
        depth,
        icon,
        selected,
        badge,
        draggable: true,
        ..TreeRow::default()
    };
    let response = row.show(ui);
    if response.clicked() {
        commands.push(Command::show(file.path()));
    }
    accept_drop(ui, &response, file.folder(), commands);
    if is_settings {
        return;
    }
    row.offer_drag(&response, || Dragged(file.path().to_owned()));
    response.context_menu(|ui| {
        find_usages_item(ui, || Subject::File(file.path().to_owned()), commands);
        for (label, dialog) in [
            ("Rename…", Dialog::rename_file as fn(&AssetFile) -> Dialog),
            ("Duplicate…", Dialog::duplicate),
            ("Move to a folder…", Dialog::move_file),
        ] {
            if ui.button(label).clicked() {
                commands.push(Command::Ask(dialog(file)));
            }
        }
        if ui.button("Delete").clicked() {
            commands.push(Dialog::delete(document, Edit::Delete { path: file.path().to_owned() }));
        }
    });
}
