//! The numbers that an active effect keeps.
//!
//! They live in its spec. Steps run on a copy of that, which is brought up to date before each of them.

use std::sync::Arc;

use super::effects;
use super::world_mut::WorldMut;
use crate::eval::Frame;
use crate::{EffectHandle, EventId, EventKind, Interest, Spec, View};

#[inline(always)]
pub(crate) fn read(view: &View, spec: &mut Spec, frame: &Frame) {
    if spec.extras.written().is_some_and(|own| !own.vars.is_empty()) {
        copy(view, spec, frame);
    }
}

#[inline(never)]
fn copy(view: &View, spec: &mut Spec, frame: &Frame) {
    if let Some(active) = frame.keeper().and_then(|handle| view.active(handle)) {
        spec.set_vars(&active.spec.extras.vars);
    }
}

/// Gives the event, if an active effect has changed. The caller then settles.
pub(crate) fn set(
    world: &mut WorldMut<'_>,
    spec: &mut Spec,
    frame: &Frame,
    place: usize,
    value: f64,
) -> Option<EventId> {
    *spec.extras.vars.get_mut(place)? = value;
    let handle = frame.keeper()?;
    let kept = world.view.active_mut(handle)?.spec.extras.vars.get_mut(place)?;
    if *kept == value {
        return None;
    }
    *kept = value;
    let event = announce(world, handle, spec, place, frame.cause);
    effects::note_altered(world, handle);
    event
}

/// Gives an effect the vars of an application that has landed or joined.
#[inline(always)]
pub(super) fn keep(world: &mut WorldMut<'_>, handle: EffectHandle, spec: &Spec, cause: Option<EventId>) {
    if !spec.extras.vars.is_empty()
        && let Some(active) = world.view.active_mut(handle)
    {
        active.spec.set_vars(&spec.extras.vars);
        for place in 0..spec.extras.vars.len() {
            announce(world, handle, spec, place, cause);
        }
    }
}

fn announce(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    spec: &Spec,
    place: usize,
    cause: Option<EventId>,
) -> Option<EventId> {
    let effect = spec.effect;
    let value = *spec.extras.vars.get(place)?;
    let (name, _) = world.library.effect(effect)?.vars.get(place)?;
    Some(world.emit(Interest::EFFECTS, handle.actor, cause, || EventKind::VarSet {
        effect,
        handle,
        name: Arc::clone(name),
        value,
    }))
}
