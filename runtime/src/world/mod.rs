//! The world: its public face, and the machinery that the rules share.

mod actors;
mod agenda;
mod backlog;
mod budget;
mod commands;
#[cfg(feature = "net")]
mod difference;
mod drain;
mod driver;
mod engine;
mod events;
mod host;
#[cfg(feature = "net")]
mod networked;
mod population;
mod prototype;
mod recording;
mod replay;
mod save;
mod schedule;
mod subjects;
mod sweep;
mod user_data;
mod view;
mod warning;
mod watchers;
mod wheel;

pub(crate) use actors::Actor;
pub(crate) use agenda::Deferred;
pub(crate) use backlog::{Job, Patience};
pub(crate) use budget::Nesting;
pub use commands::Commands;
pub use driver::Driver;
pub(crate) use engine::Engine;
pub use events::{CuePhase, Event, EventId, EventKind, Interest};
pub use host::{Change, ChangeHooks, CustomCall, Execution, Host, NoHost};
#[cfg(feature = "scenario")]
pub(crate) use recording::Cursor;
pub(crate) use recording::{Call, Deed};
#[cfg(feature = "scenario")]
pub use recording::{Part, Recording};
pub use replay::Checkpoint;
pub use save::CarryOver;
#[cfg(feature = "net")]
pub(crate) use save::{Reader, SavedContext, saved};
pub(crate) use save::{Writer, role_number, saved_targets};
pub(crate) use schedule::{Age, Due, Phase};
pub use subjects::Subject;
pub use view::View;
pub use warning::{Limit, Warning};

use crate::{DecodeError, Error, Key, Library};
use engine::Work;
#[cfg(feature = "net")]
use events::Listener;
pub(crate) use events::Stream;
use recording::{Hooks, Recorder};
use schedule::Schedule;
use watchers::Watchers;

/// Actors and their time. It is plain data: a clone, or a save that is restored, goes on identically.
///
/// It reads like a [`View`]. To change it, [`drive`](Self::drive) it.
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// let mut world = World::new(&library, 7);
/// let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
/// world.drive(&mut NoHost).set_base(dummy, "Health", 400.0)?;
///
/// let (restored, _) = World::restore(&library, &world.save(), &mut NoHost)?;
/// assert_eq!(restored.current(dummy, "Health")?, 400.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct World {
    /// The view's library again, so that the rules can hold definitions while they change the view.
    library: Library,
    view: View,
    schedule: Schedule,
    watchers: Watchers,
    events: Stream,
    work: Work,
    recorder: Recorder,
}

impl World {
    /// An empty world at time zero. The seed decides every actor's dice.
    pub fn new(library: &Library, seed: u64) -> Self {
        Self {
            library: library.clone(),
            view: View::new(library, seed),
            schedule: Schedule::default(),
            watchers: Watchers::default(),
            events: Stream::default(),
            work: Work::default(),
            recorder: Recorder::default(),
        }
    }

    /// Starts making calls, with `host` answering the hooks. It costs nothing, so do it each frame.
    #[inline]
    pub fn drive<'a>(&'a mut self, host: &'a mut dyn Host) -> Driver<'a> {
        Driver::new(self, host)
    }

    /// Chooses which events of all actors are kept from now on; to start with, none are. It never changes a result.
    ///
    /// Up to 256 [faults](Warning) wait to be taken even so, and without [`Interest::WARNINGS`] the first ten are also
    /// printed to the standard error.
    pub fn listen(&mut self, interest: Interest) {
        self.events.listen(interest);
    }

    /// Keeps these events of one actor, one attribute or one actor's attribute, besides what [`listen`](Self::listen)
    /// keeps. It replaces the earlier choice for the same subject, so [`Interest::NONE`] stops it. An event is kept
    /// once, however many choices it matches, and one that matches none is never built.
    pub fn listen_to(&mut self, subject: impl Into<Subject>, interest: Interest) -> Result<(), Error> {
        let subject = subject.into();
        if let Subject::Actor(actor) | Subject::AttributeOf(actor, _) = subject {
            self.actor(actor)?;
        }
        if let Subject::Attribute(attribute) | Subject::AttributeOf(_, attribute) = subject {
            attribute.resolve(&self.library)?;
        }
        self.events.listen_to(subject, interest);
        Ok(())
    }

    /// Gives the events from now on an [`Account`](crate::Account) of the formulas and modifiers behind them. It never
    /// changes a result, but is many times slower, so it is for a debug view.
    pub fn keep_accounts(&mut self, is_on: bool) {
        self.events.keeps_accounts = is_on;
    }

    /// Turns every shortcut off, for tests that compare the results.
    #[doc(hidden)]
    pub fn take_long_way(&mut self) {
        self.work.takes_long_way = true;
    }

    /// Takes the events so far, oldest first. They pile up until they are taken.
    ///
    /// The iterator does not borrow the world, so a loop over it can read and change the world, which is as it is now
    /// and not as it was at the event. Events that the loop causes wait for the next call.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.events.drain()
    }

    /// The world's state as bytes. Events that were not yet taken, and the choice of them, are not part of it.
    pub fn save(&self) -> Vec<u8> {
        save::encode(self)
    }

    /// Loads a saved world. If `library` has been patched since, things carry over by name.
    pub fn restore(
        library: &Library,
        bytes: &[u8],
        host: &mut dyn Host,
    ) -> Result<(Self, CarryOver), DecodeError> {
        save::decode(library, bytes, host)
    }

    /// Nothing is due before this.
    #[cfg(feature = "scenario")]
    pub(crate) fn next_due(&self) -> Option<crate::Micros> {
        self.schedule.earliest()
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn next_event(&self) -> EventId {
        self.events.next_id()
    }

    #[cfg(feature = "net")]
    pub(crate) fn effort(&self) -> u64 {
        self.work.memory.effort
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn event_count(&self) -> u64 {
        self.events.count
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn tap(&mut self, interest: Interest) {
        self.events.tap.interest = interest;
    }

    #[cfg(feature = "scenario")]
    pub(crate) fn drain_tapped(&mut self) -> (impl Iterator<Item = Event>, &Library) {
        (self.events.tap.events.drain(..), &self.library)
    }

    #[inline]
    pub(crate) fn engine<'a>(&'a mut self, host: &'a mut dyn Host) -> Engine<'a> {
        let Self { library, view, schedule, watchers, events, work, recorder } = self;
        Engine { library, view, schedule, watchers, events, work, host: Hooks::new(host, recorder) }
    }
}

impl std::ops::Deref for World {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        &self.view
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World")
            .field("now", &self.now())
            .field("actors", &self.actors().count())
            .finish_non_exhaustive()
    }
}
