//! The lane of a pack, or of a template's spawns. Unfolded, it has its members' lanes under it.

use egui::{Id, Painter, Rect, Ui};

use super::plots::scale;
use super::{Lanes, tracks};
use crate::analysis::timeline::Group;
use crate::ui::theme::Palette;

fn fold_id(group: &Group) -> Id {
    Id::new(("folded group", &group.name))
}

pub(super) fn is_folded(ui: &Ui, group: &Group) -> bool {
    ui.data(|data| data.get_temp(fold_id(group))).unwrap_or(true)
}

pub(super) fn fold_button(ui: &Ui, group: &Group, heading: Rect) {
    tracks::fold_button(ui, fold_id(group), is_folded(ui, group), &group.name, heading);
}

impl Lanes {
    /// How many there are over time.
    pub(super) fn group(
        &self,
        [outside, painter]: [&Painter; 2],
        palette: &Palette,
        area: Rect,
        duration: f64,
        group: &Group,
    ) {
        let y = scale(outside, palette, area, 7.0, (0.0, group.count.range().1.max(1.0)));
        let values = group.count.points.iter().map(|point| (point.at, y(point.current)));
        for pair in self.staircase(area, (area.left(), duration), values).windows(2) {
            if pair[1].x > pair[0].x {
                let under = Rect::from_two_pos(pair[0], egui::pos2(pair[1].x, y(0.0)));
                painter.rect_filled(under, 0, palette.actor.gamma_multiply(0.12));
            }
            painter.line_segment([pair[0], pair[1]], (1.8, palette.actor));
        }
    }
}
