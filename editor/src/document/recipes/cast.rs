//! Gives a copied template, or a copied scenario's actor, the project's sets, and the starting values that the recipe counts on.

use gasworks_schemas::assets::{NameKind, Pairs};
use gasworks_schemas::names::{Names, same_name};

use super::{Ingredient, Link};

/// One of a recipe's attributes, as the project will have it.
pub(super) struct Placed<'a> {
    pub ingredient: &'a Ingredient,
    pub link: &'a Link,
    /// The set that declares it there.
    pub set: &'a str,
    /// The starting value that the recipe counts on, in the project's units.
    pub base: f64,
}

/// The actor's values are named as in the project already, and its sets still as in the sample.
pub(super) fn recast(
    sets: &mut Vec<String>,
    values: &mut Pairs<f64>,
    attributes: &[Placed<'_>],
    names: &Names,
) {
    let old_sets = std::mem::take(sets);
    let is_held = |placed: &&Placed<'_>| {
        old_sets.iter().any(|old| placed.ingredient.sets.iter().any(|set| same_name(set, old)))
    };
    for Placed { ingredient, link, set, base } in attributes.iter().filter(is_held) {
        if !sets.iter().any(|held| held == set) {
            sets.push((*set).to_owned());
        }
        let ours = &ingredient.definition;
        let theirs = link.existing.map_or(ours, |index| &names.attribute(index).definition);
        let is_given = |(name, _): &(String, f64)| same_name(name, &link.to);
        if [ours, theirs].iter().any(|attribute| attribute.meta || attribute.derived.is_some()) {
            values.retain(|value| !is_given(value));
        } else if !values.iter().any(is_given) && (ingredient.home.is_none() || theirs.base != ours.base) {
            // A shared attribute is pinned even where it agrees, since the project will be tuned.
            values.push((link.to.clone(), *base));
        }
    }
    let members = |set: &str| names.find(NameKind::Set, set).map_or(&[][..], |set| names.members(set));
    let all = sets.clone();
    let comes_with = |set: &str, other: &str| {
        set != other && members(set).last().is_some_and(|own| members(other).contains(own))
    };
    sets.retain(|set| !all.iter().any(|other| comes_with(set, other)));
}
