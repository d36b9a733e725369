//! The authority: it runs its clients' inputs, and tells each what has changed.

mod aims;
mod burst;
mod inputs;
mod loss;
mod publish;
mod replica;
mod session;
mod sharing;
mod trails;

use std::collections::{BTreeMap, VecDeque};

use gasworks_schemas::assets::Replication;

use super::packet::{PROTOCOL, Packet};
use super::{Mismatch, Rejection};
use crate::library::secrets::{Site, Value};
use crate::{ActorId, Error, Host, Micros, NetRole, ProjectileInfo, View, World};
pub use aims::AimCheck;
use aims::Aims;
use replica::Replica;
use session::Session;
use sharing::Sharing;

/// Past these, the oldest that the game has not taken are dropped.
const MAX_PACKETS: usize = 65_536;
const MAX_NOTICES: usize = 1024;

/// The game's own number for a player. What a client owns goes by it, so keep it the same across a reconnect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(u64);

impl ClientId {
    /// From any number.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number.
    pub const fn get(self) -> u64 {
        self.0
    }
}

/// Something about a client that the game may want to know.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own comment covers its fields")]
pub enum Notice {
    /// It has connected, for the first time or again.
    Joined(ClientId),
    /// It was silent for too long, fell too far behind or was disconnected. It keeps its actors.
    Left(ClientId),
    /// It cannot play with this server.
    Refused(ClientId, Mismatch),
    /// One of its inputs for an `actor` did nothing.
    #[non_exhaustive]
    Rejected { client: ClientId, actor: ActorId, reason: Rejection },
}

/// Replicates a [`World`], which stays the game's own to drive. Its clock is the world's.
#[derive(Clone)]
pub struct Server {
    period: Micros,
    input_limit: f64,
    aims: Aims,
    /// Counts the updates.
    version: u64,
    next_update: Micros,
    replicas: BTreeMap<ActorId, Replica>,
    sharing: Sharing,
    sessions: BTreeMap<ClientId, Session>,
    /// The latest sessions to end. A `Hello` that turns up late must not begin one of them afresh.
    ended: VecDeque<(ClientId, u64)>,
    outbox: VecDeque<(ClientId, Vec<u8>)>,
    notices: VecDeque<Notice>,
}

impl Server {
    /// With no clients, sending up to 30 updates a second.
    pub fn new(check: AimCheck) -> Self {
        Self {
            aims: Aims::new(check),
            period: Micros::new(33_333),
            input_limit: 120.0,
            version: 0,
            next_update: Micros::ZERO,
            replicas: BTreeMap::new(),
            sharing: Sharing::default(),
            sessions: BTreeMap::new(),
            ended: VecDeque::new(),
            outbox: VecDeque::new(),
            notices: VecDeque::new(),
        }
    }

    /// Sends up to so many updates a second, from 1 to 1,000.
    #[must_use]
    pub fn with_rate(self, per_second: f64) -> Self {
        let period = Micros::from_seconds(1.0 / per_second).clamp(Micros::new(1000), Micros::new(1_000_000));
        Self { period, ..self }
    }

    /// Rejects a client's inputs beyond so many in a second; 120 to start with.
    #[must_use]
    pub fn with_input_limit(self, per_second: f64) -> Self {
        Self { input_limit: per_second.max(1.0), ..self }
    }

    /// Gives an actor to a client, connected or not, or takes it back. The items of its grants go with it.
    pub fn set_owner(
        &mut self,
        world: &mut World,
        host: &mut dyn Host,
        actor: ActorId,
        owner: Option<ClientId>,
    ) -> Result<(), Error> {
        world.drive(host).set_role(actor, role_for(owner))?;
        self.sharing.give(actor, owner);
        self.follow_items(world, host);
        Ok(())
    }

    /// Gives each item to its holder's player, and takes it from one who no longer holds it.
    fn follow_items(&mut self, world: &mut World, host: &mut dyn Host) {
        if let Some(dropped) = self.sharing.follow_items(world) {
            self.set_roles(world, host, dropped);
        }
    }

