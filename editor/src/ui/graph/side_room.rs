//! When the side panel shows. In a small pane it gives way to the graph until a node is clicked.

use egui::{Rect, Ui, vec2};

use super::camera::Camera;
use crate::ui::theme::ROW;

pub const SIDE_WIDTH: f32 = 290.0;
/// A pane of this width always has room for the panel.
const WIDE_PANE: f32 = 900.0;
/// The zoom below which pins' labels are hard to read.
const LEGIBLE: f32 = 0.85;

#[derive(Default)]
pub struct SideRoom {
    /// Whether the user has shown or hidden the panel.
    choice: Option<bool>,
    /// Whether the graph would be hard to read beside the panel.
    is_tight: bool,
    /// Whether the selection's fields have been asked for.
    is_wanted: bool,
    is_open: bool,
}

impl SideRoom {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn choose(&mut self, is_shown: bool) {
        self.choice = Some(is_shown);
    }

    /// For a click on a node, which does not bring back a panel that the user has hidden.
    pub fn offer_fields(&mut self) {
        self.is_wanted = true;
    }

    pub fn show_fields(&mut self) {
        self.is_wanted = true;
        self.choice.take_if(|is_shown| !*is_shown);
    }

    pub fn forget_fields(&mut self) {
        self.is_wanted = false;
    }

    /// For each time that the graph is fitted to the canvas, so that the panel does not come and go as it is edited.
    pub fn measure(&mut self, pane: Rect, graph: Rect) {
        self.is_tight = Camera::zoom_to_fit(pane.size() - vec2(SIDE_WIDTH, ROW), graph) < LEGIBLE;
    }

    /// Opens or closes the panel. Unless that `is_urgent`, it waits while the pointer is at work.
    pub fn settle(&mut self, ui: &Ui, pane: Rect, selection: Rect, is_urgent: bool) {
        let should_open =
            self.choice.unwrap_or(self.is_wanted || !self.is_tight || pane.width() >= WIDE_PANE);
        if should_open == self.is_open {
            return;
        }
        // The second half of a double click must find the node where it was.
        let delay = ui.ctx().options(|options| options.input_options.max_double_click_delay) as f32;
        let would_move_it =
            should_open && self.choice.is_none() && selection.right() > pane.right() - SIDE_WIDTH - ROW;
        let must_wait = ui.input(|input| {
            input.pointer.any_down() || (would_move_it && input.pointer.time_since_last_click() < delay)
        });
        if must_wait && !is_urgent {
            ui.ctx().request_repaint();
        } else {
            self.is_open = should_open;
        }
    }
}
