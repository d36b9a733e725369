//! The stage's floor, and abilities played by hand from its bar. A frame is 0.1 s.

use egui::{Key, PointerButton, Pos2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const YARD: &str = "Yard.scenario.ron";

const FILES: &[(&str, &str)] = &[
    ("gasworks.ron", "(format: 1)"),
    ("Core.tags.ron", r#"(tags: {"Cue.Hit": "", "Cue.Glow": ""})"#),
    ("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 100), (name: "Mana", base: 52)])"#),
    ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
    ("Ouch.cue.ron", r#"(tag: "Cue.Hit", look: Number)"#),
    ("Glow.cue.ron", r#"(tag: "Cue.Glow", kind: Looping, look: Aura)"#),
    (
        "Hurt.effect.ron",
        r#"(modifiers: [(attribute: "Health", op: Add, magnitude: -30)], cues: ["Cue.Hit"])"#,
    ),
    (
        "Bolt.ability.ron",
        r#"(cost: [(attribute: "Mana", amount: 20)], cooldown: (seconds: 2), graph: (
            nodes: {"pay": Commit, "glow": AddCue(cue: "Cue.Glow"), "wait": WaitDelay(seconds: 1),
                "throw": LaunchProjectile(effect: "Hurt", speed: 4, lifetime: 3, radius: 0.5)},
            wires: [("activated", "pay"), ("pay", "glow"), ("glow", "wait"), ("wait", "throw")]))"#,
    ),
    (
        "Blast.ability.ron",
        r#"(graph: (nodes: {"aim": WaitTargetData(shape: Point, confirm: User, range: 20, radius: 1),
                "hit": ApplyEffect(effect: "Hurt")},
            wires: [("activated", "aim"), ("aim.found", "hit"), ("aim.targets", "hit.targets")]))"#,
    ),
    (
        "Draw.ability.ron",
        r#"(graph: (nodes: {"hold": WaitInputRelease(), "hit": ApplyEffect(effect: "Hurt", to: Target)},
            wires: [("activated", "hold"), ("hold.released", "hit")]))"#,
    ),
    (
        "Shot.ability.ron",
        r#"(cooldown: (seconds: 10, charges: 2), graph: (nodes: {"pay": Commit}, wires: [("activated", "pay")]))"#,
    ),
    (
        YARD,
        r#"(duration: 2, actors: {
            "hero": (template: "Dummy", abilities: [(ability: "Bolt"), (ability: "Blast"), (ability: "Draw"),
                (ability: "Shot", item: "gun")]),
            "dummy": (template: "Dummy"), "gun": (template: "Dummy")})"#,
    ),
];

pub fn yard() -> Sandbox {
    FILES.iter().fold(Sandbox::empty(), |project, (path, text)| project.with(path, text))
}

pub fn in_the_yard(project: &Sandbox) -> Editor {
    let mut editor = Editor::on(project);
    editor.go_to("Yard");
    editor
}

/// Where a point of the floor is on the screen, while the hero is at (0, 0) and the dummy at (5, 0).
fn spot(editor: &mut Editor, x: f32, y: f32) -> Pos2 {
    let [hero, dummy] = ["hero", "dummy"].map(|name| editor.rect(&format!("{name} on the stage")).center());
    hero + egui::vec2(x, -y) * (dummy.x - hero.x) / 5.0
}

#[test]
fn a_key_records_a_press_and_the_stage_shows_any_moment_of_what_follows() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.shows("Use Bolt: ready").press(Key::Num1).shows("Pause").shows("Use Bolt: running");
    editor.wrote(YARD, r#"(at: 0, do: Press(actor: "hero", ability: "Bolt", target: "dummy"))"#);
    assert!(!editor.text(YARD).contains("Release"));
    // Thrown at 1 s, it touches after 5 - 0.5 - 0.5 units at 4 a second.
    editor.fill("Playhead", "2.5").shows("dummy has Health: 70").shows("Cue Ouch on dummy: -30");
    editor.lacks("Projectile").lacks("Cue Glow");
    editor.fill("Playhead", "1.5").shows("Projectile of Bolt at (2, 0)").lacks("Cue Ouch");
    editor.shows("Use Bolt: 0.5 s; on cooldown").shows("dummy has Health: 100");
    editor.fill("Playhead", "0.5").shows("Cue Glow on hero").lacks("Projectile");
    editor.undo().is_untouched();
}

