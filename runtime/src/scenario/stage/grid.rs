//! Finds what is near a place without looking at everything.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::plane::{Point, apart};
use crate::Distance;

/// The side of a cell.
const CELL: f64 = 2.0;
/// The side of a block, in cells.
const BLOCK: i32 = 8;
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

/// The least that anything in a cell or a block, with sides so long, can be from a point.
fn gap(metric: Distance, point: Point, (x, y): Cell, side: f64) -> f64 {
    let nearest = |own: f64, cell: i32| own.max(f64::from(cell) * side).min((f64::from(cell) + 1.0) * side);
    apart(metric, point, (nearest(point.0, x), nearest(point.1, y)))
}

fn block_of((x, y): Cell) -> Cell {
    (x.div_euclid(BLOCK), y.div_euclid(BLOCK))
}

#[derive(Clone, Debug)]
pub(super) struct Grid<K> {
    /// None is empty.
    cells: FxHashMap<Cell, BTreeSet<K>>,
    /// The cells of each block that hold anything. A search from afar rules out whole blocks.
    blocks: FxHashMap<Cell, BTreeSet<Cell>>,
    large: BTreeSet<K>,
}

impl<K> Default for Grid<K> {
    fn default() -> Self {
        Self { cells: FxHashMap::default(), blocks: FxHashMap::default(), large: BTreeSet::new() }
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
            let keys = self.cells.entry(cell).or_default();
            if keys.is_empty() {
                self.blocks.entry(block_of(cell)).or_default().insert(cell);
            }
            keys.insert(key);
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
                if self
                    .blocks
                    .get_mut(&block_of(cell))
                    .is_some_and(|cells| cells.remove(&cell) && cells.is_empty())
                {
                    self.blocks.remove(&block_of(cell));
                }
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
        let search = |mut best: Option<(f64, K)>, cells: &mut dyn Iterator<Item = Cell>, work: &mut u64| {
            for (gap, cell) in nearest_first(cells.map(|cell| (gap(metric, point, cell, CELL), cell))) {
                if best.is_none_or(|(distance, _)| gap <= distance) {
                    let keys = &self.cells[&cell];
                    *work += keys.len() as u64 / 4;
                    best = nearer(best, keys);
                }
            }
            best
        };
        *work += self.large.len() as u64 / 4;
        let mut best = nearer(None, &self.large);
        let mut reach = CELL;
        // Past this, looking at every block costs no more.
        while Patch::around(point, reach).size() < 4.0 * self.blocks.len() as f64
            && reach < CELL * self.blocks.len() as f64
        {
            let cells = self.occupied(Patch::around(point, reach), work);
            best = search(best, &mut cells.into_iter().map(|(cell, _)| cell), work);
            if best.is_some_and(|(distance, _)| distance <= reach) {
                return best;
            }
            reach *= 2.0;
        }
        *work += 1 + self.blocks.len() as u64 / 8;
        let side = CELL * f64::from(BLOCK);
        for (gap, block) in
            nearest_first(self.blocks.keys().map(|block| (gap(metric, point, *block, side), *block)))
        {
            if best.is_none_or(|(distance, _)| gap <= distance) {
                let cells = &self.blocks[&block];
                *work += cells.len() as u64 / 8;
                best = search(best, &mut cells.iter().copied(), work);
            }
        }
        best
    }
}

/// Starting with the nearest rules most of the others out, so they need no sorting.
fn nearest_first(gaps: impl Iterator<Item = (f64, Cell)>) -> Vec<(f64, Cell)> {
    let mut gaps: Vec<_> = gaps.collect();
    if let Some(first) = (0..gaps.len()).min_by(|a, b| gaps[*a].0.total_cmp(&gaps[*b].0)) {
        gaps.swap(0, first);
    }
    gaps
}
