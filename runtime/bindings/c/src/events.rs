//! Events, one flat struct at a time, since a union is awkward in most languages that call C.

use std::ffi::c_char;

use gasworks_runtime::{AbilityId, CuePhase, Event, EventKind, Interest, MontageEnd, MontageId};

use crate::context::{empty_context, gw_context, gw_targets};
use crate::event_kinds::*;
use crate::handles::{Held, gw_actor, gw_handle, or_nobody};
use crate::library::Content;
use crate::memory::{Growing, Loans, gw_bool, put_sized};
use crate::names::gw_id;
use crate::reasons::gw_reason;
use crate::session::manage;
use crate::status::{Failure, GW_EMPTY, guard, gw_status};
use crate::world::{gw_micros, gw_world, micros, or_forever};

/// Something that happened to `actor`. Each `GW_EVENT` says which fields it sets, and the others are 0 or empty. Its
/// pointers last until the world's next `gw_next_event`, or until the world is freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_event {
    pub size: usize,
    pub kind: gw_event_kind,
    pub phase: gw_phase,
    /// Counted from 1, listened to or not.
    pub number: u64,
    /// The number of the event that led to it; 0 if a call did.
    pub cause: u64,
    pub at: gw_micros,
    pub actor: gw_actor,
    pub other: gw_actor,
    pub handle: gw_handle,
    pub attribute: gw_id,
    pub tag: gw_id,
    pub effect: gw_id,
    pub ability: gw_id,
    pub cue: gw_id,
    pub montage: gw_id,
    pub value: f64,
    pub old_value: f64,
    pub base: f64,
    pub old_base: f64,
    pub asked: f64,
    pub magnitude: f64,
    pub excess: f64,
    pub level: f64,
    /// `GW_FOREVER` if it has no end.
    pub ends: gw_micros,
    pub count: u32,
    pub flag: gw_bool,
    pub targets: gw_targets,
    /// Never null.
    pub text: *const c_char,
    /// Never null.
    pub context: *const gw_context,
    /// Null unless it was refused or denied.
    pub reason: *const gw_reason,
}

unsafe impl Growing for gw_event {}

const TOPICS: [(gw_topics, Interest); 9] = [
    (GW_TOPIC_ACTORS, Interest::ACTORS),
    (GW_TOPIC_ATTRIBUTES, Interest::ATTRIBUTES),
    (GW_TOPIC_EXECUTIONS, Interest::EXECUTIONS),
    (GW_TOPIC_TAGS, Interest::TAGS),
    (GW_TOPIC_EFFECTS, Interest::EFFECTS),
    (GW_TOPIC_CUES, Interest::CUES),
    (GW_TOPIC_GAMEPLAY, Interest::GAMEPLAY),
    (GW_TOPIC_WARNINGS, Interest::WARNINGS),
    (GW_TOPIC_ABILITIES, Interest::ABILITIES),
];

/// Chooses which events are kept from now on; to start with, none are. They pile up until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn gw_listen(world: gw_world, topics: gw_topics) -> gw_status {
    guard(|| {
        manage(world, |session| {
            if topics & !GW_TOPIC_ALL != 0 {
                return Err(Failure::argument(format!("{topics:#x} has a bit that is no GW_TOPIC")));
            }
            let wanted = TOPICS.into_iter().filter(|(bit, _)| topics & bit != 0);
            session.interest = wanted.fold(Interest::NONE, |all, (_, interest)| all | interest);
            session.world.listen(session.interest);
            Ok(())
        })
    })
}

/// Takes the oldest event, or gives `GW_EMPTY`. The world may be changed between two of these calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_next_event(world: gw_world, event: *mut gw_event) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let event = unsafe { put_sized(event, "event")? };
            session.collect_events();
            session.loans.end();
            let mut waiting = std::iter::from_fn(|| session.events.pop_front());
            let next = waiting.find_map(|(own, content)| flatten(&own, &content, &mut session.loans));
            event.set(next.ok_or(Failure::new(GW_EMPTY, ""))?);
            Ok(())
        })
    })
}

fn cue_phase(phase: CuePhase) -> gw_phase {
    match phase {
        CuePhase::Executed => GW_PHASE_EXECUTED,
        CuePhase::OnActive => GW_PHASE_ON_ACTIVE,
        CuePhase::WhileActive => GW_PHASE_WHILE_ACTIVE,
        CuePhase::Removed => GW_PHASE_REMOVED,
        _ => 0,
    }
}

