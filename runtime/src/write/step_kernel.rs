//! The fast path for steps that only compute, and for changes that nobody hears of, with their attributes' own steps.
//!
//! It borrows the target and the source once, and goes only forward. At the first step that may set anything off it stops,
//! and the general path goes on from exactly there.

use std::cell::Cell;

use gasworks_schemas::assets::Party;
use smallvec::SmallVec;

use super::attributes::{BaseAndCurrent, change_event};
use super::executed::{Adjusted, BaseChange, Executed};
use super::kernels::Kernels;
use super::{WorldMut, signals, vars};
use crate::eval::{Frame, Operands, aggregate, scaled};
use crate::events::{EventHeader, Stream};
use crate::library::arithmetic::is_finite;
use crate::library::{AttributeDef, EffectDef, Instruction, Program, Signal, TriggerMask};
use crate::state::Attributes;
use crate::{AttributeId, EventId, Interest, Micros, Spec};

/// It follows the steps of so many attributes inside one another.
pub(crate) const MAX_NESTING: u32 = 4;

/// How far the kernel came.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// The place of the first step or modifier that it has not begun.
    pub next: usize,
    pub units_left: u64,
    /// Whether it has left something half done, which is the world's [`Unfinished`].
    pub has_stopped: bool,
}

#[derive(Default)]
pub(crate) struct Unfinished {
    /// The innermost first.
    pub open: SmallVec<[OpenChange; MAX_NESTING as usize]>,
    /// A change that the last step or modifier has asked for, and that is yet to be made.
    pub refused: Option<BaseChange>,
}

/// A change that has been written, and whose attribute's steps have stopped halfway.
#[derive(Clone, Copy)]
pub(crate) struct OpenChange {
    pub attribute: AttributeId,
    pub event: EventId,
    /// The place of the next step.
    pub next: usize,
    /// Where the values of the steps' names start.
    pub locals: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum KernelWork<'a> {
    /// From this place on. They are no reaction's.
    Steps(&'a [Instruction], usize),
    /// An execution's, from this place on.
    Modifiers(&'a EffectDef, usize),
    Change(BaseChange),
}

/// Does as much as it can for up to so many `units` of work. `None` if it may not run now.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run(
    world: &mut WorldMut<'_>,
    work: KernelWork<'_>,
    units: u64,
    spec: &mut Spec,
    frame: &Frame,
) -> Option<Progress> {
    if !world.may_skip_evaluator()
        || !world.memory.dirty.is_fresh()
        || !world.view.authority.may_change(frame.target)
    {
        return None;
    }
    if !matches!(work, KernelWork::Change(_)) {
        vars::read(world.view, spec, frame);
    }
    let is_calm = !world.has_change_hooks && world.is_quiet() && !spec.shows_other_hit();
    let now = world.view.now();
    let is_client = world.view.is_client();
    let (target, source) = world.view.actors.with_source(frame.target, frame.source)?;
    let heard = if is_calm {
        signals::heard_attributes(world.watchers, world.library, frame.target, target)
    } else {
        u64::MAX
    };
    let first_rng = source.map_or(target.rng, |source| source.rng);
    let mut kernel = StepKernel {
        triggers: TriggerMask::between(
            source.unwrap_or(target).effects.triggers(),
            target.effects.triggers(),
        ),
        operands: Operands {
            library: world.library,
            source: source.map(|source| &source.attributes),
            target: &mut target.attributes,
            spec,
            frame,
            rng: Cell::new(first_rng),
            has_dice: true,
        },
        events: world.events,
        locals: &mut world.memory.locals,
        scratch: world.kernels,
        units,
        has_stopped: false,
        now,
        heard,
        is_client,
        nesting: 0,
    };
    let next = match work {
        KernelWork::Steps(instructions, next) => kernel.steps(instructions, next, frame.locals, frame.cause),
        KernelWork::Modifiers(effect, next) => kernel.modifiers(effect, next),
        KernelWork::Change(change) => {
            kernel.change(change, frame.cause);
            0
        }
    };
    let progress = Progress { next, units_left: kernel.units, has_stopped: kernel.has_stopped };
    let rng = kernel.operands.rng.get();
    if rng != first_rng
        && let Some(source) = world.view.last_known_mut(frame.source)
    {
        source.rng = rng;
    }
    Some(progress)
}

struct StepKernel<'a> {
    operands: Operands<'a, &'a mut Attributes, &'a mut Spec>,
    events: &'a mut Stream,
    locals: &'a mut Vec<f64>,
    scratch: &'a mut Kernels,
    units: u64,
    has_stopped: bool,
    now: Micros,
    /// A bit for each attribute whose change something may hear of.
    heard: u64,
    /// What the reactions of the source and the target answer, of a change from the one to the other.
    triggers: TriggerMask,
    is_client: bool,
    /// How many attributes' steps it is inside of.
    nesting: u32,
}

