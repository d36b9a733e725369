//! A scenario: its actors and its steps.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    Action, Asset, HeldAbility, Movement, NameKind, Network, Participant, Scenario, ScenarioStep,
};
use gasworks_schemas::formula::Scope;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::usages_in;

use super::actor::{level_and_input, loadout, priorities};
use super::{action, action_menu};
use crate::analysis::expectation::attribute_of;
use crate::analysis::reach::reached;
use crate::describe::actions::step_kind;
use crate::describe::words::{counted, free_name};
use crate::document::skills::conventions::likely_attribute;
use crate::ui::theme::icon;
use crate::ui::widgets::{Form, Named, list_popup};

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, scenario: &mut Scenario) {
    form.scope = Scope::of_scenario(scenario);
    form.description(ui, &mut scenario.description);
    form.row(ui, ("Scenario", "duration"), "Duration", |form, ui| {
        form.number(ui, &mut scenario.duration);
        ui.weak("seconds");
    });
    form.row(ui, ("Scenario", "seed"), "Seed", |form, ui| form.whole_number(ui, &mut scenario.seed, 0));
    form.row(ui, ("Scenario", "network"), "Network", |form, ui| network(form, ui, &mut scenario.network));
    form.section(ui, "Actors", &["actors"], Some(form.scope.participants.join(", ")), |form, ui| {
        form.at("actors", |form| actors(form, ui, &mut scenario.actors))
    });
    let count = (!scenario.walls.is_empty()).then(|| counted(scenario.walls.len(), "wall"));
    form.section(ui, "Walls", &["walls"], count, |form, ui| {
        form.at("walls", |form| walls(form, ui, &mut scenario.walls))
    });
    form.section(ui, "Steps", &["steps"], Some(counted(scenario.steps.len(), "step")), |form, ui| {
        form.at("steps", |form| {
            form.list(ui, &mut scenario.steps, step);
            let button = form.add(ui, "Step at the playhead");
            let action = list_popup(&button)
                .show(|ui| action_menu::show(ui, blanks(form)))
                .and_then(|menu| menu.inner);
            scenario.steps.extend(action.map(|action| ScenarioStep::new(form.preview.playhead(), action)));
        });
    });
}

fn network(form: &mut Form<'_>, ui: &mut Ui, network: &mut Option<Network>) {
    form.switch(ui, "Play over a network", network, || Network::steady(0.15));
    let Some(Network { latency, jitter, loss }) = network else { return };
    for (field, word, value) in [
        ("latency", "latency (s)", latency),
        ("jitter", "jitter (s)", jitter),
        ("loss", "loss (0 to 1)", loss),
    ] {
        form.inline(ui, ("Network", field), word, |form, ui| form.number(ui, value));
    }
}

/// The scenario that the form shows, if it has a network. Clients are only offered then.
fn networked<'a>(form: &Form<'a>) -> Option<&'a Scenario> {
    match form.file.asset() {
        Some(Asset::Scenario(scenario)) if scenario.network.is_some() => Some(scenario),
        _ => None,
    }
}

fn client(form: &mut Form<'_>, ui: &mut Ui, client: &mut Option<String>) {
    if networked(form).is_some() || client.is_some() {
        let mut name = client.clone().unwrap_or_default();
        form.inline(ui, ("Participant", "client"), "client", |form, ui| {
            form.text(ui, &mut name, "none", 70.0)
        });
        *client = Some(name).filter(|name| !name.is_empty());
    }
}

fn machine(form: &mut Form<'_>, ui: &mut Ui, step: &mut ScenarioStep) {
    let clients = networked(form).filter(|_| step.action.may_run_on_a_client()).map(Scenario::clients);
    if clients.is_some() || step.on.is_some() {
        let clients: Vec<String> = clients.into_iter().flatten().map(str::to_owned).collect();
        form.inline(ui, ("ScenarioStep", "on"), "on", |form, ui| {
            form.optional_one_of(ui, &mut step.on, "server", &clients)
        });
    }
}

/// The first name of a kind that the scenario leads to, or else the project's first.
fn likely_name(form: &Form<'_>, kind: NameKind) -> String {
    let (names, project) = (form.names(), form.document.project());
    let files = reached(form.document.checked(), form.file).into_iter();
    let used = files.filter_map(|path| Some(usages_in(path, project.asset(path)?))).flatten();
    let mut known = used.filter(|usage| usage.kind == kind && names.find(kind, &usage.name).is_ok());
    let first = || names.written_names(kind).next().unwrap_or_default().to_owned();
    known.next().map_or_else(first, |usage| usage.name)
}

