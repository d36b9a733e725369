//! What a scenario's step does.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Action, NameKind, TURN_CLOCK};

use super::clocks;
use crate::describe::units::Unit;
use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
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
        Action::AddTag { actor, tag } | Action::RemoveTag { actor, tag } => {
            form.at("tag", |form| form.name(ui, NameKind::Tag, tag));
            who(form, ui, "actor", "on", actor);
        }
        Action::Advance { actor, clock, by } => {
            form.at("clock", |form| clocks::picker(form, ui, clock, Unit::Turns, Some(TURN_CLOCK)));
            who(form, ui, "actor", "of", actor);
            form.inline(ui, (topic, "by"), "by", |form, ui| form.magnitude(ui, by));
        }
        Action::SetBase { actor, attribute, value } => {
            form.at("attribute", |form| form.name_in(ui, 130.0, NameKind::Attribute, attribute));
            who(form, ui, "actor", "of", actor);
            form.inline(ui, (topic, "value"), "to", |form, ui| form.magnitude(ui, value));
        }
        Action::Despawn { actor } | Action::Decline { actor } | Action::SwapAvatar { actor } => {
            who(form, ui, "actor", "", actor)
        }
        Action::Activate { actor, ability, target, .. } => {
            form.at("ability", |form| form.name_in(ui, 140.0, NameKind::Ability, ability));
            who(form, ui, "actor", "by", actor);
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Cancel { actor, ability }
        | Action::Revoke { actor, ability }
        | Action::Grant { actor, ability, .. } => {
            form.at("ability", |form| form.name_in(ui, 140.0, NameKind::Ability, ability));
            who(form, ui, "actor", "for", actor);
        }
        Action::Press { actor, input, ability, target, .. } => {
            ability_or(form, ui, ability, (topic, "input"), (NameKind::Tag, "An input"), input);
            who(form, ui, "actor", "by", actor);
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Release { actor, input, ability, .. } => {
            ability_or(form, ui, ability, (topic, "input"), (NameKind::Tag, "An input"), input);
            who(form, ui, "actor", "by", actor);
        }
        Action::Confirm { actor, target, .. } | Action::Supply { actor, target, .. } => {
            who(form, ui, "actor", "for", actor);
            anyone(form, ui, (topic, "target"), "at", target);
        }
        Action::Send { actor, event, .. } => {
            form.at("event", |form| form.name(ui, NameKind::Tag, event));
            who(form, ui, "actor", "to", actor);
        }
        Action::Equip { actor, item } | Action::Unequip { actor, item } => {
            who(form, ui, "item", "item", item);
            who(form, ui, "actor", "for", actor);
        }
        Action::SetLevel { actor, ability, effect, level } => {
            ability_or(form, ui, ability, (topic, "effect"), (NameKind::Effect, "An effect"), effect);
            who(form, ui, "actor", "for", actor);
            form.inline(ui, (topic, "level"), "to", |form, ui| form.number(ui, level));
        }
        Action::HandOver { actor, item, to } => {
            who(form, ui, "item", "item", item);
            who(form, ui, "actor", "from", actor);
            who(form, ui, "to", "to", to);
        }
        Action::Steer { actor, heading } => {
            who(form, ui, "actor", "", actor);
            form.at("heading", |form| {
                Form::helped(form.switch(ui, "walks", heading, || 0.0), topic, "heading");
                if let Some(degrees) = heading {
                    form.number(ui, degrees);
                }
                ui.weak(if heading.is_some() { "degrees" } else { "(it stops)" });
            });
        }
        Action::Move { actor, to } | Action::Walk { actor, to } => {
            who(form, ui, "actor", "", actor);
            form.inline(ui, (topic, "to"), "to", |form, ui| form.two_numbers(ui, to));
        }
        Action::ExpectEvent { .. } => super::expect_event::show(form, ui, topic, action),
        Action::Expect { value, is, .. } => {
            let (mut formula, width) =
                (Some(value.clone()), (ui.available_size_before_wrap().x - 135.0).max(120.0));
            form.at("value", |form| form.optional_formula(ui, &mut formula, "dummy.Health", Some(width)));
            *value = formula.unwrap_or_else(|| Formula::new(""));
            form.inline(ui, (topic, "is"), "is", |form, ui| form.magnitude(ui, is));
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
