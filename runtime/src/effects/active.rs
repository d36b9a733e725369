use std::collections::VecDeque;

use super::{Rhythm, Spec, Timer};
use crate::library::{EffectDef, Occasions};
use crate::pooled::{Pooled, Reusable, Stocked, stock};
use crate::prefetch::prefetch;
use crate::world::Age;
use crate::{ActorId, AttributeId, EffectHandle, EffectId, EventId, Library, Micros};

/// An actor's list grows one effect at a time up to this, so that the usual actor has no room to spare.
const SNUG: usize = 8;

/// An effect that has landed and not yet gone.
#[derive(Clone, Debug)]
pub(crate) struct ActiveEffect {
    pub serial: u64,
    pub landed_at: Micros,
    /// Its latest application, which causes its ticks and its expiry.
    pub cause: EventId,
    pub stacks: u32,
    /// Not inhibited.
    pub is_on: bool,
    /// What the game was last told about `is_on`; `None` while it is landing.
    pub announced_on: Option<bool>,
    /// How often it has been switched in this settling.
    pub flips: u8,
    pub awaits_conditions: bool,
    pub timer: Timer,
    /// Of its [`Rhythm`]. The period is 0 if it has none.
    period: f64,
    tick: u64,
    pub spec: Spec,
    pub upkeep: Pooled<Upkeep>,
}

/// What many active effects do without.
#[derive(Debug, PartialEq)]
pub(crate) struct Upkeep {
    /// The stamp and the time of the latest application that joined it.
    pub joined: Option<(u64, Micros)>,
    /// When its rhythm began, if not as it landed.
    rhythm_start: Option<Micros>,
    /// Whether it has immunities.
    pub is_guard: bool,
    /// What its reactions answer.
    occasions: Occasions,
    /// Reactions with a cooldown, by their places, and when each may run again.
    pub resting: Vec<(u32, Micros)>,
    /// In its exclusive group.
    pub rank: f64,
    /// Whether only a rival in that group inhibits it.
    pub is_outranked: bool,
    /// The parts of its lasting modifiers that cannot be followed, as last worked out.
    pub samples: Vec<f64>,
    /// As a cooldown's effect, what `SpeedUp` has set. Its time left has been divided by that already.
    pub speed: Option<f64>,
    /// Once an ability has lent it a stack: how many stacks were given to it past its limit. A lender that ends takes one
    /// of those first.
    pub spare_stacks: Option<u32>,
}

stock!(
    Upkeep,
    Upkeep {
        joined: None,
        rhythm_start: None,
        is_guard: false,
        occasions: Occasions::NONE,
        resting: Vec::new(),
        rank: 0.0,
        is_outranked: false,
        samples: Vec::new(),
        speed: None,
        spare_stacks: None,
    }
);

impl Reusable for Upkeep {
    fn copy_from(&mut self, other: &Self) {
        let Self {
            joined,
            rhythm_start,
            is_guard,
            occasions,
            resting,
            rank,
            is_outranked,
            samples,
            speed,
            spare_stacks,
        } = other;
        (self.speed, self.spare_stacks) = (*speed, *spare_stacks);
        (self.joined, self.is_guard, self.occasions) = (*joined, *is_guard, *occasions);
        (self.rhythm_start, self.rank, self.is_outranked) = (*rhythm_start, *rank, *is_outranked);
        self.resting.clone_from(resting);
        self.samples.clone_from(samples);
    }

    fn is_blank(&self) -> bool {
        self == Self::blank()
    }
}

impl ActiveEffect {
    /// It is not yet on, and does not tick.
    #[inline(always)]
    pub fn new(definition: &EffectDef, spec: Spec, (serial, landed_at): (u64, Micros), timer: Timer) -> Self {
        let mut upkeep = Pooled::<Upkeep>::BLANK;
        if !definition.immunities.is_empty() || !definition.reactions.is_empty() {
            upkeep.is_guard = !definition.immunities.is_empty();
            let occasions = definition.reactions.iter().map(|reaction| Occasions::of(reaction.on));
            upkeep.occasions = occasions.fold(Occasions::NONE, Occasions::union);
        }
        Self {
            serial,
            landed_at,
            cause: EventId::default(),
            stacks: 1,
            is_on: false,
            announced_on: None,
            flips: 0,
            awaits_conditions: false,
            timer,
            period: 0.0,
            tick: 0,
            spec,
            upkeep,
        }
    }

    #[inline]
    pub fn age(&self, holder: ActorId) -> Age {
        Age { since: self.landed_at, handle: EffectHandle { actor: holder, serial: self.serial } }
    }

    #[inline(always)]
    pub fn rhythm(&self) -> Option<Rhythm> {
        let start = self.upkeep.written().and_then(|upkeep| upkeep.rhythm_start).unwrap_or(self.landed_at);
        (self.period > 0.0).then_some(Rhythm { start, period: self.period, tick: self.tick })
    }

    #[inline(always)]
    pub fn set_rhythm(&mut self, rhythm: Option<Rhythm>) {
        let Rhythm { start, period, tick } = rhythm.unwrap_or(Rhythm::new(self.landed_at, 0.0));
        (self.period, self.tick) = (period, tick);
        if start != self.landed_at || self.upkeep.written().is_some() {
            self.upkeep.rhythm_start = Some(start).filter(|start| *start != self.landed_at);
        }
    }

    /// Orders the holder's effects by when each was last applied or joined.
    #[inline]
    pub fn stamp(&self) -> u64 {
        self.upkeep.joined.map_or(self.serial, |(stamp, _)| stamp)
    }

    #[inline]
    pub fn joined_at(&self) -> Micros {
        self.upkeep.joined.map_or(self.landed_at, |(_, at)| at)
    }
}

