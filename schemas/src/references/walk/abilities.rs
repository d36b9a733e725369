//! Abilities, their graphs, and what those play.
//!
//! The names of nodes, pins and sections mean something only beside another asset, so the walk passes over them.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::Walk;
use crate::Formula;
use crate::assets::{
    Ability, AbilityWithout, CommentFrame, Cooldown, Cost, Cue, GlobalCooldown, Graph, HostTask, Montage,
    NameKind, Node, Notify, Pairs, Section, StandIn, SubGraph, Translation, Trigger, Variable, Window,
};
use crate::formula::{Mentioned, Place, Scope};
use crate::graph::Field;
use crate::names::{fold, param_names, place_of};
use crate::path::Segment;
use crate::references::Role;

impl Walk<'_> {
    pub(super) fn ability(&mut self, ability: &mut Ability) {
        let all_params = param_names(&self.visitor.inherited_vars(), ability);
        let Ability {
            description: _,
            parent,
            display,
            without,
            max_level,
            params,
            cleared: _,
            tags,
            instancing: _,
            retrigger: _,
            net: _,
            client_may: _,
            triggers,
            cost,
            cost_effect,
            cooldown,
            requires,
            source_requires,
            target_requires,
            grants,
            blocks,
            cancels,
            spares,
            range,
            clock,
            graph,
            global_cooldown,
            buffer,
        } = ability;
        self.name("parent", NameKind::Ability, parent.as_mut());
        if let Some(max_level) = max_level {
            self.number("max_level", max_level);
        }
        self.params(params, &all_params);
        self.site.scope = Scope { vars: all_params, ..Scope::of_graph(&[], graph) };
        self.site.scope.locals.extend(self.visitor.inherited_variables());
        self.display(display);
        self.ability_tags([tags, grants, blocks, cancels, spares]);
        let AbilityWithout { tags, grants, blocks, cancels, spares } = without;
        self.at("without", |walk| walk.ability_tags([tags, grants, blocks, cancels, spares]));
        self.each("triggers", triggers, |walk, trigger| match trigger {
            Trigger::Event(tag) | Trigger::TagAdded(tag) | Trigger::TagPresent(tag) => {
                walk.mention(0, &Mentioned::Project(NameKind::Tag), Role::Use, tag);
            }
            Trigger::Granted | Trigger::AvatarSwapped => {}
        });
        self.each("cost", cost, |walk, Cost { attribute, amount, of: _, overdraft: _ }| {
            walk.name("attribute", NameKind::Attribute, attribute);
            walk.site.scope.place = Place::Cost;
            walk.formula("amount", amount);
            walk.site.scope.place = Place::Ability;
        });
        self.name("cost_effect", NameKind::Effect, cost_effect.as_mut());
        self.number("buffer", buffer);
        self.name("clock", NameKind::Clock, clock.as_mut());
        if let Some(GlobalCooldown { tag, seconds }) = global_cooldown {
            self.at("global_cooldown", |walk| {
                walk.name("tag", NameKind::Tag, tag);
                walk.formula("seconds", seconds);
            });
        }
        self.query("requires", Some(requires));
        self.query("source_requires", Some(source_requires));
        self.query("target_requires", Some(target_requires));
        self.formula("range", range);
        self.at("graph", |walk| walk.graph(graph));
        if let Some(Cooldown { seconds, turns, clock, charges, tags, effect }) = cooldown {
            self.at("cooldown", |walk| {
                walk.formula("seconds", seconds);
                walk.formula("turns", turns.as_mut());
                walk.name("clock", NameKind::Clock, clock.as_mut());
                walk.tags("tags", tags);
                walk.name("effect", NameKind::Effect, effect.as_mut());
                walk.enter(Place::Charges);
                walk.formula("charges", charges);
            });
        }
    }

    fn params(&mut self, params: &mut Pairs<Formula>, all: &[String]) {
        for (index, (name, value)) in params.iter_mut().enumerate() {
            self.site.scope = Scope::of_param(all, place_of(name, all).unwrap_or(all.len()));
            self.at("params", |walk| {
                walk.mention(Segment::Key(index), &Mentioned::Local, Role::Declaration, name);
                walk.at(index, |walk| walk.formula_here(value));
            });
        }
    }

    fn ability_tags(&mut self, lists: [&mut Vec<String>; 5]) {
        for (field, tags) in ["tags", "grants", "blocks", "cancels", "spares"].into_iter().zip(lists) {
            self.tags(field, tags);
        }
    }

    pub(super) fn sub_graph(
        &mut self,
        SubGraph { description: _, inputs, outputs: _, graph }: &mut SubGraph,
    ) {
        self.site.scope = Scope::of_graph(inputs, graph);
        self.pairs("inputs", inputs, &Mentioned::Local, Role::Declaration, |_, _| {});
        self.at("graph", |walk| walk.graph(graph));
    }

    pub(super) fn host_task(&mut self, task: &mut HostTask) {
        self.site.scope = Scope::of_host_task(task);
        let HostTask { name, description: _, inputs, outputs: _, exits: _, stand_in } = task;
        let StandIn { seconds, exit: _, values } = stand_in;
        self.mention("name", &Mentioned::Project(NameKind::Task), Role::Declaration, name);
        self.pairs("inputs", inputs, &Mentioned::Local, Role::Declaration, |_, _| {});
        self.at("stand_in", |walk| {
            walk.formula("seconds", seconds);
            walk.values("values", values, Self::formula_here);
        });
    }

    pub(super) fn values<V>(
        &mut self,
        field: &'static str,
        pairs: &mut Pairs<V>,
        inside: impl FnMut(&mut Self, &mut V),
    ) {
        self.each(field, pairs.iter_mut().map(|(_, value)| value), inside);
    }

    fn graph(&mut self, Graph { variables, nodes, wires, layout, frames }: &mut Graph) {
        self.each("variables", variables, |walk, Variable { name, holds: _, value }| {
            walk.mention("name", &Mentioned::Local, Role::Declaration, name);
            walk.number("value", value);
        });
        let wired = LazyCell::new(|| wires.iter().map(|(_, to)| fold(to)).collect::<HashSet<_>>());
        self.each("nodes", nodes.iter_mut(), |walk, (name, node)| {
            walk.node(node, |pin| wired.contains(&fold(&format!("{name}.{pin}"))));
        });
        self.values("layout", layout, |walk, (x, y)| {
            walk.number(0, x);
            walk.number(1, y);
        });
        self.each("frames", frames, |walk, CommentFrame { text: _, at, size }| {
            walk.point("at", at);
            walk.point("size", size);
        });
    }

    fn node(&mut self, node: &mut Node, is_wired: impl Fn(&str) -> bool) {
        let shared = self.site.scope.locals.len();
        for (field, value) in node.fields() {
            match value {
                Field::Name(NameKind::Tag, tag) | Field::OptionalName(NameKind::Tag, Some(tag))
                    if tag.is_empty() && is_wired(field) => {}
                Field::Steps(steps) => {
                    self.site.scope.place = Place::Do;
                    self.each(field, steps, Self::step);
                    self.site.scope.place = Place::Ability;
                }
                value => self.field(field, value),
            }
        }
        self.site.scope.locals.truncate(shared);
    }

    pub(super) fn montage(&mut self, montage: &mut Montage) {
        let Montage { description: _, length, slot: _, blend_out, sections, notifies, windows } = montage;
        self.number("length", length);
        self.number("blend_out", blend_out);
        self.each("sections", sections, |walk, Section { name: _, start, then: _ }| {
            walk.number("start", start)
        });
        self.each("notifies", notifies, |walk, Notify { at, event, magnitude }| {
            walk.number("at", at);
            walk.name("event", NameKind::Tag, event);
            walk.number("magnitude", magnitude);
        });
        self.each("windows", windows, |walk, Window { start, end, on_begin, on_end, grants }| {
            walk.number("start", start);
            walk.number("end", end);
            walk.name("on_begin", NameKind::Tag, on_begin.as_mut());
            walk.name("on_end", NameKind::Tag, on_end.as_mut());
            walk.tags("grants", grants);
        });
    }

    pub(super) fn cue(&mut self, cue: &mut Cue) {
        let Cue {
            description: _,
            tag,
            kind: _,
            handles: _,
            overrides: _,
            linger,
            local: _,
            public: _,
            attribute,
            range,
            translations,
            look: _,
            colour: _,
            resource: _,
        } = cue;
        self.enter(Place::Cue);
        self.name("tag", NameKind::Tag, tag);
        self.number("linger", linger);
        self.name("attribute", NameKind::Attribute, attribute.as_mut());
        self.point("range", range);
        self.each(
            "translations",
            translations,
            |walk, Translation { target_requires, source_requires, to }| {
                walk.query("target_requires", Some(target_requires));
                walk.query("source_requires", Some(source_requires));
                walk.name("to", NameKind::Tag, to);
            },
        );
    }
}
