//! The buttons above the canvas, and a line of advice.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::View;
use super::action::{Action, Joint};
use crate::describe::words::{capitalised, counted};
use crate::ui::theme::{icon, icons, palette};
use crate::ui::widgets::{Named, add_button, icon_button};

impl View {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if add_button(ui, "Add node").on_hover_text("Or press A, or right-click the canvas").clicked() {
                actions.push(Action::OpenAddMenu(Joint::Nothing, None));
            }
            for (glyph, name, action) in [
                (icons::CHAT_CENTERED_TEXT, "Add a comment frame (C)", Action::AddFrame),
                (icons::TREE_STRUCTURE, "Lay out the graph (L)", Action::Arrange),
                (icons::FRAME_CORNERS, "Zoom to fit (F)", Action::Fit),
            ] {
                actions.extend(icon_button(ui, glyph, name).clicked().then_some(action));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.side.is_open() {
                    if icon_button(ui, icons::SIDEBAR_SIMPLE, "Hide the side panel").clicked() {
                        self.side.choose(false);
                    }
                } else {
                    let button =
                        Button::new((icon(icons::SIDEBAR_SIMPLE), "Details")).frame_when_inactive(false);
                    if ui.add(button).named("Show the side panel").clicked() {
                        self.side.choose(true);
                    }
                }
                ui.add(Label::new(self.advice(ui).size(12.0)).truncate());
            });
        });
    }

    fn advice(&self, ui: &Ui) -> RichText {
        if self.hold.as_ref().is_some_and(|hold| hold.target.is_some()) {
            return RichText::new("Let go to insert it into the wire").color(palette(ui).accent);
        }
        match (&self.refusal, self.picture.broken.len()) {
            (Some(why), _) => RichText::new(capitalised(why)).color(palette(ui).warning),
            (None, 0) if self.picture.wires.is_empty() => {
                RichText::new("Drag from a pin to add what comes next").weak()
            }
            (None, 0) if ui.ctx().os().is_mac() => RichText::new("Two fingers pan, and a pinch zooms").weak(),
            (None, 0) => RichText::new("Right-drag pans, and the wheel zooms").weak(),
            (None, broken) => RichText::new(counted(broken, "broken wire")).color(palette(ui).error),
        }
    }
}
