//! An effect in plain words.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    ClockOf, Effect, Lifetime, Modifier, Op, OverflowThen, Query, StackBy, StackDuration, StackExpiry,
    Stacking, Step, Tune, Tuned, Way,
};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::same_name;

use super::step_summary::Telling;
use super::units::{Unit, Units};
use super::words::{listed, number, signed};

/// Gives a formula's present value, where it has one.
type Probe<'a> = &'a dyn Fn(&Formula) -> Option<f64>;

/// `effect` has what it inherits filled in.
pub fn effect(effect: &Effect, checked: &Checked, probe: Probe<'_>) -> String {
    let units =
        Units { project: checked.project(), names: checked.names(), effect: Some(effect), ability: None };
    let mut sentences = vec![core(effect, units, probe)];
    let mut add = |opening: &str, rest: String| {
        sentences.extend((!rest.is_empty()).then(|| format!("{opening}{rest}")))
    };
    let query = |query: &Option<Query>| query.as_ref().map(self::query).unwrap_or_default();
    let telling = Telling::of(effect, units);
    let steps = |list: &Option<Vec<Step>>| telling.steps(list.as_deref().unwrap_or_default());
    let chance = effect.chance.as_ref().map(|chance| {
        chance.as_number().map_or_else(|| value(chance), |chance| format!("{}%", number(chance * 100.0)))
    });
    let vars = effect.vars.iter().map(|(name, start)| format!("{name} = {start}"));
    add("keeps ", listed(&vars.collect::<Vec<_>>(), "and"));
    add("chance to apply: ", chance.unwrap_or_default());
    add("applies only if the target ", query(&effect.requires));
    add("applies only if the source ", query(&effect.source_requires));
    add("removes effects tagged ", listed(&effect.removes, "or"));
    add("cancels abilities tagged ", listed(&effect.cancels, "or"));
    add("spares what is tagged ", listed(&effect.spares, "or"));
    add("on landing it ", steps(&effect.on_applied));
    if !effect.is_instant() {
        add("", clock(effect, units.own()));
        add(
            "",
            if effect.pauses == Some(true) { "its time stands still while it is inhibited" } else { "" }
                .to_owned(),
        );
        let tunes: Vec<String> = effect.tunes.iter().flatten().map(|each| tune(each, probe)).collect();
        let each_stack = if scales_with_stacks(effect) { "each stack " } else { "" };
        add(&format!("{each_stack}tunes "), tunes.join("; "));
        effect.reactions.iter().flatten().for_each(|reaction| add("", telling.reaction(reaction)));
        add("", effect.stacking().map(|each| stacking(each, telling)).unwrap_or_default());
        for exclusive in effect.exclusive.iter().flatten() {
            let rank = value(&exclusive.rank);
            add(
                "only the strongest works in the group ",
                format!("{}; its rank is {rank}", or_unknown(&exclusive.group)),
            );
        }
        add("grants ", listed(&effect.grants, "and"));
        let abilities: Vec<String> =
            effect.abilities.iter().flatten().map(|grant| grant.ability.clone()).collect();
        add("lets the target use ", listed(&abilities, "and"));
        add("blocks abilities tagged ", listed(&effect.blocks, "or"));
        add("works only while the target ", query(&effect.ongoing));
        add("ends when the target ", query(&effect.removed_when));
        let immunities = effect.immunities.iter().flatten().map(|immunity| {
            match (self::query(&immunity.effect_tags), self::query(&immunity.source_tags)) {
                (tags, source) if tags.is_empty() && source.is_empty() => "every effect".to_owned(),
                (tags, source) if source.is_empty() => format!("any effect that {tags}"),
                (tags, source) if tags.is_empty() => format!("any effect whose source {source}"),
                (tags, source) => format!("any effect that {tags} and whose source {source}"),
            }
        });
        add("blocks ", listed(&immunities.collect::<Vec<_>>(), "and"));
        add("", if effect.ends_with_source == Some(true) { "ends with its source" } else { "" }.to_owned());
        add(
            "at a wall it ",
            effect.motion().map(|motion| telling.steps(&motion.on_blocked)).unwrap_or_default(),
        );
        add(
            "on losing stacks it ",
            telling.with_other("the remover").steps(effect.on_stacks_lost.as_deref().unwrap_or_default()),
        );
        add("when time runs out it ", steps(&effect.on_expired));
        add(
            "if removed early it ",
            telling.with_other("the remover").steps(effect.on_removed.as_deref().unwrap_or_default()),
        );
    }
    super::words::sentences(sentences)
}

