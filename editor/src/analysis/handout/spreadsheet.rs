//! The balance sheet as a file.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::analysis::csv::{as_text, for_spreadsheets};
use crate::describe::balance::{Balance, Line};

const LABELS: [&str; 5] = ["Ability", "Name", "Actor", "Item", "Number"];

fn titles(balance: &Balance) -> Vec<String> {
    let ranks = (1..=balance.ranks()).map(|rank| format!("Rank {rank}"));
    LABELS.map(str::to_owned).into_iter().chain(ranks).collect()
}

fn labels<'a>(line: &'a Line) -> [&'a str; LABELS.len()] {
    [line.ability, line.title, line.actor, line.item, &line.number]
}

pub fn csv(balance: &Balance) -> Result<Vec<u8>, String> {
    let mut rows = vec![titles(balance)];
    for line in &balance.lines {
        let values = line.values.iter().map(|value| match value {
            Some(value) if value.is_finite() => value.to_string(),
            Some(value) => as_text(&value.to_string()),
            None => String::new(),
        });
        let mut row: Vec<String> = labels(line).map(as_text).into_iter().chain(values).collect();
        row.resize(rows[0].len(), String::new());
        rows.push(row);
    }
    for_spreadsheets(&rows)
}

/// Labels are string cells, which a spreadsheet never runs.
pub fn xlsx(balance: &Balance) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, titles) = (Workbook::new(), titles(balance));
    let sheet = workbook.add_worksheet().set_name("Balance")?;
    sheet.write_row_with_format(0, 0, &titles, &Format::new().set_bold())?;
    // In any other format, a label would become a formula or a date once someone edits its cell.
    let text = Format::new().set_num_format("@");
    for (row, line) in (1..).zip(&balance.lines) {
        for (column, label) in (0..).zip(labels(line)) {
            sheet.write_string_with_format(row, column, label, &text)?;
        }
        for (column, value) in (LABELS.len() as u16..).zip(&line.values) {
            match value {
                Some(value) if value.is_finite() => sheet.write_number(row, column, *value)?,
                Some(value) => sheet.write_string(row, column, value.to_string())?,
                None => continue,
            };
        }
    }
    sheet.autofilter(0, 0, balance.lines.len() as u32, titles.len() as u16 - 1)?;
    sheet.set_freeze_panes(1, LABELS.len() as u16)?.autofit();
    workbook.save_to_buffer()
}
