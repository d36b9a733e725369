//! All that can happen, as a game hears of it.

use crate::ClockId;
use std::ops::BitOr;
use std::sync::Arc;

use gasworks_schemas::assets::CueMoment;

use super::prediction::{Correction, PredictionKey, Rejection};
use crate::{
    AbilityHandle, AbilityId, Account, ActorId, AttributeId, Context, CueId, Denial, EffectHandle, EffectId,
    EventId, GrantHandle, Micros, MontageId, NodeId, PinValue, ProjectileHandle, Reactions, Refusal, TagId,
    Tags, Targets, TaskHandle, Warning,
};

/// Which events a game wants. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interest(pub(super) u32);

impl Interest {
    /// No events.
    pub const NONE: Self = Self(0);
    /// `Spawned`, `Despawned`, `AvatarSwapped`, `Teleported`, `MotionBlocked`, `LinkChanged`, `RateChanged`,
    /// `Advanced` and `RolledBack`.
    pub const ACTORS: Self = Self(1);
    /// `AttributeChanged`.
    pub const ATTRIBUTES: Self = Self(1 << 1);
    /// `Executed`.
    pub const EXECUTIONS: Self = Self(1 << 2);
    /// `TagChanged`.
    pub const TAGS: Self = Self(1 << 3);
    /// From `Applied` to `Removed`.
    pub const EFFECTS: Self = Self(1 << 4);
    /// `Cue`, `CuePlayed`, `CueDestroyed` and `CueTakenBack`.
    pub const CUES: Self = Self(1 << 5);
    /// `Sent` and `Custom`.
    pub const GAMEPLAY: Self = Self(1 << 6);
    /// `Warning`.
    pub const WARNINGS: Self = Self(1 << 7);
    /// From `Granted` to `ProjectileEnded`.
    pub const ABILITIES: Self = Self(1 << 8);
    /// `NodeRan`, `PinSet`, `TaskStarted` and `TaskEnded`, for a debugger.
    pub const GRAPHS: Self = Self(1 << 9);
    /// On a client: `Predicted`, `Confirmed`, `Rejected` and `Corrected`.
    pub const NETWORK: Self = Self(1 << 10);
    /// Every event, including kinds that later versions add.
    pub const ALL: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn has(self, topic: Self) -> bool {
        self.0 & topic.0 != 0
    }
}

impl BitOr for Interest {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Something that happened.
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// # let mut world = World::new(&library, 7);
/// # let hero = world.drive(&mut NoHost).spawn("Hero")?;
/// # let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
/// let health: AttributeId = library.id("Health")?;
/// world.listen_to((dummy, health), Interest::ATTRIBUTES)?;
/// world.drive(&mut NoHost).set_base(dummy, health, 250.0)?;
///
/// let mut health_bar = 1.0;
/// for event in world.drain_events() {
///     if let EventKind::AttributeChanged { current, .. } = event.kind {
///         health_bar = current / world.current(event.actor, "MaxHealth")?;
///     }
/// }
/// assert_eq!(health_bar, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Its number.
    pub id: EventId,
    /// The event that led to it; `None` if a call of the game's did.
    pub cause: Option<EventId>,
    /// When.
    pub at: Micros,
    /// To whom.
    pub actor: ActorId,
    /// What.
    pub kind: EventKind,
    /// How it came about, while [`World::keep_accounts`](crate::World::keep_accounts) is on.
    pub account: Option<Box<Account>>,
}