    /// For the `dropped` first, since a role passes to items that may be another's, and then for all that are owned.
    fn set_roles(&self, world: &mut World, host: &mut dyn Host, dropped: Vec<ActorId>) {
        for actor in dropped.into_iter().chain(self.sharing.owned()) {
            let role = role_for(self.sharing.owner(actor));
            if world.role(actor).is_ok_and(|own| own != role) {
                let _a_hook_may_despawn_it = world.drive(host).set_role(actor, role);
            }
        }
    }

    /// Says who is sent an actor's active effects, in place of its template.
    pub fn set_replication(&mut self, actor: ActorId, replication: Replication) {
        self.sharing.rule(actor).replication = Some(replication);
    }

    /// Says how often in a second, at most, others are sent an actor's changes, in place of its template.
    pub fn set_update_rate(&mut self, actor: ActorId, per_second: Option<f64>) {
        self.sharing.rule(actor).update_rate = Some(per_second);
    }

    /// Says whether an actor is relevant to the clients for which [`set_relevant`](Self::set_relevant) has not said
    /// otherwise. To start with it is. Its owner always has it. Its items are hidden with it.
    pub fn set_visible(&mut self, actor: ActorId, is_visible: bool) {
        self.sharing.rule(actor).is_hidden = !is_visible;
    }

    /// Says whether one client has an actor, and its items, at all. To that client, it despawns and spawns again.
    pub fn set_relevant(&mut self, client: ClientId, actor: ActorId, is_relevant: bool) {
        self.sharing.rule(actor).relevance.insert(client, is_relevant);
    }

    /// Whether a client may know of an actor, for a binding that sends messages of its own.
    #[doc(hidden)]
    pub fn shows(&self, world: &View, client: ClientId, actor: ActorId) -> bool {
        self.sharing.is_relevant(client, self.sharing.deciding(actor, world))
    }

    /// Whether onlookers may be told how a projectile flies: no secret went into that, and its owner is not `Minimal`.
    #[doc(hidden)]
    pub fn is_public(world: &View, projectile: &ProjectileInfo<'_>) -> bool {
        let (library, flying) = (world.library(), projectile.flying);
        let site =
            flying.node.map_or(Site::Effect(flying.spec.effect), |_| Site::Ability(flying.slot.ability));
        let mode = world.template(projectile.owner).map(|template| library.template(template).replication);
        mode != Some(Replication::Minimal)
            && !library.secrets().whose(site, Value::Flight(flying.node)).is_secret()
    }

    /// Whether a packet is whole, and begins a session or is of the client's present one.
    #[doc(hidden)]
    pub fn can_read(&self, client: ClientId, packet: &[u8]) -> bool {
        Packet::open(packet, self.sessions.get(&client).map(|session| session.number)).is_some()
    }

    /// Takes in a packet. The transport vouches for who sent it; anything else in it is checked.
    pub fn receive(&mut self, world: &View, client: ClientId, packet: &[u8]) {
        let now = world.now();
        let current = self.sessions.get(&client).map(|session| session.number);
        match Packet::open(packet, current) {
            Some(Packet::Hello { session, .. }) if self.ended.contains(&(client, session)) => {
                self.send(client, Packet::Goodbye.sealed(session))
            }
            // One of an earlier session may still turn up.
            Some(Packet::Hello { session, protocol, library, clock })
                if current.is_none_or(|own| session >= own) =>
            {
                if let Some(mismatch) = mismatch(world, protocol, library) {
                    self.send(client, Packet::Refusal(mismatch).sealed(session));
                    return self.notice(Notice::Refused(client, mismatch));
                }
                if current != Some(session) {
                    self.start_session(client, session, now);
                }
                self.hear(client, now, clock);
            }
            Some(Packet::Inputs { clock, ack, earlier, is_stuck, first_key, inputs }) => {
                if let Some(session) = self.hear(client, now, clock) {
                    session.acknowledge(ack, earlier, is_stuck);
                    inputs::accept(session, first_key, inputs, now);
                }
            }
            _ => {}
        }
    }

