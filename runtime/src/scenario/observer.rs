//! Follows a run for the meters in its formulas and for the events that it expects.

use std::sync::Arc;

use gasworks_schemas::formula::{Meter, Sum, Who};

use super::formulas::Parties;
use super::network::On;
use super::patterns::Pattern;
use super::script::Script;
use super::{Meters, Playback};
use crate::events::Tap;
use crate::library::Gauge;
use crate::{ActorId, AttributeId, EffectId, Event, Host, Interest, Library, Micros, TagId};

/// No event says when movement or time makes a condition true, so it is tested at each multiple of this.
pub(super) const POLL_INTERVAL: u64 = 10_000;

pub(super) fn next_multiple(now: Micros, interval: u64) -> Micros {
    Micros::new(now.get() - now.get() % interval) + Micros::new(interval)
}

/// How much has happened, for telling whether anything has since.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Moment {
    events: u64,
    stage_changes: u64,
}

impl Moment {
    pub fn is_like(self, other: Self, minds_places: bool) -> bool {
        if minds_places { self == other } else { self.events == other.events }
    }
}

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
    /// How things stood when the conditions were last tested.
    tested_after: Option<Moment>,
    /// Whether movement could make one of them hold.
    pub minds_places: bool,
    poll: Option<Micros>,
    /// Whether anyone walks, or fights in a crowd. All that happens to an actor then matters.
    follows_every_actor: bool,
}

impl Observer {
    pub fn new(script: &Script) -> Self {
        Self { match_counts: vec![0; script.patterns.len()], ..Self::default() }
    }

    pub fn next_due(&self) -> Option<Micros> {
        self.poll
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
        if gauges.iter().any(needs_events) {
            observer.meters.get_or_insert_with(|| Meters::new(self.world.library()).into());
        }
        observer.firsts.resize(gauges.len(), None);
        observer.gauges = gauges;
        self.tap_events();
    }

    pub(super) fn follow_every_actor(&mut self) {
        self.observer.follows_every_actor = true;
        self.tap_events();
    }

    /// Only those that are needed, since each costs a copy.
    fn tap_events(&mut self) {
        let own_changes = Interest::ATTRIBUTES | Interest::TAGS | Interest::EFFECTS | Interest::ABILITIES;
        let needs = [
            (self.observer.meters.is_some(), Meters::interest()),
            (!self.script.patterns.is_empty(), Pattern::interest()),
            (!self.script.members.is_empty(), Interest::ACTORS),
            (
                !self.script.members.is_empty() && self.world.library().shared().team.is_some(),
                Interest::ATTRIBUTES,
            ),
            (self.observer.follows_every_actor, own_changes),
        ];
        let needed = needs.into_iter().filter(|(is_needed, _)| *is_needed);
        let interest = needed.fold(Interest::WARNINGS, |all, (_, topics)| all | topics);
        self.world.simulation.events.tap(Tap::Meters, interest);
    }

    /// Shows what has happened on the server to the meters, the stage and the fighters.
    pub(super) fn take_events(&mut self) {
        let mut events = std::mem::take(self.world.simulation.events.tapped_mut(Tap::Meters));
        self.own_work += self.script.work_to_observe(events.len());
        for event in events.drain(..) {
            self.observer.take(&event, &self.script, &self.actors, self.world.library());
            self.stage.notice(&self.world, &event);
            self.alert_fighters(&event);
            self.note_fault(None, &event);
        }
        *self.world.simulation.events.tapped_mut(Tap::Meters) = events;
    }

    pub(super) fn moment_on(&self, on: On) -> Moment {
        Moment { events: self.world_on(on).simulation.events.count(), stage_changes: self.stage.changes() }
    }

    /// On the server, after a change or at a poll, so that frames never show in the result.
    pub(super) fn test_conditions_if_due(&mut self, host: &mut dyn Host) {
        let now = self.world.now();
        let moment = self.moment_on(None);
        let Observer { tested_after, minds_places, poll, .. } = self.observer;
        if tested_after.is_some_and(|tested| moment.is_like(tested, minds_places))
            && poll.is_none_or(|poll| poll > now)
        {
            return;
        }
        self.test_conditions(None, host);
        self.observer.tested_after = Some(moment);
        let needs_polls = self.observer.minds_places && self.stage.is_anyone_moving();
        self.observer.poll = needs_polls.then(|| next_multiple(now, POLL_INTERVAL));
    }

    fn observer_mut(&mut self, on: On) -> &mut Observer {
        match self.session.as_mut().zip(on) {
            Some((session, client)) => &mut session.seats[client].observer,
            None => &mut self.observer,
        }
    }

    pub(super) fn observer_on(&self, on: On) -> &Observer {
        self.seat(on).map_or(&self.observer, |seat| &seat.observer)
    }

    /// Notes each `first(…)` that has come to hold.
    pub(super) fn test_conditions(&mut self, on: On, host: &mut dyn Host) {
        self.observer_mut(on).minds_places = false;
        for (index, gauge) in Arc::clone(&self.observer_on(on).gauges).iter().enumerate() {
            if let Some(condition) = &gauge.condition
                && self.observer_on(on).firsts[index].is_none()
            {
                self.own_work += 1;
                let answer = self.holds(on, Parties::Named, condition, host);
                let now = self.world.now();
                let observer = self.observer_mut(on);
                observer.firsts[index] = answer.value.then_some(now);
                observer.minds_places |= answer.reads_places && !answer.value;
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
                let total =
                    meters?.total_on(actor(changes.target)?, AttributeId(changes.attribute), |origin| {
                        changes.source.is_none_or(|source| actor(source) == Some(origin.source))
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
