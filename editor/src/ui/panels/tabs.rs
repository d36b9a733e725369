//! The editor pane: the open assets, and the active one's panel.

use egui::{Align, Button, Layout, Rect, RichText, ScrollArea, Ui};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::rename::rename_local;

use super::{TagTree, actor, attributes, curve, effect, scenario, settings, source};
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::graph::Graphs;
use crate::ui::preview::Preview;
use crate::ui::sheet::{self, Sheets};
use crate::ui::shell::Dialog;
use crate::ui::shell::new_asset_items;
use crate::ui::theme::{GAP, RADIUS, ROW, icon, icons, palette};
use crate::ui::widgets::{Form, Jump, Named, empty_state, icon_button, padded};

/// Browsing opens a tab for each click, so the oldest make way.
const MAX_TABS: usize = 8;
/// Lines longer than this are hard to follow.
const WIDEST_FORM: f32 = 1200.0;

#[derive(Default)]
pub struct Tabs {
    open: Vec<String>,
    active: usize,
    /// Whether the active tab has yet to be scrolled into view.
    has_switched: bool,
    jump: Option<FieldPath>,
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

    /// Where a new asset goes unless the user says otherwise.
    pub fn folder(&self) -> &str {
        self.active().and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder)
    }

    pub fn open(&mut self, path: &str) {
        if !self.open.iter().any(|open| open == path) {
            self.open.drain(..(self.open.len() + 1).saturating_sub(MAX_TABS));
            self.open.push(path.to_owned());
        }
        self.active = self.open.iter().position(|open| open == path).unwrap_or(0);
        (self.has_switched, self.shows_source) = (true, false);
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
        self.jump = field;
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, preview: &Preview, commands: &mut Vec<Command>) {
        let Some(file) = self.active().and_then(|path| document.project().file(path)) else {
            empty_state(ui, icons::LIGHTNING, "Nothing is open", "Choose an asset on the left, or make one:");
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
                Some(asset) => self.panel(ui, Form::new(document, preview, file, None), asset, commands),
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
                let area = ScrollArea::horizontal()
                    .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    area.show(ui, |ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        for (place, file) in self
                            .open
                            .iter()
                            .enumerate()
                            .filter_map(|(place, path)| Some((place, document.project().file(path)?)))
                        {
                            let rect = tab(ui, document, file, place == self.active, commands);
                            if place == self.active && std::mem::take(&mut self.has_switched) {
                                ui.scroll_to_rect(rect, None);
                            }
                        }
                    });
                });
            },
        );
    }

    fn panel(&mut self, ui: &mut Ui, mut form: Form<'_>, asset: &Asset, commands: &mut Vec<Command>) {
        let mut draft = asset.clone();
        form.jump = self.jump.take().map(|field| Jump { field, nearest: None });
        if let Asset::Tags(list) = &mut draft {
            form.description(ui, &mut list.description);
            form.tell_problems(ui);
            self.tag_tree.show(ui, form.document, Some(form.file.path()), &mut form.commands);
        } else if matches!(draft, Asset::Ability(_) | Asset::Graph(_)) {
            let highlights = form.preview.highlights(form.file.path());
            match &mut draft {
                Asset::Ability(ability) if self.sheets.is_in_view(ui.ctx(), &form, &highlights.paused_at) => {
                    self.sheets.show(ui, &mut form, ability)
                }
                _ => self.graphs.show(ui, &mut form, &mut draft, &highlights),
            }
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

/// Sends what a form changed in its `draft` of an asset, and all else that it asked for.
pub(super) fn hand_in(mut form: Form<'_>, asset: &Asset, mut draft: Asset, commands: &mut Vec<Command>) {
    if let Some((within, old, new)) = &form.renamed_local {
        rename_local(&mut draft, within, old, new);
    }
    // The asset's own change comes first: it was made from the project as it stood before the others.
    // NaN differs from itself, so a file that holds one is compared as text.
    let has_changed = draft != *asset && format!("{draft:?}") != format!("{asset:?}");
    let own = has_changed.then(|| Edit::change(form.file.path(), draft));
    match (own, form.edits.first().map(Edit::label)) {
        (own, Some(label)) => commands
            .push(Command::Edit(Edit::Group { label, edits: own.into_iter().chain(form.edits).collect() })),
        // These hold names that other files use.
        (Some(own), None)
            if form.has_removed
                && matches!(
                    asset,
                    Asset::Attributes(_) | Asset::Settings(_) | Asset::Montage(_) | Asset::Graph(_)
                ) =>
        {
            commands.push(Dialog::delete(form.document, own))
        }
        (own, None) => commands.extend(own.map(Command::Edit)),
    }
    commands.append(&mut form.commands);
}

fn fields(form: &mut Form<'_>, ui: &mut Ui, asset: &mut Asset) {
    match asset {
        Asset::Settings(asset) => settings::show(form, ui, asset),
        Asset::Attributes(asset) => attributes::show(form, ui, asset),
        Asset::Curve(asset) => curve::show(form, ui, asset),
        Asset::Effect(asset) => effect::show(form, ui, asset),
        Asset::Actor(asset) => actor::show(form, ui, asset),
        Asset::Scenario(asset) => scenario::show(form, ui, asset),
        Asset::Montage(asset) => super::montage::show(form, ui, asset),
        Asset::Cue(asset) => super::cue::show(form, ui, asset),
        _ => {}
    }
}

/// Scrolls to the field that a jump found, focuses it, and rings it until the next click or key.
pub(in crate::ui) fn land(ui: &Ui, jump: Option<Jump>) {
    let (id, origin) = (ui.id().with("ring"), ui.min_rect().min.to_vec2());
    if let Some((_, rect, widget)) = jump.and_then(|jump| jump.nearest) {
        ui.scroll_to_rect(rect, Some(Align::Center));
        widget.into_iter().for_each(|widget| ui.memory_mut(|memory| memory.request_focus(widget)));
        ui.data_mut(|data| data.insert_temp(id, rect.translate(-origin)));
    } else if ui.input(|input| input.pointer.any_pressed() || !input.keys_down.is_empty()) {
        ui.data_mut(|data| data.remove::<Rect>(id));
    }
    if let Some(rect) = ui.data(|data| data.get_temp::<Rect>(id)) {
        ui.painter().rect_stroke(
            rect.translate(origin).expand(2.0),
            RADIUS + 2,
            (1.5, palette(ui).accent),
            egui::StrokeKind::Outside,
        );
    }
}

fn tab(
    ui: &mut Ui,
    document: &Document,
    file: &AssetFile,
    is_active: bool,
    commands: &mut Vec<Command>,
) -> Rect {
    let ((glyph, colour), name) = (
        palette(ui).of_asset(file.kind()),
        if file.kind() == AssetKind::Settings { "Settings" } else { file.name() },
    );
    let text = RichText::new(format!("{name}{}", if document.is_unsaved(file.path()) { " •" } else { "" }));
    let button = Button::new((icon(glyph).color(colour), if is_active { text } else { text.weak() }))
        .frame_when_inactive(is_active);
    let response = ui
        .add(button.wrap_mode(egui::TextWrapMode::Extend))
        .named(format!("{name} tab"))
        .on_hover_text(file.path());
    let close = is_active.then(|| icon_button(ui, icons::X, &format!("Close {name}")));
    if response.middle_clicked() || close.as_ref().is_some_and(egui::Response::clicked) {
        commands.push(Command::CloseTab(file.path().to_owned()));
    } else if response.clicked() {
        commands.push(Command::show(file.path()));
    }
    close.map_or(response.rect, |close| close.rect.union(response.rect))
}
