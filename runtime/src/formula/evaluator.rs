use std::sync::Arc;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{Read, Variable, Who};

use super::{Code, Dice, Frame, Program, Scope, arithmetic, attribute_of};
use crate::attributes::{Changes, Resolving};
use crate::{
    AbilityId, ActorId, AttributeId, ContextFieldId, CustomCall, EffectId, Host, NetRole, TagId, View,
    Warning, Working,
};

/// Room for evaluation, kept between calls so that a warm world does not allocate.
#[derive(Default)]
pub(crate) struct Memory {
    stack: Vec<f64>,
    pub locals: Vec<f64>,
    /// The own tags of what the running reactions answer.
    pub happened_tags: Vec<TagId>,
    pub changes: Changes,
    pub resolving: Resolving,
    /// Warnings that wait to become events.
    pub warnings: Vec<(ActorId, Warning)>,
    /// Grows with the work done, so that a scenario can be stopped before it freezes an editor.
    pub effort: u64,
    /// How many numbers of charges are being worked out, one inside the other.
    pub counting_charges: u32,
    /// On a client, counts the reads of what only the server knows.
    pub unknowns: u64,
    /// Whether the innermost [`Evaluator::value_if_present`] has read an attribute that is not there.
    has_missed: bool,
    /// The formulas worked out so far, while accounts are kept.
    pub noted: Option<Vec<Working>>,
}

