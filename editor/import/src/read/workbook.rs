//! One sheet of an xlsx workbook.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use gasworks_schemas::formula::number_text;
use gasworks_schemas::names::same_name;

use super::{Cell, Format, Table};
use crate::limits::{self, UNPACKED_BYTES};
use crate::problem::{Quoted, excerpt};
use crate::{Choice, Options, Place, Problem};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &Options, format: &mut Format) -> Result<Table, Problem> {
    refuse_bombs(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<String> = worksheets.clone().map(|sheet| sheet.name.clone()).collect();
    let visible = worksheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
    let visible = visible.map(|sheet| sheet.name.clone()).collect();
    let sheet = match &options.sheet {
        Some(wanted) => {
            sheets.iter().find(|sheet| same_name(sheet.trim(), wanted.trim())).cloned().ok_or_else(|| {
                let message = format!("this workbook has no sheet {}", Quoted(wanted));
                Problem::error(Place::FILE, message, "choose a sheet").offering(choices(&sheets))
            })
        }
        None => only_sheet(&mut workbook, visible),
    };
    *format = Format::Workbook { sheets, sheet: sheet.clone().ok() };
    table(&mut workbook, &sheet?)
}

fn damaged(error: impl Display) -> Problem {
    let message = format!("this is not an xlsx workbook, or is damaged: {}", excerpt(&error.to_string()));
    Problem::error(Place::FILE, message, "save it again as .xlsx or as CSV")
}

fn choices(sheets: &[String]) -> impl Iterator<Item = Choice> {
    sheets.iter().take(32).cloned().map(Choice::Sheet)
}

/// Unpacks everything once, within the limit, since the sizes that an archive states can be false.
fn refuse_bombs(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut left, mut part) = (UNPACKED_BYTES, Vec::new());
    for index in 0..archive.len() {
        part.clear();
        archive
            .by_index(index)
            .map_err(damaged)?
            .take(left as u64 + 1)
            .read_to_end(&mut part)
            .map_err(damaged)?;
        left = left
            .checked_sub(part.len())
            .ok_or_else(|| limits::too_large("this workbook, unpacked,", UNPACKED_BYTES))?;
        if has_too_many_styles(&part) {
            return Err(Problem::error(
                Place::FILE,
                "this workbook has too many styles",
                "save the sheet as CSV",
            ));
        }
    }
    Ok(())
}

/// `calamine` builds every style in full, each with a copy of its font's name and its number format.
fn has_too_many_styles(part: &[u8]) -> bool {
    const STYLE_BYTES: usize = 512;
    let tags = || part.split(|byte| *byte == b'<');
    let is_list = |tag: &[u8]| tag[..tag.len().min(32)].windows(7).any(|word| word == b"cellXfs");
    tags().any(is_list)
        && tags().count().saturating_mul(STYLE_BYTES + tags().map(<[u8]>::len).max().unwrap_or(0))
            > 4 * UNPACKED_BYTES
}

/// The one sheet that holds anything.
fn only_sheet(workbook: &mut Workbook<'_>, mut sheets: Vec<String>) -> Result<String, Problem> {
    // Each look can unpack the whole of the limit again.
    if (2..=8).contains(&sheets.len()) {
        sheets.retain(|sheet| !is_empty(workbook, sheet));
    }
    match &sheets[..] {
        [] => Err(Problem::error(Place::FILE, "this workbook is empty", "choose another file")),
        [only] => Ok(only.clone()),
        _ => {
            let message = format!("this workbook has {} sheets", sheets.len());
            Err(Problem::error(Place::FILE, message, "choose the one to import").offering(choices(&sheets)))
        }
    }
}

fn is_empty(workbook: &mut Workbook<'_>, sheet: &str) -> bool {
    workbook.worksheet_cells_reader(sheet).is_ok_and(|mut reader| {
        std::iter::from_fn(|| reader.next_cell().transpose())
            .all(|cell| cell.is_ok_and(|cell| *cell.get_value() == DataRef::Empty))
    })
}

/// Cell by cell: a whole range would be as large as its farthest cell.
fn table(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Table, Problem> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut table, mut rows) = (Table::default(), BTreeMap::<u32, Vec<Cell>>::new());
    while let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let (line, column) = (found.pos.0.saturating_add(1), found.pos.1);
        let place = Place { line: Some(line), column: Some(column) };
        let text = |text: &str| Cell::new(column, place, text);
        let number = |number: f64| Cell::of_number(column, place, number);
        let flawed = |shown: &str, flaw| text(shown).flawed(flaw);
        let cell = match found.value {
            DataRef::Empty if found.formula.is_some() => flawed("=…", "is a formula with no saved result"),
            DataRef::Empty => continue,
            DataRef::Int(whole) => number(whole as f64),
            // Excel shows 15 digits, and what lies beyond them is the noise of its arithmetic.
            DataRef::Float(value) => number(format!("{value:.14e}").parse().unwrap_or(value)),
            DataRef::String(words) => text(&words),
            DataRef::SharedString(words) => text(words),
            DataRef::Bool(truth) => text(&truth.to_string()),
            DataRef::Error(error) => flawed(&error.to_string(), "is a formula's error"),
            DataRef::DateTime(date) => {
                flawed(&number_text(date.as_f64()), "is formatted as a date or a time")
            }
            DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => flawed(&date, "is a date or a time"),
        };
        table.admit(rows.entry(line).or_default(), cell)?;
    }
    rows.into_iter().try_for_each(|(line, cells)| table.add_row(line, cells, None))?;
    Ok(table)
}
