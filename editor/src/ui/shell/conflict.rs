use egui::{Context, Label, Modal, RichText, ScrollArea};

use crate::document::Document;
use crate::ui::Command;
use crate::ui::theme::{GAP, bold, palette};
use crate::ui::widgets::card;

/// Lets the user choose between the editor's and the disk's version of a file. It cannot be dismissed.
pub fn conflict(ctx: &Context, document: &Document, commands: &mut Vec<Command>) {
    let Some(path) = document.conflict() else { return };
    let versions = document.versions(path).map(|text| match text {
        None => "(deleted)",
        Some("") => "(empty, or not text)",
        Some(text) => text.trim_start_matches('\u{feff}'),
    });
    Modal::new("conflict".into()).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(820.0_f32.min(ctx.content_rect().width() - 80.0));
        ui.heading("Changed here and on disk");
        ui.label(format!(
            "{path} changed outside the editor while it had unsaved edits. Lines that differ are marked."
        ));
        ui.add_space(GAP);
        ui.columns(2, |columns| {
            let sides = [("In the editor", "Keep mine", true), ("On disk", "Take the one on disk", false)];
            for (side, (ui, (title, choice, keep_mine))) in columns.iter_mut().zip(sides).enumerate() {
                ui.label(bold(title));
                let other: std::collections::HashSet<&str> = versions[1 - side].lines().collect();
                let lines: Vec<&str> = versions[side].lines().collect();
                card(ui).fill(palette(ui).field).show(ui, |ui| {
                    ui.set_height(260.0);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let height = ui.text_style_height(&egui::TextStyle::Monospace);
                    ScrollArea::both().id_salt(side).auto_shrink(false).show_rows(
                        ui,
                        height,
                        lines.len(),
                        |ui, rows| {
                            for line in &lines[rows] {
                                let (mark, colour) = if other.contains(line) {
                                    (' ', palette(ui).weak)
                                } else {
                                    ('>', palette(ui).warning)
                                };
                                ui.add(
                                    Label::new(
                                        RichText::new(format!("{mark} {line}")).monospace().color(colour),
                                    )
                                    .extend(),
                                );
                            }
                        },
                    );
                });
                if ui.button(choice).clicked() {
                    commands.push(Command::Resolve { paths: vec![path.to_owned()], keep_mine });
                }
            }
        });
        let count = document.conflicts().len();
        if count > 1 {
            ui.add_space(GAP);
            ui.separator();
            ui.horizontal(|ui| {
                let list =
                    |ui: &mut egui::Ui| document.conflicts().take(30).for_each(|path| drop(ui.label(path)));
                ui.label(format!("{count} files changed in both places.")).on_hover_ui(list);
                for (choice, keep_mine) in [("Keep all of mine", true), ("Take all from disk", false)] {
                    if ui.button(choice).clicked() {
                        let paths = document.conflicts().map(str::to_owned).collect();
                        commands.push(Command::Resolve { paths, keep_mine });
                    }
                }
            });
        }
    });
}
