//! Changes to attributes, with the host's hooks in their order.
//!
//! On the general path a change marks what depends on it as stale, [`refresh`] evaluates the stale values, and settling
//! later enforces bounds on base and announces what is different.

use super::notices::Notice;
use super::world_mut::WorldMut;
use super::{kernels, notices, signals};
use crate::eval::{Evaluator, Memory};
use crate::library::{AttributeDef, Signal};
use crate::state::{StoredAttribute, Value};
use crate::{ActorId, AttributeId, Change, EventId, EventKind, Interest, Warning};

/// An attribute's base and current.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BaseAndCurrent(pub f64, pub f64);

impl BaseAndCurrent {
    /// What events say of an attribute that the actor lacks.
    pub const MISSING: Self = Self(0.0, 0.0);
}

impl From<Value> for BaseAndCurrent {
    #[inline]
    fn from(value: Value) -> Self {
        Self(value.base, value.current)
    }
}

/// `None` if the actor lacks it, or may not change.
#[inline(always)]
fn changeable(world: &WorldMut<'_>, actor: ActorId, attribute: AttributeId) -> Option<StoredAttribute> {
    world.view.changeable(actor)?.attributes.get(attribute)
}

pub(super) fn mark_stale(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId) {
    if let Some(stored) = changeable(world, actor, attribute) {
        world.memory.dirty.mark_stale(actor, attribute, stored.value);
    }
}

/// For a lasting modifier that has come, gone or changed.
pub(super) fn mark_modified(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId) {
    if let Some(state) = world.view.actor_mut(actor) {
        state.attributes.set_modified(attribute, state.effects.modify(attribute, world.library));
    }
    mark_stale(world, actor, attribute);
}

/// Brings every stale attribute, and all that depends on it, up to date. Nothing is announced yet.
#[inline]
pub(super) fn refresh(world: &mut WorldMut<'_>) {
    if !world.memory.dirty.is_fresh() {
        refresh_stale(world);
    }
}

fn refresh_stale(world: &mut WorldMut<'_>) {
    while let Some((actor, attribute)) = world.memory.dirty.next_to_spread() {
        signals::fire(world, actor, Signal::Attribute(attribute));
    }
    let values = &mut world.kernels.values;
    Evaluator::new(world.view, world.memory, None).stale_values(values);
    for (index, value) in values.iter().enumerate() {
        let Some((actor, attribute)) = world.memory.dirty.nth_stale(index) else { break };
        let Some(state) = world.view.actors.get_mut(actor) else { continue };
        // Bounds reach a written base only when the world settles, so a dip in between costs nothing.
        let is_derived = world.library.attribute(attribute).derived.is_some();
        state.attributes.change(attribute, |own| {
            *own = Value { base: if is_derived { value.base } else { own.base }, ..*value };
        });
    }
    world.memory.dirty.mark_all_fresh();
}

/// Enforces bounds on every dirty attribute's base and announces it. Says whether any base moved.
#[inline]
pub(super) fn enforce_bounds(world: &mut WorldMut<'_>, cause: Option<EventId>) -> bool {
    let mut has_moved = false;
    let mut place = 0;
    while let Some((actor, attribute)) = world.memory.dirty.nth(place) {
        has_moved |= enforce(world, actor, attribute, cause);
        place += 1;
    }
    has_moved
}

/// Announces every dirty attribute as it stands, for when bounds will not come to rest.
#[cold]
pub(super) fn give_up_on_bounds(world: &mut WorldMut<'_>, cause: Option<EventId>) {
    if let Some((actor, attribute)) = world.memory.dirty.nth(0) {
        world.warn(actor, cause, Warning::Unsettled { attribute });
    }
    let mut place = 0;
    while let Some((actor, attribute)) = world.memory.dirty.nth(place) {
        announce_dirty(world, actor, attribute, cause);
        place += 1;
    }
}

