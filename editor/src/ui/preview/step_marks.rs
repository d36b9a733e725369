//! The marks of a scenario's steps on the timeline's ruler.

use egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};
use gasworks_runtime::scenario::Verdict;
use gasworks_schemas::assets::Scenario;

use super::Preview;
use super::lanes::Axis;
use crate::ui::theme::{Palette, RADIUS, icon_font, icons, palette, small_font};

/// Steps that are closer than this share a mark.
const WIDTH: f32 = 14.0;

/// In order of what a shared mark must not hide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Met,
    Done,
    Failed,
}

/// One step, or several at nearly the same time.
pub(super) struct Mark {
    pub rect: Rect,
    /// Their places in the scenario, in the order in which they run.
    pub steps: Vec<usize>,
}

/// Those that are in view.
pub(super) fn marks(scenario: &Scenario, row: Rect, axis: Axis) -> Vec<Mark> {
    let mut order: Vec<usize> = (0..scenario.steps.len()).collect();
    order.sort_by(|a, b| scenario.steps[*a].at.total_cmp(&scenario.steps[*b].at));
    let mut marks: Vec<Mark> = Vec::new();
    for place in order {
        let x = axis.x(scenario.steps[place].at);
        match marks.last_mut() {
            _ if !row.x_range().expand(1.0).contains(x) => {}
            Some(last) if x - WIDTH / 2.0 < last.rect.right() => last.steps.push(place),
            _ => marks.push(Mark {
                rect: Rect::from_center_size(pos2(x, row.center().y), vec2(WIDTH, row.height())),
                steps: vec![place],
            }),
        }
    }
    marks
}

/// `lit` are the steps that are chosen or pointed at.
pub(super) fn draw(ui: &Ui, preview: &Preview, marks: &[Mark], lit: &[usize], row: Rect, axis: Axis) {
    let (palette, painter) = (palette(ui), ui.painter_at(row.expand2(vec2(12.0, 2.0))));
    let trace = &preview.run().trace;
    // A step that never ran has an error, or comes after the run was stopped, unless it is newer than the run.
    let unseen = if preview.is_working() { Look::Done } else { Look::Failed };
    let mut looks = std::collections::HashMap::new();
    let mut drawn_to = [f32::MIN; 3];
    for outcome in &trace.outcomes {
        let look = match outcome.verdict {
            Verdict::Done => Look::Done,
            _ if outcome.is_failure() => Look::Failed,
            _ => Look::Met,
        };
        let has_no_mark = looks.contains_key(&outcome.step) || trace.step(outcome.step).is_none();
        let x = axis.x(outcome.at.seconds());
        looks.entry(outcome.step).or_insert(look);
        if has_no_mark && x >= drawn_to[look as usize] + 4.0 {
            drawn_to[look as usize] = x;
            let size = if lit.contains(&outcome.step) { 0.75 } else { 0.55 };
            symbol(&painter, palette, pos2(x, row.center().y), look, size);
        }
    }
    for (place, mark) in marks.iter().enumerate() {
        let is_lit = mark.steps.iter().any(|step| lit.contains(step));
        painter.rect_filled(
            mark.rect,
            RADIUS,
            if is_lit { ui.visuals().selection.bg_fill } else { palette.pane },
        );
        let look = mark.steps.iter().map(|step| looks.get(step).copied().unwrap_or(unseen)).max();
        symbol(&painter, palette, mark.rect.center(), look.unwrap_or(Look::Done), 1.0);
        if mark.steps.len() > 1 {
            let count = painter.layout_no_wrap(mark.steps.len().to_string(), small_font(), palette.weak);
            let beside = Align2::LEFT_CENTER.anchor_size(mark.rect.right_center(), count.size());
            // At the end of the row it goes before the mark.
            let (rect, neighbour) = if beside.right() <= painter.clip_rect().right() {
                (beside, marks.get(place + 1))
            } else {
                (
                    Align2::RIGHT_CENTER.anchor_size(mark.rect.left_center(), count.size()),
                    marks[..place].last(),
                )
            };
            if neighbour.is_none_or(|neighbour| !neighbour.rect.intersects(rect)) {
                painter.galley(rect.min, count, palette.weak);
            }
        }
    }
}

fn symbol(painter: &Painter, palette: &Palette, centre: Pos2, look: Look, size: f32) {
    let (glyph, colour) = match look {
        Look::Met => (icons::CHECK, palette.good),
        Look::Failed => palette.of_problem(true),
        Look::Done => {
            let corners = [vec2(0.0, -5.0), vec2(5.0, 0.0), vec2(0.0, 5.0), vec2(-5.0, 0.0)];
            let corners = corners.map(|corner| centre + corner * size).into();
            painter.add(Shape::convex_polygon(corners, palette.scenario, Stroke::NONE));
            return;
        }
    };
    painter.text(centre, Align2::CENTER_CENTER, glyph, icon_font((5.0 + 8.0 * size).round()), colour);
}
