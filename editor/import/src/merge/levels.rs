//! Finds the levels of a curve table.

use super::sheet::{self, NAME_HEADINGS, is_numeric};
use crate::read::{Cell, Row, Table, is_number};
use crate::{Choice, Levels, Problem};

const CURVE_HEADINGS: &[&str] = &["curve", "curves", "curvename", "attribute", "stat", "row", "id", "key"];
const LEVEL_HEADINGS: &[&str] = &["level", "levels", "lvl", "lv", "rank", "time", "x"];

/// A row that could be the header.
pub struct Header<'a> {
    pub row: usize,
    /// The column of the names or the levels.
    pub keys: u32,
    corner: Option<&'a Cell>,
    fits_across: bool,
    fits_down: bool,
}

impl<'a> Header<'a> {
    fn new(table: &'a Table, index: usize, row: &'a Row) -> Option<Self> {
        let named = [NAME_HEADINGS, LEVEL_HEADINGS, CURVE_HEADINGS].map(|words| row.find(words));
        let with_keys = |keys: u32| {
            let corner = row.get(keys);
            let fits_across = are_mostly_levels(row.cells.iter().filter(|cell| cell.column != keys));
            let fits_down =
                are_mostly_levels(sheet::rows_below(table, index).iter().filter_map(|row| row.get(keys)))
                    && row.cells.iter().any(|cell| cell.column != keys);
            ((fits_across || fits_down) && !corner.is_some_and(is_numeric)).then_some(Self {
                row: index,
                keys,
                corner,
                fits_across,
                fits_down,
            })
        };
        let found = named.into_iter().flatten().map(|heading| heading.column);
        let candidates = found.chain([sheet::first_column(table, index)]).filter_map(with_keys);
        // Beside a `Level` column, names that are numbers only count the rows.
        let is_level_column = |header: &Self| {
            !header.fits_across && header.corner.is_some_and(|corner| corner.is_any(LEVEL_HEADINGS))
        };
        candidates.min_by_key(|header| !is_level_column(header))
    }

    /// Whether there are names beside the levels, as in a sheet of actors that have a level.
    pub fn has_other_names(&self, table: &Table) -> bool {
        let Some(first) = sheet::rows_below(table, self.row).first() else { return false };
        first.cells.iter().any(|cell| cell.column < self.keys && !is_numeric(cell)) && !self.fits_across
    }

    fn has_known_corner(&self) -> bool {
        self.corner.is_some_and(|corner| {
            [NAME_HEADINGS, CURVE_HEADINGS, LEVEL_HEADINGS].iter().any(|words| corner.is_any(words))
        })
    }

    pub fn levels(&self, table: &Table) -> Result<Levels, Problem> {
        let row = &table.rows[self.row];
        let ask = |message: String, hint: &str, choices: &[Levels]| {
            Err(Problem::error(row.place(), message, hint)
                .offering(choices.iter().copied().map(Choice::Levels)))
        };
        match self.corner {
            _ if !self.fits_across => Ok(Levels::Down),
            Some(corner) if corner.is_any(NAME_HEADINGS) => Ok(Levels::Across),
            _ if self.fits_down => ask(
                "both this row and the first column are numbers, so either could be the levels".to_owned(),
                "choose which way the levels go",
                &[Levels::Across, Levels::Down],
            ),
            // In a file that has lost its header, the first curve looks like one.
            Some(corner)
                if !self.has_known_corner()
                    && row.cells.iter().filter(|cell| cell.column != self.keys).all(is_numeric) =>
            {
                ask(
                    format!(
                        "the row {} could be the levels, or a curve in a table with no header",
                        corner.quoted()
                    ),
                    "head the names with `Name`, or confirm that this row is the levels",
                    &[Levels::Across],
                )
            }
            _ => Ok(Levels::Across),
        }
    }
}

/// The number in `5`, `Level 5` or `Lv.5`.
pub fn level_text(cell: &Cell) -> Option<&str> {
    if is_numeric(cell) {
        return Some(&cell.text);
    }
    let (word, rest) = cell.text.split_at(cell.text.find(|c: char| !c.is_ascii_alphabetic())?);
    let is_level = LEVEL_HEADINGS.iter().chain(&["l"]).any(|heading| word.eq_ignore_ascii_case(heading));
    Some(rest.trim_start_matches([' ', '.', '_'])).filter(|number| is_level && is_number(number))
}

fn are_mostly_levels<'a>(cells: impl Iterator<Item = &'a Cell>) -> bool {
    let (levels, all) = cells
        .take(100)
        .fold((0, 0), |(levels, all), cell| (levels + usize::from(level_text(cell).is_some()), all + 1));
    levels > 0 && 2 * levels >= all
}

pub fn header(table: &Table) -> Option<Header<'_>> {
    let candidates = sheet::top_rows(table).filter_map(|(index, row)| Header::new(table, index, row));
    // A wide row of words above a candidate is the header of some other kind of table.
    let words = sheet::top_rows(table)
        .find(|(index, row)| sheet::is_wide(table, *index) && !row.cells.iter().any(is_numeric));
    let doubt = |header: &Header<'_>| (!header.has_known_corner(), !sheet::is_wide(table, header.row));
    candidates
        .filter(|header| match doubt(header) {
            (true, true) => false,
            (true, false) => header.corner.is_none() || words.is_none_or(|(row, _)| row >= header.row),
            (false, _) => true,
        })
        .min_by_key(doubt)
}
