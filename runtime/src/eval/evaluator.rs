//! The machine that runs formulas.

use std::cell::Cell;
use std::sync::Arc;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{Math, Read, Who};

use super::dirty::Dirty;
use super::operands::Operands;
use super::resolve::Resolving;
use super::scope::{Frame, Scope};
use super::tunes::Tuning;
use crate::library::{Arithmetic, Code, Program, arithmetic};
use crate::state::{NO_SPEC, Rng};
use crate::{ActorId, AttributeId, ContextFieldId, CustomCall, Host, TagId, View, Warning, Working};

/// Room for evaluation, kept between calls so that a warm world does not allocate.
#[derive(Default)]
pub(crate) struct Memory {
    stack: Vec<f64>,
    pub locals: Vec<f64>,
    /// The own tags of what the running reactions answer.
    pub trigger_tags: Vec<TagId>,
    pub dirty: Dirty,
    pub(super) resolving: Resolving,
    /// Warnings that wait to become events.
    pub warnings: Vec<(ActorId, Warning)>,
    /// Grows with the work done, so that a scenario can be stopped before it freezes an editor.
    pub fuel: u64,
    /// How many numbers of charges are being evaluated, one inside the other.
    pub(super) counting_charges: u32,
    pub(super) tuning: Tuning,
    /// On a client, counts the reads of what only the server knows.
    unknowns: u64,
    /// Whether the innermost [`Evaluator::value_if_present`] has read an attribute that is not there.
    pub(super) has_missed: bool,
    /// The formulas that an evaluator has taken notes of.
    pub notes: Vec<Working>,
    /// For the tests that compare the kernels with the general path.
    pub skips_kernels: bool,
}

thread_local! {
static SPARE_MEMORY: Cell<Option<Box<Memory>>> = const { Cell::new(None) };
}

