//! A list of steps.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{NameKind, Party, Step};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::path::FieldPath;

use super::modifiers::{OPS, likely_attribute};
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::Form;

const PARTIES: [(Party, &str); 3] =
    [(Party::Target, "target"), (Party::Source, "source"), (Party::Other, "remover")];

/// One run of steps, whose `Let` names last to its end.
pub(super) fn run(form: &mut Form<'_>, ui: &mut Ui, place: Place, steps: &mut Vec<Step>) {
    let run = form.path().clone();
    form.within(Scope::new(place), |form| list(form, ui, &run, steps));
}

fn list(form: &mut Form<'_>, ui: &mut Ui, run: &FieldPath, steps: &mut Vec<Step>) {
    form.list(ui, steps, |form, ui, step| show(form, ui, run, step));
    let applies =
        |step: &Step| !(matches!(step, Step::RemoveSelf { .. }) && form.scope.place == Place::OnExecute);
    let blanks = || Step::blanks().into_iter().filter(applies).map(|step| (step.keyword(), step)).collect();
    let Some(mut step) = form.add_one_of(ui, "Step", "Step", blanks) else { return };
    match &mut step {
        Step::Modify { attribute, .. } => *attribute = likely_attribute(form.names()),
        Step::Set { name, .. } => name.clone_from(form.scope.locals.last().unwrap_or(&String::new())),
        Step::Let { name, .. } if form.scope.local(name).is_some() => {
            *name += &(form.scope.locals.len() + 1).to_string()
        }
        _ => {}
    }
    steps.push(step);
}

fn party(form: &mut Form<'_>, ui: &mut Ui, field: (&str, &'static str), party: &mut Party) {
    let options = &PARTIES[..if form.scope.place == Place::Encounter { 3 } else { 2 }];
    form.inline(ui, field, field.1, |form, ui| form.choice(ui, "Party", party, options, 0.0));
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

fn show(form: &mut Form<'_>, ui: &mut Ui, run: &FieldPath, step: &mut Step) {
    let topic = &format!("Step.{}", step.keyword());
    let line = ui.horizontal_wrapped(|ui| {
        let (rarer, is_in_use): (&[&'static str], bool) = match step {
            Step::Modify { on, from, .. } | Step::Send { on, from, .. } => {
                (&["on", "from"], (*on, *from) != (Party::Target, Party::Source))
            }
            Step::Apply { on, from, level, stacks, caller, .. } => {
                let is_plain = (*on, *from) == (Party::Target, Party::Source)
                    && level.is_none()
                    && stacks.as_number() == Some(1.0)
                    && caller.is_empty();
                (&["on", "from", "level", "stacks", "caller"], !is_plain)
            }
            _ => (&[], true),
        };
        let shows_more = rarer.is_empty() || form.disclosure(ui, rarer, is_in_use);
        ui.add_space(if rarer.is_empty() { 4.0 } else { 0.0 });
        Form::helped(ui.label(bold(step.keyword()).color(palette(ui).accent)), "Step", step.keyword());
        first_line(form, ui, topic, run, step);
        shows_more
    });
    if line.inner {
        further_lines(form, ui, topic, run, step);
    }
}

fn first_line(form: &mut Form<'_>, ui: &mut Ui, topic: &str, run: &FieldPath, step: &mut Step) {
    let locals = form.scope.locals.clone();
    match step {
        Step::Let { name, value, .. } => {
            form.at("name", |form| form.local_name(ui, name, run, &locals));
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
            form.scope.declare(name);
        }
        Step::Set { name, value, .. } => {
            form.at("name", |form| form.one_of(ui, name, &locals));
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
        }
        Step::If { condition, .. } => form.at("condition", |form| form.formula(ui, condition)),
        Step::Modify { attribute, op, magnitude, .. } => {
            form.at("attribute", |form| form.name_in(ui, 130.0, NameKind::Attribute, attribute));
            form.at("op", |form| form.choice(ui, "Op", op, &OPS, 0.0));
            form.at("magnitude", |form| form.magnitude(ui, magnitude));
        }
        Step::SetContext { field, value, .. } => {
            form.at("field", |form| form.name_in(ui, 130.0, NameKind::Context, field));
            form.inline(ui, (topic, "value"), "=", |form, ui| form.formula(ui, value));
        }
        Step::Apply { effect, .. } => form.at("effect", |form| form.name(ui, NameKind::Effect, effect)),
        Step::Remove { effect, tags, .. } => {
            form.at("effect", |form| form.optional_name(ui, NameKind::Effect, effect, "any effect"));
            form.inline(ui, (topic, "tags"), "tagged", |form, ui| form.names_list(ui, NameKind::Tag, tags));
        }
        Step::RemoveSelf { stacks, .. } => optional(form, ui, (topic, "stacks"), "stacks", "all", stacks),
        Step::Send { event, magnitude, .. } => {
            form.at("event", |form| form.name(ui, NameKind::Tag, event));
            form.inline(ui, (topic, "magnitude"), "with", |form, ui| form.magnitude(ui, magnitude));
        }
        Step::Cue { cue, on, magnitude, .. } => {
            form.at("cue", |form| form.name(ui, NameKind::Tag, cue));
            party(form, ui, (topic, "on"), on);
            form.inline(ui, (topic, "magnitude"), "with", |form, ui| form.magnitude(ui, magnitude));
        }
        Step::Custom { name, .. } => {
            form.at("name", |form| form.text(ui, name, "the game's name for it", 180.0))
        }
        _ => {}
    }
}

fn further_lines(form: &mut Form<'_>, ui: &mut Ui, topic: &str, run: &FieldPath, step: &mut Step) {
    match step {
        Step::If { then, otherwise, .. } => {
            for (field, steps) in [("then", then), ("otherwise", otherwise)] {
                ui.indent(field, |ui| {
                    form.inline(ui, (topic, field), field, |form, ui| list(form, ui, run, steps))
                });
            }
        }
        Step::Modify { on, from, .. } | Step::Send { on, from, .. } => {
            ui.horizontal_wrapped(|ui| {
                [("on", on), ("from", from)].map(|(field, value)| party(form, ui, (topic, field), value))
            });
        }
        Step::Apply { on, from, level, stacks, caller, .. } => {
            ui.horizontal_wrapped(|ui| {
                [("on", on), ("from", from)]
                    .into_iter()
                    .for_each(|(field, value)| party(form, ui, (topic, field), value));
                optional(form, ui, (topic, "level"), "level", "the same", level);
                form.inline(ui, (topic, "stacks"), "stacks", |form, ui| form.magnitude(ui, stacks));
            });
            form.at("caller", |form| form.formulas_by(ui, NameKind::Tag, caller, "Caller value"));
        }
        Step::Remove { on, from, most, stacks, .. } => {
            ui.horizontal_wrapped(|ui| {
                party(form, ui, (topic, "on"), on);
                Form::helped(
                    form.at("from", |form| form.switch(ui, "only one source's", from, || Party::Source)),
                    topic,
                    "from",
                );
                from.iter_mut().for_each(|from| party(form, ui, (topic, "from"), from));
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
