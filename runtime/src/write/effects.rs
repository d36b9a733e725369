//! Keeps tags, attributes and the world's indexes in step with an active effect.

use super::agenda::{Deferred, WakeUp};
use super::clocks;
use super::cues::CueCall;
use super::motion;
use super::notices::Notice;
use super::world_mut::WorldMut;
use super::{attributes, conditions, exclusive, kernels, looping_cues, notices, signals, tags};
use crate::base::copy_list;
use crate::eval::Frame;
use crate::library::{EffectDef, Program, Signal};
use crate::state::{ActiveEffect, Dates, Holder, PeriodTimer, TagChange};
use crate::{ActorId, EffectHandle, EventId, EventKind, Interest, Spec, View};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Expired,
    Removed,
    /// By `removed_when`, whose follow-ups come first in a settling.
    ByCondition,
}

/// A copy of the effect's spec and its circumstances, which steps can use whatever becomes of the effect.
#[inline]
pub(crate) fn detach(view: &View, handle: EffectHandle) -> Option<(Spec, Frame)> {
    let active = view.active(handle)?;
    Some((active.spec.clone(), Frame::of_active(handle.actor, active, active.now(view))))
}

/// Schedules those of an effect's dates that differ from `before`. The schedule drops outdated ones itself.
pub(crate) fn reschedule(world: &mut WorldMut<'_>, handle: EffectHandle, before: Dates) {
    if let Some(active) = world.view.active(handle) {
        world.schedule.enter_dates(active.age(handle.actor), active.dates(), before, &world.view.actors);
    }
}

pub(crate) fn set_period_timer(world: &mut WorldMut<'_>, handle: EffectHandle, timer: Option<PeriodTimer>) {
    if let Some(active) = world.view.active_mut(handle) {
        let before = active.dates();
        active.set_period_timer(timer);
        reschedule(world, handle, before);
    }
}

/// Samples what the effect's lasting modifiers cannot follow.
#[inline]
pub(crate) fn sample(
    world: &mut WorldMut<'_>,
    definition: &EffectDef,
    handle: EffectHandle,
    cause: Option<EventId>,
) {
    if !definition.samples.is_empty() {
        take_samples(world, &definition.samples, handle, cause);
    }
}

fn take_samples(world: &mut WorldMut<'_>, samples: &[Program], handle: EffectHandle, cause: Option<EventId>) {
    let start = world.memory.locals.len();
    world.evaluate_active(handle, cause, |evaluator, scope| {
        for sample in samples {
            let value = evaluator.value(sample, scope);
            evaluator.memory.locals.push(value);
        }
    });
    if let Some(active) = world.view.active_mut(handle) {
        copy_list(&mut active.upkeep.samples, &world.memory.locals[start..]);
    }
    world.memory.locals.truncate(start);
}

/// Switches an effect's grants and lasting modifiers on or off. The caller settles.
pub(crate) fn switch(world: &mut WorldMut<'_>, handle: EffectHandle, on: bool, cause: Option<EventId>) {
    let Some(active) = world.view.active_mut(handle).filter(|active| active.is_on != on) else { return };
    active.is_on = on;
    let spec = active.spec.clone();
    let Some(definition) = world.library.effect(spec.effect) else { return };
    change_grants(world, handle.actor, definition, &spec, on, cause);
    queue_ability_grants(world, definition, handle, cause);
    mark_modifiers(world, definition, handle.actor);
    signals::queue_buffered(world, handle.actor);
    if definition.pauses {
        clocks::keep_time(world, definition, handle);
    }
    if definition.motion.is_some() {
        motion::tell_host(world, handle.actor);
    }
}

#[inline]
fn queue_ability_grants(
    world: &mut WorldMut<'_>,
    definition: &EffectDef,
    handle: EffectHandle,
    cause: Option<EventId>,
) {
    if !definition.abilities.is_empty() {
        world.agenda.wake_up(handle.actor, WakeUp::EffectGrants(handle.serial), cause);
    }
    if definition.moves_charges {
        world.agenda.wake_up(handle.actor, WakeUp::Retune, cause);
    }
}

#[inline]
fn mark_modifiers(world: &mut WorldMut<'_>, definition: &EffectDef, holder: ActorId) {
    for modifier in &definition.lasting {
        attributes::mark_modified(world, holder, modifier.attribute);
    }
}

/// Tells the tasks that listen to the holder. The caller settles.
#[inline(always)]
pub(super) fn note_stacks(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    old: u32,
    new: u32,
    expired: bool,
    cause: Option<EventId>,
) {
    if world.library.overview().has_updated_cues && old != new && old.min(new) > 0 {
        looping_cues::update_of_effect(world, handle, cause);
    }
    if world.watchers.has_listeners(handle.actor)
        && let Some(spec) = world.view.active(handle).map(|active| active.spec.clone())
    {
        notices::notify(
            world,
            handle.actor,
            &Notice::Stacks { spec: &spec, handle, old, new, expired },
            cause,
        );
    }
}

