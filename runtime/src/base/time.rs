use std::fmt;
use std::ops::{Add, Sub};

/// A moment on a world's clock, or a length of time, in whole microseconds. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Micros(u64);

impl Micros {
    /// The start of a world's time.
    pub const ZERO: Self = Self(0);
    /// A world's clock stops here, after 36,000 years, so that a timer always has room to lie in the future.
    pub(crate) const END_OF_TIME: Self = Self(1 << 60);

    /// In an event, the end of something whose clock is stepped or stands still, and which so has no date.
    pub const NEVER: Self = Self::END_OF_TIME;

    /// So many microseconds.
    pub const fn new(micros: u64) -> Self {
        Self(micros)
    }

    /// Rounds to the nearest microsecond. A negative number or NaN gives zero.
    #[inline]
    pub fn from_seconds(seconds: f64) -> Self {
        let micros = seconds * 1e6;
        // Added to this, a smaller number keeps only its nearest whole one, in its lowest bits.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        if !(0.0..ROUNDER).contains(&micros) {
            return Self(micros as u64);
        }
        // `round` is a call on the baseline x86-64. Unlike it, adding takes a half to the even side.
        let shifted = micros + ROUNDER;
        Self(shifted.to_bits() - ROUNDER.to_bits() + u64::from(micros - (shifted - ROUNDER) == 0.5))
    }

    /// In microseconds.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// In seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl From<std::time::Duration> for Micros {
    fn from(duration: std::time::Duration) -> Self {
        Self(u64::try_from((duration.as_nanos() + 500) / 1000).unwrap_or(u64::MAX))
    }
}

impl Add for Micros {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Micros {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.seconds())
    }
}
