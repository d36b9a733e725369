//! A scenario made to suit an asset, so that a designer sees it work with no set-up.
//!
//! Where the right set-up depends on a rule, such as how long an effect lasts, a trial run on the runtime finds out.

mod ability;
pub mod build;
mod clocks;
mod effect;
mod given;
mod occasions;
mod outfit;
mod parts;
mod player;
mod provokers;
mod staging;

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{ActorId, Event, EventKind, Interest, Library, NoHost};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, NameKind, Participant, Scenario, Side};
use gasworks_schemas::names::Names;

pub use ability::of_ability;
pub use effect::of_effect;
pub use parts::user_of;

use crate::describe::words::round_step;

pub const SOURCE: &str = "hero";
pub const TARGET: &str = "dummy";
pub const ITEM: &str = "gear";
pub const FILE: &str = "Quick look.scenario.ron";

/// What a caller value that nobody sets is taken to be.
pub const CALLER_VALUE: f64 = 10.0;
const TRIAL_WORK: u64 = 20_000;
/// How long an effect or ability that never ends by itself is shown, in seconds.
const ENDLESS_STAY: f64 = 6.0;

/// A sub-graph, a montage or a cue plays through its [user](user_of). If it has none, the description says so.
pub fn of_asset(library: &Library, file: &AssetFile, level: f64) -> Scenario {
    match file.kind() {
        AssetKind::Effect => of_effect(library, file.name(), level),
        AssetKind::Ability => of_ability(library, file.name(), level),
        AssetKind::Actor => build::of_template(library, file.name(), &build::Build::default()),
        AssetKind::Graph | AssetKind::Montage | AssetKind::Cue => {
            let user = user_of(library, file);
            let mut scenario =
                user.map_or_else(|| of_nothing(library), |user| of_asset(library, user, level));
            scenario.description = match (user, file.kind()) {
                (Some(user), _) => format!("{} plays through {}.", file.name(), user.name()),
                (None, AssetKind::Cue) => format!("No ability or effect uses {} yet.", file.name()),
                (None, _) => format!("No ability uses {} yet.", file.name()),
            };
            scenario
        }
        _ => of_nothing(library),
    }
}

/// Whether making its look goes through every effect or ability of the project.
pub fn searches_the_project(library: &Library, file: &AssetFile) -> bool {
    let (names, project) = (library.checked().names(), library.checked().project());
    match file.kind() {
        AssetKind::Effect if clocks::has_rates(library) => true,
        AssetKind::Effect => (names.find(NameKind::Effect, file.name()).ok())
            .and_then(|index| names.resolved_effect(project, index)?.reactions)
            .is_some_and(|reactions| !reactions.is_empty()),
        kind => matches!(kind, AssetKind::Graph | AssetKind::Montage | AssetKind::Cue),
    }
}

/// Just the two actors, as enemies, with nothing happening.
pub fn of_nothing(library: &Library) -> Scenario {
    let names = library.checked().names();
    let actors = [(SOURCE, "Hero"), (TARGET, "Dummy")]
        .into_iter()
        .map(|(name, template)| (name.to_owned(), cast(names, template)))
        .collect();
    let mut scenario = Scenario { actors, ..Scenario::default() };
    if let Some(team) = staging::team(library) {
        staging::choose_side(&mut scenario, library, team, Side::Enemies);
    }
    scenario
}

/// The template of that name, or else the dummy, or else an actor with every set.
fn cast(names: &Names, template: &str) -> Participant {
    let mut actor = Participant::default();
    let found = [template, "Dummy"].into_iter().find_map(|name| names.find(NameKind::Actor, name).ok());
    actor.template = found.map(|index| names.name(NameKind::Actor, index).to_owned());
    if actor.template.is_none() {
        actor.sets = names.written_names(NameKind::Set).map(str::to_owned).collect();
    }
    actor
}

