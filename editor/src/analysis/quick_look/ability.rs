//! An ability's quick look: a caster who can use it, a player who does, and dummies within its reach.

use gasworks_runtime::Area;
use gasworks_runtime::scenario::{Playback, Point};
use gasworks_runtime::{AbilityId, Event, EventKind, Library, Shape};
use gasworks_schemas::assets::{Ability, Asset, Effect, NameKind, Node, Scenario, Step};

use super::parts::{self, Parts};
use super::{
    ENDLESS_STAY, ITEM, SOURCE, TARGET, a_little_after, actor_id, clocks, make_room_to_heal, of_nothing,
    outfit, participant, player, staging, trial_until,
};

/// How far the dummy stands from the caster, unless the ability reaches less far.
const DISTANCE: f64 = 5.0;
/// How long after the last step a trial looks for the end of what the ability set off, in seconds.
const HORIZON: f64 = 300.0;

/// The ability that is looked at.
pub struct Subject<'a> {
    pub library: &'a Library,
    pub id: AbilityId,
    pub name: &'a str,
    pub ability: &'a Ability,
    pub parts: Parts<'a>,
}

pub fn of_ability(library: &Library, name: &str, level: f64) -> Scenario {
    let resolved = parts::ability(library, name).map(|ability| Asset::Ability(ability.into_owned()));
    let (mut scenario, parts) = (of_nothing(library), Parts::starting_at(library, resolved.as_ref()));
    let (Ok(id), Some(Asset::Ability(ability))) = (library.id(name), parts.assets.first().copied()) else {
        return scenario;
    };
    let subject = Subject { library, id, name, ability, parts };
    outfit::prepare(&mut scenario, &subject, level);
    let set_up = scenario.steps.clone();
    player::play(&mut scenario, &subject);
    if place_dummies(&mut scenario, &subject) {
        scenario.steps = set_up;
        player::play(&mut scenario, &subject);
    }
    if subject.parts.effects().any(|effect| effect.motion().is_some()) {
        let until = last_step(&scenario) + ENDLESS_STAY;
        staging::add_wall(&mut scenario, library, until);
    }
    let first_turn = last_step(&scenario).floor() + clocks::BEAT;
    clocks::take_turns(&mut scenario, library, name, &subject.parts, first_turn);
    let (playback, events) = trial_until(library, &scenario, last_step(&scenario) + HORIZON);
    fit_duration(&mut scenario, &subject, &playback, &events);
    // Most abilities heal nothing that is full, and are spared a trial.
    if events.iter().any(
        |event| matches!(event.kind, EventKind::Executed { magnitude, amount: 0.0, .. } if magnitude > 0.0),
    ) {
        let names = library.checked().names();
        make_room_to_heal(&mut scenario, library, &[SOURCE, TARGET, ITEM], |effect| {
            names.find(NameKind::Effect, effect).is_ok() && !subject.parts.uses(NameKind::Effect, effect)
        });
    }
    scenario
}

fn last_step(scenario: &Scenario) -> f64 {
    scenario.steps.iter().map(|step| step.at).fold(0.0, f64::max)
}

/// Brings the dummy within reach, and adds two more for an area. Says whether anything changed.
fn place_dummies(scenario: &mut Scenario, subject: &Subject<'_>) -> bool {
    let targets = subject.parts.nodes().any(|node| matches!(node, Node::WaitTargetData { .. }));
    let area = targets.then(|| trial_until(subject.library, scenario, last_step(scenario) + ENDLESS_STAY).0);
    let area = area.and_then(|playback| playback.stage().latest_area());
    let flights = subject.parts.nodes().filter_map(|node| match node {
        Node::LaunchProjectile { speed, lifetime, .. } => Some(speed.as_number()? * lifetime.as_number()?),
        _ => None,
    });
    // It has been brought within the ability's own range already.
    let within_range =
        participant(scenario, TARGET).and_then(|dummy| dummy.position).map_or(DISTANCE, |(x, _)| x);
    let farthest = flights.filter(|reach| *reach > 0.0).map(|reach| reach * 0.8).fold(within_range, f64::min);
    let places = match area {
        Some((_, area)) => places_in(&area, farthest),
        None => places_for_steps_and_fans(&subject.parts, farthest),
    };
    let Some(dummy) = participant(scenario, TARGET).filter(|_| places != [(DISTANCE, 0.0)]) else {
        return false;
    };
    let mut places = places.into_iter().map(|place| Some(staging::rounded(place)));
    dummy.position = places.next().flatten();
    let dummy = dummy.clone();
    for (number, place) in (2..).zip(places) {
        let mut other = dummy.clone();
        other.position = place;
        scenario.actors.push((format!("{TARGET}{number}"), other));
    }
    true
}

