//! The keys of the ability bar. They go by their place on the keyboard, since some layouts need Shift for a digit.

use egui::{Event, Key, Ui};

use crate::document::skills::hero::KEYS;

pub(super) const DIGITS: [Key; KEYS] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
    Key::Num0,
];

/// What the number pad sends with Num Lock off.
const NAVIGATION: [Key; 9] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::Home,
    Key::End,
    Key::PageUp,
    Key::PageDown,
    Key::Insert,
];

/// The state of the [`DIGITS`] in one frame.
#[derive(Clone, Default)]
pub(super) struct DigitKeys {
    /// For each that is down, what the layout calls it.
    down: [Option<Key>; DIGITS.len()],
    struck: [bool; DIGITS.len()],
}

impl DigitKeys {
    /// Call it once in a frame.
    pub fn read(ui: &Ui) -> Self {
        let id = egui::Id::new("digit keys");
        let mut keys =
            Self { struck: Default::default(), ..ui.data(|data| data.get_temp(id)).unwrap_or_default() };
        ui.input(|input| {
            for event in &input.events {
                let Event::Key { key, physical_key, pressed, modifiers, .. } = event else { continue };
                let place = |key: Key| DIGITS.iter().position(|digit| *digit == key);
                let physical = physical_key.filter(|_| !NAVIGATION.contains(key));
                let Some(place) = physical.and_then(place).or(place(*key)) else { continue };
                keys.struck[place] |=
                    *pressed && keys.down[place].is_none() && !modifiers.command && !modifiers.alt;
                keys.down[place] = pressed.then_some(*key);
            }
            // A key may have come up while the stage was hidden, or the window had lost the focus.
            for down in &mut keys.down {
                down.take_if(|key| !input.key_down(*key));
            }
        });
        ui.data_mut(|data| data.insert_temp(id, keys.clone()));
        keys
    }

    pub fn is_struck(&self, place: usize) -> bool {
        self.struck.get(place) == Some(&true)
    }

    pub fn is_down(&self, place: usize) -> bool {
        self.down.get(place).is_some_and(Option::is_some)
    }
}
