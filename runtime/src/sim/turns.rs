//! Advancing a stepped clock. What runs on one is in no schedule: it is looked for among the actor's own timers.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::Engine;
use super::backlog::Job;
use crate::state::{Count, Stopwatch};
use crate::write::{Due, Phase, WorldMut, clocks, recharges};
use crate::{ActorId, ClockId, EffectHandle, EventId, EventKind, Interest, Micros, View};

/// An advance that is under way.
pub(super) struct Advancing {
    actor: ActorId,
    clock: ClockId,
    goal: Micros,
    cause: Option<EventId>,
    /// Those of the same count that were asked for meanwhile, each with its cause.
    queued: VecDeque<(Micros, Option<EventId>)>,
}

/// Whole millionths, rounded down. The margin keeps 0.29 from coming to 0.289999.
fn millionths(turns: f64) -> Micros {
    Micros::new((turns * 1e6 * (1.0 + 2.0 * f64::EPSILON)) as u64)
}

/// As the actor has it now: the count of `owner`'s clock at which something is due.
fn due_count(view: &View, item: &Due, owner: ActorId, clock: ClockId) -> Option<Micros> {
    let state = view.actors.get(item.actor)?;
    let (stopwatch, time): (Option<&Stopwatch>, Micros) = if item.phase() == Phase::Cooldown {
        state
            .abilities
            .recharges
            .get(item.serial)
            .map(|recharge| (recharge.stopwatch.as_ref(), recharge.ends))?
    } else {
        let active = state.effects.get(item.serial)?;
        let dates = active.dates();
        (active.stopwatch(), if item.phase() == Phase::Tick { dates.tick? } else { dates.expiry? })
    };
    stopwatch.filter(|own| own.owner == owner && own.clock == clock)?.count_at(time)
}

/// The lowest count at which anything is due, with all that is, in the usual order.
fn next_stop(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    clock: ClockId,
) -> Option<(Micros, SmallVec<[Due; 4]>)> {
    let of_effects = clocks::effects_on(world, actor).flat_map(|(holder, active, _)| {
        [Phase::Tick, Phase::Expiry].map(|phase| Due::of_effect(phase, active.age(holder), Micros::ZERO))
    });
    let recharges = world.view.abilities_of(actor)?.recharges.iter();
    let all = of_effects
        .chain(recharges.map(|own| Due::new(Phase::Cooldown, own.since, Micros::ZERO, actor, own.serial)));
    let mut dated: SmallVec<[(Micros, Due); 8]> =
        all.filter_map(|item| Some((due_count(world.view, &item, actor, clock)?, item))).collect();
    world.memory.fuel += dated.len() as u64 / 4;
    let lowest = dated.iter().map(|(count, _)| *count).min()?;
    dated.retain(|(count, _)| *count == lowest);
    dated.sort_unstable();
    Some((lowest, dated.into_iter().map(|(_, item)| item).collect()))
}

/// A count never goes back.
fn move_count(view: &mut View, actor: ActorId, clock: ClockId, to: Micros) {
    if to > view.count_of(actor, clock).count
        && let Some(state) = view.actor_mut(actor)
    {
        state.ties.set_count(Count { clock, since: Micros::ZERO, count: to, rate: 0.0 });
    }
}

impl Engine<'_> {
    /// `clock` is stepped.
    pub fn advance_clock(&mut self, actor: ActorId, clock: ClockId, turns: f64, cause: Option<EventId>) {
        let by = millionths(turns);
        if by > Micros::ZERO && self.world.view.may_change(actor) {
            self.queue_advance(actor, clock, by, cause);
        }
    }

    /// What has come due on an effect's stepped clock outside an advance, as just when it paused, is in no schedule.
    pub fn run_overdue(&mut self, effect: EffectHandle, cause: Option<EventId>) {
        let stopwatch = self.world.view.active(effect).and_then(|active| active.stopwatch().copied());
        if let Some(own) = stopwatch.filter(|own| own.is_stepped && self.world.view.may_change(own.owner)) {
            self.queue_advance(own.owner, own.clock, Micros::ZERO, cause);
        }
    }

    /// With no turns, it only runs what is due already.
    pub fn queue_advance(&mut self, actor: ActorId, clock: ClockId, by: Micros, cause: Option<EventId>) {
        if let Some(place) = self.advancing(actor, clock) {
            return self.call.advancing[place].queued.push_back((by, cause));
        }
        let goal = self.world.view.count_of(actor, clock).count;
        self.call.advancing.push(Advancing {
            actor,
            clock,
            goal,
            cause,
            queued: VecDeque::from([(by, cause)]),
        });
        self.go_on_advancing(actor, clock);
    }

    fn advancing(&self, actor: ActorId, clock: ClockId) -> Option<usize> {
        self.call.advancing.iter().rposition(|own| own.actor == actor && own.clock == clock)
    }

    /// If the work runs out, the count stays where it has come to.
    pub(super) fn go_on_advancing(&mut self, actor: ActorId, clock: ClockId) {
        while let Some(place) = self.advancing(actor, clock) {
            if self.call.backlog.is_unwinding() {
                return self.postpone(Job::Advance { actor, clock });
            }
            let Advancing { goal, cause, .. } = self.call.advancing[place];
            let goes_on = match next_stop(&mut self.world, actor, clock).filter(|(count, _)| *count <= goal) {
                Some((count, items)) => {
                    move_count(self.world.view, actor, clock, count);
                    self.run_stop(actor, clock, &items, cause)
                }
                None => {
                    move_count(self.world.view, actor, clock, goal);
                    self.begin_queued(place)
                }
            };
            if !goes_on && let Some(place) = self.advancing(actor, clock) {
                self.call.advancing.remove(place);
            }
        }
    }

    /// Says whether there was one.
    fn begin_queued(&mut self, place: usize) -> bool {
        let own = &mut self.call.advancing[place];
        let Advancing { actor, clock, .. } = *own;
        let Some((by, cause)) = own.queued.pop_front().filter(|_| self.world.view.contains(actor)) else {
            return false;
        };
        own.goal = (own.goal + by).min(Micros::END_OF_TIME);
        if by > Micros::ZERO {
            let advanced = EventKind::Advanced { clock, by: by.seconds(), to: own.goal.seconds() };
            own.cause = Some(self.world.emit(Interest::ACTORS, actor, cause, || advanced));
        }
        true
    }

    /// Says false if the chain was stopped.
    fn run_stop(&mut self, actor: ActorId, clock: ClockId, items: &[Due], cause: Option<EventId>) -> bool {
        let present = self.world.view.count_of(actor, clock).count;
        for item in items {
            if self.call.backlog.is_unwinding() {
                break;
            }
            if due_count(self.world.view, item, actor, clock).is_some_and(|count| count <= present)
                && !(self.spend(item.actor, cause)
                    && self.answer(item.actor, cause, |engine| engine.run_counted(item)).is_some())
            {
                return false;
            }
        }
        true
    }

    fn run_counted(&mut self, item: &Due) {
        let Due { actor, serial, .. } = *item;
        match item.phase() {
            Phase::Tick => self.run_tick(EffectHandle { actor, serial }),
            Phase::Expiry => self.expire(EffectHandle { actor, serial }),
            _ => {
                let event = recharges::finish(&mut self.world, actor, serial);
                self.settle(event);
            }
        }
    }
}
