//! What scrolling does to a view that pans and zooms: two fingers pan it, and a pinch or a wheel zooms it.

use egui::{Event, Id, MouseWheelUnit, Ui, Vec2, vec2};

const ZOOM_PER_POINT: f32 = 0.003;

#[derive(Clone, Copy)]
pub struct Scroll {
    pub pan: Vec2,
    pub zoom: f32,
}

impl Scroll {
    /// This frame's, if there is any.
    pub fn of(ui: &Ui) -> Option<Self> {
        let (delta, pinch, unit) = ui.input(|input| {
            let unit = input.events.iter().rev().find_map(|event| match event {
                Event::MouseWheel { unit, .. } => Some(*unit),
                _ => None,
            });
            (input.smooth_scroll_delta(), input.zoom_delta(), unit)
        });
        // A trackpad reports points, and a wheel lines. egui spreads one event over several frames.
        let is_trackpad = ui.data_mut(|data| {
            let is_trackpad = data.get_temp_mut_or(Id::new("scrolls by trackpad"), false);
            *is_trackpad = unit.map_or(*is_trackpad, |unit| unit == MouseWheelUnit::Point);
            *is_trackpad
        });
        let scroll = if is_trackpad {
            Self { pan: delta, zoom: pinch }
        } else {
            Self { pan: vec2(delta.x, 0.0), zoom: pinch * (delta.y * ZOOM_PER_POINT).exp() }
        };
        (delta != Vec2::ZERO || pinch != 1.0).then_some(scroll)
    }
}
