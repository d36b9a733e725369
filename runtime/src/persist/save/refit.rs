//! Puts each timer of a rebuilt world on the clock that its content now names. What is left of it stays, as a plain number.

use std::collections::BTreeMap;

use super::clock_format::{SavedStopwatch, stopwatch_of};
use super::clocks::set_stopwatch;
use super::format::{Name, SavedActor, SavedWorld};
use super::rebuild_abilities::Repair;
use crate::state::{Abilities, ActiveEffect, Count, PeriodTimer, Stopwatch, Timer};
use crate::{AbilityId, ActorId, ClockId, EffectHandle, Library, Micros, TagId, View};

/// The counts as they were saved, whatever has become of their clocks.
struct Past {
    now: Micros,
    counts: BTreeMap<(u64, Name), Count>,
}

impl Past {
    /// What a stopwatch showed, and how fast it ran.
    fn reading(&self, stopwatch: Option<&SavedStopwatch>) -> (Micros, f64) {
        let Some(own) = stopwatch else { return (self.now, 1.0) };
        let count = self.counts.get(&(own.owner, own.clock)).copied();
        let count = count.unwrap_or(Count::initial(ClockId::WORLD, own.stepped));
        let (count, rate) = if own.paused { (Micros::ZERO, 0.0) } else { (count.at(self.now), count.rate) };
        (Micros::new(count.get().saturating_add_signed(own.offset)), rate)
    }
}

/// With unchanged content, it changes nothing.
pub(super) fn refit(view: &mut View, saved: &SavedWorld, repairs: &mut Vec<Repair>) {
    let actors = || saved.slots().map(|(slot, actor)| (ActorId::new(actor.serial, slot), actor));
    let counts = actors().flat_map(|(id, actor)| {
        actor.clocks.counts.iter().map(move |own| ((id.to_bits(), own.clock), own.read(ClockId::WORLD)))
    });
    let past = Past { now: view.now(), counts: counts.collect() };
    for (id, actor) in actors().filter(|(_, actor)| actor.despawned_at.is_none()) {
        for serial in actor.effects.iter().map(|effect| effect.serial) {
            let reading = past.reading(stopwatch_of(&actor.clocks.effects, serial));
            refit_effect(view, EffectHandle { actor: id, serial }, reading, repairs);
        }
        refit_abilities(view, id, actor, &past, repairs);
        refit_buttons(view, id, actor, &past);
    }
}

fn refit_effect(
    view: &mut View,
    handle: EffectHandle,
    (shown, rate): (Micros, f64),
    repairs: &mut Vec<Repair>,
) {
    let Some(active) = view.active(handle) else { return };
    let Some(definition) = view.library().effect(active.spec.effect) else { return };
    let owner = if definition.uses_sources_clock { active.spec.source } else { handle.actor };
    let stopwatch = definition.has_own_time.then(|| {
        let running = Stopwatch::showing(shown, view, owner, definition.clock);
        running.continued(view, owner, definition.pauses && !active.is_on)
    });
    if active.upkeep.motion.is_some() && stopwatch.map_or(1.0, |own| own.rate(&view.actors)) != rate {
        repairs.push(Repair::TellMotion(handle.actor));
    }
    let now = view.now();
    let has_timer_per_stack = definition.has_timer_per_stack();
    let is_behind = active.period_timer().is_some_and(|own| own.next_tick() < now);
    let must_shift = stopwatch.is_none() && (shown != now || is_behind);
    if (must_shift || active.stopwatch() != stopwatch.as_ref())
        && let Some(active) = view.active_mut(handle)
    {
        active.upkeep.stopwatch = stopwatch;
        if must_shift {
            shift(active, has_timer_per_stack, shown, now);
        }
    }
}

/// The rules for an effect on the world's clock never look for a stopwatch, so its times themselves are moved.
fn shift(active: &mut ActiveEffect, has_timer_per_stack: bool, shown: Micros, now: Micros) {
    let moved = |time: Micros| time + now - shown;
    let ends: Vec<_> = active.timer.ends().map(|(end, count)| (moved(end), count)).collect();
    let per_stack = has_timer_per_stack.then_some(active.stacks);
    if let Some(timer) = Timer::restore(active.timer.duration(), &ends, per_stack) {
        active.timer = timer;
    }
    // Its start may be before the world's.
    let rhythm = active
        .period_timer()
        .map(|own| PeriodTimer::new(moved(own.next_tick()).max(now), own.period).at_tick(0));
    active.landed_at = moved(active.landed_at);
    active.set_period_timer(rhythm);
    let upkeep = &mut *active.upkeep;
    upkeep.joined = upkeep.joined.map(|(stamp, at)| (stamp, moved(at)));
    upkeep.reaction_cooldowns.iter_mut().for_each(|(_, until)| *until = moved(*until));
}

