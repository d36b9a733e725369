//! Rows of cells, whichever format they came in. Only cells that hold something are kept.

use gasworks_schemas::formula::number_text;

use super::text::tidied;
use crate::limits::{self, CELLS, UNPACKED_BYTES};
use crate::problem::Quoted;
use crate::{Decimal, Place, Problem};

#[derive(Clone, Debug)]
pub struct Cell {
    id: u32,
    pub column: u32,
    pub place: Place,
    /// Trimmed, and never empty.
    pub text: String,
    /// Where the format itself says that it is one.
    pub number: Option<f64>,
    /// Why it can be neither a name nor a number.
    pub flaw: Option<&'static str>,
}

impl Cell {
    pub fn new(column: u32, place: Place, text: &str) -> Self {
        let text = tidied(text).split_inclusive(';').map(unguarded).collect();
        Self { id: 0, column, place, text, number: None, flaw: None }
    }

    pub fn of_number(column: u32, place: Place, number: f64) -> Self {
        Self { number: Some(number), ..Self::new(column, place, &number_text(number)) }
    }

    pub fn copied_to(&self, line: u32, column: u32) -> Self {
        Self { column, place: Place { line: Some(line), column: Some(column) }, ..self.clone() }
    }

    pub fn flawed(self, flaw: &'static str) -> Self {
        Self { flaw: Some(flaw), ..self }
    }

    /// Tells it from the table's other cells, and orders it among them.
    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn quoted(&self) -> Quoted<'_> {
        Quoted(&self.text)
    }

    /// Whether it is one of these lower-case words, whatever its case and spacing.
    pub fn is_any(&self, words: &[&str]) -> bool {
        let letters =
            || self.text.bytes().filter(|byte| !b" _".contains(byte)).map(|byte| byte.to_ascii_lowercase());
        self.text.len() < 64 && words.iter().any(|word| letters().eq(word.bytes()))
    }
}

/// An export puts an apostrophe before what a spreadsheet would run as a formula, also after a semicolon.
fn unguarded(part: &str) -> &str {
    part.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@'])).unwrap_or(part)
}

#[derive(Debug)]
pub struct Row {
    pub line: u32,
    /// In order of column; never empty.
    pub cells: Vec<Cell>,
    /// In delimited text, the number of its fields, empty ones included.
    pub fields: Option<u32>,
}

impl Row {
    pub fn place(&self) -> Place {
        Place::line(self.line)
    }

    pub fn get(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }

    /// The cell that is the first of these words to be found.
    pub fn find(&self, words: &[&str]) -> Option<&Cell> {
        words.iter().find_map(|word| self.cells.iter().find(|cell| cell.is_any(&[word])))
    }
}

#[derive(Debug, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    /// The mark that the format implies, where a number such as `1.250` could be read both ways.
    pub usual_decimal: Option<Decimal>,
    cells: usize,
    bytes: usize,
}

impl Table {
    /// Adds a cell to a row that is being read, unless it is empty.
    pub fn admit(&mut self, row: &mut Vec<Cell>, cell: Cell) -> Result<(), Problem> {
        if cell.text.is_empty() {
            return Ok(());
        }
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + cell.text.len());
        limits::at_most(CELLS, self.cells, "cells", cell.place)?;
        // A workbook can repeat one long text in every cell.
        if self.bytes > UNPACKED_BYTES {
            return Err(limits::too_large("the text of the cells", UNPACKED_BYTES));
        }
        row.push(Cell { id: self.cells as u32, ..cell });
        Ok(())
    }

    pub fn add_row(&mut self, line: u32, mut cells: Vec<Cell>, fields: Option<u32>) -> Result<(), Problem> {
        cells.sort_by_key(|cell| cell.column);
        if let Some([_, twin]) = cells.array_windows().find(|[one, other]| one.column == other.column) {
            return Err(Problem::error(
                twin.place,
                "this row gives the same field twice",
                "remove one of them",
            ));
        }
        if !cells.is_empty() {
            cells.shrink_to_fit();
            self.rows.push(Row { line, cells, fields });
        }
        Ok(())
    }
}
