//! An admitted application taking its place on the target.

use super::clocks;
use super::motion;
use crate::View;
use gasworks_schemas::assets::{StackPeriod, StackSpec};

use super::agenda::Deferred;
use super::world_mut::WorldMut;
use super::{effects, exclusive, kernels, vars};
use crate::eval::{Frame, Terms};
use crate::library::{EffectDef, StackingDef};
use crate::state::{ActiveEffect, Dates, PeriodTimer, Timer};
use crate::{EffectHandle, EventId, EventKind, Interest, Micros, Spec};

/// The event becomes the cause of all that follows.
#[inline(always)]
pub(crate) fn announce(
    world: &mut WorldMut<'_>,
    spec: &Spec,
    frame: &mut Frame,
    ends: Option<Micros>,
    left: Option<Micros>,
    joined: bool,
) {
    let event = world.emit(Interest::EFFECTS, frame.target, frame.cause, || EventKind::Applied {
        effect: spec.effect,
        source: spec.source,
        level: spec.level,
        stacks: frame.stacks,
        handle: frame.handle,
        joined,
        ends,
        left,
    });
    frame.cause = Some(event);
}

/// Starts a new active effect, and leaves its handle in `frame`. The caller settles.
#[inline(never)]
pub(crate) fn start(
    world: &mut WorldMut<'_>,
    definition: &EffectDef,
    spec: &Spec,
    frame: &mut Frame,
    terms: &Terms,
) {
    let now = world.view.now();
    let holder = frame.target;
    let Some(state) = world.view.actor_mut(holder) else { return };
    let timer = Timer::new(now, terms.duration, definition.has_timer_per_stack().then_some(terms.stacks));
    let (mut ends, mut left) = (timer.last_end(), None);
    let mut active = ActiveEffect::new(definition, spec.clone(), state.effects.next_number(), now, timer);
    active.cause = world.events.next_id();
    active.stacks = terms.stacks;
    active.set_period_timer(terms.period.map(|period| PeriodTimer::new(now, period)));
    // Nothing can come between its landing and its working, so it need not wait to be switched on.
    let starts_on = !definition.has_conditions()
        && definition.samples.is_empty()
        && definition.abilities.is_empty()
        && !definition.moves_charges;
    let is_announced = starts_on && definition.cues.is_empty();
    active.is_on = starts_on;
    active.announced_on = is_announced.then_some(true);
    let age = active.age(holder);
    let mut dates = active.dates();
    state.effects.push(active);
    let handle = age.handle;
    if definition.has_own_time {
        // This also enters its dates.
        clocks::keep_time(world, definition, handle);
        dates = Dates::default();
        left = world.view.active(handle).and_then(|active| active.own_time_left(world.view));
        ends = world.view.active(handle).and_then(|active| forecast_when_on(world.view, active));
    }
    frame.handle = Some(handle);
    frame.spec_is_kept = true;
    announce(world, spec, frame, ends, left, false);
    let cause = frame.cause;
    vars::keep(world, handle, spec, cause);
    exclusive::rank(world, definition, handle);
    world.watchers.add(handle, world.view.if_known(spec.source), definition);
    world.schedule.enter_dates(age, dates, Dates::default(), &world.view.actors);
    effects::note_stacks(world, handle, 0, terms.stacks, false, cause);
    let mut is_cascaded = false;
    if starts_on {
        effects::change_grants(world, holder, definition, spec, true, cause);
        is_cascaded =
            kernels::cascade_from_effect(world, holder, definition, spec, terms.stacks, false, cause);
    } else {
        effects::sample(world, definition, handle, cause);
        if !definition.has_conditions() {
            effects::switch(world, handle, true, cause);
        }
    }
    if let Some(own) = &definition.motion {
        motion::fix(world, own, spec, frame, terms.asked_seconds);
    }
    if !is_announced {
        world.agenda.note_switched(handle);
    }
    if !is_cascaded {
        effects::note_altered(world, handle);
    }
    queue_first_tick(world, definition, handle);
}

/// An effect that `pauses` lands paused, until its conditions have been tested.
fn forecast_when_on(view: &View, active: &ActiveEffect) -> Option<Micros> {
    let running = active.stopwatch().map(|own| own.continued(view, own.owner, false));
    active.timer.last_end().map(|end| view.forecast(running.as_ref(), end))
}

