//! Which part of the stage's floor is in view.

use egui::{Id, Pos2, Rect, Response, Ui, Vec2, vec2};
use gasworks_runtime::scenario::Point;

use crate::ui::scroll::Scroll;

/// Pixels to a unit of the stage.
const SCALES: egui::Rangef = egui::Rangef { min: 0.01, max: 160.0 };
/// Keeps shapes with no limit, and actors that are absurdly far off, to sizes that can be drawn.
const FARTHEST: f64 = 1e5;

/// The share of the view at each side that the caster is kept out of.
const EDGE: f32 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub rect: Rect,
    middle: Point,
    pub scale: f32,
}

impl Camera {
    /// As it was left, or else fitted to the `usual` points. When asked, it is fitted to those of `now`.
    pub fn load(
        ui: &Ui,
        id: Id,
        rect: Rect,
        usual: impl FnOnce() -> Vec<Point>,
        now: impl FnOnce() -> Vec<Point>,
    ) -> Self {
        if ui.data_mut(|data| data.remove_temp::<bool>(id)).is_some() {
            Self::fitted(rect, now()).keep(ui, id);
        }
        let kept = ui.data(|data| data.get_temp::<Self>(id));
        kept.map_or_else(|| Self::fitted(rect, usual()), |kept| Self { rect, ..kept })
    }

    fn fitted(rect: Rect, points: Vec<Point>) -> Self {
        let points = points.into_iter().map(|(x, y)| Pos2::new(x as f32, y as f32));
        let points: Vec<Pos2> = points.filter(|point| point.is_finite()).collect();
        let bounds = if points.is_empty() { Rect::ZERO } else { Rect::from_points(&points) };
        // Room for names below, and for bars and numbers above.
        let scale = ((rect.size() - vec2(56.0, 84.0)) / (bounds.size() + vec2(2.5, 1.0))).min_elem();
        let middle = (bounds.center().x.into(), bounds.center().y.into());
        Self { rect, middle, scale: SCALES.clamp(scale.clamp(0.0, 48.0)) }
    }

    pub fn keep(self, ui: &Ui, id: Id) {
        ui.data_mut(|data| data.insert_temp(id, self));
    }

    pub fn forget(ui: &Ui, id: Id) {
        ui.data_mut(|data| data.remove::<Self>(id));
    }

    pub fn fit_again(ui: &Ui, id: Id) {
        ui.data_mut(|data| data.insert_temp(id, true));
    }

    /// Goes along with a caster that moves towards an edge, and finds one that has moved out of view. Says whether it
    /// moved. It leaves one that stands still alone, so that the designer can look elsewhere.
    pub fn follow(&mut self, ui: &Ui, id: Id, caster: Option<Point>) -> bool {
        let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), caster));
        let is_kept = ui.data(|data| data.get_temp::<Self>(id)).is_some();
        let Some(now) = caster.filter(|now| before != Some(*now) || !is_kept) else { return false };
        if !self.rect.contains(self.pos(now)) {
            self.middle = now;
            return true;
        }
        let (to, free) = (self.pos(now), self.rect.shrink2(self.rect.size() * EDGE));
        let (step, beyond) = (to - self.pos(before.unwrap_or(now)), to - free.clamp(to));
        let outwards = |step: f32, beyond: f32| step.clamp(beyond.min(0.0), beyond.max(0.0));
        let by = vec2(outwards(step.x, beyond.x), outwards(step.y, beyond.y));
        self.pan(-by);
        by != Vec2::ZERO
    }

    /// A drag or two fingers pan, and the wheel zooms about the pointer. Says whether it moved.
    pub fn steer(&mut self, ui: &Ui, floor: &Response, has_left_button: bool) -> bool {
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| floor.contains_pointer());
        let scroll = Scroll::of(ui).zip(pointer);
        if let Some((scroll, pointer)) = scroll {
            let held = self.point(pointer);
            self.scale = SCALES.clamp(self.scale * scroll.zoom);
            self.pan(pointer - self.pos(held) + scroll.pan);
        }
        let pans = floor.dragged() && (has_left_button || !floor.dragged_by(egui::PointerButton::Primary));
        if pans {
            self.pan(floor.drag_delta());
        }
        scroll.is_some() || pans
    }

    fn pan(&mut self, by: Vec2) {
        self.middle = self.point(self.rect.center() - by);
    }

    pub fn length(&self, units: f64) -> f32 {
        (units * f64::from(self.scale)).clamp(-FARTHEST, FARTHEST) as f32
    }

    /// On the stage, y goes up.
    pub fn pos(&self, (x, y): Point) -> Pos2 {
        self.rect.center() + vec2(self.length(x - self.middle.0), self.length(self.middle.1 - y))
    }

    pub fn point(&self, pos: Pos2) -> Point {
        let offset = (pos - self.rect.center()) / self.scale;
        (self.middle.0 + f64::from(offset.x), self.middle.1 - f64::from(offset.y))
    }

    /// To a tenth, as it is written in a scenario.
    pub fn round_point(&self, pos: Pos2) -> Point {
        let ((x, y), round) = (self.point(pos), |value: f64| (value * 10.0).round() / 10.0 + 0.0);
        (round(x), round(y))
    }
}
