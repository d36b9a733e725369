//! Scenarios of five seconds in which one kind of thing comes in any number.

use gasworks_runtime::{Library, Project};
use gasworks_schemas::{AssetFile, store};

pub const KINDS: [&str; 6] = ["zones", "minions", "imps", "chasers", "armies", "projectiles"];

const FILES: [(&str, &str); 14] = [
    ("gasworks.ron", r#"(format: 1, team: "Team", speed: "self.Speed")"#),
    ("Body.attributes.ron", r#"(attributes: [(name: "Team"), (name: "Speed", base: 3), (name: "Hits")])"#),
    ("Hero.actor.ron", r#"(sets: ["Body"], values: {"Team": 1})"#),
    ("Foe.actor.ron", r#"(sets: ["Body"], values: {"Team": 2})"#),
    ("Cloud.actor.ron", "(targetable: false)"),
    (
        "Archer.actor.ron",
        r#"(sets: ["Body"], abilities: [(ability: "Shoot")], priorities: [(ability: "Shoot")])"#,
    ),
    ("Hit.effect.ron", r#"(modifiers: [(attribute: "Hits", op: Add, magnitude: 1)])"#),
    (
        "Pulse.effect.ron",
        r#"(duration: Infinite, period: (every: "0.4 + 0.2 * random()"), execution: [
            Nearby(radius: 2, side: Enemies, steps: [Apply(effect: "Hit", on: Other)])])"#,
    ),
    (
        "Clouds.effect.ron",
        r#"(execution: [Nearby(radius: 1000, side: Enemies, steps: [Spawn(template: "Cloud", at: Other, effects: ["Pulse"])])])"#,
    ),
    ("Imp.actor.ron", r#"(sets: ["Body"])"#),
    ("Imps.effect.ron", r#"(execution: [Spawn(template: "Imp", effects: ["Pulse"])])"#),
    ("Summon.effect.ron", r#"(execution: [Spawn(template: "Archer")])"#),
    (
        "Shoot.ability.ron",
        r#"(cooldown: (seconds: "1 + random()"), graph: (
            nodes: {"pay": Commit, "shoot": LaunchProjectile(effect: "Hit", speed: 10, lifetime: 2, side: Enemies)},
            wires: [("activated", "pay"), ("pay.committed", "shoot")]))"#,
    ),
    (
        "Bite.ability.ron",
        r#"(range: 1.5, cooldown: (seconds: 1), graph: (
            nodes: {"pay": Commit, "bite": ApplyEffect(effect: "Hit")},
            wires: [("activated", "pay"), ("pay.committed", "bite")]))"#,
    ),
];

/// Its scenario is `Crowd`.
pub fn library(kind: &str, count: u32) -> Library {
    let biters = r#"moves: Chase, abilities: [(ability: "Bite")], priorities: [(ability: "Bite")]"#;
    let edge = 0.7 * f64::from(count).sqrt();
    let half = count / 2;
    let (actors, steps) = match kind {
        "zones" => (
            format!(r#""hero": (template: "Hero"), "foe": (template: "Foe", pack: {count})"#),
            r#"(at: 0, do: Apply(effect: "Clouds", target: "hero"))"#.to_owned(),
        ),
        "minions" => (
            r#""hero": (template: "Hero"), "foe": (template: "Foe", moves: Strafe)"#.to_owned(),
            format!(r#"(at: 0, do: Apply(effect: "Summon", target: "hero"), every: 0.0001, times: {count})"#),
        ),
        "imps" => (
            r#""hero": (template: "Hero"), "foe": (template: "Foe", position: (1, 0))"#.to_owned(),
            format!(r#"(at: 0, do: Apply(effect: "Imps", target: "hero"), every: 0.0001, times: {count})"#),
        ),
        "chasers" => (
            format!(
                r#""hero": (template: "Hero", position: ({edge}, 0)),
                "foe": (template: "Foe", position: (0, 0), pack: {count}, {biters})"#
            ),
            r#"(at: 2, do: Steer(actor: "hero", heading: 20))"#.to_owned(),
        ),
        "armies" => (
            format!(
                r#""hero": (template: "Hero", position: ({edge}, 0), pack: {half}, {biters}),
                "foe": (template: "Foe", position: (-{edge}, 0), pack: {half}, {biters})"#
            ),
            String::new(),
        ),
        _ => (
            format!(
                r#""hero": (template: "Hero", position: (0, 0), pack: {count}, abilities: [(ability: "Shoot")], priorities: [(ability: "Shoot")]),
                "foe": (template: "Foe", position: (0.6, 0.3), pack: {count})"#
            ),
            String::new(),
        ),
    };
    let scenario = format!("(duration: 5, actors: {{{actors}}}, steps: [{steps}])");
    let mut project = Project::default();
    for (path, text) in FILES.into_iter().chain([("Crowd.scenario.ron", scenario.as_str())]) {
        project.insert(AssetFile::parse(path, store::kind_of(path).unwrap(), text.to_owned()));
    }
    Library::compile(&project).unwrap_or_else(|errors| panic!("{errors}"))
}
