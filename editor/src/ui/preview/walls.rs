//! The scenario's walls on the stage's floor, and adding and removing them.

use egui::{Align2, CursorIcon, PointerButton, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use gasworks_runtime::scenario::Point;

use super::camera::Camera;
use super::stage::Scene;
use crate::analysis::amendment::Amendment;
use crate::ui::theme::{icon_font, icons, palette};

impl Scene<'_> {
    /// How far a straight way gets.
    pub(super) fn up_to_a_wall(&self, from: Point, to: Point) -> Point {
        let cross = |a: Point, b: Point| a.0 * b.1 - a.1 * b.0;
        let way = (to.0 - from.0, to.1 - from.1);
        let meets = |(a, b): &(Point, Point)| {
            let (wall, offset) = ((b.0 - a.0, b.1 - a.1), (a.0 - from.0, a.1 - from.1));
            let (share, on_wall) =
                (cross(offset, wall) / cross(way, wall), cross(offset, way) / cross(way, wall));
            (share >= 0.0 && (0.0..=1.0).contains(&on_wall)).then_some(share)
        };
        let share = self.preview.at_playhead.stage().walls().iter().filter_map(meets).fold(1.0, f64::min);
        (from.0 + way.0 * share, from.1 + way.1 * share)
    }
}

fn paint_one(ui: &Ui, camera: Camera, (a, b): (Point, Point), colour: egui::Color32) {
    let ends = [camera.pos(a), camera.pos(b)];
    ui.painter().line_segment(ends, (4.0, colour));
    ends.into_iter().for_each(|end| _ = ui.painter().circle_filled(end, 3.5, colour));
}

pub(super) fn paint(ui: &Ui, scene: &Scene<'_>, camera: Camera) {
    for wall in scene.preview.at_playhead.stage().walls() {
        paint_one(ui, camera, *wall, palette(ui).weak);
    }
}

/// A drag builds one, and each has a button that removes it.
pub(super) fn edit(ui: &Ui, scene: &mut Scene<'_>, camera: Camera, floor: &Response) {
    let (palette, id) = (palette(ui), floor.id.with("new wall"));
    if floor.hovered() {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
    if floor.drag_started_by(PointerButton::Primary)
        && let Some(origin) = ui.input(|input| input.pointer.press_origin())
    {
        ui.data_mut(|data| data.insert_temp(id, camera.round_point(origin)));
    }
    let start = ui.data(|data| data.get_temp::<Point>(id));
    if let Some(wall) = start.zip(floor.interact_pointer_pos().map(|pointer| camera.round_point(pointer))) {
        if floor.dragged_by(PointerButton::Primary) {
            paint_one(ui, camera, wall, palette.accent);
        } else if floor.drag_stopped_by(PointerButton::Primary) && wall.0 != wall.1 {
            scene.amendments.push(Amendment::AddWall(wall));
        }
    }
    for (index, wall) in scene.preview.at_playhead.stage().walls().iter().enumerate() {
        let (middle, name) =
            (camera.pos(wall.0).lerp(camera.pos(wall.1), 0.5), format!("Remove wall {}", index + 1));
        let button =
            ui.interact(Rect::from_center_size(middle, Vec2::splat(18.0)), id.with(index), Sense::click());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let colour = if button.hovered() { palette.error } else { palette.text };
        ui.painter().circle(middle, 9.0, palette.control, (1.0, colour));
        ui.painter().text(middle, Align2::CENTER_CENTER, icons::X, icon_font(12.0), colour);
        if button.on_hover_text("Remove this wall").clicked() {
            scene.amendments.push(Amendment::RemoveWall(*wall));
        }
    }
}
