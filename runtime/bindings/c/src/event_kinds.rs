//! The numbers of topics, events, phases and details.

/// Which events a game wants. Combine them with `|`.
pub type gw_topics = u32;

/// `SPAWNED` to `AVATAR_SWAPPED`, and `ROLLED_BACK` to `ADVANCED`.
pub const GW_TOPIC_ACTORS: gw_topics = 1;
/// `ATTRIBUTE_CHANGED`.
pub const GW_TOPIC_ATTRIBUTES: gw_topics = 2;
/// `EXECUTED`.
pub const GW_TOPIC_EXECUTIONS: gw_topics = 4;
/// `TAG_CHANGED`.
pub const GW_TOPIC_TAGS: gw_topics = 8;
/// `APPLIED` to `REMOVED`.
pub const GW_TOPIC_EFFECTS: gw_topics = 16;
/// `CUE` to `CUE_DESTROYED`, and `CUE_TAKEN_BACK`.
pub const GW_TOPIC_CUES: gw_topics = 32;
/// `SENT` and `CUSTOM`.
pub const GW_TOPIC_GAMEPLAY: gw_topics = 64;
/// `WARNING`.
pub const GW_TOPIC_WARNINGS: gw_topics = 128;
/// `GRANTED` to `PROJECTILE_ENDED`, `LEVEL_CHANGED` and `MONTAGE_RATE`.
pub const GW_TOPIC_ABILITIES: gw_topics = 256;
/// Every topic above.
pub const GW_TOPIC_ALL: gw_topics = 511;
/// `NODE_RAN` to `TASK_ENDED`, for a debugger.
pub const GW_TOPIC_GRAPHS: gw_topics = 512;
/// On a client: `PREDICTED` to `CORRECTED`.
pub const GW_TOPIC_NETWORK: gw_topics = 1024;

/// What happened. Later versions may add more, so pass over a kind that is not known.
pub type gw_event_kind = u32;