impl StepKernel<'_> {
    /// `None`, having drawn no dice, if it takes the evaluator.
    #[inline(always)]
    fn value(&self, program: &Program, locals: usize) -> Option<f64> {
        let Some(plain) = program.plain(self.is_client) else { return program.constant() };
        let rng = self.operands.rng.get();
        let value = self.operands.value(plain, self.locals.get(locals..)?);
        if value.is_none() {
            self.operands.rng.set(rng);
        }
        value
    }

    /// Gives the place of the first modifier that it has not begun.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn modifiers(&mut self, effect: &EffectDef, mut next: usize) -> usize {
        while let Some(modifier) = effect.executed.get(next)
            && modifier.always_counts
        {
            let rng = self.operands.rng.get();
            let Some(single) = self.value(&modifier.magnitude, 0) else { break };
            let is_scaled = self.operands.frame.stacks != 1 && effect.scales;
            let magnitude =
                if is_scaled { scaled(modifier.op, single, self.operands.frame.stacks) } else { single };
            if is_scaled && !is_finite(magnitude) {
                self.operands.rng.set(rng);
                break;
            }
            next += 1;
            self.change(
                BaseChange::of_modifier(modifier, magnitude, self.operands.frame.share),
                self.operands.frame.cause,
            );
            if self.has_stopped {
                break;
            }
        }
        next
    }

    /// Gives the place of the first step that it has not begun.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn steps(
        &mut self,
        instructions: &[Instruction],
        mut next: usize,
        locals: usize,
        cause: Option<EventId>,
    ) -> usize {
        while let Some(instruction) = instructions.get(next)
            && self.units > 0
        {
            match *instruction {
                Instruction::Jump { to } => next = to,
                Instruction::JumpUnless { ref condition, to } => {
                    let Some(value) = self.value(condition, locals) else { break };
                    next = if value == 0.0 { to } else { next + 1 };
                }
                Instruction::Store { slot, ref value } => {
                    let Some(value) = self.value(value, locals) else { break };
                    self.locals[locals + slot] = value;
                    next += 1;
                }
                Instruction::SetContext { field, ref value } if self.owns_context() => {
                    let Some(value) = self.value(value, locals) else { break };
                    self.operands.spec.context.update_field(field, value);
                    next += 1;
                }
                Instruction::Modify {
                    from: Party::Source,
                    on: Party::Target,
                    is_passed_on: false,
                    attribute,
                    op,
                    ref magnitude,
                } => {
                    let Some(magnitude) = self.value(magnitude, locals) else { break };
                    self.units -= 1;
                    self.change(BaseChange { attribute, op, magnitude }, cause);
                    next += 1;
                    if self.has_stopped {
                        break;
                    }
                    continue;
                }
                _ => break,
            }
            self.units -= 1;
        }
        next
    }

    /// Whether a field that is set concerns only this copy of the spec.
    #[inline(always)]
    fn owns_context(&self) -> bool {
        self.nesting == 0 && !self.operands.frame.spec_is_kept && !self.operands.spec.shows_other_hit()
    }

    #[inline(always)]
    fn is_unheard(&self, attribute: AttributeId, definition: &AttributeDef) -> bool {
        self.heard & Signal::Attribute(attribute).attribute_bit() == 0
            && !self.triggers.intersects(definition.triggers[0].union(definition.triggers[1]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn change(&mut self, change: BaseChange, cause: Option<EventId>) {
        if !self.try_change(change, cause) {
            self.scratch.unfinished.refused = Some(change);
            self.has_stopped = true;
        }
    }

    /// Says whether it has made the change. If not, it has done nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn try_change(&mut self, change: BaseChange, cause: Option<EventId>) -> bool {
        let attribute = change.attribute;
        let definition = self.operands.library.attribute(attribute);
        if !self.is_unheard(attribute, definition) || self.nesting == MAX_NESTING || self.units == 0 {
            return false;
        }
        if !definition.stands_alone {
            return false;
        }
        let Some((stored, limits)) = self.operands.target.unmodified_mut(attribute) else { return false };
        if !definition.has_sound_bounds(limits.min, limits.max) {
            return false;
        }
        let old = BaseAndCurrent(f64::from_bits(stored[0]), f64::from_bits(stored[1]));
        let old_base = if definition.meta { 0.0 } else { old.0 };
        let wanted = aggregate::executed(change.op, old_base, change.magnitude);
        if !is_finite(wanted) {
            return false;
        }
        let base = limits.clamp_base(wanted);
        *stored = [base.to_bits(); 2];
        self.units -= 1;
        let executed = Executed::new(self.events.next_id(), old_base, wanted, base);
        if !self.events.skip(Interest::EXECUTIONS) {
            let header = self.header(Interest::EXECUTIONS, attribute, cause);
            self.events.emit(header, || {
                executed.event_kind(
                    self.operands.spec,
                    self.operands.frame.source,
                    change,
                    Adjusted::not(change.magnitude),
                )
            });
        }
        if self.operands.frame.is_tallied && self.nesting == 0 {
            self.scratch.own_changes.push(executed.own_change(self.operands.frame.target, attribute));
        }
        self.announce(attribute, old, base, executed.event);
        if definition.meta || !definition.on_execute.instructions.is_empty() {
            self.run_on_execute(attribute, definition, executed.event, executed.amount);
        }
        true
    }

    /// The attribute's steps, after which a meta attribute goes back to 0.
    #[inline(never)]
    fn run_on_execute(
        &mut self,
        attribute: AttributeId,
        definition: &AttributeDef,
        event: EventId,
        amount: f64,
    ) {
        let steps = &definition.on_execute;
        let locals = steps.push_locals(self.locals, amount);
        self.nesting += 1;
        let next = self.steps(&steps.instructions, 0, locals, Some(event));
        self.nesting -= 1;
        if next < steps.instructions.len() || self.has_stopped {
            self.has_stopped = true;
            return self.scratch.unfinished.open.push(OpenChange { attribute, event, next, locals });
        }
        self.locals.truncate(locals);
        if definition.meta
            && let Some(old) = self.operands.target.empty(attribute)
        {
            self.announce(attribute, BaseAndCurrent(old.0, old.1), 0.0, event);
        }
    }

    #[inline(always)]
    fn announce(&mut self, attribute: AttributeId, old: BaseAndCurrent, value: f64, cause: EventId) {
        let new = BaseAndCurrent(value, value);
        if old != new && !self.events.skip(Interest::ATTRIBUTES) {
            self.events.emit(self.header(Interest::ATTRIBUTES, attribute, Some(cause)), || {
                change_event(attribute, old, new)
            });
        }
    }

    #[inline(always)]
    fn header(&self, topic: Interest, attribute: AttributeId, cause: Option<EventId>) -> EventHeader {
        EventHeader {
            topic,
            at: self.now,
            actor: self.operands.frame.target,
            attribute: Some(attribute),
            cause,
        }
    }
}
