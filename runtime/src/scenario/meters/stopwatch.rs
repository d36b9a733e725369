use crate::Micros;

/// Runs while anything holds it, so that overlaps count once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stopwatch {
    holders: u32,
    since: Micros,
    before: Micros,
}

impl Stopwatch {
    /// Adds a holder, or takes one away.
    pub fn hold(&mut self, is_added: bool, at: Micros) {
        let holders = if is_added { self.holders + 1 } else { self.holders.saturating_sub(1) };
        *self = Self { holders, since: at, before: self.total(at) };
    }

    pub fn stop(&mut self, at: Micros) {
        *self = Self { holders: 0, since: at, before: self.total(at) };
    }

    /// Takes over another's holders. How their pasts overlap is unknown, so the longer one counts.
    pub fn absorb(&mut self, other: Self, at: Micros) {
        let before = self.total(at).max(other.total(at));
        *self = Self { holders: self.holders + other.holders, since: at, before };
    }

    pub fn share(&self, now: Micros) -> f64 {
        if now == Micros::ZERO { 0.0 } else { self.total(now).get() as f64 / now.get() as f64 }
    }

    fn total(&self, now: Micros) -> Micros {
        if self.holders > 0 { self.before + (now - self.since) } else { self.before }
    }
}
