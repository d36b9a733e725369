//! The Tests pane: every scenario, run again after each edit.

use std::collections::HashSet;

use egui::{Align, Button, Context, Layout, RichText, ScrollArea, Ui, vec2};
use gasworks_runtime::Library;
use gasworks_schemas::path::FieldPath;

use crate::analysis::findings::{self, Finding, Identity, Remark};
use crate::analysis::job::Job;
use crate::analysis::suite;
use crate::describe::words::{counted, number};
use crate::document::{Document, Gesture};
use crate::ui::Command;
use crate::ui::command::Pane;
use crate::ui::command::PreviewCommand;
use crate::ui::jobs;
use crate::ui::theme::{ROW, bold, icon, icons, palette};
use crate::ui::widgets::{Named, TreeRow, banner, column, empty_state, icon_button, padded};

const ACCEPT_WIDTH: f32 = 116.0;

struct Results {
    /// The newly failing come first.
    findings: Vec<Finding>,
    failed: usize,
    /// Each sound scenario's name and path, and how many checks it made.
    passed: Vec<(String, String, usize)>,
}

impl Results {
    fn new(library: &Library, reports: &[suite::Report]) -> Self {
        let passed = reports.iter().filter(|report| report.passed());
        let passed: Vec<_> = passed
            .map(|report| (report.file.name().to_owned(), report.file.path().to_owned(), report.checks.len()))
            .collect();
        let findings = reports.iter().flat_map(|report| findings::of_report(library, report)).collect();
        Self { findings, failed: reports.len() - passed.len(), passed }
    }
}

#[derive(Default)]
pub struct Tests {
    results: Option<Results>,
    job: Option<Job<Results>>,
    /// Whether a run has yet to be started for the latest revision.
    is_due: bool,
    revision: Option<u64>,
    gesture: Option<Gesture>,
    /// What failed before the present edit.
    known: Option<HashSet<Identity>>,
    /// Accepting one value must not make the others that the same edit broke look old.
    is_accepting: bool,
    remarks: Vec<Remark>,
}

impl Tests {
    /// Takes in a run that has ended, and gives up one that an edit has overtaken.
    pub fn catch_up(&mut self, ctx: &Context, document: &Document, gesture: Option<Gesture>) {
        if let Some(mut results) = self.job.as_ref().and_then(Job::take) {
            results.findings.sort_by_key(|finding| !self.is_new(finding));
            (self.results, self.job) = (Some(results), None);
            ctx.request_repaint();
        }
        let is_accepting = std::mem::take(&mut self.is_accepting);
        if self.revision.replace(document.revision()) == Some(document.revision()) {
            return;
        }
        self.remarks.retain(|remark| remark.stands(document.project()));
        let continues_gesture = std::mem::replace(&mut self.gesture, gesture) == gesture && gesture.is_some();
        if !continues_gesture && !is_accepting {
            self.known = self.results.as_ref().map(|results| findings::identities(&results.findings));
        }
        self.job = None;
        self.is_due = true;
    }

    pub fn start_if_due(&mut self, ctx: &Context, document: &Document) {
        if !std::mem::take(&mut self.is_due) {
            return;
        }
        let (library, waker) = (document.library().clone(), ctx.clone());
        let is_large = jobs::is_large(document);
        self.job = Some(Job::start(
            move || waker.request_repaint(),
            move |progress| {
                if is_large {
                    jobs::let_the_frame_end();
                }
                Results::new(&library, &suite::run_all(&library, progress))
            },
        ));
    }

    fn is_new(&self, finding: &Finding) -> bool {
        self.known.as_ref().is_some_and(|known| !known.contains(&finding.identity))
    }

    pub fn is_running(&self) -> bool {
        self.is_due || self.job.is_some()
    }

    pub fn has_failures(&self) -> bool {
        self.results.as_ref().is_some_and(|results| results.failed > 0)
    }

    pub fn title(&self) -> String {
        match self.results.as_ref().map(|results| (results.failed, results.passed.len())) {
            None | Some((0, 0)) => "Tests".to_owned(),
            Some((0, passed)) => format!("Tests ✓ {passed}"),
            Some((failed, _)) => format!("Tests ✗ {failed}"),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        let Some(results) = &self.results else {
            return empty_state(ui, icons::HOURGLASS_MEDIUM, "Running the scenarios", "");
        };
        if results.failed + results.passed.len() == 0 {
            let advice =
                "Right-click a value on the timeline to expect it. It is then tested after every edit.";
            return empty_state(ui, icons::CHECK_CIRCLE, "No scenarios yet", advice);
        }
        let (mut accepted, mut is_dismissed) = (Vec::new(), false);
        padded(ui, |ui| {
            ui.horizontal(|ui| self.heading(ui, results, &mut accepted));
            if !self.remarks.is_empty() {
                let words = "These comments stand beside accepted values, and may no longer be true. Click one to edit it.";
                is_dismissed = banner(ui, palette(ui).of_problem(false), words, Some("Dismiss"));
            }
            ui.spacing_mut().item_spacing.y = 2.0;
            let rows = self.remarks.len() + results.findings.len() + results.passed.len();
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows, |ui, range| {
                for row in range {
                    let Some(row) = row.checked_sub(self.remarks.len()) else {
                        remark(ui, &self.remarks[row], commands);
                        continue;
                    };
                    match results.findings.get(row) {
                        Some(finding) if failure(ui, finding, self.is_new(finding), commands) => {
                            accepted.push(finding)
                        }
                        Some(_) => {}
                        None => success(ui, &results.passed[row - results.findings.len()], commands),
                    }
                }
            });
        });
        if is_dismissed {
            self.remarks.clear();
        }
        if !accepted.is_empty() {
            self.remarks
                .extend(accepted.iter().filter_map(|finding| Remark::on(document.project(), finding)));
            commands.push(Command::Edit(findings::accept(document.project(), accepted)));
            self.is_accepting = true;
        }
    }

