use std::sync::Arc;

use gasworks_runtime::scenario::{Options, Outcome, Playback, Stage, TooLong};
use gasworks_runtime::{ActorId, Event, EventId, Interest, Library, Micros, NoHost};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, ScenarioStep};

/// Scrubbing replays from the nearest of so many clones.
const KEYFRAMES: u64 = 16;

/// One run of a scenario on the shipped runtime, with everything that happened.
pub struct Trace {
    pub library: Library,
    pub file: Arc<AssetFile>,
    pub duration: Micros,
    pub actors: Vec<(String, ActorId)>,
    pub events: Vec<Event>,
    pub outcomes: Vec<Outcome>,
    pub stopped: Option<TooLong>,
    keyframes: Vec<Playback>,
}

impl Trace {
    pub fn record(library: &Library, file: Arc<AssetFile>, options: Options) -> Self {
        let mut playback = Playback::of_file(library, &file, options.listen(Interest::ALL));
        let duration = playback.duration();
        let mut trace = Self {
            library: library.clone(),
            file,
            duration,
            actors: Vec::new(),
            events: Vec::new(),
            outcomes: Vec::new(),
            stopped: None,
            keyframes: Vec::new(),
        };
        for keyframe in 0..=KEYFRAMES {
            let until = if keyframe == KEYFRAMES {
                duration
            } else {
                Micros::new(duration.get() / KEYFRAMES * keyframe)
            };
            trace.stopped = playback.play_until(until, &mut NoHost).err();
            trace.events.extend(playback.drain_events());
            trace.outcomes.extend(playback.drain_outcomes());
            trace.keyframes.push(playback.clone());
            if trace.stopped.is_some() {
                break;
            }
        }
        trace.actors = playback.actors().map(|(name, actor)| (name.to_owned(), actor)).collect();
        trace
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

    pub fn step(&self, position: usize) -> Option<&ScenarioStep> {
        match self.file.asset()? {
            Asset::Scenario(scenario) => scenario.steps.get(position),
            _ => None,
        }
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
