//! Where an actor keeps its attributes: one run of numbers, and a layout that actors of a kind share.

use std::sync::Arc;

use super::{Limits, Value};
use crate::prefetch::prefetch;
use crate::{AttributeId, Library, SetId};

/// Beyond these, an actor keeps a layout of its own.
const MOST_SHARED_LAYOUTS: usize = 256;

/// What is known of the lasting modifiers on an attribute without a look at the actor's effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Load {
    /// There are none.
    Bare,
    /// They all add numbers that sum exactly in any order, and current is base plus that sum.
    Flat,
    Unknown,
}

/// A copy of one attribute of one actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub id: AttributeId,
    pub load: Load,
    pub value: Value,
}

/// Where an attribute is in a layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell {
    /// Of base and current, which `min`, `max` and `floor` follow if it has bounds.
    start: u32,
    pub is_bounded: bool,
    /// Its bit among the loads. Past the 64th attribute it is 0, and the load is never known.
    bit: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Layout {
    sets: Vec<SetId>,
    /// Sorted.
    ids: Vec<AttributeId>,
    by_id: Vec<Option<Cell>>,
}

/// The layouts that a world's actors share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layouts(Vec<Arc<Layout>>);

/// The attributes that one actor has, and the sets that brought them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    layout: Arc<Layout>,
    numbers: Vec<f64>,
    bare: u64,
    flat: u64,
}

impl Attributes {
    #[inline]
    pub(super) fn cell(&self, id: AttributeId) -> Option<Cell> {
        *self.layout.by_id.get(id.0 as usize)?
    }

    #[inline(always)]
    pub(super) fn read(&self, cell: Cell) -> Value {
        match self.numbers[cell.start as usize..] {
            [base, current, min, max, floor, ..] if cell.is_bounded => {
                Value { base, current, limits: Limits { min, max, floor } }
            }
            [base, current, ..] => Value { base, current, limits: Limits::NONE },
            _ => Value::unmodified(0.0),
        }
    }

    /// Leaves the bounds and the load as they are.
    #[inline(always)]
    pub(super) fn write_pair(&mut self, cell: Cell, base: f64, current: f64) {
        self.numbers[cell.start as usize..][..2].copy_from_slice(&[base, current]);
    }

    #[inline(always)]
    pub(super) fn write(&mut self, cell: Cell, value: Value, load: Load) {
        self.write_pair(cell, value.base, value.current);
        if cell.is_bounded {
            let Limits { min, max, floor } = value.limits;
            self.numbers[cell.start as usize + 2..][..3].copy_from_slice(&[min, max, floor]);
        }
        self.write_load(cell, load);
    }

    #[inline]
    fn write_load(&mut self, cell: Cell, load: Load) {
        self.bare = self.bare & !cell.bit | if load == Load::Bare { cell.bit } else { 0 };
        self.flat = self.flat & !cell.bit | if load == Load::Flat { cell.bit } else { 0 };
    }

    #[inline]
    pub(super) fn load(&self, cell: Cell) -> Load {
        match (self.bare & cell.bit, self.flat & cell.bit) {
            (0, 0) => Load::Unknown,
            (0, _) => Load::Flat,
            _ => Load::Bare,
        }
    }

    #[inline]
    pub fn get(&self, id: AttributeId) -> Option<Slot> {
        self.cell(id).map(|cell| Slot { id, load: self.load(cell), value: self.read(cell) })
    }

    #[inline]
    pub fn base(&self, id: AttributeId) -> Option<f64> {
        self.numbers.get(self.cell(id)?.start as usize).copied()
    }

    #[inline]
    pub fn current(&self, id: AttributeId) -> Option<f64> {
        self.numbers.get(self.cell(id)?.start as usize + 1).copied()
    }

    /// Says whether the actor has it.
    pub fn change(&mut self, id: AttributeId, change: impl FnOnce(&mut Value)) -> bool {
        let Some(cell) = self.cell(id) else { return false };
        let mut value = self.read(cell);
        change(&mut value);
        self.write(cell, value, if self.load(cell) == Load::Bare { Load::Bare } else { Load::Unknown });
        true
    }

    pub fn set_modified(&mut self, id: AttributeId, is_modified: bool) {
        if let Some(cell) = self.cell(id) {
            self.write_load(cell, if is_modified { Load::Unknown } else { Load::Bare });
        }
    }

    /// In order.
    pub fn ids(&self) -> &[AttributeId] {
        &self.layout.ids
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.ids().iter().filter_map(|id| self.get(*id))
    }

    pub fn sets(&self) -> &[SetId] {
        &self.layout.sets
    }

    pub fn sets_mut(&mut self) -> &mut Vec<SetId> {
        &mut Arc::make_mut(&mut self.layout).sets
    }

    /// Whether it is new. One that is already there is left alone.
    pub fn insert(&mut self, id: AttributeId, base: f64, library: &Library) -> bool {
        let definition = library.attribute(id);
        let is_bounded = definition.min.is_some() || definition.max.is_some();
        self.append(Slot { id, load: Load::Bare, value: Value::unmodified(base) }, is_bounded)
    }

    fn append(&mut self, slot: Slot, is_bounded: bool) -> bool {
        let Err(place) = self.ids().binary_search(&slot.id) else { return false };
        let (layout, index) = (Arc::make_mut(&mut self.layout), slot.id.0 as usize);
        let bit = 1u64.checked_shl(layout.ids.len() as u32).unwrap_or(0);
        let cell = Cell { start: self.numbers.len() as u32, is_bounded, bit };
        layout.ids.insert(place, slot.id);
        layout.by_id.resize(layout.by_id.len().max(index + 1), None);
        layout.by_id[index] = Some(cell);
        self.numbers.resize(self.numbers.len() + if is_bounded { 5 } else { 2 }, 0.0);
        self.write(cell, slot.value, slot.load);
        true
    }

    pub fn remove(&mut self, id: AttributeId) -> Option<Slot> {
        let (removed, old) = (self.get(id)?, std::mem::take(self));
        self.sets_mut().extend(old.sets());
        for slot in old.slots().filter(|slot| slot.id != id) {
            self.append(slot, old.cell(slot.id).is_some_and(|cell| cell.is_bounded));
        }
        Some(removed)
    }

    pub fn share_layout(&mut self, Layouts(shared): &mut Layouts) {
        self.numbers.shrink_to_fit();
        match shared.iter().find(|layout| **layout == self.layout) {
            Some(layout) => self.layout = Arc::clone(layout),
            None if shared.len() < MOST_SHARED_LAYOUTS => shared.push(Arc::clone(&self.layout)),
            None => {}
        }
    }

    /// Those of the first dozen attributes or so.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.numbers.as_ptr().cast::<[f64; 24]>());
    }
}
