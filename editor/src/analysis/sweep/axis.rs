//! The values that one number takes.

use gasworks_schemas::formula::number_text;

use super::{Knob, MAX_POINTS};
use crate::describe::words::round_step;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub from: f64,
    pub to: f64,
    pub step: f64,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub knob: Knob,
    /// Rising, and at least one.
    pub values: Vec<f64>,
}

/// Drops what floats add to a multiple of `step`, so that three steps of 0.1 are 0.3.
pub(super) fn tidy(value: f64, step: f64) -> f64 {
    let decimals = (9.0 - step.log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

impl Range {
    /// A first guess: from about half of a value to about twice it, in round steps.
    pub fn around(value: f64) -> Self {
        if value == 0.0 {
            return Self { from: 0.0, to: 10.0, step: 1.0 };
        }
        let step = round_step(value.abs() / 15.0);
        let step = tidy(if value.fract() == 0.0 { step.max(1.0) } else { step }, step);
        let [near, far] = [0.5, 2.0].map(|factor| tidy((value * factor / step).round() * step, step));
        Self { from: near.min(far), to: near.max(far), step }
    }

    /// Reads `FROM..TO:STEP`.
    pub fn parse(text: &str) -> Option<Self> {
        let (ends, step) = text.split_once(':')?;
        let (from, to) = ends.split_once("..")?;
        let [from, to, step] = [from, to, step].map(|number| number.trim().parse().ok());
        Some(Self { from: from?, to: to?, step: step? })
    }
}

impl Axis {
    /// The ends may come in either order.
    pub fn new(knob: Knob, Range { from, to, step }: Range) -> Result<Self, String> {
        let path = &knob.path;
        if ![from, to, step, to - from].iter().all(|number| number.is_finite()) {
            return Err(format!("the range of `{path}` needs finite numbers"));
        }
        if step <= 0.0 {
            return Err(format!("the step of `{path}` is {}; it must be above 0", number_text(step)));
        }
        let count = ((to - from).abs() / step + 1e-9).floor() + 1.0;
        if count > MAX_POINTS as f64 {
            let count = number_text(count);
            return Err(format!(
                "`{path}` would take {count} values, and the most is {MAX_POINTS}; take a longer step"
            ));
        }
        let stride = step.copysign(to - from);
        let along = |index| if index == 0 { from } else { tidy(from + f64::from(index) * stride, step) };
        let mut values: Vec<f64> = (0..count as u32).map(along).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        Ok(Self { knob, values })
    }
}
