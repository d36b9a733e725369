//! Which active effects and tasks follow which actor. It is only an index, and can be rebuilt from the actors.

use gasworks_schemas::formula::Who;
use std::collections::BTreeSet;

use crate::library::{EffectDef, Follower, Signal, TriggerMask};
use crate::{ActorId, AttributeId, EffectHandle, TaskHandle, View};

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
    /// Each signal among them, with how many watches have it.
    signals: Vec<(Signal, usize)>,
    /// A bit for each attribute among those, which attributes may share.
    attributes: u64,
    /// Sorted, for the same reason.
    listeners: Vec<TaskHandle>,
    /// Sorted too: the others whose buffered press involves this actor, or once did.
    pressers: Vec<ActorId>,
    /// Sorted too: the `WaitUntil` tasks that may read this actor.
    waiters: Vec<TaskHandle>,
    /// Those that have it in a link, or hold an effect that ends with it or runs on its clock, or once did.
    tied: BTreeSet<ActorId>,
    /// The effects that run on one of its counts, as their source.
    on_clocks: BTreeSet<EffectHandle>,
}

impl Watched {
    /// Whether a press or a `WaitUntil` may be waiting, which any change can concern.
    #[inline(always)]
    fn is_awaited(&self) -> bool {
        !self.pressers.is_empty() || !self.waiters.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Watchers {
    /// Only as far as the last actor that has been followed.
    by_slot: Vec<Option<Box<Watched>>>,
    /// By slot, how many active effects have that actor as their source.
    sourced: Vec<u32>,
    /// What the reactions and immunities of any effect so far have answered.
    triggers: TriggerMask,
}

impl Watchers {
    fn of_mut(&mut self, actor: ActorId) -> &mut Watched {
        let slot = actor.slot() as usize;
        if slot >= self.by_slot.len() {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot].get_or_insert_default()
    }

    #[inline]
    fn get(&self, actor: ActorId) -> Option<&Watched> {
        self.by_slot.get(actor.slot() as usize)?.as_deref()
    }

    /// Whether an effect follows a signal that `hears` picks, or a press may be waiting for the actor.
    #[inline]
    pub(super) fn has_followers(&self, actor: ActorId, hears: impl Fn(Signal) -> bool) -> bool {
        self.get(actor).is_some_and(|watched| {
            watched.is_awaited() || watched.signals.iter().any(|(signal, _)| hears(*signal))
        })
    }

    /// The same for one attribute. What follows the actor's other attributes costs nothing.
    #[inline]
    pub(super) fn follow_attribute(&self, actor: ActorId, attribute: AttributeId) -> bool {
        let fired = Signal::Attribute(attribute);
        self.get(actor)
            .is_some_and(|watched| watched.attributes & fired.attribute_bit() != 0 || watched.is_awaited())
            && self.has_followers(actor, |followed| followed == fired)
    }

    /// False if no actor that may change can have such a reaction or immunity, which spares a look at the actors.
    #[inline(always)]
    pub fn may_answer(&self, triggers: TriggerMask) -> bool {
        self.triggers.intersects(triggers)
    }

    /// Whether a lasting modifier follows the attribute.
    pub(super) fn modifiers_follow(&self, actor: ActorId, attribute: AttributeId) -> bool {
        let fired = Signal::Attribute(attribute);
        self.of(actor)
            .iter()
            .any(|watch| watch.signal == fired && matches!(watch.follower, Follower::Modifier(_)))
    }

    /// A bit for each attribute whose change may concern an effect, a press or a task.
    #[inline(always)]
    pub(super) fn heard_attributes(&self, actor: ActorId) -> u64 {
        match self.get(actor) {
            Some(watched) if !watched.is_awaited() && watched.listeners.is_empty() => watched.attributes,
            Some(_) => u64::MAX,
            None => 0,
        }
    }

    #[inline]
    pub(super) fn of(&self, actor: ActorId) -> &[Watch] {
        self.get(actor).map_or(&[], |watched| &watched.watches)
    }

    #[inline]
    pub fn listeners(&self, actor: ActorId) -> &[TaskHandle] {
        self.get(actor).map_or(&[], |watched| &watched.listeners)
    }

    #[inline]
    pub fn has_listeners(&self, actor: ActorId) -> bool {
        !self.listeners(actor).is_empty()
    }

    pub fn listen(&mut self, actor: ActorId, task: TaskHandle, is_listening: bool) {
        set_member(&mut self.of_mut(actor).listeners, task, is_listening);
    }

    #[inline]
    pub fn pressers(&self, actor: ActorId) -> &[ActorId] {
        self.get(actor).map_or(&[], |watched| &watched.pressers)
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

    #[inline]
    pub fn waiters(&self, actor: ActorId) -> &[TaskHandle] {
        self.get(actor).map_or(&[], |watched| &watched.waiters)
    }

    pub fn set_waiting(&mut self, actor: ActorId, task: TaskHandle, is_waiting: bool) {
        set_member(&mut self.of_mut(actor).waiters, task, is_waiting);
    }

    /// `other` has something to undo when `actor` is despawned.
    pub fn tie(&mut self, actor: ActorId, other: ActorId) {
        self.of_mut(actor).tied.insert(other);
    }

    pub fn tied_to(&self, actor: ActorId) -> Vec<ActorId> {
        self.get(actor).map(|watched| watched.tied.iter().copied().collect()).unwrap_or_default()
    }

    pub(super) fn on_clocks_of(&self, actor: ActorId) -> impl Iterator<Item = EffectHandle> {
        self.get(actor).into_iter().flat_map(|watched| watched.on_clocks.iter().copied())
    }

    pub(super) fn untie_the_despawned(&mut self, view: &View) {
        for watched in self.by_slot.iter_mut().flatten() {
            watched.tied.retain(|other| view.contains(*other));
        }
    }

    /// For places that have become vacant, in an arena that now has so many.
    pub(super) fn forget(&mut self, slots: impl IntoIterator<Item = u32>, places: usize) {
        for slot in slots {
            if let Some(watched) = self.by_slot.get_mut(slot as usize) {
                *watched = None;
            }
        }
        self.by_slot.truncate(places);
        self.by_slot.shrink_to(2 * places);
        self.sourced.truncate(places);
        self.sourced.shrink_to(2 * places);
    }

    pub fn is_source(&self, slot: u32) -> bool {
        self.sourced.get(slot as usize).is_some_and(|count| *count > 0)
    }

    /// `source` is `None` once nothing is left of it.
    #[inline]
    pub fn add(&mut self, effect: EffectHandle, source: Option<ActorId>, definition: &EffectDef) {
        self.triggers = self.triggers.union(definition.triggers);
        if let Some(slot) = source.map(|source| source.slot() as usize) {
            if slot >= self.sourced.len() {
                self.sourced.resize(slot + 1, 0);
            }
            self.sourced[slot] += 1;
        }
        if definition.needs_source()
            && let Some(source) = source
        {
            self.tie(source, effect.actor);
            self.of_mut(source).on_clocks.extend(definition.uses_sources_clock.then_some(effect));
        }
        for (who, signal, follower) in &definition.follows {
            let Some(actor) = (if *who == Who::Source { source } else { Some(effect.actor) }) else {
                continue;
            };
            let Watched { watches, signals, attributes, .. } = self.of_mut(actor);
            *attributes |= signal.attribute_bit();
            match signals.iter_mut().find(|(other, _)| other == signal) {
                Some((_, count)) => *count += 1,
                None => signals.push((*signal, 1)),
            }
            let place = watches.partition_point(|watch| watch.effect <= effect);
            watches.insert(place, Watch { signal: *signal, effect, follower: *follower });
        }
    }

    #[inline]
    pub fn remove(&mut self, effect: EffectHandle, source: Option<ActorId>, definition: &EffectDef) {
        if let Some(count) = source.and_then(|source| self.sourced.get_mut(source.slot() as usize)) {
            // A checkpoint from another world can name a source that has spawned only since.
            *count = count.saturating_sub(1);
        }
        if definition.uses_sources_clock
            && let Some(source) = source
        {
            self.of_mut(source).on_clocks.remove(&effect);
        }
        if definition.follows.is_empty() {
            return;
        }
        for actor in source.into_iter().chain([effect.actor]) {
            let Watched { watches, signals, attributes, .. } = self.of_mut(actor);
            let own = watches.partition_point(|watch| watch.effect < effect)
                ..watches.partition_point(|watch| watch.effect <= effect);
            for watch in watches.drain(own) {
                if let Some((_, count)) = signals.iter_mut().find(|(signal, _)| *signal == watch.signal) {
                    *count -= 1;
                }
            }
            signals.retain(|(_, count)| *count > 0);
            *attributes = signals.iter().fold(0, |bits, (signal, _)| bits | signal.attribute_bit());
        }
    }
}

fn set_member(sorted: &mut Vec<TaskHandle>, task: TaskHandle, is_member: bool) {
    match sorted.binary_search(&task) {
        Err(place) if is_member => sorted.insert(place, task),
        Ok(place) if !is_member => _ = sorted.remove(place),
        _ => {}
    }
}
