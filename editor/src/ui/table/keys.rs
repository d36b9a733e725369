//! The table's keyboard and clipboard.

use egui::{Event, Key, Modifiers, Ui};

use super::{Selection, Table, focus_id};
use crate::document::Document;
use crate::ui::Command;

const PAGE: usize = 10;

fn ends_typing(event: &Event) -> bool {
    use Key::{ArrowDown, ArrowUp, Enter, Escape, Tab};
    matches!(event, Event::Key { key: Enter | Tab | Escape | ArrowUp | ArrowDown, pressed: true, .. })
}

impl Table {
    pub(super) fn take_keys(&mut self, ui: &Ui, document: &Document, commands: &mut Vec<Command>) {
        let focused = ui.memory(|memory| memory.focused());
        // Undo and Save drop the focus, and the table takes it back. A click elsewhere ends that.
        self.has_keys = focused.map_or(self.has_keys, |id| id == focus_id());
        if focused != Some(focus_id()) && !self.finish_typing(document, commands) {
            self.typing.take_if(|_| !self.has_keys);
        }
        if !self.has_keys {
            return self.waiting.clear();
        }
        if focused.is_none() {
            ui.memory_mut(|memory| memory.request_focus(focus_id()));
        }
        let is_ours = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_))
        };
        let mut events = std::mem::take(&mut self.waiting);
        ui.input_mut(|input| events.extend(input.events.extract_if(.., is_ours)));
        let (mut for_the_box, sent) = (Vec::new(), commands.len());
        for event in events {
            let is_for_the_box = self.typing.is_some() && !ends_typing(&event);
            if !self.waiting.is_empty()
                || commands.len() > sent
                || !(is_for_the_box || for_the_box.is_empty())
            {
                self.waiting.push(event);
                ui.ctx().request_repaint();
            } else if is_for_the_box {
                for_the_box.push(event);
            } else {
                self.obey(ui, event, document, commands);
            }
        }
        ui.input_mut(|input| input.events.extend(for_the_box));
    }

    fn obey(&mut self, ui: &Ui, event: Event, document: &Document, commands: &mut Vec<Command>) {
        match event {
            Event::Text(text) => self.start_typing(ui, Some(&text), commands),
            Event::Copy | Event::Cut => ui.ctx().copy_text(self.sheet.copy(&self.block())),
            Event::Paste(text) => {
                self.send(self.sheet.paste(document.checked(), &self.order, &self.block(), &text), commands);
            }
            Event::Key { key, pressed: true, modifiers, .. } => match key {
                Key::Escape if self.typing.is_some() => (self.typing, self.message) = (None, None),
                Key::Escape => (self.selection, self.message) = (Selection::at(self.selection.cursor), None),
                Key::Enter | Key::F2 if self.typing.is_none() => self.start_typing(ui, None, commands),
                Key::Delete | Key::Backspace => {
                    self.send(self.sheet.fill(document.checked(), &self.block(), ""), commands);
                }
                Key::A if modifiers.command => {
                    self.selection = Selection::at((self.order.len() - 1, self.sheet.columns.len() - 1));
                    self.selection.extend_to((0, 0));
                }
                _ => {
                    // Several cells stay selected, to be tried with another value.
                    let stays = key == Key::Enter && self.selection.rows.len() > 1;
                    if self.finish_typing(document, commands) && !stays {
                        self.step(key, modifiers);
                    }
                }
            },
            _ => {}
        }
    }

    fn step(&mut self, key: Key, modifiers: Modifiers) {
        let (row, column) = self.selection.cursor;
        let far = if modifiers.command { usize::MAX } else { 1 };
        let (row, column) = match key {
            Key::Enter if modifiers.shift => (row.saturating_sub(1), column),
            Key::Tab if modifiers.shift => (row, column.saturating_sub(1)),
            Key::ArrowUp => (row.saturating_sub(far), column),
            Key::ArrowDown | Key::Enter => (row.saturating_add(far), column),
            Key::ArrowLeft => (row, column.saturating_sub(far)),
            Key::ArrowRight | Key::Tab => (row, column.saturating_add(far)),
            Key::PageUp => (row.saturating_sub(PAGE), column),
            Key::PageDown => (row + PAGE, column),
            Key::Home => (row, 0),
            Key::End => (row, usize::MAX),
            _ => return,
        };
        let place = (row.min(self.order.len() - 1), column.min(self.sheet.columns.len() - 1));
        if modifiers.shift && !matches!(key, Key::Enter | Key::Tab) {
            self.selection.extend_to(place);
        } else {
            self.selection = Selection::at(place);
        }
        self.scrolls_to_cursor = true;
    }
}
