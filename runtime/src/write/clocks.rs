//! Keeps an actor's dates in step with the rates of its clocks.

use smallvec::SmallVec;

use super::{WakeUp, WorldMut, effects, index, motion};
use crate::eval::{Frame, Scope};
use crate::library::EffectDef;
use crate::state::{ActiveEffect, Count, Dates, Stopwatch};
use crate::{ActorId, ClockId, EffectHandle, EventId, EventKind, Interest};

/// At this rate the shortest period still takes a microsecond, so time passes between two ticks.
pub(crate) const MAX_RATE: f64 = 1000.0;

/// Has the actor's rates worked out again when the world settles.
#[inline]
pub(crate) fn queue_rates(world: &mut WorldMut<'_>, actor: ActorId) {
    if !world.library.shared().rates.is_empty() {
        world.agenda.wake_up(actor, WakeUp::Rates, None);
    }
}

pub(crate) fn follow_rates(world: &mut WorldMut<'_>, actor: ActorId, cause: Option<EventId>) {
    for (clock, formula) in &world.library.shared().rates {
        let rate = world.evaluate_known(actor, cause, |evaluator| {
            evaluator.value_if_present(formula, &Scope::bare(&Frame::on(actor, None))).unwrap_or(1.0)
        });
        if let Some(rate) = rate.filter(|rate| !rate.is_nan()) {
            set_rate(world, actor, *clock, rate.clamp(0.0, MAX_RATE) + 0.0, cause);
        }
    }
}

fn set_rate(world: &mut WorldMut<'_>, actor: ActorId, clock: ClockId, rate: f64, cause: Option<EventId>) {
    let old = world.view.count_of(actor, clock);
    let since = world.view.now();
    if old.rate == rate {
        return;
    }
    let Some(state) = world.view.actor_mut(actor) else { return };
    state.ties.set_count(Count { clock, since, count: old.at(since), rate });
    let on_it = state
        .abilities
        .montages
        .iter()
        .filter(|playing| playing.stopwatch.is_some_and(|own| own.clock == clock));
    let montages: SmallVec<[_; 2]> = on_it.map(|playing| (playing.montage, playing.rate * rate)).collect();
    let cause = Some(world.emit(Interest::ACTORS, actor, cause, || EventKind::RateChanged { clock, rate }));
    for (montage, rate) in montages {
        world.emit(Interest::ABILITIES, actor, cause, || EventKind::MontageRate { montage, rate });
    }
    index::schedule_abilities(world, actor);
    reschedule_effects(world, actor, |own| own == clock);
}

pub(crate) fn tell_montage_rate(world: &mut WorldMut<'_>, actor: ActorId, serial: u64) {
    let Some(playing) = world.view.abilities_of(actor).and_then(|own| own.montages.get(serial)) else {
        return;
    };
    let montage = playing.montage;
    let rate = playing.rate * playing.stopwatch.map_or(1.0, |own| own.rate(&world.view.actors));
    world.emit(Interest::ABILITIES, actor, None, || EventKind::MontageRate { montage, rate });
}

/// The effects that run on one of the actor's counts, whoever holds them.
pub(crate) fn effects_on<'a>(
    world: &'a WorldMut<'_>,
    actor: ActorId,
) -> impl Iterator<Item = (ActorId, &'a ActiveEffect, &'a Stopwatch)> {
    let own = world.view.changeable(actor).into_iter().flat_map(|state| state.effects.iter());
    let others =
        world.watchers.on_clocks_of(actor).filter(move |handle| handle.actor != actor).filter_map(|handle| {
            Some((handle.actor, world.view.changeable(handle.actor)?.effects.get(handle.serial)?))
        });
    own.map(move |active| (actor, active)).chain(others).filter_map(move |(holder, active)| {
        Some((holder, active, active.stopwatch().filter(|own| own.owner == actor)?))
    })
}

/// After those of the actor's counts that `has_changed` picks have changed.
pub(crate) fn reschedule_effects(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    has_changed: impl Fn(ClockId) -> bool,
) {
    let on_them = effects_on(world, actor).filter(|(.., stopwatch)| has_changed(stopwatch.clock));
    let found: SmallVec<[_; 8]> =
        on_them.map(|(holder, active, _)| (active.handle(holder), active.upkeep.motion.is_some())).collect();
    world.memory.fuel += found.len() as u64;
    for (handle, moves) in found {
        effects::reschedule(world, handle, Dates::default());
        if moves {
            motion::tell_host(world, handle.actor);
        }
    }
}

/// Gives an effect that has its own time a stopwatch, or has that follow a new source or a switch. What it shows stays.
#[inline(never)]
pub(crate) fn keep_time(world: &mut WorldMut<'_>, definition: &EffectDef, handle: EffectHandle) {
    let view = &*world.view;
    let Some(active) = view.active(handle) else { return };
    let owner = if definition.uses_sources_clock { active.spec.source } else { handle.actor };
    let old = active
        .stopwatch()
        .copied()
        .unwrap_or_else(|| Stopwatch::showing(view.now(), view, owner, definition.clock));
    let new = old.continued(view, owner, definition.pauses && !active.is_on);
    if active.stopwatch() != Some(&new)
        && let Some(active) = world.view.active_mut(handle)
    {
        active.upkeep.stopwatch = Some(new);
        effects::reschedule(world, handle, Dates::default());
    }
}
