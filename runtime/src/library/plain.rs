//! The fast form of a short formula that only does arithmetic on stored numbers and dice: a tree of closures.
//!
//! It gives NaN for whatever is missing, and for any test of NaN. The evaluator then runs the code, and warns.

use gasworks_schemas::formula::{Variable, Who};

use super::arithmetic;
use super::formula::{Arithmetic, Code};
use crate::{AttributeId, ContextFieldId, CurveId, TagId};

/// It burns no fuel, and each level of it takes stack.
const MAX_CODE: usize = 48;

/// What a plain formula can read. Each gives NaN for what is not there.
pub(crate) trait PlainReads {
    fn source(&self, attribute: AttributeId) -> f64;
    fn target(&self, attribute: AttributeId) -> f64;
    fn var(&self, place: usize) -> f64;
    fn captured(&self, place: usize) -> f64;
    fn context(&self, field: ContextFieldId) -> f64;
    fn caller(&self, tag: TagId) -> f64;
    fn variable(&self, variable: Variable) -> f64;
    fn same_actor(&self, a: Who, b: Who) -> f64;
    fn curve(&self, curve: CurveId, x: f64) -> f64;
    fn roll(&self) -> f64;
}

pub(crate) struct PlainInputs<'a> {
    pub locals: &'a [f64],
    pub reads: &'a dyn PlainReads,
}

