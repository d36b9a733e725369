//! The short way to new values, for a change that only the actor's own attributes follow.
//!
//! It works them out in an order that the library has found ahead, and marks nothing. At the first thing that it
//! cannot vouch for, it puts back what it wrote and leaves the change to [`resolve`](super::resolve). Both ways give
//! the same bits, events and hooks, and a property test compares them.

use gasworks_schemas::assets::Op;

use super::aggregate::{self, Contribution, scaled};
use super::slots::{Cell, Load};
use super::{Limits, Value};
use crate::formula::{Operands, Program};
use crate::library::{AttributeDef, EffectDef, ModifierDef, Signal};
use crate::world::{Actor, Engine};
use crate::{ActorId, AttributeId, EventId, Library, Spec};

/// An attribute that has been written and not yet announced.
struct Move {
    attribute: AttributeId,
    cell: Cell,
    old: (Value, Load),
    new: (f64, f64),
}

#[derive(Default)]
pub(crate) struct Scratch {
    moves: Vec<Move>,
    contributions: Vec<Contribution>,
}

/// What an attribute is worked out from, besides the actor's effects.
struct Inputs {
    base: f64,
    bounds: (f64, f64),
    /// By how much its flat bonuses have grown. `None` if other modifiers have come or gone.
    added: Option<f64>,
}

/// Whether a number is a small multiple of 1/256. No order of adding such numbers ever rounds.
#[inline]
fn is_exact(number: f64) -> bool {
    // Added to this, a number keeps only its multiples of 1/256.
    const ROUNDER: f64 = (3u64 << 43) as f64;
    number.abs() < (1 << 24) as f64 && number + ROUNDER - ROUNDER == number
}

/// `None` if a bound's formula has failed, which the long way warns of each time, or is ignored.
#[inline]
pub(super) fn stored_bounds(
    definition: &AttributeDef,
    Limits { min, max, .. }: Limits,
) -> Option<(f64, f64)> {
    ((definition.min.is_none() || min > Limits::NONE.min)
        && (definition.max.is_none() || max < Limits::NONE.max))
        .then_some((min, max))
}

/// One pass over one actor.
struct Pass<'a> {
    library: &'a Library,
    state: &'a mut Actor,
    scratch: &'a mut Scratch,
    effort: &'a mut u64,
}

