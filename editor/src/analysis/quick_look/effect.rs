//! An effect's quick look: applied until it stacks no more, interrupted if it can be, and left to run out.

use gasworks_runtime::{EventKind, Library, Micros, NoHost};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    Action, ActorSet, Asset, Effect, NameKind, Party, Query, Scenario, ScenarioStep, StackDuration,
    StackPeriod, Step, Way,
};
use gasworks_schemas::graph::Field;
use gasworks_schemas::references::{Bearing, usages_in};

use super::occasions::Holder;
use super::parts::{Parts, ability};
use super::{
    CALLER_VALUE, ENDLESS_STAY, SOURCE, TARGET, a_little_after, actor_id, make_room_to_heal, of_nothing,
    participant, trial, trial_until,
};
use super::{clocks, given, staging};
use crate::describe::words::{listed, round_step};

const MAX_APPLICATIONS: u32 = 21;
/// For how many of its durations an effect is shown if its clock stands still.
const STALLED_STAYS: f64 = 5.0;
/// How far the dummy stands from the hero.
const APART: f64 = 5.0;
/// Each with its place, in radii from the middle.
const BYSTANDERS: [(&str, (f64, f64)); 3] =
    [("dummy2", (0.3, 0.4)), ("dummy3", (0.5, -0.5)), ("dummy4", (1.3, 0.0))];

pub fn of_effect(library: &Library, name: &str, level: f64) -> Scenario {
    let (checked, mut scenario) = (library.checked(), of_nothing(library));
    let index = checked.names().find(NameKind::Effect, name).ok();
    let effect =
        index.and_then(|index| checked.names().resolved_effect(checked.project(), index)).unwrap_or_default();
    equip(&mut scenario, library, &effect);
    scenario.steps.push(ScenarioStep::new(0.0, Action::apply(name, Some(SOURCE), TARGET, level)));
    let resolved = Asset::Effect(effect.clone());
    let parts = Parts::starting_at(library, Some(&resolved));
    staging::suit_side(&mut scenario, library, &parts);
    staging::grant_activated(&mut scenario, library, &parts);
    aim(&mut scenario, &parts);
    scenario.duration = 0.0;
    // What is too much work in its very first instant is not worth more trials.
    let (mut playback, mut first) = trial(library, &scenario);
    if playback.play(&mut NoHost).is_err() {
        scenario.duration = 1.0;
        return scenario;
    }
    let (stand_ins, giver) = set_caller_values(&mut scenario, library, name, level);
    if !stand_ins.is_empty() || giver.is_some() {
        first = trial(library, &scenario).1;
    }
    let lasts = first.iter().find_map(|event| match event.kind {
        EventKind::Applied { effect, ends, .. } if library.name(effect) == name && event.cause.is_none() => {
            ends
        }
        _ => None,
    });
    let lasts = lasts.filter(|ends| *ends != Micros::NEVER).map(Micros::seconds);
    let lasts = lasts.or_else(|| clocks::lasts_in_turns(&scenario, library, name));
    clocks::take_turns(&mut scenario, library, name, &parts, clocks::BEAT);
    let last_application = repeat_past_limit(&mut scenario, &effect, lasts);
    let period = effect.active_period().and_then(|period| period.every.as_number()).unwrap_or(0.0);
    let stay = lasts.unwrap_or(ENDLESS_STAY.max(3.0 * period)).min(1e6);
    interrupt(&mut scenario, &effect, stay);
    use_granted_abilities(&mut scenario, library, &effect, stay);
    let last_application = last_application.max(add_stronger_rival(&mut scenario, &effect, level, stay));
    let holder = Holder { library, name, effect: &effect, stay };
    holder.provoke(&mut scenario);
    if !stand_ins.is_empty() {
        let note = format!(
            "This look uses a stand-in of {CALLER_VALUE} for {}. In play, whoever applies {name} must set the caller value.",
            listed(&stand_ins, "and")
        );
        scenario.description = format!("{note} {}", scenario.description).trim_end().to_owned();
    }
    if let Some(giver) = giver {
        scenario.description =
            format!("This look uses the values that {giver} gives. {}", scenario.description)
                .trim_end()
                .to_owned();
    }
    let dummies = add_bystanders(&mut scenario, &parts);
    if parts.effects().any(|effect| effect.motion().is_some()) {
        staging::add_wall(&mut scenario, library, stay);
    }
    take_stack_and_source(&mut scenario, &effect, stay);
    // What was added since may have put timers on other counts.
    clocks::take_turns(&mut scenario, library, name, &parts, clocks::BEAT);
    clocks::show_rate(&mut scenario, library, name, stay);
    fit_duration(&mut scenario, library, name, last_application, stay);
    let mut wounded = scenario.clone();
    make_room_to_heal(&mut wounded, library, &dummies, |_| false);
    // A reaction to overhealing needs the full bar.
    let spoils = effect.reactions.is_some() && !holder.reacts_in(&wounded) && holder.reacts_in(&scenario);
    if spoils { scenario } else { wounded }
}

