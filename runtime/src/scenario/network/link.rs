//! A link that delays, reorders and loses packets, the same way for the same seed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gasworks_schemas::assets::Network;

use crate::Micros;
use crate::state::Rng;

/// A packet that was put on a scenario's link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transmission {
    /// When it was sent.
    pub at: Micros,
    /// Its size, without a transport's headers.
    pub bytes: usize,
    /// Whether the client sent it, and not the server.
    pub is_upward: bool,
    /// `None` if it is lost.
    pub arrives: Option<Micros>,
}

/// Ordered by arrival, and then by sending.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packet {
    arrives: Micros,
    number: u64,
    pub client: usize,
    pub is_upward: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Link {
    quality: Network,
    /// For each client and direction, so that one's packets never change the fate of another's.
    rngs: Vec<[Rng; 2]>,
    in_flight: BinaryHeap<Reverse<Packet>>,
    sent: u64,
}

impl Link {
    pub fn new(mut quality: Network, clients: usize, seed: u64) -> Self {
        // The preview plays a scenario even while its numbers are out of range.
        let delay = |seconds: f64| if seconds > 0.0 { seconds.min(Network::LONGEST_DELAY) } else { 0.0 };
        quality.latency = delay(quality.latency);
        quality.jitter = delay(quality.jitter);
        // Counted from the top, away from the streams of the actors.
        let rngs = |client: u64| [0, 1].map(|way| Rng::new(seed, u64::MAX - 2 * client - way));
        Self { quality, rngs: (0..clients as u64).map(rngs).collect(), in_flight: BinaryHeap::new(), sent: 0 }
    }

    /// The longest that a packet takes.
    pub fn longest_delay(&self) -> Micros {
        Micros::from_seconds(self.quality.latency + self.quality.jitter)
    }

    pub fn send(&mut self, at: Micros, client: usize, is_upward: bool, bytes: Vec<u8>) -> Transmission {
        let rng = &mut self.rngs[client][usize::from(is_upward)];
        let quality = &self.quality;
        let is_lost = rng.roll() < quality.loss;
        let delay = quality.latency + rng.roll() * quality.jitter;
        let arrives = (!is_lost).then(|| at + Micros::from_seconds(delay));
        let transmission = Transmission { at, bytes: bytes.len(), is_upward, arrives };
        let number = self.sent;
        self.sent += 1;
        if let Some(arrives) = arrives {
            self.in_flight.push(Reverse(Packet { arrives, number, client, is_upward, bytes }));
        }
        transmission
    }

    pub fn next_arrival(&self) -> Option<Micros> {
        self.in_flight.peek().map(|packet| packet.0.arrives)
    }

    pub fn take_arrived(&mut self, now: Micros) -> Option<Packet> {
        if self.next_arrival()? > now {
            return None;
        }
        self.in_flight.pop().map(|packet| packet.0)
    }
}