    fn start_session(&mut self, client: ClientId, number: u64, now: Micros) {
        // Connecting anew earns no inputs.
        let (allowance, heard_at) = match self.sessions.get(&client) {
            Some(old) => (old.allowance, old.heard_at),
            None => (self.input_limit, now),
        };
        self.sessions.insert(client, Session::new(number, allowance, heard_at));
        self.notice(Notice::Joined(client));
    }

    fn hear(&mut self, client: ClientId, now: Micros, clock: u64) -> Option<&mut Session> {
        let session = self.sessions.get_mut(&client)?;
        let earned = (now - std::mem::replace(&mut session.heard_at, now)).seconds() * self.input_limit;
        session.allowance = (session.allowance + earned).min(self.input_limit);
        session.read_clock(clock, now);
        Some(session)
    }

    /// Takes the place of [`Driver::advance`](crate::Driver::advance). It runs each input at its time on the way, and
    /// then writes the updates if they are due.
    pub fn advance(&mut self, world: &mut World, host: &mut dyn Host, time: Micros) {
        if self.attach(world) {
            self.set_roles(world, host, Vec::new());
        }
        self.follow_items(world, host);
        let until = world.now() + time;
        loop {
            let stop = self.next_input().map_or(until, |due| due.min(until));
            let step = stop - world.now();
            let _never_in_a_batch = world.drive(host).advance(step);
            self.run_inputs(world, host);
            if world.now() >= until && self.next_input().is_none_or(|due| due > until) {
                break;
            }
        }
        if until >= self.next_update {
            self.follow_items(world, host);
            self.aims.note_places(world, host);
            self.publish(world);
            let behind = (until - self.next_update).get() % self.period.get();
            self.next_update = until + self.period - Micros::new(behind);
        }
    }

    fn next_input(&self) -> Option<Micros> {
        self.sessions.values().filter_map(|session| session.queue.next_due()).min()
    }

    /// The world time at which it next has something to do. It may have passed.
    pub fn next_due(&self) -> Micros {
        self.next_input().map_or(self.next_update, |due| due.min(self.next_update))
    }

    /// The next packet to send, and to whom. Send it unreliably.
    pub fn poll_transmit(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.outbox.pop_front()
    }

    /// The next thing that has happened to a client.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// Ends a client's session. It will connect again, unless the game also closes its transport.
    pub fn disconnect(&mut self, client: ClientId) {
        if let Some(session) = self.sessions.remove(&client) {
            self.send(client, Packet::Goodbye.sealed(session.number));
            self.notice(Notice::Left(client));
            push_bounded(&mut self.ended, (client, session.number), MAX_NOTICES);
        }
    }

    fn send(&mut self, client: ClientId, packet: Vec<u8>) {
        push_bounded(&mut self.outbox, (client, packet), MAX_PACKETS);
    }

    fn notice(&mut self, notice: Notice) {
        push_bounded(&mut self.notices, notice, MAX_NOTICES);
    }
}

/// Why a client with this protocol and this library's fingerprint cannot join.
fn mismatch(world: &View, protocol: u32, library: u32) -> Option<Mismatch> {
    if protocol != PROTOCOL {
        return Some(Mismatch::Protocol { server: PROTOCOL, client: protocol });
    }
    let server = world.library().fingerprint();
    (server != library).then_some(Mismatch::Library { server, client: library })
}

fn role_for(owner: Option<ClientId>) -> NetRole {
    if owner.is_some() { NetRole::Server } else { NetRole::Standalone }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    queue.push_back(item);
    queue.drain(..queue.len().saturating_sub(most));
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("clients", &self.sessions.keys()).finish_non_exhaustive()
    }
}
