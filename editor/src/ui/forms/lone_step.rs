//! A scenario's steps, one at a time, for the timeline.

use egui::Ui;
use gasworks_schemas::assets::{Action, Asset, Scenario};
use gasworks_schemas::formula::Scope;

use super::{action_menu, scenario};
use crate::ui::Command;
use crate::ui::widgets::Form;

/// The same fields as in the scenario's panel.
pub fn fields(ui: &mut Ui, mut form: Form<'_>, place: usize, commands: &mut Vec<Command>) {
    let Some(asset @ Asset::Scenario(scenario)) = form.file.asset() else { return };
    let mut draft = scenario.clone();
    let Some(step) = draft.steps.get_mut(place) else { return };
    (form.scope, form.salt) = (Scope::of_scenario(scenario), "lone step");
    form.at("steps", |form| {
        form.at(place, |form| {
            scenario::step(form, ui, step);
            form.tell_problems(ui);
        })
    });
    super::hand_in(form, asset, Asset::Scenario(draft), commands);
}

/// A menu of every kind of action, for a popup that stays open at a click inside it.
pub fn choose_action(ui: &mut Ui, mut form: Form<'_>, scenario: &Scenario) -> Option<Action> {
    form.scope = Scope::of_scenario(scenario);
    action_menu::show(ui, scenario::blanks(&form))
}
