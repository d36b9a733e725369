//! A file's text: to see what is saved, and to repair a file that cannot be read.

use egui::text::{LayoutJob, TextFormat};
use egui::{ScrollArea, TextEdit, TextStyle, Ui};
use gasworks_schemas::AssetFile;

use crate::analysis::words::capitalised;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::theme::palette;
use crate::ui::widgets::{Named, banner, own_undo, primary_button};

/// Laying out more than this would stall the window.
const LARGEST_SHOWN: usize = 200_000;
const MOST_PROBLEMS_SHOWN: usize = 3;

/// Text that was typed and not yet applied, by path, with the text that it started from.
#[derive(Default)]
pub(super) struct Source {
    drafts: std::collections::HashMap<String, (String, String)>,
}

impl Source {
    pub fn show(&mut self, ui: &mut Ui, document: &Document, file: &AssetFile, commands: &mut Vec<Command>) {
        let (palette, problems) = (palette(ui), document.checked().in_file(file.path()));
        for problem in problems.iter().take(MOST_PROBLEMS_SHOWN) {
            let words = format!(
                "Line {}, column {}: {}; {}",
                problem.line(),
                problem.column(),
                capitalised(problem.message()),
                problem.hint()
            );
            banner(ui, palette.of_problem(problem.is_error()), &words, None);
        }
        if file.text().len() > LARGEST_SHOWN || file.is_opaque() {
            ui.weak(format!("Open {} in a text editor. It reloads here when you save it.", file.path()));
            return;
        }
        let draft = self.drafts.remove(file.path()).filter(|(original, _)| original == file.text());
        let mut text = draft.map_or_else(|| file.text().to_owned(), |(_, typed)| typed);
        ui.horizontal(|ui| {
            ui.add_enabled_ui(text != file.text(), |ui| {
                if primary_button(ui, "Apply text").clicked() {
                    commands.push(Command::Edit(Edit::Retype {
                        path: file.path().to_owned(),
                        text: text.clone(),
                    }));
                }
                if ui.button("Revert").clicked() {
                    file.text().clone_into(&mut text);
                }
            });
            ui.weak(if file.is_broken() {
                "This file stays as it is until you fix it, here or in any text editor."
            } else {
                file.path()
            });
        });
        let mut layouter = |ui: &Ui, typed: &dyn egui::TextBuffer, width: f32| {
            let (mut job, is_original) = (LayoutJob::default(), typed.as_str() == file.text());
            for (number, line) in (1..).zip(typed.as_str().split_inclusive('\n')) {
                let mut format = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), palette.text);
                if is_original && problems.iter().any(|problem| problem.line() == number) {
                    format.background = palette.tint(palette.error);
                }
                job.append(line, 0.0, format);
            }
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        ScrollArea::vertical().id_salt(("text", file.path())).auto_shrink(false).show(ui, |ui| {
            let field = TextEdit::multiline(&mut text)
                .id(egui::Id::new(("text", file.path())))
                .code_editor()
                .margin(8)
                .desired_width(f32::INFINITY);
            own_undo(&ui.add(field.layouter(&mut layouter)).named("File text"));
        });
        if text != file.text() {
            self.drafts.insert(file.path().to_owned(), (file.text().to_owned(), text));
        }
    }
}
