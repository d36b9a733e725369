//! Says so where a bound in the project will move a value that a file gives.

use std::collections::HashMap;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{ActorTemplate, NameKind};
use gasworks_schemas::formula::number_text;
use gasworks_schemas::names::Names;

use crate::Place;
use crate::problem::{Problems, Quoted};

/// By attribute.
pub fn starting_values(names: &Names, template: &ActorTemplate) -> HashMap<u32, f64> {
    let known = |(name, value): &(String, f64)| Some((names.find(NameKind::Attribute, name).ok()?, *value));
    template.values.iter().filter_map(known).collect()
}

/// An attribute that is not among `values` has its set's base.
pub fn report(
    names: &Names,
    attribute: u32,
    values: &HashMap<u32, f64>,
    actor: Option<&str>,
    place: Place,
    problems: &mut Problems,
) {
    let value_of = |attribute: u32| {
        let definition = &names.attribute(attribute).definition;
        definition.derived.is_none().then(|| values.get(&attribute).copied().unwrap_or(definition.base))
    };
    // Only the runtime can work out a bound that is more than a number or another attribute.
    let number = |bound: &Formula| {
        let other = || names.find(NameKind::Attribute, bound.text().trim().strip_prefix("self.")?).ok();
        bound.as_number().or_else(|| value_of(other()?))
    };
    let (definition, Some(value)) = (&names.attribute(attribute).definition, value_of(attribute)) else {
        return;
    };
    for (word, bound, sign) in
        [("below its min", &definition.min, -1.0), ("above its max", &definition.max, 1.0)]
    {
        if let Some(limit) = bound.as_ref().and_then(number).filter(|limit| sign * value > sign * limit) {
            let whose = actor.map(|actor| format!(" of {}", Quoted(actor))).unwrap_or_default();
            let (name, value, limit) = (Quoted(&definition.name), number_text(value), number_text(limit));
            let message = format!("{name}{whose} is {value}, {word}, so in play it will start at {limit}");
            problems.warn(place, message, "change the value, or the attribute's bound");
        }
    }
}
