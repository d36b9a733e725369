//! All that an actor keeps for its abilities. It is plain data: a running ability is values and waits.

use super::Course;
use super::Stopwatch;
use crate::ClockId;
use crate::library::{FlightRules, LaunchFilter};
use gasworks_schemas::assets::Revocation;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

use super::by_serial::{BySerial, Numbered};
use crate::base::{Pooled, Reusable, Stocked, stock, stock_list};
use crate::library::{Mark, MontageDef};
use crate::{
    AbilityId, ActorId, EffectHandle, EventId, Micros, MontageId, NetRole, Payload, PinValue, Spec, TagId,
    Targets,
};

/// An ability with its item. Grants that agree in both share their cooldown, their variables and their one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub ability: AbilityId,
    pub item: Option<ActorId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Granted {
    pub serial: u64,
    pub slot: Slot,
    pub level: f64,
    pub input: Option<TagId>,
    /// The serial of the active effect that it comes from, and what happens when that goes.
    pub by_effect: Option<(u64, Revocation)>,
    /// It cannot start, and goes with its last instance.
    pub is_leaving: bool,
    /// The owner's count of the ability's clock, as its button went down.
    pub pressed_at: Option<Micros>,
    /// The places of the tag triggers whose tag the owner held when last looked at.
    pub tripped: SmallVec<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Running,
    /// Its montages are leaving by `cancelled`.
    Cancelling,
    /// Its `ended` entry is running.
    Ending,
}

/// Something that an instance has given an actor, and takes back as it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ScopedGrant {
    Stacks(EffectHandle),
    Tag(ActorId, TagId),
    Cue(ActorId, TagId),
}

impl ScopedGrant {
    pub fn holder(self) -> ActorId {
        match self {
            Self::Stacks(effect) => effect.actor,
            Self::Tag(actor, _) | Self::Cue(actor, _) => actor,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub serial: u64,
    /// Its times are on this.
    pub stopwatch: Option<Stopwatch>,
    pub slot: Slot,
    pub since: Micros,
    /// Its level and context, under the ability's [own id](crate::Library::effect_for).
    pub spec: Spec,
    pub tag: Option<TagId>,
    pub instigator: ActorId,
    pub targets: Targets,
    pub magnitude: f64,
    /// Whether its commits pay nothing.
    pub is_free: bool,
    /// Of the remote player who started or last aimed it. It is not saved, since no session outlasts a load.
    pub lag: Micros,
    /// The tags that it granted as it started.
    pub grants: SmallVec<[TagId; 2]>,
    pub values: Pooled<Vec<PinValue>>,
    /// Each with how many.
    pub scoped_grants: SmallVec<[(ScopedGrant, u32); 3]>,
    /// Between calls it is `Running`, with no flows.
    pub stage: Stage,
    pub flows: u32,
}

stock_list!(PinValue);

impl Instance {
    /// Lets go of up to `most` of a scoped grant, which it will then not take back. Says how many that was.
    pub fn forget_grant(&mut self, grant: ScopedGrant, most: u32) -> u32 {
        let Some((_, count)) = self.scoped_grants.iter_mut().find(|(other, _)| *other == grant) else {
            return 0;
        };
        let forgotten = most.min(*count);
        *count -= forgotten;
        self.scoped_grants.retain(|(_, count)| *count > 0);
        forgotten
    }
}

/// A node that is waiting.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub serial: u64,
    /// Its times are on this.
    pub stopwatch: Option<Stopwatch>,
    pub instance: u64,
    pub node: u32,
    pub since: Micros,
    pub cause: EventId,
    pub due: Option<Micros>,
    /// The actor that it listens to.
    pub on: Option<ActorId>,
    pub wait: Wait,
}

/// What a task has to remember, beyond its node.
#[derive(Clone, Debug)]
pub(crate) enum Wait {
    Plain,
    /// `done` counts the times so far. The first is at the start, or one period later.
    Repeat {
        period: f64,
        done: u64,
        times: Option<u32>,
    },
    Aim {
        at: Targets,
        range: f64,
        radius: f64,
        angle: f64,
        most: Option<u32>,
    },
    Event(TagId),
    /// `is_met` is as last looked at.
    Tag {
        tag: TagId,
        is_met: bool,
    },
    Threshold {
        threshold: f64,
        is_met: bool,
    },
    Effect(EffectHandle),
    /// For its node's condition.
    Until,
    /// The values that a stand-in leaves with, by their places among the node's outputs.
    StandIn(Vec<(usize, PinValue)>),
    Host,
}

/// A cooldown that is running.
#[derive(Clone, Debug)]
pub(crate) struct Recharge {
    pub serial: u64,
    /// Its times are on this.
    pub stopwatch: Option<Stopwatch>,
    pub slot: Slot,
    pub level: f64,
    pub spent: u32,
    pub since: Micros,
    /// When the next charge comes back.
    pub ends: Micros,
    /// One charge's time at normal speed, as of the latest commit.
    pub length: Micros,
    pub speed: f64,
    /// The tags that the owner holds for it now.
    pub grants: SmallVec<[TagId; 2]>,
}

impl Recharge {
    pub fn clock(&self) -> ClockId {
        self.stopwatch.map_or(ClockId::WORLD, |own| own.clock)
    }

