//! An activation, from its checks to its graph.

use gasworks_schemas::assets::Instancing;

use super::filter::Choice;
use super::state::{Instance, Slot, Stage};
use super::{Notice, Payload};
use crate::formula::{Evaluator, Frame};
use crate::library::{ACTIVATED, AbilityDef, OccasionDef, Signal};
use crate::pooled::Pooled;
use crate::tags::TagCounts;
use crate::world::{Engine, Nesting};
use crate::{AbilityHandle, ActorId, Denial, EventId, EventKind, Interest, Limit, PinValue, Spec, Warning};

/// The instance that started, which may have ended already.
pub(super) type Started = Result<AbilityHandle, Denial>;

impl Evaluator<'_> {
    /// Gives the level that it would start at.
    pub(super) fn check_activation(
        &mut self,
        owner: ActorId,
        slot: Slot,
        payload: &Payload,
    ) -> Result<f64, Denial> {
        let (library, abilities) =
            (self.view.library(), self.view.actors.get(owner).map(|state| &state.abilities));
        let level =
            abilities.and_then(|abilities| abilities.best_grant(slot)).ok_or(Denial::NotGranted)?.level;
        let definition = library.ability(slot.ability).ok_or(Denial::Broken)?;
        let spec = Spec::blank(library.effect_for(slot.ability), owner).with_level(level);
        let running =
            abilities.and_then(|abilities| abilities.instances.iter().find(|other| other.slot == slot));
        let kept = abilities.and_then(|abilities| abilities.kept.iter().find(|(other, _)| *other == slot));
        let variables = (running.map(|instance| &*instance.values).or(kept.map(|(_, values)| &**values)))
            .filter(|_| definition.instancing == Instancing::PerActor)
            .unwrap_or(&definition.graph.slots);
        let locals = (payload.magnitude, &variables[..definition.graph.variables.len()]);
        let frame = Frame::of_ability(owner, payload.targets.first(), slot.item);
        let verdict = self.with_locals(locals, &spec, frame, |evaluator, scope| {
            evaluator.known(|evaluator| {
                evaluator.may_start(definition, slot, payload.instigator.unwrap_or(owner), scope)
            })
        });
        verdict.unwrap_or(Err(Denial::Role))?;
        Ok(level)
    }
}

