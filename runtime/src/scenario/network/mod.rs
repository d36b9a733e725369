//! Plays a scenario on a server and its clients.
//!
//! The server's clock is the real one. A client runs only at each frame of a fixed grid, at a packet and at a step, so
//! that neither the caller's frames nor its slices of time show in the result.

mod link;
mod seat;

use std::sync::Arc;

use super::patterns::Pattern;
use super::script::Script;
use super::stage::{Grounded, Staged};
use super::{Meters, Playback};
use crate::net::{AimCheck, ClientId, Input, PredictionKey, Rejection, Server, Status};
use crate::{ActorId, Event, EventKind, Host, Interest, Micros, World};
use link::Link;
use seat::Seat;

pub use link::Transmission;

const FRAMES_A_SECOND: u64 = 60;
/// Far more exchanges than a handshake and a first update take.
const MAX_HANDSHAKE_ROUNDS: usize = 16;
/// The work of running the server or a client once, even with nothing to do.
const TURN_WORK: u64 = 8;
/// The work of a packet, besides one for each 32 bytes.
const PACKET_WORK: u64 = 2;

/// Where something is done or read: on the client at this place in the script's list, or else on the server.
pub(super) type On = Option<usize>;

#[derive(Clone)]
pub(super) struct Session {
    server: Server,
    link: Link,
    pub seats: Vec<Seat>,
    /// The number of the clients' next frame; `None` until they have connected.
    frame: Option<u64>,
}

fn id(client: usize) -> ClientId {
    ClientId::new(client as u64)
}

impl Session {
    fn next_frame(&self) -> Option<Micros> {
        self.frame.map(|frame| Micros::new((frame * 1_000_000).div_ceil(FRAMES_A_SECOND)))
    }

    pub fn next_due(&self) -> Option<Micros> {
        let soonest = self.next_frame()?.min(self.server.next_due());
        Some(self.link.next_arrival().map_or(soonest, |arrival| arrival.min(soonest)))
    }
}

impl Script {
    /// How far back a client can be seeing, and so how long the stage has to remember places.
    pub fn longest_lag(&self) -> Micros {
        if self.network.is_some() { Micros::new(3_000_000) } else { Micros::ZERO }
    }
}

impl Playback {
    /// The names of the scenario's clients. There are none unless it has a `network`.
    pub fn clients(&self) -> impl Iterator<Item = &str> {
        self.script.clients.iter().map(String::as_str)
    }

    /// The world as the client at this place among the [`clients`](Self::clients) saw it in its latest frame. Its
    /// clock is ahead of the server's.
    pub fn client_world(&self, client: usize) -> Option<&World> {
        Some(self.seat(Some(client))?.client.world())
    }

    /// Takes a client's events so far, if [`Options::watch_clients`](super::Options::watch_clients) keeps them. Their
    /// times are the server's at the moment when the player saw them.
    #[doc(hidden)]
    pub fn drain_client_events(&mut self, client: usize) -> impl Iterator<Item = Event> {
        self.seat_mut(Some(client)).into_iter().flat_map(|seat| seat.events.drain(..))
    }

    /// Takes the packets that were sent to and by a client so far, which are kept with its events.
    #[doc(hidden)]
    pub fn drain_traffic(&mut self, client: usize) -> impl Iterator<Item = Transmission> {
        self.seat_mut(Some(client)).into_iter().flat_map(|seat| seat.traffic.drain(..))
    }

    pub(super) fn seat(&self, on: On) -> Option<&Seat> {
        self.session.as_ref()?.seats.get(on?)
    }

    pub(super) fn seat_mut(&mut self, on: On) -> Option<&mut Seat> {
        self.session.as_mut()?.seats.get_mut(on?)
    }

    pub(super) fn world_on(&self, on: On) -> &World {
        self.seat(on).map_or(&self.world, |seat| seat.client.world())
    }

    /// How far the picture of others lags there.
    pub(super) fn lag_on(&self, on: On) -> Micros {
        self.seat(on).map_or(Micros::ZERO, |seat| seat.client.behind())
    }

    pub(super) fn new_session(&self, seed: u64) -> Option<Box<Session>> {
        let clients = self.script.clients.len();
        let library = self.world.library();
        let link = Link::new(self.script.network?, clients, seed);
        let interest = if self.options.watches_clients {
            Interest::ALL
        } else {
            Pattern::interest() | Meters::interest() | Interest::WARNINGS
        };
        let seat = Seat::new(library, interest, self.observer.clone(), self.chooser.clone());
        // A scenario's players are honest, so only an ability's own range holds them.
        let server = Server::new(AimCheck::Places { farthest: f64::INFINITY });
        Some(Box::new(Session { server, link, seats: vec![seat; clients], frame: None }))
    }

    /// Does what is due on the network now, and says whether anything was.
    pub(super) fn serve(&mut self, host: &mut dyn Host) -> bool {
        let now = self.world.now();
        let Some(session) = &mut self.session else { return false };
        if session.frame.is_none() {
            // The server's first steps set the scene that the clients join.
            let is_setting_up =
                |(at, index, _): (Micros, usize, u64)| at == now && self.script.steps[index].on.is_none();
            if self.queue.peek().is_some_and(|next| is_setting_up(next.0)) {
                return false;
            }
            self.connect(host);
            return true;
        }
        if let Some(packet) = session.link.take_arrived(now) {
            if packet.is_upward {
                session.server.receive(&self.world, id(packet.client), &packet.bytes);
                self.run_server(host);
            } else {
                self.on_client(packet.client, host, |client, host| client.receive(&packet.bytes, host));
                self.follow_priorities(packet.client, host);
            }
        } else if session.next_frame().is_some_and(|frame| frame <= now) {
            session.frame = session.frame.map(|frame| frame + 1);
            for client in 0..session.seats.len() {
                self.catch_up(client, host);
                self.follow_priorities(client, host);
            }
        } else if session.server.next_due() <= now {
            self.run_server(host);
        } else if let Some(client) = session.seats.iter().position(|seat| seat.chooser.is_due(now)) {
            self.catch_up(client, host);
            self.follow_priorities(client, host);
        } else {
            return false;
        }
        true
    }

