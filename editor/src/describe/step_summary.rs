//! Steps and reactions in plain words.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    ActorSet, CooldownChange, Cooldowns, Effect, Occasion, Pairs, Party, PickWay, Query, Reaction, Side, Step,
};
use gasworks_schemas::formula::{BinaryOp, ExprKind, is_identifier, parse, word};
use gasworks_schemas::names::same_name;

use super::summary::{change, or_unknown, query, value};
use super::units::{Unit, Units};
use super::words::{listed, number};

/// What the words for a step depend on.
#[derive(Clone, Copy)]
pub(super) struct Telling<'a> {
    vars: &'a [(String, Formula)],
    units: Units<'a>,
    /// In a graph, whom the steps run for. An effect's target goes without saying.
    runs_for: Option<&'static str>,
    other: &'static str,
    is_conditional: bool,
}

impl<'a> Telling<'a> {
    pub fn of(effect: &'a Effect, units: Units<'a>) -> Self {
        Self { vars: &effect.vars, units, runs_for: None, other: "the other party", is_conditional: false }
    }

    /// For the steps of a `Do` node.
    pub fn of_graph(units: Units<'a>, runs_for: &'static str) -> Self {
        Self { vars: &[], units, runs_for: Some(runs_for), other: "the other party", is_conditional: false }
    }

    pub fn with_other(self, other: &'static str) -> Self {
        Self { other, ..self }
    }

    pub fn reaction(self, reaction: &Reaction) -> String {
        let condition = reaction.when.as_ref().map(|when| format!(", if {when}")).unwrap_or_default();
        let deeds = self.steps(&reaction.steps);
        let deeds = if deeds.is_empty() { "changes nothing" } else { &deeds };
        let cooldown = reaction
            .cooldown
            .as_ref()
            .map(|wait| format!(", at most once in {}", self.units.own().after(&value(wait))));
        format!("when {}{condition}{}: {deeds}", occasion(&reaction.on), cooldown.unwrap_or_default())
    }

    /// Goes on from "it …". Arithmetic is left out, unless it leaves a trace or depends on a condition.
    pub fn steps(self, steps: &[Step]) -> String {
        listed(&self.each(steps), "and")
    }

    fn each(self, steps: &[Step]) -> Vec<String> {
        steps.iter().filter_map(|step| self.step(step)).collect()
    }

    /// In brackets, where a condition after them would seem to be only the last one's.
    fn arm(self, steps: &[Step]) -> String {
        let words = Self { is_conditional: true, ..self }.each(steps);
        let nests = steps.iter().any(|step| !step.lists().is_empty());
        match words.len() {
            0 => String::new(),
            1 if !nests => words.concat(),
            _ => format!("[{}]", listed(&words, "and")),
        }
    }

    /// Which effects a step picks, if it asks who applied them.
    fn applied_by(self, party: Option<Party>) -> String {
        party.map(|party| format!(" applied by {}", self.party(party))).unwrap_or_default()
    }

