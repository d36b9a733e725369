//! Compiled formulas.

use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::formula::{Math, Read, Variable, Who};

use super::plain::PlainFormula;
use crate::{AbilityId, AttributeId, FormulaOrigin, TagId};

/// One operation of a machine with an accumulator and a stack. Each leaves its result in the accumulator.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Code {
    Number(f64),
    Local(u32),
    Var(u32),
    Variable(Variable),
    Context(u32),
    /// The two commonest reads, by themselves.
    SourceAttribute(AttributeId),
    TargetAttribute(AttributeId),
    Read(Who, Read),
    EffectHas(TagId),
    AbilityHas(TagId),
    /// Of the ability that the formula is written in.
    Param(AbilityId, u32),
    SameActor(Who, Who),
    Captured(u32),
    Sampled(u32),
    Caller(TagId),
    HasCaller(TagId),
    Random,
    /// Copies the accumulator to the stack.
    Push,
    Negate,
    Not,
    /// 1 for anything but 0.
    Truth,
    Curve(u32),
    /// The left operand is on the stack.
    Binary(Arithmetic),
    /// The right operand is this number.
    BinaryRight(Arithmetic, f64),
    /// The left operand is this number.
    BinaryLeft(Arithmetic, f64),
    /// With how many arguments are on the stack.
    Math(Math, u32),
    /// A function, and how many arguments are on the stack.
    Custom(u32, u32),
    Jump(u32),
    JumpUnless(u32),
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Code {
    pub fn of_read(who: Who, read: Read) -> Self {
        match (who, read) {
            (Who::Source, Read::Current(attribute)) => Self::SourceAttribute(AttributeId(attribute)),
            (Who::Target, Read::Current(attribute)) => Self::TargetAttribute(AttributeId(attribute)),
            _ => Self::Read(who, read),
        }
    }

    /// What it reads of an actor.
    pub fn read(self) -> Option<(Who, Read)> {
        match self {
            Self::SourceAttribute(attribute) => Some((Who::Source, Read::Current(attribute.0))),
            Self::TargetAttribute(attribute) => Some((Who::Target, Read::Current(attribute.0))),
            Self::Read(who, read) => Some((who, read)),
            _ => None,
        }
    }
}

/// A name or a call that reads the world: where it is in a formula's text, and the code that gives its value.
pub(crate) struct Reading {
    pub span: Range<usize>,
    pub code: Range<usize>,
}

pub(crate) struct Program {
    code: Box<[Code]>,
    constant: Option<f64>,
    plain: Option<PlainFormula>,

    pub readings: Box<[Reading]>,
    pub origin: Arc<FormulaOrigin>,
}

pub(crate) fn attribute_of(read: Read) -> Option<AttributeId> {
    match read {
        Read::Current(id) | Read::Base(id) | Read::Bonus(id) | Read::UpTo(id, _) => Some(AttributeId(id)),
        _ => None,
    }
}

impl Program {
    pub fn new(code: Vec<Code>, readings: Vec<Reading>, origin: Arc<FormulaOrigin>) -> Self {
        let constant = match *code {
            [Code::Number(number)] if number.is_finite() => Some(number),
            _ => None,
        };
        Self {
            constant,
            plain: if constant.is_none() { PlainFormula::new(&code) } else { None },
            code: code.into(),
            readings: readings.into(),
            origin,
        }
    }

    /// `None` for a constant too.
    #[inline(always)]
    pub fn plain(&self, is_client: bool) -> Option<&PlainFormula> {
        self.plain.as_ref().filter(|plain| !is_client || plain.suits_clients())
    }

    #[inline]
    pub fn is_plain_or_constant(&self) -> bool {
        self.plain.is_some() || self.constant.is_some()
    }

    /// Its value, if it is one finite number.
    #[inline]
    pub fn constant(&self) -> Option<f64> {
        self.constant
    }

    #[inline]
    pub fn code(&self) -> &[Code] {
        &self.code
    }

    #[inline]
    pub fn fuel(&self) -> u64 {
        1 + self.code.len() as u64 / 16
    }

    #[cfg(feature = "scenario")]
    pub fn is_sampled(&self) -> bool {
        self.code.iter().any(|code| matches!(code, Code::Sampled(_)))
    }

    /// Whether evaluating it once more changes nothing: it rolls no dice, calls no host, and needs no vars.
    pub fn is_repeatable(&self) -> bool {
        !self.code.iter().any(|code| matches!(code, Code::Random | Code::Custom(..) | Code::Var(_)))
    }

    /// For an ability's formula: whether it reads its target, its variables, its event or its time.
    pub fn reads_activation(&self) -> bool {
        self.code.iter().any(|code| match code {
            Code::Local(_) | Code::Variable(Variable::Elapsed) => true,
            Code::SameActor(left, right) => *left == Who::Target || *right == Who::Target,
            _ => false,
        }) || self.reads_target()
    }

    pub fn reads_target(&self) -> bool {
        self.code
            .iter()
            .filter_map(|code| code.read())
            .any(|(who, read)| who == Who::Target || read.second() == Some(Who::Target))
    }

    /// A bit for each parameter that it names.
    pub fn params(&self) -> u64 {
        self.code
            .iter()
            .fold(0, |bits, code| if let Code::Param(_, place) = code { bits | 1 << place } else { bits })
    }

    /// The attributes that it names.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeId> {
        self.code.iter().filter_map(|code| attribute_of(code.read()?.1))
    }

    /// Whether its value follows from its spec and its stacks alone.
    pub fn reads_only_spec(&self) -> bool {
        self.code.iter().all(|code| match code {
            Code::Variable(Variable::Duration | Variable::Elapsed)
            | Code::EffectHas(_)
            | Code::AbilityHas(_)
            | Code::SameActor(..)
            | Code::Sampled(_)
            | Code::Random
            | Code::Custom(..) => false,
            _ => code.read().is_none(),
        })
    }

    /// For a bound or a derived value: whether all that it reads of its actor is stored there as a number.
    pub fn reads_only_stored(&self) -> bool {
        self.code.iter().all(|code| match code.read() {
            Some((_, read)) => {
                matches!(
                    read,
                    Read::Current(_) | Read::Base(_) | Read::Bonus(_) | Read::Has(_) | Read::Count(_)
                )
            }
            None => !matches!(code, Code::Random | Code::Custom(..)),
        })
    }
}
