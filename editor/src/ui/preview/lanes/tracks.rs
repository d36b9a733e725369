//! Draws the lanes of abilities, their tasks, cooldowns and projectiles, montages and cues.

use egui::{Align2, Color32, Id, Painter, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{BAR_ROW, Lane, Lanes};
use crate::analysis::timeline::{Mark, MarkKind, Span, Track, TrackKind};
use crate::ui::theme::{Palette, icon_font, icons, palette, small_font};
use crate::ui::widgets::painted_line;

/// With less room than this, a label would be little more than its ellipsis.
const LEAST_ROOM: f32 = 22.0;
const ICON: f32 = 14.0;

pub(super) fn look(palette: &Palette, kind: TrackKind) -> (&'static str, Color32) {
    match kind {
        TrackKind::Ability => (icons::MAGIC_WAND, palette.ability),
        TrackKind::Denials => (icons::PROHIBIT, palette.error),
        TrackKind::Tasks => (icons::HOURGLASS_MEDIUM, palette.graph),
        TrackKind::Cooldown => (icons::CLOCK_CLOCKWISE, palette.weak),
        TrackKind::Projectiles => (icons::ARROW_RIGHT, palette.ability),
        TrackKind::Montage => (icons::PERSON_SIMPLE_RUN, palette.montage),
        TrackKind::Cues => (icons::SPARKLE, palette.cue),
        TrackKind::Predictions => (icons::WIFI_HIGH, palette.actor),
    }
}

pub(super) fn fold_id(actor: &str, track: &Track) -> Id {
    Id::new(("folded lane", actor, track.kind, &track.name))
}

/// Folded, all its rows share one. Only tasks start unfolded.
pub(super) fn is_folded(ui: &Ui, actor: &str, track: &Track) -> bool {
    let at_first = matches!(track.kind, TrackKind::Cues | TrackKind::Projectiles);
    track.rows() > 1 && ui.data(|data| data.get_temp(fold_id(actor, track))).unwrap_or(at_first)
}

/// The whole of the lane's heading is the button.
pub(super) fn fold_button(ui: &Ui, id: Id, is_folded: bool, name: &str, heading: Rect) {
    let heading = heading.with_max_y(heading.top() + BAR_ROW);
    let (verb, glyph) = if is_folded { ("Unfold", icons::CARET_RIGHT) } else { ("Fold", icons::CARET_DOWN) };
    let response = ui.interact(heading, id, Sense::click()).on_hover_text(verb);
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{verb} {name}")));
    let colour = if response.hovered() || response.has_focus() { palette(ui).text } else { palette(ui).weak };
    ui.painter().text(
        heading.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        glyph,
        icon_font(12.0),
        colour,
    );
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_folded));
        ui.ctx().request_repaint();
    }
}

/// One row of a track.
struct Row<'a> {
    painter: &'a Painter,
    palette: &'a Palette,
    colour: Color32,
    y: Rangef,
    starts: Vec<f32>,
    /// How far spans, marks and words have got, so that what would only be drawn over is left out.
    spans_to: f32,
    marks_to: f32,
    words: Vec<Rangef>,
    bars: Vec<Rangef>,
}

impl Row<'_> {
    fn next_start(&self, after: f32) -> f32 {
        let next = self.starts.get(self.starts.partition_point(|start| *start <= after));
        next.map_or(f32::MAX, |next| next - 6.0)
    }

    fn write(&mut self, x: f32, right: f32, text: &str, colour: Color32) {
        let later = self.words.iter().filter(|taken| taken.max > x).map(|taken| taken.min - 4.0);
        let right = later.fold(right.min(self.painter.clip_rect().right()), f32::min);
        if !text.is_empty() && right - x >= LEAST_ROOM {
            let end = painted_line(self.painter, pos2(x, self.y.center()), right, text, small_font(), colour);
            self.words.push(Rangef::new(x, end));
        }
    }
}

impl Lanes {
    pub(super) fn track(
        &self,
        painter: &Painter,
        palette: &Palette,
        area: Rect,
        lane: &Lane<'_>,
        track: &Track,
    ) {
        let (count, (_, colour)) = (lane.rows().unwrap_or(1), look(palette, track.kind));
        let rows = track.starts(count).into_iter().enumerate().map(|(index, starts)| {
            let top = area.top() + BAR_ROW * index as f32;
            Row {
                painter,
                palette,
                colour,
                y: Rangef::new(top + 3.0, top + BAR_ROW - 2.0),
                starts: starts.into_iter().map(|at| self.axis.x(at)).collect(),
                spans_to: f32::MIN,
                marks_to: f32::MIN,
                words: Vec::new(),
                bars: Vec::new(),
            }
        });
        let mut rows: Vec<_> = rows.collect();
        for span in &track.spans {
            // A prediction starts with a mark, which its name has to clear.
            let indent = if track.kind == TrackKind::Predictions { 9.0 } else { 5.0 };
            self.span(&mut rows[span.row.min(count - 1)], span, lane.duration, indent);
        }
        for mark in &track.marks {
            self.mark(&mut rows[mark.row.min(count - 1)], mark);
        }
    }

