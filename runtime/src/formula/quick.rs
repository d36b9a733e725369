//! A second form of the formulas that read only stored numbers, which needs no [`Evaluator`](super::Evaluator).
//!
//! The latest value stays in a register, and an operation takes its other operand straight from where that is kept.

use gasworks_schemas::formula::{BinaryOp, Math, Read, Variable, Who};

use super::{Code, arithmetic};
use crate::world::Actor;
use crate::{AttributeId, ContextFieldId, Library, Spec, TagId};

const DEEPEST_STACK: usize = 8;

#[derive(Clone, Copy)]
enum Operand {
    Number(f64),
    OfSource(AttributeId),
    OfTarget(AttributeId),
    Local(u32),
    /// Any other that [`Operands::rare`] reads, by its place among [`Quick::rare`].
    Rare(u32),
    /// The latest value, in whose place the one before it is the left operand.
    Latest,
}

#[derive(Clone, Copy)]
enum Action {
    Push,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Negate,
    /// Any other operation, by its place among [`Quick::rare`].
    Rare(u32),
}

pub(crate) struct Quick {
    steps: Box<[(Action, Operand)]>,
    rare: Box<[Code]>,
}

/// What a quick formula can read.
pub(crate) struct Operands<'a> {
    pub library: &'a Library,
    pub source: &'a Actor,
    pub target: &'a Actor,
    pub spec: Option<&'a Spec>,
    pub locals: &'a [f64],
    pub stacks: u32,
    pub share: f64,
}

impl<'a> Operands<'a> {
    /// For a bound or a derived value.
    #[inline]
    pub fn of_actor(library: &'a Library, actor: &'a Actor) -> Self {
        Self { library, source: actor, target: actor, spec: None, locals: &[], stacks: 1, share: 1.0 }
    }

