//! Steps to a flat list of instructions, so that nesting costs no stack in play.

use std::sync::Arc;

use gasworks_schemas::assets::{CooldownChange, Op, Party, Step};
use gasworks_schemas::formula::{Place, Who};
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::lower::Lowering;
use super::node_ops::{AbilityMatcher, EffectMatcher};
use super::query::QueryDef;
use crate::{AttributeId, ContextFieldId, EffectId, TagId};

#[derive(Default)]
pub(crate) struct Steps {
    pub instructions: Arc<[Instruction]>,
    /// How many `Let` names the run needs room for.
    pub locals: usize,
}

impl Steps {
    /// Makes room for the values of their names, of which the first is `amount`. Gives where they start.
    #[inline(always)]
    pub fn push_locals(&self, locals: &mut Vec<f64>, amount: f64) -> usize {
        let start = locals.len();
        locals.push(amount);
        for _ in 1..self.locals {
            locals.push(0.0);
        }
        start
    }
}

pub(crate) struct NearbyDef {
    pub around: Party,
    pub radius: Program,
    pub most: Option<Program>,
    pub filter: Option<QueryDef>,
    pub sort_by: Option<Program>,
    /// Whether each round changes an attribute, and so is a hit with context fields of its own.
    pub hits: bool,
    /// They share the `Let` names of the run that they are in.
    pub steps: Vec<Instruction>,
}

pub(crate) struct ApplyDef {
    pub effect: EffectId,
    pub on: Party,
    pub from: Party,
    pub level: Option<Program>,
    pub stacks: Program,
    pub caller: Vec<(TagId, Program)>,
    pub context: Vec<(ContextFieldId, Program)>,
}

/// The active effects that a step means: those on one party, and with `from` only those of another.
pub(crate) struct StepEffects {
    pub matcher: EffectMatcher,
    pub on: Party,
    pub from: Option<Party>,
}

pub(crate) struct RemoveDef {
    pub effects: StepEffects,
    pub most: Option<Program>,
    pub stacks: Option<Program>,
}

pub(crate) struct ExtendDef {
    pub effects: StepEffects,
    pub seconds: Program,
}

pub(crate) struct ChangeCooldownDef {
    pub abilities: AbilityMatcher,
    pub on: Party,
    pub change: CooldownChange,
    pub amount: Program,
}

pub(crate) struct SendDef {
    pub event: TagId,
    pub on: Party,
    pub from: Party,
    pub magnitude: Program,
    pub context: Vec<(ContextFieldId, Program)>,
}

#[repr(u8)]
pub(crate) enum Instruction {
    SetVar { place: usize, value: Program },
    Extend(Box<ExtendDef>),
    ChangeCooldown(Box<ChangeCooldownDef>),
    Nearby(Box<NearbyDef>),
    Store { slot: usize, value: Program },
    JumpUnless { condition: Program, to: usize },
    Jump { to: usize },
    Modify { on: Party, from: Party, attribute: AttributeId, op: Op, magnitude: Program, is_passed_on: bool },
    SetContext { field: ContextFieldId, value: Program },
    Apply(Box<ApplyDef>),
    Remove(Box<RemoveDef>),
    RemoveSelf { stacks: Option<Program> },
    Send(Box<SendDef>),
    Cue { cue: TagId, on: Party, magnitude: Program },
    Custom { name: Arc<str>, arguments: Vec<Program> },
}

