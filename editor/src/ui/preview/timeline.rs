//! The timeline pane: a ruler with the scenario's steps, then each actor's lanes, on one axis of time.

use egui::{Align2, Popup, Rect, Response, ScrollArea, Sense, Shape, Ui, pos2, vec2};

use super::lanes::{Axis, Lane, Lanes};
use super::step_row::StepRow;
use super::{Preview, expect, transport, turn_ruler, why};
use crate::analysis::log::describe_outcome;
use crate::describe::words::{number, round_marks};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{icon, icon_font, icons, palette, small_font};
use crate::ui::widgets::{Named, empty_state, padded};

const GUTTER: f32 = 200.0;
const RULER: f32 = 32.0;
/// The lower part of the ruler.
const STEP_ROW: f32 = 17.0;
/// Room before time zero, where each attribute shows its starting value.
const LEAD_IN: f32 = 14.0;

pub fn timeline(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    padded(ui, |ui| {
        transport::show(ui, preview, document, commands);
        if transport::awaits_first_run(ui, preview) {
            return;
        }
        super::compare::legend(ui, preview, document, commands);
        let subject = preview.subject(document).map(|file| file.name());
        let lanes = Lane::all(ui, &preview.run().timeline, preview.overlay(), subject);
        if lanes.is_empty() && preview.is_quick_look(document) {
            return empty_state(
                ui,
                icons::CHART_LINE,
                "Nothing happens yet",
                "Choose an effect or an ability, and it plays here at once.",
            );
        }
        super::lanes::legend(ui, &preview.run().timeline);
        let whole = ui.available_rect_before_wrap();
        let plot =
            whole.with_min_x(whole.left() + GUTTER.min(whole.width() / 3.0)).with_max_x(whole.right() - 12.0);
        let axis = zoomed(ui, preview, plot);
        let ruler = ruler(ui, preview, plot, axis);

        let (plots, rest): (Vec<&Lane<'_>>, Vec<&Lane<'_>>) =
            lanes.iter().partition(|lane| lane.height().is_none());
        let spare = ui.available_height() - 2.0 - rest.iter().filter_map(|lane| lane.height()).sum::<f32>();
        let plot_height = (spare / plots.len().max(1) as f32).clamp(48.0, 340.0).floor();
        ui.spacing_mut().item_spacing.y = 0.0;
        let drawing = Lanes { axis, plot: plot.x_range(), playhead: preview.playhead, plot_height };
        // Each subject starts at the top, where what it hit is.
        let area = ScrollArea::vertical().id_salt(subject).auto_shrink(false).scroll_source(
            egui::scroll_area::ScrollSource {
                drag: egui::scroll_area::DragScroll::Never,
                ..Default::default()
            },
        );
        let rects: Vec<Rect> =
            area.show(ui, |ui| lanes.iter().map(|lane| drawing.show(ui, lane)).collect()).inner;

        let scrub = ui.interact(plot, ui.id().with("scrub"), Sense::click_and_drag());
        scrub.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Time axis"));
        if let Some(pointer) = scrub.interact_pointer_pos() {
            commands.push(Command::Preview(PreviewCommand::Seek(snapped(preview, axis, pointer.x))));
        }
        let row = Rect::from_x_y_ranges(plot.x_range(), ruler.bottom() - STEP_ROW..=ruler.bottom());
        if let Some(steps) = StepRow::new(ui, preview, document, commands) {
            steps.show(ui, row, axis, &scrub);
        }
        if lanes.is_empty() {
            let advice = "Right-click the steps row to add a step.";
            ui.painter().text(plot.center(), Align2::CENTER_CENTER, advice, small_font(), palette(ui).weak);
        }
        draw_reloads(ui, preview, row, plot, axis);
        if preview.progress(ui.ctx()).is_some() {
            ui.painter().rect_filled(
                whole.with_min_y(ruler.bottom()),
                0,
                palette(ui).pane.gamma_multiply(0.5),
            );
        }
        draw_playhead(ui, preview, plot.with_min_y(ruler.bottom()), axis);
        let pointer = scrub.hover_pos().filter(|pointer| pointer.y > ruler.bottom());
        let hovered = pointer.and_then(|pointer| rects.iter().position(|rect| rect.contains(pointer)));
        if let Some(lane) =
            hovered.filter(|_| scrub.clicked() && !preview.is_filling).map(|place| &lanes[place])
        {
            let time = pointer.map_or(preview.playhead, |pointer| snapped(preview, axis, pointer.x));
            commands.extend(lane.question(&preview.run().trace, time).into_iter().flat_map(why::ask));
        }
        lane_menu(&scrub, preview, document, &lanes, hovered, commands);
        explain(scrub, preview, &lanes, hovered.map(|place| &lanes[place]), axis);
    });
}

