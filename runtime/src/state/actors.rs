//! The arena of actors.

use super::{Making, Ties};
use std::collections::{BTreeSet, VecDeque};

use super::abilities::Abilities;
use super::attributes::{Attributes, Layouts};
use super::cues::Cues;
use super::effects::ActiveEffects;
use super::journal::Journal;
use super::rng::Rng;
use super::tags::TagCounts;
use crate::base::{Pooled, Reusable, prefetch};
use crate::{ActorId, Micros, TemplateId};

/// How long a despawned actor's last values are kept for specs that the game may still hold, such as an arrow in
/// flight. They stay longer while something in the world can read them.
const TOMBSTONES_KEPT_FOR: Micros = Micros::new(60_000_000);
/// So many freed actors leave their memory to those that spawn next.
const MAX_SPARE_ACTORS: usize = 8192;

/// All that one actor owns. Nothing in it points into another actor, so it can be copied or rolled back alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actor {
    pub attributes: Attributes,
    pub tags: TagCounts,
    pub effects: ActiveEffects,
    pub rng: Rng,
    pub abilities: Pooled<Abilities>,
    pub cues: Pooled<Cues>,
    pub ties: Pooled<Ties>,
    /// What it was spawned from, which says what it lends as an item.
    pub template: Option<TemplateId>,
}

impl Actor {
    /// Keeps its memory.
    fn copy_from(&mut self, Self { attributes, tags, effects, rng, abilities, cues, ties, template }: &Self) {
        self.attributes.copy_from(attributes);
        self.tags.clone_from(tags);
        self.effects.copy_from(effects);
        self.rng = *rng;
        match abilities.written() {
            Some(abilities) => self.abilities.copy_from(abilities),
            None => self.abilities = Pooled::BLANK,
        }
        self.cues.clone_from(cues);
        self.ties.clone_from(ties);
        self.template = *template;
    }

    /// A blank one that has this one's memory.
    fn emptied(mut self) -> Self {
        self.attributes.clear();
        self.effects.clear();
        Self { attributes: self.attributes, effects: self.effects, ..Self::default() }
    }
}

/// A living actor, the tombstone of a despawned one, or nothing.
#[derive(Clone, Debug)]
pub(crate) struct ArenaSlot {
    /// 0 while it is vacant.
    serial: u32,
    is_alive: bool,
    despawned_at: Micros,
    actor: Actor,
}

impl ArenaSlot {
    pub fn new(serial: u32, despawned_at: Option<Micros>, actor: Actor) -> Self {
        Self {
            serial,
            is_alive: despawned_at.is_none(),
            despawned_at: despawned_at.unwrap_or_default(),
            actor,
        }
    }

    pub fn vacant() -> Self {
        Self::new(0, Some(Micros::ZERO), Actor::default())
    }

    pub(super) fn copy_from(&mut self, Self { serial, is_alive, despawned_at, actor }: &Self) {
        self.serial = *serial;
        self.is_alive = *is_alive;
        self.despawned_at = *despawned_at;
        self.actor.copy_from(actor);
    }

    pub fn despawned_at(&self) -> Option<Micros> {
        (!self.is_alive).then_some(self.despawned_at)
    }

    pub fn actor(&self) -> &Actor {
        &self.actor
    }
}

#[derive(Debug, Default)]
struct SpareActors(Vec<Actor>);

/// A copy of a world does without.
impl Clone for SpareActors {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Actors {
    slots: Vec<ArenaSlot>,
    /// The slots that hold tombstones, oldest first.
    despawned: VecDeque<u32>,
    /// The slots that hold nothing. The lowest is used first, so that the arena can shrink.
    vacant: BTreeSet<u32>,
    /// For a recording whose world had no vacant slots, and whose calls name the ids that followed from that.
    never_sweeps: bool,
    spawned: u32,
    /// How many of the living have a maker.
    made: u32,
    layouts: Layouts,
    spares: SpareActors,
    /// For a server, and for a dry run.
    journal: Option<Box<Journal>>,
}

impl Actors {
    #[inline(always)]
    fn slot(&self, id: ActorId) -> Option<&ArenaSlot> {
        self.slots.get(id.slot() as usize).filter(|slot| slot.serial == id.serial())
    }

    #[inline(always)]
    fn slot_mut(&mut self, id: ActorId) -> Option<&mut ArenaSlot> {
        let slot = self.slots.get_mut(id.slot() as usize).filter(|slot| slot.serial == id.serial())?;
        if let Some(journal) = &mut self.journal {
            journal.note(id, slot);
        }
        Some(slot)
    }

    #[inline(always)]
    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.slot(id).filter(|slot| slot.is_alive).map(|slot| &slot.actor)
    }