type Node = Box<dyn Fn(&PlainInputs<'_>) -> f64 + Send + Sync>;

pub(crate) struct PlainFormula {
    root: Node,
    suits_clients: bool,
}

impl PlainFormula {
    pub(super) fn new(code: &[Code]) -> Option<Self> {
        if code.len() > MAX_CODE {
            return None;
        }
        let may_be_withheld = |code: &Code| {
            matches!(
                code,
                Code::Random
                    | Code::Var(_)
                    | Code::Variable(_)
                    | Code::Context(_)
                    | Code::Captured(_)
                    | Code::Caller(_)
            )
        };
        Some(Self { root: tree(code, 0)?.into_node(), suits_clients: !code.iter().any(may_be_withheld) })
    }

    /// Whether it reads neither dice nor a part of its spec that a server may keep back.
    #[inline(always)]
    pub fn suits_clients(&self) -> bool {
        self.suits_clients
    }

    /// `None` unless it is finite.
    #[inline(always)]
    pub fn value(&self, inputs: &PlainInputs<'_>) -> Option<f64> {
        Some((self.root)(inputs)).filter(|value| arithmetic::is_finite(*value))
    }
}

/// The first two are read in place, and so save a call.
enum Operand {
    Number(f64),
    Local(usize),
    Node(Node),
}

fn node(value: impl Fn(&PlainInputs<'_>) -> f64 + Send + Sync + 'static) -> Operand {
    Operand::Node(Box::new(value))
}

#[inline(always)]
fn local(inputs: &PlainInputs<'_>, place: usize) -> f64 {
    inputs.locals.get(place).copied().unwrap_or(f64::NAN)
}

impl Operand {
    fn into_node(self) -> Node {
        match self {
            Self::Number(number) => Box::new(move |_| number),
            Self::Local(place) => Box::new(move |inputs| local(inputs, place)),
            Self::Node(node) => node,
        }
    }

    fn map(self, op: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        if let Self::Local(place) = self {
            return node(move |inputs| op(local(inputs, place)));
        }
        let inner = self.into_node();
        node(move |inputs| op(inner(inputs)))
    }
}

/// Of code that begins at `all[from]`, and goes to the end of `all`.
fn tree(all: &[Code], from: usize) -> Option<Operand> {
    let mut stack: Vec<Operand> = Vec::new();
    let mut value: Option<Operand> = None;
    let mut at = from;
    while let Some(code) = all.get(at) {
        at += 1;
        value = Some(match *code {
            Code::Push => {
                stack.push(value.take()?);
                continue;
            }
            Code::Number(number) => Operand::Number(number),
            Code::Local(place) => Operand::Local(place as usize),
            Code::SourceAttribute(attribute) => node(move |inputs| inputs.reads.source(attribute)),
            Code::TargetAttribute(attribute) => node(move |inputs| inputs.reads.target(attribute)),
            Code::Var(place) => node(move |inputs| inputs.reads.var(place as usize)),
            Code::Captured(place) => node(move |inputs| inputs.reads.captured(place as usize)),
            Code::Context(field) => node(move |inputs| inputs.reads.context(ContextFieldId(field))),
            Code::Caller(tag) => node(move |inputs| inputs.reads.caller(tag)),
            Code::HasCaller(tag) => node(move |inputs| f64::from(!inputs.reads.caller(tag).is_nan())),
            Code::Variable(variable) => node(move |inputs| inputs.reads.variable(variable)),
            Code::SameActor(a, b)
                if !matches!(
                    (a, b),
                    (Who::Participant(_) | Who::Item, _) | (_, Who::Participant(_) | Who::Item)
                ) =>
            {
                node(move |inputs| inputs.reads.same_actor(a, b))
            }
            Code::Random => node(|inputs| inputs.reads.roll()),
            Code::Negate => value?.map(|value| -value),
            Code::Not => value?.map(|value| if value.is_nan() { value } else { f64::from(value == 0.0) }),
            Code::Truth => value?.map(|value| if value.is_nan() { value } else { f64::from(value != 0.0) }),
            Code::Curve(curve) => {
                let x = value?.into_node();
                node(move |inputs| inputs.reads.curve(CurveId(curve), x(inputs)))
            }
            Code::Binary(op) => binary(op, stack.pop()?, value?),
            Code::BinaryRight(op, right) => binary(op, value?, Operand::Number(right)),
            Code::BinaryLeft(op, left) => binary(op, Operand::Number(left), value?),
            Code::JumpUnless(otherwise) => {
                let otherwise = otherwise as usize;
                let Code::Jump(end) = *all.get(otherwise - 1)? else { return None };
                let branches = [tree(&all[..otherwise - 1], at)?, tree(all.get(..end as usize)?, otherwise)?];
                at = end as usize;
                choice(value?.into_node(), branches.map(Operand::into_node))
            }
            Code::SameActor(..)
            | Code::Read(..)
            | Code::EffectHas(_)
            | Code::AbilityHas(_)
            | Code::Param(..)
            | Code::Sampled(_)
            | Code::Math(..)
            | Code::Custom(..)
            | Code::Jump(_) => return None,
        });
    }
    value
}

fn choice(condition: Node, [then, otherwise]: [Node; 2]) -> Operand {
    node(move |inputs| match condition(inputs) {
        0.0 => otherwise(inputs),
        value if value.is_nan() => value,
        _ => then(inputs),
    })
}

fn binary(op: Arithmetic, left: Operand, right: Operand) -> Operand {
    let apply = |op: Arithmetic, a: f64, b: f64| arithmetic::binary(op, a, b).unwrap_or(f64::NAN);
    macro_rules! by_op {
        ($($op:ident),*) => {
            match op {
                $(Arithmetic::$op => combine(left, right, move |a, b| apply(Arithmetic::$op, a, b)),)*
                _ => combine(left, right, move |a, b| apply(op, a, b)),
            }
        };
    }
    by_op!(Add, Subtract, Multiply, Divide, Min, Max, Equal, Less, Greater)
}

fn combine(left: Operand, right: Operand, op: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Operand {
    match (left, right) {
        (Operand::Local(a), Operand::Number(b)) => node(move |inputs| op(local(inputs, a), b)),
        (Operand::Local(a), Operand::Local(b)) => node(move |inputs| op(local(inputs, a), local(inputs, b))),
        (Operand::Node(a), Operand::Number(b)) => node(move |inputs| op(a(inputs), b)),
        (Operand::Number(a), Operand::Node(b)) => node(move |inputs| op(a, b(inputs))),
        (left, right) => {
            let [a, b] = [left, right].map(Operand::into_node);
            node(move |inputs| op(a(inputs), b(inputs)))
        }
    }
}
