//! The Meters pane: who did how much, what was up how long, and when a condition first held.

use std::sync::Arc;

use egui::{Align2, Button, Popup, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2};
use gasworks_runtime::Micros;
use gasworks_schemas::Formula;

use super::{Preview, expect, transport};
use crate::analysis::expectation;
use crate::analysis::meters::{Choice, Grouping, Measured, Reading, Row, Sheet, replayed};
use crate::describe::words::number;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::jobs::Latest;
use crate::ui::theme::{RADIUS, body_font, icon, icons, palette};
use crate::ui::widgets::{Named, dropdown, empty_state, icon_button, padded, painted_line, text_box};

const LINE: f32 = 20.0;
const COLUMN: f32 = 88.0;

#[derive(Default)]
pub struct MetersPane {
    choice: Choice,
    follows_playhead: bool,
    /// Empty for the time to kill.
    condition: String,
    /// By the run's serial, and the time that it is metered up to.
    sheet: Latest<(u64, Micros, Choice), Arc<Sheet>>,
    /// By the run's serial, and the formula.
    first: Latest<(u64, String), Result<f64, String>>,
}

/// What a menu of formulas needs.
struct Offers<'a> {
    preview: &'a Preview,
    document: &'a Document,
    at: Micros,
    commands: &'a mut Vec<Command>,
}

impl MetersPane {
    pub fn show(&mut self, ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
        let (run, trace) = (preview.run(), Arc::clone(&preview.run().trace));
        let playhead = Micros::from_seconds(preview.playhead).min(trace.end());
        let at = if self.follows_playhead { playhead } else { trace.end() };
        let (key, choice) = ((preview.serial, at, self.choice.clone()), self.choice.clone());
        self.sheet.catch_up_with(ui.ctx(), run.is_long, key, move || Sheet::new(&trace, at, &choice).into());
        let sheet = self.sheet.get().cloned();
        padded(ui, |ui| {
            transport::show(ui, preview, document, commands);
            // The last sheet stands until the next is there, so what is offered must be of its own time.
            let (Some(sheet), Some((_, at, _))) = (sheet, self.sheet.key()) else {
                return empty_state(ui, icons::HOURGLASS_MEDIUM, "Measuring…", "");
            };
            let mut offers = Offers { preview, document, at: *at, commands };
            let found = ui.horizontal_wrapped(|ui| {
                self.choices(ui, &sheet);
                ui.separator();
                self.first(ui, sheet.likely_kill.clone(), &mut offers)
            });
            ui.horizontal_wrapped(|ui| self.span(ui, found.inner, &mut offers));
            if sheet.rows.is_empty() {
                empty_state(
                    ui,
                    icons::GAUGE,
                    "Nothing to measure",
                    "Choose another meter, or another scenario.",
                );
            } else {
                table(ui, sheet.measured, &sheet.rows, &mut offers);
            }
        });
    }

    fn choices(&mut self, ui: &mut Ui, sheet: &Sheet) {
        let choice = &mut self.choice;
        for (measured, label) in
            [(Measured::Loss, "Loss"), (Measured::Gain, "Gain"), (Measured::Uptime, "Uptime")]
        {
            ui.selectable_value(&mut choice.measured, measured, label);
        }
        if let Some(attribute) = sheet.attribute.as_ref().filter(|_| choice.measured != Measured::Uptime) {
            let button = dropdown(ui, None, attribute, 0.0).named("Metered attribute");
            Popup::menu(&button).show(|ui| {
                for name in &sheet.attributes {
                    if ui.button(name).named(format!("Choose {name}")).clicked() {
                        choice.attribute = Some(name.clone());
                    }
                }
            });
            let words = |grouping: Grouping| match grouping {
                Grouping::Source => "by source",
                Grouping::Ability => "by ability",
                Grouping::Effect => "by effect",
            };
            Popup::menu(&dropdown(ui, None, words(choice.grouping), 0.0).named("Grouping")).show(|ui| {
                for grouping in [Grouping::Source, Grouping::Ability, Grouping::Effect] {
                    ui.selectable_value(&mut choice.grouping, grouping, words(grouping));
                }
            });
        }
        ui.checkbox(&mut self.follows_playhead, "To the playhead");
    }

    /// Says what time the rates are over, and offers to end that at the time that was `found`.
    fn span(&mut self, ui: &mut Ui, found: Option<f64>, offers: &mut Offers<'_>) {
        let rate = if self.choice.measured == Measured::Uptime {
            "Uptime is a share of"
        } else {
            "Per second divides by"
        };
        let seconds = number(offers.at.seconds());
        ui.weak(if self.follows_playhead {
            format!("{rate} the first {seconds} s, up to the playhead.")
        } else {
            format!("{rate} all {seconds} s of the run. “To the playhead” narrows it.")
        });
        if let Some(time) = found.filter(|time| *time > 0.0 && Micros::from_seconds(*time) != offers.at)
            && ui.link(format!("Measure until {} s", number(time))).clicked()
        {
            self.follows_playhead = true;
            offers.commands.push(Command::Preview(PreviewCommand::Seek(time)));
        }
    }

