//! Each struct is taken apart in full here, so a new field does not compile until it has been considered.

use super::{Role, Site, Visitor};
use crate::Formula;
use crate::assets::{
    Action, ActorTemplate, Asset, Attribute, AttributeSet, Channel, Curve, CustomFunction, Effect, Immunity,
    Lifetime, Modifier, NameKind, Overflow, Pairs, Participant, Period, Query, Redirect, Response, Scenario,
    ScenarioStep, Settings, StackDuration, Stacking, StartingEffect, Step, TagList, TagResponse, Without,
};
use crate::formula::{Mentioned, Place, Scope};
use crate::path::{FieldPath, Segment};

pub fn walk(asset: &mut Asset, visitor: &mut dyn Visitor) {
    let mut walk =
        Walk { site: Site { path: FieldPath::default(), scope: Scope::new(Place::Effect) }, visitor };
    match asset {
        Asset::Settings(settings) => walk.settings(settings),
        Asset::Tags(TagList { description: _, tags }) => {
            walk.pairs("tags", tags, &Mentioned::Project(NameKind::Tag), Role::Declaration, |_, _| {});
        }
        Asset::Attributes(set) => walk.attribute_set(set),
        Asset::Curve(Curve { description: _, keys, interpolation: _ }) => {
            walk.each("keys", keys, |walk, (x, value)| {
                walk.number(0, *x);
                walk.number(1, *value);
            })
        }
        Asset::Effect(effect) => walk.effect(effect),
        Asset::Actor(ActorTemplate { description: _, sets, values, tags, effects, .. }) => {
            walk.loadout(sets, values, tags, effects);
        }
        Asset::Scenario(scenario) => walk.scenario(scenario),
        _ => {}
    }
}

struct Walk<'a> {
    site: Site,
    visitor: &'a mut dyn Visitor,
}

