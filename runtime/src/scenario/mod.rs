//! Plays a project's scenarios, as the editor's preview and `gasworks test` do. A game can run them in its own
//! tests, with its own [`Host`].

mod ability_commands;
mod budget;
mod by_hand;
mod cast;
mod commands;
mod faults;
mod formulas;
mod measure;
mod meters;
mod network;
mod observer;
mod patterns;
mod priorities;
mod probe;
mod recorded;
pub(crate) mod recording;
mod script;
mod stage;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::NameKind;

use crate::state::Rng;
use crate::{ActorId, Error, Event, EventId, Host, Interest, Library, Micros, Warning, World};
use network::Session;
use observer::Observer;
use priorities::Chooser;
use recording::Cursor;
use script::Script;
use stage::{Call, Staged};

#[doc(hidden)]
pub use crate::sim::fan_direction;
pub use measure::{BadMeasure, Measure};
pub use meters::{Meters, Origin, Tally};
#[doc(hidden)]
pub use network::Transmission;
#[doc(hidden)]
pub use patterns::sighting_of;
#[doc(hidden)]
pub use stage::{Flight, Point, Stage, in_space, on_stage};

/// How to play a scenario.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    seed: Option<u64>,
    frame: Option<Micros>,
    interest: Interest,
    watches_clients: bool,
    max_work: u64,
    max_events: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: None,
            frame: None,
            interest: Interest::NONE,
            watches_clients: false,
            max_work: 200_000_000,
            max_events: u64::MAX,
        }
    }
}

impl Options {
    /// Uses this seed, and not the scenario's own.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Advances in frames of this length, as a game would. It never changes a result.
    #[must_use]
    pub fn frame(self, frame: Micros) -> Self {
        Self { frame: Some(frame.max(Micros::new(1))), ..self }
    }

    /// Keeps these events for [`Playback::drain_events`].
    #[must_use]
    pub fn listen(self, interest: Interest) -> Self {
        Self { interest, ..self }
    }

    /// Keeps every event and packet of a networked scenario's clients, for [`Playback::drain_client_events`] and
    /// [`Playback::drain_traffic`].
    #[must_use]
    #[doc(hidden)]
    pub fn watch_clients(self) -> Self {
        Self { watches_clients: true, ..self }
    }

    /// Stops after about so many steps, formulas and events; 200 million to start with.
    #[must_use]
    pub fn most_work(self, max_work: u64) -> Self {
        Self { max_work, ..self }
    }

    /// Stops after about so many [events](Playback::event_count), for a caller that keeps them all.
    #[doc(hidden)]
    #[must_use]
    pub fn most_events(self, max_events: u64) -> Self {
        Self { max_events, ..self }
    }
}

/// A scenario that was stopped because it is too much work.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("stopped at {at}, as too much happens; shorten the scenario, or lengthen its periods")]
#[non_exhaustive]
pub struct TooLong {
    /// How far it got.
    pub at: Micros,
}

/// What one run of a step came to, or a fault in play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// When.
    pub at: Micros,
    /// The step's place in the scenario's list, or [`Outcome::NO_STEP`].
    pub step: usize,
    /// The place among the [`Playback::clients`] of the one that it ran on; `None` for the server.
    pub client: Option<usize>,
    /// What.
    pub verdict: Verdict,
    /// The events that it sent.
    pub events: Range<EventId>,
}

/// What a step came to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It was done. A refusal counts, since it is the effect's own rule.
    Done,
    /// It was an `Expect`, or an `ExpectEvent`, whose numbers are counts.
    #[non_exhaustive]
    Checked {
        /// What the value should be.
        expected: f64,
        /// What it was.
        actual: f64,
        /// Whether the two are within the tolerance.
        passed: bool,
    },
    /// It could not be done.
    Failed(Error),
    /// There was a [fault in play](Warning) that no `ExpectEvent` expects.
    #[non_exhaustive]
    Fault {
        /// What it was.
        warning: Warning,
        /// The same in words.
        words: String,
    },
}

impl Outcome {
    /// The `step` of a fault in content, which may come from a timer as well as from a step.
    pub const NO_STEP: usize = usize::MAX;

    /// Whether it makes the scenario fail.
    pub fn is_failure(&self) -> bool {
        matches!(
            self.verdict,
            Verdict::Failed(_) | Verdict::Fault { .. } | Verdict::Checked { passed: false, .. }
        )
    }
}

