//! Builds the schedule and the watchers from an actor, for when its state comes from outside the rules.

use super::agenda::WakeUp;
use super::clocks;
use super::schedule::Phase;
use super::watchers::Watchers;
use super::world_mut::WorldMut;
use super::{attributes, conditions, effects, signals};
use crate::AbilityHandle;
use crate::state::Task;
use crate::state::{ActiveEffect, Dates, Wait};
use crate::{ActorId, EffectHandle, TaskHandle, View};
use smallvec::SmallVec;

/// Enters all that an actor waits for and follows.
pub(crate) fn enter(world: &mut WorldMut<'_>, actor: ActorId) {
    watch_effects(world, actor, true);
    schedule_effects(world, actor);
    enter_abilities(world, actor);
}

/// Before its state is replaced. The schedule drops what is outdated by itself.
pub(crate) fn leave(world: &mut WorldMut<'_>, actor: ActorId) {
    watch_effects(world, actor, false);
    listen(world, actor, false);
}

fn watch_effects(world: &mut WorldMut<'_>, actor: ActorId, is_watching: bool) {
    for active in world.view.actors.get(actor).into_iter().flat_map(|state| state.effects.iter()) {
        watch_active(world.watchers, world.view, actor, active, is_watching);
    }
}

pub(crate) fn watch(world: &mut WorldMut<'_>, handle: EffectHandle, is_watching: bool) {
    if let Some(active) = world.view.active(handle) {
        watch_active(world.watchers, world.view, handle.actor, active, is_watching);
    }
}

fn watch_active(
    watchers: &mut Watchers,
    view: &View,
    holder: ActorId,
    active: &ActiveEffect,
    is_watching: bool,
) {
    let Some(definition) = view.library().effect(active.spec.effect) else { return };
    let source = view.if_known(active.spec.source);
    if is_watching {
        watchers.add(active.handle(holder), source, definition);
    } else {
        watchers.remove(active.handle(holder), source, definition);
    }
}

pub(crate) fn schedule_effects(world: &mut WorldMut<'_>, actor: ActorId) {
    for handle in world.view.effect_handles(actor) {
        effects::reschedule(world, handle, Dates::default());
    }
}

/// All that an actor's abilities and cues wait for.
pub(crate) fn enter_abilities(world: &mut WorldMut<'_>, actor: ActorId) {
    schedule_abilities(world, actor);
    watch_abilities(world, actor);
}

pub(super) fn schedule_abilities(world: &mut WorldMut<'_>, actor: ActorId) {
    let Some(state) = world.view.actors.last_known(actor) else { return };
    let abilities = &state.abilities;
    let due = (abilities.recharges.iter().map(|recharge| (Phase::Cooldown, recharge.serial)))
        .chain(abilities.pauses.iter().map(|pause| (Phase::Cooldown, pause.serial)))
        .chain(abilities.tasks.iter().map(|task| (Phase::Task, task.serial)))
        .chain(abilities.montages.iter().map(|playing| (Phase::Task, playing.serial)))
        .chain(abilities.projectiles.iter().map(|flying| (Phase::Projectile, flying.serial)))
        .chain(state.cues.loops.iter().map(|looping| (Phase::Cue, looping.serial)))
        .chain([(Phase::Lifetime, 0)]);
    for (phase, serial) in due {
        world.schedule.enter(phase, actor, serial, &world.view.actors);
    }
}

/// Enters all that an actor follows, but none of its dates.
pub(crate) fn watch_everything(world: &mut WorldMut<'_>, actor: ActorId) {
    watch_effects(world, actor, true);
    watch_abilities(world, actor);
}

fn watch_abilities(world: &mut WorldMut<'_>, actor: ActorId) {
    listen(world, actor, true);
    enter_press(world, actor);
    let Some(state) = world.view.actors.get(actor) else { return };
    for other in
        state.ties.links().iter().flat_map(|link| link.actors()).filter(|other| world.view.contains(**other))
    {
        world.watchers.tie(*other, actor);
    }
    for item in state.abilities.items().collect::<SmallVec<[ActorId; 4]>>() {
        world.view.note_holder(item, actor);
    }
}

