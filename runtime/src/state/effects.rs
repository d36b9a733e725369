use super::Motion;
use super::{Stopwatch, View};
use crate::ClockId;
use std::collections::VecDeque;

use super::period::PeriodTimer;
use super::timer::Timer;
use crate::base::{Pooled, Reusable, Stocked, copy_list, prefetch, stock};
use crate::library::{EffectDef, TriggerMask};
use crate::{ActorId, AttributeId, EffectHandle, EffectId, EventId, Library, Micros, Spec};

/// An actor's list grows one effect at a time up to this, so that the usual actor has no room to spare.
const SNUG: usize = 8;

/// Orders effects by when they landed, then by actor in spawn order, then by their order on that actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Age {
    pub since: Micros,
    pub handle: EffectHandle,
}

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
    /// Of its [`PeriodTimer`]. The period is 0 if it has none.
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
    /// When its period timer began, if not as it landed.
    period_start: Option<Micros>,
    /// What its reactions answer, and whether it has immunities.
    triggers: TriggerMask,
    /// Reactions with a cooldown, by their places, and when each may run again.
    pub reaction_cooldowns: Vec<(u32, Micros)>,
    /// In its exclusive group.
    pub rank: f64,
    /// Whether only a rival in that group inhibits it.
    pub is_outranked: bool,
    /// The parts of its lasting modifiers that cannot be followed, as last evaluated.
    pub samples: Vec<f64>,
    /// As a cooldown's effect, what `SpeedUp` has set. Its time left has been divided by that already.
    pub speed: Option<f64>,
    /// Once an ability has lent it a stack: how many stacks were given to it past its limit. A lender that ends takes one
    /// of those first.
    pub spare_stacks: Option<u32>,
    /// At a rate of 1.
    pub motion: Option<Motion>,
    /// Its timer, its period and its other times are on this.
    pub stopwatch: Option<Stopwatch>,
    /// The stacks that its steps have applied `until_ended`.
    pub lent: Vec<(EffectHandle, u32)>,
}

stock!(
    Box<Upkeep>,
    Upkeep {
        joined: None,
        period_start: None,
        triggers: TriggerMask::NONE,
        reaction_cooldowns: Vec::new(),
        rank: 0.0,
        is_outranked: false,
        samples: Vec::new(),
        speed: None,
        spare_stacks: None,
        motion: None,
        stopwatch: None,
        lent: Vec::new(),
    }
);

impl Reusable for Upkeep {
    fn copy_from(&mut self, other: &Self) {
        let mut reaction_cooldowns = std::mem::take(&mut self.reaction_cooldowns);
        let mut samples = std::mem::take(&mut self.samples);
        copy_list(&mut reaction_cooldowns, &other.reaction_cooldowns);
        copy_list(&mut samples, &other.samples);
        let mut lent = std::mem::take(&mut self.lent);
        copy_list(&mut lent, &other.lent);
        *self = Self { reaction_cooldowns, samples, lent, ..*other };
    }

    fn is_blank(&self) -> bool {
        self == Self::blank()
    }
}

impl ActiveEffect {
    /// It is not yet on, and does not tick.
    #[inline(always)]
    pub fn new(definition: &EffectDef, spec: Spec, serial: u64, landed_at: Micros, timer: Timer) -> Self {
        let mut upkeep = Pooled::<Upkeep>::BLANK;
        if definition.triggers != TriggerMask::NONE {
            upkeep.triggers = definition.triggers;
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
    pub fn handle(&self, holder: ActorId) -> EffectHandle {
        EffectHandle { actor: holder, serial: self.serial }
    }

    #[inline]
    pub fn age(&self, holder: ActorId) -> Age {
        Age { since: self.landed_at, handle: self.handle(holder) }
    }

    #[inline(always)]
    pub fn period_timer(&self) -> Option<PeriodTimer> {
        let start = self.upkeep.written().and_then(|upkeep| upkeep.period_start).unwrap_or(self.landed_at);
        (self.period > 0.0).then_some(PeriodTimer { start, period: self.period, tick: self.tick })
    }

    #[inline(always)]
    pub fn set_period_timer(&mut self, timer: Option<PeriodTimer>) {
        let PeriodTimer { start, period, tick } = timer.unwrap_or(PeriodTimer::new(self.landed_at, 0.0));
        self.period = period;
        self.tick = tick;
        if start != self.landed_at || self.upkeep.written().is_some() {
            self.upkeep.period_start = (start != self.landed_at).then_some(start);
        }
    }

    #[inline]
    pub fn dates(&self) -> Dates {
        Dates {
            expiry: self.timer.next_end(),
            tick: self.period_timer().map(|timer| timer.next_tick()),
            has_own_time: self.stopwatch().is_some(),
        }
    }

    #[inline(always)]
    pub fn stopwatch(&self) -> Option<&Stopwatch> {
        self.upkeep.written()?.stopwatch.as_ref()
    }

    pub fn clock(&self) -> ClockId {
        self.stopwatch().map_or(ClockId::WORLD, |own| own.clock)
    }

    /// The present, in its own time.
    #[inline(always)]
    pub fn now(&self, view: &View) -> Micros {
        self.stopwatch().map_or(view.now(), |own| self.own_time(own, view))
    }

    #[inline(never)]
    fn own_time(&self, stopwatch: &Stopwatch, view: &View) -> Micros {
        let lacks_count = view.authority.is_client() && stopwatch.lacks_count(&view.actors);
        if lacks_count { self.time_without_count() } else { stopwatch.now(view) }
    }

    /// Where its time stands for a client that is not sent its count: with all of its duration left.
    pub fn time_without_count(&self) -> Micros {
        self.timer
            .last_end()
            .zip(self.timer.duration())
            .map_or(self.landed_at, |(end, duration)| end - duration)
    }

    /// In the seconds or the turns of its clock.
    #[inline]
    pub fn remaining(&self, view: &View) -> Option<Micros> {
        self.timer.remaining(self.now(view))
    }

    /// What remains, for an event. On the world's own time, its end says that already.
    #[inline]
    pub fn own_time_left(&self, view: &View) -> Option<Micros> {
        self.stopwatch().and_then(|_| self.remaining(view))
    }

    /// When it ends in the world's time, for an event.
    #[inline]
    pub fn forecast(&self, view: &View) -> Option<Micros> {
        self.timer.last_end().map(|end| view.forecast(self.stopwatch(), end))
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

/// When an effect next ends, in whole or in part, and when it next ticks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dates {
    pub expiry: Option<Micros>,
    pub tick: Option<Micros>,
    /// Whether they are on a stopwatch, and so are no dates of the world's.
    pub has_own_time: bool,
}

/// The active effects of one actor, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveEffects {
    /// The oldest are the likeliest to go, and taking them from the front moves nothing.
    list: VecDeque<ActiveEffect>,
    /// What any of their reactions answer, and whether any has immunities.
    triggers: TriggerMask,
    /// Gives serials and stamps.
    counter: u64,
}

impl ActiveEffects {
    /// With no effect yet.
    pub fn counted_to(counter: u64) -> Self {
        Self { counter, ..Self::default() }
    }

    /// No effect here has a higher serial.
    #[inline]
    pub fn counter(&self) -> u64 {
        self.counter
    }

    /// Keeps its memory.
    pub(super) fn copy_from(&mut self, Self { list, triggers, counter }: &Self) {
        self.list.clone_from(list);
        self.triggers = *triggers;
        self.counter = *counter;
    }

    /// Keeps its memory.
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.triggers = TriggerMask::NONE;
        self.counter = 0;
    }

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
        if let Some(effect) = self.list.get(self.guess(serial)) {
            prefetch(effect);
        }
    }

