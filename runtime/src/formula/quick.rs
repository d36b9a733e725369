//! A second form of the formulas that read only stored numbers, which needs no [`Evaluator`](super::Evaluator).
//!
//! It is a tree of closures, so a node costs one call, and a constant operand none.

use std::cell::Cell;

use gasworks_schemas::formula::{BinaryOp, Math, Read, Variable, Who};

use super::{Code, Dice, Frame, arithmetic};
use crate::world::Actor;
use crate::{AttributeId, ContextFieldId, Library, Spec, TagId};

/// Longer code is left to the evaluator, which needs no stack for it.
const LONGEST: usize = 96;

/// What a quick formula can read.
pub(crate) struct Operands<'a> {
    pub library: &'a Library,
    /// The source and the target, unless the formula needs neither.
    pub actors: Option<[&'a Actor; 2]>,
    pub spec: Option<&'a Spec>,
    pub locals: &'a [f64],
    pub stacks: u32,
    pub share: f64,
    /// Only while steps run.
    pub run: Option<&'a RunOperands<'a>>,
}

/// What a quick formula can read besides, among steps.
pub(crate) struct RunOperands<'a> {
    pub frame: &'a Frame,
    pub happened_tags: &'a [TagId],
    /// A copy of the source's, for the caller to store if the value counts.
    pub dice: Cell<Dice>,
}

impl<'a> Operands<'a> {
    /// For a bound or a derived value.
    #[inline]
    pub fn of_actor(library: &'a Library, actor: &'a Actor) -> Self {
        Self {
            library,
            actors: Some([actor, actor]),
            spec: None,
            locals: &[],
            stacks: 1,
            share: 1.0,
            run: None,
        }
    }

    #[inline]
    fn actor(&self, who: Who) -> Option<&'a Actor> {
        Some(self.actors?[usize::from(who != Who::Source)])
    }
}

