//! An effect's quick look: applied until it stacks no more, interrupted if it can be, and left to run out.

use gasworks_runtime::{EventKind, Library, NoHost};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    Action, Asset, Effect, NameKind, Query, Scenario, ScenarioStep, StackDuration, StackPeriod,
};
use gasworks_schemas::references::usages_in;

use super::parts::{Parts, asset};
use super::{
    CALLER_VALUE, ENDLESS_STAY, SOURCE, TARGET, a_little_after, make_room_to_heal, of_nothing, trial,
    trial_until,
};
use crate::analysis::words::round_step;

const MOST_APPLICATIONS: u32 = 21;

pub fn of_effect(library: &Library, name: &str, level: f64) -> Scenario {
    let (checked, mut scenario) = (library.checked(), of_nothing(library));
    let index = checked.names().find(NameKind::Effect, name).ok();
    let effect =
        index.and_then(|index| checked.names().resolved_effect(checked.project(), index)).unwrap_or_default();
    equip(&mut scenario, library, &effect);
    scenario.steps.push(ScenarioStep::new(0.0, Action::apply(name, Some(SOURCE), TARGET, level)));
    scenario.duration = 0.0;
    // What is too much work in its very first instant is not worth more trials.
    let (mut playback, mut first) = trial(library, &scenario);
    if playback.play(&mut NoHost).is_err() {
        scenario.duration = 1.0;
        return scenario;
    }
    if set_caller_values(&mut scenario, library) {
        first = trial(library, &scenario).1;
    }
    let lasts = first.iter().find_map(|event| match event.kind {
        EventKind::Applied { effect, ends, .. } if library.name(effect) == name && event.cause.is_none() => {
            ends
        }
        _ => None,
    });
    let last_application = repeat_past_limit(&mut scenario, &effect, lasts.map(|ends| ends.seconds()));
    let period = effect.active_period().and_then(|period| period.every.as_number()).unwrap_or(0.0);
    let stay = lasts.map_or(ENDLESS_STAY.max(3.0 * period), |ends| ends.seconds()).min(1e6);
    interrupt(&mut scenario, &effect, stay);
    use_granted_abilities(&mut scenario, library, &effect, stay);
    fit_duration(&mut scenario, library, name, last_application, stay);
    make_room_to_heal(&mut scenario, library, &[TARGET]);
    scenario
}

/// Gives both actors the sets that the effect names, and the tags that it asks of each.
fn equip(scenario: &mut Scenario, library: &Library, effect: &Effect) {
    let names = library.checked().names();
    let (playback, _) = trial_until(library, scenario, 0.0);
    let mut used = usages_in("", &Asset::Effect(effect.clone()));
    for granted in effect.abilities.iter().flatten() {
        used.extend(Parts::of(library, NameKind::Ability, &granted.ability).usages);
    }
    let modifiers = || effect.modifiers.iter().flatten();
    let asked: [Vec<&Query>; 2] = [
        effect.source_requires.iter().chain(modifiers().map(|modifier| &modifier.source_requires)).collect(),
        effect
            .requires
            .iter()
            .chain(&effect.ongoing)
            .chain(modifiers().map(|modifier| &modifier.target_requires))
            .collect(),
    ];
    for (((_, actor), (_, id)), queries) in scenario.actors.iter_mut().zip(playback.actors()).zip(asked) {
        let lacking = used.iter().filter(|usage| {
            usage.kind == NameKind::Attribute && playback.world().base(id, usage.name.as_str()).is_err()
        });
        let sets = lacking
            .filter_map(|usage| names.find(usage.kind, &usage.name).ok())
            .map(|index| names.name(NameKind::Set, names.attribute(index).set));
        actor.sets.extend(sets.map(str::to_owned));
        actor
            .tags
            .extend(queries.iter().flat_map(|query| query.all.iter().chain(query.any.first())).cloned());
        for list in [&mut actor.sets, &mut actor.tags] {
            list.sort();
            list.dedup();
        }
    }
}

/// Sets the caller values that a trial finds missing, and says whether there were any.
fn set_caller_values(scenario: &mut Scenario, library: &Library) -> bool {
    let (_, events) = trial_until(library, scenario, ENDLESS_STAY);
    let Action::Apply { caller, .. } = &mut scenario.steps[0].action else { return false };
    for event in &events {
        if let EventKind::Warning(gasworks_runtime::Warning::MissingCaller { tag, .. }) = event.kind
            && !caller.iter().any(|(name, _)| name == library.name(tag))
        {
            caller.push((library.name(tag).to_owned(), CALLER_VALUE.into()));
        }
    }
    !caller.is_empty()
}

