use std::num::NonZeroU64;

/// An event's number. Every event gets one, listened to or not, so the numbers never depend on listening.
// Its top bit is set, so that an optional cause fits in a register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(NonZeroU64);

const TOP_BIT: NonZeroU64 = NonZeroU64::new(1 << 63).unwrap();

impl EventId {
    #[inline]
    pub(crate) fn new(number: u64) -> Self {
        Self(TOP_BIT | number)
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn next(self) -> Self {
        Self::new(self.get() + 1)
    }

    /// The number, counted from 1.
    #[inline]
    pub fn get(self) -> u64 {
        self.0.get() & !TOP_BIT.get()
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
