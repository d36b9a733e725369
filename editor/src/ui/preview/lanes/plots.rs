//! Draws the lanes of numbers: attributes, writes to meta attributes, and effects' vars.

use egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, pos2};

use super::{Kind, Lane, Lanes, MAX_ROWS};
use crate::analysis::timeline::{AttributeLane, BarLane, Point, VarLane, depth};
use crate::describe::words::number;
use crate::ui::theme::{Palette, bold_font, small_font};
use crate::ui::widgets::painted_line;

/// Writes the lowest and highest value beside a plot, and gives the height of any value.
pub(super) fn scale(
    painter: &Painter,
    palette: &Palette,
    area: Rect,
    margin: f32,
    (low, high): (f64, f64),
) -> impl Fn(f64) -> f32 + use<> {
    let y =
        move |value| area.top() + margin + (area.height() - 2.0 * margin) * depth(value, low, high) as f32;
    for value in [low, high] {
        let at = pos2(area.left() - 5.0, y(value));
        painter.text(at, Align2::RIGHT_CENTER, number(value), small_font(), palette.weak);
    }
    y
}

impl Lanes {
    pub(super) fn readout(
        &self,
        painter: &Painter,
        palette: &Palette,
        at: Pos2,
        right: f32,
        lane: &AttributeLane,
    ) {
        let Some(Point { base, current, .. }) = lane.at(self.playhead) else { return };
        let end = painted_line(painter, at, right, &number(current), bold_font(15.0), palette.attribute);
        if base != current {
            painted_line(
                painter,
                pos2(end + 6.0, at.y + 1.0),
                right,
                &format!("base {}", number(base)),
                small_font(),
                palette.weak,
            );
        }
    }

    pub(super) fn attribute(
        &self,
        [outside, painter]: [&Painter; 2],
        palette: &Palette,
        area: Rect,
        whole: &Lane<'_>,
        lane: &AttributeLane,
        before: Option<&AttributeLane>,
    ) {
        let (duration, ghost_duration) = (whole.duration, whole.ghost_duration);
        let seen = whole.seen.iter().filter_map(|(view, kind)| match kind {
            Kind::Attribute(own, _) => Some((view, *own)),
            _ => None,
        });
        let (low, high) = seen
            .clone()
            .map(|(_, own)| own)
            .chain(before)
            .map(AttributeLane::range)
            .fold(lane.range(), |(low, high), (other_low, other_high)| {
                (low.min(other_low), high.max(other_high))
            });
        let y = scale(outside, palette, area, 10.0, (low, high));
        let steps = |lane: &AttributeLane, duration: f64, value: fn(&Point) -> f64| {
            self.staircase(
                area,
                (area.left(), duration),
                lane.points.iter().map(|point| (point.at, y(value(point)))),
            )
        };
        let draw = |corners: Vec<Pos2>, stroke: Stroke| {
            corners.windows(2).for_each(|pair| {
                painter.line_segment([pair[0], pair[1]], stroke);
            })
        };
        if let Some(before) = before {
            draw(
                steps(before, ghost_duration, |point| point.current),
                Stroke::new(1.0, palette.pane.lerp_to_gamma(palette.weak, 0.65)),
            );
        }
        if lane.points.iter().any(|point| point.base != point.current) {
            painter.extend(Shape::dashed_line(
                &steps(lane, duration, |point| point.base),
                Stroke::new(1.2, palette.attribute),
                4.0,
                4.0,
            ));
        }
        let current = steps(lane, duration, |point| point.current);
        for level in current.windows(2).filter(|pair| pair[1].x > pair[0].x) {
            painter.rect_filled(
                Rect::from_x_y_ranges(level[0].x..=level[1].x, level[0].y..=area.bottom()),
                0,
                palette.attribute.gamma_multiply(0.09),
            );
        }
        draw(current, Stroke::new(2.0, palette.attribute));
        for (view, own) in seen {
            view.line(painter, palette, &steps(own, duration, |point| point.current));
        }
    }

    /// A line for each copy, from a dot at its start. Those in every other row of bars are dashed.
    pub(super) fn var(
        &self,
        [outside, painter]: [&Painter; 2],
        palette: &Palette,
        area: Rect,
        duration: f64,
        (effect, var): (&BarLane, &VarLane),
    ) {
        let y = scale(outside, palette, area, 7.0, var.range());
        let (stroke, mut drawn_to) = (Stroke::new(1.8, palette.effect), [f32::MIN; MAX_ROWS]);
        for line in &var.lines {
            let (bar, (start, first)) = (&effect.bars[line.bar], line.points[0]);
            let (row, end) = (bar.row.min(MAX_ROWS - 1), bar.end.unwrap_or(duration));
            let (left, right) = (self.axis.x(start), self.axis.x(end).round());
            if right < area.left() || left > area.right() || right <= drawn_to[row] {
                continue;
            }
            drawn_to[row] = right;
            let values = line.points.iter().map(|(at, value)| (*at, y(*value)));
            let corners = self.staircase(area, (left.round().max(area.left()), end), values);
            for pair in corners.windows(2) {
                if pair[1].x > pair[0].x {
                    let under = Rect::from_two_pos(pair[0], pos2(pair[1].x, y(0.0)));
                    painter.rect_filled(under, 0, palette.effect.gamma_multiply(0.09));
                }
                if row % 2 == 0 {
                    painter.line_segment([pair[0], pair[1]], stroke);
                } else {
                    painter.extend(Shape::dashed_line(pair, stroke, 5.0, 3.0));
                }
            }
            painter.circle_filled(pos2(left, y(first)), 3.0, palette.effect);
        }
    }

    /// The corners of a stepped line, from a place to a time. Changes within one pixel become one upright stroke.
    pub(super) fn staircase(
        &self,
        area: Rect,
        (left, until): (f32, f64),
        mut values: impl Iterator<Item = (f64, f32)>,
    ) -> Vec<Pos2> {
        let Some((_, mut level)) = values.next() else { return Vec::new() };
        let mut corners = vec![pos2(left, level)];
        let mut values = values
            .map(|(at, y)| (self.axis.x(at).clamp(area.left() - 4.0, area.right() + 12.0).round(), y))
            .peekable();
        while let Some((x, first)) = values.next() {
            let (mut top, mut bottom, mut last) = (first, first, first);
            while let Some((_, y)) = values.next_if(|(next, _)| *next == x) {
                (top, bottom, last) = (top.min(y), bottom.max(y), y);
            }
            corners.extend([level, top, bottom, last].map(|y| pos2(x, y)));
            level = last;
        }
        corners.push(pos2(self.axis.x(until).min(area.right() + 12.0), level));
        corners.dedup();
        corners
    }

    pub(super) fn writes(&self, painter: &Painter, palette: &Palette, area: Rect, lane: &AttributeLane) {
        let mut written_to = f32::MIN;
        for (x, amount) in lane
            .writes
            .iter()
            .map(|(at, amount)| (self.axis.x(*at), *amount))
            .filter(|(x, _)| self.plot.contains(*x))
        {
            if x > written_to {
                written_to = painter
                    .text(
                        pos2(x + 4.0, area.center().y),
                        Align2::LEFT_CENTER,
                        number(amount),
                        small_font(),
                        palette.text,
                    )
                    .right()
                    + 2.0;
                painter.vline(x, area.y_range().shrink(4.0), (2.0, palette.attribute));
            }
        }
    }
}
