//! The project's files, by folder.

mod keys;
mod listing;
mod selection;

use std::collections::HashSet;

use egui::{Popup, Rect, Response, ScrollArea, Sense, Ui, vec2};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::{AssetFile, Diagnostic, Project};

use self::selection::Selection;
use super::Tabs;
use crate::analysis::usages::Subject;
use crate::describe::words::counted;
use crate::document::{Document, moves, several};
use crate::ui::Command;
use crate::ui::command::Ask;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::find_usages_item;
use crate::ui::widgets::new_asset_items;
use crate::ui::widgets::{ListFocus, TreeRow, filter_box, icon_button, keyed_item, padded};

/// The paths of the files that are being dragged.
struct Dragged(Vec<String>);

#[derive(Clone, PartialEq)]
enum Row {
    Folder(String),
    /// Its path.
    File(String),
}

impl Row {
    fn file(&self) -> Option<&str> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

#[derive(Default)]
pub struct Browser {
    filter: String,
    open: HashSet<String>,
    /// The project that the rows are of.
    listed: Project,
    /// `None` when the paths, the filter or the open folders have changed.
    rows: Option<Vec<Row>>,
    selection: Selection,
    focus: ListFocus,
    /// The file that the editor showed in the last frame.
    open_file: Option<String>,
    /// Whether the selection's cursor has yet to be brought into view.
    must_scroll: bool,
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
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

    /// For when the editor turns to a field or a node, which Delete would then be meant for.
    pub fn release_keys(&mut self) {
        self.focus.release();
    }

    /// Selects a file as it is opened, unless it is one of several that are selected.
    fn follow_editor(&mut self, open: Option<&str>) {
        if self.open_file.as_deref() == open && !self.selection.is_empty() {
            return;
        }
        self.open_file = open.map(str::to_owned);
        if let Some(path) = open {
            if !self.selection.holds(path) {
                self.selection = Selection::of(&Row::File(path.to_owned()));
            }
            self.must_scroll = true;
        }
    }

    fn is_open(&self, folder: &str) -> bool {
        !self.filter.trim().is_empty() || self.open.contains(folder)
    }

    /// Drops the rows if any file has come or gone.
    fn catch_up(&mut self, project: &Project) {
        let before = std::mem::replace(&mut self.listed, project.clone());
        if project.changes_from(&before).all(|[old, new]| old.and(new).is_some()) {
            return;
        }
        if !self.selection.is_empty() {
            self.selection.follow(project, &moves(&before, project));
        }
        self.rows = None;
    }

