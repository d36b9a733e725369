//! The controls that say what to sweep.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::formula::{Scope, number_text};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::store::kind_of;
use serde::{Deserialize, Serialize};

use crate::analysis::sweep::{Axis, Knob, MAX_RUNS, Plan, Range, Refusal, files_reached, knobs, read_goal};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::preview::Preview;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{
    Candidate, Form, Named, Search, add_button, dropdown, icon_button, list_popup, number_box, pick_name,
    text_box,
};

const LABEL_WIDTH: f32 = 58.0;
const NUMBER_WIDTH: f32 = 56.0;
/// What a row needs besides its picker.
const RANGE_WIDTH: f32 = 380.0;

#[derive(Default)]
pub struct Setup {
    /// The scenario's file.
    pub scenario: String,
    measure: Option<Formula>,
    varied: Vec<(Knob, Range)>,
    runs: usize,
    goal: String,
    /// The numbers that the scenario reaches, as of a revision.
    offered: Vec<Knob>,
    revision: Option<u64>,
    /// What an earlier run varied. The numbers are looked up once the pane shows.
    restored: Vec<StoredAxis>,
}

/// What is kept of a set-up between runs of the editor.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredSetup {
    scenario: String,
    measure: Option<String>,
    varied: Vec<StoredAxis>,
    runs: usize,
    goal: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredAxis {
    number: String,
    from: f64,
    to: f64,
    step: f64,
}

fn caption(ui: &mut Ui, text: &str) {
    let width = ui.weak(text).rect.width();
    ui.add_space((LABEL_WIDTH - width).max(0.0));
}

impl Setup {
    /// A set-up means nothing without its scenario.
    pub fn restored(stored: StoredSetup, document: &Document) -> Self {
        if document.project().file(&stored.scenario).is_none() {
            return Self::default();
        }
        Self {
            scenario: stored.scenario,
            measure: stored.measure.as_deref().map(Formula::new),
            runs: stored.runs,
            goal: stored.goal,
            restored: stored.varied,
            ..Self::default()
        }
    }

    pub fn stored(&self) -> StoredSetup {
        let varied = self.varied.iter().map(|(knob, range)| StoredAxis {
            number: knob.key().to_owned(),
            from: range.from,
            to: range.to,
            step: range.step,
        });
        StoredSetup {
            scenario: self.scenario.clone(),
            measure: self.measure.as_ref().map(Formula::to_string),
            varied: varied.chain(self.restored.iter().cloned()).collect(),
            runs: self.runs,
            goal: self.goal.clone(),
        }
    }

    /// Follows the document, and says whether it has a scenario at all.
    pub fn catch_up(&mut self, document: &Document, preview: &Preview) -> bool {
        let project = document.project();
        if project.file(&self.scenario).is_none() {
            let scenarios = project.files().filter(|file| file.kind() == AssetKind::Scenario);
            let Some(file) =
                project.file(preview.run().trace.file.path()).into_iter().chain(scenarios).next()
            else {
                return false;
            };
            (self.scenario, self.revision) = (file.path().to_owned(), None);
        }
        if self.revision.replace(document.revision()) != Some(document.revision()) {
            let reached = files_reached(document.checked(), &self.scenario);
            self.offered = knobs(document.checked(), &self.scenario, |file| reached.contains(&file));
            for (knob, _) in &mut self.varied {
                if let Some(fresh) = self.offered.iter().find(|fresh| fresh.is(knob)) {
                    knob.clone_from(fresh);
                }
            }
        }
        for StoredAxis { number, from, to, step } in self.restored.drain(..) {
            if let Some(knob) = self.offered.iter().find(|knob| knob.key() == number) {
                self.varied.push((knob.clone(), Range { from, to, step }));
            }
        }
        self.runs = self.runs.max(1);
        true
    }

    /// Turns to a scenario that uses the file, if the present one does not.
    pub fn vary(
        &mut self,
        document: &Document,
        preview: &Preview,
        file: &str,
        field: &FieldPath,
        value: Option<f64>,
    ) -> Result<(), String> {
        let scenarios = document.names().declared(NameKind::Scenario).iter().map(|declared| &*declared.file);
        let present = self.scenario.clone();
        let likeliest = [&*present, preview.run().trace.file.path()].into_iter().chain(scenarios);
        let mut users = likeliest.filter(|path| {
            kind_of(path) == Some(AssetKind::Scenario) && document.project().file(path).is_some()
        });
        let user = users.find(|scenario| files_reached(document.checked(), scenario).contains(&file));
        self.scenario = user.ok_or("no scenario uses this asset; add it to one, then sweep")?.to_owned();
        self.revision = None;
        self.catch_up(document, preview);
        let in_field = self.offered.iter().filter(|knob| knob.is_in(file, field));
        // A form shows `x - 5` as the sum of `x` and -5.
        let knob = in_field.min_by_key(|knob| Some(knob.value.abs()) != value.map(f64::abs));
        let knob = knob.ok_or("this field holds no number that a sweep can vary")?;
        self.varied = vec![(knob.clone(), Range::around(knob.value))];
        Ok(())
    }

    fn current(&self, knob: &Knob) -> Option<&Knob> {
        self.offered.iter().find(|offered| offered.is(knob))
    }

