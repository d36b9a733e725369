//! What is wrong with the text in the cell that is being edited.

use egui::Response;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{Place, Scope};

use super::Table;
use crate::describe::typed;
use crate::document::Document;
use crate::document::table::{Block, Column};
use crate::ui::Command;
use crate::ui::widgets::{Missing, Mistakes};

impl Table {
    pub(super) fn tell_mistakes(
        &mut self,
        field: &Response,
        document: &Document,
        commands: &mut Vec<Command>,
    ) {
        let Some(text) = self.typing.clone() else { return };
        let revision = document.revision();
        let known = self.mistakes.take().filter(|(of, at, _)| *of == text && *at == revision);
        let mistakes = known.map_or_else(|| self.find_mistakes(document, &text), |(.., mistakes)| mistakes);
        if let Some(missing) = mistakes.show_under(field) {
            let row = &self.sheet.rows[self.order[self.selection.cursor.0]];
            commands.push(Command::Edit(missing.creation(row.file.path())));
            self.has_keys = true;
            self.message = None;
        }
        self.mistakes = Some((text, revision, mistakes));
    }

    /// Only the cursor's cell is tried, since this runs at every key.
    fn find_mistakes(&self, document: &Document, text: &str) -> Mistakes {
        let (place, column) = self.selection.cursor;
        let cell = Block { rows: vec![self.order[place]], columns: column..=column };
        let is_begun = text.contains(char::is_alphanumeric);
        let Some(messages) = self.sheet.fill(document.checked(), &cell, text).err().filter(|_| is_begun)
        else {
            return Mistakes::default();
        };
        let names = document.names();
        let missing = if matches!(self.sheet.columns[column], Column::Tags | Column::Grants) {
            text.split(',').filter_map(|tag| Missing::of(names, NameKind::Tag, tag.trim())).collect()
        } else {
            // Tags and curves are named the same way in every place.
            Missing::in_formula(names, &Formula::new(typed::formula(text)), &Scope::new(Place::Effect))
        };
        Mistakes { messages, missing }
    }
}
