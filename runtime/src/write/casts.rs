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

/// Forgets all casts but these, and the actors of which nothing is left.
pub(super) fn keep_only(view: &mut View, live: &BTreeSet<CastId>) {
    let owners = view.actors.occupied().filter(|(_, slot)| !slot.actor().ties.casts.is_empty());
    for actor in owners.map(|(id, _)| id).collect::<Vec<_>>() {
        let Some(state) = view.actors.last_known_mut(actor) else { continue };
        let mut casts = std::mem::take(&mut state.ties.casts);
        casts.retain_mut(|memory| {
            forget_the_freed(memory, view);
            live.contains(&CastId { actor, serial: memory.serial })
        });
        if let Some(state) = view.actors.last_known_mut(actor) {
            state.ties.casts = casts;
        }
    }
}

/// A passive effect's cast lasts as long as its holder, and would otherwise fill up.
fn forget_the_freed(memory: &mut CastMemory, view: &View) {
    let before = memory.reached.len();
    memory.reached.retain(|(_, actor), _| view.if_known(*actor).is_some());
    if memory.reached.len() < before {
        let mut ranks: Vec<&mut u32> = memory.reached.values_mut().collect();
        ranks.sort_unstable();
        ranks.into_iter().zip(0..).for_each(|(rank, new)| *rank = new);
    }
}
