//! What joins an actor to others: its maker, its spawns, its links, what its casts have reached, and its counts of
//! the clocks that others' effects may run on too.

use super::Count;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::by_serial::{BySerial, Numbered};
use crate::base::{Reusable, stock};
use crate::{ActorId, EffectId, Micros, TagId, TemplateId};

/// How an actor came to be, if a `Spawn` step made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Making {
    pub maker: ActorId,
    /// Where it appeared.
    pub point: Option<[f64; 3]>,
    pub since: Micros,
    pub ends: Option<Micros>,
    pub ends_with_maker: bool,
}

/// An ordered list of living actors, each with a number.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub name: TagId,
    order: Vec<ActorId>,
    numbers: FxHashMap<ActorId, f64>,
}

impl Link {
    pub fn actors(&self) -> &[ActorId] {
        &self.order
    }

    pub fn number(&self, actor: ActorId) -> Option<f64> {
        self.numbers.get(&actor).copied()
    }

    /// From front to back.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, f64)> {
        self.order.iter().map(|actor| (*actor, self.numbers[actor]))
    }
}

/// One activation, or one application by the game. It belongs to the actor that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CastId {
    pub actor: ActorId,
    pub serial: u64,
}

/// A cast that has reached someone with an effect that content asks about.
#[derive(Clone, Debug)]
pub(crate) struct CastMemory {
    pub serial: u64,
    /// Each with how many were there before it.
    pub reached: BTreeMap<(EffectId, ActorId), u32>,
}

impl Numbered for CastMemory {
    fn serial(&self) -> u64 {
        self.serial
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ties {
    /// [`Actors::set_making`](super::Actors::set_making) writes it.
    pub making: Option<Making>,
    /// Sorted, so the oldest of each template comes first. All are alive.
    pub made: Vec<(TemplateId, ActorId)>,
    /// Sorted by name. None is empty.
    links: Vec<Link>,
    pub casts: BySerial<CastMemory>,
    /// Gives the serials of casts.
    pub cast_counter: u64,
    /// Sorted by clock.
    pub counts: Vec<Count>,
}

stock!(
    Box<Ties>,
    Ties {
        making: None,
        made: Vec::new(),
        links: Vec::new(),
        casts: BySerial::EMPTY,
        cast_counter: 0,
        counts: Vec::new()
    }
);

impl Reusable for Ties {
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl Ties {
    /// The places in `made` of one template's.
    pub fn made_from(&self, template: TemplateId) -> Range<usize> {
        self.made.partition_point(|(own, _)| *own < template)
            ..self.made.partition_point(|(own, _)| *own <= template)
    }

    pub fn set_made(&mut self, template: TemplateId, actor: ActorId, is_there: bool) {
        match self.made.binary_search(&(template, actor)) {
            Err(place) if is_there => self.made.insert(place, (template, actor)),
            Ok(place) if !is_there => _ = self.made.remove(place),
            _ => {}
        }
    }

    pub fn set_count(&mut self, count: Count) {
        match self.counts.binary_search_by_key(&count.clock, |own| own.clock) {
            Ok(place) => self.counts[place] = count,
            Err(place) => self.counts.insert(place, count),
        }
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    fn place_of(&self, name: TagId) -> Result<usize, usize> {
        self.links.binary_search_by_key(&name, |link| link.name)
    }

    pub fn link(&self, name: TagId) -> Option<&Link> {
        Some(&self.links[self.place_of(name).ok()?])
    }

    /// A newcomer goes at `place`, or last if that is past the end.
    pub fn set_link(&mut self, name: TagId, actor: ActorId, number: f64, place: usize) {
        let index = self.place_of(name).unwrap_or_else(|index| {
            self.links.insert(index, Link { name, order: Vec::new(), numbers: FxHashMap::default() });
            index
        });
        let link = &mut self.links[index];
        if link.numbers.insert(actor, number).is_none() {
            link.order.insert(place.min(link.order.len()), actor);
        }
    }

    /// Says whether it was there.
    pub fn unlink(&mut self, name: TagId, actor: ActorId) -> bool {
        let Ok(index) = self.place_of(name) else { return false };
        let link = &mut self.links[index];
        if link.numbers.remove(&actor).is_none() {
            return false;
        }
        if let Some(place) = link.order.iter().rposition(|other| *other == actor) {
            link.order.remove(place);
        }
        if link.order.is_empty() {
            self.links.remove(index);
        }
        true
    }
}
