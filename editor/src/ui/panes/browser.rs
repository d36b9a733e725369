//! The project's files, by folder.

use std::collections::HashSet;

use egui::{Popup, Response, ScrollArea, Sense, Ui};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::names::fold;
use gasworks_schemas::{AssetFile, Diagnostic, Project};

use super::Tabs;
use crate::analysis::usages::Subject;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::command::Ask;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::find_usages_item;
use crate::ui::widgets::new_asset_items;
use crate::ui::widgets::{TreeRow, filter_box, icon_button, padded};

/// The path of a file that is being dragged.
struct Dragged(String);

enum Row {
    Folder(String),
    /// Its path.
    File(String),
}

#[derive(Default)]
pub struct Browser {
    filter: String,
    open: HashSet<String>,
    /// The project that `paths` are of.
    listed: Project,
    /// Each also folded. Folders come first at each level, and a file's kind before its name.
    paths: Vec<(String, String)>,
    /// `None` when the paths, the filter or the open folders have changed.
    rows: Option<Vec<Row>>,
}

/// `a`, then `a/b`, for `a/b`.
fn lineage(folder: &str) -> impl Iterator<Item = &str> {
    folder.match_indices('/').map(|(slash, _)| &folder[..slash]).chain((!folder.is_empty()).then_some(folder))
}

impl Browser {
    pub fn reveal(&mut self, folder: &str) {
        self.open.extend(lineage(folder).map(str::to_owned));
        self.rows = None;
    }

    fn is_open(&self, folder: &str) -> bool {
        !self.filter.trim().is_empty() || self.open.contains(folder)
    }

    /// Sorts the files again if any has come or gone.
    fn catch_up(&mut self, project: &Project) {
        let before = std::mem::replace(&mut self.listed, project.clone());
        if project.changes_from(&before).all(|[old, new]| old.and(new).is_some()) {
            return;
        }
        let mut files: Vec<&AssetFile> = project.files().map(|file| &**file).collect();
        // Each folder's part of the key ends in a NUL, and starts with a mark that sorts before any kind's.
        files.sort_by_cached_key(|file| {
            let mut key = String::with_capacity(2 * file.path().len());
            for part in file.folder().split('/').filter(|part| !part.is_empty()) {
                key.extend(["\0", &fold(part), "\0", part, "\0"]);
            }
            let kind = AssetKind::NAMED
                .iter()
                .position(|kind| *kind == file.kind())
                .unwrap_or(AssetKind::NAMED.len());
            key.push(char::from(1 + kind as u8));
            key + &fold(file.name())
        });
        self.paths = files.into_iter().map(|file| (file.path().to_owned(), fold(file.path()))).collect();
        self.rows = None;
    }

    fn rows(&self) -> Vec<Row> {
        let (filter, mut rows, mut seen) = (fold(&self.filter), Vec::new(), HashSet::new());
        let matches =
            |(_, folded): &&(String, String)| filter.split_whitespace().all(|word| folded.contains(word));
        for (path, _) in self.paths.iter().filter(matches) {
            let is_shown = lineage(path.rsplit_once('/').map_or("", |(folder, _)| folder)).all(|folder| {
                rows.extend(seen.insert(folder).then(|| Row::Folder(folder.to_owned())));
                self.is_open(folder)
            });
            rows.extend(is_shown.then(|| Row::File(path.clone())));
        }
        rows
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, tabs: &Tabs, commands: &mut Vec<Command>) {
        padded(ui, |ui| {
            ui.horizontal(|ui| {
                let field = filter_box(ui, &mut self.filter, "Filter", ui.available_width() - ROW - 6.0);
                self.rows.take_if(|_| field.changed());
                Popup::menu(&icon_button(ui, icons::PLUS, "New asset"))
                    .show(|ui| new_asset_items(ui, tabs.folder(), commands));
            });
            self.catch_up(document.project());
            let (rows, open) = (self.rows.take().unwrap_or_else(|| self.rows()), self.open.len());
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
                            Row::Folder(folder) => {
                                _ = ui.push_id(folder, |ui| self.folder(ui, folder, commands))
                            }
                            Row::File(path) => {
                                let Some(file) = document.project().file(path) else { continue };
                                ui.push_id(path, |ui| {
                                    file_row(ui, document, file, tabs.active() == Some(path), commands)
                                });
                            }
                        }
                    }
                },
            );
            self.rows = Some(rows).filter(|_| self.open.len() == open);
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
    let problems = document.finished_check().map_or(&[][..], |checked| checked.in_file(file.path()));
    let worst = problems.iter().map(Diagnostic::is_error).max();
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
        for (label, ask, is_offered) in [
            ("Rename…", Ask::RenameFile as fn(String) -> Ask, true),
            ("Duplicate…", Ask::Duplicate, true),
            ("Make a variant…", Ask::Variant, file.kind() == AssetKind::Ability),
            ("Move to a folder…", Ask::Move, true),
        ] {
            if is_offered && ui.button(label).clicked() {
                commands.push(Command::Ask(ask(file.path().to_owned())));
            }
        }
        if ui.button("Delete").clicked() {
            commands.push(Command::Delete(Edit::Delete { path: file.path().to_owned() }));
        }
    });
}
