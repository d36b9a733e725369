//! All the projectiles on the stage, and what each meets next.
//!
//! Projectiles and bodies are filed by the patch that they cover until their horizons. Whichever of two is filed later
//! finds the other, so no contact is missed, and nothing is held against everything.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;

use super::Call;
use super::bodies::{Bodies, Filed, can_be_found};
use super::flight::{Flight, Progress};
use super::teams::TeamGrids;
use super::walls::Walls;
use crate::{ActorId, Micros, ProjectileHandle, ProjectileInfo, View};

/// Among those of one instant, the oldest flight and then the first actor come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Contact {
    at: Micros,
    flight: u64,
    actor: ActorId,
    /// Of the flight and of the body. If either has changed, it will not happen.
    versions: (u64, u64),
}

/// Flights are named by their numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct Flights {
    all: Vec<Flight>,
    indices: FxHashMap<u64, usize>,
    numbers: BTreeMap<ProjectileHandle, u64>,
    launched: u64,
    /// Each under the team that it spares.
    grid: TeamGrids<u64>,
    timers: BTreeSet<(Micros, u64)>,
    contacts: BinaryHeap<Reverse<Contact>>,
    /// Those that end in this instant, once its contacts are done.
    ending: BTreeSet<u64>,
}

impl Flights {
    pub fn all(&self) -> &[Flight] {
        &self.all
    }

    pub fn of(&self, projectile: ProjectileHandle) -> Option<&Flight> {
        self.get(*self.numbers.get(&projectile)?)
    }

    fn get(&self, number: u64) -> Option<&Flight> {
        Some(&self.all[*self.indices.get(&number)?])
    }

    pub fn next_due(&self) -> Option<Micros> {
        let timer = self.timers.first().map(|(at, _)| *at);
        timer.into_iter().chain(self.contacts.peek().map(|next| next.0.at)).min()
    }

    pub fn launch(&mut self, world: &View, info: &ProjectileInfo<'_>, walls: &Walls) {
        self.launched += 1;
        let flight = Flight::new(world, info, self.launched, walls);
        self.indices.insert(flight.number, self.all.len());
        self.numbers.insert(flight.projectile(), flight.number);
        self.timers.insert((flight.due, flight.number));
        self.all.push(flight);
    }

    /// Forgets a projectile if the world has ended it.
    pub fn drop_if_gone(&mut self, world: &View, projectile: ProjectileHandle) {
        if world.in_flight(projectile).is_none()
            && let Some(number) = self.numbers.get(&projectile)
        {
            self.remove(*number);
        }
    }

    fn remove(&mut self, number: u64) {
        let Some(index) = self.indices.remove(&number) else { return };
        let flight = self.all.swap_remove(index);
        if let Some(moved) = self.all.get(index) {
            self.indices.insert(moved.number, index);
        }
        self.numbers.remove(&flight.projectile());
        self.timers.remove(&(flight.due, number));
        self.grid.refile(number, flight.shelf, None);
    }

    /// Has an actor's projectiles look again, as they may now hit those whom they spared.
    pub fn change_sides(&mut self, world: &View, owner: ActorId) {
        for info in world.projectiles(owner) {
            let index = self.numbers.get(&info.handle()).and_then(|number| self.indices.get(number));
            if let Some(flight) = index.map(|index| &mut self.all[*index]) {
                self.timers.remove(&(flight.due, flight.number));
                flight.due = world.now();
                self.timers.insert((flight.due, flight.number));
            }
        }
    }

    /// Foresees the contacts of the bodies and the flights that have been filed anew.
    pub fn advance(&mut self, world: &View, bodies: &mut Bodies, walls: &Walls, work: &mut u64) {
        let now = world.now();
        for actor in bodies.take_refiled() {
            let Some(&Filed { team, patch: Some(patch), .. }) = bodies.filed(actor) else { continue };
            for number in self.grid.within(patch, team, work) {
                self.foresee(number, actor, bodies, now);
            }
        }
        while let Some(&(at, number)) = self.timers.first()
            && at <= now
        {
            self.timers.pop_first();
            *work += 4 + walls.work();
            let Some(flight) = self.indices.get(&number).map(|index| &mut self.all[*index]) else { continue };
            match flight.advance(world, bodies, walls) {
                Progress::Gone => self.remove(number),
                Progress::Ends => _ = self.ending.insert(number),
                Progress::Waits => _ = self.timers.insert((flight.due, number)),
                Progress::Flies => self.look_ahead(number, bodies, now, work),
            }
        }
    }

    fn look_ahead(&mut self, number: u64, bodies: &Bodies, now: Micros, work: &mut u64) {
        let Some(flight) = self.indices.get(&number).map(|index| &mut self.all[*index]) else { return };
        self.timers.insert((flight.due, number));
        let patch = flight.sweep(now);
        let old = flight.shelf.replace((flight.spared, patch));
        self.grid.refile(number, old, flight.shelf);
        let near = match flight.follows() {
            Some(aim) => vec![aim],
            None => bodies.within(patch, flight.spared, work),
        };
        for actor in near {
            self.foresee(number, actor, bodies, now);
        }
    }

    fn foresee(&mut self, number: u64, actor: ActorId, bodies: &Bodies, now: Micros) {
        let Some((flight, filed)) = self.get(number).zip(bodies.filed(actor)) else { return };
        if let Some(at) = flight.contact(actor, filed, now) {
            let versions = (flight.version, filed.version);
            self.contacts.push(Reverse(Contact { at, flight: number, actor, versions }));
        }
    }

    /// The next hit of this instant, and after those the next end.
    pub fn next_call(
        &mut self,
        world: &View,
        bodies: &Bodies,
        walls: &Walls,
        work: &mut u64,
    ) -> Option<Call> {
        let now = world.now();
        while let Some(&Reverse(contact)) = self.contacts.peek()
            && contact.at <= now
        {
            self.contacts.pop();
            *work += 1;
            let Some((index, filed)) = self.indices.get(&contact.flight).zip(bodies.filed(contact.actor))
            else {
                continue;
            };
            let flight = &mut self.all[*index];
            // A body that stands against a wall reaches through it, but is not hit from the other side.
            if contact.versions == (flight.version, filed.version)
                && can_be_found(world, contact.actor)
                && !walls.separate(flight.position(now), filed.body.position(now))
                && let Some(hit) = flight.touch(contact.actor, now)
            {
                return Some(Call::Hit(flight.projectile(), contact.actor, hit));
            }
        }
        while let Some(number) = self.ending.pop_first() {
            if let Some(flight) = self.get(number) {
                return Some(Call::End(flight.projectile()));
            }
        }
        None
    }
}
