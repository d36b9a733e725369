//! A table as people lay one out: titles, a header, and named rows below it.

use std::collections::{BTreeMap, HashSet};

use crate::Problem;
use crate::problem::Problems;
use crate::read::{Cell, Row, Table, is_number};

/// What heads a column of names. Unreal writes the first two.
pub const NAME_HEADINGS: &[&str] = &["---", "name", "rowname"];
pub const DESCRIPTION_HEADINGS: &[&str] = &["devcomment", "description", "comment"];

/// The rows, with their indices, that are near enough to the top to be the header.
pub fn top_rows(table: &Table) -> impl Iterator<Item = (usize, &Row)> + Clone {
    table.rows.iter().enumerate().take(50)
}

/// The first rows below one.
pub fn rows_below(table: &Table, row: usize) -> &[Row] {
    &table.rows[row + 1..table.rows.len().min(row + 51)]
}

/// Whether a row heads all of a typical row below it, as a title does not. Its corner may be empty.
pub fn is_wide(table: &Table, row: usize) -> bool {
    let end = |row: &Row| row.cells.last().map(|cell| cell.column);
    let mut below: Vec<&Row> = rows_below(table, row).iter().filter(|row| row.cells.len() > 1).collect();
    below.sort_by_key(|row| row.cells.len());
    let (own, typical) = (&table.rows[row], below.get(below.len().saturating_sub(1) / 2));
    typical.is_some_and(|typical| {
        let has_corner = own.cells[0].column <= typical.cells[0].column;
        own.cells.len() + usize::from(!has_corner) >= typical.cells.len()
            || (own.cells.len() > 2 && end(own) >= end(typical))
    })
}

/// The leftmost column of a header and the rows below it.
pub fn first_column(table: &Table, header: usize) -> u32 {
    let rows =
        rows_below(table, header).iter().filter(|row| row.cells.len() > 1).chain([&table.rows[header]]);
    rows.map(|row| row.cells[0].column).min().unwrap_or(0)
}

pub fn is_numeric(cell: &Cell) -> bool {
    cell.number.is_some() || is_number(&cell.text)
}

/// A row or a column: its name, and each of its values with the heading that crosses there.
pub struct Series<'a> {
    pub name: &'a Cell,
    pub values: Vec<(&'a Cell, &'a Cell)>,
}

impl<'a> Series<'a> {
    pub fn under(&self, heading: Option<&Cell>) -> Option<&'a Cell> {
        let column = heading?.column;
        self.values.iter().find(|(heading, _)| heading.column == column).map(|(_, value)| *value)
    }
}

/// The rows below a header. Whatever it leaves out, it reports.
pub struct Sheet<'a> {
    /// Without that of the names.
    pub headings: Vec<&'a Cell>,
    pub rows: Vec<Series<'a>>,
}