    fn party(self, party: Party) -> &'static str {
        match party {
            Party::Target => self.runs_for.unwrap_or("the target"),
            Party::Source if self.runs_for.is_some() => "the caster",
            Party::Source => "the source",
            Party::Other => self.other,
            Party::Maker => "the maker",
            Party::Aim => "the aim",
        }
    }

    fn on(self, word: &str, party: Party) -> String {
        if party == Party::Target && self.runs_for.is_none() {
            String::new()
        } else {
            format!("{word} {}", self.party(party))
        }
    }

    fn step(self, step: &Step) -> Option<String> {
        Some(match step {
            Step::Set { name, value } if same_name(name, "amount") => set("the amount", name, value),
            Step::Set { name, value }
                if self.is_conditional || self.vars.iter().any(|(var, _)| same_name(var, name)) =>
            {
                set(name, name, value)
            }
            Step::SetContext { field, value } if self.is_conditional => {
                set(&format!("context.{field}"), field, value)
            }
            Step::Modify { on, attribute, op, magnitude, .. } => {
                format!("gives{} {}", self.on("", *on), change(attribute, *op, magnitude))
            }
            Step::Apply { effect, on, context, duration, until_ended, .. } => {
                let until = if *until_ended { " until this ends" } else { "" };
                let (on, time) = (self.on(" to", *on), lasting(duration, || self.units.of_effect(effect)));
                with_context(format!("applies {}{on}{time}{until}", or_unknown(effect)), context)
            }
            Step::Remove { effect, tags, on, from, most, stacks } => {
                format!(
                    "removes {}{}{}{}{}",
                    stacks
                        .as_ref()
                        .map(|stacks| format!("{} of the stacks of ", value(stacks)))
                        .unwrap_or_default(),
                    chosen(effect.as_deref(), "effects", tags, "effects"),
                    self.applied_by(*from),
                    at_most(most),
                    self.on(" from", *on)
                )
            }
            Step::RemoveSelf { stacks: None } => "ends".to_owned(),
            Step::RemoveSelf { .. } => "loses stacks".to_owned(),
            Step::Extend { effect, tags, on, from, seconds } => {
                let which = chosen(
                    effect.as_deref(),
                    "effects",
                    tags,
                    if self.runs_for.is_some() { "?" } else { "itself" },
                ) + &self.applied_by(*from)
                    + &self.on(" on", *on);
                let unit = self.units.of_effects(effect.as_deref(), tags);
                match seconds.as_number().filter(|seconds| *seconds < 0.0) {
                    Some(seconds) => {
                        format!("shortens {which} by {}", unit.after(&value(&(-seconds).into())))
                    }
                    None => format!("extends {which} by {}", unit.after(&value(seconds))),
                }
            }
            Step::ChangeCooldown { ability, tags, which, on, change, amount } => {
                let whose = cooldowns(ability.as_deref(), tags, *which) + &self.on(" on", *on);
                let unit = self.units.of_cooldowns(ability.as_deref(), tags, *which);
                cooldown_change(&whose, *change, &value(amount), unit)
            }
            Step::Nearby { around, radius, side, filter, most, steps, .. } => {
                let place = format!("within {} of {}", value(radius), self.party(*around));
                self.rounds(*side, &place, filter, most, steps)
            }
            Step::Each { of, on, side, filter, most, steps, .. } => {
                let place = match of {
                    ActorSet::Everyone => "in the world".to_owned(),
                    ActorSet::Spawned(name) => {
                        format!("spawned as {} by {}", or_unknown(name), self.party(*on))
                    }
                    ActorSet::Linked(name) => {
                        format!("in the link {} of {}", or_unknown(name), self.party(*on))
                    }
                    ActorSet::Reached(name) => {
                        format!("that this cast has reached with {}", or_unknown(name))
                    }
                };
                self.rounds(*side, &place, filter, most, steps)
            }
            Step::Send { event, context, .. } => {
                with_context(format!("sends {}", or_unknown(event)), context)
            }
            Step::Launch { effect, start, at, count, homing, side, filter, on_end, .. } => {
                let from = if *start == Party::Source {
                    String::new()
                } else {
                    format!(" from {}", self.party(*start))
                };
                format!(
                    "launches {} of {}{}, aimed{from} at {}",
                    projectiles(&value(count), *homing),
                    or_unknown(effect),
                    flight(&value(count), *side, filter, on_end),
                    self.party(*at)
                )
            }
            Step::Spawn { template, at, seconds, most, effects, .. } => {
                let with = if effects.is_empty() {
                    String::new()
                } else {
                    format!(" with {}", listed(effects, "and"))
                };
                let (template, at) = (or_unknown(template), self.party(*at));
                format!(
                    "spawns {template} at {at}{}{with}{}",
                    lasting(seconds, || Unit::Seconds),
                    at_most(most)
                )
            }
            Step::Advance { on, clock, by } => advance(self.party(*on), clock.as_deref(), by, "advances"),
            Step::Despawn { on } => format!("despawns {}", self.party(*on)),
            Step::Link { name, on, to, add, .. } => {
                let link = format!("the link {} of {}", or_unknown(name), self.party(*on));
                match add.as_number() {
                    Some(0.0) => format!("puts {} in {link}", self.party(*to)),
                    _ => format!("adds {} for {} in {link}", value(add), self.party(*to)),
                }
            }
            Step::Unlink { name, on, to } => {
                let who = to.map_or("everyone", |to| self.party(to));
                format!("takes {who} out of the link {} of {}", or_unknown(name), self.party(*on))
            }
            Step::Repeat { times, steps } => {
                format!(
                    "repeats [{}] {} times",
                    Some(self.steps(steps)).filter(|deeds| !deeds.is_empty())?,
                    value(times)
                )
            }
            Step::Pick { times, distinct, ways } => self.pick(times, *distinct, ways),
            Step::Refuse => "refuses it".to_owned(),
            Step::Reapply { on, .. } => format!("applies a copy of it to {}", self.party(*on)),
            Step::Activate { ability, on, at, free } => {
                let at = at.map(|at| format!(" at {}", self.party(at))).unwrap_or_default();
                let free = if *free { " for free" } else { "" };
                format!("has {} use {}{at}{free}", self.party(*on), or_unknown(ability))
            }
            Step::Custom { name, .. } => format!("runs the game's {name}"),
            Step::If { condition, then, otherwise } => match (self.arm(then), self.arm(otherwise)) {
                (then, otherwise) if otherwise.is_empty() => {
                    (!then.is_empty()).then(|| format!("{then} if {}", value(condition)))?
                }
                (then, otherwise) if then.is_empty() => format!("{otherwise} unless {}", value(condition)),
                (then, otherwise) => format!("{then} if {}, or else {otherwise}", value(condition)),
            },
            Step::Let { .. } | Step::Set { .. } | Step::SetContext { .. } | Step::Cue { .. } => return None,
        })
    }

    fn rounds(
        self,
        side: Side,
        place: &str,
        filter: &Query,
        most: &Option<Formula>,
        steps: &[Step],
    ) -> String {
        let deeds = self.with_other("each").steps(steps);
        let then = if deeds.is_empty() { deeds } else { format!(", then {deeds}") };
        format!("finds {} {place}{}{}{then}", anyone(side), who(filter), at_most(most))
    }

    fn pick(self, times: &Formula, is_distinct: bool, ways: &[PickWay]) -> String {
        let total: Option<f64> = ways.iter().map(|way| Some(way.weight.as_number()?.max(0.0))).sum();
        let way = |way: &PickWay| {
            let deeds = Some(self.arm(&way.steps)).filter(|deeds| !deeds.is_empty());
            let odds = match way.weight.as_number().zip(total.filter(|total| *total > 0.0 && !is_distinct)) {
                Some((weight, total)) => format!("{}%", number(100.0 * weight.max(0.0) / total)),
                None => format!("weight {}", way.weight),
            };
            format!("{} ({odds})", deeds.as_deref().unwrap_or("does nothing"))
        };
        let draws = match (times.as_number(), is_distinct) {
            (Some(1.0), _) => String::new(),
            (_, true) => format!(" {} different ways", value(times)),
            (_, false) => format!(" {} times", value(times)),
        };
        format!("picks{draws} by chance from [{}]", listed(&ways.iter().map(way).collect::<Vec<_>>(), "or"))
    }
}

