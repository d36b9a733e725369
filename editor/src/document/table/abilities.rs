//! An ability as a row.

use gasworks_schemas::assets::{Ability, Cooldown};
use gasworks_schemas::path::FieldPath;

use super::column::{Cell, Column, against, optional, required, split_unit};
use crate::describe::units::Unit;
use crate::document::clocks::{count_turns, length_mut};

pub(super) fn columns(costs: usize) -> Vec<Column> {
    use Column::*;
    let costs = (0..costs).flat_map(|index| [Resource(index), Cost(index)]);
    let first = [Name, Cooldown, Clock, Charges, GlobalCooldown];
    first.into_iter().chain(costs).chain([Range, Tags, Grants, Parent]).collect()
}

/// `whole` has what it inherits.
pub(super) fn read(own: &Ability, whole: &Ability, column: Column) -> Option<Cell> {
    let is_own = match column {
        Column::Tags => !own.tags.is_empty(),
        Column::Grants => !own.grants.is_empty(),
        _ => own.parent.is_none() || replaced_field(column).is_none_or(|field| own.writes(field)),
    };
    let cell = cell(whole, column)?;
    Some(Cell { is_inherited: !is_own && !cell.text.is_empty(), ..cell })
}

/// The field that holds a column, if a child replaces it whole.
fn replaced_field(column: Column) -> Option<&'static str> {
    match column {
        Column::Cooldown | Column::Clock | Column::Charges => Some("cooldown"),
        Column::GlobalCooldown => Some("global_cooldown"),
        Column::Range => Some("range"),
        Column::Resource(_) | Column::Cost(_) => Some("cost"),
        _ => None,
    }
}

fn cell(ability: &Ability, column: Column) -> Option<Cell> {
    let of = FieldPath::of;
    Some(match column {
        Column::Cooldown => match &ability.cooldown {
            // The effect's duration is the cooldown.
            Some(cooldown) if cooldown.effect.is_some() => return None,
            Some(Cooldown { turns: Some(turns), .. }) => {
                Cell::new(Unit::Turns.after(&turns.to_string()), of("cooldown").join("turns"))
            }
            Some(cooldown) => Cell::new(&cooldown.seconds, of("cooldown").join("seconds")),
            None => Cell::new("", of("cooldown").join("seconds")),
        },
        Column::Clock => Cell::new(
            ability.cooldown.as_ref()?.clock.as_deref().unwrap_or_default(),
            of("cooldown").join("clock"),
        ),
        Column::Charges => Cell::new(&ability.cooldown.as_ref()?.charges, of("cooldown").join("charges")),
        Column::GlobalCooldown => {
            Cell::new(&ability.global_cooldown.as_ref()?.seconds, of("global_cooldown").join("seconds"))
        }
        Column::Resource(index) => {
            Cell::new(&ability.cost.get(index)?.attribute, of("cost").join(index).join("attribute"))
        }
        Column::Cost(index) => {
            Cell::new(&ability.cost.get(index)?.amount, of("cost").join(index).join("amount"))
        }
        Column::Range if ability.range.as_number() == Some(0.0) => Cell::new("", of("range")),
        Column::Range => Cell::new(&ability.range, of("range")),
        Column::Tags => Cell::new(ability.tags.join(", "), of("tags")),
        Column::Grants => Cell::new(ability.grants.join(", "), of("grants")),
        Column::Parent => Cell::new(ability.parent.as_ref()?, of("parent")),
        _ => return None,
    })
}

/// A child replaces a field whole, so it first takes a copy of what it inherits.
pub(super) fn write(
    ability: &mut Ability,
    parent: &Ability,
    column: Column,
    text: &str,
) -> Result<(), String> {
    let whole = ability.inheriting(parent);
    match replaced_field(column) {
        Some("cooldown") => ability.cooldown = whole.cooldown,
        Some("global_cooldown") => ability.global_cooldown = whole.global_cooldown,
        Some("cost") => ability.cost = whole.cost,
        _ => {}
    }
    match (column, &mut ability.cooldown, &mut ability.global_cooldown) {
        (Column::Cooldown, cooldown, _) => match split_unit(text) {
            ("", _) => *cooldown = None,
            (length, unit) => {
                let cooldown = cooldown.get_or_insert_default();
                // A bare number keeps the unit.
                count_turns(cooldown, unit.map_or(cooldown.turns.is_some(), |unit| unit == Unit::Turns));
                *length_mut(cooldown) = required(length)?;
            }
        },
        (Column::Clock, Some(cooldown), _) => cooldown.clock = (!text.is_empty()).then(|| text.to_owned()),
        (Column::Charges, Some(cooldown), _) => cooldown.charges = optional(text).unwrap_or(1.0.into()),
        (Column::GlobalCooldown, _, Some(global)) => global.seconds = required(text)?,
        (Column::Resource(index), ..) => ability.cost[index].attribute = text.to_owned(),
        (Column::Cost(index), ..) => ability.cost[index].amount = required(text)?,
        (Column::Range, ..) => {
            ability.range = optional(text).unwrap_or_default();
            // An empty cell takes the parent's again, and a 0 lifts the parent's limit.
            ability.cleared.remove("range");
            let is_lifted =
                ability.parent.is_some() && !text.is_empty() && ability.range.as_number() == Some(0.0);
            ability.cleared.extend(is_lifted.then_some("range"));
        }
        (Column::Tags, ..) => (ability.tags, ability.without.tags) = against(&parent.tags, text),
        (Column::Grants, ..) => (ability.grants, ability.without.grants) = against(&parent.grants, text),
        _ => {}
    }
    Ok(())
}
