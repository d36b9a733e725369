use super::Value;
use super::slots::Slot;
use crate::{ActorId, AttributeId};

/// An attribute that may differ from what was last announced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unsettled {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub announced: Value,
    pub is_stale: bool,
    /// The value of a stale attribute, once it is known.
    pub worked_out: Option<Value>,
}

/// The attributes that have changed since the world last settled. Each slot knows its place here.
#[derive(Default)]
pub(crate) struct Changes {
    pub(super) unsettled: Vec<Unsettled>,
    /// Places in `unsettled`, in the order in which they went stale.
    pub(super) stale: Vec<u32>,
    /// How many of `stale` have passed the mark on to what follows them.
    pub(super) spread: usize,
}

impl Changes {
    /// Remembers the slot's value before anything changes it, and marks it to be worked out again.
    pub(super) fn mark_stale(&mut self, actor: ActorId, slot: &mut Slot) {
        let place = *slot.change.get_or_insert_with(|| {
            self.unsettled.push(Unsettled {
                actor,
                attribute: slot.id,
                announced: slot.value,
                is_stale: false,
                worked_out: None,
            });
            self.unsettled.len() as u32 - 1
        });
        let change = &mut self.unsettled[place as usize];
        change.worked_out = None;
        if !std::mem::replace(&mut change.is_stale, true) {
            self.stale.push(place);
        }
    }

    pub(super) fn of(&self, slot: &Slot) -> Option<&Unsettled> {
        self.unsettled.get(slot.change? as usize)
    }
}
