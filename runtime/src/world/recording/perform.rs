//! Makes recorded calls again, through the same `Driver` and with the same checks. What a call gave was the game's to
//! deal with, and one that no longer fits shows as a replay that is out of step.

use super::format::{Call, Deed, Filter, SavedPayload};
use crate::world::Checkpoint;
use crate::world::save::{ROLES, Reader, read_targets};
use crate::{
    AbilityFilter, AbilityHandle, ActorId, AttributeId, Commands, Driver, EffectFilter, EffectHandle, Grant,
    GrantHandle, Hit, Library, Micros, Payload, ProjectileHandle, SetId, TagId, TaskHandle, TemplateId, View,
};

pub(super) fn perform(
    driver: &mut Driver<'_>,
    library: &Library,
    names: &[String],
    call: &Call,
    spawned: &mut dyn FnMut(&View, ActorId),
) -> Option<()> {
    let mut reader = Reader::new(library, names);
    let mut all = |driver: &mut Driver<'_>, calls: &[Call]| {
        calls.iter().for_each(|call| _ = perform(driver, library, names, call, spawned))
    };
    if !matches!(call, Call::Swap) && !driver.library().has_same_content(library) {
        return None;
    }
    match call {
        Call::Advance(until) => driver.advance(Micros::new(*until) - driver.now()).ok(),
        Call::Spawn(None, _) => driver.spawn_empty().ok().map(|actor| spawned(driver, actor)),
        Call::Spawn(Some(template), values) => {
            let values: Vec<_> =
                values.iter().filter_map(|(name, value)| Some((reader.id(*name)?, *value))).collect();
            driver
                .spawn_with(reader.id::<TemplateId>(*template)?, &values)
                .ok()
                .map(|actor| spawned(driver, actor))
        }
        Call::On(actor, deed) => act(driver, &mut reader, ActorId::from_bits(*actor), deed),
        Call::Batch(calls) => {
            driver.batch(|driver| all(driver, calls));
            Some(())
        }
        Call::Replay(actor, at, saved, calls) => {
            saved.validate(driver.actors.spawned, *at).ok()?;
            let (actor, at) = (ActorId::from_bits(*actor), Micros::new(*at));
            let checkpoint =
                Checkpoint { library: library.clone(), actor, at, state: reader.actor(actor, saved) };
            reader.is_flawless().then(|| driver.replay(&checkpoint, |driver| all(driver, calls)).ok())?
        }
        Call::WorkLimit(units) => {
            driver.set_work_limit(*units);
            Some(())
        }
        Call::Swap => driver.swap_library(library).ok().map(drop),
    }
}

fn act(driver: &mut Driver<'_>, reader: &mut Reader<'_>, actor: ActorId, deed: &Deed) -> Option<()> {
    let (effect, other) =
        (|serial: &u64| EffectHandle { actor, serial: *serial }, |bits: &u64| ActorId::from_bits(*bits));
    let task = |serial: &u64| TaskHandle { actor, serial: *serial };
    let outcome = match deed {
        Deed::Despawn => driver.despawn(actor),
        Deed::AddSet(set) => driver.add_set(actor, reader.id::<SetId>(*set)?),
        Deed::RemoveSet(set) => driver.remove_set(actor, reader.id::<SetId>(*set)?),
        Deed::SetBase(attribute, value) => {
            driver.set_base(actor, reader.id::<AttributeId>(*attribute)?, *value)
        }
        Deed::AddTag(tag) => driver.add_tag(actor, reader.id::<TagId>(*tag)?),
        Deed::RemoveTag(tag) => driver.remove_tag(actor, reader.id::<TagId>(*tag)?),
        Deed::Apply(spec) => driver.apply(&reader.loose_spec(spec)?, actor).map(drop),
        Deed::RemoveStacks(serial, stacks) => driver.remove_stacks(effect(serial), *stacks),
        Deed::RemoveMatching(filter) => driver.remove_matching(actor, &effects(reader, filter)?).map(drop),
        Deed::SetLevel(serial, level) => driver.set_level(effect(serial), *level),
        Deed::SetCaller(serial, tag, value) => {
            driver.set_caller(effect(serial), reader.id::<TagId>(*tag)?, *value)
        }
        Deed::SetRemaining(serial, remaining) => {
            driver.set_remaining(effect(serial), Micros::new(*remaining))
        }
        Deed::Grant(ability, level, input, item) => {
            let input = input.and_then(|input| reader.id(input));
            let terms = Grant { level: *level, input, item: item.as_ref().map(other) };
            driver.grant(actor, reader.id::<crate::AbilityId>(*ability)?, terms).map(drop)
        }
        Deed::Revoke(serial) => driver.revoke(GrantHandle { actor, serial: *serial }),
        Deed::RevokeMatching(filter) => driver.revoke_matching(actor, &abilities(reader, filter)?).map(drop),
        Deed::Equip(item) => driver.equip(actor, other(item)),
        Deed::HandOver(item, to) => driver.hand_over(other(item), actor, other(to)).map(drop),
        Deed::ActivateMatching(filter, sent) => {
            driver.activate_matching(actor, &abilities(reader, filter)?, &payload(reader, sent)).map(drop)
        }
        Deed::Cancel(serial) => driver.cancel(AbilityHandle { actor, serial: *serial }).map(drop),
        Deed::CancelMatching(filter) => driver.cancel_matching(actor, &abilities(reader, filter)?).map(drop),
        Deed::Press(input, sent) => {
            driver.press(actor, reader.id::<TagId>(*input)?, &payload(reader, sent)).map(drop)
        }
        Deed::Release(input) => driver.release(actor, reader.id::<TagId>(*input)?),
        Deed::PressMatching(filter, sent) => {
            driver.press_matching(actor, &abilities(reader, filter)?, &payload(reader, sent)).map(drop)
        }
        Deed::ReleaseMatching(filter) => driver.release_matching(actor, &abilities(reader, filter)?),
        Deed::Confirm(aim) => driver.confirm(actor, &read_targets(aim)).map(drop),
        Deed::Decline => driver.decline(actor).map(drop),
        Deed::AnswerTask(serial, aim) => {
            driver.answer_task(task(serial), aim.as_ref().map(read_targets).as_ref())
        }
        Deed::SupplyAim(serial, aim) => driver.supply_aim(task(serial), &read_targets(aim)),
        Deed::FinishTask(serial, exit, outputs) => {
            let outputs: Option<Vec<_>> =
                outputs.iter().map(|(name, value)| Some((name.as_str(), reader.value(value)?))).collect();
            driver.finish_task(task(serial), exit, &outputs?)
        }
        Deed::SendEvent(tag, sent) => {
            driver.send_event(actor, reader.id::<TagId>(*tag)?, &payload(reader, sent))
        }
        Deed::ChangeCooldowns(filter, change, amount) => {
            driver.change_cooldowns(actor, &abilities(reader, filter)?, *change, *amount).map(drop)
        }
        Deed::ProjectileHit(projectile, hit) => {
            let hit = hit.map(|(point, normal, part)| Hit::new(point, normal, part));
            driver.projectile_hit(ProjectileHandle::from_bits(*projectile), actor, hit).map(drop)
        }
        Deed::EndProjectile(serial) => driver.end_projectile(ProjectileHandle { actor, serial: *serial }),
        Deed::SwapAvatar(avatar) => driver.swap_avatar(actor, *avatar),
        Deed::SetRole(role) => driver.set_role(actor, *ROLES.get(usize::from(*role))?),
    };
    outcome.ok()
}

