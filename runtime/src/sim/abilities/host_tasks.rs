//! Tasks that the game does, or that a stand-in does in its place.

use super::flow::NodeRun;
use crate::library::{HostTaskDef, OutputDef, OutputPin, TaskOp};
use crate::sim::engine::Engine;
use crate::state::Wait;
use crate::write::{Phase, WorldMut};
use crate::{HostTaskCall, Micros, PinValue, TaskHandle};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn start_host_task(&mut self, at: &NodeRun<'_>, definition: &HostTaskDef) {
        let Some(inputs) = self.all_inputs(at) else { return };
        let Some(task) = self.add_task(at, None, None, Wait::Plain) else { return };
        let call = HostTaskCall { task, name: &definition.name, node: at.node, inputs: &inputs };
        let WorldMut { view, host, commands, .. } = &mut self.world;
        let is_taken = if view.is_replaying() {
            view.authority.has_taken_task(at.id)
        } else {
            host.start_task(view, &call, commands)
        };
        if !is_taken {
            return self.start_stand_in(at, definition, &call);
        }
        view.authority.note_taken_task(at.id);
        if let Some(task) = view.task_mut(task) {
            task.wait = Wait::Host;
        }
    }

    /// An output that the stand-in does not give has the value of the input of the same name.
    fn start_stand_in(&mut self, at: &NodeRun<'_>, definition: &HostTaskDef, call: &HostTaskCall<'_>) {
        let passed_on =
            |output: &OutputDef| call.input(&output.name).cloned().unwrap_or(PinValue::Number(0.0));
        let mut values: Vec<(OutputPin, PinValue)> =
            at.node.data_outputs().map(|(pin, output)| (pin, passed_on(output))).collect();
        let seconds = self.evaluate_at(at, None, call.inputs, |evaluator, scope| {
            // A stand-in's locals are the event's magnitude and the task's inputs, without the graph's variables.
            let variables = scope.frame.locals + 1;
            evaluator.memory.locals.drain(variables..variables + at.node.locals.len());
            for (pin, formula) in &definition.values {
                values.retain(|(other, _)| other != pin);
                values.push((*pin, PinValue::Number(evaluator.finite(formula, scope).unwrap_or(0.0))));
            }
            evaluator.finite(&definition.seconds, scope).unwrap_or(0.0)
        });
        let Some(time) = seconds.map(Micros::from_seconds) else { return };
        let now = self.world.view.now();
        if time == Micros::ZERO {
            self.drop_task(call.task, false, at.cause);
            self.leave_stand_in(at, &values);
        } else if let Some(task) = self.world.view.task_mut(call.task) {
            task.due = Some(now + time);
            task.wait = Wait::StandIn(values);
            self.world.schedule.enter(
                Phase::Task,
                call.task.actor,
                call.task.serial,
                &self.world.view.actors,
            );
        }
    }

    pub(super) fn leave_stand_in(&mut self, at: &NodeRun<'_>, values: &[(OutputPin, PinValue)]) {
        if let Some(TaskOp::Host(definition)) = at.node.op.task() {
            self.leave_with(at, definition.exit, values);
        }
    }

    /// The game has finished a task, and needs no word that it stopped.
    pub fn finish_host_task(&mut self, task: TaskHandle, exit: OutputPin, values: &[(OutputPin, PinValue)]) {
        if let Some(task) = self.world.view.task_mut(task) {
            task.wait = Wait::Plain;
        }
        self.wake(task, true, None, |engine, at| engine.leave_with(at, exit, values));
    }

    pub(super) fn leave_with(&mut self, at: &NodeRun<'_>, exit: OutputPin, values: &[(OutputPin, PinValue)]) {
        for (pin, value) in values {
            self.put(at, *pin, || value.clone());
        }
        self.leave(at, exit);
    }
}
