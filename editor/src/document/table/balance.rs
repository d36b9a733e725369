//! The balance sheet as rows, which can be read and copied but not edited.

use std::sync::Arc;

use gasworks_runtime::{Error, Library, TemplateId};
use gasworks_schemas::path::FieldPath;

use super::{Cell, Column, Row, Sheet};
use crate::describe::balance::{Balance, Line};

impl Sheet {
    pub fn balance(library: &Library, actor: Option<TemplateId>) -> Result<Self, Error> {
        let balance = Balance::new(library, actor)?;
        let labels = [Column::Name, Column::Actor, Column::Item];
        let columns: Vec<Column> = labels.into_iter().chain((0..balance.ranks()).map(Column::Rank)).collect();
        let row = |line: &Line| {
            let text = |column: &Column| match column {
                Column::Actor => Some(line.actor.to_owned()),
                Column::Item => Some(line.item.to_owned()),
                Column::Rank(index) => Some(line.values.get(*index).copied()??.to_string()),
                _ => Some(format!("{}.{}", line.ability, line.number)),
            };
            let cells = columns.iter().map(|column| Some(Cell::new(text(column)?, FieldPath::default())));
            let file = Arc::clone(library.checked().project().file(line.file)?);
            Some(Row { file, cells: cells.collect(), is_default: false })
        };
        let rows = balance.lines.iter().filter_map(row).collect();
        Ok(Self { columns, rows, source: None })
    }
}
