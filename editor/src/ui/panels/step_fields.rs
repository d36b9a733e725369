//! The fields of one step.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{CooldownChange, NameKind, Pairs, Party, Step};
use gasworks_schemas::formula::word;
use gasworks_schemas::path::FieldPath;

use super::modifiers::OPS;
use super::query;
use crate::analysis::step_summary::context_words;
use crate::ui::widgets::Form;

const PARTIES: [(Party, &str); 3] =
    [(Party::Target, "target"), (Party::Source, "source"), (Party::Other, "other")];

const COOLDOWN_CHANGES: [(CooldownChange, &str); 4] = [
    (CooldownChange::Shorten, "shorten"),
    (CooldownChange::Lengthen, "lengthen"),
    (CooldownChange::SpeedUp, "speed up"),
    (CooldownChange::Reset, "reset"),
];

fn party(form: &mut Form<'_>, ui: &mut Ui, field: (&str, &'static str), party: &mut Party) {
    let options = &PARTIES[..if form.scope.has_other { 3 } else { 2 }];
    form.inline(ui, field, field.1, |form, ui| form.choice(ui, "Party", party, options, 0.0));
}

fn only_from(form: &mut Form<'_>, ui: &mut Ui, topic: &str, from: &mut Option<Party>) {
    let switch = form.at("from", |form| form.switch(ui, "only one source's", from, || Party::Source));
    Form::helped(switch, topic, "from");
    from.iter_mut().for_each(|from| party(form, ui, (topic, "from"), from));
}

fn optional(
    form: &mut Form<'_>,
    ui: &mut Ui,
    field: (&str, &'static str),
    word: &str,
    unset: &'static str,
    value: &mut Option<Formula>,
) {
    form.inline(ui, field, word, |form, ui| form.optional_formula(ui, value, unset, Some(96.0)));
}

/// A new one starts by passing the field on, which is what it is mostly for.
fn context_fields(form: &mut Form<'_>, ui: &mut Ui, context: &mut Pairs<Formula>) {
    let passed_on = |field: &str| Formula::new(format!("context.{}", word(field)));
    form.at("context", |form| {
        form.pairs(ui, NameKind::Context, context, "Context field", passed_on, Form::magnitude)
    });
}

/// What a folded step must not hide.
pub(super) fn folded_note(ui: &mut Ui, step: &Step) {
    if let Step::Apply { context, .. } | Step::Send { context, .. } = step
        && let Some(words) = context_words(context)
    {
        ui.weak(words);
    }
}

/// The fields that fold away, and whether any of them is in use.
pub(super) fn rarer(step: &Step) -> (&'static [&'static str], bool) {
    match step {
        Step::Modify { on, from, passed_on, .. } => {
            (&["on", "from", "passed_on"], (*on, *from, *passed_on) != (Party::Target, Party::Source, false))
        }
        Step::Send { on, from, context, .. } => (
            &["on", "from", "context"],
            (*on, *from) != (Party::Target, Party::Source) || !context.is_empty(),
        ),
        Step::Apply { on, from, level, stacks, caller, context, .. } => {
            let is_plain = (*on, *from) == (Party::Target, Party::Source)
                && level.is_none()
                && stacks.as_number() == Some(1.0)
                && caller.is_empty()
                && context.is_empty();
            (&["on", "from", "level", "stacks", "caller", "context"], !is_plain)
        }
        Step::Extend { tags, on, from, .. } => {
            (&["tags", "on", "from"], !tags.is_empty() || *on != Party::Target || from.is_some())
        }
        Step::Nearby { filter, sort_by, .. } => {
            (&["filter", "sort_by"], !filter.is_empty() || sort_by.is_some())
        }
        _ => (&[], true),
    }
}