    /// The rules use [`View::actor_mut`](crate::View::actor_mut), which asks whether they may.
    #[inline(always)]
    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.slot_mut(id).filter(|slot| slot.is_alive).map(|slot| &mut slot.actor)
    }

    /// A living actor, or a despawned one as it last was.
    #[inline(always)]
    pub fn last_known(&self, id: ActorId) -> Option<&Actor> {
        self.slot(id).filter(|slot| slot.serial > 0).map(|slot| &slot.actor)
    }

    #[inline]
    pub fn last_known_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.slot_mut(id).map(|slot| &mut slot.actor)
    }

    /// A living target to change, and what is known of the source, unless that is the target.
    #[inline(always)]
    pub fn with_source(&mut self, target: ActorId, source: ActorId) -> Option<(&mut Actor, Option<&Actor>)> {
        if target == source {
            return Some((self.get_mut(target)?, None));
        }
        let [own, other] =
            self.slots.get_disjoint_mut([target.slot() as usize, source.slot() as usize]).ok()?;
        if own.serial != target.serial()
            || !own.is_alive
            || other.serial != source.serial()
            || other.serial == 0
        {
            return None;
        }
        if let Some(journal) = &mut self.journal {
            journal.note(target, own);
        }
        Some((&mut own.actor, Some(&other.actor)))
    }

    #[inline(always)]
    pub fn prefetch(&self, id: ActorId) {
        prefetch(self.slots.as_ptr().wrapping_add(id.slot() as usize));
    }

    /// For an actor whose sets have changed, or that was read from a save.
    pub fn share_layout(&mut self, id: ActorId) {
        if let Some(slot) = self.slots.get_mut(id.slot() as usize) {
            slot.actor.attributes.share_layout(&mut self.layouts);
        }
    }

    /// The living and the tombstones.
    pub fn occupied(&self) -> impl Iterator<Item = (ActorId, &ArenaSlot)> {
        let occupied = (0..).zip(&self.slots).filter(|(_, own)| own.serial > 0);
        occupied.map(|(slot, own)| (ActorId::new(own.serial, slot), own))
    }

    pub fn living(&self) -> impl Iterator<Item = ActorId> {
        self.occupied().filter(|(_, slot)| slot.is_alive).map(|(id, _)| id)
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// How many have ever spawned.
    pub fn spawned(&self) -> u32 {
        self.spawned
    }

    /// How many of the living have a maker.
    pub fn made(&self) -> u32 {
        self.made
    }

    pub fn tombstone_count(&self) -> usize {
        self.despawned.len()
    }

    pub fn set_making(&mut self, id: ActorId, making: Making) {
        if self.get_mut(id).is_some_and(|actor| actor.ties.making.replace(making).is_none()) {
            self.made += 1;
        }
    }

    /// The slots that hold tombstones, oldest first.
    pub fn tombstones(&self) -> impl Iterator<Item = u32> {
        self.despawned.iter().copied()
    }

    pub fn vacant_slots(&self) -> impl Iterator<Item = u32> {
        self.vacant.iter().copied()
    }

    /// Whether a sweep could free anything.
    #[inline]
    pub fn wants_sweeps(&self) -> bool {
        !self.despawned.is_empty() && !self.never_sweeps && !self.is_dry_run()
    }

    pub fn never_sweeps(&self) -> bool {
        self.never_sweeps
    }

    pub fn set_never_sweeps(&mut self, never_sweeps: bool) {
        self.never_sweeps = never_sweeps;
    }

    /// Fills an empty arena from a save. Without `is_sorted`, the tombstones may come in any order.
    pub fn restore(&mut self, slots: Vec<ArenaSlot>, tombstones: &[u32], is_sorted: bool, spawned: u32) {
        self.vacant = (0..).zip(&slots).filter(|(_, own)| own.serial == 0).map(|(slot, _)| slot).collect();
        self.despawned = tombstones.iter().copied().collect();
        if !is_sorted && !self.never_sweeps {
            self.despawned.make_contiguous().sort_by_key(|slot| slots[*slot as usize].despawned_at);
        }
        self.made =
            slots.iter().filter(|slot| slot.is_alive && slot.actor.ties.making.is_some()).count() as u32;
        self.slots = slots;
        self.spawned = spawned;
    }

    /// The id of the next to spawn, as long as no slot is free for reuse.
    #[cfg(feature = "scenario")]
    pub fn next_id(&self) -> ActorId {
        ActorId::new(self.spawned.saturating_add(1), self.slots.len() as u32)
    }

    /// `None` when the serials have run out.
    pub fn spawn(&mut self, seed: u64, now: Micros, is_source: impl Fn(u32) -> bool) -> Option<ActorId> {
        self.spawned = self.spawned.checked_add(1)?;
        let mut actor = self.spares.0.pop().unwrap_or_default();
        actor.rng = Rng::new(seed, self.spawned.into());
        let filled = ArenaSlot::new(self.spawned, None, actor);
        let reused = if self.is_dry_run() {
            None
        } else if self.never_sweeps {
            self.take_expired(now, is_source)
        } else {
            self.vacant.pop_first()
        };
        let slot = match reused {
            Some(slot) => {
                self.slots[slot as usize] = filled;
                slot
            }
            None => {
                if self.slots.len() == self.slots.capacity() {
                    // Doubling would leave up to half of the largest array unused.
                    self.slots.reserve_exact(self.slots.len() / 32 + 1);
                }
                self.slots.push(filled);
                self.slots.len() as u32 - 1
            }
        };
        Some(ActorId::new(self.spawned, slot))
    }

    /// The slot of the oldest tombstone, if nothing needs it. If something does, it goes last.
    fn take_expired(&mut self, now: Micros, is_source: impl Fn(u32) -> bool) -> Option<u32> {
        let slot = self.expired_tombstones(now).next()?;
        self.despawned.pop_front();
        if is_source(slot) || !self.slots[slot as usize].actor.abilities.projectiles.is_empty() {
            self.despawned.push_back(slot);
            return None;
        }
        Some(slot)
    }

    /// The slots at the front of the queue that have been kept for long enough.
    pub fn expired_tombstones(&self, now: Micros) -> impl Iterator<Item = u32> {
        self.tombstones()
            .take_while(move |slot| self.slots[*slot as usize].despawned_at + TOMBSTONES_KEPT_FOR <= now)
    }

    /// Frees the tombstones in these slots, and the end of the arena if it is then vacant.
    pub fn vacate(&mut self, slots: &BTreeSet<u32>) {
        self.despawned.retain(|slot| !slots.contains(slot));
        for slot in slots {
            let old = std::mem::replace(&mut self.slots[*slot as usize], ArenaSlot::vacant());
            if self.spares.0.len() < MAX_SPARE_ACTORS {
                self.spares.0.push(old.actor.emptied());
            }
            self.vacant.insert(*slot);
        }
        while self.vacant.last().is_some_and(|last| *last as usize + 1 == self.slots.len()) {
            self.vacant.pop_last();
            self.slots.pop();
        }
        // A world that has emptied gives its memory back.
        self.spares.0.truncate(self.slots.len());
        self.spares.0.shrink_to(2 * self.slots.len());
        self.slots.shrink_to(2 * self.slots.len());
        self.despawned.shrink_to(self.slots.len());
    }

    pub fn despawn(&mut self, id: ActorId, now: Micros) {
        if let Some(slot) = self.slot_mut(id)
            && slot.is_alive
        {
            slot.is_alive = false;
            slot.despawned_at = now;
            let was_made = slot.actor.ties.making.is_some();
            // A client's actors arrive with their makers, uncounted.
            self.made = self.made.saturating_sub(was_made.into());
            self.despawned.push_back(id.slot());
        }
    }
}

