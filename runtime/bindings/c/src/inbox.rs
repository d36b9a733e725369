//! The events that have left a world, on their way to the game.

use std::ops::Range;
use std::sync::Arc;

use gasworks_runtime::Event;

use crate::library::Content;
use crate::loans::Loans;
use crate::status::{Failure, Outcome};

/// With events still waiting, those that were taken are kept until there are so many, which saves moving the rest.
const MOST_KEPT: usize = 4096;

#[derive(Default)]
pub(crate) struct Inbox {
    events: Vec<Event>,
    /// What the game took last, and may still ask about. Those after it wait.
    taken: Range<usize>,
    /// Up to each of these places, events hold the ids of content that has been swapped out since.
    earlier: Vec<(usize, Arc<Content>)>,
    /// For the details of those that were taken last.
    pub loans: Loans,
}

impl Inbox {
    /// Takes up to so many more, in place of the last. `drain` adds those that are still in the world.
    pub(crate) fn take(&mut self, most: usize, drain: impl FnOnce(&mut Vec<Event>)) -> usize {
        self.loans.end();
        let mut start = self.taken.end;
        if start == self.events.len() || start >= MOST_KEPT.max(self.events.len() / 2) {
            self.events.drain(..start);
            self.earlier.retain_mut(|(end, _)| {
                *end = end.saturating_sub(start);
                *end > 0
            });
            start = 0;
        }
        if self.events.len() - start < most {
            drain(&mut self.events);
        }
        self.taken = start..self.events.len().min(start.saturating_add(most));
        self.taken.len()
    }

    /// What was taken last, in runs that each hold the ids of one content.
    pub(crate) fn taken<'a>(
        &'a self,
        present: &'a Arc<Content>,
    ) -> impl Iterator<Item = (&'a [Event], &'a Arc<Content>)> {
        let ends = self.earlier.iter().map(|(end, content)| (*end, content)).chain([(usize::MAX, present)]);
        let mut start = self.taken.start;
        ends.filter_map(move |(end, content)| {
            let run = start..end.clamp(start, self.taken.end);
            start = run.end;
            (!run.is_empty()).then(|| (&self.events[run], content))
        })
    }

    /// One of those that were taken last.
    pub(crate) fn one<'a>(
        &'a mut self,
        place: usize,
        present: &'a Content,
    ) -> Outcome<(&'a Event, &'a Content, &'a mut Loans)> {
        let Some(place) = self.taken.clone().nth(place) else {
            let count = self.taken.len();
            return Err(Failure::argument(format!("`place` is {place}, and {count} events were taken last")));
        };
        let content =
            self.earlier.iter().find(|(end, _)| place < *end).map_or(present, |(_, content)| content);
        Ok((&self.events[place], content, &mut self.loans))
    }

    /// Before a swap: all events so far hold the ids of this content.
    pub(crate) fn seal(&mut self, content: &Arc<Content>, drain: impl FnOnce(&mut Vec<Event>)) {
        drain(&mut self.events);
        if self.events.len() > self.earlier.last().map_or(0, |(end, _)| *end) {
            self.earlier.push((self.events.len(), Arc::clone(content)));
        }
    }

    pub(crate) fn drop_waiting(&mut self) {
        self.events.truncate(self.taken.end);
        for (end, _) in &mut self.earlier {
            *end = self.taken.end.min(*end);
        }
    }
}
