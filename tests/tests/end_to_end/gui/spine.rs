//! From an empty project to a game, without touching a file.

use egui::Key;
use gasworks_runtime::{Library, Micros, NoHost, World};

use super::driver::Editor;
use crate::sandbox::Sandbox;

/// Applied at 0, 1, 2 and 3 s, and over at 7 s. Each tick takes 2 for each of 1, 2, then 3 stacks.
const HEALTH_BY_SECOND: [f64; 8] = [100.0, 98.0, 94.0, 88.0, 82.0, 76.0, 70.0, 64.0];

#[test]
fn an_effect_authored_in_the_window_gives_a_game_the_plotted_values() {
    let (sandbox, mut editor) = (Sandbox::empty(), Editor::welcome());
    editor.click("New project").enter_path(&sandbox.path("Arena"));
    editor.click("Tags tab").click("New tag").enter("State.Bleeding").enter("State.Stunned");

    editor.click("New attribute set").enter("Vitals");
    editor.click("Add to attributes").enter("MaxHealth").fill("attributes 1 base", "100");
    editor.click("Add to attributes").enter("Health").fill("attributes 2 base", "100");
    editor.fill("attributes 2 min", "0").fill("attributes 2 max", "self.MaxHealth");

    editor.ctrl(Key::N).enter("Bleed").click("Add to modifiers").health_ends_at(90.0);
    editor.fill("modifiers 1 magnitude", "-2").health_ends_at(98.0).shows("Lane dummy Health: 98");
    editor.click("duration").click("Seconds").fill("duration 1", "4").health_ends_at(100.0);
    editor.click("Use period").health_ends_at(100.0 - 5.0 * 2.0);
    editor.click("period on application").health_ends_at(100.0 - 4.0 * 2.0);
    editor.click("Use stacking").fill("stacking limit", "3").health_ends_at(64.0);
    editor.click("Tags section").pick("Add to grants", "bleeding");
    editor.fill("Playhead", "2").shows("dummy has Health: 94 / 100").shows("dummy has Bleed ×3");
    editor.shows("Lane dummy State.Bleeding: ×1");

    editor.click("Save as a scenario").press(Key::Enter).save().shows("All saved");
    let plotted = editor.timeline().attribute("dummy", "Health").unwrap().points.clone();
    let by_hand: Vec<(f64, f64)> = (0..).map(f64::from).zip(HEALTH_BY_SECOND).collect();
    assert_eq!(plotted.iter().map(|point| (point.at, point.current)).collect::<Vec<_>>(), by_hand);

    for (file, parts) in [
        ("gasworks.ron", &[r#"name: "Arena""#][..]),
        ("Core.tags.ron", &[r#""State.Bleeding""#, r#""State.Stunned""#]),
        (
            "Vitals.attributes.ron",
            &[r#"name: "MaxHealth", base: 100"#, r#"base: 100, min: 0, max: "self.MaxHealth""#],
        ),
        (
            "Bleed.effect.ron",
            &[
                "duration: Seconds(4)",
                "on_application: false",
                r#"(attribute: "Health", op: Add, magnitude: -2)"#,
                "limit: 3",
                r#"grants: ["State.Bleeding"]"#,
            ],
        ),
        ("BleedTest.scenario.ron", &["every: 1", "times: 4", r#"effect: "Bleed""#]),
    ] {
        let text = sandbox.read(&format!("Arena/{file}"));
        parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in {text}"));
    }
    assert_eq!(sandbox.files().len(), 6);

    editor.ctrl(Key::E).press(Key::Enter).shows("Exported");
    let library = Library::from_bundle(&std::fs::read(sandbox.path("Arena/Arena.bundle")).unwrap()).unwrap();
    let (mut world, mut host) = (World::new(&library, 0), NoHost);
    let mut game = world.drive(&mut host);
    let [hero, dummy] = [(); 2].map(|()| game.spawn_empty().unwrap());
    game.add_set(dummy, "Vitals").unwrap();
    for point in plotted {
        if point.at > 0.0 {
            game.advance(Micros::from_seconds(1.0)).unwrap();
        }
        if point.at <= 3.0 {
            game.apply(&game.spec("Bleed", hero).unwrap(), dummy).unwrap();
        }
        assert_eq!(game.base(dummy, "Health").unwrap(), point.base);
        assert_eq!(game.current(dummy, "Health").unwrap(), point.current);
    }
}
