//! Version 1 of a recording. These types are permanent, as those of a saved world are: a variant may be added, or a
//! field with a default.
//!
//! A `Name` is an index into its chunk's `names`, an actor is its id's bits, and a handle is its serial on the actor.

use gasworks_schemas::assets::CooldownChange;
use serde::{Deserialize, Serialize};

use crate::base::Envelope;
use crate::persist::save::ability_format::{SavedTargets, SavedValue};
use crate::persist::save::format::{Name, SavedActor, SavedContext, SavedSpec, SavedWorld};

/// Comes before each frame's length.
pub(crate) const MARKER: &[u8; 8] = b"GASWRECD";
pub(crate) const START: Envelope = Envelope { noun: "recording", magic: b"GASWPART", version: 1 };
pub(crate) const CHUNK: Envelope = Envelope { noun: "recording", magic: b"GASWCALL", version: 1 };

#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    pub world: SavedWorld,
    /// What the actors were spawned from, which is all that there is to call them by.
    pub templates: Vec<(u64, String)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Chunk {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    pub calls: Vec<Call>,
    /// Each after the number of the hook's call within this chunk. A hook that answered as the default has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<(u64, Answer)>,
    /// The same for the hooks that give places. They are counted apart, since older recordings never counted them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<(u64, SavedPlace)>,
    /// The clock and the count of events afterwards, by which a replay knows that it is in step.
    pub end: (u64, u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    /// Up to this time.
    Advance(u64),
    /// A template, and starting values.
    Spawn(Option<Name>, Vec<(Name, f64)>),
    On(u64, Command),
    Batch(Vec<Call>),
    /// An actor, the time and state of its checkpoint, and the calls made meanwhile.
    Replay(u64, u64, Box<SavedActor>, Vec<Call>),
    /// To the bundle that came last.
    Swap,
    WorkLimit(u32),
    /// The actor whose remote player makes the calls that follow, with the lag and the slack of its ranges.
    ActFor(Option<(u64, u64, f64)>),
}

/// A call on one actor. Each is named after its method of `Driver`.
#[derive(Serialize, Deserialize)]
pub(crate) enum Command {
    Despawn,
    AddSet(Name),
    RemoveSet(Name),
    SetBase(Name, f64),
    AddTag(Name),
    RemoveTag(Name),
    Apply(Box<(Name, SavedSpec)>),
    RemoveStacks(u64, u32),
    RemoveMatching(Filter),
    SetLevel(u64, f64),
    SetCaller(u64, Name, f64),
    SetRemaining(u64, u64),
    /// An ability, its level, its input and its item.
    Grant(Name, f64, Option<Name>, Option<u64>),
    Revoke(u64),
    RevokeMatching(Filter),
    Equip(u64),
    /// An item, and who gets it.
    HandOver(u64, u64),
    ActivateMatching(Filter, Box<SavedPayload>),
    Cancel(u64),
    CancelMatching(Filter),
    Press(Name, Box<SavedPayload>),
    Release(Name),
    PressMatching(Filter, Box<SavedPayload>),
    ReleaseMatching(Filter),
    Confirm(SavedTargets),
    Decline,
    SupplyAim(u64, SavedTargets),
    FinishTask(u64, String, Vec<(String, SavedValue)>),
    SendEvent(Name, Box<SavedPayload>),
    ChangeCooldowns(Filter, CooldownChange, f64),
    /// On the actor that is hit.
    ProjectileHit([u64; 2], Option<([f64; 3], [f64; 3], u32)>),
    EndProjectile(u64),
    SwapAvatar(u64),
    SetRole(u8),
    /// Confirms one task with an aim, or declines it.
    AnswerTask(u64, Option<SavedTargets>),
    Unequip(u64),
    SetGrantLevel(u64, f64),
    BlockMotion,
    AdvanceClock(Name, f64),
}

/// Of effects or of abilities. `actor` is an effect's source or an ability's item.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Filter {
    pub what: Option<Name>,
    pub actor: Option<u64>,
    /// Any, all and none.
    pub tags: [Vec<Name>; 3],
    pub stacks: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPayload {
    pub instigator: Option<u64>,
    pub targets: SavedTargets,
    pub magnitude: f64,
    pub context: Option<SavedContext>,
}

/// A position, and for an actor its facing and what is up, unless that is +z.
pub(crate) type SavedPlace = ([f64; 3], Option<[f64; 3]>, Option<[f64; 3]>);

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Veto,
    /// A magnitude, a duration or a custom function's value.
    Number(f64),
    Targets(SavedTargets),
    TakesTask,
    /// A command that the hook queued.
    Queued(u64, Command),
}
