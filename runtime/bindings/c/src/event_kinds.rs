//! The numbers of topics, events and phases.

/// Which events a game wants. Combine them with `|`.
pub type gw_topics = u32;

/// `SPAWNED` to `AVATAR_SWAPPED`.
pub const GW_TOPIC_ACTORS: gw_topics = 1;
/// `ATTRIBUTE_CHANGED`.
pub const GW_TOPIC_ATTRIBUTES: gw_topics = 2;
/// `EXECUTED`.
pub const GW_TOPIC_EXECUTIONS: gw_topics = 4;
/// `TAG_CHANGED`.
pub const GW_TOPIC_TAGS: gw_topics = 8;
/// `APPLIED` to `REMOVED`.
pub const GW_TOPIC_EFFECTS: gw_topics = 16;
/// `CUE` to `CUE_DESTROYED`.
pub const GW_TOPIC_CUES: gw_topics = 32;
/// `SENT` and `CUSTOM`.
pub const GW_TOPIC_GAMEPLAY: gw_topics = 64;
/// `WARNING`.
pub const GW_TOPIC_WARNINGS: gw_topics = 128;
/// `GRANTED` to `PROJECTILE_ENDED`.
pub const GW_TOPIC_ABILITIES: gw_topics = 256;
/// Every topic of this header.
pub const GW_TOPIC_ALL: gw_topics = 511;

/// What happened. Later versions may add more, so pass over a kind that is not known.
pub type gw_event_kind = u32;