impl Pass<'_> {
    /// Scaled by stacks, for a modifier that reads nothing but its own effect.
    #[inline]
    fn magnitude(&self, effect: &EffectDef, modifier: &ModifierDef, spec: &Spec, stacks: u32) -> Option<f64> {
        let operands = Operands { spec: Some(spec), stacks, ..Operands::of_actor(self.library, self.state) };
        let formula = Some(&modifier.magnitude).filter(|_| modifier.is_fixed)?;
        let single = formula.quick()?.value(&operands)?;
        let magnitude = scaled(modifier.op, single, if effect.scales { stacks } else { 1 });
        (single.is_finite() && magnitude.is_finite()).then_some(magnitude)
    }

    #[inline]
    fn formula(&self, program: &Program) -> Option<f64> {
        program
            .quick()?
            .value(&Operands::of_actor(self.library, self.state))
            .filter(|value| value.is_finite())
    }

    /// Works an attribute out and writes it. `None` if bounds would move a written base, which calls hooks.
    #[inline(always)]
    fn update(&mut self, attribute: AttributeId, cell: Cell, old: Value, inputs: Inputs) -> Option<()> {
        let (definition, load) = (self.library.attribute(attribute), self.state.attributes.load(cell));
        let Inputs { base, bounds: (min, max), added } = inputs;
        let bonus = match (load, added) {
            (Load::Bare, Some(0.0)) => Some((0.0, Load::Bare)),
            (Load::Bare | Load::Flat, Some(added))
                if definition.only_sums && is_exact(old.base) && is_exact(base) =>
            {
                Some((old.current - old.base + added, Load::Flat)).filter(|(bonus, _)| is_exact(*bonus))
            }
            _ => None,
        };
        let is_inside = |number: f64| min <= number && number <= max;
        let (value, new_load) = match bonus {
            Some((bonus, load))
                if is_inside(base)
                    && is_inside(base + bonus)
                    && (max == old.limits.max || !definition.keeps_ratio) =>
            {
                let floor = if bonus > 0.0 { min - bonus } else { min };
                (
                    Value {
                        base: base + 0.0,
                        current: base + bonus + 0.0,
                        limits: Limits { min, max, floor },
                    },
                    load,
                )
            }
            _ => self.gather(attribute, old, base, (min, max), load != Load::Bare || added != Some(0.0))?,
        };
        self.state.attributes.write(cell, value, new_load);
        self.scratch.moves.push(Move { attribute, cell, old: (old, load), new: (value.base, value.current) });
        Some(())
    }

    #[inline(never)]
    fn gather(
        &mut self,
        attribute: AttributeId,
        old: Value,
        own_base: f64,
        bounds: (f64, f64),
        is_modified: bool,
    ) -> Option<(Value, Load)> {
        let definition = self.library.attribute(attribute);
        self.scratch.contributions.clear();
        self.state.effects.prefetch_oldest();
        for active in self.state.effects.iter().take_while(|_| is_modified).filter(|active| active.is_on) {
            let effect = self.library.effect(active.spec.effect)?;
            *self.effort += 1;
            for modifier in effect.lasting.iter().filter(|modifier| modifier.attribute == attribute) {
                let (magnitude, stamp) =
                    (self.magnitude(effect, modifier, &active.spec, active.stacks)?, active.stamp());
                self.scratch.contributions.push(Contribution {
                    channel: modifier.channel,
                    op: modifier.op,
                    magnitude,
                    stamp,
                });
            }
        }
        let all = &self.scratch.contributions;
        let limits = aggregate::limits(bounds, &definition.channels, all);
        let base = limits.enforce(own_base, definition.keeps_ratio.then_some(old.limits.max));
        let unbounded = aggregate::through(&definition.channels, all, base);
        let current = limits.clamp_current(unbounded);
        let is_flat = || {
            definition.only_sums
                && current == unbounded
                && is_exact(base)
                && all.iter().all(|own| own.op == Op::Add && is_exact(own.magnitude))
        };
        let load = if all.is_empty() {
            Load::Bare
        } else if is_flat() {
            Load::Flat
        } else {
            Load::Unknown
        };
        (unbounded.is_finite() && (base == own_base || definition.derived.is_some()))
            .then_some((Value { base, current, limits }, load))
    }

    /// An attribute whose formulas may give something else now.
    #[inline(always)]
    fn reread(&mut self, attribute: AttributeId, added: Option<f64>) -> Option<()> {
        let definition = Some(self.library.attribute(attribute)).filter(|definition| !definition.meta)?;
        let Some(cell) = self.state.attributes.cell(attribute) else {
            // A change does not spread through an attribute that the actor lacks.
            return definition.readers.is_empty().then_some(());
        };
        let old = self.state.attributes.read(cell);
        let or = |formula: &Option<Program>, none: f64| {
            formula.as_ref().map_or(Some(none), |own| self.formula(own))
        };
        if definition.bound_inputs.iter().any(|input| self.state.attributes.cell(*input).is_none()) {
            return None;
        }
        let bounds = (or(&definition.min, Limits::NONE.min)?, or(&definition.max, Limits::NONE.max)?);
        self.update(attribute, cell, old, Inputs { base: or(&definition.derived, old.base)?, bounds, added })
    }

    fn spread(&mut self, cascade: &[AttributeId]) -> Option<()> {
        cascade.iter().try_for_each(|reader| self.reread(*reader, Some(0.0)))
    }

    #[cold]
    fn undo(&mut self) {
        for Move { cell, old: (value, load), .. } in self.scratch.moves.drain(..).rev() {
            self.state.attributes.write(cell, value, load);
        }
    }
}

