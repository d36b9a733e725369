//! Which item of an older list has become which of a newer.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::tree::Tree;

/// Beyond this many pairs of changed items, they are matched by their order alone.
const MAX_COMPARISONS: usize = 250_000;

/// The items that have no equal in the other list, with their places.
pub(super) fn unmatched<'a>(these: &'a [Tree], those: &[Tree]) -> Vec<(usize, &'a Tree)> {
    let mut spare: HashMap<&Tree, usize> = HashMap::new();
    those.iter().for_each(|item| *spare.entry(item).or_default() += 1);
    let mut is_matched =
        |item: &Tree| spare.get_mut(item).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    these.iter().enumerate().filter(|(_, item)| !is_matched(item)).collect()
}

/// What tells an item from its neighbours: its name, or the attribute that it is about.
pub(super) fn identity(item: &Tree) -> Option<String> {
    let Tree::Fields(fields) = item else { return None };
    fields.iter().find(|(key, _)| ["name", "attribute", "ability"].contains(key)).map(|(_, it)| it.words())
}

/// An item can only have been edited into another of its kind. A plain value has none.
fn kind(item: &Tree) -> Option<&'static str> {
    match item.field("do").unwrap_or(item) {
        Tree::Variant(name, _) => Some(name),
        Tree::Fields(_) => Some(""),
        _ => None,
    }
}

/// Each plain value inside, with the name of its field.
fn leaves(key: &str, tree: &Tree, into: &mut HashSet<String>) {
    match tree.bare() {
        Tree::Fields(fields) => fields.iter().for_each(|(key, it)| leaves(key, it, into)),
        Tree::Leaf(text) => drop(into.insert(format!("{key}: {text}"))),
        other => other.members().into_iter().for_each(|(_, it)| leaves(key, it, into)),
    }
}

/// For each item that has `come`, the place among those that are `gone` of the one that it was edited from.
pub(super) fn forerunners(gone: &[(usize, &Tree)], come: &[(usize, &Tree)]) -> Vec<Option<usize>> {
    let [olds, news] = [gone, come].map(|items| {
        let traits = |(at, item): &(usize, &Tree)| {
            let mut values = HashSet::new();
            leaves("", item, &mut values);
            (*at, kind(item), identity(item), values)
        };
        items.iter().map(traits).collect::<Vec<_>>()
    });
    let mut pairs = Vec::new();
    for (new, (new_at, kind, name, values)) in news.iter().enumerate() {
        let is_vast = olds.len() * news.len() > MAX_COMPARISONS;
        let (first, count) = if is_vast { (new, 1) } else { (0, olds.len()) };
        for (old, (old_at, old_kind, old_name, old_values)) in olds.iter().enumerate().skip(first).take(count)
        {
            let shared: Vec<usize> = values.intersection(old_values).map(String::len).collect();
            let is_namesake = name.is_some() && name == old_name;
            let is_alike = name.is_none() && 2 * shared.len() > values.len().min(old_values.len());
            let is_one_for_one = olds.len() == news.len() && (old_at == new_at || name.is_none());
            if kind.is_some() && kind == old_kind && (is_namesake || is_alike || is_one_for_one) {
                // A long text in common, such as a formula, says more than a short number does.
                pairs.push((Reverse((is_namesake, shared.iter().sum::<usize>())), old, new));
            }
        }
    }
    pairs.sort_unstable();
    let (mut found, mut is_taken) = (vec![None; come.len()], vec![false; gone.len()]);
    for (_, old, new) in pairs {
        if found[new].is_none() && !std::mem::replace(&mut is_taken[old], true) {
            found[new] = Some(old);
        }
    }
    found
}
