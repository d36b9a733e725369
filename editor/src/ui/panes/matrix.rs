//! A table of which abilities and effects block and cancel which abilities.

use std::f32::consts::FRAC_PI_4;

use egui::epaint::TextShape;
use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::names::fold;

use crate::analysis::interplay::{Entry, Verb, entries};
use crate::describe::words::listed;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::jobs::Latest;
use crate::ui::theme::{GAP, RADIUS, ROW, TIGHT, body_font, icon, icon_font, icons, palette, small_font};
use crate::ui::widgets::{empty_state, filter_box, padded, painted_line};

const NAMES_WIDTH: f32 = 150.0;
const HEADER_HEIGHT: f32 = 72.0;
/// A cell has a half for each verb.
const CELL_WIDTH: f32 = 2.0 * HALF + 6.0;
const HALF: f32 = 20.0;

#[derive(Default)]
pub struct Matrix {
    row_filter: String,
    column_filter: String,
    /// By the document's revision.
    entries: Latest<u64, Vec<Entry>>,
}

fn mark(ui: &Ui, verb: Verb) -> (&'static str, Color32) {
    match verb {
        Verb::Blocks => (icons::PROHIBIT, palette(ui).warning),
        Verb::Cancels => (icons::SCISSORS, palette(ui).error),
    }
}

impl Matrix {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        let checked = document.checked().clone();
        let work = move || entries(checked.project(), checked.names());
        self.entries.catch_up(ui.ctx(), document, document.revision(), work);
        let Some(all) = self.entries.get() else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Reading the abilities…", "");
        };
        if !all.iter().any(|entry| entry.kind == AssetKind::Ability) {
            let advice = "Once there are some, this shows which of them block and cancel which.";
            return empty_state(ui, icons::GRID_FOUR, "No abilities yet", advice);
        }
        padded(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                filter_box(ui, &mut self.row_filter, "Filter rows", NAMES_WIDTH - GAP);
                filter_box(ui, &mut self.column_filter, "Filter columns", NAMES_WIDTH - GAP);
                ui.weak("A row");
                for verb in Verb::BOTH {
                    let (glyph, colour) = mark(ui, verb);
                    ui.label(icon(glyph).color(colour));
                    ui.weak(if verb == Verb::Blocks {
                        "blocks or"
                    } else {
                        "cancels a column. Click to change it."
                    });
                }
            });
            let (rows, mut columns) = (passing(all, &self.row_filter), passing(all, &self.column_filter));
            columns.retain(|entry| entry.kind == AssetKind::Ability);
            if rows.is_empty() || columns.is_empty() {
                ui.weak("Nothing matches");
                return;
            }
            ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, view| {
                let clicked = table(ui, view, &rows, &columns, commands);
                // Entries that are out of date would undo the edit that they lack.
                if let Some(((row, verb, column), all)) =
                    clicked.zip(self.entries.for_key(&document.revision()))
                {
                    let edit = row.toggle(verb, column, all, document.project(), document.names());
                    commands.extend(edit.map(Command::Edit));
                }
            });
        });
    }
}

fn passing<'a>(all: &'a [Entry], filter: &str) -> Vec<&'a Entry> {
    let filter = fold(filter.trim());
    let passes = |entry: &&Entry| {
        filter.is_empty() || entry.tags.iter().chain([&entry.name]).any(|text| fold(text).contains(&filter))
    };
    all.iter().filter(passes).collect()
}

