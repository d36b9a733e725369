//! The object that the re-entrant rules share, and the loops that start them.

use super::abilities::Pending;
use super::backlog::{Backlog, Job, Patience};
use super::budget::{Budget, Exceeded, Nesting};
use super::effects::Reactor;
use super::prototype::Prototypes;
use super::turns::Advancing;
use crate::write::{Deferred, Due, Phase, WorldMut, looping_cues, recharges, settling, sweep};
use crate::{
    ActorId, EffectHandle, EffectId, EventId, Library, Micros, ProjectileHandle, TaskHandle, Warning,
};
use std::collections::VecDeque;

/// What the rules keep while they are inside one another.
#[derive(Default)]
pub(super) struct CallState {
    pub budget: Budget,
    pub backlog: Backlog,
    pub reactions: Reactor,

    /// What the flows under way still have to do, the next last.
    pub flow: Vec<Pending>,
    /// On a client, whether the node that is running has asked for something that only the server knows.
    pub needs_server: bool,
    pub fuel_ceiling: Option<u64>,
    pub prototypes: Prototypes,
    pub advancing: Vec<Advancing>,
    /// How many actors its steps have spawned.
    pub spawns: u32,
    /// Those that go when it is done, each with the cause.
    pub leaving: VecDeque<(ActorId, Option<EventId>)>,
}

/// Runs content. Applying, executing, reacting, activating, running a graph and settling can each lead to any of the
/// others, so they are methods of one object. All else is a function of the [`WorldMut`].
pub(crate) struct Engine<'a> {
    pub library: &'a Library,
    pub world: WorldMut<'a>,
    pub(super) call: &'a mut CallState,
}