/// Queues a command as a hook did.
pub(super) fn queue(
    commands: &mut Commands,
    reader: &mut Reader<'_>,
    actor: ActorId,
    deed: &Deed,
) -> Option<()> {
    match deed {
        Deed::Apply(spec) => commands.apply(reader.loose_spec(spec)?, actor),
        Deed::RemoveStacks(serial, _) => commands.remove(EffectHandle { actor, serial: *serial }),
        Deed::AddTag(tag) => commands.add_tag(actor, reader.id(*tag)?),
        Deed::RemoveTag(tag) => commands.remove_tag(actor, reader.id(*tag)?),
        Deed::SetBase(attribute, value) => commands.set_base(actor, reader.id(*attribute)?, *value),
        Deed::ActivateMatching(filter, sent) => {
            commands.activate(actor, reader.id(filter.what?)?, payload(reader, sent))
        }
        Deed::SendEvent(tag, sent) => commands.send_event(actor, reader.id(*tag)?, payload(reader, sent)),
        Deed::Despawn => commands.despawn(actor),
        _ => return None,
    }
    Some(())
}

fn payload(reader: &mut Reader<'_>, saved: &SavedPayload) -> Payload {
    Payload {
        tag: None,
        instigator: saved.instigator.map(ActorId::from_bits),
        targets: read_targets(&saved.targets),
        magnitude: saved.magnitude,
        context: saved.context.as_ref().map(|context| reader.context(context)).unwrap_or_default(),
    }
}

fn effects(reader: &mut Reader<'_>, saved: &Filter) -> Option<EffectFilter> {
    let [any, all, none]: [Vec<TagId>; 3] = saved.tags.each_ref().map(|tags| reader.ids(tags));
    let mut filter = EffectFilter::default().any_tag(&any).all_tags(&all).no_tag(&none);
    if let Some(effect) = saved.what {
        filter = filter.effect(reader.id(effect)?);
    }
    let filter = saved.actor.map(ActorId::from_bits).into_iter().fold(filter, EffectFilter::source);
    Some(saved.stacks.into_iter().fold(filter, EffectFilter::stacks))
}

fn abilities(reader: &mut Reader<'_>, saved: &Filter) -> Option<AbilityFilter> {
    let [any, all, none]: [Vec<TagId>; 3] = saved.tags.each_ref().map(|tags| reader.ids(tags));
    let mut filter = AbilityFilter::default().any_tag(&any).all_tags(&all).no_tag(&none);
    if let Some(ability) = saved.what {
        filter = filter.ability(reader.id(ability)?);
    }
    Some(saved.actor.map(ActorId::from_bits).into_iter().fold(filter, AbilityFilter::item))
}
