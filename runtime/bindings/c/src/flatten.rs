//! The fields of an event that need no memory of their own. This runs for every event, so it writes in place.

use std::mem::MaybeUninit;
use std::ptr::null;

use gasworks_runtime::net::Correction;
use gasworks_runtime::{AbilityId, ActorId, CuePhase, EffectId, Event, EventKind, MontageEnd, Warning};

use crate::context::{empty_context, gw_targets};
use crate::details::no_extras;
use crate::event_kinds::*;
use crate::events::gw_event;
use crate::handles::{Held, gw_handle, or_nobody};
use crate::library::Content;
use crate::world::{micros, or_forever};

impl gw_event {
    #[inline(always)]
    fn of_effect(&mut self, content: &Content, effect: EffectId) {
        (self.effect, self.ability) = content.effect_or_ability(effect);
    }

    #[inline(always)]
    fn of_ability(&mut self, content: &Content, ability: AbilityId, item: Option<ActorId>) {
        (self.ability, self.other) = (content.id(ability), or_nobody(item));
    }
}

/// Every field is written out, so that the zeros become a few wide stores and no call.
#[inline(always)]
fn common(own: &Event) -> gw_event {
    gw_event {
        size: size_of::<gw_event>(),
        kind: 0,
        phase: 0,
        number: own.id.get(),
        cause: own.cause.map_or(0, |cause| cause.get()),
        // A world's time ends long before the sign bit.
        at: own.at.get().cast_signed(),
        actor: own.actor.to_bits(),
        other: 0,
        handle: gw_handle::default(),
        attribute: 0,
        tag: 0,
        effect: 0,
        ability: 0,
        cue: 0,
        montage: 0,
        value: 0.0,
        old_value: 0.0,
        base: 0.0,
        old_base: 0.0,
        asked: 0.0,
        magnitude: 0.0,
        excess: 0.0,
        level: 0.0,
        ends: 0,
        count: 0,
        flag: 0,
        targets: gw_targets { actors: null(), actor_count: 0, point: null() },
        text: c"".as_ptr(),
        context: empty_context(),
        reason: null(),
        extras: no_extras(),
        left: 0,
        clock: 0,
        key: 0,
        point: [0.0; 3],
        detail: 0,
        reserved: 0,
    }
}

/// As many as both lists have.
#[inline(never)]
pub(crate) fn flatten_all(events: &[Event], content: &Content, out: &mut [MaybeUninit<gw_event>]) {
    for (own, out) in events.iter().zip(out) {
        add_kind(own, content, out.write(common(own)));
    }
}

pub(crate) fn flatten(own: &Event, content: &Content) -> gw_event {
    let mut out = [MaybeUninit::uninit()];
    flatten_all(std::slice::from_ref(own), content, &mut out);
    unsafe { out[0].assume_init() }
}

