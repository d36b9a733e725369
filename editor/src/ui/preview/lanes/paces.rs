//! Shades an actor's lanes where its clocks do not keep the world's time.

use egui::{Painter, Rect, Shape};

use super::{Lane, Lanes};
use crate::analysis::timeline::Tempo;
use crate::ui::theme::Palette;

impl Lanes {
    pub(super) fn paces(&self, painter: &Painter, palette: &Palette, area: Rect, lane: &Lane<'_>) {
        let mut drawn_to = f32::MIN;
        for pace in lane.paces {
            let left = self.axis.x(pace.start).max(area.left()).max(drawn_to);
            let right = self.axis.x(pace.end.unwrap_or(lane.duration)).min(area.right());
            if right <= left {
                continue;
            }
            drawn_to = right.max(left + 1.0);
            let rect = Rect::from_x_y_ranges(left..=drawn_to, area.y_range());
            let shade = match pace.tempo {
                Tempo::Frozen => palette.graph.gamma_multiply(0.36),
                Tempo::Slowed => palette.graph.gamma_multiply(0.14),
                Tempo::Hasted => palette.warning.gamma_multiply(0.07),
            };
            painter.rect_filled(rect, 0, shade);
            if pace.tempo == Tempo::Hasted {
                let foot = [rect.left_bottom(), rect.right_bottom()].map(|end| end - egui::vec2(0.0, 1.0));
                painter.extend(Shape::dashed_line(
                    &foot,
                    (1.0, palette.warning.gamma_multiply(0.6)),
                    2.0,
                    4.0,
                ));
            }
        }
    }
}
