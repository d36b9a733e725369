//! Effects, abilities or the numbers in nodes, as rows of text cells; and the edits that typing or pasting makes.

mod abilities;
mod column;
mod effects;
mod entry;
mod nodes;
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

/// What a sheet has a row for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Listing {
    #[default]
    Effects,
    Abilities,
    /// Each number in an ability's nodes.
    Nodes,
}

pub struct Row {
    pub file: Arc<AssetFile>,
    /// One for each column; `None` where it does not apply.
    pub cells: Vec<Option<Cell>>,
    /// Whether it is a node's number that nobody has set.
    pub is_default: bool,
}

impl Row {
    pub fn name(&self) -> &str {
        self.text(0)
    }

    pub fn text(&self, column: usize) -> &str {
        self.cells[column].as_ref().map_or("", |cell| &cell.text)
    }

    /// The first error in a cell's field. The name's cell stands for the whole row.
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

    fn read(&self, columns: &[Column]) -> Vec<Option<Cell>> {
        match &self.asset {
            Asset::Effect(own) => {
                let whole = own.inheriting(&self.parent);
                columns.iter().map(|column| effects::read(own, &whole, *column)).collect()
            }
            Asset::Ability(own) => columns.iter().map(|column| abilities::read(own, *column)).collect(),
            _ => vec![None; columns.len()],
        }
    }

    /// Gives the field that it wrote. `shown` is the cell as the sheet has it.
    fn write(&mut self, column: Column, shown: Option<&Cell>, text: &str) -> Result<FieldPath, String> {
        if let (Column::Value, Some(cell), Asset::Ability(own)) = (column, shown, &mut self.asset)
            && let Some(number) = nodes::numbers(&mut own.graph).into_iter().find(|it| it.field == cell.field)
        {
            *number.value = column::required(text)?;
            return Ok(number.field);
        }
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
    pub fn new(checked: &Checked, listing: Listing) -> Self {
        let kind = if listing == Listing::Effects { AssetKind::Effect } else { AssetKind::Ability };
        let mut files: Vec<_> = checked.project().files().filter(|file| file.kind() == kind).collect();
        files.sort_by_cached_key(|file| fold(file.name()));
        let items = files.iter().map(|file| match file.asset() {
            Some(Asset::Effect(effect)) => effect.modifiers.as_ref().map_or(0, Vec::len),
            Some(Asset::Ability(ability)) => ability.cost.len(),
            _ => 0,
        });
        let items = items.max().unwrap_or(0);
        let columns = match listing {
            Listing::Effects => effects::columns(items),
            Listing::Abilities => abilities::columns(items),
            Listing::Nodes => {
                return Self {
                    columns: nodes::COLUMNS.into(),
                    rows: files.into_iter().flat_map(nodes::rows).collect(),
                };
            }
        };
        let row = |file: &Arc<AssetFile>| {
            let record = Record::of(checked, file);
            let mut cells = record.map_or_else(|| vec![None; columns.len()], |it| it.read(&columns));
            cells[0] = Some(Cell::new(file.name(), FieldPath::default()));
            Row { file: Arc::clone(file), cells, is_default: false }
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
