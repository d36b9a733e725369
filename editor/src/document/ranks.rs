//! An ability's numbers as a grid: a row for each, and a column for each rank.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Ability, Asset, Cooldown, Cost, Tuned};
use gasworks_schemas::formula::{Mentioned, parse};
use gasworks_schemas::names::same_name;
use gasworks_schemas::references::{Role, Site, Visitor, walk};
use gasworks_schemas::text::{Piece, cost_attribute, pieces};

use super::clocks::length_mut;
use super::table::tsv;
use crate::describe::typed;

/// More than these are edited in the formula.
const MAX_COLUMNS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    Param(usize),
    Cost(usize),
    Cooldown,
    Charges,
    Range,
}

pub fn rows(ability: &Ability) -> Vec<Row> {
    let (params, costs) = ((0..ability.params.len()).map(Row::Param), (0..ability.cost.len()).map(Row::Cost));
    let cooldown = ability.cooldown.iter().flat_map(|_| [Row::Cooldown, Row::Charges]);
    let range = (ability.range.as_number() != Some(0.0)).then_some(Row::Range);
    params.chain(costs).chain(cooldown).chain(range).collect()
}

impl Row {
    /// What a tooltip's text calls it.
    pub fn name(self, ability: &Ability) -> String {
        match self {
            Self::Param(index) => ability.params[index].0.clone(),
            Self::Cost(index) => format!("cost.{}", ability.cost[index].attribute),
            Self::Cooldown => "cooldown".to_owned(),
            Self::Charges => "charges".to_owned(),
            Self::Range => "range".to_owned(),
        }
    }

    pub fn tuned(self, ability: &Ability) -> Tuned {
        match self {
            Self::Param(index) => Tuned::Param(ability.params[index].0.clone()),
            Self::Cost(index) => Tuned::Cost(ability.cost[index].attribute.clone()),
            Self::Cooldown => Tuned::Cooldown,
            Self::Charges => Tuned::Charges,
            Self::Range => Tuned::Range,
        }
    }

    pub fn formula(self, ability: &Ability) -> &Formula {
        let cooldown = || ability.cooldown.as_ref().expect("only a cooldown has these rows");
        match self {
            Self::Param(index) => &ability.params[index].1,
            Self::Cost(index) => &ability.cost[index].amount,
            Self::Cooldown => cooldown().length().1,
            Self::Charges => &cooldown().charges,
            Self::Range => &ability.range,
        }
    }

    fn formula_mut(self, ability: &mut Ability) -> &mut Formula {
        match self {
            Self::Param(index) => &mut ability.params[index].1,
            Self::Cost(index) => &mut ability.cost[index].amount,
            Self::Cooldown => length_mut(ability.cooldown.get_or_insert_default()),
            Self::Charges => &mut ability.cooldown.get_or_insert_default().charges,
            Self::Range => &mut ability.range,
        }
    }

    /// The highest rank follows a list that has become longer or shorter.
    pub fn set(self, ability: &mut Ability, formula: Formula) {
        let (old, new) = (typed_length(self.formula(ability)), length(&formula));
        *self.formula_mut(ability) = formula;
        if new != old && new > 1 {
            follow_lists(ability, new);
        }
    }
}

/// It never drops below another row's list.
fn follow_lists(ability: &mut Ability, length: usize) {
    if longest(ability) == length || ability.max_level.is_some_and(|most| most < length as f64) {
        ability.max_level = Some(length as f64);
    }
}

fn length(formula: &Formula) -> usize {
    formula.rank_lists().first().map_or(0, |(_, entries)| entries.len())
}

/// The same for a formula that may be half typed after its list.
fn typed_length(formula: &Formula) -> usize {
    let text = formula.text();
    let list = text.find('[').zip(text.find(']')).and_then(|(open, close)| text.get(open..=close));
    length(formula).max(list.map_or(0, |list| length(&Formula::new(list))))
}

fn longest(ability: &Ability) -> usize {
    rows(ability).into_iter().map(|row| length(row.formula(ability))).max().unwrap_or(0)
}

pub fn columns(ability: &Ability) -> usize {
    longest(ability).max(ability.max_level.unwrap_or(1.0) as usize).clamp(1, MAX_COLUMNS)
}

