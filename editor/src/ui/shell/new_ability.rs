//! The choices in the dialog for a new ability.

use egui::{Label, Popup, RichText, ScrollArea, Ui};

use crate::document::skills::pipeline::{Pipeline, pipelines};
use crate::document::skills::{Setup, Template, hero};
use crate::document::{Document, Edit};
use crate::ui::theme::{GAP, ROW};
use crate::ui::widgets::{Named, dropdown, number_box};

const COLUMNS: usize = 4;
const MAX_RANKS: f64 = 20.0;

/// A choice that is `None` follows the template.
pub(super) struct NewAbility {
    template: Template,
    ranks: Option<u32>,
    is_for_hero: Option<bool>,
    pipeline: Option<String>,
    /// Found once, since that goes through the whole project.
    pipelines: Option<Vec<Pipeline>>,
    is_hero_tested: Option<bool>,
}

impl NewAbility {
    pub fn new(template: Template) -> Self {
        Self {
            template,
            ranks: None,
            is_for_hero: None,
            pipeline: None,
            pipelines: None,
            is_hero_tested: None,
        }
    }

    fn setup(&self) -> Setup {
        let usual = self.template.usual_setup();
        let would_fail_tests = self.template == Template::Passive && self.is_hero_tested == Some(true);
        Setup {
            ranks: self.ranks.unwrap_or(usual.ranks),
            is_for_hero: self.is_for_hero.unwrap_or(usual.is_for_hero && !would_fail_tests),
            pipeline: self.pipeline.clone(),
        }
    }

    pub fn edit(&self, folder: String, name: String) -> Edit {
        Edit::CreateAbility { folder, name, template: self.template, setup: self.setup() }
    }

    /// Says whether a template was clicked.
    pub fn show(&mut self, ui: &mut Ui, document: &Document) -> bool {
        self.is_hero_tested.get_or_insert_with(|| hero::is_tested(document.project()));
        let mut is_clicked = false;
        ui.weak("Start from");
        egui::Grid::new("templates").min_col_width(100.0).show(ui, |ui| {
            for row in Template::ALL.chunks(COLUMNS) {
                for template in row {
                    let button = ui.radio_value(&mut self.template, *template, template.title());
                    is_clicked |= button.on_hover_text(template.description()).clicked();
                }
                ui.end_row();
            }
        });
        ui.add(Label::new(self.template.description()).truncate());
        ui.separator();
        ui.horizontal(|ui| self.ranks_and_hero(ui, document));
        // The line keeps its room, so that the buttons stay where they are.
        ui.horizontal(|ui| {
            ui.set_min_height(ROW);
            if self.template.deals_damage() {
                self.damage(ui, document);
            }
        });
        is_clicked
    }

    fn ranks_and_hero(&mut self, ui: &mut Ui, document: &Document) {
        let mut setup = self.setup();
        ui.weak("Ranks");
        let mut ranks = f64::from(setup.ranks);
        ui.add_sized([44.0, ROW], number_box(&mut ranks).whole(1.0, MAX_RANKS)).named("Number of ranks");
        if ranks as u32 != setup.ranks {
            self.ranks = Some(ranks as u32);
        }
        ui.add_space(GAP);
        let existing = hero::hero(document.project()).map(|(file, _)| file.name());
        let label = format!("Give to {}", existing.unwrap_or(hero::HERO));
        if ui.checkbox(&mut setup.is_for_hero, label).changed() {
            self.is_for_hero = Some(setup.is_for_hero);
        }
        if setup.is_for_hero {
            let key = hero::keyed(document.project(), document.names()).len() + 1;
            let key = (self.template != Template::Passive && key <= hero::KEYS)
                .then(|| format!("on key {}", key % hero::KEYS));
            let notes: Vec<String> =
                existing.is_none().then(|| "a new actor".to_owned()).into_iter().chain(key).collect();
            ui.weak(notes.join(", "));
        }
    }

    fn damage(&mut self, ui: &mut Ui, document: &Document) {
        let pipelines = self.pipelines.get_or_insert_with(|| pipelines(document.project(), document.names()));
        ui.weak("Damage goes through");
        let Some(likeliest) = pipelines.first() else {
            ui.label(RichText::new("a new effect, which later skills share").weak());
            return;
        };
        let chosen = self.pipeline.clone().unwrap_or_else(|| likeliest.effect.clone());
        let button = dropdown(ui, None, chosen.as_str(), 170.0).named("Damage effect");
        Popup::menu(&button).show(|ui| {
            ScrollArea::vertical().max_height(8.0 * ROW).show(ui, |ui| {
                for Pipeline { effect, .. } in pipelines.iter() {
                    if ui
                        .selectable_label(*effect == chosen, effect)
                        .named(format!("Through {effect}"))
                        .clicked()
                    {
                        self.pipeline = Some(effect.clone());
                    }
                }
            });
        });
    }
}
