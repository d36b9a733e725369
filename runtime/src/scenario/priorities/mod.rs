//! Actors that use the first of their abilities that is ready.
//!
//! They look only after a change or at a time that they chose themselves, so frames never show in the result.

mod crowd;
mod fighter;
mod lists;

use super::Playback;
use super::cast::Member;
use super::network::On;
use super::observer::{Moment, POLL_INTERVAL, next_multiple};
use crate::{ActorId, Event, EventKind, Host, Micros};
use crowd::Crowd;
use fighter::{Fighter, Wait};

pub(super) use lists::Lists;

/// Of spawns and members of packs. Any more join the crowd.
const MAX_UNNAMED_WATCHERS: usize = 16;

/// The fighters that are played on one machine.
#[derive(Clone, Default)]
pub(super) struct Chooser {
    /// Those that look again after every change, in the order of spawning.
    watchers: Vec<Fighter>,
    /// Those among them that the scenario does not name.
    unnamed: Vec<ActorId>,
    /// How things stood when none of them was ready.
    idle_after: Option<Moment>,
    /// Whether movement could make one of them ready.
    minds_places: bool,
    /// When one of them may become ready with no change to say so.
    wake: Option<Micros>,
    crowd: Crowd,
    /// Whether the crowd has begun to act in this instant. It finishes before the watchers look again.
    is_crowds_turn: bool,
}

impl Chooser {
    /// Has it look again, though no event says that anything has changed.
    pub fn invalidate(&mut self) {
        self.idle_after = None;
    }

    pub fn is_empty(&self) -> bool {
        self.watchers.is_empty()
    }

    pub fn next_due(&self) -> Option<Micros> {
        self.wake.into_iter().chain(self.crowd.next_due()).min()
    }

    pub fn is_due(&self, now: Micros) -> bool {
        self.wake.is_some_and(|wake| wake <= now)
    }

    fn watch(&mut self, fighter: Fighter) {
        let place = self.watchers.partition_point(|other| other.actor < fighter.actor);
        self.watchers.insert(place, fighter);
    }
}

impl Playback {
    /// Only the first of a pack can be a client's.
    pub(super) fn enlist_member(&mut self, actor: ActorId, member: &Member) {
        let list = &self.script.priorities.by_role[member.role];
        if list.is_empty() {
            return;
        }
        if member.rank == 0 {
            let fighter = Fighter::new(actor, None, list);
            self.chooser_on(self.script.owners[member.role]).watch(fighter);
        } else {
            self.enlist_unnamed(Fighter::new(actor, Some(member.role), list));
        }
    }

    fn enlist_unnamed(&mut self, fighter: Fighter) {
        if self.chooser.unnamed.len() < MAX_UNNAMED_WATCHERS {
            self.chooser.unnamed.push(fighter.actor);
            self.chooser.watch(fighter);
        } else {
            self.chooser.crowd.add(fighter);
            self.follow_every_actor();
        }
    }

    /// Takes in one of the server's events.
    pub(super) fn alert_fighters(&mut self, event: &Event) {
        let chooser = &mut self.chooser;
        chooser.crowd.notice(event.actor);
        match event.kind {
            EventKind::Spawned => {
                let template = self.world.spawned_from(event.actor);
                if let Some(list) = template.and_then(|own| self.script.priorities.by_template.get(&own)) {
                    self.enlist_unnamed(Fighter::new(event.actor, None, list));
                }
            }
            EventKind::Despawned if chooser.unnamed.contains(&event.actor) => {
                chooser.unnamed.retain(|actor| *actor != event.actor);
                chooser.watchers.retain(|fighter| fighter.actor != event.actor);
            }
            _ => {}
        }
    }

    /// Uses the first entry that is ready, among those of the actors that are played there. Says whether there was one.
    pub(super) fn use_a_priority(&mut self, on: On, host: &mut dyn Host) -> bool {
        if on.is_some() {
            return self.let_watchers_choose(on, host);
        }
        (self.chooser.is_crowds_turn && self.let_crowd_choose(host))
            || self.let_watchers_choose(None, host)
            || self.let_crowd_choose(host)
    }

    fn let_watchers_choose(&mut self, on: On, host: &mut dyn Host) -> bool {
        let now = self.world.now();
        let moment = self.moment_on(on);
        let chooser = self.chooser_on(on);
        if chooser.idle_after.is_some_and(|idle| moment.is_like(idle, chooser.minds_places))
            && !chooser.is_due(now)
        {
            return false;
        }
        chooser.idle_after = None;
        let mut watchers = std::mem::take(&mut chooser.watchers);
        let mut wait = Wait::default();
        let has_acted = watchers.iter_mut().any(|fighter| self.take_turn(on, fighter, &mut wait, host));
        if wait.on_time || (wait.on_places && self.stage.is_anyone_moving()) {
            wait.wake_by(next_multiple(now, POLL_INTERVAL));
        }
        let chooser = self.chooser_on(on);
        chooser.watchers = watchers;
        chooser.wake = wait.until;
        chooser.minds_places = wait.on_places;
        chooser.idle_after = if has_acted { None } else { Some(moment) };
        has_acted
    }

    fn let_crowd_choose(&mut self, host: &mut dyn Host) -> bool {
        let now = self.world.now();
        let moment = self.moment_on(None);
        while let Some(mut fighter) = self.chooser.crowd.take_due(now, moment, self.stage.is_anyone_moving())
        {
            let mut wait = Wait::default();
            if self.take_turn(None, &mut fighter, &mut wait, host) {
                self.chooser.crowd.add(fighter);
                self.chooser.is_crowds_turn = true;
                return true;
            }
            if self.world.contains(fighter.actor) {
                self.chooser.crowd.put_back(fighter, wait, now);
            }
        }
        self.chooser.is_crowds_turn = false;
        false
    }

    fn chooser_on(&mut self, on: On) -> &mut Chooser {
        match self.session.as_mut().zip(on) {
            Some((session, client)) => &mut session.seats[client].chooser,
            None => &mut self.chooser,
        }
    }
}
