//! All effects, or all abilities, as rows of text cells; and the edits that typing or pasting in them makes.

mod abilities;
mod column;
mod effects;
mod entry;
pub mod tsv;

use std::cmp::Ordering;
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, AssetKind, Effect, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::fold;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Diagnostic, Formula};

pub use column::{Cell, Column};
pub use entry::Entry;

pub struct Row {
    pub file: Arc<AssetFile>,
    /// One for each column; `None` where it does not apply.
    pub cells: Vec<Option<Cell>>,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.cells[column].as_ref().map_or("", |cell| &cell.text)
    }

    /// The first error in a cell's field. The name's cell stands for the whole file.
    pub fn error<'a>(&self, checked: &'a Checked, column: usize) -> Option<&'a Diagnostic> {
        let field = &self.cells[column].as_ref()?.field;
        let mut problems = checked.in_file(self.file.path()).iter();
        problems.find(|problem| problem.is_error() && problem.field().starts_with(field))
    }
}

/// The name is always the first column.
#[derive(Default)]
pub struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

/// Some rows, in the order in which they are shown, and some neighbouring columns.
pub struct Block {
    pub rows: Vec<usize>,
    pub columns: std::ops::RangeInclusive<usize>,
}

/// An asset with what it inherits, ready to be read and written by column.
struct Record {
    asset: Asset,
    parent: Effect,
}

impl Record {
    fn of(checked: &Checked, file: &AssetFile) -> Option<Self> {
        let (asset, names) = (file.asset()?.clone(), checked.names());
        let parent = match &asset {
            Asset::Effect(effect) => effect.parent.as_ref().and_then(|parent| {
                names.resolved_effect(checked.project(), names.find(NameKind::Effect, parent).ok()?)
            }),
            _ => None,
        };
        Some(Self { asset, parent: parent.unwrap_or_default() })
    }

    fn read(&mut self, columns: &[Column]) -> Vec<Option<Cell>> {
        match &mut self.asset {
            Asset::Effect(own) => {
                let whole = own.inheriting(&self.parent);
                columns.iter().map(|column| effects::read(own, &whole, *column)).collect()
            }
            Asset::Ability(own) => columns.iter().map(|column| abilities::read(own, *column)).collect(),
            _ => vec![None; columns.len()],
        }
    }

    /// Gives the field that it wrote.
    fn write(&mut self, column: Column, text: &str) -> Result<FieldPath, String> {
        let cell = self.read(&[column]).pop().flatten();
        let cell = cell.ok_or("this asset has no such field; add it in the asset's editor first")?;
        match &mut self.asset {
            Asset::Effect(own) => effects::write(own, &self.parent, column, text)?,
            Asset::Ability(own) => abilities::write(own, column, text)?,
            _ => {}
        }
        Ok(cell.field)
    }
}

impl Sheet {
    /// `kind` is `Effect` or `Ability`.
    pub fn new(checked: &Checked, kind: AssetKind) -> Self {
        let mut files: Vec<_> = checked.project().files().filter(|file| file.kind() == kind).collect();
        files.sort_by_cached_key(|file| fold(file.name()));
        let (mut items, mut numbers) = (0, 0);
        for asset in files.iter().filter_map(|file| file.asset()) {
            match asset {
                Asset::Effect(effect) => items = items.max(effect.modifiers.as_ref().map_or(0, Vec::len)),
                Asset::Ability(ability) => {
                    items = items.max(ability.cost.len());
                    numbers = numbers.max(abilities::numbers(&mut ability.graph.clone()).len());
                }
                _ => {}
            }
        }
        let columns = if kind == AssetKind::Effect {
            effects::columns(items)
        } else {
            abilities::columns(items, numbers)
        };
        let row = |file: &Arc<AssetFile>| {
            let record = Record::of(checked, file);
            let mut cells = record.map_or_else(|| vec![None; columns.len()], |mut it| it.read(&columns));
            cells[0] = Some(Cell::new(file.name(), FieldPath::default()));
            Row { file: Arc::clone(file), cells }
        };
        Self { rows: files.into_iter().map(row).collect(), columns }
    }

    /// The rows that hold every word of the filter. Numbers sort by value, before text; blanks always come last.
    pub fn order(&self, filter: &str, column: usize, is_descending: bool) -> Vec<usize> {
        let filter = fold(filter);
        let passes = |row: &Row| {
            let holds = |word| row.cells.iter().flatten().any(|cell| fold(&cell.text).contains(word));
            filter.split_whitespace().all(|word| holds(word) || fold(row.file.folder()).contains(word))
        };
        let key = |(index, row): (usize, &Row)| {
            let text = row.text(column);
            (Formula::new(text).as_number().unwrap_or(f64::INFINITY), fold(text), index)
        };
        let mut keys: Vec<_> = self.rows.iter().enumerate().filter(|(_, row)| passes(row)).map(key).collect();
        keys.sort_by(|a, b| {
            let order: Ordering = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
            a.1.is_empty().cmp(&b.1.is_empty()).then(if is_descending { order.reverse() } else { order })
        });
        keys.into_iter().map(|(.., index)| index).collect()
    }

    /// As tab-separated text. With the names come the titles, so that it can be pasted back in any order.
    pub fn copy(&self, block: &Block) -> String {
        let columns = || block.columns.clone();
        let has_header = block.columns.contains(&0) && columns().count() > 1;
        let header = has_header.then(|| columns().map(|column| self.columns[column].title()).collect());
        let line = |row: &usize| columns().map(|column| self.rows[*row].text(column).to_owned()).collect();
        tsv::write(&header.into_iter().chain(block.rows.iter().map(line)).collect::<Vec<_>>())
    }
}