pub fn motion(effect: &Effect) -> Option<String> {
    let motion = effect.motion()?;
    let distance = value(&motion.distance);
    let (verb, way) = match motion.way {
        Way::Away => ("pushes", format!("{distance} away from the source")),
        Way::Towards => ("pulls", format!("up to {distance} towards the source")),
        Way::Forward => ("moves", format!("{distance} forward")),
        Way::ToAim => ("moves", format!("up to {distance} towards the aim")),
    };
    Some(format!("{} the target {way}", if effect.is_instant() { "teleports" } else { verb }))
}

pub(super) fn value(formula: &Formula) -> String {
    match formula.as_ranks() {
        Some(ranks) => ranks.into_iter().map(number).collect::<Vec<_>>().join("/"),
        None => formula.as_number().map_or_else(|| format!("({formula})"), number),
    }
}

pub(super) fn or_unknown(name: &str) -> &str {
    if name.is_empty() { "?" } else { name }
}

/// Whether the duration's own words name the count that it runs on.
fn is_in_sources_turns(effect: &Effect) -> bool {
    matches!(effect.duration, Some(Lifetime::Turns(_)))
        && effect.clock_of == Some(ClockOf::Source)
        && effect.clock.is_none()
}

/// Nothing where it is the usual one.
fn clock(effect: &Effect, unit: Unit) -> String {
    let whose = if effect.clock_of == Some(ClockOf::Source) { "source" } else { "holder" };
    let verb = if unit == Unit::Turns { "counts" } else { "runs" };
    match &effect.clock {
        Some(clock) if whose == "holder" && same_name(clock, "World") => {
            "it runs on the world's time".to_owned()
        }
        Some(clock) => format!("it {verb} on its {whose}'s clock {}", or_unknown(clock)),
        None if whose == "source" && !is_in_sources_turns(effect) => {
            "it runs on its source's time".to_owned()
        }
        None => String::new(),
    }
}

fn core(effect: &Effect, units: Units<'_>, probe: Probe<'_>) -> String {
    let lifetime = match &effect.duration {
        Some(Lifetime::Seconds(seconds)) => format!("for {} s", value(seconds)),
        Some(Lifetime::Turns(turns)) if is_in_sources_turns(effect) => match turns.as_number() {
            Some(1.0) => "until its source's next turn".to_owned(),
            _ => format!("for {} of its source's turns", value(turns)),
        },
        Some(Lifetime::Turns(turns)) => format!("for {}", Unit::Turns.after(&value(turns))),
        Some(Lifetime::Infinite) => "until removed".to_owned(),
        Some(Lifetime::Instant) | None => "at once".to_owned(),
    };
    let period = effect.active_period().map(|period| {
        format!(
            ", {}every {}{}{}",
            if period.on_application { "on landing and " } else { "" },
            match (units.own(), period.every.as_number()) {
                (Unit::Turns, Some(1.0)) => "turn".to_owned(),
                (unit, _) => unit.after(&value(&period.every)),
            },
            if period.live { ", worked out at each tick" } else { "" },
            if period.partial { ", with a partial last tick" } else { "" },
        )
    });
    let (lasting, ticking): (Vec<&Modifier>, Vec<&Modifier>) =
        effect.modifiers.iter().flatten().partition(|each| effect.executes() && effect.is_lasting(each));
    let [mut lasting, mut changes]: [Vec<String>; 2] =
        [lasting, ticking].map(|list| list.into_iter().map(|each| modifier(each, probe)).collect());
    if scales_with_stacks(effect) {
        changes.last_mut().into_iter().chain(lasting.last_mut()).for_each(|last| *last += " per stack");
    }
    if let Some(motion) = motion(effect) {
        let list = if period.is_some() { &mut lasting } else { &mut changes };
        list.insert(0, motion);
    }
    changes.extend(
        effect
            .execution
            .as_deref()
            .filter(|_| effect.executes())
            .map(|steps| Telling::of(effect, units).steps(steps))
            .filter(|words| !words.is_empty()),
    );
    let reacts = effect.reactions.as_ref().is_some_and(|list| !list.is_empty()) && !effect.is_instant();
    let tunes = effect.tunes.as_ref().is_some_and(|list| !list.is_empty()) && !effect.is_instant();
    if (reacts || tunes) && changes.is_empty() && period.is_none() {
        return format!("lasts {lifetime}");
    }
    let changes =
        if changes.is_empty() { "changes no attribute".to_owned() } else { listed(&changes, "and") };
    let lasting = if lasting.is_empty() {
        String::new()
    } else {
        format!(". While it lasts: {}", listed(&lasting, "and"))
    };
    format!("{lifetime}{}: {changes}{lasting}", period.unwrap_or_default())
}

