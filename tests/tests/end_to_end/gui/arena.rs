//! The stage as a small game: walking, aiming, packs, walls and zones. A frame is 0.1 s.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const PIT: &str = "Pit.scenario.ron";

const FILES: &[(&str, &str)] = &[
    ("gasworks.ron", r#"(format: 1, team: "Team", speed: "self.Speed")"#),
    (
        "Vitals.attributes.ron",
        r#"(attributes: [(name: "Health", base: 100), (name: "Speed", base: 2), (name: "Team")])"#,
    ),
    ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
    ("Hero.actor.ron", r#"(sets: ["Vitals"], values: {"Team": 1})"#),
    ("Cloud.actor.ron", "(targetable: false)"),
    ("Hurt.effect.ron", r#"(modifiers: [(attribute: "Health", op: Add, magnitude: -30)])"#),
    (
        "Slow.effect.ron",
        r#"(duration: Seconds(1), modifiers: [(attribute: "Speed", op: Add, magnitude: -1)])"#,
    ),
    ("Rush.effect.ron", "(duration: Seconds(0.2), motion: (way: ToAim, distance: 2))"),
    (
        "Chill.effect.ron",
        r#"(duration: Infinite, period: (every: 0.5),
            execution: [Nearby(radius: 1.5, steps: [Apply(effect: "Slow", on: Other)])])"#,
    ),
    (
        "Fan.ability.ron",
        r#"(params: {"arrows": 3}, graph: (nodes: {
            "shoot": LaunchProjectile(effect: "Hurt", speed: 4, lifetime: 2, count: "arrows", spread: 90)},
            wires: [("activated", "shoot")]))"#,
    ),
    (
        "Frost.ability.ron",
        r#"(range: 6, graph: (nodes: {
            "place": Do(steps: [Spawn(template: "Cloud", at: Aim, seconds: 2, effects: ["Chill"])], to: Owner)},
            wires: [("activated", "place")]))"#,
    ),
    (
        "Dash.ability.ron",
        r#"(graph: (nodes: {"go": ApplyEffect(effect: "Rush", to: Owner)}, wires: [("activated", "go")]))"#,
    ),
    (
        "Smite.ability.ron",
        r#"(graph: (nodes: {"hit": ApplyEffect(effect: "Hurt")}, wires: [("activated", "hit")]))"#,
    ),
    (
        PIT,
        r#"(duration: 2, actors: {
            "hero": (template: "Hero",
                abilities: [(ability: "Fan"), (ability: "Frost"), (ability: "Dash"), (ability: "Smite")]),
            "dummy": (template: "Dummy")})"#,
    ),
];

fn pit() -> Sandbox {
    FILES.iter().fold(Sandbox::empty(), |project, (path, text)| project.with(path, text))
}

fn in_the_pit(project: &Sandbox) -> Editor {
    let mut editor = Editor::on(project);
    editor.go_to("Pit");
    editor
}

/// Where a point of the floor is on the screen, while the hero is at (0, 0) and the dummy at (5, 0).
fn spot(editor: &mut Editor, x: f32, y: f32) -> Pos2 {
    let [hero, dummy] = ["hero", "dummy"].map(|name| editor.rect(&format!("{name} on the stage")).center());
    hero + egui::vec2(x, -y) * (dummy.x - hero.x) / 5.0
}

