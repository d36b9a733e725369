//! Keeps a client's world ahead of the server's by the time that a packet takes.

use std::collections::VecDeque;

use crate::Micros;
use crate::net::MAX_LEAD;

/// Room for a frame on each side, or for an input that has to be sent twice.
const MARGIN: i64 = 35_000;
/// The lead covers the slowest packet of so long a time.
const WINDOW: Micros = Micros::new(2_000_000);
/// A lead that is too long by less than this is left alone, so that a steady connection has a steady clock.
const SLACK: i64 = 10_000;
/// With each update, at most. The world stands still meanwhile, which nobody can see.
const MAX_SLOWING: i64 = 3000;
/// Too long by more than this, the server has stalled, and the world goes back.
const MAX_EXCESS: i64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Clock {
    /// The client's own, from 0.
    pub local: Micros,
    /// What the server has said of the gap between its world and `local`, and when.
    gaps: VecDeque<(Micros, i64)>,
    offset: Option<i64>,
    /// The time of the server's latest state.
    confirmed: Micros,
    /// How old that state was as it arrived, and so how far the player's picture of others lags.
    pub behind: Micros,
}

impl Clock {
    /// Says whether the world's time is to jump, even backwards.
    pub fn correct(&mut self, gap: i64, confirmed: Micros) -> bool {
        // Only those that can still become the widest are kept.
        self.gaps.retain(|(at, other)| *at + WINDOW > self.local && *other > gap);
        self.gaps.truncate(255);
        self.gaps.push_back((self.local, gap));
        let wanted = self.gaps[0].1.saturating_add(MARGIN);
        let was_confirmed = std::mem::replace(&mut self.confirmed, confirmed);
        let excess =
            self.offset.map(|offset| offset.saturating_sub(wanted)).filter(|excess| *excess <= MAX_EXCESS);
        self.offset = Some(match excess {
            Some(excess) if excess > SLACK => wanted.saturating_add(excess - (excess / 16).min(MAX_SLOWING)),
            Some(excess) => wanted.saturating_add(excess.max(0)),
            None => wanted,
        });
        self.behind = self.world_time() - confirmed;
        excess.is_none() || confirmed < was_confirmed
    }

    pub fn assume_latency(&mut self, one_way: Micros) {
        if let Some((_, gap)) = self.gaps.front().copied() {
            self.correct(gap.saturating_add_unsigned(one_way.get()), self.confirmed);
            self.behind = self.behind + one_way;
        }
    }

    /// What time it should be in the world.
    pub fn world_time(&self) -> Micros {
        let wanted = self.local.get().saturating_add_signed(self.offset.unwrap_or(0));
        Micros::new(wanted.clamp(self.confirmed.get(), (self.confirmed + MAX_LEAD).get()))
    }

    /// For a new session.
    pub fn forget(&mut self) {
        self.gaps.clear();
        self.offset = None;
    }
}