    #[inline]
    pub fn prefetch_oldest(&self) {
        for effect in self.list.iter().take(2 * SNUG) {
            prefetch(effect);
        }
    }

    /// Where the next effect most likely goes.
    #[inline(always)]
    pub fn prefetch_end(&self) {
        if let Some(last) = self.list.back() {
            prefetch(std::ptr::from_ref(last).wrapping_add(1));
        }
    }

    /// Where nothing newer has gone or been joined, the counter tells an effect's place.
    #[inline]
    fn guess(&self, serial: u64) -> usize {
        self.list.len().wrapping_sub(self.counter.wrapping_sub(serial) as usize).wrapping_sub(1)
    }

    #[inline(never)]
    fn search(&self, serial: u64) -> Option<usize> {
        if self.list.back()?.serial == serial {
            return Some(self.list.len() - 1);
        }
        self.list.binary_search_by_key(&serial, |effect| effect.serial).ok()
    }

    #[inline]
    pub fn get(&self, serial: u64) -> Option<&ActiveEffect> {
        match self.list.get(self.guess(serial)) {
            Some(effect) if effect.serial == serial => Some(effect),
            _ => self.list.get(self.search(serial)?),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, serial: u64) -> Option<&mut ActiveEffect> {
        self.position(serial).map(|index| &mut self.list[index])
    }

    /// Its serial is higher than any here.
    #[inline(always)]
    pub fn push(&mut self, effect: ActiveEffect) {
        self.triggers = self.triggers.union(effect.upkeep.triggers);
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
        if effect.upkeep.triggers != TriggerMask::NONE {
            self.triggers =
                self.iter().map(|active| active.upkeep.triggers).fold(TriggerMask::NONE, TriggerMask::union);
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

    /// What any of their reactions answer.
    #[inline]
    pub fn triggers(&self) -> TriggerMask {
        self.triggers
    }

    /// This is all that reactions and immunities cost on an actor that has none.
    #[inline]
    pub fn may_answer(&self, triggers: TriggerMask) -> bool {
        self.triggers.intersects(triggers)
    }

    /// Those that are not inhibited, and may answer one of these.
    #[inline]
    pub fn answering(&self, triggers: TriggerMask) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(move |active| active.is_on && active.upkeep.triggers.intersects(triggers))
    }

    /// Whether one that is not inhibited has a lasting modifier for the attribute.
    pub fn modify(&self, attribute: AttributeId, library: &Library) -> bool {
        let definitions =
            self.iter().filter(|active| active.is_on).filter_map(|active| library.effect(active.spec.effect));
        definitions.flat_map(|definition| &definition.lasting).any(|modifier| modifier.attribute == attribute)
    }

    #[inline]
    pub fn copies_of(&self, effect: EffectId) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(move |active| active.spec.effect == effect)
    }

    /// The one whose motion moves the actor: the latest to land or be joined that is not inhibited.
    pub fn mover(&self) -> Option<&ActiveEffect> {
        self.iter()
            .filter(|active| active.is_on && active.upkeep.motion.is_some())
            .max_by_key(|active| active.stamp())
    }

    /// Newest first.
    pub fn older_than(&self, serial: u64) -> impl Iterator<Item = &ActiveEffect> {
        self.list.range(..self.list.partition_point(|effect| effect.serial < serial)).rev()
    }
}
