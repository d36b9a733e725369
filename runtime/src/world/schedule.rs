//! What is due when. It is only an index: the dates themselves belong to the actors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::actors::Actors;
use crate::effects::ActiveEffect;
use crate::{ActorId, EffectHandle, Micros};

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
    Cooldown,
    /// A montage counts as the task that plays it.
    Task,
    Projectile,
    /// The end of a looping cue that lingers.
    Cue,
}

impl Phase {
    pub fn date(self, effect: &ActiveEffect) -> Option<Micros> {
        match self {
            Self::Tick => effect.rhythm.map(|rhythm| rhythm.next_tick()),
            Self::Expiry => effect.timer.next_end(),
            _ => None,
        }
    }
}

/// Items sort by time, phase, when they began, actor in spawn order, and their order on that actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    pub at: Micros,
    pub phase: Phase,
    since: Micros,
    pub actor: ActorId,
    pub serial: u64,
}

impl Due {
    /// As the actor has it now. `None` if it is gone, or has no date.
    fn of(phase: Phase, actor: ActorId, serial: u64, actors: &Actors) -> Option<Self> {
        let (since, at) = match phase {
            Phase::Tick | Phase::Expiry => {
                let effect = actors.get(actor)?.effects.get(serial)?;
                (effect.landed_at, phase.date(effect)?)
            }
            Phase::Cue => {
                let looping =
                    actors.get(actor)?.cues.loops.iter().find(|looping| looping.serial == serial)?;
                (looping.since, looping.ends?)
            }
            Phase::Projectile => actors.remains(actor)?.abilities.dates(phase, serial)?,
            Phase::Cooldown | Phase::Task => actors.get(actor)?.abilities.dates(phase, serial)?,
        };
        Some(Self { at, phase, since, actor, serial })
    }

    /// An item is not taken out when its date moves or its owner goes; it is just no longer current.
    fn is_current(&self, actors: &Actors) -> bool {
        Self::of(self.phase, self.actor, self.serial, actors) == Some(*self)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    heap: BinaryHeap<Reverse<Due>>,
    size_after_clearing: usize,
}

impl Schedule {
    /// Enters the date that something on an actor has in this phase, if it has one.
    pub fn enter(&mut self, phase: Phase, actor: ActorId, serial: u64, actors: &Actors) {
        let Some(due) = Due::of(phase, actor, serial, actors) else { return };
        if self.heap.len() >= SMALLEST_CLEARING.max(2 * self.size_after_clearing) {
            let mut items = std::mem::take(&mut self.heap).into_vec();
            items.retain(|due| due.0.is_current(actors));
            items.sort_unstable();
            items.dedup();
            self.size_after_clearing = items.len();
            self.heap = items.into();
        }
        self.heap.push(Reverse(due));
    }

    /// Nothing is due before this.
    #[cfg(feature = "scenario")]
    pub fn earliest(&self) -> Option<Micros> {
        self.heap.peek().map(|due| due.0.at)
    }

    #[cfg(feature = "net")]
    pub(super) fn clear(&mut self) {
        self.heap.clear();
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
