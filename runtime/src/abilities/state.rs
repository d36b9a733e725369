//! All that an actor keeps for its abilities. It is plain data: a running ability is values and waits.

use gasworks_schemas::assets::Revocation;
use smallvec::SmallVec;

use crate::pooled::{Pooled, Reusable, stock, stock_list};
use crate::world::Phase;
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

/// Something that an instance takes back as it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loan {
    Stacks(EffectHandle),
    Tag(ActorId, TagId),
    Cue(ActorId, TagId),
}

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub serial: u64,
    pub slot: Slot,
    pub since: Micros,
    /// Its level and context, under the ability's [own id](crate::Library::effect_for).
    pub spec: Spec,
    pub tag: Option<TagId>,
    pub instigator: ActorId,
    pub targets: Targets,
    pub magnitude: f64,
    /// The tags that it granted as it started.
    pub grants: SmallVec<[TagId; 2]>,
    pub values: Pooled<Vec<PinValue>>,
    /// Each with how many.
    pub loans: SmallVec<[(Loan, u32); 1]>,
    /// Between calls it is `Running`, with no flows.
    pub stage: Stage,
    pub flows: u32,
}

stock_list!(PinValue);

/// A node that is waiting.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub serial: u64,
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
    Beat {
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
    /// The values that a stand-in leaves with, by their places among the node's outputs.
    StandIn(Vec<(usize, PinValue)>),
    Host,
}

/// A cooldown that is running.
#[derive(Clone, Debug)]
pub(crate) struct Recharge {
    pub serial: u64,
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

/// A global cooldown that is running.
#[derive(Clone, Debug)]
pub(crate) struct Pause {
    pub serial: u64,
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
    /// Only during a call: whether it is about to be tried again.
    pub is_queued: bool,
}

/// A montage that is playing.
#[derive(Clone, Debug)]
pub(crate) struct Playing {
    pub serial: u64,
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

#[derive(Clone, Debug)]
pub(crate) struct Projectile {
    pub serial: u64,
    pub slot: Slot,
    /// The node whose filter it uses, with that node's locals at the launch.
    pub node: (u32, SmallVec<[f64; 2]>),
    pub since: Micros,
    pub ends: Micros,
    pub cause: EventId,
    pub spec: Spec,
    pub aim: Targets,
    pub speed: f64,
    pub radius: f64,
    pub most_hits: u32,
    pub struck: SmallVec<[ActorId; 2]>,
}

/// A list in order of serial, which is oldest first.
#[derive(Clone, Debug)]
pub(crate) struct BySerial<T>(Vec<T>);

pub(crate) trait Numbered {
    fn serial(&self) -> u64;
}

macro_rules! numbered {
    ($($type:ty),*) => {$(
        impl Numbered for $type {
            fn serial(&self) -> u64 {
                self.serial
            }
        }
    )*};
}

numbered!(Granted, Instance, Task, Recharge, Pause, Playing, Projectile);

impl<T> BySerial<T> {
    const EMPTY: Self = Self(Vec::new());
}

impl<T> Default for BySerial<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> std::ops::Deref for BySerial<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Numbered> BySerial<T> {
    fn position(&self, serial: u64) -> Option<usize> {
        self.0.binary_search_by_key(&serial, T::serial).ok()
    }

    pub fn get(&self, serial: u64) -> Option<&T> {
        self.position(serial).map(|place| &self.0[place])
    }

    pub fn get_mut(&mut self, serial: u64) -> Option<&mut T> {
        self.position(serial).map(|place| &mut self.0[place])
    }

    #[cfg(feature = "net")]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    /// It goes last, but for those with local serials.
    pub fn push(&mut self, item: T) {
        // Most lists never hold more than one.
        self.0.reserve_exact(usize::from(self.0.capacity() == 0));
        self.0.insert(
            self.0.iter().rposition(|other| other.serial() < item.serial()).map_or(0, |last| last + 1),
            item,
        );
    }

    pub fn remove(&mut self, serial: u64) -> Option<T> {
        self.position(serial).map(|place| self.0.remove(place))
    }

    /// The serials of those that pass now, for going through them while the list changes.
    pub fn serials(&self, test: impl Fn(&T) -> bool) -> SmallVec<[u64; 8]> {
        self.0.iter().filter(|item| test(item)).map(T::serial).collect()
    }
}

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
    Abilities,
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
        role: NetRole::Standalone,
        avatar: 0,
        hides_effects: false,
        counter: 0,
        local_counter: 0,
    }
);

impl Reusable for Abilities {
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

const FIRST_LOCAL_SERIAL: u64 = 1 << 63;

#[cfg(feature = "net")]
pub(crate) fn is_local_serial(serial: u64) -> bool {
    serial >= FIRST_LOCAL_SERIAL
}

impl Abilities {
    pub fn next_serial(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    pub fn serial(&mut self, is_local: bool) -> u64 {
        self.local_counter += u64::from(is_local);
        if is_local { FIRST_LOCAL_SERIAL + self.local_counter } else { self.next_serial() }
    }

    pub fn recharge(&self, slot: Slot) -> Option<&Recharge> {
        self.recharges.iter().find(|recharge| recharge.slot == slot)
    }

    pub fn is_running(&self, slot: Slot) -> bool {
        self.instances.iter().any(|instance| instance.slot == slot)
    }

    /// The grant that a slot starts by: the highest level, and the oldest among equals.
    pub fn best_grant(&self, slot: Slot) -> Option<&Granted> {
        let usable = self.grants.iter().filter(|grant| grant.slot == slot && !grant.is_leaving);
        usable.reduce(|best, next| if next.level > best.level { next } else { best })
    }

    /// The slots of the usable grants that pass, each once, oldest first.
    pub fn slots(&self, test: impl Fn(&Granted) -> bool) -> SmallVec<[Slot; 4]> {
        let mut slots = SmallVec::new();
        for grant in self.grants.iter().filter(|grant| !grant.is_leaving && test(grant)) {
            if !slots.contains(&grant.slot) {
                slots.push(grant.slot);
            }
        }
        slots
    }

    /// When the thing with this serial began, and when it is due in this phase.
    pub fn dates(&self, phase: Phase, serial: u64) -> Option<(Micros, Micros)> {
        match phase {
            Phase::Cooldown => (self.recharges.get(serial).map(|recharge| (recharge.since, recharge.ends)))
                .or(self.pauses.get(serial).map(|pause| (pause.since, pause.ends))),
            Phase::Task => match self.tasks.get(serial) {
                Some(task) => Some((task.since, task.due?)),
                None => self.montages.get(serial).and_then(|playing| Some((playing.since, playing.due?))),
            },
            Phase::Projectile => self.projectiles.get(serial).map(|flying| (flying.since, flying.ends)),
            Phase::Tick | Phase::Expiry | Phase::Cue => None,
        }
    }
}