/// Works formulas out against a world that it cannot change.
pub(crate) struct Evaluator<'a> {
    pub view: &'a View,
    pub memory: &'a mut Memory,
    host: Option<&'a mut dyn Host>,
    /// A copy of the source's stream once a formula has drawn from it, for the caller to store.
    pub dice: Option<Dice>,
    /// [`Memory::unknowns`] when it was made.
    earlier_unknowns: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(view: &'a View, memory: &'a mut Memory, host: Option<&'a mut dyn Host>) -> Self {
        Self { view, earlier_unknowns: memory.unknowns, memory, host, dice: None }
    }

    /// `None`, with a warning, for NaN or infinity.
    pub fn finite(&mut self, program: &Program, scope: &Scope<'_>) -> Option<f64> {
        let value = self.value(program, scope);
        self.if_finite(value, program, self.concerned(&scope.frame))
    }

    /// The same for a value that came from `program`.
    #[inline]
    pub fn if_finite(&mut self, value: f64, program: &Program, actor: ActorId) -> Option<f64> {
        if !value.is_finite() {
            self.not_finite(program, actor);
        }
        value.is_finite().then_some(value)
    }

    /// Anything but 0 is true. NaN is false, with a warning.
    pub fn truth(&mut self, program: &Program, scope: &Scope<'_>) -> bool {
        let value = self.value(program, scope);
        self.is_true(value, program, scope)
    }

    fn is_true(&mut self, value: f64, program: &Program, scope: &Scope<'_>) -> bool {
        if value.is_nan() {
            self.not_finite(program, self.concerned(&scope.frame));
        }
        value != 0.0 && !value.is_nan()
    }

    /// `None` if it reads an attribute that the actor lacks.
    pub fn value_if_present(&mut self, program: &Program, scope: &Scope<'_>) -> Option<f64> {
        let (outer, warnings) = (std::mem::take(&mut self.memory.has_missed), self.memory.warnings.len());
        let value = self.value(program, &Scope { notes_missing: true, ..*scope });
        if std::mem::replace(&mut self.memory.has_missed, outer) {
            self.memory.warnings.truncate(warnings);
            return None;
        }
        Some(value)
    }

    /// `None` if `inner` reads what only the server knows. Whoever asks this deals with that, so it counts no further.
    pub fn known<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.memory.unknowns;
        let result = inner(self);
        (std::mem::replace(&mut self.memory.unknowns, before) == before).then_some(result)
    }

    fn unknown(&mut self) -> f64 {
        self.memory.unknowns += 1;
        f64::NAN
    }

    /// A value that was read earlier. A client has kept NaN for what it could not read.
    fn kept(&mut self, value: f64) -> f64 {
        if value.is_nan() && self.view.is_client { self.unknown() } else { value }
    }

    /// The actor that a warning goes to. A client may have aimed at one that it was not sent.
    fn concerned(&self, frame: &Frame) -> ActorId {
        let is_missing = self.view.is_client && self.view.actors.remains(frame.target).is_none();
        if is_missing { frame.source } else { frame.concerned() }
    }

    pub fn not_finite(&mut self, program: &Program, actor: ActorId) {
        self.report(program, actor, Warning::NotFinite { formula: Arc::clone(&program.origin) });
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

    pub fn roll(&mut self, source: ActorId) -> f64 {
        if self.view.is_client {
            return self.unknown();
        }
        let stream = || self.view.actors.remains(source).map(|actor| actor.dice).unwrap_or_default();
        self.dice.get_or_insert_with(stream).roll()
    }

    pub fn value(&mut self, program: &Program, scope: &Scope<'_>) -> f64 {
        if self.memory.noted.is_some() {
            return self.noted_value(program, scope);
        }
        self.run(program, scope, |_, _| {})
    }

    #[cold]
    fn noted_value(&mut self, program: &Program, scope: &Scope<'_>) -> f64 {
        // What this formula sets off, such as a stand-in, is no formula of the caller's.
        let mut noted = self.memory.noted.take().unwrap_or_default();
        let working = self.working(program, scope);
        let value = working.value;
        noted.push(working);
        self.memory.noted = Some(noted);
        value
    }

    /// `watch` sees the place in the code and the stack before each operation, and at the end.
    pub fn run(&mut self, program: &Program, scope: &Scope<'_>, mut watch: impl FnMut(usize, &[f64])) -> f64 {
        if let Some(constant) = program.constant() {
            return constant;
        }
        // A snapshot is one read, so making a spec needs no stack.
        if let [Code::Read(who, read)] = *program.code {
            let value = self.read(who, read, scope);
            watch(0, &[]);
            watch(1, &[value]);
            return value;
        }
        self.memory.effort += program.effort();
        let (mut next, unknowns) = (0, self.memory.unknowns);
        while let Some(code) = program.code.get(next) {
            watch(next, &self.memory.stack);
            next += 1;
            match *code {
                Code::Jump(to) => next = to as usize,
                Code::JumpUnless(to) => {
                    let condition = self.pop();
                    next = if self.is_true(condition, program, scope) { next } else { to as usize };
                }
                code if self.view.is_client && scope.is_withheld(code, self.view) => {
                    let value = self.unknown();
                    self.memory.stack.push(value);
                }
                code => {
                    let value = self.operation(code, program, scope);
                    self.memory.stack.push(value);
                }
            }
        }
        watch(next, &self.memory.stack);
        let value = self.pop();
        // A comparison would hide the NaN.
        if self.memory.unknowns == unknowns { value } else { f64::NAN }
    }

    fn pop(&mut self) -> f64 {
        self.memory.stack.pop().unwrap_or(f64::NAN)
    }

    fn operation(&mut self, code: Code, program: &Program, scope: &Scope<'_>) -> f64 {
        let (library, frame) = (self.view.library(), &scope.frame);
        let slot = |values: &[f64], index: usize| values.get(index).copied().unwrap_or(0.0);
        match code {
            Code::Number(number) => number,
            Code::Local(index) => slot(&self.memory.locals, frame.locals + index as usize),
            Code::Var(index) => scope.spec.map_or(0.0, |spec| slot(&spec.extras.vars, index as usize)),
            Code::Variable(Variable::Share) => frame.share,
            Code::Variable(Variable::Level) => scope.spec.map_or(1.0, |spec| spec.level),
            Code::Variable(Variable::Stacks) => f64::from(frame.stacks),
            Code::Variable(Variable::Duration) => frame.duration,
            Code::Variable(Variable::Elapsed) => frame.elapsed,
            Code::Context(field) => {
                scope.subject.map_or(0.0, |spec| spec.extras.context.field(ContextFieldId(field)))
            }
            Code::Read(who, read) => self.read(who, read, scope),
            Code::EffectHas(tag) if let Some((start, end)) = frame.happened => f64::from(
                library.any_tag_matches(&self.memory.happened_tags[start as usize..end as usize], &[tag]),
            ),
            Code::EffectHas(tag) => f64::from(
                scope
                    .subject
                    .is_some_and(|spec| spec.own_tags(library).any(|own| library.tag_matches(own, tag))),
            ),
            Code::SameActor(a, b) => f64::from(scope.actor(a).is_some() && scope.actor(a) == scope.actor(b)),
            Code::Captured(index) => {
                self.kept(scope.spec.map_or(0.0, |spec| slot(&spec.extras.captured, index as usize)))
            }
            Code::Sampled(index) => self.kept(slot(scope.samples, index as usize)),
            Code::HasCaller(tag) => f64::from(scope.spec.and_then(|spec| spec.caller(tag)).is_some()),
            Code::Caller(tag) => scope.spec.and_then(|spec| spec.caller(tag)).unwrap_or_else(|| {
                let formula = Arc::clone(&program.origin);
                self.report(program, self.concerned(frame), Warning::MissingCaller { tag, formula });
                f64::NAN
            }),
            Code::Random => self.roll(frame.source),
            Code::Negate => -self.pop(),
            Code::Not => {
                let operand = self.pop();
                f64::from(!self.is_true(operand, program, scope))
            }
            Code::Curve(curve) => library.curve_value(curve, self.pop()),
            Code::Binary(op) => {
                let (right, left) = (self.pop(), self.pop());
                arithmetic::binary(op, left, right).unwrap_or_else(|| {
                    self.not_finite(program, self.concerned(frame));
                    0.0
                })
            }
            Code::Math(function, count) => {
                let start = self.memory.stack.len() - count as usize;
                let value = arithmetic::math(function, &self.memory.stack[start..]);
                self.memory.stack.truncate(start);
                value
            }
            Code::Custom(function, count) => self.custom(function, count as usize, scope),
            Code::Jump(_) | Code::JumpUnless(_) => f64::NAN,
        }
    }

    fn custom(&mut self, function: u32, count: usize, scope: &Scope<'_>) -> f64 {
        let (library, memory) = (self.view.library(), &mut *self.memory);
        let locals = memory.locals.len();
        memory.locals.extend(memory.stack.drain(memory.stack.len() - count..));
        let name = library.names().name(NameKind::Function, function);
        let call = CustomCall::new(name, &memory.locals[locals..], scope.spec, &scope.frame);
        let answer = self.host.as_mut().and_then(|host| host.custom_function(self.view, &call));
        let value = answer.unwrap_or_else(|| {
            let mut inner = *scope;
            inner.frame.locals = locals;
            self.value(&library.shared().stand_ins[function as usize], &inner)
        });
        self.memory.locals.truncate(locals);
        value
    }

    /// Whether a client was not sent this.
    fn is_hidden(&self, id: ActorId, read: Read) -> bool {
        let Some(actor) = self.view.actors.remains(id) else { return id != ActorId::NOBODY };
        actor.abilities.role == NetRole::Mirror
            && match read {
                Read::Current(id) | Read::Base(id) | Read::Bonus(id) => {
                    let id = AttributeId(id);
                    self.view.library().is_owner_only(id) && actor.attributes.get(id).is_none()
                }
                Read::Has(_) | Read::Count(_) => false,
                Read::Stacks(..) | Read::Remaining(_) => actor.abilities.hides_effects,
                Read::UpTo(..) | Read::Active(_) | Read::Cooldown(_) | Read::Charges(_) => true,
            }
    }

    fn read(&mut self, who: Who, read: Read, scope: &Scope<'_>) -> f64 {
        let Some(id) = scope.actor(who) else { return 0.0 };
        if self.view.is_client && self.is_hidden(id, read) {
            return self.unknown();
        }
        let actor = self.view.actors.remains(id);
        if scope.notes_missing
            && let Some(attribute) = attribute_of(read)
        {
            self.memory.has_missed |= actor.is_none_or(|actor| actor.attributes.get(attribute).is_none());
        }
        let Some(actor) = actor else { return 0.0 };
        match read {
            Read::Current(attribute) => self.attribute(id, AttributeId(attribute)).current,
            Read::Base(attribute) => self.attribute(id, AttributeId(attribute)).base,
            Read::Bonus(attribute) => {
                let value = self.attribute(id, AttributeId(attribute));
                value.current - value.base
            }
            Read::UpTo(attribute, channel) => self.up_to(id, AttributeId(attribute), channel),
            Read::Has(tag) => f64::from(self.tag_count(id, TagId(tag), false, scope) > 0),
            Read::Count(tag) => f64::from(self.tag_count(id, TagId(tag), false, scope)),
            Read::Stacks(effect, from) => {
                self.memory.effort += actor.effects.len() as u64 / 16;
                let copies = actor.effects.copies_of(EffectId(effect));
                let counted =
                    copies.filter(|copy| from.is_none_or(|from| scope.actor(from) == Some(copy.spec.source)));
                counted.map(|copy| u64::from(copy.stacks)).sum::<u64>() as f64
            }
            Read::Active(ability) => {
                actor.abilities.instances.iter().filter(|running| running.slot.ability.0 == ability).count()
                    as f64
            }
            Read::Cooldown(ability) => self.cooldown(id, AbilityId(ability)),
            Read::Charges(ability) => self.charges(id, AbilityId(ability)),
            Read::Remaining(effect) => {
                let left = actor
                    .effects
                    .copies_of(EffectId(effect))
                    .map(|copy| copy.timer.remaining(self.view.now()));
                left.map(|left| left.map_or(f64::INFINITY, |left| left.seconds())).fold(0.0, f64::max)
            }
        }
    }
}
