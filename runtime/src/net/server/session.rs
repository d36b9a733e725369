//! One client as the server knows it: what it has acknowledged, and so what it has yet to be sent.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::ClientId;
use super::replica::Replica;
use super::sharing::Sharing;
use crate::net::HEARTBEAT;
use crate::net::packet::{MOST_FRAGMENTS, Packet, ROOM};
use crate::net::queue::Queue;
use crate::net::state::Access;
use crate::net::update::{Delta, Record, Update};
use crate::net::wire::Wire;
use crate::{ActorId, Micros, View};

/// An update is lost if any of its packets is. So mirrors wait for the next one past this many, and one that is longer
/// all the same is repeated until it is whole.
const USUAL_FRAGMENTS: usize = 8;
const REPEAT_AFTER: Micros = Micros::new(100_000);
const MOST_IN_FLIGHT: usize = 256;
/// A client that is further behind than this is dropped.
const MOST_RECORDS: usize = 16_384;

/// What a client has of one actor.
#[derive(Clone, Debug)]
struct Known {
    /// `None` while it is being told that the actor is gone.
    access: Option<Access>,
    /// The version in which `access` was set. What was sent before that no longer counts.
    since: u64,
    acked: Option<u64>,
    /// The latest version that is acknowledged or still on its way.
    sent: Option<u64>,
    next_at: Micros,
    /// Whether the client simulates it, or may still think so.
    is_simulated: bool,
}

#[derive(Clone, Debug)]
struct InFlight {
    sequence: u64,
    version: u64,
    actors: Vec<ActorId>,
    records: u64,
    keys: (u64, u64),
}

/// What every client's update is made from.
pub(super) struct Source<'a> {
    pub world: &'a View,
    pub sharing: &'a Sharing,
    pub replicas: &'a BTreeMap<ActorId, Replica>,
    pub version: u64,
}

#[derive(Clone, Default)]
pub(super) struct Session {
    pub number: u64,
    pub heard_at: Micros,
    pub queue: Queue,
    /// How many inputs it may yet make at once, as of `heard_at`.
    pub allowance: f64,
    /// The actors of which it may lack something.
    pub pending: BTreeSet<ActorId>,
    known: BTreeMap<ActorId, Known>,
    records: VecDeque<Record>,
    has_acked: bool,
    acked_records: u64,
    acked_keys: (u64, u64),
    in_flight: VecDeque<InFlight>,
    sequence: u64,
    sent_at: Micros,
    /// The packets of a long update that is not yet acknowledged.
    repeating: Vec<Vec<u8>>,
    /// The client's latest clock, the widest gap to the world's time, and whether that has been sent.
    clock: (u64, i64, bool),
}

/// The client cannot be kept up to date.
pub(super) struct Overwhelmed;

impl Session {
    pub fn new(number: u64, allowance: f64, now: Micros) -> Self {
        Self { number, allowance, heard_at: now, clock: (0, 0, true), ..Self::default() }
    }

    pub fn is_new(&self) -> bool {
        self.sequence == 0
    }

    pub fn record(&mut self, record: Record) {
        self.records.push_back(record);
    }

    /// A packet that was overtaken says nothing of how long packets take now.
    pub fn read_clock(&mut self, clock: u64, now: Micros) {
        let (latest, widest, is_sent) = self.clock;
        if clock > latest || self.is_new() {
            let gap = (now.get() as i64).saturating_sub_unsigned(clock);
            self.clock = (clock, if is_sent { gap } else { widest.max(gap) }, false);
        }
    }

    pub fn acknowledge(&mut self, ack: u64, earlier: u32) {
        while let Some(update) = self.in_flight.pop_front_if(|update| update.sequence <= ack) {
            let age = ack - update.sequence;
            self.settle(update, age == 0 || (age <= 32 && earlier >> (age - 1) & 1 == 1));
        }
        if ack >= self.sequence {
            self.repeating.clear();
        }
    }

    fn settle(&mut self, update: InFlight, has_arrived: bool) {
        for actor in &update.actors {
            match self.known.get_mut(actor).filter(|known| known.since <= update.version) {
                Some(known) if has_arrived => {
                    known.acked = Some(update.version);
                    known.is_simulated = known.access.is_some_and(Access::simulates);
                }
                Some(known) if known.sent == Some(update.version) => known.sent = known.acked,
                _ => {}
            }
        }
        if has_arrived {
            self.has_acked = true;
            self.records.drain(..(update.records - self.acked_records) as usize);
            (self.acked_records, self.acked_keys) = (update.records, update.keys);
        }
    }

