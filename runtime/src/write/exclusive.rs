//! Groups of effects of which only the highest rank works.

use smallvec::SmallVec;

use super::effects;
use super::world_mut::WorldMut;
use crate::library::EffectDef;
use crate::state::ActiveEffect;
use crate::{EffectHandle, EventId, View};

fn beats(own: &ActiveEffect, other: &ActiveEffect) -> bool {
    own.upkeep.rank > other.upkeep.rank || (own.upkeep.rank == other.upkeep.rank && own.serial < other.serial)
}

/// From the spec that the effect has kept, with its present stacks and vars. A rank whose formula fails is 0.
#[inline]
pub(crate) fn rank(world: &mut WorldMut<'_>, definition: &EffectDef, handle: EffectHandle) {
    let Some((_, formula)) = &definition.exclusive else { return };
    let cause = world.view.active(handle).map(|active| active.cause);
    let rank =
        world.evaluate_active(handle, cause, |evaluator, scope| evaluator.finite(formula, scope)).flatten();
    if let Some(active) = world.view.active_mut(handle) {
        active.upkeep.rank = rank.unwrap_or(0.0);
    }
}

/// The others in an effect's group that only the group could inhibit.
fn rivals(view: &View, handle: EffectHandle) -> impl Iterator<Item = &ActiveEffect> {
    let group_of =
        |active: &ActiveEffect| Some(view.library().effect(active.spec.effect)?.exclusive.as_ref()?.0);
    let group = view.active(handle).and_then(group_of);
    let all = view.actors.get(handle.actor).into_iter().flat_map(|state| state.effects.iter());
    all.filter(move |other| {
        other.serial != handle.serial
            && (other.is_on || other.upkeep.is_outranked)
            && group.is_some()
            && group_of(other) == group
    })
}

/// Has the best of the others look again, for when this one gives way. It looks before any other effect does, so that no
/// query sees the group empty in between.
pub(super) fn queue_best_rival(world: &mut WorldMut<'_>, handle: EffectHandle) {
    let best = rivals(world.view, handle).reduce(|best, next| if beats(next, best) { next } else { best });
    if let Some(best) = best
        && !best.is_on
    {
        world.agenda.queue_heir(best.handle(handle.actor));
    }
}

/// Whether an effect in a group is to be on, given whether its `ongoing` holds. The one that it displaces goes off first,
/// so that the two never count together.
pub(super) fn contend(
    world: &mut WorldMut<'_>,
    handle: EffectHandle,
    is_eligible: bool,
    cause: Option<EventId>,
) -> bool {
    world.memory.fuel +=
        world.view.actors.get(handle.actor).map_or(0, |state| state.effects.len() as u64 / 8);
    let is_beaten = world
        .view
        .active(handle)
        .is_some_and(|own| rivals(world.view, handle).any(|rival| beats(rival, own)));
    set_outranked(world, handle, is_eligible && is_beaten);
    if !is_eligible || is_beaten {
        queue_best_rival(world, handle);
        return false;
    }
    let displaced: SmallVec<[EffectHandle; 1]> = rivals(world.view, handle)
        .filter(|rival| rival.is_on)
        .map(|rival| rival.handle(handle.actor))
        .collect();
    for rival in displaced {
        effects::switch(world, rival, false, cause);
        set_outranked(world, rival, true);
        world.agenda.note_switched(rival);
    }
    true
}

fn set_outranked(world: &mut WorldMut<'_>, handle: EffectHandle, is_outranked: bool) {
    if let Some(active) = world.view.active_mut(handle) {
        active.upkeep.is_outranked = is_outranked;
    }
}