/// The actor entered the world.
pub const GW_EVENT_SPAWNED: gw_event_kind = 1;
/// The actor left it.
pub const GW_EVENT_DESPAWNED: gw_event_kind = 2;
/// The actor has a new body, which `gw_avatar` gives.
pub const GW_EVENT_AVATAR_SWAPPED: gw_event_kind = 3;
/// `attribute` went from `old_value` to `value`, and its base from `old_base` to `base`.
pub const GW_EVENT_ATTRIBUTE_CHANGED: gw_event_kind = 4;
/// `effect`, or the cost of `ability`, from `other`, changed the base of `attribute` by `value`, after bounds cut off
/// `excess`. What was `asked` became `magnitude` through reactions. It has a `context`.
pub const GW_EVENT_EXECUTED: gw_event_kind = 5;
/// The actor now holds exactly `tag` `count` times.
pub const GW_EVENT_TAG_CHANGED: gw_event_kind = 6;
/// `effect` from `other` landed at `level`, as `handle`, with `count` stacks until `ends`. `flag`: it joined a stack.
pub const GW_EVENT_APPLIED: gw_event_kind = 7;
/// `effect` from `other` did not apply, for `reason`, which `text` gives in words.
pub const GW_EVENT_REFUSED: gw_event_kind = 8;
/// An application of `effect` arrived at the full stack `handle`.
pub const GW_EVENT_OVERFLOWED: gw_event_kind = 9;
/// The periodic `effect` `handle` is executing, with `count` stacks.
pub const GW_EVENT_TICKED: gw_event_kind = 10;
/// `effect` `handle` now has `level`, `count` stacks and `ends`.
pub const GW_EVENT_ALTERED: gw_event_kind = 11;
/// The var `text` of `effect` `handle` now has `value`.
pub const GW_EVENT_VAR_SET: gw_event_kind = 12;
/// A reaction of `effect` `handle` is running, with `other` and the amount `value`.
pub const GW_EVENT_REACTED: gw_event_kind = 13;
/// `effect` `handle` is switched off.
pub const GW_EVENT_INHIBITED: gw_event_kind = 14;
/// `effect` `handle` is switched on again.
pub const GW_EVENT_RESUMED: gw_event_kind = 15;
/// `effect` `handle` is gone, having had `count` stacks. `flag`: it expired.
pub const GW_EVENT_REMOVED: gw_event_kind = 16;
/// The cue `tag` was sent by `other`, with `phase`, `level`, `count` stacks, `magnitude` and `context`.
pub const GW_EVENT_CUE: gw_event_kind = 17;
/// Play the asset `cue`. It has the fields of `GW_EVENT_CUE`; `value` is the magnitude within its range, from 0 to 1,
/// and `text` is its resource.
pub const GW_EVENT_CUE_PLAYED: gw_event_kind = 18;
/// The looping `cue` is done.
pub const GW_EVENT_CUE_DESTROYED: gw_event_kind = 19;
/// The actor got the gameplay event `tag` from `other`, with `magnitude` and `context`.
pub const GW_EVENT_SENT: gw_event_kind = 20;
/// The `Custom` step `text` is calling the host.
pub const GW_EVENT_CUSTOM: gw_event_kind = 21;
/// The actor got `ability` as `handle`, at `level`, with the item `other`.
pub const GW_EVENT_GRANTED: gw_event_kind = 22;
/// The grant `handle` of `ability` is gone.
pub const GW_EVENT_REVOKED: gw_event_kind = 23;
/// `ability` started as `handle`, at `level`, with the item `other`, aimed at `targets`.
pub const GW_EVENT_ACTIVATED: gw_event_kind = 24;
/// `ability` with the item `other` did not start, for `reason`, which `text` gives in words. `flag`: it had started, and
/// could not commit.
pub const GW_EVENT_DENIED: gw_event_kind = 25;
/// A press for `ability` with the item `other` is kept until `ends`.
pub const GW_EVENT_BUFFERED: gw_event_kind = 26;
/// `ability` `handle` is paying. `flag`: its cost. `count` is 1 if its cooldown starts.
pub const GW_EVENT_COMMITTED: gw_event_kind = 27;
/// `ability` `handle` has ended. `flag`: it was cancelled.
pub const GW_EVENT_ENDED: gw_event_kind = 28;
/// `ability` with the item `other` has `count` charges. The next is back at `ends`; `GW_FOREVER` if all are.
pub const GW_EVENT_COOLDOWN_CHANGED: gw_event_kind = 29;
/// Start the animation for `montage`, at the rate `value`.
pub const GW_EVENT_MONTAGE_STARTED: gw_event_kind = 30;
/// `montage` is at the section `text`, which starts at `value` seconds.
pub const GW_EVENT_MONTAGE_SECTION: gw_event_kind = 31;
/// `montage` is about to end.
pub const GW_EVENT_MONTAGE_BLENDING_OUT: gw_event_kind = 32;
/// `montage` has stopped, in the way that `phase` says.
pub const GW_EVENT_MONTAGE_ENDED: gw_event_kind = 33;
/// `ability` launched the projectile `handle`.
pub const GW_EVENT_LAUNCHED: gw_event_kind = 34;
/// The projectile `handle` hit `other`.
pub const GW_EVENT_STRUCK: gw_event_kind = 35;
/// The projectile `handle` is gone.
pub const GW_EVENT_PROJECTILE_ENDED: gw_event_kind = 36;
/// Content did something that it surely did not mean to. Log `text`.
pub const GW_EVENT_WARNING: gw_event_kind = 37;

/// Which moment a cue is for, or how a montage stopped.
pub type gw_phase = u32;

/// An instant effect, a tick or a `Cue` step.
pub const GW_PHASE_EXECUTED: gw_phase = 1;
/// A lasting effect has just started or resumed.
pub const GW_PHASE_ON_ACTIVE: gw_phase = 2;
/// A lasting effect is on.
pub const GW_PHASE_WHILE_ACTIVE: gw_phase = 3;
/// A lasting effect has ended or is inhibited.
pub const GW_PHASE_REMOVED: gw_phase = 4;
/// The montage played to its end.
pub const GW_PHASE_COMPLETED: gw_phase = 5;
/// Another montage took its slot.
pub const GW_PHASE_INTERRUPTED: gw_phase = 6;
/// Its task was stopped, its ability ended, or its avatar went.
pub const GW_PHASE_CANCELLED: gw_phase = 7;
