//! A game that loads the export gets the numbers that the designer saw.

use gasworks_runtime::{EventKind, Interest, Library, Micros, NoHost, World};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SEED: u64 = 11;
const SECONDS: u64 = 12;
/// Applied each second, in this order. `Strike` rolls dice.
const EFFECTS: [&str; 4] = ["Bleed", "Strike", "Poison", "Slow"];

fn scenario() -> String {
    let step = |effect| {
        format!(r#"(at: 0, every: 1, do: Apply(effect: "{effect}", source: "hero", target: "troll")),"#)
    };
    let actors = r#"{"hero": (template: "Hero"), "troll": (template: "Troll")}"#;
    format!("(duration: {SECONDS}, actors: {actors}, steps: [{}])", EFFECTS.map(step).concat())
}

#[test]
fn a_game_gets_every_value_that_run_prints() {
    let project = Sandbox::copy_of("sample-project").with("Brawl.scenario.ron", scenario());
    let run = project.gasworks(&format!("run . Brawl --json --seed {SEED}")).exits(0).json();
    project.gasworks("export . --out game.bundle").exits(0);

    let library = Library::from_bundle(&std::fs::read(project.path("game.bundle")).unwrap()).unwrap();
    let (mut world, mut host) = (World::new(&library, SEED), NoHost);
    world.listen(Interest::ATTRIBUTES);
    let mut game = world.drive(&mut host);
    let (hero, troll) = (game.spawn("Hero").unwrap(), game.spawn("Troll").unwrap());
    for second in 0..=SECONDS {
        while game.now() < Micros::new(second * 1_000_000) {
            game.advance(Micros::from_seconds(0.02)).unwrap();
        }
        for effect in EFFECTS {
            let _may_be_refused = game.apply(&game.spec(effect, hero).unwrap(), troll);
        }
    }

    let name = |actor| if actor == hero { "hero" } else { "troll" };
    let played = world.drain_events().filter_map(|event| match event.kind {
        EventKind::AttributeChanged { attribute, base, current, .. } => {
            Some(json!([event.at.seconds(), name(event.actor), library.name(attribute), base, current]))
        }
        _ => None,
    });
    let changes =
        run["events"].as_array().unwrap().iter().filter(|event| event["kind"] == "attribute_changed");
    let printed: Vec<Value> = changes
        .map(|event| json!(["time", "actor", "attribute", "base", "current"].map(|key| &event[key])))
        .collect();
    assert!(printed.iter().any(|change| change[0].as_f64() > Some(1.0)));
    assert_eq!(played.collect::<Vec<_>>(), printed);
    for actor in [hero, troll] {
        for attribute in world.attributes(actor).unwrap() {
            assert_eq!(
                run["final"][name(actor)][library.name(attribute)],
                world.current(actor, attribute).unwrap()
            );
        }
    }
}

#[test]
fn a_tag_that_is_listed_in_two_forms_is_one_in_the_bundle_too() {
    let tags = "(tags: {\"\u{c9}lan.A\": \"\", \"E\u{301}lan.B\": \"\"})";
    let project = Sandbox::poisoning().with("More.tags.ron", tags);
    project.gasworks("export . --out game.bundle").exits(0);
    let library = Library::from_bundle(&std::fs::read(project.path("game.bundle")).unwrap()).unwrap();
    for outer in ["\u{c9}lan", "E\u{301}lan"] {
        for tag in ["\u{c9}lan.A", "\u{c9}lan.B", "E\u{301}lan.A", "E\u{301}lan.B"] {
            assert!(library.tag_matches(library.id(tag).unwrap(), library.id(outer).unwrap()), "{tag}");
        }
    }
}
