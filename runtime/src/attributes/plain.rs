//! A plain execution: one that only moves numbers on its target, while nothing could answer it.
//!
//! It runs on the actor itself, with none of the look-ups that [`execute`](super::execute) needs because any step may
//! change anything. At the first thing that is not plain, it takes back its writes and events, and the long way starts
//! over. Both give the same bits and events, and a property test compares them.

use gasworks_schemas::assets::{Op, Party};

use super::aggregate::{executed, scaled};
use super::direct::stored_bounds;
use super::slots::{Cell, Load};
use crate::formula::{Operands, Program};
use crate::library::{EffectDef, Instruction, Signal, Steps};
use crate::world::{Actor, Engine, Stream};
use crate::{ActorId, AttributeId, EventId, EventKind, Interest, Library, Micros, Reactions, Spec};

const MOST_LOCALS: usize = 12;
const MOST_WORK: u32 = 256;
/// Of changes inside `on_execute` steps.
const DEEPEST: u32 = 4;

/// A cell with its base, which was also its current.
pub(crate) struct Overwritten(Cell, f64);

/// The parts of a [`Frame`](crate::formula::Frame) that a plain execution can read.
#[derive(Clone, Copy)]
pub(crate) struct Occasion {
    pub source: ActorId,
    pub target: ActorId,
    pub stacks: u32,
    pub share: f64,
    pub is_tallied: bool,
    /// Whether it is a whole application of an instant effect, which has yet to be admitted and announced.
    pub is_application: bool,
    pub cause: Option<EventId>,
}

struct Run<'a> {
    library: &'a Library,
    target: &'a mut Actor,
    /// `None` if that is the target.
    source: Option<&'a Actor>,
    spec: &'a Spec,
    occasion: &'a Occasion,
    /// What effects follow on the target.
    followed: &'a [(Signal, usize)],
    now: Micros,
    events: &'a mut Stream,
    tally: &'a mut Vec<(ActorId, AttributeId, f64)>,
    overwritten: &'a mut Vec<Overwritten>,
    depth: u32,
    spent: u32,
}

impl Engine<'_> {
    /// With `None`, nothing was done.
    #[inline(always)]
    pub(crate) fn execute_plainly(
        &mut self,
        definition: &EffectDef,
        spec: &Spec,
        occasion: &Occasion,
    ) -> Option<()> {
        let (holder, work) = (occasion.target, &*self.work);
        let is_alone = self.may_cut_short()
            && !self.host.has_change_hooks()
            && !self.events.keeps_accounts
            && work.memory.warnings.is_empty()
            && work.replay.is_none()
            && work.backlog.is_shallow()
            && !self.abilities_follow(holder, |signal| matches!(signal, Signal::Attribute(_)));
        let followed = self.watchers.signals_if_nothing_waits(holder)?;
        let (target, source) =
            is_alone.then_some(&mut self.view.actors)?.pair_mut(holder, occasion.source)?;
        target.attributes.prefetch();
        if target.effects.has_reactors()
            || source.is_some_and(|source| source.effects.has_reactors())
            || (occasion.is_application && target.effects.has_guards())
        {
            return None;
        }
        let (first, tallied, work) = (self.events.next_id(), self.work.tally.len(), &mut *self.work);
        work.overwritten.clear();
        let (library, now, events) = (self.library, self.view.now, &mut *self.events);
        let (tally, overwritten) = (&mut work.tally, &mut work.overwritten);
        let mut run = Run {
            library,
            target,
            source,
            spec,
            occasion,
            followed,
            now,
            events,
            tally,
            overwritten,
            depth: 0,
            spent: 0,
        };
        let done = run.execution(definition).and_then(|()| work.budget.try_to_spend(run.spent));
        match done {
            Some(()) => work.memory.effort += 3 * u64::from(run.spent),
            None => run.take_back(first, tallied),
        }
        done
    }
}

