//! Gives an actor template its starting values.

use std::collections::{HashMap, HashSet};

use gasworks_schemas::assets::{ActorTemplate, Asset, NameKind};
use gasworks_schemas::formula::number_text;

use super::{Draft, clamps};
use crate::change::Comparison;
use crate::problem::Quoted;
use crate::{Place, Problem};

/// What a file gives one actor.
pub struct Actor<'a> {
    pub name: &'a str,
    pub place: Place,
    pub description: &'a str,
    /// By attribute.
    pub values: Vec<(u32, f64, Place)>,
}

/// The template keeps every value that the file does not give, and gains the sets that it needs.
pub fn write(actor: &Actor<'_>, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let (path, names) = (draft.path_of(NameKind::Actor, actor.name), &draft.names);
    let old =
        if let Some(Asset::Actor(template)) = draft.project.asset(&path) { Some(template) } else { None };
    let (mut template, mut comparison) =
        (old.cloned().unwrap_or_else(ActorTemplate::default), Comparison::default());
    let attribute_of = |name: &str| names.find(NameKind::Attribute, name).ok();
    let places: HashMap<u32, usize> = template
        .values
        .iter()
        .enumerate()
        .filter_map(|(place, (name, _))| Some((attribute_of(name)?, place)))
        .collect();
    let with_extended = |set: u32| names.lineage(&draft.project, NameKind::Set, set).0;
    let sets = template.sets.iter().filter_map(|set| names.find(NameKind::Set, set).ok());
    let (mut held, mut lacking): (HashSet<u32>, Vec<u32>) =
        (sets.flat_map(with_extended).collect(), Vec::new());
    for &(attribute, value, _) in &actor.values {
        let (name, set) =
            (names.written_name(NameKind::Attribute, attribute), names.attribute(attribute).set);
        let old =
            places.get(&attribute).map(|place| std::mem::replace(&mut template.values[*place].1, value));
        template.values.extend(old.is_none().then(|| (name.to_owned(), value)));
        comparison.field(name, old.map(number_text), Some(number_text(value)));
        lacking.extend(held.insert(set).then_some(set));
    }
    let extended: HashSet<u32> =
        lacking.iter().flat_map(|set| with_extended(*set).into_iter().skip(1)).collect();
    for set in lacking.iter().filter(|set| !extended.contains(set)).map(|set| names.name(NameKind::Set, *set))
    {
        template.sets.push(set.to_owned());
        old.iter().for_each(|_| comparison.field("set", None, Some(set.to_owned())));
    }
    comparison.describe(&mut template.description, actor.description);
    let values = clamps::starting_values(names, &template);
    for &(attribute, _, place) in &actor.values {
        clamps::report(names, attribute, &values, Some(actor.name), place, &mut draft.problems);
    }
    draft.changes.push(comparison.into_change(old.is_none(), NameKind::Actor, actor.name, actor.place));
    draft.write(&path, Asset::Actor(template))
}

/// Whether an attribute can have a starting value. If not, that is reported.
pub fn is_settable(attribute: u32, place: Place, draft: &mut Draft<'_>) -> bool {
    let definition = &draft.names.attribute(attribute).definition;
    let nature = match (&definition.derived, definition.meta) {
        (Some(_), _) => "derived",
        (None, true) => "a meta attribute",
        (None, false) => return true,
    };
    let message = format!("{} is {nature}, so its values are left out", Quoted(&definition.name));
    draft.problems.warn(place, message, "it cannot have a starting value");
    false
}