fn fan(distance: f64, degrees: f64) -> Vec<Point> {
    let (sin, cos) = degrees.to_radians().sin_cos();
    vec![(distance, 0.0), (distance * cos, distance * sin), (distance * cos, -distance * sin)]
}

fn abreast(distance: f64, radius: f64) -> Vec<Point> {
    let aside = (radius * 0.7).clamp(0.0, 2.0);
    vec![(distance, 0.0), (distance, aside), (distance, -aside)]
}

/// Places for a `Nearby` step, a fan of projectiles or an `Each` step, with the one to aim at first.
fn places_for_steps_and_fans(parts: &Parts<'_>, farthest: f64) -> Vec<Point> {
    if let Some(splash) = staging::splash(parts) {
        let radius = splash.radius.filter(|radius| *radius > 0.0).unwrap_or(DISTANCE);
        // A dash carries its circle along, and reaches one who stands in its way.
        let is_dash = |effect: &Effect| effect.motion().is_some() && effect.active_period().is_some();
        return if splash.is_around_hero && parts.effects().any(is_dash) {
            vec![(farthest.min(DISTANCE / 2.0), 0.0)]
        } else if splash.is_around_hero {
            fan(farthest.min(radius * 0.75), 60.0)
        } else {
            abreast(farthest, radius)
        };
    }
    let spread = parts.nodes().find_map(|node| match node {
        Node::LaunchProjectile { count, spread, .. } => {
            let (count, spread) = (count.as_number()?, spread.as_number()?);
            (count >= 2.0 && spread > 0.0)
                .then(|| if spread >= 360.0 { 360.0 / count.floor() } else { spread / 2.0 })
        }
        _ => None,
    });
    match spread {
        Some(degrees) => fan(farthest, degrees),
        None if parts.steps().any(|step| matches!(step, Step::Each { .. })) => abreast(farthest, DISTANCE),
        None => vec![(farthest, 0.0)],
    }
}

/// Places inside an area, with the one to aim at first.
fn places_in(area: &Area, farthest: f64) -> Vec<Point> {
    let within = |reach: f64, share: f64| if reach > 0.0 { farthest.min(reach * share) } else { farthest };
    match area.shape {
        Shape::Radius => fan(within(area.radius, 0.75), 60.0),
        Shape::Cone => fan(within(area.range, 0.85), (area.angle * 0.4).clamp(0.0, 60.0)),
        Shape::Line => [1.0, 1.5, 2.0].map(|factor| (within(area.range, 0.45) * factor, 0.0)).into(),
        Shape::Point => abreast(within(area.range, 0.8), area.radius),
        _ => vec![(within(area.range, 0.8), 0.0)],
    }
}

/// Ends a little after the ability and its effects do. A long cooldown in seconds is cut off, so as not to squeeze the rest.
fn fit_duration(scenario: &mut Scenario, subject: &Subject<'_>, playback: &Playback, events: &[Event]) {
    let (library, last) = (subject.library, last_step(scenario));

    let (mut end, mut recharged) = (last.max(staging::end_of_spawns(events)), 0.0);
    for event in events {
        let at = event.at.seconds();
        match event.kind {
            EventKind::Ended { ability, .. } if ability == subject.id => end = end.max(at),
            EventKind::CooldownChanged { ability, .. } if ability == subject.id => recharged = at,
            EventKind::Removed { effect, .. }
                if subject.parts.uses(NameKind::Effect, library.name(effect)) =>
            {
                end = end.max(at);
            }
            EventKind::MontageEnded { montage, .. }
                if subject.parts.uses(NameKind::Montage, library.name(montage)) =>
            {
                end = end.max(at);
            }
            EventKind::ProjectileEnded { .. } => end = end.max(at),
            _ => {}
        }
    }
    let world = playback.world();
    let goes_on =
        actor_id(playback, SOURCE).is_some_and(|caster| world.is_active(caster, subject.id) == Ok(true));
    if goes_on || playback.world().now() < playback.duration() && end > last + HORIZON / 10.0 {
        end = last + ENDLESS_STAY;
    }
    if library.is_stepped(library.cooldown_clock(subject.id)) {
        end = end.max(recharged);
    }
    scenario.duration = a_little_after(end.max(recharged.min((2.0 * end).max(10.0))));
}
