//! The fast path to new values, for a change that nothing follows but the actor's own attributes.
//!
//! It is chosen up front, from the order that the library has planned and from who observes the actor, and marks
//! nothing. A number that calls for a warning, or a bound that moves base, hands the rest to the general path. Both give
//! the same bits, events and hooks, and a property test compares them.

use std::ops::Range;

use gasworks_schemas::assets::Op;

use super::attributes::BaseAndCurrent;
use super::world_mut::WorldMut;
use super::{OwnChange, Unfinished, attributes, signals};
use crate::eval::{Contribution, Evaluator, Frame, Memory, Operands, Scope, aggregate, scaled};
use crate::library::arithmetic::is_finite;
use crate::library::{AttributeDef, EffectDef, ModifierDef, Program, Signal};
use crate::state::{Limits, Modifiers, NO_SPEC, StoredAttribute, Totals, Value};
use crate::{ActorId, AttributeId, EventId, Interest, Spec, View};

#[derive(Default)]
pub(crate) struct Kernels {
    /// The attributes that a cascade has written, until they are announced.
    moves: Vec<Move>,
    contributions: Vec<Contribution>,
    pub unfinished: Unfinished,
    /// Of the executions under way, for their cues.
    pub own_changes: Vec<OwnChange>,
    /// Room for the general path.
    pub(super) values: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Move {
    attribute: AttributeId,
    old: Value,
    new: BaseAndCurrent,
}

/// An attribute's modifiers, and what it has beneath them.
struct Inputs {
    base: f64,
    min: f64,
    max: f64,
    modifiers: Modifiers,
}

/// Whether an attribute's current is its base, and a change of that leaves the actor's other values as they are.
#[inline(always)]
fn is_alone(definition: &AttributeDef, old: &StoredAttribute) -> bool {
    let Limits { min, max, .. } = old.value.limits;
    definition.stands_alone && !old.is_modified && definition.has_sound_bounds(min, max)
}

/// Writes the base of an attribute that has no modifiers and that no value follows. Says whether it is such a one.
#[inline]
pub(super) fn write_alone(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    definition: &AttributeDef,
    old: &StoredAttribute,
    base: f64,
) -> bool {
    if !is_alone(definition, old) || !world.memory.dirty.is_fresh() || !world.has_kernels {
        return false;
    }
    let Some(state) = world.view.actors.get_mut(actor) else { return false };
    let is_followed = signals::is_attribute_followed(world.watchers, world.library, actor, state, old.id);
    if is_followed && (definition.meta || world.watchers.modifiers_follow(actor, old.id)) {
        return false;
    }
    state.attributes.write_pair(old.cell, base, base);
    if is_followed || !world.is_quiet() {
        // It keeps its place in the order of announcements, in case it changes again before the world settles.
        world.memory.dirty.mark_announced(actor, old.id, Value { base, current: base, ..old.value });
    }
    if is_followed {
        signals::fire(world, actor, Signal::Attribute(old.id));
    }
    true
}

/// Writes a base, and then each attribute that reads it. Says whether it did, and the caller then announces the moves.
pub(super) fn cascade_from_base(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    old: &StoredAttribute,
    base: f64,
) -> bool {
    let definition = world.library.attribute(old.id);
    let Limits { min, max, .. } = old.value.limits;
    let Some(cascade) = &definition.cascade else { return false };
    let is_moved =
        |signal: Signal| matches!(signal, Signal::Attribute(own) if own == old.id || cascade.contains(&own));
    if definition.meta || !definition.has_sound_bounds(min, max) || !may_cascade(world, actor, is_moved) {
        return false;
    }
    let Some(state) = world.view.actors.get(actor) else { return false };
    let inputs = Inputs { base, min, max, modifiers: state.attributes.modifiers(old) };
    world.kernels.moves.clear();
    let is_done = update(world, actor, definition, old, inputs)
        && cascade.iter().all(|reader| reread(world, actor, *reader, None));
    if !is_done {
        hand_over(world, actor);
    }
    is_done
}

/// A lasting modifier that has come, with `sign` 1, or gone, with -1.
#[derive(Clone, Copy)]
struct Shift {
    op: Op,
    magnitude: f64,
    sign: f64,
}

/// Evaluates and announces what an effect modifies, when it has just been switched on or has gone. Says whether it did.
/// If not, the caller marks its modifiers.
#[inline]
pub(super) fn cascade_from_effect(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    effect: &EffectDef,
    spec: &Spec,
    stacks: u32,
    is_gone: bool,
    cause: Option<EventId>,
) -> bool {
    let library = world.library;
    let cascade_of = |modifier: &ModifierDef| library.attribute(modifier.attribute).cascade.as_deref();
    let cascade = match &effect.lasting[..] {
        [only] => cascade_of(only),
        all if effect.has_distinct_modifiers
            && all.iter().all(|own| cascade_of(own).is_some_and(<[_]>::is_empty)) =>
        {
            Some(&[][..])
        }
        _ => None,
    };
    let Some(cascade) = cascade else { return false };
    let is_moved = |signal: Signal| match signal {
        Signal::Attribute(own) => {
            cascade.contains(&own) || effect.lasting.iter().any(|modifier| modifier.attribute == own)
        }
        _ => signal == Signal::Stacks(spec.effect),
    };
    if library.shared().counted_effects.contains(&spec.effect) || !may_cascade(world, holder, is_moved) {
        return false;
    }
    let sign = if is_gone { -1.0 } else { 1.0 };
    if let ([modifier], []) = (&effect.lasting[..], cascade)
        && let Some(magnitude) =
            fixed_magnitude(world.view, world.memory, holder, effect, modifier, spec, stacks)
        && shift_alone(world, holder, modifier.attribute, Shift { op: modifier.op, magnitude, sign }, cause)
    {
        return true;
    }
    cascade_from_modifiers(world, holder, effect, spec, (stacks, sign), cascade, cause)
}

#[inline(never)]
fn cascade_from_modifiers(
    world: &mut WorldMut<'_>,
    holder: ActorId,
    effect: &EffectDef,
    spec: &Spec,
    (stacks, sign): (u32, f64),
    cascade: &[AttributeId],
    cause: Option<EventId>,
) -> bool {
    world.kernels.moves.clear();
    let is_done = effect.lasting.iter().all(|modifier| {
        fixed_magnitude(world.view, world.memory, holder, effect, modifier, spec, stacks).is_some_and(
            |magnitude| {
                reread(world, holder, modifier.attribute, Some(Shift { op: modifier.op, magnitude, sign }))
            },
        )
    }) && cascade.iter().all(|reader| reread(world, holder, *reader, None));
    if is_done {
        announce_moves(world, holder, 0..usize::MAX, cause);
    } else {
        hand_over(world, holder);
    }
    is_done
}

/// The commonest case by itself: the sums are known, the bounds are numbers, and no attribute reads this one. Says
/// whether it is so, and has then announced the change.
#[inline(always)]
fn shift_alone(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    shift: Shift,
    cause: Option<EventId>,
) -> bool {
    let definition = world.library.attribute(attribute);
    if definition.has_formulas || definition.meta {
        return false;
    }
    let Some(state) = world.view.actors.get_mut(actor) else { return false };
    let Some(old) = state.attributes.get(attribute) else { return false };
    let Modifiers::Summed(totals) = shifted(state.attributes.modifiers(&old), shift, definition) else {
        return false;
    };
    let Value { base, limits: Limits { min, max, .. }, .. } = old.value;
    let limits = totals.limits(min, max);
    let unbounded = totals.applied_to(base);
    if !is_finite(unbounded) || limits.clamp_base(base) != base {
        return false;
    }
    let new = Value { base: limits.clamp_base(base), current: limits.clamp_current(unbounded), limits };
    state.attributes.write(old.cell, new, Modifiers::Summed(totals));
    attributes::announce(world, actor, attribute, old.value.into(), new.into(), cause);
    true
}

#[inline]
fn may_cascade(world: &WorldMut<'_>, actor: ActorId, is_moved: impl Fn(Signal) -> bool) -> bool {
    world.has_kernels && world.is_quiet() && !signals::is_followed(world, actor, is_moved)
}

/// Marks what has been written as stale. Those are the first that the general path would have marked, in its order.
#[cold]
fn hand_over(world: &mut WorldMut<'_>, actor: ActorId) {
    for Move { attribute, old, .. } in world.kernels.moves.drain(..) {
        world.memory.dirty.mark_stale(actor, attribute, old);
    }
}

#[inline]
pub(super) fn announce_moves(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    places: Range<usize>,
    cause: Option<EventId>,
) {
    let is_observed = world.has_change_hooks
        || world.watchers.has_listeners(actor)
        || world.events.is_heard(Interest::ATTRIBUTES);
    for place in places {
        let Some(&Move { attribute, old, new }) = world.kernels.moves.get(place) else { break };
        if is_observed {
            announce_move(world, actor, attribute, old.into(), new, cause);
        } else if new != old.into() {
            world.events.skip(Interest::ATTRIBUTES);
        }
    }
}

#[inline(never)]
fn announce_move(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    old: BaseAndCurrent,
    new: BaseAndCurrent,
    cause: Option<EventId>,
) {
    attributes::announce(world, actor, attribute, old, new, cause);
}

/// `None` if it is not finite, calls for a warning or is unknown to a client, all of which the general path deals with.
#[inline(always)]
fn sound_value(
    view: &View,
    memory: &mut Memory,
    program: &Program,
    spec: &Spec,
    frame: &Frame,
) -> Option<f64> {
    if let Some(constant) = program.constant() {
        return Some(constant);
    }
    if let Some(plain) = program.plain(view.is_client())
        && let Some(value) = Operands::new(view, spec, frame).value(plain, &[])
    {
        return Some(value);
    }
    evaluated(view, memory, program, &Scope::new(spec, frame))
}

/// Of an attribute's own formula.
#[inline(never)]
fn own_value(view: &View, memory: &mut Memory, program: &Program, actor: ActorId) -> Option<f64> {
    program.constant().or_else(|| evaluated(view, memory, program, &Scope::bare(&Frame::on(actor, None))))
}

#[inline(never)]
fn evaluated(view: &View, memory: &mut Memory, program: &Program, scope: &Scope<'_>) -> Option<f64> {
    let warnings = memory.warnings.len();
    let value = Evaluator::new(view, memory, None).known(|evaluator| evaluator.value(program, scope));
    if memory.warnings.len() > warnings {
        memory.warnings.truncate(warnings);
        return None;
    }
    value.filter(|value| value.is_finite())
}

/// Scaled by stacks, for a modifier that reads nothing but its own effect.
#[inline(always)]
fn fixed_magnitude(
    view: &View,
    memory: &mut Memory,
    holder: ActorId,
    effect: &EffectDef,
    modifier: &ModifierDef,
    spec: &Spec,
    stacks: u32,
) -> Option<f64> {
    if !modifier.is_fixed {
        return None;
    }
    let single = match modifier.magnitude.constant() {
        Some(constant) => constant,
        None => {
            let frame = Frame { stacks, ..Frame::new(spec.source, holder) };
            sound_value(view, memory, &modifier.magnitude, spec, &frame)?
        }
    };
    Some(scaled(modifier.op, single, if effect.scales { stacks } else { 1 }))
        .filter(|magnitude| magnitude.is_finite())
}

/// Updates an attribute whose formulas, or whose modifiers, may give something else now. Says whether it could.
#[inline(never)]
fn reread(world: &mut WorldMut<'_>, actor: ActorId, attribute: AttributeId, shift: Option<Shift>) -> bool {
    let definition = world.library.attribute(attribute);
    let Some(state) = world.view.actors.get(actor) else { return false };
    let Some(old) = state.attributes.get(attribute) else {
        // A change does not spread through an attribute that the actor lacks.
        return definition.readers.is_empty();
    };
    if definition.meta || !definition.bound_inputs.iter().all(|input| state.attributes.has(*input)) {
        return false;
    }
    let mut modifiers = state.attributes.modifiers(&old);
    if let Some(shift) = shift {
        modifiers = shifted(modifiers, shift, definition);
    }
    let Limits { mut min, mut max, .. } = old.value.limits;
    let mut base = old.value.base;
    if definition.has_formulas {
        let operands = Operands::of_actor(world.library, &state.attributes, &NO_SPEC, &Frame::NONE);
        for (value, formula) in
            [(&mut min, &definition.min), (&mut max, &definition.max), (&mut base, &definition.derived)]
        {
            if let Some(formula) = formula {
                let plain =
                    formula.plain(world.view.is_client()).and_then(|plain| operands.value(plain, &[]));
                let Some(new) = plain.or_else(|| own_value(world.view, world.memory, formula, actor)) else {
                    return false;
                };
                *value = new;
            }
        }
    }
    update(world, actor, definition, &old, Inputs { base, min, max, modifiers })
}

#[inline(always)]
fn shifted(
    modifiers: Modifiers,
    Shift { op, magnitude, sign }: Shift,
    definition: &AttributeDef,
) -> Modifiers {
    let mut totals = match modifiers {
        Modifiers::None => Totals::NONE,
        Modifiers::Summed(totals) => totals,
        Modifiers::Unknown => return Modifiers::Unknown,
    };
    if definition.only_sums && totals.add_exactly(op, magnitude, sign) {
        Modifiers::Summed(totals)
    } else {
        Modifiers::Unknown
    }
}

/// Evaluates an attribute and writes it. Says whether it could.
#[inline(always)]
fn update(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    definition: &AttributeDef,
    old: &StoredAttribute,
    inputs: Inputs,
) -> bool {
    let Inputs { base: own_base, min, max, mut modifiers } = inputs;
    if matches!(modifiers, Modifiers::Unknown) {
        let Some(gathered) = gather(world, actor, old.id, definition) else { return false };
        modifiers = gathered;
    }
    let all = &world.kernels.contributions;
    let limits = match modifiers {
        Modifiers::None => Limits { min, max, floor: min },
        Modifiers::Summed(totals) => totals.limits(min, max),
        Modifiers::Unknown => aggregate::limits(min, max, &definition.channels, all),
    };
    let base = limits.enforce(own_base, definition.keeps_ratio.then_some(old.value.limits.max));
    let unbounded = match modifiers {
        Modifiers::None => base,
        Modifiers::Summed(totals) => totals.applied_to(base),
        Modifiers::Unknown => aggregate::through(&definition.channels, all, base),
    };
    // Bounds that move a written base call hooks, and may set off another round.
    if !is_finite(unbounded) || (base != own_base && definition.derived.is_none()) {
        return false;
    }
    let Some(state) = world.view.actors.get_mut(actor) else { return false };
    let new = Value { base, current: limits.clamp_current(unbounded), limits };
    state.attributes.write(old.cell, new, modifiers);
    world.kernels.moves.push(Move { attribute: old.id, old: old.value, new: new.into() });
    true
}

/// Lists an attribute's modifiers, and says what can be kept of them. `None` unless all are fixed.
#[inline(never)]
fn gather(
    world: &mut WorldMut<'_>,
    actor: ActorId,
    attribute: AttributeId,
    definition: &AttributeDef,
) -> Option<Modifiers> {
    let all = &mut world.kernels.contributions;
    let effects = &world.view.actors.get(actor)?.effects;
    all.clear();
    effects.prefetch_oldest();
    world.memory.fuel += effects.len() as u64;
    for active in effects.iter().filter(|active| active.is_on) {
        let effect = world.library.effect(active.spec.effect)?;
        for modifier in effect.lasting.iter().filter(|modifier| modifier.attribute == attribute) {
            let magnitude = fixed_magnitude(
                world.view,
                world.memory,
                actor,
                effect,
                modifier,
                &active.spec,
                active.stacks,
            )?;
            all.push(Contribution::new(modifier, magnitude, active));
        }
    }
    let mut totals = Totals::NONE;
    Some(if all.is_empty() {
        Modifiers::None
    } else if definition.only_sums && all.iter().all(|own| totals.add_exactly(own.op, own.magnitude, 1.0)) {
        Modifiers::Summed(totals)
    } else {
        Modifiers::Unknown
    })
}
