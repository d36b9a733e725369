//! The working behind an event.

use gasworks_schemas::path::Segment;

use crate::{Event, EventId, EventKind, Explanation, Working};

/// Of the formulas that wait for their event, the oldest are dropped past this.
const MAX_WAITING: usize = 256;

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

/// The formulas that wait for the event which they decide, each with its cause.
#[derive(Clone, Default)]
pub(crate) struct Accounts(Vec<(Option<EventId>, Working)>);

impl Accounts {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn file(&mut self, cause: Option<EventId>, workings: impl Iterator<Item = Working>) {
        self.0.extend(workings.map(|working| (cause, working)));
        self.0.drain(..self.0.len().saturating_sub(MAX_WAITING));
    }

    /// Gives an event that has just been sent the formulas that decided it.
    pub(super) fn attach(&mut self, event: &mut Event) {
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
        let taken = self.0.extract_if(.., |(cause, working)| {
            *cause == event.cause && is_condition(working) == wants_conditions
        });
        let workings = taken.map(|(_, working)| working).collect();
        event.account = Some(Box::new(Account { workings, ..Account::default() }));
    }
}
