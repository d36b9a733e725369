//! The sums of an attribute's modifiers.

use gasworks_schemas::assets::Op;

use super::value::Limits;

/// One channel's modifiers, by op. Multipliers and divisors are summed less 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Totals {
    pub added: f64,
    pub multiplied: f64,
    pub divided: f64,
    pub compounded: f64,
    pub added_last: f64,
}

/// Whether a number is a small multiple of 1/256. No order of adding such numbers ever rounds.
#[inline]
fn is_exact(number: f64) -> bool {
    // Added to this, a number keeps only its multiples of 1/256.
    const ROUNDER: f64 = (3u64 << 43) as f64;
    number.abs() < (1 << 24) as f64 && number + ROUNDER - ROUNDER == number
}

#[inline]
pub(crate) fn divisor(number: f64) -> f64 {
    if number == 0.0 { 1.0 } else { number }
}

impl Totals {
    /// A sum of nothing is -0.
    pub const NONE: Self =
        Self { added: -0.0, multiplied: -0.0, divided: -0.0, compounded: 1.0, added_last: -0.0 };

    #[inline]
    pub fn applied_to(&self, input: f64) -> f64 {
        (input + self.added) * (self.multiplied + 1.0) / divisor(self.divided + 1.0) * self.compounded
            + self.added_last
    }

    /// What is added may be spent below `min`.
    #[inline]
    pub fn limits(&self, min: f64, max: f64) -> Limits {
        let bonus = self.added + self.added_last;
        Limits { min, max, floor: if bonus > 0.0 { min - bonus } else { min } }
    }

    /// Takes a modifier in, or with `sign` -1 out again. Says false, and does nothing, if the order of doing so could show.
    #[inline(always)]
    pub fn add_exactly(&mut self, op: Op, magnitude: f64, sign: f64) -> bool {
        let (sum, term) = match op {
            Op::Add => (&mut self.added, magnitude),
            Op::AddFinal => (&mut self.added_last, magnitude),
            Op::Multiply => (&mut self.multiplied, magnitude - 1.0),
            Op::Divide => (&mut self.divided, magnitude - 1.0),
            _ => return false,
        };
        if is_exact(term) {
            *sum += sign * term;
        }
        is_exact(term)
    }

    #[inline]
    pub(super) fn only_adds(&self) -> bool {
        self.multiplied == 0.0 && self.divided == 0.0 && self.added_last == 0.0
    }
}

/// What is known of the lasting modifiers on an attribute without a look at the actor's effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Modifiers {
    None,
    /// Each has a fixed magnitude, and these are their exact sums.
    Summed(Totals),
    Unknown,
}
