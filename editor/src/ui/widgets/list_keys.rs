use egui::{Key, Modifiers, Ui};

/// The keys that steer a list of offers under a text field.
pub struct ListKeys {
    up: bool,
    down: bool,
    pub enter: bool,
}

impl ListKeys {
    /// Call it before the text field is drawn, or that would take them.
    pub fn take(ui: &Ui) -> Self {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        Self { up, down, enter }
    }

    pub fn has_arrow(&self) -> bool {
        self.up || self.down
    }

    /// Where the highlight goes, among so many rows.
    pub fn moved(&self, from: usize, rows: usize) -> usize {
        (from + usize::from(self.down)).saturating_sub(self.up.into()).min(rows.saturating_sub(1))
    }
}