/// What can be done with the lane that was right-clicked. That click has also moved the playhead.
fn lane_menu(
    scrub: &Response,
    preview: &Preview,
    document: &Document,
    lanes: &[Lane<'_>],
    hovered: Option<usize>,
    commands: &mut Vec<Command>,
) {
    let clicked = hovered.filter(|_| scrub.secondary_clicked());
    clicked.into_iter().for_each(|place| _ = scrub.ctx.data_mut(|data| data.insert_temp(scrub.id, place)));
    Popup::context_menu(scrub).open_memory(clicked.map(|_| true.into())).show(|ui| {
        let Some(lane) = ui.data(|data| data.get_temp::<usize>(scrub.id)).and_then(|place| lanes.get(place))
        else {
            return ui.close();
        };
        if let Some(question) = lane.question(&preview.run().trace, preview.playhead)
            && ui.button((icon(icons::QUESTION), "Why is it so?")).named("Why is it so?").clicked()
        {
            commands.extend(why::ask(question));
        }
        commands.extend(expect::menu(
            ui,
            preview,
            document,
            (preview.playhead, None),
            expect::of_lane(preview, lane),
        ));
    });
}

/// Ctrl and the wheel zoom about the pointer; a sideways scroll pans.
fn zoomed(ui: &Ui, preview: &Preview, plot: Rect) -> Axis {
    let (id, start) = (ui.id().with(("zoom", &preview.subject)), preview.run().timeline.start);
    let duration = (preview.run().timeline.duration - start).max(0.001);
    let (mut from, mut share): (f64, f64) = ui.data(|data| data.get_temp(id)).unwrap_or((0.0, 1.0));
    let (left, width) = (plot.left() + LEAD_IN, (plot.width() - LEAD_IN).max(1.0));
    if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(plot)) {
        let (zoom, pan) =
            ui.input(|input| (f64::from(input.zoom_delta()), f64::from(input.smooth_scroll_delta.x / width)));
        let narrower = (share / zoom).clamp(1e-4, 1.0);
        from = (from + (share - narrower) * f64::from((pointer.x - left) / width) - pan * narrower)
            .clamp(0.0, 1.0 - narrower);
        share = narrower;
        ui.data_mut(|data| data.insert_temp(id, (from, share)));
    }
    Axis { left, width, from: start + from * duration, span: share * duration }
}

/// The time at `x`: an event's if one is near, and otherwise a round one.
fn snapped(preview: &Preview, axis: Axis, x: f32) -> f64 {
    let (time, log) = (axis.time(x), preview.run().log(None, false));
    let next = log.partition_point(|line| line.at.seconds() < time);
    let near = log[next.saturating_sub(1)..log.len().min(next + 1)]
        .iter()
        .map(|line| line.at.seconds())
        .find(|at| (axis.x(*at) - x).abs() < 5.0);
    let step = crate::describe::words::round_step(axis.span / f64::from(axis.width));
    near.unwrap_or(((time / step).round() * step * 1e6).round() / 1e6).max(0.0)
}

/// Gives the room that it took, with the row of steps.
fn ruler(ui: &mut Ui, preview: &Preview, plot: Rect, axis: Axis) -> Rect {
    let (id, turns) = (ui.id().with(("in turns", &preview.subject)), &preview.run().timeline.turns);
    let in_turns = turn_ruler::is_on(ui, id, turns);
    let more = if in_turns && turn_ruler::has_instant_turns(turns) { turn_ruler::ROW } else { 0.0 };
    let (ruler, _) = ui.allocate_exact_size(vec2(ui.available_width(), RULER + more), Sense::hover());
    ui.painter().text(
        ruler.left_bottom() + vec2(4.0, -7.0),
        Align2::LEFT_CENTER,
        if preview.inspector.is_some() { "reloads" } else { "steps" },
        small_font(),
        palette(ui).weak,
    );
    turn_ruler::switch(ui, id, turns, ruler.with_max_x(plot.left() - 4.0));
    if in_turns {
        turn_ruler::draw(ui, turns, ruler, plot, axis);
    } else {
        draw_seconds(ui, ruler, plot, axis);
    }
    ruler
}

