//! The nodes that wait: how they start, are woken and stop.

use gasworks_schemas::assets::{Confirmation, Node};
use gasworks_schemas::check::SHORTEST_PERIOD;
use gasworks_schemas::graph::PinKind;

use super::flow::At;
use super::state::{Stage, Task, Wait};
use crate::library::NodeDef;
use crate::world::{Engine, Phase};
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, Host, Interest, Micros, MontageEnd, PinValue, TaskHandle,
};

/// On one actor. Waits that breed would otherwise fill the memory.
const MOST_TASKS: usize = 4096;

/// A host task that an ability is starting.
#[derive(Clone, Copy)]
pub struct HostTaskCall<'a> {
    task: TaskHandle,
    node: &'a NodeDef,
    inputs: &'a [PinValue],
}

impl<'a> HostTaskCall<'a> {
    /// What to give to [`Driver::finish_task`](crate::Driver::finish_task). Its actor is the ability's owner.
    pub fn task(&self) -> TaskHandle {
        self.task
    }

    /// Its name, as the project spells it.
    pub fn name(&self) -> &'a str {
        self.node.host_task.as_ref().map_or("", |task| &task.name)
    }

    /// One of the inputs that the project declares for it.
    pub fn input(&self, name: &str) -> Option<&'a PinValue> {
        let names = self.node.inputs.iter().map(|input| &input.name);
        self.inputs.get(gasworks_schemas::names::place_of(name, names)?)
    }
}

impl<'a> Engine<'a> {
    pub(super) fn task(&self, task: TaskHandle) -> Option<&Task> {
        self.abilities(task.actor)?.tasks.get(task.serial)
    }

    pub(super) fn task_mut(&mut self, task: TaskHandle) -> Option<&mut Task> {
        self.abilities_mut(task.actor)?.tasks.get_mut(task.serial)
    }