fn point_at(editor: &mut Editor, x: f32, y: f32) -> &mut Editor {
    let pos = spot(editor, x, y);
    editor.point_at(pos)
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

#[test]
fn keys_walk_the_caster_and_the_walk_can_be_scrubbed() {
    let project = pit();
    let mut editor = in_the_pit(&project);
    point_at(&mut editor, 2.0, 2.0).send([key(Key::W, true)]).frames(9).send([key(Key::A, true)]).frames(4);
    editor.send([key(Key::W, false), key(Key::A, false)]).frames(1);
    editor.wrote(PIT, r#"(at: 0, do: Steer(actor: "hero", heading: 90))"#);
    editor.wrote(PIT, r#"(at: 1, do: Steer(actor: "hero", heading: 135))"#);
    editor.wrote(PIT, r#"(at: 1.5, do: Steer(actor: "hero"))"#);
    editor.fill("Playhead", "0.5").shows("hero, the caster, is at (0, 1) facing 90");
    // A second try from here replaces the rest of the first.
    let floor = editor.rect("Stage floor").center();
    editor
        .point_at(floor)
        .hold(Key::D, 5)
        .fill("Playhead", "3")
        .shows("hero, the caster, is at (1, 1) facing 0");
}

#[test]
fn letters_walk_only_while_the_pointer_is_on_the_stage_and_nothing_is_being_typed() {
    let project = pit();
    let mut editor = in_the_pit(&project);
    editor.point_at(Pos2::ZERO).hold(Key::D, 3).is_untouched().click("Playhead");
    point_at(&mut editor, 2.0, 2.0).hold(Key::D, 3).press(Key::Escape).is_untouched();
    // The open graph has a use for A too.
    editor.go_to("Fan");
    point_at(&mut editor, 2.0, 2.0).hold(Key::A, 3).hold(Key::A, 3).wrote(PIT, "heading: 180");
    assert_eq!(editor.text(PIT).matches("heading: 180").count(), 2, "a menu took the keys");
}

#[test]
fn a_right_click_walks_there_unless_a_wall_is_in_the_way() {
    let project = pit();
    let mut editor = in_the_pit(&project);
    let [goal, top, bottom] = [(3.0, 0.0), (2.0, 1.0), (2.0, -1.0)].map(|(x, y)| spot(&mut editor, x, y));
    editor.click_at(goal, PointerButton::Secondary, 1).wrote(PIT, r#"Walk(actor: "hero", to: (3, 0))"#);
    editor.click("Pause").click("Edit walls").drag(top, bottom).wrote(PIT, "((2, 1), (2, -1))");
    editor.fill("Playhead", "2.5").shows("hero, the caster, is at (1.999, 0)");
    editor.click("Remove wall 1").shows("hero, the caster, is at (3, 0)");
}

#[test]
fn the_pointer_aims_and_the_shot_is_shown_first() {
    let project = pit();
    let mut editor = in_the_pit(&project);
    let [up, near] = [(0.0, 1.0), (4.0, 1.0)].map(|(x, y)| spot(&mut editor, x, y));
    editor.lacks("Aim of").point_at(up).shows("Aim of Fan: 3 lines of 8").press(Key::Num1);
    editor.wrote(PIT, r#"Press(actor: "hero", ability: "Fan", point: (0, 1))"#);
    editor.fill("Playhead", "0.5").shows("Projectile of Fan at (0, 2)").shows("Projectile of Fan at (1.414");
    let [frost, dash] = ["Use Frost*", "Use Dash*"].map(|name| editor.rect(name).center());
    editor.point_at(dash).shows("Aim of Dash: dash to (2, 0)");
    editor.point_at(frost).point_at(near).shows("Aim of Frost: range 6, Point at (4, 1)").press(Key::Num2);
    editor.shows("Zone Cloud 1 at (4, 1) reaches 1.5, the caster's");
    editor.fill("Playhead", "1.2").shows("Zone Cloud 1 at (4, 1) reaches 1.5").lacks("Cloud 1 on the stage");
    editor.shows("dummy, an enemy, is at (5, 0) facing 0, slowed").shows("Lane Cloud ×1: 1 there");
    // What needs an actor goes to the target, wherever the pointer is.
    editor.point_at(up).press(Key::Num4).wrote(PIT, r#"ability: "Smite", target: "dummy")"#);
}

#[test]
fn a_button_says_when_its_aim_is_out_of_range() {
    let project = pit();
    project.replace("Frost.ability.ron", "range: 6", "range: 4");
    let mut editor = in_the_pit(&project);
    point_at(editor.shows("Use Frost: too far"), 3.0, 1.0).shows("Use Frost: ready");
}

fn x_of(editor: &Editor, name: &str) -> f64 {
    let words =
        editor.words().into_iter().find(|words| words.starts_with(&format!("{name}, an enemy, is at (")));
    words.unwrap().split(['(', ',']).nth(3).unwrap().parse().unwrap()
}

#[test]
fn a_pack_is_added_with_one_click_chases_and_is_set_to_flee() {
    let project = pit();
    // With only an ally to copy, it is still an enemy.
    project.replace(PIT, r#""dummy": (template: "Dummy")"#, r#""dummy": (template: "Hero")"#);
    let mut editor = in_the_pit(&project);
    editor.shows("dummy, an ally").click("Add a pack").wrote(PIT, "pack: 6").wrote(PIT, "moves: Chase");
    let start = x_of(&editor, "pack 3");
    assert!(x_of(editor.fill("Playhead", "1"), "pack 3") < start - 1.0);
    editor.click("pack 3 on the stage").shows("The target is pack 3").press(Key::Num4);
    editor.shows("pack 3 has Health: 70").shows("pack has Health: 100").click("Pause");
    editor
        .shows("Lane pack ×6: 6 there")
        .shows("Lane pack 3 Health: 70")
        .lacks("Lane pack 3 Hurt")
        .click("Unfold pack")
        .shows("Lane pack 3 Hurt");
    editor.click("Meters tab").shows("pack 3: 30").click("Timeline tab");
    editor.click("How the target moves").click("Flees").wrote(PIT, "moves: Flee");
    assert!(x_of(editor.fill("Playhead", "0.5"), "pack 3") > start);
}

#[test]
fn labels_never_overlap_in_a_crowd_or_on_one_spot() {
    let project = pit();
    let crowd = r#""dummy": (template: "Dummy"), "twin": (template: "Dummy", position: (5, 0)),
        "third": (template: "Dummy", position: (5.1, 0)), "wolf": (template: "Dummy", position: (0, 12), pack: 200)"#;
    project.replace(PIT, r#""dummy": (template: "Dummy")"#, crowd);
    let mut editor = in_the_pit(&project);
    editor.shows("Label hero").shows("Label dummy").shows("Label wolf ×200");
    let names: Vec<String> = editor.words().into_iter().filter(|words| words.starts_with("Label ")).collect();
    let rects: Vec<Rect> = names.iter().map(|name| editor.rect(name)).collect();
    for (index, rect) in rects.iter().enumerate() {
        assert!(rects[..index].iter().all(|other| !other.intersects(*rect)), "{names:?} at {rects:?}");
    }
}

#[test]
fn the_stage_fills_the_window_and_play_goes_on_past_the_end_with_the_caster_in_view() {
    let project = pit();
    project.replace("Vitals.attributes.ron", "base: 2", "base: 20");
    let mut editor = in_the_pit(&project);
    editor.click("Play in the whole window").lacks("Project tab").shows("Time axis");
    let floor = editor.rect("Stage floor");
    assert!(floor.width() > 1200.0 && editor.rect("Time axis").top() > floor.bottom());
    editor.hold(Key::W, 20).frames(60).shows("Pause").shows("hero, the caster, is at (0, 40)");
    assert!(floor.contains(editor.rect("hero on the stage").center()));
    editor.press(Key::F11).shows("Project tab");
}

#[test]
fn a_step_is_seen_at_once_while_a_long_run_is_being_made_again() {
    let project = pit();
    project.replace(PIT, "duration: 2,", "duration: 20, network: (latency: 0.05),");
    let mut editor = in_the_pit(&project);
    point_at(&mut editor, 2.0, 2.0).leave_jobs_running();
    editor.send([key(Key::W, true)]).frames(4).send([key(Key::W, false)]);
    editor.shows("hero, the caster, is at (0, 1)").press(Key::Space).caught_up();
    editor.shows("hero, the caster, is at (0, 1)");
}

#[test]
fn a_quick_look_that_was_played_is_saved_as_a_test_that_passes() {
    let project = pit();
    std::fs::remove_file(project.path(PIT)).unwrap();
    let mut editor = Editor::on(&project);
    editor.go_to("Smite").click("Add a pack");
    let floor = editor.rect("Stage floor").left_top() + egui::vec2(20.0, 20.0);
    editor.point_at(floor).hold(Key::W, 5).press(Key::Num1).hold(Key::S, 3).undo().click("Pause");
    let lane = editor.rect("Lane dummy Health*");
    editor.click_at(lane.right_center() - egui::vec2(40.0, 0.0), PointerButton::Secondary, 1);
    editor.click("Expect dummy.Health*").press(Key::Enter).save();
    let saved = project.read("SmiteTest.scenario.ron");
    for (words, count) in [("Steer(", 2), ("pack: 6", 1), ("Press(", 1), ("is: 70", 1)] {
        assert_eq!(saved.matches(words).count(), count, "{words} in {saved}");
    }
    project.gasworks("test .").exits(0);
}