#[test]
fn a_failed_activation_says_why_at_its_time() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.press(Key::Num1).fill("Playhead", "2.5").press(Key::Num1).fill("Playhead", "5").press(Key::Num1);
    editor.shows(&format!("Bolt: needs 20 Mana, has {}", 52 - 2 * 20));
    editor.fill("Playhead", "4.9").lacks("Bolt: needs").shows("Use Bolt: can't pay; needs 20 Mana");
}

#[test]
fn digits_typed_in_a_field_press_nothing() {
    let project = yard();
    in_the_yard(&project).click("Playhead").press(Key::Num1).press(Key::Escape).is_untouched();
}

#[test]
fn a_key_is_held_past_the_end_of_the_scenario() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.hold(Key::Num3, 45).wrote(YARD, r#"(at: 4.5, do: Release(actor: "hero", ability: "Draw"))"#);
    editor.shows("dummy has Health: 70").wrote(YARD, "duration: 8");
}

#[test]
fn a_button_names_its_item_and_counts_its_charges() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.click("Use Shot (gun): 2/2").shows("Use Shot (gun): 1/2").wrote(YARD, r#"item: "gun", target"#);
    editor.lacks("gun on the stage");
    let [hero, gun] = ["hero", "gun"].map(|name| editor.rect(&format!("{name} has Health*")));
    assert!(gun.top() > hero.top() && gun.left() > hero.left(), "an item is indented under its holder");
}

#[test]
fn a_shape_follows_the_pointer_until_a_click_confirms_or_escape_declines() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    let [far, near] = [(2.0, 2.0), (4.5, 0.8)].map(|(x, y)| spot(&mut editor, x, y));
    editor.press(Key::Num2).point_at(far).shows("Point shape at (2, 2)").press(Key::Escape);
    editor.wrote(YARD, "Decline(").lacks("Point shape").health_ends_at(100.0);
    editor.press(Key::Num2).click_at(near, PointerButton::Primary, 1).wrote(YARD, "point: (4.5, 0.8)");
    editor.health_ends_at(70.0).shows("Point shape at (4.5, 0.8)").frames(8).lacks("Point shape");
    editor.press(Key::Num2).point_at(Pos2::ZERO).press(Key::Enter).health_ends_at(40.0);
}

#[test]
fn targeting_that_waits_for_the_game_is_supplied_by_a_click() {
    let blast = FILES.iter().find(|(path, _)| path.starts_with("Blast")).unwrap();
    let project = yard().with(blast.0, blast.1.replace("User", "Host"));
    let mut editor = in_the_yard(&project);
    editor.press(Key::Num2).click("dummy on the stage").health_ends_at(70.0);
    editor.wrote(YARD, r#"Supply(actor: "hero", target: "dummy")"#);
}

#[test]
fn a_drag_sets_the_starting_place_at_time_zero_and_is_a_move_later() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    let [start, first, second] = [(5.0, 0.0), (3.0, 1.0), (2.0, -2.0)].map(|(x, y)| spot(&mut editor, x, y));
    editor.drag(start, first).wrote(YARD, "position: (3, 1)");
    editor.fill("Playhead", "1").drag(first, second);
    editor.wrote(YARD, r#"(at: 1, do: Move(actor: "dummy", to: (2, -2)))"#);
    assert!(editor.click("Go to the start").rect("dummy on the stage").center().distance(first) < 1.0);
    editor.undo().undo().is_untouched();
}

#[test]
fn dummies_are_added_targeted_and_removed_with_their_steps() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.shows("The target is dummy").click("Add a dummy").click("dummy2 on the stage");
    editor
        .press(Key::Num1)
        .fill("Playhead", "2.9")
        .shows("dummy2 has Health: 70")
        .shows("dummy has Health: 100");
    editor.click("Remove the target").lacks("dummy2 on the stage");
    assert!(!editor.text(YARD).contains("dummy2"));
    editor.click("Caster").click("Play as dummy").lacks("Use Bolt").shows("The target is hero");
}

#[test]
fn play_by_hand_takes_over_a_quick_look_and_is_saved_with_it() {
    let project = yard();
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").health_ends_at(70.0).press(Key::Num1).lacks("Bolt: on cooldown");
    editor.fill("Playhead", "2.5").press(Key::Num1).health_ends_at(40.0).undo().health_ends_at(70.0);
    editor.is_untouched().click("Save as a scenario").press(Key::Enter);
    editor.wrote("BoltTest.scenario.ron", "do: Press(").health_ends_at(70.0);
}