impl Engine<'_> {
    #[inline(always)]
    fn in_one_pass(&mut self, actor: ActorId, steps: impl FnOnce(&mut Pass<'_>) -> Option<()>) -> Option<()> {
        let (state, work) = (self.view.actors.get_mut(actor)?, &mut *self.work);
        let mut pass =
            Pass { library: self.library, state, scratch: &mut work.direct, effort: &mut work.memory.effort };
        let done = steps(&mut pass);
        if done.is_none() {
            pass.undo();
        }
        done
    }

    /// Writes a base that is within the bounds of `old`, and gives the new current. [`Self::tell_moves`] follows for
    /// the attributes that read it. With `None`, nothing was done.
    #[inline]
    pub(super) fn rebase_directly(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        old: &Value,
        base: f64,
    ) -> Option<f64> {
        let definition = self.library.attribute(attribute);
        let (cascade, bounds) = (definition.cascade.as_deref()?, stored_bounds(definition, old.limits)?);
        let is_moved = |signal: Signal| matches!(signal, Signal::Attribute(own) if own == attribute || cascade.contains(&own));
        if !self.may_cut_short() || self.is_followed(actor, is_moved) {
            return None;
        }
        let attributes = &mut self.view.actors.get_mut(actor)?.attributes;
        let cell = attributes.cell(attribute)?;
        if cascade.is_empty() && attributes.load(cell) == Load::Bare {
            attributes.write_pair(cell, base, base);
            return Some(base);
        }
        self.rebase_and_spread(actor, attribute, cell, Inputs { base, bounds, added: Some(0.0) })
    }

    #[inline(never)]
    fn rebase_and_spread(
        &mut self,
        actor: ActorId,
        attribute: AttributeId,
        cell: Cell,
        inputs: Inputs,
    ) -> Option<f64> {
        let definition = Some(self.library.attribute(attribute)).filter(|definition| !definition.meta)?;
        self.in_one_pass(actor, |pass| {
            pass.update(attribute, cell, pass.state.attributes.read(cell), inputs)?;
            pass.spread(definition.cascade.as_deref()?)
        })?;
        // The caller announces this one.
        let own = self.work.direct.moves.first_mut()?;
        Some(std::mem::replace(&mut own.new, (own.old.0.base, own.old.0.current)).1)
    }

    /// Works out and announces what an effect modifies, when it has just been switched on, or has `gone`. With `None`,
    /// nothing was done.
    #[inline]
    pub(crate) fn modify_directly(
        &mut self,
        holder: ActorId,
        (effect, spec, stacks): (&EffectDef, &Spec, u32),
        gone: bool,
        cause: Option<EventId>,
    ) -> Option<()> {
        if !self.may_cut_short() || self.library.shared().counted_effects.contains(&spec.effect) {
            return None;
        }
        if let [only] = &effect.lasting[..]
            && !self.is_followed(holder, |signal| {
                signal == Signal::Attribute(only.attribute) || signal == Signal::Stacks(spec.effect)
            })
            && let Some((old, new)) = self.shift(holder, only, if effect.scales { stacks } else { 1 }, gone)
        {
            self.tell_change(holder, only.attribute, old, new, cause);
            return Some(());
        }
        self.modify_and_spread(holder, (effect, spec, stacks), gone, cause)
    }

    #[inline(never)]
    fn modify_and_spread(
        &mut self,
        holder: ActorId,
        (effect, spec, stacks): (&EffectDef, &Spec, u32),
        gone: bool,
        cause: Option<EventId>,
    ) -> Option<()> {
        let library = self.library;
        let cascade_of = |modifier: &ModifierDef| library.attribute(modifier.attribute).cascade.as_deref();
        let cascade = match &effect.lasting[..] {
            [only] => cascade_of(only)?,
            all => (effect.has_distinct_modifiers && all.iter().all(|own| cascade_of(own) == Some(&[])))
                .then_some(&[][..])?,
        };
        let is_moved = |signal: Signal| match signal {
            Signal::Attribute(own) => {
                cascade.contains(&own) || effect.lasting.iter().any(|modifier| modifier.attribute == own)
            }
            _ => signal == Signal::Stacks(spec.effect),
        };
        if self.is_followed(holder, is_moved) {
            return None;
        }
        self.in_one_pass(holder, |pass| {
            for modifier in &effect.lasting {
                let magnitude = pass.magnitude(effect, modifier, spec, stacks)?;
                // Adding 0 still leaves the attribute with a modifier.
                let is_flat = modifier.op == Op::Add && magnitude != 0.0 && is_exact(magnitude);
                pass.reread(
                    modifier.attribute,
                    is_flat.then_some(if gone { -magnitude } else { magnitude }),
                )?;
            }
            pass.spread(cascade)
        })?;
        self.tell_moves(holder, cause);
        Some(())
    }

    /// The commonest case by itself: a constant added to an attribute that has no bounds, and only such bonuses. Gives
    /// base and current, before and after.
    #[inline]
    fn shift(
        &mut self,
        holder: ActorId,
        modifier: &ModifierDef,
        stacks: u32,
        gone: bool,
    ) -> Option<((f64, f64), (f64, f64))> {
        let definition = self.library.attribute(modifier.attribute);
        let is_simple = modifier.is_fixed
            && modifier.op == Op::Add
            && definition.stands_alone
            && definition.only_sums
            && !definition.meta;
        let added = modifier.magnitude.constant().filter(|_| is_simple)? * f64::from(stacks);
        let attributes = &mut self.view.actors.get_mut(holder)?.attributes;
        let cell = attributes.cell(modifier.attribute).filter(|cell| !cell.is_bounded)?;
        let old = attributes.read(cell);
        let current = if gone { old.current - added } else { old.current + added };
        (attributes.load(cell) != Load::Unknown
            && is_exact(added)
            && is_exact(old.base)
            && is_exact(current))
        .then_some(())?;
        attributes.write(cell, Value { current, ..old }, Load::Flat);
        Some(((old.base, old.current), (old.base, current)))
    }

    #[inline]
    pub(super) fn tell_moves(&mut self, actor: ActorId, cause: Option<EventId>) {
        if !self.work.direct.moves.is_empty() {
            self.tell_each_move(actor, cause);
        }
    }

    fn tell_each_move(&mut self, actor: ActorId, cause: Option<EventId>) {
        for place in 0..self.work.direct.moves.len() {
            let Move { attribute, old: (old, _), new, .. } = self.work.direct.moves[place];
            self.tell_change(actor, attribute, (old.base, old.current), new, cause);
        }
        self.work.direct.moves.clear();
    }
}
