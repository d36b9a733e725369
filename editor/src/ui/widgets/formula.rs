//! The formula field: it grows, completes names, tells of mistakes and shows its present value.

use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use egui::{Id, Key, Label, Modifiers, Popup, Response, RichText, TextEdit, TextStyle, Ui};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::formula::{FormulaError, Mentioned, Place, Scope, bind};
use gasworks_schemas::names::Names;

use super::mistakes::POPUP_WIDTH;
use super::{Form, GrowingBox, ListKeys, Missing, Mistakes, TreeRow};
use crate::analysis::completion::{Suggestion, suggestions};
use crate::describe::typed;
use crate::describe::words::number;
use crate::document::table::tsv;
use crate::ui::theme::palette;

const VALUE_WIDTH: f32 = 60.0;

/// What is being typed. A formula tidies its own text (`5.` is `5`), which must not happen under the cursor.
#[derive(Clone, Default)]
pub(super) struct Typing {
    pub text: String,
    offers: Vec<Suggestion>,
    cursor: usize,
    highlighted: usize,
    is_pointing_at_offers: bool,
}

impl Typing {
    /// Goes on from the last frame, or starts from `text`.
    pub fn resume(ui: &Ui, id: Id, text: &str) -> Self {
        let kept = ui.data(|data| data.get_temp::<Self>(id)).filter(|typing| typing.is_in_use(ui.ctx(), id));
        kept.unwrap_or_else(|| Self { text: text.to_owned(), ..Self::default() })
    }

    pub fn keep(self, ui: &Ui, id: Id) {
        if self.is_in_use(ui.ctx(), id) {
            ui.data_mut(|data| _ = data.insert_temp(id, self));
        } else {
            ui.data_mut(|data| data.remove::<Self>(id));
        }
    }

    fn is_in_use(&self, ctx: &egui::Context, id: Id) -> bool {
        let is_clicking = ctx.input(|input| input.pointer.any_down() || input.pointer.any_released());
        (self.is_pointing_at_offers && is_clicking) || ctx.memory(|memory| memory.has_focus(id))
    }

    pub fn has_offers(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Lists what could go on from the text up to the cursor, anew if the text differs from `before`.
    pub fn offer(&mut self, field: &Response, before: &str, suggest: impl FnOnce(&str) -> Vec<Suggestion>) {
        self.find_offers(field, before, suggest);
        self.show_offers(field, &Mistakes::default());
    }

    fn find_offers(&mut self, field: &Response, before: &str, suggest: impl FnOnce(&str) -> Vec<Suggestion>) {
        let moves = [Key::ArrowLeft, Key::ArrowRight, Key::Home, Key::End];
        if self.text != before {
            let cursor = TextEdit::load_state(&field.ctx, field.id)
                .and_then(|state| state.cursor.char_range())
                .map_or(0, |range| range.primary.index.0);
            self.cursor = self.text.char_indices().nth(cursor).map_or(self.text.len(), |(at, _)| at);
            (self.offers, self.highlighted) = (suggest(&self.text[..self.cursor]), 0);
        } else if field.clicked() || field.ctx.input(|input| moves.iter().any(|key| input.key_pressed(*key)))
        {
            self.offers.clear();
        }
    }

    fn accept(&mut self, ctx: &egui::Context, id: Id, offer: usize) {
        let Some(offer) =
            self.offers.get(offer).filter(|offer| self.text.get(offer.start..self.cursor).is_some())
        else {
            return;
        };
        // A closing quote or brace that is already there is not doubled.
        let closes =
            |closers: &[char]| offer.text.ends_with(closers) && self.text[self.cursor..].starts_with(closers);
        let is_closed = closes(&['\'', '"']) || closes(&['}']);
        self.text.replace_range(offer.start..self.cursor + usize::from(is_closed), &offer.text);
        let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(
            self.text[..offer.start + offer.text.len()].chars().count(),
        ))));
        state.store(ctx, id);
    }

    /// Takes the keys that belong to the list of offers, before the text field sees them.
    pub fn steer(&mut self, ui: &mut Ui, id: Id) {
        // Text typed in this frame has not reached the field yet, so the offers are for an older word.
        if ui.input(|input| input.events.iter().any(edits_text)) {
            self.offers.clear();
        }
        if self.offers.is_empty() {
            return;
        }
        let keys = ListKeys::take(ui);
        self.highlighted = keys.moved(self.highlighted, self.offers.len());
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)) || keys.enter {
            self.accept(ui.ctx(), id, self.highlighted);
        }
    }

    /// Gives what the user chose to create.
    fn show_offers<'a>(&mut self, field: &Response, mistakes: &'a Mistakes) -> Option<&'a Missing> {
        let is_open = self.is_in_use(&field.ctx, field.id) && (self.has_offers() || !mistakes.is_empty());
        let mut created = None;
        let mut clicked = None;
        let popup =
            Popup::from_response(field).id(field.id.with("offers")).gap(2.0).open(is_open).show(|ui| {
                ui.set_width(POPUP_WIDTH);
                created = mistakes.show(ui);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, offer) in self.offers.iter().enumerate() {
                    let text = offer.text.trim_end_matches(['\'', '"', '(', '.', '}']);
                    let name = format!("Complete {text}");
                    let row = TreeRow {
                        text,
                        name: Some(&name),
                        note: &offer.note,
                        selected: index == self.highlighted,
                        ..TreeRow::default()
                    };
                    if row.show(ui).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        self.is_pointing_at_offers = popup.is_some_and(|popup| popup.response.contains_pointer());
        if let Some(clicked) = clicked {
            self.accept(&field.ctx, field.id, clicked);
        }
        if clicked.is_some() || created.is_some() {
            self.offers.clear();
            field.request_focus();
        }
        created
    }
}