/// A scenario in play. A clone goes on identically, which is how the preview scrubs.
#[derive(Clone)]
pub struct Playback {
    script: Arc<Script>,
    options: Options,
    world: World,
    /// By place in the scenario's list. Of a pack, the first.
    actors: Vec<ActorId>,
    /// Those of the script's members that have spawned.
    members: Vec<ActorId>,
    stage: Stage,
    /// How much of the script's outfit has been handed out.
    outfitted: usize,
    /// Each step's next run: its time, its place in the list, and how often it has run.
    queue: BinaryHeap<Reverse<(Micros, usize, u64)>>,
    /// For the scenario's own formulas, so that checking a value never moves an actor's RNG.
    rng: Rng,
    own_work: u64,
    own_events: u64,
    outcomes: Vec<Outcome>,
    /// Those that have become outcomes.
    faults: Vec<Warning>,
    observer: Observer,
    chooser: Chooser,
    /// Only if the scenario has a network. `world` is then the server's.
    session: Option<Box<Session>>,
    /// Takes the script's place when a game's recording is played.
    recorded: Option<Cursor>,
}

impl Playback {
    /// Readies a scenario of a library that was [compiled](Library::compile) from a project. Bundles hold none.
    pub fn new(library: &Library, scenario: &str, options: Options) -> Result<Self, Error> {
        let names = library.names();
        let project = library.checked().project();
        let index = library.find(NameKind::Scenario, scenario)?;
        let file = project.file(&names.declared(NameKind::Scenario)[index as usize].file);
        let script = file.map(|file| Script::new(library, file)).unwrap_or_default();
        Ok(Self::of_script(library, Arc::new(script), options))
    }

    /// For a file that need not be part of the project. Steps with errors are left out.
    #[doc(hidden)]
    pub fn of_file(library: &Library, file: &AssetFile, options: Options) -> Self {
        Self::of_script(library, Arc::new(Script::new(library, file)), options)
    }

    fn of_script(library: &Library, script: Arc<Script>, options: Options) -> Self {
        let seed = options.seed.unwrap_or(script.seed);
        let mut world = World::new(library, seed);
        world.listen(options.interest);
        let queue = script
            .steps
            .iter()
            .enumerate()
            .filter_map(|(index, step)| Some(Reverse((step.time(0)?, index, 0))))
            .collect();
        let gauges = Arc::clone(&script.gauges);
        let mut playback = Self {
            observer: Observer::new(&script),
            chooser: Chooser::default(),
            stage: Stage::new(&script.walls, script.longest_lag()),
            script,
            options,
            world,
            actors: Vec::new(),
            members: Vec::new(),
            outfitted: 0,
            queue,
            rng: Rng::new(seed, 0),
            own_work: 0,
            own_events: 0,
            outcomes: Vec::new(),
            faults: Vec::new(),
            session: None,
            recorded: None,
        };
        playback.follow(gauges);
        playback.session = playback.new_session(seed);
        playback
    }

    /// How long the scenario runs.
    pub fn duration(&self) -> Micros {
        self.recorded.as_ref().map_or(self.script.duration, |cursor| cursor.part.end())
    }

    /// The world as far as it has been played. With a network, it is the server's.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same as [`World::keep_accounts`].
    #[doc(hidden)]
    pub fn keep_accounts(&mut self, is_on: bool) {
        self.world.keep_accounts(is_on);
    }

    /// Where the actors stand, and what flies between them.
    #[doc(hidden)]
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The scenario's actors by name, once play has begun. A pack's name means its first member.
    pub fn actors(&self) -> impl Iterator<Item = (&str, ActorId)> {
        let recorded =
            self.recorded.iter().flat_map(|cursor| cursor.cast.iter().map(|(name, _)| name.as_str()));
        self.script
            .actors
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(recorded)
            .zip(self.actors.iter().copied())
    }

