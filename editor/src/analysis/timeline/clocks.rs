//! How fast each actor's clocks ran, and whose turn each stretch of a run was.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::{ClockId, Event, EventKind};

use crate::analysis::trace::Trace;
use crate::describe::words::number;

/// One actor's count of one clock.
#[derive(Clone, Debug, Default)]
pub struct ClockLane {
    pub name: String,
    pub is_stepped: bool,
    /// Each new rate with its time, or for a stepped clock each new count.
    pub points: Vec<(f64, f64)>,
}

impl ClockLane {
    fn rate_at(&self, time: f64) -> f64 {
        let place = self.points.partition_point(|(at, _)| *at <= time).checked_sub(1);
        place.map_or(1.0, |place| self.points[place].1)
    }

    /// A clock that is always fast is only the actor's usual pace.
    fn is_news(&self, spawned: f64) -> bool {
        !self.is_stepped && self.points.iter().any(|(at, rate)| *at > spawned || *rate < 1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tempo {
    Frozen,
    Slowed,
    Hasted,
}

impl Tempo {
    pub fn word(self) -> &'static str {
        match self {
            Self::Frozen => "frozen",
            Self::Slowed => "slowed",
            Self::Hasted => "hasted",
        }
    }
}

/// A stretch in which some of an actor's clocks do not keep the world's time. The slowest decides its tempo.
#[derive(Clone, Debug)]
pub struct Pace {
    pub start: f64,
    /// `None` if it outlasts the scenario.
    pub end: Option<f64>,
    pub tempo: Tempo,
    /// Such as `slowed: Body ×0.5`.
    pub words: String,
}

impl Pace {
    /// `paces` are in order.
    pub fn at(paces: &[Self], time: f64) -> Option<&Self> {
        let last = paces[..paces.partition_point(|pace| pace.start <= time)].last();
        last.filter(|pace| pace.end.is_none_or(|end| time < end))
    }
}

pub(super) fn paces(
    clocks: &BTreeMap<ClockId, ClockLane>,
    spawned: f64,
    despawned: Option<f64>,
) -> Vec<Pace> {
    let running: Vec<&ClockLane> = clocks.values().filter(|lane| lane.is_news(spawned)).collect();
    let mut times: Vec<f64> = running.iter().flat_map(|lane| &lane.points).map(|(at, _)| *at).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let pace = |(place, start): (usize, &f64)| {
        let rates =
            running.iter().map(|lane| (&lane.name, lane.rate_at(*start))).filter(|(_, rate)| *rate != 1.0);
        let tempo = match rates.clone().map(|(_, rate)| rate).reduce(f64::min)? {
            0.0 => Tempo::Frozen,
            ..1.0 => Tempo::Slowed,
            _ => Tempo::Hasted,
        };
        let rates: Vec<String> = rates.map(|(name, rate)| format!("{name} ×{}", number(rate))).collect();
        let words = format!("{}: {}", tempo.word(), rates.join(", "));
        Some(Pace { start: *start, end: times.get(place + 1).copied().or(despawned), tempo, words })
    };
    times.iter().enumerate().filter_map(pace).collect()
}

/// The stretch that ends with an actor's advance. It takes no time if the one before ended in the same instant.
#[derive(Clone, Debug)]
pub struct Turn {
    pub start: f64,
    pub end: f64,
    pub actor: String,
    /// Its place among the actors that have turns, by their first.
    pub seat: usize,
    /// The actor's count once it is over.
    pub count: f64,
    /// The name of its clock, unless that is `Turn`.
    pub clock: Option<String>,
}

impl Turn {
    /// Such as `hero: 2`.
    pub fn label(&self) -> String {
        let clock = self.clock.as_ref().map(|clock| format!("{clock} ")).unwrap_or_default();
        format!("{}: {clock}{}", self.actor, number(self.count))
    }

    /// Such as `h2`.
    pub fn short_label(&self) -> String {
        format!("{}{}", self.actor.chars().next().unwrap_or_default(), number(self.count))
    }

    pub fn words(&self) -> String {
        let when = match self.start == self.end {
            true => format!("at {} s", number(self.end)),
            false => format!("{} to {} s", number(self.start), number(self.end)),
        };
        format!(
            "{} {} of {}, {when}",
            self.clock.as_deref().unwrap_or("Turn"),
            number(self.count),
            self.actor
        )
    }
}

/// In order. They are those of `Turn`, or else of the first other clock of the settings that the run advances.
pub(super) fn turns(trace: &Trace) -> Vec<Turn> {
    let advance = |event: &Event| match event.kind {
        EventKind::Advanced { clock, to, .. } => Some((clock, event.actor, event.at.seconds(), to)),
        _ => None,
    };
    let advances: Vec<_> = trace.events.iter().filter_map(advance).collect();
    // `Turn` is the first of the stepped clocks.
    let clocks: BTreeSet<ClockId> = advances.iter().map(|(clock, ..)| *clock).collect();
    let (mut seats, mut start) = (BTreeMap::new(), trace.start.seconds());
    let counted = advances.iter().filter(|(clock, ..)| Some(clock) == clocks.first());
    counted
        .map(|&(clock, actor, end, count)| {
            let next = seats.len();
            let (seat, start) = (*seats.entry(actor).or_insert(next), std::mem::replace(&mut start, end));
            let clock = (clock != ClockId::TURN).then(|| trace.library.name(clock).to_owned());
            Turn { start, end, clock, actor: trace.actor_name(actor).to_owned(), seat, count }
        })
        .collect()
}
