//! An ability as a row.

use gasworks_schemas::assets::{Ability, Cooldown};
use gasworks_schemas::path::FieldPath;

use super::column::{Cell, Column, optional, required, tag_list};

pub(super) fn columns(costs: usize) -> Vec<Column> {
    use Column::*;
    let costs = (0..costs).flat_map(|index| [Resource(index), Cost(index)]);
    let first = [Name, Cooldown, Charges, GlobalCooldown];
    first.into_iter().chain(costs).chain([Tags, Grants]).collect()
}

pub(super) fn read(ability: &Ability, column: Column) -> Option<Cell> {
    let of = FieldPath::of;
    Some(match column {
        Column::Cooldown => match &ability.cooldown {
            // The effect's duration is the cooldown.
            Some(cooldown) if cooldown.effect.is_some() => return None,
            Some(cooldown) => Cell::new(&cooldown.seconds, of("cooldown").join("seconds")),
            None => Cell::new("", of("cooldown").join("seconds")),
        },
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
        Column::Tags => Cell::new(ability.tags.join(", "), of("tags")),
        Column::Grants => Cell::new(ability.grants.join(", "), of("grants")),
        _ => return None,
    })
}

pub(super) fn write(ability: &mut Ability, column: Column, text: &str) -> Result<(), String> {
    match (column, &mut ability.cooldown, &mut ability.global_cooldown) {
        (Column::Cooldown, cooldown, _) => match optional(text) {
            Some(seconds) => cooldown.get_or_insert_with(Cooldown::default).seconds = seconds,
            None => *cooldown = None,
        },
        (Column::Charges, Some(cooldown), _) => cooldown.charges = optional(text).unwrap_or(1.0.into()),
        (Column::GlobalCooldown, _, Some(global)) => global.seconds = required(text)?,
        (Column::Resource(index), ..) => ability.cost[index].attribute = text.to_owned(),
        (Column::Cost(index), ..) => ability.cost[index].amount = required(text)?,
        (Column::Tags, ..) => ability.tags = tag_list(text),
        (Column::Grants, ..) => ability.grants = tag_list(text),
        _ => {}
    }
    Ok(())
}
