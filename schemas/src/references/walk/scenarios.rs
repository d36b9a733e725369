use super::Walk;
use crate::assets::{
    Action, ActorTemplate, HeldAbility, NameKind, Network, Pairs, Participant, Priority, Scenario,
    ScenarioStep, Sighting, StartingAbility, StartingEffect,
};
use crate::formula::Place;
use crate::formula::{Mentioned, Scope};
use crate::references::Role;

impl Walk<'_> {
    pub(super) fn template(&mut self, template: &mut ActorTemplate) {
        let ActorTemplate {
            description: _,
            display,
            wears,
            sets,
            values,
            tags,
            effects,
            abilities,
            lends,
            replication: _,
            update_rate,
            targetable: _,
            priorities,
        } = template;
        if let Some(rate) = update_rate {
            self.number("update_rate", rate);
        }
        self.display(display);
        self.loadout(sets, values, tags, effects);
        self.starting_effects("wears", wears);
        for (field, grants) in [("abilities", abilities), ("lends", lends)] {
            self.each(field, grants, |walk, StartingAbility { ability, level, input }| {
                walk.grant(ability, level, input);
            });
        }
        self.enter(Place::Priority);
        // A `target` here names nothing, and the check says so.
        self.each("priorities", priorities, |walk, Priority { ability, target: _, when }| {
            walk.name("ability", NameKind::Ability, ability);
            walk.formula("when", when.as_mut());
        });
    }

    fn grant(&mut self, ability: &mut String, level: &mut f64, input: &mut Option<String>) {
        self.name("ability", NameKind::Ability, ability);
        self.number("level", level);
        self.name("input", NameKind::Tag, input.as_mut());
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
            walk.visitor.number(&walk.site, value);
        });
        self.tags("tags", tags);
        self.starting_effects("effects", effects);
    }

    fn starting_effects(&mut self, field: &'static str, effects: &mut [StartingEffect]) {
        self.each(field, effects, |walk, StartingEffect { effect, level }| {
            walk.name("effect", NameKind::Effect, effect);
            walk.number("level", level);
        });
    }

    pub(super) fn scenario(&mut self, scenario: &mut Scenario) {
        self.site.scope = Scope::of_scenario(scenario);
        let Scenario { description: _, duration, seed: _, network, walls, actors, steps } = scenario;
        self.each("walls", walls, |walk, (from, to)| {
            walk.point(0, from);
            walk.point(1, to);
        });
        self.number("duration", duration);
        if let Some(Network { latency, jitter, loss }) = network {
            self.at("network", |walk| {
                walk.number("latency", latency);
                walk.number("jitter", jitter);
                walk.number("loss", loss);
            });
        }
        self.pairs("actors", actors, &Mentioned::Local, Role::Declaration, |walk, participant| {
            let Participant {
                template,
                client: _,
                sets,
                values,
                tags,
                effects,
                abilities,
                items,
                priorities,
                position,
                facing,
                moves: _,
                pack,
            } = participant;
            walk.name("template", NameKind::Actor, template.as_mut());
            walk.loadout(sets, values, tags, effects);
            walk.each("abilities", abilities, |walk, HeldAbility { ability, level, input, item }| {
                walk.grant(ability, level, input);
                walk.participant("item", item.as_mut());
            });
            walk.list("items", &Mentioned::Local, Role::Use, items);
            walk.each("priorities", priorities, |walk, Priority { ability, target, when }| {
                walk.name("ability", NameKind::Ability, ability);
                walk.participant("target", target.as_mut());
                walk.formula("when", when.as_mut());
            });
            walk.point("position", position);
            walk.number("facing", facing);
            walk.count("pack", pack);
        });
        self.each("steps", steps, |walk, ScenarioStep { at, on: _, action, every, times }| {
            walk.count("times", times);
            walk.number("at", at);
            walk.at("do", |walk| walk.action(action));
            if let Some(every) = every {
                walk.number("every", every);
            }
        });
    }

    fn participant<'n>(&mut self, field: &'static str, name: impl Into<Option<&'n mut String>>) {
        if let Some(name) = name.into() {
            self.mention(field, &Mentioned::Local, Role::Use, name);
        }
    }

    fn aim(&mut self, target: &mut Option<String>, point: &mut Option<(f64, f64)>) {
        self.participant("target", target.as_mut());
        self.point("point", point);
    }

    fn button(
        &mut self,
        input: &mut Option<String>,
        ability: &mut Option<String>,
        item: &mut Option<String>,
    ) {
        self.name("input", NameKind::Tag, input.as_mut());
        self.name("ability", NameKind::Ability, ability.as_mut());
        self.participant("item", item.as_mut());
    }

    fn action(&mut self, action: &mut Action) {
        match action {
            Action::Apply { effect, source, target, level, stacks, caller, context, point } => {
                self.point("point", point);
                self.name("effect", NameKind::Effect, effect);
                self.participant("source", source.as_mut());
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
            Action::Despawn { actor } | Action::Decline { actor } | Action::SwapAvatar { actor } => {
                self.participant("actor", actor)
            }
            Action::Expect { value, is, within } => {
                self.formula("value", value);
                self.formula("is", is);
                self.number("within", within);
            }
            Action::ExpectEvent { event, of, reason: _, actor, count: _, since } => {
                if *event == Sighting::Fault {
                    self.at("of", |walk| walk.visitor.name_of_any_kind(&walk.site, &Sighting::CULPRITS, of));
                } else {
                    self.name("of", event.subject(), of);
                }
                self.participant("actor", actor.as_mut());
                self.number("since", since);
            }
            Action::Activate { actor, ability, target, point, item } => {
                self.participant("actor", actor);
                self.name("ability", NameKind::Ability, ability);
                self.aim(target, point);
                self.participant("item", item.as_mut());
            }
            Action::Cancel { actor, ability } | Action::Revoke { actor, ability } => {
                self.participant("actor", actor);
                self.name("ability", NameKind::Ability, ability);
            }
            Action::Press { actor, input, ability, item, target, point } => {
                self.participant("actor", actor);
                self.button(input, ability, item);
                self.aim(target, point);
            }
            Action::Release { actor, input, ability, item } => {
                self.participant("actor", actor);
                self.button(input, ability, item);
            }
            Action::Confirm { actor, target, point } | Action::Supply { actor, target, point } => {
                self.participant("actor", actor);
                self.aim(target, point);
            }
            Action::Send { actor, event, source, target, magnitude } => {
                self.participant("actor", actor);
                self.name("event", NameKind::Tag, event);
                self.participant("source", source.as_mut());
                self.participant("target", target.as_mut());
                self.formula("magnitude", magnitude);
            }
            Action::Grant { actor, ability, level, input, item } => {
                self.participant("actor", actor);
                self.grant(ability, level, input);
                self.participant("item", item.as_mut());
            }
            Action::Equip { actor, item } | Action::Unequip { actor, item } => {
                self.participant("actor", actor);
                self.participant("item", item);
            }
            Action::HandOver { actor, item, to } => {
                self.participant("actor", actor);
                self.participant("item", item);
                self.participant("to", to);
            }
            Action::SetLevel { actor, ability, effect, level } => {
                self.participant("actor", actor);
                self.name("ability", NameKind::Ability, ability.as_mut());
                self.name("effect", NameKind::Effect, effect.as_mut());
                self.number("level", level);
            }
            Action::Advance { actor, clock, by } => {
                self.participant("actor", actor);
                self.name("clock", NameKind::Clock, clock.as_mut());
                self.formula("by", by);
            }
            Action::Steer { actor, heading } => {
                self.participant("actor", actor);
                if let Some(heading) = heading {
                    self.number("heading", heading);
                }
            }
            Action::Move { actor, to } | Action::Walk { actor, to } => {
                self.participant("actor", actor);
                self.point("to", to);
            }
        }
    }
}