    fn span(&self, row: &mut Row<'_>, span: &Span, duration: f64, indent: f32) {
        let (painter, palette, left) = (row.painter, row.palette, self.axis.x(span.start));
        let right = self.axis.x(span.end.unwrap_or(duration)).max(left + 3.0);
        let rect = Rect::from_x_y_ranges(left..=right, row.y);
        if !rect.intersects(painter.clip_rect()) || right.round() <= row.spans_to {
            return;
        }
        // In a shared row, what lies over an earlier span leaves that one's words to be read.
        let covered = std::mem::replace(&mut row.spans_to, right.round());
        row.bars.push(rect.x_range());
        painter.rect_filled(rect.with_min_x(left.max(covered)), 3, palette.tint(row.colour));
        if let Some(fades) = span.fades {
            let from = self.axis.x(fades);
            let wedge = vec![pos2(from, rect.top()), rect.right_top(), rect.right_bottom()];
            painter.add(Shape::convex_polygon(wedge, palette.pane, Stroke::NONE));
            painter.line_segment([pos2(from, rect.top()), rect.right_bottom()], (1.0, row.colour));
        }
        painter.rect_stroke(rect, 3, (1.0, row.colour), egui::StrokeKind::Inside);
        let mut divided_to = left;
        for (from, to, label) in span.stretches(duration) {
            let (from, to) = (self.axis.x(from), self.axis.x(to));
            if from >= divided_to + 3.0 {
                painter.vline(from, row.y, (1.0, row.colour));
                divided_to = from;
            }
            row.write(from.max(covered).max(self.plot.min) + indent, to - 2.0, label, palette.text);
        }
        if let Some(cut) = span.cut {
            let at = pos2(right + 2.0, row.y.center());
            let cross = painter.text(at, Align2::LEFT_CENTER, icons::X, icon_font(11.0), palette.text);
            row.write(cross.right() + 2.0, row.next_start(left), cut, palette.weak);
        }
    }

    fn mark(&self, row: &mut Row<'_>, mark: &Mark) {
        let (painter, palette, x) = (row.painter, row.palette, self.axis.x(mark.at));
        if !self.plot.expand(6.0).contains(x) {
            return;
        }
        let centre = pos2(x, row.y.center());
        let polygon = |corners: &[(f32, f32)]| {
            let corners = corners.iter().map(|(x, y)| centre + vec2(*x, *y)).collect();
            painter.add(Shape::convex_polygon(corners, palette.text, (1.0, palette.pane)));
        };
        // A periodic effect plays its cue at each tick, and the cue's bar has named it already.
        let is_on_bar =
            mark.kind == MarkKind::Burst && row.bars.iter().any(|bar| bar.expand(1.0).contains(x));
        // An icon would hide words or its neighbours, so a dot at the foot of the row stands for it.
        let is_crowded = || {
            is_on_bar
                || (x - row.marks_to).min(row.next_start(x) + 6.0 - x) < ICON
                || row.words.iter().any(|words| words.expand(5.5).contains(x))
        };
        let icon = |glyph, colour| {
            if is_crowded() {
                painter.circle(pos2(x, row.y.max - 1.0), 2.5, colour, (1.0, palette.pane));
            } else {
                painter.circle_filled(centre, 6.0, palette.pane);
                painter.text(centre, Align2::CENTER_CENTER, glyph, icon_font(ICON), colour);
            }
        };
        if x - row.marks_to >= 5.0 {
            match mark.kind {
                MarkKind::Commit => polygon(&[(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)]),
                MarkKind::Notify => polygon(&[(0.0, 3.0), (4.5, 10.0), (-4.5, 10.0)]),
                MarkKind::Denial => icon(icons::PROHIBIT, palette.error),
                MarkKind::Buffered => icon(icons::HOURGLASS_MEDIUM, palette.ability),
                MarkKind::Hit => icon(icons::CROSSHAIR_SIMPLE, palette.text),
                MarkKind::Burst => icon(icons::SPARKLE, row.colour),
                MarkKind::Predicted => icon(icons::CARET_DOUBLE_RIGHT, row.colour),
                MarkKind::Confirmed => icon(icons::CHECK_CIRCLE, palette.good),
                MarkKind::Rejected => icon(icons::X_CIRCLE, palette.error),
                MarkKind::Corrected => icon(icons::ARROW_U_UP_LEFT, palette.warning),
            }
            row.marks_to = x;
        }
        if mark.is_labelled() && !is_on_bar {
            row.write(x + 10.0, row.next_start(x), &mark.label, palette.text);
        }
    }
}
