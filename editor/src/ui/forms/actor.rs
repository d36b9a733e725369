//! An actor template, and the same fields of a scenario's actor.

use egui::Ui;
use gasworks_schemas::assets::{
    ActorTemplate, Display, NameKind, Pairs, Priority, Replication, StartingAbility, StartingEffect,
};
use gasworks_schemas::formula::{Place, Scope};

use crate::describe::ability_summary;
use crate::ui::theme::GAP;
use crate::ui::widgets::{Form, column, display_fields};

const TWO_COLUMNS: f32 = 1000.0;
const TEMPLATE_FIELDS: [&str; 12] = [
    "targetable",
    "priorities",
    "sets",
    "values",
    "tags",
    "effects",
    "abilities",
    "lends",
    "wears",
    "display",
    "replication",
    "update_rate",
];

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, actor: &mut ActorTemplate) {
    form.description(ui, &mut actor.description);
    // Where there is room, the numbers stay in view beside the fields that change them.
    if ui.available_width() < TWO_COLUMNS {
        super::planner::show(form, ui);
        return form.section(ui, "Template", &TEMPLATE_FIELDS, Some(String::new()), |form, ui| {
            fields(form, ui, actor)
        });
    }
    let width = (ui.available_width() - 2.0 * GAP) / 2.0;
    ui.horizontal_top(|ui| {
        column(ui, width, |ui| super::planner::show(form, ui));
        ui.add_space(GAP);
        column(ui, ui.available_width(), |ui| fields(form, ui, actor));
    });
}

fn fields(form: &mut Form<'_>, ui: &mut Ui, actor: &mut ActorTemplate) {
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
    starting_effects(form, ui, ("ActorTemplate", "wears"), "As an item, wears", &mut actor.wears);
    form.within(Scope::new(Place::Priority), |form| {
        priorities(form, ui, "ActorTemplate", &mut actor.priorities)
    });
    form.group(ui, "", |form, ui| {
        form.check_box(ui, ("ActorTemplate", "targetable"), "Can be found and hit", &mut actor.targetable)
    });
    let gist = (actor.display != Display::default()).then(|| actor.display.name.clone().unwrap_or_default());
    form.section(ui, "What players see", &["display"], gist, |form, ui| {
        display_fields(form, ui, &mut actor.display, &Display::default(), &[]);
    });
    network(form, ui, actor);
}

/// Only a scenario has actors to aim at by name.
pub(super) fn priorities(form: &mut Form<'_>, ui: &mut Ui, topic: &str, priorities: &mut Vec<Priority>) {
    form.block(ui, (topic, "priorities"), "Priorities", |form, ui| {
        form.list(ui, priorities, |form, ui, priority| {
            ui.horizontal_wrapped(|ui| {
                form.at("ability", |form| form.name_in(ui, 120.0, NameKind::Ability, &mut priority.ability));
                if form.scope.place == Place::Scenario || priority.target.is_some() {
                    super::action::anyone(form, ui, ("Priority", "target"), "at", &mut priority.target);
                } else {
                    ui.weak("at the nearest enemy");
                }
            });
            ui.horizontal(|ui| {
                form.inline(ui, ("Priority", "when"), "when", |form, ui| {
                    form.optional_formula(ui, &mut priority.when, "it is ready", None)
                });
            });
        });
        priorities.extend(form.pick_to_add(ui, NameKind::Ability, "Priority").map(Priority::new));
    });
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
    starting_effects(form, ui, (topic, "effects"), "Effects", effects);
}

fn starting_effects(
    form: &mut Form<'_>,
    ui: &mut Ui,
    field: (&str, &'static str),
    label: &str,
    effects: &mut Vec<StartingEffect>,
) {
    form.block(ui, field, label, |form, ui| {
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
