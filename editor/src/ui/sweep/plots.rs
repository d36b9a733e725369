//! A sweep as a histogram, a line or a heat map.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, Label, Response, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_plot::{
    AxisHints, Bar, BarChart, FilledArea, GridInput, HLine, HPlacement, Heatmap, Line, LineStyle,
    MarkerShape, Plot, PlotBounds, PlotPoint, PlotUi, Points, Span, Text, VLine, uniform_grid_spacer,
};
use gasworks_schemas::formula::number_text;

use crate::analysis::sweep::{Axis, Histogram, Point, Statistics, Sweep, report};
use crate::describe::words::{counted, number, round_step};
use crate::ui::theme::{GAP, Palette, palette, small_font};
use crate::ui::widgets::part;

/// The room for the marks beside a plot, and for the marks and the title beneath it.
const BESIDE: f32 = 44.0;
const BENEATH: f32 = 32.0;
const LEGEND_WIDTH: f32 = 12.0 + BESIDE;
const LEGEND_SHADES: u8 = 32;
const DASHED: LineStyle = LineStyle::Dashed { length: 5.0 };
/// A plot's span must be finite.
const FURTHEST: f64 = 1e300;

type Ends = RangeInclusive<f64>;

/// What is drawn over the results.
pub struct Marks<'a> {
    pub present: Option<&'a [f64]>,
    pub chosen: Option<&'a [f64]>,
    pub goal: Option<f64>,
}

/// Gives the point that was clicked.
pub fn plot<'a>(ui: &mut Ui, sweep: &'a Sweep, marks: &Marks<'_>) -> Option<&'a Point> {
    let (response, pointed) = match &sweep.plan.axes[..] {
        [axis] => line(ui, sweep, axis, marks),
        [across, up] => heat_map(ui, sweep, [across, up], marks),
        _ => {
            if let Some(bins) = &sweep.histogram
                && sweep.plan.runs > 1
            {
                histogram(ui, sweep, bins);
            }
            return None;
        }
    };
    let point = pointed?;
    let response = response.on_hover_ui_at_pointer(|ui| {
        for (axis, value) in sweep.plan.axes.iter().zip(&point.at) {
            ui.weak(format!("{} = {}", axis.knob.words, number_text(*value)));
        }
        ui.label(format!("{}: {}", sweep.plan.measure, report::reading(point)));
    });
    response.clicked().then_some(point)
}

/// Covers the values, with a share of their span to spare at each end.
fn ends_of(values: impl Iterator<Item = f64>, spare: f64) -> Ends {
    let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-FURTHEST, FURTHEST));
    let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = ends.unwrap_or((0.0, 1.0));
    let spare = if high > low { (high - low) * spare } else { (low.abs() * 0.1).max(0.5) };
    low - spare..=high + spare
}

fn styled<'a>(ui: &Ui, hints: AxisHints<'a>, thickness: f32) -> AxisHints<'a> {
    (hints.formatter(|mark, _| number(mark.value)))
        .min_thickness(thickness)
        .label_spacing(0.0..=1.0)
        .tick_label_font(small_font())
        .tick_label_color(palette(ui).weak)
}

/// A plot that always shows all of a sweep, with round marks. What is under the pointer is told by its caller.
fn fixed<'a>(ui: &Ui, name: &str) -> Plot<'a> {
    // The step that the spacer is given is that of 8 points.
    let apart = |points: f64| {
        uniform_grid_spacer(move |it: GridInput| [round_step(it.base_step_size * points / 8.0); 3])
    };
    Plot::new(name)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_x(false)
        .show_y(false)
        .sense(Sense::click())
        .grid_spacing(8.0..=9.0)
        .grid_color(palette(ui).line.gamma_multiply(0.6))
        .x_grid_spacer(apart(50.0))
        .y_grid_spacer(apart(20.0))
}

