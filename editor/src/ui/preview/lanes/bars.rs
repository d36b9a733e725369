//! Draws the lanes of effects and tags.

use egui::{Align2, Color32, Painter, Rect, Shape, pos2, vec2};

use super::{BAR_ROW, Lanes, MAX_ROWS};
use crate::analysis::timeline::{Bar, BarLane};
use crate::ui::theme::{Palette, icon_font, icons, small_font};

impl Lanes {
    /// The places of some times, leaving out those that are off screen or would crowd the one before.
    pub(super) fn marks<'a>(
        &self,
        times: impl IntoIterator<Item = &'a f64>,
        apart: f32,
    ) -> impl Iterator<Item = f32> {
        let mut last = f32::MIN;
        let places =
            times.into_iter().map(|at| self.axis.x(*at)).filter(|x| self.plot.expand(6.0).contains(*x));
        places.filter(move |x| *x - last >= apart && std::mem::replace(&mut last, *x) < *x)
    }

    pub(super) fn bars(
        &self,
        painter: &Painter,
        palette: &Palette,
        area: Rect,
        colour: Color32,
        duration: f64,
        lane: &BarLane,
    ) {
        let mut drawn_to = [f32::MIN; MAX_ROWS];
        for bar in &lane.bars {
            let (row, end) = (bar.row.min(MAX_ROWS - 1), self.axis.x(bar.end.unwrap_or(duration)));
            let top = area.top() + BAR_ROW * row as f32;
            let rect = Rect::from_x_y_ranges(
                self.axis.x(bar.start)..=end.max(self.axis.x(bar.start) + 2.0),
                top + 3.0..=top + BAR_ROW - 2.0,
            );
            if rect.intersects(area) && end.round() > drawn_to[row] {
                drawn_to[row] = end.round();
                self.bar(painter, palette, rect, colour, duration, bar);
            }
        }
        let middle = area.top() + BAR_ROW / 2.0;
        for (times, glyph, colour) in
            [(&lane.instants, icons::LIGHTNING, colour), (&lane.refusals, icons::PROHIBIT, palette.error)]
        {
            self.marks(times, 5.0).for_each(|x| {
                painter.text(pos2(x, middle), Align2::CENTER_CENTER, glyph, icon_font(15.0), colour);
            });
        }
    }

    fn bar(
        &self,
        painter: &Painter,
        palette: &Palette,
        rect: Rect,
        colour: Color32,
        duration: f64,
        bar: &Bar,
    ) {
        let most = bar.counts.iter().map(|(_, count)| *count).max().unwrap_or(1);
        let between =
            |from: f64, to: f64| Rect::from_x_y_ranges(self.axis.x(from)..=self.axis.x(to), rect.y_range());
        painter.rect_filled(rect, 3, palette.tint(colour));
        for (part, count) in bar
            .stretches(duration)
            .map(|(from, to, count)| (between(from, to), count))
            .filter(|(part, _)| most > 1 && part.width() >= 1.0)
        {
            painter.rect_filled(
                part,
                0,
                palette.pane.lerp_to_gamma(colour, 0.15 + 0.3 * count as f32 / most as f32),
            );
            if part.width() > 16.0 + 4.0 * count.ilog10() as f32 {
                painter.text(
                    pos2(part.left().max(self.plot.min) + 4.0, rect.center().y - 1.0),
                    Align2::LEFT_CENTER,
                    format!("×{count}"),
                    small_font(),
                    palette.text,
                );
            }
        }
        let mut hatched_to = f32::MIN;
        for (from, to) in &bar.inhibited {
            let part = between(*from, to.or(bar.end).unwrap_or(duration)).intersect(painter.clip_rect());
            if part.is_negative() || part.right().round() <= hatched_to {
                continue;
            }
            hatched_to = part.right().round();
            let hatch = painter.with_clip_rect(part);
            hatch.rect_filled(part, 0, palette.pane);
            for x in (0..((part.width() + BAR_ROW) / 6.0) as u32).map(|line| part.left() + 6.0 * line as f32)
            {
                hatch.line_segment(
                    [pos2(x, rect.top()), pos2(x - rect.height(), rect.bottom())],
                    (1.0, palette.weak),
                );
            }
        }
        painter.rect_stroke(rect, 3, (1.0, colour), egui::StrokeKind::Inside);
        self.marks(&bar.joins, 3.0).for_each(|x| {
            painter.vline(x, rect.y_range(), (1.0, colour));
        });
        self.marks(&bar.ticks, 5.0).for_each(|x| {
            painter.circle(pos2(x, rect.bottom() - 1.0), 2.5, palette.text, (1.0, palette.pane));
        });
        self.marks(bar.reactions.iter().map(|(at, _)| at), 5.0).for_each(|x| {
            let wedge = [(-4.5, -2.0), (4.5, -2.0), (0.0, 5.5)].map(|(dx, dy)| pos2(x + dx, rect.top() + dy));
            painter.add(Shape::convex_polygon(wedge.into(), palette.text, (1.0, palette.pane)));
        });
        if bar.ended_early {
            painter.text(
                rect.right_center() + vec2(2.0, 0.0),
                Align2::LEFT_CENTER,
                icons::X,
                icon_font(11.0),
                colour,
            );
        }
    }
}
