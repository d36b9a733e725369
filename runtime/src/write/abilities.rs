//! Instances, grants and projectiles coming and going, as far as that sets nothing off.

use super::casts;
use crate::Targets;
use crate::host::places;
use crate::state::Stopwatch;
use smallvec::SmallVec;

use super::world_mut::WorldMut;
use crate::base::Pooled;
use crate::library::AbilityDef;
use crate::state::{Granted, Instance, Slot, Stage};
use crate::{
    AbilityHandle, ActorId, EventId, EventKind, GrantHandle, Interest, Payload, PinValue, ProjectileHandle,
    Spec, View,
};

/// `None` if the owner has lost its grant.
pub(crate) fn add_instance(
    view: &mut View,
    owner: ActorId,
    slot: Slot,
    definition: &AbilityDef,
    level: f64,
    payload: &Payload,
) -> Option<AbilityHandle> {
    let mut spec = Spec::blank(view.library().effect_for(slot.ability), owner).with_level(level);
    spec.context = payload.context.clone().with_ability(slot.ability);
    if let Some(item) = slot.item {
        spec.context = std::mem::take(&mut spec.context).with_causer(item);
    }
    if !view.library().overview().remembered.is_empty() {
        casts::begin(view, &mut spec);
    }
    let since = view.now();
    let stopwatch = Stopwatch::start(view, owner, definition.clock);
    let is_local = view.is_local(slot.ability);
    let lag = view.authority.lag_of(owner);
    let abilities = view.abilities_mut(owner)?;
    abilities.best_grant(slot)?;
    let mut values: Pooled<Vec<PinValue>> = PinValue::initial(&definition.graph).collect();
    if let Some(place) = abilities.kept.iter().position(|(other, _)| *other == slot) {
        let (_, mut kept) = abilities.kept.remove(place);
        for (value, kept) in values.iter_mut().zip(kept.drain(..)) {
            *value = kept;
        }
    }
    let serial = abilities.serial(is_local);
    let mut grants = SmallVec::new();
    for tag in &definition.grants {
        grants.push(*tag);
    }
    abilities.instances.push(Instance {
        serial,
        stopwatch,
        slot,
        since,
        spec,
        tag: payload.tag,
        instigator: payload.instigator.unwrap_or(owner),
        targets: payload.targets.clone(),
        magnitude: payload.magnitude,
        is_free: payload.is_free,
        lag,
        grants,
        values,
        scoped_grants: SmallVec::new(),
        stage: Stage::Running,
        flows: 0,
    });
    Some(AbilityHandle { actor: owner, serial })
}

/// An instance has started with an aim, or has had one confirmed.
#[inline]
pub(crate) fn take_aim(world: &mut WorldMut<'_>, handle: AbilityHandle, aim: &Targets) {
    if aim.is_empty() {
        return;
    }
    if world.library.overview().keeps_aims {
        let point = places::point_of(aim, world.view, world.host);
        if point.is_some()
            && let Some(instance) = world.view.instance_mut(handle)
        {
            instance.spec.extras.heritage.set_aim(point, aim.first());
        }
    }
    if !world.view.is_replaying() {
        world.host.turn_to(world.view, handle.actor, aim);
    }
}

/// Says whether the instance was in the stage `from`.
#[inline]
pub(crate) fn change_stage(view: &mut View, handle: AbilityHandle, from: Stage, to: Stage) -> bool {
    match view.instance_mut(handle) {
        Some(instance) if instance.stage == from => {
            instance.stage = to;
            true
        }
        _ => false,
    }
}

/// Takes away the grants of a slot that were left for its running instances to finish.
pub(crate) fn drop_leaving_grants(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    slot: Slot,
    cause: Option<EventId>,
) {
    let Some(abilities) = world.view.abilities_mut(actor) else { return };
    if abilities.best_grant(slot).is_none() {
        if abilities.is_running(slot) {
            return;
        }
        abilities.kept.retain(|(other, _)| *other != slot);
    }
    let is_leaving = |grant: &&Granted| grant.is_leaving && grant.slot == slot;
    while let Some(abilities) = world.view.abilities_mut(actor)
        && let Some(serial) = abilities.grants.iter().find(is_leaving).map(|grant| grant.serial)
    {
        abilities.grants.remove(serial);
        let grant = GrantHandle { actor, serial };
        world.emit(Interest::ABILITIES, actor, cause, || EventKind::Revoked { ability: slot.ability, grant });
    }
}

/// Gives the event. Its `on_end` effect is the caller's to apply.
pub(crate) fn remove_projectile(
    world: &mut WorldMut<'_>,
    projectile: ProjectileHandle,
    cause: Option<EventId>,
) -> Option<EventId> {
    let flying =
        world.view.last_known_mut(projectile.actor)?.abilities.projectiles.remove(projectile.serial)?;
    let cause = cause.or(Some(flying.cause));
    Some(
        world
            .emit(Interest::ABILITIES, projectile.actor, cause, || EventKind::ProjectileEnded { projectile }),
    )
}
