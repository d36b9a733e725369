use egui::{Key, Modifiers, Ui};

/// The keys that steer a list of offers under a text field.
#[derive(Default)]
pub struct ListKeys {
    up: usize,
    down: usize,
    pub enter: bool,
}

impl ListKeys {
    /// Call it before the text field is drawn, or that would take them.
    pub fn take(ui: &Ui) -> Self {
        let enter = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        Self { enter, ..Self::take_arrows(ui) }
    }

    /// Leaves Enter to whatever has the focus.
    pub fn take_arrows(ui: &Ui) -> Self {
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        Self { up, down, enter: false }
    }

    pub fn has_arrow(&self) -> bool {
        self.up + self.down > 0
    }

    /// Where the highlight goes, among so many rows.
    pub fn moved(&self, from: usize, rows: usize) -> usize {
        (from + self.down).saturating_sub(self.up).min(rows.saturating_sub(1))
    }
}
