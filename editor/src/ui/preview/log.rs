use egui::{Align2, Color32, ScrollArea, Sense, Ui, pos2, vec2};
use gasworks_runtime::Micros;

use super::{Preview, Run, expect, transport};
use crate::analysis::log::Topic;
use crate::analysis::why::Question;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{Palette, RADIUS, body_font, icon_font, icons, palette};
use crate::ui::widgets::{empty_state, padded, painted_line};

const LINE: f32 = 20.0;

/// Everything that happened, in words. What is still to come is dim, and a click moves the playhead there.
pub fn log(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    padded(ui, |ui| {
        transport::show(ui, preview, document, commands);
        let (run, palette, now) = (preview.run(), palette(ui), Micros::from_seconds(preview.playhead));
        let trace = preview.seen_trace();
        if transport::awaits_first_run(ui, preview) {
            return;
        }
        if preview.seen_log(false).is_empty() {
            return empty_state(ui, icons::LIST_DASHES, "Nothing happens", "Choose an effect or a scenario.");
        }
        let with_nodes = shows_nodes(ui, run);
        let lines = preview.seen_log(with_nodes);
        let mut area = ScrollArea::vertical().auto_shrink(false);
        // The list follows the playhead when something else moves it, or the filter changes.
        let (id, place) = (ui.id().with("followed"), Some((now, with_nodes)));
        if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), place)) != place {
            let passed = lines.partition_point(|line| line.at <= now) as f32;
            let above = (ui.available_height() * 0.7 / LINE).round();
            area = area.vertical_scroll_offset((passed - above).max(0.0) * LINE);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, LINE, lines.len(), |ui, range| {
            for line in &lines[range] {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::click());
                let (time, actor, text) =
                    (format!("{:.3} s", line.at.seconds()), line.actor(trace), line.text(trace));
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::WidgetType::Button,
                        true,
                        format!("{time} {actor} {text}"),
                    )
                });
                if response.hovered() || line.at == now {
                    ui.painter().rect_filled(
                        rect,
                        if response.hovered() { RADIUS } else { 0 },
                        if response.hovered() { palette.control } else { palette.card },
                    );
                }
                let (glyph, colour) = look(palette, line.topic);
                let (painter, at) = (ui.painter(), |x: f32| pos2(rect.left() + x, rect.center().y));
                painter.text(at(62.0), Align2::RIGHT_CENTER, time, body_font(), palette.weak);
                painted_line(painter, at(76.0), at(156.0).x, actor, body_font(), palette.weak);
                painter.text(at(168.0), Align2::CENTER_CENTER, glyph, icon_font(13.0), colour);
                painted_line(
                    painter,
                    at(184.0),
                    rect.right(),
                    &text,
                    body_font(),
                    if line.at <= now { palette.text } else { palette.weak },
                );
                response.context_menu(|ui| {
                    let offered = line.event(trace).map(|event| expect::of_event(preview, event));
                    commands.extend(expect::menu(
                        ui,
                        preview,
                        document,
                        (line.at.seconds(), trace.client.as_ref()),
                        offered.unwrap_or_default(),
                    ));
                });
                if response.on_hover_text(text).clicked() {
                    ui.data_mut(|data| data.insert_temp(id, Some((line.at, with_nodes))));
                    commands.push(Command::Preview(PreviewCommand::Seek(line.at.seconds())));
                    let question = line.event(trace).and_then(|event| Question::about(trace, event));
                    commands.extend(question.into_iter().flat_map(super::why::ask));
                }
            }
        });
    });
}

pub(super) fn look(palette: &Palette, topic: Topic) -> (&'static str, Color32) {
    match topic {
        Topic::Attribute => (icons::SLIDERS_HORIZONTAL, palette.attribute),
        Topic::Effect => (icons::LIGHTNING, palette.effect),
        Topic::Tag => (icons::TAG, palette.tag),
        Topic::Ability => (icons::MAGIC_WAND, palette.ability),
        Topic::Denial => (icons::PROHIBIT, palette.error),
        Topic::Montage => (icons::PERSON_SIMPLE_RUN, palette.montage),
        Topic::Node => (icons::FLOW_ARROW, palette.graph),
        Topic::Signal => (icons::SPARKLE, palette.cue),
        Topic::Network => (icons::WIFI_HIGH, palette.actor),
        Topic::Misprediction => (icons::ARROW_U_UP_LEFT, palette.warning),
        Topic::Passed => (icons::CHECK_CIRCLE, palette.good),
        Topic::Trouble => palette.of_problem(true),
    }
}

/// The filter is offered only where an ability runs.
fn shows_nodes(ui: &mut Ui, run: &Run) -> bool {
    if run.timeline.actors.iter().all(|actor| actor.tracks.abilities.is_empty()) {
        return false;
    }
    let id = ui.id().with("nodes");
    let mut is_on = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.checkbox(&mut is_on, "Show nodes")
        .on_hover_text("Also lists each node that runs, and its pins' values");
    ui.data_mut(|data| data.insert_temp(id, is_on));
    is_on
}
