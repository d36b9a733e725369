//! The timeline's ruler when it counts in turns.

use egui::{Button, Color32, Id, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2};

use super::lanes::Axis;
use crate::analysis::timeline::Turn;
use crate::ui::theme::{Palette, palette, small_font};
use crate::ui::widgets::{Named, painted_line};

/// The height of the row of turns that take time, and of that of the others.
pub(super) const ROW: f32 = 15.0;
/// What it takes to say how many more there are.
const LEAST_ROOM: f32 = 16.0;
const MAX_LISTED: usize = 24;

pub(super) fn is_on(ui: &Ui, id: Id, turns: &[Turn]) -> bool {
    !turns.is_empty() && ui.data(|data| data.get_temp(id)).unwrap_or(true)
}

/// It lies at the right of `corner`.
pub(super) fn switch(ui: &mut Ui, id: Id, turns: &[Turn], corner: Rect) {
    if turns.is_empty() {
        return;
    }
    let is_on = is_on(ui, id, turns);
    let layout = egui::Layout::right_to_left(egui::Align::Min);
    let mut ui = ui.new_child(UiBuilder::new().id_salt(id).max_rect(corner).layout(layout));
    let button = ui.add(Button::selectable(is_on, "In turns")).named("Count in turns");
    if button.on_hover_text("Number the turns on the ruler, or else the seconds").clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_on));
        ui.ctx().request_repaint();
    }
}

/// The turns that end together. Only the first of them can have taken time.
fn instants(turns: &[Turn]) -> impl Iterator<Item = &[Turn]> {
    turns.chunk_by(|a, b| a.end == b.end)
}

/// Whether it needs the second row.
pub(super) fn has_instant_turns(turns: &[Turn]) -> bool {
    turns.iter().any(|turn| turn.start == turn.end)
}

fn colour(palette: &Palette, turn: &Turn) -> Color32 {
    let colours =
        [palette.accent, palette.actor, palette.montage, palette.curve, palette.effect, palette.tag];
    colours[turn.seat % colours.len()]
}

/// A turn that takes time is a cell. Those that take none are listed under the cells, from their instant on.
pub(super) fn draw(ui: &Ui, turns: &[Turn], ruler: Rect, plot: Rect, axis: Axis) {
    let (palette, painter) = (palette(ui), ui.painter_at(plot.with_max_x(plot.right() + 12.0)));
    let width = |text: &str| painter.layout_no_wrap(text.to_owned(), small_font(), palette.text).size().x;
    let (mut groups, mut drawn_to) = (instants(turns).peekable(), f32::MIN);
    while let Some(group) = groups.next() {
        let (first, next) = (&group[0], groups.peek().map_or(f32::MAX, |next| axis.x(next[0].end)));
        let (left, end) = (axis.x(first.start).max(plot.left()), axis.x(first.end));
        if next < plot.left() || left > plot.right() || end < drawn_to + 3.0 {
            continue;
        }
        drawn_to = end;
        let cell = Rect::from_x_y_ranges(left..=end.max(left), ruler.top()..=ruler.top() + ROW - 1.0);
        if first.start < first.end {
            painter.rect_filled(cell, 2, palette.tint(colour(palette, first)));
            if let Some(label) =
                [first.label(), first.short_label()].into_iter().find(|it| width(it) + 5.0 <= cell.width())
            {
                painted_line(
                    &painter,
                    pos2(left + 3.0, cell.center().y),
                    end,
                    &label,
                    small_font(),
                    palette.text,
                );
            }
        }
        painter.vline(end, ruler.top()..=ruler.top() + 2.0 * ROW, (1.0, palette.weak));
        painter.vline(end, ruler.bottom()..=plot.bottom(), (1.0, palette.line));
        let (mut x, right) = (end + 4.0, next.min(plot.right() + 12.0) - 2.0);
        let brief: Vec<&Turn> = group.iter().filter(|turn| turn.start == turn.end).collect();
        let has_room =
            x + brief.iter().take(MAX_LISTED).map(|turn| width(&turn.label()) + 8.0).sum::<f32>() < right;
        for (place, turn) in brief.iter().enumerate() {
            let (at, more) = (pos2(x, ruler.top() + 1.5 * ROW), brief.len() - place);
            let label = if has_room { turn.label() } else { turn.short_label() };
            if x + width(&label) + if more > 1 { LEAST_ROOM + 4.0 } else { 0.0 } > right {
                if right - x >= LEAST_ROOM {
                    painted_line(&painter, at, right, &format!("+{more}"), small_font(), palette.weak);
                }
                break;
            }
            x = painted_line(&painter, at, right + 1.0, &label, small_font(), colour(palette, turn)) + 8.0;
        }
        let spoken = || group.iter().take(MAX_LISTED).map(Turn::words).collect::<Vec<_>>().join("; ");
        ui.interact(cell, ui.id().with(("turn", first.end.to_bits())), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, spoken()));
    }
}

/// The turns that go on, end or begin at a time. With `all`, also those that take no time just before and after it.
pub(super) fn readings(turns: &[Turn], time: f64, all: bool) -> Vec<String> {
    let present = turns.partition_point(|turn| turn.end < time);
    let is_at_an_end = turns.get(present).is_some_and(|turn| turn.end == time);
    let brief = |turn: &&Turn| turn.start == turn.end;
    let before = turns[..present].iter().rev().take_while(brief).count();
    let after = turns.iter().skip(present + 1).take_while(brief).count();
    let from = if all && !is_at_an_end { present - before } else { present };
    let to = present + 1 + if all || is_at_an_end { after } else { 0 } + usize::from(is_at_an_end);
    let listed = &turns[from..to.min(turns.len())];
    let more = (listed.len() > MAX_LISTED).then(|| format!("and {} more", listed.len() - MAX_LISTED));
    listed.iter().take(MAX_LISTED).map(Turn::words).chain(more).collect()
}
