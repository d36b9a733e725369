//! A player's machine: mirrors of what it may see, and its own actors, simulated ahead of the server.

mod clock;
mod corrections;
mod cues;
mod link;
mod local;
mod reconcile;
mod store;

use super::packet::{PROTOCOL, Packet};
use super::queue::{Guess, MAX_WAITING, Queue, Stamped};
use super::{Input, Mismatch, PredictionKey, Rejection, TIMEOUT};
use crate::{ActorId, Error, Event, EventKind, Host, Interest, Library, Micros, Subject, World};
use clock::Clock;
use cues::Ledger;
use link::Link;
use store::Store;

/// In one advance or replay, so that no state that a server sends can hang a game.
const MAX_WORK: u64 = 2_000_000;

/// How a client stands with its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has had no answer yet, or has lost the server and is trying again.
    Connecting,
    /// It is in the game.
    Connected,
    /// It has given up. Make a new one, with the right library.
    Refused(Mismatch),
}

/// One player's view of a [`Server`](super::Server)'s world. Actors have the same ids on both.
#[derive(Clone)]
pub struct Client {
    world: World,
    refusal: Option<Mismatch>,
    link: Link,
    clock: Clock,
    queue: Queue,
    store: Store,
    ledger: Ledger,
}

impl Client {
    /// `session` has to be higher each time that the game makes one for the same player; the time in milliseconds will do.
    pub fn new(library: &Library, session: u64) -> Self {
        Self {
            world: World::for_client(library),
            refusal: None,
            link: Link::new(session, Micros::ZERO),
            clock: Clock::default(),
            queue: Queue::default(),
            store: Store::default(),
            ledger: Ledger::default(),
        }
    }

    /// Whether it is in the game.
    pub fn status(&self) -> Status {
        match self.refusal {
            Some(mismatch) => Status::Refused(mismatch),
            None if self.link.is_answered() => Status::Connected,
            None => Status::Connecting,
        }
    }

    /// What the player sees: its own actors as predicted, and the others as last heard of. It is only to be read.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Whether the server has given it this actor.
    pub fn owns(&self, actor: ActorId) -> bool {
        self.store.access(actor).is_some_and(|access| access.is_owner)
    }

    /// The same as [`World::listen`]. Each change is told once, whether it was predicted or came from the server.
    pub fn listen(&mut self, interest: Interest) {
        self.world.listen(interest);
    }

    /// The same as [`World::listen_to`]. An actor that comes back into sight must be chosen again.
    pub fn listen_to(&mut self, subject: impl Into<Subject>, interest: Interest) -> Result<(), Error> {
        self.world.listen_to(subject, interest)
    }

    /// The same as [`World::set_user_data`]. An actor that comes back into sight has 0 again.
    pub fn set_user_data(&mut self, actor: ActorId, number: u64) -> Result<(), Error> {
        self.world.set_user_data(actor, number)
    }