impl Instruction {
    /// Whether the step kernel may take it.
    #[inline]
    pub fn may_be_plain(&self) -> bool {
        match self {
            Self::Store { value, .. }
            | Self::SetContext { value, .. }
            | Self::JumpUnless { condition: value, .. }
            | Self::Modify {
                from: Party::Source,
                on: Party::Target,
                is_passed_on: false,
                magnitude: value,
                ..
            } => value.is_plain_or_constant(),
            _ => false,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn steps(&mut self, field: &FieldPath, place: Place, steps: &[Step]) -> Steps {
        if steps.is_empty() {
            return Steps::default();
        }
        let inner = self.scope.moved_to(place);
        let outer = std::mem::replace(&mut self.scope, inner);
        let mut instructions = Vec::new();
        self.append(field, steps, &mut instructions);
        Steps {
            instructions: instructions.into(),
            locals: std::mem::replace(&mut self.scope, outer).locals.len(),
        }
    }

    fn append(&mut self, field: &FieldPath, steps: &[Step], out: &mut Vec<Instruction>) {
        for (index, step) in steps.iter().enumerate() {
            let field = field.join(index);
            let Step::If { condition, then, otherwise, .. } = step else {
                out.extend(self.instruction(&field, step));
                continue;
            };
            let condition = self.program(&field.join("condition"), condition);
            let test = out.len();
            out.push(Instruction::Jump { to: 0 });
            self.append(&field.join("then"), then, out);
            let exit = out.len();
            out.push(Instruction::Jump { to: 0 });
            out[test] = Instruction::JumpUnless { condition, to: out.len() };
            self.append(&field.join("otherwise"), otherwise, out);
            out[exit] = Instruction::Jump { to: out.len() };
        }
    }

    /// `None` for a name that is unknown. [`Self::append`] compiles an `If`.
    fn instruction(&mut self, field: &FieldPath, step: &Step) -> Option<Instruction> {
        Some(match step {
            Step::Set { name, value, .. }
                if let (None, Some(place)) = (self.scope.local(name), self.scope.var(name)) =>
            {
                Instruction::SetVar { place, value: self.value_of(name, &field.join("value"), value) }
            }
            Step::Extend { effect, tags, on, from, seconds } => Instruction::Extend(Box::new(ExtendDef {
                effects: StepEffects { matcher: self.effects(effect, tags), on: *on, from: *from },
                seconds: self.program(&field.join("seconds"), seconds),
            })),
            Step::ChangeCooldown { ability, tags, on, change, amount } => {
                Instruction::ChangeCooldown(Box::new(ChangeCooldownDef {
                    abilities: self.abilities(ability, tags),
                    on: *on,
                    change: *change,
                    amount: self.program(&field.join("amount"), amount),
                }))
            }
            Step::Nearby { around, radius, filter, sort_by, most, steps } => {
                let radius = self.program(&field.join("radius"), radius);
                let most = self.optional(&field.join("most"), most.as_ref());
                let had_other = std::mem::replace(&mut self.scope.has_other, true);
                let filter = self.query(&field.join("filter"), Some(filter), Who::Other);
                let sort_by = self.optional(&field.join("sort_by"), sort_by.as_ref());
                let mut nearby = NearbyDef {
                    around: *around,
                    radius,
                    most,
                    filter,
                    sort_by,
                    hits: false,
                    steps: Vec::new(),
                };
                self.append(&field.join("steps"), steps, &mut nearby.steps);
                self.scope.has_other = had_other;
                nearby.hits = nearby.steps.iter().any(|step| match step {
                    Instruction::Nearby(inner) => inner.hits,
                    step => matches!(step, Instruction::Modify { .. }),
                });
                Instruction::Nearby(Box::new(nearby))
            }
            Step::Let { name, value, .. } | Step::Set { name, value, .. } => {
                let value = self.value_of(name, &field.join("value"), value);
                Instruction::Store { slot: self.scope.declare(name), value }
            }
            Step::Modify { on, from, attribute, op, magnitude, passed_on } => {
                let magnitude = self.program(&field.join("magnitude"), magnitude);
                Instruction::Modify {
                    on: *on,
                    from: *from,
                    attribute: self.id(attribute)?,
                    op: *op,
                    is_passed_on: *passed_on,
                    magnitude,
                }
            }
            Step::SetContext { field: name, value } => Instruction::SetContext {
                field: self.id(name)?,
                value: self.value_of(name, &field.join("value"), value),
            },
            Step::Apply { effect, on, from, level, stacks, caller, context } => {
                Instruction::Apply(Box::new(ApplyDef {
                    effect: self.id(effect)?,
                    on: *on,
                    from: *from,
                    level: self.optional(&field.join("level"), level.as_ref()),
                    stacks: self.program(&field.join("stacks"), stacks),
                    caller: self.programs_by(&field.join("caller"), caller),
                    context: self.programs_by(&field.join("context"), context),
                }))
            }
            Step::Remove { effect, tags, on, from, most, stacks } => {
                Instruction::Remove(Box::new(RemoveDef {
                    effects: StepEffects { matcher: self.effects(effect, tags), on: *on, from: *from },
                    most: self.optional(&field.join("most"), most.as_ref()),
                    stacks: self.optional(&field.join("stacks"), stacks.as_ref()),
                }))
            }
            Step::RemoveSelf { stacks } => {
                Instruction::RemoveSelf { stacks: self.optional(&field.join("stacks"), stacks.as_ref()) }
            }
            Step::Send { event, on, from, magnitude, context } => {
                let context = self.programs_by(&field.join("context"), context);
                let magnitude = self.program(&field.join("magnitude"), magnitude);
                Instruction::Send(Box::new(SendDef {
                    event: self.id(event)?,
                    on: *on,
                    from: *from,
                    magnitude,
                    context,
                }))
            }
            Step::Cue { cue, on, magnitude } => Instruction::Cue {
                cue: self.id(cue)?,
                on: *on,
                magnitude: self.program(&field.join("magnitude"), magnitude),
            },
            Step::Custom { name, arguments } => {
                let field = field.join("arguments");
                let arguments = arguments
                    .iter()
                    .enumerate()
                    .map(|(index, formula)| self.program(&field.join(index), formula));
                Instruction::Custom { name: name.as_str().into(), arguments: arguments.collect() }
            }
            Step::If { .. } => return None,
        })
    }
}
