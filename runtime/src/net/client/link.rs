//! A client's side of one session: putting updates together, and saying what has arrived.

use std::collections::BTreeMap;

use crate::Micros;
use crate::net::HEARTBEAT;
use crate::net::packet::{MAX_FRAGMENTS, Packet, ROOM};
use crate::net::queue::Queue;
use crate::net::records::CueHistory;
use crate::net::update::Update;
use crate::net::wire::Wire;

/// Inputs that have not arrived are sent again this often, so one that is lost costs a frame and not a round trip.
const RESEND: Micros = Micros::new(16_000);
const HELLO_EVERY: Micros = Micros::new(100_000);
/// Updates that are being put together at once.
const MAX_PARTIAL: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Link {
    pub session: u64,
    pub heard_at: Micros,
    /// The last key that the server has.
    pub arrived: u64,
    /// How many records have been used.
    pub records: u64,
    pub cue_history: CueHistory,
    /// Whether there is something to say that should not wait.
    pub is_eager: bool,
    ack: u64,
    earlier: u32,
    /// Whether the last whole update built on others that never came.
    is_stuck: bool,
    partial: BTreeMap<u64, Vec<Option<Vec<u8>>>>,
    sent_at: Micros,
}

impl Link {
    pub fn new(session: u64, now: Micros) -> Self {
        Self { session, heard_at: now, is_eager: true, ..Self::default() }
    }

    pub fn is_answered(&self) -> bool {
        self.ack > 0
    }

    /// Gives the update that a fragment completes. One that a later update has overtaken is dropped.
    pub fn take(&mut self, sequence: u64, (index, count): (usize, usize), piece: Vec<u8>) -> Option<Update> {
        if sequence <= self.ack || count > MAX_FRAGMENTS {
            // The server repeats a long update until it hears of it.
            self.is_eager |= sequence == self.ack;
            return None;
        }
        let pieces = self.partial.entry(sequence).or_insert_with(|| vec![None; count]);
        if let Some(slot) = pieces.get_mut(index) {
            *slot = Some(piece);
        }
        if pieces.contains(&None) {
            if self.partial.len() > MAX_PARTIAL {
                self.partial.pop_first();
            }
            return None;
        }
        let bytes: Vec<u8> = self.partial.remove(&sequence)?.into_iter().flatten().flatten().collect();
        let update = Update::decoded(&bytes)?;
        self.is_stuck = update.is_chained && sequence - self.ack > 2;
        if self.is_stuck {
            self.is_eager = true;
            return None;
        }
        let passed = u32::try_from(sequence - self.ack).unwrap_or(u32::MAX);
        let bits = (u64::from(self.earlier) << 1 | u64::from(self.is_answered())).unbounded_shl(passed - 1);
        self.ack = sequence;
        self.earlier = bits as u32;
        self.is_eager = true;
        self.partial.retain(|other, _| *other > sequence);
        Some(update)
    }

    /// `None` if there is nothing to say yet.
    pub fn packet(&mut self, now: Micros, queue: &Queue, hello: impl FnOnce() -> Packet) -> Option<Vec<u8>> {
        let known = self.arrived.clamp(queue.answered, queue.last_key());
        let pause = match self.is_answered() {
            false => HELLO_EVERY,
            true if known < queue.last_key() => RESEND,
            true => HEARTBEAT,
        };
        if !std::mem::take(&mut self.is_eager) && now < self.sent_at + pause {
            return None;
        }
        self.sent_at = now;
        if !self.is_answered() {
            return Some(hello().sealed(self.session));
        }
        let unsent = queue.inputs.iter().skip((known - queue.answered) as usize);
        let mut size = 0;
        let fitting = unsent.take_while(|input| {
            size += input.encoded().len();
            size <= ROOM
        });
        let packet = Packet::Inputs {
            clock: now.get(),
            ack: self.ack,
            earlier: self.earlier,
            is_stuck: self.is_stuck,
            first_key: known + 1,
            inputs: fitting.cloned().collect(),
        };
        Some(packet.sealed(self.session))
    }
}