fn scales_with_stacks(effect: &Effect) -> bool {
    let scales = |stacking: &Stacking| {
        stacking.scale && stacking.limit.as_ref().and_then(Formula::as_number) != Some(1.0)
    };
    effect.stacking().is_some_and(scales) && !effect.is_instant()
}

/// Goes on from "tunes …".
fn tune(tune: &Tune, probe: Probe<'_>) -> String {
    let whose = match (tune.ability.as_deref().map(or_unknown), query(&tune.abilities)) {
        (None, test) if test.is_empty() => "every ability".to_owned(),
        (None, test) => format!("each ability that {test}"),
        (Some(ability), test) if test.is_empty() => ability.to_owned(),
        (Some(ability), test) => format!("{ability}, if it {test}"),
    };
    let what = match &tune.what {
        Tuned::Param(name) => name.clone(),
        Tuned::Cost(attribute) => format!("{} cost", or_unknown(attribute)),
        Tuned::Level | Tuned::Cooldown | Tuned::Charges | Tuned::Range => tune.what.keyword().to_lowercase(),
    };
    format!("{whose}: {}", probed_change(&what, tune.op, &tune.magnitude, probe))
}

fn probed_change(subject: &str, op: Op, magnitude: &Formula, probe: Probe<'_>) -> String {
    let worked_out = magnitude.as_number().is_none().then(|| probe(magnitude)).flatten();
    match worked_out.filter(|value| value.is_finite()) {
        Some(value) => change(subject, op, &value.into()) + " (by formula)",
        None => change(subject, op, magnitude),
    }
}

pub(super) fn change(attribute: &str, op: Op, magnitude: &Formula) -> String {
    let attribute = or_unknown(attribute);
    match (op, magnitude.as_number()) {
        (Op::Add | Op::AddFinal, Some(amount)) => format!("{} {attribute}", signed(amount)),
        (Op::Add | Op::AddFinal, None) => format!("{attribute} + {}", value(magnitude)),
        (Op::Multiply | Op::Compound, _) => format!("{attribute} × {}", value(magnitude)),
        (Op::Divide, _) => format!("{attribute} ÷ {}", value(magnitude)),
        _ => format!("{attribute} becomes {}", value(magnitude)),
    }
}

fn modifier(modifier: &Modifier, probe: Probe<'_>) -> String {
    let words = probed_change(&modifier.attribute, modifier.op, &modifier.magnitude, probe);
    match requirements(&modifier.target_requires, &modifier.source_requires) {
        conditions if conditions.is_empty() => words,
        conditions => format!("{words} (only while {conditions})"),
    }
}