/// What happened.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own comment covers its fields")]
pub enum EventKind {
    /// The actor entered the world.
    Spawned,
    /// The actor left the world, and its effects with it, with no follow-ups.
    Despawned,
    /// The actor went back to a checkpoint, and its replay follows.
    RolledBack,
    /// Base, current or both changed. An attribute that comes or goes with a set counts as 0 while it is missing.
    #[non_exhaustive]
    AttributeChanged { attribute: AttributeId, old_base: f64, base: f64, old_current: f64, current: f64 },
    /// A modifier or a step is changing base. `amount` is the change after bounds, which cut off `excess`.
    /// What was `asked` became
    /// `magnitude` through the `reactions` that changed it, each given with what it left. For an ability's cost or `Do` node,
    /// `effect` [stands for the ability](crate::Library::ability_of).
    #[non_exhaustive]
    Executed {
        attribute: AttributeId,
        effect: EffectId,
        source: ActorId,
        asked: f64,
        reactions: Reactions,
        magnitude: f64,
        amount: f64,
        excess: f64,
        context: Context,
    },
    /// The count of exactly this tag changed. [`Library::tag_matches`](crate::Library::tag_matches) tests its parents.
    #[non_exhaustive]
    TagChanged { tag: TagId, count: u32 },
    /// An effect landed, or `joined` a stack that now has `stacks`. An instant one has no `handle`. Here and below, `ends`
    /// is in the world's time, at its clock's present rate, or else [`Micros::NEVER`]. What keeps a time of its own also says
    /// what is `left`, in the seconds or the turns of its clock.
    #[non_exhaustive]
    Applied {
        effect: EffectId,
        source: ActorId,
        level: f64,
        stacks: u32,
        handle: Option<EffectHandle>,
        joined: bool,
        ends: Option<Micros>,
        left: Option<Micros>,
    },
    /// An effect did not apply.
    #[non_exhaustive]
    Refused { effect: EffectId, source: ActorId, reason: Refusal },
    /// An application arrived at a full stack.
    #[non_exhaustive]
    Overflowed { effect: EffectId, handle: EffectHandle },
    /// A periodic effect is executing.
    #[non_exhaustive]
    Ticked { effect: EffectId, handle: EffectHandle, stacks: u32 },
    /// An effect lost stacks or restarted its timer, or the game changed it.
    #[non_exhaustive]
    Altered {
        effect: EffectId,
        handle: EffectHandle,
        level: f64,
        stacks: u32,
        ends: Option<Micros>,
        left: Option<Micros>,
    },
    /// One of an effect's `vars` has a new value, or its first.
    #[non_exhaustive]
    VarSet { effect: EffectId, handle: EffectHandle, name: Arc<str>, value: f64 },
    /// One of an effect's reactions is running, with `amount` as it finds it.
    #[non_exhaustive]
    Reacted { effect: EffectId, handle: EffectHandle, other: Option<ActorId>, amount: f64 },
    /// An effect's `ongoing` query fails, or another in its exclusive group outranks it.
    #[non_exhaustive]
    Inhibited { effect: EffectId, handle: EffectHandle },
    /// An effect is no longer inhibited.
    #[non_exhaustive]
    Resumed { effect: EffectId, handle: EffectHandle },
    /// An effect is gone, having had `stacks`: it `expired`, or ended early.
    #[non_exhaustive]
    Removed { effect: EffectId, handle: EffectHandle, stacks: u32, expired: bool },
    /// A cue tag was sent. `CuePlayed` follows for each cue asset that handles it.
    #[non_exhaustive]
    Cue {
        tag: TagId,
        phase: CuePhase,
        source: ActorId,
        level: f64,
        stacks: u32,
        magnitude: f64,
        context: Context,
    },
    /// The actor got a gameplay event.
    #[non_exhaustive]
    Sent { tag: TagId, source: ActorId, magnitude: f64, context: Context },
    /// A `Custom` step is calling the host.
    #[non_exhaustive]
    Custom { name: Arc<str> },
    /// The game should show or play this cue asset.
    #[non_exhaustive]
    CuePlayed { cue: CueId, phase: CuePhase, parameters: CueParameters },
    /// The instance of a looping cue is done, having lingered.
    #[non_exhaustive]
    CueDestroyed { cue: CueId },
    /// An instant effect's motion has put the actor somewhere else.
    #[non_exhaustive]
    Teleported { effect: EffectId, to: [f64; 3] },
    /// The game has reported that this effect's motion met a wall. Its `on_blocked` steps and its removal follow.
    #[non_exhaustive]
    MotionBlocked { effect: EffectId, handle: EffectHandle },
    /// `other` has a new `number` in the actor's link, or with `None` has left it.
    #[non_exhaustive]
    LinkChanged { name: TagId, other: ActorId, number: Option<f64> },
    /// The actor's count of a running clock has a new rate.
    #[non_exhaustive]
    RateChanged { clock: ClockId, rate: f64 },
    /// The actor's count of a stepped clock is moving on `by` so many turns, `to` a new count. What comes due follows.
    /// On a client, `by` is negative if predicted turns are taken back.
    #[non_exhaustive]
    Advanced { clock: ClockId, by: f64, to: f64 },
    /// The actor has a new body.
    #[non_exhaustive]
    AvatarSwapped { avatar: u64 },
    /// The actor was given an ability.
    #[non_exhaustive]
    Granted { ability: AbilityId, grant: GrantHandle, item: Option<ActorId>, level: f64 },
    /// A grant's level was set.
    #[non_exhaustive]
    LevelChanged { ability: AbilityId, grant: GrantHandle, item: Option<ActorId>, level: f64 },
    /// A grant is gone.
    #[non_exhaustive]
    Revoked { ability: AbilityId, grant: GrantHandle },
    /// An ability has started.
    #[non_exhaustive]
    Activated {
        ability: AbilityId,
        handle: AbilityHandle,
        item: Option<ActorId>,
        level: f64,
        targets: Targets,
    },
    /// An ability did not start, or `at_commit` could not pay. [`Denial::describe`] says why in words.
    #[non_exhaustive]
    Denied { ability: AbilityId, item: Option<ActorId>, reason: Denial, at_commit: bool },
    /// A press that was just denied is kept `until` then, and starts its ability as soon as that may.
    #[non_exhaustive]
    Buffered { ability: AbilityId, item: Option<ActorId>, until: Micros },
    /// An ability is paying its `cost`, its `cooldown` or both.
    #[non_exhaustive]
    Committed { ability: AbilityId, handle: AbilityHandle, cost: bool, cooldown: bool },
    /// An ability has ended. There is exactly one for each `Activated`.
    #[non_exhaustive]
    Ended { ability: AbilityId, handle: AbilityHandle, cancelled: bool },
    /// An ability has `charges` left, and the `next` comes back then; `None` if all are back.
    #[non_exhaustive]
    CooldownChanged {
        ability: AbilityId,
        item: Option<ActorId>,
        charges: u32,
        next: Option<Micros>,
        left: Option<Micros>,
    },
    /// The game should start the real animation. `MontageSection` follows, to say where.
    #[non_exhaustive]
    MontageStarted { montage: MontageId, rate: f64 },
    /// A montage is at the `start` of a section, in its own seconds.
    #[non_exhaustive]
    MontageSection { montage: MontageId, section: Arc<str>, start: f64 },
    /// A montage's clock has changed its rate, so the real animation should now play at this one. At 0 it holds still.
    #[non_exhaustive]
    MontageRate { montage: MontageId, rate: f64 },
    /// A montage is about to end.
    #[non_exhaustive]
    MontageBlendingOut { montage: MontageId },
    /// A montage has stopped.
    #[non_exhaustive]
    MontageEnded { montage: MontageId, end: MontageEnd },
    /// The game should fly a projectile. If no ability led to it, `ability` is [`AbilityId::NONE`].
    #[non_exhaustive]
    Launched { projectile: ProjectileHandle, ability: AbilityId },
    /// One of the actor's projectiles has hit.
    #[non_exhaustive]
    Struck { projectile: ProjectileHandle, target: ActorId },
    /// One of the actor's projectiles is gone.
    #[non_exhaustive]
    ProjectileEnded { projectile: ProjectileHandle },
    /// Flow has reached a node, by the `wire` at this place in its graph's list.
    #[non_exhaustive]
    NodeRan { handle: AbilityHandle, node: NodeId, wire: u32 },
    /// A node has read an input, or set an output.
    #[non_exhaustive]
    PinSet { handle: AbilityHandle, node: NodeId, pin: Arc<str>, is_output: bool, value: PinValue },
    /// A node has started to wait.
    #[non_exhaustive]
    TaskStarted { handle: AbilityHandle, task: TaskHandle, node: NodeId },
    /// A node waits no more.
    #[non_exhaustive]
    TaskEnded { task: TaskHandle },
    /// On a client: an input has taken effect on its `ability`, ahead of the server.
    #[non_exhaustive]
    Predicted { key: PredictionKey, ability: AbilityId },
    /// On a client: the server has done what an input asked for.
    #[non_exhaustive]
    Confirmed { key: PredictionKey, ability: Option<AbilityId> },
    /// On a client: the server has not. Events follow that undo whatever was predicted.
    #[non_exhaustive]
    Rejected { key: PredictionKey, ability: Option<AbilityId>, reason: Rejection },
    /// On a client: something that it had predicted has turned out otherwise. The event of that change follows.
    #[non_exhaustive]
    Corrected { what: Correction },
    /// On a client: a cue that it had predicted did not happen, so the game should cut it short.
    #[non_exhaustive]
    CueTakenBack { tag: TagId, phase: CuePhase },
    /// Content did something that it surely did not mean to.
    Warning(Warning),
}

