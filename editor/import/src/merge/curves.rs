//! Curves, with their levels across the header or down a column.

use std::borrow::Cow;
use std::collections::HashMap;

use gasworks_schemas::assets::{Asset, Curve, NameKind};
use gasworks_schemas::formula::number_text;
use gasworks_schemas::names::same_name;

use super::Draft;
use super::draft::Named;
use super::levels::{header, level_text};
use super::sheet::{self, Sheet, is_numeric};
use crate::change::Comparison;
use crate::limits::{self, ENTRIES};
use crate::read::{Cell, Numbers, Row, Table};
use crate::{Change, Levels, Options, Place, Problem, Status};

pub fn merge(table: &Table, options: &Options, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let header = header(table).ok_or_else(|| {
        let hint = "put them in the header, as in `Name,1,2,3`, or in a column headed `Level`";
        Problem::error(table.rows.first().map_or(Place::FILE, Row::place), "this table has no levels", hint)
    })?;
    let levels = options.levels.map_or_else(|| header.levels(table), Ok)?;
    let sheet = Sheet::new(table, header.row, header.keys, None, &mut draft.problems);
    let mut by_level = if levels == Levels::Across { sheet.turned() } else { sheet };
    by_level.leave_out(&mut draft.problems, |level| {
        // A slip in a level, such as `1O`, is an error further on.
        let is_word = level.name.flaw.is_none() && !level.name.text.contains(char::is_numeric);
        let is_note = levels == Levels::Across
            || sheet::is_total(level.name)
            || !level.values.iter().any(|(_, value)| is_numeric(value));
        (is_word && is_note && !is_failed_number(level.name)).then_some("is not a level")
    });
    let mut curves = by_level.turned();
    let name_of = |cell: &Cell| format!("{}{}", options.prefix, cell.text);
    curves.leave_out(&mut draft.problems, |curve| {
        match draft.names.find(NameKind::Curve, &name_of(curve.name)) {
            _ if curve.values.is_empty() => Some("has no values"),
            _ if levels == Levels::Down && curve.name.is_any(sheet::NAME_HEADINGS) => {
                Some("only names the rows")
            }
            Err(_) if sheet::is_total(curve.name) => Some("looks like a total"),
            Err(_) if levels == Levels::Down && !curve.values.iter().any(|(_, value)| is_numeric(value)) => {
                Some("has no numbers")
            }
            _ => None,
        }
    });
    limits::at_most(ENTRIES, curves.rows.len(), "curves", Place::FILE)?;
    let level_cells: Vec<Cow<'_, Cell>> = curves.headings.iter().map(|cell| bare_level(cell)).collect();
    let values = curves.rows.iter().flat_map(|curve| curve.values.iter().map(|(_, value)| *value));
    let numbers = Numbers::new(table, level_cells.iter().map(|cell| &**cell).chain(values), options.decimal)?;
    let levels: HashMap<_, f64> = (curves.headings.iter().zip(&level_cells))
        .filter_map(|(heading, bare)| Some((heading.id(), draft.problems.take(numbers.read(bare))?)))
        .collect();
    let mut named = Named::default();
    for curve in &curves.rows {
        let name = name_of(curve.name);
        limits::at_most(ENTRIES, curve.values.len(), "keys in this curve", curve.name.place)?;
        let mut keys = Vec::new();
        for (level, value) in &curve.values {
            let value = draft.problems.take(numbers.read(value));
            keys.extend(levels.get(&level.id()).zip(value).map(|(x, value)| (*x, value, *level)));
        }
        keys.sort_by(|one, other| one.0.total_cmp(&other.0));
        if let Some([_, (x, _, level)]) = keys.array_windows().find(|[one, other]| one.0 == other.0) {
            return Err(Problem::error(
                level.place,
                format!("level {} is there twice", number_text(*x)),
                "remove one of them",
            ));
        }
        if !draft.accepts(NameKind::Curve, &name, curve.name.place) {
            continue;
        }
        let path = draft.path_of(NameKind::Curve, &name);
        if named.is_first(&path, curve.name, &mut draft.problems) && !draft.problems.has_errors() {
            write(
                draft,
                &path,
                &name,
                keys.iter().map(|(x, value, _)| (*x, *value)).collect(),
                curve.name.place,
            )?;
        }
    }
    warn_of_another_table(draft);
    Ok(())
}

/// Unreal's tables often share their rows' names, and a second one would quietly take the first one's curves.
fn warn_of_another_table(draft: &mut Draft<'_>) {
    let is_taken_over = |change: &Change| {
        let file = draft.project.file(&draft.path_of(NameKind::Curve, &change.name));
        change.status == Status::Changed && file.is_some_and(|file| !same_name(file.folder(), &draft.stem))
    };
    if draft.changes.len() > 1 && draft.changes.iter().all(is_taken_over) {
        let message =
            format!("all {} curves replace ones that the project has elsewhere", draft.changes.len());
        draft.problems.warn(Place::FILE, message, "to keep both, give this table's names a prefix");
    }
}

/// What a program writes where it has no number to give.
fn is_failed_number(cell: &Cell) -> bool {
    cell.text.starts_with('#') || cell.is_any(&["nan", "inf", "-inf", "infinity", "-infinity", "n/a", "null"])
}

fn bare_level(cell: &Cell) -> Cow<'_, Cell> {
    match level_text(cell).filter(|text| *text != cell.text) {
        Some(text) => Cow::Owned(Cell::new(cell.column, cell.place, text)),
        None => Cow::Borrowed(cell),
    }
}

/// `keys` are in order.
fn write(
    draft: &mut Draft<'_>,
    path: &str,
    name: &str,
    keys: Vec<(f64, f64)>,
    place: Place,
) -> Result<(), Problem> {
    let old = if let Some(Asset::Curve(curve)) = draft.project.asset(path) { Some(curve) } else { None };
    let sides = old
        .iter()
        .flat_map(|old| &old.keys)
        .map(|key| (key, false))
        .chain(keys.iter().map(|key| (key, true)));
    let mut sides: Vec<(f64, f64, bool)> =
        sides.map(|((x, value), is_new)| (x + 0.0, *value, is_new)).collect();
    sides.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut comparison = Comparison::default();
    for level in sides.chunk_by(|one, other| one.0 == other.0) {
        let [old, new] = [false, true]
            .map(|is_new| level.iter().find(|key| key.2 == is_new).map(|key| number_text(key.1)));
        comparison.field(&format!("at {}:", number_text(level[0].0)), old, new);
    }
    let change = comparison.into_change(old.is_none(), NameKind::Curve, name, place);
    let mut curve = old.cloned().unwrap_or_else(Curve::default);
    // The same keys in another order are no reason to rewrite a file.
    if change.status != Status::Unchanged {
        curve.keys = keys;
    }
    draft.changes.push(change);
    draft.write(path, Asset::Curve(curve))
}