    /// Takes time off, passing what one charge does not need on to the next.
    pub fn shorten(&mut self, now: Micros, time: Micros) {
        let left = self.ends - now;
        if time < left {
            self.ends = self.ends - time;
            return;
        }
        let each = Micros::from_seconds(self.length.seconds() / self.speed).get().max(1);
        let surplus = (time - left).get();
        let regained = u32::try_from(surplus / each).unwrap_or(u32::MAX).saturating_add(1);
        self.spent = self.spent.saturating_sub(regained);
        self.ends = now + Micros::new(each - surplus % each);
    }
}

/// A global cooldown that is running.
#[derive(Clone, Debug)]
pub(crate) struct Pause {
    pub serial: u64,
    /// Its times are on this.
    pub stopwatch: Option<Stopwatch>,
    pub tag: TagId,
    pub since: Micros,
    pub ends: Micros,
}

/// A press that came too early.
#[derive(Clone, Debug)]
pub(crate) struct Buffered {
    pub slot: Slot,
    pub payload: Payload,
    pub until: Micros,
    pub cause: EventId,
    /// As an instance's.
    pub lag: Micros,
    /// Only during a call: whether it is about to be tried again.
    pub is_queued: bool,
}

impl Buffered {
    /// Besides its owner, the actors that the checks look at.
    pub fn others(&self) -> impl Iterator<Item = ActorId> {
        [self.slot.item, self.payload.instigator, self.payload.targets.first()].into_iter().flatten()
    }
}

/// A montage that is playing.
#[derive(Clone, Debug)]
pub(crate) struct Playing {
    pub serial: u64,
    /// Its times are on this.
    pub stopwatch: Option<Stopwatch>,
    pub montage: MontageId,
    pub since: Micros,
    pub cause: EventId,
    pub rate: f64,
    pub section: usize,
    pub section_began: Micros,
    /// The place of the section's next mark.
    pub mark: usize,
    pub queued: Option<usize>,
    pub is_blending_out: bool,
    pub open_windows: SmallVec<[usize; 2]>,
    /// The task that waits for it, which may have gone.
    pub task: u64,
    /// `None` only during a call, until its marks have been run.
    pub due: Option<Micros>,
    pub is_running_marks: bool,
}

/// However fast it plays, so that a loop always lets time pass.
const SHORTEST_SECTION: Micros = Micros::new(1000);

impl Playing {
    /// With when it is due.
    #[inline]
    pub fn next_mark(&self, definition: &MontageDef) -> Option<(Micros, Mark)> {
        let (offset, mark) = *definition.sections.get(self.section)?.marks.get(self.mark)?;
        let shortest = if matches!(mark, Mark::End) { SHORTEST_SECTION } else { Micros::ZERO };
        Some((self.section_began + Micros::from_seconds(offset / self.rate).max(shortest), mark))
    }

