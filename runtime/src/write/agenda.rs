//! What a settling still has to do.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use crate::base::{Pooled, stock_list};
use crate::eval::Frame;
use crate::library::OutputPin;
use crate::state::{Age, Slot};
use crate::{AbilityId, ActorId, EffectHandle, EventId, Payload, PinValue, Spec};

/// Work that waits until conditions and bounds are stable.
pub(crate) enum Deferred {
    FollowUp { spec: Spec, frame: Frame, expired: bool, by_condition: bool },
    StacksLost { spec: Spec, frame: Frame, lost: u32 },
    Resume { age: Age, cause: Option<EventId> },
    Respond { actor: ActorId, response: usize },
    FirstTick { handle: EffectHandle },
    WakeUp { actor: ActorId, wake_up: WakeUp, cause: Option<EventId> },
}

/// Something for one actor's abilities to do once the world has settled. The numbers are serials.
pub(crate) enum WakeUp {
    Start(Slot, Payload),
    /// A task leaves by its first exit, with these values.
    Heard {
        task: u64,
        values: Pooled<Vec<(OutputPin, PinValue)>>,
    },
    /// Looks at a task's tag, threshold or condition again.
    Recheck(u64),
    /// Stops a task whose actor is gone.
    Abandon(u64),
    TagTriggers(u64),
    EffectGrants(u64),
    Recount(AbilityId),
    /// A tune that the actor holds has come, gone or changed.
    Retune,
    /// Something that a clock's rate reads has changed.
    Rates,
    Buffered,
    /// An `Activate` step.
    Activate(AbilityId, Payload),
    /// So many stacks that one of the actor's effects had lent.
    TakeBack(EffectHandle, u32),
}

stock_list!((OutputPin, PinValue));

impl Deferred {
    /// What the settling itself set off comes first; then what was waiting for it to end.
    fn turn(&self) -> (u8, Option<Age>) {
        match self {
            Self::WakeUp {
                wake_up:
                    WakeUp::EffectGrants(_)
                    | WakeUp::Recount(_)
                    | WakeUp::Retune
                    | WakeUp::Rates
                    | WakeUp::TakeBack(..),
                ..
            }
            | Self::FollowUp { by_condition: true, .. } => (0, None),
            Self::Resume { age, .. } => (1, Some(*age)),
            Self::Respond { .. } => (2, None),
            Self::FollowUp { .. } | Self::StacksLost { .. } | Self::FirstTick { .. } => (3, None),
            Self::WakeUp { .. } => (4, None),
        }
    }
}

#[derive(Default)]
pub(crate) struct Agenda {
    /// While a change of tunes settles, the level and the most charges that it has found for each slot so far.
    pub retuned: Vec<((ActorId, Slot), (f64, u32))>,
    /// How many items wait in all of these, other than those that are claimed.
    waiting: usize,
    /// How many batches are open.
    batches: u32,
    conditions: BinaryHeap<Reverse<Age>>,
    /// Those that take over an exclusive group, which go before the rest.
    heirs: VecDeque<EffectHandle>,
    switched: VecDeque<EffectHandle>,
    /// Each with its place in the order of arrival.
    deferred: Vec<(usize, Option<Deferred>)>,
    /// Items below this belong to an outer settling, which is in the middle of running them.
    claimed: usize,
}

impl Agenda {
    /// Whether a settling would find nothing here.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.waiting == 0
    }

    /// Until it is closed, a settling only keeps values readable.
    #[inline]
    pub fn open_batch(&mut self) {
        self.batches += 1;
    }

    #[inline]
    pub fn close_batch(&mut self) {
        self.batches -= 1;
    }

    #[inline]
    pub fn is_in_batch(&self) -> bool {
        self.batches > 0
    }

    pub(super) fn queue_conditions(&mut self, age: Age) {
        self.waiting += 1;
        self.conditions.push(Reverse(age));
    }

    pub(super) fn queue_heir(&mut self, handle: EffectHandle) {
        self.waiting += 1;
        self.heirs.push_back(handle);
    }

    #[inline]
    pub(super) fn next_conditions(&mut self) -> Option<EffectHandle> {
        let handle = match self.heirs.pop_front() {
            Some(heir) => heir,
            None => self.conditions.pop()?.0.handle,
        };
        self.waiting -= 1;
        Some(handle)
    }

    pub fn note_switched(&mut self, handle: EffectHandle) {
        self.waiting += 1;
        self.switched.push_back(handle);
    }

    #[inline]
    pub(super) fn next_switched(&mut self) -> Option<EffectHandle> {
        let handle = self.switched.pop_front()?;
        self.waiting -= 1;
        Some(handle)
    }

    pub fn defer(&mut self, item: Deferred) {
        self.waiting += 1;
        self.deferred.push((self.deferred.len(), Some(item)));
    }

    pub fn wake_up(&mut self, actor: ActorId, wake_up: WakeUp, cause: Option<EventId>) {
        self.defer(Deferred::WakeUp { actor, wake_up, cause });
    }

    /// Claims the deferred items and puts them in order. [`Self::release`] follows once all are taken.
    pub fn claim(&mut self) -> Range<usize> {
        let claim = self.claimed..self.deferred.len();
        self.deferred[claim.clone()]
            .sort_unstable_by_key(|(arrival, item)| (item.as_ref().map(Deferred::turn), *arrival));
        self.claimed = claim.end;
        self.waiting -= claim.len();
        claim
    }

    pub fn take(&mut self, index: usize) -> Option<Deferred> {
        self.deferred[index].1.take()
    }

    pub fn release(&mut self, claim: Range<usize>) {
        self.claimed = claim.start;
        self.deferred.drain(claim);
    }
}
