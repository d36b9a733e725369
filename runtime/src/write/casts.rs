//! Casts, and whom they have reached. A client keeps none, nor does content that never asks.

use std::collections::{BTreeMap, BTreeSet};

use super::WorldMut;
use crate::state::{CastId, CastMemory};
use crate::{ActorId, EventId, Limit, Spec, View, Warning};

/// For one actor. Past this, its oldest cast forgets.
const MAX_CASTS: usize = 1024;
/// For one cast, over all its effects.
const MAX_REACHED: usize = 16_384;

/// Gives a spec a new cast of its source's.
#[inline(never)]
pub(crate) fn begin(view: &mut View, spec: &mut Spec) {
    if !view.is_client()
        && let Some(state) = view.last_known_mut(spec.source)
    {
        state.ties.cast_counter += 1;
        spec.extras.heritage.cast = Some(CastId { actor: spec.source, serial: state.ties.cast_counter });
    }
}

/// For an application that has passed its checks. One that has no cast yet is its own.
#[inline(always)]
pub(crate) fn reach(world: &mut WorldMut<'_>, spec: &mut Spec, target: ActorId, cause: Option<EventId>) {
    if !world.library.overview().remembered.is_empty() {
        remember(world, spec, target, cause);
    }
}

#[inline(never)]
fn remember(world: &mut WorldMut<'_>, spec: &mut Spec, target: ActorId, cause: Option<EventId>) {
    if spec.extras.heritage.cast.is_none() {
        begin(world.view, spec);
    }
    let is_asked_about = world.library.overview().remembered.binary_search(&spec.effect).is_ok();
    let Some(CastId { actor, serial }) = spec.extras.heritage.cast.filter(|_| is_asked_about) else { return };
    let Some(owner) = world.view.last_known_mut(actor) else { return };
    let casts = &mut owner.ties.casts;
    if casts.get(serial).is_none() {
        if casts.len() >= MAX_CASTS {
            casts.remove(casts[0].serial);
        }
        casts.push(CastMemory { serial, reached: BTreeMap::new() });
    }
    let Some(CastMemory { reached, .. }) = casts.get_mut(serial) else { return };
    let rank = reached.len();
    if rank < MAX_REACHED {
        reached.entry((spec.effect, target)).or_insert(rank as u32);
    } else if !reached.contains_key(&(spec.effect, target)) {
        world.warn(target, cause, Warning::PastLimit { effect: spec.effect, limit: Limit::Reached });
    }
}

/// Forgets all casts but these.
pub(super) fn keep_only(view: &mut View, live: &BTreeSet<CastId>) {
    let is_live =
        |actor: ActorId, memory: &CastMemory| live.contains(&CastId { actor, serial: memory.serial });
    let owners = view
        .actors
        .occupied()
        .filter(|(id, slot)| slot.actor().ties.casts.iter().any(|memory| !is_live(*id, memory)));
    for owner in owners.map(|(id, _)| id).collect::<Vec<_>>() {
        if let Some(state) = view.actors.last_known_mut(owner) {
            state.ties.casts.retain(|memory| is_live(owner, memory));
        }
    }
}
