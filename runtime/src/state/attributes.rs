//! Where an actor keeps its attributes: one run of words, and a layout that actors of a kind share.

use std::sync::{Arc, LazyLock};

use super::totals::{Modifiers, Totals};
use super::value::{Limits, Value};
use crate::base::{Pooled, prefetch, stock_list};
use crate::{AttributeId, Library, SetId};

/// Beyond these, an actor keeps a layout of its own.
const MAX_SHARED_LAYOUTS: usize = 256;

/// Each attribute has two bits for its [`Modifiers`].
const MARKS_PER_WORD: usize = 32;
const UNMODIFIED: u64 = 0;
/// They only add, and current less base is their sum.
const FLAT: u64 = 1;
/// Their totals are among the actor's `sums`.
const SUMMED: u64 = 2;
const UNKNOWN: u64 = 3;

/// A copy of one attribute of one actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredAttribute {
    pub id: AttributeId,
    pub cell: Cell,
    /// False only if it has no lasting modifier.
    pub is_modified: bool,
    pub value: Value,
}

/// Where an attribute is in a layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell {
    /// Of base and current, which `min`, `max` and `floor` follow if it has bounds.
    start: u32,
    /// The word that has its two bits, and where they are in it.
    marks: u32,
    shift: u8,
    is_bounded: bool,
}

impl Cell {
    /// It lies past the end of any actor's words, so a read needs no test of its own for it.
    const ABSENT: Self = Self { start: u32::MAX, marks: 0, shift: 0, is_bounded: false };
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Layout {
    sets: Vec<SetId>,
    /// Sorted.
    ids: Vec<AttributeId>,
    by_id: Vec<Cell>,
    /// The word in which the next attribute gets its two bits, unless that is full.
    last_marks: u32,
}

/// The layouts that a world's actors share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layouts(Vec<Arc<Layout>>);

/// The attributes that one actor has, and the sets that brought them.
#[derive(Clone, Debug)]
pub(crate) struct Attributes {
    layout: Arc<Layout>,
    words: Vec<u64>,
    sums: Pooled<Vec<(u32, Totals)>>,
}

stock_list!((u32, Totals));

impl Default for Attributes {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Layout>> = LazyLock::new(Arc::default);
        Self { layout: Arc::clone(&EMPTY), words: Vec::new(), sums: Pooled::BLANK }
    }
}

impl Attributes {
    #[cold]
    pub fn none<'a>() -> &'a Self {
        static NONE: LazyLock<Attributes> = LazyLock::new(Attributes::default);
        &NONE
    }

    #[inline(always)]
    fn cell(&self, id: AttributeId) -> Option<Cell> {
        self.layout.by_id.get(id.0 as usize).copied()
    }

    #[inline(always)]
    fn mark(&self, cell: Cell) -> u64 {
        self.words[cell.marks as usize] >> (cell.shift & 63) & 3
    }

    #[inline]
    fn set_mark(&mut self, cell: Cell, mark: u64) {
        let word = &mut self.words[cell.marks as usize];
        *word = *word & !(3 << (cell.shift & 63)) | mark << (cell.shift & 63);
    }

    #[inline(always)]
    pub fn get(&self, id: AttributeId) -> Option<StoredAttribute> {
        let cell = self.cell(id)?;
        let start = cell.start as usize;
        let number = f64::from_bits;
        let value = if cell.is_bounded {
            let &[base, current, min, max, floor] = self.words.get(start..start + 5)? else { return None };
            let limits = Limits { min: number(min), max: number(max), floor: number(floor) };
            Value { base: number(base), current: number(current), limits }
        } else {
            let &[base, current] = self.words.get(start..start + 2)? else { return None };
            Value { base: number(base), current: number(current), limits: Limits::NONE }
        };
        Some(StoredAttribute { id, cell, is_modified: self.mark(cell) != UNMODIFIED, value })
    }

    #[inline]
    pub fn base(&self, id: AttributeId) -> Option<f64> {
        self.words.get(self.cell(id)?.start as usize).copied().map(f64::from_bits)
    }

    #[inline(always)]
    pub fn current(&self, id: AttributeId) -> Option<f64> {
        self.words.get((self.cell(id)?.start as usize).saturating_add(1)).copied().map(f64::from_bits)
    }

    #[inline]
    pub fn has(&self, id: AttributeId) -> bool {
        self.base(id).is_some()
    }

    #[inline(always)]
    pub fn modifiers(&self, stored: &StoredAttribute) -> Modifiers {
        match self.mark(stored.cell) {
            UNMODIFIED => Modifiers::None,
            FLAT => {
                Modifiers::Summed(Totals { added: stored.value.current - stored.value.base, ..Totals::NONE })
            }
            SUMMED => match self.sums.iter().find(|(start, _)| *start == stored.cell.start) {
                Some((_, totals)) => Modifiers::Summed(*totals),
                None => Modifiers::Unknown,
            },
            _ => Modifiers::Unknown,
        }
    }

    /// Leaves the bounds, and what is known of the modifiers, as they are.
    #[inline(always)]
    pub fn write_pair(&mut self, cell: Cell, base: f64, current: f64) {
        let start = cell.start as usize;
        self.words[start..start + 2].copy_from_slice(&[base.to_bits(), current.to_bits()]);
    }

    /// The bits of base and current, with the bounds, for an attribute that has no lasting modifier.
    #[inline(always)]
    pub fn unmodified_mut(&mut self, id: AttributeId) -> Option<(&mut [u64; 2], Limits)> {
        let cell = self.cell(id)?;
        if self.words.get(cell.marks as usize)? >> (cell.shift & 63) & 3 != UNMODIFIED {
            return None;
        }
        let (pair, rest) = self.words.get_mut(cell.start as usize..)?.split_first_chunk_mut()?;
        if !cell.is_bounded {
            return Some((pair, Limits::NONE));
        }
        let [min, max, floor] = rest.first_chunk()?.map(f64::from_bits);
        Some((pair, Limits { min, max, floor }))
    }

