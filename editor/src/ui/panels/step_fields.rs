//! A step's fields, drawn as they are declared, so that a new kind of step needs nothing here.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{CooldownChange, FieldOptions, Line, NameKind, Party, Step, StepField};
use gasworks_schemas::formula::word;
use gasworks_schemas::graph::Field;
use gasworks_schemas::path::FieldPath;

use super::modifiers::OPS;
use super::query;
use crate::analysis::step_summary::context_words;
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::Form;

const PARTIES: [(Party, &str); 3] =
    [(Party::Target, "target"), (Party::Source, "source"), (Party::Other, "other")];

const COOLDOWN_CHANGES: [(CooldownChange, &str); 4] = [
    (CooldownChange::Shorten, "shorten"),
    (CooldownChange::Lengthen, "lengthen"),
    (CooldownChange::SpeedUp, "speed up"),
    (CooldownChange::Reset, "reset"),
];

/// The named numbers around a step.
pub(super) struct Locals<'a> {
    /// How far a new name reaches.
    pub run: &'a FieldPath,
    /// The names that a step can set.
    pub settable: &'a [String],
}

/// Draws a step's keyword and its fields, but not the steps inside it.
pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, locals: Locals<'_>, step: &mut Step) {
    let keyword = step.keyword();
    let (folded, starts_open) = folded_fields(step);
    let step_form = StepForm { topic: format!("Step.{keyword}"), locals, variation: Variation::of(step) };
    let mut below = Vec::new();
    let mut declared = None;
    ui.horizontal_wrapped(|ui| {
        Form::helped(ui.label(bold(keyword).color(palette(ui).accent)), "Step", keyword);
        let is_open = folded.is_empty() || form.disclosure(ui, &folded, starts_open);
        let mut hidden = Vec::new();
        for field in step.fields_with_options() {
            if let Field::Declaration(name) = &field.value {
                declared = Some(name.to_string());
            }
            match field.options.line {
                Line::First => step_form.field(form, ui, field),
                Line::Folded if !is_open => hidden.push(field),
                Line::Below | Line::Folded => below.push(field),
            }
        }
        // Folding must not hide that a step passes context fields on.
        for field in hidden {
            if let Field::NumbersBy(NameKind::Context, context) = field.value
                && let Some(words) = context_words(context)
            {
                ui.weak(words);
            }
        }
    });
    let (blocks, inline): (Vec<_>, Vec<_>) = below.into_iter().partition(|field| is_block(&field.value));
    if !inline.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for field in inline {
                step_form.field(form, ui, field);
            }
        });
    }
    for field in blocks {
        step_form.field(form, ui, field);
    }
    if let Some(name) = declared {
        form.scope.declare(&name);
    }
}

/// The fields that fold away, and whether any of them is in use.
fn folded_fields(step: &mut Step) -> (Vec<&'static str>, bool) {
    let mut blank = step.blank();
    let mut names = Vec::new();
    let mut is_in_use = false;
    for (field, (_, blank)) in step.fields_with_options().zip(blank.fields()) {
        if field.options.line == Line::Folded {
            names.push(field.name);
            is_in_use |= field.value != blank;
        }
    }
    (names, is_in_use)
}

/// Whether a field takes whole lines.
fn is_block(field: &Field<'_>) -> bool {
    matches!(field, Field::Query(_) | Field::SortKey(_) | Field::Numbers(_) | Field::NumbersBy(..))
}

