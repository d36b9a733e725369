//! Limits on what one host call or scheduled item can set off. They are there for content that never ends.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{ActorId, EffectId};

pub(crate) const MAX_WORK_LIMIT: u32 = 10_000_000;
/// A call that has done less than this is within every limit, so its actors are not counted.
pub(crate) const SMALL_CALL: u32 = 1_000;
/// So many actors add a large share of the limit each, which lets a long chain pass through them.
const CHAIN_ACTORS: u64 = 1_000;
const LEVELS_FOR_EACH_ACTOR: u64 = 16;
const MAX_READING_DEPTH: u32 = 65;
/// No content is meant to get this deep on the stack, since the backlog takes everything before it.
const MAX_STACK_DEPTH: u32 = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nesting {
    /// An application, an activation or an executed change, which is a unit of work.
    Work,
    /// Follow-ups, reactions, resumes, tag responses and the flows of graphs, whose steps and nodes pay for them.
    Answer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Exceeded {
    Work,
    Depth,
}

/// Where some work stands in all that has set it off.
#[derive(Clone, Default)]
pub(super) struct Chain {
    depth: u32,
    /// Each once, the outermost first.
    effects: SmallVec<[EffectId; 8]>,
}

pub(super) struct Budget {
    spent: u64,
    /// By earlier calls, and on what was refused.
    burnt: u64,
    limit: u32,
    /// What the call may spend and how long its chains may be, which grow with the actors that it reaches.
    max_work: u64,
    max_chain: u64,
    reached: FxHashSet<ActorId>,
    /// Of the stack, in levels.
    depth: u32,
    /// The depth at which either the stack is full or the chain is too long.
    max_depth: u32,
    /// The effect of each level on the stack.
    levels: [EffectId; MAX_STACK_DEPTH as usize],
    /// What has led to the job that is running, and the depth at which that began.
    job: (Chain, u32),
    readings: u32,
    has_warned: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            spent: 0,
            burnt: 0,
            limit: 0,
            max_work: 0,
            max_chain: 0,
            reached: FxHashSet::default(),
            depth: 0,
            max_depth: MAX_STACK_DEPTH,
            levels: [EffectId::NONE; _],
            job: Default::default(),
            readings: 0,
            has_warned: false,
        }
    }
}

impl Budget {
    /// For a new call.
    #[inline]
    pub fn renew(&mut self, limit: u32) {
        // Only a large call changes the rest.
        if self.spent + 1 >= SMALL_CALL.into() || self.limit != limit {
            self.reached.clear();
            self.limit = limit;
            self.allow();
        }
        self.burnt += std::mem::take(&mut self.spent);
        self.has_warned = false;
    }

    #[inline(never)]
    fn allow(&mut self) {
        let limit = u64::from(self.limit);
        let actors = self.reached.len() as u64;
        self.max_work = limit + limit * actors.min(CHAIN_ACTORS) / 50 + limit * actors / 500;
        self.max_chain = limit / 5 + LEVELS_FOR_EACH_ACTOR * actors;
        let (chain, start) = &self.job;
        let room = self.max_chain.saturating_sub(chain.depth.into());
        self.max_depth = (u64::from(*start) + room).min(MAX_STACK_DEPTH.into()) as u32;
    }

    /// All that has ever been asked for.
    #[inline]
    pub fn fuel(&self) -> u64 {
        self.burnt + self.spent
    }

    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Pays for one unit of work on an actor, or says that there is none left.
    #[inline]
    pub fn spend(&mut self, actor: ActorId) -> bool {
        if self.spent + 1 < SMALL_CALL.into() {
            self.spent += 1;
            return true;
        }
        self.spend_in_large_call(actor)
    }

    #[cold]
    fn spend_in_large_call(&mut self, actor: ActorId) -> bool {
        if self.spent >= self.max_work {
            self.burnt += 1;
            return false;
        }
        self.spent += 1;
        if self.reached.insert(actor) {
            self.allow();
        }
        true
    }

