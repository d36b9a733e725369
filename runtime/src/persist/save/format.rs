//! Version 1 of a saved world. These types are permanent: a field may be added with a default, and nothing else.
//!
//! A `Name` is an index into `SavedWorld::names`, an actor is its id's bits, and a time is in microseconds.

use gasworks_schemas::check::SHORTEST_PERIOD;
use gasworks_schemas::sort;
use serde::{Deserialize, Serialize};

use super::ability_format::SavedAbilities;
use super::clock_format::{SavedClocks, stopwatch_of};
use super::world_format::{SavedHeritage, SavedMotion, SavedTies, validate_motion};
use crate::sim::{MAX_WORK_LIMIT, SMALL_CALL};
use crate::state::PeriodTimer;
use crate::{ActorId, Micros};

pub(crate) type Name = u32;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedWorld {
    /// The fingerprint of the library that it was played with.
    pub library: u32,
    pub names: Vec<String>,
    pub seed: u64,
    pub now: u64,
    pub events: u64,
    pub spawned: u32,
    /// In the order of their slots, which skip the vacant ones.
    pub actors: Vec<SavedActor>,
    /// The slots of the despawned actors.
    pub free: Vec<u32>,
    /// The slots that hold nothing, in order. `None` from a runtime that never freed an actor.
    #[serde(default)]
    pub vacant: Option<Vec<u32>>,
    /// Only if the game has changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work_limit: Option<u32>,
    /// The actors that the game has given a number other than 0, each with its number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub user_data: Vec<(u64, u64)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedActor {
    pub serial: u32,
    pub despawned_at: Option<u64>,
    pub dice: u64,
    pub counter: u64,
    pub sets: Vec<Name>,
    /// Base, current, then min, max and the floor of base, which are infinite where there is none.
    pub attributes: Vec<(Name, [f64; 5])>,
    pub loose_tags: Vec<(Name, u32)>,
    pub effects: Vec<SavedEffect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub abilities: Option<SavedAbilities>,
    /// Only if it still matters, or content has spawned the actor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ties: Option<SavedTies>,
    #[serde(default, skip_serializing_if = "SavedClocks::is_empty")]
    pub clocks: SavedClocks,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedEffect {
    pub effect: Name,
    pub serial: u64,
    pub stamp: u64,
    pub landed_at: u64,
    pub joined_at: u64,
    pub cause: u64,
    pub stacks: u32,
    pub on: bool,
    pub duration: Option<u64>,
    pub ends: Vec<(u64, u32)>,
    /// Start, period in seconds, and the number of the next tick.
    pub rhythm: Option<(u64, f64, u64)>,
    /// Each by the text of the formula that it is a part of.
    pub samples: Vec<(Name, f64)>,
    /// In its exclusive group, with whether only that inhibits it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<(f64, bool)>,
    /// Reactions by their places, and when each may run again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resting: Vec<(u32, u64)>,
    /// As a cooldown's effect, if it has been sped up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// Stacks past its limit, if an ability has lent it any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spare_stacks: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion: Option<SavedMotion>,
    /// The effects that it has lent stacks to, each with how many.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lent: Vec<([u64; 2], u32)>,
    #[serde(flatten)]
    pub spec: SavedSpec,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedSpec {
    pub source: u64,
    pub level: f64,
    /// The spec's own stacks, and its overrides of duration and period in seconds.
    pub asked: (u32, Option<f64>, Option<f64>),
    pub response: bool,
    pub callers: Vec<(Name, f64)>,
    /// Each by the text of its read.
    pub snapshots: Vec<(Name, f64)>,
    pub tags: Vec<Name>,
    pub grants: Vec<Name>,
    pub context: Option<SavedContext>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vars: Vec<(Name, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heritage: Option<SavedHeritage>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedContext {
    pub fields: Vec<(Name, f64)>,
    pub instigator: Option<u64>,
    pub causer: Option<u64>,
    pub source_object: Option<u64>,
    pub actors: Vec<u64>,
    pub hit: Option<([f64; 3], [f64; 3], u32)>,
    pub origin: Option<[f64; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ability: Option<Name>,
}

/// Counters stay far below this in play, so that going on counting cannot overflow.
pub(super) const MAX_COUNT: u64 = 1 << 62;

pub(super) fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl SavedWorld {
    /// Each actor with its slot.
    pub fn slots(&self) -> impl Iterator<Item = (u32, &SavedActor)> {
        let vacant = self.vacant.as_deref().unwrap_or_default();
        (0..).filter(|slot| vacant.binary_search(slot).is_err()).zip(&self.actors)
    }

    /// The checksum catches accidents. This catches what would break the runtime's invariants all the same.
    pub fn validate(&self) -> Result<(), &'static str> {
        require(self.now <= Micros::END_OF_TIME.get() && self.events < MAX_COUNT, "its clock is impossible")?;
        let limits = SMALL_CALL..=MAX_WORK_LIMIT;
        require(self.work_limit.is_none_or(|limit| limits.contains(&limit)), "its work limit is impossible")?;
        let mut free = self.free.clone();
        sort::sort_by_key(&mut free, |slot| *slot);
        let vacant = self.vacant.as_deref().unwrap_or_default();
        let is_inside = |slot: &u32| (*slot as usize) < self.actors.len() + vacant.len();
        require(
            vacant.is_sorted_by(|a, b| a < b) && vacant.last().is_none_or(is_inside),
            "its list of vacant places is wrong",
        )?;
        let despawned = self.slots().filter(|(_, actor)| actor.despawned_at.is_some()).map(|(slot, _)| slot);
        require(despawned.eq(free), "its list of free places is wrong")?;
        // Both lists are in the order of slots.
        let mut ids = self.slots().map(|(slot, actor)| ActorId::new(actor.serial, slot).to_bits());
        require(
            self.user_data.iter().all(|(owner, _)| ids.any(|id| id == *owner)),
            "it has user data for an actor that it lacks",
        )?;
        self.actors.iter().try_for_each(|actor| actor.validate(self.spawned, self.now))
    }
}

impl SavedActor {
    pub fn validate(&self, spawned: u32, now: u64) -> Result<(), &'static str> {
        // Serial 0 is nobody's, and marks a client's empty slots in a save without `vacant`.
        let is_numbered = self.serial <= spawned && (self.serial > 0 || self.despawned_at.is_some());
        require(is_numbered && self.counter < MAX_COUNT, "an actor's number is impossible")?;
        let is_sound = |&[base, current, min, max, floor]: &[f64; 5]| {
            base.is_finite()
                && current.is_finite()
                && floor <= min
                && min < f64::INFINITY
                && max > f64::NEG_INFINITY
        };
        require(
            self.attributes.iter().all(|(_, values)| is_sound(values)),
            "an attribute is not a finite number",
        )?;
        require(self.effects.is_sorted_by(|a, b| a.serial < b.serial), "effects are out of order")?;
        let is_known = |source: u64| ActorId::from_bits(source).serial() <= spawned;
        require(
            self.effects.iter().all(|effect| is_known(effect.spec.source)),
            "an effect's source is impossible",
        )?;
        self.ties.iter().try_for_each(SavedTies::validate)?;
        let maker = self.ties.as_ref().and_then(|ties| ties.making.as_ref()).map(|making| making.maker);
        require(maker.is_none_or(is_known), "an actor's maker is impossible")?;
        self.clocks.validate()?;
        self.effects.iter().try_for_each(|effect| {
            let has_own_time = stopwatch_of(&self.clocks.effects, effect.serial).is_some();
            effect.validate(self.counter, if has_own_time || self.despawned_at.is_some() { 0 } else { now })
        })?;
        self.abilities.iter().try_for_each(|abilities| abilities.validate(now, &self.clocks))
    }
}

impl SavedEffect {
    pub fn period_timer(&self) -> Option<PeriodTimer> {
        self.rhythm.map(|(start, period, tick)| PeriodTimer::new(Micros::new(start), period).at_tick(tick))
    }

    fn validate(&self, counter: u64, earliest: u64) -> Result<(), &'static str> {
        require(self.serial <= counter && self.stacks > 0, "an effect's number is impossible")?;
        self.spec.validate()?;
        self.motion.iter().try_for_each(validate_motion)?;
        require(self.rank.is_none_or(|(rank, _)| rank.is_finite()), "a number is not finite")?;
        require(self.speed.is_none_or(|speed| speed.is_finite() && speed > 0.0), "a speed is impossible")?;
        let is_sound = |timer: PeriodTimer| {
            timer.period >= SHORTEST_PERIOD && timer.tick < MAX_COUNT && timer.next_tick().get() >= earliest
        };
        require(self.period_timer().is_none_or(is_sound), "an effect's rhythm is impossible")
    }
}

impl SavedSpec {
    pub fn validate(&self) -> Result<(), &'static str> {
        let (stacks, duration, period) = self.asked;
        require(stacks > 0, "an effect's number is impossible")?;
        self.heritage.iter().try_for_each(SavedHeritage::validate)?;
        let fields = self.context.iter().flat_map(|context| &context.fields);
        let numbers = self.callers.iter().chain(&self.vars).chain(fields).map(|(_, value)| *value);
        require(
            numbers.chain([self.level]).chain(duration).chain(period).all(f64::is_finite),
            "a number is not finite",
        )
    }
}