fn draw_seconds(ui: &Ui, ruler: Rect, plot: Rect, axis: Axis) {
    let (palette, painter) = (palette(ui), ui.painter_at(plot.expand2(vec2(12.0, 0.0))));
    let room = 24.0 + 7.0 * number((axis.from + axis.span).ceil()).len().max(3) as f64;
    for mark in round_marks(axis.from, axis.from + axis.span, f64::from(axis.width) / room) {
        painter.text(
            pos2(axis.x(mark), ruler.top()),
            Align2::CENTER_TOP,
            format!("{} s", number(mark)),
            small_font(),
            palette.weak,
        );
        painter.vline(axis.x(mark), ruler.bottom()..=plot.bottom(), (1.0, palette.card));
    }
}

/// Where a recorded game took in new content.
fn draw_reloads(ui: &Ui, preview: &Preview, row: Rect, plot: Rect, axis: Axis) {
    let (painter, colour) = (ui.painter_at(plot), palette(ui).warning);
    for at in preview.run().trace.recorded.iter().flat_map(|recorded| &recorded.reloads) {
        let (centre, words) =
            (pos2(axis.x(at.seconds()), row.center().y), format!("Reloaded at {} s", number(at.seconds())));
        painter.extend(Shape::dashed_line(
            &[pos2(centre.x, row.bottom()), pos2(centre.x, plot.bottom())],
            (1.0, colour),
            3.0,
            3.0,
        ));
        painter.text(centre, Align2::CENTER_CENTER, icons::ARROWS_CLOCKWISE, icon_font(13.0), colour);
        let mark =
            ui.interact(Rect::from_center_size(centre, vec2(14.0, 14.0)), ui.id().with(at), Sense::hover());
        mark.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &words));
        mark.on_hover_text(words);
    }
}

fn draw_playhead(ui: &Ui, preview: &Preview, lanes: Rect, axis: Axis) {
    let (painter, x, colour) =
        (ui.painter_at(lanes.expand2(vec2(5.0, 1.0))), axis.x(preview.playhead), palette(ui).text);
    painter.vline(x, lanes.y_range(), (1.0, colour));
    let tip = pos2(x, lanes.top() + 5.0);
    painter.add(Shape::convex_polygon(
        vec![tip + vec2(-4.5, -6.0), tip + vec2(4.5, -6.0), tip],
        colour,
        egui::Stroke::NONE,
    ));
}

/// A tooltip with the steps and values at the pointer.
fn explain(scrub: Response, preview: &Preview, lanes: &[Lane<'_>], hovered: Option<&Lane<'_>>, axis: Axis) {
    let Some(time) = scrub
        .hover_pos()
        .filter(|_| !scrub.dragged() && !Popup::is_any_open(&scrub.ctx))
        .map(|pointer| snapped(preview, axis, pointer.x))
    else {
        return;
    };
    // A hitstop is so short that the pointer always snaps to one of its ends.
    let pointed = scrub.hover_pos().map_or(time, |pointer| axis.time(pointer.x));
    scrub.on_hover_ui_at_pointer(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(crate::ui::theme::bold(format!("{} s", number(time))));
        for turn in turn_ruler::readings(&preview.run().timeline.turns, time, hovered.is_none()) {
            ui.label(turn);
        }
        if let Some(pace) = hovered.and_then(|lane| lane.pace(pointed).or_else(|| lane.pace(time))) {
            ui.colored_label(palette(ui).graph, pace);
        }
        let trace = &preview.run().trace;
        for outcome in trace.outcomes.iter().filter(|outcome| outcome.at.seconds() == time).take(6) {
            ui.colored_label(
                if outcome.is_failure() { palette(ui).error } else { palette(ui).scenario },
                describe_outcome(outcome, trace.step(outcome.step)),
            );
        }
        if let Some(reading) = hovered.filter(|lane| lane.is_track()).and_then(|lane| lane.reading(time)) {
            return reading.split("; ").for_each(|part| drop(ui.label(part)));
        }
        lanes
            .iter()
            .filter(|lane| !lane.is_track())
            .filter_map(|lane| lane.reading(time))
            .take(12)
            .for_each(|reading| drop(ui.label(reading)));
    });
}