/// Takes the rest of `ui`. The upright axis has its title on top, where a long one has room.
fn chart<R>(
    ui: &mut Ui,
    [across, up]: [(&str, &Ends); 2],
    draw: impl FnOnce(&mut PlotUi<'_>) -> R,
) -> (Response, R) {
    let title = |text: &str| RichText::new(text).font(small_font());
    ui.add(Label::new(title(up.0)).truncate());
    let shown = fixed(ui, "sweep plot")
        .min_size(vec2(160.0, 90.0))
        .custom_x_axes(vec![styled(ui, AxisHints::new_x().label(title(across.0)), BENEATH)])
        .custom_y_axes(vec![styled(ui, AxisHints::new_y(), BESIDE)])
        .show(ui, |plot| {
            plot.set_plot_bounds_x(across.1.clone());
            plot.set_plot_bounds_y(up.1.clone());
            draw(plot)
        });
    shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Sweep plot"));
    (shown.response, shown.inner)
}

fn pointer(plot: &PlotUi<'_>) -> Option<PlotPoint> {
    plot.response().hover_pos().map(|at| plot.plot_from_screen(at))
}

fn nearest(values: &[f64], to: f64) -> usize {
    let distance = |index: &usize| (values[*index] - to).abs();
    (0..values.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

/// A dashed line with a word on it, unless it is off the plot. `row` keeps the words of close ones apart.
fn upright_rule(
    plot: &mut PlotUi<'_>,
    [across, up]: [&Ends; 2],
    x: f64,
    word: &str,
    colour: Color32,
    row: usize,
) {
    if across.contains(&x) {
        let is_near_the_end = x > egui::lerp(across.clone(), 0.85);
        let anchor = if is_near_the_end { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
        let text = format!("{} {word} ", "\n".repeat(row));
        plot.vline(VLine::new("", x).color(colour).style(DASHED));
        plot.text(Text::new("", PlotPoint::new(x, *up.end()), text).color(colour).anchor(anchor));
    }
}

/// A point that has no value, or whose value leaves runs out, is crossed.
fn crosses(
    plot: &mut PlotUi<'_>,
    palette: &Palette,
    sweep: &Sweep,
    radius: f32,
    place: impl Fn(&Point) -> [f64; 2],
) {
    for is_fault in [false, true] {
        let is_crossed =
            |point: &&Point| point.has_failed() == is_fault && (is_fault || point.left_out() > 0);
        let places: Vec<[f64; 2]> = sweep.points.iter().filter(is_crossed).map(&place).collect();
        let colour = palette.of_problem(is_fault).1;
        plot.points(Points::new("", places).shape(MarkerShape::Cross).radius(radius).color(colour));
    }
}

/// The confidence interval of the mean.
fn interval(statistics: &Statistics) -> [f64; 2] {
    [-1.0, 1.0].map(|sign| statistics.mean + sign * statistics.margin.unwrap_or(0.0))
}

fn line<'a>(ui: &mut Ui, sweep: &'a Sweep, axis: &Axis, marks: &Marks<'_>) -> (Response, Option<&'a Point>) {
    let palette = palette(ui);
    let band = |point: &Point| point.statistics.as_ref().map(interval);
    let across = ends_of(axis.values.iter().copied(), 0.02);
    let up = ends_of(sweep.points.iter().filter_map(band).flatten().chain(marks.goal), 0.12);
    // A point without a value sits on the edge: "never" at the top, and a fault at the bottom.
    let place = |point: &Point| {
        let edge = egui::lerp(up.clone(), if point.never > 0 { 0.96 } else { 0.04 });
        [point.at[0], point.mean().unwrap_or(edge)]
    };
    let radius = (ui.available_width() / sweep.points.len() as f32 / 4.0).clamp(1.0, 2.5);
    chart(ui, [(&axis.knob.words, &across), (&sweep.plan.measure, &up)], |plot| {
        for stretch in sweep.points.split(|point| point.statistics.is_none()) {
            let xs: Vec<f64> = stretch.iter().map(|point| point.at[0]).collect();
            let (lows, highs): (Vec<f64>, Vec<f64>) =
                stretch.iter().filter_map(band).map(<(f64, f64)>::from).unzip();
            plot.add(FilledArea::new("", &xs, &lows, &highs).fill_color(palette.accent.gamma_multiply(0.25)));
            let corners: Vec<[f64; 2]> = stretch.iter().map(place).collect();
            plot.line(Line::new("", corners).stroke((1.5, palette.accent)));
        }
        let sound = sweep.points.iter().filter(|point| !point.has_failed() && point.left_out() == 0);
        plot.points(
            Points::new("", sound.map(place).collect::<Vec<_>>()).radius(radius).color(palette.accent),
        );
        crosses(plot, palette, sweep, 5.0, place);
        if let Some(goal) = marks.goal {
            plot.hline(HLine::new("", goal).color(palette.good).style(DASHED));
            let word = Text::new("", PlotPoint::new(*across.start(), goal), " goal");
            plot.text(word.color(palette.good).anchor(Align2::LEFT_BOTTOM));
        }
        if let Some([value]) = marks.present {
            upright_rule(plot, [&across, &up], *value, &format!("now {}", number(*value)), palette.text, 0);
        }
        if let Some([value]) = marks.chosen
            && marks.chosen != marks.present
        {
            upright_rule(plot, [&across, &up], *value, &number(*value), palette.good, 1);
        }
        let pointed = &sweep.points[nearest(&axis.values, pointer(plot)?.x)];
        plot.points(Points::new("", place(pointed)).radius(5.0).filled(false).color(palette.text));
        Some(pointed)
    })
}

/// Fills `bounds` with cells, a row at a time from the bottom. NaN leaves one blank.
fn cells(
    palette: &'static Palette,
    values: Vec<f64>,
    columns: usize,
    bounds: PlotBounds,
    shades: &Ends,
) -> Heatmap {
    let shades = shades.clone();
    let heat = move |value: f64| match egui::remap_clamp(value, shades.clone(), 0.0..=2.0) as f32 {
        _ if value.is_nan() => palette.field,
        low @ ..1.0 => palette.tint(palette.accent).lerp_to_gamma(palette.accent, low),
        high => palette.accent.lerp_to_gamma(palette.text.lerp_to_gamma(palette.good, 0.3), high - 1.0),
    };
    Heatmap::new(values, columns)
        .at(bounds.min().into())
        .size(bounds.width() as f32, bounds.height() as f32)
        .custom_mapping(Box::new(heat))
        .show_labels(false)
        // The labels are laid out even when they are not shown.
        .formatter(Box::new(|_| String::new()))
}

fn heat_map<'a>(
    ui: &mut Ui,
    sweep: &'a Sweep,
    axes: [&Axis; 2],
    marks: &Marks<'_>,
) -> (Response, Option<&'a Point>) {
    let palette = palette(ui);
    let [columns, rows] = axes.map(|axis| axis.values.len());
    let [across, up] = axes.map(|axis| {
        let half_cell = 0.5 / (axis.values.len() - 1).max(1) as f64;
        ends_of(axis.values.iter().copied(), half_cell)
    });
    let bounds = PlotBounds::from_min_max([*across.start(), *up.start()], [*across.end(), *up.end()]);
    let shades = ends_of(sweep.points.iter().filter_map(Point::mean), 0.0);
    let point_at = |column: usize, row: usize| &sweep.points[column * rows + row];
    let means =
        (0..rows * columns).map(|cell| point_at(cell % columns, cell / columns).mean().unwrap_or(f64::NAN));
    let outline = |at: &[f64], colour: Color32| {
        let (x, y) = (bounds.width() / columns as f64 / 2.0, bounds.height() / rows as f64 / 2.0);
        let corners = [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)].map(|by| [at[0] + by.0, at[1] + by.1]);
        Line::new("", corners.to_vec()).stroke((1.5, colour))
    };

    let whole = ui.available_rect_before_wrap();
    let map = whole.with_max_x(whole.right() - LEGEND_WIDTH - GAP);
    let radius = (map.width() / columns as f32).min(map.height() / rows as f32).min(12.0) / 2.5;
    let titles = [(axes[0].knob.words.as_str(), &across), (axes[1].knob.words.as_str(), &up)];
    let (response, pointed) = chart(&mut part(ui, "map", map), titles, |plot| {
        plot.heatmap(cells(palette, means.collect(), columns, bounds, &shades));
        crosses(plot, palette, sweep, radius, |point| [point.at[0], point.at[1]]);
        if let Some(&[x, y]) = marks.present {
            plot.points(Points::new("", [x, y]).radius(5.5).color(palette.field));
            plot.points(Points::new("", [x, y]).radius(4.0).color(palette.text));
        }
        let pointed =
            pointer(plot).map(|at| point_at(nearest(&axes[0].values, at.x), nearest(&axes[1].values, at.y)));
        if let Some(point) = pointed {
            plot.line(outline(&point.at, palette.text));
        }
        if let Some(chosen) = marks.chosen {
            plot.line(outline(chosen, palette.effect));
        }
        pointed
    });

    let title = egui::pos2(whole.right(), whole.top());
    ui.painter().text(title, Align2::RIGHT_TOP, &sweep.plan.measure, small_font(), palette.weak);
    let beside = egui::Rect::from_x_y_ranges(map.right() + GAP..=whole.right(), response.rect.y_range());
    legend(&mut ui.new_child(egui::UiBuilder::new().id_salt("legend").max_rect(beside)), &shades);
    (response, pointed)
}

fn legend(ui: &mut Ui, shades: &Ends) {
    let palette = palette(ui);
    let bounds = PlotBounds::from_min_max([0.0, *shades.start()], [1.0, *shades.end()]);
    let value = |shade: u8| egui::lerp(shades.clone(), (f64::from(shade) + 0.5) / f64::from(LEGEND_SHADES));
    let marks = styled(ui, AxisHints::new_y().placement(HPlacement::Right), BESIDE);
    let plot =
        fixed(ui, "sweep legend").sense(Sense::hover()).min_size(vec2(1.0, 1.0)).show_axes([false, true]);
    plot.custom_y_axes(vec![marks]).show(ui, |plot| {
        plot.set_plot_bounds(bounds);
        plot.heatmap(cells(palette, (0..LEGEND_SHADES).map(value).collect(), 1, bounds, shades));
    });
}

fn histogram(ui: &mut Ui, sweep: &Sweep, bins: &Histogram) {
    let palette = palette(ui);
    // One bin or two would fill the plot as a slab.
    let spare = (5.0 / bins.counts.len() as f64 - 0.5).max(0.03);
    let across = ends_of([0, bins.counts.len()].map(|bin| bins.edge(bin)).into_iter(), spare);
    let up = 0.0..=bins.counts.iter().copied().max().unwrap_or(1) as f64 * 1.15;
    // One run among a million still shows.
    let lowest = up.end() / f64::from(ui.available_height().max(90.0)) * 2.0;
    let (response, pointed) = chart(ui, [(&sweep.plan.measure, &across), ("Runs", &up)], |plot| {
        let holds = |bin: usize, x: f64| (bins.edge(bin)..bins.edge(bin + 1)).contains(&x);
        let pointed = pointer(plot).and_then(|at| (0..bins.counts.len()).find(|bin| holds(*bin, at.x)));
        let bars = bins.counts.iter().enumerate().filter(|(_, count)| **count > 0).map(|(bin, count)| {
            Bar::new(bins.edge(bin) + bins.width / 2.0, (*count as f64).max(lowest))
                .width(bins.width * 0.94)
                .stroke(egui::Stroke::NONE)
                .fill(if pointed == Some(bin) { palette.text } else { palette.accent })
        });
        plot.add(BarChart::new("", bars.collect()));
        for statistics in sweep.points.iter().filter_map(|point| point.statistics.as_ref()) {
            let [low, high] = interval(statistics);
            plot.add(Span::new("", low..=high).fill(palette.good.gamma_multiply(0.25)));
            upright_rule(plot, [&across, &up], statistics.mean, "mean", palette.good, 0);
        }
        pointed
    });
    if let Some(bin) = pointed {
        let [from, to] = [bin, bin + 1].map(|edge| number(bins.edge(edge)));
        response.on_hover_text_at_pointer(format!(
            "{} from {from} to below {to}",
            counted(bins.counts[bin], "run")
        ));
    }
}
