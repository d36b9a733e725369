//! What is added, changed and unchanged. Only the rows in view are drawn.

use egui::{Align, Align2, Button, Color32, Layout, RichText, ScrollArea, Sense, Ui, pos2, vec2};
use gasworks_import::{Change, Import, Status};

use crate::ui::theme::{GAP, Palette, ROW, body_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::{card, empty_state, filter_box, painted_line};

/// What a reader has to check comes first.
const ORDER: [Status; 3] = [Status::Changed, Status::Added, Status::Unchanged];

#[derive(Default)]
pub struct ChangeList {
    only: Option<Status>,
    query: String,
}

fn look(status: Status, palette: &Palette) -> (&'static str, Color32) {
    match status {
        Status::Added => ("Added", palette.good),
        Status::Changed => ("Changed", palette.accent),
        Status::Unchanged => ("Unchanged", palette.weak),
    }
}

impl ChangeList {
    pub fn show(&mut self, ui: &mut Ui, import: &Import) {
        ui.horizontal(|ui| self.filters(ui, import));
        let query = self.query.trim().to_lowercase();
        let is_found = |change: &&Change| query.is_empty() || change.name.to_lowercase().contains(&query);
        let statuses = ORDER.into_iter().filter(|status| self.only.is_none_or(|only| only == *status));
        let of_status = |status: Status| import.changes.iter().filter(move |change| change.status == status);
        let shown: Vec<&Change> = statuses.flat_map(of_status).filter(is_found).collect();
        card(ui).fill(palette(ui).pane).show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            ui.spacing_mut().item_spacing.y = 0.0;
            if shown.is_empty() {
                return empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches", "");
            }
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, shown.len(), |ui, rows| {
                shown[rows].iter().for_each(|change| row(ui, change));
            });
        });
    }

    fn filters(&mut self, ui: &mut Ui, import: &Import) {
        if ui.add(Button::selectable(self.only.is_none(), format!("All {}", import.changes.len()))).clicked()
        {
            self.only = None;
        }
        for status in ORDER {
            let ((word, colour), count) = (look(status, palette(ui)), import.count(status));
            let text = RichText::new(format!("{word} {count}")).color(if count > 0 {
                colour
            } else {
                palette(ui).weak
            });
            if ui.add(Button::selectable(self.only == Some(status), text)).clicked() {
                self.only = Some(status);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            filter_box(ui, &mut self.query, "Filter by name", 200.0)
        });
    }
}

fn row(ui: &mut Ui, change: &Change) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (palette, painter) = (palette(ui), ui.painter());
    let ((word, colour), (glyph, tint)) = (look(change.status, palette), palette.of_name(change.kind));
    let glyph = if change.noun == change.kind.noun() { glyph } else { icons::ARROW_BEND_DOWN_RIGHT };
    let whole = format!("{word} {} {}  {}", change.noun, change.name, change.detail);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, whole.trim_end()));
    if response.hovered() {
        painter.rect_filled(rect, 3.0, palette.card);
    }
    let at = |x: f32| pos2(rect.left() + x, rect.center().y);
    let (details, lines) = (rect.width() * 0.48, rect.right() - 76.0);
    let is_same = change.status == Status::Unchanged;
    painter.text(at(GAP), Align2::LEFT_CENTER, word, small_font(), colour);
    painter.text(at(90.0), Align2::CENTER_CENTER, glyph, icon_font(14.0), tint);
    painted_line(
        painter,
        at(104.0),
        at(details - GAP).x,
        &change.name,
        body_font(),
        if is_same { palette.weak } else { palette.text },
    );
    painted_line(
        painter,
        at(details),
        lines,
        &change.detail,
        body_font(),
        if change.status == Status::Changed { palette.text } else { palette.weak },
    );
    if let Some(line) = change.place.line {
        painter.text(
            at(rect.width() - 2.0 * GAP),
            Align2::RIGHT_CENTER,
            format!("line {line}"),
            small_font(),
            palette.weak,
        );
    }
    response.on_hover_text(whole);
}
