//! The balance sheet: every number of every ability, worked out at each rank.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gasworks_runtime::{AbilityId, Error, Library, NumberName, TemplateId, Tooltip};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::references::{Role, Site, Visitor, walk};

use super::holder::{Holder, Owners};

/// Of an ability with no `max_level`, whose grant may be at any level.
const MOST_OPEN_RANKS: usize = 100;

/// One number of one ability.
pub struct Line<'a> {
    pub file: &'a str,
    pub ability: &'a str,
    /// Its name for players.
    pub title: &'a str,
    /// The templates for which it was worked out. Either may be empty.
    pub actor: &'a str,
    pub item: &'a str,
    pub number: String,
    /// From rank 1.
    pub values: Vec<Option<f64>>,
}

pub struct Balance<'a> {
    pub lines: Vec<Line<'a>>,
}

impl<'a> Balance<'a> {
    /// With no `actor`, each ability is worked out for the first template that has or lends it.
    pub fn new(library: &'a Library, actor: Option<TemplateId>) -> Result<Self, Error> {
        let (owners, mut holders, mut lines) = (Owners::new(library), HashMap::new(), Vec::new());
        let declared = library.checked().names().declared(NameKind::Ability);
        for ((index, ability), declared) in (0..).zip(library.ids::<AbilityId>()).zip(declared) {
            let pairing = owners.pairing(ability, actor);
            let holder = match holders.entry(pairing) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Holder::new(library, pairing)?),
            };
            let (tooltip, level) = holder.tooltip(ability)?;
            let ranks = match library.max_level(ability)? {
                Some(most) => most as usize,
                None => longest_list(library, index).max((level as usize).min(MOST_OPEN_RANKS)),
            };
            let name = |template: Option<TemplateId>| template.map_or("", |id| library.name(id));
            let counts_turns = library.is_stepped(library.cooldown_clock(ability));
            lines.extend(numbers(tooltip, ranks).into_iter().map(|(number, values)| Line {
                file: &declared.file,
                ability: library.name(ability),
                title: library.display(ability).name(),
                actor: name(pairing.actor),
                item: name(pairing.item),
                number: if counts_turns && number == "cooldown" { number + " (turns)" } else { number },
                values,
            }));
        }
        Ok(Self { lines })
    }

    /// The most that any ability has.
    pub fn ranks(&self) -> usize {
        self.lines.iter().map(|line| line.values.len()).max().unwrap_or(1)
    }
}

/// `level` is listed only where a tune moves it, or where the ability would otherwise have no line.
fn numbers(tooltip: Tooltip<'_>, ranks: usize) -> Vec<(String, Vec<Option<f64>>)> {
    const LEVEL: NumberName = NumberName::Word("level");
    let levels = || (1..=ranks).map(|rank| rank as f64);
    let mut numbers: Vec<(NumberName, Vec<Option<f64>>)> = vec![(LEVEL, vec![None; ranks])];
    for (rank, level) in levels().enumerate() {
        for (name, value) in tooltip.at_level(level).values() {
            let place = numbers.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
                numbers.push((name, vec![None; ranks]));
                numbers.len() - 1
            });
            numbers[place].1[rank] = Some(without_noise(value));
        }
    }
    if numbers.len() > 1 && numbers[0].1.iter().copied().eq(levels().map(Some)) {
        numbers.remove(0);
    }
    numbers.into_iter().map(|(name, values)| (name.to_string(), values)).collect()
}

/// To the 15 digits that a spreadsheet keeps, so that 3 * 1.1 is 3.3.
fn without_noise(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value) + 0.0
}

/// The entries in the ability's longest rank list, or 1.
fn longest_list(library: &Library, ability: u32) -> usize {
    struct Longest(usize);
    impl Visitor for Longest {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, _: &Site, formula: &mut Formula) {
            self.0 = formula.rank_lists().iter().map(|(_, entries)| entries.len()).fold(self.0, usize::max);
        }
    }
    let mut longest = Longest(1);
    if let Some(whole) = library.checked().names().ability(library.checked().project(), ability) {
        walk(&mut Asset::Ability(whole.into_owned()), &mut longest);
    }
    longest.0
}
