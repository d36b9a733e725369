use super::Walk;
use crate::assets::{
    Effect, Exclusive, GrantedAbility, Immunity, Lifetime, Modifier, NameKind, Overflow, Period, Reaction,
    StackDuration, Stacking, Step, Tune, Tuned, Without,
};
use crate::assets::{Motion, Way};
use crate::formula::Answers;
use crate::formula::{Mentioned, Place};
use crate::references::Role;

impl Walk<'_> {
    pub(super) fn effect(&mut self, effect: &mut Effect) {
        let Effect {
            description: _,
            parent,
            display,
            tunes,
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
            abilities,
            blocks,
            cancels,
            exclusive,
            vars,
            reactions,
            motion,
            ends_with_source: _,
            clock,
            clock_of: _,
            pauses: _,
            spares,
            on_stacks_lost,
        } = effect;
        self.site.scope.vars =
            vars.iter().map(|(name, _)| name.clone()).chain(self.visitor.inherited_vars()).collect();
        self.pairs("vars", vars, &Mentioned::Local, Role::Declaration, Self::formula_here);
        self.display(display);
        if let Some(Some(Exclusive { group, rank })) = exclusive {
            self.at("exclusive", |walk| {
                walk.name("group", NameKind::Tag, group);
                walk.formula("rank", rank);
            });
        }
        self.name("parent", NameKind::Effect, parent.as_mut());
        self.tag_lists([tags, grants, removes, cues, blocks, cancels, spares]);
        let Without { tags, grants, removes, cues, blocks, cancels, spares } = without;
        self.at("without", |walk| walk.tag_lists([tags, grants, removes, cues, blocks, cancels, spares]));
        self.name("clock", NameKind::Clock, clock.as_mut());
        if let Some(Lifetime::Seconds(seconds) | Lifetime::Turns(seconds)) = duration {
            self.at("duration", |walk| walk.at(0, |walk| walk.formula_here(seconds)));
        }
        if let Some(Some(Period { every, on_application: _, on_resume: _, live: _, partial: _ })) = period {
            self.at("period", |walk| walk.formula("every", every));
        }
        self.each("modifiers", modifiers.iter_mut().flatten(), Self::modifier);
        self.query("requires", requires.as_mut());
        self.query("source_requires", source_requires.as_mut());
        self.formula("chance", chance.as_mut());
        if let Some(Some(stacking)) = stacking {
            self.at("stacking", |walk| walk.stacking(stacking));
        }
        self.each("abilities", abilities.iter_mut().flatten(), |walk, granted| {
            let GrantedAbility { ability, level, input, on_end: _ } = granted;
            walk.name("ability", NameKind::Ability, ability);
            walk.formula("level", level.as_mut());
            walk.name("input", NameKind::Tag, input.as_mut());
        });
        if let Some(Some(Motion { way, distance, on_blocked })) = motion {
            if *way == Way::ToAim {
                self.visitor.aim();
            }
            self.at("motion", |walk| {
                walk.enter(Place::Effect);
                walk.formula("distance", distance);
                walk.run("on_blocked", Place::Effect, Some(on_blocked));
            });
        }
        self.enter(Place::Tune);
        self.each("tunes", tunes.iter_mut().flatten(), Self::tune);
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
        self.run("on_stacks_lost", Place::Reaction, on_stacks_lost.as_mut());
        self.run("execution", Place::Effect, execution.as_mut());
        self.each(
            "reactions",
            reactions.iter_mut().flatten(),
            |walk, Reaction { on, order, when, cooldown, steps }| {
                walk.enter(Place::Reaction);
                walk.site.scope.answers = Answers::of(on);
                if let Some((kind, name)) = on.subject() {
                    walk.at("on", |walk| walk.mention(0, &Mentioned::Project(kind), Role::Use, name));
                }
                walk.number("order", order);
                walk.formula("when", when.as_mut());
                walk.formula("cooldown", cooldown.as_mut());
                walk.each("steps", steps, Self::step);
            },
        );
    }

    fn tag_lists(&mut self, lists: [&mut Vec<String>; 7]) {
        for (field, tags) in
            ["tags", "grants", "removes", "cues", "blocks", "cancels", "spares"].into_iter().zip(lists)
        {
            self.tags(field, tags);
        }
    }

    fn modifier(&mut self, modifier: &mut Modifier) {
        let Modifier { attribute, op: _, magnitude, lasting: _, channel, source_requires, target_requires } =
            modifier;
        if let Some(channel) = channel {
            self.mention("channel", &Mentioned::Channel(attribute.clone()), Role::Use, channel);
        }
        self.name("attribute", NameKind::Attribute, attribute);
        self.formula("magnitude", magnitude);
        self.query("source_requires", Some(source_requires));
        self.query("target_requires", Some(target_requires));
    }

    fn tune(&mut self, Tune { ability, abilities, what, op: _, magnitude }: &mut Tune) {
        let of = ability.clone().unwrap_or_default();
        self.at("what", |walk| match what {
            Tuned::Param(name) => walk.mention(0, &Mentioned::Param(of), Role::Use, name),
            Tuned::Cost(name) => walk.mention(0, &Mentioned::Project(NameKind::Attribute), Role::Use, name),
            Tuned::Level | Tuned::Cooldown | Tuned::Charges | Tuned::Range => {}
        });
        self.name("ability", NameKind::Ability, ability.as_mut());
        self.query("abilities", Some(abilities));
        self.formula("magnitude", magnitude);
    }

    fn stacking(&mut self, stacking: &mut Stacking) {
        let Stacking { by: _, limit, duration, period: _, expiry: _, spec: _, scale: _, overflow } = stacking;
        let Overflow { steps, then: _ } = overflow;
        self.formula("limit", limit.as_mut());
        if let StackDuration::Pandemic(share) = duration {
            self.at("duration", |walk| walk.number(0, share));
        }
        self.at("overflow", |walk| walk.run("steps", Place::Effect, Some(steps)));
    }

    /// One list of steps, whose `Let` names last to its end.
    pub(super) fn run(&mut self, field: &'static str, place: Place, steps: Option<&mut Vec<Step>>) {
        self.enter(place);
        self.each(field, steps.into_iter().flatten(), Self::step);
    }
}
