//! An ability as a row.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Ability, Cooldown, Graph};
use gasworks_schemas::graph::Field;
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::FieldPath;

use super::column::{Cell, Column, optional, required, tag_list};

/// One huge graph must not give every ability thousands of columns.
const MOST_NUMBERS: usize = 32;

pub(super) fn columns(costs: usize, numbers: usize) -> Vec<Column> {
    use Column::*;
    let costs = (0..costs).flat_map(|index| [Resource(index), Cost(index)]);
    let numbers = (0..numbers).flat_map(|index| [Node(index), Value(index)]);
    let first = [Name, Cooldown, Charges, GlobalCooldown];
    first.into_iter().chain(costs).chain(numbers).chain([Tags, Grants]).collect()
}

/// The numbers in its nodes that no wire replaces, each with its `node.field` and its place.
pub(super) fn numbers(graph: &mut Graph) -> Vec<(String, FieldPath, &mut Formula)> {
    let mut found = Vec::new();
    for (index, (name, node)) in graph.nodes.iter_mut().enumerate() {
        for (key, field) in node.fields() {
            let at = FieldPath::of("graph").join("nodes").join(index).join(key);
            match field {
                Field::Number(value) | Field::OptionalNumber(Some(value)) | Field::Expression(value) => {
                    found.push((format!("{name}.{key}"), at, value))
                }
                Field::Weights(weights) => {
                    found.extend(weights.iter_mut().enumerate().map(|(index, value)| {
                        (format!("{name}.weight_{}", index + 1), at.join(index), value)
                    }))
                }
                Field::Arguments(arguments) => found.extend(
                    (arguments.iter_mut().enumerate())
                        .map(|(index, (pin, value))| (format!("{name}.{pin}"), at.join(index), value)),
                ),
                _ => {}
            }
        }
    }
    let is_wired = |pin: &str| graph.wires.iter().any(|(_, to)| same_name(to, pin));
    found.into_iter().filter(|(pin, ..)| !is_wired(pin)).take(MOST_NUMBERS).collect()
}

/// It changes nothing; a node only lends its fields mutably.
pub(super) fn read(ability: &mut Ability, column: Column) -> Option<Cell> {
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
        Column::Node(index) | Column::Value(index) => {
            let (pin, field, value) = numbers(&mut ability.graph).into_iter().nth(index)?;
            Cell::new(if column.is_label() { pin } else { value.to_string() }, field)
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
        (Column::Value(index), ..) => *numbers(&mut ability.graph)[index].2 = required(text)?,
        (Column::Tags, ..) => ability.tags = tag_list(text),
        (Column::Grants, ..) => ability.grants = tag_list(text),
        _ => {}
    }
    Ok(())
}
