//! For a file that is not UTF-8: how it reads in each encoding, to choose from.

use egui::{ScrollArea, Sense, Ui, pos2, vec2};
use gasworks_import::{Choice, ENCODINGS, Encoding, Import, preview};

use crate::ui::theme::{GAP, RADIUS, ROW, body_font, bold, palette};
use crate::ui::widgets::{card, painted_line};

/// Where each row's text starts.
const TEXT_AT: f32 = 280.0;

pub struct Reading {
    encoding: &'static Encoding,
    name: String,
    pub text: String,
}

pub fn name(encoding: &'static Encoding, script: &str) -> String {
    format!("{script} ({})", encoding.name())
}

/// None unless the import asks for the encoding.
pub fn readings(import: &Import, bytes: &[u8]) -> Vec<Reading> {
    let choices = import.problems.first().map_or(&[][..], |problem| &problem.choices);
    let offered = ENCODINGS.iter().filter(|(encoding, _)| choices.contains(&Choice::Encoding(encoding)));
    let read = |&(encoding, script): &(&'static Encoding, &str)| {
        Some(Reading { encoding, name: name(encoding, script), text: preview(bytes, encoding)? })
    };
    offered.filter_map(read).collect()
}

/// Gives the one that was clicked.
pub fn list(ui: &mut Ui, readings: &[Reading]) -> Option<Choice> {
    ui.label(bold("Click the one that reads right"));
    let rows = |ui: &mut Ui| readings.iter().filter(|reading| row(ui, reading)).last();
    let chosen = card(ui).fill(palette(ui).pane).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show(ui, rows).inner
    });
    chosen.inner.map(|reading| Choice::Encoding(reading.encoding))
}

fn row(ui: &mut Ui, Reading { name, text, .. }: &Reading) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name}: {text}")));
    let (palette, painter) = (palette(ui), ui.painter());
    let (at, end) = (|x: f32| pos2(rect.left() + x, rect.center().y), rect.right() - GAP);
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, RADIUS, ui.visuals().widgets.hovered.weak_bg_fill);
    }
    painted_line(painter, at(GAP), at(TEXT_AT - GAP).x, name, body_font(), palette.weak);
    painted_line(painter, at(TEXT_AT), end, text, body_font(), palette.text);
    response.clicked()
}