/// Has a copy of a higher level overlap the first, if the effect is exclusive. Gives the time of that, or 0.
fn add_stronger_rival(scenario: &mut Scenario, effect: &Effect, first_level: f64, stay: f64) -> f64 {
    if effect.is_instant() || effect.exclusive.iter().flatten().next().is_none() {
        return 0.0;
    }
    let (at, mut rival) = ((stay * 0.4 * 1e6).round() / 1e6, scenario.steps[0].action.clone());
    if let Action::Apply { level, source, .. } = &mut rival {
        *level = (first_level * 2.0).max(first_level + 1.0).min(f64::MAX).into();
        // From the same source, it would only join the stack.
        if effect.stacking().is_some() {
            *source = Some(TARGET.to_owned());
        }
    }
    scenario.steps.push(ScenarioStep::new(at, rival));
    at
}

/// A motion is aimed to the dummy's side. Otherwise the aim is where the dummy stands, if anything reads it.
fn aim(scenario: &mut Scenario, parts: &Parts<'_>) {
    let is_aim = |(_, field): &(_, Field<'_>)| {
        matches!(field, Field::Party(Party::Aim) | Field::OptionalParty(Some(Party::Aim)))
    };
    let motion = parts.effects().filter_map(Effect::motion).find(|motion| motion.way == Way::ToAim);
    let aside = match motion {
        Some(motion) => motion.distance.as_number().unwrap_or(APART).clamp(1.0, 20.0),
        None if parts.steps().any(|step| step.clone().fields().iter().any(is_aim)) => 0.0,
        None => return,
    };
    if let Action::Apply { point, .. } = &mut scenario.steps[0].action {
        *point = Some((APART, aside));
    }
}

fn last_time(step: &ScenarioStep) -> f64 {
    step.at + step.every.unwrap_or(0.0) * f64::from(step.times.unwrap_or(1).saturating_sub(1))
}

/// After all else, takes a stack and despawns the source, if the effect answers to those.
fn take_stack_and_source(scenario: &mut Scenario, effect: &Effect, stay: f64) {
    let has_steps = |list: &Option<Vec<Step>>| list.as_ref().is_some_and(|steps| !steps.is_empty());
    let Action::Apply { effect: name, .. } = &scenario.steps[0].action else { return };
    let one_stack =
        Action::Remove { effect: name.clone(), target: TARGET.to_owned(), stacks: Some(1.0.into()) };
    let actions = [
        (effect.stacking().is_some() && has_steps(&effect.on_stacks_lost)).then_some(one_stack),
        // That would keep its time from running out.
        (effect.ends_with_source == Some(true) && !has_steps(&effect.on_expired))
            .then(|| Action::Despawn { actor: SOURCE.to_owned() }),
    ];
    let last = scenario.steps.iter().map(last_time).fold(0.0, f64::max);
    let room = if last < stay { stay - last } else { stay / 10.0 };
    for (share, action) in [0.3, 0.6].into_iter().zip(actions).filter(|_| !effect.is_instant()) {
        let at = ((last + room * share) * 1e6).round() / 1e6;
        scenario.steps.extend(action.map(|action| ScenarioStep::new(at, action)));
    }
}

