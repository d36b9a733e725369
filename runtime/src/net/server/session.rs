//! One client as the server knows it: what it has acknowledged, and so what it has yet to be sent.
//!
//! News is repeated in each update until it is acknowledged, so any update that arrives covers those that were lost.
//! That costs a copy for each update in a round trip. With much news on a good line, updates are therefore chained:
//! news goes into two in a row, and a client that has missed both says so, which ends the chaining for a while.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::ClientId;
use super::burst::LongUpdate;
use super::loss::Losses;
use super::replica::Replica;
use super::sharing::Sharing;
use crate::net::HEARTBEAT;
use crate::net::packet::{MAX_FRAGMENTS, Packet, ROOM};
use crate::net::queue::Queue;
use crate::net::records::{CueHistory, MAX_RECORDS, PackedRecord};
use crate::net::state::Access;
use crate::net::update::{Delta, Record, Update};
use crate::net::wire::Wire;
use crate::{ActorId, Micros, View};

/// An update is lost if any of its packets is. So mirrors wait for the next one past this many, and one that is longer
/// all the same is repeated until it is whole.
const USUAL_FRAGMENTS: usize = 8;
const MIRROR_ROOM: usize = (USUAL_FRAGMENTS - 1) * ROOM;
/// Up to so many unacknowledged actors and records are cheap enough to repeat in every update.
const MAX_UNCHAINED: usize = 32;
const MAX_IN_FLIGHT: usize = 256;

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
    /// The sequence and version of the last update that held it.
    last_update: Option<(u64, u64)>,
    /// The latest version that two updates in a row held. A client that can use a chained update has it.
    covered: Option<u64>,
    next_at: Micros,
    /// Whether the client simulates it, or may still think so.
    is_simulated: bool,
}

/// Why an actor goes into an update, most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Simulated,
    News,
    Repeat,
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
    records: VecDeque<PackedRecord>,
    cue_history: CueHistory,
    has_acked: bool,
    acked_records: u64,
    acked_keys: (u64, u64),
    in_flight: VecDeque<InFlight>,
    sequence: u64,
    sent_at: Micros,
    /// The last update, if it is long and not yet acknowledged.
    long_update: Option<LongUpdate>,
    /// Whether the last update was chained.
    is_chained: bool,
    losses: Losses,
    clock: ClientClock,
}

#[derive(Clone, Copy, Default)]
struct ClientClock {
    latest: u64,
    /// The widest gap to the world's time.
    gap: i64,
    is_gap_sent: bool,
}

/// The client cannot be kept up to date.
pub(super) struct Overwhelmed;

impl Session {
    pub fn new(number: u64, allowance: f64, now: Micros) -> Self {
        Self {
            number,
            allowance,
            heard_at: now,
            clock: ClientClock { latest: 0, gap: 0, is_gap_sent: true },
            ..Self::default()
        }
    }

    pub fn is_new(&self) -> bool {
        self.sequence == 0
    }

    pub fn record(&mut self, record: Record) {
        self.records.push_back(self.cue_history.pack(record));
    }

    /// A packet that was overtaken says nothing of how long packets take now.
    pub fn read_clock(&mut self, clock: u64, now: Micros) {
        if clock > self.clock.latest || self.is_new() {
            let gap = (now.get() as i64).saturating_sub_unsigned(clock);
            let gap = if self.clock.is_gap_sent { gap } else { self.clock.gap.max(gap) };
            self.clock = ClientClock { latest: clock, gap, is_gap_sent: false };
        }
    }

    pub fn acknowledge(&mut self, ack: u64, earlier: u32, is_stuck: bool) {
        while let Some(update) = self.in_flight.pop_front_if(|update| update.sequence <= ack) {
            let age = ack - update.sequence;
            self.settle(update, age == 0 || (age <= 32 && earlier >> (age - 1) & 1 == 1));
        }
        if is_stuck {
            self.losses.assume_lossy();
        }
        if ack >= self.sequence || (is_stuck && self.is_chained) {
            self.long_update = None;
        }
    }