/// Says whether base moved.
fn enforce(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) -> bool {
    let Some(entry) = world.memory.dirty.of(actor, attribute) else { return false };
    let Some(StoredAttribute { value, .. }) = changeable(world, actor, attribute) else { return false };
    let definition = world.library.attribute(attribute);
    let old_max = definition.keeps_ratio.then_some(entry.announced.limits.max);
    let base = if definition.meta {
        value.base
    } else {
        definition.rounded(value.limits.enforce(value.base, old_max))
    };
    if base == value.base {
        announce_dirty(world, actor, attribute, cause);
        return false;
    }
    let change = Change { actor, attribute, old: value.base, new: base };
    world.call_hook(|hooks, view, commands| hooks.before_base_change(view, &change, commands));
    write_and_refresh(world, actor, attribute, base, cause);
    world.call_hook(|hooks, view, commands| hooks.after_base_change(view, &change, commands));
    true
}

/// The value to write over, with any bounds that moved earlier in a batch enforced first.
#[inline(always)]
pub(crate) fn before_write(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    cause: Option<EventId>,
) -> Option<StoredAttribute> {
    if !world.memory.dirty.is_empty() {
        enforce(world, actor, attribute, cause);
    }
    changeable(world, actor, attribute)
}

/// Writes a base that is within the bounds of `old`, which comes from [`before_write`]. The caller settles.
#[inline]
pub(crate) fn write_base(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    definition: &AttributeDef,
    old: &StoredAttribute,
    base: f64,
    cause: Option<EventId>,
) {
    let attribute = old.id;
    let change = || Change { actor, attribute, old: old.value.base, new: base };
    world.call_hook(|hooks, view, commands| hooks.before_base_change(view, &change(), commands));
    if !kernels::write_alone(world, actor, definition, old, base) {
        return write_with_followers(world, old, &change(), cause);
    }
    announce(world, actor, attribute, old.value.into(), BaseAndCurrent(base, base), cause);
    world.call_hook(|hooks, view, commands| hooks.after_base_change(view, &change(), commands));
}

#[inline(never)]
fn write_with_followers(
    world: &mut WorldMut<'_>,
    old: &StoredAttribute,
    change: &Change,
    cause: Option<EventId>,
) {
    let Change { actor, attribute, new: base, .. } = *change;
    let is_cascaded = kernels::cascade_from_base(world, actor, old, base);
    if is_cascaded {
        kernels::announce_moves(world, actor, 0..1, cause);
    } else {
        write_and_refresh(world, actor, attribute, base, cause);
    }
    world.call_hook(|hooks, view, commands| hooks.after_base_change(view, change, commands));
    if is_cascaded {
        kernels::announce_moves(world, actor, 1..usize::MAX, cause);
    }
}

fn write_and_refresh(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    base: f64,
    cause: Option<EventId>,
) {
    mark_stale(world, actor, attribute);
    if let Some(state) = world.view.actors.get_mut(actor) {
        state.attributes.change(attribute, |value| {
            value.base = base;
            if let Some(entry) = world.memory.dirty.of_mut(actor, attribute) {
                // The new base belongs to today's maximum, and must not be scaled to it again.
                entry.announced.limits = value.limits;
            }
        });
    }
    refresh(world);
    announce_dirty(world, actor, attribute, cause);
}

/// Returns a meta attribute to 0, and says whether it was not. That is bookkeeping, so it calls no hook. The caller
/// settles.
#[inline]
pub(crate) fn empty_meta(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    cause: Option<EventId>,
) -> bool {
    let Some(state) = world.view.actor_mut(actor) else { return false };
    let Some(old) = state.attributes.get(attribute).filter(|old| old.value.base != 0.0) else { return false };
    state.attributes.write_pair(old.cell, 0.0, 0.0);
    let is_followed = !world.library.attribute(attribute).readers.is_empty()
        || signals::is_attribute_followed(world.watchers, world.library, actor, state, attribute);
    if let Some(entry) = world.memory.dirty.of_mut(actor, attribute) {
        entry.announced = Value { base: 0.0, current: 0.0, ..old.value };
    }
    emit_change(world, actor, attribute, old.value.into(), BaseAndCurrent(0.0, 0.0), cause);
    if is_followed {
        signals::fire(world, actor, Signal::Attribute(attribute));
    }
    true
}

