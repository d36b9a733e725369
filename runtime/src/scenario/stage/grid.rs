//! Finds what is near a place without looking at everything.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::plane::{Point, apart};
use crate::Distance;

/// The side of a cell.
const CELL: f64 = 2.0;
/// What covers more cells is kept aside, and is found from everywhere.
const MAX_CELLS: f64 = 100.0;
/// Covers rounding at the edge of a cell.
const MARGIN: f64 = 1e-6;

type Cell = (i32, i32);

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Patch {
    low: Cell,
    high: Cell,
}

impl Patch {
    /// Covers all that is within `reach` of the line from `a` to `b`.
    pub fn between(a: Point, b: Point, reach: f64) -> Self {
        let reach = reach.max(0.0) + MARGIN;
        let cell = |coordinate: f64| (coordinate / CELL).floor() as i32;
        Self {
            low: (cell(a.0.min(b.0) - reach), cell(a.1.min(b.1) - reach)),
            high: (cell(a.0.max(b.0) + reach), cell(a.1.max(b.1) + reach)),
        }
    }

    pub fn around(middle: Point, reach: f64) -> Self {
        Self::between(middle, middle, reach)
    }

    fn size(self) -> f64 {
        let side = |low: i32, high: i32| f64::from(high) - f64::from(low) + 1.0;
        side(self.low.0, self.high.0) * side(self.low.1, self.high.1)
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        (self.low.0..=self.high.0).flat_map(move |x| (self.low.1..=self.high.1).map(move |y| (x, y)))
    }

    fn contains(self, (x, y): Cell) -> bool {
        (self.low.0..=self.high.0).contains(&x) && (self.low.1..=self.high.1).contains(&y)
    }
}

/// The least that anything in a cell can be from a point.
fn gap(metric: Distance, point: Point, (x, y): Cell) -> f64 {
    let nearest = |own: f64, cell: i32| own.max(f64::from(cell) * CELL).min((f64::from(cell) + 1.0) * CELL);
    apart(metric, point, (nearest(point.0, x), nearest(point.1, y)))
}

#[derive(Clone, Debug)]
pub(super) struct Grid<K> {
    /// None is empty.
    cells: FxHashMap<Cell, BTreeSet<K>>,
    large: BTreeSet<K>,
}

impl<K> Default for Grid<K> {
    fn default() -> Self {
        Self { cells: FxHashMap::default(), large: BTreeSet::new() }
    }
}

impl<K: Copy + Ord> Grid<K> {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.large.is_empty()
    }

    pub fn insert(&mut self, key: K, patch: Patch) {
        if patch.size() > MAX_CELLS {
            self.large.insert(key);
            return;
        }
        for cell in patch.cells() {
            self.cells.entry(cell).or_default().insert(key);
        }
    }

    /// `patch` is the one that it was inserted with.
    pub fn remove(&mut self, key: K, patch: Patch) {
        if patch.size() > MAX_CELLS {
            self.large.remove(&key);
            return;
        }
        for cell in patch.cells() {
            if self.cells.get_mut(&cell).is_some_and(|keys| keys.remove(&key) && keys.is_empty()) {
                self.cells.remove(&cell);
            }
        }
    }

    /// The cells of a patch that hold anything.
    fn occupied(&self, patch: Patch, work: &mut u64) -> Vec<(Cell, &BTreeSet<K>)> {
        *work += 1 + patch.size().min(self.cells.len() as f64) as u64 / 8;
        if patch.size() < self.cells.len() as f64 {
            patch.cells().filter_map(|cell| Some((cell, self.cells.get(&cell)?))).collect()
        } else {
            let inside = self.cells.iter().filter(|(cell, _)| patch.contains(**cell));
            inside.map(|(cell, keys)| (*cell, keys)).collect()
        }
    }

    /// All that may be in a patch, in order.
    pub fn within(&self, patch: Patch, work: &mut u64) -> Vec<K> {
        let mut found: Vec<K> = self.large.iter().copied().collect();
        for (_, keys) in self.occupied(patch, work) {
            found.extend(keys);
        }
        *work += found.len() as u64 / 4;
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The one that is nearest to a point, and how far it is. Among equals, the least key. One with no `place` does not
    /// count.
    pub fn nearest(
        &self,
        point: Point,
        metric: Distance,
        place: impl Fn(K) -> Option<Point>,
        work: &mut u64,
    ) -> Option<(f64, K)> {
        let nearer = |best: Option<(f64, K)>, keys: &BTreeSet<K>| {
            let measured = keys.iter().filter_map(|key| Some((apart(metric, point, place(*key)?), *key)));
            measured.chain(best).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        };
        *work += self.large.len() as u64 / 4;
        let mut best = nearer(None, &self.large);
        let mut reach = CELL;
        loop {
            // Once the patch is larger than what is occupied, looking at everything costs no more.
            let size = 2.0 * reach / CELL + 1.0;
            let is_last = size * size >= self.cells.len() as f64;
            let patch =
                if is_last { Patch::around((0.0, 0.0), f64::INFINITY) } else { Patch::around(point, reach) };
            let cells = self.occupied(patch, work).into_iter();
            let mut cells: Vec<_> = cells.map(|(cell, keys)| (gap(metric, point, cell), keys)).collect();
            // Starting with the nearest cell rules most of the others out.
            let by_gap = |a: &usize, b: &usize| cells[*a].0.total_cmp(&cells[*b].0);
            if let Some(first) = (0..cells.len()).min_by(by_gap) {
                cells.swap(0, first);
            }
            for (gap, keys) in cells {
                if best.is_none_or(|(distance, _)| gap <= distance) {
                    *work += keys.len() as u64 / 4;
                    best = nearer(best, keys);
                }
            }
            if is_last || best.is_some_and(|(distance, _)| distance <= reach) {
                return best;
            }
            reach *= 2.0;
        }
    }
}
