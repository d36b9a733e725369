//! Curves, with their levels across the header or down a column.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use gasworks_runtime::Library;
use gasworks_schemas::assets::{Asset, Curve, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::number_text;

use super::Draft;
use super::draft::Named;
use super::levels::{header, level_text};
use super::sheet::{self, Series, Sheet, is_numeric};
use crate::change::Comparison;
use crate::limits::{self, ENTRIES};
use crate::read::{Cell, Numbers, Row, Table};
use crate::{Choice, Levels, Options, Place, Problem};

pub fn merge(table: &Table, options: &Options, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let header = header(table).ok_or_else(|| {
        let hint = "put them in the header, as in `Name,1,2,3`, or in a column headed `Level`";
        Problem::error(table.rows.first().map_or(Place::FILE, Row::place), "this table has no levels", hint)
    })?;
    let way = options.levels.map_or_else(|| header.levels(table), Ok)?;
    let sheet = Sheet::new(table, header.row, header.keys, None, &mut draft.problems);
    let mut by_level = if way == Levels::Across { sheet.turned() } else { sheet };
    by_level.leave_out(&mut draft.problems, |level| {
        // A slip in a level, such as `1O`, is an error further on.
        let is_word = level.name.flaw.is_none() && !level.name.text.contains(char::is_numeric);
        let is_note = way == Levels::Across
            || sheet::is_total(level.name)
            || !level.values.iter().any(|(_, value)| is_numeric(value));
        (is_word && is_note && !is_failed_number(level.name)).then_some("is not a level")
    });
    let mut curves = by_level.turned();
    let name_of = |cell: &Cell| format!("{}{}", options.prefix, cell.text);
    curves.leave_out(&mut draft.problems, |curve| {
        match draft.names.find(NameKind::Curve, &name_of(curve.name)) {
            _ if curve.values.is_empty() => Some("has no values"),
            _ if way == Levels::Down && curve.name.is_any(sheet::NAME_HEADINGS) => {
                Some("only names the rows")
            }
            Err(_) if sheet::is_total(curve.name) => Some("looks like a total"),
            Err(_) if way == Levels::Down && !curve.values.iter().any(|(_, value)| is_numeric(value)) => {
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
    if way == Levels::Across && !options.first_levels {
        let is_unreals = table.rows[header.row].get(header.keys).is_some_and(|corner| corner.text == "---")
            && curves.rows.iter().any(|curve| curve.values.len() == curves.headings.len());
        let short = curves
            .rows
            .iter()
            .filter(|curve| may_have_lost_levels(curve, &curves.headings, is_unreals, table));
        short.for_each(|curve| draft.problems.add(lost_levels(curve, curves.headings.len())));
    }
    let (mut named, library) =
        (Named::default(), Library::compile_sound_parts(Checked::begin(draft.project.clone())));
    for curve in &curves.rows {
        let name = draft.present_name(NameKind::Curve, &name_of(curve.name));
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
                &library,
                &path,
                &name,
                keys.iter().map(|(x, value, _)| (*x, *value)).collect(),
                curve.name.place,
            )?;
        }
    }
    Ok(())
}

/// Unreal heads its table with the levels of the longest curve, and writes each other one's values from the left,
/// whatever their levels were. A spreadsheet then pads such a row with empty cells.
fn may_have_lost_levels(curve: &Series<'_>, levels: &[&Cell], is_unreals: bool, table: &Table) -> bool {
    let Some(next) = levels.get(curve.values.len()) else { return false };
    let is_from_left = curve.values.iter().zip(levels).all(|((own, _), level)| own.id() == level.id());
    let is_flat = curve.values.iter().all(|(_, value)| value.text == curve.values[0].1.text);
    let row = table.rows.binary_search_by_key(&curve.name.place.line, |row| Some(row.line));
    let is_cut = row.ok().and_then(|row| table.rows[row].fields).is_some_and(|fields| fields <= next.column);
    // Only JSON has no columns, and there each value has its level beside it.
    is_from_left && !is_flat && (is_cut || is_unreals && next.place.column.is_some())
}

fn lost_levels(curve: &Series<'_>, levels: usize) -> Problem {
    let message = format!(
        "{} has {} values for {levels} levels; Unreal writes a shorter curve's values by position, so its levels are lost",
        curve.name.quoted(),
        curve.values.len()
    );
    let hint =
        "export the table from Unreal as JSON, which keeps them, or confirm that they are the first levels";
    Problem::error(curve.name.place, message, hint).offering([Choice::FirstLevels])
}

/// Whether the keys are the curve's own, and any others lie on it, as in a table that an export has filled.
fn is_same_curve(old: &Curve, keys: &[(f64, f64)], value_at: impl Fn(f64) -> f64) -> bool {
    let find = |x: f64| keys.binary_search_by(|key| key.0.total_cmp(&(x + 0.0))).ok();
    let own: Option<HashSet<usize>> =
        old.keys.iter().map(|(x, value)| find(*x).filter(|place| keys[*place].1 == *value)).collect();
    // A spreadsheet saves only the digits that it shows.
    let is_on_it = |(x, value): &(f64, f64)| (value_at(*x) - value).abs() <= 1e-8 * value.abs().max(1.0);
    own.is_some_and(|own| keys.iter().enumerate().all(|(place, key)| own.contains(&place) || is_on_it(key)))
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
    library: &Library,
    path: &str,
    name: &str,
    keys: Vec<(f64, f64)>,
    place: Place,
) -> Result<(), Problem> {
    let old = if let Some(Asset::Curve(curve)) = draft.project.asset(path) { Some(curve) } else { None };
    let keys = match old {
        Some(old) if is_same_curve(old, &keys, |x| library.curve(name, x).unwrap_or(f64::NAN)) => {
            old.keys.clone()
        }
        _ => keys,
    };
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
    curve.keys = keys;
    draft.changes.push(change);
    draft.write(path, Asset::Curve(curve))
}