    /// Goes one level deeper, until [`Self::leave`].
    #[inline]
    pub fn enter(&mut self, nesting: Nesting, effect: EffectId, actor: ActorId) -> Result<(), Exceeded> {
        if self.depth >= self.max_depth {
            return Err(Exceeded::Depth);
        }
        if nesting == Nesting::Work && !self.spend(actor) {
            return Err(Exceeded::Work);
        }
        self.descend(effect);
        Ok(())
    }

    /// How many units are sure to be granted for work on an actor, in so many more levels. They are paid with [`Self::pay`].
    #[inline(always)]
    pub fn room(&self, actor: ActorId, levels: u32) -> u64 {
        if self.depth + levels > self.max_depth {
            0
        } else if self.spent + 1 < SMALL_CALL.into() {
            u64::from(SMALL_CALL) - 1 - self.spent
        } else {
            self.room_in_large_call(actor)
        }
    }

    #[cold]
    fn room_in_large_call(&self, actor: ActorId) -> u64 {
        if self.reached.contains(&actor) { self.max_work.saturating_sub(self.spent) } else { 0 }
    }

    #[inline(always)]
    pub fn pay(&mut self, units: u64) {
        self.spent += units;
    }

    /// For a level that there is room for.
    #[inline(always)]
    pub fn descend(&mut self, effect: EffectId) {
        self.levels[self.depth as usize] = effect;
        self.depth += 1;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Begins to evaluate a node for one that reads it, until [`Self::end_reading`].
    pub fn begin_reading(&mut self, actor: ActorId) -> Result<(), Exceeded> {
        if self.readings >= MAX_READING_DEPTH {
            return Err(Exceeded::Depth);
        }
        if !self.spend(actor) {
            return Err(Exceeded::Work);
        }
        self.readings += 1;
        Ok(())
    }

    pub fn end_reading(&mut self) {
        self.readings -= 1;
    }

    /// All that has led here, on the stack or not.
    pub fn chain(&self) -> Chain {
        let (mut chain, start) = self.job.clone();
        chain.depth += self.depth - start;
        for effect in &self.levels[start as usize..self.depth as usize] {
            chain.add(*effect);
        }
        chain
    }

    /// What follows goes on from `chain`, whatever is on the stack.
    pub fn begin_job(&mut self, chain: Chain) {
        self.job = (chain, self.depth);
        self.allow();
    }

    pub fn end_jobs(&mut self) {
        self.job = Default::default();
        self.allow();
    }

    /// The effects that have led to `next`, unless the call has reported a chain already.
    pub fn chain_to_report(&mut self, next: EffectId) -> Option<Vec<EffectId>> {
        if std::mem::replace(&mut self.has_warned, true) {
            return None;
        }
        let mut chain = self.chain();
        chain.add(next);
        Some(chain.effects.to_vec())
    }
}

impl Chain {
    fn add(&mut self, effect: EffectId) {
        if effect != EffectId::NONE && !self.effects.contains(&effect) {
            self.effects.push(effect);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn actor(serial: u32) -> ActorId {
        ActorId::new(serial, serial)
    }

    #[test]
    fn each_actor_that_a_large_call_reaches_adds_to_its_work() {
        let mut budget = Budget::default();
        for actors in [1, 10] {
            budget.renew(5_000);
            let spent = (0..).take_while(|unit| budget.spend(actor(unit % actors))).count();
            assert_eq!(spent as u32, 5_000 + actors * (5_000 / 50 + 5_000 / 500));
        }
    }

    #[test]
    fn a_job_goes_on_with_the_length_and_the_effects_of_its_chain() {
        let mut budget = Budget::default();
        budget.renew(1_000);
        budget.enter(Nesting::Answer, EffectId(9), actor(1)).unwrap();
        budget.begin_job(Chain { depth: 1_000 / 5 - 2, effects: [EffectId(1)].into_iter().collect() });
        for effect in [2, 1] {
            budget.enter(Nesting::Answer, EffectId(effect), actor(1)).unwrap();
        }
        assert_eq!(budget.enter(Nesting::Answer, EffectId(3), actor(1)), Err(Exceeded::Depth));
        assert_eq!(budget.chain_to_report(EffectId(3)), Some([1, 2, 3].map(EffectId).to_vec()));
        assert_eq!(budget.chain_to_report(EffectId(3)), None);
    }
}
