//! What is due when. It is only an index: the dates themselves belong to the actors.

use super::wheel::Wheel;
use crate::EffectHandle;
use crate::state::date_of;
use crate::state::{Actors, Age, Dates};
use crate::{ActorId, Micros};

/// Outdated items are cleared out when the schedule has doubled, but not while it is smaller than this.
const SMALLEST_CLEARING: usize = 1024;

/// How many items ahead an actor is fetched into the cache. What it points to follows at half of that.
const LOOKAHEAD: usize = 12;

/// Ticks run before expiries, so a 5 s effect gets its tick at 5 s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Tick,
    Expiry,
    Cooldown,
    /// A montage counts as the task that plays it.
    Task,
    Projectile,
    /// The end of a looping cue that lingers.
    Cue,
    /// The end of a spawn's time. Its serial is 0.
    Lifetime,
}

impl Phase {
    const ALL: [Self; 7] =
        [Self::Tick, Self::Expiry, Self::Cooldown, Self::Task, Self::Projectile, Self::Cue, Self::Lifetime];
}

/// Items sort by time, phase, when they began, actor in spawn order, and their order on that actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Due {
    /// The time, and in the lowest three bits the phase.
    when: u64,
    since: Micros,
    pub actor: ActorId,
    pub serial: u64,
}

impl Ord for Due {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Due {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }

    /// With no branch, since sorting a bucket could predict none.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        let own = self.key();
        let other = other.key();
        (own.0 < other.0) | ((own.0 == other.0) & (own.1 < other.1))
    }
}

impl Due {
    #[inline]
    fn key(&self) -> (u128, u128) {
        let join = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
        (join(self.when, self.since.get()), join(self.actor.to_bits(), self.serial))
    }

    pub(super) const NOTHING: Self = Self { when: 0, since: Micros::ZERO, actor: ActorId::NOBODY, serial: 0 };

    /// For the thing with this serial, which began `since` and is due `at`.
    #[inline]
    pub fn new(phase: Phase, since: Micros, at: Micros, actor: ActorId, serial: u64) -> Self {
        // What lies past the end of time never comes due, however far past.
        Self { when: at.get().min(u64::MAX >> 3) << 3 | phase as u64, since, actor, serial }
    }

    #[inline]
    pub fn of_effect(phase: Phase, age: Age, at: Micros) -> Self {
        Self::new(phase, age.since, at, age.handle.actor, age.handle.serial)
    }

    #[inline]
    pub fn at(&self) -> Micros {
        Micros::new(self.when >> 3)
    }

    #[inline]
    pub fn phase(&self) -> Phase {
        Phase::ALL[(self.when as usize & 7).min(Phase::ALL.len() - 1)]
    }

    /// As the actor has it now. `None` if it is gone, or has no date.
    #[inline]
    fn of(phase: Phase, actor: ActorId, serial: u64, actors: &Actors) -> Option<Self> {
        let state = if phase == Phase::Projectile { actors.last_known(actor)? } else { actors.get(actor)? };
        let abilities = &state.abilities;
        let (since, at) = match phase {
            Phase::Tick => {
                let active = state.effects.get(serial)?;
                (active.landed_at, date_of(active.stopwatch(), active.period_timer()?.next_tick(), actors)?)
            }
            Phase::Expiry => {
                let active = state.effects.get(serial)?;
                (active.landed_at, date_of(active.stopwatch(), active.timer.next_end()?, actors)?)
            }
            Phase::Cooldown => match abilities.recharges.get(serial) {
                Some(recharge) => {
                    (recharge.since, date_of(recharge.stopwatch.as_ref(), recharge.ends, actors)?)
                }
                None => {
                    let pause = abilities.pauses.get(serial)?;
                    (pause.since, date_of(pause.stopwatch.as_ref(), pause.ends, actors)?)
                }
            },
            Phase::Task => match abilities.tasks.get(serial) {
                Some(task) => (task.since, date_of(task.stopwatch.as_ref(), task.due?, actors)?),
                None => {
                    let playing = abilities.montages.get(serial)?;
                    (playing.since, date_of(playing.stopwatch.as_ref(), playing.due?, actors)?)
                }
            },
            Phase::Projectile => {
                abilities.projectiles.get(serial).map(|flying| (flying.since, flying.ends))?
            }
            Phase::Lifetime => state.ties.making.and_then(|making| Some((making.since, making.ends?)))?,
            Phase::Cue => {
                let looping = state.cues.loops.iter().find(|looping| looping.serial == serial)?;
                (looping.since, looping.ends?)
            }
        };
        Some(Self::new(phase, since, at, actor, serial))
    }

    /// An item is not taken out when its date moves or its owner goes; it is just no longer current.
    #[inline]
    pub fn is_current(&self, actors: &Actors) -> bool {
        Self::of(self.phase(), self.actor, self.serial, actors) == Some(*self)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    wheel: Wheel,
    size_after_clearing: usize,
}

impl Schedule {
    /// Enters the date that something on an actor has in this phase, if it has one.
    pub fn enter(&mut self, phase: Phase, actor: ActorId, serial: u64, actors: &Actors) {
        if let Some(due) = Due::of(phase, actor, serial, actors) {
            self.push(due, actors);
        }
    }

    /// Enters those of an effect's dates that differ from `before`.
    #[inline]
    pub fn enter_dates(&mut self, age: Age, dates: Dates, before: Dates, actors: &Actors) {
        if dates.has_own_time {
            return self.enter_own_dates(age.handle, actors);
        }
        if let Some(at) = dates.expiry
            && dates.expiry != before.expiry
        {
            self.push(Due::of_effect(Phase::Expiry, age, at), actors);
        }
        if let Some(at) = dates.tick
            && dates.tick != before.tick
        {
            self.push(Due::of_effect(Phase::Tick, age, at), actors);
        }
    }

    /// Its stopwatch may have changed too, so both are entered.
    #[inline(never)]
    fn enter_own_dates(&mut self, effect: EffectHandle, actors: &Actors) {
        for phase in [Phase::Expiry, Phase::Tick] {
            self.enter(phase, effect.actor, effect.serial, actors);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, due: Due, actors: &Actors) {
        if self.wheel.len() >= SMALLEST_CLEARING.max(2 * self.size_after_clearing) {
            self.clear_outdated(actors);
        }
        self.wheel.push(due);
    }

    #[cold]
    fn clear_outdated(&mut self, actors: &Actors) {
        self.wheel.weed(|due| due.is_current(actors));
        self.size_after_clearing = self.wheel.len();
    }

    /// Nothing is due before this.
    #[cfg(feature = "scenario")]
    pub fn earliest(&self) -> Option<Micros> {
        self.wheel.earliest()
    }

    pub fn clear(&mut self) {
        self.wheel.clear();
    }

    /// A tick may be outdated: whoever runs it has the effect at hand, and checks that.
    #[inline(always)]
    pub fn pop_due(&mut self, until: Micros, actors: &Actors) -> Option<Due> {
        loop {
            if let Some(due) = self.wheel.coming(LOOKAHEAD) {
                actors.prefetch(due.actor);
            }
            if let Some(due) = self.wheel.coming(LOOKAHEAD / 2)
                && let Some(holder) = actors.get(due.actor)
            {
                holder.attributes.prefetch();
                holder.effects.prefetch(due.serial);
            }
            let due = self.wheel.pop(until)?;
            if due.phase() == Phase::Tick || due.is_current(actors) {
                return Some(due);
            }
        }
    }
}