#[inline(always)]
fn add_kind(own: &Event, content: &Content, out: &mut gw_event) {
    out.kind = match own.kind {
        EventKind::Spawned => GW_EVENT_SPAWNED,
        EventKind::Despawned => GW_EVENT_DESPAWNED,
        EventKind::RolledBack => GW_EVENT_ROLLED_BACK,
        EventKind::AvatarSwapped { .. } => GW_EVENT_AVATAR_SWAPPED,
        EventKind::AttributeChanged { attribute, old_base, base, old_current, current, .. } => {
            out.attribute = content.id(attribute);
            (out.old_base, out.base, out.old_value, out.value) = (old_base, base, old_current, current);
            GW_EVENT_ATTRIBUTE_CHANGED
        }
        EventKind::Executed { attribute, effect, source, asked, magnitude, amount, excess, .. } => {
            out.of_effect(content, effect);
            (out.attribute, out.other) = (content.id(attribute), source.to_bits());
            (out.asked, out.magnitude, out.value, out.excess) = (asked, magnitude, amount, excess);
            GW_EVENT_EXECUTED
        }
        EventKind::TagChanged { tag, count, .. } => {
            (out.tag, out.count) = (content.id(tag), count);
            GW_EVENT_TAG_CHANGED
        }
        EventKind::Applied { effect, source, level, stacks, handle, joined, ends, left, .. } => {
            out.of_effect(content, effect);
            (out.other, out.handle) = (source.to_bits(), handle.map(Held::to_c).unwrap_or_default());
            (out.level, out.count, out.flag) = (level, stacks, joined.into());
            (out.ends, out.left) = (or_forever(ends), or_forever(left));
            GW_EVENT_APPLIED
        }
        EventKind::Refused { effect, source, .. } => {
            out.of_effect(content, effect);
            out.other = source.to_bits();
            GW_EVENT_REFUSED
        }
        EventKind::Overflowed { effect, handle, .. } => {
            out.of_effect(content, effect);
            out.handle = handle.to_c();
            GW_EVENT_OVERFLOWED
        }
        EventKind::Ticked { effect, handle, stacks, .. } => {
            out.of_effect(content, effect);
            (out.handle, out.count) = (handle.to_c(), stacks);
            GW_EVENT_TICKED
        }
        EventKind::Altered { effect, handle, level, stacks, ends, left, .. } => {
            out.of_effect(content, effect);
            (out.handle, out.level, out.count) = (handle.to_c(), level, stacks);
            (out.ends, out.left) = (or_forever(ends), or_forever(left));
            GW_EVENT_ALTERED
        }
        EventKind::VarSet { effect, handle, value, .. } => {
            out.of_effect(content, effect);
            (out.handle, out.value) = (handle.to_c(), value);
            GW_EVENT_VAR_SET
        }
        EventKind::Reacted { effect, handle, other, amount, .. } => {
            out.of_effect(content, effect);
            (out.handle, out.other, out.value) = (handle.to_c(), or_nobody(other), amount);
            GW_EVENT_REACTED
        }
        EventKind::Inhibited { effect, handle, .. } => {
            out.of_effect(content, effect);
            out.handle = handle.to_c();
            GW_EVENT_INHIBITED
        }
        EventKind::Resumed { effect, handle, .. } => {
            out.of_effect(content, effect);
            out.handle = handle.to_c();
            GW_EVENT_RESUMED
        }
        EventKind::Removed { effect, handle, stacks, expired, .. } => {
            out.of_effect(content, effect);
            (out.handle, out.count, out.flag) = (handle.to_c(), stacks, expired.into());
            GW_EVENT_REMOVED
        }
        EventKind::Cue { tag, phase, source, level, stacks, magnitude, .. } => {
            (out.tag, out.phase, out.other) = (content.id(tag), cue_phase(phase), source.to_bits());
            (out.level, out.count, out.magnitude) = (level, stacks, magnitude);
            GW_EVENT_CUE
        }
        EventKind::CuePlayed { cue, phase, parameters: ref given, .. } => {
            (out.cue, out.tag, out.phase) = (content.id(cue), content.id(given.sent), cue_phase(phase));
            (out.other, out.level, out.count) = (given.source.to_bits(), given.level, given.stacks);
            (out.magnitude, out.value) = (given.magnitude, given.normalised);
            GW_EVENT_CUE_PLAYED
        }
        EventKind::CueDestroyed { cue, .. } => {
            out.cue = content.id(cue);
            GW_EVENT_CUE_DESTROYED
        }
        EventKind::CueTakenBack { tag, phase, .. } => {
            (out.tag, out.phase) = (content.id(tag), cue_phase(phase));
            GW_EVENT_CUE_TAKEN_BACK
        }
        EventKind::Sent { tag, source, magnitude, .. } => {
            (out.tag, out.other, out.magnitude) = (content.id(tag), source.to_bits(), magnitude);
            GW_EVENT_SENT
        }
        EventKind::Custom { .. } => GW_EVENT_CUSTOM,
        EventKind::Teleported { effect, to, .. } => {
            out.of_effect(content, effect);
            out.point = to;
            GW_EVENT_TELEPORTED
        }
        EventKind::MotionBlocked { effect, handle, .. } => {
            out.of_effect(content, effect);
            out.handle = handle.to_c();
            GW_EVENT_MOTION_BLOCKED
        }
        EventKind::LinkChanged { name, other, number, .. } => {
            (out.tag, out.other) = (content.id(name), other.to_bits());
            (out.value, out.flag) = (number.unwrap_or(0.0), number.is_none().into());
            GW_EVENT_LINK_CHANGED
        }
        EventKind::RateChanged { clock, rate, .. } => {
            (out.clock, out.value) = (content.id(clock), rate);
            GW_EVENT_RATE_CHANGED
        }
        EventKind::Advanced { clock, by, to, .. } => {
            (out.clock, out.magnitude, out.value) = (content.id(clock), by, to);
            GW_EVENT_ADVANCED
        }
        EventKind::Granted { ability, grant, item, level, .. } => {
            out.of_ability(content, ability, item);
            (out.handle, out.level) = (grant.to_c(), level);
            GW_EVENT_GRANTED
        }
        EventKind::LevelChanged { ability, grant, item, level, .. } => {
            out.of_ability(content, ability, item);
            (out.handle, out.level) = (grant.to_c(), level);
            GW_EVENT_LEVEL_CHANGED
        }
        EventKind::Revoked { ability, grant, .. } => {
            (out.ability, out.handle) = (content.id(ability), grant.to_c());
            GW_EVENT_REVOKED
        }
        EventKind::Activated { ability, handle, item, level, .. } => {
            out.of_ability(content, ability, item);
            (out.handle, out.level) = (handle.to_c(), level);
            GW_EVENT_ACTIVATED
        }
        EventKind::Denied { ability, item, at_commit, .. } => {
            out.of_ability(content, ability, item);
            out.flag = at_commit.into();
            GW_EVENT_DENIED
        }
        EventKind::Buffered { ability, item, until, .. } => {
            out.of_ability(content, ability, item);
            out.ends = micros(until);
            GW_EVENT_BUFFERED
        }
        EventKind::Committed { ability, handle, cost, cooldown, .. } => {
            (out.ability, out.handle) = (content.id(ability), handle.to_c());
            (out.flag, out.count) = (cost.into(), cooldown.into());
            GW_EVENT_COMMITTED
        }
        EventKind::Ended { ability, handle, cancelled, .. } => {
            (out.ability, out.handle, out.flag) = (content.id(ability), handle.to_c(), cancelled.into());
            GW_EVENT_ENDED
        }
        EventKind::CooldownChanged { ability, item, charges, next, left, .. } => {
            out.of_ability(content, ability, item);
            (out.count, out.ends, out.left) = (charges, or_forever(next), or_forever(left));
            GW_EVENT_COOLDOWN_CHANGED
        }
        EventKind::MontageStarted { montage, rate, .. } => {
            (out.montage, out.value) = (content.id(montage), rate);
            GW_EVENT_MONTAGE_STARTED
        }
        EventKind::MontageSection { montage, start, .. } => {
            (out.montage, out.value) = (content.id(montage), start);
            GW_EVENT_MONTAGE_SECTION
        }
        EventKind::MontageRate { montage, rate, .. } => {
            (out.montage, out.value) = (content.id(montage), rate);
            GW_EVENT_MONTAGE_RATE
        }
        EventKind::MontageBlendingOut { montage, .. } => {
            out.montage = content.id(montage);
            GW_EVENT_MONTAGE_BLENDING_OUT
        }
        EventKind::MontageEnded { montage, end, .. } => {
            (out.montage, out.phase) = (content.id(montage), montage_end(end));
            GW_EVENT_MONTAGE_ENDED
        }
        EventKind::Launched { projectile, ability, .. } => {
            (out.ability, out.handle) = (content.id(ability), projectile.to_c());
            GW_EVENT_LAUNCHED
        }
        EventKind::Struck { projectile, target, .. } => {
            (out.handle, out.other) = (projectile.to_c(), target.to_bits());
            GW_EVENT_STRUCK
        }
        EventKind::ProjectileEnded { projectile, .. } => {
            out.handle = projectile.to_c();
            GW_EVENT_PROJECTILE_ENDED
        }
        EventKind::NodeRan { handle, node, wire, .. } => {
            (out.ability, out.handle, out.count) = (content.id(node.ability()), handle.to_c(), wire);
            GW_EVENT_NODE_RAN
        }
        EventKind::PinSet { handle, node, is_output, .. } => {
            (out.ability, out.handle, out.flag) =
                (content.id(node.ability()), handle.to_c(), is_output.into());
            GW_EVENT_PIN_SET
        }
        EventKind::TaskStarted { task, node, .. } => {
            (out.ability, out.handle) = (content.id(node.ability()), task.to_c());
            GW_EVENT_TASK_STARTED
        }
        EventKind::TaskEnded { task, .. } => {
            out.handle = task.to_c();
            GW_EVENT_TASK_ENDED
        }
        EventKind::Predicted { key, ability, .. } => {
            (out.key, out.ability) = (key.get(), content.id(ability));
            GW_EVENT_PREDICTED
        }
        EventKind::Confirmed { key, ability, .. } => {
            (out.key, out.ability) = (key.get(), content.id_or_none(ability));
            GW_EVENT_CONFIRMED
        }
        EventKind::Rejected { key, ability, .. } => {
            (out.key, out.ability) = (key.get(), content.id_or_none(ability));
            GW_EVENT_REJECTED
        }
        EventKind::Corrected { what, .. } => {
            out.detail = correction(what, content, out);
            GW_EVENT_CORRECTED
        }
        EventKind::Warning(ref warning) => {
            out.detail = fault(warning);
            GW_EVENT_WARNING
        }
        _ => 0,
    };
}