impl Run<'_> {
    #[inline(always)]
    fn execution(&mut self, definition: &EffectDef) -> Option<()> {
        let &Occasion { source, target, stacks, share, is_application, mut cause, .. } = self.occasion;
        if is_application {
            let (effect, level) = (self.spec.effect, self.spec.level);
            let event = move || EventKind::Applied {
                effect,
                source,
                level,
                stacks,
                handle: None,
                joined: false,
                ends: None,
            };
            cause = Some(self.events.emit(Interest::EFFECTS, self.now, target, cause, event));
            self.spent += 1;
        }
        for modifier in &definition.executed {
            if modifier.source_requires.is_some() || modifier.target_requires.is_some() {
                return None;
            }
            let magnitude = scaled(
                modifier.op,
                self.number(&modifier.magnitude, &[])?,
                if definition.scales { stacks } else { 1 },
            );
            let share = if matches!(modifier.op, Op::Add | Op::AddFinal) { share } else { 1.0 };
            magnitude.is_finite().then_some(())?;
            self.change(modifier.attribute, modifier.op, magnitude * share, &cause)?;
        }
        if definition.execution.instructions.is_empty() {
            Some(())
        } else {
            self.steps(&definition.execution, 0.0, &cause)
        }
    }

    #[inline(always)]
    fn number(&self, program: &Program, locals: &[f64]) -> Option<f64> {
        if let Some(constant) = program.constant() {
            return constant.is_finite().then_some(constant);
        }
        let (target, Occasion { stacks, share, .. }) = (&*self.target, *self.occasion);
        let (library, source, spec) = (self.library, self.source.unwrap_or(target), Some(self.spec));
        let value = program.quick()?.value(&Operands {
            library,
            actors: Some([source, target]),
            spec,
            locals,
            stacks,
            share,
            run: None,
        })?;
        value.is_finite().then_some(value)
    }

    #[inline(always)]
    fn change(
        &mut self,
        attribute: AttributeId,
        op: Op,
        magnitude: f64,
        cause: &Option<EventId>,
    ) -> Option<()> {
        let (definition, attributes) = (self.library.attribute(attribute), &mut self.target.attributes);
        let Some(cell) = attributes.cell(attribute) else { return Some(()) };
        let old = attributes.read(cell);
        let old_base = if definition.meta { 0.0 } else { old.base };
        let wanted = executed(op, old_base, magnitude);
        stored_bounds(definition, old.limits)?;
        if !(definition.stands_alone && attributes.load(cell) == Load::Bare && wanted.is_finite()) {
            return None;
        }
        if self.followed.iter().any(|(signal, _)| *signal == Signal::Attribute(attribute)) {
            return None;
        }
        let base = old.limits.clamp_base(wanted);
        attributes.write_pair(cell, base, base);
        self.overwritten.push(Overwritten(cell, old.base));
        self.spent += 1;
        if self.occasion.is_tallied && self.depth == 0 {
            self.tally.push((self.occasion.target, attribute, wanted - old_base));
        }
        let executed = self.events.next_id();
        if self.events.is_heard(Interest::EXECUTIONS) {
            self.announce(attribute, [magnitude, base - old_base, wanted - base], *cause);
        } else {
            self.events.skip();
        }
        self.tell(attribute, old.base, base, executed);
        if !definition.on_execute.instructions.is_empty() {
            self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST)?;
            self.steps(&definition.on_execute, base - old_base, &Some(executed))?;
            self.depth -= 1;
        }
        if definition.meta {
            let left = self.target.attributes.read(cell).base;
            self.target.attributes.write_pair(cell, 0.0, 0.0);
            self.tell(attribute, left, 0.0, executed);
        }
        Some(())
    }

    #[inline(never)]
    fn announce(
        &mut self,
        attribute: AttributeId,
        [magnitude, amount, excess]: [f64; 3],
        cause: Option<EventId>,
    ) {
        self.events.emit_about(
            Interest::EXECUTIONS,
            self.now,
            self.occasion.target,
            Some(attribute),
            cause,
            || EventKind::Executed {
                attribute,
                effect: self.spec.effect,
                source: self.occasion.source,
                asked: magnitude,
                reactions: Reactions::default(),
                magnitude,
                amount,
                excess,
                context: self.spec.context().clone(),
            },
        );
    }

    #[inline(always)]
    fn tell(&mut self, attribute: AttributeId, old: f64, new: f64, cause: EventId) {
        if old != new {
            let event = move || EventKind::AttributeChanged {
                attribute,
                old_base: old,
                base: new,
                old_current: old,
                current: new,
            };
            self.events.emit_about(
                Interest::ATTRIBUTES,
                self.now,
                self.occasion.target,
                Some(attribute),
                Some(cause),
                event,
            );
        }
    }

    /// `first` is the value of `amount`, where there is one.
    #[inline(never)]
    fn steps(&mut self, steps: &Steps, first: f64, cause: &Option<EventId>) -> Option<()> {
        let (mut room, mut next) = ([0.0; MOST_LOCALS], 0);
        room[0] = first;
        let locals = room.get_mut(..steps.locals)?;
        while let Some(instruction) = steps.instructions.get(next) {
            (next, self.spent) = (next + 1, self.spent + 1);
            match instruction {
                Instruction::Modify {
                    on: Party::Target,
                    from: Party::Source,
                    attribute,
                    op,
                    magnitude,
                    ..
                } => {
                    self.change(*attribute, *op, self.number(magnitude, locals)?, cause)?;
                }
                Instruction::Store { slot, value } => *locals.get_mut(*slot)? = self.number(value, locals)?,
                Instruction::JumpUnless { condition, to } => {
                    next = if self.number(condition, locals)? == 0.0 { *to } else { next };
                }
                Instruction::Jump { to } => next = *to,
                _ => return None,
            }
            // Steps that fan out are for the budget to stop.
            (self.spent < MOST_WORK).then_some(())?;
        }
        Some(())
    }

    #[cold]
    fn take_back(&mut self, first: EventId, tallied: usize) {
        for Overwritten(cell, base) in self.overwritten.drain(..).rev() {
            self.target.attributes.write_pair(cell, base, base);
        }
        self.events.rewind(first);
        self.tally.truncate(tallied);
    }
}
