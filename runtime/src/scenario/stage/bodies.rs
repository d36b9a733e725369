//! All the bodies on the stage, filed by team and place.
//!
//! A change is only noted when it happens. The bodies that it concerns are planned again once the world has settled.

use std::collections::BTreeSet;

use gasworks_schemas::assets::Movement;
use rustc_hash::FxHashMap;

use super::Stage;
use super::body::{Body, Plan};
use super::grid::Patch;
use super::leg::NEVER;
use super::plane::Point;
use super::teams::{Team, TeamGrids};
use super::walls::Walls;
use crate::eval::ask;
use crate::{ActorId, Micros, View};

#[derive(Clone, Debug)]
pub(super) struct Filed {
    pub body: Body,
    pub team: Team,
    /// Counts its legs, so that a contact that was foreseen for an earlier one is known.
    pub version: u64,
    /// Until when its patch covers it.
    pub horizon: Micros,
    is_targetable: bool,
    /// `None` unless it is targetable.
    pub patch: Option<Patch>,
}

/// An item is never found or hit, even if the scenario gave it a position.
pub(super) fn can_be_found(world: &View, actor: ActorId) -> bool {
    world.is_targetable(actor) && world.holder(actor).is_none()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bodies {
    /// With those that are despawned, where they last stood.
    all: FxHashMap<ActorId, Filed>,
    /// Those that are targetable.
    teams: TeamGrids<ActorId>,
    /// The horizons of those that move.
    timers: BTreeSet<(Micros, ActorId)>,
    /// Those whose life, team or speed may have changed.
    noticed: BTreeSet<ActorId>,
    unplanned: BTreeSet<ActorId>,
    /// Those that projectiles have to look at again.
    refiled: Vec<ActorId>,
    /// Those whose motion a wall has stopped, until the world is told.
    blocked: BTreeSet<ActorId>,
    /// How many there were after the last sweep.
    swept: usize,
    /// Counts the changes to places and facings, other than going on along a leg.
    changes: u64,
    /// The world's count of changes of team, as of the last refresh.
    team_changes: u64,
    /// The enemy that was nearest to a team at a spot, as of `nearest_at`. A crowd that was summoned there asks once.
    nearest: FxHashMap<(u64, [u64; 2]), ActorId>,
    nearest_at: Micros,
}

impl Bodies {
    pub fn filed(&self, actor: ActorId) -> Option<&Filed> {
        self.all.get(&actor)
    }

    pub fn get(&self, actor: ActorId) -> Option<&Body> {
        Some(&self.all.get(&actor)?.body)
    }

    /// `None` if any actor may have changed its team since it was filed.
    pub fn sure_team(&self, world: &View, actor: ActorId) -> Team {
        self.filed(actor)?.team.filter(|_| world.team_changes == self.team_changes)
    }

    pub fn changes(&self) -> u64 {
        self.changes
    }

    pub fn next_due(&self) -> Option<Micros> {
        self.timers.first().map(|(at, _)| *at)
    }

    pub fn add(&mut self, actor: ActorId, body: Body, is_targetable: bool, now: Micros) {
        self.all.insert(
            actor,
            Filed { body, team: None, version: 0, horizon: NEVER, is_targetable, patch: None },
        );
        self.changes += 1;
        self.noticed.insert(actor);
        self.file(actor, now);
    }

    /// Drops the spawns that the world has forgotten, now and then.
    pub fn sweep(&mut self, world: &View, is_spawn: impl Fn(ActorId) -> bool) {
        if self.all.len() > 2 * self.swept + 64 {
            self.all.retain(|actor, _| world.if_known(*actor).is_some() || !is_spawn(*actor));
            self.swept = self.all.len();
        }
    }

    pub fn notice(&mut self, actor: ActorId) {
        self.noticed.insert(actor);
    }

    /// For a change to what moves a body.
    pub fn disturb(&mut self, actor: ActorId) -> Option<&mut Body> {
        let filed = self.all.get_mut(&actor)?;
        self.noticed.insert(actor);
        self.unplanned.insert(actor);
        Some(&mut filed.body)
    }

    /// It can be found there at once.
    pub fn put(&mut self, actor: ActorId, at: Point, now: Micros) {
        self.change_leg(actor, now, |body| body.put(at, now));
        self.disturb(actor);
    }

    pub fn turn(&mut self, actor: ActorId, to: Point, now: Micros) {
        if let Some(filed) = self.all.get_mut(&actor) {
            filed.body.turn_to(to, now);
            self.changes += 1;
        }
    }

    fn change_leg<T>(
        &mut self,
        actor: ActorId,
        now: Micros,
        change: impl FnOnce(&mut Body) -> T,
    ) -> Option<T> {
        let filed = self.all.get_mut(&actor)?;
        let result = change(&mut filed.body);
        filed.version += 1;
        self.changes += 1;
        self.blocked.remove(&actor);
        self.file(actor, now);
        Some(result)
    }

    /// Files it for the next stretch of its leg.
    fn file(&mut self, actor: ActorId, now: Micros) {
        let Some(filed) = self.all.get_mut(&actor) else { return };
        self.timers.remove(&(filed.horizon, actor));
        filed.horizon = filed.body.leg().horizon(now);
        if filed.horizon != NEVER {
            self.timers.insert((filed.horizon, actor));
        }
        let patch = filed.is_targetable.then(|| filed.body.leg().patch(now, filed.horizon, 0.0));
        let team = filed.team;
        self.shelve(actor, team, patch);
    }

    fn shelve(&mut self, actor: ActorId, team: Team, patch: Option<Patch>) {
        let Some(filed) = self.all.get_mut(&actor) else { return };
        if !self.nearest.is_empty() {
            self.nearest = FxHashMap::default();
        }
        if patch.is_some() {
            self.refiled.push(actor);
        }
        self.teams.refile(actor, filed.patch.map(|old| (filed.team, old)), patch.map(|new| (team, new)));
        filed.team = team;
        filed.patch = patch;
    }

    /// Catches up with the actors that were noticed. Gives those that have changed teams.
    pub fn refresh(&mut self, world: &View, work: &mut u64) -> Vec<ActorId> {
        let mut turncoats = Vec::new();
        self.team_changes = world.team_changes;
        while let Some(actor) = self.noticed.pop_first() {
            let Some(filed) = self.all.get_mut(&actor) else { continue };
            if !world.contains(actor) {
                self.retire(actor, world.now());
                continue;
            }
            if filed.body.walks() {
                *work += 1;
                let speed = world.speed(actor).unwrap_or(Stage::DEFAULT_SPEED);
                if std::mem::replace(&mut filed.body.speed, speed) != speed {
                    self.unplanned.insert(actor);
                }
            }
            let team = ask(world, |evaluator| evaluator.team_of(actor)).map(|team| (team + 0.0).to_bits());
            if team != filed.team {
                let patch = filed.patch;
                self.shelve(actor, team, patch);
                turncoats.push(actor);
            }
        }
        turncoats
    }

    /// A despawned actor stays where it last stood.
    fn retire(&mut self, actor: ActorId, now: Micros) {
        if let Some(filed) = self.all.get_mut(&actor) {
            filed.is_targetable = false;
        }
        self.unplanned.remove(&actor);
        self.change_leg(actor, now, |body| {
            body.errand = None;
            body.motion = None;
            body.moves = Movement::Stand;
            body.put(body.position(now), now);
        });
    }

    pub fn unplanned(&self) -> impl Iterator<Item = ActorId> {
        self.unplanned.iter().copied()
    }

    /// Starts its next leg, after `prepare` has said what it wants.
    pub fn plan(&mut self, actor: ActorId, walls: &Walls, now: Micros, prepare: impl FnOnce(&mut Body)) {
        self.unplanned.remove(&actor);
        let plan = self.change_leg(actor, now, |body| {
            prepare(body);
            body.plan(walls, now)
        });
        if plan == Some(Plan::Blocked) {
            self.blocked.insert(actor);
        }
    }

    /// Plans those that were disturbed or have come to the end of a leg, and files those that have come to their horizon.
    pub fn advance(&mut self, walls: &Walls, now: Micros, work: &mut u64) {
        while let Some(&(at, actor)) = self.timers.first()
            && at <= now
        {
            self.timers.pop_first();
            *work += 2;
            if self.get(actor).is_some_and(|body| body.leg().until <= now) {
                self.unplanned.insert(actor);
            } else {
                self.file(actor, now);
            }
        }
        while let Some(actor) = self.unplanned.pop_first() {
            *work += 4 + walls.work();
            self.plan(actor, walls, now, |_| {});
        }
    }

    pub fn take_refiled(&mut self) -> Vec<ActorId> {
        std::mem::take(&mut self.refiled)
    }

    pub fn take_blocked(&mut self) -> Option<ActorId> {
        self.blocked.pop_first()
    }

    /// The targetable bodies that may be in a patch, other than those of the `spared` team.
    pub fn within(&self, patch: Patch, spared: Team, work: &mut u64) -> Vec<ActorId> {
        self.teams.within(patch, spared, work)
    }

    /// By the project's `distance` from a point. Among equals, the first that spawned.
    pub fn nearest_enemy(
        &mut self,
        world: &View,
        actor: ActorId,
        from: Point,
        work: &mut u64,
    ) -> Option<ActorId> {
        if std::mem::replace(&mut self.nearest_at, world.now()) != world.now() && !self.timers.is_empty() {
            self.nearest = FxHashMap::default();
        }
        let team = self.filed(actor).and_then(|filed| filed.team);
        let asker = team.map(|team| (team, [from.0, from.1].map(f64::to_bits)));
        if let Some(known) =
            asker.and_then(|asker| self.nearest.get(&asker)).filter(|known| can_be_found(world, **known))
        {
            return Some(*known);
        }
        let metric = world.library().shared().distance;
        let place = |other: ActorId| {
            if other != actor && can_be_found(world, other) {
                Some(self.get(other)?.position(world.now()))
            } else {
                None
            }
        };
        let nearest = self
            .teams
            .against(team)
            .filter_map(|grid| grid.nearest(from, metric, place, work))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (_, enemy) = nearest?;
        self.nearest.extend(asker.map(|asker| (asker, enemy)));
        Some(enemy)
    }
}
