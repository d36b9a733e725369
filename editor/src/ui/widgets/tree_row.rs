use egui::{Align2, Color32, Rect, Response, Sense, Ui, vec2};

use super::painted_line;
use crate::ui::theme::{GAP, RADIUS, ROW, body_font, icon_font, icons, palette, small_font};

const INDENT: f32 = 14.0;

/// One line of a tree or a list: as wide as the pane, and as high as every other, so that only visible ones are drawn.
#[derive(Default)]
pub struct TreeRow<'a> {
    pub text: &'a str,
    /// For screen readers, where `text` alone would be ambiguous.
    pub name: Option<&'a str>,
    pub depth: usize,
    /// Whether it is open, if it can be.
    pub open: Option<bool>,
    pub icon: Option<(&'a str, Color32)>,
    pub selected: bool,
    /// Dim text after the name.
    pub note: &'a str,
    /// Whether a long text is cut short to leave room for the note.
    pub keeps_note: bool,
    /// At the right edge.
    pub badge: Option<(&'a str, Color32)>,
    pub draggable: bool,
}

impl TreeRow<'_> {
    pub fn show(&self, ui: &mut Ui) -> Response {
        let palette = palette(ui);
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), ROW),
            if self.draggable { Sense::click_and_drag() } else { Sense::click() },
        );
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::SelectableLabel,
                true,
                self.selected,
                self.name.unwrap_or(self.text),
            )
        });
        let painter = ui.painter();
        if self.selected || response.hovered() || response.has_focus() {
            painter.rect_filled(
                rect,
                RADIUS,
                if self.selected { ui.visuals().selection.bg_fill } else { palette.control },
            );
        }
        let mut at = rect.left_center() + vec2(4.0 + INDENT * self.depth as f32, 0.0);
        if let Some(open) = self.open {
            painter.text(
                at,
                Align2::LEFT_CENTER,
                if open { icons::CARET_DOWN } else { icons::CARET_RIGHT },
                icon_font(11.0),
                palette.weak,
            );
        }
        at.x += if self.open.is_some() || self.draggable { INDENT } else { 2.0 };
        if let Some((glyph, colour)) = self.icon {
            at.x = painter.text(at, Align2::LEFT_CENTER, glyph, icon_font(14.0), colour).right() + 6.0;
        }
        let edge = rect.right_center() - vec2(GAP, 0.0);
        let right = self.badge.map_or(edge.x, |(text, colour)| {
            painter.text(edge, Align2::RIGHT_CENTER, text, small_font(), colour).left() - 4.0
        });
        let mut text_right = right;
        if self.keeps_note {
            let note = painter.layout_no_wrap(self.note.to_owned(), body_font(), palette.weak);
            text_right -= (note.size().x + 14.0).min((right - at.x) / 2.0);
        }
        at.x = painted_line(painter, at, text_right, self.text, body_font(), palette.text) + 12.0;
        painted_line(painter, at, right, self.note, body_font(), palette.weak);
        response
    }

    /// Whether a click was on the row's arrow.
    pub fn is_on_arrow(&self, response: &Response) -> bool {
        let arrow = Rect::from_min_size(response.rect.min, vec2(INDENT * (self.depth + 1) as f32 + 4.0, ROW));
        response.interact_pointer_pos().is_some_and(|pointer| arrow.contains(pointer))
    }

    /// Makes a row a place to drop a `T`, outlined while one hovers that it `accepts`.
    pub fn take_drop<T: Send + Sync + 'static>(
        ui: &Ui,
        response: &Response,
        accepts: impl Fn(&T) -> bool,
    ) -> Option<std::sync::Arc<T>> {
        response.dnd_hover_payload::<T>().filter(|payload| accepts(payload))?;
        ui.painter().rect_stroke(response.rect, RADIUS, (1.5, palette(ui).accent), egui::StrokeKind::Inside);
        response.dnd_release_payload()
    }

    /// Lets the row be dragged as a `T`, with its text at the pointer.
    pub fn offer_drag<T: Send + Sync + 'static>(&self, response: &Response, payload: impl FnOnce() -> T) {
        if response.drag_started() {
            response.dnd_set_drag_payload(payload());
        }
        if response.dragged() {
            egui::Tooltip::always_open(
                response.ctx.clone(),
                response.layer_id,
                response.id,
                egui::PopupAnchor::Pointer,
            )
            .gap(14.0)
            .show(|ui| ui.label(self.text));
        }
    }
}
