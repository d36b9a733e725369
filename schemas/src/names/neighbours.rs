//! Narrows the search for a misspelt name, so that it takes as long among 100,000 names as among a few hundred.

use super::fold;

/// Up to so many names are simply all compared.
pub(super) const FEW_NAMES: usize = 500;
/// To either side of where the name would stand.
const REACH: usize = 32;

/// A slip leaves the start or the end of a name alone, so the right one is near it in one of two orders.
#[derive(Clone, Debug)]
pub(super) struct Neighbours([Vec<(String, u32)>; 2]);

fn keys(name: &str) -> [String; 2] {
    let folded = fold(name);
    [folded.chars().rev().collect(), folded]
}

impl Neighbours {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut orders = [Vec::new(), Vec::new()];
        for (name, index) in names.zip(0..) {
            orders.iter_mut().zip(keys(name)).for_each(|(order, key)| order.push((key, index)));
        }
        orders.iter_mut().for_each(|order| order.sort_unstable());
        Self(orders)
    }

    /// The indices of the names that start or end most like this one.
    pub fn of(&self, name: &str) -> impl Iterator<Item = u32> {
        self.0.iter().zip(keys(name)).flat_map(|(order, key)| {
            let place = order.partition_point(|(other, _)| *other < key);
            order[place.saturating_sub(REACH)..].iter().take(2 * REACH).map(|(_, index)| *index)
        })
    }
}
