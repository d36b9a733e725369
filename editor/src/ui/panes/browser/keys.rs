//! The project list's keyboard.

use egui::{Key, Modifiers, Ui};

use super::{Browser, Row, Selection, duplication, folder_of};
use crate::document::{Document, several};
use crate::ui::Command;
use crate::ui::command::Ask;
use crate::ui::widgets::ListFocus;

impl Browser {
    pub(super) fn take_keys(
        &mut self,
        ui: &Ui,
        rows: &[Row],
        document: &Document,
        commands: &mut Vec<Command>,
    ) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::A) {
            self.selection.select(rows);
        }
        if pressed(Modifiers::COMMAND, Key::D) {
            commands.extend(duplication(document, self.selection.paths(rows)));
        }
        if ListFocus::take_delete(ui) {
            let paths = self.selection.paths(rows);
            if !paths.is_empty() {
                commands.push(Command::Delete(several::delete(&paths)));
            }
        }
        if pressed(Modifiers::NONE, Key::F2) {
            let paths = self.selection.paths(rows);
            let at_cursor = self.selection.cursor().and_then(Row::file);
            let path = paths.iter().find(|path| at_cursor == Some(path.as_str())).or(paths.first());
            commands.extend(path.map(|path| Command::Ask(Ask::RenameFile(path.clone()))));
        }
        // With nothing to open, Enter is the stage's.
        if let Some(Row::File(path)) = self.selection.cursor()
            && self.open_file.as_ref() != Some(path)
            && pressed(Modifiers::NONE, Key::Enter)
        {
            commands.push(Command::show(path));
        }
        for key in [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight] {
            let extends = ui.input_mut(|input| input.count_and_consume_key(Modifiers::SHIFT, key));
            let moves = ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
            for _ in 0..extends + moves {
                self.step(rows, key, extends > 0);
            }
        }
    }

    fn step(&mut self, rows: &[Row], key: Key, extends: bool) {
        let place = rows.iter().position(|row| Some(row) == self.selection.cursor());
        let next = match (key, place.map(|place| (place, &rows[place]))) {
            (_, None) => rows.first().cloned(),
            (Key::ArrowUp, Some((place, _))) => rows.get(place.saturating_sub(1)).cloned(),
            (Key::ArrowRight, Some((_, Row::Folder(folder)))) if !self.is_open(folder) => {
                self.open.insert(folder.clone());
                None
            }
            (Key::ArrowRight, Some((_, Row::File(_)))) => None,
            (Key::ArrowLeft, Some((_, Row::Folder(folder)))) if self.open.contains(folder) => {
                self.open.remove(folder);
                None
            }
            (Key::ArrowLeft, Some((_, Row::Folder(path) | Row::File(path)))) => {
                Some(Row::Folder(folder_of(path).to_owned())).filter(|parent| rows.contains(parent))
            }
            (_, Some((place, _))) => rows.get(place + 1).cloned(),
        };
        match next {
            Some(row) if extends => self.selection.extend_to(rows, &row),
            Some(row) => self.selection = Selection::of(&row),
            None => {}
        }
        self.must_scroll = true;
    }
}
