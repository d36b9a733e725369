//! A server or a client over Godot's own `multiplayer`, whose peer says which this is.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{SystemTime, UNIX_EPOCH};

use gasworks_runtime::net::{AimCheck, Client, ClientId, Input, Mismatch, Notice, Rejection, Server, Status};
use gasworks_runtime::{ActorId, Driver, NetRole};
use godot::prelude::*;

use super::messages::{Asker, Message, Stranger};
use super::signals::Note;
use super::{Machine, Session, interest};
use crate::problem::{Outcome, fail, report};

/// The world node's two remote calls: the runtime's packets go unreliably, and the addon's own messages reliably.
pub const PACKET: &str = "_receive_packet";
pub const MESSAGE: &str = "_receive_message";
pub const SERVER: i32 = 1;

/// `MultiplayerPeer.ConnectionStatus`.
const DISCONNECTED: i64 = 0;
const CONNECTED: i64 = 2;

/// Each with Godot's peer object.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Alone,
    Server(InstanceId),
    Client(InstanceId, i64),
}

#[derive(Default)]
pub struct Network {
    role: Role,
    pub checks_places: bool,
    /// The peers whose worlds have joined.
    pub players: BTreeSet<i32>,
    /// Those that have asked for the content, for as long as Godot keeps them connected.
    pub askers: BTreeMap<i32, Asker>,
    /// What the game has said of who sees whom. Peer 0 stands for all the others.
    pub visibility: BTreeMap<(ActorId, i32), bool>,
    session: u64,
    is_refusal_known: bool,
    pub strangers: BTreeMap<ActorId, Stranger>,
}

fn client_id(peer: i32) -> ClientId {
    ClientId::new(peer as u64)
}

fn apply_visibility(server: &mut Server, actor: ActorId, peer: i32, is_visible: bool) {
    match peer {
        0 => server.set_visible(actor, is_visible),
        _ => server.set_relevant(client_id(peer), actor, is_visible),
    }
}

impl Session {
    pub fn is_client(&self) -> bool {
        matches!(self.network.borrow().role, Role::Client(..))
    }

    pub fn is_server(&self) -> bool {
        matches!(self.network.borrow().role, Role::Server(_))
    }

    fn multiplayer(&self) -> Option<Gd<Object>> {
        self.node().filter(|node| node.is_inside_tree())?.call("get_multiplayer", &[]).try_to().ok()
    }

    fn peer(&self) -> Option<Gd<Object>> {
        let peer: Gd<Object> = self.multiplayer()?.get("multiplayer_peer").try_to().ok()?;
        (!peer.is_class("OfflineMultiplayerPeer")).then_some(peer)
    }

    fn connection(&self) -> i64 {
        self.peer().map_or(DISCONNECTED, |mut peer| peer.call("get_connection_status", &[]).to())
    }

    /// Those that Godot can reach.
    pub(super) fn peers(&self) -> PackedInt32Array {
        let connected = self.multiplayer().filter(|_| self.connection() == CONNECTED);
        connected.map(|mut api| api.call("get_peers", &[]).to()).unwrap_or_default()
    }

    pub(super) fn sender(&self) -> i32 {
        self.multiplayer().map_or(0, |mut api| api.call("get_remote_sender_id", &[]).to())
    }

    fn wanted_role(&self) -> Role {
        let is_networked = self.node().is_some_and(|node| node.bind().networked);
        let Some(mut peer) = is_networked.then(|| self.peer()).flatten() else { return Role::Alone };
        if self.connection() == DISCONNECTED {
            // A client whose server has gone does not become a world of its own.
            return if self.is_client() { self.network.borrow().role } else { Role::Alone };
        }
        match peer.call("get_unique_id", &[]).to::<i64>() {
            1 => Role::Server(peer.instance_id()),
            own => Role::Client(peer.instance_id(), own),
        }
    }

    pub(super) fn follow_peer(&self) {
        let (old, new) = (self.network.borrow().role, self.wanted_role());
        if old == new || self.library().is_err() || !self.loan.is_free() {
            return;
        }
        self.drop_players(|_| true);
        self.network.borrow_mut().role = new;
        let was_client = matches!(old, Role::Client(..));
        let has_other_content = was_client && self.return_to_own_content();
        if self.is_client() {
            self.connect_afresh();
        } else {
            if was_client || self.machine.borrow().is_none() {
                self.start_afresh();
            }
            self.serve_afresh();
        }
        if has_other_content {
            self.note(Note::World("content_changed", Vec::new()));
        }
    }

