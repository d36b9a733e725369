//! Freeing the despawned actors, and forgetting the casts, that nothing can read any more.

use std::collections::BTreeSet;

use super::{WorldMut, casts};
use crate::state::{Abilities, Actor, CastId, Wait};
use crate::{ActorId, Micros, PinValue, Spec};

/// Sweeps fall on multiples of this, so that the size of frames never shows in a world.
const SWEEP_EVERY: u64 = 10_000_000;

/// Moves the clock on, over a time in which nothing is due. So one sweep stands for all that fall in it.
#[inline]
pub(crate) fn move_clock(world: &mut WorldMut<'_>, to: Micros) {
    if world.view.actors.wants_sweeps() || !world.library.overview().remembered.is_empty() {
        let last_sweep = Micros::new(to.get() / SWEEP_EVERY * SWEEP_EVERY);
        if last_sweep > world.view.now && !world.view.authority.is_rolled_back() {
            sweep(world, last_sweep);
        }
    }
    world.view.now = world.view.now.max(to);
}

#[cold]
fn sweep(world: &mut WorldMut<'_>, now: Micros) {
    let mut live = BTreeSet::<CastId>::new();
    let actors = &world.view.actors;
    let needs_casts =
        || actors.wants_sweeps() || actors.occupied().any(|(_, slot)| !slot.actor().ties.casts.is_empty());
    if !world.library.overview().remembered.is_empty() && !actors.is_dry_run() && needs_casts() {
        for (_, slot) in world.view.actors.occupied() {
            specs_of(slot.actor(), slot.despawned_at().is_none(), &mut |spec| {
                live.extend(spec.extras.heritage.cast)
            });
        }
        casts::keep_only(world.view, &live);
    }
    if world.view.actors.wants_sweeps() {
        free_tombstones(world, now, &live);
    }
}

fn free_tombstones(world: &mut WorldMut<'_>, now: Micros, casts: &BTreeSet<CastId>) {
    let actors = &world.view.actors;
    let mut unused: BTreeSet<u32> =
        actors.expired_tombstones(now).filter(|slot| !world.watchers.is_source(*slot)).collect();
    if unused.is_empty() {
        return;
    }
    let mut keep = |actor: ActorId| {
        if actors.last_known(actor).is_some() {
            unused.remove(&actor.slot());
        }
    };
    casts.iter().for_each(|cast| keep(cast.actor));
    for (id, slot) in actors.occupied() {
        let is_alive = slot.despawned_at().is_none();
        if is_alive && let Some(making) = slot.actor().ties.making {
            keep(making.maker);
        }
        let Some(abilities) = slot.actor().abilities.written() else { continue };
        for flying in abilities.projectiles.iter() {
            let read = flying.filter.iter().flat_map(|kept| [Some(kept.target), kept.outer]);
            [Some(id), Some(flying.spec.source), flying.slot.item]
                .into_iter()
                .chain(read)
                .flatten()
                .for_each(&mut keep);
        }
        if is_alive {
            actors_read_by(abilities, &mut keep);
        }
    }
    world.view.actors.vacate(&unused);
    world.view.holders.forget_vacated(&world.view.actors);
    world.watchers.forget(unused, world.view.actors.slot_count());
    world.watchers.untie_the_despawned(world.view);
}

/// Visits each spec that could yet run steps or be applied.
fn specs_of(actor: &Actor, is_alive: bool, visit: &mut impl FnMut(&Spec)) {
    actor.abilities.projectiles.iter().for_each(|flying| visit(&flying.spec));
    if is_alive {
        actor.effects.iter().for_each(|active| visit(&active.spec));
        actor.abilities.instances.iter().for_each(|instance| visit(&instance.spec));
        for value in values_of(&actor.abilities) {
            if let PinValue::Spec(Some(spec)) = value {
                visit(spec);
            }
        }
    }
}

fn values_of(abilities: &Abilities) -> impl Iterator<Item = &PinValue> {
    let running = abilities.instances.iter().flat_map(|instance| instance.values.iter());
    let kept = abilities.kept.iter().flat_map(|(_, values)| values.iter());
    let stood_in = abilities
        .tasks
        .iter()
        .flat_map(|task| if let Wait::StandIn(values) = &task.wait { &values[..] } else { &[] });
    running.chain(kept).chain(stood_in.map(|(_, value)| value))
}

/// Visits each actor that a formula of these abilities could yet read, or that one of their specs comes from.
fn actors_read_by(abilities: &Abilities, visit: &mut impl FnMut(ActorId)) {
    abilities.grants.iter().filter_map(|grant| grant.slot.item).for_each(&mut *visit);
    // The next charge's length may read an item that is no longer held.
    abilities.recharges.iter().filter_map(|recharge| recharge.slot.item).for_each(&mut *visit);
    for instance in abilities.instances.iter() {
        visit(instance.instigator);
        instance.targets.actors.iter().copied().for_each(&mut *visit);
    }
    for task in abilities.tasks.iter() {
        if let Wait::Aim { at, .. } = &task.wait {
            at.actors.iter().copied().for_each(&mut *visit);
        }
    }
    for value in values_of(abilities) {
        match value {
            PinValue::Actors(targets) => targets.actors.iter().copied().for_each(&mut *visit),
            PinValue::Spec(Some(spec)) => visit(spec.source),
            _ => {}
        }
    }
}
