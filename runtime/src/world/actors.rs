//! The arena of actors.

use std::collections::{BTreeSet, VecDeque};

use crate::abilities::state::Abilities;
use crate::attributes::{Attributes, Layouts};
use crate::cues::Cues;
use crate::effects::ActiveEffects;
use crate::formula::Dice;
use crate::pooled::Pooled;
use crate::prefetch::prefetch;
use crate::tags::TagCounts;
use crate::{ActorId, Micros, TemplateId};

/// How long a despawned actor's last values are kept for specs that the game may still hold, such as an arrow in
/// flight. They stay longer while something in the world can read them.
const REMAINS_KEPT_FOR: Micros = Micros::new(60_000_000);

/// All that one actor owns. Nothing in it points into another actor, so it can be copied or rolled back alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actor {
    pub attributes: Attributes,
    pub tags: TagCounts,
    pub effects: ActiveEffects,
    pub dice: Dice,
    pub abilities: Pooled<Abilities>,
    pub cues: Pooled<Cues>,
    /// What it was spawned from, which says what it lends as an item.
    pub template: Option<TemplateId>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub serial: u32,
    pub despawned_at: Option<Micros>,
    pub actor: Actor,
}

impl Place {
    /// It has the serial of nobody.
    pub fn vacant() -> Self {
        Self { serial: 0, despawned_at: Some(Micros::ZERO), actor: Actor::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Actors {
    pub(super) places: Vec<Place>,
    /// The places of the despawned actors that are still kept, oldest first.
    pub(super) despawned: VecDeque<u32>,
    /// The places that hold nothing. The lowest is used first, so that the arena can shrink.
    pub(super) vacant: BTreeSet<u32>,
    /// For a recording whose world had no vacant places, and whose calls name the ids that followed from that.
    pub(super) never_sweeps: bool,
    pub(super) spawned: u32,
    layouts: Layouts,
    /// For a server.
    pub(super) touched: Option<Touched>,
}

/// The actors that have been lent out to be changed, each once.
#[derive(Clone, Debug, Default)]
pub(super) struct Touched {
    actors: Vec<ActorId>,
    /// By slot, the serial of the one that is among them.
    serials: Vec<u32>,
}

impl Touched {
    #[inline(never)]
    fn note(&mut self, id: ActorId) {
        let slot = id.slot as usize;
        self.serials.resize(self.serials.len().max(slot + 1), 0);
        if std::mem::replace(&mut self.serials[slot], id.serial) != id.serial {
            self.actors.push(id);
        }
    }

    #[cfg(feature = "net")]
    pub fn take(&mut self) -> Vec<ActorId> {
        self.actors.iter().for_each(|id| self.serials[id.slot as usize] = 0);
        std::mem::take(&mut self.actors)
    }
}

impl Actors {
    #[inline]
    fn place(&self, id: ActorId) -> Option<&Place> {
        self.places.get(id.slot as usize).filter(|place| place.serial == id.serial)
    }

    #[inline]
    fn place_mut(&mut self, id: ActorId) -> Option<&mut Place> {
        let place = self.places.get_mut(id.slot as usize).filter(|place| place.serial == id.serial)?;
        if let Some(touched) = &mut self.touched {
            touched.note(id);
        }
        Some(place)
    }

    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.place(id).filter(|place| place.despawned_at.is_none()).map(|place| &place.actor)
    }

    #[inline]
    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.place_mut(id).filter(|place| place.despawned_at.is_none()).map(|place| &mut place.actor)
    }

    /// A living actor to change, with another to read unless that is the same one.
    #[inline]
    pub fn pair_mut(&mut self, id: ActorId, other: ActorId) -> Option<(&mut Actor, Option<&Actor>)> {
        if id == other {
            return Some((self.get_mut(id)?, None));
        }
        let [own, others] = self.places.get_disjoint_mut([id.slot as usize, other.slot as usize]).ok()?;
        if own.serial != id.serial || own.despawned_at.is_some() || others.serial != other.serial {
            return None;
        }
        self.touched.iter_mut().for_each(|touched| touched.note(id));
        Some((&mut own.actor, Some(&others.actor)))
    }

    #[inline(always)]
    pub fn prefetch(&self, id: ActorId) {
        prefetch(self.places.as_ptr().wrapping_add(id.slot as usize));
    }

    /// For an actor whose sets have changed, or that was read from a save.
    pub fn share_layout(&mut self, id: ActorId) {
        if let Some(place) = self.places.get_mut(id.slot as usize) {
            place.actor.attributes.share_layout(&mut self.layouts);
        }
    }

    /// A living actor, or a despawned one as it last was.
    #[inline]
    pub fn remains(&self, id: ActorId) -> Option<&Actor> {
        // Vacant places have the serial of nobody.
        self.place(id).filter(|_| id.serial > 0).map(|place| &place.actor)
    }

    pub fn remains_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.place_mut(id).map(|place| &mut place.actor)
    }

