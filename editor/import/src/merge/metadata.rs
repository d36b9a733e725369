//! Unreal's attribute metadata tables: a row for each `Set.Attribute`, with BaseValue, MinValue and MaxValue.

use std::collections::HashMap;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, Attribute, NameKind};
use gasworks_schemas::formula::number_text;

use super::draft::Named;
use super::sets::Sets;
use super::sheet::{self, DESCRIPTION_HEADINGS, NAME_HEADINGS, Sheet};
use super::templates::{self, Actor};
use super::{Draft, clamps};
use crate::change::Comparison;
use crate::limits::{self, ENTRIES};
use crate::problem::{Problems, Quoted};
use crate::read::{Cell, Numbers, Row, Table};
use crate::{Options, Place, Problem};

const VALUE_HEADINGS: [&[&str]; 3] = [&["basevalue", "base"], &["minvalue", "min"], &["maxvalue", "max"]];

pub fn header(table: &Table) -> Option<usize> {
    let is_header = |row: &Row| {
        row.find(&["basevalue", "minvalue", "maxvalue"]).is_some()
            || row.find(&["attribute"]).and(row.find(&["base"])).is_some()
    };
    sheet::top_rows(table).find(|(_, row)| is_header(row)).map(|(index, _)| index)
}

/// One row's numbers.
struct Metadata<'a> {
    name: &'a Cell,
    base: Option<f64>,
    bounds: [Option<f64>; 2],
    /// Whether the bounds are headed as Unreal heads them.
    is_unreals: bool,
}

pub fn merge(table: &Table, index: usize, options: &Options, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let header = &table.rows[index];
    if !options.prefix.is_empty() {
        let message = "a metadata table names attributes, which take no prefix";
        return Err(Problem::error(header.place(), message, "to keep its values apart, give it a template"));
    }
    let names = header.find(&["attribute"]).or(header.find(NAME_HEADINGS));
    let names = names.map_or_else(|| sheet::first_column(table, index), |heading| heading.column);
    let columns @ [base, min, max] = VALUE_HEADINGS.map(|words| header.find(words));
    if columns.iter().flatten().any(|heading| heading.column == names) {
        return Err(Problem::error(
            header.place(),
            "this table has no column of names",
            "add one, headed `Attribute`",
        ));
    }
    let [descriptions, info, stacks] =
        [DESCRIPTION_HEADINGS, &["derivedattributeinfo"], &["bcanstack"]].map(|words| header.find(words));
    let is_unreals = max.is_some_and(|heading| heading.is_any(&["maxvalue"]));
    let mut sheet = Sheet::new(table, index, names, None, &mut draft.problems);
    sheet.expect_only(&[base, min, max, descriptions, info, stacks], &mut draft.problems);
    sheet.leave_out(&mut draft.problems, |row| match () {
        () if sheet::is_total(row.name) => Some("looks like a total"),
        () => columns.iter().all(|heading| row.under(*heading).is_none()).then_some("has no values"),
    });
    limits::at_most(ENTRIES, sheet.rows.len(), "attributes", Place::FILE)?;
    let cells = sheet.rows.iter().flat_map(|row| columns.map(|heading| row.under(heading))).flatten();
    let numbers = Numbers::new(table, cells, options.decimal)?;
    let (mut sets, mut named, mut imported) =
        (Sets::new(draft, options.set.as_deref()), Named::default(), Vec::new());
    for row in &sheet.rows {
        let [base, min, max] = columns.map(|heading| draft.problems.take(numbers.read(row.under(heading)?)));
        for heading in [info, stacks].into_iter().flatten() {
            if let Some(cell) = row.under(Some(heading)).filter(|cell| !cell.is_any(&["false", "0"])) {
                let message =
                    format!("{} means nothing here, so {} is left out", heading.quoted(), cell.quoted());
                draft.problems.warn(
                    cell.place,
                    message,
                    "set `derived` on the attribute, or stacking on its effects",
                );
            }
        }
        let Some(found) = sets.find(row.name, draft) else { continue };
        if !named.is_first(&found.full_name(), row.name, &mut draft.problems) {
            continue;
        }
        let (is_new, mut comparison) = (found.position.is_none(), Comparison::default());
        if is_new || options.template.is_none() {
            // The bounds in one actor's table would bind every other actor too.
            let bounds = if options.template.is_none() { [min, max] } else { [None, None] };
            let attribute = sets.open(&found, draft);
            Metadata { name: row.name, base, bounds, is_unreals }.apply(
                attribute,
                &mut comparison,
                &mut draft.problems,
            );
            comparison
                .describe(&mut attribute.description, row.under(descriptions).map_or("", |cell| &cell.text));
            draft.changes.push(comparison.into_change(
                is_new,
                NameKind::Attribute,
                &found.full_name(),
                row.name.place,
            ));
        }
        imported.push((found.full_name(), base, row.name.place));
    }
    if draft.problems.has_errors() {
        return Ok(());
    }
    sets.write(draft)?;
    let imported = imported.iter().filter_map(|(name, base, place)| {
        Some((draft.names.find(NameKind::Attribute, name).ok()?, *base, *place))
    });
    let imported: Vec<(u32, Option<f64>, Place)> = imported.collect();
    let Some(template) = &options.template else {
        report_clamps(&imported, draft);
        return Ok(());
    };
    if let Some(heading) = min.or(max) {
        draft.problems.warn(
            heading.place,
            "a template has no bounds, so MinValue and MaxValue are left out",
            "import a table without a template to set them",
        );
    }
    let mut values: Vec<_> =
        imported.iter().filter_map(|(attribute, base, place)| Some((*attribute, (*base)?, *place))).collect();
    values.retain(|(attribute, _, place)| templates::is_settable(*attribute, *place, draft));
    if draft.accepts(NameKind::Actor, template, Place::FILE) {
        templates::write(&Actor { name: template, place: Place::FILE, description: "", values }, draft)?;
    }
    Ok(())
}

