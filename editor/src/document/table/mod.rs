//! Effects, abilities or the numbers in nodes, as rows of text cells; and the edits that typing or pasting makes.

mod abilities;
mod balance;
mod column;
mod effects;
mod entry;
mod nodes;
pub mod tsv;

use std::cmp::Ordering;
use std::sync::Arc;

use gasworks_schemas::assets::{Ability, Asset, AssetKind, Effect, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::{Names, fold};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Diagnostic, Formula};

use crate::describe::units::minds_clocks;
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

impl Listing {
    fn kind(self) -> AssetKind {
        if self == Self::Effects { AssetKind::Effect } else { AssetKind::Ability }
    }

    fn columns<'a>(self, files: impl Iterator<Item = &'a Arc<AssetFile>>) -> Vec<Column> {
        let mut has_clocks = false;
        let files = files.inspect(|file| has_clocks |= file.asset().is_some_and(minds_clocks));
        let items = files.map(|file| match file.asset() {
            Some(Asset::Effect(effect)) => effect.modifiers.as_ref().map_or(0, Vec::len),
            Some(Asset::Ability(ability)) => ability.cost.len(),
            _ => 0,
        });
        let mut columns = match self {
            Self::Effects => effects::columns(items.max().unwrap_or(0)),
            Self::Abilities => abilities::columns(items.max().unwrap_or(0)),
            Self::Nodes => return nodes::COLUMNS.into(),
        };
        columns.retain(|column| has_clocks || *column != Column::Clock);
        columns
    }

    fn rows(self, checked: &Checked, file: &Arc<AssetFile>, columns: &[Column]) -> Vec<Row> {
        if self == Self::Nodes {
            return Vec::from_iter(nodes::rows(file));
        }
        let mut cells =
            Record::of(checked, file).map_or_else(|| vec![None; columns.len()], |it| it.read(columns));
        cells[0] = Some(Cell::new(file.name(), FieldPath::default()));
        vec![Row { file: Arc::clone(file), cells, is_default: false }]
    }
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
    /// What it was made from.
    source: Option<(Checked, Listing)>,
}

/// Some rows, in the order in which they are shown, and some neighbouring columns.
pub struct Block {
    pub rows: Vec<usize>,
    pub columns: std::ops::RangeInclusive<usize>,
}

/// An asset with what it inherits, ready to be read and written by column.
struct Record {
    asset: Asset,
    /// Blank unless the asset is such a child.
    parent_effect: Effect,
    parent_ability: Ability,
}

impl Record {
    fn of(checked: &Checked, file: &AssetFile) -> Option<Self> {
        let (asset, names) = (file.asset()?.clone(), checked.names());
        let parent_effect = match &asset {
            Asset::Effect(effect) => effect.parent.as_ref().and_then(|parent| {
                names.resolved_effect(checked.project(), names.find(NameKind::Effect, parent).ok()?)
            }),
            _ => None,
        };
        let parent_ability = match &asset {
            Asset::Ability(ability) => ability.parent.as_ref().and_then(|parent| {
                Some(
                    names
                        .ability(checked.project(), names.find(NameKind::Ability, parent).ok()?)?
                        .into_owned(),
                )
            }),
            _ => None,
        };
        Some(Self {
            asset,
            parent_effect: parent_effect.unwrap_or_default(),
            parent_ability: parent_ability.unwrap_or_default(),
        })
    }

    fn read(&self, columns: &[Column]) -> Vec<Option<Cell>> {
        match &self.asset {
            Asset::Effect(own) => {
                let whole = own.inheriting(&self.parent_effect);
                columns.iter().map(|column| effects::read(own, &whole, *column)).collect()
            }
            Asset::Ability(own) => {
                let whole = own.inheriting(&self.parent_ability);
                columns.iter().map(|column| abilities::read(own, &whole, *column)).collect()
            }
            _ => vec![None; columns.len()],
        }
    }

    /// Gives the field that it wrote. `shown` is the cell as the sheet has it.
    fn write(
        &mut self,
        names: &Names,
        column: Column,
        shown: Option<&Cell>,
        text: &str,
    ) -> Result<FieldPath, String> {
        if let (Column::Value, Some(cell), Asset::Ability(own)) = (column, shown, &mut self.asset)
            && let Some(number) = nodes::numbers(&mut own.graph).into_iter().find(|it| it.field == cell.field)
        {
            *number.value = column::required(text)?;
            return Ok(number.field);
        }
        let cell = self.read(&[column]).pop().flatten();
        let cell = cell.ok_or("this asset has no such field; add it in the asset's editor first")?;
        match &mut self.asset {
            Asset::Effect(own) => effects::write(own, &self.parent_effect, names, column, text)?,
            Asset::Ability(own) => abilities::write(own, &self.parent_ability, column, text)?,
            _ => {}
        }
        // A change of unit moves a cooldown to another field.
        Ok(self.read(&[column]).pop().flatten().unwrap_or(cell).field)
    }
}

impl Sheet {
    pub fn new(checked: &Checked, listing: Listing) -> Self {
        let mut files: Vec<_> =
            checked.project().files().filter(|file| file.kind() == listing.kind()).collect();
        files.sort_by_cached_key(|file| fold(file.name()));
        let columns = listing.columns(files.iter().copied());
        let rows = files.into_iter().flat_map(|file| listing.rows(checked, file, &columns)).collect();
        Self { columns, rows, source: Some((checked.clone(), listing)) }
    }

    /// Reads again only the rows that an edit reaches. Says whether that was enough, and left every row in its place.
    pub fn follow(&mut self, checked: &Checked, listing: Listing) -> bool {
        let source = self.source.replace((checked.clone(), listing)).filter(|(_, old)| *old == listing);
        let Some(affected) = source.and_then(|(before, _)| before.affected_by(checked.project())) else {
            return false;
        };
        for file in affected.iter().filter(|file| file.kind() == listing.kind()) {
            let name = fold(file.name());
            let first = self.rows.partition_point(|row| fold(row.file.name()) < name);
            let namesakes = self.rows[first..].iter_mut().take_while(|row| fold(row.file.name()) == name);
            let old: Vec<&mut Row> = namesakes.filter(|row| row.file.path() == file.path()).collect();
            let new = listing.rows(checked, file, &self.columns);
            if !old.iter().map(|row| row.name()).eq(new.iter().map(Row::name)) {
                return false;
            }
            old.into_iter().zip(new).for_each(|(old, new)| *old = new);
        }
        listing.columns(self.rows.iter().map(|row| &row.file)) == self.columns
    }

    /// The rows that hold every word of the filter. Numbers and rank lists sort by their first value, before text;
    /// blanks always come last.
    pub fn order(&self, filter: &str, column: usize, is_descending: bool) -> Vec<usize> {
        let filter = fold(filter);
        let passes = |row: &Row| {
            let texts = row.cells.iter().flatten().map(|cell| cell.text.as_str()).chain([row.file.folder()]);
            filter.is_empty() || {
                let whole = fold(&texts.collect::<Vec<_>>().join("\n"));
                filter.split_whitespace().all(|word| whole.contains(word))
            }
        };
        let key = |(index, row): (usize, &Row)| {
            let text = row.text(column);
            let formula = Formula::new(column::split_unit(text).0);
            let value = formula.as_number().or_else(|| formula.as_ranks()?.first().copied());
            (value.unwrap_or(f64::INFINITY), fold(text), index)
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
