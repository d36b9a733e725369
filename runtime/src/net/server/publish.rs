//! From what has happened in the world to each client's update.

use std::collections::BTreeSet;

use gasworks_schemas::assets::Replication;

use super::replica::Replica;
use super::session::Source;
use super::sharing::sees_effects;
use super::{ClientId, Server};
use crate::library::secrets::Viewer;
use crate::net::state::{Access, Standing, dissect};
use crate::net::update::{Record, SentCue};
use crate::net::wire::Wire;
use crate::net::{TIMEOUT, redact};
use crate::{ActorId, Event, EventKind, Library, View, World};

impl Server {
    /// Has the world note what changes in it. One that does not is new, restored or has had its library swapped, so
    /// nothing that clients have of it holds. Says whether it was such a one.
    pub(super) fn attach(&mut self, world: &mut World) -> bool {
        if !world.start_journal() {
            return false;
        }
        if self.version > 0 {
            let clients: Vec<ClientId> = self.sessions.keys().copied().collect();
            for client in clients {
                self.disconnect(client);
            }
        }
        self.sharing.changed.extend(std::mem::take(&mut self.replicas).into_keys().chain(world.actors()));
        self.aims.start_afresh(world.library());
        self.next_update = world.now();
        true
    }

    pub(super) fn publish(&mut self, world: &mut World) {
        self.version += 1;
        let mut touched: BTreeSet<ActorId> = world.take_touched().into_iter().collect();
        let events = world.take_net_events();
        touched.extend(&self.sharing.changed);
        self.sharing.follow_holders(&touched, world);
        self.sharing.sweep(world);
        self.distribute(&events, world.library());
        let mut changed = std::mem::take(&mut self.sharing.changed);
        touched.extend(&changed);
        for actor in touched {
            if self.refresh(actor, world) {
                changed.insert(actor);
            }
        }

        let source =
            Source { world, sharing: &self.sharing, replicas: &self.replicas, version: self.version };
        let mut outcomes = Vec::new();
        for (client, session) in &mut self.sessions {
            session.pending.extend(&changed);
            if session.is_new() {
                session.pending.extend(self.replicas.keys());
            }
            let is_heard = world.now() < session.heard_at + TIMEOUT;
            let packets = if is_heard { session.update(*client, &source).ok() } else { None };
            outcomes.push((*client, packets));
        }
        for (client, packets) in outcomes {
            match packets {
                Some(packets) => {
                    for packet in packets {
                        self.send(client, packet);
                    }
                }
                None => self.disconnect(client),
            }
        }
    }

    /// Says whether anything of it has changed.
    fn refresh(&mut self, id: ActorId, world: &View) -> bool {
        let Some(actor) = world.actors.get(id) else {
            self.sharing.forget(id);
            return self.replicas.remove(&id).is_some();
        };
        let owner = self.sharing.owner(id);
        let extent = (owner.is_some(), sees_effects(self.sharing.replication(id, world), owner.is_some()));
        let standing = |other| match owner {
            _ if self.sharing.owner(other) == owner => Standing::Owned,
            Some(owner) if self.sharing.is_relevant(owner, other) => Standing::Seen,
            _ => Standing::Hidden,
        };
        let fields = dissect(actor, world.library(), extent, standing);
        self.replicas.entry(id).or_default().refresh(fields, self.version)
    }

    /// Gives each client that was there for them the records of what it may see.
    fn distribute(&mut self, events: &[Event], library: &Library) {
        let is_local = |cue| library.cue(cue).is_ok_and(|cue| cue.is_local());
        let mut cues = SentCue::among(events, library).peekable();
        for (index, event) in events.iter().enumerate() {
            let (record, is_for_owner) = match event.kind {
                _ if let Some((_, mut cue)) = cues.next_if(|(own, _)| *own == index) => {
                    let had_cues = !cue.played.is_empty();
                    cue.played.retain(|(played, _)| !is_local(*played));
                    cue.is_local = had_cues && cue.played.is_empty();
                    let is_for_owner = cue.is_local;
                    (Record::Cue(Box::new(cue)), is_for_owner)
                }
                EventKind::CueDestroyed { cue } if !is_local(cue) => {
                    (Record::CueDestroyed(event.actor, cue), false)
                }
                EventKind::Ended { handle, cancelled: true, .. } => {
                    (Record::Cancelled(event.actor, handle.serial), true)
                }
                _ => continue,
            };
            let hears = |client: ClientId| {
                if is_for_owner {
                    self.sharing.owner(event.actor) == Some(client)
                } else {
                    self.sharing.is_relevant(client, event.actor)
                }
            };
            let hearers =
                self.sessions.iter_mut().filter(|(client, session)| !session.is_new() && hears(**client));
            for (client, session) in hearers {
                let mut record = record.clone();
                if let Record::Cue(cue) = &mut record {
                    let owns = |actor| self.sharing.owner(actor) == Some(*client);
                    let viewer = Viewer { owns_source: owns(cue.source), owns_target: owns(cue.actor) };
                    redact::cue(cue, library, viewer);
                }
                session.record(record);
            }
        }
    }

    /// The bytes that it would take to send an observer every actor whole, for a benchmark to compare with.
    #[doc(hidden)]
    pub fn full_state_size(world: &World, replication: Replication) -> usize {
        let access = Access { is_owner: false, sees_effects: sees_effects(replication, false) };
        let size = |id: ActorId| {
            let mut replica = Replica::default();
            replica.refresh(
                dissect(world.actors.get(id)?, world.library(), (false, access.sees_effects), |_| {
                    Standing::Hidden
                }),
                1,
            );
            Some((id, replica.delta(access, None, world.library())).encoded().len())
        };
        world.actors().filter_map(size).sum()
    }
}