/// Which moment of an effect a cue is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CuePhase {
    /// An instant effect, a tick or a `Cue` step.
    Executed,
    /// A lasting effect has just started or resumed.
    OnActive,
    /// A lasting effect is on.
    WhileActive,
    /// A lasting effect has ended or is inhibited.
    Removed,
    /// The stacks or the magnitude of a looping cue have changed. It is sent only if a cue asset handles it.
    Updated,
}

impl CuePhase {
    #[inline]
    pub(crate) fn moment(self) -> CueMoment {
        match self {
            Self::Executed => CueMoment::Executed,
            Self::OnActive => CueMoment::OnActive,
            Self::WhileActive => CueMoment::WhileActive,
            Self::Removed => CueMoment::Removed,
            Self::Updated => CueMoment::Updated,
        }
    }
}

/// All that a cue asset gets to know when it plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CueParameters {
    /// The tag that was sent, before any translation.
    pub sent: TagId,
    /// The cue asset's own tag.
    pub matched: TagId,
    /// The execution's own change, or the number that a step or a node gave. 0 for a lasting effect.
    pub magnitude: f64,
    /// The magnitude's size within the cue's `range`, from 0 to 1.
    pub normalised: f64,
    /// The effect's or ability's level.
    pub level: f64,
    /// The effect's stacks.
    pub stacks: u32,
    /// Who it comes from.
    pub source: ActorId,
    /// The application's context.
    pub context: Context,
    /// The tags that the source holds.
    pub source_tags: Tags,
    /// The tags that the actor on which it plays holds.
    pub target_tags: Tags,
}

/// Why a montage stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MontageEnd {
    /// It played to its end.
    Completed,
    /// Another montage took its slot.
    Interrupted,
    /// Its task was stopped, its ability ended, or its avatar went.
    Cancelled,
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_event_is_small_enough_to_be_moved_without_a_call() {
        assert!(size_of::<super::Event>() <= 128, "{}", size_of::<super::Event>());
    }
}