impl Metadata<'_> {
    fn apply(&self, attribute: &mut Attribute, comparison: &mut Comparison, problems: &mut Problems) {
        let (name, place) = (self.name.quoted(), self.name.place);
        match self.base {
            Some(_) if attribute.derived.is_some() => {
                problems.warn(
                    place,
                    format!("{name} is derived, so its BaseValue is left out"),
                    "it cannot have a starting value",
                );
            }
            Some(base) => {
                comparison.field("base", Some(number_text(attribute.base)), Some(number_text(base)));
                attribute.base = base;
            }
            None => {}
        }
        // Unreal does not enforce these, so most tables leave them at their defaults of 0 and 1, or zero them.
        let (unset, bounds) = match self.bounds {
            [Some(0.0), Some(0.0)] => (Some("bounds of 0 and 0"), [None, None]),
            [Some(0.0), Some(1.0)] if self.is_unreals => (Some("bounds of 0 and 1"), [None, None]),
            [min, Some(1.0)] if self.is_unreals && min != Some(-1.0) => (Some("a max of 1"), [min, None]),
            bounds => (None, bounds),
        };
        if let Some(unset) = unset {
            let message = format!(
                "{name} is imported without {unset}, which Unreal writes for bounds that were never set"
            );
            problems.warn(
                place,
                message,
                "if they are meant, give the attribute those bounds in the project",
            );
        }
        let sides = [("min", -1.0, &mut attribute.min), ("max", 1.0, &mut attribute.max)];
        for ((word, sign, bound), new) in sides.into_iter().zip(bounds) {
            let Some(new) = new else { continue };
            let (text, base) = (number_text(new), number_text(attribute.base));
            if let Some(formula) = bound.as_ref().filter(|bound| bound.as_number().is_none()) {
                let message =
                    format!("the {word} of {name} stays {}, and {text} is left out", Quoted(formula.text()));
                problems.warn(place, message, "remove the formula to take the table's bound");
            } else if sign * attribute.base > sign * new {
                let message =
                    format!("a {word} of {text} would clamp the base of {name}, {base}, so it is left out");
                problems.warn(place, message, "Gasworks enforces bounds, so give the real ones or none");
            } else {
                comparison.field(word, bound.as_ref().map(Formula::to_string), Some(text));
                *bound = Some(new.into());
            }
        }
    }
}

/// A bound that the project keeps can exclude a new base, and a new bound a template's value.
fn report_clamps(imported: &[(u32, Option<f64>, Place)], draft: &mut Draft<'_>) {
    let places: HashMap<u32, Place> =
        imported.iter().map(|(attribute, _, place)| (*attribute, *place)).collect();
    for (attribute, _, place) in imported {
        clamps::report(&draft.names, *attribute, &HashMap::new(), None, *place, &mut draft.problems);
    }
    for file in draft.project.files() {
        let Some(Asset::Actor(template)) = file.asset() else { continue };
        let values = clamps::starting_values(&draft.names, template);
        for (attribute, place) in values.keys().filter_map(|attribute| places.get_key_value(attribute)) {
            clamps::report(&draft.names, *attribute, &values, Some(file.name()), *place, &mut draft.problems);
        }
    }
}
