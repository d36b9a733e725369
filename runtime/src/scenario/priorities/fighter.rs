//! One actor's look through its priority list.

use std::sync::Arc;

use super::lists::{Aim, Entry, List};
use crate::net::Input;
use crate::scenario::Playback;
use crate::scenario::formulas::Parties;
use crate::scenario::network::On;
use crate::scenario::stage::{Grounded, Staged};
use crate::{AbilityFilter, ActorId, ClockId, Denial, Host, Micros, Payload, Targets};

/// How long an entry rests if it is ready again in the instant of its use, as a free instant ability always is.
const REST: Micros = Micros::new(100_000);

#[derive(Clone)]
pub(super) struct Fighter {
    pub actor: ActorId,
    /// For a member of a pack other than the first, the pack's place in the scenario's list.
    pack: Option<usize>,
    list: List,
    /// By entry: when it was last used, and until when it rests.
    uses: Vec<(Option<Micros>, Micros)>,
}

/// What could make an entry ready, besides an event on its actor.
#[derive(Clone, Copy, Default)]
pub(super) struct Wait {
    /// The first cooldown or rest to end.
    pub until: Option<Micros>,
    /// An event on another actor.
    pub on_others: bool,
    /// Someone's movement.
    pub on_places: bool,
    /// The passing of time, which a `when` reads.
    pub on_time: bool,
}

impl Wait {
    pub fn wake_by(&mut self, at: Micros) {
        self.until = Some(self.until.map_or(at, |until| until.min(at)));
    }

    /// What is left on another clock than the world's is no date. Its end is an event on the actor, which wakes it.
    fn wait_out(&mut self, left: Micros, clock: ClockId, now: Micros) {
        if clock == ClockId::WORLD {
            self.wake_by(now + left);
        }
    }
}

impl Fighter {
    pub fn new(actor: ActorId, pack: Option<usize>, list: &List) -> Self {
        Self { actor, pack, list: Arc::clone(list), uses: vec![(None, Micros::ZERO); list.len()] }
    }
}

impl Playback {
    /// Uses its first entry that is ready, and says whether there was one. If not, it has added to `wait`.
    pub(super) fn take_turn(
        &mut self,
        on: On,
        fighter: &mut Fighter,
        wait: &mut Wait,
        host: &mut dyn Host,
    ) -> bool {
        let now = self.world.now();
        for index in 0..fighter.list.len() {
            // A client looks in every frame, and mostly finds nothing to do.
            self.own_work += if on.is_some() { 1 } else { 4 };
            let (used, rests_until) = fighter.uses[index];
            if rests_until > now {
                wait.wake_by(rests_until);
                continue;
            }
            let entry = &fighter.list[index];
            let Some(targets) = self.ready(on, fighter, entry, wait, host) else { continue };
            if used == Some(now) {
                fighter.uses[index].1 = now + REST;
                wait.wake_by(now + REST);
                continue;
            }
            fighter.uses[index].0 = Some(now);
            self.own_work += 32;
            if let Some(client) = on {
                self.give_input(client, fighter.actor, Input::activate(entry.ability).at(targets), host);
            } else {
                let filter = AbilityFilter::default().ability(entry.ability);
                let _a_denial_is_an_event = self
                    .world
                    .drive(&mut Staged { stage: &mut self.stage, host })
                    .activate_matching(fighter.actor, &filter, &Payload::at(targets));
            }
            return true;
        }
        false
    }

    /// What to aim it at, if it would start.
    fn ready(
        &mut self,
        on: On,
        fighter: &Fighter,
        entry: &Entry,
        wait: &mut Wait,
        host: &mut dyn Host,
    ) -> Option<Targets> {
        if !self.world_on(on).contains(fighter.actor) {
            return None;
        }
        let target = match entry.aim {
            Aim::Nothing => None,
            Aim::Actor(role) if fighter.pack == Some(role) => Some(fighter.actor),
            Aim::Actor(role) => Some(self.actors[role]),
            Aim::NearestEnemy if self.is_cooling(on, fighter.actor, entry, wait) => return None,
            Aim::NearestEnemy => {
                let enemy = self.stage.nearest_enemy(&self.world, fighter.actor);
                wait.on_others |= enemy.is_none();
                Some(enemy?)
            }
        };
        if target.is_some_and(|target| !self.world_on(on).contains(target)) {
            return None;
        }
        let targets: Targets = target.into_iter().collect();
        if !self.may_start(on, fighter.actor, entry, &targets, wait, host) {
            return None;
        }
        let Some(when) = &entry.when else { return Some(targets) };
        let parties = match fighter.pack {
            _ if entry.is_a_templates => Parties::Pair(fighter.actor, target?),
            Some(role) => Parties::Member(role, fighter.actor),
            None => Parties::Named,
        };
        let answer = self.holds(on, parties, when, host);
        wait.on_others = true;
        wait.on_time |= entry.drifts;
        wait.on_places |= answer.reads_places || matches!(entry.aim, Aim::NearestEnemy);
        answer.value.then_some(targets)
    }

    /// A cooldown needs no target, so it spares the search for one.
    fn is_cooling(&self, on: On, actor: ActorId, entry: &Entry, wait: &mut Wait) -> bool {
        let Ok(grants) = self.world_on(on).grants(actor) else { return false };
        grants.filter(|grant| grant.ability() == entry.ability).all(|grant| {
            let Err(Denial::Cooldown { remaining: Some(left), clock, .. }) = grant.check(&Payload::default())
            else {
                return false;
            };
            wait.wait_out(left, clock, self.world.now());
            true
        })
    }

    fn may_start(
        &self,
        on: On,
        actor: ActorId,
        entry: &Entry,
        targets: &Targets,
        wait: &mut Wait,
        host: &mut dyn Host,
    ) -> bool {
        let Ok(grants) = self.world_on(on).grants(actor) else { return false };
        let payload = Payload::at(targets.clone());
        let mut host = Grounded::new(&self.stage, host, self.lag_on(on));
        let mut may_start = false;
        for grant in grants.filter(|grant| grant.ability() == entry.ability) {
            match grant.check_with(&payload, &mut host) {
                Ok(()) => may_start = true,
                // A client may ask for what only the server runs.
                Err(Denial::Role) if on.is_some() => may_start = true,
                Err(Denial::Cooldown { remaining: Some(left), clock, .. }) => {
                    wait.wait_out(left, clock, self.world.now())
                }
                Err(_) => {
                    wait.on_others = true;
                    // Another enemy may become the nearest.
                    wait.on_places |= host.gave_places || matches!(entry.aim, Aim::NearestEnemy);
                }
            }
        }
        may_start
    }
}
