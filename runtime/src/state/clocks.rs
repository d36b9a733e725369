//! An actor's counts of the project's clocks, and the time of whatever runs on one.

use super::{Actors, View};
use crate::{ActorId, ClockId, Micros};

/// One actor's count of one clock. It is worked out from when its rate last changed, so rounding never adds up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Count {
    pub clock: ClockId,
    /// In the world's time.
    pub since: Micros,
    /// As it stood then, in millionths of a second or of a turn.
    pub count: Micros,
    /// 0 for a stepped clock.
    pub rate: f64,
}

impl Count {
    /// An actor keeps none for a clock that has never been advanced, or has always had the rate 1.
    #[inline]
    pub fn of(actors: &Actors, actor: ActorId, clock: ClockId, is_stepped: bool) -> Self {
        Self::among(actors.last_known(actor).map_or(&[], |state| &state.ties.counts), clock, is_stepped)
    }

    #[inline]
    pub fn among(counts: &[Self], clock: ClockId, is_stepped: bool) -> Self {
        counts.iter().find(|own| own.clock == clock).copied().unwrap_or(Self::initial(clock, is_stepped))
    }

    #[inline]
    pub fn initial(clock: ClockId, is_stepped: bool) -> Self {
        Self { clock, since: Micros::ZERO, count: Micros::ZERO, rate: f64::from(!is_stepped) }
    }

    /// Rounded down.
    pub fn at(&self, time: Micros) -> Micros {
        let passed = time - self.since;
        // The last factor keeps 10 s at a rate of 0.3 from coming to just under 3.
        let counted = if self.rate == 1.0 {
            passed
        } else {
            Micros::new((passed.get() as f64 * self.rate * (1.0 + 2.0 * f64::EPSILON)) as u64)
        };
        (self.count + counted).min(Micros::END_OF_TIME)
    }

    /// The first microsecond at which it has come to `count`. `None` if it stands still before that.
    fn reaches(&self, count: Micros) -> Option<Micros> {
        let left = count - self.count;
        if left == Micros::ZERO || self.rate == 1.0 {
            return Some(self.since + left).filter(|_| count <= Micros::END_OF_TIME);
        }
        let guess = self.since + Micros::new((left.get() as f64 / self.rate) as u64);
        // Far ahead, a float cannot tell one microsecond from the next.
        [0, 1, 2, 1 << 10]
            .map(|margin| guess + Micros::new(margin))
            .into_iter()
            .find(|time| self.at(*time) >= count)
    }
}

/// The time of an effect, a cooldown, a wait or a montage that does not run on the world's clock.
///
/// It shows the world's time as it starts, and goes on by an actor's count. So every date is kept just as on `World`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stopwatch {
    pub clock: ClockId,
    pub is_stepped: bool,
    pub is_paused: bool,
    /// Whose count it follows.
    pub owner: ActorId,
    /// What it shows beyond that count. While it is paused, all that it shows.
    pub offset: i64,
}

impl Stopwatch {
    /// `None` for `World`, which needs none.
    #[inline(always)]
    pub fn start(view: &View, owner: ActorId, clock: ClockId) -> Option<Self> {
        (clock != ClockId::WORLD).then(|| Self::showing(view.now(), view, owner, clock))
    }

    #[inline(never)]
    pub fn showing(time: Micros, view: &View, owner: ActorId, clock: ClockId) -> Self {
        let is_stepped = view.library().is_stepped(clock);
        let count = Count::of(&view.actors, owner, clock, is_stepped).at(view.now());
        Self {
            clock,
            is_stepped,
            is_paused: false,
            owner,
            offset: time.get().cast_signed().saturating_sub(count.get().cast_signed()),
        }
    }

    /// One that shows the count itself, of a running clock.
    pub fn at_count(owner: ActorId, clock: ClockId) -> Self {
        Self { clock, is_stepped: false, is_paused: false, owner, offset: 0 }
    }

    /// Whether it follows the count of an actor that is not there.
    pub fn lacks_count(&self, actors: &Actors) -> bool {
        self.clock != ClockId::WORLD && actors.get(self.owner).is_none()
    }

    fn count(&self, actors: &Actors) -> Count {
        Count::of(actors, self.owner, self.clock, self.is_stepped)
    }

    #[inline(never)]
    pub fn now(&self, view: &View) -> Micros {
        let count = if self.is_paused { Micros::ZERO } else { self.count(&view.actors).at(view.now()) };
        Micros::new(count.get().saturating_add_signed(self.offset))
    }

    /// It goes on from where it is, by this actor's count, or stands still.
    #[must_use]
    pub fn continued(&self, view: &View, owner: ActorId, is_paused: bool) -> Self {
        let now = self.now(view);
        let running = Self::showing(now, view, owner, self.clock);
        if is_paused { Self { is_paused, offset: now.get().cast_signed(), ..running } } else { running }
    }

    /// How many times as fast as the world it runs now.
    pub fn rate(&self, actors: &Actors) -> f64 {
        if self.is_paused { 0.0 } else { self.count(actors).rate }
    }

    /// The owner's count at which it shows `time`. `None` while it is paused.
    pub fn count_at(&self, time: Micros) -> Option<Micros> {
        (!self.is_paused).then(|| Micros::new(time.get().saturating_add_signed(self.offset.saturating_neg())))
    }

    /// The world's time at which it shows `time`, if its rate stays. A stepped clock has no dates, and nor has the count of
    /// an actor that a client is not sent.
    #[inline(never)]
    pub fn date_of(&self, time: Micros, actors: &Actors) -> Option<Micros> {
        let has_dates = !self.is_stepped && !self.lacks_count(actors);
        self.count(actors).reaches(self.count_at(time).filter(|_| has_dates)?)
    }
}

/// Whether something that recurs is too late to make up for each time that it has missed. Only a damaged save or a
/// replay brings that about.
#[inline]
pub(crate) fn is_far_behind(due: Micros, now: Micros, every: Micros) -> bool {
    (now - due).get() >> 10 > every.get()
}

/// [`Stopwatch::date_of`], for what may run on `World`.
#[inline(always)]
pub(crate) fn date_of(stopwatch: Option<&Stopwatch>, time: Micros, actors: &Actors) -> Option<Micros> {
    stopwatch.map_or(Some(time), |own| own.date_of(time, actors))
}

impl View {
    /// The present, for what has this stopwatch or none.
    #[inline(always)]
    pub(crate) fn time_on(&self, stopwatch: Option<&Stopwatch>) -> Micros {
        stopwatch.map_or(self.now(), |own| own.now(self))
    }

    /// For an event.
    #[inline(always)]
    pub(crate) fn forecast(&self, stopwatch: Option<&Stopwatch>, time: Micros) -> Micros {
        date_of(stopwatch, time, &self.actors).unwrap_or(Micros::NEVER)
    }

    pub(crate) fn count_of(&self, actor: ActorId, clock: ClockId) -> Count {
        Count::of(&self.actors, actor, clock, self.library().is_stepped(clock))
    }
}
