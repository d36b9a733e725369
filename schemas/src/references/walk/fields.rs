//! The fields of nodes and steps, which are walked as their declarations say.

use super::Walk;
use crate::assets::{ActorSet, Inside, Party, PickWay, Whom};
use crate::assets::{Step, StepField};
use crate::formula::Mentioned;
use crate::formula::Place;
use crate::graph::Field;
use crate::references::Role;

impl Walk<'_> {
    pub(super) fn step(&mut self, step: &mut Step) {
        self.visitor.step(&self.site, step);
        // What widens the scope comes last, so that the other fields see neither a new name nor `other`.
        let mut widening = Vec::new();
        for field in step.fields_with_options() {
            if field.options.inside != Inside::Same || matches!(field.value, Field::Declaration(_)) {
                widening.push(field);
            } else {
                self.field(field.name, field.value);
            }
        }
        let outside = self.site.scope.nesting;
        for StepField { name, value, options } in widening {
            self.site.scope.nesting = outside.inside(options.inside);
            self.field(name, value);
        }
        self.site.scope.nesting = outside;
    }

    pub(super) fn field(&mut self, field: &'static str, value: Field<'_>) {
        match value {
            Field::Number(formula) | Field::Condition(formula) | Field::Expression(formula) => {
                self.formula(field, formula);
            }
            Field::OptionalNumber(formula) | Field::SortKey(formula) => self.formula(field, formula.as_mut()),
            Field::Weights(formulas) | Field::Numbers(formulas) => {
                self.each(field, formulas, Self::formula_here)
            }
            Field::Arguments(arguments) => self.values(field, arguments, Self::formula_here),
            Field::NumbersBy(kind, pairs) => self.formulas_by(field, kind, pairs),
            Field::Inputs(inputs) => {
                self.site.scope.locals.extend(inputs.iter().cloned());
                self.list(field, &Mentioned::Local, Role::Declaration, inputs);
            }
            Field::Declaration(name) => {
                self.site.scope.declare(name);
                self.mention(field, &Mentioned::Local, Role::Declaration, name);
            }
            Field::Name(kind, name) => self.name(field, kind, name),
            Field::OptionalName(kind, name) => self.name(field, kind, name.as_mut()),
            Field::Tags(tags) => self.tags(field, tags),
            Field::Variable(name) => self.mention(field, &Mentioned::Local, Role::Use, name),
            Field::Query(query) => self.query(field, Some(query)),
            Field::Steps(steps) => self.each(field, steps, Self::step),
            Field::Ways(ways) => self.each(field, ways, |walk, PickWay { weight, steps }| {
                walk.formula("weight", weight);
                walk.each("steps", steps, Self::step);
            }),
            Field::Live(formula) => {
                let outer = std::mem::replace(&mut self.site.scope.place, Place::Until);
                self.formula(field, formula);
                self.site.scope.place = outer;
            }
            Field::Names(kind, names) => self.list(field, &Mentioned::Project(kind), Role::Use, names),
            Field::ActorSet(set) => {
                if let ActorSet::Reached(effect) = set {
                    self.visitor.reached(effect);
                }
                if let Some((kind, name)) = set.subject() {
                    self.at(field, |walk| walk.mention(0, &Mentioned::Project(kind), Role::Use, name));
                }
            }
            Field::Party(Party::Aim)
            | Field::OptionalParty(Some(Party::Aim))
            | Field::Whom(Whom::Aim)
            | Field::Start(Whom::Aim) => self.visitor.aim(),
            Field::Section(_)
            | Field::Text(_)
            | Field::Whom(_)
            | Field::Party(_)
            | Field::OptionalSource(_)
            | Field::Flag(_)
            | Field::Count(_)
            | Field::Shape(_)
            | Field::Confirmation(_)
            | Field::Comparison(_)
            | Field::CooldownChange(_)
            | Field::Op(_)
            | Field::Start(_)
            | Field::OptionalParty(_)
            | Field::Side(_)
            | Field::Cooldowns(_)
            | Field::LinkPlace(_) => {}
        }
    }
}