    /// When the network next needs the clock to stop.
    pub(super) fn network_due(&self) -> Option<Micros> {
        let session = self.session.as_ref()?;
        session.seats.iter().filter_map(|seat| seat.chooser.next_due()).chain(session.next_due()).min()
    }

    /// The handshake takes no time, so that a client's step at 0 s works.
    fn connect(&mut self, host: &mut dyn Host) {
        let Some(Session { server, link, seats, frame }) = self.session.as_deref_mut() else { return };
        *frame = Some(0);
        for (actor, owner) in self.actors.iter().zip(&self.script.owners).filter(|(_, owner)| owner.is_some())
        {
            let mut host = Staged { stage: &mut self.stage, host };
            let _only_a_despawned_actor_fails =
                server.set_owner(&mut self.world, &mut host, *actor, owner.map(id));
        }
        for _ in 0..MAX_HANDSHAKE_ROUNDS {
            for (client, seat) in seats.iter_mut().enumerate() {
                seat.client.advance(Micros::ZERO, &mut Grounded::new(&self.stage, host, Micros::ZERO));
                while let Some(bytes) = seat.client.poll_transmit() {
                    server.receive(&self.world, id(client), &bytes);
                }
            }
            server.advance(&mut self.world, &mut Staged { stage: &mut self.stage, host }, Micros::ZERO);
            let mut is_quiet = true;
            while let Some((client, bytes)) = server.poll_transmit() {
                is_quiet = false;
                seats[client.get() as usize]
                    .client
                    .receive(&bytes, &mut Grounded::new(&self.stage, host, Micros::ZERO));
            }
            if is_quiet && seats.iter().all(|seat| seat.client.status() == Status::Connected) {
                break;
            }
        }
        for seat in seats {
            seat.client.assume_latency(link.longest_delay());
        }
    }

    fn run_server(&mut self, host: &mut dyn Host) {
        let Some(Session { server, link, seats, .. }) = self.session.as_deref_mut() else { return };
        // Between updates, the server looks only at the actors that clients own.
        let is_due = server.next_due() <= self.world.now();
        let visited =
            if is_due { self.world.actors.slot_count() } else { self.script.owners.iter().flatten().count() };
        server.advance(&mut self.world, &mut Staged { stage: &mut self.stage, host }, Micros::ZERO);
        self.own_work += TURN_WORK + visited as u64;
        while let Some((client, bytes)) = server.poll_transmit() {
            self.own_work += PACKET_WORK + bytes.len() as u64 / 32;
            self.own_events += 1;
            let sent = link.send(self.world.now(), client.get() as usize, false, bytes);
            if self.options.watches_clients {
                seats[client.get() as usize].traffic.push(sent);
            }
        }
        while server.poll_notice().is_some() {}
    }

    pub(super) fn catch_up(&mut self, client: usize, host: &mut dyn Host) {
        self.on_client(client, host, |_, _| {});
    }

    /// A refusal is no failure: the client's events tell of a denial or a forbidden input, and an input for another's
    /// actor does nothing.
    pub(super) fn give_input(&mut self, client: usize, actor: ActorId, input: Input, host: &mut dyn Host) {
        self.on_client(client, host, |client, host| {
            let ability = input.ability();
            if let Err(reason @ Rejection::Forbidden) = client.input(actor, input, host) {
                client.tell(actor, EventKind::Rejected { key: PredictionKey(0), ability, reason });
            }
        });
    }

    fn follow_priorities(&mut self, client: usize, host: &mut dyn Host) {
        if let Some(seat) = self.seat_mut(Some(client)).filter(|seat| !seat.chooser.is_empty()) {
            // A replay may have changed anything, with or without an event.
            seat.chooser.invalidate();
            while self.use_a_priority(Some(client), host) {}
        }
    }

    /// Brings a client up to the present, does something there, and passes on what it then has to say.
    fn on_client(
        &mut self,
        client: usize,
        host: &mut dyn Host,
        command: impl FnOnce(&mut crate::net::Client, &mut dyn Host),
    ) {
        let Some(Session { link, seats, .. }) = self.session.as_deref_mut() else { return };
        let seat = &mut seats[client];
        let now = self.world.now();
        let is_kept = self.options.watches_clients;
        let mut grounded = Grounded::new(&self.stage, host, seat.client.behind());
        let mut events = seat.advance_to(now, &mut grounded);
        command(&mut seat.client, &mut grounded);
        events.extend(seat.news_since(now));
        self.own_work += TURN_WORK + seat.take_fuel() + self.script.work_to_observe(events.len());
        self.own_events += events.len() as u64;
        while let Some(bytes) = seat.client.poll_transmit() {
            self.own_work += PACKET_WORK + bytes.len() as u64 / 32;
            self.own_events += 1;
            let sent = link.send(now, client, true, bytes);
            if is_kept {
                seat.traffic.push(sent);
            }
        }
        if !events.is_empty() || seat.observer.minds_places {
            let script = Arc::clone(&self.script);
            for event in &events {
                seat.observer.take(event, &script, &self.actors, self.world.library());
            }
            if is_kept {
                seat.events.extend_from_slice(&events);
            }
            for event in &events {
                self.note_fault(Some(client), event);
            }
            self.test_conditions(Some(client), host);
        }
    }
}
