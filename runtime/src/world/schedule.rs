//! What is due when. It is only an index: the dates themselves belong to the active effects.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::actors::Actors;
use crate::effects::ActiveEffect;
use crate::{EffectHandle, Micros};

/// Outdated items are cleared out when the schedule has doubled, but not while it is smaller than this.
const SMALLEST_CLEARING: usize = 1024;

/// Orders effects by when they landed, then by actor in spawn order, then by their order on that actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Age {
    pub since: Micros,
    pub handle: EffectHandle,
}

/// Ticks run before expiries, so a 5 s effect gets its tick at 5 s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Tick,
    Expiry,
}

impl Phase {
    pub fn date(self, effect: &ActiveEffect) -> Option<Micros> {
        match self {
            Self::Tick => effect.rhythm.map(|rhythm| rhythm.next_tick()),
            Self::Expiry => effect.timer.next_end(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    pub at: Micros,
    pub phase: Phase,
    pub age: Age,
}

impl Due {
    /// An item is not taken out when its date moves or its effect goes; it is just no longer current.
    fn is_current(&self, actors: &Actors) -> bool {
        let effect =
            actors.get(self.age.handle.actor).and_then(|actor| actor.effects.get(self.age.handle.serial));
        effect.is_some_and(|effect| {
            effect.landed_at == self.age.since && self.phase.date(effect) == Some(self.at)
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    heap: BinaryHeap<Reverse<Due>>,
    size_after_clearing: usize,
}

impl Schedule {
    pub fn add(&mut self, at: Micros, phase: Phase, age: Age, actors: &Actors) {
        if self.heap.len() >= SMALLEST_CLEARING.max(2 * self.size_after_clearing) {
            let mut items = std::mem::take(&mut self.heap).into_vec();
            items.retain(|due| due.0.is_current(actors));
            items.sort_unstable();
            items.dedup();
            self.size_after_clearing = items.len();
            self.heap = items.into();
        }
        self.heap.push(Reverse(Due { at, phase, age }));
    }

    pub(super) fn pop_due(&mut self, until: Micros, actors: &Actors) -> Option<Due> {
        while self.heap.peek()?.0.at <= until {
            if let Some(Reverse(due)) = self.heap.pop().filter(|due| due.0.is_current(actors)) {
                return Some(due);
            }
        }
        None
    }
}
