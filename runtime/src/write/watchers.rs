//! Which active effects and tasks follow which actor. It is only an index, and can be rebuilt from the actors.

use gasworks_schemas::formula::Who;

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
    /// Sorted too: those that have a grant with this actor as its item, or once had. Only if there are tunes.
    holders: Vec<ActorId>,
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
            !watched.pressers.is_empty() || watched.signals.iter().any(|(signal, _)| hears(*signal))
        })
    }

    /// The same for one attribute. What follows the actor's other attributes costs nothing.
    #[inline]
    pub(super) fn follow_attribute(&self, actor: ActorId, attribute: AttributeId) -> bool {
        let fired = Signal::Attribute(attribute);
        self.get(actor).is_some_and(|watched| {
            watched.attributes & fired.attribute_bit() != 0 || !watched.pressers.is_empty()
        }) && self.has_followers(actor, |followed| followed == fired)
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
            Some(watched) if watched.pressers.is_empty() && watched.listeners.is_empty() => {
                watched.attributes
            }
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
        let listeners = &mut self.of_mut(actor).listeners;
        match listeners.binary_search(&task) {
            Err(place) if is_listening => listeners.insert(place, task),
            Ok(place) if !is_listening => drop(listeners.remove(place)),
            _ => {}
        }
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

    pub fn holders(&self, item: ActorId) -> &[ActorId] {
        self.get(item).map_or(&[], |watched| &watched.holders)
    }

    /// Also forgets those that are gone.
    pub fn add_holder(&mut self, item: ActorId, holder: ActorId, view: &View) {
        if !view.library().overview().has_tunes || !view.contains(item) {
            return;
        }
        let holders = &mut self.of_mut(item).holders;
        holders.retain(|other| view.contains(*other));
        if let Err(place) = holders.binary_search(&holder) {
            holders.insert(place, holder);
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
