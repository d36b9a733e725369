//! Which part of a graph is in view.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2};

const FARTHEST: f32 = 0.1;
const NEAREST: f32 = 1.6;
const MARGIN: f32 = 12.0;

/// It goes by the canvas's corner, so that nothing jumps when a pane is resized.
#[derive(Clone, Copy, Default)]
pub struct Camera(TSTransform);

impl Camera {
    pub fn to_screen(self, canvas: Rect) -> TSTransform {
        TSTransform::new((self.0.translation + canvas.min.to_vec2()).round(), self.0.scaling)
    }

    pub fn pan(&mut self, by: Vec2) {
        self.0.translation += by;
    }

    /// Keeps the point under the pointer where it is.
    pub fn zoom(&mut self, canvas: Rect, pointer: Pos2, factor: f32) {
        let (pivot, scaling) = (pointer - canvas.min, (self.0.scaling * factor).clamp(FARTHEST, NEAREST));
        self.0 = TSTransform::new(pivot - (pivot - self.0.translation) * scaling / self.0.scaling, scaling);
    }

    /// The zoom at which a canvas of some size shows all of `bounds`, no larger than life.
    pub fn zoom_to_fit(canvas: Vec2, bounds: Rect) -> f32 {
        ((canvas - Vec2::splat(2.0 * MARGIN)) / bounds.size()).min_elem().clamp(FARTHEST, 1.0)
    }

    pub fn fit(&mut self, canvas: Rect, bounds: Rect) {
        if bounds.is_finite() && canvas.size().min_elem() > 2.0 * MARGIN {
            let scaling = Self::zoom_to_fit(canvas.size(), bounds);
            self.0 = TSTransform::new(canvas.size() / 2.0 - bounds.center().to_vec2() * scaling, scaling);
        }
    }

    /// Pans just far enough to show `bounds`, or else its top left.
    pub fn reveal(&mut self, canvas: Rect, bounds: Rect) {
        let (shown, room) = (self.to_screen(canvas) * bounds, canvas.shrink(MARGIN));
        if bounds.is_finite() {
            self.pan((room.max - shown.max).min(Vec2::ZERO).max(room.min - shown.min));
        }
    }
}
