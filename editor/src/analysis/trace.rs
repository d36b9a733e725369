use std::sync::Arc;
use std::time::{Duration, Instant};

use gasworks_runtime::scenario::{Options, Outcome, Playback, Stage, TooLong, Transmission};
use gasworks_runtime::{ActorId, Event, EventId, Interest, Library, Micros, NoHost, Part};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, Scenario, ScenarioStep};

use super::job::Progress;

/// Scrubbing replays from the nearest of at least so many clones.
const KEYFRAMES: u64 = 16;
/// Between two of those, a run has so many chances to be cancelled, or to keep another.
const SLICES: u64 = 16;
/// Where playing has taken this long since the last clone, another is kept. No result depends on where they are.
const LONGEST_REPLAY: Duration = Duration::from_millis(2);

/// Every event of a recording is kept, so this bounds the memory.
const MOST_RECORDED_WORK: u64 = 2_000_000;

/// One run of a scenario or of a game's recording on the shipped runtime, with everything that happened.
#[derive(Clone)]
pub struct Trace {
    pub library: Library,
    /// For a recording, a scenario with nothing in it.
    pub file: Arc<AssetFile>,
    /// Zero, but for a recording that began later.
    pub start: Micros,
    pub duration: Micros,
    pub actors: Vec<(String, ActorId)>,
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
    keyframes: Vec<Playback>,
}

/// What only a recording has.
#[derive(Clone)]
pub struct Recorded {
    pub reloads: Vec<Micros>,
    pub is_out_of_step: bool,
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
            (seen.actors, seen.stopped) = (trace.actors.clone(), trace.stopped);
        }
        trace
    }

    /// Nothing is played until it [follows](Self::follow) the part.
    pub fn of_recording(part: &Part) -> Self {
        let options = Options::default().listen(Interest::ALL).most_work(MOST_RECORDED_WORK);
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
            events: Vec::new(),
            outcomes: Vec::new(),
            stopped: None,
            recorded: None,
            clients: Vec::new(),
            client: None,
            traffic: Vec::new(),
            unplayed: playback,
            keyframes: Vec::new(),
        }
    }

    fn play_on(&mut self, progress: &Progress) {
        let mut playback = self.keyframes.last().unwrap_or(&self.unplayed).clone();
        self.duration = playback.duration();
        let gap = Micros::new((self.duration - self.start).get().div_ceil(KEYFRAMES));
        // A recording that grows needs its earlier keyframes ever less densely.
        self.keyframes.dedup_by(|next, kept| (next.world().now() - kept.world().now()).get() < gap.get() / 2);
        let (mut until, mut kept) = (playback.world().now(), Instant::now());
        progress.expect(KEYFRAMES * SLICES + 1);
        for slice in 0.. {
            self.stopped = playback.play_until(until, &mut NoHost).err();
            self.events.extend(playback.drain_events());
            self.outcomes.extend(playback.drain_outcomes());
            for (client, seen) in self.clients.iter_mut().enumerate() {
                seen.events.extend(playback.drain_client_events(client));
                seen.traffic.extend(playback.drain_traffic(client));
            }
            progress.finish_piece();
            let is_last = self.stopped.is_some() || until >= self.duration || progress.is_cancelled();
            if is_last || slice % SLICES == 0 || kept.elapsed() > LONGEST_REPLAY {
                self.keyframes.push(playback.clone());
                kept = Instant::now();
            }
            if is_last {
                break;
            }
            until = (until + Micros::new(gap.get().div_ceil(SLICES))).min(self.duration);
        }
        self.actors = playback.actors().map(|(name, actor)| (name.to_owned(), actor)).collect();
    }

    /// The events of one instant again, each with its account.
    pub fn accounted(&self, at: Micros) -> Vec<Event> {
        let mut playback =
            if at > self.start { self.playback_at(at - Micros::new(1)) } else { self.unplayed.clone() };
        playback.drain_events().for_each(drop);
        playback.keep_accounts(true);
        let _known_from_the_first_run = playback.play_until(at, &mut NoHost);
        playback.drain_events().collect()
    }

    /// How far it got.
    pub fn end(&self) -> Micros {
        self.stopped.map_or(self.duration, |stopped| stopped.at)
    }

    /// The run as it stood at a time, after the steps due then.
    pub fn playback_at(&self, at: Micros) -> Playback {
        let later = self.keyframes.partition_point(|keyframe| keyframe.world().now() <= at);
        let mut playback = self.keyframes[later.saturating_sub(1)].clone();
        let _known_from_the_recording = playback.play_until(at.min(self.end()), &mut NoHost);
        playback
    }

    /// Where the actors stand at time 0.
    pub fn starting_stage(&self) -> &Stage {
        self.keyframes[0].stage()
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
        self.actors.iter().find(|(_, id)| *id == actor).map_or("someone", |(name, _)| name)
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
        use gasworks_runtime::EventKind::{AttributeChanged, Spawned};
        let cause = event.cause.and_then(|cause| self.event(cause));
        matches!(event.kind, AttributeChanged { .. }) && cause.is_some_and(|cause| cause.kind == Spawned)
    }

    pub fn is_meta(&self, attribute: gasworks_runtime::AttributeId) -> bool {
        let names = self.library.checked().names();
        let index = names.find(gasworks_schemas::assets::NameKind::Attribute, self.library.name(attribute));
        index.is_ok_and(|index| names.attribute(index).definition.meta)
    }

    pub fn passed(&self) -> bool {
        self.stopped.is_none() && !self.outcomes.iter().any(Outcome::is_failure)
    }
}
