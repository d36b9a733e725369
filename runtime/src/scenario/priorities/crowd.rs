//! Fighters that are too many for each to look again after every event.
//!
//! One looks when something happens to itself or a cooldown ends, and notices all else at the next poll.

use std::collections::{BTreeMap, BTreeSet};

use super::fighter::{Fighter, Wait};
use crate::scenario::observer::{Moment, next_multiple};
use crate::{ActorId, Micros};

const POLL_INTERVAL: u64 = 100_000;

#[derive(Clone, Default)]
pub(super) struct Crowd {
    /// Each with its timer.
    fighters: BTreeMap<ActorId, (Fighter, Option<Micros>)>,
    timers: BTreeSet<(Micros, ActorId)>,
    /// Those that look in this instant.
    due: BTreeSet<ActorId>,
    /// Those that look at the next poll.
    waiting: BTreeSet<ActorId>,
    /// Set only once something has changed, so that a crowd with nothing to do costs nothing.
    poll: Option<Micros>,
    polled_after: Moment,
}

impl Crowd {
    pub fn add(&mut self, fighter: Fighter) {
        self.due.insert(fighter.actor);
        self.fighters.insert(fighter.actor, (fighter, None));
    }

    pub fn notice(&mut self, actor: ActorId) {
        if self.fighters.contains_key(&actor) {
            self.due.insert(actor);
        }
    }

    pub fn next_due(&self) -> Option<Micros> {
        self.timers.first().map(|(at, _)| *at).into_iter().chain(self.poll).min()
    }

    /// Takes out the next that is to look now. It is to be [put back](Self::put_back) if it lives.
    pub fn take_due(&mut self, now: Micros, moment: Moment, is_anyone_moving: bool) -> Option<Fighter> {
        if self.poll.take_if(|poll| *poll <= now).is_some() {
            self.polled_after = moment;
            self.due.append(&mut self.waiting);
        }
        while let Some(&(at, actor)) = self.timers.first()
            && at <= now
        {
            self.timers.pop_first();
            self.due.insert(actor);
        }
        let Some(actor) = self.due.pop_first() else {
            if !self.waiting.is_empty() && (is_anyone_moving || moment != self.polled_after) {
                self.poll = Some(next_multiple(now, POLL_INTERVAL));
            }
            return None;
        };
        let (fighter, timer) = self.fighters.remove(&actor)?;
        self.waiting.remove(&actor);
        if let Some(at) = timer {
            self.timers.remove(&(at, actor));
        }
        Some(fighter)
    }

    /// For one that found nothing to do.
    pub fn put_back(&mut self, fighter: Fighter, mut wait: Wait, now: Micros) {
        let actor = fighter.actor;
        if wait.on_time {
            wait.wake_by(next_multiple(now, POLL_INTERVAL));
        } else if wait.on_others || wait.on_places {
            self.waiting.insert(actor);
        }
        // A cooldown with no time left must not keep the clock from moving.
        let timer = wait.until.map(|at| at.max(now + Micros::new(1)));
        self.timers.extend(timer.map(|at| (at, actor)));
        self.fighters.insert(actor, (fighter, timer));
    }
}