#[inline]
fn cue_phase(phase: CuePhase) -> gw_phase {
    match phase {
        CuePhase::Executed => GW_PHASE_EXECUTED,
        CuePhase::OnActive => GW_PHASE_ON_ACTIVE,
        CuePhase::WhileActive => GW_PHASE_WHILE_ACTIVE,
        CuePhase::Removed => GW_PHASE_REMOVED,
        CuePhase::Updated => GW_PHASE_UPDATED,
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

fn correction(what: Correction, content: &Content, out: &mut gw_event) -> gw_detail {
    match what {
        Correction::Attribute { attribute, predicted, actual, .. } => {
            (out.attribute, out.old_value, out.value) = (content.id(attribute), predicted, actual);
            GW_CORRECTED_ATTRIBUTE
        }
        Correction::Tag(tag) => {
            out.tag = content.id(tag);
            GW_CORRECTED_TAG
        }
        Correction::Effect(effect) => {
            out.of_effect(content, effect);
            GW_CORRECTED_EFFECT
        }
        Correction::Ability(ability) => {
            out.ability = content.id(ability);
            GW_CORRECTED_ABILITY
        }
        Correction::Cooldown(ability) => {
            out.ability = content.id(ability);
            GW_CORRECTED_COOLDOWN
        }
        _ => 0,
    }
}

fn fault(warning: &Warning) -> gw_detail {
    match warning {
        Warning::NotFinite { .. } => GW_FAULT_NOT_FINITE,
        Warning::Overflow { .. } => GW_FAULT_OVERFLOW,
        Warning::MissingCaller { .. } => GW_FAULT_MISSING_CALLER,
        Warning::BadAmount { .. } => GW_FAULT_BAD_AMOUNT,
        Warning::Unstable { .. } => GW_FAULT_UNSTABLE,
        Warning::Tangled { .. } => GW_FAULT_TANGLED,
        Warning::Unsettled { .. } => GW_FAULT_UNSETTLED,
        Warning::GraphStopped { .. } => GW_FAULT_GRAPH_STOPPED,
        Warning::ChainStopped { .. } => GW_FAULT_CHAIN_STOPPED,
        Warning::PastLimit { .. } => GW_FAULT_PAST_LIMIT,
        _ => 0,
    }
}