    pub fn living(&self) -> impl Iterator<Item = ActorId> {
        let places = (0..).zip(&self.places).filter(|(_, place)| place.despawned_at.is_none());
        places.map(|(slot, place)| ActorId { serial: place.serial, slot })
    }

    /// The id of the next to spawn, as long as no place is free for reuse.
    #[cfg(feature = "scenario")]
    pub fn next_id(&self) -> ActorId {
        ActorId { serial: self.spawned.saturating_add(1), slot: self.places.len() as u32 }
    }

    /// `None` when the serials have run out.
    pub(super) fn spawn(
        &mut self,
        seed: u64,
        now: Micros,
        is_source: impl Fn(u32) -> bool,
    ) -> Option<ActorId> {
        self.spawned = self.spawned.checked_add(1)?;
        let actor = Actor { dice: Dice::new(seed, self.spawned.into()), ..Actor::default() };
        let place = Place { serial: self.spawned, despawned_at: None, actor };
        let reused =
            if self.never_sweeps { self.take_rested(now, is_source) } else { self.vacant.pop_first() };
        let slot = match reused {
            Some(slot) => {
                self.places[slot as usize] = place;
                slot
            }
            None => {
                if self.places.len() == self.places.capacity() {
                    // Doubling would leave up to half of the largest array unused.
                    self.places.reserve_exact(self.places.len() / 8 + 1);
                }
                self.places.push(place);
                self.places.len() as u32 - 1
            }
        };
        Some(ActorId { serial: self.spawned, slot })
    }

    /// The place of the actor that despawned first, if nothing needs it. If something does, it goes last.
    fn take_rested(&mut self, now: Micros, is_source: impl Fn(u32) -> bool) -> Option<u32> {
        let slot = self.rested(now).next()?;
        self.despawned.pop_front();
        if is_source(slot) || !self.places[slot as usize].actor.abilities.projectiles.is_empty() {
            self.despawned.push_back(slot);
            return None;
        }
        Some(slot)
    }

    /// The places at the front of the queue whose actors have been kept for long enough.
    pub(super) fn rested(&self, now: Micros) -> impl Iterator<Item = u32> {
        self.despawned.iter().copied().take_while(move |slot| {
            self.places[*slot as usize].despawned_at.is_some_and(|at| at + REMAINS_KEPT_FOR <= now)
        })
    }

    /// Frees the despawned actors in these places, and the end of the arena if it is then vacant.
    pub(super) fn vacate(&mut self, slots: &BTreeSet<u32>) {
        self.despawned.retain(|slot| !slots.contains(slot));
        for slot in slots {
            self.places[*slot as usize] = Place::vacant();
            self.vacant.insert(*slot);
        }
        while self.vacant.last().is_some_and(|last| *last as usize + 1 == self.places.len()) {
            self.vacant.pop_last();
            self.places.pop();
        }
        self.places.shrink_to(self.places.len() + self.places.len() / 4);
        self.despawned.shrink_to(2 * self.despawned.len());
    }

    /// On a client, where the server says which place an actor has. Gives the living actor that had it.
    #[cfg(feature = "net")]
    pub(super) fn install(&mut self, id: ActorId, actor: Actor) -> Option<(ActorId, Actor)> {
        self.vacant.extend(self.places.len() as u32..id.slot);
        self.places.resize_with(self.places.len().max(id.slot as usize + 1), Place::vacant);
        self.vacant.remove(&id.slot);
        let old = &self.places[id.slot as usize];
        if old.serial > 0 && old.despawned_at.is_some() {
            self.despawned.retain(|slot| *slot != id.slot);
        }
        let place = Place { serial: id.serial, despawned_at: None, actor };
        let old = std::mem::replace(&mut self.places[id.slot as usize], place);
        old.despawned_at.is_none().then_some((ActorId { serial: old.serial, ..id }, old.actor))
    }

    pub(super) fn despawn(&mut self, id: ActorId, now: Micros) {
        if let Some(place) = self.place_mut(id).filter(|place| place.despawned_at.is_none()) {
            place.despawned_at = Some(now);
            self.despawned.push_back(id.slot);
        }
    }
}
