use rustc_hash::FxHashMap;

use super::Value;
use super::slots::Slot;
use crate::{ActorId, AttributeId};

/// Up to so many changes, looking through them is quicker than an index.
const FEW: usize = 8;

/// An attribute that may differ from what was last announced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unsettled {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub announced: Value,
    pub is_stale: bool,
    /// Whether the actor has lost the attribute since.
    is_void: bool,
    /// The value of a stale attribute, once it is known.
    pub worked_out: Option<Value>,
}

/// The attributes that have changed since the world last settled.
#[derive(Default)]
pub(crate) struct Changes {
    pub(super) unsettled: Vec<Unsettled>,
    /// Of them all, once there are more than a few. It is never walked, so its order does not show.
    places: FxHashMap<(ActorId, AttributeId), usize>,
    /// Places in `unsettled`, in the order in which they went stale.
    pub(super) stale: Vec<u32>,
    /// How many of `stale` have passed the mark on to what follows them.
    pub(super) spread: usize,
}

impl Changes {
    /// Remembers the slot's value before anything changes it, and marks it to be worked out again.
    pub(super) fn mark_stale(&mut self, actor: ActorId, slot: &Slot) {
        let place = self.place_of(actor, slot.id).unwrap_or_else(|| {
            let (attribute, announced, place) = (slot.id, slot.value, self.unsettled.len());
            self.unsettled.push(Unsettled {
                actor,
                attribute,
                announced,
                is_stale: false,
                is_void: false,
                worked_out: None,
            });
            if place >= FEW {
                self.index_from(if place == FEW { 0 } else { place });
            }
            place
        });
        let change = &mut self.unsettled[place];
        change.worked_out = None;
        if !std::mem::replace(&mut change.is_stale, true) {
            self.stale.push(place as u32);
        }
    }

    fn index_from(&mut self, first: usize) {
        for (place, change) in
            self.unsettled.iter().enumerate().skip(first).filter(|(_, change)| !change.is_void)
        {
            self.places.insert((change.actor, change.attribute), place);
        }
    }

    #[inline]
    pub(super) fn place_of(&self, actor: ActorId, attribute: AttributeId) -> Option<usize> {
        if self.unsettled.len() > FEW {
            return self.places.get(&(actor, attribute)).copied();
        }
        self.unsettled.iter().position(|own| own.attribute == attribute && own.actor == actor && !own.is_void)
    }

    #[inline]
    pub(super) fn of(&self, actor: ActorId, attribute: AttributeId) -> Option<&Unsettled> {
        self.place_of(actor, attribute).map(|place| &self.unsettled[place])
    }

    #[inline]
    pub(super) fn of_mut(&mut self, actor: ActorId, attribute: AttributeId) -> Option<&mut Unsettled> {
        self.place_of(actor, attribute).map(|place| &mut self.unsettled[place])
    }

    /// For an attribute that the actor has lost. If it comes back, it starts afresh.
    pub(super) fn void(&mut self, actor: ActorId, attribute: AttributeId) {
        self.of_mut(actor, attribute).into_iter().for_each(|change| change.is_void = true);
        self.places.remove(&(actor, attribute));
    }

    /// Whether nothing has changed since the world last settled.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.unsettled.is_empty()
    }

    /// Whether every stored value is up to date.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.stale.is_empty()
    }

    /// Once all are announced.
    pub fn clear(&mut self) {
        self.unsettled.clear();
        self.places.clear();
    }
}
