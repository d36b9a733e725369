//! Menu items that keep what a run gave as an expectation.

use crate::ui::widgets::Moment;
use egui::{Button, Ui};
use gasworks_runtime::Event;
use gasworks_schemas::assets::{Action, Asset, ScenarioStep};
use gasworks_schemas::formula::Scope;

use super::lanes::Lane;
use super::{Preview, transport};
use crate::analysis::amendment::insert;
use crate::analysis::expectation;
use crate::analysis::log::describe_action;
use crate::describe::words::{capitalised, number};
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::theme::{icon, icons};
use crate::ui::widgets::Named;

/// A lane's values at the playhead, read as the expectation will read them.
pub(super) fn of_lane(preview: &Preview, lane: &Lane<'_>) -> Vec<Action> {
    let file = &preview.run().trace.file;
    let Some(Asset::Scenario(scenario)) = file.asset() else { return Vec::new() };
    let scope = Scope::of_scenario(scenario);
    let expect = |formula| expectation::of_value(&formula, preview.probe(&formula, &scope, file)?);
    lane.formulas().into_iter().filter_map(expect).collect()
}

/// That an event happens at its very time, and that it has happened by then.
pub(super) fn of_event(preview: &Preview, event: &Event) -> Vec<Action> {
    let expect = |since| expectation::of_event(&preview.run().trace, event, since);
    let mut offered: Vec<Action> = [event.at.seconds(), 0.0].into_iter().filter_map(expect).collect();
    offered.dedup();
    offered
}

/// On a quick look, an expectation goes into a new scenario, since it is of use only if it is kept.
pub(super) fn menu(
    ui: &mut Ui,
    preview: &Preview,
    document: &Document,
    (at, on): (f64, Option<&String>),
    offered: Vec<Action>,
) -> Option<Command> {
    // A recording has no steps to add to.
    preview.inspector.is_none().then_some(())?;
    let file = preview.scenario_file(document);
    let Asset::Scenario(scenario) = file.unwrap_or(&preview.run().trace.file).asset()? else { return None };
    let place = if file.is_some() { "" } else { ", in a new scenario" };
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.weak(if offered.is_empty() {
        "Nothing to expect here".to_owned()
    } else {
        format!("Add a step at {} s{place}", number(at))
    });
    let mut chosen = None;
    for action in offered {
        let (words, mut step) = (capitalised(&describe_action(&action)), ScenarioStep::new(at, action));
        step.on = on.cloned();
        let button =
            ui.add_enabled(!scenario.steps.contains(&step), Button::new((icon(icons::CHECK_CIRCLE), &words)));
        if button.named(&words).on_disabled_hover_text("This is expected already").clicked() {
            chosen = Some(step);
        }
    }
    let (step, mut scenario) = (chosen?, scenario.clone());
    insert(&mut scenario, step);
    match file {
        Some(file) => Some(Command::Edit(Edit::change(file.path(), Asset::Scenario(scenario)))),
        None => transport::save_as(preview, document, scenario),
    }
}
