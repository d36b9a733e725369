//! Which active effects and tasks follow which actor. It is only an index, and can be rebuilt from the actors.

use gasworks_schemas::formula::Who;

use crate::library::{Follower, Signal};
use crate::{ActorId, EffectHandle, TaskHandle};

#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub signal: Signal,
    pub effect: EffectHandle,
    pub follower: Follower,
}

#[derive(Clone, Debug, Default)]
struct Watched {
    /// Sorted by effect, so that the order of updates never depends on how the index was built.
    watches: Vec<Watch>,
    /// How many active effects have this actor as their source.
    sourced: u32,
    /// Sorted, for the same reason.
    listeners: Vec<TaskHandle>,
    /// Sorted too: the others whose buffered press involves this actor, or once did.
    pressers: Vec<ActorId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Watchers {
    by_slot: Vec<Watched>,
}

impl Watchers {
    fn of_mut(&mut self, actor: ActorId) -> &mut Watched {
        let slot = actor.slot as usize;
        if slot >= self.by_slot.len() {
            self.by_slot.resize_with(slot + 1, Watched::default);
        }
        &mut self.by_slot[slot]
    }

    pub(super) fn of(&self, actor: ActorId) -> &[Watch] {
        self.by_slot.get(actor.slot as usize).map_or(&[], |watched| &watched.watches)
    }

    pub fn listeners(&self, actor: ActorId) -> &[TaskHandle] {
        self.by_slot.get(actor.slot as usize).map_or(&[], |watched| &watched.listeners)
    }

    pub fn listen(&mut self, actor: ActorId, task: TaskHandle, is_listening: bool) {
        let listeners = &mut self.of_mut(actor).listeners;
        match listeners.binary_search(&task) {
            Err(place) if is_listening => listeners.insert(place, task),
            Ok(place) if !is_listening => drop(listeners.remove(place)),
            _ => {}
        }
    }

    pub fn pressers(&self, actor: ActorId) -> &[ActorId] {
        self.by_slot.get(actor.slot as usize).map_or(&[], |watched| &watched.pressers)
    }

    pub fn add_presser(&mut self, actor: ActorId, presser: ActorId) {
        let pressers = &mut self.of_mut(actor).pressers;
        if let Err(place) = pressers.binary_search(&presser) {
            pressers.insert(place, presser);
        }
    }

    pub fn retain_pressers(&mut self, actor: ActorId, is_waiting: impl FnMut(&ActorId) -> bool) {
        self.of_mut(actor).pressers.retain(is_waiting);
    }

    pub(super) fn is_source(&self, slot: u32) -> bool {
        self.by_slot.get(slot as usize).is_some_and(|watched| watched.sourced > 0)
    }

    /// `source` is `None` once nothing is left of it.
    pub fn add(
        &mut self,
        effect: EffectHandle,
        source: Option<ActorId>,
        follows: &[(Who, Signal, Follower)],
    ) {
        source.into_iter().for_each(|source| self.of_mut(source).sourced += 1);
        for (who, signal, follower) in follows {
            let Some(actor) = (if *who == Who::Source { source } else { Some(effect.actor) }) else {
                continue;
            };
            let watches = &mut self.of_mut(actor).watches;
            let place = watches.partition_point(|watch| watch.effect <= effect);
            watches.insert(place, Watch { signal: *signal, effect, follower: *follower });
        }
    }

    pub fn remove(
        &mut self,
        effect: EffectHandle,
        source: Option<ActorId>,
        follows: &[(Who, Signal, Follower)],
    ) {
        if let Some(watched) = source.map(|source| self.of_mut(source)) {
            // A checkpoint from another world can name a source that has spawned only since.
            watched.sourced = watched.sourced.saturating_sub(1);
        }
        for actor in source.into_iter().chain([effect.actor]).filter(|_| !follows.is_empty()) {
            let watches = &mut self.of_mut(actor).watches;
            let own = watches.partition_point(|watch| watch.effect < effect)
                ..watches.partition_point(|watch| watch.effect <= effect);
            watches.drain(own);
        }
    }
}
