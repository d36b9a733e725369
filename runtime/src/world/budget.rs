//! Limits on what one host call or scheduled item can set off.

use super::Engine;
use crate::formula::Frame;
use crate::{EffectId, Warning};

/// Applications, executed changes and steps, for one host call or scheduled item.
const MOST_WORK: u32 = 10_000;
const DEEPEST_CHAIN: u32 = 32;

/// Something that can happen inside another of its kind. Each has a depth of its own, so that the last effect of a
/// chain still gets its damage spent.
#[derive(Clone, Copy)]
pub(crate) enum Nesting {
    Application,
    Write,
    /// Follow-ups, resumes and tag responses.
    Deferred,
}

#[derive(Default)]
pub(crate) struct Budget {
    spent: u32,
    depths: [u32; 3],
    chain: Vec<EffectId>,
    has_warned: bool,
}

impl Budget {
    pub(super) fn renew(&mut self) {
        (self.spent, self.has_warned) = (0, false);
    }
}

impl Engine<'_> {
    /// Pays for one unit of work, or says that there is none left.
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
    pub(crate) fn nested<T>(
        &mut self,
        nesting: Nesting,
        effect: impl Into<Option<EffectId>>,
        frame: &Frame,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        // Each link of a chain may defer work twice: as it lands, and for what that sets off.
        let deepest = if matches!(nesting, Nesting::Deferred) { 2 * DEEPEST_CHAIN } else { DEEPEST_CHAIN };
        let (links, effect) = (self.work.budget.chain.len(), effect.into());
        let is_new_link =
            matches!(nesting, Nesting::Application) || self.work.budget.chain.last() != effect.as_ref();
        self.work.budget.chain.extend(effect.filter(|_| is_new_link));
        let mut result = None;
        if self.work.budget.depths[nesting as usize] >= deepest {
            self.stop_chain(frame, true);
        } else if matches!(nesting, Nesting::Deferred) || self.spend(frame) {
            self.work.budget.depths[nesting as usize] += 1;
            result = Some(inner(self));
            self.work.budget.depths[nesting as usize] -= 1;
        }
        self.work.budget.chain.truncate(links);
        result
    }

    fn stop_chain(&mut self, frame: &Frame, too_deep: bool) {
        if !std::mem::replace(&mut self.work.budget.has_warned, true) {
            let chain = &self.work.budget.chain;
            self.events.emit(crate::Interest::WARNINGS, self.view.now(), frame.target, frame.cause, || {
                crate::EventKind::Warning(Warning::ChainStopped { chain: chain.clone(), too_deep })
            });
        }
    }
}
