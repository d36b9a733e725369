//! How much a run may do, and playing a little of it at a time.

use super::{Playback, TooLong};
use crate::{Host, Micros};

/// The world stops this often within one instant, so that the events which the meters tap never pile up.
const MAX_STRIDE: u64 = 500_000;

impl Playback {
    /// All that it has done so far, in the units of [`Options::most_work`](super::Options::most_work).
    #[doc(hidden)]
    pub fn work(&self) -> u64 {
        self.work_outside_the_world().saturating_add(self.world.simulation.fuel())
    }

    fn work_outside_the_world(&self) -> u64 {
        self.own_work.saturating_add(self.stage.work())
    }

    /// The world's and the clients' events, the packets and the outcomes of steps, whether or not they are kept.
    #[doc(hidden)]
    pub fn event_count(&self) -> u64 {
        self.own_events + self.world.simulation.events.count()
    }

    /// Whether it was stopped for its work, and not for its events.
    #[doc(hidden)]
    pub fn is_out_of_work(&self) -> bool {
        self.work() > self.options.max_work
    }

    pub(super) fn has_work_left(&self) -> bool {
        !self.is_out_of_work() && self.event_count() <= self.options.max_events
    }

    /// The fuel at which the world must next stop. An event costs at least one.
    pub(super) fn fuel_limit(&self) -> u64 {
        let stride = self.options.max_events.saturating_sub(self.event_count()).min(MAX_STRIDE);
        self.options
            .max_work
            .saturating_sub(self.work_outside_the_world())
            .min(self.world.simulation.fuel() + stride)
    }

    /// Like [`Self::play_until`], but returns after the first instant at which about so much `work` is done, and
    /// says whether it got there. A stretch of time says nothing of what happens in it, so this is how a caller stays
    /// able to cancel, or to keep a clone.
    ///
    /// Events pile up until it returns, so it stops for good at a quarter of the most events in one call.
    #[doc(hidden)]
    pub fn play_some(&mut self, until: Micros, work: u64, host: &mut dyn Host) -> Result<bool, TooLong> {
        if self.recorded.is_some() {
            return self.play_until(until, host).map(|()| true);
        }
        let most = self.options.max_events;
        self.options.max_events = most.min(self.event_count().saturating_add(most / 4));
        let played = self.play_instants(until, work, host);
        if played.is_ok() {
            self.options.max_events = most;
        }
        played
    }

    fn play_instants(&mut self, until: Micros, work: u64, host: &mut dyn Host) -> Result<bool, TooLong> {
        let until = until.min(self.duration());
        let enough = self.work().saturating_add(work);
        self.play_until(self.world.now(), host)?;
        while self.world.now() < until && self.work() < enough {
            let step = self.queue.peek().map(|next| next.0.0);
            let next = [step, self.next_due()].into_iter().flatten().fold(until, Micros::min);
            self.play_until(next.max(self.world.now() + Micros::new(1)), host)?;
        }
        Ok(self.world.now() >= until)
    }
}