/// The active effects of one actor, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveEffects {
    /// The oldest are the likeliest to go, and taking them from the front moves nothing.
    list: VecDeque<ActiveEffect>,
    guards: u32,
    /// What any of their reactions answer.
    occasions: Occasions,
    /// Gives serials and stamps.
    pub counter: u64,
}

impl ActiveEffects {
    #[inline]
    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    #[inline(always)]
    fn position(&self, serial: u64) -> Option<usize> {
        let guess = self.guess(serial);
        match self.list.get(guess) {
            Some(effect) if effect.serial == serial => Some(guess),
            _ => self.search(serial),
        }
    }

    /// Where the effect most likely is.
    #[inline(always)]
    pub fn prefetch(&self, serial: u64) {
        self.list.get(self.guess(serial)).into_iter().for_each(|effect| prefetch(effect));
    }

    #[inline]
    pub fn prefetch_oldest(&self) {
        self.list.iter().take(2 * SNUG).for_each(|effect| prefetch(effect));
    }

    /// Where the next effect most likely goes.
    #[inline(always)]
    pub fn prefetch_end(&self) {
        self.list.back().into_iter().for_each(|last| prefetch(std::ptr::from_ref(last).wrapping_add(1)));
    }

    /// Where nothing newer has gone or been joined, the counter tells an effect's place.
    #[inline]
    fn guess(&self, serial: u64) -> usize {
        self.list.len().wrapping_sub(self.counter.wrapping_sub(serial) as usize).wrapping_sub(1)
    }

    fn search(&self, serial: u64) -> Option<usize> {
        self.list.binary_search_by_key(&serial, |effect| effect.serial).ok()
    }

    #[inline(always)]
    pub fn get(&self, serial: u64) -> Option<&ActiveEffect> {
        self.list.get(self.position(serial)?)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, serial: u64) -> Option<&mut ActiveEffect> {
        self.position(serial).map(|index| &mut self.list[index])
    }

    /// Its serial is higher than any here.
    #[inline(always)]
    pub fn push(&mut self, effect: ActiveEffect) {
        self.guards += u32::from(effect.upkeep.is_guard);
        self.occasions = self.occasions.union(effect.upkeep.occasions);
        if self.list.len() == self.list.capacity() && self.list.len() < SNUG {
            self.list.reserve_exact(1);
        }
        self.list.push_back(effect);
    }

    #[inline]
    pub fn remove(&mut self, serial: u64) -> Option<ActiveEffect> {
        let effect = match self.position(serial)? {
            0 => self.list.pop_front()?,
            place => self.list.remove(place)?,
        };
        self.guards -= u32::from(effect.upkeep.is_guard);
        if effect.upkeep.occasions != Occasions::NONE {
            self.occasions =
                self.iter().map(|active| active.upkeep.occasions).fold(Occasions::NONE, Occasions::union);
        }
        Some(effect)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &ActiveEffect> {
        self.list.iter()
    }

    /// Those with immunities. Most actors have none, and then an application looks at no other effect.
    pub fn guards(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(|active| active.upkeep.is_guard).take(self.guards as usize)
    }

    #[inline]
    pub fn has_guards(&self) -> bool {
        self.guards > 0
    }

    #[inline]
    pub fn has_reactors(&self) -> bool {
        self.occasions != Occasions::NONE
    }

    #[inline]
    pub fn may_answer(&self, occasions: Occasions) -> bool {
        self.occasions.intersects(occasions)
    }

    pub fn reactors(&self, occasions: Occasions) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(move |active| active.upkeep.occasions.intersects(occasions))
    }

    /// Whether one that is not inhibited has a lasting modifier for the attribute.
    pub fn modify(&self, attribute: AttributeId, library: &Library) -> bool {
        let definitions =
            self.iter().filter(|active| active.is_on).filter_map(|active| library.effect(active.spec.effect));
        definitions.flat_map(|definition| &definition.lasting).any(|modifier| modifier.attribute == attribute)
    }

    pub fn copies_of(&self, effect: EffectId) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(move |active| active.spec.effect == effect)
    }

    /// Newest first.
    pub fn older_than(&self, serial: u64) -> impl Iterator<Item = &ActiveEffect> {
        self.list.range(..self.list.partition_point(|effect| effect.serial < serial)).rev()
    }
}

/// A look at an active effect.
#[derive(Clone, Copy, Debug)]
pub struct EffectInfo<'a> {
    pub(crate) holder: ActorId,
    pub(crate) library: &'a Library,
    pub(crate) now: Micros,
    pub(crate) active: &'a ActiveEffect,
}

impl<'a> EffectInfo<'a> {
    /// Its handle.
    pub fn handle(&self) -> EffectHandle {
        self.active.age(self.holder).handle
    }

    /// Its effect, source, level, context and caller values.
    pub fn spec(&self) -> &'a Spec {
        &self.active.spec
    }

    /// Its `vars`, each with its name.
    pub fn vars(&self) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
        let declared =
            self.library.effect(self.active.spec.effect).into_iter().flat_map(|effect| &effect.vars);
        declared.map(|(name, _)| &**name).zip(self.active.spec.extras.vars.iter().copied())
    }

    /// How many stacks it has.
    pub fn stacks(&self) -> u32 {
        self.active.stacks
    }

    /// Whether its `ongoing` query is failing, or another in its exclusive group outranks it.
    pub fn is_inhibited(&self) -> bool {
        !self.active.is_on
    }

    /// Its latest duration; `None` if it stays until it is removed.
    pub fn duration(&self) -> Option<Micros> {
        self.active.timer.duration()
    }

    /// The time until its timer runs out; `None` if it stays until it is removed.
    pub fn remaining(&self) -> Option<Micros> {
        self.active.timer.remaining(self.now)
    }
}
