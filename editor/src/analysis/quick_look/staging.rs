//! Sets the stage of a quick look: who is on whose side, where a wall stands, and how long spawns take.

use gasworks_runtime::scenario::Point;
use gasworks_runtime::{Event, EventKind, Library, Micros};
use gasworks_schemas::assets::{HeldAbility, NameKind, Node, Party, Scenario, Side, Step, Whom};
use gasworks_schemas::graph::Field;

use super::parts::Parts;
use super::{ENDLESS_STAY, SOURCE, TARGET, actor_id, participant, set_value, trial_until};

/// How far along its way a motion meets the wall.
const WALL_AT: f64 = 0.75;
const HALF_WALL: f64 = 3.0;

/// Puts the dummy on the hero's team or on another, by an attribute.
pub fn choose_side(scenario: &mut Scenario, library: &Library, team: &str, side: Side) {
    let (playback, _) = trial_until(library, scenario, 0.0);
    let value = |actor| playback.world().base(actor_id(&playback, actor)?, team).ok();
    if let Some((own, dummys)) = value(SOURCE).zip(value(TARGET))
        && (own == dummys) != (side == Side::Allies)
    {
        set_value(scenario, TARGET, team, if side == Side::Allies { own } else { own + 1.0 });
    }
}

pub fn team(library: &Library) -> Option<&str> {
    library.checked().project().settings()?.team.as_deref()
}

/// The dummy is an enemy, but for what looks for allies alone.
pub fn suit_side(scenario: &mut Scenario, library: &Library, parts: &Parts<'_>) {
    let side = |fields: Vec<(&str, Field<'_>)>| {
        fields
            .into_iter()
            .find_map(|(_, field)| if let Field::Side(side) = field { Some(*side) } else { None })
    };
    let of_nodes = parts.nodes().filter_map(|node| side(node.clone().fields()));
    let sides: Vec<Side> =
        of_nodes.chain(parts.steps().filter_map(|step| side(step.clone().fields()))).collect();
    let is_friendly = sides.contains(&Side::Allies) && !sides.contains(&Side::Enemies);
    if let Some(team) = team(library) {
        choose_side(scenario, library, team, if is_friendly { Side::Allies } else { Side::Enemies });
    }
}

/// The circle of the first `Nearby` step.
pub struct Splash {
    pub is_around_hero: bool,
    /// `None` for a formula.
    pub radius: Option<f64>,
}

pub fn splash(parts: &Parts<'_>) -> Option<Splash> {
    let (around, radius) = parts.steps().find_map(|step| match step {
        Step::Nearby { around, radius, .. } => Some((*around, radius.as_number())),
        _ => None,
    })?;
    // The target of a zone's steps is the zone, and that of an aura's is its owner.
    let zone =
        parts.steps().find_map(|step| if let Step::Spawn { at, .. } = step { Some(*at) } else { None });
    let is_own = parts.nodes().any(|node| {
        matches!(node, Node::Do { to: Whom::Owner, .. } | Node::ApplyEffect { to: Whom::Owner, .. })
    });
    let is_around_hero = match zone.filter(|_| around == Party::Target).unwrap_or(around) {
        Party::Aim => false,
        Party::Target => is_own,
        _ => true,
    };
    Some(Splash { is_around_hero, radius })
}

pub fn rounded((x, y): Point) -> Point {
    ((x * 100.0).round() / 100.0 + 0.0, (y * 100.0).round() / 100.0 + 0.0)
}

/// Stands a wall in the way of the first motion that has steps for one.
pub fn add_wall(scenario: &mut Scenario, library: &Library, until: f64) {
    let (names, project) = (library.checked().names(), library.checked().project());
    let minds_walls = |name: &str| {
        let effect =
            names.find(NameKind::Effect, name).ok().and_then(|index| names.resolved_effect(project, index));
        effect.is_some_and(|effect| effect.motion().is_some_and(|motion| !motion.on_blocked.is_empty()))
    };
    let way = trial_until(library, scenario, until).1.iter().find_map(|event| match event.kind {
        EventKind::Applied { effect, ends: Some(ends), .. }
            if ends != Micros::NEVER && minds_walls(library.name(effect)) =>
        {
            let place = |at: f64| trial_until(library, scenario, at).0.stage().position(event.actor);
            Some(place(event.at.seconds()).zip(place(ends.seconds())))
        }
        _ => None,
    });
    let Some((from, to)) = way.flatten() else { return };
    let (x, y) = (to.0 - from.0, to.1 - from.1);
    let length = x.hypot(y);
    if length > 0.1 {
        let end = |half: f64| {
            rounded((from.0 + x * WALL_AT - y / length * half, from.1 + y * WALL_AT + x / length * half))
        };
        scenario.walls.push((end(-HALF_WALL), end(HALF_WALL)));
    }
}

/// When the last spawn has gone, in seconds. One that stays is shown for a while.
pub fn end_of_spawns(events: &[Event]) -> f64 {
    let spawned = events.iter().filter(|event| event.kind == EventKind::Spawned && event.cause.is_some());
    let end = |born: &Event| {
        let gone =
            events.iter().find(|event| event.actor == born.actor && event.kind == EventKind::Despawned);
        gone.map_or(born.at.seconds() + ENDLESS_STAY, |gone| gone.at.seconds())
    };
    // A spawner that never stops must not stretch the axis.
    spawned.take(8).map(end).fold(0.0, f64::max)
}

/// Grants the abilities that `Activate` steps start.
pub fn grant_activated(scenario: &mut Scenario, library: &Library, parts: &Parts<'_>) {
    for step in parts.steps() {
        let Step::Activate { ability, on, .. } = step else { continue };
        let name = if *on == Party::Target { TARGET } else { SOURCE };
        let (playback, _) = trial_until(library, scenario, 0.0);
        let Some((actor, id)) = actor_id(&playback, name).zip(library.id(ability).ok()) else { continue };
        let has_it = playback.world().grants(actor).into_iter().flatten().any(|grant| grant.ability() == id);
        if let Some(actor) = participant(scenario, name).filter(|_| !has_it) {
            actor.abilities.push(HeldAbility::new(ability));
        }
    }
}