/// Goes on from "if …".
pub(super) fn requirements(target: &Query, source: &Query) -> String {
    let parts = [("target", query(target)), ("source", query(source))];
    let parts = parts.iter().filter(|(_, test)| !test.is_empty());
    parts.map(|(whose, test)| format!("the {whose} {test}")).collect::<Vec<_>>().join(" and ")
}

/// Goes on from "the target …".
pub fn query(query: &Query) -> String {
    listed(&query_parts(query), "and")
}

/// Each must hold.
fn query_parts(query: &Query) -> Vec<String> {
    let exactly = if query.exact { "exactly " } else { "" };
    let tags = [("has", &query.all, "and"), ("has", &query.any, "or"), ("lacks", &query.none, "and")];
    let mut parts: Vec<String> = tags
        .iter()
        .filter(|(_, tags, _)| !tags.is_empty())
        .map(|(verb, tags, joint)| format!("{verb} {exactly}{}", listed(tags, joint)))
        .collect();
    parts.extend(query.when.iter().map(|when| match when.text() {
        "enemy(self, target)" => "is an enemy".to_owned(),
        "ally(self, target)" => "is an ally".to_owned(),
        _ => format!("meets ({when})"),
    }));
    parts.extend(query.all_of.iter().flat_map(query_parts));
    let choices: Vec<Vec<String>> = query.any_of.iter().map(query_parts).collect();
    // A choice that asks for nothing always holds.
    if !choices.is_empty() && choices.iter().all(|choice| !choice.is_empty()) {
        let choice = |parts: &Vec<String>| match &parts[..] {
            [only] => only.clone(),
            _ => format!("[{}]", listed(parts, "and")),
        };
        let either = if choices.len() > 1 { "either " } else { "" };
        parts.push(format!("{either}{}", listed(&choices.iter().map(choice).collect::<Vec<_>>(), "or")));
    }
    parts
}

fn stacking(stacking: &Stacking, telling: Telling<'_>) -> String {
    let limit = stacking.limit.as_ref().map(value);
    // With a limit of 1, the word "stack" would only mislead.
    let is_single = limit.as_deref() == Some("1");
    let (count, another) = match limit {
        _ if is_single => ("at most one".to_owned(), "applying it again"),
        Some(limit) => (format!("stacks to {limit}"), "a new stack"),
        None => ("stacks without limit".to_owned(), "a new stack"),
    };
    let place = if stacking.by == StackBy::Source { "for each source" } else { "on the target" };
    let time = match stacking.duration {
        StackDuration::Keep => format!("{another} leaves the time alone"),
        StackDuration::Longest => "the longer time stands".to_owned(),
        StackDuration::Extend => format!("{another} adds its time"),
        StackDuration::Pandemic(share) => {
            format!("a refresh carries over up to {}% of the time", number(share * 100.0))
        }
        StackDuration::PerStack => "each stack has its own timer".to_owned(),
        StackDuration::Refresh => format!("{another} refreshes the time"),
    };
    let expiry = match stacking.expiry {
        _ if stacking.duration == StackDuration::PerStack => "",
        StackExpiry::Refresh => ", and it never runs out",
        _ if is_single => "",
        StackExpiry::RemoveOne => ", and they fall off one by one",
        StackExpiry::ClearAll => ", and all end together",
    };
    let then = match stacking.overflow.then {
        OverflowThen::Deny => "is refused",
        OverflowThen::Clear => "clears the stack",
        OverflowThen::Refresh => "",
    };
    let overflow: Vec<String> = [telling.steps(&stacking.overflow.steps), then.to_owned()]
        .into_iter()
        .filter(|part| !part.is_empty() && stacking.limit.is_some())
        .collect();
    let overflow = if overflow.is_empty() {
        String::new()
    } else {
        format!(". One more at the limit {}", listed(&overflow, "and"))
    };
    format!("{count} {place}; {time}{expiry}{overflow}")
}
