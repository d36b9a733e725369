use crate::Micros;

/// When a periodic effect ticks. Each time is rounded on its own, so rounding never adds up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PeriodTimer {
    pub start: Micros,
    pub period: f64,
    /// The number of the next tick.
    pub tick: u64,
}

impl PeriodTimer {
    pub fn new(start: Micros, period: f64) -> Self {
        Self { start, period, tick: 1 }
    }

    #[inline]
    pub fn at_tick(self, tick: u64) -> Self {
        Self { tick, ..self }
    }

    #[inline]
    pub fn next_tick(&self) -> Micros {
        self.start + Micros::from_seconds(self.tick.cast_signed() as f64 * self.period)
    }

    /// How much of the present period has passed.
    pub fn share(&self, now: Micros) -> f64 {
        let previous = match self.tick.checked_sub(1) {
            Some(tick) => Self { tick, ..*self }.next_tick(),
            None => self.start - Micros::from_seconds(self.period),
        };
        ((now - previous).seconds() / self.period).min(1.0)
    }

    /// Leaves the next tick alone. A changed period starts a new timer there.
    pub fn continued_with(self, period: f64) -> Self {
        if period == self.period { self } else { Self::new(self.next_tick(), period).at_tick(0) }
    }
}