    /// Takes the events so far.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.world.drain_events()
    }

    /// Takes the outcomes of the steps so far.
    pub fn drain_outcomes(&mut self) -> impl Iterator<Item = Outcome> {
        self.outcomes.drain(..)
    }

    /// Plays to the end.
    pub fn play(&mut self, host: &mut dyn Host) -> Result<(), TooLong> {
        self.play_until(self.duration(), host)
    }

    /// Plays up to a time, including the steps due at it.
    pub fn play_until(&mut self, until: Micros, host: &mut dyn Host) -> Result<(), TooLong> {
        if let Some(outcome) = self.play_recording(until) {
            return outcome;
        }
        let until = until.min(self.duration());
        self.set_up(host)?;
        self.run_steps(until, host)?;
        self.advance_to(until, host)
    }

    fn run_steps(&mut self, until: Micros, host: &mut dyn Host) -> Result<(), TooLong> {
        let script = Arc::clone(&self.script);
        while let Some(&Reverse((at, index, run))) = self.queue.peek()
            && at <= until
        {
            self.advance_to(at, host)?;
            self.queue.pop();
            let step = &script.steps[index];
            if let Some(next) = step.time(run + 1) {
                self.queue.push(Reverse((next, index, run + 1)));
            }
            // An outcome is kept, so it weighs more than a tick does.
            self.own_work += 32;
            self.own_events += 1;
            let first = self.world.simulation.events.next_id();
            let verdict = match step.on {
                Some(client) => self.act_on_client(client, &step.command, host),
                None => self.act(&step.command, host).unwrap_or_else(Verdict::Failed),
            };
            self.outcomes.push(Outcome {
                at,
                step: step.position,
                client: step.on,
                verdict,
                events: first..self.world.simulation.events.next_id(),
            });
        }
        Ok(())
    }

    /// Within an instant: the world's timers, the stage, priorities, and then the network.
    fn advance_to(&mut self, until: Micros, host: &mut dyn Host) -> Result<(), TooLong> {
        loop {
            let now = self.world.now();
            let is_settled = self.world.simulation.schedule.earliest().is_none_or(|due| due > now);
            let is_set = self.is_set();
            if is_set {
                self.take_events();
            }
            let call = if is_settled { self.stage.next_call(&self.world, is_set) } else { None };
            if is_set {
                self.test_conditions_if_due(host);
            }
            if let Some(call) = call {
                self.tell_world(call, host);
            } else if is_set && is_settled && (self.use_a_priority(None, host) || self.serve(host)) {
                // What it started may have made something else due, or ready.
            } else if now >= until && self.world.simulation.schedule.earliest().is_none_or(|due| due > until)
            {
                return if self.has_work_left() { Ok(()) } else { Err(TooLong { at: self.world.now() }) };
            } else {
                self.advance_one_stop(until, host);
            }
            if !self.has_work_left() {
                return Err(TooLong { at: self.world.now() });
            }
        }
    }

    fn tell_world(&mut self, call: Call, host: &mut dyn Host) {
        // Enough that projectiles which bounce in no time soon use the work up.
        self.own_work += 32;
        let mut host = Staged { stage: &mut self.stage, host };
        let mut game = self.world.drive(&mut host);
        match call {
            Call::Hit(projectile, actor, hit) => {
                let _it_may_have_ended = game.projectile_hit(projectile, actor, Some(hit));
                self.stage.drop_if_gone(&self.world, projectile);
            }
            Call::End(projectile) => {
                let _it_may_have_ended = game.end_projectile(projectile);
                self.stage.drop_if_gone(&self.world, projectile);
            }
            Call::Block(actor) => {
                let _its_actor_is_alive = game.block_motion(actor);
            }
        }
    }

    /// When the clock next has to stop, other than for a step or a frame.
    fn next_due(&self) -> Option<Micros> {
        let stops = [
            self.world.simulation.schedule.earliest(),
            self.stage.next_due(),
            self.chooser.next_due(),
            self.observer.next_due(),
            self.network_due(),
        ];
        stops.into_iter().flatten().min()
    }

    /// Anything that is due may launch a projectile or change a speed, so the stage looks again after each instant.
    fn advance_one_stop(&mut self, until: Micros, host: &mut dyn Host) {
        let now = self.world.now().get();
        let frame_end =
            self.options.frame.map_or(until, |frame| Micros::new(now - now % frame.get()) + frame);
        let stop = self.next_due().map_or(until, |due| due.min(until)).min(frame_end);
        if stop == frame_end && stop < until {
            self.own_work += 1;
        }
        let limit = self.fuel_limit();
        let mut host = Staged { stage: &mut self.stage, host };
        self.world.with_engine(&mut host, |engine| engine.advance_to(stop, limit));
        self.stage.set_clock(self.world.now());
    }
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback").field("world", &self.world).finish_non_exhaustive()
    }
}
