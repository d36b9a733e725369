use std::path::{Path, PathBuf};

use egui::{Button, RichText, Ui};

use crate::starter::Starter;
use crate::ui::command::Purpose;
use crate::ui::command::{Command, Leaving};
use crate::ui::theme::{WIDE, bold_font, icon, icons, palette};
use crate::ui::widgets::{Named, empty_state};

/// What shows while a project is read.
pub fn opening(ui: &mut Ui, folder: &Path) {
    let place = folder.display().to_string();
    egui::CentralPanel::default().show(ui, |ui| empty_state(ui, icons::HOURGLASS_MEDIUM, "Opening…", &place));
}

/// What shows while no project is open.
pub fn welcome(ui: &mut Ui, recent: &[PathBuf], commands: &mut Vec<Command>) {
    egui::CentralPanel::default().show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.2);
            ui.label(RichText::new("Gasworks").font(bold_font(30.0)));
            ui.weak("Build effects and abilities, watch them on a dummy, ship them in a game.");
            ui.add_space(WIDE);
            for (glyph, label, command) in [
                (icons::PLUS, "New project", Command::Choose(Purpose::NewProject(Starter::Empty))),
                (icons::FOLDER_OPEN, "Open a project", Command::Choose(Purpose::OpenProject)),
                (icons::LIGHTNING, "Explore the sample", Command::Leave(Leaving::Sample)),
            ] {
                if ui
                    .add(
                        Button::new((icon(glyph).color(palette(ui).accent), label))
                            .min_size([240.0, 34.0].into()),
                    )
                    .named(label)
                    .clicked()
                {
                    commands.push(command);
                }
            }
            ui.add_space(WIDE);
            for folder in recent {
                if ui.link(folder.display().to_string()).clicked() {
                    commands.push(Command::Leave(Leaving::Open(folder.clone())));
                }
            }
        });
    });
}