    pub(super) fn at_task(&self, handle: TaskHandle, cause: Option<EventId>) -> Option<At<'a>> {
        let task = self.task(handle)?;
        self.at(
            AbilityHandle { actor: handle.actor, serial: task.instance },
            task.node,
            cause.or(Some(task.cause)),
        )
    }

    /// A task whose formula fails, or that has no actor or tag to wait for, does not start.
    pub(super) fn start_task(&mut self, at: At<'a>, written: &Node) -> Option<()> {
        let stage = self.instance(at.handle)?.stage;
        if stage != Stage::Running {
            return None;
        }
        match written {
            Node::WaitDelay { .. } => match Micros::from_seconds(self.number_in(at, "seconds")?) {
                Micros::ZERO => self.leave(at, "done"),
                time => drop(self.add_task(at, None, Some(time), Wait::Plain)),
            },
            Node::RepeatEvery { at_once, .. } => self.start_beat(at, *at_once)?,
            Node::PlayMontage { section, .. } => self.play_montage(at, section)?,
            Node::WaitTargetData { confirm, .. } => {
                let wait = self.aim_of(at)?;
                if *confirm == Confirmation::Instant {
                    self.find_targets(at, &wait, None);
                } else {
                    self.add_task(at, None, None, wait);
                }
            }
            Node::WaitInputRelease { if_already_up: true, .. } if !self.is_pressed(at.handle) => {
                self.put(at, "held", || PinValue::Number(0.0));
                self.leave(at, "released");
            }
            Node::WaitInputRelease { .. } | Node::WaitInputPress { .. } | Node::WaitConfirm { .. } => {
                self.add_task(at, None, None, Wait::Plain);
            }
            Node::HostTask { .. } => self.start_host_task(at)?,
            _ => self.start_listening(at, written)?,
        }
        Some(())
    }

    pub(super) fn add_task(
        &mut self,
        at: At<'_>,
        on: Option<ActorId>,
        time: Option<Micros>,
        wait: Wait,
    ) -> Option<TaskHandle> {
        let (actor, since, handle, node) = (at.handle.actor, self.view.now(), at.handle, at.id);
        let is_local = self.is_local(node.ability) || self.work.node_waits;
        let abilities = self.abilities_mut(actor)?;
        if abilities.tasks.len() >= MOST_TASKS {
            self.give_up(at);
            return None;
        }
        let task = TaskHandle { actor, serial: abilities.serial(is_local) };
        self.work.memory.effort += self.abilities(actor)?.tasks.len() as u64 / 16;
        let cause =
            self.emit(Interest::GRAPHS, actor, at.cause, || EventKind::TaskStarted { handle, task, node });
        let (serial, due) = (task.serial, time.map(|time| since + time));
        self.abilities_mut(actor)?.tasks.push(Task {
            serial,
            instance: handle.serial,
            node: node.index,
            since,
            cause,
            due,
            on,
            wait,
        });
        self.schedule.enter(Phase::Task, actor, serial, &self.view.actors);
        on.into_iter().for_each(|on| self.watchers.listen(on, task, true));
        Some(task)
    }

    /// Takes a task away, by no exit. Its montage stops too if `stops_montage`, or if its node says so.
    pub(super) fn drop_task(
        &mut self,
        handle: TaskHandle,
        stops_montage: bool,
        cause: Option<EventId>,
    ) -> Option<Task> {
        let (actor, at) = (handle.actor, self.at_task(handle, cause));
        let task = self.abilities_mut(actor)?.tasks.remove(handle.serial)?;
        task.on
            .filter(|on| self.view.actors.remains(*on).is_some())
            .into_iter()
            .for_each(|on| self.watchers.listen(on, handle, false));
        self.emit(Interest::GRAPHS, actor, cause, || EventKind::TaskEnded { task: handle });
        if matches!(task.wait, Wait::Host) && !self.view.is_replaying {
            self.host.stop_task(self.view, handle);
        }
        let lets_it_play = matches!(
            at.and_then(|at| at.node.written.as_ref()),
            Some(Node::PlayMontage { stop_when_ended: false, .. })
        );
        let playing = self.abilities(actor)?.montages.iter().find(|playing| playing.task == handle.serial);
        if let Some(serial) = playing.map(|playing| playing.serial).filter(|_| stops_montage || !lets_it_play)
        {
            self.stop_montage(actor, serial, MontageEnd::Cancelled, cause);
        }
        Some(task)
    }

    pub(super) fn stop_tasks_of(&mut self, at: At<'_>) {
        let is_ours = |task: &Task| (task.instance, task.node) == (at.handle.serial, at.id.index);
        for serial in self
            .abilities(at.handle.actor)
            .map(|abilities| abilities.tasks.serials(is_ours))
            .unwrap_or_default()
        {
            self.drop_task(TaskHandle { actor: at.handle.actor, serial }, true, at.cause);
        }
    }

    /// Runs what `leave` sets off from a task's node. With `is_last`, the task goes first.
    pub(super) fn wake(
        &mut self,
        task: TaskHandle,
        is_last: bool,
        cause: Option<EventId>,
        leave: impl FnOnce(&mut Self, At<'a>),
    ) {
        self.wake_in(Stage::Running, task, is_last, cause, leave);
    }

    pub(super) fn wake_in(
        &mut self,
        stage: Stage,
        task: TaskHandle,
        is_last: bool,
        cause: Option<EventId>,
        leave: impl FnOnce(&mut Self, At<'a>),
    ) -> Option<()> {
        let at = self.at_task(task, cause)?;
        self.run_flow(at.handle, at.id.index, stage, at.cause, |engine, at| {
            if is_last {
                engine.drop_task(task, false, at.cause);
            }
            leave(engine, at);
        })
    }

    /// A task whose time the schedule found due.
    pub(super) fn time_is_up(&mut self, task: TaskHandle) -> Option<()> {
        match self.task(task)?.wait.clone() {
            Wait::Beat { .. } => self.wake(task, false, None, |engine, at| _ = engine.beat_task(at, task)),
            Wait::StandIn(values) => {
                self.wake(task, true, None, |engine, at| engine.leave_stand_in(at, values))
            }
            _ => self.wake(task, true, None, |engine, at| engine.leave(at, "done")),
        }
        Some(())
    }

    fn start_beat(&mut self, at: At<'_>, at_once: bool) -> Option<()> {
        let period = self.number_in(at, "seconds")?.max(SHORTEST_PERIOD);
        let times = self.optional_in(at, "times", None)?.map(|times| times as u32);
        if times == Some(0) {
            self.leave(at, "done");
            return Some(());
        }
        let first = Some(Micros::from_seconds(period)).filter(|_| !at_once);
        let task = self.add_task(at, None, first, Wait::Beat { period, done: 0, times })?;
        if at_once { self.beat_task(at, task) } else { Some(()) }
    }

    fn beat_task(&mut self, at: At<'_>, handle: TaskHandle) -> Option<()> {
        let at_once = matches!(at.node.written, Some(Node::RepeatEvery { at_once: true, .. }));
        let task = self.task_mut(handle)?;
        let Wait::Beat { period, done, times } = &mut task.wait else { return None };
        let index = *done as f64;
        *done += 1;
        // Each time is rounded on its own, so rounding never adds up.
        task.due = Some(task.since + Micros::from_seconds((*done + u64::from(!at_once)) as f64 * *period));
        if times.is_some_and(|times| *done >= u64::from(times)) {
            self.drop_task(handle, false, at.cause);
            self.leave(at, "done");
        }
        self.schedule.enter(Phase::Task, handle.actor, handle.serial, &self.view.actors);
        self.put(at, "index", || PinValue::Number(index));
        self.leave(at, "each");
        Some(())
    }

    fn start_host_task(&mut self, at: At<'_>) -> Option<()> {
        let (stand_in, inputs) = (at.node.host_task.as_ref()?, self.all_inputs(at)?);
        let task = self.add_task(at, None, None, Wait::Plain)?;
        let call = HostTaskCall { task, node: at.node, inputs: &inputs };
        let was_taken = self.work.taken_tasks.contains(&at.id);
        if if self.view.is_replaying {
            was_taken
        } else {
            self.host.start_task(self.view, &call, &mut self.work.commands)
        } {
            self.work.taken_tasks.extend((self.view.is_client && !was_taken).then_some(at.id));
            self.task_mut(task)?.wait = Wait::Host;
            return Some(());
        }
        let outputs = at.node.outputs.iter().enumerate().filter(|(_, output)| output.kind != PinKind::Flow);
        let mut values: Vec<(usize, PinValue)> = outputs
            .map(|(pin, output)| (pin, call.input(&output.name).cloned().unwrap_or(PinValue::Number(0.0))))
            .collect();
        let seconds = self.in_scope_of(at, None, &inputs, |evaluator, scope| {
            // A stand-in's locals are the event's magnitude and the task's inputs, without the graph's variables.
            let variables = scope.frame.locals + 1;
            evaluator.memory.locals.drain(variables..variables + at.node.locals.len());
            for (pin, formula) in &stand_in.values {
                values.retain(|(other, _)| other != pin);
                values.push((*pin, PinValue::Number(evaluator.finite(formula, scope).unwrap_or(0.0))));
            }
            evaluator.finite(&stand_in.seconds, scope)
        })?;
        let (now, time) = (self.view.now(), Micros::from_seconds(seconds.unwrap_or(0.0)));
        if time == Micros::ZERO {
            self.drop_task(task, false, at.cause);
            self.leave_stand_in(at, values);
        } else {
            let waiting = self.task_mut(task)?;
            (waiting.due, waiting.wait) = (Some(now + time), Wait::StandIn(values));
            self.schedule.enter(Phase::Task, task.actor, task.serial, &self.view.actors);
        }
        Some(())
    }

    fn leave_stand_in(&mut self, at: At<'_>, values: Vec<(usize, PinValue)>) {
        self.leave_with(at, at.node.host_task.as_ref().map_or(0, |task| task.exit), values);
    }

    pub(super) fn leave_with(&mut self, at: At<'_>, exit: usize, values: Vec<(usize, PinValue)>) {
        values.into_iter().for_each(|(pin, value)| self.put_by(at, pin, || value));
        self.leave_by(at, exit);
    }
}