type Closure = Box<dyn Fn(&Operands<'_>) -> Option<f64> + Send + Sync>;

pub(crate) enum Quick {
    Constant(f64),
    Varying(Closure),
}

fn varying(value: impl Fn(&Operands<'_>) -> Option<f64> + Send + Sync + 'static) -> Quick {
    Quick::Varying(Box::new(value))
}

/// `None` for NaN, which the evaluator warns of.
fn is_false(value: f64) -> Option<bool> {
    (!value.is_nan()).then_some(value == 0.0)
}

impl Quick {
    /// `None` for code that calls the host, or reads anything else.
    pub(super) fn of(code: &[Code]) -> Option<Self> {
        (code.len() <= LONGEST).then(|| Self::of_part(code, 0, code.len()))?
    }

    /// `None` if something is missing that the evaluator would warn of.
    #[inline]
    pub fn value(&self, operands: &Operands<'_>) -> Option<f64> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Varying(closure) => closure(operands),
        }
    }

    fn of_part(code: &[Code], mut next: usize, end: usize) -> Option<Self> {
        let mut stack: Vec<Self> = Vec::new();
        while next < end {
            let own = code[next];
            next += 1;
            let node = match own {
                Code::JumpUnless(otherwise) => {
                    let (condition, otherwise) = (stack.pop()?, otherwise as usize);
                    let Code::Jump(exit) = code[otherwise - 1] else { return None };
                    let then = Self::of_part(code, next, otherwise - 1)?;
                    next = exit as usize;
                    let otherwise = Self::of_part(code, otherwise, next)?;
                    varying(move |all| {
                        if is_false(condition.value(all)?)? { otherwise.value(all) } else { then.value(all) }
                    })
                }
                Code::Negate => stack.pop()?.map(|x| -x),
                Code::Not => {
                    let operand = stack.pop()?;
                    varying(move |all| is_false(operand.value(all)?).map(f64::from))
                }
                Code::Curve(curve) => {
                    let x = stack.pop()?;
                    varying(move |all| Some(all.library.curve_value(curve, x.value(all)?)))
                }
                Code::Math(function, 1) => stack.pop()?.map(move |x| arithmetic::math(function, &[x])),
                Code::Math(function, 3) => {
                    let (c, b, a) = (stack.pop()?, stack.pop()?, stack.pop()?);
                    varying(move |all| {
                        Some(arithmetic::math(function, &[a.value(all)?, b.value(all)?, c.value(all)?]))
                    })
                }
                Code::Binary(_) | Code::Math(_, 2) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    match own {
                        Code::Binary(BinaryOp::Add) => left.with(right, |a, b| a + b),
                        Code::Binary(BinaryOp::Subtract) => left.with(right, |a, b| a - b),
                        Code::Binary(BinaryOp::Multiply) => left.with(right, |a, b| a * b),
                        Code::Binary(BinaryOp::Divide) => left.with(right, |a, b| a / b),
                        Code::Binary(op) => {
                            varying(move |all| arithmetic::binary(op, left.value(all)?, right.value(all)?))
                        }
                        Code::Math(Math::Min, _) => left.with(right, arithmetic::smaller),
                        Code::Math(Math::Max, _) => left.with(right, arithmetic::larger),
                        _ => return None,
                    }
                }
                _ => Self::leaf(own)?,
            };
            stack.push(node);
        }
        stack.pop()
    }

    fn map(self, operation: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        match self {
            Self::Constant(x) => Self::Constant(operation(x)),
            Self::Varying(x) => varying(move |all| x(all).map(&operation)),
        }
    }

    fn with(self, right: Self, operation: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Self {
        match (self, right) {
            (Self::Constant(a), b) => b.map(move |b| operation(a, b)),
            (a, Self::Constant(b)) => a.map(move |a| operation(a, b)),
            (Self::Varying(a), Self::Varying(b)) => varying(move |all| Some(operation(a(all)?, b(all)?))),
        }
    }

    fn leaf(code: Code) -> Option<Self> {
        let current = |actor: &Actor, id: u32| Some(actor.attributes.current(AttributeId(id)).unwrap_or(0.0));
        let count = |all: &Operands<'_>, who: Who, tag: u32| {
            Some(all.actor(who)?.tags.within(TagId(tag), all.library))
        };
        Some(match code {
            Code::Number(number) => Self::Constant(number),
            Code::Local(index) => varying(move |all| all.locals.get(index as usize).copied()),
            Code::Variable(Variable::Level) => varying(|all| Some(all.spec?.level)),
            Code::Variable(Variable::Stacks) => varying(|all| Some(f64::from(all.stacks))),
            Code::Variable(Variable::Share) => varying(|all| Some(all.share)),
            Code::Var(index) => varying(move |all| all.spec?.extras.vars.get(index as usize).copied()),
            Code::Captured(index) => {
                varying(move |all| all.spec?.extras.captured.get(index as usize).copied())
            }
            Code::Context(field) => {
                varying(move |all| Some(all.spec?.context().field(ContextFieldId(field))))
            }
            Code::Caller(tag) => varying(move |all| all.spec?.caller(tag)),
            Code::Random => varying(|all| {
                let stream = &all.run?.dice;
                let mut dice = stream.get();
                let roll = dice.roll();
                stream.set(dice);
                Some(roll)
            }),
            Code::SameActor(a, b) => varying(move |all| {
                let frame = all.run?.frame;
                Some(f64::from(frame.actor(a).is_some() && frame.actor(a) == frame.actor(b)))
            }),
            Code::EffectHas(tag) => varying(move |all| {
                let run = all.run?;
                let (start, end) = run.frame.happened?;
                Some(f64::from(
                    all.library.any_tag_matches(&run.happened_tags[start as usize..end as usize], &[tag]),
                ))
            }),
            Code::HasCaller(tag) => varying(move |all| Some(f64::from(all.spec?.caller(tag).is_some()))),
            Code::Read(Who::Source, Read::Current(id)) => {
                varying(move |all| current(all.actor(Who::Source)?, id))
            }
            Code::Read(Who::Target, Read::Current(id)) => {
                varying(move |all| current(all.actor(Who::Target)?, id))
            }
            Code::Read(who @ (Who::Source | Who::Target), read) => match read {
                Read::Base(id) => {
                    varying(move |all| Some(all.actor(who)?.attributes.base(AttributeId(id)).unwrap_or(0.0)))
                }
                Read::Has(tag) => varying(move |all| Some(f64::from(count(all, who, tag)? > 0))),
                Read::Count(tag) => varying(move |all| Some(f64::from(count(all, who, tag)?))),
                _ => return None,
            },
            _ => return None,
        })
    }
}
