//! Limits on what one host call or scheduled item can set off.

use super::Engine;
use crate::formula::Frame;
use crate::{EffectId, Warning};

/// Applications, executed changes, steps and nodes, for one host call or scheduled item.
const MOST_WORK: u32 = 10_000;
const DEEPEST_CHAIN: u32 = 32;
/// Of all kinds together, which bounds the stack.
const DEEPEST_NESTING: u32 = 192;
const DEEPEST_READING: u32 = 65;

/// Something that can happen inside another of its kind. Each has a depth of its own.
#[derive(Clone, Copy)]
pub(crate) enum Nesting {
    /// Of an effect, or the activation of an ability.
    Application,
    /// Counted from the latest application, so that the last effect of a chain still gets its damage spent.
    Write,
    /// Follow-ups, resumes, tag responses and the flows of graphs.
    Deferred,
    /// Of a node that is worked out when it is read.
    Reading,
}

#[derive(Clone, Copy, Default)]
struct Depths {
    applications: u32,
    writes: u32,
    deferred: u32,
    total: u32,
    readings: u32,
}

impl Depths {
    /// `None` if that is too deep.
    #[inline]
    fn inside(mut self, nesting: Nesting) -> Option<Self> {
        match nesting {
            Nesting::Reading => {
                return (self.readings < DEEPEST_READING)
                    .then_some(Self { readings: self.readings + 1, ..self });
            }
            Nesting::Application => (self.applications, self.writes) = (self.applications + 1, 0),
            Nesting::Write => self.writes += 1,
            Nesting::Deferred => self.deferred += 1,
        }
        self.total += 1;
        // Each link of a chain may defer work twice: as it lands, and for what that sets off.
        let deepest_kind = self.applications.max(self.writes).max(self.deferred.div_ceil(2));
        (deepest_kind <= DEEPEST_CHAIN && self.total <= DEEPEST_NESTING).then_some(self)
    }
}

#[derive(Default)]
pub(crate) struct Budget {
    spent: u32,
    depths: Depths,
    chain: Vec<EffectId>,
    has_warned: bool,
}

impl Budget {
    /// Whether a few more levels could not be too deep.
    #[inline]
    pub(crate) fn is_shallow(&self) -> bool {
        self.depths.total < DEEPEST_CHAIN / 2
    }

    /// Pays for all of it, or none.
    #[inline]
    pub(crate) fn try_to_spend(&mut self, work: u32) -> Option<()> {
        self.spent = Some(self.spent + work).filter(|spent| *spent <= MOST_WORK)?;
        Some(())
    }

    #[inline]
    pub(super) fn renew(&mut self) {
        (self.spent, self.has_warned) = (0, false);
    }
}

impl Engine<'_> {
    /// Pays for one unit of work, or says that there is none left.
    #[inline]
    pub(crate) fn spend(&mut self, frame: &Frame) -> bool {
        self.work.memory.effort += 1;
        let is_left = self.work.budget.spent < MOST_WORK;
        if is_left {
            self.work.budget.spent += 1
        } else {
            self.stop_chain(frame, false)
        }
        is_left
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
        let (links, effect) = (self.work.budget.chain.len(), effect.into());
        let is_new_link =
            matches!(nesting, Nesting::Application) || self.work.budget.chain.last() != effect.as_ref();
        if let Some(effect) = effect.filter(|_| is_new_link) {
            self.work.budget.chain.push(effect);
        }
        let (outside, mut result) = (self.work.budget.depths, None);
        match outside.inside(nesting) {
            None => self.stop_chain(frame, true),
            Some(inside) if matches!(nesting, Nesting::Deferred) || self.spend(frame) => {
                self.work.budget.depths = inside;
                result = Some(inner(self));
                self.work.budget.depths = outside;
            }
            Some(_) => {}
        }
        self.work.budget.chain.truncate(links);
        result
    }

    #[cold]
    fn stop_chain(&mut self, frame: &Frame, too_deep: bool) {
        if !std::mem::replace(&mut self.work.budget.has_warned, true) {
            let chain = &self.work.budget.chain;
            self.events.emit(crate::Interest::WARNINGS, self.view.now(), frame.target, frame.cause, || {
                crate::EventKind::Warning(Warning::ChainStopped { chain: chain.clone(), too_deep })
            });
        }
    }
}
