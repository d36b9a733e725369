//! Each number in an ability's nodes as a row.

use std::collections::HashSet;
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, Graph};
use gasworks_schemas::graph::Field;
use gasworks_schemas::names::fold;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Formula};

use super::Row;
use super::column::{Cell, Column};
use crate::analysis::nodes::title;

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
        let title = title(keyword);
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
                _ => {}
            }
        }
    }
    found.retain(|number| !wired.contains(&fold(&number.pin)));
    found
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
