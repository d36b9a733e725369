//! A curve: a plot with keys to drag, and the same keys as a table.

use egui::{Align2, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};
use gasworks_schemas::assets::{Curve, Interpolation};

use crate::describe::words::{number, round_marks, round_step};
use crate::ui::theme::{RADIUS, icons, palette, small_font};
use crate::ui::widgets::{Form, column, icon_button};

const TABLE_WIDTH: f32 = 170.0;

/// What the plot shows, each axis from and to.
#[derive(Clone, Copy)]
struct Axes([(f64, f64); 2]);

impl Axes {
    fn around(keys: &[(f64, f64)]) -> Self {
        let padded = |values: &mut dyn Iterator<Item = f64>| {
            let (low, high) = values
                .filter(|value| value.abs() < 1e300)
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
            let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
            let margin = if high > low { (high - low) * 0.12 } else { low.abs().max(1.0) };
            (low - margin, high + margin)
        };
        Self([padded(&mut keys.iter().map(|key| key.0)), padded(&mut keys.iter().map(|key| key.1))])
    }

    fn place(self, plot: Rect, (x, y): (f64, f64)) -> Pos2 {
        let share =
            |value: f64, (from, to): (f64, f64)| ((value - from) / (to - from)).clamp(-10.0, 10.0) as f32;
        pos2(
            plot.left() + plot.width() * share(x, self.0[0]),
            plot.bottom() - plot.height() * share(y, self.0[1]),
        )
    }

    /// Rounded to what a pointer can mean, so that a drag leaves tidy numbers.
    fn value(self, plot: Rect, at: Pos2) -> (f64, f64) {
        let along = |share: f32, (from, to): (f64, f64)| {
            let step = round_step((to - from) / 150.0);
            format!("{:.9}", ((from + (to - from) * f64::from(share)) / step).round() * step)
                .parse()
                .unwrap_or(from)
        };
        (
            along((at.x - plot.left()) / plot.width(), self.0[0]),
            along((plot.bottom() - at.y) / plot.height(), self.0[1]),
        )
    }
}

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, curve: &mut Curve) {
    form.description(ui, &mut curve.description);
    form.row(ui, ("Curve", "interpolation"), "Between keys", |form, ui| {
        let options = [
            (Interpolation::Linear, "Linear"),
            (Interpolation::Step, "Step"),
            (Interpolation::Cubic, "Cubic"),
        ];
        form.choice(ui, "Interpolation", &mut curve.interpolation, &options, 104.0);
        ui.weak("Drag a key. Double-click to add one, right-click to remove it.");
    });
    let height = (ui.clip_rect().height() - 64.0).clamp(180.0, 520.0);
    ui.horizontal_top(|ui| {
        plot(form, ui, vec2(ui.available_width() - TABLE_WIDTH - 6.0, height), &mut curve.keys);
        column(ui, TABLE_WIDTH, |ui| form.at("keys", |form| table(form, ui, &mut curve.keys)));
    });
}

