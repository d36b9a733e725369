//! A fault in play fails its scenario, unless a step expects it.

use std::ops::Range;

use super::network::On;
use super::script::{Command, TimedStep};
use super::{Outcome, Playback, Verdict};
use crate::{Event, EventId, EventKind, Library, Micros, Warning};

/// Different ones, in one run.
const MAX_FAULTS: usize = 100;

impl Verdict {
    pub(super) fn of_fault(warning: &Warning, library: &Library) -> Self {
        Self::Fault { warning: warning.clone(), words: warning.describe(library) }
    }
}

impl Playback {
    pub(super) fn note_fault(&mut self, on: On, event: &Event) {
        let EventKind::Warning(warning) = &event.kind else { return };
        self.own_work += self.script.steps.len() as u64 / 16;
        if !self.script.steps.iter().any(|step| self.expects(step, on, event)) {
            self.add_fault(on, warning, event.at, event.id..event.id.next());
        }
    }

    /// Each is an outcome only the first time, since one in a tick would come again and again.
    pub(super) fn add_fault(&mut self, on: On, warning: &Warning, at: Micros, events: Range<EventId>) {
        if self.faults.len() < MAX_FAULTS && !self.faults.contains(warning) {
            self.faults.push(warning.clone());
            let verdict = Verdict::of_fault(warning, self.world.library());
            self.outcomes.push(Outcome { at, step: Outcome::NO_STEP, client: on, verdict, events });
        }
    }

    /// Whether the step is an `ExpectEvent` that will count the fault, and wants one.
    fn expects(&self, step: &TimedStep, on: On, fault: &Event) -> bool {
        let Command::ExpectEvent { pattern, count } = step.command else { return false };
        let last_run = step.time(step.times.saturating_sub(1)).unwrap_or(self.duration());
        let pattern = &self.script.patterns[pattern];
        let library = self.world.library();
        let is_counted = if step.on == on {
            fault.at <= last_run && pattern.matches(fault, &self.actors, library)
        } else {
            // A client predicts the server's faults too, at times of its own. The step fails if the server has none.
            step.on.is_none() && pattern.matches_at_any_time(fault, &self.actors, library)
        };
        count != Some(0) && is_counted
    }
}
