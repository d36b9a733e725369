use std::collections::HashMap;
use std::sync::Arc;

use gasworks_runtime::scenario::{Options, Outcome, Playback, TooLong, Transmission};
use gasworks_runtime::{ActorId, Event, EventId, EventKind, Interest, Library, Micros, NoHost, Part};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, Scenario, ScenarioStep};

use super::job::Progress;
use super::keyframes::Keyframes;
use super::reach::errors_reached;
use super::roster::{self, Member};
use super::runaway::{MAX_EVENTS, STINT};

/// A recording that grows keeps about so many of its earlier keyframes.
const KEYFRAMES: u64 = 16;
/// The steps in which progress is told.
const SLICES: u64 = 256;
/// An instant with more events than this is not played again to explain one of them.
const MAX_ACCOUNTED: usize = 50_000;

/// Every event of a recording is kept, so this bounds the memory.
const MAX_RECORDED_WORK: u64 = 2_000_000;

/// One run of a scenario or of a game's recording on the shipped runtime, with everything that happened.
#[derive(Clone)]
pub struct Trace {
    pub library: Library,
    /// For a recording, a scenario with nothing in it.
    pub file: Arc<AssetFile>,
    /// Zero, but for a recording that began later.
    pub start: Micros,
    pub duration: Micros,
    /// Those that the scenario names, in its order, and then the rest of its packs and the spawns.
    pub actors: Vec<(String, ActorId)>,
    members: HashMap<ActorId, Member>,
    pub events: Vec<Event>,
    pub outcomes: Vec<Outcome>,
    pub stopped: Option<TooLong>,
    pub recorded: Option<Recorded>,
    /// The same run as each client of a networked scenario saw it. Only the server's trace can be played again.
    pub clients: Vec<Trace>,
    /// Whose view it is, if not the server's.
    pub client: Option<String>,
    /// That client's packets.
    pub traffic: Vec<Transmission>,
    unplayed: Playback,
    keyframes: Keyframes,
}

/// What only a recording has.
#[derive(Clone)]
pub struct Recorded {
    pub reloads: Vec<Micros>,
    pub is_out_of_step: bool,
}

/// Grows by an eighth, since room for twice the most events would not fit in a gibibyte.
fn append(events: &mut Vec<Event>, more: impl Iterator<Item = Event>) {
    for event in more {
        if events.len() == events.capacity() {
            events.reserve_exact(64 + events.len() / 8);
        }
        events.push(event);
    }
}

impl Trace {
    pub fn record(library: &Library, file: Arc<AssetFile>, options: Options) -> Self {
        Self::record_with(library, file, options, &Progress::default())
    }

    /// If it is cancelled, the trace is not to be used.
    pub fn record_with(
        library: &Library,
        file: Arc<AssetFile>,
        options: Options,
        progress: &Progress,
    ) -> Self {
        let playback = Playback::of_file(library, &file, options.listen(Interest::ALL).watch_clients());
        let mut trace = Self::before(playback, file);
        let seen_by = |client: &str| Self { client: Some(client.to_owned()), ..trace.clone() };
        trace.clients = trace.unplayed.clients().map(seen_by).collect();
        trace.play_on(progress);
        for (client, seen) in trace.clients.iter_mut().enumerate() {
            seen.outcomes =
                trace.outcomes.iter().filter(|outcome| outcome.client == Some(client)).cloned().collect();
            (seen.actors, seen.members) = (trace.actors.clone(), trace.members.clone());
            seen.stopped = trace.stopped;
        }
        trace
    }

    /// Nothing is played until it [follows](Self::follow) the part.
    pub fn of_recording(part: &Part) -> Self {
        let options = Options::default().listen(Interest::ALL).most_work(MAX_RECORDED_WORK);
        let file = AssetFile::bare("Recording.scenario.ron", Asset::Scenario(Scenario::default()));
        Self::before(Playback::of_recording(part, options), file.into())
    }

    /// Plays what has been added to a recording.
    pub fn follow(&mut self, part: &Part) {
        self.keyframes
            .iter_mut()
            .chain([&mut self.unplayed])
            .for_each(|playback| playback.extend_recording(part));
        self.library = part.library().clone();
        if self.stopped.is_none() {
            self.play_on(&Progress::default());
        }
        // A rollback tells of earlier times, and is shown when it happened.
        self.events.iter_mut().fold(self.start, |latest, event| {
            event.at = event.at.max(latest);
            event.at
        });
        let is_out_of_step = self.keyframes.last().is_some_and(Playback::is_out_of_step);
        self.recorded = Some(Recorded { reloads: part.reloads().collect(), is_out_of_step });
    }

    fn before(playback: Playback, file: Arc<AssetFile>) -> Self {
        Self {
            library: playback.world().library().clone(),
            file,
            start: playback.world().now(),
            duration: playback.duration(),
            actors: Vec::new(),
            members: HashMap::new(),
            events: Vec::new(),
            outcomes: Vec::new(),
            stopped: None,
            recorded: None,
            clients: Vec::new(),
            client: None,
            traffic: Vec::new(),
            unplayed: playback,
            keyframes: Keyframes::default(),
        }
    }

