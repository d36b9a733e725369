//! An effect as a row. `whole` is the effect with all that it inherits.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Effect, Lifetime, Op};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::path::FieldPath;

use super::column::{Cell, Column, against, optional, required, split_unit};
use crate::describe::units::Unit;
use crate::describe::words::listed;
use crate::document::clocks::{fit_effect, keep_turns};

const OPS: [Op; 6] = [Op::Add, Op::Multiply, Op::Divide, Op::Compound, Op::AddFinal, Op::Override];

pub(super) fn columns(modifiers: usize) -> Vec<Column> {
    use Column::*;
    let modifiers = (0..modifiers).flat_map(|index| [Attribute(index), Op(index), Magnitude(index)]);
    let first = [Name, Duration, Period, Clock, Chance, StackLimit];
    first.into_iter().chain(modifiers).chain([Tags, Grants, Parent]).collect()
}

pub(super) fn read(own: &Effect, whole: &Effect, column: Column) -> Option<Cell> {
    let text = |formula: Option<&Formula>| formula.map(Formula::to_string).unwrap_or_default();
    let of = FieldPath::of;
    let (text, field, is_inherited) = match column {
        Column::Duration => {
            let text = match whole.duration.clone().unwrap_or_default() {
                Lifetime::Seconds(seconds) => seconds.to_string(),
                Lifetime::Turns(turns) => Unit::Turns.after(&turns.to_string()),
                other => format!("{other:?}"),
            };
            (text, of("duration"), own.duration != whole.duration)
        }
        Column::Period => {
            let every = whole.period.as_ref().and_then(Option::as_ref).map(|period| &period.every);
            if whole.is_instant() && every.is_none() {
                return None;
            }
            (text(every), of("period"), own.period != whole.period)
        }
        Column::Clock if whole.is_instant() => return None,
        Column::Clock => (whole.clock.clone().unwrap_or_default(), of("clock"), own.clock.is_none()),
        Column::Chance => (text(whole.chance.as_ref()), of("chance"), own.chance != whole.chance),
        Column::StackLimit => {
            (text(whole.stacking()?.limit.as_ref()), of("stacking").join("limit"), own.stacking.is_none())
        }
        Column::Attribute(index) | Column::Op(index) | Column::Magnitude(index) => {
            let modifier = whole.modifiers.as_ref()?.get(index)?;
            let (text, field) = match column {
                Column::Attribute(_) => (modifier.attribute.clone(), "attribute"),
                Column::Op(_) => (format!("{:?}", modifier.op), "op"),
                _ => (modifier.magnitude.to_string(), "magnitude"),
            };
            (text, of("modifiers").join(index).join(field), own.modifiers.is_none())
        }
        Column::Tags => (whole.tags.join(", "), of("tags"), own.tags.is_empty()),
        Column::Grants => (whole.grants.join(", "), of("grants"), own.grants.is_empty()),
        Column::Parent => (own.parent.clone()?, of("parent"), false),
        _ => return None,
    };
    Some(Cell { is_inherited: is_inherited && !text.is_empty(), text, field })
}

/// A child replaces a field whole, so it first takes a copy of what it inherits.
pub(super) fn write(
    own: &mut Effect,
    parent: &Effect,
    names: &Names,
    column: Column,
    text: &str,
) -> Result<(), String> {
    let whole = own.inheriting(parent);
    match column {
        Column::Duration if same_name(text, "Instant") => own.duration = Some(Lifetime::Instant),
        Column::Duration if same_name(text, "Infinite") => {
            own.duration = Some(Lifetime::Infinite);
            keep_turns(own, &whole, names);
        }
        Column::Duration => {
            // A bare number keeps the unit.
            let (length, unit) = split_unit(text);
            let counts_turns = unit.unwrap_or(Unit::of_effect(names, &whole)) == Unit::Turns;
            own.duration =
                optional(length).map(if counts_turns { Lifetime::Turns } else { Lifetime::Seconds });
            fit_effect(own, parent, names);
        }
        Column::Clock => own.clock = (!text.is_empty()).then(|| text.to_owned()),
        Column::Period => {
            own.period = optional(text).map(|every| {
                let mut period = whole.period.flatten().unwrap_or_default();
                period.every = every;
                Some(period)
            })
        }
        Column::Chance => own.chance = optional(text),
        Column::StackLimit => {
            own.stacking = whole.stacking;
            own.stacking.iter_mut().flatten().for_each(|stacking| stacking.limit = optional(text));
        }
        Column::Attribute(index) | Column::Op(index) | Column::Magnitude(index) => {
            let modifier = &mut own.modifiers.insert(whole.modifiers.unwrap_or_default())[index];
            match column {
                Column::Attribute(_) => modifier.attribute = text.to_owned(),
                Column::Op(_) => modifier.op = op(text)?,
                _ => modifier.magnitude = required(text)?,
            }
        }
        Column::Tags => (own.tags, own.without.tags) = against(&parent.tags, text),
        Column::Grants => (own.grants, own.without.grants) = against(&parent.grants, text),
        _ => {}
    }
    own.drop_defaults();
    Ok(())
}

pub(super) fn op(text: &str) -> Result<Op, String> {
    let names = OPS.map(|op| format!("{op:?}"));
    let found = names.iter().position(|name| same_name(name, text));
    found.map(|index| OPS[index]).ok_or_else(|| format!("no op `{text}`; write {}", listed(&names, "or")))
}
