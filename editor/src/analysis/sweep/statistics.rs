//! What many runs add up to.

use super::axis::tidy;
use super::runner::Samples;
use crate::describe::words::round_step;

pub const PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];

const MAX_BINS: f64 = 40.0;

/// The result at one setting of the varied numbers.
#[derive(Clone, Debug)]
pub struct Point {
    pub at: Vec<f64>,
    /// Of the runs that gave a finite value, if any did.
    pub statistics: Option<Statistics>,
    /// Runs whose measure is infinite, as the time of something that never happened is.
    pub never: usize,
    /// Runs whose measure is no number, or infinitely negative.
    pub undefined: usize,
    pub too_long: usize,
    /// Runs in which something went wrong, other than an expectation.
    pub failed: usize,
    /// What went wrong in the first of those.
    pub failure: Option<String>,
    pub error: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Statistics {
    pub count: usize,
    pub mean: f64,
    /// Half the width of the mean's 95% confidence interval. One run gives none.
    pub margin: Option<f64>,
    pub least: f64,
    pub most: f64,
    pub percentiles: [f64; PERCENTILES.len()],
}

/// Equal bins, each of which holds its lower edge.
pub struct Histogram {
    pub start: f64,
    pub width: f64,
    pub counts: Vec<usize>,
}

impl Point {
    pub(super) fn new(at: Vec<f64>, samples: Samples) -> Self {
        let Samples { mut values, too_long, failed, failure, error } = samples;
        let (all, never) = (values.len(), values.iter().filter(|value| **value == f64::INFINITY).count());
        values.retain(|value| value.is_finite());
        let undefined = all - never - values.len();
        Self { at, statistics: Statistics::of(values), never, undefined, too_long, failed, failure, error }
    }

    pub fn left_out(&self) -> usize {
        self.never + self.undefined + self.too_long + self.failed
    }

    /// Whether the content is at fault, and not just the measure.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.too_long > 0 || self.failed > 0
    }

    pub fn mean(&self) -> Option<f64> {
        self.statistics.as_ref().map(|statistics| statistics.mean)
    }
}

/// The 97.5th percentile of Student's t.
fn student(freedom: usize) -> f64 {
    const FEW: [f64; 8] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306];
    // Fisher's expansion around the normal distribution.
    let n = freedom as f64;
    FEW.get(freedom - 1).copied().unwrap_or(1.959_964 + (2.3723 + (2.8225 + 2.5558 / n) / n) / n)
}

impl Statistics {
    fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let (least, most, count) = (*values.first()?, *values.last()?, values.len());
        let n = count as f64;
        // Summed from the median, so that equal values have exactly that value as their mean.
        let median = values[count / 2];
        let mean = median + values.iter().map(|value| value - median).sum::<f64>() / n;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let margin = (count > 1).then(|| student(count - 1) * (squares / (n - 1.0) / n).sqrt());
        // By nearest rank, so that each is a value which some run gave.
        let percentiles = PERCENTILES.map(|share| values[(count * usize::from(share)).div_ceil(100) - 1]);
        Some(Self { count, mean, margin, least, most, percentiles })
    }
}

impl Histogram {
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let (least, most) = (finite().reduce(f64::min)?, finite().reduce(f64::max)?);
        let width = if most > least { round_step(most / MAX_BINS - least / MAX_BINS) } else { 1.0 };
        // Narrower bins would leave gaps between whole numbers.
        let width = if finite().all(|value| value.fract() == 0.0) { width.max(1.0) } else { width };
        let bin = |value: f64| (value / width + 1e-9).floor();
        let place = |value: f64| (bin(value) - bin(least)).min(MAX_BINS + 1.0) as usize;
        let mut counts = vec![0; place(most) + 1];
        finite().for_each(|value| counts[place(value)] += 1);
        Some(Self { start: bin(least) * width, width, counts })
    }

    pub fn edge(&self, bin: usize) -> f64 {
        tidy(self.start + bin as f64 * self.width, self.width)
    }
}