    fn rows(&self) -> Vec<Row> {
        listing::rows(&self.listed, &self.filter, |folder| self.is_open(folder))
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
            self.follow_editor(tabs.active());
            let (rows, open) = (self.rows.take().unwrap_or_else(|| self.rows()), self.open.len());
            if self.focus.follow(ui) {
                self.take_keys(ui, &rows, document, commands);
            }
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
                    self.scroll_to_cursor(ui, &rows, range.start);
                    for row in &rows[range] {
                        match row {
                            Row::Folder(folder) => {
                                _ = ui.push_id(folder, |ui| self.folder(ui, folder, commands))
                            }
                            Row::File(path) => {
                                let Some(file) = document.project().file(path) else { continue };
                                ui.push_id(path, |ui| self.file(ui, document, file, &rows, commands));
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

    /// `ui` starts at the row `first`.
    fn scroll_to_cursor(&mut self, ui: &Ui, rows: &[Row], first: usize) {
        if std::mem::take(&mut self.must_scroll)
            && let Some(place) = rows.iter().position(|row| Some(row) == self.selection.cursor())
        {
            let corner = ui.max_rect().min + vec2(0.0, (place as f32 - first as f32) * ROW);
            let row = Rect::from_min_size(corner, vec2(0.0, ROW));
            ui.scroll_to_rect_animation(row, None, egui::style::ScrollAnimation::none());
        }
    }

    fn folder(&mut self, ui: &mut Ui, folder: &str, commands: &mut Vec<Command>) {
        let (name, text) = (format!("Folder {folder}"), folder.rsplit('/').next().unwrap_or(folder));
        let (depth, open) = (folder.matches('/').count(), Some(self.is_open(folder)));
        let row = Row::Folder(folder.to_owned());
        let response = TreeRow {
            selected: self.selection.cursor() == Some(&row),
            text,
            name: Some(&name),
            depth,
            open,
            icon: Some((icons::FOLDER, palette(ui).weak)),
            ..TreeRow::default()
        }
        .show(ui);
        if response.clicked() {
            if !self.open.remove(folder) {
                self.open.insert(folder.to_owned());
            }
            // A folder can be opened on the way to more files to select.
            if ui.input(|input| input.modifiers.is_none()) && !self.selection.has_several() {
                self.selection = Selection::of(&row);
            }
        }
        accept_drop(ui, &response, folder, commands);
        response.context_menu(|ui| new_asset_items(ui, folder, commands));
    }

    fn file(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        file: &AssetFile,
        rows: &[Row],
        commands: &mut Vec<Command>,
    ) {
        let (palette, path) = (palette(ui), file.path());
        let is_settings = file.kind() == AssetKind::Settings;
        let problems = document.finished_check().map_or(&[][..], |checked| checked.in_file(path));
        let badge = match problems.iter().map(Diagnostic::is_error).max() {
            Some(is_error) => {
                Some((if is_error { "error" } else { "warning" }, palette.of_problem(is_error).1))
            }
            None => document.is_unsaved(path).then_some(("●", palette.weak)),
        };
        let row = TreeRow {
            text: if is_settings { "Settings" } else { file.name() },
            name: Some(file.file_name()),
            depth: lineage(file.folder()).count(),
            icon: Some(palette.of_asset(file.kind())),
            selected: self.selection.holds(path),
            badge,
            draggable: true,
            ..TreeRow::default()
        };
        let response = row.show(ui);
        if response.clicked() {
            self.click(ui, path, rows, commands);
        }
        accept_drop(ui, &response, file.folder(), commands);
        if is_settings {
            return;
        }
        // A row of the selection stands for all of it.
        let paths = || if row.selected { self.selection.paths(rows) } else { vec![path.to_owned()] };
        if response.dragged() {
            let paths = paths();
            let text = if paths.len() > 1 { counted(paths.len(), "asset") } else { file.name().to_owned() };
            TreeRow { text: &text, ..TreeRow::default() }.offer_drag(&response, || Dragged(paths));
        }
        response.context_menu(|ui| file_menu(ui, document, file, paths(), commands));
    }

    fn click(&mut self, ui: &Ui, path: &str, rows: &[Row], commands: &mut Vec<Command>) {
        let modifiers = ui.input(|input| input.modifiers);
        let row = Row::File(path.to_owned());
        if modifiers.shift {
            self.selection.extend_to(rows, &row);
        } else if modifiers.command {
            self.selection.toggle(path);
        } else {
            self.selection = Selection::of(&row);
            commands.push(Command::show(path));
        }
        ui.ctx().request_repaint();
    }
}

fn accept_drop(ui: &Ui, response: &Response, folder: &str, commands: &mut Vec<Command>) {
    let is_elsewhere = |path: &String| folder_of(path) != folder;
    if let Some(dragged) = TreeRow::take_drop(ui, response, |Dragged(paths)| paths.iter().any(is_elsewhere)) {
        let mut paths = dragged.0.clone();
        paths.retain(is_elsewhere);
        commands.push(Command::Edit(several::move_to(&paths, folder)));
    }
}

/// One file's copy is named in a dialog.
fn duplication(document: &Document, paths: Vec<String>) -> Option<Command> {
    match &paths[..] {
        [] => None,
        [only] => Some(Command::Ask(Ask::Duplicate(only.clone()))),
        _ => Some(Command::Edit(several::duplicate(document.project(), &paths))),
    }
}

/// `paths` are what the menu acts on: the `file` that was clicked, and any that are selected with it.
fn file_menu(
    ui: &mut Ui,
    document: &Document,
    file: &AssetFile,
    paths: Vec<String>,
    commands: &mut Vec<Command>,
) {
    let path = file.path().to_owned();
    let is_alone = paths.len() == 1;
    if is_alone {
        find_usages_item(ui, || Subject::File(path.clone()), commands);
        if keyed_item(ui, "Rename…", "F2") {
            commands.push(Command::Ask(Ask::RenameFile(path.clone())));
        }
    } else {
        ui.weak(format!("{} selected", counted(paths.len(), "asset")));
    }
    if keyed_item(ui, if is_alone { "Duplicate…" } else { "Duplicate" }, "Ctrl+D") {
        commands.extend(duplication(document, paths.clone()));
    }
    if is_alone && file.kind() == AssetKind::Ability && keyed_item(ui, "Make a variant…", "") {
        commands.push(Command::Ask(Ask::Variant(path)));
    }
    if keyed_item(ui, "Move to a folder…", "") {
        commands.push(Command::Ask(Ask::Move(paths.clone())));
    }
    if keyed_item(ui, "Delete", "Del") {
        commands.push(Command::Delete(several::delete(&paths)));
    }
}