fn plot(form: &Form<'_>, ui: &mut Ui, size: egui::Vec2, keys: &mut Vec<(f64, f64)>) {
    let (rect, background) = ui.allocate_exact_size(size.max(vec2(120.0, 120.0)), Sense::click());
    background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Curve plot"));
    let (palette, painter, plot) = (
        palette(ui),
        ui.painter_at(rect),
        Rect::from_min_max(rect.min + vec2(52.0, 10.0), rect.max - vec2(10.0, 22.0)),
    );
    // The axes hold still during a drag, or the key would run away from the pointer.
    let id = form.id().with("axes");
    let is_dragging = (0..keys.len()).any(|index| ui.ctx().is_being_dragged(id.with(index)));
    let axes =
        ui.data(|data| data.get_temp(id)).filter(|_| is_dragging).unwrap_or_else(|| Axes::around(keys));
    ui.data_mut(|data| data.insert_temp(id, axes));

    painter.rect_filled(rect, RADIUS, palette.field);
    let [(left, right), (bottom, top)] = axes.0;
    for mark in round_marks(left, right, f64::from(plot.width()) / 50.0) {
        let x = axes.place(plot, (mark, 0.0)).x;
        painter.vline(x, plot.y_range(), (1.0, palette.card));
        painter.text(
            pos2(x, plot.bottom() + 4.0),
            Align2::CENTER_TOP,
            number(mark),
            small_font(),
            palette.weak,
        );
    }
    for mark in round_marks(bottom, top, f64::from(plot.height()) / 32.0) {
        let y = axes.place(plot, (0.0, mark)).y;
        painter.hline(plot.x_range(), y, (1.0, palette.card));
        painter.text(
            pos2(plot.left() - 6.0, y),
            Align2::RIGHT_CENTER,
            number(mark),
            small_font(),
            palette.weak,
        );
    }
    let library = form.document.library();
    if let Ok(curve) = library.id::<gasworks_runtime::CurveId>(form.file.name()) {
        let xs = (0..=plot.width() as u32)
            .map(|pixel| left + (right - left) * f64::from(pixel) / f64::from(plot.width()));
        let points = xs.filter_map(|x| {
            Some(axes.place(plot, (x, library.curve(curve, x).ok().filter(|y| y.is_finite())?)))
        });
        painter.add(Shape::line(points.collect(), (2.0, palette.curve)));
    }

    let mut removed = None;
    for index in 0..keys.len() {
        let centre = axes.place(plot, keys[index]);
        if !centre.is_finite() {
            continue;
        }
        let key = ui
            .interact(
                Rect::from_center_size(centre, vec2(18.0, 18.0)),
                id.with(index),
                Sense::click_and_drag(),
            )
            .on_hover_cursor(egui::CursorIcon::Grab);
        key.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Key {}", index + 1))
        });
        if let Some((x, y)) =
            key.interact_pointer_pos().filter(|_| key.dragged()).map(|pointer| axes.value(plot, pointer))
        {
            // A key cannot meet or pass another.
            let old = keys[index].0;
            let is_blocked =
                keys.iter().any(|(other, _)| *other != old && (old.min(x)..=old.max(x)).contains(other));
            keys[index] = (if is_blocked { old } else { x }, y);
        }
        removed = key.secondary_clicked().then_some(index).or(removed);
        let is_lit = key.hovered() || key.dragged();
        painter.circle(centre, if is_lit { 7.0 } else { 5.0 }, palette.field, (2.0, palette.curve));
        if is_lit {
            painter.text(
                centre - vec2(0.0, 12.0),
                Align2::CENTER_BOTTOM,
                format!("{}, {}", number(keys[index].0), number(keys[index].1)),
                small_font(),
                palette.text,
            );
        }
    }
    if let Some(index) = removed.filter(|_| keys.len() > 1) {
        keys.remove(index);
    }
    let added = background
        .interact_pointer_pos()
        .filter(|_| background.double_clicked())
        .map(|pointer| axes.value(plot, pointer));
    if let Some(key) = added.filter(|(x, _)| keys.iter().all(|(other, _)| other != x)) {
        keys.insert(keys.iter().position(|(x, _)| *x > key.0).unwrap_or(keys.len()), key);
    }
}

fn table(form: &mut Form<'_>, ui: &mut Ui, keys: &mut Vec<(f64, f64)>) {
    ui.horizontal_top(|ui| {
        ["At", "Value"].map(|title| column(ui, 60.0, |ui| Form::helped(ui.weak(title), "Curve", "keys")))
    });
    let mut removed = None;
    for (index, (x, value)) in keys.iter_mut().enumerate() {
        form.at(index, |form| {
            ui.horizontal(|ui| {
                form.at(0, |form| form.number(ui, x));
                form.at(1, |form| form.number(ui, value));
                removed = icon_button(ui, icons::TRASH, &format!("Remove {}", form.spoken()))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
        });
    }
    if let Some(index) = removed {
        keys.remove(index);
    }
    if form.add(ui, "Key").clicked() {
        keys.push(
            keys.iter()
                .copied()
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or((1.0, 1.0), |(x, value)| (x + 1.0, value)),
        );
    }
    form.tell_problems(ui);
}
