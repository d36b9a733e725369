//! The Sweep pane: what to vary and to measure, and the plot of it.

mod plots;
mod setup;

use std::path::Path;
use std::time::Duration;

use egui::{ProgressBar, Ui};
use gasworks_schemas::formula::number_text;
use gasworks_schemas::path::FieldPath;

use self::setup::Setup;
pub use self::setup::StoredSetup;
use super::Command;
use super::preview::Preview;
use super::theme::{bold, icons, palette};
use super::widgets::{banner, empty_state, padded, primary_button};
use crate::analysis::job::Job;
use crate::analysis::sweep::{Knob, Solution, Sweep, report, solve};
use crate::describe::words::{capitalised, listed};
use crate::document::{Document, Edit, write_output};
use crate::ui::command::Purpose;

struct Finished {
    sweep: Sweep,
    /// The goal, and what was found for it.
    solved: Option<(f64, Solution)>,
    /// The varied numbers' values that were clicked or found.
    chosen: Option<Vec<f64>>,
    /// Whether the project differs from the one that was swept in more than the varied numbers, as of a revision.
    is_outdated: Option<(u64, bool)>,
}

#[derive(Default)]
pub struct Sweeper {
    setup: Setup,
    job: Option<Job<Option<Finished>>>,
    finished: Option<Finished>,
    refusal: Option<String>,
}

impl Sweeper {
    pub fn restored(stored: StoredSetup, document: &Document) -> Self {
        Self { setup: Setup::restored(stored, document), ..Self::default() }
    }

    pub fn stored(&self) -> StoredSetup {
        self.setup.stored()
    }

    /// Varies the number of a field that has this value, or else its first.
    pub fn vary(
        &mut self,
        document: &Document,
        preview: &Preview,
        file: &str,
        field: &FieldPath,
        value: Option<f64>,
    ) -> Result<(), String> {
        self.setup.vary(document, preview, file, field, value)
    }

    pub fn export(&self, to: &Path) -> Result<(), String> {
        write_output(to, &report::csv(&self.finished.as_ref().ok_or("run a sweep first")?.sweep)?)
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, preview: &Preview, commands: &mut Vec<Command>) {
        if let Some(finished) = self.job.as_ref().and_then(Job::take) {
            (self.job, self.finished) = (None, finished);
        }
        if !self.setup.catch_up(document, preview) {
            let advice = "A sweep plays a scenario many times. Create one in the Project pane.";
            return empty_state(ui, icons::CHART_LINE, "No scenario to sweep", advice);
        }
        self.finished.take_if(|finished| finished.sweep.plan.scenario != self.setup.scenario);
        padded(ui, |ui| {
            self.setup.show(ui, document, preview, commands);
            ui.horizontal(|ui| self.actions(ui, document, commands));
            if let Some(why) = &self.refusal {
                banner(ui, palette(ui).of_problem(true), &capitalised(why), None);
            }
            let present =
                self.finished.as_ref().and_then(|finished| self.setup.present(&finished.sweep.plan));
            match &mut self.finished {
                Some(finished) => finished.show(ui, document, present.as_deref(), commands),
                None => {
                    let advice = "Vary one number for a line, two for a heat map, or none with many runs for a histogram.";
                    empty_state(ui, icons::CHART_LINE, "Nothing swept yet", advice);
                }
            }
        });
    }

    fn actions(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        if let Some(job) = &self.job {
            let (done, total) = job.progress().counts();
            let is_cancelled = ui.button("Cancel sweep").clicked();
            let bar =
                ProgressBar::new(done as f32 / total.max(1) as f32).fill(ui.visuals().selection.bg_fill);
            ui.add(bar.text(format!("{done} of {total} runs")));
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            self.job.take_if(|_| is_cancelled);
            return;
        }
        let is_clicked = primary_button(ui, "Run sweep").clicked();
        if self.setup.options(ui) || is_clicked {
            self.refusal = self.start(ui.ctx().clone(), document).err();
            ui.ctx().request_repaint();
        } else if self.refusal.is_some() {
            // It goes as soon as its cause is mended.
            self.refusal = self.setup.plan(document).err();
        }
        if self.finished.is_some() && ui.button("Export CSV…").clicked() {
            commands.push(Command::Choose(Purpose::ExportSweep));
        }
    }

