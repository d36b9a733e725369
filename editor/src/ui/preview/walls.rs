//! The scenario's walls on the stage's floor, and adding and removing them.

use egui::{Align2, CursorIcon, PointerButton, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use gasworks_runtime::scenario::Point;

use super::camera::Camera;
use super::stage::Scene;
use crate::analysis::amendment::Amendment;
use crate::ui::theme::{icon_font, icons, palette};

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
