//! The nodes that wait: how they start, are woken and stop.

use crate::state::is_far_behind;
use crate::state::{Stopwatch, date_of};
use crate::write::index;
use gasworks_schemas::check::SHORTEST_PERIOD;

use super::flow::NodeRun;
use crate::library::{FIRST_EXIT, InputPin, LoopPins, TaskOp};
use crate::sim::engine::Engine;
use crate::state::{Granted, Stage, Task, Wait};
use crate::write::{Due, Phase};
use crate::{AbilityHandle, ActorId, EventId, EventKind, Interest, Micros, MontageEnd, PinValue, TaskHandle};

/// On one actor. Waits that breed would otherwise fill the memory.
const MAX_TASKS: usize = 4096;

impl<'a> Engine<'a> {
    /// Without a `cause`, the task's start is the cause.
    pub(super) fn task_node(&self, handle: TaskHandle, cause: Option<EventId>) -> Option<NodeRun<'a>> {
        let task = self.world.view.task_state(handle)?;
        self.node_of(
            AbilityHandle { actor: handle.actor, serial: task.instance },
            task.node,
            cause.or(Some(task.cause)),
        )
    }

    /// A task whose formula fails, or that has no actor or tag to wait for, does not start.
    #[inline(never)]
    pub(super) fn start_task(&mut self, at: &NodeRun<'a>, task: &TaskOp) {
        let Some(abilities) = self.world.view.abilities_of(at.handle.actor) else { return };
        let Some(instance) =
            abilities.instances.get(at.handle.serial).filter(|instance| instance.stage == Stage::Running)
        else {
            return;
        };
        let is_pressed = |grant: &Granted| grant.slot == instance.slot && grant.pressed_at.is_some();
        match *task {
            TaskOp::Delay { seconds } => match self.number_in(at, seconds).map(Micros::from_seconds) {
                None => {}
                Some(Micros::ZERO) => self.leave(at, FIRST_EXIT),
                time => _ = self.add_task(at, None, time, Wait::Plain),
            },
            TaskOp::RepeatEvery { seconds, times, at_once, pins } => {
                self.start_repeating(at, seconds, times, at_once, pins)
            }
            TaskOp::Montage(ref montage) => self.play_montage(at, montage),
            TaskOp::Targeting(ref targeting) => self.start_targeting(at, targeting),
            TaskOp::Release { if_already_up: true, held } if !abilities.grants.iter().any(is_pressed) => {
                self.put(at, held, || PinValue::Number(0.0));
                self.leave(at, FIRST_EXIT);
            }
            TaskOp::Release { .. } | TaskOp::Press { .. } | TaskOp::Confirm { .. } => {
                _ = self.add_task(at, None, None, Wait::Plain)
            }
            TaskOp::Listen { targets, ref until, .. } => self.start_listening(at, targets, until),
            TaskOp::Until(ref condition) => self.start_until(at, condition),
            TaskOp::Host(ref host_task) => self.start_host_task(at, host_task),
        }
    }

    /// `on` is the actor that it listens to.
    pub(super) fn add_task(
        &mut self,
        at: &NodeRun<'_>,
        on: Option<ActorId>,
        time: Option<Micros>,
        wait: Wait,
    ) -> Option<TaskHandle> {
        let NodeRun { handle, id: node, .. } = *at;
        let actor = handle.actor;
        let world = &mut self.world;
        let since = world.view.now();
        let stopwatch = Stopwatch::start(world.view, actor, at.ability.clock);
        let is_local = world.view.is_local(node.ability) || self.call.needs_server;
        let abilities = world.view.abilities_mut(actor)?;
        if abilities.tasks.len() >= MAX_TASKS {
            self.give_up(at);
            return None;
        }
        world.memory.fuel += abilities.tasks.len() as u64 / 16;
        let serial = abilities.serial(is_local);
        let due = time.map(|time| since + time);
        abilities.tasks.push(Task {
            serial,
            stopwatch,
            instance: handle.serial,
            node: node.index,
            since,
            cause: world.events.next_id(),
            due,
            on,
            wait,
        });
        let task = TaskHandle { actor, serial };
        world.emit(Interest::GRAPHS, actor, at.cause, || EventKind::TaskStarted { handle, task, node });
        if let Some(due) = due.and_then(|due| date_of(stopwatch.as_ref(), due, &world.view.actors)) {
            world.schedule.push(Due::new(Phase::Task, since, due, actor, serial), &world.view.actors);
        }
        if let Some(on) = on {
            world.watchers.listen(on, task, true);
        }
        Some(task)
    }

    /// Takes a task away, by no exit. Its montage stops too if `stops_montage`, or if its node says so.
    pub(super) fn drop_task(&mut self, handle: TaskHandle, stops_montage: bool, cause: Option<EventId>) {
        let actor = handle.actor;
        let world = &mut self.world;
        let Some(abilities) = world.view.abilities_mut(actor) else { return };
        let Some(task) = abilities.tasks.remove(handle.serial) else { return };
        let playing = abilities
            .montages
            .iter()
            .find(|playing| playing.task == handle.serial)
            .map(|playing| playing.serial);
        if let Some(on) = task.on.and_then(|on| world.view.if_known(on)) {
            world.watchers.listen(on, handle, false);
        }
        if matches!(task.wait, Wait::Until) {
            index::await_changes(world.watchers, world.view, actor, &task, false);
        }
        world.emit(Interest::GRAPHS, actor, cause, || EventKind::TaskEnded { task: handle });
        if matches!(task.wait, Wait::Host) && !world.view.is_replaying() {
            world.host.stop_task(world.view, handle);
        }
        let Some(playing) = playing else { return };
        let at = self.node_of(AbilityHandle { actor, serial: task.instance }, task.node, cause);
        if stops_montage
            || at.and_then(|at| at.node.op.montage()).is_none_or(|montage| montage.stop_when_ended)
        {
            self.stop_montage(actor, playing, MontageEnd::Cancelled, cause);
        }
    }

    #[inline(never)]
    pub(super) fn stop_tasks_of(&mut self, at: &NodeRun<'_>) {
        let actor = at.handle.actor;
        let Some(abilities) = self.world.view.abilities_of(actor) else { return };
        for serial in
            abilities.tasks.serials(|task| task.instance == at.handle.serial && task.node == at.id.index)
        {
            self.drop_task(TaskHandle { actor, serial }, true, at.cause);
        }
    }

    /// Runs what `leave` sets off from a task's node. With `is_last`, the task goes first.
    #[inline]
    pub(super) fn wake(
        &mut self,
        task: TaskHandle,
        is_last: bool,
        cause: Option<EventId>,
        mut leave: impl FnMut(&mut Self, &NodeRun<'a>),
    ) {
        if let Some(at) = self.task_node(task, cause) {
            self.wake_at(&at, Stage::Running, is_last.then_some(task), &mut leave);
        }
    }

    pub(super) fn wake_at(
        &mut self,
        at: &NodeRun<'a>,
        stage: Stage,
        finished: Option<TaskHandle>,
        leave: &mut dyn FnMut(&mut Self, &NodeRun<'a>),
    ) {
        self.run_flow(at, stage, |engine, at| {
            if let Some(task) = finished {
                engine.drop_task(task, false, at.cause);
            }
            leave(engine, at);
        });
    }

    /// A task whose time the schedule found due.
    pub(crate) fn run_due_task(&mut self, task: TaskHandle) {
        match self.world.view.task_state(task).map(|task| &task.wait) {
            None => {}
            Some(Wait::Repeat { .. }) => self.wake(task, false, None, |engine, at| engine.repeat(at, task)),
            Some(Wait::StandIn(values)) => {
                let values = values.clone();
                self.wake(task, true, None, |engine, at| engine.leave_stand_in(at, &values));
            }
            Some(_) => self.wake(task, true, None, |engine, at| engine.leave(at, FIRST_EXIT)),
        }
    }

    fn start_repeating(
        &mut self,
        at: &NodeRun<'_>,
        seconds: InputPin,
        times: InputPin,
        at_once: bool,
        pins: LoopPins,
    ) {
        let Some(period) = self.number_in(at, seconds).map(|seconds| seconds.max(SHORTEST_PERIOD)) else {
            return;
        };
        let Some(times) = self.optional_in(at, times, None) else { return };
        let times = times.map(|times| times as u32);
        if times == Some(0) {
            return self.leave(at, pins.done);
        }
        let first = (!at_once).then_some(Micros::from_seconds(period));
        if let Some(task) = self.add_task(at, None, first, Wait::Repeat { period, done: 0, times })
            && at_once
        {
            self.repeat(at, task);
        }
    }

    fn repeat(&mut self, at: &NodeRun<'_>, handle: TaskHandle) {
        let Some(&TaskOp::RepeatEvery { at_once, pins, .. }) = at.node.op.task() else { return };
        let view = &*self.world.view;
        let now = view.time_on(view.task_state(handle).and_then(|task| task.stopwatch.as_ref()));
        let Some(task) = self.world.view.task_mut(handle) else { return };
        let Wait::Repeat { period, done, times } = &mut task.wait else { return };
        if let Some(due) = task.due.filter(|due| is_far_behind(*due, now, Micros::from_seconds(*period))) {
            task.since = task.since + (now - due);
        }
        let index = *done as f64;
        *done += 1;
        // Each time is rounded on its own, so rounding never adds up.
        task.due = Some(task.since + Micros::from_seconds((*done + u64::from(!at_once)) as f64 * *period));
        if times.is_some_and(|times| *done >= u64::from(times)) {
            self.drop_task(handle, false, at.cause);
            self.leave(at, pins.done);
        }
        self.world.schedule.enter(Phase::Task, handle.actor, handle.serial, &self.world.view.actors);
        self.put(at, pins.index, || PinValue::Number(index));
        self.leave(at, FIRST_EXIT);
    }
}