    /// With no sessions and no owners, and with only those rules of visibility that the game has given for this world.
    pub(super) fn serve_afresh(&self) {
        let (is_server, players) = (self.is_server(), self.network.borrow().players.clone());
        if let Some(Machine::Own(_, Some(server))) = self.machine.borrow_mut().as_mut() {
            // Their worlds then join again by themselves.
            players.into_iter().for_each(|peer| server.disconnect(client_id(peer)));
            while let Some((client, bytes)) = server.poll_transmit() {
                self.send(client.get() as i32, PACKET, &bytes);
            }
        }
        let farthest = self.node().map_or(0.0, |node| node.bind().farthest_aim);
        self.network.borrow_mut().checks_places = farthest > 0.0;
        let mut server =
            Server::new(if farthest > 0.0 { AimCheck::Places { farthest } } else { AimCheck::Host });
        for ((actor, peer), is_visible) in &self.network.borrow().visibility {
            apply_visibility(&mut server, *actor, *peer, *is_visible);
        }
        let owned: Vec<ActorId> = self
            .ties
            .borrow_mut()
            .iter_mut()
            .filter_map(|(actor, tie)| (std::mem::take(&mut tie.peer) > SERVER).then_some(*actor))
            .collect();
        let _it_has_content = self.operate(|machine, host| {
            if let Machine::Own(world, own) = machine {
                *own = is_server.then(|| Box::new(server));
                owned
                    .into_iter()
                    .for_each(|actor| _ = world.drive(host).set_role(actor, NetRole::Standalone));
            }
            Ok(())
        });
    }

