//! An actor template, and the same fields of a scenario's actor.

use egui::Ui;
use gasworks_schemas::assets::{
    ActorTemplate, NameKind, Pairs, Replication, StartingAbility, StartingEffect,
};

use crate::analysis::ability_summary;
use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, actor: &mut ActorTemplate) {
    form.description(ui, &mut actor.description);
    loadout(
        form,
        ui,
        "ActorTemplate",
        (&mut actor.sets, &mut actor.values, &mut actor.tags, &mut actor.effects),
    );
    for (field, label, list) in
        [("abilities", "Abilities", &mut actor.abilities), ("lends", "As an item, lends", &mut actor.lends)]
    {
        form.block(ui, ("ActorTemplate", field), label, |form, ui| {
            form.list(ui, list, |form, ui, start| {
                ui.horizontal_wrapped(|ui| {
                    form.at("ability", |form| form.name(ui, NameKind::Ability, &mut start.ability));
                    level_and_input(form, ui, "StartingAbility", &mut start.level, &mut start.input);
                });
            });
            list.extend(form.pick_to_add(ui, NameKind::Ability, "Ability").map(StartingAbility::new));
        });
    }
    network(form, ui, actor);
}

fn network(form: &mut Form<'_>, ui: &mut Ui, actor: &mut ActorTemplate) {
    const TOPIC: &str = "ActorTemplate";
    let fields = ["replication", "update_rate"];
    form.section(ui, "Network", &fields, ability_summary::replication(actor), |form, ui| {
        form.row(ui, (TOPIC, "replication"), "Effects go to", |form, ui| {
            let options = [
                (Replication::Full, "Everyone (Full)"),
                (Replication::Mixed, "Its own player (Mixed)"),
                (Replication::Minimal, "Nobody (Minimal)"),
            ];
            form.choice(ui, "Replication", &mut actor.replication, &options, 0.0);
        });
        form.row(ui, (TOPIC, "update_rate"), "Update rate", |form, ui| {
            let label = if actor.update_rate.is_some() { "At most" } else { "Limit it" };
            form.switch(ui, label, &mut actor.update_rate, || 10.0);
            if let Some(rate) = &mut actor.update_rate {
                form.number(ui, rate);
                ui.weak("a second");
            }
        });
    });
}

/// What every way of granting an ability says about it.
pub(super) fn level_and_input(
    form: &mut Form<'_>,
    ui: &mut Ui,
    topic: &str,
    level: &mut f64,
    input: &mut Option<String>,
) {
    form.inline(ui, (topic, "level"), "at level", |form, ui| form.number(ui, level));
    form.inline(ui, (topic, "input"), "on", |form, ui| {
        form.optional_name(ui, NameKind::Tag, input, "No input")
    });
}

/// Sets, values, tags and effects.
type Loadout<'a> =
    (&'a mut Vec<String>, &'a mut Pairs<f64>, &'a mut Vec<String>, &'a mut Vec<StartingEffect>);

pub(super) fn loadout(
    form: &mut Form<'_>,
    ui: &mut Ui,
    topic: &str,
    (sets, values, tags, effects): Loadout<'_>,
) {
    let names = form.names();
    form.row(ui, (topic, "sets"), "Attribute sets", |form, ui| form.names_list(ui, NameKind::Set, sets));
    form.block(ui, (topic, "values"), "Starting values", |form, ui| {
        let base = |name: &str| {
            names.find(NameKind::Attribute, name).map_or(0.0, |index| names.attribute(index).definition.base)
        };
        form.pairs(ui, NameKind::Attribute, values, "Value", base, Form::number);
    });
    form.row(ui, (topic, "tags"), "Tags", |form, ui| form.names_list(ui, NameKind::Tag, tags));
    form.block(ui, (topic, "effects"), "Effects", |form, ui| {
        form.list(ui, effects, |form, ui, start| {
            ui.horizontal_wrapped(|ui| {
                form.at("effect", |form| form.name(ui, NameKind::Effect, &mut start.effect));
                form.inline(ui, ("StartingEffect", "level"), "at level", |form, ui| {
                    form.number(ui, &mut start.level)
                });
            });
        });
        effects.extend(form.pick_to_add(ui, NameKind::Effect, "Effect").map(StartingEffect::new));
    });
}
