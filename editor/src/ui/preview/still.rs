//! A timeline that is only looked at: in full, or as a thumbnail.

use egui::{Align2, Rect, ScrollArea, Sense, Shape, Ui, pos2, vec2};

use super::lanes::{Axis, Lane, Lanes};
use crate::analysis::timeline::Timeline;
use crate::describe::words::{number, round_marks};
use crate::ui::theme::{palette, small_font};

const GUTTER: f32 = 200.0;
const RULER: f32 = 18.0;
const LEAD_IN: f32 = 14.0;
const THUMBNAIL_PLOTS: usize = 3;
const THUMBNAIL_ROWS: usize = 4;
const THUMBNAIL_ROW: f32 = 5.0;

/// Fills the room that is left. Values are read out at the pointer, or else at the end.
pub fn still_timeline(ui: &mut Ui, timeline: &Timeline) {
    let (lanes, whole) = (Lane::all(ui, timeline, None, None), ui.available_rect_before_wrap());
    let plot =
        whole.with_min_x(whole.left() + GUTTER.min(whole.width() / 3.0)).with_max_x(whole.right() - 16.0);
    let span = timeline.duration.max(0.001);
    let axis =
        Axis { left: plot.left() + LEAD_IN, width: (plot.width() - LEAD_IN).max(1.0), from: 0.0, span };
    let (ruler, _) = ui.allocate_exact_size(vec2(whole.width(), RULER), Sense::hover());
    for mark in round_marks(0.0, span, f64::from(axis.width) / 50.0) {
        let (at, label) = (pos2(axis.x(mark), ruler.top()), format!("{} s", number(mark)));
        ui.painter().text(at, Align2::CENTER_TOP, label, small_font(), palette(ui).weak);
        ui.painter().vline(at.x, ruler.bottom()..=plot.bottom(), (1.0, palette(ui).card));
    }
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(plot));
    let playhead = pointer.map_or(span, |pointer| axis.time(pointer.x).clamp(0.0, span));
    let plots = lanes.iter().filter(|lane| lane.height().is_none()).count();
    let spare = ui.available_height() - lanes.iter().filter_map(Lane::height).sum::<f32>();
    let plot_height = ((spare - 2.0) / plots.max(1) as f32).clamp(48.0, 200.0).floor();
    let drawing = Lanes { axis, plot: plot.x_range(), playhead, plot_height };
    ScrollArea::vertical().id_salt("lanes").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for lane in &lanes {
            drawing.show(ui, lane);
        }
    });
    if pointer.is_some() {
        ui.painter().vline(axis.x(playhead), ruler.bottom()..=plot.bottom(), (1.0, palette(ui).text));
    }
}

/// The shape of a run: the attributes that move, over the bars of effects and abilities.
pub fn thumbnail(ui: &Ui, rect: Rect, timeline: &Timeline) {
    let (palette, painter) = (palette(ui), ui.painter_at(rect.expand(1.0)));
    let span = timeline.duration.max(0.001);
    let axis = Axis { left: rect.left(), width: rect.width(), from: 0.0, span };
    let effects = timeline.actors.iter().flat_map(|actor| actor.effects.values()).map(|lane| {
        let bars = lane.bars.iter().map(|bar| (bar.start, bar.end.unwrap_or(span)));
        (palette.effect, bars.chain(lane.instants.iter().map(|at| (*at, *at))).collect::<Vec<_>>())
    });
    let tracks = timeline.actors.iter().flat_map(|actor| actor.tracks.of_abilities()).map(|track| {
        (palette.ability, track.spans.iter().map(|bar| (bar.start, bar.end.unwrap_or(span))).collect())
    });
    let rows: Vec<_> =
        effects.chain(tracks).filter(|(_, bars)| !bars.is_empty()).take(THUMBNAIL_ROWS).collect();
    let floor = rect.bottom() - rows.len() as f32 * THUMBNAIL_ROW;
    for (row, (colour, bars)) in rows.iter().enumerate() {
        let top = floor + row as f32 * THUMBNAIL_ROW + 2.0;
        for (from, to) in bars {
            let x = axis.x(*from)..=(axis.x(*to) - 1.0).max(axis.x(*from) + 2.0);
            painter.rect_filled(Rect::from_x_y_ranges(x, top..=top + 3.0), 1, *colour);
        }
    }
    let attributes = timeline.actors.iter().rev().flat_map(|actor| actor.attributes.values());
    let moving = attributes.filter(|lane| !lane.is_meta && lane.points.len() > 1);
    for (place, lane) in moving.take(THUMBNAIL_PLOTS).enumerate() {
        let (low, high) = lane.range();
        let y = |value: f64| {
            egui::lerp(floor - 2.0..=rect.top(), ((value - low) / (high - low).max(1e-9)) as f32)
        };
        let ends = lane.points.iter().skip(1).map(|point| point.at).chain([span]);
        let corners = lane
            .points
            .iter()
            .zip(ends)
            .flat_map(|(point, end)| [point.at, end].map(|at| pos2(axis.x(at), y(point.current))));
        let mut corners: Vec<_> = corners.collect();
        corners.dedup();
        let colour = palette.attribute.gamma_multiply(if place == 0 { 1.0 } else { 0.45 });
        painter.add(Shape::line(corners, (1.2, colour)));
    }
}
