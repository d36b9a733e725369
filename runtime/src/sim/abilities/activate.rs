//! An activation, from its checks to its graph.

use gasworks_schemas::assets::Instancing;
use smallvec::SmallVec;

use super::flow::NodeRun;
use crate::library::{ACTIVATED, FIRST_EXIT, NodeOp, ReactionTrigger, Signal, TriggerMask};
use crate::sim::budget::Nesting;
use crate::sim::effects::Stimulus;
use crate::sim::engine::Engine;
use crate::state::{AbilitySelector, Slot, Stage, TagChange};
use crate::write::{Notice, abilities, notices, signals, tags};
use crate::{
    AbilityHandle, ActorId, Denial, EventId, EventKind, Interest, Limit, Payload, PinValue, Spec, TagId,
    View, Warning,
};

/// The instance that started, which may have ended already.
pub(crate) type Started = Result<AbilityHandle, Denial>;

/// The usable slots that match. If there is none, the ability that was asked for, so that an event can say that it is not
/// granted.
#[inline]
pub(super) fn matching_slots(
    view: &View,
    owner: ActorId,
    selector: &AbilitySelector<'_>,
) -> SmallVec<[Slot; 4]> {
    let mut slots = match view.abilities_of(owner) {
        Some(abilities) => abilities.slots(|grant| selector.matches(grant.slot, view.library())),
        None => SmallVec::new(),
    };
    if slots.is_empty()
        && let Some(ability) = selector.ability
    {
        slots.push(Slot { ability, item: selector.item });
    }
    slots
}

/// An instance as something that its owner's effects react to: its spec, and its first target. `None` if the owner has no
/// reactions to abilities.
#[inline]
pub(super) fn as_stimulus(view: &View, handle: AbilityHandle) -> Option<(Spec, Option<ActorId>)> {
    let state =
        view.actors.get(handle.actor).filter(|state| state.effects.may_answer(TriggerMask::ABILITIES))?;
    let instance = state.abilities.instances.get(handle.serial)?;
    Some((instance.spec.clone(), instance.targets.first()))
}

impl Engine<'_> {
    /// Those that have `item` are tried first.
    pub(crate) fn activate_matching(
        &mut self,
        owner: ActorId,
        selector: &AbilitySelector<'_>,
        item: Option<ActorId>,
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let mut slots = matching_slots(self.world.view, owner, selector);
        if item.is_some() {
            slots.sort_by_key(|slot| slot.item != item);
        }
        self.activate_any(owner, &slots, payload, cause)
    }

    /// Starts the first of `slots` that may start. If none may, each reason is an event, and the first is given.
    pub(super) fn activate_any(
        &mut self,
        owner: ActorId,
        slots: &[Slot],
        payload: &Payload,
        cause: Option<EventId>,
    ) -> Started {
        let mut denials = SmallVec::<[Denial; 2]>::new();
        for slot in slots {
            let effect = self.library.effect_for(slot.ability);
            let started = self.nested(Nesting::Work, effect, owner, cause, |engine| {
                engine.activate(owner, *slot, payload, cause)
            });
            match started.unwrap_or(Err(Denial::ChainStopped)) {
                Ok(handle) => return Ok(handle),
                Err(reason) => denials.push(reason),
            }
            if denials.last() == Some(&Denial::TooManyInstances) {
                self.world.warn(owner, cause, Warning::PastLimit { effect, limit: Limit::RunningAbilities });
            }
        }
        for (&Slot { ability, item }, &reason) in slots.iter().zip(&denials) {
            // On a client, it is not denied but left to the server.
            if !(self.world.view.is_client() && reason == Denial::Role) {
                self.world.emit(Interest::ABILITIES, owner, cause, || EventKind::Denied {
                    ability,
                    item,
                    reason,
                    at_commit: false,
                });
            }
        }
        Err(denials.first().copied().unwrap_or(Denial::NotGranted))
    }

    fn activate(&mut self, owner: ActorId, slot: Slot, payload: &Payload, cause: Option<EventId>) -> Started {
        let Slot { ability, item } = slot;
        let level = self
            .world
            .evaluate(owner, cause, |evaluator| evaluator.check_activation(owner, slot, payload))?;
        let definition = self.library.ability(ability).ok_or(Denial::Broken)?;
        if definition.instancing == Instancing::PerActor && definition.retrigger {
            self.cancel_where(owner, cause, |instance| instance.slot == slot);
            // Its ending may have started it again, or may be what asks for this activation.
            if self.world.view.abilities_of(owner).is_some_and(|abilities| abilities.is_running(slot)) {
                return Err(Denial::AlreadyActive);
            }
        }
        let world = &mut self.world;
        let handle = abilities::add_instance(world.view, owner, slot, definition, level, payload)
            .ok_or(Denial::NotGranted)?;
        let activated =
            || EventKind::Activated { ability, handle, item, level, targets: payload.targets.clone() };
        let cause = Some(world.emit(Interest::ABILITIES, owner, cause, activated));
        abilities::take_aim(world, handle, &payload.targets);
        tags::change_all(world, owner, &definition.grants, TagChange::Grant, cause);
        signals::fire(world, owner, Signal::Ability(ability));
        notices::notify(world, owner, &Notice::Activated(handle, slot), cause);
        self.settle(cause);
        self.cancel_tagged(owner, &definition.cancels, &definition.spares, Some(ability), cause);
        if let Some(stimulus) = as_stimulus(self.world.view, handle) {
            self.react_to_ability(stimulus, ReactionTrigger::Activated, payload.magnitude, cause);
        }
        self.run_flow(
            &NodeRun::new(handle, ability, definition, ACTIVATED, cause),
            Stage::Running,
            |engine, at| {
                let NodeOp::Activated { targets, instigator, tag, magnitude } = at.node.op else { return };
                engine.put(at, targets, || PinValue::Actors(payload.targets.clone()));
                engine.put(at, instigator, || PinValue::Actors(payload.instigator.unwrap_or(owner).into()));
                engine.put(at, tag, || PinValue::Tag(payload.tag));
                engine.put(at, magnitude, || PinValue::Number(payload.magnitude));
                engine.leave(at, FIRST_EXIT);
            },
        );
        Ok(handle)
    }

    #[inline(never)]
    pub(super) fn react_to_ability(
        &mut self,
        (mut spec, target): (Spec, Option<ActorId>),
        kind: fn(TagId) -> ReactionTrigger,
        amount: f64,
        cause: Option<EventId>,
    ) {
        let library = self.library;
        self.react(
            spec.source,
            target,
            TriggerMask::ABILITIES,
            &mut Stimulus::new(&mut spec, amount, cause),
            |on, _, spec| match on {
                ReactionTrigger::Activated(tag)
                | ReactionTrigger::Committed(tag)
                | ReactionTrigger::Ended(tag) => on == kind(tag) && spec.matches(library, tag),
                _ => false,
            },
        );
    }
}
