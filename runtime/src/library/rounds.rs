//! The steps that run other steps several times: `Nearby`, `Each`, `Repeat` and `Pick`.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{ActorSet, Inside, Party, Query, Side, Step};
use gasworks_schemas::formula::Who;
use gasworks_schemas::path::FieldPath;

use super::{Criteria, Instruction, Lowering, Program};
use crate::{EffectId, TagId, TemplateId};

pub(crate) struct RoundsDef {
    pub over: Rounds,
    /// Whether a round changes an attribute, and so is a hit with context fields of its own.
    pub hits: bool,
    /// One, or for `Pick` one for each way. They share the `Let` names of the run that they are in.
    pub bodies: Vec<Vec<Instruction>>,
}

pub(crate) enum Rounds {
    Actors(Box<ActorsDef>),
    Times(Program),
    Draws { times: Program, weights: Vec<Program>, is_distinct: bool },
}

pub(crate) struct ActorsDef {
    pub set: SetDef,
    pub of: Party,
    pub most: Option<Program>,
    pub criteria: Criteria,
}

pub(crate) enum SetDef {
    /// Within a radius.
    Near(Program),
    Everyone,
    Spawned(TemplateId),
    Linked(TagId),
    Reached(EffectId),
}

impl Lowering<'_> {
    pub(super) fn rounds(&mut self, field: &FieldPath, step: &Step) -> Option<RoundsDef> {
        let mut bodies = Vec::new();
        let (over, inside) = match step {
            Step::Nearby { around, radius, side, filter, sort_by, most, .. } => {
                let set = SetDef::Near(self.program(&field.join("radius"), radius));
                (self.actors(field, (set, *around), *side, filter, [sort_by, most]), Inside::EachActor)
            }
            Step::Each { of, on, side, filter, sort_by, most, .. } => {
                let set = match of {
                    ActorSet::Everyone => SetDef::Everyone,
                    ActorSet::Spawned(template) => SetDef::Spawned(self.id(template)?),
                    ActorSet::Linked(tag) => SetDef::Linked(self.id(tag)?),
                    ActorSet::Reached(effect) => SetDef::Reached(self.id(effect)?),
                };
                (self.actors(field, (set, *on), *side, filter, [sort_by, most]), Inside::EachActor)
            }
            Step::Repeat { times, .. } => {
                (Rounds::Times(self.program(&field.join("times"), times)), Inside::EachTime)
            }
            Step::Pick { times, distinct, ways } => {
                let times = self.program(&field.join("times"), times);
                let weights = ways.iter().enumerate().map(|(index, way)| {
                    self.program(&field.join("ways").join(index).join("weight"), &way.weight)
                });
                (Rounds::Draws { times, weights: weights.collect(), is_distinct: *distinct }, Inside::Same)
            }
            _ => return None,
        };
        for (list, steps) in step.lists() {
            let mut body = Vec::new();
            self.inside(inside, |lowering| lowering.append(&field.extended(&list), steps, &mut body));
            bodies.push(body);
        }
        let hits = bodies
            .iter()
            .any(|body| Instruction::any(body, &mut |step| matches!(step, Instruction::Modify { .. })));
        Some(RoundsDef { over, hits, bodies })
    }

    fn actors(
        &mut self,
        field: &FieldPath,
        (set, of): (SetDef, Party),
        side: Side,
        filter: &Query,
        [sort_by, most]: [&Option<Formula>; 2],
    ) -> Rounds {
        let most = self.optional(&field.join("most"), most.as_ref());
        let criteria = self.inside(Inside::Candidate, |lowering| Criteria {
            side,
            only_targetable: matches!(set, SetDef::Near(_) | SetDef::Everyone),
            filter: lowering.query(&field.join("filter"), Some(filter), Who::Other),
            sort_by: lowering.optional(&field.join("sort_by"), sort_by.as_ref()),
        });
        Rounds::Actors(Box::new(ActorsDef { set, of, most, criteria }))
    }

    pub(super) fn inside<T>(&mut self, inside: Inside, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.scope.nesting;
        self.scope.nesting = outside.inside(inside);
        let compiled = compile(self);
        self.scope.nesting = outside;
        compiled
    }
}
