//! What a deletion would break, found by checking the project as it would be.

use egui::{ScrollArea, Ui, vec2};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::store::kind_of;

use crate::analysis::compare::field_before;
use crate::analysis::usages::{Links, Subject, new_errors, place_in_words};
use crate::describe::words::{capitalised, counted};
use crate::document::{Document, Edit};
use crate::ui::theme::{ROW, palette};
use crate::ui::widgets::TreeRow;
use crate::ui::{Command, panes};

const VISIBLE_ROWS: usize = 12;

pub(super) struct Deletion {
    pub edit: Edit,
    pub title: String,
    summary: String,
    rows: Vec<Row>,
    /// What depends on the files that break, in words.
    knock_on: Option<String>,
}

enum Row {
    Error(String),
    /// A file and its field that would have the error above, as they are before the deletion.
    Place(String, FieldPath),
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
            let (old, new) = (document.project().asset(path)?, after.project().asset(path)?);
            for error in errors.iter_mut().filter(|error| error.file() == path) {
                *error = error.clone().in_field(field_before(old, new, error.field()));
            }
        }
        let mut files: Vec<&str> = errors.iter().map(|error| error.file()).collect();
        files.dedup();
        if files.is_empty() {
            return None;
        }
        let summary = format!(
            "This would break {}, with {}:",
            counted(files.len(), "file"),
            counted(errors.len(), "new error")
        );
        let knock_on = knock_on(&Links::new(&after).dependents(&files));
        errors.sort_by(|one, other| one.message().cmp(other.message()));
        errors.dedup_by(|a, b| (a.message(), a.file(), a.field()) == (b.message(), b.file(), b.field()));
        let mut rows = Vec::new();
        for alike in errors.chunk_by(|one, other| one.message() == other.message()) {
            rows.push(Row::Error(capitalised(alike[0].message())));
            rows.extend(alike.iter().map(|error| Row::Place(error.file().to_owned(), error.field().clone())));
        }
        Some(Self { edit: edit.clone(), title: format!("{label}?"), summary, rows, knock_on })
    }

    /// A click on a place leaves the deletion undone, and goes there.
    pub fn show(&self, ui: &mut Ui, document: &Document) -> Option<Command> {
        ui.label(&self.summary);
        let mut chosen = None;
        ui.allocate_ui(vec2(ui.available_width(), ROW * self.rows.len().min(VISIBLE_ROWS) as f32), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show_rows(
                ui,
                ROW,
                self.rows.len(),
                |ui, range| {
                    chosen = self.rows[range].iter().filter_map(|row| row.show(ui, document)).last();
                },
            );
        });
        self.knock_on.iter().for_each(|words| drop(ui.colored_label(palette(ui).warning, words)));
        chosen
    }
}

fn knock_on(dependents: &[&str]) -> Option<String> {
    let scenarios = dependents.iter().filter(|path| kind_of(path) == Some(AssetKind::Scenario)).count();
    let counts = [(dependents.len() - scenarios, "more asset"), (scenarios, "scenario")];
    let parts: Vec<String> =
        counts.into_iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)).collect();
    (!parts.is_empty())
        .then(|| format!("What depends on them may stop working too: {}.", parts.join(" and ")))
}

impl Row {
    fn show(&self, ui: &mut Ui, document: &Document) -> Option<Command> {
        let (path, field) = match self {
            Self::Place(path, field) => (path, field),
            Self::Error(text) => {
                let row = TreeRow { text, icon: Some(palette(ui).of_problem(true)), ..TreeRow::default() };
                row.show(ui).on_hover_text(text);
                return None;
            }
        };
        let file = document.project().file(path)?;
        let (subject, place) = (Subject::holding(file, field), place_in_words(file, field));
        let (text, icon) = panes::subject_look(ui, document, &subject);
        let name = format!("{text}: {place}");
        let row = TreeRow {
            text,
            name: Some(&name),
            note: &place,
            icon: Some(icon),
            depth: 1,
            ..TreeRow::default()
        };
        row.show(ui).on_hover_text(path).clicked().then(|| Command::Show(path.clone(), Some(field.clone())))
    }
}
