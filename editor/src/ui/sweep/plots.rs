//! A sweep as a histogram, a line or a heat map.

use egui::{Align2, Color32, Mesh, Pos2, Rect, Shape, StrokeKind, Ui, pos2, vec2};
use gasworks_schemas::formula::number_text;

use super::chart::{Chart, Scale};
use crate::analysis::sweep::{Axis, Histogram, Point, Sweep, report};
use crate::describe::words::{counted, number};
use crate::ui::theme::{GAP, Palette};

const LEGEND_WIDTH: f32 = 72.0;
const LEGEND_SHADES: u8 = 32;

/// What is drawn over the results.
pub struct Marks<'a> {
    pub present: Option<&'a [f64]>,
    pub chosen: Option<&'a [f64]>,
    pub goal: Option<f64>,
}

/// Gives the point that was clicked.
pub fn plot<'a>(ui: &mut Ui, sweep: &'a Sweep, marks: &Marks<'_>) -> Option<&'a Point> {
    let (chart, pointed) = match &sweep.plan.axes[..] {
        [axis] => line(ui, sweep, axis, marks),
        [across, up] => heat_map(ui, sweep, [across, up], marks),
        _ => {
            sweep
                .histogram
                .iter()
                .filter(|_| sweep.plan.runs > 1)
                .for_each(|bins| histogram(ui, sweep, bins));
            return None;
        }
    };
    let point = pointed?;
    let response = chart.response.on_hover_ui_at_pointer(|ui| {
        for (axis, value) in sweep.plan.axes.iter().zip(&point.at) {
            ui.weak(format!("{} = {}", axis.knob.words, number_text(*value)));
        }
        ui.label(format!("{}: {}", sweep.plan.measure, report::reading(point)));
    });
    response.clicked().then_some(point)
}

/// A point that has no value, or whose value leaves runs out, is crossed in this colour.
fn trouble_colour(palette: &Palette, point: &Point) -> Option<Color32> {
    let is_fault = point.has_failed();
    (is_fault || point.left_out() > 0).then(|| palette.of_problem(is_fault).1)
}

fn nearest(values: &[f64], distance: impl Fn(f64) -> f32) -> usize {
    (0..values.len())
        .min_by(|a, b| distance(values[*a]).abs().total_cmp(&distance(values[*b]).abs()))
        .unwrap_or(0)
}

fn line<'a>(
    ui: &mut Ui,
    sweep: &'a Sweep,
    axis: &'a Axis,
    marks: &Marks<'_>,
) -> (Chart<'a>, Option<&'a Point>) {
    let band = |point: &Point| {
        let statistics = point.statistics.as_ref()?;
        Some([-1.0, 1.0].map(|sign| statistics.mean + sign * statistics.margin.unwrap_or(0.0)))
    };
    let up = Scale::over(
        &sweep.plan.measure,
        sweep.points.iter().filter_map(band).flatten().chain(marks.goal),
        0.12,
    );
    let chart = Chart::new(ui, Scale::over(&axis.knob.words, axis.values.iter().copied(), 0.02), up, GAP);
    let (painter, palette, area) = (&chart.painter, chart.palette, chart.area);
    // A point without a value sits on the edge: "never" at the top, and a fault at the bottom.
    let place = |point: &Point| {
        let edge = if point.never > 0 { area.top() + 6.0 } else { area.bottom() - 6.0 };
        pos2(chart.x(point.at[0]), point.mean().map_or(edge, |mean| chart.y(mean)))
    };
    let (mut shade, mut strokes) = (Mesh::default(), Vec::new());
    for pair in sweep.points.windows(2) {
        let Some((left, right)) = band(&pair[0]).zip(band(&pair[1])) else { continue };
        let first = shade.vertices.len() as u32;
        for (point, ends) in pair.iter().zip([left, right]) {
            for end in ends {
                shade.colored_vertex(
                    pos2(chart.x(point.at[0]), chart.y(end)),
                    palette.accent.gamma_multiply(0.25),
                );
            }
        }
        shade.add_triangle(first, first + 1, first + 2);
        shade.add_triangle(first + 1, first + 2, first + 3);
        strokes.push(Shape::line_segment([place(&pair[0]), place(&pair[1])], (1.5, palette.accent)));
    }
    painter.add(shade);
    painter.extend(strokes);
    let radius = (area.width() / sweep.points.len() as f32 / 4.0).clamp(1.0, 2.5);
    for point in &sweep.points {
        match trouble_colour(palette, point) {
            Some(colour) => chart.cross(place(point), 3.0, colour),
            None => _ = painter.circle_filled(place(point), radius, palette.accent),
        }
    }
    if let Some(goal) = marks.goal {
        let left = pos2(area.left(), chart.y(goal));
        let word = (left + vec2(4.0, -1.0), Align2::LEFT_BOTTOM);
        chart.rule([left, pos2(area.right(), left.y)], "goal", palette.good, word);
    }
    if let Some([value]) = marks.present {
        chart.upright_rule(*value, &format!("now {}", number(*value)), palette.text, 0.0);
    }
    if let Some([value]) = marks.chosen.filter(|_| marks.chosen != marks.present) {
        chart.upright_rule(*value, &number(*value), palette.good, 1.0);
    }
    let pointed =
        chart.response.hover_pos().map(|at| &sweep.points[nearest(&axis.values, |x| chart.x(x) - at.x)]);
    if let Some(point) = pointed {
        painter.circle_stroke(place(point), 5.0, (1.5, palette.text));
    }
    (chart, pointed)
}

