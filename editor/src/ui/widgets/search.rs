//! A list that is narrowed by typing.

use egui::{Color32, Id, Rect, Response, ScrollArea, Ui, Vec2, vec2};
use gasworks_schemas::Project;
use gasworks_schemas::names::fold;

use super::{ListKeys, Named, TreeRow, paint_icon, text_box};
use crate::ui::theme::{ROW, icon, icons, palette};

const VISIBLE_ROWS: f32 = 9.0;

pub struct Candidate<'a> {
    pub text: &'a str,
    pub note: &'a str,
    pub icon: (&'static str, Color32),
}

pub enum Found {
    /// A place in the candidates.
    Existing(usize),
    New(String),
}

impl Found {
    pub fn existing(self) -> Option<usize> {
        if let Self::Existing(index) = self { Some(index) } else { None }
    }
}

#[derive(Clone, Default)]
struct State {
    query: String,
    highlighted: usize,
    last_pass: u64,
}

pub fn filter_box(ui: &mut Ui, text: &mut String, name: &'static str, width: f32) -> Response {
    ui.add_sized([width, ROW], text_box(text).prefix(icon(icons::MAGNIFYING_GLASS).weak()).hint_text(name))
        .named(name)
}

pub struct Search<'a> {
    id: Id,
    candidates: &'a [Candidate<'a>],
    /// The noun for what can be created, if anything can.
    creates: Option<&'a str>,
    /// The project whose images the candidates are, if they are.
    images: Option<&'a Project>,
}

impl<'a> Search<'a> {
    pub fn new(id: impl Into<Id>, candidates: &'a [Candidate<'a>]) -> Self {
        Self { id: id.into().with("search"), candidates, creates: None, images: None }
    }

    pub fn creating(self, creates: Option<&'a str>) -> Self {
        Self { creates, ..self }
    }

    pub fn of_images(self, project: &'a Project) -> Self {
        Self { images: Some(project), ..self }
    }

    /// Places of the candidates that hold every word of the query: equal ones first, then those that start with it.
    fn matches(&self, query: &str) -> Vec<(u8, usize)> {
        let query = fold(query);
        let words: Vec<&str> = query.split_whitespace().collect();
        let rank = |text: String| {
            let holds_all = words.iter().all(|word| text.contains(word));
            holds_all.then(|| u8::from(text != query) + u8::from(!text.starts_with(&query)))
        };
        let mut matches: Vec<(u8, usize)> = self
            .candidates
            .iter()
            .enumerate()
            .filter_map(|(index, candidate)| Some((rank(fold(candidate.text))?, index)))
            .collect();
        matches.sort_unstable();
        matches
    }

    pub fn show(self, ui: &mut Ui) -> Option<Found> {
        let pass = ui.ctx().cumulative_pass_nr();
        let mut state = ui
            .data(|data| data.get_temp::<State>(self.id))
            .filter(|state| state.last_pass + 2 >= pass)
            .unwrap_or_default();
        let keys = ListKeys::take(ui);
        // A text field asks to be scrolled to as it is typed in. This takes the request, or the panel below would.
        let field = ScrollArea::neither()
            .id_salt("query")
            .show(ui, |ui| filter_box(ui, &mut state.query, "Search", ui.available_width()))
            .inner;
        if !field.has_focus() {
            field.request_focus();
        }
        let query = state.query.trim();
        let matches = self.matches(query);
        let is_new = !query.is_empty() && matches.first().is_none_or(|(rank, _)| *rank > 0);
        let create = self.creates.filter(|_| is_new).map(|noun| format!("Create the {noun} “{query}”"));
        let rows = matches.len() + usize::from(create.is_some());
        let highlighted = if field.changed() { 0 } else { keys.moved(state.highlighted, rows) };

        let mut chosen = (keys.enter && rows > 0).then_some(highlighted);
        let height = ROW * (rows as f32).min(VISIBLE_ROWS);
        let mut area =
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        if keys.has_arrow() || field.changed() {
            area = area.vertical_scroll_offset((highlighted as f32 - VISIBLE_ROWS / 2.0).max(0.0) * ROW);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, rows, |ui, range| {
            for row in range {
                let new = Candidate {
                    text: create.as_deref().unwrap_or_default(),
                    note: "",
                    icon: (icons::PLUS, palette(ui).accent),
                };
                let Candidate { text, note, icon } =
                    matches.get(row).map_or(&new, |(_, index)| &self.candidates[*index]);
                let name = format!("Choose {text}");
                let line = TreeRow {
                    text,
                    name: Some(&name),
                    note,
                    // A picture takes the glyph's place.
                    icon: Some(if self.images.is_some() { (icon.0, Color32::TRANSPARENT) } else { *icon }),
                    selected: row == highlighted,
                    ..TreeRow::default()
                };
                let line = line.show(ui);
                if let Some(project) = self.images {
                    let place = line.rect.left_center() + vec2(ROW / 2.0, 0.0);
                    _ = paint_icon(ui, project, text, Rect::from_center_size(place, Vec2::splat(ROW - 4.0)));
                }
                chosen = line.clicked().then_some(row).or(chosen);
            }
        });
        if rows == 0 {
            ui.weak(self.creates.map_or_else(
                || "Nothing matches".to_owned(),
                |noun| format!("Type a name to create the first {noun}"),
            ));
        }
        let found = chosen.map(|row| {
            matches
                .get(row)
                .map_or_else(|| Found::New(query.to_owned()), |(_, index)| Found::Existing(*index))
        });
        ui.data_mut(|data| {
            data.insert_temp(
                self.id,
                if found.is_some() {
                    State::default()
                } else {
                    State { highlighted, last_pass: pass, ..state }
                },
            )
        });
        found
    }
}
