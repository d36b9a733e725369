//! A long update, which is sent a burst at a time, and over again until the client has all of it.

use crate::Micros;

/// 38 kB. A transport may drop what exceeds its budget for a tick, which in renet is 60 kB by default.
const MAX_BURST: usize = 32;
const REPEAT_AFTER: Micros = Micros::new(100_000);

#[derive(Clone)]
pub(super) struct LongUpdate {
    packets: Vec<Vec<u8>>,
    next: usize,
    due: Micros,
}

impl LongUpdate {
    pub fn new(packets: Vec<Vec<u8>>) -> Self {
        Self { packets, next: 0, due: Micros::ZERO }
    }

    /// The packets to send now, if any.
    pub fn burst(&mut self, now: Micros) -> Vec<Vec<u8>> {
        if now < self.due {
            return Vec::new();
        }
        let end = self.packets.len().min(self.next + MAX_BURST);
        let burst = self.packets[self.next..end].to_vec();
        self.next = end;
        if end == self.packets.len() {
            self.next = 0;
            self.due = now + REPEAT_AFTER;
        }
        burst
    }
}
