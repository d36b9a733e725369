//! What each node of a graph does, with its names as ids and its pins as places.

use super::{Criteria, FlightRules, Steps};
use gasworks_schemas::assets::Cooldowns;
use gasworks_schemas::assets::{Comparison, Confirmation, CooldownChange, Shape};

use super::formula::Program;
use super::query::QueryDef;
use crate::{AbilityId, AttributeId, EffectId, MontageId, TagId};

/// A place among a node's data inputs. One that has neither a wire nor a field is no place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct InputPin(pub(super) u32);

impl InputPin {
    pub(super) const UNFED: Self = Self(u32::MAX);

    #[inline]
    pub fn is_fed(self) -> bool {
        self != Self::UNFED
    }
}

/// A place among a node's outputs.
pub(crate) type OutputPin = usize;

/// A node's only way out, or its usual one, is its first output.
pub(crate) const FIRST_EXIT: OutputPin = 0;

#[repr(u8)]
pub(crate) enum NodeOp {
    Activated {
        targets: OutputPin,
        instigator: OutputPin,
        tag: OutputPin,
        magnitude: OutputPin,
    },
    Ended {
        cancelled: OutputPin,
    },
    /// The entry of a sub-graph.
    Entered,
    Branch {
        condition: InputPin,
        if_true: OutputPin,
        if_false: OutputPin,
    },
    Sequence,
    Repeat {
        times: InputPin,
        pins: LoopPins,
    },
    ForEach {
        targets: InputPin,
        target: OutputPin,
        pins: LoopPins,
    },
    RandomBranch,
    SwitchOnTag {
        tag: InputPin,
        cases: Vec<TagId>,
    },
    SetVariable {
        slot: usize,
        value: InputPin,
    },
    Call {
        entry: u32,
    },
    Return {
        call: u32,
    },
    End {
        cancelled: bool,
    },
    /// It has no flow pins, and is evaluated when it is read.
    Value(ValueOp),
    Commit {
        cost: bool,
        cooldown: bool,
        failed: OutputPin,
    },
    MakeSpec {
        recipe: SpecRecipe,
        spec: OutputPin,
    },
    SetCaller {
        spec: InputPin,
        tag: InputPin,
        value: InputPin,
        result: OutputPin,
    },
    Apply(ApplyOp),
    RemoveEffect(RemoveOp),
    /// Does one thing to each of its targets.
    ToEach {
        targets: InputPin,
        verb: Verb,
    },
    ActivateAbility {
        abilities: AbilityMatcher,
        targets: InputPin,
        failed: OutputPin,
    },
    JumpToSection {
        montage: MontageId,
        section: String,
        queued: bool,
    },
    FilterTargets {
        targets: InputPin,
        sieve: Box<Sieve>,
    },
    LaunchProjectile(Box<LaunchOp>),
    Do(Box<DoOp>),
    Task(TaskOp),
}

pub(crate) enum ValueOp {
    GetVariable {
        slot: usize,
    },
    /// Its inputs are further locals, and the last of them is the target.
    Formula(Program),
    GetActors {
        targets: InputPin,
    },
}

pub(crate) enum Verb {
    AddTag { tag: InputPin, until_ended: bool },
    RemoveTag { tag: InputPin },
    SendEvent { event: InputPin, magnitude: InputPin, about: InputPin },
    PlayCue { cue: InputPin, magnitude: InputPin },
    AddCue { cue: InputPin, magnitude: InputPin },
    RemoveCue { cue: InputPin },
    CancelAbility(AbilityMatcher),
    ChangeCooldown { abilities: AbilityMatcher, which: Cooldowns, change: CooldownChange, amount: InputPin },
}

pub(crate) enum TaskOp {
    Delay {
        seconds: InputPin,
    },
    RepeatEvery {
        seconds: InputPin,
        times: InputPin,
        at_once: bool,
        pins: LoopPins,
    },
    Montage(Box<MontageOp>),
    Targeting(Box<TargetingOp>),
    Press {
        repeats: bool,
        waited: OutputPin,
    },
    Release {
        if_already_up: bool,
        held: OutputPin,
    },
    Confirm {
        cancelled: OutputPin,
        targets: OutputPin,
    },
    /// Waits for something to happen to the first of its targets.
    Listen {
        targets: InputPin,
        repeats: bool,
        until: Awaited,
    },
    Until(Box<Program>),
    Host(Box<HostTaskDef>),
}

pub(crate) enum Awaited {
    Event {
        event: InputPin,
        exact: bool,
        pins: EventPins,
    },
    Tag {
        tag: InputPin,
        is_held: bool,
    },
    AttributeChange {
        attribute: AttributeId,
        old: OutputPin,
        new: OutputPin,
    },
    Threshold {
        attribute: AttributeId,
        is: Comparison,
        threshold: InputPin,
        left: OutputPin,
        value: OutputPin,
    },
    EffectApplied {
        effects: EffectMatcher,
        handle: OutputPin,
        source: OutputPin,
    },
    EffectRemoved {
        effects: EffectMatcher,
        handle: InputPin,
        expired: OutputPin,
    },
    StackChange {
        effects: EffectMatcher,
        handle: InputPin,
        old: OutputPin,
        new: OutputPin,
    },
    AbilityActivated(AbilityMatcher),
    AbilityCommitted(AbilityMatcher),
}

