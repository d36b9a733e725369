//! Gameplay events, and the tasks and triggers that go on once they have heard something.

use crate::state::AbilitySelector;
use crate::write::clocks;
use gasworks_schemas::assets::Comparison;

use super::flow::NodeRun;
use crate::library::{Awaited, FIRST_EXIT, InputPin, ReactionTrigger, TaskOp, TriggerDef, TriggerMask};
use crate::sim::backlog::Job;
use crate::sim::effects::Stimulus;
use crate::sim::engine::Engine;
use crate::state::{Granted, Sender, Task, Wait};
use crate::write::{Deferred, Notice, WakeUp, notices, recharges};
use crate::{
    ActorId, EffectHandle, EffectId, EventId, EventKind, Interest, Payload, PinValue, Spec, TagId, TaskHandle,
};

impl Engine<'_> {
    /// To reactions, `effect` has the event's tag, and those of the effect that sent it.
    pub fn send_event(
        &mut self,
        actor: ActorId,
        tag: TagId,
        mut payload: Payload,
        sender: Sender<'_>,
        cause: Option<EventId>,
    ) {
        payload.tag = Some(tag);
        let source = payload.instigator.unwrap_or(actor);
        let sent = || EventKind::Sent {
            tag,
            source,
            magnitude: payload.magnitude,
            context: payload.context.clone(),
        };
        let cause = Some(self.world.emit(Interest::GAMEPLAY, actor, cause, sent));
        if self
            .world
            .view
            .actors
            .get(actor)
            .is_some_and(|state| state.effects.may_answer(TriggerMask::EVENTS))
        {
            let library = self.library;
            let spec = match sender {
                Sender::Effect { spec, .. } => spec.clone(),
                Sender::Game | Sender::Ability => Spec::blank(EffectId::NONE, source),
            };
            let mut spec = spec.with_tag(tag).with_context(payload.context.clone());
            self.react(
                actor,
                Some(source),
                TriggerMask::EVENTS,
                &mut Stimulus::new(&mut spec, payload.magnitude, cause),
                |on, _, _| matches!(on, ReactionTrigger::Event(wanted) if library.tag_matches(tag, wanted)),
            );
        }
        match sender {
            Sender::Game => {}
            Sender::Ability => payload.context = payload.context.without_fields(),
            Sender::Effect { passed_on, .. } => payload.context = passed_on,
        }
        if notices::notify(&mut self.world, actor, &Notice::Event(tag, &payload), cause) {
            self.settle(cause);
        }
    }

    #[inline(never)]
    pub(super) fn start_listening(&mut self, at: &NodeRun<'_>, targets: InputPin, until: &Awaited) {
        if let Awaited::EffectRemoved { handle, .. } | Awaited::StackChange { handle, .. } = *until
            && let Some(handles) = self.handles_in(at, handle)
        {
            return self.listen_to_effect(at, handles.first().copied(), until);
        }
        let Some(on) = self.actors_in(at, targets).first().filter(|on| self.world.view.contains(*on)) else {
            return;
        };
        let wait = match *until {
            Awaited::Event { event, .. } => self.tag_in(at, event).map(Wait::Event),
            Awaited::Tag { tag, .. } => self.tag_in(at, tag).map(|tag| Wait::Tag { tag, is_met: false }),
            Awaited::Threshold { threshold, .. } => self
                .number_for(at, threshold, Some(on))
                .map(|threshold| Wait::Threshold { threshold, is_met: false }),
            Awaited::AttributeChange { .. }
            | Awaited::EffectApplied { .. }
            | Awaited::EffectRemoved { .. }
            | Awaited::StackChange { .. }
            | Awaited::AbilityActivated(_)
            | Awaited::AbilityCommitted(_) => Some(Wait::Plain),
        };
        if let Some(task) = wait.and_then(|wait| self.add_task(at, Some(on), None, wait)) {
            self.recheck(at, task);
        }
    }

    fn listen_to_effect(&mut self, at: &NodeRun<'_>, effect: Option<EffectHandle>, until: &Awaited) {
        if let Some(effect) = effect.filter(|effect| self.world.view.active(*effect).is_some()) {
            self.add_task(at, Some(effect.actor), None, Wait::Effect(effect));
        } else if self.world.view.is_client() {
            // It may have landed on an actor that is not the client's.
            self.call.needs_server = true;
        } else if let Awaited::EffectRemoved { expired, .. } = *until {
            self.put(at, expired, || PinValue::Condition(false));
            self.leave(at, FIRST_EXIT);
        }
    }

    /// Leaves by a pin if the task's tag or threshold has flipped.
    fn recheck(&mut self, at: &NodeRun<'_>, handle: TaskHandle) {
        if let Some(TaskOp::Until(condition)) = at.node.op.task() {
            return self.recheck_until(at, handle, condition);
        }
        let Some(TaskOp::Listen { repeats, until, .. }) = at.node.op.task() else { return };
        let Some(task) = self.world.view.task_state(handle) else { return };
        let Some(state) = task.on.and_then(|on| self.world.view.actors.get(on)) else { return };
        let mut current = 0.0;
        let now_met = match (until, &task.wait) {
            (Awaited::Tag { is_held, .. }, Wait::Tag { tag, .. }) => {
                (state.tags.within(*tag, self.library) > 0) == *is_held
            }
            (Awaited::Threshold { attribute, is, .. }, Wait::Threshold { threshold, .. }) => {
                current = state.attributes.current(*attribute).unwrap_or(0.0);
                compare(*is, current, *threshold)
            }
            _ => return,
        };
        let Some(Task { wait: Wait::Tag { is_met, .. } | Wait::Threshold { is_met, .. }, .. }) =
            self.world.view.task_mut(handle)
        else {
            return;
        };
        if std::mem::replace(is_met, now_met) == now_met {
            return;
        }
        if !repeats {
            self.drop_task(handle, false, at.cause);
        }
        if let Awaited::Threshold { left, value, .. } = *until {
            self.put(at, value, || PinValue::Number(current));
            self.leave(at, if now_met { FIRST_EXIT } else { left });
        } else if now_met {
            self.leave(at, FIRST_EXIT);
        }
    }

    /// What keeps grants and waits in step with the world is never dropped, even in a chain that is stopped.
    pub(crate) fn wake_up(&mut self, actor: ActorId, wake_up: WakeUp, cause: Option<EventId>) {
        let has_run =
            self.answer(actor, cause, |engine| engine.run_wake_up(actor, &wake_up, cause)).is_some();
        if !has_run && !matches!(wake_up, WakeUp::Start(..) | WakeUp::Activate(..) | WakeUp::Heard { .. }) {
            self.call
                .backlog
                .add_outside_chain(Job::Deferred { item: Deferred::WakeUp { actor, wake_up, cause }, cause });
        }
    }

    fn run_wake_up(&mut self, actor: ActorId, wake_up: &WakeUp, cause: Option<EventId>) {
        let task = |serial: u64| TaskHandle { actor, serial };
        match *wake_up {
            WakeUp::Start(slot, ref payload) => {
                if self
                    .world
                    .view
                    .abilities_of(actor)
                    .is_some_and(|abilities| abilities.best_grant(slot).is_some())
                {
                    let _denial_is_an_event = self.activate_any(actor, &[slot], payload, cause);
                }
            }
            WakeUp::Heard { task: serial, ref values } => {
                let view = &*self.world.view;
                let (Some(state), Some(at)) =
                    (view.task_state(task(serial)), self.task_node(task(serial), cause))
                else {
                    return;
                };
                let is_gone = matches!(state.wait, Wait::Effect(effect) if view.active(effect).is_none());
                let is_last = is_gone || !at.node.op.repeats();
                self.wake(task(serial), is_last, cause, |engine, at| {
                    engine.leave_with(at, FIRST_EXIT, values)
                });
            }
            WakeUp::Recheck(serial) => {
                self.wake(task(serial), false, cause, |engine, at| engine.recheck(at, task(serial)))
            }
            WakeUp::Abandon(serial) => self.wake(task(serial), true, cause, |_, _| {}),
            WakeUp::TagTriggers(grant) => self.follow_tag_triggers(actor, grant, cause),
            WakeUp::EffectGrants(serial) => self.follow_effect_grants(EffectHandle { actor, serial }, cause),
            WakeUp::Recount(ability) => {
                if self.spend(actor, cause) {
                    recharges::recount(&mut self.world, actor, ability, cause);
                    self.settle(cause);
                }
            }
            WakeUp::Retune => {
                if self.spend(actor, cause) {
                    let known = self.world.agenda.retuned.len();
                    recharges::retune(&mut self.world, actor, cause);
                    self.settle(cause);
                    if known == 0 {
                        self.world.agenda.retuned.clear();
                    }
                }
            }
            WakeUp::Rates => clocks::follow_rates(&mut self.world, actor, cause),
            WakeUp::Buffered => self.try_buffered(actor),
            WakeUp::Activate(ability, ref payload) => {
                if self.world.view.may_change(actor) {
                    let _denial_is_an_event =
                        self.activate_matching(actor, &AbilitySelector::only(ability), None, payload, cause);
                }
            }
            WakeUp::TakeBack(effect, stacks) => self.take_back_stacks(effect, stacks, actor, cause),
        }
    }

    fn follow_tag_triggers(&mut self, actor: ActorId, serial: u64, cause: Option<EventId>) {
        let library = self.library;
        let Some(slot) = self
            .world
            .view
            .abilities_of(actor)
            .and_then(|own| own.grants.get(serial))
            .map(|grant| grant.slot)
        else {
            return;
        };
        let Some(definition) = library.ability(slot.ability) else { return };
        for (place, trigger) in (0..).zip(&definition.triggers) {
            let Some(tag) = trigger.held_tag() else { continue };
            let Some(state) = self.world.view.actor_mut(actor) else { return };
            let is_held = state.tags.within(tag, library) > 0;
            let is_best = state.abilities.best_grant(slot).is_some_and(|best| best.serial == serial);
            let Some(Granted { tripped, .. }) = state.abilities.grants.get_mut(serial) else { return };
            if is_held == tripped.contains(&place) {
                continue;
            }
            tripped.retain(|other| *other != place);
            if is_held {
                tripped.push(place);
            }
            if is_held && is_best {
                let payload = Payload { tag: Some(tag), ..Payload::default() };
                let _denial_is_an_event = self.activate_any(actor, &[slot], &payload, cause);
            } else if !is_held && *trigger == TriggerDef::TagPresent(tag) {
                self.cancel_where(actor, cause, |instance| instance.slot == slot);
            }
        }
    }
}

fn compare(comparison: Comparison, value: f64, threshold: f64) -> bool {
    match comparison {
        Comparison::Below => value < threshold,
        Comparison::AtMost => value <= threshold,
        Comparison::AtLeast => value >= threshold,
        Comparison::Above => value > threshold,
    }
}
