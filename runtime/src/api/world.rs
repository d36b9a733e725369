use std::sync::Arc;

use crate::persist::recording::{Outlet, Recorder};
use crate::persist::save;
use crate::sim::{Engine, Simulation};
use crate::{
    ActorId, CarryOver, DecodeError, Driver, Error, Event, Host, Interest, Key, Library, Subject, View,
};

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
    pub(crate) simulation: Simulation,
    pub(super) recorder: Recorder,
}

impl World {
    /// An empty world at time zero. The seed decides every actor's dice.
    pub fn new(library: &Library, seed: u64) -> Self {
        Self::of(Simulation::new(library, seed))
    }

    pub(crate) fn of(simulation: Simulation) -> Self {
        Self { simulation, recorder: Recorder::default() }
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
        self.simulation.events.listen(interest);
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
            attribute.resolve(self.library())?;
        }
        self.simulation.events.edit_subjects(|subjects| subjects.set(subject, interest));
        Ok(())
    }

    /// Takes over the choices of `listen_to` from a world of the same library, but for actors that are not here.
    #[doc(hidden)]
    pub fn take_subjects_from(&mut self, other: &mut Self) {
        other.simulation.events.edit_subjects(|theirs| {
            theirs.retain_actors(|actor| self.contains(actor));
            self.simulation.events.edit_subjects(|own| *own = std::mem::take(theirs));
        });
    }

    /// Gives the events from now on an [`Account`](crate::Account) of the formulas and modifiers behind them. It never
    /// changes a result, but is many times slower, so it is for a debug view.
    pub fn keep_accounts(&mut self, is_on: bool) {
        self.simulation.keep_accounts(is_on);
    }

    /// Keeps a number of the game's own on an actor, such as its entity's id. It is saved with the world. The rules
    /// never read it, a replay does not roll it back, and a server does not send it.
    pub fn set_user_data(&mut self, actor: ActorId, number: u64) -> Result<(), Error> {
        self.actor(actor)?;
        self.simulation.view.user_data.set(actor, number);
        Ok(())
    }

    /// Turns the fast kernels off, for tests that compare the results.
    #[doc(hidden)]
    pub fn use_general_path(&mut self) {
        self.simulation.turn_kernels_off();
    }

    /// Takes the events so far, oldest first. They pile up until they are taken.
    ///
    /// The iterator does not borrow the world, so a loop over it can read and change the world, which is as it is now
    /// and not as it was at the event. Events that the loop causes wait for the next call.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.simulation.events.drain()
    }

    /// Adds the events so far to a list. An empty list gets them without a copy.
    #[doc(hidden)]
    pub fn drain_events_into(&mut self, list: &mut Vec<Event>) {
        self.simulation.events.drain_into(list);
    }

    /// The world's state as bytes. Events that were not yet taken, and the choice of them, are not part of it.
    pub fn save(&self) -> Vec<u8> {
        save::encode(&self.simulation)
    }

    /// Loads a saved world. If `library` has been patched since, things carry over by name.
    pub fn restore(
        library: &Library,
        bytes: &[u8],
        host: &mut dyn Host,
    ) -> Result<(Self, CarryOver), DecodeError> {
        let (simulation, report) = save::decode(library, bytes, host)?;
        Ok((Self::of(simulation), report))
    }

    /// From now on, keeps every call, every answer of the host and every swap of the library, with the library and
    /// the world as they stand. It never changes a result. A clone of the world does not record.
    pub fn start_recording(&mut self) {
        self.recorder.start(&self.simulation, Outlet::Game);
    }

    /// Takes what was recorded since the last time, to be appended to a file. It piles up until it is taken.
    pub fn drain_recording(&mut self) -> Vec<u8> {
        self.recorder.drain(&self.simulation, Outlet::Game).unwrap_or_default()
    }

    /// Ends the recording, and gives what was not yet taken.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        self.recorder.stop(&self.simulation)
    }

    /// Begins the live link's recording, which leaves the game's own alone. It ends when the lease is dropped.
    #[doc(hidden)]
    pub fn start_streaming(&mut self) -> Arc<()> {
        let lease = Arc::new(());
        self.recorder.start_streaming(&self.simulation, Arc::downgrade(&lease));
        lease
    }

    /// `None` unless it was started on this very world.
    #[doc(hidden)]
    pub fn drain_stream(&mut self) -> Option<Vec<u8>> {
        self.recorder.drain(&self.simulation, Outlet::Editor)
    }

    /// Runs the rules, with the host's answers recorded if the world is recording.
    #[inline]
    pub(crate) fn with_engine<T>(
        &mut self,
        host: &mut dyn Host,
        run: impl FnOnce(&mut Engine<'_>) -> T,
    ) -> T {
        self.recorder.with_host(host, |host| run(&mut self.simulation.engine(host)))
    }
}

impl std::ops::Deref for World {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        &self.simulation.view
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