    /// The numbers that a plan varies, as they are now.
    pub fn present(&self, plan: &Plan) -> Option<Vec<&Knob>> {
        plan.axes.iter().map(|axis| self.current(&axis.knob)).collect()
    }

    /// With the goal, if there is one.
    pub fn plan(&self, document: &Document) -> Result<(Plan, Option<f64>), String> {
        let axis = |(knob, range): &(Knob, Range)| {
            let gone = || format!("this scenario does not use {}; choose another number", knob.words);
            Axis::new(self.current(knob).ok_or_else(gone)?.clone(), *range)
        };
        let plan = Plan {
            library: document.library().clone(),
            scenario: self.scenario.clone(),
            measure: self.measure.as_ref().map(Formula::to_string).unwrap_or_default(),
            axes: self.varied.iter().map(axis).collect::<Result<_, _>>()?,
            runs: self.runs,
            seed: None,
            threads: None,
        };
        plan.check().map_err(|(Refusal::Plan(why) | Refusal::Content(why))| why)?;
        let goal = Some(&self.goal).filter(|goal| plan.axes.len() == 1 && !goal.trim().is_empty());
        Ok((plan, goal.map(|goal| read_goal(goal)).transpose()?))
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, preview: &Preview, commands: &mut Vec<Command>) {
        let Some(file) = document.project().file(&self.scenario) else { return };
        ui.horizontal(|ui| {
            caption(ui, "Scenario");
            let icon = palette(ui).of_asset(AssetKind::Scenario);
            let button = dropdown(ui, Some(icon), file.name(), 190.0).named("Scenario to sweep");
            let picked = pick_name(&button, document.names(), NameKind::Scenario, false);
            if let Some(index) =
                picked.and_then(|(name, _)| document.names().find(NameKind::Scenario, &name).ok())
            {
                self.scenario.clone_from(&document.names().declared(NameKind::Scenario)[index as usize].file);
                self.revision = None;
            }
            ui.weak("Measure");
            let mut form = Form::new(document, preview, file, None);
            if let Some(Asset::Scenario(scenario)) = file.asset() {
                form.scope = Scope::of_scenario(scenario);
            }
            let width = Some(ui.available_width());
            form.at("measure", |form| {
                form.optional_formula(ui, &mut self.measure, "A formula, read at the end", width)
            });
            commands.extend(form.edits.into_iter().map(Command::Edit));
        });
        let mut removed = None;
        for (index, (knob, range)) in self.varied.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                caption(ui, if index == 0 { "Vary" } else { "and" });
                let (name, width) = (
                    format!("Varied {}", index + 1),
                    (ui.available_width() + LABEL_WIDTH - RANGE_WIDTH).max(80.0),
                );
                let button = dropdown(ui, Some(knob_icon(ui, knob)), &knob.words, width).named(&name);
                if let Some(picked) = pick_knob(&button, &self.offered) {
                    (*range, *knob) = (Range::around(picked.value), picked);
                }
                button.on_hover_text(format!("{} = {}", knob.path, number_text(knob.value)));
                for (word, value) in
                    [("from", &mut range.from), ("to", &mut range.to), ("step", &mut range.step)]
                {
                    ui.weak(word);
                    ui.add_sized([NUMBER_WIDTH, ROW], number_box(value)).named(format!("{name} {word}"));
                }
                if icon_button(ui, icons::X, &format!("Stop varying number {}", index + 1)).clicked() {
                    removed = Some(index);
                }
            });
        }
        removed.into_iter().for_each(|index| drop(self.varied.remove(index)));
    }

    /// The controls that share a line with the button that runs the sweep. Gives whether a goal was entered.
    pub fn options(&mut self, ui: &mut Ui) -> bool {
        if self.varied.len() < 2 {
            let picked = pick_knob(&add_button(ui, "Vary a number"), &self.offered);
            self.varied.extend(picked.map(|knob| (knob.clone(), Range::around(knob.value))));
        }
        ui.weak("Runs").on_hover_text("At each point, each with the next seed");
        let mut runs = self.runs as f64;
        ui.add_sized([NUMBER_WIDTH, ROW], number_box(&mut runs).whole(1.0, MAX_RUNS as f64))
            .named("Runs at each point");
        self.runs = runs.round() as usize;
        if self.varied.len() != 1 {
            return false;
        }
        ui.weak("Solve for").on_hover_text("Finds the values at which the measure is this");
        let goal =
            ui.add_sized([NUMBER_WIDTH, ROW], text_box(&mut self.goal).hint_text("goal")).named("Goal");
        goal.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }
}

fn knob_icon(ui: &Ui, knob: &Knob) -> (&'static str, egui::Color32) {
    palette(ui).of_asset(kind_of(&knob.file).unwrap_or(AssetKind::Settings))
}

fn pick_knob(button: &egui::Response, offered: &[Knob]) -> Option<Knob> {
    let shown = list_popup(button).show(|ui| {
        ui.set_width(620.0);
        let values: Vec<String> =
            offered.iter().map(|knob| format!("= {}", number_text(knob.value))).collect();
        let candidates: Vec<Candidate<'_>> = offered
            .iter()
            .zip(&values)
            .map(|(knob, note)| Candidate { text: &knob.words, note, icon: knob_icon(ui, knob) })
            .collect();
        let index = Search::new(button.id, &candidates).show(ui)?.existing()?;
        ui.close();
        Some(offered[index].clone())
    });
    shown?.inner
}
