//! Typing and pasting. Either every cell is good and they make one edit, or nothing changes.

use std::collections::{BTreeMap, HashMap, HashSet};

use gasworks_schemas::Formula;
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::number_text;
use gasworks_schemas::names::{fold, same_name};

use super::column::{split_unit, with_unit};
use super::{Block, Column, Record, Sheet, effects, tsv};
use crate::describe::typed;
use crate::describe::words::{counted, listed};
use crate::document::Edit;

/// What typing or pasting came to.
pub struct Entry {
    /// `None` if every cell held its text already.
    pub edit: Option<Edit>,
    /// What was passed over, in words.
    pub note: Option<String>,
}

/// The new text of each row and column.
type Texts = BTreeMap<(usize, usize), String>;

/// Such as `*1.1`, `/2`, `+=5` or `-=5`. A bare `-5` is a value.
fn arithmetic(text: &str) -> Option<(char, &str)> {
    let signs = ["*=", "/=", "+=", "-=", "*", "/"];
    signs.into_iter().find_map(|sign| Some((sign.chars().next()?, text.strip_prefix(sign)?.trim())))
}

fn worked_out(old: &str, sign: char, operand: f64) -> String {
    let formula = Formula::new(old);
    if let Some(ranks) = formula.as_ranks() {
        let ranks: Vec<f64> = ranks.into_iter().map(|rank| calculated(rank, sign, operand)).collect();
        return Formula::from_ranks(&ranks).to_string();
    }
    match formula.as_number() {
        Some(old) => number_text(calculated(old, sign, operand)),
        None => format!("({old}) {sign} {}", number_text(operand)),
    }
}

fn calculated(old: f64, sign: char, operand: f64) -> f64 {
    typed::tidied(match sign {
        '*' => old * operand,
        '/' => old / operand,
        '+' => old + operand,
        _ => old - operand,
    })
}

impl Sheet {
    /// Puts a text in every cell of the block that can take one, or does its arithmetic on each.
    pub fn fill(&self, checked: &Checked, block: &Block, text: &str) -> Result<Entry, Vec<String>> {
        let cells = block.rows.iter().flat_map(|row| block.columns.clone().map(|column| (*row, column)));
        let cells = cells.filter(|(row, column)| {
            self.rows[*row].cells[*column].is_some() && !self.columns[*column].is_label()
        });
        let texts: Texts = match arithmetic(text.trim()) {
            None => cells.map(|cell| (cell, text.to_owned())).collect(),
            Some((sign, operand)) => {
                // Whoever types `+=10%` wants a tenth more, and not 0.1 more.
                if matches!(sign, '+' | '-') && operand.ends_with('%') {
                    return Err(vec![format!(
                        "`{text}` can be read two ways; write such as *110% or {sign}=0.1"
                    )]);
                }
                let operand = typed::number(operand).ok().filter(|by| sign != '/' || *by != 0.0);
                let operand = operand.ok_or_else(|| {
                    vec![format!("`{text}` cannot be worked out; write such as *1.1, /2, +=5 or -=5")]
                })?;
                let chosen: HashSet<String> =
                    block.rows.iter().map(|row| fold(self.rows[*row].file.name())).collect();
                let parents = self.columns.iter().position(|column| *column == Column::Parent);
                let scaled = |(row, column): (usize, usize)| {
                    let cell = self.rows[row].cells[column].as_ref()?;
                    let is_number = self.columns[column].is_numeric()
                        && !["", "Instant", "Infinite"].contains(&cell.text.as_str());
                    // It goes on inheriting from a parent that is scaled with it.
                    let follows = cell.is_inherited && chosen.contains(&fold(self.rows[row].text(parents?)));
                    let (old, unit) = split_unit(&cell.text);
                    (is_number && !follows)
                        .then(|| ((row, column), with_unit(&worked_out(old, sign, operand), unit)))
                };
                cells.filter_map(scaled).collect()
            }
        };
        if texts.is_empty() && !text.is_empty() {
            return Err(vec![format!("none of the selected cells can take `{text}`")]);
        }
        self.enter(checked, texts, Vec::new())
    }

