//! Takes turns for what counts them, and gives what changes a rate something to slow or to hasten.

use gasworks_runtime::{AbilityId, ActorId, ClockId, EffectId, Event, EventKind, Library};
use gasworks_schemas::assets::{
    Action, ClockOf, Effect, HeldAbility, Lifetime, NameKind, Scenario, ScenarioStep,
};
use gasworks_schemas::names::same_name;

use super::parts::Parts;
use super::{SOURCE, TARGET, actor_id, effect, participant, trial_until};

/// The seconds from one turn to the next. At 1, the time axis also counts the turns.
pub const BEAT: f64 = 1.0;
/// How many seconds a trial looks ahead.
const HORIZON: f64 = 30.0;
/// One turn can lead to an effect on another actor or clock, and so on.
const MAX_ROUNDS: usize = 4;
/// How many of the project's assets are weighed, and how many are tried, to show a rate.
const MAX_WEIGHED: usize = 32;
const MAX_TRIED: usize = 4;

fn resolved(library: &Library, name: &str) -> Option<Effect> {
    let (names, project) = (library.checked().names(), library.checked().project());
    names.resolved_effect(project, names.find(NameKind::Effect, name).ok()?)
}

/// From `first` on, advances each count on which `subject`, an effect or an ability, or one of its parts has a timer.
pub fn take_turns(scenario: &mut Scenario, library: &Library, subject: &str, parts: &Parts<'_>, first: f64) {
    let is_ours = |name: &str| same_name(name, subject) || parts.uses(NameKind::Effect, name);
    let count_of = |event: &Event| -> Option<(ActorId, ClockId)> {
        match event.kind {
            EventKind::Applied { effect, source, .. }
                if library.is_stepped(library.effect_clock(effect)) && is_ours(library.name(effect)) =>
            {
                let is_sources = resolved(library, library.name(effect))?.clock_of == Some(ClockOf::Source);
                Some((if is_sources { source } else { event.actor }, library.effect_clock(effect)))
            }
            EventKind::CooldownChanged { ability, .. } if same_name(library.name(ability), subject) => {
                Some((event.actor, library.cooldown_clock(ability))).filter(|own| library.is_stepped(own.1))
            }
            _ => None,
        }
    };
    let mut effects =
        parts.usages.iter().filter(|usage| usage.kind == NameKind::Effect).map(|usage| &*usage.name);
    let counts_turns =
        |name: &str| library.id(name).is_ok_and(|id| library.is_stepped(library.effect_clock(id)));
    let has_turn_cooldown =
        library.id(subject).is_ok_and(|id| library.is_stepped(library.cooldown_clock(id)));
    if !(has_turn_cooldown || counts_turns(subject) || effects.any(counts_turns)) {
        return;
    }
    for _ in 0..MAX_ROUNDS {
        let (playback, events) = trial_until(library, scenario, first + HORIZON);
        let before = scenario.steps.len();
        for (actor, clock) in events.iter().filter_map(count_of) {
            let mut names = scenario.actors.iter().map(|(name, _)| name);
            let Some(actor) = names.find(|name| actor_id(&playback, name) == Some(actor)) else { continue };
            let clock = (clock != ClockId::TURN).then(|| library.name(clock).to_owned());
            let action = Action::Advance { actor: actor.clone(), clock, by: 1.0.into() };
            if scenario.steps.iter().all(|step| step.action != action) {
                scenario.steps.push(ScenarioStep { every: Some(BEAT), ..ScenarioStep::new(first, action) });
            }
        }
        if scenario.steps.len() == before {
            return;
        }
    }
}

/// For how many seconds an effect that the dummy holds at the start will last, if it counts turns and runs out.
pub fn lasts_in_turns(scenario: &Scenario, library: &Library, name: &str) -> Option<f64> {
    let effect = library.id(name).ok().filter(|id| library.is_stepped(library.effect_clock(*id)))?;
    let (playback, _) = trial_until(library, scenario, 0.0);
    let mut held = playback.world().effects(actor_id(&playback, TARGET)?).ok()?;
    let left = held.find(|active| active.spec().effect() == effect)?.remaining()?;
    Some(left.seconds().ceil() * BEAT)
}

pub fn has_rates(library: &Library) -> bool {
    library.ids::<ClockId>().any(|clock| clock != ClockId::WORLD && !library.is_stepped(clock))
}

