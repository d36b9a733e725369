//! A scenario: its actors and its steps.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Action, NameKind, Participant, Scenario, ScenarioStep};
use gasworks_schemas::formula::{Scope, word};
use gasworks_schemas::path::{FieldPath, Segment};

use super::actor::loadout;
use super::attributes::free_name;
use super::modifiers::likely_attribute;
use crate::analysis::words::counted;
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, scenario: &mut Scenario) {
    form.scope = Scope::of_scenario(scenario);
    form.description(ui, &mut scenario.description);
    form.row(ui, ("Scenario", "duration"), "Duration", |form, ui| form.number(ui, &mut scenario.duration));
    form.row(ui, ("Scenario", "seed"), "Seed", |form, ui| form.whole_number(ui, &mut scenario.seed, 0));
    form.section(ui, "Actors", &["actors"], Some(form.scope.participants.join(", ")), |form, ui| {
        form.at("actors", |form| actors(form, ui, &mut scenario.actors))
    });
    form.section(ui, "Steps", &["steps"], Some(counted(scenario.steps.len(), "step")), |form, ui| {
        form.at("steps", |form| {
            form.list(ui, &mut scenario.steps, step);
            let action = form.add_one_of(ui, "Step at the playhead", "Action", || blanks(form));
            scenario.steps.extend(action.map(|action| ScenarioStep::new(form.preview.playhead(), action)));
        });
    });
}

/// An action of each kind on the last actor. An expectation starts by pinning a value as it is now.
fn blanks(form: &Form<'_>) -> Vec<(&'static str, Action)> {
    let actor = form.scope.participants.last().map_or("", String::as_str);
    let attribute = likely_attribute(form.names());
    let path: Vec<String> = [actor].into_iter().chain(attribute.split('.')).map(word).collect();
    let read = Formula::new(path.join("."));
    let present = form.preview.probe(&read, &form.scope, form.file);
    let mut actions = Action::blanks(actor);
    for action in &mut actions {
        match (action, present) {
            (Action::Expect { value, is, .. }, Some(present)) => {
                (*value, *is) = (read.clone(), present.into())
            }
            (Action::SetBase { attribute: name, value, .. }, Some(present)) => {
                (*name, *value) = (attribute.clone(), present.into())
            }
            _ => {}
        }
    }
    actions.into_iter().map(|action| (action.keyword(), action)).collect()
}

fn actors(form: &mut Form<'_>, ui: &mut Ui, actors: &mut Vec<(String, Participant)>) {
    let taken = form.scope.participants.clone();
    form.list(ui, actors, |form, ui, (name, actor)| {
        let line = ui.horizontal_wrapped(|ui| {
            let has_more = !(actor.values.is_empty() && actor.tags.is_empty() && actor.effects.is_empty());
            let shows_more = form.disclosure(ui, &["sets", "values", "tags", "effects"], has_more);
            form.at(Segment::Field("name"), |form| form.local_name(ui, name, &FieldPath::default(), &taken));
            form.inline(ui, ("Participant", "template"), "template", |form, ui| {
                form.optional_name(ui, NameKind::Actor, &mut actor.template, "None")
            });
            shows_more
        });
        if line.inner {
            loadout(
                form,
                ui,
                "Participant",
                (&mut actor.sets, &mut actor.values, &mut actor.tags, &mut actor.effects),
            );
        }
    });
    if form.add(ui, "Actor").clicked() {
        let dummy = crate::analysis::quick_look::of_nothing(form.document.library())
            .actors
            .pop()
            .map(|(_, actor)| actor);
        actors.push((
            free_name("dummy", |name| form.scope.participant(name).is_some()),
            dummy.unwrap_or_default(),
        ));
    }
}

