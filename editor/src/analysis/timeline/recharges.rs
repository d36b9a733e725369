//! The words on a cooldown's bar.

use gasworks_runtime::{ClockId, Library, Micros};

use crate::describe::words::{counted, number};

/// A running cooldown that keeps a time of its own, so that its end moves with its clock.
#[derive(Clone, Copy)]
pub(super) struct Countdown {
    pub clock: ClockId,
    pub charges: u32,
    /// In the seconds or the turns of its clock. It is negative while an advance has passed its end.
    pub left: f64,
    /// When so much was left.
    pub since: Micros,
}

impl Countdown {
    /// `rate` is that of a running clock.
    pub fn words(self, library: &Library, rate: f64) -> String {
        let left = Micros::from_seconds(self.left).seconds();
        let when = if library.is_stepped(self.clock) {
            format!("in {} {}", number(left), library.unit(self.clock, left == 1.0))
        } else if rate == 0.0 {
            format!("{} s after its clock goes on", number(left))
        } else {
            format!("at {} s", number(self.since.seconds() + left / rate))
        };
        words(self.charges, &when)
    }
}

/// `when` is such as `at 3 s`.
pub(super) fn words(charges: u32, when: &str) -> String {
    match charges {
        0 => format!("ready {when}"),
        _ => format!("{} left, next {when}", counted(charges as usize, "charge")),
    }
}