/// Adds to the stack that is the frame's handle. Says whether that was still there. The caller settles.
#[inline(never)]
pub(crate) fn join(
    world: &mut WorldMut<'_>,
    definition: &EffectDef,
    stacking: &StackingDef,
    spec: &Spec,
    frame: &mut Frame,
    terms: &Terms,
) -> bool {
    let mut now = world.view.now();
    if definition.has_own_time
        && let Some(active) = frame.handle.and_then(|handle| world.view.active(handle))
    {
        now = active.now(world.view);
    }
    // The overflow's steps may have taken stacks away, or the whole effect.
    let Some((handle, state)) = frame.handle.zip(world.view.actor_mut(frame.target)) else { return false };
    let stamp = state.effects.next_number();
    let Some(active) = state.effects.get_mut(handle.serial) else { return false };
    let before = active.dates();
    let old_stacks = active.stacks;
    frame.stacks = if terms.overflows { active.stacks } else { terms.stacks };
    active.stacks = frame.stacks;
    active.cause = world.events.next_id();
    active.timer.join(now, terms.duration, stacking.duration, spec.extras.stacks, frame.stacks);
    let upkeep = &mut *active.upkeep;
    upkeep.joined = Some((stamp, now));
    if let Some(spare) = &mut upkeep.spare_stacks {
        let unused = spec.extras.stacks.saturating_sub(frame.stacks.saturating_sub(old_stacks));
        *spare = spare.saturating_add(unused);
    }
    if active.timer.next_end() != before.expiry {
        upkeep.speed = None;
    }
    let restarts = stacking.period == StackPeriod::Reset;
    active.set_period_timer(terms.period.map(|period| match active.period_timer() {
        Some(timer) if !restarts => timer.continued_with(period),
        _ => PeriodTimer::new(now, period),
    }));
    frame.spec_is_kept = match stacking.spec {
        StackSpec::First => false,
        StackSpec::HighestLevel => spec.level >= active.spec.level,
        StackSpec::Latest => true,
    };
    let mut ends = active.timer.last_end();
    let age = active.age(handle.actor);
    let dates = active.dates();
    let left = active.stopwatch().and_then(|_| active.timer.remaining(now));
    if let Some(old) = active.stopwatch().copied() {
        let owner = if definition.uses_sources_clock && frame.spec_is_kept { spec.source } else { old.owner };
        ends =
            ends.map(|end| world.view.forecast(Some(&old.continued(world.view, owner, old.is_paused)), end));
    }
    announce(world, spec, frame, ends, left, true);
    let cause = frame.cause;
    if frame.spec_is_kept {
        replace_spec(world, definition, handle, spec, cause);
    }
    vars::keep(world, handle, spec, cause);
    exclusive::rank(world, definition, handle);
    world.schedule.enter_dates(age, dates, before, &world.view.actors);
    effects::note_stacks(world, handle, old_stacks, frame.stacks, false, cause);
    effects::sample(world, definition, handle, cause);
    effects::note_altered(world, handle);
    if let Some(own) = &definition.motion {
        motion::fix(world, own, spec, frame, terms.asked_seconds);
    }
    if restarts {
        queue_first_tick(world, definition, handle);
    }
    true
}

fn replace_spec(
    world: &mut WorldMut<'_>,
    definition: &EffectDef,
    handle: EffectHandle,
    new: &Spec,
    cause: Option<EventId>,
) {
    let Some(active) = world.view.active_mut(handle) else { return };
    let old = std::mem::replace(&mut active.spec, new.clone());
    active.spec.is_response |= old.is_response;
    let is_on = active.is_on;
    if old.source != new.source {
        world.watchers.remove(handle, world.view.if_known(old.source), definition);
        world.watchers.add(handle, world.view.if_known(new.source), definition);
        if definition.has_own_time {
            clocks::keep_time(world, definition, handle);
        }
    }
    if is_on && old.extras.grants != new.extras.grants {
        effects::change_grants(world, handle.actor, definition, new, true, cause);
        effects::change_grants(world, handle.actor, definition, &old, false, cause);
    }
}

#[inline]
fn queue_first_tick(world: &mut WorldMut<'_>, definition: &EffectDef, handle: EffectHandle) {
    if definition.period.as_ref().is_some_and(|period| period.on_application) {
        // Only settling can tell whether it is inhibited, and a batch puts that off.
        world.agenda.defer(Deferred::FirstTick { handle });
    }
}
