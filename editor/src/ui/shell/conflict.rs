use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Context, Id, Label, Modal, ScrollArea, TextStyle, Ui};

use crate::analysis::versions::{Line, differences};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::theme::{GAP, bold, palette};
use crate::ui::widgets::card;

/// Wrapped lines differ in height, so all that are listed are laid out in each frame.
const MAX_ROWS: usize = 400;

type Stretches = Arc<Vec<Vec<[Line; 2]>>>;

/// Lets the user choose between the editor's and the disk's version of a file. It cannot be dismissed.
pub fn conflict(ctx: &Context, document: &Document, commands: &mut Vec<Command>) {
    let Some(path) = document.conflict() else { return };
    let versions = document.versions(path).map(|text| match text {
        None => "(deleted)",
        Some("") => "(empty, or not text)",
        Some(text) => text,
    });
    Modal::new("conflict".into()).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(820.0_f32.min(ctx.content_rect().width() - 80.0));
        ui.heading("Changed here and on disk");
        ui.label(format!(
            "{path} changed outside the editor while it had unsaved edits. These are the lines that differ."
        ));
        ui.add_space(GAP);
        ui.columns(2, |columns| {
            for (ui, title) in columns.iter_mut().zip(["In the editor", "On disk"]) {
                ui.label(bold(title));
            }
        });
        card(ui).fill(palette(ui).field).show(ui, |ui| {
            ui.set_height(260.0);
            let area = ScrollArea::vertical().id_salt(path).auto_shrink(false);
            area.show(ui, |ui| side_by_side(ui, &compared(ctx, path, versions)));
        });
        ui.columns(2, |columns| {
            for (ui, (choice, keep_mine)) in
                columns.iter_mut().zip([("Keep mine", true), ("Take the one on disk", false)])
            {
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
                let list = |ui: &mut Ui| document.conflicts().take(30).for_each(|path| drop(ui.label(path)));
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

/// Compares once for each pair of versions.
fn compared(ctx: &Context, path: &str, versions: [&str; 2]) -> Stretches {
    let (id, key) = (Id::new("conflict's differences"), egui::util::hash((path, versions)));
    if let Some((_, kept)) =
        ctx.data(|data| data.get_temp::<(u64, Stretches)>(id)).filter(|kept| kept.0 == key)
    {
        return kept;
    }
    let stretches = Arc::new(differences(path, versions));
    ctx.data_mut(|data| data.insert_temp(id, (key, Arc::clone(&stretches))));
    stretches
}

fn side_by_side(ui: &mut Ui, stretches: &[Vec<[Line; 2]>]) {
    if stretches.is_empty() {
        ui.weak("Only their line endings or their encoding differ.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut rows = stretches.iter().flat_map(|rows| rows.iter().enumerate());
    for (shown, (place, row)) in rows.by_ref().take(MAX_ROWS).enumerate() {
        if place == 0 && shown > 0 {
            ui.separator();
        }
        ui.columns(2, |columns| {
            for (ui, pieces) in columns.iter_mut().zip(row) {
                // A column would spread the words of a wrapped line over its width.
                ui.vertical(|ui| line(ui, pieces));
            }
        });
    }
    if let more @ 1.. = rows.count() {
        ui.label(format!("… and {more} more lines"));
    }
}

fn line(ui: &mut Ui, pieces: &Line) {
    let (palette, font) = (palette(ui), TextStyle::Monospace.resolve(ui.style()));
    let has_changed = pieces.iter().any(|(differs, _)| *differs);
    let plain = TextFormat::simple(font, if has_changed { palette.text } else { palette.weak });
    let marked =
        TextFormat { color: palette.warning, background: palette.tint(palette.warning), ..plain.clone() };
    let mut job = LayoutJob::default();
    job.append(if has_changed { "> " } else { "  " }, 0.0, plain.clone());
    for (differs, text) in pieces {
        job.append(text, 0.0, if *differs { marked.clone() } else { plain.clone() });
    }
    ui.add(Label::new(job).wrap());
}