/// An action of each kind on the last actor, with its names filled in, so that adding one causes no error.
/// An expectation starts by pinning a value as it is now.
pub(super) fn blanks(form: &Form<'_>) -> Vec<Action> {
    let actor = form.scope.participants.last().map_or("", String::as_str);
    let attribute = likely_attribute(form.names());
    let read = Formula::new(attribute_of(actor, &attribute));
    let present = form.preview.probe(&read, &form.scope, form.file);
    let [an_effect, an_ability, a_tag] =
        [NameKind::Effect, NameKind::Ability, NameKind::Tag].map(|kind| likely_name(form, kind));
    let other = form.scope.participants.iter().rev().nth(1).cloned().unwrap_or_default();
    let mut actions = Action::blanks(actor);
    for action in &mut actions {
        match (action, present) {
            (Action::Expect { value, is, .. }, Some(present)) => {
                (*value, *is) = (read.clone(), present.into())
            }
            (Action::SetBase { attribute: name, value, .. }, _) => {
                (*name, *value) = (attribute.clone(), present.unwrap_or_default().into())
            }
            (
                Action::Apply { effect, .. }
                | Action::Remove { effect, .. }
                | Action::ExpectEvent { of: effect, .. },
                _,
            ) => effect.clone_from(&an_effect),
            (
                Action::AddTag { tag, .. } | Action::RemoveTag { tag, .. } | Action::Send { event: tag, .. },
                _,
            ) => tag.clone_from(&a_tag),
            (
                Action::Activate { ability, .. }
                | Action::Cancel { ability, .. }
                | Action::Grant { ability, .. }
                | Action::Revoke { ability, .. },
                _,
            ) => ability.clone_from(&an_ability),
            (Action::Press { ability, .. } | Action::Release { ability, .. }, _) => {
                *ability = Some(an_ability.clone()).filter(|name| !name.is_empty())
            }
            (Action::SetLevel { effect, .. }, _) if an_ability.is_empty() => {
                *effect = Some(an_effect.clone())
            }
            (Action::SetLevel { ability, .. }, _) => *ability = Some(an_ability.clone()),
            (Action::Equip { item, .. } | Action::Unequip { item, .. }, _) => item.clone_from(&other),
            (Action::HandOver { item, to, .. }, _) => {
                (*item, *to) = (other.clone(), form.scope.participants.first().cloned().unwrap_or_default())
            }
            // Clear of where the first two actors stand.
            (Action::Walk { to, .. }, _) => *to = (5.0, 4.0),
            _ => {}
        }
    }
    actions
}

