//! An effect's motion: a push, a pull, a dash or a teleport.

use egui::Ui;
use gasworks_schemas::assets::{Effect, Motion, Way};
use gasworks_schemas::formula::Place;

use super::effect::written;
use super::steps;
use crate::describe::summary;
use crate::ui::widgets::Form;

const TOPIC: &str = "Motion";

const WAYS: [(Way, &str); 4] = [
    (Way::Away, "away from the source"),
    (Way::Towards, "towards the source"),
    (Way::Forward, "forward"),
    (Way::ToAim, "towards the aim"),
];

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect) {
    let is_instant = effect.is_instant();
    form.section(ui, TOPIC, &["motion"], summary::motion(effect), |form, ui| {
        written(&mut effect.motion, |motion| form.at("motion", |form| fields(form, ui, motion, is_instant)))
    });
}

fn fields(form: &mut Form<'_>, ui: &mut Ui, motion: &mut Option<Motion>, is_instant: bool) {
    let fresh = || Motion { distance: 4.0.into(), ..Motion::default() };
    Form::helped(
        form.switch(ui, "Push, pull, dash or teleport the target", motion, fresh),
        "Effect",
        "motion",
    );
    if let Some(Motion { way, distance, on_blocked }) = motion {
        form.row(ui, (TOPIC, "way"), "Way", |form, ui| form.choice(ui, "Way", way, &WAYS, 0.0));
        form.row(ui, (TOPIC, "distance"), "Distance", |form, ui| form.magnitude(ui, distance));
        if is_instant {
            ui.weak("An instant effect teleports, through walls. Give it a duration for a push or a dash.");
        }
        if !is_instant || !on_blocked.is_empty() {
            form.block(ui, (TOPIC, "on_blocked"), "At a wall", |form, ui| {
                steps::run(form, ui, Place::Effect, on_blocked)
            });
        }
    }
    form.tell_problems(ui);
}
