use egui::{ScrollArea, Ui};
use gasworks_schemas::Diagnostic;

use crate::describe::words::capitalised;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{TreeRow, empty_state, padded};

/// Errors first. A click goes to the field.
pub fn problems(ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
    let known = document.finished_check().into_iter().flat_map(|checked| checked.diagnostics());
    let (mut problems, warnings): (Vec<&Diagnostic>, Vec<_>) = known.partition(|problem| problem.is_error());
    problems.extend(warnings);
    if problems.is_empty() && !document.checked().is_finished() {
        return empty_state(ui, icons::HOURGLASS_MEDIUM, "Checking the project", "");
    }
    if problems.is_empty() {
        return empty_state(ui, icons::CHECK_CIRCLE, "No problems", "The project is ready to export.");
    }
    padded(ui, |ui| problem_rows(ui, &problems, commands));
}

fn problem_rows(ui: &mut Ui, problems: &[&Diagnostic], commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, problems.len(), |ui, range| {
        for problem in &problems[range] {
            let (text, name) = (capitalised(problem.message()), problem.to_string());
            let place = format!(
                "{}:{}:{}",
                problem.file().rsplit('/').next().unwrap_or_default(),
                problem.line(),
                problem.column()
            );
            let (icon, badge) =
                (Some(palette(ui).of_problem(problem.is_error())), Some((place.as_str(), palette(ui).weak)));
            let row = TreeRow {
                text: &text,
                name: Some(&name),
                note: problem.hint(),
                icon,
                badge,
                ..TreeRow::default()
            };
            if row.show(ui).on_hover_text(&name).clicked() {
                commands.push(Command::Show(problem.file().to_owned(), Some(problem.field().clone())));
            }
        }
    });
}
