use std::num::NonZeroU64;

/// An event's number. Every event gets one, listened to or not, so the numbers never depend on listening.
// It holds one more than the number, so that an optional cause fits in a register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(NonZeroU64);

impl EventId {
    #[inline]
    pub(crate) fn new(number: u64) -> Self {
        Self(NonZeroU64::MIN.saturating_add(number))
    }

    #[inline]
    pub(crate) fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The number, counted from 1.
    #[inline]
    pub fn get(self) -> u64 {
        self.0.get() - 1
    }
}

impl Default for EventId {
    fn default() -> Self {
        Self::new(0)
    }
}

impl std::fmt::Debug for EventId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("EventId").field(&self.get()).finish()
    }
}