/// What a dry run needs besides its journal to put the arena back.
pub(crate) struct ArenaMark {
    slots: usize,
    despawned: usize,
    spawned: u32,
    made: u32,
    journal: Option<Box<Journal>>,
}

impl Actors {
    #[inline]
    pub fn is_dry_run(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.keeps_originals())
    }

    /// From now on each actor is copied before it first changes. New ones go at the end, and none is freed.
    pub fn begin_dry_run(&mut self, journal: Box<Journal>) -> ArenaMark {
        ArenaMark {
            slots: self.slots.len(),
            despawned: self.despawned.len(),
            spawned: self.spawned,
            made: self.made,
            journal: self.journal.replace(journal),
        }
    }

    /// The actors that have changed, in the order in which they first did.
    pub fn touched(&self) -> &[ActorId] {
        self.journal.as_ref().map_or(&[], |journal| journal.touched())
    }

    /// Puts everything back, and gives the journal, which still lists the actors that it had changed.
    pub fn end_dry_run(&mut self, mark: ArenaMark) -> Option<Box<Journal>> {
        let mut journal = std::mem::replace(&mut self.journal, mark.journal)?;
        journal.restore(&mut self.slots);
        for slot in self.slots.drain(mark.slots..) {
            self.spares.0.push(slot.actor.emptied());
        }
        self.despawned.truncate(mark.despawned);
        self.spawned = mark.spawned;
        self.made = mark.made;
        Some(journal)
    }
}

#[cfg(feature = "net")]
impl Actors {
    /// Starts to note which actors change. Says whether it had not yet.
    pub fn start_journal(&mut self) -> bool {
        let is_new = self.journal.is_none();
        self.journal.get_or_insert_default();
        is_new
    }

    /// The actors that may have changed since the last time.
    pub fn take_touched(&mut self) -> Vec<ActorId> {
        self.journal.as_mut().map(|journal| journal.take_touched()).unwrap_or_default()
    }

    /// On a client, where the server says which slot an actor has. Gives the living actor that had it.
    pub fn install(&mut self, id: ActorId, actor: Actor) -> Option<(ActorId, Actor)> {
        self.vacant.extend(self.slots.len() as u32..id.slot());
        self.slots.resize_with(self.slots.len().max(id.slot() as usize + 1), ArenaSlot::vacant);
        self.vacant.remove(&id.slot());
        let old =
            std::mem::replace(&mut self.slots[id.slot() as usize], ArenaSlot::new(id.serial(), None, actor));
        if old.serial > 0 && !old.is_alive {
            self.despawned.retain(|slot| *slot != id.slot());
        }
        old.is_alive.then_some((ActorId::new(old.serial, id.slot()), old.actor))
    }
}
