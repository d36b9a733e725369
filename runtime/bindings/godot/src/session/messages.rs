//! What a server and its clients say besides the runtime's packets: which node an actor is, what others have launched,
//! and the content itself, so that a client follows a swap.

use std::time::{Duration, Instant};

use gasworks_runtime::{ActorId, Event, EventKind, Library, ProjectileHandle};
use serde::{Deserialize, Serialize};

use super::Session;
use super::network::{MESSAGE, SERVER};
use super::nodes::Arrival;
use super::saves::{SavedFlight, finite};
use super::signals::Note;
use crate::problem::report;
use crate::stage::Flight;

/// In frames.
const ASKS_EVERY: u32 = 60;
const MAX_HELD_EVENTS: usize = 1024;
/// In bytes. A client's messages are a few each.
const LARGEST_QUESTION: usize = 64;
/// A peer gets so many copies of the same content at once, and then each only after a wait.
const PROMPT_COPIES: u32 = 3;
const WAIT_FOR_COPY: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub enum Message {
    WhichNode(u64),
    WhichContent,
    Goodbye,
    Node(u64, String),
    /// The server's world has made its scene, from this template and at this point, in 3D or not.
    Made(u64, String, Option<[f64; 3]>, bool),
    Content(Vec<u8>),
    Launched(SavedFlight),
    Landed([u64; 2]),
}

/// An actor that a client has heard of, and has no node for yet.
#[derive(Default)]
pub struct Stranger {
    events: Vec<(Library, Event)>,
    /// Its node may come later, as from a `MultiplayerSpawner`.
    path: Option<String>,
    frames: u32,
}

/// A peer that has asked for the content.
#[derive(Default)]
pub struct Asker {
    is_waiting: bool,
    /// Of the present content.
    pub copies: u32,
    answered: Option<Instant>,
}

impl Session {
    pub(super) fn share_content(&self) {
        let Ok(library) = self.library() else { return };
        let mut due = Vec::new();
        for (peer, asker) in self.network.borrow_mut().askers.iter_mut().filter(|(_, it)| it.is_waiting) {
            if asker.copies < PROMPT_COPIES || asker.answered.is_none_or(|at| at.elapsed() > WAIT_FOR_COPY) {
                *asker =
                    Asker { is_waiting: false, copies: asker.copies + 1, answered: Some(Instant::now()) };
                due.push(*peer);
            }
        }
        due.into_iter().for_each(|peer| self.say(peer, &Message::Content(library.to_exact_bundle())));
    }

    pub(super) fn say(&self, peer: i32, message: &Message) {
        if let Ok(bytes) = rmp_serde::to_vec(message) {
            self.send(peer, MESSAGE, &bytes);
        }
    }

    pub fn receive_message(&self, bytes: &[u8]) {
        let sender = self.sender();
        if self.is_client() && sender == SERVER {
            rmp_serde::from_slice(bytes).into_iter().for_each(|message| self.hear_server(message));
        } else if self.is_server() && sender > SERVER && bytes.len() <= LARGEST_QUESTION {
            rmp_serde::from_slice(bytes).into_iter().for_each(|message| self.hear_client(sender, &message));
        }
    }

    fn hear_client(&self, peer: i32, message: &Message) {
        match message {
            Message::WhichNode(id) => {
                let actor = ActorId::from_bits(*id);
                self.introduction(actor).filter(|_| self.sees(peer, actor)).inspect(|it| self.say(peer, it));
            }
            Message::WhichContent => {
                self.network.borrow_mut().askers.entry(peer).or_default().is_waiting = true
            }
            Message::Goodbye => self.drop_players(|player| player == peer),
            _ => {}
        }
    }

    fn introduction(&self, actor: ActorId) -> Option<Message> {
        let tie = self.ties.borrow().get(&actor)?.clone();
        if tie.root.is_none() {
            return Some(Message::Node(actor.to_bits(), self.path_of(actor)?));
        }
        let point = self.stage.borrow().bodies.get(&actor).map(|body| body.position.into());
        Some(Message::Made(actor.to_bits(), tie.template, point, self.is_3d.get()))
    }

