//! The line that says how to play the scenario that a project opened on.

use egui::{Align, Label, Layout, RichText, Ui};
use gasworks_schemas::assets::NameKind;

use crate::document::skills::conventions::END_TURN;
use crate::ui::command::{Command, PreviewCommand};
use crate::ui::theme::{GAP, icon, icons, palette};
use crate::ui::widgets::{icon_button, primary_button};
use crate::ui::workspace::Workspace;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, commands: &mut Vec<Command>) {
    if workspace.preview.invited_to() != workspace.tabs.active() {
        workspace.preview.hide_keys();
    }
    if workspace.preview.invited_to().is_none() {
        return;
    }
    let is_filling = workspace.preview.is_filling();
    let keys = match (workspace.document.names().find(NameKind::Ability, END_TURN).is_ok(), is_filling) {
        (true, _) => "Click an enemy, press 1 to 9 to act, and T to end your turn.",
        (false, true) => "Walk with W, A, S and D. Aim with the pointer, and cast with 1 to 9. Space pauses.",
        (false, false) => "Point at the stage. Walk with W, A, S and D, and cast with 1 to 9. Space pauses.",
    };
    let palette = palette(ui);
    let frame =
        egui::Frame::NONE.fill(palette.tint(palette.accent)).inner_margin(egui::Margin::symmetric(10, 4));
    // Among the panes it goes below them, so that nothing moves under the pointer when it leaves.
    let panel =
        if is_filling { egui::Panel::top("invitation above") } else { egui::Panel::bottom("invitation") };
    panel.frame(frame).show_separator_line(false).exact_size(32.0).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if icon_button(ui, icons::X, "Hide this line").clicked() {
                workspace.preview.hide_keys();
                ui.ctx().request_repaint();
            }
            let label =
                if is_filling { "See how it is made (F11)" } else { "Play in the whole window (F11)" };
            if primary_button(ui, label).clicked() {
                commands.push(Command::Preview(PreviewCommand::Fill(!is_filling)));
            }
            ui.add_space(GAP);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(icon(icons::GAME_CONTROLLER).color(palette.accent));
                ui.add(
                    Label::new(RichText::new(format!("{keys} What you play becomes the scenario's steps.")))
                        .truncate(),
                );
            });
        });
    });
}
