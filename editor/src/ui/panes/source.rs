//! A file's text: to see what is saved, to write comments, and to repair a file that cannot be read.

use egui::text::{LayoutJob, TextFormat};
use egui::{ScrollArea, TextEdit, TextStyle, Ui};
use gasworks_schemas::AssetFile;

use crate::describe::words::capitalised;
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{Named, banner};

/// Laying out more than this would stall the window.
const LARGEST_SHOWN: usize = 200_000;

/// Typing here is an edit like any other. Gives whether there was some.
pub(super) fn show(ui: &mut Ui, document: &Document, file: &AssetFile, commands: &mut Vec<Command>) -> bool {
    let (palette, problems) = (palette(ui), document.checked().in_file(file.path()));
    // Always one note of one height, so that the text does not jump as problems come and go.
    ui.scope(|ui| {
        ui.set_min_height(1.75 * ROW);
        match problems.iter().min_by_key(|problem| !problem.is_error()) {
            Some(problem) => {
                let (line, column, message) =
                    (problem.line(), problem.column(), capitalised(problem.message()));
                banner(
                    ui,
                    palette.of_problem(problem.is_error()),
                    &format!("Line {line}, column {column}: {message}; {}", problem.hint()),
                    None,
                )
            }
            None => banner(
                ui,
                (icons::CODE, palette.weak),
                &format!("{}, as it will be saved.", file.path()),
                None,
            ),
        }
    });
    if file.text().len() > LARGEST_SHOWN || file.is_opaque() {
        ui.weak(format!("Open {} in a text editor. It reloads here when you save it.", file.path()));
        return false;
    }
    let mut layouter = |ui: &Ui, typed: &dyn egui::TextBuffer, width: f32| {
        let mut job = LayoutJob::default();
        for (number, line) in (1..).zip(typed.as_str().split_inclusive('\n')) {
            let mut format = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), palette.text);
            if problems.iter().any(|problem| problem.line() == number) {
                format.background = palette.tint(palette.error);
            }
            job.append(line, 0.0, format);
        }
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let (id, shown) = (egui::Id::new(("text", file.path())), file.plain_text());
    let mut text = shown.clone();
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        let field =
            TextEdit::multiline(&mut text).id(id).code_editor().margin(8).desired_width(f32::INFINITY);
        ui.add(field.layouter(&mut layouter)).named("File text");
    });
    let is_typed = text != shown;
    commands.extend(is_typed.then(|| Command::Edit(Edit::Retype { path: file.path().to_owned(), text })));
    is_typed
}