/// Turns a spreadsheet's row or column of numbers into a rank list, as it is pasted into the field that has the focus.
pub(super) fn paste_ranks(ui: &Ui, is_factor: bool) {
    ui.input_mut(|input| {
        for event in &mut input.events {
            let egui::Event::Paste(text) = event else { continue };
            let lines = tsv::read(text.trim());
            let mut cells = lines.concat();
            if is_factor {
                cells = cells.iter().map(|cell| typed::factor(cell)).collect();
            }
            let is_one_line = cells.len() > 1 && (lines.len() == 1 || lines.len() == cells.len());
            match typed::rank_list(cells.iter().map(String::as_str)).filter(|_| is_one_line) {
                Some(list) => *text = list.to_string(),
                // The field would join the lines with spaces, and `120 100` is one number.
                None if cells.len() > lines.len() && lines.len() > 1 && !text.contains(['(', '[']) => {
                    *text = text.trim().replace('\n', "; ")
                }
                None => {}
            }
        }
    });
}

fn edits_text(event: &egui::Event) -> bool {
    use egui::Event;
    matches!(
        event,
        Event::Text(_)
            | Event::Paste(_)
            | Event::Cut
            | Event::Key { key: Key::Backspace | Key::Delete, pressed: true, .. }
    )
}

/// Those of the formula that the text stands for, at their places in the text.
fn errors_in(text: &str, scope: &Scope, names: &Names) -> Vec<FormulaError> {
    let errors = |text: String| bind(&Formula::new(text), scope, names).err().unwrap_or_default();
    if text.trim().is_empty() {
        return Vec::new();
    }
    let found = errors(typed::formula(text));
    if found.is_empty() { found } else { errors(typed::without_signs(text)) }
}

fn highlighted(ui: &Ui, text: &str, scope: &Scope, names: &Names) -> LayoutJob {
    let (palette, formula) = (palette(ui), Formula::new(typed::without_signs(text)));
    let mistakes = errors_in(text, scope, names);
    let mentions = formula.mentions(scope);
    let format_at = |at: usize| {
        let colour =
            match mentions.iter().find(|mention| mention.span.contains(&at)).map(|mention| &mention.what) {
                Some(Mentioned::Project(kind)) => palette.of_name(*kind).1,
                _ => palette.text,
            };
        // A mistake at the very end has no text of its own, so it marks the last character.
        let is_last = text[at..].chars().nth(1).is_none();
        let is_wrong = mistakes
            .iter()
            .any(|mistake| mistake.span.contains(&at) || (is_last && mistake.span.start >= text.len()));
        let underline = if is_wrong { egui::Stroke::new(1.5, palette.error) } else { egui::Stroke::NONE };
        TextFormat { underline, ..TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colour) }
    };
    let (mut job, mut start) = (LayoutJob::default(), 0);
    for end in text.char_indices().map(|(at, _)| at).skip(1) {
        if format_at(end) != format_at(start) {
            job.append(&text[start..end], 0.0, format_at(start));
            start = end;
        }
    }
    job.append(&text[start..], 0.0, format_at(start));
    job
}

