use std::ops::RangeInclusive;

use crate::assets::NameKind;

/// A built-in function, described once for the check, the editor's completion and the manual.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub signature: &'static str,
    pub help: &'static str,
    pub arity: RangeInclusive<usize>,
    /// The argument that is a name in quotes, and what it names.
    pub names: Option<(usize, NameKind)>,
    /// Whether it measures a run, and so belongs only in a scenario.
    pub is_meter: bool,
}

impl Function {
    pub fn find(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(name))
    }

    const fn new(
        name: &'static str,
        arity: RangeInclusive<usize>,
        signature: &'static str,
        help: &'static str,
    ) -> Self {
        Self { name, signature, help, arity, names: None, is_meter: false }
    }

    const fn meter(mut self) -> Self {
        self.is_meter = true;
        self
    }

    const fn naming(mut self, argument: usize, kind: NameKind) -> Self {
        self.names = Some((argument, kind));
        self
    }
}

pub static FUNCTIONS: &[Function] = &[
    Function::new("if", 3..=3, "if(condition, a, b)", "`a` if the condition is true, or else `b`. Only that one is worked out."),
    Function::new("min", 1..=255, "min(a, b, …)", "The smallest."),
    Function::new("max", 1..=255, "max(a, b, …)", "The largest."),
    Function::new("clamp", 3..=3, "clamp(x, low, high)", "`x`, held between the two. `low` wins if they cross."),
    Function::new("abs", 1..=1, "abs(x)", "`x` without its sign."),
    Function::new("floor", 1..=1, "floor(x)", "Rounds down."),
    Function::new("ceil", 1..=1, "ceil(x)", "Rounds up."),
    Function::new("round", 1..=1, "round(x)", "Rounds to the nearest whole number, halves away from 0."),
    Function::new("sqrt", 1..=1, "sqrt(x)", "The square root."),
    Function::new("lerp", 3..=3, "lerp(a, b, t)", "`a` at `t` = 0, `b` at `t` = 1, and a straight line through both."),
    Function::new("random", 0..=0, "random()", "At least 0 and below 1, from the source's dice."),
    Function::new("curve", 2..=2, "curve('Curve', x)", "A curve's value at `x`.").naming(0, NameKind::Curve),
    Function::new("caller", 1..=2, "caller('Tag', otherwise)", "A value given with the application. If there is none: `otherwise`, or without that, a fault, and what uses it is skipped.")
        .naming(0, NameKind::Tag),
    Function::new("custom", 1..=255, "custom('Name', …)", "A function that the game supplies, declared in the project's settings.")
        .naming(0, NameKind::Function),
    Function::new("snapshot", 1..=1, "snapshot(x)", "Freezes the reads inside: of the source when the spec is made, and the rest when it is applied."),
    Function::new("base", 1..=1, "base(actor.Attribute)", "The value without lasting modifiers."),
    Function::new("bonus", 1..=1, "bonus(actor.Attribute)", "Current less base."),
    Function::new("up_to", 2..=2, "up_to(actor.Attribute, 'Channel')", "The value after that channel, unclamped."),
    Function::new("has", 2..=2, "has(actor, 'Tag')", "1 if the actor holds the tag or one below it. `has(effect, 'Tag')` asks about the effect's own tags, and `has(ability, 'Tag')` about those of the ability that it came from.")
        .naming(1, NameKind::Tag),
    Function::new("count", 2..=2, "count(actor, 'Tag')", "How many times the actor holds the tag and those below it.")
        .naming(1, NameKind::Tag),
    Function::new("stacks", 2..=3, "stacks(actor, 'Effect', source)", "The stacks of all the effect's copies on the actor; with `source`, only of that actor's.")
        .naming(1, NameKind::Effect),
    Function::new("remaining", 2..=2, "remaining(actor, 'Effect')", "Seconds until the effect's last copy ends: 0 if there is none, and endless for an infinite one.")
        .naming(1, NameKind::Effect),
    Function::new("active", 2..=2, "active(actor, 'Ability')", "How many instances of the ability are running on the actor.")
        .naming(1, NameKind::Ability),
    Function::new("cooldown", 2..=2, "cooldown(actor, 'Ability')", "Seconds until the ability's cooldown lets it start, shared tags included.")
        .naming(1, NameKind::Ability),
    Function::new("charges", 2..=2, "charges(actor, 'Ability')", "How many charges the ability has left: 0 if it is not granted.")
        .naming(1, NameKind::Ability),
    Function::new("ability_level", 2..=2, "ability_level(actor, 'Ability')", "The level that the ability would start at, with tunes: 0 if it is not granted.")
        .naming(1, NameKind::Ability),
    Function::new("param", 3..=3, "param(actor, 'Ability', 'name')", "One of the ability's parameters, with tunes: 0 if it is not granted.")
        .naming(1, NameKind::Ability),
    Function::new("cost", 3..=3, "cost(actor, 'Ability', 'Attribute')", "What the ability would take from the attribute, with tunes: 0 if it is not granted.")
        .naming(1, NameKind::Ability),
    Function::new("ally", 2..=2, "ally(a, b)", "1 if the two are of one team, or are one actor."),
    Function::new("enemy", 2..=2, "enemy(a, b)", "1 if the two are not allies."),
    Function::new("distance", 2..=2, "distance(a, b)", "How far apart the two are. The game says where they stand, and in the preview the stage does."),
    Function::new("angle", 2..=2, "angle(a, b)", "Degrees, from 0 to 180, between the way that `a` faces and the way to `b`. At 180, `b` is right behind it."),
    Function::new("link", 3..=3, "link(actor, 'Tag', other)", "The number that `other` has in the actor's link: 0 if it is not in it.")
        .naming(1, NameKind::Tag),
    Function::new("links", 2..=2, "links(actor, 'Tag')", "How many are in the actor's link.")
        .naming(1, NameKind::Tag),
    Function::new("spawned", 2..=2, "spawned(actor, 'Template')", "How many living actors of this template the actor has spawned.")
        .naming(1, NameKind::Actor),
    Function::new("reached", 2..=2, "reached(actor, 'Effect')", "1 if this cast has reached the actor with the effect. For a lasting one, only while the actor holds this cast's copy.")
        .naming(1, NameKind::Effect),
    Function::new("loss", 1..=4, "loss(actor.Attribute, …)", "In a scenario: what executed changes have taken from the attribute, after bounds. A source actor, `by_ability` and `by_effect` may follow, to narrow it.")
        .meter(),
    Function::new("gain", 1..=4, "gain(actor.Attribute, …)", "In a scenario: what executed changes have added, after bounds. It is narrowed like `loss`.")
        .meter(),
    Function::new("hits", 1..=4, "hits(actor.Attribute, …)", "In a scenario: how many executed changes there have been, up or down. It is narrowed like `loss`.")
        .meter(),
    Function::new("overkill", 1..=4, "overkill(actor.Attribute, …)", "In a scenario: what the minimum has kept changes from taking. It is narrowed like `loss`.")
        .meter(),
    Function::new("overheal", 1..=4, "overheal(actor.Attribute, …)", "In a scenario: what the maximum has kept changes from adding. It is narrowed like `loss`.")
        .meter(),
    Function::new("by_ability", 1..=1, "by_ability('Ability')", "In a scenario: narrows a meter to the ability's costs and the effects that it applied, with their ticks.")
        .naming(0, NameKind::Ability).meter(),
    Function::new("by_effect", 1..=1, "by_effect('Effect')", "In a scenario: narrows a meter to one effect.")
        .naming(0, NameKind::Effect).meter(),
    Function::new("uptime", 2..=2, "uptime(actor, 'Effect')", "In a scenario: the share of the time so far, from 0 to 1, in which the actor had the effect and it was not inhibited.")
        .naming(1, NameKind::Effect).meter(),
    Function::new("tag_uptime", 2..=2, "tag_uptime(actor, 'Tag')", "In a scenario: the share of the time so far in which the actor held the tag or one below it.")
        .naming(1, NameKind::Tag).meter(),
    Function::new("time", 0..=0, "time()", "In a scenario: seconds since the start.")
        .meter(),
    Function::new("per_second", 1..=1, "per_second(x)", "In a scenario: `x` divided by `time()`, and 0 at the start.")
        .meter(),
    Function::new("first", 1..=1, "first(condition)", "In a scenario: the time at which the condition first held, or infinity if it has not yet.")
        .meter(),
];
