//! The working behind an event.

use gasworks_schemas::path::Segment;

use super::{Explanation, Working};
use crate::formula::{Evaluator, Memory};
use crate::world::Engine;
use crate::{ActorId, AttributeId, Event, EventKind};

/// Of the formulas that wait for their event, the oldest are dropped past this.
const MOST_WAITING: usize = 256;

/// How an event came about. Events have one while [`World::keep_accounts`](crate::World::keep_accounts) is on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// The formulas that were worked out on the way from its cause to it, in order.
    pub workings: Vec<Working>,
    /// The attribute after an `AttributeChanged`, or before an `Executed`.
    pub explanation: Option<Explanation>,
    /// What an `Executed` would have made of base, but for bounds.
    pub wanted: Option<f64>,
}

impl Event {
    /// The event that led to this one, and so on back to a call of the game's, as far as they are in `log`, which is in
    /// the order in which it was drained. Listen to everything for an unbroken chain.
    pub fn causes<'a>(&self, log: &'a [Event]) -> impl Iterator<Item = &'a Event> + use<'a> {
        let cause_of = |event: &Event| {
            let cause = event.cause.filter(|cause| *cause < event.id)?;
            log.get(log.binary_search_by_key(&cause, |other| other.id).ok()?)
        };
        std::iter::successors(cause_of(self), move |event| cause_of(event))
    }
}

fn is_condition(working: &Working) -> bool {
    matches!(working.formula.path().segments().first(), Some(Segment::Field("ongoing" | "removed_when")))
}

impl Engine<'_> {
    /// Keeps what was just worked out for the next event with this cause.
    pub(crate) fn file_workings(&mut self, cause: Option<crate::EventId>) {
        let (waiting, noted) = (&mut self.work.workings, self.work.memory.noted.take());
        waiting.extend(noted.into_iter().flatten().map(|working| (cause, working)));
        waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
    }

    /// Gives the event that was just sent the formulas that decided it.
    pub(crate) fn account_for_latest(&mut self) {
        let Some(event) = self.events.latest_to_explain() else { return };
        let wants_conditions = match event.kind {
            EventKind::Inhibited { .. } | EventKind::Resumed { .. } | EventKind::Removed { .. } => true,
            EventKind::Executed { .. }
            | EventKind::Applied { .. }
            | EventKind::Refused { .. }
            | EventKind::VarSet { .. }
            | EventKind::Altered { .. }
            | EventKind::Sent { .. }
            | EventKind::Denied { .. }
            | EventKind::Committed { .. }
            | EventKind::NodeRan { .. } => false,
            _ => return,
        };
        let taken = self.work.workings.extract_if(.., |(cause, working)| {
            *cause == event.cause && is_condition(working) == wants_conditions
        });
        let workings = taken.map(|(_, working)| working).collect();
        event.account = Some(Box::new(Account { workings, ..Account::default() }));
    }

    /// Adds an attribute's present state to the account of the event that was just sent.
    pub(crate) fn explain_latest(&mut self, actor: ActorId, attribute: AttributeId, wanted: Option<f64>) {
        let Some(event) = self.events.latest_to_explain() else { return };
        // A memory of its own, so that explaining costs the call no work and raises no warning.
        let mut memory = Memory::default();
        std::mem::swap(&mut memory.changes, &mut self.work.memory.changes);
        let account = event.account.get_or_insert_default();
        account.explanation = Evaluator::new(self.view, &mut memory, None).explain(actor, attribute);
        account.wanted = wanted;
        self.work.memory.changes = memory.changes;
    }
}
