//! A world and its host, borrowed for one call. The rules are written against this.

use std::cell::Cell;

use super::actors::Actor;
use super::agenda::Agenda;
use super::backlog::Backlog;
use super::budget::Budget;
use super::events::Stream;
use super::prototype::Prototypes;
use super::recording::Hooks;
use super::schedule::Schedule;
use super::watchers::Watchers;
use super::{Deferred, Job, Nesting, Patience, Phase};
use crate::abilities::{Pending, Stir};
use crate::attributes::{Overwritten, Scratch, Value};
use crate::effects::{Heard, ReactionId};
use crate::formula::{Evaluator, Frame, Memory, Operands, Program, RunOperands};
use crate::library::{Follower, Signal};
use crate::{
    ActorId, AttributeId, Commands, EffectHandle, EventId, EventKind, Interest, Library, Micros,
    ProjectileHandle, Spec, View, Working,
};

/// Bounds can move base, which can move conditions, which can move bounds. Honest content stops after a round or two.
const MOST_ROUNDS: u32 = 64;

/// What is needed during a call and empty after it. It is kept only for its memory.
#[derive(Default)]
pub(crate) struct Work {
    pub memory: Memory,
    pub agenda: Agenda,
    pub budget: Budget,
    pub backlog: Backlog,
    pub commands: Commands,
    pub prototypes: Prototypes,
    pub values: Vec<Value>,
    pub direct: Scratch,
    pub overwritten: Vec<Overwritten>,
    /// On a client, whose values are not all its own work, and in the tests that compare the two ways.
    pub takes_long_way: bool,
    /// The own changes of the executions under way, for their cues.
    pub tally: Vec<(ActorId, AttributeId, f64)>,
    pub flow: Vec<Pending>,
    /// The reactions to what is happening, the innermost last.
    pub heard: Vec<Heard>,
    /// The reactions that are running on the stack.
    pub reacting: Vec<ReactionId>,
    /// Formulas that wait for the event which they decide, each with its cause.
    pub workings: Vec<(Option<EventId>, Working)>,
    /// No advance goes on past this effort, so that no recording can hang whoever plays it.
    pub ceiling: Option<u64>,
    /// How many batches are open.
    pub batches: u32,
    /// The actor being replayed, and the present that the replay runs up to.
    pub replay: Option<(ActorId, Micros)>,
    /// On a client, the only actors that may change, sorted.
    pub simulated: Option<Vec<ActorId>>,
    /// On a client, the host tasks that the game takes on. A replay does not ask again.
    pub taken_tasks: Vec<crate::NodeId>,
    /// Whether the node that is running has asked for something that only the server knows.
    pub node_waits: bool,
}

impl Work {
    #[inline]
    pub fn may_change(&self, actor: ActorId) -> bool {
        (self.replay.is_none() && self.simulated.is_none()) || self.is_chosen(actor)
    }

    #[inline(never)]
    fn is_chosen(&self, actor: ActorId) -> bool {
        self.replay.is_none_or(|(replayed, _)| replayed == actor)
            && self.simulated.as_ref().is_none_or(|simulated| simulated.binary_search(&actor).is_ok())
    }
}

impl Clone for Work {
    fn clone(&self) -> Self {
        let (simulated, taken_tasks) = (self.simulated.clone(), self.taken_tasks.clone());
        let mut work = Self {
            ceiling: self.ceiling,
            takes_long_way: self.takes_long_way,
            simulated,
            taken_tasks,
            ..Self::default()
        };
        work.memory.effort = self.memory.effort;
        work
    }
}

pub(crate) struct Engine<'a> {
    pub library: &'a Library,
    pub view: &'a mut View,
    pub schedule: &'a mut Schedule,
    pub watchers: &'a mut Watchers,
    pub events: &'a mut Stream,
    pub work: &'a mut Work,
    pub host: Hooks<'a>,
}

