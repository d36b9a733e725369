//! Limits on what one host call or scheduled item can set off. They are there for content that never ends.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Engine;
use crate::formula::Frame;
use crate::{ActorId, EffectId, Warning};

/// Applications, executed changes, steps and nodes, for one host call or scheduled item among a few actors.
pub(crate) const DEFAULT_WORK_LIMIT: u32 = 50_000;
pub(crate) const HIGHEST_WORK_LIMIT: u32 = 10_000_000;
/// A call that has done less than this is within every limit, so its actors are not counted.
pub(crate) const SMALL_CALL: u32 = 1_000;
/// So many actors add a large share of the limit each, which lets a long chain pass through them.
const CHAIN_ACTORS: u64 = 1_000;
const LEVELS_FOR_EACH_ACTOR: u64 = 16;
const DEEPEST_READING: u32 = 65;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nesting {
    /// An application, an activation or an executed change, which is a unit of work.
    Deed,
    /// Follow-ups, reactions, resumes, tag responses and the flows of graphs, whose steps and nodes pay for them.
    Answer,
}

/// Where the present work stands in all that has set it off, on the stack or not.
#[derive(Clone, Default)]
pub(super) struct Chain {
    depth: u32,
    /// Each once, the outermost first.
    effects: SmallVec<[EffectId; 8]>,
}

pub(crate) struct Budget {
    pub(super) chain: Chain,
    spent: u64,
    limit: u32,
    /// What the call may spend and how deep it may go, which grow with the actors that it reaches.
    most_work: u64,
    most_depth: u64,
    reached: FxHashSet<ActorId>,
    readings: u32,
    has_warned: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            chain: Chain::default(),
            spent: 0,
            limit: SMALL_CALL,
            most_work: SMALL_CALL.into(),
            most_depth: (SMALL_CALL / 5).into(),
            reached: FxHashSet::default(),
            readings: 0,
            has_warned: false,
        }
    }
}

impl Budget {
    /// Pays for all of it, or none. Only a small call can, since a larger one counts actors as it spends.
    #[inline]
    pub(crate) fn try_to_spend(&mut self, work: u32) -> Option<()> {
        let has_room = u64::from(self.chain.depth) + 16 < self.most_depth;
        self.spent =
            Some(self.spent + u64::from(work)).filter(|spent| has_room && *spent < SMALL_CALL.into())?;
        Some(())
    }

    #[inline]
    pub(super) fn renew(&mut self, limit: u32) {
        // Only a large call changes the rest.
        if self.spent + 1 >= SMALL_CALL.into() || self.limit != limit {
            self.reached.clear();
            self.allow(limit);
        }
        self.spent = 0;
        self.has_warned = false;
    }

    #[inline(never)]
    fn allow(&mut self, limit: u32) {
        self.limit = limit;
        let (limit, actors) = (u64::from(limit), self.reached.len() as u64);
        self.most_work = limit + limit * actors.min(CHAIN_ACTORS) / 50 + limit * actors / 500;
        self.most_depth = limit / 5 + LEVELS_FOR_EACH_ACTOR * actors;
    }
}

impl Engine<'_> {
    /// Pays for one unit of work, or says that there is none left.
    #[inline]
    pub(crate) fn spend(&mut self, frame: &Frame) -> bool {
        self.work.memory.effort += 1;
        if self.work.budget.spent + 1 < SMALL_CALL.into() {
            self.work.budget.spent += 1;
            return true;
        }
        self.spend_in_large_call(frame)
    }

    #[inline(never)]
    fn spend_in_large_call(&mut self, frame: &Frame) -> bool {
        let budget = &mut self.work.budget;
        if budget.spent >= budget.most_work {
            self.stop_chain(frame, false);
            return false;
        }
        budget.spent += 1;
        if budget.reached.insert(frame.target) {
            budget.allow(self.view.work_limit);
        }
        true
    }

    /// Runs `inner` one level deeper, unless that is too deep or the work has run out.
    #[inline]
    pub(crate) fn nested<T>(
        &mut self,
        nesting: Nesting,
        effect: impl Into<Option<EffectId>>,
        frame: &Frame,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let links = self.enter_level(nesting, effect.into(), frame)?;
        let result = inner(self);
        self.leave_level(links);
        Some(result)
    }

    /// Gives how many effects the chain had before.
    #[inline]
    fn enter_level(&mut self, nesting: Nesting, effect: Option<EffectId>, frame: &Frame) -> Option<usize> {
        let Budget { chain, most_depth, .. } = &mut self.work.budget;
        let links = chain.effects.len();
        if let Some(effect) = effect.filter(|effect| !chain.effects.contains(effect)) {
            chain.effects.push(effect);
        }
        if u64::from(chain.depth) >= *most_depth || self.work.backlog.is_stack_full() {
            self.stop_chain(frame, true);
        } else if nesting == Nesting::Answer || self.spend(frame) {
            self.work.budget.chain.depth += 1;
            self.work.backlog.depth += 1;
            return Some(links);
        }
        self.work.budget.chain.effects.truncate(links);
        None
    }

    #[inline]
    fn leave_level(&mut self, links: usize) {
        self.work.budget.chain.depth -= 1;
        self.work.budget.chain.effects.truncate(links);
        self.work.backlog.depth -= 1;
        if self.work.backlog.is_due() {
            self.run_backlog();
        }
    }

    /// Works out a node that is worked out when it is read.
    pub(crate) fn nested_reading<T>(
        &mut self,
        frame: &Frame,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.work.budget.readings >= DEEPEST_READING {
            self.stop_chain(frame, true);
            return None;
        }
        self.spend(frame).then_some(())?;
        self.work.budget.readings += 1;
        let value = read(self);
        self.work.budget.readings -= 1;
        Some(value)
    }

    #[cold]
    fn stop_chain(&mut self, frame: &Frame, too_deep: bool) {
        if !std::mem::replace(&mut self.work.budget.has_warned, true) {
            let chain = self.work.budget.chain.effects.to_vec();
            self.warn(frame.concerned(), frame.cause, Warning::ChainStopped { chain, too_deep });
        }
    }
}
