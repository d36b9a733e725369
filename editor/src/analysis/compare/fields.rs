//! How two versions of one asset differ, in words.

use std::collections::HashMap;

use gasworks_schemas::path::FieldPath;

use super::pairing::{forerunners, identity, unmatched};
use super::tree::Tree;
use crate::describe::words::singular;

/// The fields whose plain numbers are seconds.
const SECONDS: [&str; 5] = ["duration", "every", "seconds", "time", "buffer"];

/// A place in the newer asset, and what a designer calls it.
#[derive(Clone, Default)]
struct Place {
    field: FieldPath,
    name: String,
    /// Whether the times of effects and their steps could also be turns, and so are told with no unit.
    may_be_turns: bool,
}

impl Place {
    fn within(&self, field: FieldPath, name: &str) -> Self {
        Self { field, name: format!("{} {name}", self.name).trim().to_owned(), ..*self }
    }

    /// One of the list that is here.
    fn item(&self, index: usize, name: &str) -> Self {
        Self { field: self.field.join(index), name: format!("{} {name}", singular(&self.name)), ..*self }
    }

    fn said(&self, words: &str) -> (FieldPath, String) {
        (self.field.clone(), format!("{} {words}", self.name))
    }

    fn value(&self, tree: Option<&Tree>) -> String {
        let words = tree.map_or_else(|| "not set".to_owned(), Tree::words);
        let is_time = self.name.rsplit(' ').next().is_some_and(|last| {
            SECONDS.contains(&last)
                && !(self.may_be_turns && matches!(last, "duration" | "every" | "seconds"))
        });
        if is_time && words.parse::<f64>().is_ok() { words + " s" } else { words }
    }
}

type Found = Vec<(FieldPath, String)>;

pub(super) fn differences(old: &Tree, new: &Tree, may_be_turns: bool) -> Found {
    let mut found = Found::new();
    compare(&Place { may_be_turns, ..Place::default() }, Some(old), Some(new), &mut found);
    found
}

fn compare(place: &Place, old: Option<&Tree>, new: Option<&Tree>, found: &mut Found) {
    use Tree::{Fields, List, Map, Told, Variant};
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
        (Some(Told(_, old)), Some(Told(sentence, new))) => compare(
            &place.within(place.field.clone(), &format!("({sentence}):")),
            Some(old),
            Some(new),
            found,
        ),
        (Some(Variant(a, old)), Some(Variant(b, new))) if a == b && matches!(**new, Fields(_)) => {
            compare(place, Some(old), Some(new), found)
        }
        (Some(Fields(old)), Some(Fields(new))) => {
            let gone = old.iter().filter(|(key, _)| new.iter().all(|(other, _)| other != key));
            for (key, _) in new.iter().chain(gone) {
                let [old, new] = [old, new].map(|all| all.iter().find(|it| it.0 == *key).map(|it| &it.1));
                let name = match *key {
                    "do" => String::new(),
                    "is" => "expected value".to_owned(),
                    "at" => "time".to_owned(),
                    key => key.replace('_', " "),
                };
                compare(&place.within(place.field.join(*key), &name), old, new, found);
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

/// An item that is put in or taken out does not make all those after it look changed.
fn items(place: &Place, old: &[Tree], new: &[Tree], found: &mut Found) {
    let (gone, come) = (unmatched(old, new), unmatched(new, old));
    if gone.is_empty() && come.is_empty() {
        return found.push(place.said("are in another order"));
    }
    let told = |index: usize, item: &Tree, verbs: [&str; 2]| {
        let words = item.words();
        match item {
            Tree::Leaf(_) | Tree::List(_) => {
                place.within(place.field.join(index), "").said(&format!("{} {words}", verbs[0]))
            }
            Tree::Fields(_) => {
                place.item(index, &(index + 1).to_string()).said(&format!("{} {words}", verbs[1]))
            }
            _ => place.item(index, &(index + 1).to_string()).said(&format!("{} ({words})", verbs[1])),
        }
    };
    let forerunners = forerunners(&gone, &come);
    let mut gone: Vec<_> = gone.into_iter().map(Some).collect();
    for ((index, item), forerunner) in come.into_iter().zip(forerunners) {
        match forerunner.and_then(|at| gone[at].take()) {
            Some((_, old)) => {
                let name = identity(item).filter(|name| identity(old).as_ref() == Some(name));
                let name = name.unwrap_or_else(|| (index + 1).to_string());
                compare(&place.item(index, &name), Some(old), Some(item), found)
            }
            None => found.push(told(index, item, ["gained", "added"])),
        }
    }
    let lost = gone.into_iter().flatten().map(|(index, item)| told(index, item, ["lost", "removed"]).1);
    found.extend(lost.map(|words| (place.field.clone(), words)));
}
