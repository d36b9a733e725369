//! A fault in play fails its scenario, unless a step expects it.

use super::script::{Deed, TimedDeed};
use super::{Outcome, Playback, Verdict};
use crate::{Event, EventId, EventKind};

/// Different ones, in one run.
const MOST_FAULTS: usize = 100;

impl Playback {
    /// Each is an outcome only the first time, since one in a tick would come again and again.
    pub(super) fn note_fault(&mut self, event: &Event) {
        let EventKind::Warning(warning) = &event.kind else { return };
        if self.faults.len() >= MOST_FAULTS || self.faults.contains(warning) {
            return;
        }
        self.own_work += self.script.steps.len() as u64 / 16;
        if !self.script.steps.iter().any(|step| self.expects(step, event)) {
            self.faults.push(warning.clone());
            self.outcomes.push(Outcome {
                at: event.at,
                step: Outcome::NO_STEP,
                client: None,
                verdict: Verdict::Fault(warning.describe(self.world.library())),
                events: event.id..EventId(event.id.0 + 1),
            });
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
