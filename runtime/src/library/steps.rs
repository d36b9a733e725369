//! Steps to a flat list of instructions, so that nesting costs no stack in play.

use std::sync::Arc;

use gasworks_schemas::assets::{Op, Party, Step};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::path::FieldPath;

use super::lower::Lowering;
use crate::formula::Program;
use crate::{AttributeId, ContextFieldId, EffectId, TagId};

#[derive(Default)]
pub(crate) struct Steps {
    pub instructions: Vec<Instruction>,
    /// How many `Let` names the run needs room for.
    pub locals: usize,
}

pub(crate) enum Instruction {
    Store {
        slot: usize,
        value: Program,
    },
    JumpUnless {
        condition: Program,
        to: usize,
    },
    Jump {
        to: usize,
    },
    Modify {
        on: Party,
        from: Party,
        attribute: AttributeId,
        op: Op,
        magnitude: Program,
    },
    SetContext {
        field: ContextFieldId,
        value: Program,
    },
    Apply {
        effect: EffectId,
        on: Party,
        from: Party,
        level: Option<Program>,
        stacks: Program,
        caller: Vec<(TagId, Program)>,
    },
    Remove {
        effect: Option<EffectId>,
        tags: Vec<TagId>,
        on: Party,
        from: Option<Party>,
        most: Option<Program>,
        stacks: Option<Program>,
    },
    RemoveSelf {
        stacks: Option<Program>,
    },
    Send {
        event: TagId,
        on: Party,
        from: Party,
        magnitude: Program,
    },
    Cue {
        cue: TagId,
        on: Party,
        magnitude: Program,
    },
    Custom {
        name: Arc<str>,
        arguments: Vec<Program>,
    },
}

impl Lowering<'_> {
    pub(super) fn steps(&mut self, field: &FieldPath, place: Place, steps: &[Step]) -> Steps {
        let outer = std::mem::replace(&mut self.scope, Scope::new(place));
        let mut instructions = Vec::new();
        self.append(field, steps, &mut instructions);
        Steps { instructions, locals: std::mem::replace(&mut self.scope, outer).locals.len() }
    }

    fn append(&mut self, field: &FieldPath, steps: &[Step], out: &mut Vec<Instruction>) {
        for (index, step) in steps.iter().enumerate() {
            let field = field.join(index);
            let Step::If { condition, then, otherwise, .. } = step else {
                out.extend(self.instruction(&field, step));
                continue;
            };
            let (condition, test) = (self.program(&field.join("condition"), condition), out.len());
            out.push(Instruction::Jump { to: 0 });
            self.append(&field.join("then"), then, out);
            let exit = out.len();
            out.push(Instruction::Jump { to: 0 });
            out[test] = Instruction::JumpUnless { condition, to: out.len() };
            self.append(&field.join("otherwise"), otherwise, out);
            out[exit] = Instruction::Jump { to: out.len() };
        }
    }

    fn instruction(&mut self, field: &FieldPath, step: &Step) -> Option<Instruction> {
        Some(match step {
            Step::Let { name, value, .. } | Step::Set { name, value, .. } => {
                let value = self.program(&field.join("value"), value);
                Instruction::Store { slot: self.scope.declare(name), value }
            }
            Step::Modify { on, from, attribute, op, magnitude, .. } => {
                let magnitude = self.program(&field.join("magnitude"), magnitude);
                Instruction::Modify {
                    on: *on,
                    from: *from,
                    attribute: self.id(attribute)?,
                    op: *op,
                    magnitude,
                }
            }
            Step::SetContext { field: name, value, .. } => Instruction::SetContext {
                field: self.id(name)?,
                value: self.program(&field.join("value"), value),
            },
            Step::Apply { effect, on, from, level, stacks, caller, .. } => Instruction::Apply {
                effect: self.id(effect)?,
                on: *on,
                from: *from,
                level: self.optional(&field.join("level"), level.as_ref()),
                stacks: self.program(&field.join("stacks"), stacks),
                caller: self.programs_by(&field.join("caller"), caller),
            },
            Step::Remove { effect, tags, on, from, most, stacks, .. } => Instruction::Remove {
                effect: effect.as_ref().and_then(|effect| self.id(effect)),
                tags: self.tags(tags),
                on: *on,
                from: *from,
                most: self.optional(&field.join("most"), most.as_ref()),
                stacks: self.optional(&field.join("stacks"), stacks.as_ref()),
            },
            Step::RemoveSelf { stacks, .. } => {
                Instruction::RemoveSelf { stacks: self.optional(&field.join("stacks"), stacks.as_ref()) }
            }
            Step::Send { event, on, from, magnitude, .. } => {
                let magnitude = self.program(&field.join("magnitude"), magnitude);
                Instruction::Send { event: self.id(event)?, on: *on, from: *from, magnitude }
            }
            Step::Cue { cue, on, magnitude, .. } => Instruction::Cue {
                cue: self.id(cue)?,
                on: *on,
                magnitude: self.program(&field.join("magnitude"), magnitude),
            },
            Step::Custom { name, arguments, .. } => {
                let field = field.join("arguments");
                let arguments = arguments
                    .iter()
                    .enumerate()
                    .map(|(index, formula)| self.program(&field.join(index), formula));
                Instruction::Custom { name: name.as_str().into(), arguments: arguments.collect() }
            }
            _ => return None,
        })
    }
}