/// The actor entered the world.
pub const GW_EVENT_SPAWNED: gw_event_kind = 1;
/// The actor left it.
pub const GW_EVENT_DESPAWNED: gw_event_kind = 2;
/// The actor has a new body, which is the `avatar` of its `extras`.
pub const GW_EVENT_AVATAR_SWAPPED: gw_event_kind = 3;
/// `attribute` went from `old_value` to `value`, and its base from `old_base` to `base`.
pub const GW_EVENT_ATTRIBUTE_CHANGED: gw_event_kind = 4;
/// `effect`, or the cost of `ability`, from `other`, changed the base of `attribute` by `value`, after bounds cut off
/// `excess`. What was `asked` became `magnitude` through the `reactions` of its `extras`. It has a `context`.
pub const GW_EVENT_EXECUTED: gw_event_kind = 5;
/// The actor now holds exactly `tag` `count` times.
pub const GW_EVENT_TAG_CHANGED: gw_event_kind = 6;
/// `effect` from `other` landed at `level`, as `handle`, with `count` stacks until `ends`, with `left` to go.
/// `flag`: it joined a stack.
pub const GW_EVENT_APPLIED: gw_event_kind = 7;
/// `effect` from `other` did not apply, for `reason`, which `text` gives in words.
pub const GW_EVENT_REFUSED: gw_event_kind = 8;
/// An application of `effect` arrived at the full stack `handle`.
pub const GW_EVENT_OVERFLOWED: gw_event_kind = 9;
/// The periodic `effect` `handle` is executing, with `count` stacks.
pub const GW_EVENT_TICKED: gw_event_kind = 10;
/// `effect` `handle` now has `level`, `count` stacks, `ends` and `left`.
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
/// and `text` is its resource. Its `extras` have `matched` and both actors' tags.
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
/// `ability` with the item `other` has `count` charges. The next is back at `ends`, in `left`; `GW_FOREVER` if
/// all are.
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
/// Content did something that it surely did not mean to. Log `text`. `detail` is a `GW_FAULT`, and its `extras` have
/// `culprits`.
pub const GW_EVENT_WARNING: gw_event_kind = 37;
/// The actor went back to a checkpoint, and its replay follows.
pub const GW_EVENT_ROLLED_BACK: gw_event_kind = 38;
/// The instant `effect` has put the actor at `point`.
pub const GW_EVENT_TELEPORTED: gw_event_kind = 39;
/// The motion of `effect` `handle` met a wall.
pub const GW_EVENT_MOTION_BLOCKED: gw_event_kind = 40;
/// `other` has the number `value` in the actor's link `tag`. `flag`: it has left the link instead.
pub const GW_EVENT_LINK_CHANGED: gw_event_kind = 41;
/// The actor's `clock` now runs at the rate `value`.
pub const GW_EVENT_RATE_CHANGED: gw_event_kind = 42;
/// The actor's stepped `clock` is moving on by `magnitude` turns, to `value`. On a client, turns that are taken back are
/// negative.
pub const GW_EVENT_ADVANCED: gw_event_kind = 43;
/// The grant `handle` of `ability`, with the item `other`, now has `level`.
pub const GW_EVENT_LEVEL_CHANGED: gw_event_kind = 44;
/// `montage` now plays at the rate `value`.
pub const GW_EVENT_MONTAGE_RATE: gw_event_kind = 45;
/// Flow has reached a node of `ability` `handle`, by the wire at place `count` in its graph's list. Its `extras` have
/// the `node`.
pub const GW_EVENT_NODE_RAN: gw_event_kind = 46;
/// A node of `ability` `handle` has read the input `text`. `flag`: it has set that output instead. Its `extras` have the
/// `node` and the `pin`.
pub const GW_EVENT_PIN_SET: gw_event_kind = 47;
/// A node of `ability` has started to wait, as the task `handle`. Its `extras` have the `node` and the `activation`.
pub const GW_EVENT_TASK_STARTED: gw_event_kind = 48;
/// The task `handle` waits no more.
pub const GW_EVENT_TASK_ENDED: gw_event_kind = 49;
/// On a client: the input `key` has taken effect on `ability`, ahead of the server.
pub const GW_EVENT_PREDICTED: gw_event_kind = 50;
/// On a client: the server has done what the input `key` asked for, perhaps of `ability`.
pub const GW_EVENT_CONFIRMED: gw_event_kind = 51;
/// On a client: it has not, for `reason`, which `text` gives in words. Events follow that undo what was predicted.
pub const GW_EVENT_REJECTED: gw_event_kind = 52;
/// On a client: something predicted has turned out otherwise. `detail` is a `GW_CORRECTED`.
pub const GW_EVENT_CORRECTED: gw_event_kind = 53;
/// On a client: the predicted cue `tag` with `phase` did not happen, so cut it short.
pub const GW_EVENT_CUE_TAKEN_BACK: gw_event_kind = 54;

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
/// The stacks or the magnitude of a looping cue have changed.
pub const GW_PHASE_UPDATED: gw_phase = 8;

/// Which correction or fault an event tells of. Later versions may add more.
pub type gw_detail = u32;

/// `attribute` was predicted as `old_value`, and is `value`.
pub const GW_CORRECTED_ATTRIBUTE: gw_detail = 1;
/// The count of `tag`.
pub const GW_CORRECTED_TAG: gw_detail = 2;
/// The stacks of `effect`.
pub const GW_CORRECTED_EFFECT: gw_detail = 3;
/// Whether `ability` is running.
pub const GW_CORRECTED_ABILITY: gw_detail = 4;
/// The charges of `ability`, or when the next comes back.
pub const GW_CORRECTED_COOLDOWN: gw_detail = 5;
/// A formula gave NaN or infinity.
pub const GW_FAULT_NOT_FINITE: gw_detail = 6;
/// Magnitudes added up to infinity.
pub const GW_FAULT_OVERFLOW: gw_detail = 7;
/// A formula read a caller value that nobody set.
pub const GW_FAULT_MISSING_CALLER: gw_detail = 8;
/// A reaction set `amount` to NaN or infinity.
pub const GW_FAULT_BAD_AMOUNT: gw_detail = 9;
/// An effect kept switching itself off and on.
pub const GW_FAULT_UNSTABLE: gw_detail = 10;
/// An attribute is in a cycle that is too long or too dense to work out.
pub const GW_FAULT_TANGLED: gw_detail = 11;
/// An attribute's bounds kept moving.
pub const GW_FAULT_UNSETTLED: gw_detail = 12;
/// An ability was cancelled, as its work or its depth ran out.
pub const GW_FAULT_GRAPH_STOPPED: gw_detail = 13;
/// A chain of effects and abilities was too deep or too long.
pub const GW_FAULT_CHAIN_STOPPED: gw_detail = 14;
/// An effect or an ability went past a limit.
pub const GW_FAULT_PAST_LIMIT: gw_detail = 15;
