//! Follows a run for the meters in its formulas and for the events that it expects.

use std::sync::Arc;

use gasworks_schemas::formula::{Meter, Sum, Who};

use super::network::On;
use super::patterns::Pattern;
use super::script::Script;
use super::{Meters, Origin, Playback};
use crate::events::Tap;
use crate::library::Gauge;
use crate::sim::Simulation;
use crate::{ActorId, EffectId, Event, EventKind, Host, Interest, Library, Micros, TagId};

#[derive(Clone, Default)]
pub(super) struct Observer {
    /// The script's, and then those that a caller watches.
    pub gauges: Arc<[Gauge]>,
    /// Only if a gauge needs them.
    meters: Option<Box<Meters>>,
    /// By gauge: when its condition first held.
    firsts: Vec<Option<Micros>>,
    /// By the script's pattern.
    pub match_counts: Vec<u64>,
    /// How many events there had been when the conditions were last tested.
    tested_after: Option<u64>,
}

impl Observer {
    pub fn new(script: &Script) -> Self {
        Self { match_counts: vec![0; script.patterns.len()], ..Self::default() }
    }

    pub fn take(&mut self, event: &Event, script: &Script, actors: &[ActorId], library: &Library) {
        if let Some(meters) = &mut self.meters {
            meters.observe(event);
        }
        for (pattern, seen) in script.patterns.iter().zip(&mut self.match_counts) {
            *seen += u64::from(pattern.matches(event, actors, library));
        }
    }
}

impl Script {
    /// Each event is held against each `ExpectEvent`.
    pub fn work_to_observe(&self, events: usize) -> u64 {
        events as u64 * self.patterns.len() as u64 / 16
    }
}

fn needs_events(gauge: &Gauge) -> bool {
    !matches!(gauge.meter, Meter::Time | Meter::First(_))
}

impl Playback {
    /// Whether `gauges`, which start with those that are followed, can all be read without having missed anything.
    pub(super) fn can_follow(&self, gauges: &[Gauge]) -> bool {
        let is_known = |gauge: &Gauge| {
            gauge.condition.is_none() && (!needs_events(gauge) || self.observer.meters.is_some())
        };
        self.world.simulation.events.count() == 0 || gauges[self.observer.gauges.len()..].iter().all(is_known)
    }

    pub(super) fn follow(&mut self, gauges: Arc<[Gauge]>) {
        let observer = &mut self.observer;
        let mut interest = Interest::WARNINGS;
        if gauges.iter().any(needs_events) {
            observer.meters.get_or_insert_with(|| Meters::new(self.world.library()).into());
            interest = interest | Meters::interest();
        }
        observer.firsts.resize(gauges.len(), None);
        observer.gauges = gauges;
        self.world.simulation.events.tap(
            Tap::Meters,
            if self.script.patterns.is_empty() { interest } else { interest | Pattern::interest() },
        );
    }

    /// Catches up with what has happened. Only events can change a condition, so frames never show in the result.
    pub(super) fn observe(&mut self, host: &mut dyn Host) {
        let observer = &mut self.observer;
        let count = self.world.simulation.events.count();
        if observer.tested_after.replace(count) == Some(count) {
            return;
        }
        let Simulation { events, library, .. } = &mut self.world.simulation;
        let events = events.tapped_mut(Tap::Meters).drain(..);
        let mut taken = 0;
        let mut faults = Vec::new();
        for event in events {
            observer.take(&event, &self.script, &self.actors, library);
            taken += 1;
            if matches!(event.kind, EventKind::Warning(_)) {
                faults.push(event);
            }
        }
        self.own_work += self.script.work_to_observe(taken);
        for fault in &faults {
            self.note_fault(None, fault);
        }
        self.test_conditions(None, host);
    }

    pub(super) fn observer_on(&self, on: On) -> &Observer {
        self.seat(on).map_or(&self.observer, |seat| &seat.observer)
    }

    /// Notes each `first(…)` that has come to hold.
    pub(super) fn test_conditions(&mut self, on: On, host: &mut dyn Host) {
        for (index, gauge) in Arc::clone(&self.observer_on(on).gauges).iter().enumerate() {
            if let Some(condition) = &gauge.condition
                && self.observer_on(on).firsts[index].is_none()
            {
                self.own_work += 1;
                let first = self.holds(on, condition, host).then_some(self.world.now());
                match self.seat_mut(on) {
                    Some(seat) => seat.observer.firsts[index] = first,
                    None => self.observer.firsts[index] = first,
                }
            }
        }
    }

    /// The present value of each gauge, as a formula's samples.
    pub(super) fn readings(&self, on: On, gauges: &[Gauge]) -> Vec<f64> {
        gauges
            .iter()
            .enumerate()
            .map(|(index, gauge)| self.reading(self.observer_on(on), index, &gauge.meter).unwrap_or(0.0))
            .collect()
    }

    fn reading(&self, observer: &Observer, index: usize, meter: &Meter) -> Option<f64> {
        let now = self.world.now();
        let meters = observer.meters.as_ref();
        let actor = |who: Who| match who {
            Who::Participant(place) => self.actors.get(place as usize).copied(),
            _ => None,
        };
        Some(match *meter {
            Meter::Time => now.seconds(),
            Meter::First(_) => observer.firsts.get(index)?.map_or(f64::INFINITY, Micros::seconds),
            Meter::Uptime(who, effect) => meters?.uptime(actor(who)?, EffectId(effect), now),
            Meter::TagUptime(who, tag) => meters?.tag_uptime(actor(who)?, TagId(tag), now),
            Meter::Changes(sum, changes) => {
                let total = meters?.total(|origin: &Origin| {
                    (Some(origin.target), origin.attribute.0) == (actor(changes.target), changes.attribute)
                        && changes.source.is_none_or(|source| actor(source) == Some(origin.source))
                        && (changes.ability.is_none() || changes.ability == origin.ability.map(|id| id.0))
                        && (changes.effect.is_none() || changes.effect == origin.effect.map(|id| id.0))
                });
                match sum {
                    Sum::Loss => total.loss,
                    Sum::Gain => total.gain,
                    Sum::Overkill => total.overkill,
                    Sum::Overheal => total.overheal,
                    Sum::Hits => total.hits as f64,
                }
            }
        })
    }
}
