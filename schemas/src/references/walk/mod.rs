//! Each struct is taken apart in full here, so a new field does not compile until it has been considered.

mod abilities;
mod display;
mod effects;
mod fields;
mod scenarios;

use super::{Role, Site, Visitor};
use crate::Formula;
use crate::assets::Clock;
use crate::assets::{
    Asset, Attribute, AttributeSet, Channel, Curve, CustomFunction, NameKind, Pairs, Query, Redirect,
    Response, Settings, TagList, TagResponse,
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
                walk.number(0, x);
                walk.number(1, value);
            })
        }
        Asset::Effect(effect) => walk.effect(effect),
        Asset::Actor(template) => walk.template(template),
        Asset::Scenario(scenario) => walk.scenario(scenario),
        Asset::Ability(ability) => walk.ability(ability),
        Asset::Graph(sub_graph) => walk.sub_graph(sub_graph),
        Asset::Montage(montage) => walk.montage(montage),
        Asset::Cue(cue) => walk.cue(cue),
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
        // Most lists are empty, and then the path is never touched.
        for (index, item) in items.into_iter().enumerate() {
            self.at(field, |walk| walk.at(index, |walk| inside(walk, item)));
        }
    }

    fn pairs<V>(
        &mut self,
        field: &'static str,
        pairs: &mut Pairs<V>,
        what: &Mentioned,
        role: Role,
        mut inside: impl FnMut(&mut Self, &mut V),
    ) {
        for (index, (name, value)) in pairs.iter_mut().enumerate() {
            self.at(field, |walk| {
                walk.mention(Segment::Key(index), what, role, name);
                walk.at(index, |walk| inside(walk, value));
            });
        }
    }

    fn formulas_by(&mut self, field: &'static str, kind: NameKind, pairs: &mut Pairs<Formula>) {
        self.pairs(field, pairs, &Mentioned::Project(kind), Role::Use, Self::formula_here);
    }

    fn enter(&mut self, place: Place) {
        self.site.scope.move_to(place);
    }

    #[inline(never)]
    fn mention(&mut self, segment: impl Into<Segment>, what: &Mentioned, role: Role, name: &mut String) {
        self.at(segment, |walk| walk.visitor.name(&walk.site, what, role, name));
    }

    fn name<'n>(&mut self, field: &'static str, kind: NameKind, name: impl Into<Option<&'n mut String>>) {
        if let Some(name) = name.into() {
            self.mention(field, &Mentioned::Project(kind), Role::Use, name);
        }
    }

    #[inline(never)]
    fn list(&mut self, field: &'static str, what: &Mentioned, role: Role, names: &mut [String]) {
        self.each(field, names, |walk, name| walk.visitor.name(&walk.site, what, role, name));
    }

    fn tags(&mut self, field: &'static str, tags: &mut [String]) {
        if !tags.is_empty() {
            self.list(field, &Mentioned::Project(NameKind::Tag), Role::Use, tags);
        }
    }

    fn formula_here(&mut self, formula: &mut Formula) {
        self.visitor.formula(&self.site, formula);
    }

    fn formula<'f>(&mut self, field: &'static str, formula: impl Into<Option<&'f mut Formula>>) {
        if let Some(formula) = formula.into() {
            self.at(field, |walk| walk.formula_here(formula));
        }
    }

    #[inline(never)]
    fn number(&mut self, segment: impl Into<Segment>, number: &mut f64) {
        self.at(segment, |walk| walk.visitor.number(&walk.site, number));
    }

    fn count(&mut self, field: &'static str, count: &mut Option<u32>) {
        if let Some(count) = count {
            let mut number = f64::from(*count);
            self.number(field, &mut number);
            *count = number as u32;
        }
    }

    fn settings(&mut self, settings: &mut Settings) {
        let Settings {
            format: _,
            name: _,
            description: _,
            context,
            functions,
            tag_responses,
            redirects,
            tasks,
            from_game,
            ignore_costs: _,
            ignore_cooldowns: _,
            team,
            distance: _,
            speed,
            clocks,
            default_clock,
        } = settings;
        self.name("team", NameKind::Attribute, team.as_mut());
        self.enter(Place::Attribute);
        self.formula("speed", speed.as_mut());
        self.each("clocks", clocks, |walk, Clock { name, description: _, rate }| {
            walk.mention("name", &Mentioned::Project(NameKind::Clock), Role::Declaration, name);
            walk.formula("rate", rate.as_mut());
        });
        self.name("default_clock", NameKind::Clock, default_clock.as_mut());
        self.enter(Place::Effect);
        self.list("context", &Mentioned::Project(NameKind::Context), Role::Declaration, context);
        self.each("functions", functions, |walk, function| {
            walk.site.scope = Scope::of_function(function);
            let CustomFunction { name, description: _, parameters, stand_in } = function;
            walk.mention("name", &Mentioned::Project(NameKind::Function), Role::Declaration, name);
            walk.list("parameters", &Mentioned::Local, Role::Declaration, parameters);
            walk.formula("stand_in", stand_in);
        });
        self.tags("from_game", from_game);
        self.each("tasks", tasks, Self::host_task);
        self.each("tag_responses", tag_responses, |walk, TagResponse { positive, negative }| {
            for (field, side) in [("positive", positive), ("negative", negative)] {
                let Some(Response { tag, effect, cap }) = side else { continue };
                walk.at(field, |walk| {
                    walk.name("tag", NameKind::Tag, tag);
                    walk.name("effect", NameKind::Effect, effect.as_mut());
                    walk.count("cap", cap);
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
                display,
                base,
                min,
                max,
                on_max_change: _,
                owner_only: _,
                always_notify: _,
                derived,
                meta: _,
                whole: _,
                channels,
                on_execute,
            } = attribute;
            let own_channel = Mentioned::Channel(name.clone());
            walk.enter(Place::Attribute);
            walk.mention("name", &Mentioned::Project(NameKind::Attribute), Role::Declaration, name);
            walk.display(display);
            walk.number("base", base);
            walk.formula("min", min.as_mut());
            walk.formula("max", max.as_mut());
            walk.formula("derived", derived.as_mut());
            walk.each("channels", channels, |walk, Channel { name, keep: _ }| {
                walk.mention("name", &own_channel, Role::Declaration, name);
            });
            walk.run("on_execute", Place::OnExecute, Some(on_execute));
        });
    }

    fn point<'p>(&mut self, segment: impl Into<Segment>, point: impl Into<Option<&'p mut (f64, f64)>>) {
        if let Some((x, y)) = point.into() {
            self.at(segment, |walk| {
                walk.number(0, x);
                walk.number(1, y);
            });
        }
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
}
