use egui::{Event, Key, Modifiers, Ui};

/// Whether keys are meant for a list: from a click on it, until a click elsewhere or some typing.
///
/// A list does not take egui's own focus, since the stage's keys work only while nothing has that.
#[derive(Default)]
pub struct ListFocus {
    has_keys: bool,
    last_pass: u64,
}

impl ListFocus {
    /// Call it in each frame, with the list's room still to be filled. Gives whether the list may take keys now.
    pub fn follow(&mut self, ui: &Ui) -> bool {
        let pass = ui.ctx().cumulative_pass_nr();
        let was_hidden = std::mem::replace(&mut self.last_pass, pass) + 1 < pass;
        // The keys come back after a dialog.
        if ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return false;
        }
        let is_typing = ui.memory(|memory| memory.focused().is_some());
        let is_in_menu = egui::Popup::is_any_open(ui.ctx());
        let pointer = ui.input(|input| input.pointer.clone());
        if pointer.any_pressed() {
            let is_here = ui.rect_contains_pointer(ui.available_rect_before_wrap());
            self.has_keys = is_here || (self.has_keys && is_in_menu);
        } else if was_hidden || (is_typing && !pointer.any_down() && !pointer.any_released()) {
            self.has_keys = false;
        }
        // What is pasted or added by a letter arrives selected in another pane.
        let is_for_another = |event: &Event| matches!(event, Event::Paste(_) | Event::Text(_));
        self.has_keys &= !ui.input(|input| input.events.iter().any(is_for_another));
        self.has_keys && !is_typing && !is_in_menu
    }

    pub fn release(&mut self) {
        self.has_keys = false;
    }

    /// Takes a press of Delete, or of a Mac's Cmd + Backspace. A key that is held down deletes only once.
    pub fn take_delete(ui: &Ui) -> bool {
        ui.input_mut(|input| {
            let is_repeat = input.events.iter().any(|event| matches!(event, Event::Key { repeat: true, .. }));
            let is_pressed = input.consume_key(Modifiers::NONE, Key::Delete)
                || input.consume_key(Modifiers::COMMAND, Key::Backspace);
            is_pressed && !is_repeat
        })
    }
}