impl Form<'_> {
    /// Fills the rest of the line.
    pub fn formula(&mut self, ui: &mut Ui, formula: &mut Formula) {
        let mut text = formula.text().to_owned();
        self.formula_box(ui, &mut text, "", rest_of_line(ui) - VALUE_WIDTH);
        *formula = Formula::new(text);
        self.present_value(ui, formula);
    }

    /// Empty text leaves it out, which means `unset`. Without a `width`, it fills the rest of the line.
    pub fn optional_formula(
        &mut self,
        ui: &mut Ui,
        formula: &mut Option<Formula>,
        unset: &'static str,
        width: Option<f32>,
    ) {
        let before = formula.as_ref().map(Formula::to_string).unwrap_or_default();
        let mut text = before.clone();
        self.formula_box(ui, &mut text, unset, width.unwrap_or_else(|| rest_of_line(ui) - VALUE_WIDTH));
        if text != before {
            *formula = Some(Formula::new(&text)).filter(|_| !text.trim().is_empty());
        }
        if let Some(formula) = formula.as_ref().filter(|_| width.is_none()) {
            self.present_value(ui, formula);
        }
    }

    pub(super) fn present_value(&self, ui: &mut Ui, formula: &Formula) {
        // Nobody is `other` at the playhead, so a formula that reads it has no value to show.
        let mut scope = Scope { nesting: Default::default(), ..self.scope.clone() };
        // Nor has one that reads a parameter, which only a cast works out.
        if self.file.kind() == AssetKind::Ability && !scope.place.is_in_effect() {
            scope.vars.clear();
        }
        if let Some(value) =
            formula.as_number().is_none().then(|| self.preview.probe(formula, &scope, self.file)).flatten()
        {
            let label = Label::new(RichText::new(format!("= {}", number(value))).color(palette(ui).scenario))
                .extend();
            ui.add(label).on_hover_text(format!(
                "Its value at the playhead, at level {}",
                number(self.preview.level())
            ));
        }
    }

    fn formula_box(&mut self, ui: &mut Ui, text: &mut String, hint: &'static str, width: f32) {
        if let Some(typed) = self.formula_typing(ui, self.id().with("formula"), text, hint, width.max(56.0)) {
            *text = self.as_written(&typed);
        }
        self.note_missing(&Formula::new(text.as_str()));
    }

    /// A box that starts from `text`. Gives what it holds, as it was typed, if that has just changed.
    pub(super) fn formula_typing(
        &mut self,
        ui: &mut Ui,
        id: Id,
        text: &str,
        hint: &'static str,
        width: f32,
    ) -> Option<String> {
        let names = self.names();
        let mut typing = Typing::resume(ui, id, text);
        let before = typing.text.clone();
        if ui.memory(|memory| memory.has_focus(id)) {
            paste_ranks(ui, self.is_factor);
        }
        typing.steer(ui, id);
        let colours = |ui: &Ui, text: &str| highlighted(ui, text, &self.scope, names);
        let field = GrowingBox::new(id, width).hint(hint).keeping_tab(typing.has_offers()).coloured(&colours);
        let field = field.show(ui, &mut typing.text);
        let field = self.mark(ui, field);
        if self.scope.place != Place::Scenario || text.parse::<f64>().is_ok() {
            self.offer_sweep(&field, None);
        }
        typing.find_offers(&field, &before, |typed| suggestions(typed, &self.scope, names));
        let mistakes =
            if typing.is_in_use(ui.ctx(), id) { self.mistakes(&typing) } else { Mistakes::default() };
        if let Some(missing) = typing.show_offers(&field, &mistakes) {
            self.edits.push(missing.creation(self.file.path()));
        }
        let typed = (typing.text != before).then(|| typing.text.clone());
        typing.keep(ui, id);
        typed
    }

    /// While a formula is typed in, its box tells of them, so that the form below holds still.
    fn mistakes(&mut self, typing: &Typing) -> Mistakes {
        let errors = errors_in(&typing.text, &self.scope, self.names());
        if errors.is_empty() {
            return Mistakes::default();
        }
        self.hush_problems();
        let missing =
            Missing::in_formula(self.names(), &Formula::new(typed::formula(&typing.text)), &self.scope);
        // A name that is on its way is no mistake yet.
        if typing.has_offers() {
            return Mistakes { messages: Vec::new(), missing };
        }
        let messages = errors.iter().map(|error| format!("{}; {}", error.message, error.hint)).collect();
        Mistakes { messages, missing }
    }
}

/// What is left of the line, or a new one if that is too little to type in.
fn rest_of_line(ui: &Ui) -> f32 {
    let left = ui.available_size_before_wrap().x;
    if left < 170.0 && ui.layout().main_wrap { ui.max_rect().width() - 8.0 } else { left - 8.0 }
}