impl Engine<'_> {
    /// Starts the first of `slots` that may start. If none may, each reason is an event, and the first is given.
    pub(super) fn activate_any(
        &mut self,
        owner: ActorId,
        slots: &[Slot],
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let mut denials = smallvec::SmallVec::<[(Slot, Denial); 2]>::new();
        for slot in slots {
            let frame = Frame { cause, ..Frame::new(owner, owner) };
            let started =
                self.nested(Nesting::Deed, self.library.effect_for(slot.ability), &frame, |engine| {
                    engine.activate_within_limits(owner, *slot, payload, cause)
                });
            match started.unwrap_or(Err(Denial::ChainStopped)) {
                Ok(handle) => return Ok(handle),
                Err(reason) => denials.push((*slot, reason)),
            }
            if started == Some(Err(Denial::TooManyInstances)) {
                let effect = self.library.effect_for(slot.ability);
                self.warn(owner, cause, Warning::PastLimit { effect, limit: Limit::RunningAbilities });
            }
        }
        // On a client, it is not denied but left to the server.
        let is_client = self.view.is_client;
        for (Slot { ability, item }, reason) in
            denials.iter().copied().filter(|own| !is_client || own.1 != Denial::Role)
        {
            self.emit(Interest::ABILITIES, owner, cause, || EventKind::Denied {
                ability,
                item,
                reason,
                at_commit: false,
            });
        }
        Err(denials.first().map_or(Denial::NotGranted, |(_, reason)| *reason))
    }

    /// Those with `preferred` as their item come first.
    pub(super) fn chosen_slots(
        &self,
        owner: ActorId,
        choice: &Choice<'_>,
        preferred: Option<ActorId>,
    ) -> smallvec::SmallVec<[Slot; 4]> {
        let matching = |abilities: &super::state::Abilities| {
            abilities.slots(|grant| choice.matches(grant.slot, self.library))
        };
        let mut slots = self.abilities(owner).map(matching).unwrap_or_default();
        slots.sort_by_key(|slot| preferred.is_some() && slot.item != preferred);
        if slots.is_empty() {
            // So that there is an event to say that it is not granted.
            slots.extend(choice.ability.map(|ability| Slot { ability, item: choice.item }));
        }
        slots
    }

    fn activate_within_limits(
        &mut self,
        owner: ActorId,
        slot: Slot,
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let level =
            self.evaluate(owner, cause, |evaluator| evaluator.check_activation(owner, slot, payload))?;
        let definition = self.library.ability(slot.ability).ok_or(Denial::Broken)?;
        if definition.instancing == Instancing::PerActor {
            self.cancel_where(owner, cause, |instance| instance.slot == slot);
            // Its ending may have started it again, or may be what asks for this activation.
            if self.abilities(owner).is_some_and(|abilities| abilities.is_running(slot)) {
                return Err(Denial::AlreadyActive);
            }
        }
        let handle = self.add_instance(owner, slot, definition, level, payload).ok_or(Denial::NotGranted)?;
        let Slot { ability, item } = slot;
        let cause = Some(self.emit(Interest::ABILITIES, owner, cause, || EventKind::Activated {
            ability,
            handle,
            item,
            level,
            targets: payload.targets.clone(),
        }));
        for tag in &definition.grants {
            self.change_tag(owner, *tag, cause, TagCounts::grant);
        }
        self.signal(owner, Signal::Ability(ability));
        self.notify(owner, &Notice::Activated(handle, slot), cause);
        self.settle(cause);
        self.cancel_tagged(owner, &definition.cancels, Some(ability), cause);
        let subject = self.subject_of(handle);
        self.react_to_ability(subject, OccasionDef::Activated, payload.magnitude, cause);
        self.run_flow(handle, ACTIVATED, Stage::Running, cause, |engine, at| {
            engine.put(at, "targets", || PinValue::Actors(payload.targets.clone()));
            engine.put(at, "instigator", || PinValue::Actors(payload.instigator.unwrap_or(owner).into()));
            engine.put(at, "tag", || PinValue::Tag(payload.tag));
            engine.put(at, "magnitude", || PinValue::Number(payload.magnitude));
            engine.leave(at, "then");
        });
        Ok(handle)
    }

    fn add_instance(
        &mut self,
        owner: ActorId,
        slot: Slot,
        definition: &AbilityDef,
        level: f64,
        payload: &Payload,
    ) -> Option<AbilityHandle> {
        let mut spec = Spec::blank(self.library.effect_for(slot.ability), owner).with_level(level);
        spec.extras.context = slot
            .item
            .into_iter()
            .fold(payload.context.clone().with_ability(slot.ability), crate::Context::with_causer);
        let (since, is_local) = (self.view.now(), self.is_local(slot.ability));
        let abilities = self.abilities_mut(owner).filter(|abilities| abilities.best_grant(slot).is_some())?;
        let mut values = Pooled::copy_of(&definition.graph.slots);
        if let Some(place) = abilities.kept.iter().position(|(other, _)| *other == slot) {
            let (_, mut kept) = abilities.kept.remove(place);
            values.iter_mut().zip(kept.drain(..)).for_each(|(value, kept)| *value = kept);
        }
        let serial = abilities.serial(is_local);
        abilities.instances.push(Instance {
            serial,
            slot,
            since,
            spec,
            tag: payload.tag,
            instigator: payload.instigator.unwrap_or(owner),
            targets: payload.targets.clone(),
            magnitude: payload.magnitude,
            grants: definition.grants.as_slice().into(),
            values,
            loans: smallvec::SmallVec::new(),
            stage: Stage::Running,
            flows: 0,
        });
        Some(AbilityHandle { actor: owner, serial })
    }
}
