//! A scenario's steps, one at a time, for the timeline.

use egui::{Grid, Ui};
use gasworks_schemas::assets::{Action, Asset, Scenario};
use gasworks_schemas::formula::Scope;

use super::scenario;
use crate::ui::Command;
use crate::ui::widgets::{Form, Named};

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

/// A menu of every kind of action.
pub fn choose_action(ui: &mut Ui, mut form: Form<'_>, scenario: &Scenario) -> Option<Action> {
    form.scope = Scope::of_scenario(scenario);
    let mut chosen = None;
    Grid::new("actions").min_col_width(92.0).spacing([2.0, 0.0]).show(ui, |ui| {
        let (expectations, deeds): (Vec<_>, Vec<_>) = (scenario::blanks(&form).into_iter())
            .partition(|(_, action)| matches!(action, Action::Expect { .. } | Action::ExpectEvent { .. }));
        // Two to a row puts most actions beside their opposites.
        for (place, (keyword, blank)) in expectations.into_iter().chain(deeds).enumerate() {
            let button = ui.button(keyword).named(format!("New {keyword}"));
            if Form::helped(button, "Action", keyword).clicked() {
                chosen = Some(blank);
            }
            if place % 2 == 1 {
                ui.end_row();
            }
        }
    });
    chosen
}
