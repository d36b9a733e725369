//! Makes recorded calls again, through the same `Driver` and with the same checks. What a call gave was the game's to
//! deal with, and one that no longer fits shows as a replay that is out of step.

use crate::persist::recording::format::{Call, Command, Filter, SavedPayload};
use crate::persist::save::{ROLES, Reader, read_targets};
use crate::{
    AbilityFilter, AbilityHandle, ActorId, AttributeId, Checkpoint, Commands, Driver, EffectFilter,
    EffectHandle, Grant, GrantHandle, Hit, Library, Micros, Payload, ProjectileHandle, SetId, TagId,
    TaskHandle, TemplateId, View,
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
        Call::On(actor, command) => act(driver, &mut reader, ActorId::from_bits(*actor), command),
        Call::Batch(calls) => {
            driver.batch(|driver| all(driver, calls));
            Some(())
        }
        Call::Replay(actor, at, saved, calls) => {
            saved.validate(driver.actors.spawned(), *at).ok()?;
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

fn act(driver: &mut Driver<'_>, reader: &mut Reader<'_>, actor: ActorId, command: &Command) -> Option<()> {
    let (effect, other) =
        (|serial: &u64| EffectHandle { actor, serial: *serial }, |bits: &u64| ActorId::from_bits(*bits));
    let task = |serial: &u64| TaskHandle { actor, serial: *serial };
    let outcome = match command {
        Command::Despawn => driver.despawn(actor),
        Command::AddSet(set) => driver.add_set(actor, reader.id::<SetId>(*set)?),
        Command::RemoveSet(set) => driver.remove_set(actor, reader.id::<SetId>(*set)?),
        Command::SetBase(attribute, value) => {
            driver.set_base(actor, reader.id::<AttributeId>(*attribute)?, *value)
        }
        Command::AddTag(tag) => driver.add_tag(actor, reader.id::<TagId>(*tag)?),
        Command::RemoveTag(tag) => driver.remove_tag(actor, reader.id::<TagId>(*tag)?),
        Command::Apply(spec) => driver.apply(&reader.loose_spec(spec)?, actor).map(drop),
        Command::RemoveStacks(serial, stacks) => driver.remove_stacks(effect(serial), *stacks),
        Command::RemoveMatching(filter) => driver.remove_matching(actor, &effects(reader, filter)?).map(drop),
        Command::SetLevel(serial, level) => driver.set_level(effect(serial), *level),
        Command::SetCaller(serial, tag, value) => {
            driver.set_caller(effect(serial), reader.id::<TagId>(*tag)?, *value)
        }
        Command::SetRemaining(serial, remaining) => {
            driver.set_remaining(effect(serial), Micros::new(*remaining))
        }
        Command::Grant(ability, level, input, item) => {
            let input = input.and_then(|input| reader.id(input));
            let terms = Grant { level: *level, input, item: item.as_ref().map(other) };
            driver.grant(actor, reader.id::<crate::AbilityId>(*ability)?, terms).map(drop)
        }
        Command::Revoke(serial) => driver.revoke(GrantHandle { actor, serial: *serial }),
        Command::RevokeMatching(filter) => {
            driver.revoke_matching(actor, &abilities(reader, filter)?).map(drop)
        }
        Command::Equip(item) => driver.equip(actor, other(item)),
        Command::HandOver(item, to) => driver.hand_over(other(item), actor, other(to)).map(drop),
        Command::ActivateMatching(filter, sent) => {
            driver.activate_matching(actor, &abilities(reader, filter)?, &payload(reader, sent)).map(drop)
        }
        Command::Cancel(serial) => driver.cancel(AbilityHandle { actor, serial: *serial }).map(drop),
        Command::CancelMatching(filter) => {
            driver.cancel_matching(actor, &abilities(reader, filter)?).map(drop)
        }
        Command::Press(input, sent) => {
            driver.press(actor, reader.id::<TagId>(*input)?, &payload(reader, sent)).map(drop)
        }
        Command::Release(input) => driver.release(actor, reader.id::<TagId>(*input)?),
        Command::PressMatching(filter, sent) => {
            driver.press_matching(actor, &abilities(reader, filter)?, &payload(reader, sent)).map(drop)
        }
        Command::ReleaseMatching(filter) => driver.release_matching(actor, &abilities(reader, filter)?),
        Command::Confirm(aim) => driver.confirm(actor, &read_targets(aim)).map(drop),
        Command::Decline => driver.decline(actor).map(drop),
        Command::AnswerTask(serial, aim) => {
            driver.answer_task(task(serial), aim.as_ref().map(read_targets).as_ref())
        }
        Command::SupplyAim(serial, aim) => driver.supply_aim(task(serial), &read_targets(aim)),
        Command::FinishTask(serial, exit, outputs) => {
            let outputs: Option<Vec<_>> =
                outputs.iter().map(|(name, value)| Some((name.as_str(), reader.value(value)?))).collect();
            driver.finish_task(task(serial), exit, &outputs?)
        }
        Command::SendEvent(tag, sent) => {
            driver.send_event(actor, reader.id::<TagId>(*tag)?, &payload(reader, sent))
        }
        Command::ChangeCooldowns(filter, change, amount) => {
            driver.change_cooldowns(actor, &abilities(reader, filter)?, *change, *amount).map(drop)
        }
        Command::ProjectileHit(projectile, hit) => {
            let hit = hit.map(|(point, normal, part)| Hit::new(point, normal, part));
            driver.projectile_hit(ProjectileHandle::from_bits(*projectile), actor, hit).map(drop)
        }
        Command::EndProjectile(serial) => driver.end_projectile(ProjectileHandle { actor, serial: *serial }),
        Command::SwapAvatar(avatar) => driver.swap_avatar(actor, *avatar),
        Command::SetRole(role) => driver.set_role(actor, *ROLES.get(usize::from(*role))?),
    };
    outcome.ok()
}

/// Queues a command as a hook did.
pub(super) fn queue(
    commands: &mut Commands,
    reader: &mut Reader<'_>,
    actor: ActorId,
    command: &Command,
) -> Option<()> {
    match command {
        Command::Apply(spec) => commands.apply(reader.loose_spec(spec)?, actor),
        Command::RemoveStacks(serial, _) => commands.remove(EffectHandle { actor, serial: *serial }),
        Command::AddTag(tag) => commands.add_tag(actor, reader.id(*tag)?),
        Command::RemoveTag(tag) => commands.remove_tag(actor, reader.id(*tag)?),
        Command::SetBase(attribute, value) => commands.set_base(actor, reader.id(*attribute)?, *value),
        Command::ActivateMatching(filter, sent) => {
            commands.activate(actor, reader.id(filter.what?)?, payload(reader, sent))
        }
        Command::SendEvent(tag, sent) => commands.send_event(actor, reader.id(*tag)?, payload(reader, sent)),
        Command::Despawn => commands.despawn(actor),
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