/// If the look changes one of the dummy's rates, gives the dummy an effect or a cooldown of the project on that clock.
pub fn show_rate(scenario: &mut Scenario, library: &Library, subject: &str, stay: f64) {
    if !has_rates(library) {
        return;
    }
    let changed = |scenario: &Scenario| {
        let (playback, events) = trial_until(library, scenario, HORIZON);
        let is_step = |event: &Event| matches!(event.kind, EventKind::Applied { effect, .. } if library.name(effect) == subject);
        let dummy = actor_id(&playback, TARGET);
        let later = events.into_iter().skip_while(|event| !is_step(event));
        later.filter(|event| Some(event.actor) == dummy).map(|event| event.kind).collect::<Vec<_>>()
    };
    let rates = |kinds: &[EventKind]| -> Vec<ClockId> {
        let clock = |kind: &EventKind| match kind {
            EventKind::RateChanged { clock, .. } => Some(*clock),
            _ => None,
        };
        kinds.iter().filter_map(clock).collect()
    };
    let clocks = rates(&changed(scenario));
    let (by_effect, by_cooldown) =
        (with_effects(scenario, library, subject, &clocks, stay), with_cooldowns(scenario, library, &clocks));
    let found = by_effect.chain(by_cooldown).find(|(name, attempt)| {
        let kinds = changed(attempt);
        let runs = |kind: &EventKind| match *kind {
            EventKind::Applied { effect, .. } => library.name(effect) == *name,
            EventKind::CooldownChanged { ability, .. } => library.name(ability) == *name,
            _ => false,
        };
        // One that changes a rate itself would muddle the picture.
        kinds.iter().any(runs) && rates(&kinds) == clocks
    });
    if let Some((name, attempt)) = found {
        *scenario = attempt;
        let note = format!("{name} is there to show the change of rate. {}", scenario.description);
        scenario.description = note.trim_end().to_owned();
    }
}

/// Those that tick come first, and then those that last about twice as long as the change.
fn with_effects<'a>(
    scenario: &Scenario,
    library: &'a Library,
    subject: &str,
    clocks: &[ClockId],
    stay: f64,
) -> impl Iterator<Item = (&'a str, Scenario)> + use<'a> {
    let on_clock = library.ids::<EffectId>().filter(|id| clocks.contains(&library.effect_clock(*id)));
    let weighed = on_clock.map(|id| library.name(id)).filter(|name| *name != subject).take(MAX_WEIGHED);
    let mut found: Vec<_> = weighed
        .filter_map(|name| {
            let effect = resolved(library, name).filter(|own| own.clock_of != Some(ClockOf::Source))?;
            let seconds = effect.duration.as_ref().and_then(Lifetime::length)?.as_number()?;
            Some((effect.active_period().is_none(), (seconds - 2.0 * stay).abs(), name, effect))
        })
        .collect();
    found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let scenario = scenario.clone();
    found.into_iter().take(MAX_TRIED).map(move |(_, _, name, shown)| {
        let mut attempt = scenario.clone();
        effect::equip(&mut attempt, library, &shown);
        attempt.steps.push(ScenarioStep::new(0.0, Action::apply(name, Some(SOURCE), TARGET, 1.0)));
        (name, attempt)
    })
}

fn with_cooldowns<'a>(
    scenario: &Scenario,
    library: &'a Library,
    clocks: &[ClockId],
) -> impl Iterator<Item = (&'a str, Scenario)> + use<'a> {
    let has_cooldown =
        |name: &&str| super::parts::ability(library, name).is_some_and(|own| own.cooldown.is_some());
    let on_clock = library.ids::<AbilityId>().filter(|id| clocks.contains(&library.cooldown_clock(*id)));
    let found: Vec<&str> = on_clock.map(|id| library.name(id)).filter(has_cooldown).take(MAX_TRIED).collect();
    let scenario = scenario.clone();
    found.into_iter().map(move |name| {
        let mut attempt = scenario.clone();
        if let Some(dummy) = participant(&mut attempt, TARGET) {
            dummy.abilities.push(HeldAbility::new(name));
        }
        attempt.steps.push(ScenarioStep::new(0.0, Action::activate(TARGET, name, Some(SOURCE))));
        (name, attempt)
    })
}
