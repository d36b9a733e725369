//! Frames and spacing.

use egui::{
    Align, Button, Color32, FontId, Frame, Label, Layout, Margin, Painter, Pos2, Rect, Response, RichText,
    Ui, UiBuilder, vec2,
};

use crate::ui::theme::{GAP, RADIUS, ROW, bold, icon, icon_font, icons, palette};

pub fn card(ui: &Ui) -> Frame {
    Frame::NONE
        .fill(palette(ui).card)
        .stroke((1.0, palette(ui).line))
        .corner_radius(RADIUS + 1)
        .inner_margin(Margin::same(4))
}

/// The margin that a pane's contents keep from its edges.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    Frame::NONE.inner_margin(Margin::symmetric(GAP as i8, 6)).show(ui, contents).inner
}

/// Takes exactly this width in a horizontal layout, and stacks its contents.
pub fn column<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let width = width.max(ROW);
    let inside = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), inside).inner
}

/// A part of a dialog that keeps to its rectangle, whatever is in it.
pub fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut part =
        ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(Layout::top_down(Align::Min)));
    part.shrink_clip_rect(rect.expand(2.0));
    part
}

/// Paints text from its left middle, cut short at `right`. Gives where it ends.
pub fn painted_line(
    painter: &Painter,
    at: Pos2,
    right: f32,
    text: &str,
    font: FontId,
    colour: Color32,
) -> f32 {
    if right - at.x < 16.0 || text.is_empty() {
        return at.x;
    }
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(right - at.x);
    let galley = painter.layout_job(job);
    let size = galley.size();
    painter.galley(at - vec2(0.0, size.y / 2.0), galley, colour);
    at.x + size.x
}

/// A name in a pill, which a click may remove.
pub fn chip(ui: &mut Ui, text: &str, colour: Color32, removable: bool) -> Response {
    let mut atoms = egui::Atoms::new(RichText::new(text).color(colour).size(12.0));
    if removable {
        atoms.push_right(icon(icons::X).size(10.0).color(colour));
    }
    let button = Button::new(atoms)
        .fill(palette(ui).tint(colour))
        .stroke(egui::Stroke::NONE)
        .corner_radius(12)
        .wrap_mode(egui::TextWrapMode::Extend);
    ui.add(if removable { button } else { button.sense(egui::Sense::hover()) })
}

/// A line that needs attention. Gives whether its `action` was clicked.
pub fn banner(ui: &mut Ui, (glyph, colour): (&str, Color32), text: &str, action: Option<&str>) -> bool {
    let frame = Frame::NONE
        .fill(palette(ui).tint(colour))
        .corner_radius(RADIUS)
        .inner_margin(Margin::symmetric(GAP as i8, 4));
    let inside = |ui: &mut Ui| {
        ui.label(icon(glyph).color(colour));
        column(ui, ui.available_width() - if action.is_some() { 72.0 } else { 0.0 }, |ui| {
            ui.add(Label::new(text).wrap())
        });
        action.is_some_and(|action| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| ui.link(action).clicked()).inner
        })
    };
    frame
        .show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            ui.horizontal_top(inside).inner
        })
        .inner
}

/// Fills a pane that has nothing to show, and says what would put something there.
pub fn empty_state(ui: &mut Ui, glyph: &str, title: &str, advice: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.4 - 60.0).clamp(GAP, 160.0));
        ui.label(RichText::new(glyph).font(icon_font(28.0)).weak());
        ui.label(bold(title));
        ui.weak(advice);
    });
}