    pub fn enter(&mut self, section: usize, now: Micros) {
        self.section = section;
        self.section_began = now;
        self.mark = 0;
        self.queued = None;
        self.is_blending_out = false;
        self.due = None;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Projectile {
    pub serial: u64,
    /// For a step's, the ability that its spec came from, or [`AbilityId::NONE`].
    pub slot: Slot,
    /// The node whose filter it uses. `None` if a step launched it.
    pub node: Option<u32>,
    /// Those of the node or the step at the launch, for the filter.
    pub locals: SmallVec<[f64; 2]>,
    pub filter: Option<Box<KeptFilter>>,
    pub since: Micros,
    pub ends: Micros,
    pub cause: EventId,
    pub spec: Spec,
    pub aim: Targets,
    pub speed: f64,
    pub radius: f64,
    pub max_hits: u32,
    pub struck: SmallVec<[ActorId; 2]>,
    pub rules: FlightRules,
    pub course: Course,
    /// The actor that it left from and never hits, which is nobody for a point. `None` if a node left that to its owner:
    /// a game may send such a projectile back.
    pub start: Option<ActorId>,
    /// Whom the others of its launch have hit.
    pub ignored: Vec<ActorId>,
    /// The serials of its launch, unless each of those can hit the same actor.
    pub volley: Range<u64>,
}

/// A `Launch` step's filter, with what its formulas could read at the launch.
#[derive(Clone, Debug)]
pub(crate) struct KeptFilter {
    pub filter: Arc<LaunchFilter>,
    /// That of the steps.
    pub spec: Spec,
    pub target: ActorId,
    pub outer: Option<ActorId>,
    pub stacks: u32,
    pub duration: f64,
    pub elapsed: f64,
}

/// An equipped item that `wears` something.
#[derive(Clone, Debug)]
pub(crate) struct Worn {
    pub item: ActorId,
    /// For each stack that it has added to its holder, the serial of the effect.
    pub stacks: SmallVec<[u64; 2]>,
}

macro_rules! numbered {
    ($($type:ty),*) => {$(
        impl Numbered for $type {
            #[inline]
            fn serial(&self) -> u64 {
                self.serial
            }
        }
    )*};
}

numbered!(Granted, Instance, Task, Recharge, Pause, Playing, Projectile);

#[derive(Clone, Debug, Default)]
pub(crate) struct Abilities {
    pub grants: BySerial<Granted>,
    pub instances: BySerial<Instance>,
    pub tasks: BySerial<Task>,
    pub recharges: BySerial<Recharge>,
    pub pauses: BySerial<Pause>,
    pub buffered: Option<Buffered>,
    pub montages: BySerial<Playing>,
    pub projectiles: BySerial<Projectile>,
    /// The variables of `PerActor` abilities, between activations.
    pub kept: Vec<(Slot, Pooled<Vec<PinValue>>)>,
    pub worn: Vec<Worn>,
    pub role: NetRole,
    pub avatar: u64,
    /// On a client, whether the actor has effects that are not sent.
    pub hides_effects: bool,
    /// Gives the serials of all of these, and of looping cues.
    pub counter: u64,
    /// Gives those of what a client has and its server does not, so that the two hand out the same for all else.
    pub local_counter: u64,
}

stock!(
    Box<Abilities>,
    Abilities {
        grants: BySerial::EMPTY,
        instances: BySerial::EMPTY,
        tasks: BySerial::EMPTY,
        recharges: BySerial::EMPTY,
        pauses: BySerial::EMPTY,
        buffered: None,
        montages: BySerial::EMPTY,
        projectiles: BySerial::EMPTY,
        kept: Vec::new(),
        worn: Vec::new(),
        role: NetRole::Standalone,
        avatar: 0,
        hides_effects: false,
        counter: 0,
        local_counter: 0,
    }
);

impl Reusable for Abilities {
    fn copy_from(&mut self, other: &Self) {
        // Field by field, so that each list keeps its memory.
        macro_rules! copy {
($($field:ident),*) => {
let Self { $($field),* } = other;
$(self.$field.clone_from($field);)*
};
}
        copy!(
            grants,
            instances,
            tasks,
            recharges,
            pauses,
            buffered,
            montages,
            projectiles,
            kept,
            worn,
            role,
            avatar,
            hides_effects,
            counter,
            local_counter
        );
    }

    fn clear(&mut self) {
        // Most actors with abilities have only grants.
        let mut grants = std::mem::take(&mut self.grants);
        grants.clear();
        *self = Self { grants, ..Self::BLANK };
    }
}

const FIRST_LOCAL_SERIAL: u64 = 1 << 63;

#[cfg(feature = "net")]
pub(crate) fn is_local_serial(serial: u64) -> bool {
    serial >= FIRST_LOCAL_SERIAL
}

impl Abilities {
    /// With their serials, but for those of montages.
    pub fn stopwatches(&self) -> impl Iterator<Item = (u64, Stopwatch)> {
        (self.instances.iter().map(|own| (own.serial, own.stopwatch)))
            .chain(self.tasks.iter().map(|own| (own.serial, own.stopwatch)))
            .chain(self.recharges.iter().map(|own| (own.serial, own.stopwatch)))
            .chain(self.pauses.iter().map(|own| (own.serial, own.stopwatch)))
            .filter_map(|(serial, stopwatch)| Some((serial, stopwatch?)))
    }

    #[inline]
    pub fn next_serial(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    #[inline]
    pub fn serial(&mut self, is_local: bool) -> u64 {
        self.local_counter += u64::from(is_local);
        if is_local { FIRST_LOCAL_SERIAL + self.local_counter } else { self.next_serial() }
    }

    #[inline]
    pub fn recharge(&self, slot: Slot) -> Option<&Recharge> {
        self.recharges.iter().find(|recharge| recharge.slot == slot)
    }

    #[inline]
    pub fn is_running(&self, slot: Slot) -> bool {
        self.instances.iter().any(|instance| instance.slot == slot)
    }

    /// The grant that a slot starts by: the highest level, and the oldest among equals.
    #[inline]
    pub fn best_grant(&self, slot: Slot) -> Option<&Granted> {
        let mut best: Option<&Granted> = None;
        for grant in self.grants.iter() {
            if grant.slot == slot && !grant.is_leaving && best.is_none_or(|best| grant.level > best.level) {
                best = Some(grant);
            }
        }
        best
    }

    /// The items that it holds. One may come twice.
    pub fn items(&self) -> impl Iterator<Item = ActorId> {
        let lending =
            self.grants.iter().filter(|grant| !grant.is_leaving).filter_map(|grant| grant.slot.item);
        lending.chain(self.worn.iter().map(|worn| worn.item))
    }

    /// The slots of the usable grants that pass, each once, oldest first.
    #[inline]
    pub fn slots(&self, test: impl Fn(&Granted) -> bool) -> SmallVec<[Slot; 4]> {
        let mut slots = SmallVec::new();
        for grant in self.grants.iter().filter(|grant| !grant.is_leaving && test(grant)) {
            if !slots.contains(&grant.slot) {
                slots.push(grant.slot);
            }
        }
        slots
    }
}
