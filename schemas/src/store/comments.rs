//! Moves a file's comments onto its rewritten form, each beside the value that it described.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::take;

use super::outline::{Entry, Node, Outline};
use super::print::canonical_atom;

/// Beyond this many pairs of changed items, they are matched by position alone.
const MOST_COMPARISONS: usize = 250_000;

pub(super) fn carry_over(old: Outline, new: &mut Outline) {
    new.footer = old.footer;
    carry_entry(old.root, &mut new.root);
}

fn carry_entry(mut old: Entry, new: &mut Entry) {
    new.above.append(&mut old.above);
    new.after.append(&mut old.after);
    if !has_comments(&old.value) {
        return;
    }
    let (Some(old_group), Some(new_group)) = (old.value.group.as_mut(), new.value.group.as_mut()) else {
        return all_comments(old, &mut new.above);
    };
    let are_fields = new_group.brackets.0 == '(';
    let partners = pair_up(&old_group.entries, &new_group.entries, are_fields);
    // The comments of what is gone move to whatever came next, so that none is lost.
    let mut orphans = Vec::new();
    for (entry, partner) in take(&mut old_group.entries).into_iter().zip(partners) {
        match partner {
            Some(index) => {
                new_group.entries[index].above.append(&mut orphans);
                carry_entry(entry, &mut new_group.entries[index]);
            }
            None => all_comments(entry, &mut orphans),
        }
    }
    new_group.closing = [orphans, take(&mut old_group.closing)].concat();
}

fn has_comments(node: &Node) -> bool {
    node.group.as_ref().is_some_and(|group| !group.closing.is_empty())
        || node
            .entries()
            .iter()
            .any(|entry| entry.above.len() + entry.after.len() > 0 || has_comments(&entry.value))
}

pub(super) fn all_comments(mut entry: Entry, into: &mut Vec<String>) {
    into.append(&mut entry.above);
    if let Some(mut group) = entry.value.group {
        group.entries.into_iter().for_each(|entry| all_comments(entry, into));
        into.append(&mut group.closing);
    }
    into.append(&mut entry.after);
}

/// Every key and value inside an entry, each with the name of its field.
fn leaves(entry: &Entry) -> Vec<String> {
    // A map's key may be what was renamed, so it is a leaf apart from its value.
    let field = entry.key.as_ref().filter(|key| !key.text.contains('"'));
    let key = field.map(canonical_atom).unwrap_or_default();
    let own = format!("{key}:{}", canonical_atom(&entry.value));
    let map_key = entry.key.as_ref().filter(|_| field.is_none()).map(canonical_atom);
    std::iter::once(own).chain(map_key).chain(entry.value.entries().iter().flat_map(leaves)).collect()
}

/// What stays the same about an entry that was not touched.
fn identity(entry: &Entry, is_field: bool) -> Vec<String> {
    match &entry.key {
        Some(key) => vec![canonical_atom(key).trim_start_matches("r#").to_owned()],
        None if is_field => Vec::new(),
        None => leaves(entry),
    }
}

/// Pairs the entries that are the same, and gives the new ones that are left over.
fn pair_equals(old: &[Vec<String>], new: &[Vec<String>]) -> (Vec<Option<usize>>, Vec<usize>) {
    // The runs at both ends go first, so that editing one of several equal items does not shuffle their comments.
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let mut unclaimed: HashMap<&[String], VecDeque<usize>> = HashMap::new();
    for (index, identity) in new.iter().enumerate().take(new.len() - tail).skip(head) {
        unclaimed.entry(identity).or_default().push_back(index);
    }
    let middle = old[head..old.len() - tail].iter().map(|old| unclaimed.get_mut(&old[..])?.pop_front());
    let partners = (0..head).map(Some).chain(middle).chain((new.len() - tail..new.len()).map(Some)).collect();
    let mut left_over: Vec<usize> = unclaimed.into_values().flatten().collect();
    left_over.sort_unstable();
    (partners, left_over)
}

/// For each old entry, the new one that it has become.
fn pair_up(old: &[Entry], new: &[Entry], are_fields: bool) -> Vec<Option<usize>> {
    let identities =
        |entries: &[Entry]| entries.iter().map(|entry| identity(entry, are_fields)).collect::<Vec<_>>();
    let (mut partners, new_left) = pair_equals(&identities(old), &identities(new));
    if are_fields {
        return partners;
    }
    // What is left was edited, renamed or spelt another way: the most alike pair up, and the earliest among equals.
    let old_left: Vec<usize> = (0..old.len()).filter(|index| partners[*index].is_none()).collect();
    let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
    if old_left.len() * new_left.len() > MOST_COMPARISONS {
        pairs.extend(old_left.iter().zip(&new_left).map(|(old, new)| (0, *old, *new)));
    } else {
        let new_leaves: Vec<Vec<String>> = new_left.iter().map(|index| leaves(&new[*index])).collect();
        for old_index in old_left {
            let old_leaves: HashSet<String> = leaves(&old[old_index]).into_iter().collect();
            let shared =
                |leaves: &Vec<String>| leaves.iter().filter(|leaf| old_leaves.contains(*leaf)).count();
            pairs.extend(
                new_left.iter().zip(&new_leaves).map(|(index, leaves)| (shared(leaves), old_index, *index)),
            );
        }
        pairs.sort_by_key(|(shared, old, new)| (std::cmp::Reverse(*shared), *old, *new));
    }
    let mut taken = vec![false; new.len()];
    for (_, old_index, new_index) in pairs {
        if partners[old_index].is_none() && !std::mem::replace(&mut taken[new_index], true) {
            partners[old_index] = Some(new_index);
        }
    }
    partners
}
