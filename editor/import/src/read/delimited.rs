//! CSV, with commas, semicolons, tabs or bars.

use super::{Cell, Table, is_number};
use crate::limits::{self, COLUMNS};
use crate::{Decimal, Place, Problem};

/// Of two that fit equally well, the later one wins: a comma is the likeliest to be part of a cell.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];

pub fn read(text: &str) -> Result<Table, Problem> {
    let declared = declared_separator(text);
    let separator = declared.unwrap_or_else(|| likeliest_separator(text));
    let text = without_padding_before_quotes(text, separator)?;
    let mut table = Table::default();
    table.usual_decimal = (separator == ',').then_some(Decimal::Point);
    for record in records(&text, separator).skip(usize::from(declared.is_some())) {
        // A record's position is that of the empty lines before it.
        let line = record.position().map_or(1, |start| {
            let empty = text.bytes().skip(start.byte() as usize).take_while(|byte| *byte == b'\n');
            start.line() as u32 + empty.count() as u32
        });
        let mut cells = Vec::new();
        for (column, field) in (0..).zip(&record) {
            table.admit(
                &mut cells,
                Cell::new(column, Place { line: Some(line), column: Some(column) }, field),
            )?;
        }
        table.add_row(line, cells, Some(record.len() as u32))?;
    }
    Ok(table)
}

fn records(text: &str, separator: char) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(separator as u8).from_reader(text.as_bytes());
    // Valid text in rows of any length cannot fail to be read.
    reader.into_records().map_while(Result::ok)
}

/// Excel's `sep=;` line.
fn declared_separator(text: &str) -> Option<char> {
    let (key, rest) = text.lines().next()?.trim_matches('"').split_once('=')?;
    rest.chars().next().filter(|separator| key.eq_ignore_ascii_case("sep") && SEPARATORS.contains(separator))
}

/// The one that most often cuts a plain name or number off the start of a row.
fn likeliest_separator(text: &str) -> char {
    let text = &text[..text.floor_char_boundary(1 << 18)];
    let fitting_rows = |separator: &char| {
        let is_plain = |field: &str| !field.contains(SEPARATORS) || is_number(field);
        let fits = |record: &csv::StringRecord| {
            record.len() > 1
                && record.iter().map(str::trim).find(|field| !field.is_empty()).is_some_and(is_plain)
        };
        records(text, *separator).take(200).filter(fits).count()
    };
    SEPARATORS.into_iter().max_by_key(fitting_rows).filter(|best| fitting_rows(best) > 0).unwrap_or(',')
}

/// The `csv` crate takes a quote after a space for text, and lets one that is left open swallow the rows below it.
fn without_padding_before_quotes(text: &str, separator: char) -> Result<String, Problem> {
    let (mut tight, mut rest) = (String::with_capacity(text.len()), text);
    let mut columns = 0;
    while !rest.is_empty() {
        columns = if tight.ends_with('\n') { 1 } else { columns + 1 };
        if columns > COLUMNS {
            let place = Place::in_text(text.as_bytes(), text.len() - rest.len());
            limits::at_most(COLUMNS, columns, "columns", place)?;
        }
        let end_of = |text: &str| text.find([separator, '\n']).map_or(text.len(), |end| end + 1);
        let unpadded = rest.trim_start_matches(|c| c == ' ' || (c == '\t' && c != separator));
        let field = if unpadded.starts_with('"') {
            let closed = closing_quote(unpadded).map(|quote| (quote, quote + end_of(&unpadded[quote..])));
            let is_all = |(quote, end): &(usize, usize)| {
                unpadded[quote + 1..*end].trim_end_matches(separator).trim().is_empty()
            };
            let Some((_, end)) = closed.filter(is_all) else {
                return Err(Problem::error(
                    Place::in_text(text.as_bytes(), text.len() - rest.len()),
                    "a cell starts with a quote, but does not end with one",
                    "put the whole cell in quotes, and double each quote inside it",
                ));
            };
            rest = unpadded;
            &rest[..end]
        } else {
            &rest[..end_of(rest)]
        };
        tight.push_str(field);
        rest = &rest[field.len()..];
    }
    Ok(tight)
}

fn closing_quote(field: &str) -> Option<usize> {
    let mut from = 1;
    loop {
        let quote = from + field[from..].find('"')?;
        if !field[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
