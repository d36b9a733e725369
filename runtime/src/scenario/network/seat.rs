//! One client of a scenario, and what it has seen.

use super::Transmission;
use crate::net::Client;
use crate::scenario::observer::Observer;
use crate::scenario::priorities::Chooser;
use crate::{Event, EventKind, Host, Interest, Library, Micros};

#[derive(Clone)]
pub(in crate::scenario) struct Seat {
    pub client: Client,
    /// The real time that it has been advanced to. Its world's clock is ahead of that.
    pub(super) now: Micros,
    pub observer: Observer,
    pub chooser: Chooser,
    pub(super) events: Vec<Event>,
    pub(super) traffic: Vec<Transmission>,
    /// How much of its world's fuel has been counted.
    counted: u64,
}

impl Seat {
    pub(super) fn new(library: &Library, interest: Interest, observer: Observer, chooser: Chooser) -> Self {
        let mut client = Client::new(library, 1);
        client.listen(interest);
        Self {
            client,
            now: Micros::ZERO,
            observer,
            chooser,
            events: Vec::new(),
            traffic: Vec::new(),
            counted: 0,
        }
    }

    /// Gives what happened on the way, in real time.
    pub(super) fn advance_to(&mut self, now: Micros, host: &mut dyn Host) -> Vec<Event> {
        let before = std::mem::replace(&mut self.now, now);
        self.client.advance(now - before, host);
        self.news_since(before)
    }

    /// Its events, moved from its own clock to the real one.
    pub(super) fn news_since(&mut self, earliest: Micros) -> Vec<Event> {
        let now = self.now;
        let own_now = self.client.world().now();
        let real = |at: Micros| if at >= own_now { now + (at - own_now) } else { now - (own_now - at) };
        let mut latest = earliest;
        let restamp = |mut event: Event| {
            latest = real(event.at).clamp(latest, now);
            event.at = latest;
            if let EventKind::Applied { ends: Some(at), .. }
            | EventKind::Altered { ends: Some(at), .. }
            | EventKind::Buffered { until: at, .. }
            | EventKind::CooldownChanged { next: Some(at), .. } = &mut event.kind
            {
                *at = real(*at);
            }
            event
        };
        self.client.drain_events().map(restamp).collect()
    }

    /// The work that its world has done since the last call.
    pub(super) fn take_fuel(&mut self) -> u64 {
        let fuel = self.client.world().simulation.fuel();
        fuel.saturating_sub(std::mem::replace(&mut self.counted, fuel))
    }
}