fn heat(palette: &Palette, share: f32) -> Color32 {
    let (from, to, share) = match share.clamp(0.0, 1.0) * 2.0 {
        low @ ..1.0 => (palette.tint(palette.accent), palette.accent, low),
        high => (palette.accent, palette.text.lerp_to_gamma(palette.good, 0.3), high - 1.0),
    };
    from.lerp_to_gamma(to, share)
}

fn heat_map<'a>(
    ui: &mut Ui,
    sweep: &'a Sweep,
    axes: [&'a Axis; 2],
    marks: &Marks<'_>,
) -> (Chart<'a>, Option<&'a Point>) {
    let [across, up] = axes.map(|axis| {
        let half_cell = 0.5 / (axis.values.len() - 1).max(1) as f64;
        Scale::over(&axis.knob.words, axis.values.iter().copied(), half_cell)
    });
    let shades = Scale::over(&sweep.plan.measure, sweep.points.iter().filter_map(Point::mean), 0.0);
    let chart = Chart::new(ui, across, up, LEGEND_WIDTH);
    let (painter, palette, area) = (&chart.painter, chart.palette, chart.area);
    let size = area.size() / vec2(axes[0].values.len() as f32, axes[1].values.len() as f32);
    let centre = |at: &[f64]| pos2(chart.x(at[0]), chart.y(at[1]));
    let mut cells = Mesh::default();
    for point in &sweep.points {
        let colour = point.mean().map_or(palette.field, |mean| heat(palette, shades.share(mean)));
        cells.add_colored_rect(Rect::from_center_size(centre(&point.at), size), colour);
    }
    let legend = Rect::from_min_size(area.right_top() + vec2(GAP, 0.0), vec2(10.0, area.height()));
    for shade in 0..LEGEND_SHADES {
        let [low, high] = [shade, shade + 1].map(|edge| f32::from(edge) / f32::from(LEGEND_SHADES));
        let corners = [vec2(0.0, 1.0 - high), vec2(1.0, 1.0 - low)].map(|corner| legend.lerp_inside(corner));
        cells.add_colored_rect(Rect::from_points(&corners), heat(palette, low));
    }
    painter.add(cells);
    let (least, most) = shades.ends;
    for (value, height) in [(least, 1.0), (least / 2.0 + most / 2.0, 0.5), (most, 0.0)] {
        let at = legend.shrink2(vec2(-4.0, 6.0)).lerp_inside(vec2(1.0, height));
        chart.note(at, Align2::LEFT_CENTER, &number(value));
    }
    chart.note(area.right_top() + vec2(LEGEND_WIDTH, -4.0), Align2::RIGHT_BOTTOM, shades.title);
    for point in &sweep.points {
        let reach = (size.min_elem() / 3.0).min(3.0);
        trouble_colour(palette, point)
            .into_iter()
            .for_each(|colour| chart.cross(centre(&point.at), reach, colour));
    }
    if let Some(now) = marks.present.map(centre).filter(|now| area.contains(*now)) {
        painter.circle(now, 4.0, palette.text, (1.5, palette.field));
    }
    let pointed = chart.response.hover_pos().map(|Pos2 { x, y }| {
        let column = nearest(&axes[0].values, |value| chart.x(value) - x);
        &sweep.points[column * axes[1].values.len() + nearest(&axes[1].values, |value| chart.y(value) - y)]
    });
    for (at, colour) in [(pointed.map(|point| &point.at[..]), palette.text), (marks.chosen, palette.effect)] {
        if let Some(at) = at {
            painter.rect_stroke(
                Rect::from_center_size(centre(at), size),
                0,
                (1.5, colour),
                StrokeKind::Outside,
            );
        }
    }
    (chart, pointed)
}

fn histogram(ui: &mut Ui, sweep: &Sweep, bins: &Histogram) {
    let across =
        Scale::over(&sweep.plan.measure, [0, bins.counts.len()].map(|bin| bins.edge(bin)).into_iter(), 0.03);
    let tallest = bins.counts.iter().copied().max().unwrap_or(1) as f64;
    let chart = Chart::new(ui, across, Scale { title: "Runs", ends: (0.0, tallest * 1.15) }, GAP);
    let (painter, palette) = (&chart.painter, chart.palette);
    let mut reading = None;
    for (bin, count) in bins.counts.iter().enumerate() {
        let [from, to] = [bin, bin + 1].map(|edge| bins.edge(edge));
        let top = chart.y(*count as f64).min(chart.area.bottom() - f32::from(*count > 0));
        let bar = Rect::from_min_max(pos2(chart.x(from), top), pos2(chart.x(to), chart.area.bottom()));
        let is_pointed = chart.response.hover_pos().is_some_and(|at| bar.x_range().contains(at.x));
        painter.rect_filled(
            bar.shrink2(vec2(0.5, 0.0)),
            0,
            if is_pointed { palette.text } else { palette.accent },
        );
        if is_pointed {
            reading =
                Some(format!("{} from {} to below {}", counted(*count, "run"), number(from), number(to)));
        }
    }
    for statistics in sweep.points.iter().filter_map(|point| point.statistics.as_ref()) {
        let [low, high] =
            [-1.0, 1.0].map(|sign| chart.x(statistics.mean + sign * statistics.margin.unwrap_or(0.0)));
        let interval = Rect::from_x_y_ranges(low..=high, chart.area.y_range()).intersect(chart.area);
        painter.rect_filled(interval, 0, palette.good.gamma_multiply(0.25));
        chart.upright_rule(statistics.mean, "mean", palette.good, 0.0);
    }
    reading.into_iter().for_each(|words| drop(chart.response.clone().on_hover_text_at_pointer(words)));
}