fn trial(library: &Library, scenario: &Scenario) -> (Playback, Vec<Event>) {
    let file = AssetFile::bare(FILE, Asset::Scenario(scenario.clone()));
    // All but a debugger's events, which would be most of them.
    let changes =
        Interest::ACTORS | Interest::ATTRIBUTES | Interest::EXECUTIONS | Interest::TAGS | Interest::EFFECTS;
    let interest = changes | Interest::CUES | Interest::GAMEPLAY | Interest::WARNINGS | Interest::ABILITIES;
    let mut playback =
        Playback::of_file(library, &file, Options::default().listen(interest).most_work(TRIAL_WORK));
    let _a_part_will_do = playback.play(&mut NoHost);
    let events = playback.drain_events().collect();
    (playback, events)
}

fn trial_until(library: &Library, scenario: &Scenario, seconds: f64) -> (Playback, Vec<Event>) {
    let mut scenario = scenario.clone();
    scenario.duration = seconds;
    scenario.steps.retain(|step| step.at <= seconds);
    trial(library, &scenario)
}

pub(super) fn actor_id(playback: &Playback, name: &str) -> Option<ActorId> {
    playback.actors().find(|(other, _)| *other == name).map(|(_, actor)| actor)
}

fn participant<'a>(scenario: &'a mut Scenario, name: &str) -> Option<&'a mut Participant> {
    scenario.actors.iter_mut().find(|(other, _)| other == name).map(|(_, actor)| actor)
}

fn set_value(scenario: &mut Scenario, actor: &str, attribute: &str, value: f64) {
    if let Some(actor) = participant(scenario, actor).filter(|_| value.is_finite()) {
        actor.values.retain(|(name, _)| name != attribute);
        actor.values.push((attribute.to_owned(), value));
    }
}

/// A round duration that leaves some room after the last thing to see.
fn a_little_after(end: f64) -> f64 {
    let unit = round_step(end.max(1.0) / 12.0);
    if end == 0.0 { 2.0 } else { (((end / unit + 1e-9).floor() + 1.0) * unit * 1e6).round() / 1e6 }
}

/// A heal shows nothing on a full bar, so these actors start lower where the first change only raised a full value.
/// On the caster, an effect that `is_unrelated` does not count, such as the healing of one of its passives.
fn make_room_to_heal(
    scenario: &mut Scenario,
    library: &Library,
    actors: &[&str],
    is_unrelated: impl Fn(&str) -> bool,
) {
    let (playback, events) = trial(library, scenario);
    let world = playback.world();
    for (name, target) in playback.actors().filter(|(name, _)| actors.contains(name)) {
        // What an actor starts with, such as regeneration, is not what is being looked at.
        let starting: Vec<_> = events
            .iter()
            .filter_map(|event| match event.kind {
                EventKind::Applied { effect, .. } if is_part_of_spawning(&events, event) => Some(effect),
                _ => None,
            })
            .collect();
        for attribute in world.attributes(target).into_iter().flatten() {
            let first = events.iter().find_map(|event| match event.kind {
                EventKind::Executed { attribute: changed, effect, magnitude, amount, .. }
                    if changed == attribute
                        && event.actor == target
                        && (name == TARGET
                            || !(starting.contains(&effect) || is_unrelated(library.name(effect)))) =>
                {
                    Some((magnitude, amount))
                }
                _ => None,
            });
            if let (Some((magnitude, 0.0)), Ok((min, Some(max)))) = (first, world.bounds(target, attribute))
                && magnitude > 0.0
            {
                let min = min.unwrap_or(0.0);
                set_value(scenario, name, library.name(attribute), min + (max - min) / 4.0);
            }
        }
    }
}

fn is_part_of_spawning(events: &[Event], event: &Event) -> bool {
    let cause = event.cause.and_then(|cause| events.binary_search_by_key(&cause, |event| event.id).ok());
    cause.is_some_and(|cause| events[cause].kind == EventKind::Spawned)
}