fn step(form: &mut Form<'_>, ui: &mut Ui, step: &mut ScenarioStep) {
    let topic = &format!("Action.{}", step.action.keyword());
    let line = ui.horizontal_wrapped(|ui| {
        let shows_more = form.disclosure(ui, &["every", "times", "do"], step.every.is_some());
        form.inline(ui, ("ScenarioStep", "at"), "at", |form, ui| form.number(ui, &mut step.at));
        Form::helped(
            ui.label(bold(step.action.keyword()).color(palette(ui).accent)),
            "Action",
            step.action.keyword(),
        );
        form.at("do", |form| action(form, ui, topic, &mut step.action));
        shows_more
    });
    if !line.inner {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        form.at("every", |form| {
            Form::helped(form.switch(ui, "repeat every", &mut step.every, || 1.0), "ScenarioStep", "every");
            step.every.iter_mut().for_each(|every| form.number(ui, every));
        });
        if step.every.is_some() || step.times.is_some() {
            form.at("times", |form| {
                Form::helped(
                    form.switch(ui, "so many times", &mut step.times, || 3),
                    "ScenarioStep",
                    "times",
                );
                step.times.iter_mut().for_each(|times| form.whole_number(ui, times, 1));
            });
        }
    });
    form.at("do", |form| rarer_fields(form, ui, topic, &mut step.action));
}

fn action(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    let actors = form.scope.participants.clone();
    let who = |form: &mut Form<'_>, ui: &mut Ui, field: &'static str, word: &str, name: &mut String| {
        form.inline(ui, (topic, field), word, |form, ui| form.one_of(ui, name, &actors))
    };
    match action {
        Action::Apply { effect, source, target, .. } => {
            form.at("effect", |form| form.name_in(ui, 140.0, NameKind::Effect, effect));
            who(form, ui, "target", "to", target);
            form.inline(ui, (topic, "source"), "from", |form, ui| {
                form.optional_one_of(ui, source, "itself", &actors)
            });
        }
        Action::Remove { effect, target, .. } => {
            form.at("effect", |form| form.name_in(ui, 140.0, NameKind::Effect, effect));
            who(form, ui, "target", "from", target);
        }
        Action::AddTag { actor, tag, .. } | Action::RemoveTag { actor, tag, .. } => {
            form.at("tag", |form| form.name(ui, NameKind::Tag, tag));
            who(form, ui, "actor", "on", actor);
        }
        Action::SetBase { actor, attribute, value, .. } => {
            form.at("attribute", |form| form.name_in(ui, 130.0, NameKind::Attribute, attribute));
            who(form, ui, "actor", "of", actor);
            form.inline(ui, (topic, "value"), "to", |form, ui| form.magnitude(ui, value));
        }
        Action::Despawn { actor, .. } => who(form, ui, "actor", "", actor),
        Action::Expect { value, is, .. } => {
            let (mut formula, width) =
                (Some(value.clone()), (ui.available_size_before_wrap().x - 135.0).max(120.0));
            form.at("value", |form| form.optional_formula(ui, &mut formula, "dummy.Health", Some(width)));
            *value = formula.unwrap_or_else(|| Formula::new(""));
            form.inline(ui, (topic, "is"), "is", |form, ui| form.magnitude(ui, is));
        }
        _ => {}
    }
}

fn rarer_fields(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    match action {
        Action::Apply { level, stacks, caller, context, .. } => {
            ui.horizontal_wrapped(|ui| {
                form.inline(ui, (topic, "level"), "level", |form, ui| form.magnitude(ui, level));
                form.inline(ui, (topic, "stacks"), "stacks", |form, ui| form.magnitude(ui, stacks));
            });
            form.at("caller", |form| form.formulas_by(ui, NameKind::Tag, caller, "Caller value"));
            form.at("context", |form| form.formulas_by(ui, NameKind::Context, context, "Context field"));
        }
        Action::Remove { stacks, .. } => form.row(ui, (topic, "stacks"), "Stacks", |form, ui| {
            form.optional_formula(ui, stacks, "all", Some(96.0))
        }),
        Action::Expect { within, .. } => {
            form.row(ui, (topic, "within"), "Give or take", |form, ui| form.number(ui, within))
        }
        _ => {}
    }
}
