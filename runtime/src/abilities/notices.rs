//! What happens to an actor reaches the tasks that listen to it, and the triggers of its grants.
//!
//! Who hears is decided on the spot, and they go on when the world has settled.

use gasworks_schemas::assets::{Comparison, Node};

use super::filter::Choice;
use super::flow::At;
use super::state::{Slot, Wait};
use crate::effects::Happening;
use crate::formula::Frame;
use crate::library::{OccasionDef, Occasions, TriggerDef};
use crate::pooled::{Pooled, stock_list};
use crate::world::{Deferred, Engine, Job, Nesting};
use crate::{
    AbilityHandle, AbilityId, ActorId, AttributeId, Context, EffectHandle, EffectId, EventId, EventKind,
    Interest, Payload, PinValue, Spec, TagId, TaskHandle,
};

#[derive(Clone, Copy)]
pub(crate) enum Notice<'a> {
    Event(TagId, &'a Payload),
    Tag(TagId),
    Attribute {
        attribute: AttributeId,
        old: f64,
        new: f64,
    },
    Applied(&'a Spec, Option<EffectHandle>),
    /// `new` is 0 for an effect that is gone.
    Stacks {
        spec: &'a Spec,
        handle: EffectHandle,
        old: u32,
        new: u32,
        expired: bool,
    },
    Activated(AbilityHandle, Slot),
    Committed(AbilityHandle, Slot),
    AvatarSwapped,
    Despawned,
}

stock_list!((&'static str, PinValue));

/// Something for one actor's abilities to do once the world has settled. The numbers are serials.
pub(crate) enum Stir {
    Start(Slot, Payload),
    Wake {
        task: u64,
        exit: &'static str,
        values: Pooled<Vec<(&'static str, PinValue)>>,
    },
    /// Looks at a task's tag or threshold again.
    Recheck(u64),
    /// Stops a task whose actor is gone.
    Abandon(u64),
    TagTriggers(u64),
    EffectGrants(u64),
    Recount(AbilityId),
    Buffered,
}

/// Of a gameplay event. An ability that it starts gets the context's fields only from the game, or if they are passed on.
pub(crate) enum Sender<'a> {
    Game,
    Ability,
    Effect { spec: &'a Spec, passed_on: Context },
}

impl<'a> Engine<'a> {
    pub(crate) fn stir(&mut self, actor: ActorId, stir: Stir, cause: Option<EventId>) {
        self.work.agenda.defer(Deferred::Stir { actor, stir, cause });
    }

    pub(crate) fn send_event(
        &mut self,
        actor: ActorId,
        tag: TagId,
        payload: Payload,
        cause: Option<EventId>,
    ) {
        self.send_event_from(Sender::Game, actor, tag, payload, cause);
    }

    /// To reactions, `effect` has the event's tag, and those of the effect that sent it.
    pub(crate) fn send_event_from(
        &mut self,
        sender: Sender<'_>,
        actor: ActorId,
        tag: TagId,
        mut payload: Payload,
        cause: Option<EventId>,
    ) {
        payload.tag = Some(tag);
        let cause = Some(self.emit(Interest::GAMEPLAY, actor, cause, || EventKind::Sent {
            tag,
            source: payload.instigator.unwrap_or(actor),
            magnitude: payload.magnitude,
            context: payload.context.clone(),
        }));
        if self.may_answer(actor, Occasions::EVENTS) {
            let (library, other) = (self.library, payload.instigator.unwrap_or(actor));
            let mut spec = match sender {
                Sender::Effect { spec, .. } => spec.clone().with_tag(tag),
                Sender::Game | Sender::Ability => Spec::blank(EffectId::NONE, other).with_tag(tag),
            };
            spec.set_context(&payload.context);
            self.react(
                (actor, Some(other)),
                Occasions::EVENTS,
                &mut Happening::new(&mut spec, payload.magnitude, cause),
                |on, _, _| matches!(on, OccasionDef::Event(wanted) if library.tag_matches(tag, wanted)),
            );
        }
        match sender {
            Sender::Game => {}
            Sender::Ability => payload.context = payload.context.without_fields(),
            Sender::Effect { passed_on, .. } => payload.context = passed_on,
        }
        if self.notify(actor, &Notice::Event(tag, &payload), cause) {
            self.settle(cause);
        }
    }

    /// Says whether anything heard, in which case the caller settles.
    pub(crate) fn notify(&mut self, actor: ActorId, notice: &Notice<'_>, cause: Option<EventId>) -> bool {
        let mut is_heard = matches!(notice, Notice::Event(..) | Notice::Tag(_) | Notice::AvatarSwapped)
            && self.trip_triggers(actor, notice, cause);
        self.work.memory.effort += self.watchers.listeners(actor).len() as u64;
        for place in 0..self.watchers.listeners(actor).len() {
            let task = self.watchers.listeners(actor)[place];
            if let Some(stir) = self.hear(task, actor, notice).filter(|_| self.may_change(task.actor)) {
                self.stir(task.actor, stir, cause);
                is_heard = true;
            }
        }
        is_heard
    }

    fn trip_triggers(&mut self, actor: ActorId, notice: &Notice<'_>, cause: Option<EventId>) -> bool {
        let (library, mut is_tripped) = (self.library, false);
        let Some(abilities) = self.view.actors.get(actor).map(|state| &state.abilities) else { return false };
        self.work.memory.effort += abilities.grants.len() as u64 / 4;
        for grant in abilities.grants.iter() {
            let mut triggers =
                library.ability(grant.slot.ability).into_iter().flat_map(|ability| &ability.triggers);
            let hears = triggers.any(|trigger| match (trigger, notice) {
                (TriggerDef::Event(wanted), Notice::Event(tag, _))
                | (TriggerDef::TagAdded(wanted) | TriggerDef::TagPresent(wanted), Notice::Tag(tag)) => {
                    library.tag_matches(*tag, *wanted)
                }
                (TriggerDef::AvatarSwapped, Notice::AvatarSwapped) => true,
                _ => false,
            });
            let stir = match notice {
                _ if !hears => continue,
                Notice::Tag(_) => Stir::TagTriggers(grant.serial),
                _ if abilities.best_grant(grant.slot).is_none_or(|best| best.serial != grant.serial) => {
                    continue;
                }
                Notice::Event(_, payload) => Stir::Start(grant.slot, (*payload).clone()),
                _ => Stir::Start(grant.slot, Payload::default()),
            };
            self.work.agenda.defer(Deferred::Stir { actor, stir, cause });
            is_tripped = true;
        }
        is_tripped
    }

    fn hear(&self, handle: TaskHandle, actor: ActorId, notice: &Notice<'_>) -> Option<Stir> {
        let (task, at) =
            (self.task(handle).filter(|task| task.on == Some(actor))?, self.at_task(handle, None)?);
        let (library, node) = (self.library, at.node);
        let wake = |exit: &'static str, values: &[(&'static str, PinValue)]| {
            Some(Stir::Wake { task: task.serial, exit, values: values.iter().cloned().collect() })
        };
        let change = |old: f64, new: f64| {
            wake("changed", &[("old", PinValue::Number(old)), ("new", PinValue::Number(new))])
        };
        let is_effect = |spec: &Spec, handle: Option<EffectHandle>| match task.wait {
            Wait::Effect(wanted) => handle == Some(wanted),
            _ => {
                node.effect.is_none_or(|effect| effect == spec.effect)
                    && (node.tags.is_empty() || node.tags.iter().any(|tag| spec.matches(library, *tag)))
            }
        };
        let is_ability = |other: AbilityHandle, slot: Slot| {
            other != at.handle && Choice::of_node(node).matches(slot, library)
        };
        match (*notice, node.written.as_ref()?, &task.wait) {
            (Notice::Despawned, ..) => Some(Stir::Abandon(task.serial)),
            (Notice::Event(tag, payload), Node::WaitEvent { exact, .. }, Wait::Event(wanted))
                if tag == *wanted || !exact && library.tag_matches(tag, *wanted) =>
            {
                let values = &[
                    ("tag", PinValue::Tag(Some(tag))),
                    ("magnitude", PinValue::Number(payload.magnitude)),
                    ("instigator", PinValue::Actors(payload.instigator.unwrap_or(actor).into())),
                    ("targets", PinValue::Actors(payload.targets.clone())),
                ];
                wake("received", values)
            }
            (Notice::Tag(changed), _, Wait::Tag { tag, .. }) if library.tag_matches(changed, *tag) => {
                Some(Stir::Recheck(task.serial))
            }
            (Notice::Attribute { attribute, old, new }, _, wait) if node.attribute == Some(attribute) => {
                match wait {
                    Wait::Threshold { .. } => Some(Stir::Recheck(task.serial)),
                    _ => change(old, new),
                }
            }
            (Notice::Applied(spec, effect), Node::WaitEffectApplied { .. }, _) if is_effect(spec, effect) => {
                let handle = PinValue::Handle(effect.into_iter().collect());
                wake("applied", &[("handle", handle), ("source", PinValue::Actors(spec.source.into()))])
            }
            (Notice::Stacks { spec, handle, old, new, expired }, written, _)
                if is_effect(spec, Some(handle)) =>
            {
                match written {
                    Node::WaitEffectRemoved { .. } if new == 0 => {
                        wake("removed", &[("expired", PinValue::Condition(expired))])
                    }
                    Node::WaitStackChange { .. } if old != new => change(old.into(), new.into()),
                    _ => None,
                }
            }
            (Notice::Activated(other, slot), Node::WaitAbilityActivated { .. }, _)
                if is_ability(other, slot) =>
            {
                wake("activated", &[])
            }
            (Notice::Committed(other, slot), Node::WaitAbilityCommitted { .. }, _)
                if is_ability(other, slot) =>
            {
                wake("committed", &[])
            }
            _ => None,
        }
    }

    pub(super) fn start_listening(&mut self, at: At<'a>, written: &Node) -> Option<()> {
        if let Some(handles) = self.handles_in(at) {
            match handles.first().filter(|effect| self.active(**effect).is_some()) {
                Some(effect) => drop(self.add_task(at, Some(effect.actor), None, Wait::Effect(*effect))),
                // It may have landed on an actor that is not the client's.
                None if self.view.is_client => self.work.node_waits = true,
                None => {
                    self.put(at, "expired", || PinValue::Condition(false));
                    self.leave(at, "removed");
                }
            }
            return Some(());
        }
        let on = self.actors_in(at, "targets").first().filter(|on| self.view.contains(*on))?;
        let wait = match written {
            Node::WaitEvent { .. } => Wait::Event(self.tag_in(at, "event")?),
            Node::WaitTagAdded { .. } | Node::WaitTagRemoved { .. } => {
                Wait::Tag { tag: self.tag_in(at, "tag")?, is_met: false }
            }
            Node::WaitAttributeThreshold { .. } => {
                Wait::Threshold { threshold: self.number_for(at, "threshold", Some(on))?, is_met: false }
            }
            _ => Wait::Plain,
        };
        let task = self.add_task(at, Some(on), None, wait)?;
        self.recheck(at, task)
    }

    /// Leaves by a pin if the task's tag or threshold has flipped.
    fn recheck(&mut self, at: At<'_>, handle: TaskHandle) -> Option<()> {
        let task = self.task(handle)?;
        let state = self.view.actors.get(task.on?)?;
        let value = at
            .node
            .attribute
            .and_then(|attribute| state.attributes.get(attribute))
            .map_or(0.0, |slot| slot.value.current);
        let holds = |tag: &TagId| state.tags.within(*tag, self.library) > 0;
        let (now_met, exit) = match (at.node.written.as_ref()?, &task.wait) {
            (Node::WaitTagAdded { .. }, Wait::Tag { tag, .. }) => (holds(tag), "added"),
            (_, Wait::Tag { tag, .. }) => (!holds(tag), "removed"),
            (Node::WaitAttributeThreshold { is, .. }, Wait::Threshold { threshold, .. }) => {
                (compare(*is, value, *threshold), "reached")
            }
            _ => return None,
        };
        let (Wait::Tag { is_met, .. } | Wait::Threshold { is_met, .. }) = &mut self.task_mut(handle)?.wait
        else {
            return None;
        };
        if std::mem::replace(is_met, now_met) != now_met {
            if !at.node.repeats {
                self.drop_task(handle, false, at.cause);
            }
            self.put(at, "value", || PinValue::Number(value));
            self.leave(at, if now_met { exit } else { "left" });
        }
        Some(())
    }

    /// What keeps grants and waits in step with the world is never dropped, even in a chain that is stopped.
    pub(crate) fn run_stir(&mut self, actor: ActorId, stir: Stir, cause: Option<EventId>) {
        let (frame, mut stir) = (Frame { cause, ..Frame::new(actor, actor) }, Some(stir));
        self.nested(Nesting::Answer, None, &frame, |engine| {
            stir.take().and_then(|stir| engine.stirred(actor, stir, &frame))
        });
        if let Some(stir) = stir.filter(|stir| !matches!(stir, Stir::Start(..) | Stir::Wake { .. })) {
            self.postpone_outside_chain(Job::Deferred { item: Deferred::Stir { actor, stir, cause }, cause });
        }
    }

    fn stirred(&mut self, actor: ActorId, stir: Stir, frame: &Frame) -> Option<()> {
        let (cause, task) = (frame.cause, |serial: u64| TaskHandle { actor, serial });
        match stir {
            Stir::Start(slot, payload) => {
                self.abilities(actor)?.best_grant(slot)?;
                self.activate_any(actor, &[slot], &payload, cause).ok()?;
            }
            Stir::Wake { task: serial, exit, mut values } => {
                let is_gone = matches!(self.task(task(serial))?.wait, Wait::Effect(effect) if self.active(effect).is_none());
                let is_last = is_gone || !self.at_task(task(serial), cause)?.node.repeats;
                self.wake(task(serial), is_last, cause, |engine, at| {
                    values.drain(..).for_each(|(pin, value)| engine.put(at, pin, || value));
                    engine.leave(at, exit);
                });
            }
            Stir::Recheck(serial) => {
                self.wake(task(serial), false, cause, |engine, at| _ = engine.recheck(at, task(serial)))
            }
            Stir::Abandon(serial) => self.wake(task(serial), true, cause, |_, _| {}),
            Stir::TagTriggers(grant) => self.follow_tag_triggers(actor, grant, cause)?,
            Stir::EffectGrants(serial) => self.follow_effect_grants(EffectHandle { actor, serial }, cause)?,
            Stir::Recount(ability) if self.spend(frame) => {
                self.recount_charges(actor, ability, cause);
                self.settle(cause);
            }
            Stir::Recount(_) => {}
            Stir::Buffered => self.try_buffered(actor)?,
        }
        Some(())
    }

    fn follow_tag_triggers(&mut self, actor: ActorId, serial: u64, cause: Option<EventId>) -> Option<()> {
        let (library, slot) = (self.library, self.abilities(actor)?.grants.get(serial)?.slot);
        for (place, trigger) in (0..).zip(&library.ability(slot.ability)?.triggers) {
            let (TriggerDef::TagAdded(tag) | TriggerDef::TagPresent(tag)) = *trigger else { continue };
            let state = self.actor_mut(actor)?;
            let is_held = state.tags.within(tag, library) > 0;
            let is_best = state.abilities.best_grant(slot).is_some_and(|best| best.serial == serial);
            let tripped = &mut state.abilities.grants.get_mut(serial)?.tripped;
            if is_held == tripped.contains(&place) {
                continue;
            }
            tripped.retain(|other| *other != place);
            tripped.extend(is_held.then_some(place));
            if is_held && is_best {
                let payload = Payload { tag: Some(tag), ..Payload::default() };
                let _denial_is_an_event = self.activate_any(actor, &[slot], &payload, cause);
            } else if !is_held && *trigger == TriggerDef::TagPresent(tag) {
                self.cancel_where(actor, cause, |instance| instance.slot == slot);
            }
        }
        Some(())
    }

    /// Has all that an actor's abilities follow looked at again, after its state was replaced. The caller settles.
    pub(crate) fn stir_everything(&mut self, actor: ActorId) -> Option<()> {
        let (state, library) = (self.view.actors.get(actor)?, self.library);
        let grants_some =
            |effect: EffectId| library.effect(effect).is_some_and(|effect| !effect.abilities.is_empty());
        let effects =
            state.effects.iter().filter(|active| grants_some(active.spec.effect)).map(|active| active.serial);
        let abilities = &state.abilities;
        let stirs = (effects
            .chain(abilities.grants.iter().filter_map(|grant| Some(grant.by_effect?.0)))
            .map(Stir::EffectGrants))
        .chain(abilities.grants.iter().map(|grant| Stir::TagTriggers(grant.serial)));
        stirs.for_each(|stir| self.work.agenda.defer(Deferred::Stir { actor, stir, cause: None }));
        let on_others = abilities.tasks.iter().filter(|task| task.on.is_some_and(|on| on != actor));
        let mut tasks = self.watchers.listeners(actor).to_vec();
        tasks.extend(on_others.map(|task| TaskHandle { actor, serial: task.serial }));
        for handle in tasks {
            let Some(task) = self.task(handle) else { continue };
            let stir = match task.wait {
                _ if task.on.is_some_and(|on| !self.view.contains(on)) => Stir::Abandon(task.serial),
                Wait::Tag { .. } | Wait::Threshold { .. } => Stir::Recheck(task.serial),
                _ => continue,
            };
            self.stir(handle.actor, stir, None);
        }
        self.queue_buffered(actor);
        Some(())
    }
}

fn compare(comparison: Comparison, value: f64, threshold: f64) -> bool {
    match comparison {
        Comparison::Below => value < threshold,
        Comparison::AtLeast => value >= threshold,
        Comparison::Above => value > threshold,
        _ => value <= threshold,
    }
}