fn montage_end(end: MontageEnd) -> gw_phase {
    match end {
        MontageEnd::Completed => GW_PHASE_COMPLETED,
        MontageEnd::Interrupted => GW_PHASE_INTERRUPTED,
        _ => GW_PHASE_CANCELLED,
    }
}

/// `None` for the events of networks, replays and graph debugging, which C does not have.
fn flatten(own: &Event, content: &Content, loans: &mut Loans) -> Option<gw_event> {
    let of_kind = |kind| gw_event {
        kind,
        number: own.id.get(),
        cause: own.cause.map_or(0, |cause| cause.get()),
        at: micros(own.at),
        actor: own.actor.to_bits(),
        text: c"".as_ptr(),
        context: empty_context(),
        ..gw_event::blank()
    };
    let of_effect = |kind, effect, handle: gw_handle| gw_event {
        effect: content.id(effect),
        ability: content.id_or_none(content.library.ability_of(effect)),
        handle,
        ..of_kind(kind)
    };
    let of_ability = |kind, ability, handle: gw_handle| gw_event {
        ability: content.id::<AbilityId>(ability),
        handle,
        ..of_kind(kind)
    };
    let of_montage = |kind, montage| gw_event { montage: content.id::<MontageId>(montage), ..of_kind(kind) };
    let none = gw_handle::default();
    Some(match own.kind {
        EventKind::Spawned => of_kind(GW_EVENT_SPAWNED),
        EventKind::Despawned => of_kind(GW_EVENT_DESPAWNED),
        EventKind::AvatarSwapped { .. } => of_kind(GW_EVENT_AVATAR_SWAPPED),
        EventKind::AttributeChanged { attribute, old_base, base, old_current, current, .. } => gw_event {
            attribute: content.id(attribute),
            old_base,
            base,
            old_value: old_current,
            value: current,
            ..of_kind(GW_EVENT_ATTRIBUTE_CHANGED)
        },
        EventKind::Executed {
            attribute,
            effect,
            source,
            asked,
            magnitude,
            amount,
            excess,
            ref context,
            ..
        } => gw_event {
            attribute: content.id(attribute),
            other: source.to_bits(),
            asked,
            magnitude,
            value: amount,
            excess,
            context: loans.context(content, context),
            ..of_effect(GW_EVENT_EXECUTED, effect, none)
        },
        EventKind::TagChanged { tag, count, .. } => {
            gw_event { tag: content.id(tag), count, ..of_kind(GW_EVENT_TAG_CHANGED) }
        }
        EventKind::Applied { effect, source, level, stacks, handle, joined, ends, .. } => gw_event {
            other: source.to_bits(),
            level,
            count: stacks,
            flag: joined.into(),
            ends: or_forever(ends),
            ..of_effect(GW_EVENT_APPLIED, effect, handle.map_or(none, Held::to_c))
        },
        EventKind::Refused { effect, source, reason, .. } => gw_event {
            other: source.to_bits(),
            reason: loans.one(content.refusal(reason)),
            text: loans.text(&reason.to_string()),
            ..of_effect(GW_EVENT_REFUSED, effect, none)
        },
        EventKind::Overflowed { effect, handle, .. } => of_effect(GW_EVENT_OVERFLOWED, effect, handle.to_c()),
        EventKind::Ticked { effect, handle, stacks, .. } => {
            gw_event { count: stacks, ..of_effect(GW_EVENT_TICKED, effect, handle.to_c()) }
        }
        EventKind::Altered { effect, handle, level, stacks, ends, .. } => gw_event {
            level,
            count: stacks,
            ends: or_forever(ends),
            ..of_effect(GW_EVENT_ALTERED, effect, handle.to_c())
        },
        EventKind::VarSet { effect, handle, ref name, value, .. } => {
            gw_event { text: loans.text(name), value, ..of_effect(GW_EVENT_VAR_SET, effect, handle.to_c()) }
        }
        EventKind::Reacted { effect, handle, other, amount, .. } => gw_event {
            other: or_nobody(other),
            value: amount,
            ..of_effect(GW_EVENT_REACTED, effect, handle.to_c())
        },
        EventKind::Inhibited { effect, handle, .. } => of_effect(GW_EVENT_INHIBITED, effect, handle.to_c()),
        EventKind::Resumed { effect, handle, .. } => of_effect(GW_EVENT_RESUMED, effect, handle.to_c()),
        EventKind::Removed { effect, handle, stacks, expired, .. } => gw_event {
            count: stacks,
            flag: expired.into(),
            ..of_effect(GW_EVENT_REMOVED, effect, handle.to_c())
        },
        EventKind::Cue { tag, phase, source, level, stacks, magnitude, ref context, .. } => gw_event {
            tag: content.id(tag),
            phase: cue_phase(phase),
            other: source.to_bits(),
            level,
            count: stacks,
            magnitude,
            context: loans.context(content, context),
            ..of_kind(GW_EVENT_CUE)
        },
        EventKind::CuePlayed { cue, phase, parameters: ref given, .. } => gw_event {
            cue: content.id(cue),
            tag: content.id(given.sent),
            phase: cue_phase(phase),
            other: given.source.to_bits(),
            level: given.level,
            count: given.stacks,
            magnitude: given.magnitude,
            value: given.normalised,
            text: loans.text(content.library.cue(cue).map_or("", |cue| cue.resource())),
            context: loans.context(content, &given.context),
            ..of_kind(GW_EVENT_CUE_PLAYED)
        },
        EventKind::CueDestroyed { cue, .. } => {
            gw_event { cue: content.id(cue), ..of_kind(GW_EVENT_CUE_DESTROYED) }
        }
        EventKind::Sent { tag, source, magnitude, ref context, .. } => gw_event {
            tag: content.id(tag),
            other: source.to_bits(),
            magnitude,
            context: loans.context(content, context),
            ..of_kind(GW_EVENT_SENT)
        },
        EventKind::Custom { ref name, .. } => gw_event { text: loans.text(name), ..of_kind(GW_EVENT_CUSTOM) },
        EventKind::Granted { ability, grant, item, level, .. } => {
            gw_event { other: or_nobody(item), level, ..of_ability(GW_EVENT_GRANTED, ability, grant.to_c()) }
        }
        EventKind::Revoked { ability, grant, .. } => of_ability(GW_EVENT_REVOKED, ability, grant.to_c()),
        EventKind::Activated { ability, handle, item, level, ref targets, .. } => gw_event {
            other: or_nobody(item),
            level,
            targets: loans.targets(targets),
            ..of_ability(GW_EVENT_ACTIVATED, ability, handle.to_c())
        },
        EventKind::Denied { ability, item, reason, at_commit, .. } => gw_event {
            other: or_nobody(item),
            flag: at_commit.into(),
            reason: loans.one(content.denial(reason)),
            text: loans.text(&reason.describe(&content.library)),
            ..of_ability(GW_EVENT_DENIED, ability, none)
        },
        EventKind::Buffered { ability, item, until, .. } => gw_event {
            other: or_nobody(item),
            ends: micros(until),
            ..of_ability(GW_EVENT_BUFFERED, ability, none)
        },
        EventKind::Committed { ability, handle, cost, cooldown, .. } => gw_event {
            flag: cost.into(),
            count: cooldown.into(),
            ..of_ability(GW_EVENT_COMMITTED, ability, handle.to_c())
        },
        EventKind::Ended { ability, handle, cancelled, .. } => {
            gw_event { flag: cancelled.into(), ..of_ability(GW_EVENT_ENDED, ability, handle.to_c()) }
        }
        EventKind::CooldownChanged { ability, item, charges, next, .. } => gw_event {
            other: or_nobody(item),
            count: charges,
            ends: or_forever(next),
            ..of_ability(GW_EVENT_COOLDOWN_CHANGED, ability, none)
        },
        EventKind::MontageStarted { montage, rate, .. } => {
            gw_event { value: rate, ..of_montage(GW_EVENT_MONTAGE_STARTED, montage) }
        }
        EventKind::MontageSection { montage, ref section, start, .. } => gw_event {
            text: loans.text(section),
            value: start,
            ..of_montage(GW_EVENT_MONTAGE_SECTION, montage)
        },
        EventKind::MontageBlendingOut { montage, .. } => of_montage(GW_EVENT_MONTAGE_BLENDING_OUT, montage),
        EventKind::MontageEnded { montage, end, .. } => {
            gw_event { phase: montage_end(end), ..of_montage(GW_EVENT_MONTAGE_ENDED, montage) }
        }
        EventKind::Launched { projectile, ability, .. } => {
            of_ability(GW_EVENT_LAUNCHED, ability, projectile.to_c())
        }
        EventKind::Struck { projectile, target, .. } => {
            gw_event { handle: projectile.to_c(), other: target.to_bits(), ..of_kind(GW_EVENT_STRUCK) }
        }
        EventKind::ProjectileEnded { projectile, .. } => {
            gw_event { handle: projectile.to_c(), ..of_kind(GW_EVENT_PROJECTILE_ENDED) }
        }
        EventKind::Warning(ref warning) => {
            gw_event { text: loans.text(&warning.describe(&content.library)), ..of_kind(GW_EVENT_WARNING) }
        }
        _ => return None,
    })
}
