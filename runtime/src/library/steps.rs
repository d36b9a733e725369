//! Steps to a flat list of instructions, so that nesting costs no stack in play.

use super::{LaunchDef, RoundsDef};
use crate::ClockId;
use crate::{AbilityId, TemplateId};
use gasworks_schemas::assets::{Cooldowns, LinkPlace};
use gasworks_schemas::formula::Scope;
use std::sync::Arc;

use gasworks_schemas::assets::{CooldownChange, Op, Party, Step};
use gasworks_schemas::formula::Place;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::lower::Lowering;
use super::node_ops::{AbilityMatcher, EffectMatcher};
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

/// How a step makes a spec. What it leaves out is passed on.
pub(crate) struct ChildDef {
    pub effect: EffectId,
    pub level: Option<Program>,
    pub stacks: Option<Program>,
    pub caller: Vec<(TagId, Program)>,
    pub context: Vec<(ContextFieldId, Program)>,
    pub duration: Option<Program>,
}

impl ChildDef {
    pub fn of(effect: EffectId) -> Self {
        Self { effect, level: None, stacks: None, caller: Vec::new(), context: Vec::new(), duration: None }
    }
}

pub(crate) struct ApplyDef {
    pub child: ChildDef,
    pub on: Party,
    pub from: Party,
    pub until_ended: bool,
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
    pub which: Cooldowns,
    pub on: Party,
    pub change: CooldownChange,
    pub amount: Program,
}

pub(crate) struct SpawnDef {
    pub template: TemplateId,
    pub at: Party,
    pub seconds: Option<Program>,
    pub most: Option<Program>,
    pub values: Vec<(AttributeId, Program)>,
    pub effects: Vec<ChildDef>,
    pub ends_with_maker: bool,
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
    SetVar {
        place: usize,
        value: Program,
    },
    Extend(Box<ExtendDef>),
    ChangeCooldown(Box<ChangeCooldownDef>),
    Rounds(Box<RoundsDef>),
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
        is_passed_on: bool,
    },
    SetContext {
        field: ContextFieldId,
        value: Program,
    },
    Apply(Box<ApplyDef>),
    Remove(Box<RemoveDef>),
    RemoveSelf {
        stacks: Option<Program>,
    },
    Send(Box<SendDef>),
    Cue {
        cue: TagId,
        on: Party,
        magnitude: Program,
    },
    Custom {
        name: Arc<str>,
        arguments: Vec<Program>,
    },
    /// In a `Do` node: a `Store` that the graph's variable follows.
    SetVariable {
        slot: usize,
        value: Program,
    },
    Launch(Box<LaunchDef>),
    Spawn(Box<SpawnDef>),
    Despawn {
        on: Party,
    },
    Link {
        name: TagId,
        on: Party,
        to: Party,
        add: Program,
        place: LinkPlace,
    },
    Unlink {
        name: TagId,
        on: Party,
        to: Option<Party>,
    },
    Refuse,
    Advance {
        on: Party,
        clock: ClockId,
        by: Program,
    },
    Reapply {
        on: Party,
        from: Party,
    },
    Activate {
        ability: AbilityId,
        on: Party,
        at: Option<Party>,
        is_free: bool,
    },
}

impl Instruction {
    /// Whether `test` holds for one of these, or for one inside them.
    pub fn any<'a>(all: &'a [Self], test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        all.iter().any(|own| test(own) || matches!(own, Self::Rounds(rounds) if rounds.bodies.iter().any(|body| Self::any(body, test))))
    }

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
        self.steps_in(field, self.scope.moved_to(place), steps)
    }

    pub(super) fn steps_in(&mut self, field: &FieldPath, inner: Scope, steps: &[Step]) -> Steps {
        let outer = std::mem::replace(&mut self.scope, inner);
        let mut instructions = Vec::new();
        self.append(field, steps, &mut instructions);
        Steps {
            instructions: instructions.into(),
            locals: std::mem::replace(&mut self.scope, outer).locals.len(),
        }
    }

    pub(super) fn append(&mut self, field: &FieldPath, steps: &[Step], out: &mut Vec<Instruction>) {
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
            Step::ChangeCooldown { ability, tags, which, on, change, amount } => {
                Instruction::ChangeCooldown(Box::new(ChangeCooldownDef {
                    abilities: self.abilities(ability, tags),
                    which: *which,
                    on: *on,
                    change: *change,
                    amount: self.program(&field.join("amount"), amount),
                }))
            }
            Step::Nearby { .. } | Step::Each { .. } | Step::Repeat { .. } | Step::Pick { .. } => {
                Instruction::Rounds(Box::new(self.rounds(field, step)?))
            }
            Step::Launch { .. } => Instruction::Launch(Box::new(self.launch(field, step)?)),
            Step::Spawn { template, at, seconds, most, values, effects, ends_with_maker } => {
                Instruction::Spawn(Box::new(SpawnDef {
                    template: self.id(template)?,
                    at: *at,
                    seconds: self.optional(&field.join("seconds"), seconds.as_ref()),
                    most: self.optional(&field.join("most"), most.as_ref()),
                    values: self.programs_by(&field.join("values"), values),
                    effects: effects.iter().filter_map(|effect| self.id(effect)).map(ChildDef::of).collect(),
                    ends_with_maker: *ends_with_maker,
                }))
            }
            Step::Despawn { on } => Instruction::Despawn { on: *on },
            Step::Link { name, on, to, add, place } => Instruction::Link {
                name: self.id(name)?,
                on: *on,
                to: *to,
                add: self.program(&field.join("add"), add),
                place: *place,
            },
            Step::Unlink { name, on, to } => Instruction::Unlink { name: self.id(name)?, on: *on, to: *to },
            Step::Refuse => Instruction::Refuse,
            Step::Advance { on, clock, by } => Instruction::Advance {
                on: *on,
                clock: clock.as_ref().map_or(Some(ClockId::TURN), |clock| self.id(clock))?,
                by: self.program(&field.join("by"), by),
            },
            Step::Reapply { on, from } => Instruction::Reapply { on: *on, from: *from },
            Step::Activate { ability, on, at, free } => {
                Instruction::Activate { ability: self.id(ability)?, on: *on, at: *at, is_free: *free }
            }
            Step::Set { name, value }
                if let Some(slot) =
                    self.scope.local(name).filter(|slot| (1..=self.variables).contains(slot)) =>
            {
                Instruction::SetVariable { slot, value: self.value_of(name, &field.join("value"), value) }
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
            Step::Apply { effect, on, from, level, stacks, caller, context, duration, until_ended } => {
                let child = ChildDef {
                    effect: self.id(effect)?,
                    level: self.optional(&field.join("level"), level.as_ref()),
                    stacks: Some(self.program(&field.join("stacks"), stacks)),
                    caller: self.programs_by(&field.join("caller"), caller),
                    context: self.programs_by(&field.join("context"), context),
                    duration: self.optional(&field.join("duration"), duration.as_ref()),
                };
                Instruction::Apply(Box::new(ApplyDef {
                    child,
                    on: *on,
                    from: *from,
                    until_ended: *until_ended,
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
