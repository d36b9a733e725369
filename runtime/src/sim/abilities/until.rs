//! The `WaitUntil` node. Any change to an actor that its condition may read has it look again.

use super::flow::NodeRun;
use crate::library::{FIRST_EXIT, Program};
use crate::sim::Engine;
use crate::state::Wait;
use crate::write::{index, signals};
use crate::{ActorId, EventId, TaskHandle};

impl Engine<'_> {
    /// If it reads its target, it listens to that, and so stops when that is despawned.
    #[inline(never)]
    pub(super) fn start_until(&mut self, at: &NodeRun<'_>, condition: &Program) {
        if self.waits_for_secret(at) {
            return;
        }
        let view = &*self.world.view;
        let target = view
            .instance(at.handle)
            .and_then(|instance| instance.targets.first())
            .filter(|_| condition.reads_target());
        let is_gone = target.is_some_and(|target| !view.contains(target));
        match self.evaluate_at(at, None, &[], |evaluator, scope| evaluator.truth(condition, scope)) {
            Some(true) => self.leave(at, FIRST_EXIT),
            Some(false) if !is_gone => {
                if let Some(handle) = self.add_task(at, target, None, Wait::Until)
                    && let Some(task) = self.world.view.task_state(handle)
                {
                    index::await_changes(self.world.watchers, self.world.view, handle.actor, task, true);
                }
            }
            _ => {}
        }
    }

    pub(super) fn recheck_until(&mut self, at: &NodeRun<'_>, task: TaskHandle, condition: &Program) {
        // Each look is work, or a chain that never ends would cost its limit times the waits. None is ever dropped.
        self.call.budget.spend(task.actor);
        // On a client, a condition that only the server can tell just goes on waiting.
        let needs_server = self.call.needs_server;
        let holds = !self.waits_for_secret(at)
            && self.evaluate_at(at, None, &[], |evaluator, scope| evaluator.truth(condition, scope))
                == Some(true);
        self.call.needs_server = needs_server;
        if holds {
            self.drop_task(task, false, at.cause);
            self.leave(at, FIRST_EXIT);
        }
    }

    /// One of an actor's abilities has set a variable.
    #[inline]
    pub(super) fn note_variable(&mut self, owner: ActorId, cause: Option<EventId>) {
        if !self.world.watchers.waiters(owner).is_empty() {
            signals::wake_waiters(&mut self.world, owner);
            self.settle(cause);
        }
    }
}
