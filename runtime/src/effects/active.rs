use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Rhythm, Spec, Timer};
use crate::world::Age;
use crate::{ActorId, AttributeId, EffectHandle, EffectId, EventId, Library, Micros};

/// The parts of an effect's lasting modifiers that cannot be followed, as last worked out.
pub(crate) type Samples = SmallVec<[f64; 2]>;

/// An effect that has landed and not yet gone.
#[derive(Clone, Debug)]
pub(crate) struct ActiveEffect {
    pub serial: u64,
    /// Orders the holder's effects by when each was last applied or joined.
    pub stamp: u64,
    pub landed_at: Micros,
    pub joined_at: Micros,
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
    /// Whether it has immunities.
    pub is_guard: bool,
    /// Whether it has reactions.
    pub is_reactor: bool,
    /// Reactions with a cooldown, by their places, and when each may run again.
    pub resting: Vec<(u32, Micros)>,
    /// In its exclusive group.
    pub rank: f64,
    /// Whether only a rival in that group inhibits it.
    pub is_outranked: bool,
    pub timer: Timer,
    pub rhythm: Option<Rhythm>,
    pub samples: Samples,
    pub spec: Spec,
}

impl ActiveEffect {
    pub fn age(&self, holder: ActorId) -> Age {
        Age { since: self.landed_at, handle: EffectHandle { actor: holder, serial: self.serial } }
    }
}

/// The active effects of one actor, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveEffects {
    /// The oldest are the likeliest to go, and taking them from the front moves nothing.
    list: VecDeque<ActiveEffect>,
    guards: usize,
    reactors: usize,
    /// Gives serials and stamps.
    pub counter: u64,
}

impl ActiveEffects {
    pub fn next_number(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }

    fn position(&self, serial: u64) -> Option<usize> {
        self.list.binary_search_by_key(&serial, |effect| effect.serial).ok()
    }

    pub fn get(&self, serial: u64) -> Option<&ActiveEffect> {
        self.list.get(self.position(serial)?)
    }

    pub fn get_mut(&mut self, serial: u64) -> Option<&mut ActiveEffect> {
        self.position(serial).map(|index| &mut self.list[index])
    }

    /// Its serial is higher than any here.
    pub fn push(&mut self, effect: ActiveEffect) {
        self.guards += usize::from(effect.is_guard);
        self.reactors += usize::from(effect.is_reactor);
        self.list.push_back(effect);
    }

    pub fn remove(&mut self, serial: u64) -> Option<ActiveEffect> {
        let effect = self.list.remove(self.position(serial)?)?;
        self.guards -= usize::from(effect.is_guard);
        self.reactors -= usize::from(effect.is_reactor);
        Some(effect)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &ActiveEffect> {
        self.list.iter()
    }

    /// Those with immunities. Most actors have none, and then an application looks at no other effect.
    pub fn guards(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(|active| active.is_guard).take(self.guards)
    }

    pub fn has_reactors(&self) -> bool {
        self.reactors > 0
    }

    pub fn reactors(&self) -> impl Iterator<Item = &ActiveEffect> {
        self.iter().filter(|active| active.is_reactor).take(self.reactors)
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
        declared.map(|(name, _)| &**name).zip(self.active.spec.vars.iter().copied())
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
