//! Each number in an ability's nodes as a row.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, Graph, Step};
use gasworks_schemas::graph::{Field, kind_title, title};
use gasworks_schemas::names::fold;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Formula};

use super::Row;
use super::column::{Cell, Column};

pub(super) const COLUMNS: [Column; 3] = [Column::Name, Column::Value, Column::Node];

pub(super) struct Number<'a> {
    /// `node.field`
    pin: String,
    node: String,
    is_default: bool,
    pub field: FieldPath,
    pub value: &'a mut Formula,
}

/// Those that no wire replaces.
pub(super) fn numbers(graph: &mut Graph) -> Vec<Number<'_>> {
    let wired: HashSet<String> = graph.wires.iter().map(|(_, to)| fold(to)).collect();
    let mut found = Vec::new();
    for (index, (name, node)) in graph.nodes.iter_mut().enumerate() {
        // A file leaves out the fields that hold their default.
        let (written, keyword) = (serde_json::to_value(&*node).unwrap_or_default(), node.keyword());
        let title = kind_title(node);
        for (key, field) in node.fields() {
            let at = FieldPath::of("graph").join("nodes").join(index).join(key);
            let is_default = written[keyword].get(key).is_none();
            let mut add = |pin: &str, field, value| {
                found.push(Number {
                    pin: format!("{name}.{pin}"),
                    node: title.clone(),
                    is_default,
                    field,
                    value,
                })
            };
            match field {
                Field::Number(value) | Field::OptionalNumber(Some(value)) | Field::Expression(value) => {
                    add(key, at, value)
                }
                Field::Weights(weights) => {
                    for (index, value) in weights.iter_mut().enumerate() {
                        add(&format!("weight_{}", index + 1), at.join(index), value);
                    }
                }
                Field::Arguments(arguments) => {
                    for (index, (pin, value)) in arguments.iter_mut().enumerate() {
                        add(pin, at.join(index), value);
                    }
                }
                Field::Steps(steps) => in_steps(steps, name, &at, &mut found),
                _ => {}
            }
        }
    }
    found.retain(|number| !wired.contains(&fold(&number.pin)));
    found
}

/// A step goes by its place, counted from 1, as in `zone.1.seconds`.
fn in_steps<'a>(steps: &'a mut [Step], within: &str, list: &FieldPath, found: &mut Vec<Number<'a>>) {
    for (index, step) in steps.iter_mut().enumerate() {
        let (written, keyword) = (serde_json::to_value(&*step).unwrap_or_default(), step.keyword());
        for (key, field) in step.fields() {
            let (pin, at) = (format!("{within}.{}.{key}", index + 1), list.join(index).join(key));
            let is_default = written[keyword].get(key).is_none();
            let number = |pin, field, value| Number { pin, node: title(keyword), is_default, field, value };
            match field {
                Field::Number(value) | Field::OptionalNumber(Some(value)) | Field::Expression(value) => {
                    found.push(number(pin, at, value))
                }
                Field::Steps(inner) => in_steps(inner, &pin, &at, found),
                Field::Ways(ways) => {
                    for (index, way) in ways.iter_mut().enumerate() {
                        let (pin, at) = (format!("{pin}.{}", index + 1), at.join(index));
                        found.push(number(format!("{pin}.weight"), at.join("weight"), &mut way.weight));
                        in_steps(&mut way.steps, &pin, &at.join("steps"), found);
                    }
                }
                _ => {}
            }
        }
    }
}

pub(super) fn rows(file: &Arc<AssetFile>) -> Vec<Row> {
    let Some(Asset::Ability(ability)) = file.asset() else { return Vec::new() };
    let row = |Number { pin, node, is_default, field, value }: Number<'_>| {
        let texts = [format!("{}.{pin}", file.name()), value.to_string(), node];
        let cells = texts.map(|text| Some(Cell::new(text, field.clone())));
        Row { file: Arc::clone(file), cells: cells.into(), is_default }
    };
    numbers(&mut ability.graph.clone()).into_iter().map(row).collect()
}
