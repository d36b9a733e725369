//! A player's presses, releases and confirmations.

use gasworks_schemas::assets::{Confirmation, Node};
use smallvec::SmallVec;

use super::state::{Granted, Slot};
use crate::world::Engine;
use crate::{AbilityHandle, ActorId, Micros, Payload, PinValue, Targets, TaskHandle};

impl Engine<'_> {
    pub(super) fn is_pressed(&self, handle: AbilityHandle) -> bool {
        let (slot, abilities) =
            (self.instance(handle).map(|instance| instance.slot), self.abilities(handle.actor));
        abilities.is_some_and(|own| {
            own.grants.iter().any(|grant| Some(grant.slot) == slot && grant.pressed_at.is_some())
        })
    }

    /// An actor's tasks whose node passes, and that belong to `slot` if it is given.
    fn tasks_where(
        &self,
        actor: ActorId,
        slot: Option<Slot>,
        test: impl Fn(&Node) -> bool,
    ) -> SmallVec<[TaskHandle; 4]> {
        let tasks = self.abilities(actor).into_iter().flat_map(|abilities| abilities.tasks.iter());
        let passes = |task: &TaskHandle| {
            self.at_task(*task, None).is_some_and(|at| {
                at.node.written.as_ref().is_some_and(&test)
                    && (slot.is_none() || self.instance(at.handle).map(|instance| instance.slot) == slot)
            })
        };
        tasks.map(|task| TaskHandle { actor, serial: task.serial }).filter(passes).collect()
    }

    /// Marks the grants that pass, and gives their slots, each with when it was pressed before.
    fn set_pressed(
        &mut self,
        actor: ActorId,
        at: Option<Micros>,
        test: impl Fn(&Granted) -> bool,
    ) -> SmallVec<[(Slot, Option<Micros>); 2]> {
        let mut slots = SmallVec::<[(Slot, Option<Micros>); 2]>::new();
        let Some(abilities) = self.abilities_mut(actor) else { return slots };
        for serial in abilities.grants.serials(test) {
            let Some(grant) = abilities.grants.get_mut(serial) else { continue };
            let before = std::mem::replace(&mut grant.pressed_at, at);
            if !slots.iter().any(|(slot, _)| *slot == grant.slot) {
                slots.push((grant.slot, before));
            }
        }
        slots
    }

    /// An ability that is waiting for the press gets it, and any other tries to start. Gives how many there were.
    pub(super) fn press(
        &mut self,
        actor: ActorId,
        payload: &Payload,
        test: impl Fn(&Granted) -> bool,
    ) -> usize {
        let now = self.view.now();
        let slots = self.set_pressed(actor, Some(now), test);
        for (slot, _) in &slots {
            let waiting =
                self.tasks_where(actor, Some(*slot), |node| matches!(node, Node::WaitInputPress { .. }));
            if waiting.is_empty() {
                let _denial_is_an_event = self.request(actor, &[*slot], payload, None);
            }
            for task in waiting {
                let Some((since, at)) = self.task(task).map(|task| task.since).zip(self.at_task(task, None))
                else {
                    continue;
                };
                self.wake(task, !at.node.repeats, None, |engine, at| {
                    engine.put(at, "waited", || PinValue::Number((now - since).seconds()));
                    engine.leave(at, "pressed");
                });
            }
        }
        slots.len()
    }

    pub(super) fn let_go(&mut self, actor: ActorId, test: impl Fn(&Granted) -> bool) {
        let now = self.view.now();
        for (slot, pressed_at) in self.set_pressed(actor, None, test) {
            let held = pressed_at.map_or(0.0, |pressed_at| (now - pressed_at).seconds());
            for task in
                self.tasks_where(actor, Some(slot), |node| matches!(node, Node::WaitInputRelease { .. }))
            {
                self.wake(task, true, None, |engine, at| {
                    engine.put(at, "held", || PinValue::Number(held));
                    engine.leave(at, "released");
                });
            }
        }
    }

    /// Confirms with an aim, or declines without one. Gives how many tasks were waiting.
    pub(super) fn answer(&mut self, actor: ActorId, aim: Option<&Targets>) -> usize {
        let asks = |node: &Node| {
            matches!(
                node,
                Node::WaitConfirm { .. } | Node::WaitTargetData { confirm: Confirmation::User, .. }
            )
        };
        let waiting = self.tasks_where(actor, None, asks);
        waiting.iter().for_each(|task| self.answer_task(*task, aim));
        waiting.len()
    }

    pub(super) fn answer_task(&mut self, task: TaskHandle, aim: Option<&Targets>) {
        let is_targeting =
            self.task(task).is_some_and(|task| matches!(task.wait, super::state::Wait::Aim { .. }));
        match aim {
            None => self.wake(task, true, None, |engine, at| engine.leave(at, "cancelled")),
            Some(aim) if is_targeting => drop(self.take_aim(task, aim)),
            Some(aim) => self.wake(task, true, None, |engine, at| {
                engine.put(at, "targets", || PinValue::Actors(aim.clone()));
                engine.leave(at, "confirmed");
            }),
        }
    }
}
