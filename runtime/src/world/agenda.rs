//! What a settling still has to do.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use super::Age;
use crate::abilities::Stir;
use crate::formula::Frame;
use crate::{ActorId, EffectHandle, EventId, Spec};

/// Work that waits until conditions and bounds are stable.
pub(crate) enum Deferred {
    FollowUp { spec: Spec, frame: Frame, expired: bool, by_condition: bool },
    Resume { age: Age, cause: Option<EventId> },
    Respond { actor: ActorId, response: usize },
    FirstTick { handle: EffectHandle },
    Stir { actor: ActorId, stir: Stir, cause: Option<EventId> },
}

impl Deferred {
    /// What the settling itself set off comes first; then what was waiting for it to end.
    fn turn(&self) -> (u8, Option<Age>) {
        match self {
            Self::Stir { stir: Stir::EffectGrants(_) | Stir::Recount(_), .. }
            | Self::FollowUp { by_condition: true, .. } => (0, None),
            Self::Resume { age, .. } => (1, Some(*age)),
            Self::Respond { .. } => (2, None),
            Self::FollowUp { .. } | Self::FirstTick { .. } => (3, None),
            Self::Stir { .. } => (4, None),
        }
    }
}

#[derive(Default)]
pub(crate) struct Agenda {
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
    pub(super) fn is_idle(&self) -> bool {
        self.conditions.len() | self.heirs.len() | self.switched.len() | (self.deferred.len() - self.claimed)
            == 0
    }

    pub fn queue_conditions(&mut self, age: Age) {
        self.conditions.push(Reverse(age));
    }

    pub fn queue_heir(&mut self, handle: EffectHandle) {
        self.heirs.push_back(handle);
    }

    pub(super) fn next_conditions(&mut self) -> Option<EffectHandle> {
        self.heirs.pop_front().or_else(|| self.conditions.pop().map(|Reverse(age)| age.handle))
    }

    pub fn note_switched(&mut self, handle: EffectHandle) {
        self.switched.push_back(handle);
    }

    pub(super) fn next_switched(&mut self) -> Option<EffectHandle> {
        self.switched.pop_front()
    }

    pub fn defer(&mut self, item: Deferred) {
        self.deferred.push((self.deferred.len(), Some(item)));
    }

    /// Claims the waiting items and puts them in order. [`Self::release`] follows once all are taken.
    pub(super) fn claim(&mut self) -> Range<usize> {
        let claim = self.claimed..self.deferred.len();
        self.deferred[claim.clone()]
            .sort_unstable_by_key(|(arrival, item)| (item.as_ref().map(Deferred::turn), *arrival));
        self.claimed = claim.end;
        claim
    }

    pub(super) fn take(&mut self, index: usize) -> Option<Deferred> {
        self.deferred[index].1.take()
    }

    pub(super) fn release(&mut self, claim: Range<usize>) {
        self.claimed = claim.start;
        self.deferred.drain(claim);
    }
}
