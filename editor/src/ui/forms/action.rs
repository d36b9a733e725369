//! What a scenario's step does.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Action, NameKind, TURN_CLOCK};

use super::clocks;
use crate::describe::units::Unit;
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::Form;

/// How a step's sentence starts: with an order, or with an actor and what it does.
fn opening(action: &mut Action) -> (Option<&mut String>, &'static str) {
    match action {
        Action::Apply { .. } => (None, "apply"),
        Action::Remove { .. } => (None, "remove"),
        Action::AddTag { .. } => (None, "add the tag"),
        Action::RemoveTag { .. } => (None, "remove the tag"),
        Action::SetBase { .. } => (None, "set"),
        Action::SetLevel { .. } => (None, "set the level of"),
        Action::Send { .. } => (None, "send the event"),
        Action::Expect { .. } => (None, "expect"),
        Action::ExpectEvent { .. } => (None, "expect that"),
        Action::Activate { actor, .. } => (Some(actor), "uses"),
        Action::Cancel { actor, .. } => (Some(actor), "cancels"),
        Action::Press { actor, .. } => (Some(actor), "presses"),
        Action::Release { actor, .. } => (Some(actor), "releases"),
        Action::Confirm { actor, .. } => (Some(actor), "confirms"),
        Action::Decline { actor } => (Some(actor), "declines"),
        Action::Supply { actor, .. } => (Some(actor), "is given an aim"),
        Action::Grant { actor, .. } => (Some(actor), "learns"),
        Action::Revoke { actor, .. } => (Some(actor), "loses"),
        Action::Equip { actor, .. } => (Some(actor), "equips"),
        Action::Unequip { actor, .. } => (Some(actor), "unequips"),
        Action::HandOver { actor, .. } => (Some(actor), "hands"),
        Action::Move { actor, .. } => (Some(actor), "teleports"),
        Action::Walk { actor, .. } | Action::Steer { actor, heading: Some(_) } => (Some(actor), "walks"),
        Action::Steer { actor, heading: None } => (Some(actor), "stops"),
        Action::Advance { actor, .. } => (Some(actor), "ends"),
        Action::SwapAvatar { actor } => (Some(actor), "respawns"),
        Action::Despawn { actor } => (Some(actor), "leaves the world"),
    }
}