/// Draws the part in `view`, under names that stay in place. Gives the half cell that was clicked.
fn table<'a>(
    ui: &mut Ui,
    view: Rect,
    rows: &[&'a Entry],
    columns: &[&'a Entry],
    commands: &mut Vec<Command>,
) -> Option<(&'a Entry, Verb, &'a Entry)> {
    let (palette, margin) = (palette(ui), vec2(NAMES_WIDTH, HEADER_HEIGHT));
    let size = vec2(columns.len() as f32 * CELL_WIDTH, rows.len() as f32 * ROW);
    // The last column's name leans out to the right.
    let whole = ui.allocate_space(margin + size + vec2(HEADER_HEIGHT, 0.0)).1;
    let (origin, seen) = (whole.min + margin, view.translate(whole.min.to_vec2()));
    let body = Rect::from_min_max(seen.min + margin, seen.max);
    let in_view = |from: f32, to: f32, step: f32, count: usize| {
        (from / step) as usize..count.min((to / step) as usize + 1)
    };
    let shown_columns = in_view(view.min.x, view.max.x - margin.x, CELL_WIDTH, columns.len());
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(body));
    let (mut cells, mut clicked) = (ui.new_child(egui::UiBuilder::new().max_rect(whole)), None);
    cells.shrink_clip_rect(body);

    for place in shown_columns.clone() {
        let left = origin.x + place as f32 * CELL_WIDTH;
        let is_lit = pointer.is_some_and(|pointer| (left..left + CELL_WIDTH).contains(&pointer.x));
        let colour = if is_lit { palette.accent } else { palette.text };
        let mut job =
            egui::text::LayoutJob::simple_singleline(columns[place].name.clone(), small_font(), colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(1.2 * HEADER_HEIGHT);
        let painter = ui.painter_at(Rect::from_min_max(pos2(body.left(), seen.top()), seen.max));
        let at = pos2(left + HALF - GAP, body.top() - 12.0);
        painter.add(TextShape::new(at, painter.layout_job(job), colour).with_angle(-FRAC_PI_4));
    }
    for index in in_view(view.min.y, view.max.y - margin.y, ROW, rows.len()) {
        let (row, top) = (rows[index], origin.y + index as f32 * ROW);
        let strip = Rect::from_min_max(pos2(seen.left(), body.top()), pos2(body.left(), seen.bottom()));
        let name = Rect::from_min_size(pos2(seen.left(), top), vec2(NAMES_WIDTH, ROW));
        let link = ui.interact(name.intersect(strip), ui.id().with(&row.path), Sense::click());
        link.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, format!("Open {}", row.name)));
        commands.extend(link.clicked().then(|| Command::show(&row.path)));
        let is_lit = link.hovered() || pointer.is_some_and(|pointer| name.y_range().contains(pointer.y));
        let (painter, (glyph, colour)) = (ui.painter_at(strip), palette.of_asset(row.kind));
        painter.text(name.left_center(), Align2::LEFT_CENTER, glyph, icon_font(14.0), colour);
        let colour = if is_lit { palette.accent } else { palette.text };
        painted_line(
            &painter,
            name.left_center() + vec2(HALF, 0.0),
            name.right() - TIGHT,
            &row.name,
            body_font(),
            colour,
        );

        for place in shown_columns.clone().filter(|place| columns[*place].path != row.path) {
            let corner = pos2(origin.x + place as f32 * CELL_WIDTH, top + 2.0);
            cells.painter().rect_filled(
                Rect::from_min_size(corner, vec2(2.0 * HALF, HALF)),
                RADIUS,
                palette.card,
            );
            for (verb, offset) in Verb::BOTH.into_iter().zip([0.0, HALF]) {
                let rect = Rect::from_min_size(corner + vec2(offset, 0.0), vec2(HALF, HALF));
                if half_cell(&cells, rect, row, verb, columns[place]) {
                    clicked = Some((row, verb, columns[place]));
                }
            }
        }
    }
    clicked
}

fn half_cell(ui: &Ui, rect: Rect, row: &Entry, verb: Verb, column: &Entry) -> bool {
    let (matches, (glyph, colour)) = (row.matches(verb, column), mark(ui, verb));
    let response = ui.interact(rect, ui.id().with((&row.path, verb.word(), &column.path)), Sense::click());
    let statement = || format!("{} {} {}", row.name, verb.word(), column.name);
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, !matches.is_empty(), statement()));
    let is_lit = response.hovered() || response.has_focus();
    if is_lit || !matches.is_empty() {
        let (fill, colour) = if matches.is_empty() {
            (palette(ui).hover, palette(ui).weak)
        } else {
            (palette(ui).tint(colour), colour)
        };
        ui.painter().rect_filled(rect, RADIUS, fill);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, icon_font(14.0), colour);
    }
    let why = |ui: &mut Ui| {
        if let Some(spared) = row.sparing(column) {
            ui.label(format!("{} spares {spared}, so it leaves {} alone.", row.name, column.name));
            ui.weak("Change that under its Tags.");
            return;
        }
        if matches.is_empty() {
            ui.label(format!("Click so that {}.", statement()));
            ui.weak(match listed(&column.tags, "and") {
                tags if tags.is_empty() => {
                    format!("{} has no tag yet, so it will be given one.", column.name)
                }
                tags => format!(
                    "{} is {tags}, and nothing that {} {} matches.",
                    column.name,
                    row.name,
                    verb.word()
                ),
            });
            return;
        }
        ui.label(format!("{}.", statement()));
        for (listed, tag) in &matches {
            ui.weak(format!("It {} {listed}, and {} is {tag}.", verb.word(), column.name));
        }
        ui.weak("Click to let this one ability off.");
    };
    response.on_hover_ui(why).clicked()
}