impl Engine<'_> {
    /// Whether the actor is alive, and not off limits to a replay.
    #[inline]
    pub fn may_change(&self, actor: ActorId) -> bool {
        self.work.may_change(actor) && self.view.contains(actor)
    }

    #[inline(always)]
    pub fn actor_mut(&mut self, actor: ActorId) -> Option<&mut Actor> {
        self.view.actors.get_mut(actor).filter(|_| self.work.may_change(actor))
    }

    /// `kind` is called only if the game listens to `topic`.
    #[inline(always)]
    pub fn emit(
        &mut self,
        topic: Interest,
        actor: ActorId,
        cause: Option<EventId>,
        kind: impl FnOnce() -> EventKind,
    ) -> EventId {
        self.emit_about(topic, actor, None, cause, kind)
    }

    /// For `AttributeChanged` and `Executed`, which a game can listen to by `attribute`.
    #[inline(always)]
    pub fn emit_about(
        &mut self,
        topic: Interest,
        actor: ActorId,
        attribute: Option<AttributeId>,
        cause: Option<EventId>,
        kind: impl FnOnce() -> EventKind,
    ) -> EventId {
        self.work.memory.effort += 1;
        let id = self.events.emit_about(topic, self.view.now(), actor, attribute, cause, kind);
        if self.events.keeps_accounts {
            self.account_for_latest();
        }
        id
    }

    /// Works formulas out, with dice from `source`.
    pub fn evaluate<T>(
        &mut self,
        source: ActorId,
        cause: Option<EventId>,
        formulas: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        if self.events.keeps_accounts {
            self.work.memory.noted = Some(Vec::new());
        }
        let mut evaluator = Evaluator::new(self.view, &mut self.work.memory, Some(&mut self.host));
        let result = formulas(&mut evaluator);
        if let Some(dice) = evaluator.dice.filter(|_| self.work.may_change(source)) {
            self.view.actors.remains_mut(source).into_iter().for_each(|actor| actor.dice = dice);
        }
        if self.events.keeps_accounts {
            self.file_workings(cause);
        }
        self.send_warnings(cause);
        result
    }

    /// A formula's value, if it is finite and needs no evaluator.
    #[inline(always)]
    pub fn glance(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        if self.events.keeps_accounts || self.work.takes_long_way || !self.work.memory.warnings.is_empty() {
            return None;
        }
        match program.constant() {
            Some(constant) => constant.is_finite().then_some(constant),
            None => self.run_quick(program, spec, frame),
        }
    }

    #[inline(never)]
    fn run_quick(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        let quick = program.quick()?;
        let memory = &mut self.work.memory;
        if !memory.changes.is_fresh() {
            return None;
        }
        memory.effort += program.effort();
        let mut operands = Operands {
            library: self.library,
            actors: None,
            spec: Some(spec),
            locals: memory.locals.get(frame.locals..)?,
            stacks: frame.stacks,
            share: frame.share,
            run: None,
        };
        if !program.needs_actors() {
            return quick.value(&operands).filter(|value| value.is_finite());
        }
        let source = self.view.actors.remains(frame.source)?;
        let run = RunOperands { frame, happened_tags: &memory.happened_tags, dice: Cell::new(source.dice) };
        operands.actors = Some([source, self.view.actors.remains(frame.target)?]);
        operands.run = Some(&run);
        let value = quick.value(&operands).filter(|value| value.is_finite())?;
        let dice = run.dice.get();
        if dice != source.dice && self.work.may_change(frame.source) {
            self.view.actors.remains_mut(frame.source)?.dice = dice;
        }
        Some(value)
    }

    /// Like [`Self::evaluate`], but `None` on a client if they read what only the server knows.
    pub fn evaluate_known<T>(
        &mut self,
        source: ActorId,
        cause: Option<EventId>,
        formulas: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> Option<T> {
        self.evaluate(source, cause, |evaluator| evaluator.known(formulas))
    }

    /// Whether nothing waits for a settling, so that a change can be worked out and announced by itself.
    #[inline(always)]
    pub fn may_cut_short(&self) -> bool {
        let work = &*self.work;
        !work.takes_long_way && work.batches == 0 && work.memory.changes.is_empty() && work.agenda.is_idle()
    }

    /// Whether [`Self::signal`] may find more than the actor's own attributes to mark, for a signal that `hears` picks.
    #[inline(always)]
    pub fn is_followed(&self, actor: ActorId, hears: impl Fn(Signal) -> bool) -> bool {
        self.watchers.has_followers(actor, &hears) || self.abilities_follow(actor, hears)
    }

    /// Whether the actor's buffered press, or a number of its charges, may follow a signal that `hears` picks.
    #[inline(always)]
    pub fn abilities_follow(&self, actor: ActorId, hears: impl Fn(Signal) -> bool) -> bool {
        let overview = self.library.overview();
        if !overview.has_buffers && overview.charge_readers.is_empty() {
            return false;
        }
        let abilities = self.view.actors.get(actor).and_then(|state| state.abilities.written());
        abilities.is_some_and(|own| {
            own.buffered.is_some() || overview.charge_readers.iter().any(|(signal, _)| hears(*signal))
        })
    }

    /// Marks whatever follows this thing on this actor.
    pub fn signal(&mut self, actor: ActorId, fired: Signal) {
        let library = self.library;
        let hears = |followed: Signal| match (fired, followed) {
            (Signal::Tag(changed), Signal::Tag(outer)) => library.tag_matches(changed, outer),
            _ => fired == followed,
        };
        if let Signal::Attribute(attribute) = fired {
            library.attribute(attribute).readers.iter().for_each(|reader| self.mark_stale(actor, *reader));
        } else {
            let readers = library.shared().other_readers.iter().filter(|(followed, _)| hears(*followed));
            readers.for_each(|(_, reader)| self.mark_stale(actor, *reader));
        }
        for (_, ability) in library.overview().charge_readers.iter().filter(|(followed, _)| hears(*followed))
        {
            if self.view.actors.get(actor).is_some_and(|state| !state.abilities.grants.is_empty()) {
                self.stir(actor, Stir::Recount(*ability), None);
            }
        }
        self.queue_buffered(actor);
        self.wake_watchers(actor, hears);
    }

    pub(super) fn wake_watchers(&mut self, actor: ActorId, hears: impl Fn(Signal) -> bool) {
        if !self.watchers.has_followers(actor, &hears) {
            return;
        }
        self.work.memory.effort += self.watchers.of(actor).len() as u64 / 4;
        for index in 0..self.watchers.of(actor).len() {
            let watch = self.watchers.of(actor)[index];
            match watch.follower {
                _ if !hears(watch.signal) => {}
                Follower::Modifier(attribute) => self.mark_stale(watch.effect.actor, attribute),
                Follower::Conditions => self.queue_conditions(watch.effect),
            }
        }
    }

    /// Conditions until they are stable, then bounds, then follow-ups, then resumes. In a batch, it only keeps
    /// values readable.
    #[inline]
    pub fn settle(&mut self, cause: Option<EventId>) {
        let Work { memory, agenda, .. } = &*self.work;
        if !(memory.changes.is_empty() && memory.warnings.is_empty() && agenda.is_idle()) {
            self.settle_all(cause);
        }
    }

    fn settle_all(&mut self, cause: Option<EventId>) {
        self.refresh();
        if self.work.batches > 0 {
            return self.send_warnings(cause);
        }
        for round in 1.. {
            while let Some(handle) = self.work.agenda.next_conditions() {
                self.test_conditions(handle, cause);
                self.refresh();
            }
            if round > MOST_ROUNDS {
                self.give_up_on_bounds(cause);
                break;
            }
            if !self.enforce_bounds(cause) {
                break;
            }
        }
        self.work.memory.changes.clear();
        self.send_warnings(cause);
        while let Some(handle) = self.work.agenda.next_switched() {
            self.announce_switch(handle, cause);
        }
        let claim = self.work.agenda.claim();
        for index in claim.clone() {
            if let Some(item) = self.work.agenda.take(index) {
                self.run_deferred(item, cause);
            }
        }
        self.work.agenda.release(claim);
    }

    pub(super) fn run_deferred(&mut self, item: Deferred, cause: Option<EventId>) {
        if self.work.backlog.must_wait(Patience::Link) {
            return self.postpone(Job::Deferred { item, cause });
        }
        let on = |actor: ActorId| Frame { cause, ..Frame::new(actor, actor) };
        match item {
            Deferred::FollowUp { mut spec, frame, expired, .. } => {
                self.nested(Nesting::Answer, spec.effect, &frame, |engine| {
                    engine.follow_up(&mut spec, &frame, expired)
                });
            }
            Deferred::Resume { age, cause } => {
                self.nested(Nesting::Answer, None, &on(age.handle.actor), |engine| {
                    engine.resume(age.handle, cause)
                });
            }
            Deferred::Respond { actor, response } if self.spend(&on(actor)) => {
                self.nested(Nesting::Answer, None, &on(actor), |engine| {
                    engine.respond(actor, response, cause)
                });
            }
            Deferred::Respond { .. } => {}
            Deferred::Stir { actor, stir, cause: own } => self.run_stir(actor, stir, own.or(cause)),
            Deferred::FirstTick { handle } => {
                self.nested(Nesting::Answer, None, &on(handle.actor), |engine| engine.tick(handle, None));
            }
        }
    }

    /// One host call or scheduled item, with a budget of its own, followed by what the hooks asked for.
    #[inline]
    pub fn call<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.work.budget.renew(self.view.work_limit);
        if self.events.keeps_accounts {
            self.work.workings.clear();
        }
        let result = inner(self);
        if !self.work.commands.queue.is_empty() {
            self.run_commands(None);
        }
        result
    }

    /// Runs what is due up to and including `until`. Stops early, and says so, once the effort passes `limit`.
    pub fn advance_to(&mut self, until: Micros, limit: u64) -> bool {
        let until = until.min(self.work.replay.map_or(Micros::END_OF_TIME, |(_, present)| present));
        let limit = self.work.ceiling.map_or(limit, |ceiling| ceiling.min(limit));
        while self.work.memory.effort <= limit {
            let Some(due) = self.schedule.pop_due(until, &self.view.actors) else {
                self.move_clock(until);
                return true;
            };
            self.move_clock(due.at());
            self.work.memory.effort += 1;
            let (actor, serial) = (due.actor, due.serial);
            self.call(|engine| match due.phase() {
                Phase::Tick => drop(engine.beat(&due)),
                Phase::Expiry => engine.expire(EffectHandle { actor, serial }),
                Phase::Cooldown => engine.regain_charge(actor, serial),
                Phase::Task => engine.run_due_task(actor, serial),
                Phase::Projectile => engine.end_projectile(ProjectileHandle { actor, serial }, None),
                Phase::Cue => drop(engine.destroy_loop(actor, serial, None)),
            });
        }
        false
    }
}