/// For a question to a world that cannot be changed. It asks no host, drops its warnings, and when warm allocates nothing.
pub(crate) fn ask<T>(view: &View, question: impl FnOnce(&mut Evaluator<'_>) -> T) -> T {
    ask_with(view, None, question)
}

/// The same with a host, for places and custom functions.
pub(crate) fn ask_with<T>(
    view: &View,
    host: Option<&mut dyn Host>,
    question: impl FnOnce(&mut Evaluator<'_>) -> T,
) -> T {
    let mut memory = SPARE_MEMORY.take().unwrap_or_default();
    let answer = question(&mut Evaluator::new(view, &mut memory, host.map(|host| host as &mut dyn Host)));
    memory.warnings.clear();
    SPARE_MEMORY.set(Some(memory));
    answer
}

impl Memory {
    #[inline]
    pub fn unknowns(&self) -> u64 {
        self.unknowns
    }
}

/// Evaluates formulas against a world that it cannot change.
pub(crate) struct Evaluator<'a> {
    pub view: &'a View,
    pub memory: &'a mut Memory,
    pub(super) host: Option<&'a mut dyn Host>,
    /// A copy of the source's stream once a formula has drawn from it, for the caller to store.
    pub rng: Option<Rng>,
    /// Whether each formula leaves its [`Working`] in the memory.
    pub takes_notes: bool,
    /// [`Memory::unknowns`] when it was made.
    earlier_unknowns: u64,
}

impl<'a> Evaluator<'a> {
    #[inline]
    pub fn new(view: &'a View, memory: &'a mut Memory, host: Option<&'a mut dyn Host>) -> Self {
        Self { view, earlier_unknowns: memory.unknowns, memory, host, rng: None, takes_notes: false }
    }

    /// The value of a formula that there is no need to run.
    #[inline]
    pub fn constant(&self, program: &Program) -> Option<f64> {
        if self.takes_notes { None } else { program.constant() }
    }

    /// `None`, with a warning, for NaN or infinity.
    #[inline]
    pub fn finite(&mut self, program: &Program, scope: &Scope<'_>) -> Option<f64> {
        if let Some(constant) = self.constant(program) {
            return Some(constant);
        }
        let value = self.value(program, scope);
        if !value.is_finite() {
            self.not_finite_in(program, scope.frame);
            return None;
        }
        Some(value)
    }

    /// The same for a value that came from `program`.
    #[inline]
    pub fn if_finite(&mut self, value: f64, program: &Program, actor: ActorId) -> Option<f64> {
        if !value.is_finite() {
            self.not_finite(program, actor);
            return None;
        }
        Some(value)
    }

    /// Anything but 0 is true. NaN is false, with a warning.
    #[inline]
    pub fn truth(&mut self, program: &Program, scope: &Scope<'_>) -> bool {
        let value = self.value(program, scope);
        self.is_true(value, program, scope)
    }

    #[inline]
    fn is_true(&mut self, value: f64, program: &Program, scope: &Scope<'_>) -> bool {
        if value.is_nan() {
            self.not_finite_in(program, scope.frame);
            return false;
        }
        value != 0.0
    }

    /// `None` if it reads an attribute that the actor lacks.
    pub fn value_if_present(&mut self, program: &Program, scope: &Scope<'_>) -> Option<f64> {
        let outer = std::mem::take(&mut self.memory.has_missed);
        let warnings = self.memory.warnings.len();
        let value = self.value(program, &Scope { notes_missing: true, ..*scope });
        if std::mem::replace(&mut self.memory.has_missed, outer) {
            self.memory.warnings.truncate(warnings);
            return None;
        }
        Some(value)
    }

    /// `None` if `inner` reads what only the server knows. Whoever asks this deals with that, so it counts no further.
    #[inline]
    pub fn known<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.memory.unknowns;
        let result = inner(self);
        (std::mem::replace(&mut self.memory.unknowns, before) == before).then_some(result)
    }

    pub(super) fn unknown(&mut self) -> f64 {
        self.memory.unknowns += 1;
        f64::NAN
    }

    /// The actor that a warning goes to. A client may have aimed at one that it was not sent.
    fn concerned(&self, frame: &Frame) -> ActorId {
        let is_missing = self.view.is_client() && self.view.actors.last_known(frame.target).is_none();
        if is_missing { frame.source } else { frame.concerned() }
    }

    #[cold]
    fn not_finite_in(&mut self, program: &Program, frame: &Frame) {
        self.not_finite(program, self.concerned(frame));
    }

    #[cold]
    pub fn not_finite(&mut self, program: &Program, actor: ActorId) {
        self.report(program, actor, Warning::NotFinite { formula: Arc::clone(&program.origin) });
    }

    #[cold]
    fn missing_caller(&mut self, tag: TagId, program: &Program, frame: &Frame) -> f64 {
        let formula = Arc::clone(&program.origin);
        self.report(program, self.concerned(frame), Warning::MissingCaller { tag, formula });
        f64::NAN
    }

    /// Only a formula's first fault, since the others follow from it.
    fn report(&mut self, program: &Program, actor: ActorId, warning: Warning) {
        let is_repeat = self.memory.warnings.last().is_some_and(|(other, last)| {
            *other == actor && last.formula().is_some_and(|formula| Arc::ptr_eq(formula, &program.origin))
        });
        // On a client, what only the server knows reads as NaN, so nothing that follows from it is a fault.
        if self.memory.unknowns == self.earlier_unknowns && !is_repeat {
            self.memory.warnings.push((actor, warning));
        }
    }

    #[inline]
    pub fn roll(&mut self, source: ActorId) -> f64 {
        if self.view.is_client() {
            return self.unknown();
        }
        let stream = || self.view.actors.last_known(source).map(|actor| actor.rng).unwrap_or_default();
        self.rng.get_or_insert_with(stream).salted_roll(self.view.dice_salt)
    }

    #[inline(never)]
    pub fn value(&mut self, program: &Program, scope: &Scope<'_>) -> f64 {
        match self.plain_value(program, scope) {
            Some(value) => value,
            None => self.general_value(program, scope),
        }
    }

    #[inline]
    fn plain_value(&mut self, program: &Program, scope: &Scope<'_>) -> Option<f64> {
        let memory = &mut *self.memory;
        let is_current = memory.dirty.is_fresh() && !memory.resolving.is_afresh;
        if !is_current || scope.incoming.is_some() || self.takes_notes || memory.skips_kernels {
            return None;
        }
        let plain = program.plain(self.view.is_client())?;
        memory.fuel += 1;
        let operands = Operands::new(self.view, scope.spec.unwrap_or(&NO_SPEC), scope.frame);
        operands.value(plain, memory.locals.get(scope.frame.locals..)?)
    }

    #[inline(never)]
    fn general_value(&mut self, program: &Program, scope: &Scope<'_>) -> f64 {
        if self.takes_notes { self.noted_value(program, scope) } else { self.run(program, scope, |_, _| {}) }
    }

    #[cold]
    fn noted_value(&mut self, program: &Program, scope: &Scope<'_>) -> f64 {
        // What this formula sets off, such as a stand-in, is no formula of the caller's.
        self.takes_notes = false;
        let working = self.working(program, scope);
        self.takes_notes = true;
        let value = working.value;
        self.memory.notes.push(working);
        value
    }

    /// Like `value`, and keeps what the formula read.
    pub fn working(&mut self, program: &Program, scope: &Scope<'_>) -> Working {
        let mut has_begun = vec![false; program.readings.len()];
        let mut readings = Vec::new();
        let value = self.run(program, scope, |at, value| {
            for (reading, has_begun) in program.readings.iter().zip(&mut has_begun) {
                // A jump over a branch lands where its last reading would have ended.
                if *has_begun && reading.code.end == at {
                    readings.push((reading.span.clone(), value));
                }
                *has_begun |= reading.code.start == at;
            }
        });
        readings.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        Working { formula: Arc::clone(&program.origin), value, readings }
    }

    /// `watch` sees the place in the code and the accumulator before each operation, and at the end.
    fn run(&mut self, program: &Program, scope: &Scope<'_>, mut watch: impl FnMut(usize, f64)) -> f64 {
        let all = program.code();
        self.memory.fuel += program.fuel();
        let unknowns = self.memory.unknowns;
        let mut value = 0.0;
        let mut rest = all.iter();
        while let Some(code) = rest.next() {
            watch(all.len() - rest.len() - 1, value);
            value = match *code {
                Code::Number(number) => number,
                Code::Local(index) => slot(&self.memory.locals, scope.frame.locals + index as usize),
                Code::SourceAttribute(attribute) => {
                    self.current(Who::Source, scope.frame.source, attribute, scope)
                }
                Code::TargetAttribute(attribute) => {
                    self.current(Who::Target, scope.frame.target, attribute, scope)
                }
                Code::Push => {
                    self.memory.stack.push(value);
                    value
                }
                Code::Binary(op) => {
                    let left = self.memory.stack.pop().unwrap_or(f64::NAN);
                    self.binary(op, left, value, program, scope)
                }
                Code::BinaryRight(op, right) => self.binary(op, value, right, program, scope),
                Code::BinaryLeft(op, left) => self.binary(op, left, value, program, scope),
                Code::Negate => -value,
                Code::Not => f64::from(!self.is_true(value, program, scope)),
                Code::Truth => f64::from(self.is_true(value, program, scope)),
                Code::Jump(to) => {
                    rest = all[to as usize..].iter();
                    value
                }
                Code::JumpUnless(to) => {
                    if !self.is_true(value, program, scope) {
                        rest = all[to as usize..].iter();
                    }
                    value
                }
                Code::Var(_)
                | Code::Context(_)
                | Code::Captured(_)
                | Code::Sampled(_)
                | Code::Caller(_)
                | Code::Variable(_)
                    if self.view.is_client() && scope.is_withheld(*code, self.view) =>
                {
                    self.unknown()
                }
                Code::Var(index) => scope.spec.map_or(0.0, |spec| slot(&spec.extras.vars, index as usize)),
                Code::Context(field) => {
                    scope.subject().map_or(0.0, |spec| spec.context.field(ContextFieldId(field)))
                }
                Code::Captured(index) => {
                    self.kept(scope.spec.map_or(0.0, |spec| slot(&spec.extras.captured, index as usize)))
                }
                Code::Sampled(index) => self.kept(slot(scope.samples, index as usize)),
                Code::Caller(tag) => match scope.spec.and_then(|spec| spec.caller(tag)) {
                    Some(value) => value,
                    None => self.missing_caller(tag, program, scope.frame),
                },
                Code::HasCaller(tag) => f64::from(scope.spec.and_then(|spec| spec.caller(tag)).is_some()),
                Code::Variable(variable) => scope.frame.variable(variable, scope.spec),
                Code::Random => self.roll(scope.frame.source),
                Code::Read(who, read) => self.read(who, read, scope),
                Code::EffectHas(tag) => f64::from(self.effect_has(tag, scope)),
                Code::AbilityHas(tag) => f64::from(self.ability_has(tag, scope)),
                Code::Param(ability, place) => match scope.spec.and_then(|spec| spec.extras.doing) {
                    // A parameter knows the item as the other party.
                    Some(doing) => self.param_in(
                        ability,
                        place as usize,
                        &Scope { frame: &Frame { other: doing.item, ..*scope.frame }, ..*scope },
                    ),
                    None => self.param_in(ability, place as usize, scope),
                },
                Code::SameActor(a, b) => {
                    f64::from(scope.actor(a).is_some() && scope.actor(a) == scope.actor(b))
                }
                Code::Curve(curve) => self.view.library().curve_value(curve, value),
                Code::Math(function, count) => self.math(function, count as usize),
                Code::Custom(function, count) => self.custom(function, count as usize, scope),
            };
        }
        watch(all.len(), value);
        // A comparison would hide the NaN.
        if self.memory.unknowns == unknowns { value } else { f64::NAN }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn binary(&mut self, op: Arithmetic, left: f64, right: f64, program: &Program, scope: &Scope<'_>) -> f64 {
        arithmetic::binary(op, left, right).unwrap_or_else(|| {
            self.not_finite_in(program, scope.frame);
            0.0
        })
    }

    /// A value that was read earlier. A client has kept NaN for what it could not read.
    #[inline]
    fn kept(&mut self, value: f64) -> f64 {
        if value.is_nan() && self.view.is_client() { self.unknown() } else { value }
    }

    /// An attribute that is there, and up to date, needs none of the care of [`Self::read`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn current(&mut self, who: Who, actor: ActorId, attribute: AttributeId, scope: &Scope<'_>) -> f64 {
        if self.memory.dirty.is_fresh()
            && !self.memory.resolving.is_afresh
            && let Some(state) = self.view.actors.last_known(actor)
            && let Some(current) = state.attributes.current(attribute)
        {
            return current;
        }
        self.read(who, Read::Current(attribute.0), scope)
    }

    #[inline(never)]
    fn effect_has(&self, tag: TagId, scope: &Scope<'_>) -> bool {
        let library = self.view.library();
        match scope.frame.trigger_tags {
            Some((start, end)) => {
                library.any_tag_matches(&self.memory.trigger_tags[start as usize..end as usize], &[tag])
            }
            None => scope
                .subject()
                .is_some_and(|spec| spec.own_tags(library).any(|own| library.tag_matches(own, tag))),
        }
    }

    #[inline(never)]
    fn ability_has(&self, tag: TagId, scope: &Scope<'_>) -> bool {
        let library = self.view.library();
        let ability = scope.subject().and_then(|spec| library.ability(spec.context.ability()?));
        ability.is_some_and(|ability| library.any_tag_matches(&ability.tags, &[tag]))
    }

    #[inline(never)]
    fn math(&mut self, function: Math, count: usize) -> f64 {
        let start = self.memory.stack.len() - count;
        let value = arithmetic::math(function, &self.memory.stack[start..]);
        self.memory.stack.truncate(start);
        value
    }

    #[inline(never)]
    fn custom(&mut self, function: u32, count: usize, scope: &Scope<'_>) -> f64 {
        let library = self.view.library();
        let memory = &mut *self.memory;
        let frame = Frame { locals: memory.locals.len(), ..*scope.frame };
        memory.locals.extend(memory.stack.drain(memory.stack.len() - count..));
        let call = CustomCall {
            name: library.names().name(NameKind::Function, function),
            arguments: &memory.locals[frame.locals..],
            spec: scope.spec,
            source: frame.source,
            target: frame.target,
        };
        let value = match self.host.as_mut().and_then(|host| host.custom_function(self.view, &call)) {
            Some(answer) => answer,
            None => {
                self.value(&library.shared().stand_ins[function as usize], &Scope { frame: &frame, ..*scope })
            }
        };
        self.memory.locals.truncate(frame.locals);
        value
    }
}

#[inline]
fn slot(values: &[f64], index: usize) -> f64 {
    values.get(index).copied().unwrap_or(0.0)
}
