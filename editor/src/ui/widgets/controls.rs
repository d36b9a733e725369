//! Buttons and boxes, in the editor's style.

use egui::text::{CCursor, CCursorRange};
use egui::{Atom, Button, Color32, Id, Margin, Response, RichText, TextEdit, Ui, vec2};

use crate::ui::theme::{RADIUS, ROW, bold, icon, icon_font, icons, palette};

/// Gives a widget the name that a screen reader says.
pub trait Named {
    fn named(self, name: impl Into<String>) -> Self;
}

impl Named for Response {
    fn named(self, name: impl Into<String>) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name.into()));
        self
    }
}

pub fn icon_button(ui: &mut Ui, glyph: &str, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW, ROW), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), name));
    let (palette, is_lit) = (palette(ui), response.hovered() || response.has_focus());
    if is_lit {
        ui.painter().rect_filled(rect, RADIUS, palette.hover);
    }
    ui.painter().text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        glyph,
        icon_font(15.0),
        if is_lit { palette.text } else { palette.weak },
    );
    response.on_hover_text(name)
}

pub fn add_button(ui: &mut Ui, label: &str) -> Response {
    let accent = palette(ui).accent;
    let button = Button::new((icon(icons::PLUS).color(accent), RichText::new(label).color(accent)));
    ui.add(button.frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend)).named(label)
}

pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    let palette = palette(ui);
    ui.add(Button::new(bold(label).color(palette.on_accent)).fill(palette.accent).stroke(egui::Stroke::NONE))
}

/// The face of a menu or picker. With a `width` of 0 it fits its text.
pub fn dropdown(
    ui: &mut Ui,
    leading: Option<(&str, Color32)>,
    text: impl Into<RichText>,
    width: f32,
) -> Response {
    let text: RichText = text.into();
    let value = text.text().to_owned();
    let mut atoms = egui::Atoms::new((
        egui::AtomExt::atom_shrink(text, width > 0.0),
        Atom::grow(),
        icon(icons::CARET_DOWN).size(10.0).weak(),
    ));
    leading.into_iter().for_each(|(glyph, colour)| atoms.push_left(icon(glyph).color(colour)));
    let button = Button::new(atoms).gap(4.0);
    let response = if width > 0.0 {
        ui.add_sized([width, ROW], button.truncate())
    } else {
        ui.add(button.wrap_mode(egui::TextWrapMode::Extend))
    };
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(value));
    response
}

pub fn text_box(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text)
        .margin(Margin::symmetric(6, 4))
        .vertical_align(egui::Align::Center)
        .min_size(vec2(0.0, ROW))
}

pub fn select_all(ctx: &egui::Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(ctx, id);
}
