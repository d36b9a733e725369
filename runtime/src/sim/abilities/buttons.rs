//! A player's presses, releases and confirmations.

use crate::ClockId;
use smallvec::SmallVec;

use crate::library::{FIRST_EXIT, TaskOp};
use crate::sim::engine::Engine;
use crate::state::{Granted, Slot, Task, Wait};
use crate::{ActorId, Micros, Payload, PinValue, Targets, TaskHandle, View};

/// An actor's tasks whose node passes, and that belong to `slot` if it is given.
fn tasks_where(
    view: &View,
    actor: ActorId,
    slot: Option<Slot>,
    test: fn(&TaskOp) -> bool,
) -> SmallVec<[TaskHandle; 4]> {
    let Some(abilities) = view.abilities_of(actor) else { return SmallVec::new() };
    let passes = |task: &&Task| {
        abilities.instances.get(task.instance).is_some_and(|instance| {
            let node = view
                .library()
                .ability(instance.slot.ability)
                .and_then(|own| own.graph.nodes.get(task.node as usize));
            slot.is_none_or(|slot| slot == instance.slot)
                && node.and_then(|node| node.op.task()).is_some_and(test)
        })
    };
    abilities.tasks.iter().filter(passes).map(|task| TaskHandle { actor, serial: task.serial }).collect()
}

/// Marks the grants that pass, and gives their slots, each with for how long it had been down.
fn set_pressed(
    view: &mut View,
    actor: ActorId,
    is_down: bool,
    test: &dyn Fn(&Granted) -> bool,
) -> SmallVec<[(Slot, Micros); 2]> {
    let mut slots = SmallVec::<[(Slot, Micros); 2]>::new();
    let Some(abilities) = view.abilities_of(actor) else { return slots };
    for serial in abilities.grants.serials(test) {
        let ability = view
            .abilities_of(actor)
            .and_then(|own| view.library().ability(own.grants.get(serial)?.slot.ability));
        let now =
            view.count_of(actor, ability.map_or(ClockId::WORLD, |ability| ability.clock)).at(view.now());
        let Some(grant) = view.abilities_mut(actor).and_then(|own| own.grants.get_mut(serial)) else {
            continue;
        };
        let held = now - std::mem::replace(&mut grant.pressed_at, is_down.then_some(now)).unwrap_or(now);
        if !slots.iter().any(|(slot, _)| *slot == grant.slot) {
            slots.push((grant.slot, held));
        }
    }
    slots
}

impl Engine<'_> {
    /// An ability that is waiting for the press gets it, and any other tries to start. Gives how many there were.
    pub fn press(&mut self, actor: ActorId, payload: &Payload, test: &dyn Fn(&Granted) -> bool) -> usize {
        let slots = set_pressed(self.world.view, actor, true, test);
        for (slot, _) in &slots {
            let waiting =
                tasks_where(self.world.view, actor, Some(*slot), |task| matches!(task, TaskOp::Press { .. }));
            if waiting.is_empty() {
                let _denial_is_an_event = self.request(actor, &[*slot], payload, None);
            }
            for task in waiting {
                if let Some(time) = self
                    .world
                    .view
                    .task_state(task)
                    .map(|task| self.world.view.time_on(task.stopwatch.as_ref()) - task.since)
                    && let Some(at) = self.task_node(task, None)
                    && let Some(&TaskOp::Press { repeats, waited }) = at.node.op.task()
                {
                    self.wake(task, !repeats, None, |engine, at| {
                        engine.put(at, waited, || PinValue::Number(time.seconds()));
                        engine.leave(at, FIRST_EXIT);
                    });
                }
            }
        }
        slots.len()
    }

    pub fn let_go(&mut self, actor: ActorId, test: &dyn Fn(&Granted) -> bool) {
        for (slot, held) in set_pressed(self.world.view, actor, false, test) {
            let seconds = held.seconds();
            for task in
                tasks_where(self.world.view, actor, Some(slot), |task| matches!(task, TaskOp::Release { .. }))
            {
                self.wake(task, true, None, |engine, at| {
                    if let Some(&TaskOp::Release { held, .. }) = at.node.op.task() {
                        engine.put(at, held, || PinValue::Number(seconds));
                        engine.leave(at, FIRST_EXIT);
                    }
                });
            }
        }
    }

    /// Confirms with an aim, or declines without one. Gives how many tasks were waiting.
    pub fn answer_all(&mut self, actor: ActorId, aim: Option<&Targets>) -> usize {
        let waiting = tasks_where(self.world.view, actor, None, TaskOp::asks_player);
        for task in &waiting {
            self.answer_task(*task, aim);
        }
        waiting.len()
    }

    pub fn answer_task(&mut self, task: TaskHandle, aim: Option<&Targets>) {
        if let Some(aim) = aim
            && self.world.view.task_state(task).is_some_and(|task| matches!(task.wait, Wait::Aim { .. }))
        {
            return self.take_aim(task, aim);
        }
        let aim = aim.filter(|aim| self.confirm_aim(task, aim));
        self.wake(task, true, None, |engine, at| match (at.node.op.task(), aim) {
            (Some(TaskOp::Confirm { targets, .. }), Some(aim)) => {
                engine.put(at, *targets, || PinValue::Actors(aim.clone()));
                engine.leave(at, FIRST_EXIT);
            }
            (Some(TaskOp::Confirm { cancelled, .. }), None) => engine.leave(at, *cancelled),
            (Some(TaskOp::Targeting(targeting)), None) => engine.leave(at, targeting.cancelled),
            _ => {}
        });
    }
}
