//! Seconds need a running clock, and turns a stepped one.

use super::Report;
use crate::Formula;
use crate::assets::{Ability, BUILT_IN_CLOCKS, ClockOf, Effect, Lifetime, NameKind, Op, Settings};
use crate::formula::{BinaryOp, Math, Place, Read, Scope, Term, bind};
use crate::names::{Names, same_name};
use crate::path::FieldPath;

impl Report<'_> {
    pub(super) fn clocks(&mut self, settings: &Settings) {
        let field = |index: usize| FieldPath::of("clocks").join(index).join("name");
        self.unique("clock", settings.clocks.iter().map(|clock| &clock.name), field);
        for (index, clock) in settings.clocks.iter().enumerate() {
            if BUILT_IN_CLOCKS.iter().any(|own| same_name(own, &clock.name)) {
                self.error(
                    &field(index),
                    format!("the clock `{}` always exists", clock.name),
                    "remove it, or choose another name",
                );
            }
        }
        self.needs_clock(&FieldPath::of("default_clock"), settings.default_clock.as_ref(), false);
        let clock = self.names.default_clock();
        let rate = self
            .names
            .rate(clock)
            .and_then(|rate| bind(rate, &Scope::new(Place::Attribute), self.names).ok());
        if rate
            .and_then(|rate| value_under(&rate, &Effect::default(), self.names, MAX_DEPTH))
            .is_some_and(|rate| rate <= 0.0)
        {
            let message = format!(
                "`{}` has the rate 0 at its attributes' base values, so time stands still",
                self.names.name(NameKind::Clock, clock)
            );
            self.warning(
                &FieldPath::of("default_clock"),
                message,
                "give the attributes that its rate reads the base 1",
            );
        }
    }

    /// An unknown clock is reported where it is named.
    pub(super) fn needs_clock(&mut self, field: &FieldPath, clock: Option<&String>, counts_turns: bool) {
        let Some((name, Ok(index))) = clock.map(|name| (name, self.names.find(NameKind::Clock, name))) else {
            return;
        };
        match (self.names.is_stepped(index), counts_turns) {
            (true, false) => self.error(
                field,
                format!("`{name}` counts turns, and this needs seconds"),
                "choose a clock that has a `rate`",
            ),
            (false, true) => self.error(
                field,
                format!("`{name}` runs in seconds, and this needs turns"),
                "choose a clock that has no `rate`, such as `Turn`",
            ),
            _ => {}
        }
    }

    /// A child answers only for what it writes.
    pub(super) fn effect_clock(&mut self, written: &Effect, effect: &Effect) {
        let field = FieldPath::of(if written.clock.is_some() { "clock" } else { "duration" });
        let is_own = written.clock.is_some() || written.duration.is_some();
        let Some(duration) = effect.duration.as_ref().filter(|own| own.length().is_some()) else { return };
        if is_own {
            self.needs_clock(&field, effect.clock.as_ref(), matches!(duration, Lifetime::Turns(_)));
        }
        let clock = self.names.effect_clock(effect);
        if self.found.wants_warnings()
            && (is_own || written.modifiers.is_some() || !written.grants.is_empty())
            && effect.clock_of != Some(ClockOf::Source)
            && self.names.rate(clock).is_some_and(|rate| stops(effect, rate, self.names))
        {
            let message = format!(
                "this effect stops its own clock, `{}`, so it never runs out",
                self.names.name(NameKind::Clock, clock)
            );
            self.warning(&field, message, "give it the clock `World`");
        }
    }

    pub(super) fn ability_clocks(&mut self, ability: &Ability) {
        self.needs_clock(&FieldPath::of("clock"), ability.clock.as_ref(), false);
        let Some(cooldown) = &ability.cooldown else { return };
        let field = FieldPath::of("cooldown");
        if cooldown.turns.is_some() && cooldown.seconds != Formula::default() {
            self.error(
                &field.join("turns"),
                "a cooldown cannot have both turns and seconds",
                "remove one of them",
            );
        } else {
            self.needs_clock(&field.join("clock"), cooldown.clock.as_ref(), cooldown.turns.is_some());
        }
    }
}

/// How many derived values deep a rate is followed. They may read each other.
const MAX_DEPTH: u32 = 3;

/// Whether a rate comes to 0 or less under an effect, on an actor that has nothing else.
fn stops(effect: &Effect, rate: &Formula, names: &Names) -> bool {
    let Ok(rate) = bind(rate, &Scope::new(Place::Attribute), names) else { return false };
    let [with, without] =
        [effect, &Effect::default()].map(|effect| value_under(&rate, effect, names, MAX_DEPTH));
    with.is_some_and(|rate| rate <= 0.0) && without.is_none_or(|rate| rate > 0.0)
}

/// `None` for what only play can tell.
fn value_under(term: &Term, effect: &Effect, names: &Names, depth: u32) -> Option<f64> {
    let value = |term: &Term| value_under(term, effect, names, depth);
    Some(match term {
        Term::Number(number) => *number,
        Term::Read(_, Read::Current(attribute)) => attribute_under(*attribute, effect, names, depth)?,
        Term::Read(_, Read::Has(tag) | Read::Count(tag)) => {
            let below = *tag..names.tag_nodes()[*tag as usize].end;
            f64::from(
                effect
                    .grants
                    .iter()
                    .any(|own| names.find(NameKind::Tag, own).is_ok_and(|own| below.contains(&own))),
            )
        }
        Term::Not(inner) => f64::from(value(inner)? == 0.0),
        Term::If(terms) => value(&terms[if value(&terms[0])? == 0.0 { 2 } else { 1 }])?,
        Term::Binary(BinaryOp::Multiply, left, right) => match (value(left), value(right)) {
            (Some(0.0), _) | (_, Some(0.0)) => 0.0,
            (left, right) => left? * right?,
        },
        Term::Binary(BinaryOp::Divide, left, right) => value(left)? / value(right)?,
        Term::Binary(BinaryOp::Add, left, right) => value(left)? + value(right)?,
        Term::Binary(BinaryOp::Subtract, left, right) => value(left)? - value(right)?,
        Term::Math(math @ (Math::Min | Math::Max), terms) => {
            let choose = if *math == Math::Min { f64::min } else { f64::max };
            terms.iter().map(value).reduce(|a, b| Some(choose(a?, b?)))??
        }
        _ => return None,
    })
}

fn attribute_under(attribute: u32, effect: &Effect, names: &Names, depth: u32) -> Option<f64> {
    let definition = &names.attribute(attribute).definition;
    let mut value = definition.derived.as_ref().map_or(Some(definition.base), |formula| {
        let term = bind(formula, &Scope::new(Place::Attribute), names).ok()?;
        value_under(&term, effect, names, depth.checked_sub(1)?)
    });
    for modifier in effect.modifiers.iter().flatten().filter(|modifier| effect.is_lasting(modifier)) {
        if names.find(NameKind::Attribute, &modifier.attribute).ok() == Some(attribute) {
            let magnitude = modifier.magnitude.as_number()?;
            value = match modifier.op {
                Op::Override => Some(magnitude),
                Op::Add | Op::AddFinal => value.map(|value| value + magnitude),
                Op::Multiply | Op::Compound => value.map(|value| value * magnitude),
                Op::Divide => value.map(|value| value / magnitude),
            };
        }
    }
    Some(value?.max(definition.min.as_ref().map_or(Some(f64::MIN), Formula::as_number)?))
}