    /// The same as [`World::drain_events`].
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.world.drain_events()
    }

    #[doc(hidden)]
    pub fn drain_events_into(&mut self, list: &mut Vec<Event>) {
        self.world.drain_events_into(list);
    }

    /// Whether a packet is whole, and of the present session.
    #[doc(hidden)]
    pub fn can_read(&self, packet: &[u8]) -> bool {
        Packet::open(packet, Some(self.link.session)).is_some()
    }

    /// Takes in a packet from the server.
    pub fn receive(&mut self, packet: &[u8], host: &mut dyn Host) {
        if self.refusal.is_some() {
            return;
        }
        match Packet::open(packet, Some(self.link.session)) {
            Some(Packet::Refusal(mismatch)) if !self.link.is_answered() => self.refusal = Some(mismatch),
            Some(Packet::Goodbye) => self.start_again(host),
            Some(Packet::Fragment { sequence, index, count, piece }) => {
                self.link.heard_at = self.clock.local;
                let was_answered = self.link.is_answered();
                let Some(update) = self.link.take(sequence, (index, count), piece) else { return };
                // The server may take it for an earlier client that had the same session number.
                if !(was_answered || update.is_first) || self.reconcile(update, host).is_err() {
                    self.start_again(host);
                }
            }
            _ => {}
        }
    }

    /// Moves on by the real time that has passed, predicting its own actors.
    pub fn advance(&mut self, time: Micros, host: &mut dyn Host) {
        self.clock.local = self.clock.local + time;
        if self.refusal.is_none() && self.clock.local > self.link.heard_at + TIMEOUT {
            self.start_again(host);
        }
        if self.link.is_answered() {
            self.simulate(self.clock.world_time(), host);
            self.ledger.note_played(&mut self.world);
        }
    }

    /// Does something as the player, at once if it can be predicted, and sends it. The key comes back in the events
    /// `Predicted`, `Confirmed` and `Rejected`. What the ability's own rules deny is an event, and is sent all the same,
    /// since the server may know better. If the server denies it too, its key may never come back.
    pub fn input(
        &mut self,
        actor: ActorId,
        input: Input,
        host: &mut dyn Host,
    ) -> Result<PredictionKey, Rejection> {
        self.advance(Micros::ZERO, host);
        match self.status() {
            Status::Connected if !self.owns(actor) => return Err(Rejection::NotOwner),
            Status::Connected if self.queue.inputs.len() >= MAX_WAITING => return Err(Rejection::TooFast),
            Status::Connected => input.check(&self.world, actor)?,
            _ => return Err(Rejection::Disconnected),
        }
        let is_simulated = self.store.access(actor).is_some_and(|access| access.simulates());
        let guess = match input.effect(&self.world, host, actor) {
            Some(ability) if is_simulated => Guess::Predicted(ability),
            ability => ability
                .or_else(|| input.open_question(&self.world, host, actor))
                .map_or(Guess::Nothing, Guess::Open),
        };
        if input.is_local(&self.world, actor) {
            input.perform(&mut self.world.drive(host), actor);
            self.ledger.note_played(&mut self.world);
            return Ok(PredictionKey(0));
        }
        self.queue.inputs.push_back(Stamped {
            at: self.world.now(),
            behind: self.clock.behind,
            actor,
            input,
            guess,
            is_too_fast: false,
        });
        self.link.is_eager = true;
        let key = PredictionKey(self.queue.last_key());
        if let Guess::Predicted(ability) = guess {
            self.tell(actor, EventKind::Predicted { key, ability });
        }
        self.advance(Micros::ZERO, host);
        Ok(key)
    }

    /// The next packet for the server. Send it unreliably.
    pub fn poll_transmit(&mut self) -> Option<Vec<u8>> {
        if self.refusal.is_some() {
            return None;
        }
        let session = self.link.session;
        let clock = self.clock.local;
        let library = self.world.library();
        let hello = || Packet::Hello {
            session,
            protocol: PROTOCOL,
            library: library.fingerprint(),
            clock: clock.get(),
        };
        self.link.packet(clock, &self.queue, hello)
    }

    /// How far its picture of others lags behind its world's clock.
    #[cfg(feature = "scenario")]
    pub(crate) fn behind(&self) -> Micros {
        self.clock.behind
    }

    /// After a handshake that took no time, as at the start of a scenario.
    #[doc(hidden)]
    pub fn assume_latency(&mut self, one_way: Micros) {
        self.clock.assume_latency(one_way);
    }

    #[doc(hidden)]
    pub fn keep_accounts(&mut self, is_on: bool) {
        self.world.keep_accounts(is_on);
    }

    /// Plays its own actors on, with each input that has not been run at its time.
    fn simulate(&mut self, until: Micros, host: &mut dyn Host) {
        let until = until.max(self.world.now());
        let limit = self.world.simulation.fuel().saturating_add(MAX_WORK);
        while let Some(due) = self.queue.next_due().filter(|due| *due <= until) {
            if !self.world.with_engine(host, |engine| engine.advance_to(due, limit)) {
                return;
            }
            if let Some(Stamped { actor, input, .. }) = self.queue.take_due(&self.world, host) {
                input.perform(&mut self.world.drive(host), actor);
            }
        }
        self.world.with_engine(host, |engine| engine.advance_to(until, limit));
    }

    pub(crate) fn tell(&mut self, actor: ActorId, kind: EventKind) {
        self.world.emit(Interest::NETWORK, actor, kind);
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client")
            .field("status", &self.status())
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}
