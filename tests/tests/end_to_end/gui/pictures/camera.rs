//! Frames a part of the editor's window, and takes its picture.

use egui::{Event, Rect, Vec2, pos2, vec2};

use super::raster::Picture;
use crate::gui::driver::Editor;

const WINDOW: Vec2 = vec2(1440.0, 900.0);
/// The harness leaves this much round the window.
const MARGIN: f32 = 8.0;
/// Between two panes.
const GAP: f32 = 4.0;
const STATUS_BAR: f32 = 24.0;

/// In the default layout.
#[derive(Clone, Copy)]
pub enum Part {
    Window,
    /// All but the Project pane and the bars.
    Panes,
    /// The dialog that is open, and a little of what lies behind it.
    Dialog,
    /// The Editor and its neighbouring tabs, down to this height. Likewise the next two.
    Top(f32),
    Bottom(f32),
    Right(f32),
}

/// A height that cuts nothing off.
pub const WHOLE: f32 = f32::INFINITY;

impl Editor {
    /// Gives the window the size that it has in the manual.
    pub fn posed(mut self) -> Self {
        self.harness().set_size(WINDOW + Vec2::splat(2.0 * MARGIN));
        self.frames(2);
        self
    }

    /// Drags the line above the timeline, until the panes below it are so high.
    pub fn timeline_height(&mut self, height: f32) -> &mut Self {
        let panes = self.area(Part::Bottom(WHOLE));
        let from = panes.center_top() - vec2(0.0, GAP / 2.0);
        self.drag(from, from + vec2(0.0, panes.height() - height))
    }

    fn area(&mut self, part: Part) -> Rect {
        let window = Rect::from_min_size(pos2(MARGIN, MARGIN), WINDOW);
        let dialog = self.harness().ctx.memory(|memory| memory.area_rect(memory.top_modal_layer()?.id));
        let mut corner = |tab| self.rect(tab).min;
        let end = window.max - vec2(GAP, STATUS_BAR);
        let (min, max, height) = match part {
            Part::Window => return window,
            Part::Dialog => return dialog.expect("no dialog is open").expand(3.0 * MARGIN).intersect(window),
            Part::Panes => (corner("Editor tab"), end, WHOLE),
            Part::Top(height) => {
                let max = pos2(corner("Stage tab").x - GAP, corner("Timeline tab").y - GAP);
                (corner("Editor tab"), max, height)
            }
            Part::Bottom(height) => {
                (corner("Timeline tab"), pos2(corner("Stage tab").x - GAP, end.y), height)
            }
            Part::Right(height) => (corner("Stage tab"), end, height),
        };
        Rect::from_min_max(min, pos2(max.x, max.y.min(min.y + height)))
    }

    /// Waits for the tests, whose tab counts them, and takes the pointer away, so that nothing is lit by chance.
    pub fn picture(&mut self, part: Part) -> Picture {
        let ctx = self.tested().harness().ctx.clone();

        self.send([Event::PointerGone]).frames(2).lacks(std::env::temp_dir().to_str().unwrap());
        let area = self.area(part);
        let primitives = ctx.tessellate(self.harness().output().shapes.clone(), 1.0);
        Picture::paint(area, &primitives, &ctx.fonts(|fonts| fonts.image()))
    }
}
