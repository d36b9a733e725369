//! What the server tells one client at one time.

use super::Rejection;
use super::records::PackedRecord;
use super::state::{Access, Key};
use super::wire::{Wire, wire_enum, wire_struct};
use crate::persist::save::Writer;
use crate::persist::save::format::SavedContext;
use crate::{ActorId, CueId, CuePhase, Denial, Event, EventKind, Library, Micros, TagId, Unmet};

/// It holds all that the client may lack of its own actors, its inputs and the records, so those always
/// agree with `now`. Any later update makes it needless.
pub(super) struct Update {
    pub now: Micros,
    /// Whether the client has acknowledged nothing yet, so that this builds on nothing.
    pub is_first: bool,
    /// Whether it leaves out what both of the two updates before it held, so that the client needs one of those.
    pub is_chained: bool,
    /// The world's time less the client's clock, as its latest packets arrived.
    pub clock_gap: i64,
    /// The last key that has arrived, and how many up to that are yet to be run.
    pub keys: (u64, u64),
    pub lateness: Micros,
    /// How many records came before these.
    pub earlier_records: u64,
    pub records: Vec<PackedRecord>,
    pub actors: Vec<(ActorId, Delta)>,
}

pub(super) enum Delta {
    /// Despawned, or no longer relevant.
    Gone,
    Whole(Access, Vec<(Key, Vec<u8>)>),
    /// Each field that has changed since the client's acknowledgement. One that is empty has gone.
    Changes(Vec<(Key, Vec<u8>)>),
}

/// Something that happened and leaves no state to tell of it. Records arrive once each, and in order.
#[derive(Clone)]
pub(super) enum Record {
    Cue(Box<SentCue>),
    CueDestroyed(ActorId, CueId),
    /// An instance's serial.
    Cancelled(ActorId, u64),
    Rejected(u64, Rejection),
}

/// A `Cue` event, with the `CuePlayed` events that followed it.
#[derive(Clone)]
pub(super) struct SentCue {
    pub actor: ActorId,
    pub tag: TagId,
    pub phase: CuePhase,
    pub source: ActorId,
    pub level: f64,
    pub stacks: u32,
    pub magnitude: f64,
    pub context: SavedContext,
    /// Each with its magnitude, if it has one of its own.
    pub played: Vec<(CueId, Option<f64>)>,
    /// Whether only local cues handle it. Its owner is told, but only so as not to take it back.
    pub is_local: bool,
}

impl SentCue {
    /// The cues among some events, in order.
    pub fn among(events: &[Event], library: &Library) -> impl Iterator<Item = (usize, Self)> {
        events.iter().enumerate().filter_map(|(index, event)| {
            let EventKind::Cue { tag, phase, source, level, stacks, magnitude, ref context } = event.kind
            else {
                return None;
            };
            let played = events[index + 1..].iter().map_while(|next| match &next.kind {
                EventKind::CuePlayed { cue, parameters, .. } if next.cause == Some(event.id) => {
                    Some((*cue, Some(parameters.magnitude).filter(|own| *own != magnitude)))
                }
                _ => None,
            });
            let cue = Self {
                actor: event.actor,
                tag,
                phase,
                source,
                level,
                stacks,
                magnitude,
                context: Writer::for_wire(library).context(context),
                played: played.collect(),
                is_local: false,
            };
            Some((index, cue))
        })
    }
}

wire_struct! {
    Update { now, is_first, is_chained, clock_gap, keys, lateness, earlier_records, records, actors }
    SentCue { actor, tag, phase, source, level, stacks, magnitude, context, played, is_local }
}
wire_enum! { Delta: 0 Gone, 1 Whole(access, fields), 2 Changes(fields), }
wire_enum! { Record: 0 Cue(cue), 1 CueDestroyed(actor, cue), 2 Cancelled(actor, serial), 3 Rejected(key, reason), }
wire_enum! { CuePhase: 0 Executed, 1 OnActive, 2 WhileActive, 3 Removed, 4 Updated, }
wire_enum! { Rejection: 0 Denied(denial), 1 NotOwner, 2 Forbidden, 3 BadAim, 4 TooFast, 5 NothingWaits, 6 Disconnected, }
wire_enum! { Unmet: 0 Lacks(tag), 1 Holds(tag), 2 Condition, }
wire_enum! { Denial:
    0 NotGranted, 1 Role, 2 AlreadyActive, 3 Cooldown { remaining, tag, clock }, 4 Cost { attribute, needs, has, of_item },
    5 BlockedByAbility(ability), 6 BlockedByEffect(effect), 7 Requires(unmet), 8 SourceRequires(unmet),
    9 TargetRequires(unmet), 10 TooManyInstances, 11 ChainStopped, 12 Broken, 13 NotFinite,
    14 EffectRefused(effect), 15 Range { distance, range },
}
