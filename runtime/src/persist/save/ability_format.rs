//! An actor's abilities and cues in a saved world. These types are permanent, as those of `format` are.

use gasworks_schemas::assets::Revocation;
use gasworks_schemas::check::SHORTEST_PERIOD;
use serde::{Deserialize, Serialize};

use super::clock_format::{SavedClocks, stopwatch_of};
use super::format::{MAX_COUNT, Name, SavedContext, SavedSpec, require};
use super::world_format::{SavedFlight, SavedHeritage};
use crate::Micros;

/// An ability, and its item.
pub(crate) type SavedSlot = (Name, Option<u64>);
/// Actors, and a point.
pub(crate) type SavedTargets = (Vec<u64>, Option<[f64; 3]>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedAbilities {
    pub counter: u64,
    /// Standalone, server, client or mirror, from 0.
    pub role: u8,
    pub avatar: u64,
    pub grants: Vec<SavedGrant>,
    pub instances: Vec<SavedInstance>,
    pub tasks: Vec<SavedTask>,
    pub recharges: Vec<SavedRecharge>,
    /// Global cooldowns: serial, tag, start and end.
    pub pauses: Vec<(u64, Name, u64, u64)>,
    pub buffered: Option<SavedPress>,
    pub montages: Vec<SavedMontage>,
    pub projectiles: Vec<SavedProjectile>,
    /// Variables by name.
    pub kept: Vec<(SavedSlot, Vec<(Name, SavedValue)>)>,
    /// Items, each with the serial of an effect for every stack that it has added.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worn: Vec<(u64, Vec<u64>)>,
    pub cues: Vec<SavedHold>,
    /// Serial, cue, start, and the end of its lingering.
    pub loops: Vec<(u64, Name, u64, Option<u64>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGrant {
    pub serial: u64,
    pub slot: SavedSlot,
    pub level: f64,
    pub input: Option<Name>,
    pub by_effect: Option<(u64, Revocation)>,
    pub leaving: bool,
    pub pressed_at: Option<u64>,
    /// The tags of its triggers that the owner held.
    pub tripped: Vec<Name>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedInstance {
    pub serial: u64,
    pub slot: SavedSlot,
    /// The signature of its graph.
    pub graph: u32,
    pub since: u64,
    pub level: f64,
    pub context: SavedContext,
    pub tag: Option<Name>,
    pub instigator: u64,
    pub targets: SavedTargets,
    pub magnitude: f64,
    pub grants: Vec<Name>,
    /// The names of the first of its values.
    pub variables: Vec<Name>,
    pub values: Vec<SavedValue>,
    pub loans: Vec<(SavedLoan, u32)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heritage: Option<SavedHeritage>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedLoan {
    Stacks([u64; 2]),
    Tag(u64, Name),
    Cue(u64, Name),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedValue {
    Number(f64),
    Condition(bool),
    Actors(SavedTargets),
    Tag(Option<Name>),
    Spec(Option<Box<(Name, SavedSpec)>>),
    Handle(Vec<[u64; 2]>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTask {
    pub serial: u64,
    pub instance: u64,
    pub node: u32,
    pub since: u64,
    pub cause: u64,
    pub due: Option<u64>,
    pub on: Option<u64>,
    pub wait: SavedWait,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedWait {
    Plain,
    Beat { period: f64, done: u64, times: Option<u32> },
    Aim { at: SavedTargets, range: f64, radius: f64, angle: f64, most: Option<u32> },
    Event(Name),
    Tag { tag: Name, met: bool },
    Threshold { threshold: f64, met: bool },
    Effect([u64; 2]),
    StandIn(Vec<(usize, SavedValue)>),
    Host,
    Until,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRecharge {
    pub serial: u64,
    pub slot: SavedSlot,
    pub level: f64,
    pub spent: u32,
    pub since: u64,
    pub ends: u64,
    pub length: u64,
    pub speed: f64,
    pub grants: Vec<Name>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPress {
    pub slot: SavedSlot,
    pub until: u64,
    pub cause: u64,
    pub instigator: Option<u64>,
    pub targets: SavedTargets,
    pub magnitude: f64,
    pub context: SavedContext,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMontage {
    pub serial: u64,
    pub montage: Name,
    /// The signature of its sections and marks.
    pub timing: u32,
    pub since: u64,
    pub cause: u64,
    pub rate: f64,
    pub section: usize,
    pub section_began: u64,
    pub mark: usize,
    pub queued: Option<usize>,
    pub blending_out: bool,
    pub open_windows: Vec<usize>,
    pub task: u64,
    pub due: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedProjectile {
    pub serial: u64,
    pub slot: SavedSlot,
    /// The signature of the graph, the node whose filter it uses, and that node's locals. For a step's, the node is
    /// `u32::MAX`, and the ability's name is empty if it has none.
    pub node: (u32, u32, Vec<f64>),
    pub since: u64,
    pub ends: u64,
    pub cause: u64,
    pub spec: (Name, SavedSpec),
    pub aim: SavedTargets,
    pub speed: f64,
    pub radius: f64,
    pub most_hits: u32,
    pub struck: Vec<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flight: Option<SavedFlight>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedHold {
    pub holder: SavedHolder,
    pub sent: Name,
    pub played: Name,
    pub magnitude: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedHolder {
    Effect(u64),
    Ability { handle: [u64; 2], level: f64, context: Box<SavedContext> },
}

impl SavedValue {
    fn validate(&self) -> Result<(), &'static str> {
        match self {
            Self::Number(number) => require(number.is_finite(), "a number is not finite"),
            Self::Spec(Some(spec)) => spec.1.validate(),
            _ => Ok(()),
        }
    }
}

impl SavedAbilities {
    /// What depends on the library is looked at as it is read.
    pub fn validate(&self, now: u64, clocks: &SavedClocks) -> Result<(), &'static str> {
        let in_order = |serials: Vec<u64>| {
            serials.is_sorted_by(|a, b| a < b) && serials.last().is_none_or(|last| *last <= self.counter)
        };
        macro_rules! in_order {
            ($($list:ident),*) => { $(in_order(self.$list.iter().map(|item| item.serial).collect()))&&* };
        }
        require(
            self.counter < MAX_COUNT
                && in_order!(grants, instances, tasks, recharges, montages, projectiles)
                && in_order(self.pauses.iter().map(|(serial, ..)| *serial).collect())
                && in_order(self.loops.iter().map(|(serial, ..)| *serial).collect()),
            "an ability's number is impossible",
        )?;
        let levels = (self.grants.iter().map(|grant| grant.level))
            .chain(self.instances.iter().flat_map(|instance| [instance.level, instance.magnitude]))
            .chain(self.buffered.iter().map(|press| press.magnitude))
            .chain(self.recharges.iter().map(|recharge| recharge.level));
        require(levels.into_iter().all(f64::is_finite), "a number is not finite")?;
        let rates = self.recharges.iter().map(|recharge| recharge.speed);
        let mut rates = rates.chain(self.montages.iter().map(|playing| playing.rate));
        require(rates.all(|rate| rate > 0.0 && rate.is_finite()), "a rate is impossible")?;
        let kept = self.kept.iter().flat_map(|(_, variables)| variables).map(|(_, value)| value);
        self.instances
            .iter()
            .flat_map(|instance| &instance.values)
            .chain(kept)
            .try_for_each(SavedValue::validate)?;
        self.projectiles.iter().try_for_each(|flying| flying.spec.1.validate())?;
        self.projectiles.iter().flat_map(|flying| &flying.flight).try_for_each(SavedFlight::validate)?;
        self.instances
            .iter()
            .flat_map(|instance| &instance.heritage)
            .try_for_each(SavedHeritage::validate)?;
        self.tasks.iter().try_for_each(|task| match &task.wait {
            SavedWait::Beat { period, done, .. } => {
                let next = || Micros::new(task.since) + Micros::from_seconds((done + 1) as f64 * period);
                let now = if stopwatch_of(&clocks.abilities, task.serial).is_some() { 0 } else { now };
                // A tick that is late would be followed by all that it held up, in one instant.
                let is_in_time = || task.due.is_some_and(|due| due.max(now) <= next().get());
                let is_sound = *period >= SHORTEST_PERIOD && *done < MAX_COUNT && is_in_time();
                require(is_sound, "a task's rhythm is impossible")
            }
            SavedWait::StandIn(values) => values.iter().try_for_each(|(_, value)| value.validate()),
            _ => Ok(()),
        })
    }
}