fn listen(world: &mut WorldMut<'_>, actor: ActorId, is_listening: bool) {
    let Some(abilities) = world.view.abilities_of(actor) else { return };
    for task in abilities.tasks.iter() {
        if matches!(task.wait, Wait::Until) {
            await_changes(world.watchers, world.view, actor, task, is_listening);
        }
        if let Some(on) = task.on.and_then(|on| world.view.if_known(on)) {
            world.watchers.listen(on, TaskHandle { actor, serial: task.serial }, is_listening);
        }
    }
}

/// For a `WaitUntil` task: its formula can read its owner, its item, and the target that it listens to.
pub(crate) fn await_changes(
    watchers: &mut Watchers,
    view: &View,
    owner: ActorId,
    task: &Task,
    is_waiting: bool,
) {
    let instance = view.instance(AbilityHandle { actor: owner, serial: task.instance });
    for actor in [Some(owner), task.on, instance.and_then(|instance| instance.slot.item)] {
        if let Some(actor) = actor.and_then(|actor| view.if_known(actor)) {
            watchers.set_waiting(actor, TaskHandle { actor: owner, serial: task.serial }, is_waiting);
        }
    }
}

pub(crate) fn enter_press(world: &mut WorldMut<'_>, owner: ActorId) {
    let Some(press) = world.view.abilities_of(owner).and_then(|abilities| abilities.buffered.as_ref()) else {
        return;
    };
    for other in press.others() {
        if other != owner && world.view.contains(other) {
            world.watchers.add_presser(other, owner);
        }
    }
}

/// Has all that the actor has, and all that follows it, looked at again. The caller settles.
pub(crate) fn mark_everything(world: &mut WorldMut<'_>, actor: ActorId) {
    let Some(state) = world.view.actors.get(actor) else { return };
    for attribute in state.attributes.ids().to_vec() {
        attributes::mark_modified(world, actor, attribute);
    }
    for handle in world.view.effect_handles(actor) {
        conditions::queue(world, handle);
    }
    signals::wake_watchers(world, actor, |_| true);
    clocks::queue_rates(world, actor);
    wake_grants(world, actor);
    wake_tasks(world, actor);
    signals::queue_buffered(world, actor);
}

fn wake_grants(world: &mut WorldMut<'_>, actor: ActorId) {
    let Some(state) = world.view.actors.get(actor) else { return };
    for active in state.effects.iter() {
        let Some(effect) = world.library.effect(active.spec.effect) else { continue };
        if !effect.abilities.is_empty() {
            world.agenda.wake_up(actor, WakeUp::EffectGrants(active.serial), None);
        }
        if effect.moves_charges {
            world.agenda.wake_up(actor, WakeUp::Retune, None);
        }
    }
    for (effect, _) in state.abilities.grants.iter().filter_map(|grant| grant.by_effect) {
        world.agenda.wake_up(actor, WakeUp::EffectGrants(effect), None);
    }
    for grant in state.abilities.grants.iter() {
        world.agenda.wake_up(actor, WakeUp::TagTriggers(grant.serial), None);
    }
}

/// Those that listen to the actor, and its own that listen to others.
fn wake_tasks(world: &mut WorldMut<'_>, actor: ActorId) {
    let Some(abilities) = world.view.abilities_of(actor) else { return };
    let on_others = abilities.tasks.iter().filter(|task| task.on.is_some_and(|on| on != actor));
    let on_others = on_others.map(|task| TaskHandle { actor, serial: task.serial });
    for handle in world.watchers.listeners(actor).iter().copied().chain(on_others) {
        let Some(task) = world.view.task_state(handle) else { continue };
        if task.on.is_some_and(|on| !world.view.contains(on)) {
            world.agenda.wake_up(handle.actor, WakeUp::Abandon(task.serial), None);
        } else if matches!(task.wait, Wait::Tag { .. } | Wait::Threshold { .. } | Wait::Until) {
            world.agenda.wake_up(handle.actor, WakeUp::Recheck(task.serial), None);
        }
    }
}
