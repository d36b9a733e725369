//! What happens to an actor reaches the tasks that listen to it, and the triggers of its grants.
//!
//! Who hears is decided on the spot, and they go on when the world has settled.

use super::agenda::WakeUp;
use super::world_mut::WorldMut;
use crate::library::{Awaited, EffectMatcher, OutputPin, TaskOp, TriggerDef};
use crate::state::{AbilitySelector, Slot, Wait};
use crate::{
    AbilityHandle, ActorId, AttributeId, EffectHandle, EventId, Payload, PinValue, Spec, TagId, TaskHandle,
    View,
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

/// Says whether anything heard, in which case the caller settles.
#[inline]
pub(crate) fn notify(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    notice: &Notice<'_>,
    cause: Option<EventId>,
) -> bool {
    let can_trigger = matches!(notice, Notice::Event(..) | Notice::Tag(_) | Notice::AvatarSwapped);
    let is_tripped = can_trigger && trip_triggers(world, actor, notice, cause);
    let is_heard = world.watchers.has_listeners(actor) && tell_tasks(world, actor, notice, cause);
    is_tripped || is_heard
}

fn trip_triggers(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    notice: &Notice<'_>,
    cause: Option<EventId>,
) -> bool {
    let library = world.library;
    let Some(abilities) = world.view.abilities_of(actor) else { return false };
    let hears = |trigger: &TriggerDef| match (trigger, notice) {
        (TriggerDef::Event(wanted), Notice::Event(tag, _))
        | (TriggerDef::TagAdded(wanted) | TriggerDef::TagPresent(wanted), Notice::Tag(tag)) => {
            library.tag_matches(*tag, *wanted)
        }
        (TriggerDef::AvatarSwapped, Notice::AvatarSwapped) => true,
        _ => false,
    };
    world.memory.fuel += abilities.grants.len() as u64 / 4;
    let mut is_tripped = false;
    for grant in abilities.grants.iter() {
        if !library.ability(grant.slot.ability).is_some_and(|ability| ability.triggers.iter().any(hears)) {
            continue;
        }
        let wake_up = match notice {
            Notice::Tag(_) => WakeUp::TagTriggers(grant.serial),
            _ if abilities.best_grant(grant.slot).is_none_or(|best| best.serial != grant.serial) => continue,
            Notice::Event(_, payload) => WakeUp::Start(grant.slot, (*payload).clone()),
            _ => WakeUp::Start(grant.slot, Payload::default()),
        };
        world.agenda.wake_up(actor, wake_up, cause);
        is_tripped = true;
    }
    is_tripped
}

fn tell_tasks(world: &mut WorldMut<'_>, actor: ActorId, notice: &Notice<'_>, cause: Option<EventId>) -> bool {
    let listeners = world.watchers.listeners(actor);
    world.memory.fuel += listeners.len() as u64;
    let mut is_heard = false;
    for task in listeners {
        if let Some(wake_up) = hear(world.view, *task, actor, notice) {
            world.agenda.wake_up(task.actor, wake_up, cause);
            is_heard = true;
        }
    }
    is_heard
}

fn hear(view: &View, handle: TaskHandle, actor: ActorId, notice: &Notice<'_>) -> Option<WakeUp> {
    let library = view.library();
    let abilities = &view.changeable(handle.actor)?.abilities;
    let task = abilities.tasks.get(handle.serial).filter(|task| task.on == Some(actor))?;
    let instance = abilities.instances.get(task.instance)?;
    let node = library.ability(instance.slot.ability)?.graph.nodes.get(task.node as usize)?;
    if matches!(notice, Notice::Despawned) {
        return Some(WakeUp::Abandon(task.serial));
    }
    let TaskOp::Listen { until, .. } = node.op.task()? else { return None };
    let heard = |values: &[(OutputPin, PinValue)]| {
        Some(WakeUp::Heard { task: task.serial, values: values.iter().cloned().collect() })
    };
    let is_effect = |matcher: &EffectMatcher, spec: &Spec, handle: Option<EffectHandle>| match task.wait {
        Wait::Effect(wanted) => handle == Some(wanted),
        _ => {
            matcher.effect.is_none_or(|effect| effect == spec.effect)
                && (matcher.tags.is_empty() || matcher.tags.iter().any(|tag| spec.matches(library, *tag)))
        }
    };
    let own = AbilityHandle { actor: handle.actor, serial: instance.serial };
    match (until, *notice) {
        (Awaited::Event { exact, pins, .. }, Notice::Event(tag, payload))
            if let Wait::Event(wanted) = task.wait
                && (tag == wanted || !exact && library.tag_matches(tag, wanted)) =>
        {
            heard(&[
                (pins.tag, PinValue::Tag(Some(tag))),
                (pins.magnitude, PinValue::Number(payload.magnitude)),
                (pins.instigator, PinValue::Actors(payload.instigator.unwrap_or(actor).into())),
                (pins.targets, PinValue::Actors(payload.targets.clone())),
            ])
        }
        (Awaited::Tag { .. }, Notice::Tag(changed))
            if let Wait::Tag { tag, .. } = task.wait
                && library.tag_matches(changed, tag) =>
        {
            Some(WakeUp::Recheck(task.serial))
        }
        (Awaited::Threshold { attribute: wanted, .. }, Notice::Attribute { attribute, .. })
            if *wanted == attribute =>
        {
            Some(WakeUp::Recheck(task.serial))
        }
        (
            Awaited::AttributeChange { attribute: wanted, old: old_pin, new: new_pin },
            Notice::Attribute { attribute, old, new },
        ) if *wanted == attribute => {
            heard(&[(*old_pin, PinValue::Number(old)), (*new_pin, PinValue::Number(new))])
        }
        (Awaited::EffectApplied { effects, handle, source }, Notice::Applied(spec, effect))
            if is_effect(effects, spec, effect) =>
        {
            heard(&[
                (*handle, PinValue::Handle(effect.into_iter().collect())),
                (*source, PinValue::Actors(spec.source.into())),
            ])
        }
        (
            Awaited::EffectRemoved { effects, expired: pin, .. },
            Notice::Stacks { spec, handle, new: 0, expired, .. },
        ) if is_effect(effects, spec, Some(handle)) => heard(&[(*pin, PinValue::Condition(expired))]),
        (
            Awaited::StackChange { effects, old: old_pin, new: new_pin, .. },
            Notice::Stacks { spec, handle, old, new, .. },
        ) if old != new && is_effect(effects, spec, Some(handle)) => {
            heard(&[(*old_pin, PinValue::Number(old.into())), (*new_pin, PinValue::Number(new.into()))])
        }
        (Awaited::AbilityActivated(matcher), Notice::Activated(other, slot))
        | (Awaited::AbilityCommitted(matcher), Notice::Committed(other, slot))
            if other != own && AbilitySelector::of(matcher).matches(slot, library) =>
        {
            heard(&[])
        }
        _ => None,
    }
}
