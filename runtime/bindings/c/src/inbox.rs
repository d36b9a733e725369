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
    #[inline]
    pub(crate) fn take(&mut self, most: usize, drain: impl FnOnce(&mut Vec<Event>)) -> usize {
        self.loans.end();
        let mut start = self.taken.end;
        if start == self.events.len() && self.earlier.is_empty() {
            clear(&mut self.events);
            start = 0;
        } else if start == self.events.len() || start >= MOST_KEPT.max(self.events.len() / 2) {
            self.forget(start);
            start = 0;
        }
        if self.events.len() - start < most {
            drain(&mut self.events);
        }
        let count = most.min(self.events.len() - start);
        self.taken = start..start + count;
        count
    }

    #[cold]
    fn forget(&mut self, count: usize) {
        self.events.drain(..count);
        self.earlier.retain_mut(|(end, _)| {
            *end = end.saturating_sub(count);
            *end > 0
        });
    }

    /// What was taken last, in runs that each hold the ids of one content.
    #[inline]
    pub(crate) fn for_each_run(
        &self,
        present: &Arc<Content>,
        mut visit: impl FnMut(&[Event], &Arc<Content>),
    ) {
        let mut start = self.taken.start;
        while start < self.taken.end {
            let earlier = self.earlier.iter().find(|(end, _)| start < *end);
            let (end, content) = earlier.map_or((usize::MAX, present), |(end, content)| (*end, content));
            let end = end.min(self.taken.end);
            visit(&self.events[start..end], content);
            start = end;
        }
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

/// Like `Vec::clear`, without a call for each account that is not there, which would be a tenth of a bulk read.
#[inline]
fn clear(events: &mut Vec<Event>) {
    let all = std::ptr::slice_from_raw_parts_mut(events.as_mut_ptr(), events.len());
    unsafe { events.set_len(0) };
    for event in unsafe { &mut *all } {
        if event.account.is_some() {
            unsafe { std::ptr::drop_in_place(event) };
        } else {
            // Its other fields are numbers.
            unsafe { std::ptr::drop_in_place(&raw mut event.kind) };
        }
    }
}
