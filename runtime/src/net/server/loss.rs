//! Whether a client's line loses so much that two updates in a row may well go missing.

/// So many lost updates among the last 128 make a line lossy.
const LOSSY_FROM: u32 = 3;
const JUST_LOSSY: u128 = (1 << LOSSY_FROM) - 1;
/// A new line counts as lossy for so many updates.
const TRIAL: u32 = 32;

/// A bit for each of the latest updates, set if it was lost. The lowest is the newest.
#[derive(Clone, Copy)]
pub(super) struct Losses(u128);

impl Default for Losses {
    fn default() -> Self {
        Self(JUST_LOSSY << (u128::BITS - LOSSY_FROM - TRIAL))
    }
}

impl Losses {
    pub fn note(&mut self, is_lost: bool) {
        self.0 = self.0 << 1 | u128::from(is_lost);
    }

    pub fn assume_lossy(&mut self) {
        self.0 |= JUST_LOSSY;
    }

    pub fn is_lossy(self) -> bool {
        self.0.count_ones() >= LOSSY_FROM
    }
}
