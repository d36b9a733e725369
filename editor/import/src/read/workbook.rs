//! One sheet of an xlsx workbook.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;
use std::io::{Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use gasworks_schemas::formula::number_text;
use gasworks_schemas::names::same_name;

use super::{Cell, Format, Table, is_number};
use crate::limits::{self, CELLS, UNPACKED_BYTES};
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
    let merged = workbook.merge_cells_by_sheet_name(sheet).map_err(damaged)?;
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
    unmerge(&merged, &mut rows, &mut table)?;
    rows.into_iter().try_for_each(|(line, cells)| table.add_row(line, cells, None))?;
    Ok(table)
}

/// A merged cell is stored as its first one, and shows that value in each row and column that it covers.
fn unmerge(
    merged: &[Dimensions],
    rows: &mut BTreeMap<u32, Vec<Cell>>,
    table: &mut Table,
) -> Result<(), Problem> {
    // A row or a column with nothing of its own only makes a cell look larger.
    rows.retain(|_, cells| !cells.is_empty());
    rows.values_mut().for_each(|cells| cells.sort_by_key(|cell| cell.column));
    let columns: BTreeSet<u32> = rows.values().flatten().map(|cell| cell.column).collect();
    let (mut covered, mut copies, mut count) = (HashSet::new(), Vec::new(), 0);
    for Dimensions { start, end } in merged {
        let (top, left) = (start.0.saturating_add(1), start.1);
        let first = rows.get(&top).and_then(|cells| {
            cells.binary_search_by_key(&left, |cell| cell.column).ok().map(|index| &cells[index])
        });
        // Words that go across are a title, or head a group of columns.
        let goes_across = first.is_some_and(|cell| cell.number.is_some() || is_number(&cell.text));
        let lines = rows.range(top..=end.0.saturating_add(1)).map(|(line, _)| *line);
        let across =
            || [left].into_iter().chain(columns.range(left..=end.1).copied().filter(|at| *at != left));
        for (line, column) in lines.flat_map(|line| across().map(move |column| (line, column))) {
            count += 1;
            limits::at_most(CELLS, count, "merged cells", Place::line(top))?;
            if (line, column) != (top, left) && covered.insert((line, column)) {
                let mut copy = Vec::new();
                if let Some(first) = first.filter(|_| goes_across || column == left) {
                    table.admit(&mut copy, first.copied_to(line, column))?;
                }
                copies.push((line, copy));
            }
        }
    }
    // LibreOffice keeps what the covered cells held, unseen.
    rows.iter_mut().for_each(|(line, cells)| cells.retain(|cell| !covered.contains(&(*line, cell.column))));
    copies.into_iter().for_each(|(line, copy)| rows.entry(line).or_default().extend(copy));
    Ok(())
}
