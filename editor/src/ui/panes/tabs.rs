//! The editor pane: the open assets, and the active one's panel.

use egui::{Align, Layout, ScrollArea, Ui};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::path::FieldPath;

use super::{TagTree, source, tab_strip};
use crate::document::Document;
use crate::manual::Place;
use crate::ui::Command;
use crate::ui::command::Pane;
use crate::ui::forms::{fields, hand_in};
use crate::ui::graph::Graphs;
use crate::ui::preview::Preview;
use crate::ui::sheet::{self, Sheets};
use crate::ui::theme::{GAP, ROW, icons};
use crate::ui::widgets::land;
use crate::ui::widgets::new_asset_items;
use crate::ui::widgets::{Form, Jump, empty_state, help, icon_button, padded};

/// Lines longer than this are hard to follow.
const WIDEST_FORM: f32 = 1200.0;

#[derive(Default)]
pub struct Tabs {
    open: Vec<String>,
    active: usize,
    /// Whether the active tab has yet to be scrolled into view.
    has_switched: bool,
    /// The room that the tabs had in the last frame.
    strip_width: f32,
    jump: Option<Jump>,
    pub shows_source: bool,
    tag_tree: TagTree,
    pub graphs: Graphs,
    sheets: Sheets,
    /// Whether the editor hides the other panes.
    pub is_maximised: bool,
}

impl Tabs {
    pub fn active(&self) -> Option<&str> {
        self.open.get(self.active).map(String::as_str)
    }

    pub fn paths(&self) -> &[String] {
        &self.open
    }

    /// Where the manual tells of what is open.
    pub fn place(&self, document: &Document) -> Place {
        match self.active().and_then(|path| document.project().file(path)) {
            Some(_) if self.shows_source => Place::new("format.md"),
            Some(file) => Place::of_asset(file.kind()),
            None => Pane::Editor.place(),
        }
    }

    /// Where a new asset goes unless the user says otherwise.
    pub fn folder(&self) -> &str {
        self.active().and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder)
    }

    pub fn open(&mut self, path: &str) {
        if !self.open.iter().any(|open| open == path) {
            self.open.push(path.to_owned());
        }
        self.active = self.open.iter().position(|open| open == path).unwrap_or(0);
        (self.has_switched, self.shows_source) = (true, false);
    }

    pub fn close_others(&mut self, path: &str) {
        self.open.retain(|open| open == path);
        self.active = 0;
    }

    /// Moves a tab along with its file, or closes it.
    pub fn follow(&mut self, path: &str, successor: Option<&str>) {
        successor.into_iter().for_each(|successor| self.graphs.follow(path, successor));
        successor.into_iter().for_each(|successor| self.sheets.follow(path, successor));
        let Some(place) = self.open.iter().position(|open| open == path) else { return };
        match successor {
            Some(successor) => successor.clone_into(&mut self.open[place]),
            None => {
                self.open.remove(place);
                self.active = self.active.saturating_sub(usize::from(place <= self.active));
            }
        }
    }

    pub fn jump_to(&mut self, field: Option<FieldPath>) {
        self.jump = field.map(Jump::to);
    }

    /// Rings a field, and leaves the focus where it is.
    pub fn point_at(&mut self, field: FieldPath) {
        self.jump = (!self.shows_source).then(|| Jump { takes_focus: false, ..Jump::to(field) });
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, preview: &Preview, commands: &mut Vec<Command>) {
        let Some(file) = self.active().and_then(|path| document.project().file(path)) else {
            empty_state(
                ui,
                icons::LIGHTNING,
                "Nothing is open",
                "Choose an asset on the left, or make one. An ability comes with a hero to cast it.",
            );
            ui.add_space(GAP);
            ui.horizontal(|ui| {
                let width = (ui.available_width() - 2.0 * GAP).min(620.0);
                ui.add_space((ui.available_width() - width) / 2.0);
                crate::ui::widgets::column(ui, width, |ui| {
                    ui.horizontal_wrapped(|ui| new_asset_items(ui, "", commands))
                });
            });
            return;
        };
        padded(ui, |ui| {
            self.strip(ui, document, commands);
            match file.asset().filter(|_| !file.is_broken() && !self.shows_source) {
                Some(asset) => {
                    self.panel(ui, Form::new(document, preview, file, None), preview, asset, commands)
                }
                // The text stays in view when the typing happens to repair it.
                None => self.shows_source |= source::show(ui, document, file, commands),
            }
        });
    }

    fn strip(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        ui.allocate_ui_with_layout(
            [ui.available_width(), ROW].into(),
            Layout::right_to_left(Align::Center),
            |ui| {
                let (glyph, name) = if self.shows_source {
                    (icons::LIST_DASHES, "Show the fields")
                } else {
                    (icons::CODE, "Show the file's text")
                };
                self.shows_source ^= icon_button(ui, glyph, name).clicked();
                let (glyph, name) = if self.is_maximised {
                    (icons::ARROWS_IN_SIMPLE, "Show the other panes")
                } else {
                    (icons::ARROWS_OUT_SIMPLE, "Fill the window")
                };
                self.is_maximised ^= icon_button(ui, glyph, name).clicked();
                let file = self.active().and_then(|path| document.project().file(path));
                if file.is_some_and(|file| file.kind() == AssetKind::Ability) && !self.shows_source {
                    sheet::switch(ui);
                }
                let files: Vec<&AssetFile> = self
                    .open
                    .iter()
                    .filter_map(|path| document.project().file(path).map(AsRef::as_ref))
                    .collect();
                let active = file.map_or("", |file| file.path());
                if files.len() > 1 {
                    tab_strip::list(ui, &files, active, commands);
                }
                let width = ui.available_width();
                let is_resized = std::mem::replace(&mut self.strip_width, width) != width;
                let shows_active = std::mem::take(&mut self.has_switched) || is_resized;
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    tab_strip::strip(ui, document, &files, active, shows_active, commands);
                });
            },
        );
    }

    fn panel(
        &mut self,
        ui: &mut Ui,
        mut form: Form<'_>,
        preview: &Preview,
        asset: &Asset,
        commands: &mut Vec<Command>,
    ) {
        let mut draft = asset.clone();
        form.jump = self.jump.take();
        if let Asset::Tags(list) = &mut draft {
            form.description(ui, &mut list.description);
            form.tell_problems(ui);
            self.tag_tree.show(ui, form.document, Some(form.file.path()), &mut form.commands);
        } else if matches!(draft, Asset::Ability(_) | Asset::Graph(_)) {
            let highlights = preview.highlights(form.file.path());
            let area = ui.available_rect_before_wrap();
            let address = match &mut draft {
                Asset::Ability(ability) if self.sheets.is_in_view(ui.ctx(), &form, &highlights.paused_at) => {
                    self.sheets.show(ui, &mut form, ability);
                    "editor/abilities.md#the-sheet"
                }
                _ => {
                    self.graphs.show(ui, &mut form, &mut draft, &highlights);
                    "editor/abilities.md#the-graph"
                }
            };
            help::offer(ui, area, || Some(Place::new(address)));
        } else {
            ScrollArea::vertical().id_salt(form.file.path()).auto_shrink(false).show(ui, |ui| {
                ui.set_max_width((ui.available_width() - GAP).min(WIDEST_FORM));
                fields(&mut form, ui, &mut draft);
                form.tell_problems(ui);
                land(ui, form.jump.take());
            });
        }
        hand_in(form, asset, draft, commands);
    }
}
