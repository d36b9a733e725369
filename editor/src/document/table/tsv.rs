//! Tab-separated text, as spreadsheets put it on the clipboard.
//!
//! The `csv` crate skips empty lines, which here are the blank cells of a single column.

use gasworks_schemas::formula::number_text;

/// Whether a spreadsheet might run it as a formula, or read it as a date or as a number spelt another way.
fn needs_apostrophe(text: &str) -> bool {
    let is_number = text.parse().is_ok_and(|number| number_text(number) == text);
    !is_number && text.starts_with(|first: char| !first.is_alphabetic())
}

fn written(cell: &str) -> String {
    let text = if needs_apostrophe(cell) { format!("'{cell}") } else { cell.to_owned() };
    if text.contains(['\t', '\r', '\n', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

pub fn write(rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| row.iter().map(|cell| written(cell)).collect::<Vec<_>>().join("\t") + "\n";
    rows.iter().map(line).collect()
}

/// A cell in quotes and what follows it, unless the text only happens to start with a quote.
fn quoted(text: &str) -> Option<(String, &str)> {
    let (mut cell, mut rest) = (String::new(), text.strip_prefix('"')?);
    loop {
        let (part, after) = rest.split_once('"')?;
        cell.push_str(part);
        let Some(more) = after.strip_prefix('"') else {
            return (after.is_empty() || after.starts_with(['\t', '\r', '\n'])).then_some((cell, after));
        };
        cell.push('"');
        rest = more;
    }
}

pub fn read(text: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut rest) = (Vec::new(), Vec::new(), text.trim_start_matches('\u{feff}'));
    while !rest.is_empty() || !row.is_empty() {
        let (cell, after) = quoted(rest).unwrap_or_else(|| {
            let (cell, after) = rest.split_at(rest.find(['\t', '\r', '\n']).unwrap_or(rest.len()));
            (cell.to_owned(), after)
        });
        row.push(cell.strip_prefix('\'').filter(|bare| needs_apostrophe(bare)).unwrap_or(&cell).to_owned());
        rest = after.strip_prefix('\t').unwrap_or_else(|| {
            rows.push(std::mem::take(&mut row));
            after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default()
        });
    }
    rows
}
