//! The work that every contender does. The numbers are those of `content/`, and are exact in an `f32`.

pub const FRAME_MICROS: u64 = 16_667;
pub const PERIOD_MICROS: u64 = 1_000_000;

pub const MAX_HEALTH: f64 = 2000.0;
pub const HEALTH: f64 = 1000.0;
pub const SPEED: f64 = 100.0;
/// Of `Rage`, `Guard` and `Haste`, which are on attack, armor and speed.
pub const BUFFS: [f64; 3] = [10.0, 5.0, 20.0];
/// Of `Poison` and `Mend`.
pub const TICKS: [f64; 2] = [-3.0, 2.0];
/// `Sprint` adds this to speed for a second, which ends in the sixtieth frame.
pub const SPRINT: f64 = 50.0;
pub const SPRINT_FRAMES: usize = 60;

pub const STEADY_FRAMES: usize = 600;
pub const CHURN_FRAMES: usize = 120;
pub const SWEEPS: usize = 20;
pub const IDLE_FRAMES: usize = 600;
/// Each actor casts once in sixty frames, and its strike lands thirty later.
pub const CASTING_FRAMES: usize = 120;

/// One round of a workload. It gives a checksum, and each round goes on from the one before.
pub type Round = Box<dyn FnMut() -> f64>;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    /// Each actor has `copies` of each of three buffs and two periodic effects.
    Steady {
        actors: usize,
        copies: usize,
    },
    /// Buffs go to actors at random, and to the same ones in each round. Gasworks can get the same speeds by a buff
    /// that `multiplies`; the others always add.
    Churn {
        actors: usize,
        per_frame: usize,
        multiplies: bool,
    },
    /// The actors take turns to hit another at random. Each has `buffs` on its speed.
    Instant {
        actors: usize,
        hits: usize,
        buffs: usize,
    },
    Derived {
        actors: usize,
    },
    Idle {
        actors: usize,
    },
    Abilities {
        actors: usize,
    },
}

impl Workload {
    /// In one round, with their name.
    pub fn operations(self) -> (usize, &'static str) {
        let seconds = STEADY_FRAMES * FRAME_MICROS as usize / PERIOD_MICROS as usize;
        match self {
            Self::Steady { actors, copies } => (actors * copies * TICKS.len() * seconds, "tick"),
            Self::Churn { per_frame, .. } => (per_frame * CHURN_FRAMES, "buff"),
            Self::Instant { hits, .. } => (hits, "hit"),
            Self::Derived { actors } => (actors * SWEEPS, "change"),
            Self::Idle { .. } => (IDLE_FRAMES, "frame"),
            Self::Abilities { actors } => (actors * CASTING_FRAMES / 60, "activation"),
        }
    }
}

/// They differ between actors, so that no hit can be worked out ahead and some healths reach 0.
pub fn attack_and_armor(actor: usize) -> (f64, f64) {
    ((5 + actor % 11) as f64, (actor % 17) as f64)
}

pub fn strength(actor: usize, sweep: usize) -> f64 {
    ((actor + sweep) % 50) as f64
}

/// The same picks for every contender.
#[derive(Default)]
pub struct Picks(u64);

impl Picks {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }
}

/// A periodic effect, which was applied `at` this time of the second before the first frame.
pub struct Periodic {
    pub at: u64,
    pub actor: usize,
    /// Its place in [`TICKS`].
    pub kind: usize,
}

/// Earliest first. Each has a phase of its own, so the ticks visit the actors in no order.
pub fn periodics(actors: usize, copies: usize) -> Vec<Periodic> {
    let mut picks = Picks::default();
    let mut all: Vec<Periodic> = (0..actors * copies * TICKS.len())
        .map(|index| Periodic {
            at: 1 + picks.below(PERIOD_MICROS as usize) as u64,
            actor: index / TICKS.len() % actors,
            kind: index % TICKS.len(),
        })
        .collect();
    all.sort_by_key(|periodic| periodic.at);
    all
}

/// The actors that cast in a frame.
pub fn casters(actors: usize, frame: usize) -> impl Iterator<Item = usize> {
    (frame % 60..actors).step_by(60)
}