/// How one field's look depends on the value of another.
enum Variation {
    Hidden,
    Label(&'static str),
    Unset(&'static str),
}

impl Variation {
    /// Gives the field's name too.
    fn of(step: &Step) -> Option<(&'static str, Self)> {
        match step {
            Step::Extend { tags, .. } if tags.is_empty() => Some(("effect", Self::Unset("this effect"))),
            Step::ChangeCooldown { change: CooldownChange::Reset, .. } => Some(("amount", Self::Hidden)),
            Step::ChangeCooldown { change: CooldownChange::SpeedUp, .. } => {
                Some(("amount", Self::Label("by a factor of")))
            }
            _ => None,
        }
    }
}

struct StepForm<'a> {
    /// Where the help of its fields is found.
    topic: String,
    locals: Locals<'a>,
    variation: Option<(&'static str, Variation)>,
}

impl StepForm<'_> {
    fn field(&self, form: &mut Form<'_>, ui: &mut Ui, StepField { name, value, options }: StepField<'_>) {
        let mut options = *options;
        if let Some((varied, variation)) = &self.variation
            && *varied == name
        {
            match variation {
                Variation::Hidden => return,
                Variation::Label(label) => options.label = label,
                Variation::Unset(unset) => options.unset = unset,
            }
        }
        let outside = form.scope.nesting;
        form.scope.nesting = outside.inside(options.inside);
        self.labelled(form, ui, name, value, &options);
        form.scope.nesting = outside;
    }

    fn labelled(
        &self,
        form: &mut Form<'_>,
        ui: &mut Ui,
        name: &'static str,
        value: Field<'_>,
        options: &FieldOptions,
    ) {
        let help = (self.topic.as_str(), name);
        let label = options.label;
        match value {
            // The tree of steps draws these.
            Field::Steps(_) => {}
            Field::Flag(flag) => form.check_box(ui, help, label, flag),
            Field::OptionalSource(source) => {
                let switch =
                    form.at(name, |form| form.switch(ui, "only one source's", source, || Party::Source));
                Form::helped(switch, &self.topic, name);
                if let Some(party) = source {
                    self.labelled(form, ui, name, Field::Party(party), options);
                }
            }
            Field::Query(filter) => form.block(ui, help, label, |form, ui| query::show(form, ui, filter)),
            Field::SortKey(key) => {
                form.row(ui, help, label, |form, ui| form.optional_formula(ui, key, options.unset, None))
            }
            Field::Numbers(numbers) => form.at(name, |form| {
                form.list(ui, numbers, |form, ui, number| {
                    ui.horizontal_wrapped(|ui| form.magnitude(ui, number));
                });
                if form.add(ui, label).clicked() {
                    numbers.push(Formula::default());
                }
            }),
            Field::NumbersBy(NameKind::Context, context) => {
                // A new one starts by passing the field on, which is what it is mostly for.
                let passed_on = |field: &str| Formula::new(format!("context.{}", word(field)));
                form.at(name, |form| {
                    form.pairs(ui, NameKind::Context, context, label, passed_on, Form::magnitude)
                });
            }
            Field::NumbersBy(kind, pairs) => form.at(name, |form| form.formulas_by(ui, kind, pairs, label)),
            value if label.is_empty() => form.at(name, |form| self.control(form, ui, value, options)),
            value => form.inline(ui, help, label, |form, ui| self.control(form, ui, value, options)),
        }
    }

    fn control(&self, form: &mut Form<'_>, ui: &mut Ui, value: Field<'_>, options: &FieldOptions) {
        match value {
            Field::Number(formula) => form.magnitude(ui, formula),
            Field::Condition(formula) | Field::Expression(formula) => form.formula(ui, formula),
            Field::OptionalNumber(formula) => form.optional_formula(ui, formula, options.unset, Some(96.0)),
            // These are short, and a formula needs the rest of the line.
            Field::Name(kind @ (NameKind::Attribute | NameKind::Context), name) => {
                form.name_in(ui, 130.0, kind, name)
            }
            Field::Name(kind, name) => form.name(ui, kind, name),
            Field::OptionalName(kind, name) => form.optional_name(ui, kind, name, options.unset),
            Field::Tags(tags) => form.names_list(ui, NameKind::Tag, tags),
            Field::Declaration(name) => self.declaration(form, ui, name),
            Field::Variable(name) => form.one_of(ui, name, self.locals.settable),
            Field::Text(text) => form.text(ui, text, options.unset, 180.0),
            Field::Party(party) => {
                let parties = &PARTIES[..if form.scope.nesting.has_other { 3 } else { 2 }];
                form.choice(ui, "Party", party, parties, 0.0);
            }
            Field::Op(op) => form.choice(ui, "Op", op, &OPS, 0.0),
            Field::CooldownChange(change) => {
                form.choice(ui, "CooldownChange", change, &COOLDOWN_CHANGES, 0.0)
            }
            Field::Cooldowns(_)
            | Field::Side(_)
            | Field::Start(_)
            | Field::Live(_)
            | Field::Names(..)
            | Field::OptionalParty(_)
            | Field::ActorSet(_)
            | Field::LinkPlace(_)
            | Field::Ways(_) => {}
            // These are drawn with their labels.
            Field::Steps(_)
            | Field::Flag(_)
            | Field::OptionalSource(_)
            | Field::Query(_)
            | Field::SortKey(_)
            | Field::Numbers(_)
            | Field::NumbersBy(..) => {}
            // Only nodes have these.
            Field::Weights(_)
            | Field::Arguments(_)
            | Field::Inputs(_)
            | Field::Section(_)
            | Field::Whom(_)
            | Field::Count(_)
            | Field::Shape(_)
            | Field::Confirmation(_)
            | Field::Comparison(_) => {}
        }
    }

    fn declaration(&self, form: &mut Form<'_>, ui: &mut Ui, name: &mut String) {
        if form.scope.local(name).or(form.scope.var(name)).is_none() {
            let taken = [&form.scope.locals[..], &form.scope.vars].concat();
            form.local_name(ui, name, self.locals.run, &taken);
        } else if let Some(new) = form.declared_name(ui, name, 120.0) {
            // The name's uses are not this step's alone, so they keep it.
            *name = new;
        }
    }
}