    fn start(&mut self, ctx: egui::Context, document: &Document) -> Result<(), String> {
        let (plan, goal) = self.setup.plan(document)?;
        self.job = Some(Job::start(
            move || ctx.request_repaint(),
            move |progress| {
                let sweep = plan.run(progress)?;
                let solved = match goal {
                    Some(goal) => Some((goal, solve(&sweep, goal, progress)?)),
                    None => None,
                };
                let chosen = solved.as_ref().and_then(|(_, solution)| Some(vec![solution.best()?]));
                Some(Finished { sweep, solved, chosen, is_outdated: None })
            },
        ));
        Ok(())
    }
}

impl Finished {
    /// `present` is the varied numbers as the project now has them, if it still does.
    fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        present: Option<&[&Knob]>,
        commands: &mut Vec<Command>,
    ) {
        let values: Option<Vec<f64>> = present.map(|knobs| knobs.iter().map(|knob| knob.value).collect());
        self.is_outdated.take_if(|(revision, _)| *revision != document.revision());
        let (_, is_outdated) = *self.is_outdated.get_or_insert_with(|| {
            let holds = |values: &[f64]| self.sweep.plan.holds_for(document.project(), values);
            (document.revision(), !values.as_deref().is_some_and(holds))
        });
        if is_outdated {
            let words = "The project has changed since this sweep. Run it again.";
            banner(ui, palette(ui).of_problem(false), words, None);
        }
        ui.horizontal_wrapped(|ui| {
            // After other edits, a path may lead to another number than the one that was swept.
            if !is_outdated && self.chosen != values {
                self.offer_chosen(ui, document, commands);
            }
            match (&self.solved, &self.sweep.points[..]) {
                (Some((goal, solution)), _) => drop(ui.label(report::answer(solution, *goal))),
                (None, [only]) if only.at.is_empty() => match &only.statistics {
                    Some(statistics) if statistics.count > 1 => {
                        let [mean, shares] = report::spread(statistics);
                        ui.label(bold(mean));
                        ui.end_row();
                        ui.weak(shares);
                    }
                    _ => drop(ui.label(bold(format!(
                        "{}: {}",
                        self.sweep.plan.measure,
                        report::reading(only)
                    )))),
                },
                (None, _) if self.chosen.is_none() => drop(ui.weak("Click the plot to choose a value.")),
                (None, _) => {}
            }
        });
        let mut troubled =
            self.sweep.points.iter().filter(|point| point.error.is_some() || point.left_out() > 0);
        if let Some(first) = troubled.next() {
            let words = match (troubled.count() + 1, self.sweep.points.len()) {
                (_, 1) => capitalised(&report::trouble(first)),
                (count, all) => {
                    format!("{count} of {all} points are crossed. The first: {}", report::trouble(first))
                }
            };
            ui.add(egui::Label::new(egui::RichText::new(words).color(palette(ui).warning)).truncate());
        }
        let goal = self.solved.as_ref().map(|(goal, _)| *goal);
        let marks = plots::Marks { present: values.as_deref(), chosen: self.chosen.as_deref(), goal };
        if let Some(clicked) = plots::plot(ui, &self.sweep, &marks) {
            self.chosen = Some(clicked.at.clone());
        }
    }

    fn offer_chosen(&self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        let Some(chosen) = &self.chosen else { return };
        let Ok(assets) = self.sweep.plan.assets_at(document.project(), chosen) else { return };
        let numbers: Vec<String> = chosen.iter().copied().map(number_text).collect();
        let paths: Vec<String> = self.sweep.plan.axes.iter().map(|axis| axis.knob.path.clone()).collect();
        let label = format!("Set {}", listed(&paths, "and"));
        if ui.button(format!("Use {}", listed(&numbers, "and"))).on_hover_text(&label).clicked() {
            let edits = assets.into_iter().map(|(path, asset)| Edit::change(&path, asset)).collect();
            commands.push(Command::Edit(Edit::Group { label, edits }));
        }
    }
}
