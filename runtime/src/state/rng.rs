/// A random stream: SplitMix64. It is written out here because its one word of state is part of the save format,
/// and its numbers are part of the promise of identical results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rng(pub u64);

impl Rng {
    /// The stream with this number, among those of one seed.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next().wrapping_add(stream)).next())
    }

    /// A stream for what this one's actor makes.
    pub fn split(&mut self) -> Self {
        Self::new(self.next(), 0)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Moves on by one roll, but gives that of another stream, unless `salt` is 0.
    #[inline]
    pub fn salted_roll(&mut self, salt: u64) -> f64 {
        let mut salted = Self(self.0 ^ salt);
        self.next();
        salted.roll()
    }

    /// At least 0, and below 1.
    pub fn roll(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }
}
