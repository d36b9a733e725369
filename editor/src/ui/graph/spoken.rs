//! Names what the canvas paints, for a screen reader. None of it is done while there is none.

use egui::{Id, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};

use super::canvas::Scene;
use super::picture::{PIN_ROW, Port};
use crate::ui::widgets::Named;

impl Scene<'_> {
    /// Names a widget, with its place on the screen and not in the graph.
    pub(super) fn announce(&self, response: Response, name: impl FnOnce() -> String) -> Response {
        if !self.is_spoken {
            return response;
        }
        let Rect { min, max } = self.to_screen * response.rect;
        let bounds = egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
        response.ctx.accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
        response.named(name())
    }

    /// Names something that is only painted.
    pub(super) fn tell(&self, ui: &Ui, rect: Rect, id: Id, words: impl FnOnce() -> String) {
        if self.is_spoken {
            let response = ui.interact(rect, id, Sense::hover());
            response.widget_info(|| WidgetInfo::new(WidgetType::Image));
            self.announce(response, words);
        }
    }

    /// Names the canvas and all on it, in view or not. `ui` is in the screen's coordinates.
    pub(super) fn announce_all(&self, ui: &Ui, canvas: Rect) {
        if !self.is_spoken {
            return;
        }
        let mut count = 0..;
        let mut announce = |rect: Rect, name: String, is_selected: bool| {
            let response = ui.interact(rect, self.id.with(("spoken", count.next())), Sense::hover());
            response.widget_info(|| WidgetInfo::selected(WidgetType::Other, true, is_selected, &name));
        };
        announce(canvas, "Graph canvas".to_owned(), false);
        for (index, (text, rect)) in self.picture.frames.iter().enumerate() {
            announce(self.to_screen * *rect, format!("Frame {text}"), self.selection.frames.contains(&index));
        }
        for route in self.routes {
            let [from, to] = [route.wire.from, route.wire.to].map(|end| &self.picture.cards[end.node].name);
            let rect = self.to_screen * Rect::from_center_size(route.middle(), Vec2::splat(4.0));
            announce(rect, format!("Wire from {from} to {to}"), false);
            if self.target == Some(route.wire) {
                announce(rect, format!("Insert between {from} and {to}"), true);
            }
        }
        for card in &self.picture.cards {
            let (rect, name) = (self.to_screen * card.rect, &card.name);
            announce(rect, format!("Node {name}"), self.selection.nodes.contains(name));
            for (_, words) in &card.problems {
                announce(rect, format!("Problem on {name}: {words}"), false);
            }
            for (socket, at) in card.shown() {
                let side = if matches!(socket.port, Port::Input(_)) { "Input" } else { "Output" };
                let rect = self.to_screen * Rect::from_center_size(at, Vec2::splat(PIN_ROW));
                announce(rect, format!("{side} {name}.{}", socket.pin.name), false);
            }
        }
    }
}