/// `each` is the first exit.
#[derive(Clone, Copy)]
pub(crate) struct LoopPins {
    pub index: OutputPin,
    pub done: OutputPin,
}

#[derive(Clone, Copy)]
pub(crate) struct EventPins {
    pub tag: OutputPin,
    pub magnitude: OutputPin,
    pub instigator: OutputPin,
    pub targets: OutputPin,
}

/// The effects that are this one, and have any of these tags. What is left out asks nothing.
pub(crate) struct EffectMatcher {
    pub effect: Option<EffectId>,
    pub tags: Vec<TagId>,
}

/// The same for abilities.
pub(crate) struct AbilityMatcher {
    pub ability: Option<AbilityId>,
    pub tags: Vec<TagId>,
}

/// How a node makes a spec. What is not fed comes from the instance.
#[derive(Clone, Copy)]
pub(crate) struct SpecRecipe {
    pub effect: EffectId,
    pub level: InputPin,
    pub stacks: InputPin,
    pub duration: InputPin,
}

/// A spec that comes by wire, or else one that the node makes.
#[derive(Clone, Copy)]
pub(crate) struct SpecSource {
    pub wired: InputPin,
    pub recipe: Option<SpecRecipe>,
}

pub(crate) struct ApplyOp {
    pub spec: SpecSource,
    pub targets: InputPin,
    pub until_ended: bool,
    pub handle: OutputPin,
}

pub(crate) struct RemoveOp {
    pub effects: EffectMatcher,
    pub only_own: bool,
    pub handle: InputPin,
    pub targets: InputPin,
    pub stacks: InputPin,
}

/// Chooses among actors, and gives them to three outputs.
pub(crate) struct Sieve {
    pub criteria: Criteria,
    pub most: InputPin,
    pub found: OutputPin,
    pub count: OutputPin,
    pub any: OutputPin,
}

pub(crate) struct LaunchOp {
    pub spec: SpecSource,
    pub targets: InputPin,
    pub speed: InputPin,
    pub lifetime: InputPin,
    pub radius: InputPin,
    pub hits: InputPin,
    pub filter: Option<QueryDef>,
    /// These three are not fed while they are as if left out.
    pub start: InputPin,
    pub count: InputPin,
    pub spread: InputPin,
    pub is_shotgun: bool,
    pub rules: FlightRules,
}

pub(crate) struct DoOp {
    pub targets: InputPin,
    pub steps: Steps,
}

pub(crate) struct MontageOp {
    pub montage: MontageId,
    /// By name, since a montage is compiled, and edited, apart from the abilities that play it.
    pub section: String,
    pub rate: InputPin,
    pub stop_when_ended: bool,
    pub interrupt_after_blend_out: bool,
    pub blend_out: OutputPin,
    pub interrupted: OutputPin,
    pub cancelled: OutputPin,
    pub notify: OutputPin,
    pub tag: OutputPin,
    pub magnitude: OutputPin,
}

pub(crate) struct TargetingOp {
    pub shape: Shape,
    pub confirm: Confirmation,
    pub targets: InputPin,
    pub range: InputPin,
    pub radius: InputPin,
    pub angle: InputPin,
    pub sieve: Sieve,
    pub cancelled: OutputPin,
}

pub(crate) struct HostTaskDef {
    pub name: String,
    pub seconds: Program,
    /// The stand-in's exit and values.
    pub exit: OutputPin,
    pub values: Vec<(OutputPin, Program)>,
}

impl TaskOp {
    /// Whether it waits for its player to confirm or decline.
    pub fn asks_player(&self) -> bool {
        match self {
            Self::Confirm { .. } => true,
            Self::Targeting(targeting) => targeting.confirm == Confirmation::User,
            _ => false,
        }
    }
}

impl NodeOp {
    #[inline]
    pub fn task(&self) -> Option<&TaskOp> {
        match self {
            Self::Task(task) => Some(task),
            _ => None,
        }
    }

    #[inline]
    pub fn targeting(&self) -> Option<&TargetingOp> {
        match self {
            Self::Task(TaskOp::Targeting(targeting)) => Some(targeting),
            _ => None,
        }
    }

    #[inline]
    pub fn montage(&self) -> Option<&MontageOp> {
        match self {
            Self::Task(TaskOp::Montage(montage)) => Some(montage),
            _ => None,
        }
    }

    /// Whether a task goes on waiting after it has left by a pin.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Task(TaskOp::Press { repeats: true, .. } | TaskOp::Listen { repeats: true, .. }))
    }

    pub fn sieve(&self) -> Option<&Sieve> {
        match self {
            Self::FilterTargets { sieve, .. } => Some(sieve),
            _ => Some(&self.targeting()?.sieve),
        }
    }
}
