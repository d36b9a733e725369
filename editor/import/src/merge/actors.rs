//! A sheet of actors by attributes, into templates.

use std::collections::{HashMap, HashSet};

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::nearest;

use super::Draft;
use super::draft::Named;
use super::sets::{Sets, unspaced};
use super::sheet::{self, DESCRIPTION_HEADINGS, NAME_HEADINGS, Series, Sheet, is_numeric};
use super::templates::{self, Actor};
use crate::change::Comparison;
use crate::limits::{self, ATTRIBUTE_COLUMNS, ENTRIES};
use crate::read::{Cell, Numbers, Row, Table};
use crate::{Options, Place, Problem};

const ACTOR_HEADINGS: &[&str] =
    &["actor", "template", "character", "enemy", "monster", "unit", "hero", "class"];
const NUMBER_HEADINGS: &[&str] = &["id", "#", "no.", "index"];
/// These head the names where attributes go down and actors across.
const ATTRIBUTE_HEADINGS: &[&str] = &["attribute", "attributes", "stat", "stats"];

fn corner(row: &Row) -> Option<&Cell> {
    [NAME_HEADINGS, ACTOR_HEADINGS, ATTRIBUTE_HEADINGS].iter().find_map(|words| row.find(words))
}

fn header(table: &Table) -> Result<usize, Problem> {
    let holds_values =
        |(index, row): &(usize, &Row)| row.cells.iter().any(is_numeric) && sheet::is_wide(table, *index);
    let above_values = sheet::top_rows(table).take_while(|row| !holds_values(row));
    let candidates = above_values
        .filter(|(index, row)| sheet::is_wide(table, *index) && !row.cells.iter().any(is_numeric));
    let doubt = |row: &Row| (row.find(NAME_HEADINGS).is_none(), corner(row).is_none());
    candidates.min_by_key(|(_, row)| doubt(row)).map(|(index, _)| index).ok_or_else(|| {
        Problem::error(
            table.rows.first().map_or(Place::FILE, Row::place),
            "this table has no header of attributes with rows below it",
            "head it like `Name,Health,Mana` for actors, or `Attribute,BaseValue` for a metadata table",
        )
    })
}

pub fn merge(table: &Table, options: &Options, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let index = header(table)?;
    if options.template.is_some() {
        let message = "each row of this sheet names its own template";
        return Err(Problem::error(
            table.rows[index].place(),
            message,
            "give a template only for a metadata table",
        ));
    }
    let names = sheet::first_column(table, index);
    if let Some(heading) = table.rows[index].get(names).filter(|heading| !heading.is_any(NUMBER_HEADINGS))
        && corner(&table.rows[index]).is_none()
        && table.rows[index + 1..].iter().filter_map(|row| row.get(names)).all(is_numeric)
    {
        let message = format!("this table has no column of names: {} holds numbers", heading.quoted());
        return Err(Problem::error(heading.place, message, "add one, headed `Name`"));
    }
    let mut sets = Sets::new(draft, options.set.as_deref());
    let mut by_attribute = by_attribute(table, index, &sets, draft);
    let is_description = |series: &mut Series<'_>| series.name.is_any(DESCRIPTION_HEADINGS);
    let descriptions: Vec<Series<'_>> = by_attribute.rows.extract_if(.., is_description).collect();
    let descriptions: HashMap<u32, &str> = descriptions
        .iter()
        .rev()
        .flat_map(|series| &series.values)
        .map(|(actor, text)| (actor.id(), &*text.text))
        .collect();
    // A namesake of a column with numbers is as good as known, since it will be once that one is imported.
    let short_name = |series: &Series<'_>| unspaced(series.name.text.rsplit('.').next().unwrap_or_default());
    let has_numbers = |series: &&Series<'_>| series.values.iter().any(|(_, value)| is_numeric(value));
    let numbered: HashSet<String> = by_attribute.rows.iter().filter(has_numbers).map(short_name).collect();
    by_attribute.leave_out(&mut draft.problems, |attribute| {
        match sets.is_known(&draft.names, attribute.name) {
            _ if attribute.values.is_empty() => Some("has no values"),
            false if sheet::is_total(attribute.name) => Some("looks like a total"),
            false if attribute.name.is_any(NUMBER_HEADINGS) => Some("only numbers the rows"),
            false if !numbered.contains(&short_name(attribute)) => Some("has no numbers"),
            _ => None,
        }
    });
    limits::at_most(ATTRIBUTE_COLUMNS, by_attribute.rows.len(), "attributes", Place::FILE)?;
    let mut actors = by_attribute.turned();
    let name_of = |cell: &Cell| format!("{}{}", options.prefix, cell.text);
    actors.leave_out(&mut draft.problems, |actor| {
        match draft.names.find(NameKind::Actor, &name_of(actor.name)) {
            _ if actor.values.is_empty() => Some("has no values"),
            Err(_) if sheet::is_total(actor.name) => Some("looks like a total"),
            _ => None,
        }
    });
    if actors.rows.is_empty() {
        return Ok(());
    }
    limits::at_most(ENTRIES, actors.rows.len(), "actors", Place::FILE)?;
    let cells = actors.rows.iter().flat_map(|actor| actor.values.iter().map(|(_, value)| *value));
    let numbers = Numbers::new(table, cells, options.decimal)?;
    let full_names = declare(&actors.headings, &mut sets, draft);
    sets.write(draft)?;
    let mut attributes = HashMap::new();
    for (heading, name) in full_names {
        let attribute = draft.names.find(NameKind::Attribute, &name).ok();
        let settable = attribute.filter(|attribute| templates::is_settable(*attribute, heading.place, draft));
        attributes.extend(settable.map(|attribute| (heading.id(), attribute)));
    }
    let mut named = Named::default();
    for Series { name, values } in &actors.rows {
        let read = |(heading, value): &(&Cell, &Cell)| {
            Some((*attributes.get(&heading.id())?, draft.problems.take(numbers.read(value))?, value.place))
        };
        let (values, description) =
            (values.iter().filter_map(read).collect(), descriptions.get(&name.id()).unwrap_or(&""));
        let actor = draft.present_name(NameKind::Actor, &name_of(name));
        if draft.accepts(NameKind::Actor, &actor, name.place)
            && named.is_first(&draft.path_of(NameKind::Actor, &actor), name, &mut draft.problems)
            && !draft.problems.has_errors()
        {
            templates::write(&Actor { name: &actor, place: name.place, description, values }, draft)?;
        }
    }
    Ok(())
}