/// A sentence, with controls for its names and numbers.
pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    let actors = form.scope.participants.clone();
    let who = |form: &mut Form<'_>, ui: &mut Ui, field: &'static str, word: &str, name: &mut String| {
        form.inline(ui, (topic, field), word, |form, ui| form.one_of(ui, name, &actors))
    };
    let keyword = action.keyword();
    let (subject, verb) = opening(action);
    if let Some(actor) = subject {
        form.at("actor", |form| form.one_of(ui, actor, &actors));
    }
    Form::helped(ui.add(egui::Label::new(bold(verb).color(palette(ui).accent)).extend()), "Action", keyword);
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
        Action::AddTag { actor, tag } | Action::RemoveTag { actor, tag } => {
            form.at("tag", |form| form.name(ui, NameKind::Tag, tag));
            who(form, ui, "actor", if keyword == "AddTag" { "to" } else { "from" }, actor);
        }
        Action::Advance { clock, by, .. } => {
            form.at("by", |form| form.magnitude(ui, by));
            let turns = if by.as_number() == Some(1.0) { "turn on the clock" } else { "turns on the clock" };
            form.inline(ui, (topic, "clock"), turns, |form, ui| {
                clocks::picker(form, ui, clock, Unit::Turns, Some(TURN_CLOCK))
            });
        }
        Action::SetBase { actor, attribute, value } => {
            form.at("attribute", |form| form.name_in(ui, 130.0, NameKind::Attribute, attribute));
            who(form, ui, "actor", "of", actor);
            form.inline(ui, (topic, "value"), "to", |form, ui| form.magnitude(ui, value));
        }
        Action::Despawn { .. } | Action::Decline { .. } | Action::SwapAvatar { .. } => {}
        Action::Activate { ability, target, .. } => {
            form.at("ability", |form| form.name_in(ui, 140.0, NameKind::Ability, ability));
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Cancel { ability, .. } | Action::Revoke { ability, .. } | Action::Grant { ability, .. } => {
            form.at("ability", |form| form.name_in(ui, 140.0, NameKind::Ability, ability));
        }
        Action::Press { input, ability, target, .. } => {
            ability_or(form, ui, ability, (topic, "input"), (NameKind::Tag, "An input"), input);
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Release { input, ability, .. } => {
            ability_or(form, ui, ability, (topic, "input"), (NameKind::Tag, "An input"), input);
        }
        Action::Confirm { target, .. } | Action::Supply { target, .. } => {
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Send { actor, event, .. } => {
            form.at("event", |form| form.name(ui, NameKind::Tag, event));
            who(form, ui, "actor", "to", actor);
        }
        Action::Equip { item, .. } | Action::Unequip { item, .. } => who(form, ui, "item", "the item", item),
        Action::SetLevel { actor, ability, effect, level } => {
            ability_or(form, ui, ability, (topic, "effect"), (NameKind::Effect, "An effect"), effect);
            who(form, ui, "actor", "for", actor);
            form.inline(ui, (topic, "level"), "to", |form, ui| form.number(ui, level));
        }
        Action::HandOver { item, to, .. } => {
            who(form, ui, "item", "the item", item);
            who(form, ui, "to", "to", to);
        }
        Action::Steer { heading, .. } => form.at("heading", |form| {
            Form::helped(form.switch(ui, "with a heading", heading, || 0.0), topic, "heading");
            if let Some(degrees) = heading {
                form.number(ui, degrees);
                ui.weak("degrees");
            }
        }),
        Action::Move { to, .. } | Action::Walk { to, .. } => {
            form.inline(ui, (topic, "to"), "to", |form, ui| form.two_numbers(ui, to));
        }
        Action::ExpectEvent { .. } => super::expect_event::show(form, ui, topic, action),
        Action::Expect { value, is, .. } => {
            let (mut formula, width) =
                (Some(value.clone()), (ui.available_size_before_wrap().x - 160.0).max(120.0));
            form.at("value", |form| form.optional_formula(ui, &mut formula, "dummy.Health", Some(width)));
            *value = formula.unwrap_or_else(|| Formula::new(""));
            form.inline(ui, (topic, "is"), "to be", |form, ui| form.magnitude(ui, is));
        }
    }
}

pub(super) fn rarer_fields(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    match action {
        Action::Apply { level, stacks, caller, context, point, .. } => {
            ui.horizontal_wrapped(|ui| {
                form.inline(ui, (topic, "level"), "level", |form, ui| form.magnitude(ui, level));
                form.inline(ui, (topic, "stacks"), "stacks", |form, ui| form.magnitude(ui, stacks));
                aim(form, ui, topic, point);
            });
            form.at("caller", |form| form.formulas_by(ui, NameKind::Tag, caller, "Caller value"));
            form.at("context", |form| form.formulas_by(ui, NameKind::Context, context, "Context field"));
        }
        Action::Remove { stacks, .. } => form.row(ui, (topic, "stacks"), "Stacks", |form, ui| {
            form.optional_formula(ui, stacks, "all", Some(96.0))
        }),
        Action::Activate { point, item, .. } | Action::Press { point, item, .. } => {
            ui.horizontal_wrapped(|ui| {
                aim(form, ui, topic, point);
                anyone(form, ui, (topic, "item"), "with the item", item);
            });
        }
        Action::Release { item, .. } => {
            ui.horizontal_wrapped(|ui| anyone(form, ui, (topic, "item"), "with the item", item));
        }
        Action::Confirm { point, .. } | Action::Supply { point, .. } => {
            ui.horizontal_wrapped(|ui| aim(form, ui, topic, point));
        }
        Action::Send { source, target, magnitude, .. } => {
            ui.horizontal_wrapped(|ui| {
                anyone(form, ui, (topic, "source"), "from", source);
                anyone(form, ui, (topic, "target"), "about", target);
                form.inline(ui, (topic, "magnitude"), "with", |form, ui| form.magnitude(ui, magnitude));
            });
        }
        Action::Grant { level, input, item, .. } => {
            ui.horizontal_wrapped(|ui| {
                super::actor::level_and_input(form, ui, topic, level, input);
                anyone(form, ui, (topic, "item"), "with the item", item);
            });
        }
        Action::ExpectEvent { since, .. } => {
            form.row(ui, (topic, "since"), "Since", |form, ui| form.number(ui, since))
        }
        Action::Expect { within, .. } => {
            form.row(ui, (topic, "within"), "Give or take", |form, ui| form.number(ui, within))
        }
        Action::AddTag { .. }
        | Action::RemoveTag { .. }
        | Action::SetBase { .. }
        | Action::Despawn { .. }
        | Action::Cancel { .. }
        | Action::Decline { .. }
        | Action::Revoke { .. }
        | Action::Equip { .. }
        | Action::Unequip { .. }
        | Action::SetLevel { .. }
        | Action::HandOver { .. }
        | Action::SwapAvatar { .. }
        | Action::Move { .. }
        | Action::Walk { .. }
        | Action::Advance { .. }
        | Action::Steer { .. } => {}
    }
}

/// Whether a step sets something that only [`rarer_fields`] shows, and that changes what it aims at or with.
pub(super) fn has_more(action: &Action) -> bool {
    match action {
        Action::Activate { point, item, .. } | Action::Press { point, item, .. } => {
            point.is_some() || item.is_some()
        }
        Action::Apply { point, .. } | Action::Confirm { point, .. } | Action::Supply { point, .. } => {
            point.is_some()
        }
        Action::Release { item, .. } | Action::Grant { item, .. } => item.is_some(),
        Action::ExpectEvent { since, .. } => *since != 0.0,
        _ => false,
    }
}

/// One of the scenario's actors, or none.
pub(super) fn anyone(
    form: &mut Form<'_>,
    ui: &mut Ui,
    field: (&str, &'static str),
    word: &str,
    name: &mut Option<String>,
) {
    let actors = form.scope.participants.clone();
    form.inline(ui, field, word, |form, ui| form.optional_one_of(ui, name, "(none)", &actors));
}

fn aim(form: &mut Form<'_>, ui: &mut Ui, topic: &str, point: &mut Option<(f64, f64)>) {
    form.at("point", |form| {
        Form::helped(form.switch(ui, "at a point", point, || (0.0, 0.0)), topic, "point");
        point.iter_mut().for_each(|point| form.two_numbers(ui, point));
    });
}

/// A step names an ability or something else, so choosing one hides the other.
fn ability_or(
    form: &mut Form<'_>,
    ui: &mut Ui,
    ability: &mut Option<String>,
    field: (&str, &'static str),
    (kind, unset): (NameKind, &str),
    other: &mut Option<String>,
) {
    if ability.is_some() || other.is_none() {
        form.at("ability", |form| form.optional_name(ui, NameKind::Ability, ability, "An ability"));
    }
    if other.is_some() || ability.is_none() {
        let word = if other.is_some() { field.1 } else { "or" };
        form.inline(ui, field, word, |form, ui| form.optional_name(ui, kind, other, unset));
    }
}
