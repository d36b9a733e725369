//! How much a run may do, and why one was stopped. `docs/limits.md` lists these for designers.

use std::collections::BTreeMap;

use gasworks_runtime::scenario::{Options, TooLong};
use gasworks_runtime::{EventKind, Micros};
use gasworks_schemas::limits::grouped;

use super::trace::Trace;
use crate::describe::words::number;

/// A few seconds' worth, which is millions of ticks.
pub const MAX_WORK: u64 = 20_000_000;
/// Of a run that keeps them all, so this bounds its memory.
pub const MAX_EVENTS: u64 = 2_400_000;
/// A millisecond or so. Between two such stints a run can be cancelled, and its events are taken out.
pub const STINT: u64 = 5_000;

/// So many of a stopped run's last events are searched for the cause.
const TAIL: usize = 20_000;

/// For a run whose events are kept.
pub fn traced(options: Options) -> Options {
    options.most_work(MAX_WORK).most_events(MAX_EVENTS)
}

/// Why a run was stopped.
pub struct Runaway {
    /// When, and at which limit.
    pub what: String,
    /// What kept it busy, and what to do.
    pub hint: String,
}

impl Runaway {
    /// `None` for a run that reached its end. It was played with [`traced`] options.
    pub fn of(trace: &Trace) -> Option<Self> {
        let (stopped, hint) = (trace.stopped?, hint(trace));
        Some(if trace.playback_at(stopped.at).is_out_of_work() {
            Self::out_of_work(stopped, hint)
        } else if trace.event_count() > MAX_EVENTS {
            Self::new(stopped, format!("{} events", grouped(MAX_EVENTS)), hint)
        } else {
            Self::new(stopped, format!("{} events in one instant", grouped(MAX_EVENTS / 4)), hint)
        })
    }

    pub fn out_of_work(stopped: TooLong, hint: String) -> Self {
        Self::new(stopped, format!("{} units of work", grouped(MAX_WORK)), hint)
    }

    fn new(stopped: TooLong, limit: String, hint: String) -> Self {
        Self { what: format!("stopped at {}, as too much happens: the limit is {limit}", stopped.at), hint }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Busy<'a> {
    Step(usize),
    Ability(&'a str),
    Application(&'a str),
    Tick(&'a str),
}

fn hint(trace: &Trace) -> String {
    let (library, tail) = (&trace.library, &trace.events[trace.events.len().saturating_sub(TAIL)..]);
    let since = tail.first().filter(|_| tail.len() == TAIL).map_or(Micros::ZERO, |first| first.at);
    let events = tail.iter().filter_map(|event| match event.kind {
        EventKind::Ticked { effect, .. } => Some(Busy::Tick(library.name(effect))),
        EventKind::Activated { ability, .. } => Some(Busy::Ability(library.name(ability))),
        // What a step applies is put down to the step.
        EventKind::Applied { effect, .. } | EventKind::Refused { effect, .. } if event.cause.is_some() => {
            Some(Busy::Application(library.name(effect)))
        }
        _ => None,
    });
    let steps = trace.outcomes.iter().rev().take_while(|outcome| outcome.at >= since);
    let mut counts = BTreeMap::<Busy<'_>, u64>::new();
    events
        .chain(
            steps
                .filter(|outcome| trace.step(outcome.step).is_some())
                .map(|outcome| Busy::Step(outcome.step)),
        )
        .for_each(|busy| *counts.entry(busy).or_default() += 1);
    let Some((busiest, count)) =
        counts.into_iter().filter(|(_, count)| *count > 1).max_by_key(|(_, count)| *count)
    else {
        return "shorten the scenario".to_owned();
    };
    let often = match count as f64 / (trace.end() - since).seconds() {
        rate if rate.is_infinite() => "over and over in one instant".to_owned(),
        rate if rate < 10.0 => format!("about {} times a second", number((rate * 100.0).round() / 100.0)),
        rate => {
            let unit = 10_f64.powi(rate.log10() as i32 - 1);
            format!("about {} times a second", grouped(((rate / unit).round() * unit) as u64))
        }
    };
    match busiest {
        Busy::Tick(effect) => format!("{effect} ticks {often}; lengthen its period, or shorten the scenario"),
        Busy::Application(effect) => {
            format!("{effect} is applied {often}; look for what keeps applying it, such as the effect itself")
        }
        Busy::Ability(ability) => {
            format!("{ability} starts {often}; give it a cooldown, or shorten the scenario")
        }
        Busy::Step(step) => {
            format!("step {} runs {often}; repeat it less, or shorten the scenario", step + 1)
        }
    }
}