    /// Pastes from the block's first cell on, down the `shown` rows. A header row chooses the columns, and a column
    /// of names the rows.
    pub fn paste(
        &self,
        checked: &Checked,
        shown: &[usize],
        block: &Block,
        text: &str,
    ) -> Result<Entry, Vec<String>> {
        let lines = tsv::read(text);
        let Some(first) = lines.first() else { return Ok(Entry { edit: None, note: None }) };
        if let ([cell], 1) = (&first[..], lines.len()) {
            return self.fill(checked, block, cell);
        }
        let titled = |title: &String| self.columns.iter().position(|it| same_name(&it.title(), title.trim()));
        let titles: Vec<Option<usize>> = first.iter().map(titled).collect();
        let has_header = titles.contains(&Some(0)) || titles.iter().all(Option::is_some);
        let columns = if has_header {
            titles
        } else {
            (*block.columns.start()..self.columns.len()).map(Some).collect()
        };
        let names_at = columns.iter().position(|column| *column == Some(0));
        let by_name: HashMap<String, usize> =
            self.rows.iter().enumerate().map(|(index, row)| (fold(row.name()), index)).collect();
        let body = &lines[usize::from(has_header)..];
        // What was copied from scattered rows fits back into as many.
        let top = shown.iter().position(|row| Some(row) == block.rows.first()).unwrap_or_default();
        let below = if block.rows.len() == body.len() { &block.rows } else { &shown[top..] };

        let (mut texts, mut faults, mut seen) = (Texts::new(), Vec::new(), HashSet::new());
        for (index, line) in body.iter().enumerate() {
            let is_blank = |cells: &[String]| cells.iter().all(|cell| cell.trim().is_empty());
            let row = match names_at.map(|at| line.get(at).map_or("", |name| name.trim())) {
                Some(_) if is_blank(line) => continue,
                Some(name) => by_name.get(&fold(name)).ok_or_else(|| format!("no row is named `{name}`")),
                None => below.get(index).ok_or_else(|| "it falls below the last row".to_owned()),
            };
            let row = row.and_then(|row| match line.get(columns.len()..) {
                Some(beyond) if !is_blank(beyond) => Err("it reaches beyond the last column".to_owned()),
                _ if !seen.insert(*row) => Err(format!("{} comes twice", self.rows[*row].name())),
                _ => Ok(*row),
            });
            match row {
                Ok(row) => texts.extend(columns.iter().zip(line).filter_map(|(column, text)| {
                    Some(((row, column.filter(|column| *column > 0)?), text.clone()))
                })),
                Err(why) => faults.push(format!("Line {}: {why}", index + 1 + usize::from(has_header))),
            }
        }
        let unknown = first.iter().zip(&columns).filter(|(title, at)| at.is_none() && !title.is_empty());
        let unknown: Vec<String> = unknown.map(|(title, _)| format!("`{title}`")).collect();
        let note = (!unknown.is_empty())
            .then(|| format!("Left out {}: the table has no such column.", listed(&unknown, "and")));
        Ok(Entry { note, ..self.enter(checked, texts, faults)? })
    }

    /// A magnitude is read by its op, which may be entered along with it.
    fn as_meant(&self, texts: &Texts, (row, column): (usize, usize), text: &str) -> String {
        let Column::Magnitude(index) = self.columns[column] else { return text.to_owned() };
        let place = self.columns.iter().position(|column| *column == Column::Op(index));
        let name =
            place.map(|place| texts.get(&(row, place)).map_or(self.rows[row].text(place), String::as_str));
        match name.map(|name| effects::op(name.trim())) {
            Some(Ok(op)) if typed::takes_a_factor(op) => typed::factor(text),
            _ => text.to_owned(),
        }
    }

    fn enter(&self, checked: &Checked, texts: Texts, mut faults: Vec<String>) -> Result<Entry, Vec<String>> {
        let fault = |row: usize, column: usize, why: &str| {
            format!("{}, {}: {why}", self.rows[row].name(), self.columns[column].title())
        };
        let (mut records, mut written) = (BTreeMap::new(), Vec::new());
        for (&(row, column), text) in &texts {
            let text = self.as_meant(&texts, (row, column), text);
            let is_new = text.trim() != self.rows[row].text(column).trim();
            let text = if is_new && self.columns[column].is_numeric() {
                let (formula, unit) = split_unit(&text);
                with_unit(&typed::formula(formula), unit)
            } else {
                text
            };
            // A value that comes back as it left stays inherited, and its file stays as it is.
            let (text, file) = (text.trim(), &self.rows[row].file);
            if text == self.rows[row].text(column).trim() {
                continue;
            }
            let outcome = match &mut records
                .entry(file.path())
                .or_insert_with(|| (file, Record::of(checked, file)))
                .1
            {
                _ if self.columns[column].is_label() => Err(format!(
                    "it is `{}` here, and the table cannot change that",
                    self.rows[row].text(column)
                )),
                Some(record) if !file.is_broken() => record.write(
                    checked.names(),
                    self.columns[column],
                    self.rows[row].cells[column].as_ref(),
                    text,
                ),
                _ => Err("its file cannot be read whole; fix that first".to_owned()),
            };
            match outcome {
                Ok(field) => written.push((row, column, field)),
                Err(why) => faults.push(fault(row, column, &why)),
            }
        }
        let changes = records.into_values().filter(|(file, _)| !file.is_broken());
        let edits = changes.filter_map(|(file, it)| Some(Edit::change(file.path(), it?.asset)));
        let edit =
            Edit::Group { label: format!("Edit {}", counted(written.len(), "cell")), edits: edits.collect() };

        // The project's own check says what a cell may hold.
        let mut project = checked.project().clone();
        edit.clone().apply(&mut project).map_err(|why| vec![why])?;
        let after = checked.after_edit(project);
        for (row, column, field) in &written {
            let path = self.rows[*row].file.path();
            let mut errors =
                after.in_file(path).iter().filter(|it| it.is_error() && it.field().starts_with(field));
            let error = errors.find(|new| {
                !checked
                    .in_file(path)
                    .iter()
                    .any(|old| (old.field(), old.message()) == (new.field(), new.message()))
            });
            faults.extend(error.map(|it| fault(*row, *column, &format!("{}; {}", it.message(), it.hint()))));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Entry { edit: (!written.is_empty()).then_some(edit), note: None })
    }
}
