//! The stage as a game's host: bodies, walls, projectiles, packs and lag.

mod fighting;
mod flying;
mod frames;
mod lag;
mod scaling;
mod walking;

use gasworks_runtime::scenario::{Options, Playback, Point};
use gasworks_runtime::*;

use crate::arena::{self, File, seconds};

const SETTINGS: &str = r#"(format: 1, team: "Team", speed: "self.Speed")"#;

/// Heroes and foes walk at 2, and count their hits in `Tally`.
const FILES: [File<'static>; 12] = [
    ("gasworks", SETTINGS),
    ("Body.attributes", r#"(attributes: [(name: "Team"), (name: "Speed", base: 2)])"#),
    ("Hero.actor", r#"(sets: ["Vitals", "Body"], values: {"Team": 1})"#),
    ("Foe.actor", r#"(sets: ["Vitals", "Body"], values: {"Team": 2})"#),
    ("Marker.actor", "(targetable: false)"),
    ("Hit", r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#),
    ("Mark", r#"(execution: [Spawn(template: "Marker", at: Aim)])"#),
    ("Slow", r#"(duration: Seconds(1), modifiers: [(attribute: "Speed", op: Multiply, magnitude: 0.5)])"#),
    ("Charm", r#"(duration: Infinite, modifiers: [(attribute: "Team", op: Override, magnitude: "level")])"#),
    (
        "Push",
        r#"(duration: Seconds(1), motion: (way: Away, distance: 4, on_blocked: [Apply(effect: "Hit")]))"#,
    ),
    ("Leap", "(duration: Seconds(1), motion: (way: ToAim, distance: 10))"),
    (
        "Bite.ability",
        r#"(range: 1.5, cooldown: (seconds: 1), graph: (
            nodes: {"pay": Commit, "bite": ApplyEffect(effect: "Hit")},
            wires: [("activated", "pay"), ("pay.committed", "bite")]))"#,
    ),
];

/// `scenario` is its fields.
#[track_caller]
fn library(files: &[File<'_>], scenario: &str) -> Library {
    let scenario = format!("({scenario})");
    arena::library(&[&FILES[..], files, &[("Story.scenario", &scenario)]].concat())
}

/// All that a run has come to.
fn result(playback: &mut Playback) -> String {
    let events: Vec<Event> = playback.drain_events().collect();
    let outcomes: Vec<_> = playback.drain_outcomes().collect();
    let stage = playback.stage();
    let places: Vec<_> =
        playback.world().actors().map(|actor| (stage.position(actor), stage.facing(actor))).collect();
    format!("{events:?} {outcomes:?} {places:?}")
}

/// Plays to the end, with no failure, and with the same result in frames.
#[track_caller]
fn play(files: &[File<'_>], scenario: &str) -> Playback {
    let library = library(files, scenario);
    let [whole, mut framed] = [Options::default(), Options::default().frame(seconds(0.037))].map(|options| {
        let mut playback = Playback::new(&library, "Story", options.listen(Interest::ALL)).unwrap();
        playback.play(&mut NoHost).unwrap();
        playback
    });
    let failures: Vec<_> = whole.clone().drain_outcomes().filter(|outcome| outcome.is_failure()).collect();
    assert_eq!(failures, []);
    assert!(result(&mut whole.clone()) == result(&mut framed), "frames show in the result");
    whole
}

#[track_caller]
fn actor(playback: &Playback, name: &str) -> ActorId {
    playback.world().actors().find(|actor| playback.name_of(*actor).unwrap() == name).unwrap()
}

#[track_caller]
fn position(playback: &Playback, name: &str) -> Point {
    playback.stage().position(actor(playback, name)).unwrap()
}

fn apart(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

#[track_caller]
fn assert_at(playback: &Playback, name: &str, expected: Point) {
    let actual = position(playback, name);
    assert!(apart(actual, expected) < 1e-4, "{name} is at {actual:?}, and not at {expected:?}");
}

/// The seconds at which `Hit` landed on an actor.
#[track_caller]
fn hits(playback: &Playback, name: &str) -> Vec<f64> {
    let hit: EffectId = playback.world().library().id("Hit").unwrap();
    let target = actor(playback, name);
    let lands = |event: &Event| matches!(event.kind, EventKind::Applied { effect, .. } if effect == hit);
    let events = playback.clone().drain_events();
    events.filter(|event| event.actor == target && lands(event)).map(|event| event.at.seconds()).collect()
}
