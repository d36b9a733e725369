//! Where new entries go in a file's list. Two branches that both add at its end always conflict; two that each add in
//! order of name seldom do.

use super::fold;
use crate::assets::{NameKind, Redirect};

/// Puts each new item after the last one that has the nearest key at or below its own.
///
/// The list need not be in order, and what it holds is never reordered. Nor are the first items of an empty one.
pub fn insert_in_order<T, K: Ord>(
    list: &mut Vec<T>,
    new: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) {
    if list.is_empty() {
        return list.extend(new);
    }
    let mut known: Vec<(K, usize)> = list.iter().map(&key).zip(0..).collect();
    known.sort();
    let with_gap = |item: T| {
        let own = key(&item);
        let lower = known[..known.partition_point(|(other, _)| *other <= own)].last();
        ((lower.map_or(0, |(_, place)| place + 1), Some(own)), item)
    };
    // An old item comes first among those that follow the same one.
    let mut all: Vec<_> = list.drain(..).zip(1..).map(|(item, gap)| ((gap, None), item)).collect();
    all.extend(new.into_iter().map(with_gap));
    all.sort_by(|(one, _), (other, _)| one.cmp(other));
    list.extend(all.into_iter().map(|(_, item)| item));
}

pub fn insert_redirects(list: &mut Vec<Redirect>, new: impl IntoIterator<Item = Redirect>) {
    insert_in_order(list, new, |Redirect { kind, from, .. }| {
        // Of two attributes with one short name, the earlier redirect answers for it, and must stay the earlier.
        let short = from.rsplit('.').next().filter(|_| *kind == NameKind::Attribute);
        (*kind as usize, fold(short.unwrap_or(from)))
    });
}
