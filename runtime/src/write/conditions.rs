//! `removed_when` and `ongoing`: inhibition and resuming.

use super::agenda::Deferred;
use super::effects::Ending;
use super::world_mut::WorldMut;
use super::{effects, exclusive};
use crate::eval::{Scope, Tested};
use crate::library::EffectDef;
use crate::state::ActiveEffect;
use crate::{EffectHandle, EventId, EventKind, Interest, Warning};

/// An effect that is switched this often in one settling stays inhibited.
const MAX_FLIPS: u8 = 32;
const GIVEN_UP: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Removed,
    On,
    Off,
}

pub(super) fn queue(world: &mut WorldMut<'_>, handle: EffectHandle) {
    if let Some(active) = world.view.active_mut(handle)
        && !active.awaits_conditions
        && world.library.effect(active.spec.effect).is_some_and(EffectDef::has_conditions)
    {
        active.awaits_conditions = true;
        world.agenda.queue_conditions(active.age(handle.actor));
    }
}

pub(super) fn test(world: &mut WorldMut<'_>, handle: EffectHandle, cause: Option<EventId>) {
    let Some(active) = world.view.active_mut(handle) else { return };
    active.awaits_conditions = false;
    let ActiveEffect { is_on, flips, .. } = *active;
    let effect = active.spec.effect;
    let Some(definition) = world.library.effect(effect) else { return };
    let mut verdict = judge(world, handle, definition, is_on, cause);
    if definition.exclusive.is_some() {
        // One that is about to be given up on displaces nobody.
        if !is_on && flips >= MAX_FLIPS {
            exclusive::contend(world, handle, false, cause);
        } else if let Some(own @ (Verdict::On | Verdict::Off)) = verdict {
            let wins = exclusive::contend(world, handle, own == Verdict::On, cause);
            verdict = Some(if wins { Verdict::On } else { Verdict::Off });
        }
    }
    let on = match verdict {
        None => return,
        Some(Verdict::Removed) => {
            effects::lift(world, handle, Ending::ByCondition, None, cause);
            return;
        }
        Some(verdict) => verdict == Verdict::On,
    };
    if on == is_on || flips == GIVEN_UP {
        return;
    }
    let gives_up = on && flips >= MAX_FLIPS;
    if let Some(active) = world.view.active_mut(handle) {
        active.flips = if gives_up { GIVEN_UP } else { flips + 1 };
    }
    world.agenda.note_switched(handle);
    if gives_up {
        world.warn(handle.actor, cause, Warning::Unstable { effect });
    } else {
        effects::switch(world, handle, on, cause);
    }
}

/// By its own queries. `None` on a client if only the server can tell.
fn judge(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    definition: &EffectDef,
    is_on: bool,
    cause: Option<EventId>,
) -> Option<Verdict> {
    let holder = Tested::Actor(handle.actor);
    world.memory.fuel += 1;
    world.evaluate_active(handle, cause, |evaluator, scope| {
        let scope = Scope { ignores_own_grants: is_on, ..*scope };
        evaluator.known(|evaluator| {
            if definition.removed_when.as_ref().is_some_and(|query| evaluator.holds(query, holder, &scope)) {
                Verdict::Removed
            } else if evaluator.passes(definition.ongoing.as_ref(), holder, &scope) {
                Verdict::On
            } else {
                Verdict::Off
            }
        })
    })?
}

/// Tells the game where an effect has ended up, once conditions are stable.
pub(super) fn announce_switch(world: &mut WorldMut<'_>, handle: EffectHandle, cause: Option<EventId>) {
    let Some(active) = world.view.active_mut(handle) else { return };
    active.flips = 0;
    let effect = active.spec.effect;
    let age = active.age(handle.actor);
    match (active.announced_on.replace(active.is_on), active.is_on) {
        (None, true) => effects::show_cues(world, handle, true, cause),
        (Some(false), true) => {
            let cause = Some(
                world.emit(Interest::EFFECTS, handle.actor, cause, || EventKind::Resumed { effect, handle }),
            );
            effects::show_cues(world, handle, true, cause);
            world.agenda.defer(Deferred::Resume { age, cause });
        }
        (was_on @ (None | Some(true)), false) => {
            let cause =
                Some(world.emit(Interest::EFFECTS, handle.actor, cause, || EventKind::Inhibited {
                    effect,
                    handle,
                }));
            if was_on.is_some() {
                effects::show_cues(world, handle, false, cause);
            }
        }
        (Some(true), true) | (Some(false), false) => {}
    }
}