    fn play_on(&mut self, progress: &Progress) {
        let mut playback = self.keyframes.last().unwrap_or(&self.unplayed).clone();
        self.duration = playback.duration();
        let length = (self.duration - self.start).get();
        self.keyframes.space_out(Micros::new(length.div_ceil(2 * KEYFRAMES)));
        let mut until = playback.world().now();
        let (mut slices, mut told) = (0, 0);
        progress.expect(SLICES + 1);
        loop {
            let played = playback.play_some(until, STINT, &mut NoHost);
            let is_there = played == Ok(true);
            self.stopped = played.err();
            let known = self.events.len();
            append(&mut self.events, playback.drain_events());
            let spawned = self.events[known..].iter().filter(|event| event.kind == EventKind::Spawned);
            let members = spawned.filter_map(|event| Member::unnamed(&playback, event.actor));
            self.members.extend(members.map(|member| (member.actor, member)));
            self.outcomes.extend(playback.drain_outcomes());
            for (client, seen) in self.clients.iter_mut().enumerate() {
                append(&mut seen.events, playback.drain_client_events(client));
                seen.traffic.extend(playback.drain_traffic(client));
            }
            let is_last =
                self.stopped.is_some() || (is_there && until >= self.duration) || progress.is_cancelled();
            if is_last || self.keyframes.is_due() {
                self.keyframes.keep(&playback);
            }
            if is_last {
                break;
            } else if is_there {
                slices += 1;
                until = (until + Micros::new(length.div_ceil(SLICES))).min(self.duration);
            }
            // A runaway comes to the limit long before it comes to its end.
            while told < slices.max(playback.event_count() * SLICES / MAX_EVENTS).min(SLICES) {
                progress.finish_piece();
                told += 1;
            }
        }
        let named = roster::named(&playback, self.scenario());
        self.actors = named.iter().map(|member| (member.name.clone(), member.actor)).collect();
        self.members.extend(named.into_iter().map(|member| (member.actor, member)));
        let spawned = self.events.iter().filter(|event| event.kind == EventKind::Spawned);
        let others = spawned.filter_map(|event| self.members.get(&event.actor).filter(|it| !it.is_named()));
        self.actors.extend(others.map(|member| (member.name.clone(), member.actor)));
    }

    /// With the clients' events, the packets and the runs of steps.
    pub fn event_count(&self) -> u64 {
        self.keyframes.last().map_or(0, Playback::event_count)
    }

    /// The events of one instant again, each with its account. Of a runaway instant there are none.
    pub fn accounted(&self, at: Micros) -> Vec<Event> {
        if self.recent(at, 0.0).nth(MAX_ACCOUNTED).is_some() {
            return Vec::new();
        }
        let mut playback = self.playback_before(at);
        playback.keep_accounts(true);
        let _known_from_the_first_run = playback.play_until(at, &mut NoHost);
        playback.drain_events().collect()
    }

    /// The run just before anything happens at a time.
    pub fn playback_before(&self, at: Micros) -> Playback {
        let mut playback =
            if at > self.start { self.playback_at(at - Micros::new(1)) } else { self.unplayed.clone() };
        playback.drain_events().for_each(drop);
        playback
    }

    /// How far it got.
    pub fn end(&self) -> Micros {
        self.stopped.map_or(self.duration, |stopped| stopped.at)
    }

    /// The run as it stood at a time, after the steps due then.
    pub fn playback_at(&self, at: Micros) -> Playback {
        let mut playback = self.keyframes.before(at).unwrap_or(&self.unplayed).clone();
        let _known_from_the_recording = playback.play_until(at.min(self.end()), &mut NoHost);
        playback
    }

    /// The run as it stood at time 0.
    pub fn starting(&self) -> &Playback {
        self.keyframes.before(self.start).unwrap_or(&self.unplayed)
    }

    /// The events up to a time, and at it.
    pub fn until(&self, at: Micros) -> &[Event] {
        &self.events[..self.events.partition_point(|event| event.at <= at)]
    }

    /// The events of the last `seconds` up to a time, latest first.
    pub fn recent(&self, at: Micros, seconds: f64) -> impl Iterator<Item = &Event> {
        self.until(at).iter().rev().take_while(move |event| (at - event.at).seconds() <= seconds)
    }

    pub fn actor_name(&self, actor: ActorId) -> &str {
        self.members.get(&actor).map_or("someone", |member| &member.name)
    }

    /// Whether steps and formulas can name it.
    pub fn is_named(&self, actor: ActorId) -> bool {
        self.members.get(&actor).is_some_and(Member::is_named)
    }

    /// Its pack, or the template that it was spawned from.
    pub fn group(&self, actor: ActorId) -> Option<&str> {
        self.members.get(&actor)?.group.as_deref()
    }

    pub fn event(&self, id: EventId) -> Option<&Event> {
        self.events.get(self.events.binary_search_by_key(&id, |event| event.id).ok()?)
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        match self.file.asset()? {
            Asset::Scenario(scenario) => Some(scenario),
            _ => None,
        }
    }

    pub fn step(&self, position: usize) -> Option<&ScenarioStep> {
        self.scenario()?.steps.get(position)
    }

    /// Whether the event only gives an actor its starting values.
    pub fn is_starting_value(&self, event: &Event) -> bool {
        use EventKind::{AttributeChanged, Spawned};
        let cause = event.cause.and_then(|cause| self.event(cause));
        matches!(event.kind, AttributeChanged { .. }) && cause.is_some_and(|cause| cause.kind == Spawned)
    }

    pub fn is_meta(&self, attribute: gasworks_runtime::AttributeId) -> bool {
        let names = self.library.checked().names();
        let index = names.find(gasworks_schemas::assets::NameKind::Attribute, self.library.name(attribute));
        index.is_ok_and(|index| names.attribute(index).definition.meta)
    }

    pub fn passed(&self) -> bool {
        self.stopped.is_none()
            && !self.outcomes.iter().any(Outcome::is_failure)
            && errors_reached(self.library.checked(), &self.file).is_empty()
    }
}
