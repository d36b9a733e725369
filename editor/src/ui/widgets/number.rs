use std::cell::RefCell;

use egui::{DragValue, Key, Response, Ui, Widget};
use gasworks_schemas::formula::number_text;

use super::select_all;

/// Drag it, or click and type. It shows every digit, so that clicking through it never rounds a value.
///
/// Typing takes effect at once. Escape, or text that is no number, puts back the value from before the typing.
pub struct NumberBox<'a> {
    value: &'a mut f64,
    speed: f64,
    decimals: usize,
    suffix: &'static str,
    other_text: Option<&'a mut Option<String>>,
}

pub fn number_box(value: &mut f64) -> NumberBox<'_> {
    NumberBox {
        speed: (value.abs() * 0.01).clamp(0.02, 1e6),
        value,
        decimals: 2,
        suffix: "",
        other_text: None,
    }
}

impl<'a> NumberBox<'a> {
    /// How a drag moves it: by so much for each point, and to so many decimals.
    pub fn dragging(self, speed: f64, decimals: usize) -> Self {
        Self { speed, decimals, ..self }
    }

    pub fn suffix(self, suffix: &'static str) -> Self {
        Self { suffix, ..self }
    }

    /// Where to leave text that is no number, once the typing ends.
    pub fn or_text(self, text: &'a mut Option<String>) -> Self {
        Self { other_text: Some(text), ..self }
    }
}

impl Widget for NumberBox<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let id = ui.next_auto_id();
        let has_focus = |ui: &Ui| ui.memory(|memory| memory.has_focus(id));
        let before_typing: Option<f64> = ui.data_mut(|data| data.remove_temp(id));
        let (original, unparsed) = (before_typing.unwrap_or(*self.value), RefCell::new(None));
        if before_typing.is_none() && has_focus(ui) {
            select_all(ui.ctx(), id, &number_text(original));
        }
        let parse = |text: &str| {
            let number = text.trim().replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
            unparsed.replace(number.is_none().then(|| text.trim().to_owned()));
            Some(number.unwrap_or(original))
        };
        let field = DragValue::new(&mut *self.value)
            .speed(self.speed)
            .max_decimals(self.decimals)
            .suffix(self.suffix);
        let mut response = ui.add(
            field
                .clamp_existing_to_range(false)
                .custom_formatter(|number, _| number_text(number))
                .custom_parser(parse),
        );
        if has_focus(ui) {
            ui.data_mut(|data| data.insert_temp(id, original));
        } else if before_typing.is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
            *self.value = original;
            response.mark_changed();
        } else if let Some(text) = self.other_text {
            *text = unparsed.take().filter(|text| !text.is_empty());
        }
        response
    }
}