/// The entries of a formula's first rank list, or its plain number, repeated to fill at least `count` ranks.
pub fn entries(formula: &Formula, count: usize) -> Option<Vec<Formula>> {
    let mut entries: Vec<Formula> = match formula.rank_lists().first() {
        Some((_, spans)) => spans.iter().map(|span| Formula::new(&formula.text()[span.clone()])).collect(),
        None => vec![formula.as_number()?.into()],
    };
    entries.resize(count.max(entries.len()), entries.last()?.clone());
    Some(entries)
}

/// The formula with another first rank list. One that has none is replaced.
fn with_entries(formula: &Formula, entries: &[Formula]) -> Formula {
    match (formula.rank_lists().first(), entries) {
        (Some((span, _)), _) => {
            let mut text = formula.text().to_owned();
            text.replace_range(span.clone(), Formula::from_entries(entries).text());
            Formula::new(text)
        }
        (None, [only]) => only.clone(),
        (None, _) => Formula::from_entries(entries),
    }
}

/// What stands in one cell. It must be whole, or a comma in it would make two ranks of it.
fn entry(text: &str) -> Result<Formula, String> {
    let text = text.trim().trim_start_matches('=');
    let formula = typed::with_fractions(text);
    match typed::number(text) {
        Ok(number) => Ok(number.into()),
        Err(_) if parse(&formula).is_ok() => Ok(Formula::new(formula)),
        Err(_) if text.is_empty() => Err("a rank cannot be blank; write a number".to_owned()),
        Err(why) => Err(why),
    }
}

/// Takes what was typed into a cell: one entry, or a list for this rank and the later ones.
pub fn type_in(ability: &mut Ability, row: Row, column: usize, text: &str) -> Result<(), String> {
    let listed = Formula::new(typed::formula(text));
    match listed.as_ranks() {
        Some(list) => put(ability, row, column, list.into_iter().map(Formula::from).collect()),
        None if length(&listed) > 0 => row.set(ability, listed),
        None => {
            let (count, formula) = (columns(ability), row.formula_mut(ability));
            let mut all = entries(formula, count).unwrap_or_else(|| vec![formula.clone(); count]);
            all[column.min(count - 1)] = entry(text)?;
            *formula = with_entries(formula, &all);
        }
    }
    Ok(())
}

/// From the first column, they are the whole list. Otherwise the ranks around them stay.
fn put(ability: &mut Ability, row: Row, column: usize, new: Vec<Formula>) {
    let end = column + new.len();
    let count = end.max(columns(ability));
    let old = row.formula(ability);
    let mut all = entries(old, count).unwrap_or_else(|| vec![old.clone(); count]);
    all.splice(column..if column == 0 { all.len() } else { end }, new);
    row.set(ability, with_entries(old, &all));
}

/// For a spreadsheet: a line of ranks, then each row's name and entries. A formula that has no list fills one cell.
pub fn copy(ability: &Ability) -> String {
    let count = columns(ability);
    let header = ["rank".to_owned()].into_iter().chain((1..=count).map(|rank| rank.to_string())).collect();
    let lines = rows(ability).into_iter().map(|row| {
        let formula = row.formula(ability);
        let cells = entries(formula, count).unwrap_or_else(|| vec![formula.clone()]);
        [row.name(ability)].into_iter().chain(cells.iter().map(Formula::to_string)).collect()
    });
    tsv::write(&[header].into_iter().chain(lines).collect::<Vec<_>>())
}