/// With a series for each attribute, whichever way they go in the file.
fn by_attribute<'a>(table: &'a Table, header: usize, sets: &Sets<'_>, draft: &mut Draft<'_>) -> Sheet<'a> {
    let (first, corner) = (sheet::first_column(table, header), corner(&table.rows[header]));
    // `Class` or `Unit` may be just one more column, beside names that have no heading.
    let has_names = |column: u32| {
        sheet::rows_below(table, header)
            .iter()
            .filter_map(|row| row.get(column))
            .any(|cell| !is_numeric(cell))
    };
    let corner =
        corner.filter(|corner| corner.is_any(NAME_HEADINGS) || corner.column == first || !has_names(first));
    let sheet =
        Sheet::new(table, header, corner.map_or(first, |corner| corner.column), None, &mut draft.problems);
    let is_known = |cell: &Cell| sets.is_known(&draft.names, cell);
    let (down, across) = (
        sheet.rows.iter().filter(|row| is_known(row.name)),
        sheet.headings.iter().filter(|cell| is_known(cell)),
    );
    let are_down = match corner {
        Some(corner) if corner.is_any(ATTRIBUTE_HEADINGS) => true,
        Some(corner) if corner.is_any(ACTOR_HEADINGS) => false,
        _ => across.count() == 0 && 2 * down.count() > sheet.rows.len(),
    };
    if are_down { sheet } else { sheet.turned() }
}

/// Gives each heading's attribute by its full name.
fn declare<'a>(headings: &[&'a Cell], sets: &mut Sets<'_>, draft: &mut Draft<'_>) -> Vec<(&'a Cell, String)> {
    let (mut named, mut full_names) = (Named::default(), Vec::new());
    for heading in headings {
        let Some(found) = sets.find(heading, draft) else { continue };
        let name = found.full_name();
        if !named.is_first(&name, heading, &mut draft.problems) {
            continue;
        }
        if found.position.is_none() {
            sets.open(&found, draft);
            draft.changes.push(Comparison::default().into_change(
                true,
                NameKind::Attribute,
                &name,
                heading.place,
            ));
            // Each search reads every name, and so many new ones are no slips.
            let known = draft.names.written_names(NameKind::Attribute).filter(|_| draft.changes.len() <= 20);
            if let Some(near) = nearest(&heading.text, known) {
                let message = format!("the project has no attribute {}, so it is added", heading.quoted());
                draft.problems.warn(heading.place, message, format!("did you mean `{near}`?"));
            }
        }
        full_names.push((*heading, name));
    }
    full_names
}
