//! A fault in play fails its scenario, unless a step expects it.

use std::ops::Range;

use super::script::{Deed, TimedDeed};
use super::{Outcome, Playback, Verdict};
use crate::{Event, EventId, EventKind, Library, Micros, Warning};

/// Different ones, in one run.
const MOST_FAULTS: usize = 100;

impl Verdict {
    pub(super) fn of_fault(warning: &Warning, library: &Library) -> Self {
        Self::Fault { warning: warning.clone(), words: warning.describe(library) }
    }
}

impl Playback {
    pub(super) fn note_fault(&mut self, event: &Event) {
        let EventKind::Warning(warning) = &event.kind else { return };
        self.own_work += self.script.steps.len() as u64 / 16;
        if !self.script.steps.iter().any(|step| self.expects(step, event)) {
            self.add_fault(warning, event.at, event.id..EventId(event.id.0 + 1));
        }
    }

    /// Each is an outcome only the first time, since one in a tick would come again and again.
    pub(super) fn add_fault(&mut self, warning: &Warning, at: Micros, events: Range<EventId>) {
        if self.faults.len() < MOST_FAULTS && !self.faults.contains(warning) {
            self.faults.push(warning.clone());
            let verdict = Verdict::of_fault(warning, self.world.library());
            self.outcomes.push(Outcome { at, step: Outcome::NO_STEP, client: None, verdict, events });
        }
    }

    /// Whether the step is an `ExpectEvent` that will count the fault, and wants one.
    fn expects(&self, step: &TimedDeed, fault: &Event) -> bool {
        let Deed::ExpectEvent { pattern, count } = step.deed else { return false };
        let last_run = step.time(step.times.saturating_sub(1)).unwrap_or(self.duration());
        count != Some(0)
            && step.on.is_none()
            && fault.at <= last_run
            && self.script.patterns[pattern].matches(fault, &self.actors, self.world.library())
    }
}
