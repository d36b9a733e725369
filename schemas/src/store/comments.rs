//! Moves a file's comments onto its rewritten form, each beside the value that it described.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::mem::take;

use super::outline::{Entry, Node, Outline};
use super::print::canonical_atom;

/// Beyond this many pairs of changed items, they are matched by position alone.
const MAX_COMPARISONS: usize = 250_000;

pub(super) fn carry_over(mut old: Outline, new: &mut Outline) {
    new.footer = take(&mut old.footer);
    let settled = if has_comments(&old.root.value) {
        carry_records(&mut old.root, &mut new.root)
    } else {
        Settled::default()
    };
    carry_entry(&mut old.root, &mut new.root, &settled);
}

/// Leads from the root to an entry.
type Address = Vec<usize>;

/// Where the old and the new entries start that have found each other already.
type Settled = [HashSet<usize>; 2];

/// Carries the comments of each record in a list that is still there unchanged, even in another list, as a step is
/// once it is dragged into a branch.
fn carry_records(old: &mut Entry, new: &mut Entry) -> Settled {
    let mut places: BTreeMap<_, [Vec<Address>; 2]> = BTreeMap::new();
    for (side, root) in [&*old, &*new].into_iter().enumerate() {
        each_record(root, &mut Vec::new(), &mut |record, address| {
            // The largest go first, and take those inside them along.
            let leaves = leaves(record);
            places.entry((Reverse(leaves.len()), leaves)).or_default()[side].push(address.to_vec());
        });
    }
    let (mut settled, mut taken) = (Settled::default(), <[HashSet<Address>; 2]>::default());
    for mut sides in places.into_values() {
        for (side, taken) in sides.iter_mut().zip(&taken) {
            side.retain(|address| !(0..address.len()).any(|depth| taken.contains(&address[..depth])));
        }
        // With one more or one fewer, only its neighbours can tell which is which.
        let [olds, news] = sides;
        if olds.len() != news.len() {
            continue;
        }
        // Fields may have changed places, so equal records go to the same field first.
        let fields =
            |root: &Entry, all: &[Address]| all.iter().map(|at| fields_above(root, at)).collect::<Vec<_>>();
        let (partners, moved) = pair_equals(&fields(old, &olds), &fields(new, &news));
        let mut moved = moved.into_iter();
        for (from, partner) in olds.into_iter().zip(partners) {
            let Some(to) = partner.or_else(|| moved.next()).map(|index| news[index].clone()) else {
                continue;
            };
            if let Some((old, new)) = entry_at(old, &from).zip(entry_at(new, &to)) {
                settled[0].insert(old.span.start);
                settled[1].insert(new.span.start);
                carry_entry(old, new, &Settled::default());
            }
            taken[0].insert(from);
            taken[1].insert(to);
        }
    }
    settled
}

fn each_record(entry: &Entry, address: &mut Address, visit: &mut impl FnMut(&Entry, &[usize])) {
    let Some(group) = &entry.value.group else { return };
    for (index, inner) in group.entries.iter().enumerate() {
        address.push(index);
        if group.brackets.0 == '[' && inner.value.group.is_some() {
            visit(inner, address);
        }
        each_record(inner, address, visit);
        address.pop();
    }
}

fn fields_above(mut entry: &Entry, address: &[usize]) -> Vec<String> {
    let keys = address.iter().filter_map(|index| {
        entry = &entry.value.entries()[*index];
        entry.key.as_ref().map(canonical_atom)
    });
    keys.collect()
}

fn entry_at<'a>(root: &'a mut Entry, address: &[usize]) -> Option<&'a mut Entry> {
    address.iter().try_fold(root, |entry, index| entry.value.group.as_mut()?.entries.get_mut(*index))
}

/// Leaves `old` without comments.
fn carry_entry(old: &mut Entry, new: &mut Entry, settled: &Settled) {
    new.above.append(&mut old.above);
    new.after.append(&mut old.after);
    if !has_comments(&old.value) {
        return;
    }
    let (Some(old_group), Some(new_group)) = (old.value.group.as_mut(), new.value.group.as_mut()) else {
        return take_comments(old, &mut new.above);
    };
    let are_fields = new_group.brackets.0 == '(';
    let partners = pair_up(&old_group.entries, &new_group.entries, are_fields, settled);
    // The comments of what is gone move to whatever came next, so that none is lost.
    let (mut orphans, mut next) = (Vec::new(), 0);
    let paired: HashSet<usize> = partners.iter().flatten().copied().collect();
    for (entry, partner) in old_group.entries.iter_mut().zip(partners) {
        if let Some(index) = partner {
            new_group.entries[index].above.splice(..0, take(&mut orphans));
            carry_entry(entry, &mut new_group.entries[index], settled);
            next = index + 1;
            continue;
        }
        take_comments(entry, &mut orphans);
        // A branch that gives way to its own steps leaves its comments above them.
        let has_moved_in = |new: &&mut Entry| settled[1].contains(&new.span.start) && !paired.contains(&next);
        if let Some(heir) = new_group.entries.get_mut(next).filter(has_moved_in) {
            heir.above.splice(..0, take(&mut orphans));
        }
    }
    new_group.closing.extend(orphans.into_iter().chain(take(&mut old_group.closing)));
}

fn has_comments(node: &Node) -> bool {
    node.group.as_ref().is_some_and(|group| !group.closing.is_empty())
        || node
            .entries()
            .iter()
            .any(|entry| entry.above.len() + entry.after.len() > 0 || has_comments(&entry.value))
}

pub(super) fn take_comments(entry: &mut Entry, into: &mut Vec<String>) {
    into.append(&mut entry.above);
    if let Some(group) = &mut entry.value.group {
        group.entries.iter_mut().for_each(|entry| take_comments(entry, into));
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
fn pair_up(old: &[Entry], new: &[Entry], are_fields: bool, settled: &Settled) -> Vec<Option<usize>> {
    let identities =
        |entries: &[Entry]| entries.iter().map(|entry| identity(entry, are_fields)).collect::<Vec<_>>();
    let (mut partners, mut new_left) = pair_equals(&identities(old), &identities(new));
    if are_fields {
        return partners;
    }
    // What is left was edited, renamed or spelt another way: the most alike pair up, and among equals the nearest.
    let is_left = |index: &usize| partners[*index].is_none() && !settled[0].contains(&old[*index].span.start);
    let old_left: Vec<usize> = (0..old.len()).filter(is_left).collect();
    new_left.retain(|index| !settled[1].contains(&new[*index].span.start));
    let mut pairs: Vec<(usize, usize, usize)> = Vec::new();
    if old_left.len() * new_left.len() > MAX_COMPARISONS {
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
        pairs.sort_by_key(|(shared, old, new)| (Reverse(*shared), old.abs_diff(*new), *old, *new));
    }
    let mut taken = vec![false; new.len()];
    for (_, old_index, new_index) in pairs {
        if partners[old_index].is_none() && !std::mem::replace(&mut taken[new_index], true) {
            partners[old_index] = Some(new_index);
        }
    }
    partners
}