pub(super) fn anyone(side: Side) -> &'static str {
    match side {
        Side::Anyone => "anyone",
        Side::Enemies => "any enemy",
        Side::Allies => "any ally",
    }
}

/// Goes on from "anyone".
pub(super) fn who(filter: &Query) -> String {
    if filter.is_empty() { String::new() } else { format!(" who {}", query(filter)) }
}

fn at_most(most: &Option<Formula>) -> String {
    most.as_ref().map(|most| format!(" (at most {})", value(most))).unwrap_or_default()
}

fn lasting(time: &Option<Formula>, unit: impl Fn() -> Unit) -> String {
    time.as_ref().map(|time| format!(" for {}", unit().after(&value(time)))).unwrap_or_default()
}

/// For an `Advance`, as a step or in a scenario.
pub fn advance(who: &str, clock: Option<&str>, by: &Formula, verb: &str) -> String {
    match clock {
        Some(clock) => format!("{verb} the clock {} of {who} by {}", or_unknown(clock), value(by)),
        None => format!("{verb} {who} by {}", Unit::Turns.after(&value(by))),
    }
}

pub(super) fn projectiles(count: &str, is_homing: bool) -> String {
    let homing = if is_homing { "homing " } else { "" };
    if count == "1" { format!("a {homing}projectile") } else { format!("{count} {homing}projectiles") }
}

/// Goes on from "launches a projectile".
pub(super) fn flight(count: &str, side: Side, filter: &Query, on_end: &Option<String>) -> String {
    let is_choosy = side != Side::Anyone || !filter.is_empty();
    let verb = if count == "1" { "hits" } else { "hit" };
    let hits =
        if is_choosy { format!(" that {verb} {}{}", anyone(side), who(filter)) } else { String::new() };
    hits + &on_end.as_ref().map(|effect| format!(", with {effect} where it ends")).unwrap_or_default()
}