impl Engine<'_> {
    /// One host call or scheduled item, with a budget of its own, followed by what the hooks asked for.
    #[inline]
    pub fn call<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.call.budget.renew(self.world.view.work_limit);
        self.call.spawns = 0;
        if let Some(accounts) = self.world.events.accounts() {
            accounts.clear();
        }
        let result = inner(self);
        if !self.world.commands.is_empty() || !self.call.leaving.is_empty() {
            self.finish_call();
        }
        result
    }

    #[inline(never)]
    fn finish_call(&mut self) {
        self.run_commands(None);
        while let Some((actor, cause)) = self.call.leaving.pop_front() {
            self.despawn(actor, cause);
            self.run_commands(None);
        }
    }

    /// Runs what is due up to and including `until`. Stops early, and says so, once the fuel passes `limit`.
    pub fn advance_to(&mut self, until: Micros, limit: u64) -> bool {
        let until = until.min(self.world.view.authority.latest_time());
        let limit = self.call.fuel_ceiling.map_or(limit, |ceiling| ceiling.min(limit));
        while limit == u64::MAX
            || self.world.memory.fuel + self.world.events.sent() + self.call.budget.fuel() <= limit
        {
            let Some(due) = self.world.schedule.pop_due(until, &self.world.view.actors) else {
                sweep::move_clock(&mut self.world, until);
                return true;
            };
            sweep::move_clock(&mut self.world, due.at());
            self.world.memory.fuel += 1;
            self.call(|engine| engine.run_due(&due));
        }
        false
    }

    #[inline]
    fn run_due(&mut self, due: &Due) {
        let Due { actor, serial, .. } = *due;
        match due.phase() {
            Phase::Tick => self.run_due_tick(due),
            Phase::Expiry => self.expire(EffectHandle { actor, serial }),
            Phase::Cooldown => {
                let event = recharges::finish(&mut self.world, actor, serial);
                self.settle(event);
            }
            Phase::Task => {
                // The serial is that of a montage or of a task.
                self.run_marks(actor, serial);
                self.run_due_task(TaskHandle { actor, serial });
            }
            Phase::Projectile => self.end_projectile(ProjectileHandle { actor, serial }),
            Phase::Lifetime => self.despawn(actor, None),
            Phase::Cue => looping_cues::destroy(&mut self.world, actor, serial, None),
        }
    }

    /// Conditions until they are stable, then bounds, then what was deferred. In a batch, it only keeps values readable.
    #[inline]
    pub fn settle(&mut self, cause: Option<EventId>) {
        let WorldMut { memory, agenda, .. } = &self.world;
        if !(memory.dirty.is_empty() && memory.warnings.is_empty() && agenda.is_idle()) {
            self.settle_all(cause);
        }
    }

    #[inline(never)]
    fn settle_all(&mut self, cause: Option<EventId>) {
        if !settling::stabilise(&mut self.world, cause) {
            return;
        }
        let claim = self.world.agenda.claim();
        for index in claim.clone() {
            if let Some(item) = self.world.agenda.take(index) {
                self.run_deferred(item, cause);
            }
        }
        self.world.agenda.release(claim);
    }

    /// Nothing reacts to what `changes` does until the caller settles.
    #[inline]
    pub fn in_batch<T>(&mut self, changes: impl FnOnce(&mut Self) -> T) -> T {
        self.world.agenda.open_batch();
        let result = changes(self);
        self.world.agenda.close_batch();
        result
    }

    pub(super) fn run_deferred(&mut self, item: Deferred, cause: Option<EventId>) {
        if self.must_wait(Patience::Link) {
            return self.postpone(Job::Deferred { item, cause });
        }
        match item {
            Deferred::FollowUp { mut spec, frame, expired, .. } => {
                self.nested(Nesting::Answer, spec.effect, frame.target, frame.cause, |engine| {
                    if let Some(definition) = engine.library.effect(spec.effect) {
                        engine.run_steps(definition.follow_up(expired), &mut spec, &frame, 0.0);
                    }
                });
            }
            Deferred::StacksLost { mut spec, frame, lost } => {
                self.nested(Nesting::Answer, spec.effect, frame.target, frame.cause, |engine| {
                    if let Some(definition) = engine.library.effect(spec.effect) {
                        engine.run_steps(&definition.on_stacks_lost, &mut spec, &frame, lost.into());
                    }
                });
            }
            Deferred::Resume { age, cause: own } => {
                self.answer(age.handle.actor, cause, |engine| {
                    engine.resume(age.handle, own);
                    engine.run_overdue(age.handle, own);
                });
            }
            Deferred::Respond { actor, response } => {
                if self.spend(actor, cause) {
                    self.answer(actor, cause, |engine| engine.respond(actor, response, cause));
                }
            }
            Deferred::FirstTick { handle } => {
                _ = self.answer(handle.actor, cause, |engine| engine.tick(handle, 1.0, None))
            }
            Deferred::WakeUp { actor, wake_up, cause: own } => self.wake_up(actor, wake_up, own.or(cause)),
        }
    }

    /// Pays for one unit of work on an actor, or says that there is none left.
    #[inline]
    pub(super) fn spend(&mut self, actor: ActorId, cause: Option<EventId>) -> bool {
        let is_paid = self.call.budget.spend(actor);
        if !is_paid {
            self.stop_chain(Exceeded::Work, EffectId::NONE, actor, cause);
        }
        is_paid
    }

    /// Goes one level deeper until [`Self::ascend`]. Says false if that is too deep, or the work has run out.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        nesting: Nesting,
        effect: EffectId,
        actor: ActorId,
        cause: Option<EventId>,
    ) -> bool {
        let entered = self.call.budget.enter(nesting, effect, actor);
        if let Err(exceeded) = entered {
            self.stop_chain(exceeded, effect, actor, cause);
        }
        entered.is_ok()
    }

    #[inline(always)]
    pub(super) fn ascend(&mut self) {
        self.call.budget.leave();
        if self.call.backlog.is_unwinding() {
            self.run_backlog_if_shallow();
        }
    }

    /// Runs `inner` one level deeper, if it may.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        nesting: Nesting,
        effect: EffectId,
        actor: ActorId,
        cause: Option<EventId>,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if !self.descend(nesting, effect, actor, cause) {
            return None;
        }
        let result = inner(self);
        self.ascend();
        Some(result)
    }

    /// The same for a level that is no effect's or ability's.
    #[inline]
    pub(super) fn answer<T>(
        &mut self,
        actor: ActorId,
        cause: Option<EventId>,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.nested(Nesting::Answer, EffectId::NONE, actor, cause, inner)
    }

    /// Reports the call's first runaway. `next` is the effect that was about to begin.
    #[cold]
    pub(super) fn stop_chain(
        &mut self,
        exceeded: Exceeded,
        next: EffectId,
        actor: ActorId,
        cause: Option<EventId>,
    ) {
        if let Some(chain) = self.call.budget.chain_to_report(next) {
            self.world.warn(
                actor,
                cause,
                Warning::ChainStopped { chain, too_deep: exceeded == Exceeded::Depth },
            );
        }
    }
}