impl<'a> Sheet<'a> {
    /// `unused` is a column that is known to mean nothing.
    pub fn new(
        table: &'a Table,
        header: usize,
        names: u32,
        unused: Option<u32>,
        problems: &mut Problems,
    ) -> Self {
        for title in &table.rows[..header] {
            let message = format!("{} is above the header, and is left out", title.cells[0].quoted());
            problems.warn(title.place(), message, "if it is a title, all is well");
        }
        let (body, header) = (&table.rows[header + 1..], &table.rows[header]);
        let is_value = |cell: &&Cell| cell.column != names && Some(cell.column) != unused;
        let (mut rows, mut unheaded) = (Vec::new(), HashSet::new());
        for row in body {
            let Some(name) = row.get(names) else {
                let first = row.cells[0].quoted();
                let mut headed =
                    row.cells.iter().filter(is_value).filter(|cell| header.get(cell.column).is_some());
                // It may head a second table, whose rows would then be read by the first one's header.
                if headed.any(is_numeric) && body.last().is_some_and(|last| !std::ptr::eq(last, row)) {
                    problems.error(
                        row.place(),
                        format!("the row with {first} has no name"),
                        "name it, or remove it",
                    );
                } else {
                    let message = format!("the row with {first} has no name, and is left out");
                    problems.warn(row.place(), message, "name it, or remove it");
                }
                continue;
            };
            if name.text == NAME_HEADINGS[0]
                || header.get(names).is_some_and(|corner| corner.text == name.text)
            {
                problems.add(second_header(row, header));
                continue;
            }
            if let Some(flaw) = name.flaw {
                problems.error(name.place, format!("{} {flaw}", name.quoted()), "write it as plain text");
                continue;
            }
            let mut values = Vec::new();
            for cell in row.cells.iter().filter(is_value) {
                match header.get(cell.column) {
                    Some(heading) => values.push((heading, cell)),
                    // A separator inside a cell has shifted the rest of the row.
                    None if header.fields.is_some_and(|fields| cell.column >= fields) => {
                        let message =
                            format!("this row has more cells than the header, from {} on", cell.quoted());
                        problems.error(
                            cell.place,
                            message,
                            "put quotes round a cell that holds the separator, or head the column",
                        );
                        break;
                    }
                    None if unheaded.insert(cell.column) => {
                        let message =
                            format!("the column with {} has no heading, and is left out", cell.quoted());
                        problems.warn(cell.place, message, "give it a heading, or remove it");
                    }
                    None => {}
                }
            }
            rows.push(Series { name, values });
        }
        Self { headings: header.cells.iter().filter(is_value).collect(), rows }
    }

    /// Swaps rows and columns.
    pub fn turned(self) -> Self {
        let series = |name: &&'a Cell| (name.id(), Series { name, values: Vec::new() });
        let mut columns: BTreeMap<_, Series<'a>> = self.headings.iter().map(series).collect();
        for row in &self.rows {
            for (heading, value) in &row.values {
                columns.entry(heading.id()).and_modify(|column| column.values.push((row.name, value)));
            }
        }
        Self {
            headings: self.rows.iter().map(|row| row.name).collect(),
            rows: columns.into_values().collect(),
        }
    }

    /// Leaves out each series for which there is a reason to.
    pub fn leave_out(
        &mut self,
        problems: &mut Problems,
        reason: impl Fn(&Series<'a>) -> Option<&'static str>,
    ) {
        self.rows.retain(|series| {
            let Some(reason) = reason(series) else { return true };
            let message = format!("{} {reason}, and is left out", series.name.quoted());
            problems.warn(series.name.place, message, "correct it if it should be imported");
            false
        });
    }

    /// For a table with fixed columns: reports the others, and any that is there twice.
    pub fn expect_only(&self, known: &[Option<&Cell>], problems: &mut Problems) {
        for heading in &self.headings {
            let mut known = known.iter().flatten();
            if known.clone().any(|known| known.column == heading.column) {
                continue;
            }
            if known.any(|known| known.text.eq_ignore_ascii_case(&heading.text)) {
                problems.error(
                    heading.place,
                    format!("two columns are headed {}", heading.quoted()),
                    "remove one of them",
                );
            } else {
                let message = format!("the column {} is not known, and is left out", heading.quoted());
                problems.warn(heading.place, message, "check its spelling if it should be imported");
            }
        }
    }
}

fn second_header(row: &Row, header: &Row) -> Problem {
    let is_same = |(one, other): (&Cell, &Cell)| (one.column, &one.text) == (other.column, &other.text);
    if row.cells.len() == header.cells.len() && row.cells.iter().zip(&header.cells).all(is_same) {
        Problem::warning(row.place(), "this row repeats the header, and is left out", "remove it")
    } else {
        Problem::error(
            row.place(),
            "a second table starts here",
            "give each table a file or a sheet of its own",
        )
    }
}

pub fn is_total(name: &Cell) -> bool {
    // As a spreadsheet heads it, in English and in some other languages.
    name.is_any(&["total", "totals", "total:", "grandtotal", "sum", "average"])
        || name.is_any(&[
            "summe", "gesamt", "ergebnis", "somme", "totale", "totaal", "suma", "合计", "合計", "합계",
        ])
}
