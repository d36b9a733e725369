//! The gallery of recipes: find one, see it play, fit it to the project and add it.

mod cards;
mod fitting;

use egui::{Align, Context, Key, Label, Layout, Modal, Popup, RichText, Ui, vec2};

use super::Answer;
use crate::analysis::trial::Trial;
use crate::document::recipes;
use crate::document::recipes::{Mapping, Recipe};
use crate::document::skills::Mechanic;
use crate::document::{Document, Edit};
use crate::ui::command::Command;
use crate::ui::jobs::Latest;
use crate::ui::preview::still_timeline;
use crate::ui::theme::{GAP, RADIUS, ROW, WIDE, icon, icons, palette};
use crate::ui::widgets::{ListKeys, add_button, empty_state, filter_box, part, primary_button};
use cards::Cards;

const LARGEST: egui::Vec2 = vec2(1400.0, 900.0);

#[derive(Default)]
pub struct Gallery {
    query: String,
    /// A place among the recipes that match.
    selected: usize,
    /// Choices hold from one recipe to the next.
    mapping: Mapping,
    cards: Cards,
    tried: Latest<Attempt, Result<Trial, String>>,
    /// What the page shows.
    attempt: Attempt,
    /// Tab has just left the search, and goes straight to the mapping.
    tabs_on: bool,
    /// The ready-made effect that has just been clicked.
    ready_made: Option<Mechanic>,
}