fn actors(form: &mut Form<'_>, ui: &mut Ui, actors: &mut Vec<(String, Participant)>) {
    let taken = form.scope.participants.clone();
    form.list(ui, actors, |form, ui, (name, actor)| {
        let line = ui.horizontal_wrapped(|ui| {
            let has_more = !(actor.values.is_empty()
                && actor.tags.is_empty()
                && actor.effects.is_empty()
                && actor.abilities.is_empty()
                && actor.items.is_empty()
                && actor.priorities.is_empty()
                && actor.facing == 0.0
                && actor.moves == Movement::Stand
                && actor.pack.is_none());
            let shows_more = form.disclosure(
                ui,
                &[
                    "sets",
                    "values",
                    "tags",
                    "effects",
                    "abilities",
                    "items",
                    "priorities",
                    "position",
                    "facing",
                    "moves",
                    "pack",
                ],
                has_more,
            );
            form.at(Segment::Field("name"), |form| form.local_name(ui, name, &FieldPath::default(), &taken));
            form.inline(ui, ("Participant", "template"), "template", |form, ui| {
                form.optional_name(ui, NameKind::Actor, &mut actor.template, "None")
            });
            client(form, ui, &mut actor.client);
            shows_more
        });
        if line.inner {
            loadout(
                form,
                ui,
                "Participant",
                (&mut actor.sets, &mut actor.values, &mut actor.tags, &mut actor.effects),
            );
            equipment(form, ui, actor);
            placement(form, ui, actor);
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

/// What a scenario's actor has beyond a template's fields.
fn equipment(form: &mut Form<'_>, ui: &mut Ui, actor: &mut Participant) {
    const TOPIC: &str = "Participant";
    form.block(ui, (TOPIC, "abilities"), "Abilities", |form, ui| {
        form.list(ui, &mut actor.abilities, |form, ui, held| {
            ui.horizontal_wrapped(|ui| {
                form.at("ability", |form| form.name(ui, NameKind::Ability, &mut held.ability));
                level_and_input(form, ui, "HeldAbility", &mut held.level, &mut held.input);
                action::anyone(form, ui, ("HeldAbility", "item"), "with the item", &mut held.item);
            });
        });
        actor.abilities.extend(form.pick_to_add(ui, NameKind::Ability, "Ability").map(HeldAbility::new));
    });
    form.block(ui, (TOPIC, "items"), "Items", |form, ui| {
        let actors = form.scope.participants.clone();
        form.list(ui, &mut actor.items, |form, ui, item| form.one_of(ui, item, &actors));
        egui::Popup::menu(&form.add(ui, "Item")).show(|ui| {
            let mut offered = actors.iter().filter(|name| !actor.items.contains(name));
            let chosen = offered.find(|name| ui.button(*name).named(format!("Choose {name}")).clicked());
            actor.items.extend(chosen.cloned());
        });
    });
    priorities(form, ui, TOPIC, &mut actor.priorities);
}

/// Where it stands, and how it moves by itself.
fn placement(form: &mut Form<'_>, ui: &mut Ui, actor: &mut Participant) {
    const TOPIC: &str = "Participant";
    form.row(ui, (TOPIC, "position"), "Position", |form, ui| {
        form.switch(ui, "", &mut actor.position, || (0.0, 0.0));
        actor.position.iter_mut().for_each(|position| form.two_numbers(ui, position));
    });
    form.row(ui, (TOPIC, "facing"), "Facing", |form, ui| {
        form.number(ui, &mut actor.facing);
        ui.weak("degrees");
    });
    form.row(ui, (TOPIC, "moves"), "Moves", |form, ui| {
        let options = [
            (Movement::Stand, "Stands"),
            (Movement::Chase, "Chases"),
            (Movement::Flee, "Flees"),
            (Movement::Strafe, "Strafes"),
        ];
        form.choice(ui, "Movement", &mut actor.moves, &options, 0.0)
    });
    form.row(ui, (TOPIC, "pack"), "Pack", |form, ui| {
        form.switch(ui, "", &mut actor.pack, || 5);
        actor.pack.iter_mut().for_each(|count| form.whole_number(ui, count, 1));
    });
}

type Point = (f64, f64);

fn walls(form: &mut Form<'_>, ui: &mut Ui, walls: &mut Vec<(Point, Point)>) {
    form.list(ui, walls, |form, ui, (from, to)| {
        ui.horizontal_wrapped(|ui| {
            for (end, (word, point)) in [("from", from), ("to", to)].into_iter().enumerate() {
                ui.weak(word);
                form.at(end, |form| form.two_numbers(ui, point));
            }
        });
    });
    if Form::helped(form.add(ui, "Wall"), "Scenario", "walls").clicked() {
        // Behind the first dummy, where a push would meet it.
        let x = 8.0 + 2.0 * walls.len() as f64;
        walls.push(((x, -4.0), (x, 4.0)));
    }
}

pub(super) fn step(form: &mut Form<'_>, ui: &mut Ui, step: &mut ScenarioStep) {
    let topic = &format!("Action.{}", step.action.keyword());
    let line = ui.horizontal_wrapped(|ui| {
        let shows_more = form.disclosure(
            ui,
            &["every", "times", "do"],
            step.every.is_some() || action::has_more(&step.action),
        );
        let purpose = step_kind(&step.action).purpose;
        let (glyph, colour) = action_menu::look(ui, purpose);
        ui.label(icon(glyph).color(colour)).on_hover_text(purpose.title());
        form.inline(ui, ("ScenarioStep", "at"), "At", |form, ui| form.number(ui, &mut step.at));
        ui.weak("s");
        machine(form, ui, step);
        form.at("do", |form| action::show(form, ui, topic, &mut step.action));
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
                    form.switch(ui, "number of times", &mut step.times, || 3),
                    "ScenarioStep",
                    "times",
                );
                step.times.iter_mut().for_each(|times| form.whole_number(ui, times, 1));
            });
        }
    });
    form.at("do", |form| action::rarer_fields(form, ui, topic, &mut step.action));
}