/// `run` is how far a `Let` reaches, and `settable` what a `Set` can change.
pub(super) fn first_line(
    form: &mut Form<'_>,
    ui: &mut Ui,
    topic: &str,
    run: &FieldPath,
    settable: &[String],
    step: &mut Step,
) {
    match step {
        Step::Let { name, value } => {
            let taken = [&form.scope.locals[..], &form.scope.vars].concat();
            form.at("name", |form| match form.scope.local(name).or(form.scope.var(name)) {
                // The name's uses are not this step's alone, so they keep it.
                Some(_) => form.declared_name(ui, name, 120.0).into_iter().for_each(|new| *name = new),
                None => form.local_name(ui, name, run, &taken),
            });
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
            form.scope.declare(name);
        }
        Step::Set { name, value } => {
            form.at("name", |form| form.one_of(ui, name, settable));
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
        }
        Step::If { condition, .. } => form.at("condition", |form| form.formula(ui, condition)),
        Step::Modify { attribute, op, magnitude, .. } => {
            form.at("attribute", |form| form.name_in(ui, 130.0, NameKind::Attribute, attribute));
            form.at("op", |form| form.choice(ui, "Op", op, &OPS, 0.0));
            form.at("magnitude", |form| form.magnitude(ui, magnitude));
        }
        Step::SetContext { field, value } => {
            form.at("field", |form| form.name_in(ui, 130.0, NameKind::Context, field));
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
        }
        Step::Apply { effect, .. } => form.at("effect", |form| form.name(ui, NameKind::Effect, effect)),
        Step::Remove { effect, tags, .. } => {
            form.at("effect", |form| form.optional_name(ui, NameKind::Effect, effect, "any effect"));
            form.inline(ui, (topic, "tags"), "tagged", |form, ui| form.names_list(ui, NameKind::Tag, tags));
        }
        Step::Extend { effect, tags, seconds, .. } => {
            let unset = if tags.is_empty() { "this effect" } else { "any effect" };
            form.at("effect", |form| form.optional_name(ui, NameKind::Effect, effect, unset));
            form.inline(ui, (topic, "seconds"), "by seconds", |form, ui| form.magnitude(ui, seconds));
        }
        Step::ChangeCooldown { change, amount, .. } => {
            form.at("change", |form| form.choice(ui, "CooldownChange", change, &COOLDOWN_CHANGES, 0.0));
            if *change != CooldownChange::Reset {
                let word = if *change == CooldownChange::SpeedUp { "by a factor of" } else { "by seconds" };
                form.inline(ui, (topic, "amount"), word, |form, ui| form.magnitude(ui, amount));
            }
        }
        Step::Nearby { around, radius, most, .. } => {
            party(form, ui, (topic, "around"), around);
            form.inline(ui, (topic, "radius"), "within", |form, ui| form.magnitude(ui, radius));
            form.inline(ui, (topic, "most"), "at most", |form, ui| {
                form.optional_formula(ui, most, "all", Some(56.0))
            });
        }
        Step::RemoveSelf { stacks } => optional(form, ui, (topic, "stacks"), "stacks", "all", stacks),
        Step::Send { event, magnitude, .. } => {
            form.at("event", |form| form.name(ui, NameKind::Tag, event));
            form.inline(ui, (topic, "magnitude"), "with", |form, ui| form.magnitude(ui, magnitude));
        }
        Step::Cue { cue, on, magnitude } => {
            form.at("cue", |form| form.name(ui, NameKind::Tag, cue));
            party(form, ui, (topic, "on"), on);
            form.inline(ui, (topic, "magnitude"), "with", |form, ui| form.magnitude(ui, magnitude));
        }
        Step::Custom { name, .. } => {
            form.at("name", |form| form.text(ui, name, "the game's name for it", 180.0))
        }
    }
}

pub(super) fn further_lines(form: &mut Form<'_>, ui: &mut Ui, topic: &str, step: &mut Step) {
    match step {
        Step::Nearby { filter, sort_by, .. } => {
            let mut scope = form.scope.clone();
            scope.has_other = true;
            form.within(scope, |form| {
                form.block(ui, (topic, "filter"), "Only one who", |form, ui| query::show(form, ui, filter));
                form.row(ui, (topic, "sort_by"), "Lowest first by", |form, ui| {
                    form.optional_formula(ui, sort_by, "distance", None)
                });
            });
        }
        Step::Extend { tags, on, from, .. } => {
            ui.horizontal_wrapped(|ui| {
                form.inline(ui, (topic, "tags"), "tagged", |form, ui| {
                    form.names_list(ui, NameKind::Tag, tags)
                });
                party(form, ui, (topic, "on"), on);
                only_from(form, ui, topic, from);
            });
        }
        Step::ChangeCooldown { ability, tags, on, .. } => {
            ui.horizontal_wrapped(|ui| {
                form.inline(ui, (topic, "ability"), "of", |form, ui| {
                    form.optional_name(ui, NameKind::Ability, ability, "any ability")
                });
                form.inline(ui, (topic, "tags"), "tagged", |form, ui| {
                    form.names_list(ui, NameKind::Tag, tags)
                });
                party(form, ui, (topic, "on"), on);
            });
        }
        Step::Modify { on, from, passed_on, .. } => {
            ui.horizontal_wrapped(|ui| {
                [("on", on), ("from", from)]
                    .into_iter()
                    .for_each(|(field, value)| party(form, ui, (topic, field), value));
                form.check_box(ui, (topic, "passed_on"), "passed on", passed_on);
            });
        }
        Step::Send { on, from, context, .. } => {
            ui.horizontal_wrapped(|ui| {
                [("on", on), ("from", from)].map(|(field, value)| party(form, ui, (topic, field), value))
            });
            context_fields(form, ui, context);
        }
        Step::Apply { on, from, level, stacks, caller, context, .. } => {
            ui.horizontal_wrapped(|ui| {
                [("on", on), ("from", from)]
                    .into_iter()
                    .for_each(|(field, value)| party(form, ui, (topic, field), value));
                optional(form, ui, (topic, "level"), "level", "the same", level);
                form.inline(ui, (topic, "stacks"), "stacks", |form, ui| form.magnitude(ui, stacks));
            });
            form.at("caller", |form| form.formulas_by(ui, NameKind::Tag, caller, "Caller value"));
            context_fields(form, ui, context);
        }
        Step::Remove { on, from, most, stacks, .. } => {
            ui.horizontal_wrapped(|ui| {
                party(form, ui, (topic, "on"), on);
                only_from(form, ui, topic, from);
                optional(form, ui, (topic, "most"), "at most", "all", most);
                optional(form, ui, (topic, "stacks"), "stacks of each", "all", stacks);
            });
        }
        Step::Custom { arguments, .. } => form.at("arguments", |form| {
            form.list(ui, arguments, |form, ui, argument| {
                drop(ui.horizontal_wrapped(|ui| form.magnitude(ui, argument)))
            });
            arguments.extend(form.add(ui, "Argument").clicked().then(Formula::default));
        }),
        _ => {}
    }
}
