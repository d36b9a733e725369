use std::collections::HashMap;

use super::Value;
use super::slots::Slot;
use crate::{ActorId, AttributeId};

/// Up to so many changes, looking through them is quicker than an index.
const FEW: usize = 16;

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
    /// Of those after the first few. It is never walked, so its order does not show.
    places: HashMap<(ActorId, AttributeId), usize>,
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
                self.places.insert((actor, attribute), place);
            }
            place
        });
        let change = &mut self.unsettled[place];
        change.worked_out = None;
        if !std::mem::replace(&mut change.is_stale, true) {
            self.stale.push(place as u32);
        }
    }

    #[inline]
    pub(super) fn place_of(&self, actor: ActorId, attribute: AttributeId) -> Option<usize> {
        let is_meant = |own: &Unsettled| own.attribute == attribute && own.actor == actor && !own.is_void;
        let later = || self.places.get(&(actor, attribute)).copied();
        self.unsettled
            .iter()
            .take(FEW)
            .position(is_meant)
            .or_else(|| (self.unsettled.len() > FEW).then(later)?)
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
