//! One stable sort for every type.
//!
//! The standard library's adds about 7 KB to a game for each type and comparison. This sorts positions through a `dyn`
//! comparison, so it is compiled once. It allocates, which suits loading and saving but not a frame.

use std::cmp::Ordering;

/// Like [`slice::sort_by`].
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let sources = sorted_positions(items.len(), &|one, other| compare(&items[one], &items[other]));
    if let Some(sources) = sources {
        rearrange(sources, &mut |one, other| items.swap(one, other));
    }
}

/// Like [`slice::sort_by_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// `None` if the items are in order already.
#[inline(never)]
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Option<Vec<usize>> {
    if (1..count).all(|next| compare(next - 1, next).is_le()) {
        return None;
    }
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|one, other| compare(*one, *other));
    Some(positions)
}

/// Moves the item at `sources[position]` to `position`, one cycle of the permutation at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut sources[position], position);
            if source == start {
                break;
            }
            swap(position, source);
            position = source;
        }
    }
}
