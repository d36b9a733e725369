use std::cell::RefCell;
use std::ops::RangeInclusive;

use egui::{Context, DragValue, Id, Key, Response, Ui, Widget};
use gasworks_schemas::Formula;
use gasworks_schemas::formula::number_text;

use super::formula::paste_ranks;
use super::select_all;
use crate::describe::typed;

/// Past this, a float cannot hold every whole number.
pub(super) const MAX_WHOLE: f64 = 9_007_199_254_740_991.0;
const REFUSAL: &str = "refused number";

/// Why what was typed into a number box in this frame was not taken.
pub fn take_refusal(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(Id::new(REFUSAL)))
}

/// Ends the typing in a number box that another box took over, so that it does not hand in its older text.
pub(super) fn forget_typing(ui: &Ui, id: Id) {
    ui.data_mut(|data| {
        data.remove::<f64>(id);
        data.insert_temp(id, true);
    });
}

/// Drag it, or click and type. It shows every digit, so that clicking through it never rounds a value.
///
/// Typing takes effect at once. Escape puts back the value from before the typing. So does text that does not fit,
/// which leaves a [reason](take_refusal).
pub struct NumberBox<'a> {
    value: &'a mut f64,
    speed: f64,
    decimals: usize,
    suffix: &'static str,
    range: RangeInclusive<f64>,
    is_whole: bool,
    is_factor: bool,
    other_text: Option<&'a mut Option<String>>,
    ranks: Option<&'a mut Option<Formula>>,
}

pub fn number_box(value: &mut f64) -> NumberBox<'_> {
    NumberBox {
        speed: (value.abs() * 0.01).clamp(0.02, 1e6),
        value,
        decimals: 2,
        suffix: "",
        range: f64::NEG_INFINITY..=f64::INFINITY,
        is_whole: false,
        is_factor: false,
        other_text: None,
        ranks: None,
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

    pub fn within(self, least: f64, most: f64) -> Self {
        Self { range: least..=most, ..self }
    }

    /// Takes only whole numbers.
    pub fn whole(self, least: f64, most: f64) -> Self {
        Self { is_whole: true, ..self.dragging(0.1, 0).within(least, most.min(MAX_WHOLE)) }
    }

    /// Reads `+20%` as 1.2.
    pub(super) fn factor(self, is_factor: bool) -> Self {
        Self { is_factor, ..self }
    }

    /// Where to leave a rank list, once the typing ends.
    pub fn or_ranks(self, ranks: &'a mut Option<Formula>) -> Self {
        Self { ranks: Some(ranks), ..self }
    }

    /// Where to leave text as soon as it cannot become a number, for a box that takes over the typing.
    pub fn or_text(self, text: &'a mut Option<String>) -> Self {
        Self { other_text: Some(text), ..self }
    }
}

impl Widget for NumberBox<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let id = ui.next_auto_id();
        let has_focus = |ui: &Ui| ui.memory(|memory| memory.has_focus(id));
        let before_typing: Option<f64> = ui.data_mut(|data| data.remove_temp(id));
        // The widget hands its text in a frame after it loses the focus, even to Escape.
        let was_escaped = ui.data_mut(|data| data.remove_temp::<bool>(id)).is_some();
        let (original, unparsed) = (before_typing.unwrap_or(*self.value), RefCell::new(None));
        if before_typing.is_none() && has_focus(ui) {
            select_all(ui.ctx(), id, &number_text(original));
        }
        if (self.other_text.is_some() || self.ranks.is_some()) && has_focus(ui) {
            paste_ranks(ui, self.is_factor);
        }
        // The widget clamps what is parsed, and while typing it must be able to go back to a value that is out of range.
        let reach = match before_typing {
            Some(before) => self.range.start().min(before)..=self.range.end().max(before),
            None => self.range.clone(),
        };
        let parse = |text: &str| {
            let (as_typed, text) = (text, text.trim());
            let bare = text.strip_suffix(self.suffix.trim()).unwrap_or(text);
            let number =
                if self.is_factor { typed::number(&typed::factor(bare)) } else { typed::number(bare) };
            let number = number.and_then(|number| {
                if self.range.contains(&number) && (!self.is_whole || number.fract() == 0.0) {
                    return Ok(number);
                }
                let [least, most] = [self.range.start(), self.range.end()].map(|end| number_text(*end));
                let kind = if self.is_whole { "whole number" } else { "number" };
                Err(format!("`{text}` does not fit; write a {kind} from {least} to {most}"))
            });
            let is_untouched = text.is_empty() || text == number_text(original);
            unparsed.replace(
                number.clone().err().filter(|_| !is_untouched).map(|why| (as_typed.to_owned(), why)),
            );
            // A value that was out of range to begin with must not be clamped by a click.
            Some(number.unwrap_or(original)).filter(|number| reach.contains(number))
        };
        let field = DragValue::new(&mut *self.value)
            .speed(self.speed)
            .max_decimals(self.decimals)
            .range(reach.clone())
            .suffix(self.suffix);
        let mut response = ui.add(
            field
                .clamp_existing_to_range(false)
                .custom_formatter(|number, _| number_text(number))
                .custom_parser(parse),
        );
        if has_focus(ui) {
            ui.data_mut(|data| data.insert_temp(id, original));
            if let Some((other, (text, _))) = self.other_text.zip(unparsed.take())
                && typed::number(&format!("{}0", text.trim())).is_err()
            {
                *other = Some(text);
            }
        } else if before_typing.is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
            *self.value = original;
            response.mark_changed();
            ui.data_mut(|data| data.insert_temp(id, true));
        } else if !was_escaped && let Some((text, why)) = unparsed.take() {
            let list = Formula::new(typed::formula(&text));
            match (self.other_text, self.ranks) {
                (Some(other), _) => *other = Some(text),
                (_, Some(ranks)) if list.as_ranks().is_some() => *ranks = Some(list),
                _ => ui.data_mut(|data| {
                    data.insert_temp(
                        Id::new(REFUSAL),
                        format!("{why}. The value stays {}.", number_text(original)),
                    );
                }),
            }
        }
        response
    }
}