    #[inline(never)]
    fn rare(&self, code: Code) -> Option<f64> {
        Some(match code {
            Code::Variable(Variable::Stacks) => f64::from(self.stacks),
            Code::Variable(Variable::Share) => self.share,
            Code::Variable(Variable::Level) => self.spec?.level,
            Code::Var(index) => *self.spec?.extras.vars.get(index as usize)?,
            Code::Captured(index) => *self.spec?.extras.captured.get(index as usize)?,
            Code::Context(field) => self.spec?.context().field(ContextFieldId(field)),
            Code::Caller(tag) => self.spec?.caller(tag)?,
            Code::HasCaller(tag) => f64::from(self.spec?.caller(tag).is_some()),
            Code::Read(who, read) => {
                let actor = if who == Who::Source { self.source } else { self.target };
                match read {
                    Read::Base(attribute) => actor.attributes.base(AttributeId(attribute)).unwrap_or(0.0),
                    Read::Has(tag) => f64::from(actor.tags.within(TagId(tag), self.library) > 0),
                    Read::Count(tag) => f64::from(actor.tags.within(TagId(tag), self.library)),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}

/// The stack below the latest value, and where the code goes on.
struct Machine {
    stack: [f64; DEEPEST_STACK],
    depth: usize,
    next: usize,
}

impl Machine {
    #[inline]
    fn push(&mut self, value: f64) {
        self.stack[self.depth % DEEPEST_STACK] = value;
        self.depth += 1;
    }

    #[inline]
    fn pop(&mut self) -> f64 {
        self.depth -= 1;
        self.stack[self.depth % DEEPEST_STACK]
    }

    #[inline]
    fn rare(&mut self, code: Code, left: f64, right: f64, library: &Library) -> f64 {
        match code {
            Code::Binary(op) => arithmetic::binary(op, left, right),
            Code::Math(function, 3) => arithmetic::math(function, &[self.pop(), left, right]),
            Code::Math(function, _) => arithmetic::math(function, &[left]),
            Code::Curve(curve) => library.curve_value(curve, left),
            Code::Not => f64::from(left == 0.0),
            Code::Jump(to) => {
                self.next = to as usize;
                left
            }
            Code::JumpUnless(to) => {
                self.next = if left == 0.0 { to as usize } else { self.next };
                self.pop()
            }
            _ => f64::NAN,
        }
    }
}

impl Quick {
    /// `None` for code that rolls dice, calls the host, reads anything else, or nests too deeply.
    pub(super) fn of(code: &[Code]) -> Option<Self> {
        let (mut steps, mut rare, mut depth) = (Vec::<(Action, Operand)>::new(), Vec::new(), 0);
        let jumps = code.iter().filter_map(|own| {
            if let Code::Jump(to) | Code::JumpUnless(to) = own { Some(*to as usize) } else { None }
        });
        let (landings, mut places): (std::collections::BTreeSet<usize>, Vec<u32>) =
            (jumps.collect(), Vec::new());
        for (index, own) in code.iter().copied().enumerate() {
            places.push(steps.len() as u32);
            let mut rarely = || {
                rare.push(own);
                rare.len() as u32 - 1
            };
            // With how many values it takes, and how many it leaves. A jump's value is the other branch's too.
            let (action, takes, leaves) = match own {
                Code::Binary(BinaryOp::Add) => (Action::Add, 2, 1),
                Code::Binary(BinaryOp::Subtract) => (Action::Subtract, 2, 1),
                Code::Binary(BinaryOp::Multiply) => (Action::Multiply, 2, 1),
                Code::Binary(BinaryOp::Divide) => (Action::Divide, 2, 1),
                Code::Math(Math::Min, 2) => (Action::Min, 2, 1),
                Code::Math(Math::Max, 2) => (Action::Max, 2, 1),
                Code::Negate => (Action::Negate, 1, 1),
                Code::Binary(_) => (Action::Rare(rarely()), 2, 1),
                Code::Math(_, count @ (1 | 3)) => (Action::Rare(rarely()), count as usize, 1),
                Code::Not | Code::Curve(_) => (Action::Rare(rarely()), 1, 1),
                Code::Jump(_) | Code::JumpUnless(_) => (Action::Rare(rarely()), 1, 0),
                _ => (Action::Push, 0, 1),
            };
            depth = Some(depth + leaves - takes).filter(|depth| *depth <= DEEPEST_STACK)?;
            match (takes, steps.last_mut()) {
                (0, _) => steps.push((action, operand(own, rarely)?)),
                (1, _) => steps.push((action, Operand::Number(0.0))),
                (_, Some((pushes @ Action::Push, _))) if !landings.contains(&index) => *pushes = action,
                _ => steps.push((action, Operand::Latest)),
            }
        }
        places.push(steps.len() as u32);
        for own in &mut rare {
            if let Code::Jump(to) | Code::JumpUnless(to) = own {
                *to = places[*to as usize];
            }
        }
        Some(Self { steps: steps.into(), rare: rare.into() })
    }

    pub fn reads_actors(&self) -> bool {
        self.steps.iter().any(|(_, operand)| matches!(operand, Operand::OfSource(_) | Operand::OfTarget(_)))
            || self.rare.iter().any(|code| matches!(code, Code::Read(..)))
    }

    /// `None` if something is missing that the evaluator would warn of.
    pub fn value(&self, operands: &Operands<'_>) -> Option<f64> {
        let (mut machine, mut latest) = (Machine { stack: [0.0; DEEPEST_STACK], depth: 0, next: 0 }, 0.0);
        while let Some(&(action, operand)) = self.steps.get(machine.next) {
            machine.next += 1;
            let right = match operand {
                Operand::Number(number) => number,
                Operand::OfSource(attribute) => operands.source.attributes.current(attribute).unwrap_or(0.0),
                Operand::OfTarget(attribute) => operands.target.attributes.current(attribute).unwrap_or(0.0),
                Operand::Local(index) => *operands.locals.get(index as usize)?,
                Operand::Rare(place) => operands.rare(self.rare[place as usize])?,
                Operand::Latest => std::mem::replace(&mut latest, machine.pop()),
            };
            latest = match action {
                Action::Push => {
                    machine.push(latest);
                    right
                }
                Action::Add => latest + right,
                Action::Subtract => latest - right,
                Action::Multiply => latest * right,
                Action::Divide => latest / right,
                Action::Min => arithmetic::smaller(latest, right),
                Action::Max => arithmetic::larger(latest, right),
                Action::Negate => -latest,
                Action::Rare(place) => {
                    machine.rare(self.rare[place as usize], latest, right, operands.library)
                }
            };
        }
        Some(latest)
    }
}

fn operand(code: Code, rarely: impl FnOnce() -> u32) -> Option<Operand> {
    Some(match code {
        Code::Number(number) => Operand::Number(number),
        Code::Local(index) => Operand::Local(index),
        Code::Read(Who::Source, Read::Current(attribute)) => Operand::OfSource(AttributeId(attribute)),
        Code::Read(Who::Target, Read::Current(attribute)) => Operand::OfTarget(AttributeId(attribute)),
        Code::Read(Who::Source | Who::Target, Read::Base(_) | Read::Has(_) | Read::Count(_))
        | Code::Variable(Variable::Level | Variable::Stacks | Variable::Share)
        | Code::Var(_)
        | Code::Captured(_)
        | Code::Context(_)
        | Code::Caller(_)
        | Code::HasCaller(_) => Operand::Rare(rarely()),
        _ => return None,
    })
}