    pub(super) fn connect_afresh(&self) {
        let Ok(library) = self.library() else { return };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64);
        self.untie_all();
        let mut network = self.network.borrow_mut();
        // A client that connects again by itself counts its session up.
        network.session = now.max(network.session + 1000);
        network.is_refusal_known = false;
        network.strangers.clear();
        let mut client = Client::new(&library, network.session);
        client.listen(interest());
        self.machine.replace(Some(Machine::Client(Box::new(client))));
    }

    /// An actor belongs to its node's multiplayer authority.
    pub(super) fn follow_owners(&self) {
        if !self.is_server() {
            return;
        }
        let actors: Vec<ActorId> = self.ties.borrow().keys().copied().collect();
        for actor in actors {
            let Some(peer) = self.node_of(actor).map(|node| node.get_multiplayer_authority()) else {
                continue;
            };
            let old =
                self.ties.borrow_mut().get_mut(&actor).map(|tie| std::mem::replace(&mut tie.peer, peer));
            if old != Some(peer) {
                let _it_may_be_gone = self.operate(|machine, host| match machine {
                    Machine::Own(world, Some(server)) => {
                        Ok(server.set_owner(world, host, actor, (peer > SERVER).then(|| client_id(peer)))?)
                    }
                    _ => Ok(()),
                });
            }
        }
    }

    pub fn set_visible(&self, actor: ActorId, peer: i32, is_visible: bool) -> Outcome<()> {
        self.operate(|machine, _| {
            machine.own()?;
            let ties = self.ties.borrow();
            let visibility = &mut self.network.borrow_mut().visibility;
            visibility.retain(|(actor, _), _| ties.contains_key(actor));
            visibility.insert((actor, peer), is_visible);
            if let Machine::Own(_, Some(server)) = machine {
                apply_visibility(server, actor, peer, is_visible);
            }
            Ok(())
        })
    }

    /// By peer.
    pub(super) fn visibility_of(&self, actor: ActorId) -> Vec<(i32, bool)> {
        let network = self.network.borrow();
        let rules = network.visibility.range((actor, i32::MIN)..=(actor, i32::MAX));
        rules.map(|((_, peer), is_visible)| (*peer, *is_visible)).collect()
    }

    pub(super) fn sees(&self, peer: i32, actor: ActorId) -> bool {
        let machine = self.machine.borrow();
        matches!(&*machine, Some(Machine::Own(world, Some(server))) if server.shows(world, client_id(peer), actor))
    }

    /// Whether this machine gives an actor its input.
    pub fn controls(&self, actor: ActorId) -> bool {
        match self.machine.try_borrow().as_deref() {
            Ok(Some(Machine::Client(client))) => client.owns(actor),
            _ if self.is_client() => {
                self.read(|view| Ok(view.role(actor)? == NetRole::Client)).unwrap_or(false)
            }
            _ => {
                !self.is_server()
                    || self.node_of(actor).is_some_and(|it| it.get_multiplayer_authority() == SERVER)
            }
        }
    }

    /// A client sends a player's input, and any other machine makes the call.
    pub fn input(
        &self,
        actor: ActorId,
        input: impl FnOnce() -> Outcome<Input>,
        call: impl FnOnce(&mut Driver<'_>) -> Outcome<bool> + 'static,
    ) -> Outcome<bool> {
        if !self.is_client() {
            return self.write(call);
        }
        let input = input()?;
        self.operate(|machine, host| {
            let Machine::Client(client) = machine else { return Ok(false) };
            match client.input(actor, input, host) {
                Ok(_) => Ok(true),
                Err(Rejection::Disconnected | Rejection::TooFast) => Ok(false),
                Err(why) => fail(why.describe(client.world().library())),
            }
        })
    }

    pub(super) fn send(&self, peer: i32, method: &str, bytes: &[u8]) {
        if let Some(mut node) = self.node().filter(|_| self.peers().as_slice().contains(&peer)) {
            node.rpc_id(peer.into(), method, &variants![PackedByteArray::from(bytes)]);
        }
    }

    pub fn receive_packet(&self, bytes: &[u8]) {
        let sender = self.sender();
        let _a_world_without_content_hears_nothing = self.operate(|machine, host| {
            match machine {
                Machine::Own(world, Some(server)) if sender > SERVER => {
                    server.receive(world, client_id(sender), bytes)
                }
                Machine::Client(client) if sender == SERVER => client.receive(bytes, host),
                _ => {}
            }
            Ok(())
        });
    }

    /// Sends what is waiting, at the end of a frame.
    pub(super) fn exchange(&self) {
        if self.network.borrow().role == Role::Alone {
            return;
        }
        let peers = self.peers();
        self.drop_players(|player| !peers.as_slice().contains(&player));
        self.network.borrow_mut().askers.retain(|peer, _| peers.as_slice().contains(peer));
        self.share_content();
        let (mut packets, mut notices, mut status) = (Vec::new(), Vec::new(), None);
        match self.machine.borrow_mut().as_mut() {
            Some(Machine::Own(_, Some(server))) => {
                let sent = std::iter::from_fn(|| server.poll_transmit());
                packets.extend(sent.map(|(client, bytes)| (client.get() as i32, bytes)));
                notices.extend(std::iter::from_fn(|| server.poll_notice()));
            }
            Some(Machine::Client(client)) => {
                packets.extend(std::iter::from_fn(|| client.poll_transmit()).map(|bytes| (SERVER, bytes)));
                status = Some(client.status());
            }
            _ => {}
        }
        for notice in notices {
            // A player's world also joins again after each swap, which is no news to the game.
            if let Notice::Joined(client) = notice
                && self.network.borrow_mut().players.insert(client.get() as i32)
            {
                self.note(Note::World("player_joined", variants![client.get() as i64].into()));
            }
        }
        packets.iter().for_each(|(peer, bytes)| self.send(*peer, PACKET, bytes));
        match status {
            Some(Status::Refused(mismatch)) => self.take_refusal(mismatch),
            Some(_) => self.meet_strangers(),
            None => {}
        }
    }

    fn take_refusal(&self, mismatch: Mismatch) {
        if !std::mem::replace(&mut self.network.borrow_mut().is_refusal_known, true) {
            match mismatch {
                Mismatch::Library { .. } => self.say(SERVER, &Message::WhichContent),
                _ => report(&mismatch.to_string()),
            }
        }
    }

    pub(super) fn drop_players(&self, has_left: impl Fn(i32) -> bool) {
        let left: Vec<i32> =
            self.network.borrow_mut().players.extract_if(.., |peer| has_left(*peer)).collect();
        for peer in left {
            if let Some(Machine::Own(_, Some(server))) = self.machine.borrow_mut().as_mut() {
                server.disconnect(client_id(peer));
                // Its world is not there to hear a goodbye.
                let rest: Vec<_> = std::iter::from_fn(|| server.poll_transmit()).collect();
                for (client, bytes) in rest.into_iter().filter(|(client, _)| *client != client_id(peer)) {
                    self.send(client.get() as i32, PACKET, &bytes);
                }
            }
            self.note(Note::World("player_left", variants![peer].into()));
        }
    }

    /// The world's node is leaving the tree, after which Godot could not deliver to it.
    pub fn leave(&self) {
        if self.is_client() {
            self.say(SERVER, &Message::Goodbye);
        }
    }
}