/// All that a trial depends on: the recipe's folder, the mapping and the document's revision.
type Attempt = (&'static str, Mapping, u64);

impl Gallery {
    pub fn at(recipe: &Recipe) -> Self {
        let mut found = recipes::all().iter().filter(|other| other.matches(&recipe.title));
        let selected = found.position(|other| other.folder == recipe.folder).unwrap_or(0);
        Self { query: recipe.title.clone(), selected, ..Self::default() }
    }

    pub fn show(&mut self, ctx: &Context, document: &Document, refusal: Option<&str>) -> Option<Answer> {
        let size = (ctx.content_rect().size() - vec2(64.0, 64.0)).min(LARGEST).max(vec2(560.0, 360.0));
        let modal =
            Modal::new("gallery".into()).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                let (whole, _) = ui.allocate_exact_size(size, egui::Sense::hover());
                let (left, right) = whole.split_left_right_at_x(whole.left() + (size.x * 0.32).min(400.0));
                let (recipe, is_entered) = self.list(&mut part(ui, "list", left));
                if let Some(mechanic) = self.ready_made.take() {
                    let name = mechanic.name_for(document.names(), "");
                    let edit = Edit::CreateMechanic { folder: String::new(), name, mechanic };
                    return Some(Answer::Run(Command::Edit(edit)));
                }
                let (page, footer) =
                    right.with_min_x(right.left() + WIDE).split_top_bottom_at_y(right.bottom() - ROW - GAP);
                match recipe {
                    Some(recipe) => self.page(&mut part(ui, "page", page), recipe, document),
                    None => empty_state(
                        &mut part(ui, "page", page),
                        icons::MAGNIFYING_GLASS,
                        "No recipe matches",
                        if self.mechanics().is_empty() {
                            "Try fewer words, or others."
                        } else {
                            "But there is a ready-made effect, on the left."
                        },
                    ),
                }
                self.footer(
                    &mut part(ui, "footer", footer.with_min_y(footer.top() + GAP)),
                    recipe,
                    is_entered,
                    refusal,
                )
            });
        if modal.should_close() { Some(Answer::Cancel) } else { modal.inner }
    }

    /// The ready-made effects that the search names. They are the plain things, too small to be recipes.
    fn mechanics(&self) -> Vec<Mechanic> {
        let is_a_word = self.query.trim().chars().count() >= 3;
        Mechanic::ALL.into_iter().filter(|mechanic| is_a_word && mechanic.matches(&self.query)).collect()
    }

    /// Gives the selected recipe, and whether Enter was pressed on it.
    fn list(&mut self, ui: &mut Ui) -> (Option<&'static Recipe>, bool) {
        ui.heading("New from a recipe");
        ui.add_space(GAP / 2.0);
        let is_picking = Popup::is_any_open(ui.ctx());
        let keys = if is_picking { ListKeys::default() } else { ListKeys::take_arrows(ui) };
        let field = filter_box(ui, &mut self.query, "Search recipes", ui.available_width());
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if keys.has_arrow() {
            // The arrows move the selection, and leave the focus in the search.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let is_tabbing = ui.input(|input| input.key_pressed(Key::Tab));
        self.tabs_on = is_tabbing && field.lost_focus() && !ui.input(|input| input.modifiers.shift);
        if !is_picking && !is_tabbing && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let found: Vec<&Recipe> =
            recipes::all().iter().filter(|recipe| recipe.matches(&self.query)).collect();
        if field.changed() {
            let query = self.query.trim().to_lowercase();
            let by_title = found.iter().position(|recipe| recipe.title.to_lowercase().contains(&query));
            self.selected = by_title.unwrap_or(0);
        }
        self.selected = keys.moved(self.selected, found.len());
        for mechanic in self.mechanics() {
            let button = add_button(ui, &format!("New {} effect", mechanic.title().to_lowercase()));
            if button.on_hover_text(mechanic.description()).clicked() {
                self.ready_made = Some(mechanic);
            }
        }
        self.cards.show(ui, &found, &mut self.selected, keys.has_arrow() || field.changed());
        (found.get(self.selected).copied(), is_entered)
    }

    fn page(&mut self, ui: &mut Ui, recipe: &'static Recipe, document: &Document) {
        self.attempt = (recipe.folder.as_str(), self.mapping.clone(), document.revision());
        let (project, mapping) = (document.project().clone(), self.mapping.clone());
        self.tried.catch_up(ui.ctx(), document, self.attempt.clone(), move || {
            Trial::new(recipe, &project, &mapping)
        });
        ui.heading(&recipe.title);
        ui.add(Label::new(&recipe.text).wrap());
        ui.add_space(GAP / 2.0);
        let Some(tried) = self.tried.for_key(&self.attempt) else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Trying it in this project", "");
        };
        let Ok(trial) = tried else { return };
        for note in &trial.copied.notes {
            ui.add(Label::new(RichText::new(note).color(palette(ui).accent)).wrap());
            ui.add_space(GAP / 2.0);
        }
        let rest = ui.available_rect_before_wrap();
        let (top, bottom) = rest.split_top_bottom_at_y(rest.bottom() - (rest.height() * 0.36).min(240.0));
        ui.painter().rect(top, RADIUS, palette(ui).pane, (1.0, palette(ui).line), egui::StrokeKind::Inside);
        still_timeline(&mut part(ui, &recipe.folder, top.shrink(GAP)), &trial.timeline);
        let (links, files) = bottom.with_min_y(bottom.top() + GAP).split_left_right_at_fraction(0.55);
        fitting::links(
            &mut part(ui, "links", links),
            &trial.copied,
            document.names(),
            &mut self.mapping,
            self.tabs_on,
        );
        fitting::files(&mut part(ui, "files", files.with_min_x(files.left() + WIDE)), &trial.copied);
    }

    fn footer(
        &self,
        ui: &mut Ui,
        recipe: Option<&'static Recipe>,
        is_entered: bool,
        refusal: Option<&str>,
    ) -> Option<Answer> {
        let (palette, trial) = (palette(ui), recipe.and(self.tried.for_key(&self.attempt)));
        let is_there = matches!(trial, Some(Ok(trial)) if !trial.copied.changes_anything());
        let verdict = match (refusal, trial) {
            (Some(why), _) => Some((palette.of_problem(true), why.to_owned())),
            (_, Some(Err(why))) => Some((palette.of_problem(true), format!("It cannot be added: {why}"))),
            (_, Some(Ok(Trial { problem: Some(problem), .. }))) => {
                Some((palette.of_problem(false), format!("Its scenario fails with this mapping: {problem}")))
            }
            (_, Some(_)) if is_there => {
                Some(((icons::CHECK, palette.good), "The project has this recipe already.".to_owned()))
            }
            (_, Some(_)) => {
                Some(((icons::CHECK, palette.good), "Its scenario passes in this project.".to_owned()))
            }
            (_, None) => None,
        };
        let buttons = |ui: &mut Ui| {
            let (is_ready, word) =
                (matches!(trial, Some(Ok(_))), if is_there { "Open" } else { "Add to project" });
            let is_clicked = ui.add_enabled_ui(is_ready, |ui| primary_button(ui, word)).inner.clicked();
            if ui.button("Cancel").clicked() {
                return Some(Answer::Cancel);
            }
            if let Some(((glyph, colour), words)) = verdict {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.label(icon(glyph).color(colour));
                    ui.add(Label::new(RichText::new(words)).truncate());
                });
            }
            let recipe = recipe.filter(|_| is_ready && (is_clicked || is_entered))?;
            Some(Answer::Run(Command::Edit(Edit::AddRecipe { recipe, mapping: self.mapping.clone() })))
        };
        ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner
    }
}
