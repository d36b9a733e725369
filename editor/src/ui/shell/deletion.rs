//! What a deletion would break, found by checking the project as it would be.

use egui::Ui;
use gasworks_schemas::Diagnostic;

use crate::analysis::usages::{Subject, new_errors};
use crate::analysis::words::counted;
use crate::document::{Document, Edit};
use crate::ui::{Command, panels};

pub(super) struct Deletion {
    pub edit: Edit,
    pub title: String,
    errors: Vec<Diagnostic>,
}

impl Deletion {
    /// `None` if it breaks nothing, or cannot be made at all.
    pub fn harmful(document: &Document, edit: &Edit) -> Option<Self> {
        let mut project = document.project().clone();
        edit.clone().apply(&mut project).ok()?;
        let after = document.checked().after_edit(project);
        let mut errors = new_errors(document.checked(), &after);
        let mut label = edit.label();
        if let Edit::Change { path, .. } = edit {
            let gone = Subject::KINDS.into_iter().find_map(|kind| {
                document
                    .names()
                    .written_names(kind)
                    .find(|name| after.names().find_declared(kind, name).is_none())
            });
            label = format!("Delete {}", gone.unwrap_or("this"));
            // The places in the shortened list are not those of the list that is on show.
            for error in errors.iter_mut().filter(|error| error.file() == path) {
                *error = error.clone().in_field(Default::default());
            }
        }
        (!errors.is_empty()).then(|| Self { edit: edit.clone(), title: format!("{label}?"), errors })
    }

    /// A click on an error leaves the deletion undone, and goes there.
    pub fn show(&self, ui: &mut Ui) -> Option<Command> {
        let files = self.errors.chunk_by(|one, other| one.file() == other.file()).count();
        ui.label(format!(
            "This would break {}, with {}:",
            counted(files, "file"),
            counted(self.errors.len(), "new error")
        ));
        let (errors, mut commands) = (Vec::from_iter(&self.errors), Vec::new());
        let height = crate::ui::theme::ROW * errors.len().min(10) as f32;
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            panels::problem_rows(ui, &errors, false, &mut commands)
        });
        commands.pop()
    }
}
