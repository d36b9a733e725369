//! Finds the values of one number at which the measure meets a goal.
//!
//! A measure such as a time to kill moves in steps, so the goal may be met over a range, or be jumped over.

use std::cmp::Ordering;

use super::axis::tidy;
use super::{Point, Sweep, runner};
use crate::analysis::job::Progress;
use crate::describe::typed;
use crate::describe::words::round_step;

/// How near counts as meeting the goal, as a share of it, or of 1 if that is more.
const TOLERANCE: f64 = 1e-6;
/// How closely the end of a range is found, and then a crossing, as shares of the sweep's step.
const EDGE_RESOLUTION: f64 = 1e-3;
const CROSSING_RESOLUTION: f64 = 1e-9;
/// A noisy measure can cross its goal between every two points.
const MAX_PLACES: usize = 4;

/// A value of the varied number, and the measure there.
pub type Reading = (f64, f64);

#[derive(Clone, Debug, PartialEq)]
pub enum Solution {
    /// Both ends of each range meet the goal, and so does `best`.
    Met { ranges: Vec<(f64, f64)>, best: f64, has_more: bool },
    /// The measure passes the goal without taking its value.
    Skipped { before: Reading, after: Reading, nearest: Reading },
    /// No point gets as far as the goal. There is no `nearest` if none has a value.
    OutOfRange { nearest: Option<Reading> },
}

impl Solution {
    /// The value to use.
    pub fn best(&self) -> Option<f64> {
        match self {
            Self::Met { best, .. } => Some(*best),
            Self::Skipped { nearest, .. } => Some(nearest.0),
            Self::OutOfRange { nearest } => nearest.map(|(at, _)| at),
        }
    }
}

/// A mean that leaves runs out would mislead, so then there is "never", or no value at all.
fn reading(point: &Point) -> Reading {
    let measure = match point.left_out() {
        0 => point.mean().unwrap_or(f64::NAN),
        all if all == point.never => f64::INFINITY,
        _ => f64::NAN,
    };
    (point.at[0], measure)
}

/// A number with few digits, from the middle half of the way.
fn round_between(a: f64, b: f64) -> f64 {
    let (middle, reach) = (a / 2.0 + b / 2.0, (b - a).abs() / 4.0);
    let coarse = round_step(reach * 4.0);
    let on_grid = |step: f64| tidy((middle / step).round() * step, step);
    let candidates = [1.0, 2.0, 10.0, 20.0].map(|parts| on_grid(coarse / parts));
    candidates.into_iter().find(|value| (value - middle).abs() <= reach).unwrap_or(middle)
}

struct Search<'a> {
    sweep: &'a Sweep,
    goal: f64,
    progress: &'a Progress,
}

impl Search<'_> {
    fn side(&self, (_, measure): Reading) -> Option<Ordering> {
        let is_met = (measure - self.goal).abs() <= TOLERANCE * self.goal.abs().max(1.0);
        if is_met { Some(Ordering::Equal) } else { measure.partial_cmp(&self.goal) }
    }

    fn meets(&self, reading: Reading) -> bool {
        self.side(reading) == Some(Ordering::Equal)
    }

    fn read(&self, at: f64) -> Option<Reading> {
        let samples = runner::sample(&self.sweep.plan, &[vec![at]], self.progress)?.pop()?;
        Some(reading(&Point::new(vec![at], samples)))
    }

    /// Closes in on where the side of `kept` ends, and stops early if `other` comes to meet the goal.
    fn narrow(&self, mut kept: Reading, mut other: Reading, resolution: f64) -> Option<(Reading, Reading)> {
        let closest = ((other.0 - kept.0).abs() * resolution).max(kept.0.abs().max(other.0.abs()) * 1e-14);
        while (other.0 - kept.0).abs() > closest && !self.meets(other) {
            let middle = self.read(round_between(kept.0, other.0))?;
            *(if self.side(middle) == self.side(kept) { &mut kept } else { &mut other }) = middle;
        }
        Some((kept, other))
    }

    /// The last value on the way from `inside` that still meets the goal.
    fn edge(&self, inside: Reading, outside: Option<&Reading>) -> Option<f64> {
        outside.map_or(Some(inside.0), |outside| Some(self.narrow(inside, *outside, EDGE_RESOLUTION)?.0.0))
    }

    fn nearest(&self, readings: impl Iterator<Item = Reading>) -> Option<Reading> {
        let miss = |reading: &Reading| (reading.1 - self.goal).abs();
        readings.filter(|reading| reading.1.is_finite()).min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }
}

/// Searches between the points of a sweep of one number. `None` if it was cancelled.
pub fn solve(sweep: &Sweep, goal: f64, progress: &Progress) -> Option<Solution> {
    let search = Search { sweep, goal, progress };
    let mut readings: Vec<Reading> = sweep.points.iter().map(reading).collect();
    let crosses = |pair: &&[Reading]| {
        search.side(pair[0]).zip(search.side(pair[1])).is_some_and(|(a, b)| a != b && a == b.reverse())
    };
    let crossings: Vec<_> = readings.windows(2).filter(crosses).map(|pair| (pair[0], pair[1])).collect();
    let mut jumps = Vec::new();
    for (before, after) in crossings.iter().copied().take(MAX_PLACES) {
        let (near, far) = search.narrow(before, after, CROSSING_RESOLUTION)?;
        if search.meets(far) {
            readings.push(far);
        } else {
            // The values to offer are the round ones on each side, and not those that hug the jump.
            let (near, far) = search
                .narrow(before, after, EDGE_RESOLUTION)
                .map(|(a, b)| (if a.1 == near.1 { a } else { near }, if b.1 == far.1 { b } else { far }))?;
            jumps.push((near, if far.1.is_nan() { after } else { far }));
        }
    }
    readings.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut ranges, mut best, mut start, mut has_more) = (Vec::new(), None, 0, crossings.len() > MAX_PLACES);
    for run in readings.chunk_by(|a, b| search.meets(*a) == search.meets(*b)) {
        let (before, after) = (readings[..start].last(), readings.get(start + run.len()));
        start += run.len();
        if search.meets(run[0]) && ranges.len() == MAX_PLACES {
            has_more = true;
        } else if search.meets(run[0]) {
            ranges.push((search.edge(run[0], before)?, search.edge(run[run.len() - 1], after)?));
            best = best.or(Some(run[run.len() / 2].0));
        }
    }
    let sides = jumps.iter().flat_map(|(before, after)| [*before, *after]);
    let nearest = search.nearest(readings.iter().copied().chain(sides));
    Some(match (best, jumps.first(), nearest) {
        (Some(best), ..) => Solution::Met { ranges, best, has_more },
        (None, Some(&(before, after)), Some(nearest)) => Solution::Skipped { before, after, nearest },
        _ => Solution::OutOfRange { nearest },
    })
}

/// A number, which may be followed by the unit that times are shown with.
pub fn read_goal(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let bare = ["seconds", "second", "sec", "s"].into_iter().find_map(|unit| text.strip_suffix(unit));
    typed::number(bare.unwrap_or(text)).map_err(|why| format!("the goal must be a finite number: {why}"))
}
