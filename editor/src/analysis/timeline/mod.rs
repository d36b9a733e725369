//! A trace, arranged as lanes over time. Times are in seconds.

mod clients;
mod clocks;
mod folds;
mod groups;
mod hits;
mod recharges;
mod track_builder;
mod tracks;
mod vars;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gasworks_runtime::{
    ActorId, AttributeId, ClockId, EffectHandle, EffectId, Event, EventKind, Refusal, TagId,
};

pub use clients::ClientLanes;
pub use clocks::{ClockLane, Pace, Tempo, Turn};
pub use folds::Fold;
pub use groups::Group;
pub use hits::{Hit, is_health};
use track_builder::TrackBuilder;
pub use tracks::{AbilityTracks, Mark, MarkKind, Span, Track, TrackKind, Tracks};
pub use vars::{VarLane, VarLine};

use super::trace::Trace;

/// How far down a plot a value lies, from 0 to 1. Halving keeps the widest range finite.
pub fn depth(value: f64, low: f64, high: f64) -> f64 {
    if high > low { (high / 2.0 - value / 2.0) / (high / 2.0 - low / 2.0) } else { 0.5 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub at: f64,
    pub base: f64,
    pub current: f64,
}

#[derive(Clone, Debug, Default)]
pub struct AttributeLane {
    pub name: String,
    /// The starting value, then what each instant left. Values hold until the next point.
    pub points: Vec<Point>,
    /// For a meta attribute, each instant's total of writes; its value is always back at 0.
    pub writes: Vec<(f64, f64)>,
    pub is_meta: bool,
    pub fold: Option<Fold>,
}

impl AttributeLane {
    pub fn has_changed(&self) -> bool {
        self.points.len() > 1 || !self.writes.is_empty()
    }

    pub fn at(&self, time: f64) -> Option<Point> {
        self.points.get(self.points.partition_point(|point| point.at <= time).checked_sub(1)?).copied()
    }

    /// The lowest and highest value.
    pub fn range(&self) -> (f64, f64) {
        let values = self
            .points
            .iter()
            .flat_map(|point| [point.base, point.current])
            .chain(self.writes.iter().map(|(_, amount)| *amount));
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    }

    fn set(&mut self, point: Point, is_starting_value: bool) {
        if is_starting_value {
            self.points.clear();
        } else if self.points.is_empty() {
            self.points.push(Point { at: 0.0, base: 0.0, current: 0.0 });
        } else if self.points.len() > 1 {
            self.points.pop_if(|last| last.at == point.at);
        }
        if self.points.last().is_none_or(|last| (last.base, last.current) != (point.base, point.current)) {
            self.points.push(point);
        }
    }
}

/// One active effect, or one stretch in which a tag is held.
#[derive(Clone, Debug, Default)]
pub struct Bar {
    pub start: f64,
    /// `None` if it outlasts the scenario.
    pub end: Option<f64>,
    pub ended_early: bool,
    /// The count of stacks, or of the tag, from each time on.
    pub counts: Vec<(f64, u32)>,
    pub ticks: Vec<f64>,
    pub joins: Vec<f64>,
    /// When a reaction ran, and the amount that it found.
    pub reactions: Vec<(f64, f64)>,
    pub inhibited: Vec<(f64, Option<f64>)>,
    /// Bars that overlap are in different rows.
    pub row: usize,
}

impl Bar {
    pub fn count_at(&self, time: f64) -> u32 {
        let held = self
            .counts
            .iter()
            .rev()
            .find(|(at, _)| *at <= time)
            .filter(|_| self.end.is_none_or(|end| time < end));
        held.map_or(0, |(_, count)| *count)
    }

    /// Each count with the time from which and to which it holds.
    pub fn stretches(&self, end_of_time: f64) -> impl Iterator<Item = (f64, f64, u32)> {
        let ends = self.counts.iter().skip(1).map(|(at, _)| *at).chain([self.end.unwrap_or(end_of_time)]);
        self.counts.iter().zip(ends).map(|((from, count), to)| (*from, to, *count))
    }

    fn set_count(&mut self, at: f64, count: u32) {
        self.counts.pop_if(|(last, _)| *last == at);
        if self.counts.last().is_none_or(|(_, last)| *last != count) {
            self.counts.push((at, count));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BarLane {
    pub name: String,
    pub bars: Vec<Bar>,
    /// When an instant effect executed.
    pub instants: Vec<f64>,
    pub refusals: Vec<f64>,
    pub vars: Vec<VarLane>,
    pub fold: Option<Fold>,
    rows: usize,
    free_rows: BTreeSet<usize>,
}

impl BarLane {
    pub fn rows(&self) -> usize {
        self.rows.max(1)
    }

    pub fn count_at(&self, time: f64) -> u64 {
        self.bars.iter().map(|bar| u64::from(bar.count_at(time))).sum()
    }

    fn open(&mut self, start: f64, count: u32) -> usize {
        let row = self.free_rows.pop_first().unwrap_or(self.rows);
        self.rows = self.rows.max(row + 1);
        self.bars.push(Bar { start, counts: vec![(start, count)], row, ..Bar::default() });
        self.bars.len() - 1
    }
}

#[derive(Clone, Debug, Default)]
pub struct ActorLanes {
    pub name: String,
    /// Whether it is one of a [`Group`].
    pub is_grouped: bool,
    pub attributes: BTreeMap<AttributeId, AttributeLane>,
    pub effects: BTreeMap<EffectId, BarLane>,
    pub tags: BTreeMap<TagId, BarLane>,
    pub tracks: Tracks,
    pub clocks: BTreeMap<ClockId, ClockLane>,
    pub paces: Vec<Pace>,
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// Zero, but for a recording that began later.
    pub start: f64,
    /// As far as the run got, so that nothing is drawn that was not played.
    pub duration: f64,
    pub actors: Vec<ActorLanes>,
    pub groups: Vec<Group>,
    /// The attributes whose lanes come first.
    pub hits: Vec<Hit>,
    pub turns: Vec<Turn>,
    /// With a network, `actors` is the server's view, and these are the others.
    pub clients: Vec<ClientLanes>,
    /// Each actor's place among `actors`, by its id and by its name.
    places: HashMap<ActorId, usize>,
    names: HashMap<String, usize>,
}

impl Timeline {
    pub fn new(trace: &Trace) -> Self {
        let mut actors: HashMap<ActorId, Builder<'_>> = HashMap::new();
        for event in &trace.events {
            actors
                .entry(event.actor)
                .or_insert_with(|| Builder {
                    trace,
                    lanes: ActorLanes::default(),
                    bars: HashMap::new(),
                    tracks: TrackBuilder::new(trace),
                    spawned: event.at.seconds(),
                    despawned: None,
                })
                .take(event);
        }
        let named = |(name, actor): &(String, ActorId)| {
            let (built, is_grouped) = (actors.remove(actor)?, trace.group(*actor).is_some());
            let paces = clocks::paces(&built.lanes.clocks, built.spawned, built.despawned);
            Some((
                *actor,
                ActorLanes {
                    name: name.clone(),
                    is_grouped,
                    paces,
                    tracks: built.tracks.tracks,
                    ..built.lanes
                },
            ))
        };
        let (ids, actors): (Vec<ActorId>, Vec<ActorLanes>) = trace.actors.iter().filter_map(named).unzip();
        let mut timeline = Self {
            hits: Vec::new(),
            turns: clocks::turns(trace),
            start: trace.start.seconds(),
            duration: trace.end().seconds(),
            groups: groups::of(trace, &ids),
            clients: trace.clients.iter().map(ClientLanes::new).collect(),
            places: ids.into_iter().zip(0..).collect(),
            names: actors.iter().map(|lanes| lanes.name.clone()).zip(0..).collect(),
            actors,
        };
        timeline.hits = hits::of(&timeline, trace);
        folds::mark(&mut timeline, trace);
        timeline
    }

    /// Keeps the first `most` actors that are wanted, each on its own.
    pub fn narrow(&mut self, is_wanted: impl Fn(&str) -> bool, most: usize) {
        let ids: HashMap<usize, ActorId> = self.places.drain().map(|(id, place)| (place, id)).collect();
        let all = std::mem::take(&mut self.actors).into_iter().enumerate();
        let wanted = all.filter(|(_, lanes)| is_wanted(&lanes.name));
        (self.groups, self.names) = Default::default();
        for (place, (old, lanes)) in wanted.take(most).enumerate() {
            self.places.insert(ids[&old], place);
            self.names.insert(lanes.name.clone(), place);
            self.actors.push(ActorLanes { is_grouped: false, ..lanes });
        }
    }

    pub fn of(&self, actor: ActorId) -> Option<&ActorLanes> {
        self.actors.get(*self.places.get(&actor)?)
    }

    pub fn named(&self, actor: &str) -> Option<&ActorLanes> {
        self.actors.get(*self.names.get(actor)?)
    }

    pub fn attribute(&self, actor: &str, attribute: &str) -> Option<&AttributeLane> {
        self.named(actor)?.attributes.values().find(|lane| lane.name == attribute)
    }
}

struct Builder<'a> {
    trace: &'a Trace,
    lanes: ActorLanes,
    bars: HashMap<EffectHandle, usize>,
    tracks: TrackBuilder<'a>,
    spawned: f64,
    despawned: Option<f64>,
}

impl Builder<'_> {
    fn attribute(&mut self, attribute: AttributeId) -> &mut AttributeLane {
        let named = || AttributeLane {
            name: self.trace.library.name(attribute).to_owned(),
            is_meta: self.trace.is_meta(attribute),
            ..AttributeLane::default()
        };
        self.lanes.attributes.entry(attribute).or_insert_with(named)
    }

    fn effect(&mut self, effect: EffectId) -> &mut BarLane {
        self.lanes.effects.entry(effect).or_insert_with(|| BarLane {
            name: self.trace.library.name(effect).to_owned(),
            ..BarLane::default()
        })
    }

    fn on_bar(&mut self, effect: EffectId, handle: EffectHandle, change: impl FnOnce(&mut Bar)) {
        if let Some(place) = self.bars.get(&handle).copied() {
            change(&mut self.effect(effect).bars[place]);
        }
    }

    fn take(&mut self, event: &Event) {
        let at = event.at.seconds();
        self.tracks.take(event);
        match event.kind {
            EventKind::AttributeChanged { attribute, base, current, .. } => {
                let is_starting_value = self.trace.is_starting_value(event);
                let lane = self.attribute(attribute);
                if is_starting_value || !lane.is_meta {
                    lane.set(Point { at, base, current }, is_starting_value);
                }
            }
            EventKind::Executed { attribute, amount, .. } if self.attribute(attribute).is_meta => {
                let writes = &mut self.attribute(attribute).writes;
                let earlier = writes.pop_if(|(last, _)| *last == at).map_or(0.0, |(_, total)| total);
                writes.push((at, earlier + amount));
            }
            EventKind::TagChanged { tag, count, .. } => self.tag(tag, at, count),
            EventKind::Applied { effect, handle: None, .. } => self.effect(effect).instants.push(at),
            EventKind::Applied { effect, handle: Some(handle), joined: false, stacks, .. } => {
                let place = self.effect(effect).open(at, stacks);
                self.bars.insert(handle, place);
            }
            EventKind::Applied { effect, handle: Some(handle), stacks, .. } => {
                self.on_bar(effect, handle, |bar| {
                    bar.joins.push(at);
                    bar.set_count(at, stacks);
                })
            }
            // An overflow that cleared the stack already shows as its early end.
            EventKind::Refused { effect, reason: Refusal::Overflow, .. }
                if self.effect(effect).bars.last().is_some_and(|bar| bar.end == Some(at)) => {}
            EventKind::Refused { effect, .. } => self.effect(effect).refusals.push(at),
            EventKind::Altered { effect, handle, stacks, .. } => {
                self.on_bar(effect, handle, |bar| bar.set_count(at, stacks))
            }
            EventKind::Ticked { effect, handle, .. } => self.on_bar(effect, handle, |bar| bar.ticks.push(at)),
            EventKind::Reacted { effect, handle, amount, .. } => {
                self.on_bar(effect, handle, |bar| bar.reactions.push((at, amount)))
            }
            EventKind::VarSet { effect, handle, ref name, value, .. } => {
                if let Some(place) = self.bars.get(&handle).copied() {
                    self.effect(effect).set_var(place, name, at, value);
                }
            }
            EventKind::Inhibited { effect, handle, .. } => {
                self.on_bar(effect, handle, |bar| bar.inhibited.push((at, None)))
            }
            EventKind::Resumed { effect, handle, .. } => {
                self.on_bar(effect, handle, |bar| {
                    bar.inhibited.last_mut().into_iter().for_each(|(_, end)| *end = Some(at))
                });
            }
            EventKind::Removed { effect, handle, expired, .. } => {
                let (place, lane) = (self.bars.remove(&handle), self.effect(effect));
                if let Some(bar) = place.map(|place| &mut lane.bars[place]) {
                    (bar.end, bar.ended_early) = (Some(at), !expired);
                    lane.free_rows.insert(bar.row);
                }
            }
            EventKind::RateChanged { clock, rate: value, .. }
            | EventKind::Advanced { clock, to: value, .. } => {
                let library = &self.trace.library;
                let named = || ClockLane {
                    name: library.name(clock).to_owned(),
                    is_stepped: library.is_stepped(clock),
                    points: Vec::new(),
                };
                self.lanes.clocks.entry(clock).or_insert_with(named).points.push((at, value));
            }
            EventKind::Despawned => {
                self.despawned = Some(at);
                let lanes = self.lanes.effects.values_mut().chain(self.lanes.tags.values_mut());
                lanes.flat_map(|lane| &mut lane.bars).for_each(|bar| bar.end = bar.end.or(Some(at)));
            }
            _ => {}
        }
    }

    fn tag(&mut self, tag: TagId, at: f64, count: u32) {
        let lane = self.lanes.tags.entry(tag).or_insert_with(|| BarLane {
            name: self.trace.library.name(tag).to_owned(),
            ..BarLane::default()
        });
        // A tag that goes and comes back within an instant was never missed.
        match lane.bars.last_mut().filter(|bar| bar.end.is_none_or(|end| end == at)) {
            Some(bar) if count == 0 => bar.end = Some(at),
            Some(bar) => {
                bar.end = None;
                bar.set_count(at, count);
            }
            None => lane.bars.push(Bar { start: at, counts: vec![(at, count)], ..Bar::default() }),
        }
    }
}