#[inline]
pub(super) fn change_grants(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    definition: &EffectDef,
    spec: &Spec,
    on: bool,
    cause: Option<EventId>,
) {
    tags::change_all(world, holder, &definition.grants, TagChange::granted(on), cause);
    for tag in &spec.extras.grants {
        if !definition.grants.contains(tag) {
            tags::change(world, holder, *tag, TagChange::granted(on), cause);
        }
    }
}

/// Tells whatever depends on an effect's stacks, level or spec. The caller settles.
pub(crate) fn note_altered(world: &mut WorldMut<'_>, handle: EffectHandle) {
    let Some(active) = world.view.active(handle) else { return };
    let effect = active.spec.effect;
    let cause = Some(active.cause);
    if let Some(definition) = world.library.effect(effect) {
        mark_modifiers(world, definition, handle.actor);
        if definition.has_conditions() {
            conditions::queue(world, handle);
        }
        queue_ability_grants(world, definition, handle, cause);
    }
    signals::fire(world, handle.actor, Signal::Stacks(effect));
}

/// Changes an effect's stacks, level, caller values or timer, and gives the event. The caller settles.
pub(crate) fn alter(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    cause: Option<EventId>,
    change: &mut dyn FnMut(&mut ActiveEffect),
) -> Option<EventId> {
    let active = world.view.active_mut(handle)?;
    let before = active.dates();
    let old_stacks = active.stacks;
    change(active);
    let active = world.view.active(handle)?;
    let stacks = active.stacks;
    let altered = EventKind::Altered {
        effect: active.spec.effect,
        handle,
        level: active.spec.level,
        stacks,
        ends: active.forecast(world.view),
        left: active.own_time_left(world.view),
    };
    let event = Some(world.emit(Interest::EFFECTS, handle.actor, cause, || altered));
    reschedule(world, handle, before);
    note_altered(world, handle);
    note_stacks(world, handle, old_stacks, stacks, false, event);
    event
}

/// Switches a lasting effect's cues on or off.
pub(crate) fn show_cues(world: &mut WorldMut<'_>, handle: EffectHandle, on: bool, cause: Option<EventId>) {
    let Some((spec, mut frame)) = detach(world.view, handle) else { return };
    let Some(definition) = world.library.effect(spec.effect) else { return };
    frame.cause = cause;
    for cue in &definition.cues {
        let call = CueCall::new(*cue, &spec, &frame);
        if on {
            looping_cues::add(world, &call, Holder::Effect(handle.serial));
        } else {
            looping_cues::remove_of_effect(world, &call, handle.serial);
        }
    }
}

/// Takes an effect off its holder, and leaves its follow-up for the caller's settling. Gives the event.
pub(crate) fn lift(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    ending: Ending,
    by: Option<ActorId>,
    cause: Option<EventId>,
) -> Option<EventId> {
    let holder = handle.actor;
    let active = world.view.changeable(holder)?.effects.get(handle.serial)?;
    let effect = active.spec.effect;
    let stacks = active.stacks;
    let was_shown = active.announced_on == Some(true);
    let expired = ending == Ending::Expired;
    let definition = world.library.effect(effect)?;
    let cause = Some(world.emit(Interest::EFFECTS, holder, cause, move || EventKind::Removed {
        effect,
        handle,
        stacks,
        expired,
    }));
    if was_shown && !definition.cues.is_empty() {
        show_cues(world, handle, false, cause);
    }
    note_stacks(world, handle, stacks, 0, expired, cause);
    if definition.exclusive.is_some() {
        exclusive::queue_best_rival(world, handle);
    }
    let active = world.view.actor_mut(holder)?.effects.remove(handle.serial)?;
    if active.is_on {
        change_grants(world, holder, definition, &active.spec, false, cause);
        queue_ability_grants(world, definition, handle, cause);
    }
    world.watchers.remove(handle, world.view.if_known(active.spec.source), definition);
    // Within a settling, values are announced when its conditions are stable.
    let may_announce = active.is_on && ending != Ending::ByCondition;
    if !(may_announce
        && kernels::cascade_from_effect(world, holder, definition, &active.spec, stacks, true, cause))
    {
        if active.is_on {
            mark_modifiers(world, definition, holder);
        }
        signals::fire(world, holder, Signal::Stacks(effect));
    }
    if let Some(upkeep) = active.upkeep.written() {
        if upkeep.motion.is_some() {
            motion::tell_host(world, holder);
        }
        for (effect, stacks) in upkeep.lent.iter().rev() {
            world.agenda.wake_up(holder, WakeUp::TakeBack(*effect, *stacks), cause);
        }
    }
    if !definition.follow_up(expired).instructions.is_empty() {
        let frame = Frame { other: by, cause, ..Frame::of_active(holder, &active, active.now(world.view)) };
        let by_condition = ending == Ending::ByCondition;
        world.agenda.defer(Deferred::FollowUp { spec: active.spec, frame, expired, by_condition });
    }
    cause
}