/// Gives the time of the last application.
fn repeat_past_limit(scenario: &mut Scenario, effect: &Effect, lasts: Option<f64>) -> f64 {
    let Some(stacking) = effect.stacking().filter(|_| !effect.is_instant()) else { return 0.0 };
    let limit = stacking.limit.as_ref().and_then(Formula::as_number).map_or(5, |limit| limit as u32);
    let times = limit.saturating_add(1).clamp(2, MOST_APPLICATIONS);
    // All of them come while the first still lasts, whatever the policy, so that the limit is reached.
    let room = lasts.map_or(1.0, |lasts| lasts / f64::from(times - 1));
    let every = [20.0, 10.0, 5.0, 2.0, 1.0]
        .into_iter()
        .map(|factor| factor * round_step(room) / 100.0 * 5.0)
        .find(|every| *every < room * 0.999);
    let every = if lasts.is_none() { 1.0 } else { (every.unwrap_or(room) * 1e6).round().max(1.0) / 1e6 };
    // Where each application restarts both the time and the rhythm, coming faster than the period would hide every tick.
    let restarts = stacking.period == StackPeriod::Reset
        && !matches!(stacking.duration, StackDuration::Keep | StackDuration::PerStack);
    let period = effect.active_period().and_then(|period| period.every.as_number());
    let every = period
        .filter(|period| restarts && lasts.is_none_or(|lasts| *period < lasts) && *period <= 1e6)
        .map_or(every, |period| every.max(period));
    (scenario.steps[0].every, scenario.steps[0].times) = (Some(every), Some(times));
    every * f64::from(times - 1)
}

/// Shows inhibition, if a tag can cause it.
fn interrupt(scenario: &mut Scenario, effect: &Effect, stay: f64) {
    let Some(ongoing) = effect.ongoing.as_ref().filter(|_| !effect.is_instant()) else { return };
    let actions = match (ongoing.none.first(), ongoing.all.first().or(ongoing.any.first())) {
        (Some(tag), _) => [Action::add_tag(TARGET, tag), Action::remove_tag(TARGET, tag)],
        (_, Some(tag)) => [Action::remove_tag(TARGET, tag), Action::add_tag(TARGET, tag)],
        _ => return,
    };
    scenario.steps.extend(
        [0.25, 0.55]
            .into_iter()
            .zip(actions)
            .map(|(share, action)| ScenarioStep::new((stay * share * 100.0).round() / 100.0, action)),
    );
}

/// Has the dummy try each ability that it is granted and that does not start by itself, spread over the stay.
fn use_granted_abilities(scenario: &mut Scenario, library: &Library, effect: &Effect, stay: f64) {
    let is_used_by_hand = |name: &&String| matches!(asset(library, NameKind::Ability, name), Some(Asset::Ability(ability)) if ability.triggers.is_empty());
    let granted = effect.abilities.iter().flatten().map(|granted| &granted.ability);
    let by_hand: Vec<_> = granted.filter(is_used_by_hand).collect();
    for (index, ability) in by_hand.iter().enumerate() {
        let at = stay * (index as f64 + 0.2) / by_hand.len() as f64;
        let action = Action::activate(TARGET, ability, Some(SOURCE));
        scenario.steps.push(ScenarioStep::new((at * 100.0).round() / 100.0, action));
    }
}

/// Leaves the effect to run out, or removes one that never would, and ends a little later.
fn fit_duration(scenario: &mut Scenario, library: &Library, name: &str, last_application: f64, stay: f64) {
    scenario.duration = last_application + stay * f64::from(MOST_APPLICATIONS + 1);
    let (playback, events) = trial(library, scenario);
    let target = playback.actors().last().map(|(_, actor)| actor);
    let is_left =
        target.is_some_and(|target| playback.world().stacks(target, name).is_ok_and(|stacks| stacks > 0));
    let removals = events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Removed { .. }))
        .map(|event| event.at.seconds());
    // What it sets off is followed for a while, but a chain that goes on for ever must not stretch the axis.
    let own = events.iter().rfind(
        |event| matches!(event.kind, EventKind::Removed { effect, .. } if library.name(effect) == name),
    );
    let horizon = own.map_or(0.0, |event| event.at.seconds()).max(last_application) + stay.max(30.0);
    let mut end = removals.filter(|at| *at <= horizon).fold(last_application, f64::max);
    if is_left {
        end = last_application + stay;
        if playback.world().now() == playback.duration() {
            scenario.steps.push(ScenarioStep::new(end, Action::remove(name, TARGET)));
        }
    }
    let end = scenario.steps.iter().map(|step| step.at).fold(end, f64::max);
    scenario.duration = a_little_after(end);
}
