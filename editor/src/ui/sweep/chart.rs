//! The frame that every plot of a sweep is drawn in: two scales, their marks and their titles.

use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::describe::words::{number, round_marks};
use crate::ui::theme::{Palette, palette, small_font};
use crate::ui::widgets::painted_line;

const LEFT: f32 = 48.0;
const TOP: f32 = 18.0;
const BOTTOM: f32 = 30.0;

pub struct Scale<'a> {
    pub title: &'a str,
    pub ends: (f64, f64),
}

impl<'a> Scale<'a> {
    /// Covers the values, with a share of their span to spare at each end.
    pub fn over(title: &'a str, values: impl Iterator<Item = f64>, spare: f64) -> Self {
        let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let spare = if high > low { (high - low) * spare } else { (low.abs() * 0.1).max(0.5) };
        Self { title, ends: (low - spare, high + spare) }
    }

    pub fn share(&self, value: f64) -> f32 {
        let share = (value - self.ends.0) / (self.ends.1 - self.ends.0);
        if share.is_nan() { 0.5 } else { share.clamp(-1.0, 2.0) as f32 }
    }
}

pub struct Chart<'a> {
    pub area: Rect,
    pub painter: Painter,
    pub palette: &'static Palette,
    pub response: Response,
    across: Scale<'a>,
    up: Scale<'a>,
}

impl<'a> Chart<'a> {
    /// Takes the rest of the pane, and leaves `right` free for a legend.
    pub fn new(ui: &mut Ui, across: Scale<'a>, up: Scale<'a>, right: f32) -> Self {
        let (whole, _) = ui.allocate_exact_size(ui.available_size().max(vec2(160.0, 90.0)), Sense::hover());
        let area = Rect::from_min_max(whole.min + vec2(LEFT, TOP), whole.max - vec2(right, BOTTOM));
        let response = ui.interact(area, ui.id().with("plot"), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Sweep plot"));
        let chart = Self { area, painter: ui.painter_at(whole), palette: palette(ui), response, across, up };
        let (painter, palette) = (&chart.painter, chart.palette);
        painter.rect_filled(area, 0, palette.field);
        for mark in round_marks(chart.across.ends.0, chart.across.ends.1, f64::from(area.width() / 50.0)) {
            painter.vline(chart.x(mark), area.y_range(), (1.0, palette.card));
            chart.note(pos2(chart.x(mark), area.bottom() + 2.0), Align2::CENTER_TOP, &number(mark));
        }
        for mark in round_marks(chart.up.ends.0, chart.up.ends.1, f64::from(area.height() / 20.0)) {
            painter.hline(area.x_range(), chart.y(mark), (1.0, palette.card));
            chart.note(pos2(area.left() - 4.0, chart.y(mark)), Align2::RIGHT_CENTER, &number(mark));
        }
        for (y, title) in [(whole.top() + 7.0, chart.up.title), (whole.bottom() - 7.0, chart.across.title)] {
            let width = painter.layout_no_wrap(title.to_owned(), small_font(), palette.text).size().x;
            let left =
                if y < area.top() { whole.left() } else { (area.center().x - width / 2.0).max(whole.left()) };
            painted_line(painter, pos2(left, y), whole.right(), title, small_font(), palette.text);
        }
        chart
    }

    pub fn x(&self, value: f64) -> f32 {
        self.area.left() + self.across.share(value) * self.area.width()
    }

    pub fn y(&self, value: f64) -> f32 {
        self.area.bottom() - self.up.share(value) * self.area.height()
    }

    pub fn note(&self, at: Pos2, anchor: Align2, text: &str) {
        self.painter.text(at, anchor, text, small_font(), self.palette.weak);
    }

    /// A dashed line with a word on it, unless it is off the plot.
    pub fn rule(&self, [from, to]: [Pos2; 2], word: &str, colour: Color32, (at, anchor): (Pos2, Align2)) {
        if self.area.expand(1.0).contains(from) {
            self.painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.0, colour), 4.0, 3.0));
            self.painter.text(at, anchor, word, small_font(), colour);
        }
    }

    /// `row` keeps the words of rules that are close from overlapping.
    pub fn upright_rule(&self, value: f64, word: &str, colour: Color32, row: f32) {
        let top = pos2(self.x(value), self.area.top());
        let (side, anchor) = if top.x > self.area.right() - 70.0 {
            (-4.0, Align2::RIGHT_TOP)
        } else {
            (4.0, Align2::LEFT_TOP)
        };
        self.rule(
            [top, pos2(top.x, self.area.bottom())],
            word,
            colour,
            (top + vec2(side, 2.0 + 13.0 * row), anchor),
        );
    }

    pub fn cross(&self, at: Pos2, reach: f32, colour: Color32) {
        for arm in [vec2(reach, reach), vec2(reach, -reach)] {
            self.painter.line_segment([at - arm, at + arm], (1.5, colour));
        }
    }
}