/// The abilities that a `ChangeCooldown` means, as a step or as a node.
pub(super) fn cooldowns(ability: Option<&str>, tags: &[String], which: Cooldowns) -> String {
    chosen(
        ability,
        "abilities",
        tags,
        if which == Cooldowns::This { "this ability" } else { "every ability" },
    )
}

pub(super) fn cooldown_change(whose: &str, change: CooldownChange, amount: &str, unit: Unit) -> String {
    match change {
        CooldownChange::Shorten => format!("shortens the cooldown of {whose} by {}", unit.after(amount)),
        CooldownChange::Lengthen => format!("lengthens the cooldown of {whose} by {}", unit.after(amount)),
        CooldownChange::SpeedUp => format!("runs the cooldown of {whose} {amount} times as fast"),
        _ => format!("resets the cooldown of {whose}"),
    }
}

/// The context fields that an `Apply` or a `Send` gives, such as "passing on critical".
pub fn context_words(context: &Pairs<Formula>) -> Option<String> {
    let mut passed = Vec::new();
    let mut set = Vec::new();
    for (field, formula) in context.iter() {
        if same_name(formula.text().trim(), &format!("context.{}", word(field))) {
            passed.push(field.clone());
        } else {
            set.push(format!("{field} = {}", value(formula)));
        }
    }
    let parts = [("passing on", passed), ("with", set)].into_iter().filter(|(_, fields)| !fields.is_empty());
    let parts: Vec<String> = parts.map(|(how, fields)| format!("{how} {}", listed(&fields, "and"))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn with_context(deed: String, context: &Pairs<Formula>) -> String {
    match context_words(context) {
        Some(words) => format!("{deed} ({words})"),
        None => deed,
    }
}

/// What a step picks by name or by tags, or `unset` with neither.
pub(super) fn chosen(name: Option<&str>, plural: &str, tags: &[String], unset: &str) -> String {
    match name {
        Some(name) if tags.is_empty() => name.to_owned(),
        Some(name) => format!("{name} if tagged {}", listed(tags, "or")),
        None if tags.is_empty() => unset.to_owned(),
        None => format!("{plural} tagged {}", listed(tags, "or")),
    }
}

/// `shield - x` reads as "lowers shield by x".
fn set(subject: &str, name: &str, formula: &Formula) -> String {
    let short = |text: &str| if is_identifier(text) { text.to_owned() } else { value(&Formula::new(text)) };
    let relative = parse(formula.text()).ok().and_then(|expr| {
        let ExprKind::Binary(op, left, _) = &expr.kind else { return None };
        let word = left.as_word().filter(|word| same_name(word.text, name))?;
        let (verb, sign) = match op {
            BinaryOp::Add => ("raises", '+'),
            BinaryOp::Subtract => ("lowers", '-'),
            BinaryOp::Multiply => ("multiplies", '*'),
            _ => return None,
        };
        let by = formula.text().trim().strip_prefix(word.text)?.trim().strip_prefix(sign)?;
        Some(format!("{verb} {subject} by {}", short(by.trim())))
    });
    relative.unwrap_or_else(|| format!("sets {subject} to {}", short(&formula.to_string())))
}

/// Goes on from "when …".
fn occasion(occasion: &Occasion) -> String {
    let (before, name, after) = match occasion {
        Occasion::Incoming(name) => ("", name, " comes in"),
        Occasion::Outgoing(name) => ("", name, " goes out"),
        Occasion::Taken(name) => ("", name, " has been taken"),
        Occasion::Dealt(name) => ("", name, " has been dealt"),
        Occasion::Receiving(tag) => ("an effect tagged ", tag, " comes in"),
        Occasion::Applying(tag) => ("an effect tagged ", tag, " goes out"),
        Occasion::Received(tag) => ("the target has received an effect tagged ", tag, ""),
        Occasion::Applied(tag) => ("the target has applied an effect tagged ", tag, ""),
        Occasion::Event(tag) => ("the event ", tag, " arrives"),
        Occasion::Activated(tag) => ("the target starts an ability tagged ", tag, ""),
        Occasion::Committed(tag) => ("the target has paid for an ability tagged ", tag, ""),
        Occasion::Ended(tag) => ("the target has ended an ability tagged ", tag, ""),
        Occasion::Blocked => return "it blocks an effect".to_owned(),
    };
    format!("{before}{}{after}", or_unknown(name))
}
