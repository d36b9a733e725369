//! The attributes that have changed since the world last settled.

use rustc_hash::FxHashMap;

use crate::state::Value;
use crate::{ActorId, AttributeId};

/// Up to so many, looking through them is quicker than an index.
const FEW: usize = 8;

/// An attribute that may differ from what was last announced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DirtyAttribute {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub announced: Value,
    pub(super) is_stale: bool,
    /// Whether the actor has lost the attribute since.
    is_void: bool,
    /// The value of a stale attribute, once it is known.
    pub(super) evaluated: Option<Value>,
}

/// In the order in which they first changed, which is the order in which they are announced.
#[derive(Default)]
pub(crate) struct Dirty {
    entries: Vec<DirtyAttribute>,
    /// Of them all, once there are more than a few. It is never walked, so its order does not show.
    places: FxHashMap<(ActorId, AttributeId), usize>,
    /// The places of those whose stored value is out of date, in the order in which they went stale.
    stale: Vec<u32>,
    /// How many of `stale` have passed the mark on to what follows them.
    spread: usize,
}

impl Dirty {
    /// Marks an attribute to be evaluated again. `value` is what it is before anything changes it.
    pub fn mark_stale(&mut self, actor: ActorId, attribute: AttributeId, value: Value) {
        let place = self.enter(actor, attribute, value);
        let entry = &mut self.entries[place];
        entry.evaluated = None;
        if !std::mem::replace(&mut entry.is_stale, true) {
            self.stale.push(place as u32);
        }
    }

    /// For an attribute that has been written and announced as `value`.
    pub fn mark_announced(&mut self, actor: ActorId, attribute: AttributeId, value: Value) {
        let place = self.enter(actor, attribute, value);
        self.entries[place].announced = value;
    }

    fn enter(&mut self, actor: ActorId, attribute: AttributeId, announced: Value) -> usize {
        if let Some(place) = self.place_of(actor, attribute) {
            return place;
        }
        let place = self.entries.len();
        self.entries.push(DirtyAttribute {
            actor,
            attribute,
            announced,
            is_stale: false,
            is_void: false,
            evaluated: None,
        });
        if place >= FEW {
            self.index_from(if place == FEW { 0 } else { place });
        }
        place
    }

    fn index_from(&mut self, first: usize) {
        for (place, entry) in self.entries.iter().enumerate().skip(first) {
            if !entry.is_void {
                self.places.insert((entry.actor, entry.attribute), place);
            }
        }
    }

    #[inline]
    fn place_of(&self, actor: ActorId, attribute: AttributeId) -> Option<usize> {
        if self.entries.len() > FEW {
            return self.places.get(&(actor, attribute)).copied();
        }
        self.entries.iter().position(|own| own.attribute == attribute && own.actor == actor && !own.is_void)
    }

    #[inline]
    pub fn of(&self, actor: ActorId, attribute: AttributeId) -> Option<&DirtyAttribute> {
        self.place_of(actor, attribute).map(|place| &self.entries[place])
    }

    #[inline]
    pub fn of_mut(&mut self, actor: ActorId, attribute: AttributeId) -> Option<&mut DirtyAttribute> {
        self.place_of(actor, attribute).map(|place| &mut self.entries[place])
    }

    /// The list may grow while it is gone through.
    #[inline]
    pub fn nth(&self, place: usize) -> Option<(ActorId, AttributeId)> {
        self.entries.get(place).map(|entry| (entry.actor, entry.attribute))
    }

    #[inline]
    pub fn nth_stale(&self, index: usize) -> Option<(ActorId, AttributeId)> {
        self.nth(*self.stale.get(index)? as usize)
    }

    /// Each stale attribute once, for its followers to be marked.
    #[inline]
    pub fn next_to_spread(&mut self) -> Option<(ActorId, AttributeId)> {
        let next = self.nth_stale(self.spread)?;
        self.spread += 1;
        Some(next)
    }

    /// Once every stale value has been stored.
    pub fn mark_all_fresh(&mut self) {
        for place in self.stale.drain(..) {
            let entry = &mut self.entries[place as usize];
            entry.is_stale = false;
            entry.evaluated = None;
        }
        self.spread = 0;
    }

    /// For an attribute that the actor has lost. If it comes back, it starts afresh.
    pub fn void(&mut self, actor: ActorId, attribute: AttributeId) {
        if let Some(entry) = self.of_mut(actor, attribute) {
            entry.is_void = true;
        }
        self.places.remove(&(actor, attribute));
    }

    /// Whether nothing has changed since the world last settled.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether every stored value is up to date.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.stale.is_empty()
    }

    /// Once all are announced.
    #[inline]
    pub fn clear(&mut self) {
        if self.entries.len() > FEW {
            self.places.clear();
        }
        self.entries.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACTOR: ActorId = ActorId::new(1, 0);

    #[test]
    fn an_attribute_keeps_its_first_place_and_value_however_many_follow() {
        let mut dirty = Dirty::default();
        for round in [0.0, 100.0] {
            for id in 0..20 {
                dirty.mark_stale(ACTOR, AttributeId(id), Value::unmodified(f64::from(id) + round));
            }
        }
        let spread: Vec<u32> = std::iter::from_fn(|| dirty.next_to_spread()).map(|(_, id)| id.0).collect();
        assert_eq!(spread, (0..20).collect::<Vec<_>>());
        assert_eq!(dirty.of(ACTOR, AttributeId(3)).unwrap().announced.base, 3.0);
        dirty.mark_all_fresh();
        assert!(dirty.is_fresh() && !dirty.is_empty());
    }

    #[test]
    fn an_attribute_that_was_lost_starts_afresh() {
        for count in [1, 20] {
            let mut dirty = Dirty::default();
            for id in 0..count {
                dirty.mark_stale(ACTOR, AttributeId(id), Value::unmodified(1.0));
            }
            dirty.void(ACTOR, AttributeId(0));
            dirty.mark_stale(ACTOR, AttributeId(0), Value::unmodified(2.0));
            assert_eq!(dirty.of(ACTOR, AttributeId(0)).unwrap().announced.base, 2.0);
        }
    }
}
