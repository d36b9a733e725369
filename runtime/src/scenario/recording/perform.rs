//! Makes recorded calls again, through the same `Driver` and with the same checks. What a call gave was the game's to
//! deal with, and one that no longer fits shows as a replay that is out of step.

use crate::ClockId;
use crate::persist::recording::format::{Call, Command, Filter, SavedPayload};
use crate::persist::save::{ROLES, Reader, read_targets};
use crate::state::Remote;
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
) {
    if !matches!(call, Call::Swap) && !driver.library().has_same_content(library) {
        return;
    }
    let mut reader = Reader::new(library, names);
    let mut perform_all = |driver: &mut Driver<'_>, calls: &[Call]| {
        for call in calls {
            perform(driver, library, names, call, spawned);
        }
    };
    match call {
        Call::Advance(until) => _ = driver.advance(Micros::new(*until) - driver.now()),
        Call::Spawn(None, _) => {
            if let Ok(actor) = driver.spawn_empty() {
                spawned(driver, actor);
            }
        }
        Call::Spawn(Some(template), values) => {
            let values: Vec<_> =
                values.iter().filter_map(|(name, value)| Some((reader.id(*name)?, *value))).collect();
            if let Some(template) = reader.id::<TemplateId>(*template)
                && let Ok(actor) = driver.spawn_with(template, &values)
            {
                spawned(driver, actor);
            }
        }
        Call::On(actor, command) => _ = act(driver, &mut reader, ActorId::from_bits(*actor), command),
        Call::Batch(calls) => {
            driver.batch(|driver| perform_all(driver, calls));
        }
        Call::Replay(actor, at, saved, calls) => {
            if saved.validate(driver.actors.spawned(), *at).is_err() {
                return;
            }
            let actor = ActorId::from_bits(*actor);
            let state = reader.actor(actor, saved);
            if reader.is_flawless() {
                let checkpoint = Checkpoint { library: library.clone(), actor, at: Micros::new(*at), state };
                _ = driver.replay(&checkpoint, |driver| perform_all(driver, calls));
            }
        }
        Call::WorkLimit(units) => {
            driver.set_work_limit(*units);
        }
        Call::ActFor(remote) => driver.act_for(remote.map(|(actor, lag, slack)| Remote {
            actor: ActorId::from_bits(actor),
            lag: Micros::new(lag),
            slack,
            is_checked: false,
        })),
        Call::Swap => _ = driver.swap_library(library),
    }
}

/// What the driver answered, or `None` if the command names something that the library lacks.
fn act(
    driver: &mut Driver<'_>,
    reader: &mut Reader<'_>,
    actor: ActorId,
    command: &Command,
) -> Option<Result<(), crate::Error>> {
    let effect = |serial: &u64| EffectHandle { actor, serial: *serial };
    let other = |bits: &u64| ActorId::from_bits(*bits);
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
        Command::Unequip(item) => driver.unequip(actor, other(item)).map(drop),
        Command::SetGrantLevel(serial, level) => {
            driver.set_level(GrantHandle { actor, serial: *serial }, *level)
        }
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
        Command::AdvanceClock(clock, turns) => {
            driver.advance_clock(actor, reader.id::<ClockId>(*clock)?, *turns)
        }
        Command::BlockMotion => driver.block_motion(actor).map(drop),
        Command::EndProjectile(serial) => driver.end_projectile(ProjectileHandle { actor, serial: *serial }),
        Command::SwapAvatar(avatar) => driver.swap_avatar(actor, *avatar),
        Command::SetRole(role) => driver.set_role(actor, *ROLES.get(usize::from(*role))?),
    };
    Some(outcome)
}

/// Queues a command as a hook did. One that names something which the library lacks is skipped.
pub(super) fn queue(commands: &mut Commands, reader: &mut Reader<'_>, actor: ActorId, command: &Command) {
    match command {
        Command::Apply(spec) if let Some(spec) = reader.loose_spec(spec) => commands.apply(spec, actor),
        Command::RemoveStacks(serial, _) => commands.remove(EffectHandle { actor, serial: *serial }),
        Command::AddTag(tag) if let Some(tag) = reader.id(*tag) => commands.add_tag(actor, tag),
        Command::RemoveTag(tag) if let Some(tag) = reader.id(*tag) => commands.remove_tag(actor, tag),
        Command::SetBase(attribute, value) if let Some(attribute) = reader.id(*attribute) => {
            commands.set_base(actor, attribute, *value)
        }
        Command::ActivateMatching(filter, sent)
            if let Some(ability) = filter.what.and_then(|name| reader.id(name)) =>
        {
            commands.activate(actor, ability, payload(reader, sent))
        }
        Command::SendEvent(tag, sent) if let Some(tag) = reader.id(*tag) => {
            commands.send_event(actor, tag, payload(reader, sent))
        }
        Command::Despawn => commands.despawn(actor),
        _ => {}
    }
}

fn payload(reader: &mut Reader<'_>, saved: &SavedPayload) -> Payload {
    Payload {
        tag: None,
        is_free: false,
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
    if let Some(source) = saved.actor {
        filter = filter.source(ActorId::from_bits(source));
    }
    if let Some(stacks) = saved.stacks {
        filter = filter.stacks(stacks);
    }
    Some(filter)
}

fn abilities(reader: &mut Reader<'_>, saved: &Filter) -> Option<AbilityFilter> {
    let [any, all, none]: [Vec<TagId>; 3] = saved.tags.each_ref().map(|tags| reader.ids(tags));
    let mut filter = AbilityFilter::default().any_tag(&any).all_tags(&all).no_tag(&none);
    if let Some(ability) = saved.what {
        filter = filter.ability(reader.id(ability)?);
    }
    if let Some(item) = saved.actor {
        filter = filter.item(ActorId::from_bits(item));
    }
    Some(filter)
}
