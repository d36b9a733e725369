//! A step's fields, drawn as they are declared, so that a new kind of step needs nothing here.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    ActorSet, Asset, CooldownChange, Cooldowns, FieldOptions, Line, LinkPlace, NameKind, Party, Step,
    StepField, TURN_CLOCK,
};
use gasworks_schemas::formula::{Place, Scope, word};
use gasworks_schemas::graph::{Field, title};
use gasworks_schemas::path::FieldPath;

use super::choices::{ANY_SOURCE, COOLDOWN_CHANGES, COOLDOWNS, SIDES};

use super::step_menu::{has_own_effect, help_topic};
use super::{clocks, query};
use crate::describe::step_summary::context_words;
use crate::describe::units::{Unit, Units};
use crate::ui::theme::{bold, palette};
use crate::ui::widgets::Form;

/// Those that a field can take here.
fn parties(scope: &Scope, options: &FieldOptions) -> Vec<(Party, &'static str)> {
    let all = [
        (Party::Target, "target", true),
        (Party::Source, if scope.place == Place::Do { "caster" } else { "source" }, true),
        (Party::Other, "other", scope.nesting.has_other),
        (Party::Maker, "maker", true),
        (Party::Aim, "aim", options.takes_aim),
    ];
    all.into_iter().filter(|(.., is_valid)| *is_valid).map(|(party, word, _)| (party, word)).collect()
}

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
    let mut variations = Vec::from_iter(Variation::of_unit(form, step));
    variations.extend(Variation::of(step, form.scope.place));
    let step_form = StepForm { topic: help_topic(form, &format!("Step.{keyword}")), locals, variations };
    let was_narrowed = narrows_cooldowns(step);
    let mut below = Vec::new();
    let mut declared = None;
    ui.horizontal_wrapped(|ui| {
        Form::helped(
            ui.label(bold(title(keyword)).color(palette(ui).accent)),
            &help_topic(form, "Step"),
            keyword,
        );
        let is_open = folded.is_empty() || form.disclosure(ui, &folded, starts_open);
        let mut hidden = Vec::new();
        for field in step.fields_with_options() {
            if let Field::Declaration(name) = &field.value {
                declared = Some(name.to_string());
            }
            match step_form.options(&field).map(|options| options.line) {
                Some(Line::First) => step_form.field(form, ui, field),
                Some(Line::Folded) if !is_open => hidden.push(field),
                Some(Line::Below | Line::Folded) => below.push(field),
                None => {}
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
    // An ability or a tag takes the place of the choice.
    if !was_narrowed
        && narrows_cooldowns(step)
        && let Step::ChangeCooldown { which, .. } = step
    {
        *which = Cooldowns::All;
    }
}

fn narrows_cooldowns(step: &Step) -> bool {
    matches!(step, Step::ChangeCooldown { ability, tags, .. } if ability.is_some() || !tags.is_empty())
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

/// How one field's look depends on the value of another, or on the place.
enum Variation {
    Hidden,
    OnFirstLine,
    Label(&'static str),
    Unset(&'static str),
}

impl Variation {
    /// A time is in the unit of the timer that it changes.
    fn of_unit(form: &Form<'_>, step: &Step) -> Option<(&'static str, Self)> {
        if !matches!(step, Step::Extend { .. } | Step::ChangeCooldown { .. } | Step::Apply { .. }) {
            return None;
        }
        let (project, names) = (form.document.project(), form.names());
        let index = |kind| names.find(kind, form.file.name()).ok();
        let (effect, ability) = match (form.file.asset()?, step) {
            (Asset::Effect(_), Step::Extend { .. }) => {
                (names.resolved_effect(project, index(NameKind::Effect)?), None)
            }
            (Asset::Ability(_), Step::ChangeCooldown { .. }) => {
                (None, names.ability(project, index(NameKind::Ability)?))
            }
            _ => (None, None),
        };
        let units = Units { project, names, effect: effect.as_ref(), ability: ability.as_deref() };
        let by = |unit| match unit {
            Unit::Seconds => Self::Label("by seconds"),
            Unit::Turns => Self::Label("by turns"),
            Unit::Either => Self::Label("by seconds or turns"),
        };
        match step {
            Step::Extend { effect, tags, .. } => {
                Some(("seconds", by(units.of_effects(effect.as_deref(), tags))))
            }
            Step::ChangeCooldown { ability, tags, which, .. } => {
                Some(("amount", by(units.of_cooldowns(ability.as_deref(), tags, *which))))
            }
            Step::Apply { effect, .. } if units.of_effect(effect) == Unit::Turns => {
                Some(("duration", Self::Label("lasting, in turns")))
            }
            _ => None,
        }
    }

    /// Each with its field's name.
    fn of(step: &Step, place: Place) -> Vec<(&'static str, Self)> {
        match step {
            Step::Extend { tags, .. } if tags.is_empty() && has_own_effect(place) => {
                vec![("effect", Self::Unset("this effect"))]
            }
            Step::Apply { until_ended: false, .. } if place == Place::OnExecute => {
                vec![("until_ended", Self::Hidden)]
            }
            Step::Each { of: ActorSet::Everyone | ActorSet::Reached(_), .. } => vec![("on", Self::Hidden)],
            Step::Launch { .. } => {
                vec![("lifetime", Self::Label("lifetime")), ("side", Self::Label("to hit"))]
            }
            Step::Spawn { .. } => vec![("effects", Self::Label("with the effects"))],
            Step::Link { .. } => {
                vec![("to", Self::Label("gains")), ("add", Self::Label("its number rises by"))]
            }
            Step::Unlink { .. } => vec![("to", Self::Label("loses"))],
            Step::ChangeCooldown { which, change, .. } => {
                let mut all = match (narrows_cooldowns(step), which) {
                    (true, Cooldowns::All) => vec![("which", Self::Hidden)],
                    (true, Cooldowns::This) => Vec::new(),
                    (false, _) => vec![
                        ("which", Self::OnFirstLine),
                        ("which", Self::Label("of")),
                        ("ability", Self::Label("or only of")),
                        ("ability", Self::Unset("an ability")),
                    ],
                };
                all.extend(match change {
                    CooldownChange::Reset => Some(("amount", Self::Hidden)),
                    CooldownChange::SpeedUp => Some(("amount", Self::Label("by a factor of"))),
                    _ => None,
                });
                all
            }
            _ => Vec::new(),
        }
    }
}

struct StepForm<'a> {
    /// Where the help of its fields is found.
    topic: String,
    locals: Locals<'a>,
    variations: Vec<(&'static str, Variation)>,
}

impl StepForm<'_> {
    /// `None` for a field that is hidden.
    fn options(&self, field: &StepField<'_>) -> Option<FieldOptions> {
        let mut options = *field.options;
        for (_, variation) in self.variations.iter().filter(|(name, _)| *name == field.name) {
            match variation {
                Variation::Hidden => return None,
                Variation::OnFirstLine => options.line = Line::First,
                Variation::Label(label) => options.label = label,
                Variation::Unset(unset) => options.unset = unset,
            }
        }
        Some(options)
    }

    fn field(&self, form: &mut Form<'_>, ui: &mut Ui, field: StepField<'_>) {
        let Some(options) = self.options(&field) else { return };
        let StepField { name, value, .. } = field;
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
            Field::Steps(_) | Field::Ways(_) => {}
            Field::Flag(flag) => form.check_box(ui, help, label, flag),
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
            Field::OptionalName(NameKind::Clock, clock) => {
                clocks::picker(form, ui, clock, Unit::Turns, Some(TURN_CLOCK))
            }
            Field::OptionalName(kind, name) => form.optional_name(ui, kind, name, options.unset),
            Field::Tags(tags) => form.names_list(ui, NameKind::Tag, tags),
            Field::Declaration(name) => self.declaration(form, ui, name),
            Field::Variable(name) => form.one_of(ui, name, self.locals.settable),
            Field::Text(text) => form.text(ui, text, options.unset, 180.0),
            Field::Party(party) => {
                form.choice(ui, &help_topic(form, "Party"), party, &parties(&form.scope, options), 0.0)
            }
            Field::OptionalParty(party) => form.optional_choice(
                ui,
                &help_topic(form, "Party"),
                party,
                options.unset,
                &parties(&form.scope, options),
            ),
            Field::OptionalSource(party) => form.optional_choice(
                ui,
                &help_topic(form, "Party"),
                party,
                ANY_SOURCE,
                &parties(&form.scope, options),
            ),
            Field::Op(op) => form.op(ui, op),
            Field::CooldownChange(change) => {
                form.choice(ui, "CooldownChange", change, &COOLDOWN_CHANGES, 0.0)
            }
            Field::Cooldowns(which) => form.choice(ui, "Cooldowns", which, &COOLDOWNS, 0.0),
            Field::Side(side) => form.choice(ui, &help_topic(form, "Side"), side, &SIDES, 0.0),
            Field::Names(kind, names) => form.names_list(ui, kind, names),
            Field::ActorSet(set) => actor_set(form, ui, set),
            Field::LinkPlace(place) => {
                let places = [
                    (LinkPlace::Back, "back"),
                    (LinkPlace::Front, "front"),
                    (LinkPlace::Random, "random place"),
                ];
                form.choice(ui, "LinkPlace", place, &places, 0.0)
            }
            // These are drawn with their labels.
            Field::Steps(_)
            | Field::Ways(_)
            | Field::Flag(_)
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
            | Field::Start(_)
            | Field::Live(_)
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

fn actor_set(form: &mut Form<'_>, ui: &mut Ui, set: &mut ActorSet) {
    let sets = [
        (ActorSet::Everyone, "in the world"),
        (ActorSet::Spawned(String::new()), "spawned"),
        (ActorSet::Linked(String::new()), "in the link"),
        (ActorSet::Reached(String::new()), "reached by"),
    ];
    form.choice(ui, &help_topic(form, "ActorSet"), set, &sets, 0.0);
    if let Some((kind, name)) = set.subject() {
        form.at(0, |form| form.name(ui, kind, name));
    }
}
