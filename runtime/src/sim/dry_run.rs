//! Play that is undone afterwards.
//!
//! Each actor is copied before it first changes. The real schedule and events are put aside, and stand-ins take what
//! the run adds. The watchers are an index, so they are mended from the actors that were touched.

use super::simulation::Simulation;
use crate::events::Stream;
use crate::state::{ArenaMark, Journal, Rng};
use crate::write::clocks;
use crate::write::{Schedule, index};
use crate::{Micros, NoHost};

/// What a dry run rolls with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DryRunDice {
    /// Those that real play would roll next, so the run foretells it exactly.
    Real,
    /// Others, which differ for each number and tell nothing of the real ones.
    Other(u64),
}

/// Between runs, the stand-ins, which keep their memory. During one, what they stand in for.
#[derive(Default)]
pub(super) struct DryRun {
    schedule: Schedule,
    events: Stream,
    journal: Option<Box<Journal>>,
    /// Whether a run is on whose schedule has only what the run has added.
    lacks_dates: bool,
}

/// What to go back to.
pub(crate) struct DryRunStart {
    arena: ArenaMark,
    now: Micros,
    work_limit: u32,
    has_kernels: bool,
}

impl Simulation {
    pub fn begin_dry_run(&mut self, dice: DryRunDice) -> DryRunStart {
        let journal = self.dry_run.journal.take().unwrap_or_else(|| Box::new(Journal::keeping_originals()));
        let start = DryRunStart {
            arena: self.view.actors.begin_dry_run(journal),
            now: self.view.now,
            work_limit: self.view.work_limit,
            has_kernels: self.has_kernels,
        };
        if let DryRunDice::Other(number) = dice {
            self.view.dice_salt = Rng::new(!self.view.seed, number).0 | 1;
            // Kernels roll the stored streams as they are.
            self.has_kernels = false;
        }
        self.dry_run.events.stand_in_for(&self.events);
        self.dry_run.lacks_dates = true;
        self.swap_with_stand_ins();
        start
    }

    /// Before time passes, since that concerns every actor with a timer.
    #[inline]
    pub fn complete_dry_schedule(&mut self) {
        if self.dry_run.lacks_dates {
            self.copy_real_schedule();
        }
    }

    #[cold]
    fn copy_real_schedule(&mut self) {
        self.dry_run.lacks_dates = false;
        self.schedule = self.dry_run.schedule.clone();
        let mut host = NoHost;
        let world = &mut self.engine(&mut host).world;
        for place in 0..world.view.actors.touched().len() {
            let actor = world.view.actors.touched()[place];
            index::schedule_effects(world, actor);
            index::enter_abilities(world, actor);
            clocks::reschedule_effects(world, actor, |_| true);
        }
    }

    pub fn end_dry_run(&mut self, start: DryRunStart) {
        let mut host = NoHost;
        let world = &mut self.engine(&mut host).world;
        for place in 0..world.view.actors.touched().len() {
            index::leave(world, world.view.actors.touched()[place]);
        }
        let mut journal = world.view.actors.end_dry_run(start.arena);
        if let Some(journal) = &mut journal {
            for actor in journal.touched() {
                index::watch_everything(world, *actor);
            }
            journal.clear();
        }
        self.swap_with_stand_ins();
        if std::mem::take(&mut self.dry_run.lacks_dates) {
            self.dry_run.schedule.clear();
        } else {
            self.dry_run.schedule = Schedule::default();
        }
        self.dry_run.journal = journal;
        self.view.now = start.now;
        self.view.work_limit = start.work_limit;
        self.view.dice_salt = 0;
        self.has_kernels = start.has_kernels;
    }

    fn swap_with_stand_ins(&mut self) {
        std::mem::swap(&mut self.schedule, &mut self.dry_run.schedule);
        std::mem::swap(&mut self.events, &mut self.dry_run.events);
    }
}
