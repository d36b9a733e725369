//! Freeing the despawned actors that nothing can read any more.

use std::collections::BTreeSet;

use super::Engine;
use crate::abilities::state::{Abilities, Wait};
use crate::{ActorId, Micros, PinValue};

/// Sweeps fall on multiples of this, so that the size of frames never shows in a world.
const SWEEP_EVERY: u64 = 10_000_000;

impl Engine<'_> {
    /// Moves the clock on, over a time in which nothing is due. So one sweep stands for all that fall in it.
    #[inline]
    pub(super) fn move_clock(&mut self, to: Micros) {
        if !self.view.actors.despawned.is_empty() {
            let last_sweep = Micros::new(to.get() / SWEEP_EVERY * SWEEP_EVERY);
            if last_sweep > self.view.now && self.work.replay.is_none() && !self.view.actors.never_sweeps {
                self.sweep(last_sweep);
            }
        }
        self.view.now = self.view.now.max(to);
    }

    #[cold]
    fn sweep(&mut self, now: Micros) {
        let actors = &self.view.actors;
        let mut unused: BTreeSet<u32> =
            actors.rested(now).filter(|slot| !self.watchers.is_source(*slot)).collect();
        if unused.is_empty() {
            return;
        }
        let mut keep = |actor: ActorId| {
            if actors.remains(actor).is_some() {
                unused.remove(&actor.slot);
            }
        };
        for (slot, place) in (0..).zip(&actors.places) {
            let Some(abilities) = place.actor.abilities.written() else { continue };
            for flying in abilities.projectiles.iter() {
                keep(ActorId { serial: place.serial, slot });
                keep(flying.spec.source);
                flying.slot.item.into_iter().for_each(&mut keep);
            }
            if place.despawned_at.is_none() {
                actors_read_by(abilities, &mut keep);
            }
        }
        self.view.actors.vacate(&unused);
        self.watchers.forget(unused, self.view.actors.places.len());
    }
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
        match &task.wait {
            Wait::Aim { at, .. } => at.actors.iter().copied().for_each(&mut *visit),
            Wait::StandIn(values) => values.iter().for_each(|(_, value)| actors_in(value, visit)),
            _ => {}
        }
    }
    let running = abilities.instances.iter().flat_map(|instance| instance.values.iter());
    let kept = abilities.kept.iter().flat_map(|(_, values)| values.iter());
    running.chain(kept).for_each(|value| actors_in(value, visit));
}

fn actors_in(value: &PinValue, visit: &mut impl FnMut(ActorId)) {
    match value {
        PinValue::Actors(targets) => targets.actors.iter().copied().for_each(visit),
        PinValue::Spec(Some(spec)) => visit(spec.source),
        _ => {}
    }
}