    fn heading<'a>(&self, ui: &mut Ui, results: &'a Results, accepted: &mut Vec<&'a Finding>) {
        let (palette, all) = (palette(ui), counted(results.failed + results.passed.len(), "scenario"));
        let ((glyph, colour), words) = match results.failed {
            0 => ((icons::CHECK_CIRCLE, palette.good), format!("{all} passed")),
            failed => (palette.of_problem(true), format!("{failed} of {all} failed")),
        };
        ui.label(icon(glyph).color(colour));
        ui.label(bold(words));
        let new = results.findings.iter().filter(|finding| self.is_new(finding)).count();
        if new > 0 {
            ui.label(
                RichText::new(format!("The last edit caused {}", counted(new, "failure"))).color(colour),
            );
        }
        if self.is_running() {
            ui.weak("Running again…");
        }
        let plain = (results.findings.iter())
            .filter(|finding| finding.acceptance.as_ref().is_ok_and(|it| !it.drops_formula));
        if let count @ 1.. = plain.clone().count() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button = ui.button(format!("Accept all {count}")).named("Accept all");
                if button.on_hover_text("Expects the new values. Formulas are left as they are.").clicked() {
                    accepted.extend(plain);
                }
            });
        }
    }
}

fn play(path: &str, at: f64) -> [Command; 2] {
    [Command::Preview(PreviewCommand::PlayAt(path.to_owned(), at)), Command::Reveal(Pane::Timeline)]
}

/// Gives whether its new value was accepted.
fn failure(ui: &mut Ui, finding: &Finding, is_new: bool, commands: &mut Vec<Command>) -> bool {
    let time = finding
        .at
        .filter(|_| finding.path != finding.scenario_path || finding.field != FieldPath::of("duration"))
        .map(|at| format!(" at {} s", number(at)));
    let place = format!("{}{}", finding.scenario, time.unwrap_or_default());
    let name = format!("{}{place}: {}", if is_new { "New: " } else { "" }, finding.words);
    let row = TreeRow {
        text: &finding.words,
        name: Some(&name),
        note: &place,
        keeps_note: true,
        icon: Some(palette(ui).of_problem(true)),
        badge: is_new.then_some(("new", palette(ui).error)),
        ..TreeRow::default()
    };
    let line = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = ui.available_width() - ACCEPT_WIDTH - ROW - 4.0;
        let is_clicked = column(ui, width, |ui| row.show(ui)).on_hover_text(&name).clicked();
        let edits = icon_button(ui, icons::PENCIL_SIMPLE, &format!("Edit {place}")).clicked();
        match finding.at.filter(|_| is_clicked) {
            Some(at) => commands.extend(play(&finding.scenario_path, at)),
            None if is_clicked || edits => {
                commands.push(Command::Show(finding.path.clone(), Some(finding.field.clone())))
            }
            None => {}
        }
        let (label, help) = match &finding.acceptance {
            Ok(it) if it.drops_formula => {
                ("Replace formula", "Expects the new number, in place of the formula")
            }
            Ok(_) => ("Accept", "Expects the new value from now on"),
            Err(why) => ("Accept", *why),
        };
        let button = Button::new(label).min_size(vec2(ACCEPT_WIDTH, ROW));
        let button = ui.add_enabled(finding.acceptance.is_ok(), button).named(format!("{label} {place}"));
        button.on_hover_text(help).on_disabled_hover_text(help).clicked()
    });
    line.inner
}

fn remark(ui: &mut Ui, Remark { path, place, text, .. }: &Remark, commands: &mut Vec<Command>) {
    let (icon, badge) =
        (Some((icons::CHAT_TEXT, palette(ui).warning)), Some((place.as_str(), palette(ui).weak)));
    let name = format!("{place}: {text}");
    let row = TreeRow { text, name: Some(&name), icon, badge, ..TreeRow::default() };
    commands.extend(row.show(ui).on_hover_text(text).clicked().then(|| Command::ShowText(path.clone())));
}

fn success(ui: &mut Ui, (name, path, checks): &(String, String, usize), commands: &mut Vec<Command>) {
    let (note, icon) = (counted(*checks, "expectation"), Some((icons::CHECK, palette(ui).good)));
    let spoken = format!("{name} passed");
    if (TreeRow { text: name, name: Some(&spoken), note: &note, icon, ..TreeRow::default() })
        .show(ui)
        .clicked()
    {
        commands.extend(play(path, 0.0));
    }
}
