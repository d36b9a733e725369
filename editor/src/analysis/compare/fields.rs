//! How two versions of one asset differ, in words.

use std::collections::HashMap;

use gasworks_schemas::path::FieldPath;

use super::tree::Tree;

/// The fields whose plain numbers are seconds.
const SECONDS: [&str; 5] = ["duration", "every", "seconds", "at", "buffer"];

/// A place in the newer asset, and what a designer calls it.
#[derive(Clone, Default)]
struct Place {
    field: FieldPath,
    name: String,
}

impl Place {
    fn within(&self, field: FieldPath, name: &str) -> Self {
        Self { field, name: format!("{} {name}", self.name).trim().to_owned() }
    }

    fn said(&self, words: &str) -> (FieldPath, String) {
        (self.field.clone(), format!("{} {words}", self.name))
    }

    fn value(&self, tree: Option<&Tree>) -> String {
        let words = tree.map_or_else(|| "not set".to_owned(), Tree::words);
        let is_time = self.name.rsplit(' ').next().is_some_and(|last| SECONDS.contains(&last));
        if is_time && words.parse::<f64>().is_ok() { words + " s" } else { words }
    }
}

type Found = Vec<(FieldPath, String)>;

pub(super) fn differences(old: &Tree, new: &Tree) -> Found {
    let mut found = Found::new();
    compare(&Place::default(), Some(old), Some(new), &mut found);
    found
}

fn compare(place: &Place, old: Option<&Tree>, new: Option<&Tree>, found: &mut Found) {
    use Tree::{Fields, List, Map, Variant};
    match (old, new) {
        _ if old == new => {}
        // An empty list or map is left out of a file, and so is a graph with nothing in it.
        (None, Some(List(new))) if !new.is_empty() => items(place, &[], new, found),
        (Some(List(old)), None) if !old.is_empty() => items(place, old, &[], found),
        (None, Some(Map(new))) => entries(place, &[], new, found),
        (Some(Map(old)), None) => entries(place, old, &[], found),
        (None, Some(Fields(it))) | (Some(Fields(it)), None) if it.is_empty() && place.name == "graph" => {}
        (Some(List(old)), Some(List(new))) => items(place, old, new, found),
        (Some(Map(old)), Some(Map(new))) => entries(place, old, new, found),
        (Some(Variant(a, old)), Some(Variant(b, new))) if a == b && matches!(**new, Fields(_)) => {
            compare(place, Some(old), Some(new), found)
        }
        (Some(Fields(old)), Some(Fields(new))) => {
            let gone = old.iter().filter(|(key, _)| new.iter().all(|(other, _)| other != key));
            for (key, _) in new.iter().chain(gone) {
                let [old, new] = [old, new].map(|all| all.iter().find(|it| it.0 == *key).map(|it| &it.1));
                compare(&place.within(place.field.join(*key), &key.replace('_', " ")), old, new, found);
            }
        }
        _ => found.push(place.said(&format!("{} → {}", place.value(old), place.value(new)))),
    }
}

fn entries(place: &Place, old: &[(String, Tree)], new: &[(String, Tree)], found: &mut Found) {
    let [before, now] =
        [old, new].map(|all| all.iter().map(|(key, it)| (key, it)).collect::<HashMap<_, _>>());
    let entry = |key: &str, tree: &Tree| format!("{key} {}", tree.words()).trim_end().to_owned();
    for (index, (key, tree)) in new.iter().enumerate() {
        let field = place.field.join(index);
        match before.get(key) {
            Some(old) => compare(&place.within(field, key), Some(old), Some(tree), found),
            None => found.push(place.within(field, "").said(&format!("gained {}", entry(key, tree)))),
        }
    }
    let gone = old.iter().filter(|(key, _)| !now.contains_key(key));
    found.extend(gone.map(|(key, tree)| place.said(&format!("lost {}", entry(key, tree)))));
}

/// The items that have no equal in the other list, with their places.
fn unmatched<'a>(these: &'a [Tree], those: &[Tree]) -> Vec<(usize, &'a Tree)> {
    let mut spare: HashMap<&Tree, usize> = HashMap::new();
    those.iter().for_each(|item| *spare.entry(item).or_default() += 1);
    let mut is_matched =
        |item: &Tree| spare.get_mut(item).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    these.iter().enumerate().filter(|(_, item)| !is_matched(item)).collect()
}

/// What tells an item from its neighbours: its name, or the attribute that it is about.
fn identity(item: &Tree) -> Option<String> {
    let Tree::Fields(fields) = item else { return None };
    fields.iter().find(|(key, _)| ["name", "attribute", "ability"].contains(key)).map(|(_, it)| it.words())
}

/// An item that is put in or taken out does not make all those after it look changed.
fn items(place: &Place, old: &[Tree], new: &[Tree], found: &mut Found) {
    let (mut gone, come) = (unmatched(old, new), unmatched(new, old));
    if gone.is_empty() && come.is_empty() {
        return found.push(place.said("are in another order"));
    }
    let is_one_for_one = gone.len() == come.len();
    for (index, item) in come {
        let (name, field) = (identity(item), place.field.join(index));
        let is_forerunner = |(at, old): &(usize, &Tree)| {
            matches!(old, Tree::Fields(_) | Tree::Variant(..))
                && ((name.is_some() && identity(old) == name)
                    || (is_one_for_one && (*at == index || name.is_none())))
        };
        match gone.iter().position(is_forerunner).map(|at| gone.remove(at).1) {
            Some(old) => {
                let name = name.filter(|name| identity(old).as_ref() == Some(name));
                let name = name.unwrap_or_else(|| format!("#{}", index + 1));
                compare(&place.within(field, &name), Some(old), Some(item), found)
            }
            None => found.push(place.within(field, "").said(&format!("gained {}", item.words()))),
        }
    }
    found.extend(gone.into_iter().map(|(_, item)| place.said(&format!("lost {}", item.words()))));
}