/// For a `Nearby` step, two more dummies within its reach and one beyond. Gives the names of all the dummies.
fn add_bystanders(scenario: &mut Scenario, parts: &Parts<'_>) -> Vec<&'static str> {
    let reach = match staging::splash(parts) {
        Some(splash) => {
            Some((if splash.is_around_hero { 0.0 } else { APART }, splash.radius.unwrap_or(APART)))
        }
        None => (parts.steps().any(|step| matches!(step, Step::Each { of: ActorSet::Everyone, .. })))
            .then_some((APART, APART)),
    };
    let (Some((middle, radius)), Some(dummy)) = (reach, participant(scenario, TARGET)) else {
        return vec![TARGET];
    };
    dummy.position = Some((APART, 0.0));
    let dummy = dummy.clone();
    let radius = radius.clamp(0.0, 1e6);
    for (name, (x, y)) in BYSTANDERS {
        let mut other = dummy.clone();
        other.position = Some(staging::rounded((middle + x * radius, y * radius)));
        scenario.actors.push((name.to_owned(), other));
    }
    std::iter::once(TARGET).chain(BYSTANDERS.map(|(name, _)| name)).collect()
}

/// Gives both actors the sets that the effect names, and the tags that it asks of each.
pub(super) fn equip(scenario: &mut Scenario, library: &Library, effect: &Effect) {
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

/// Sets the caller values that a node gives, and stand-ins for those still missing. Gives the latter, and the node's ability.
fn set_caller_values<'a>(
    scenario: &mut Scenario,
    library: &'a Library,
    effect: &str,
    level: f64,
) -> (Vec<String>, Option<&'a str>) {
    let (playback, events) = trial_until(library, scenario, ENDLESS_STAY);
    let Action::Apply { caller, .. } = &mut scenario.steps[0].action else { return (Vec::new(), None) };
    let parts = Parts::of(library, NameKind::Effect, effect);
    let reads =
        parts.usages.iter().any(|usage| matches!(usage.bearing, Bearing::NeedsValue | Bearing::ReadsValue));
    let giver = reads.then(|| given::by_a_node(library, &playback, effect, level)).flatten();
    let given = giver.iter().flat_map(|(_, values)| values.iter());
    caller.extend(given.map(|(tag, value)| (tag.clone(), (*value).into())));
    let mut stand_ins = Vec::new();
    for event in &events {
        if let EventKind::Warning(gasworks_runtime::Warning::MissingCaller { tag, .. }) = event.kind
            && !caller.iter().any(|(name, _)| name == library.name(tag))
        {
            caller.push((library.name(tag).to_owned(), CALLER_VALUE.into()));
            stand_ins.push(library.name(tag).to_owned());
        }
    }
    (stand_ins, giver.map(|(ability, _)| ability))
}

/// Gives the time of the last application.
fn repeat_past_limit(scenario: &mut Scenario, effect: &Effect, lasts: Option<f64>) -> f64 {
    let Some(stacking) = effect.stacking().filter(|_| !effect.is_instant()) else { return 0.0 };
    let limit = stacking.limit.as_ref().and_then(Formula::as_number).map_or(5, |limit| limit as u32);
    let times = limit.saturating_add(1).clamp(2, MAX_APPLICATIONS);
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
    let is_used_by_hand =
        |name: &&String| ability(library, name).is_some_and(|ability| ability.triggers.is_empty());
    let granted = effect.abilities.iter().flatten().map(|granted| &granted.ability);
    let by_hand: Vec<_> = granted.filter(is_used_by_hand).collect();
    for (index, ability) in by_hand.iter().enumerate() {
        let at = stay * (index as f64 + 0.2) / by_hand.len() as f64;
        let action = Action::activate(TARGET, ability, Some(SOURCE));
        scenario.steps.push(ScenarioStep::new((at * 100.0).round() / 100.0, action));
    }
}

/// Leaves the effect to run out, or removes one that is not meant to, and ends a little later.
fn fit_duration(scenario: &mut Scenario, library: &Library, name: &str, last_application: f64, stay: f64) {
    scenario.duration = last_application + stay * f64::from(MAX_APPLICATIONS + 1);
    let (playback, events) = trial(library, scenario);
    let target = actor_id(&playback, TARGET);
    let is_left =
        target.is_some_and(|target| playback.world().stacks(target, name).is_ok_and(|stacks| stacks > 0));
    let removals = events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Removed { .. } | EventKind::ProjectileEnded { .. }))
        .map(|event| event.at.seconds());
    // What it sets off is followed for a while, but a chain that goes on for ever must not stretch the axis.
    let own = events.iter().rfind(
        |event| matches!(event.kind, EventKind::Removed { effect, .. } if library.name(effect) == name),
    );
    let horizon = own.map_or(0.0, |event| event.at.seconds()).max(last_application) + stay.max(30.0);
    let mut end = removals.filter(|at| *at <= horizon).fold(last_application, f64::max);
    let world = playback.world();
    let stopped_clock = target.and_then(|target| {
        let mut held = world.effects(target).ok()?;
        let timed = held.find(|it| library.name(it.spec().effect()) == name && it.remaining().is_some())?;
        Some(timed.clock()).filter(|clock| {
            !library.is_stepped(*clock) && world.rate(target, *clock).is_ok_and(|rate| rate == 0.0)
        })
    });
    if let Some(clock) = stopped_clock {
        // To remove it on time would pass it off as an effect that works.
        end = last_application + stay * STALLED_STAYS;
        let note = format!("{name} never ends here: its clock {} stands still.", library.name(clock));
        scenario.description = format!("{note} {}", scenario.description).trim_end().to_owned();
    } else if is_left {
        end = last_application + stay;
        if playback.world().now() == playback.duration() {
            scenario.steps.push(ScenarioStep::new(end, Action::remove(name, TARGET)));
        }
    }
    let end = scenario
        .steps
        .iter()
        .map(last_time)
        .fold(end.max(staging::end_of_spawns(&events).min(horizon)), f64::max);
    scenario.duration = a_little_after(end);
}