    fn hear_server(&self, message: Message) {
        match message {
            Message::Node(id, path) => {
                self.network
                    .borrow_mut()
                    .strangers
                    .entry(ActorId::from_bits(id))
                    .and_modify(|it| it.path = Some(path));
            }
            Message::Made(id, template, point, is_3d) => {
                self.suggest_3d(is_3d);
                self.befriend(ActorId::from_bits(id), Arrival::Made(template, point.map(finite)));
            }
            Message::Content(bundle) => match Library::from_bundle(&bundle) {
                Ok(library) => {
                    self.library.replace(Some(library.clone()));
                    self.connect_afresh();
                    self.take_library(&library);
                }
                Err(why) => report(&format!("the server's content cannot be loaded: {why}")),
            },
            Message::Launched(saved) => {
                let projectile = ProjectileHandle::from_bits(saved.handle);
                let _it_has_content = self.on_stage(|stage, view| {
                    stage.launch(projectile, Flight { is_ghost: true, ..saved.into_flight(view.now()) });
                });
                self.note(Note::Launched(projectile));
            }
            Message::Landed(handle) => self.note(Note::Landed(ProjectileHandle::from_bits(handle))),
            _ => {}
        }
    }

    pub(super) fn ask_about(&self, actor: ActorId) {
        self.network.borrow_mut().strangers.entry(actor).or_default();
    }

    pub(super) fn forget_stranger(&self, actor: ActorId) {
        self.network.borrow_mut().strangers.remove(&actor);
    }

    /// Keeps an event until its actor has a node.
    pub(super) fn unless_a_strangers(&self, library: &Library, event: Event) -> Option<Event> {
        match event.kind {
            EventKind::Spawned if self.is_client() && self.node_of(event.actor).is_none() => {
                self.ask_about(event.actor)
            }
            EventKind::Despawned => self.forget_stranger(event.actor),
            _ => {}
        }
        let mut network = self.network.borrow_mut();
        let Some(stranger) = network.strangers.get_mut(&event.actor) else { return Some(event) };
        if stranger.events.len() < MAX_HELD_EVENTS {
            stranger.events.push((library.clone(), event));
        }
        None
    }

    pub(super) fn meet_strangers(&self) {
        let (mut questions, mut paths) = (Vec::new(), Vec::new());
        for (actor, stranger) in &mut self.network.borrow_mut().strangers {
            questions.extend(stranger.frames.is_multiple_of(ASKS_EVERY).then_some(*actor));
            paths.extend(stranger.path.clone().map(|path| (*actor, path)));
            stranger.frames = stranger.frames.wrapping_add(1);
        }
        questions.into_iter().for_each(|actor| self.say(SERVER, &Message::WhichNode(actor.to_bits())));
        for (actor, path) in paths {
            if let Some(node) = self.vacant_node(&path) {
                self.befriend(actor, Arrival::Node(node.instance_id()));
            }
        }
    }

    fn befriend(&self, actor: ActorId, arrival: Arrival) {
        let Some(stranger) = self.network.borrow_mut().strangers.remove(&actor) else { return };
        self.admit(actor, arrival);
        let mut notes = self.notes.borrow_mut();
        stranger
            .events
            .into_iter()
            .rev()
            .for_each(|(library, event)| notes.push_front(Note::Event(library, event)));
    }

    /// The runtime tells only its owner of a projectile. Others get what gives no secret and no hidden actor away.
    pub(super) fn share_launch(&self, projectile: ProjectileHandle) {
        let Ok(now) = self.read(|view| Ok(view.now())) else { return };
        let (players, mut stage) = (self.network.borrow().players.clone(), self.stage.borrow_mut());
        let Some(flight) = stage.flights.get_mut(&projectile).filter(|it| it.audience.is_public) else {
            return;
        };
        for peer in players {
            let sees = |actor: ActorId| self.sees(peer, actor);
            if sees(projectile.actor()) && flight.audience.start.is_none_or(sees) {
                let saved = SavedFlight::of(projectile, flight, now);
                // Its own player has it under the same handle, and so shows it once.
                self.say(peer, &Message::Launched(saved.for_onlooker(flight.audience.aim.is_none_or(sees))));
                flight.audience.told.push(peer);
            }
        }
    }

    pub(super) fn share_landing(&self, projectile: ProjectileHandle) {
        let told = self.stage.borrow().flights.get(&projectile).map(|flight| flight.audience.told.clone());
        told.into_iter().flatten().for_each(|peer| self.say(peer, &Message::Landed(projectile.to_bits())));
    }
}