/// Takes a spreadsheet's cells, all or none. Lines that start with a name go to the row of that name, which is made
/// if need be. Others go down from the cell `at`.
pub fn paste(ability: &mut Ability, at: Option<(Row, usize)>, text: &str) -> Result<(), String> {
    let mut lines = tsv::read(text);
    for line in &mut lines {
        line.truncate(line.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1));
    }
    if let Some(first) = lines.iter().position(|line| !line.is_empty())
        && is_header(&lines[first])
    {
        lines.drain(..=first);
    }
    let (mut changed, mut named) = (ability.clone(), Vec::new());
    let below = at.map(|(first, _)| rows(ability).into_iter().skip_while(move |row| *row != first));
    let mut below = below.into_iter().flatten();
    for (number, line) in (1..).zip(&lines) {
        if line.is_empty() {
            below.next();
            continue;
        }
        let at_line = |why: String| format!("nothing was pasted, because of line {number}: {why}");
        let (row, column, cells) = match (label(&line[0]).filter(|_| line.len() > 1), at) {
            (Some(name), _) => (row_named(&mut changed, &name, &named), 0, &line[1..]),
            (None, Some((_, column))) => {
                let no_row = || at_line("there is no row for it; start it with a name".to_owned());
                (below.next().ok_or_else(no_row)?, column, &line[..])
            }
            (None, None) => {
                return Err(at_line("it has no name and numbers; click a cell to paste there".to_owned()));
            }
        };
        named.push(row);
        if let [cell] = cells
            && length(&Formula::new(typed::formula(cell))) > 0
        {
            type_in(&mut changed, row, column, cell).map_err(at_line)?;
            continue;
        }
        let new: Vec<Formula> =
            cells.iter().map(|cell| entry(cell)).collect::<Result<_, _>>().map_err(at_line)?;
        let old = row.formula(&changed);
        // A plain number that comes back as it was copied stays plain.
        if column == 0 && length(old) == 0 && new.iter().all(|entry| entry == old) {
            continue;
        }
        match &new[..] {
            [_] if line.len() == 1 => type_in(&mut changed, row, column, &line[0]).map_err(at_line)?,
            _ => put(&mut changed, row, column, new),
        }
    }
    *ability = changed;
    Ok(())
}

/// `rank 1 2 3`, or `Rank 1`, `Rank 2` and so on after any first cell.
fn is_header(line: &[String]) -> bool {
    let is_title = |text: &str| ["", "rank", "level"].iter().any(|title| same_name(title, text.trim()));
    let counts = (1..).zip(&line[1..]).all(|(rank, cell): (u32, _)| {
        let word = cell.trim().strip_suffix(&rank.to_string());
        word.is_some_and(|word| is_title(word) && (is_title(&line[0]) || !word.is_empty()))
    });
    line.len() > 1 && counts
}

fn label(cell: &str) -> Option<String> {
    let name = cell.split_whitespace().collect::<Vec<_>>().join("_");
    let is_name = name.starts_with(char::is_alphabetic)
        && cost_attribute(&name).unwrap_or(&name).chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name || cost_attribute(&name).is_some()).then_some(name)
}

/// Two costs can have one name, so a cost that is `taken` is passed over.
fn row_named(ability: &mut Ability, name: &str, taken: &[Row]) -> Row {
    let is_it = |row: &Row| match row {
        Row::Cost(index) => {
            !taken.contains(row)
                && same_name(&ability.cost[*index].attribute, cost_attribute(name).unwrap_or(name))
        }
        _ => same_name(&row.name(ability), name),
    };
    if let Some(row) = rows(ability).into_iter().find(is_it) {
        return row;
    }
    if let Some(attribute) = cost_attribute(name) {
        ability.cost.push(Cost { attribute: attribute.to_owned(), ..Cost::default() });
        return Row::Cost(ability.cost.len() - 1);
    }
    for (word, row) in [("cooldown", Row::Cooldown), ("charges", Row::Charges)] {
        if same_name(name, word) {
            ability.cooldown = Some(Cooldown::default());
            return row;
        }
    }
    if same_name(name, "range") {
        return Row::Range;
    }
    ability.params.push((name.to_owned(), 0.0.into()));
    Row::Param(ability.params.len() - 1)
}

/// The parameters that the text promises to players, though none of the ability's formulas reads them.
pub fn only_shown(ability: &Ability) -> Vec<&str> {
    let text = ability.display.text.as_deref().unwrap_or_default();
    let is_shown = |name: &&str| {
        pieces(text).any(|piece| matches!(piece, Piece::Number(own) if same_name(own.name, name)))
    };
    unread(ability, ability.params.iter().map(|(name, _)| name.as_str()).filter(is_shown).collect())
}

/// Those of these parameters that none of the ability's formulas reads.
pub(super) fn unread<'a>(ability: &Ability, params: Vec<&'a str>) -> Vec<&'a str> {
    let mut unread = Unread(params);
    if !unread.0.is_empty() {
        walk(&mut Asset::Ability(ability.clone()), &mut unread);
    }
    unread.0
}

struct Unread<'a>(Vec<&'a str>);

impl Visitor for Unread<'_> {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        for mention in formula.mentions(&site.scope).iter().filter(|mention| mention.what == Mentioned::Local)
        {
            self.0.retain(|name| !same_name(name, &mention.name));
        }
    }
}