    /// Sets base and current to 0. Gives what they were, unless base was 0 already.
    #[inline(always)]
    pub fn empty(&mut self, id: AttributeId) -> Option<(f64, f64)> {
        let start = self.cell(id)?.start as usize;
        let [base, current] = self.words.get_mut(start..start + 2)? else { return None };
        if f64::from_bits(*base) == 0.0 {
            return None;
        }
        Some((f64::from_bits(std::mem::take(base)), f64::from_bits(std::mem::take(current))))
    }

    #[inline(always)]
    pub fn write(&mut self, cell: Cell, value: Value, modifiers: Modifiers) {
        self.write_pair(cell, value.base, value.current);
        if cell.is_bounded {
            let start = cell.start as usize;
            let Limits { min, max, floor } = value.limits;
            self.words[start + 2..start + 5].copy_from_slice(&[
                min.to_bits(),
                max.to_bits(),
                floor.to_bits(),
            ]);
        }
        let mark = match modifiers {
            Modifiers::None => UNMODIFIED,
            Modifiers::Summed(totals) if totals.only_adds() && value.current - value.base == totals.added => {
                FLAT
            }
            Modifiers::Summed(totals) => {
                self.keep_totals(cell, totals);
                SUMMED
            }
            Modifiers::Unknown => UNKNOWN,
        };
        self.set_mark(cell, mark);
    }

    fn keep_totals(&mut self, cell: Cell, totals: Totals) {
        match self.sums.iter_mut().find(|(start, _)| *start == cell.start) {
            Some((_, kept)) => *kept = totals,
            None => self.sums.push((cell.start, totals)),
        }
    }

    /// Says whether the actor has it.
    pub fn change(&mut self, id: AttributeId, change: impl FnOnce(&mut Value)) -> bool {
        let Some(mut stored) = self.get(id) else { return false };
        change(&mut stored.value);
        self.write(
            stored.cell,
            stored.value,
            if stored.is_modified { Modifiers::Unknown } else { Modifiers::None },
        );
        true
    }

    pub fn set_modified(&mut self, id: AttributeId, is_modified: bool) {
        if let Some(stored) = self.get(id) {
            self.set_mark(stored.cell, if is_modified { UNKNOWN } else { UNMODIFIED });
        }
    }

    /// In order.
    pub fn ids(&self) -> &[AttributeId] {
        &self.layout.ids
    }

    pub fn iter(&self) -> impl Iterator<Item = StoredAttribute> {
        self.ids().iter().filter_map(|id| self.get(*id))
    }

    pub fn sets(&self) -> &[SetId] {
        &self.layout.sets
    }

    pub fn sets_mut(&mut self) -> &mut Vec<SetId> {
        &mut Arc::make_mut(&mut self.layout).sets
    }

    /// Says whether it is new. One that is already there is left alone.
    pub fn insert(&mut self, id: AttributeId, base: f64, library: &Library) -> bool {
        let Err(place) = self.ids().binary_search(&id) else { return false };
        let definition = library.attribute(id);
        let cell = self.add_cell(place, id, definition.min.is_some() || definition.max.is_some());
        self.write(cell, Value::unmodified(base), Modifiers::None);
        true
    }

    fn add_cell(&mut self, place: usize, id: AttributeId, is_bounded: bool) -> Cell {
        let layout = Arc::make_mut(&mut self.layout);
        let nth = layout.ids.len() % MARKS_PER_WORD;
        if nth == 0 {
            layout.last_marks = self.words.len() as u32;
            self.words.push(0);
        }
        let cell = Cell {
            start: self.words.len() as u32,
            marks: layout.last_marks,
            shift: 2 * nth as u8,
            is_bounded,
        };
        layout.ids.insert(place, id);
        layout.by_id.resize(layout.by_id.len().max(id.0 as usize + 1), Cell::ABSENT);
        layout.by_id[id.0 as usize] = cell;
        self.words.resize(self.words.len() + if is_bounded { 5 } else { 2 }, 0);
        cell
    }

    pub fn remove(&mut self, id: AttributeId) -> Option<StoredAttribute> {
        let removed = self.get(id)?;
        let old = std::mem::take(self);
        self.sets_mut().extend(old.sets());
        for (place, stored) in old.iter().filter(|stored| stored.id != id).enumerate() {
            let cell = self.add_cell(place, stored.id, stored.cell.is_bounded);
            self.write(cell, stored.value, old.modifiers(&stored));
        }
        Some(removed)
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        self.words.clear();
        *self = Self { words: std::mem::take(&mut self.words), ..Self::default() };
    }

    /// Uses the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.layout = Arc::clone(&other.layout);
        self.words.clear();
        self.words.reserve_exact(other.words.len());
        self.words.extend_from_slice(&other.words);
        self.sums = other.sums.clone();
    }

    pub(super) fn share_layout(&mut self, Layouts(shared): &mut Layouts) {
        self.words.shrink_to_fit();
        match shared.iter().find(|layout| **layout == self.layout) {
            Some(layout) => self.layout = Arc::clone(layout),
            None if shared.len() < MAX_SHARED_LAYOUTS => shared.push(Arc::clone(&self.layout)),
            None => {}
        }
    }

    /// Those of the first dozen attributes or so.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.words.as_ptr().cast::<[u64; 24]>());
    }
}
