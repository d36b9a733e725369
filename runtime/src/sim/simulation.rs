use super::dry_run::DryRun;
use super::engine::{CallState, Engine};
use crate::eval::Memory;
use crate::events::Stream;
use crate::write::{Agenda, Kernels, Schedule, Watchers, WorldMut};
use crate::{Commands, Host, Library, View};

/// All that a world is, apart from its recording.
pub(crate) struct Simulation {
    /// The view's library again, so that the rules can hold definitions while they change the view.
    pub library: Library,
    pub view: View,
    pub schedule: Schedule,
    pub events: Stream,
    watchers: Watchers,
    /// Kernels keep no accounts, and a test may have turned them off.
    pub(super) has_kernels: bool,
    pub(super) dry_run: DryRun,
    /// The rest is needed during a call and empty after it, and is kept for its memory.
    agenda: Agenda,
    memory: Memory,
    kernels: Kernels,
    commands: Commands,
    call: CallState,
}

impl Simulation {
    pub fn new(library: &Library, seed: u64) -> Self {
        Self::of_view(View::new(library, seed))
    }

    fn of_view(view: View) -> Self {
        Self {
            library: view.library().clone(),
            view,
            schedule: Schedule::default(),
            events: Stream::default(),
            watchers: Watchers::default(),
            has_kernels: true,
            dry_run: DryRun::default(),
            agenda: Agenda::default(),
            memory: Memory::default(),
            kernels: Kernels::default(),
            commands: Commands::default(),
            call: CallState::default(),
        }
    }

    /// An empty world for other content, which takes over this one's listeners and settings.
    pub fn successor(&mut self, library: &Library) -> Self {
        let mut next = Self::new(library, self.view.seed);
        next.take_settings(self);
        next.events = std::mem::take(&mut self.events);
        next.view.authority = self.view.authority.clone();
        next.view.actors.set_never_sweeps(self.view.actors.never_sweeps());
        next
    }

    fn take_settings(&mut self, other: &Self) {
        self.memory.fuel = other.memory.fuel + other.call.budget.fuel();
        self.memory.skips_kernels = other.memory.skips_kernels;
        self.has_kernels = other.has_kernels;
        self.call.fuel_ceiling = other.call.fuel_ceiling;
    }

    #[inline]
    pub fn engine<'a>(&'a mut self, host: &'a mut dyn Host) -> Engine<'a> {
        let Self {
            library,
            view,
            schedule,
            events,
            watchers,
            agenda,
            memory,
            kernels,
            commands,
            call,
            has_kernels,
            dry_run: _,
        } = self;
        let has_change_hooks = host.change_hooks().is_some();
        let has_kernels = *has_kernels;
        let world = WorldMut {
            has_kernels,
            library,
            view,
            schedule,
            watchers,
            agenda,
            events,
            memory,
            kernels,
            commands,
            host,
            has_change_hooks,
        };
        Engine { library, world, call }
    }

    #[inline]
    pub fn is_in_batch(&self) -> bool {
        self.agenda.is_in_batch()
    }

    /// For a game's batch, which spans several calls.
    pub fn open_batch(&mut self) {
        self.agenda.open_batch();
    }

    pub fn close_batch(&mut self) {
        self.agenda.close_batch();
    }

    pub fn turn_kernels_off(&mut self) {
        self.memory.skips_kernels = true;
        self.has_kernels = false;
    }

    pub fn keep_accounts(&mut self, is_on: bool) {
        self.events.keep_accounts(is_on);
        self.has_kernels = !is_on && !self.memory.skips_kernels;
    }

    /// Grows with all the work done, so that content can be stopped before it freezes an editor or a client.
    #[cfg(feature = "net")]
    pub fn fuel(&self) -> u64 {
        self.memory.fuel + self.events.sent() + self.call.budget.fuel()
    }

    #[cfg(feature = "scenario")]
    pub fn burn_fuel(&mut self, fuel: u64) {
        self.memory.fuel += fuel;
    }

    /// No advance goes on past this much fuel, so that no recording can hang whoever plays it.
    #[cfg(feature = "scenario")]
    pub fn set_fuel_ceiling(&mut self, ceiling: Option<u64>) {
        self.call.fuel_ceiling = ceiling;
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        let mut copy = Self::of_view(self.view.clone());
        copy.schedule = self.schedule.clone();
        copy.events = self.events.clone();
        copy.watchers = self.watchers.clone();
        copy.take_settings(self);
        copy
    }
}