impl Walk<'_> {
    fn at(&mut self, segment: impl Into<Segment>, inside: impl FnOnce(&mut Self)) {
        self.site.path.push(segment);
        inside(self);
        self.site.path.pop();
    }

    fn each<'t, T: 't>(
        &mut self,
        field: &'static str,
        items: impl IntoIterator<Item = &'t mut T>,
        mut inside: impl FnMut(&mut Self, &mut T),
    ) {
        self.at(field, |walk| {
            for (index, item) in items.into_iter().enumerate() {
                walk.at(index, |walk| inside(walk, item));
            }
        });
    }

    fn pairs<V>(
        &mut self,
        field: &'static str,
        pairs: &mut Pairs<V>,
        what: &Mentioned,
        role: Role,
        mut inside: impl FnMut(&mut Self, &mut V),
    ) {
        self.at(field, |walk| {
            for (index, (name, value)) in pairs.iter_mut().enumerate() {
                walk.mention(Segment::Key(index), what, role, name);
                walk.at(index, |walk| inside(walk, value));
            }
        });
    }

    fn formulas_by(&mut self, field: &'static str, kind: NameKind, pairs: &mut Pairs<Formula>) {
        self.pairs(field, pairs, &Mentioned::Project(kind), Role::Use, Self::formula_here);
    }

    fn enter(&mut self, place: Place) {
        self.site.scope = Scope::new(place);
    }

    fn mention(&mut self, segment: impl Into<Segment>, what: &Mentioned, role: Role, name: &mut String) {
        self.at(segment, |walk| walk.visitor.name(&walk.site, what, role, name));
    }

    fn name<'n>(&mut self, field: &'static str, kind: NameKind, name: impl Into<Option<&'n mut String>>) {
        if let Some(name) = name.into() {
            self.mention(field, &Mentioned::Project(kind), Role::Use, name);
        }
    }

    fn list(&mut self, field: &'static str, what: &Mentioned, role: Role, names: &mut [String]) {
        self.each(field, names, |walk, name| walk.visitor.name(&walk.site, what, role, name));
    }

    fn tags(&mut self, field: &'static str, tags: &mut [String]) {
        self.list(field, &Mentioned::Project(NameKind::Tag), Role::Use, tags);
    }

    fn formula_here(&mut self, formula: &mut Formula) {
        self.visitor.formula(&self.site, formula);
    }

    fn formula<'f>(&mut self, field: &'static str, formula: impl Into<Option<&'f mut Formula>>) {
        if let Some(formula) = formula.into() {
            self.at(field, |walk| walk.formula_here(formula));
        }
    }

    fn number(&mut self, segment: impl Into<Segment>, number: f64) {
        self.at(segment, |walk| walk.visitor.number(&walk.site, number));
    }

    fn settings(&mut self, settings: &mut Settings) {
        let Settings {
            format: _, name: _, description: _, context, functions, tag_responses, redirects, ..
        } = settings;
        self.list("context", &Mentioned::Project(NameKind::Context), Role::Declaration, context);
        self.each("functions", functions, |walk, function| {
            walk.site.scope = Scope::of_function(function);
            let CustomFunction { name, description: _, parameters, stand_in } = function;
            walk.mention("name", &Mentioned::Project(NameKind::Function), Role::Declaration, name);
            walk.list("parameters", &Mentioned::Local, Role::Declaration, parameters);
            walk.formula("stand_in", stand_in);
        });
        self.each("tag_responses", tag_responses, |walk, TagResponse { positive, negative }| {
            for (field, side) in [("positive", positive), ("negative", negative)] {
                let Some(Response { tag, effect, cap: _ }) = side else { continue };
                walk.at(field, |walk| {
                    walk.name("tag", NameKind::Tag, tag);
                    walk.name("effect", NameKind::Effect, effect.as_mut());
                });
            }
        });
        self.each("redirects", redirects, |walk, Redirect { kind, from: _, to }| {
            walk.mention("to", &Mentioned::Project(*kind), Role::RedirectTarget, to);
        });
    }

    fn attribute_set(&mut self, AttributeSet { description: _, extends, attributes }: &mut AttributeSet) {
        self.name("extends", NameKind::Set, extends.as_mut());
        self.each("attributes", attributes, |walk, attribute| {
            let Attribute {
                name,
                description: _,
                base,
                min,
                max,
                on_max_change: _,
                derived,
                meta: _,
                channels,
                on_execute,
            } = attribute;
            let own_channel = Mentioned::Channel(name.clone());
            walk.enter(Place::Attribute);
            walk.mention("name", &Mentioned::Project(NameKind::Attribute), Role::Declaration, name);
            walk.number("base", *base);
            walk.formula("min", min.as_mut());
            walk.formula("max", max.as_mut());
            walk.formula("derived", derived.as_mut());
            walk.each("channels", channels, |walk, Channel { name, keep: _ }| {
                walk.mention("name", &own_channel, Role::Declaration, name);
            });
            walk.run("on_execute", Place::OnExecute, Some(on_execute));
        });
    }

    fn effect(&mut self, effect: &mut Effect) {
        let Effect {
            description: _,
            parent,
            tags,
            grants,
            without,
            duration,
            period,
            modifiers,
            stacking,
            requires,
            source_requires,
            ongoing,
            removed_when,
            chance,
            removes,
            immunities,
            on_applied,
            on_expired,
            on_removed,
            cues,
            execution,
            ..
        } = effect;
        self.name("parent", NameKind::Effect, parent.as_mut());
        self.tag_lists([tags, grants, removes, cues]);
        let Without { tags, grants, removes, cues, .. } = without;
        self.at("without", |walk| walk.tag_lists([tags, grants, removes, cues]));
        if let Some(Lifetime::Seconds(seconds)) = duration {
            self.at("duration", |walk| walk.at(0, |walk| walk.formula_here(seconds)));
        }
        if let Some(Some(Period { every, on_application: _, on_resume: _ })) = period {
            self.at("period", |walk| walk.formula("every", every));
        }
        self.each("modifiers", modifiers.iter_mut().flatten(), Self::modifier);
        self.query("requires", requires.as_mut());
        self.query("source_requires", source_requires.as_mut());
        self.formula("chance", chance.as_mut());
        if let Some(Some(stacking)) = stacking {
            self.at("stacking", |walk| walk.stacking(stacking));
        }
        self.enter(Place::Condition);
        self.query("ongoing", ongoing.as_mut());
        self.query("removed_when", removed_when.as_mut());
        self.enter(Place::Encounter);
        self.each(
            "immunities",
            immunities.iter_mut().flatten(),
            |walk, Immunity { effect_tags, source_tags }| {
                walk.query("effect_tags", Some(effect_tags));
                walk.query("source_tags", Some(source_tags));
            },
        );
        self.run("on_applied", Place::Effect, on_applied.as_mut());
        self.run("on_expired", Place::Effect, on_expired.as_mut());
        self.run("on_removed", Place::Encounter, on_removed.as_mut());
        self.run("execution", Place::Effect, execution.as_mut());
    }

    fn tag_lists(&mut self, lists: [&mut Vec<String>; 4]) {
        for (field, tags) in ["tags", "grants", "removes", "cues"].into_iter().zip(lists) {
            self.tags(field, tags);
        }
    }

    fn modifier(&mut self, modifier: &mut Modifier) {
        let Modifier { attribute, op: _, magnitude, channel, source_requires, target_requires } = modifier;
        if let Some(channel) = channel {
            self.mention("channel", &Mentioned::Channel(attribute.clone()), Role::Use, channel);
        }
        self.name("attribute", NameKind::Attribute, attribute);
        self.formula("magnitude", magnitude);
        self.query("source_requires", Some(source_requires));
        self.query("target_requires", Some(target_requires));
    }

    fn stacking(&mut self, stacking: &mut Stacking) {
        let Stacking { by: _, limit, duration, period: _, expiry: _, spec: _, scale: _, overflow } = stacking;
        let Overflow { steps, then: _ } = overflow;
        self.formula("limit", limit.as_mut());
        if let StackDuration::Pandemic(share) = duration {
            self.at("duration", |walk| walk.number(0, *share));
        }
        self.at("overflow", |walk| walk.run("steps", Place::Effect, Some(steps)));
    }

    fn query(&mut self, field: &'static str, query: Option<&mut Query>) {
        if let Some(query) = query {
            self.at(field, |walk| walk.query_here(query));
        }
    }

    fn query_here(&mut self, Query { all, any, none, exact: _, when, all_of, any_of }: &mut Query) {
        self.tags("all", all);
        self.tags("any", any);
        self.tags("none", none);
        self.formula("when", when.as_mut());
        self.each("all_of", all_of, Self::query_here);
        self.each("any_of", any_of, Self::query_here);
    }

    /// One list of steps, whose `Let` names last to its end.
    fn run(&mut self, field: &'static str, place: Place, steps: Option<&mut Vec<Step>>) {
        self.enter(place);
        self.each(field, steps.into_iter().flatten(), Self::step);
    }

    fn step(&mut self, step: &mut Step) {
        self.visitor.step(&self.site, step);
        match step {
            Step::Let { name, value } => {
                self.formula("value", value);
                self.site.scope.declare(name);
                self.mention("name", &Mentioned::Local, Role::Declaration, name);
            }
            Step::Set { name, value } => {
                self.mention("name", &Mentioned::Local, Role::Use, name);
                self.formula("value", value);
            }
            Step::If { condition, then, otherwise } => {
                self.formula("condition", condition);
                self.each("then", then, Self::step);
                self.each("otherwise", otherwise, Self::step);
            }
            Step::Modify { on: _, from: _, attribute, op: _, magnitude } => {
                self.name("attribute", NameKind::Attribute, attribute);
                self.formula("magnitude", magnitude);
            }
            Step::SetContext { field, value } => {
                self.name("field", NameKind::Context, field);
                self.formula("value", value);
            }
            Step::Apply { effect, on: _, from: _, level, stacks, caller } => {
                self.name("effect", NameKind::Effect, effect);
                self.formula("level", level.as_mut());
                self.formula("stacks", stacks);
                self.formulas_by("caller", NameKind::Tag, caller);
            }
            Step::Remove { effect, tags, on: _, from: _, most, stacks } => {
                self.name("effect", NameKind::Effect, effect.as_mut());
                self.tags("tags", tags);
                self.formula("most", most.as_mut());
                self.formula("stacks", stacks.as_mut());
            }
            Step::RemoveSelf { stacks } => self.formula("stacks", stacks.as_mut()),
            Step::Send { event, on: _, from: _, magnitude } => {
                self.name("event", NameKind::Tag, event);
                self.formula("magnitude", magnitude);
            }
            Step::Cue { cue, .. } => self.name("cue", NameKind::Tag, cue),
            Step::Custom { name: _, arguments } => self.each("arguments", arguments, Self::formula_here),
        }
    }

    fn loadout(
        &mut self,
        sets: &mut [String],
        values: &mut Pairs<f64>,
        tags: &mut [String],
        effects: &mut [StartingEffect],
    ) {
        self.list("sets", &Mentioned::Project(NameKind::Set), Role::Use, sets);
        self.pairs("values", values, &Mentioned::Project(NameKind::Attribute), Role::Use, |walk, value| {
            walk.visitor.number(&walk.site, *value);
        });
        self.tags("tags", tags);
        self.each("effects", effects, |walk, StartingEffect { effect, level }| {
            walk.name("effect", NameKind::Effect, effect);
            walk.number("level", *level);
        });
    }

    fn scenario(&mut self, scenario: &mut Scenario) {
        self.site.scope = Scope::of_scenario(scenario);
        let Scenario { description: _, duration, seed: _, actors, steps } = scenario;
        self.number("duration", *duration);
        self.pairs("actors", actors, &Mentioned::Local, Role::Declaration, |walk, participant| {
            let Participant { template, sets, values, tags, effects, .. } = participant;
            walk.name("template", NameKind::Actor, template.as_mut());
            walk.loadout(sets, values, tags, effects);
        });
        self.each("steps", steps, |walk, ScenarioStep { at, action, every, times: _ }| {
            walk.number("at", *at);
            walk.at("do", |walk| walk.action(action));
            if let Some(every) = every {
                walk.number("every", *every);
            }
        });
    }

    fn participant(&mut self, field: &'static str, name: &mut String) {
        self.mention(field, &Mentioned::Local, Role::Use, name);
    }

    fn action(&mut self, action: &mut Action) {
        match action {
            Action::Apply { effect, source, target, level, stacks, caller, context } => {
                self.name("effect", NameKind::Effect, effect);
                if let Some(source) = source {
                    self.participant("source", source);
                }
                self.participant("target", target);
                self.formula("level", level);
                self.formula("stacks", stacks);
                self.formulas_by("caller", NameKind::Tag, caller);
                self.formulas_by("context", NameKind::Context, context);
            }
            Action::Remove { effect, target, stacks } => {
                self.name("effect", NameKind::Effect, effect);
                self.participant("target", target);
                self.formula("stacks", stacks.as_mut());
            }
            Action::AddTag { actor, tag } | Action::RemoveTag { actor, tag } => {
                self.participant("actor", actor);
                self.name("tag", NameKind::Tag, tag);
            }
            Action::SetBase { actor, attribute, value } => {
                self.participant("actor", actor);
                self.name("attribute", NameKind::Attribute, attribute);
                self.formula("value", value);
            }
            Action::Despawn { actor } => self.participant("actor", actor),
            Action::Expect { value, is, within } => {
                self.formula("value", value);
                self.formula("is", is);
                self.number("within", *within);
            }
            _ => {}
        }
    }
}