fn announce_dirty(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId, cause: Option<EventId>) {
    if let Some(new) = changeable(world, actor, attribute)
        && let Some(entry) = world.memory.dirty.of_mut(actor, attribute)
    {
        let old = std::mem::replace(&mut entry.announced, new.value);
        announce(world, actor, attribute, old.into(), new.value.into(), cause);
    }
}

/// Tells the host, the tasks and the game, if base or current differ. The new ones are stored already.
#[inline(always)]
pub(super) fn announce(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    old: BaseAndCurrent,
    new: BaseAndCurrent,
    cause: Option<EventId>,
) {
    if old == new {
        return;
    }
    if (world.has_change_hooks || world.watchers.has_listeners(actor)) && old.1 != new.1 {
        tell_observers(world, &Change { actor, attribute, old: old.1, new: new.1 }, new.0, cause);
    }
    emit_change(world, actor, attribute, old, new, cause);
    explain_latest(world, actor, attribute, None);
}

/// `change` is of current.
#[inline(never)]
fn tell_observers(world: &mut WorldMut<'_>, change: &Change, base: f64, cause: Option<EventId>) {
    let Change { actor, attribute, old, new } = *change;
    let show = |world: &mut WorldMut<'_>, current: f64| {
        if let Some(state) = world.view.actor_mut(actor)
            && let Some(stored) = state.attributes.get(attribute)
        {
            state.attributes.write_pair(stored.cell, base, current);
        }
    };
    if world.has_change_hooks {
        // The first hook sees the world as it was.
        show(world, old);
        world.call_hook(|hooks, view, commands| hooks.before_change(view, change, commands));
        show(world, new);
        world.call_hook(|hooks, view, commands| hooks.after_change(view, change, commands));
    }
    notices::notify(world, actor, &Notice::Attribute { attribute, old, new }, cause);
}

#[inline(always)]
pub(crate) fn emit_change(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    old: BaseAndCurrent,
    new: BaseAndCurrent,
    cause: Option<EventId>,
) {
    if world.events.is_heard(Interest::ATTRIBUTES) && world.library.attribute(attribute).is_team {
        world.view.team_changes += 1;
    }
    world
        .emit_about(Interest::ATTRIBUTES, actor, attribute, cause, move || change_event(attribute, old, new));
}

/// For an attribute that the actor did not have. That is no change of team, since it was filed under none.
#[inline]
pub(super) fn emit_gain(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    base: f64,
    cause: Option<EventId>,
) {
    world.emit_about(Interest::ATTRIBUTES, actor, attribute, cause, move || {
        change_event(attribute, BaseAndCurrent::MISSING, BaseAndCurrent(base, base))
    });
}

#[inline(always)]
pub(super) fn change_event(attribute: AttributeId, old: BaseAndCurrent, new: BaseAndCurrent) -> EventKind {
    EventKind::AttributeChanged {
        attribute,
        old_base: old.0,
        base: new.0,
        old_current: old.1,
        current: new.1,
    }
}

/// Gives the event that was just sent an attribute's explanation, while accounts are kept.
#[inline]
pub(crate) fn explain_latest(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    wanted: Option<f64>,
) {
    if world.events.keeps_accounts() {
        add_explanation(world, actor, attribute, wanted);
    }
}

#[cold]
fn add_explanation(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId, wanted: Option<f64>) {
    let Some(account) = world.events.latest_account() else { return };
    // A memory of its own, so that explaining costs the call no work and raises no warning.
    let mut memory = Memory::default();
    std::mem::swap(&mut memory.dirty, &mut world.memory.dirty);
    account.explanation = Evaluator::new(world.view, &mut memory, None).explain(actor, attribute);
    account.wanted = wanted;
    world.memory.dirty = memory.dirty;
}
