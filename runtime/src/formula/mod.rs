//! Compiled formulas, and how they are worked out.

mod arithmetic;
mod dice;
mod evaluator;
mod quick;
mod scope;

use std::ops::Range;
use std::sync::Arc;

use gasworks_schemas::formula::{BinaryOp, Math, Read, Variable, Who};

pub(crate) use dice::Dice;
pub(crate) use evaluator::{Evaluator, Memory};
pub(crate) use quick::{Operands, Quick, RunOperands};
pub(crate) use scope::{Frame, Scope};

use crate::{AttributeId, FormulaOrigin, TagId};

/// One operation of a stack machine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Code {
    Number(f64),
    Local(u32),
    Var(u32),
    Variable(Variable),
    Context(u32),
    Read(Who, Read),
    EffectHas(TagId),
    SameActor(Who, Who),
    Captured(u32),
    Sampled(u32),
    Caller(TagId),
    HasCaller(TagId),
    Random,
    Negate,
    Not,
    Curve(u32),
    Binary(BinaryOp),
    /// With its number of arguments.
    Math(Math, u32),
    /// A function, and its number of arguments.
    Custom(u32, u32),
    Jump(u32),
    JumpUnless(u32),
}

/// A name or a call that reads the world: where it is in a formula's text, and the code that gives its value.
pub(crate) struct Reading {
    pub span: Range<usize>,
    pub code: Range<usize>,
}

pub(crate) struct Program {
    code: Box<[Code]>,
    constant: Option<f64>,
    quick: Option<Quick>,
    needs_actors: bool,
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
        let constant = if let [Code::Number(number)] = *code { Some(number) } else { None };
        let needs_actors = code.iter().any(|code| {
            matches!(code, Code::Read(..) | Code::Random | Code::SameActor(..) | Code::EffectHas(_))
        });
        Self {
            constant,
            needs_actors,
            quick: Quick::of(&code),
            code: code.into(),
            readings: readings.into(),
            origin,
        }
    }

    #[cfg(feature = "scenario")]
    pub fn is_sampled(&self) -> bool {
        self.code.iter().any(|code| matches!(code, Code::Sampled(_)))
    }

    #[inline]
    pub fn constant(&self) -> Option<f64> {
        self.constant
    }

    pub fn code(&self) -> &[Code] {
        &self.code
    }

    /// Whether working it out once more changes nothing: it rolls no dice, calls no host, and needs no vars.
    pub fn is_repeatable(&self) -> bool {
        !self.code.iter().any(|code| matches!(code, Code::Random | Code::Custom(..) | Code::Var(_)))
    }

    /// For an ability's formula: whether it reads its target, its variables, its event or its time.
    pub fn reads_activation(&self) -> bool {
        self.code.iter().any(|code| {
            matches!(
                code,
                Code::Local(_)
                    | Code::Variable(Variable::Elapsed)
                    | Code::Read(Who::Target, _)
                    | Code::SameActor(Who::Target, _)
                    | Code::SameActor(_, Who::Target)
            )
        })
    }

    /// The attributes that it names.
    pub fn attributes(&self) -> impl Iterator<Item = AttributeId> {
        self.code
            .iter()
            .filter_map(|code| if let Code::Read(_, read) = code { attribute_of(*read) } else { None })
    }

    /// Whether it reads more than its own spec and names.
    #[inline]
    pub fn needs_actors(&self) -> bool {
        self.needs_actors
    }

    pub fn reads_actors(&self) -> bool {
        self.code.iter().any(|code| matches!(code, Code::Read(..)))
    }

    #[inline]
    pub fn effort(&self) -> u64 {
        1 + self.code.len() as u64 / 16
    }

    #[inline]
    pub fn quick(&self) -> Option<&Quick> {
        self.quick.as_ref()
    }
}