    /// Gives the time at which the condition first holds, if it ever does.
    fn first(&mut self, ui: &mut Ui, kill: Option<String>, offers: &mut Offers<'_>) -> Option<f64> {
        // It is found by playing a scenario again with the condition watched.
        if offers.preview.inspector.is_some() {
            return None;
        }
        ui.weak("Time until");
        let hint = kill.as_deref().unwrap_or("a condition");
        ui.add(text_box(&mut self.condition).hint_text(hint).desired_width(140.0)).named("Time until");
        let typed = Some(self.condition.trim().to_owned()).filter(|typed| !typed.is_empty());
        let formula = format!("first({})", typed.or(kill)?);
        let (run, key) = (offers.preview.run(), (offers.preview.serial, formula.clone()));
        let (trace, asked) = (Arc::clone(&run.trace), formula.clone());
        self.first.catch_up_with(ui.ctx(), run.is_long, key.clone(), move || replayed(&trace, &asked));
        let Some(found) = self.first.for_key(&key) else {
            ui.weak("playing…");
            return None;
        };
        match found.clone() {
            Ok(time) => {
                let value = if time <= offers.at.seconds() { time } else { f64::INFINITY };
                ui.strong(match (value.is_finite(), time.is_finite()) {
                    (true, _) => format!("{} s", number(time)),
                    (_, true) => "not yet".to_owned(),
                    _ => "never".to_owned(),
                });
                let button = icon_button(ui, icons::CHECK_CIRCLE, "Copy or expect this time");
                offers.menus(&button, &[Reading { value, formula: Some(formula) }]);
                time.is_finite().then_some(time)
            }
            Err(problem) => {
                ui.colored_label(palette(ui).error, problem.lines().next().unwrap_or_default());
                None
            }
        }
    }
}

fn table(ui: &mut Ui, measured: Measured, rows: &[Row], offers: &mut Offers<'_>) {
    let (palette, columns) = (palette(ui), measured.columns());
    let has_share = measured != Measured::Uptime;
    let width = (ui.available_width() - 12.0).min(900.0);
    let cells = |ui: &Ui, rect: Rect, texts: &[String], colour| {
        let left = rect.right() - COLUMN * (columns.len() + usize::from(has_share)) as f32;
        for (index, text) in texts.iter().enumerate() {
            let at = pos2(left + COLUMN * (index + 1) as f32 - 6.0, rect.center().y);
            ui.painter().text(at, Align2::RIGHT_CENTER, text, body_font(), colour);
        }
        rect.with_max_x(left.max(rect.left()))
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let titles: Vec<String> =
        columns.iter().copied().chain(has_share.then_some("Share")).map(String::from).collect();
    let (rect, _) = ui.allocate_exact_size(vec2(width, LINE), Sense::hover());
    cells(ui, rect, &titles, palette.weak);
    let bar = match measured {
        Measured::Loss => palette.error,
        Measured::Gain => palette.good,
        Measured::Uptime => palette.effect,
    };
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, rows.len(), |ui, range| {
        for row in &rows[range] {
            let (rect, response) = ui.allocate_exact_size(vec2(width, LINE), Sense::click());
            let mut texts: Vec<String> = row.readings.iter().map(|reading| number(reading.value)).collect();
            if let Some(share) = row.share {
                texts.truncate(columns.len() - usize::from(!has_share));
                texts.push(format!("{:.1}%", share * 100.0));
            }
            let spoken = format!("{}: {}", row.name, texts.join(", "));
            response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &spoken));
            if response.hovered() || row.is_heading {
                let fill = if response.hovered() { palette.control } else { palette.card };
                ui.painter().rect_filled(rect, RADIUS, fill);
            }
            let mut label = cells(ui, rect, &texts, palette.text);
            label.min.x += if row.is_heading { 0.0 } else { 12.0 };
            if let Some(share) = row.share.filter(|_| label.is_positive()) {
                let filled = label.with_max_x(label.left() + label.width() * share as f32);
                ui.painter().rect_filled(filled.shrink2(vec2(0.0, 2.0)), 3, bar.gamma_multiply(0.35));
            }
            let at = label.left_center() + vec2(6.0, 0.0);
            painted_line(ui.painter(), at, label.right(), &row.name, body_font(), palette.text);
            if row.readings.iter().any(|reading| reading.formula.is_some()) {
                offers.menus(
                    &response.on_hover_text("Click to copy a formula, or to expect its value"),
                    &row.readings,
                );
            }
        }
    });
}

impl Offers<'_> {
    /// Either button opens it.
    fn menus(&mut self, response: &Response, readings: &[Reading]) {
        let is_asked = response.clicked() || response.secondary_clicked();
        let popup =
            Popup::context_menu(response).open_memory(is_asked.then_some(egui::SetOpenCommand::Bool(true)));
        popup.show(|ui| {
            let formulas =
                readings.iter().filter_map(|reading| Some((reading.formula.as_ref()?, reading.value)));
            let offered = formulas
                .clone()
                .filter_map(|(text, value)| expectation::of_value(&Formula::new(text), value));
            self.commands.extend(expect::menu(
                ui,
                self.preview,
                self.document,
                (self.at.seconds(), None),
                offered.collect(),
            ));
            ui.separator();
            for (text, _) in formulas {
                if ui.add(Button::new((icon(icons::COPY), text))).named(format!("Copy {text}")).clicked() {
                    ui.ctx().copy_text(text.clone());
                }
            }
        });
    }
}