    fn settle(&mut self, update: InFlight, has_arrived: bool) {
        self.losses.note(!has_arrived);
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
            self.acked_records = update.records;
            self.acked_keys = update.keys;
        }
    }

    /// The packets to send now, if any.
    pub fn update(&mut self, client: ClientId, source: &Source<'_>) -> Result<Vec<Vec<u8>>, Overwhelmed> {
        let now = source.world.now();
        if self.records.len() > MAX_RECORDS {
            return Err(Overwhelmed);
        }
        if let Some(long_update) = &mut self.long_update {
            return Ok(long_update.burst(now));
        }
        let backlog = self.records.len() + self.pending.len();
        let is_chained = backlog > MAX_UNCHAINED && !self.losses.is_lossy();
        let earlier_records = match self.in_flight.iter().nth_back(1) {
            Some(last_but_one) if is_chained => last_but_one.records,
            _ => self.acked_records,
        };
        let records: Vec<PackedRecord> =
            self.records.range((earlier_records - self.acked_records) as usize..).cloned().collect();
        let actors = self.deltas(client, source, is_chained, records.encoded().len());
        let keys = (self.queue.last_key(), self.queue.inputs.len() as u64);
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
        if self.in_flight.len() > MAX_IN_FLIGHT
            && let Some(oldest) = self.in_flight.pop_front()
        {
            self.settle(oldest, false);
        }
        self.clock.is_gap_sent = true;
        self.is_chained = is_chained;
        self.sent_at = now;
        let update = Update {
            now,
            is_first: !self.has_acked,
            is_chained,
            clock_gap: self.clock.gap,
            keys,
            lateness: self.queue.lateness,
            earlier_records,
            records,
            actors,
        };
        let packets: Vec<_> = Packet::fragments(self.sequence, &update.encoded())
            .map(|packet| packet.sealed(self.number))
            .collect();
        if packets.len() > MAX_FRAGMENTS {
            return Err(Overwhelmed);
        }
        if packets.len() > USUAL_FRAGMENTS + 1 {
            return Ok(self.long_update.insert(LongUpdate::new(packets)).burst(now));
        }
        Ok(packets)
    }

    /// The actors that the next update should hold, by urgency, and then those that have waited longest first.
    fn due(
        &mut self,
        client: ClientId,
        source: &Source<'_>,
        is_chained: bool,
    ) -> Vec<(Urgency, Micros, ActorId)> {
        let mut due = Vec::new();
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|&actor| {
            let access = source.sharing.access(client, actor, source.world);
            let Some(known) = self.reconsider(actor, access, source.version) else { return false };
            if !is_chained {
                known.covered = None;
            }
            let latest = access
                .zip(source.replicas.get(&actor))
                .map_or(0, |(access, own)| own.latest(access, source.world.library()));
            let has = |version: Option<u64>| version.is_some_and(|version| version >= latest);
            if has(known.acked) {
                if access.is_none() {
                    self.known.remove(&actor);
                }
                return false;
            }
            if has(known.covered) {
                return true;
            }
            if known.is_simulated {
                due.push((Urgency::Simulated, known.next_at, actor));
            } else if has(known.sent) {
                due.push((Urgency::Repeat, known.next_at, actor));
            } else if known.next_at <= source.world.now() {
                due.push((Urgency::News, known.next_at, actor));
            }
            true
        });
        self.pending = pending;
        due.sort_unstable();
        due
    }

    /// Of all that it simulates, and of as many mirrors as there is room for.
    fn deltas(
        &mut self,
        client: ClientId,
        source: &Source<'_>,
        is_chained: bool,
        records_size: usize,
    ) -> Vec<(ActorId, Delta)> {
        let sequence = self.sequence + 1;
        let mut deltas = Vec::new();
        let mut size = 0;
        for (urgency, _, actor) in self.due(client, source, is_chained) {
            let has_room = match urgency {
                Urgency::Simulated => true,
                Urgency::News => size < MIRROR_ROOM,
                Urgency::Repeat => size + records_size < MIRROR_ROOM,
            };
            if !has_room {
                break;
            }
            let Some(known) = self.known.get_mut(&actor) else { continue };
            let delta = match known.access.zip(source.replicas.get(&actor)) {
                Some((access, replica)) => {
                    replica.delta(access, known.acked.max(known.covered), source.world.library())
                }
                None => Delta::Gone,
            };
            if let Some((last, version)) = known.last_update
                && last + 1 == sequence
            {
                known.covered = Some(version);
            }
            known.last_update = Some((sequence, source.version));
            known.sent = Some(source.version);
            if urgency != Urgency::Repeat {
                known.next_at = source.world.now() + source.sharing.interval(actor, source.world);
            }
            size += delta.encoded().len() + 4;
            deltas.push((actor, delta));
        }
        deltas
    }

    /// Starts afresh if what the client may see has changed. `None` if it neither has the actor nor is to get it.
    fn reconsider(&mut self, actor: ActorId, access: Option<Access>, version: u64) -> Option<&mut Known> {
        let old = self.known.get(&actor);
        if old.and_then(|known| known.access) != access {
            let is_simulated =
                old.is_some_and(|known| known.is_simulated) || access.is_some_and(Access::simulates);
            let known = Known {
                access,
                since: version,
                acked: None,
                sent: None,
                last_update: None,
                covered: None,
                next_at: Micros::ZERO,
                is_simulated,
            };
            self.known.insert(actor, known);
        }
        self.known.get_mut(&actor)
    }
}