fn clock_of(library: &Library, ability: AbilityId) -> ClockId {
    library.ability(ability).map_or(ClockId::WORLD, |ability| ability.clock)
}

/// A global cooldown does not say which ability started it. It keeps its clock if one of those with its tag has that.
fn clock_of_pause(library: &Library, tag: TagId, own: ClockId) -> ClockId {
    let starters = library.ids().filter_map(|id| library.ability(id));
    let clocks: Vec<ClockId> = starters
        .filter(|ability| ability.global_cooldown.as_ref().is_some_and(|(other, _)| *other == tag))
        .map(|ability| ability.clock)
        .collect();
    if clocks.contains(&own) { own } else { clocks.first().copied().unwrap_or(ClockId::WORLD) }
}

/// Each serial with the clock that it belongs on, and the stopwatch that it has.
fn wanted_clocks(abilities: &Abilities, library: &Library) -> Vec<(u64, ClockId, Option<Stopwatch>)> {
    let of_instance = |serial| Some(clock_of(library, abilities.instances.get(serial)?.slot.ability));
    let kept = |stopwatch: Option<Stopwatch>| {
        stopwatch.filter(|own| !own.is_stepped).map_or(ClockId::WORLD, |own| own.clock)
    };
    let mut all = Vec::new();
    for own in abilities.instances.iter() {
        all.push((own.serial, clock_of(library, own.slot.ability), own.stopwatch));
    }
    for own in abilities.tasks.iter() {
        all.push((own.serial, of_instance(own.instance).unwrap_or(ClockId::WORLD), own.stopwatch));
    }
    for own in abilities.recharges.iter() {
        let clock =
            library.ability(own.slot.ability).map_or(ClockId::WORLD, |ability| ability.cooldown_clock);
        all.push((own.serial, clock, own.stopwatch));
    }
    for own in abilities.pauses.iter() {
        all.push((own.serial, clock_of_pause(library, own.tag, kept(own.stopwatch)), own.stopwatch));
    }
    for own in abilities.montages.iter() {
        // It may have outlasted its ability.
        let clock = abilities.tasks.get(own.task).and_then(|task| of_instance(task.instance));
        all.push((own.serial, clock.unwrap_or(kept(own.stopwatch)), own.stopwatch));
    }
    all
}

fn refit_abilities(view: &mut View, id: ActorId, saved: &SavedActor, past: &Past, repairs: &mut Vec<Repair>) {
    let Some(abilities) = view.abilities_of(id) else { return };
    for (serial, clock, old) in wanted_clocks(abilities, view.library()) {
        let (shown, rate) = past.reading(stopwatch_of(&saved.clocks.abilities, serial));
        let needs_one = clock != ClockId::WORLD || shown != view.now();
        let new = needs_one.then(|| Stopwatch::showing(shown, view, id, clock));
        let is_montage = view.abilities_of(id).is_some_and(|own| own.montages.get(serial).is_some());
        if is_montage && view.count_of(id, clock).rate != rate {
            repairs.push(Repair::TellMontageRate(id, serial));
        }
        if new != old
            && let Some(abilities) = view.abilities_mut(id)
        {
            set_stopwatch(abilities, serial, new);
        }
    }
}

fn refit_buttons(view: &mut View, id: ActorId, saved: &SavedActor, past: &Past) {
    let grants = view.abilities_of(id).into_iter().flat_map(|own| own.grants.iter());
    let moved = grants.filter_map(|grant| {
        let pressed_at = grant.pressed_at?;
        let (shown, _) = past.reading(stopwatch_of(&saved.clocks.abilities, grant.serial));
        let count = view.count_of(id, clock_of(view.library(), grant.slot.ability)).at(view.now());
        Some((grant.serial, pressed_at + count - shown))
    });
    for (serial, pressed_at) in moved.collect::<Vec<_>>() {
        if let Some(grant) = view.abilities_mut(id).and_then(|own| own.grants.get_mut(serial)) {
            grant.pressed_at = Some(pressed_at);
        }
    }
}