    /// The packets to send now, if any.
    pub fn update(&mut self, client: ClientId, source: &Source<'_>) -> Result<Vec<Vec<u8>>, Overwhelmed> {
        let now = source.world.now();
        if self.records.len() > MOST_RECORDS {
            return Err(Overwhelmed);
        }
        if !self.repeating.is_empty() {
            let is_due = now >= self.sent_at + REPEAT_AFTER;
            return Ok(if is_due { self.sent(self.repeating.clone(), now) } else { Vec::new() });
        }
        let (keys, actors) =
            ((self.queue.last_key(), self.queue.inputs.len() as u64), self.deltas(client, source));
        // While something is on its way, even an empty update is of use: its acknowledgement tells what was lost.
        let has_news = !actors.is_empty()
            || !self.records.is_empty()
            || keys != self.acked_keys
            || self.in_flight.iter().any(|update| !update.actors.is_empty());
        if !has_news && !self.is_new() && now < self.sent_at + HEARTBEAT {
            return Ok(Vec::new());
        }
        self.sequence += 1;
        self.in_flight.push_back(InFlight {
            sequence: self.sequence,
            version: source.version,
            actors: actors.iter().map(|(actor, _)| *actor).collect(),
            records: self.acked_records + self.records.len() as u64,
            keys,
        });
        if self.in_flight.len() > MOST_IN_FLIGHT {
            self.in_flight.pop_front().into_iter().for_each(|oldest| self.settle(oldest, false));
        }
        self.clock.2 = true;
        let (lateness, earlier_records, records) =
            (self.queue.lateness, self.acked_records, self.records.iter().cloned().collect());
        let update = Update {
            now,
            is_first: !self.has_acked,
            clock_gap: self.clock.1,
            keys,
            lateness,
            earlier_records,
            records,
            actors,
        }
        .encoded();
        let packets: Vec<_> =
            Packet::fragments(self.sequence, &update).map(|packet| packet.sealed(self.number)).collect();
        match packets.len() {
            length if length > MOST_FRAGMENTS => return Err(Overwhelmed),
            length if length > USUAL_FRAGMENTS + 1 => self.repeating.clone_from(&packets),
            _ => {}
        }
        Ok(self.sent(packets, now))
    }

    fn sent(&mut self, packets: Vec<Vec<u8>>, now: Micros) -> Vec<Vec<u8>> {
        self.sent_at = now;
        packets
    }

    /// Of all that it simulates, and of as many mirrors as there is room for, those that have waited longest first.
    fn deltas(&mut self, client: ClientId, source: &Source<'_>) -> Vec<(ActorId, Delta)> {
        let (now, library) = (source.world.now(), source.world.library());
        let mut due = Vec::new();
        for actor in std::mem::take(&mut self.pending) {
            let access = source.sharing.access(client, actor, source.world);
            let Some(known) = self.reconsider(actor, access, source.version) else { continue };
            let latest = access
                .zip(source.replicas.get(&actor))
                .map_or(0, |(access, own)| own.latest(access, library));
            let has = |version: Option<u64>| version.is_some_and(|version| version >= latest);
            if !has(known.acked) {
                let is_due = known.is_simulated || (!has(known.sent) && known.next_at <= now);
                due.extend(is_due.then_some((!known.is_simulated, known.next_at, actor)));
                self.pending.insert(actor);
            } else if access.is_none() {
                self.known.remove(&actor);
            }
        }
        due.sort_unstable();
        let (mut deltas, mut size) = (Vec::new(), 0);
        for (is_mirror, _, actor) in due {
            let Some(known) =
                self.known.get_mut(&actor).filter(|_| !is_mirror || size < (USUAL_FRAGMENTS - 1) * ROOM)
            else {
                break;
            };
            let own = known.access.zip(source.replicas.get(&actor));
            let delta =
                own.map_or(Delta::Gone, |(access, replica)| replica.delta(access, known.acked, library));
            (known.sent, known.next_at) =
                (Some(source.version), now + source.sharing.interval(actor, source.world));
            size += delta.encoded().len() + 4;
            deltas.push((actor, delta));
        }
        deltas
    }

    /// Starts afresh if what the client may see has changed. `None` if it neither has the actor nor is to get it.
    fn reconsider(&mut self, actor: ActorId, access: Option<Access>, version: u64) -> Option<&Known> {
        let old = self.known.get(&actor);
        if old.and_then(|known| known.access) != access {
            let is_simulated =
                old.is_some_and(|known| known.is_simulated) || access.is_some_and(Access::simulates);
            let known = Known {
                access,
                since: version,
                acked: None,
                sent: None,
                next_at: Micros::ZERO,
                is_simulated,
            };
            self.known.insert(actor, known);
        }
        self.known.get(&actor)
    }
}
