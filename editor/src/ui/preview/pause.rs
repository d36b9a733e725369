//! Where playback is within one instant, which may run many nodes.

use gasworks_runtime::Micros;

use crate::analysis::debugger::reached;
use crate::analysis::trace::Trace;

#[derive(Default)]
pub(super) struct Pause {
    /// How many of the run's events playback has gone past, so that it stops at none of them again.
    passed: usize,
    /// Whether it stands at the last of those.
    is_paused: bool,
    is_news: bool,
}

impl Pause {
    /// The place among the run's events of the node that it is paused at.
    pub fn place(&self) -> Option<usize> {
        self.passed.checked_sub(1).filter(|_| self.is_paused)
    }

    /// The file and the name of that node.
    pub fn node<'a>(&self, trace: &'a Trace) -> Option<(&'a str, &'a str)> {
        reached(trace, trace.events.get(self.place()?)?)
    }

    pub fn take_news(&mut self, trace: &Trace) -> Option<String> {
        let is_news = std::mem::take(&mut self.is_news);
        self.node(trace).filter(|_| is_news).map(|(path, _)| path.to_owned())
    }

    /// Says whether it was paused.
    pub fn resume(&mut self) -> bool {
        std::mem::take(&mut self.is_paused)
    }

    /// Goes on to a time, or to the first node before then whose file and name `stops` it. Gives that node's time.
    pub fn run_to(
        &mut self,
        trace: &Trace,
        from: Micros,
        to: Micros,
        stops: impl Fn(&str, &str) -> bool,
    ) -> Option<Micros> {
        let earlier = trace.events.partition_point(|event| event.at < from);
        let (first, end) = (self.passed.clamp(earlier, trace.until(from).len()), trace.until(to).len());
        let stop = (first..end).find(|place| {
            reached(trace, &trace.events[*place]).is_some_and(|(path, node)| stops(path, node))
        });
        self.passed = stop.map_or(end, |place| place + 1);
        (self.is_paused, self.is_news) = (stop.is_some(), stop.is_some());
        stop.map(|place| trace.events[place].at)
    }

    /// Stays paused through an edit only if the new run reaches the same node at the same time.
    pub fn carry_over(&mut self, old: &Trace, new: &Trace) {
        let Some((place, at)) = self.place().and_then(|place| Some((place, old.events.get(place)?.at)))
        else {
            return;
        };
        let node = self.node(old);
        let same =
            new.events.iter().enumerate().filter(|(_, event)| event.at == at && reached(new, event) == node);
        match same.map(|(other, _)| other).min_by_key(|other| other.abs_diff(place)) {
            Some(place) => self.passed = place + 1,
            None => *self = Self::default(),
        }
    }
}
