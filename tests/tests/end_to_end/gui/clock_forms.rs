//! Clocks, turns and frames in the forms, the sheet and the Table.

use egui::{Key, vec2};
use gasworks::ui::show_graphs;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

fn clocks() -> Sandbox {
    Sandbox::copy_of("tests/conformance/clocks")
}

#[track_caller]
fn is_sound(editor: &Editor) {
    let problems = editor.document().project().check();
    assert!(problems.iter().all(|problem| !problem.is_error()), "{problems:?}");
}

#[test]
fn a_poison_is_made_to_count_turns_and_its_look_takes_them() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.lacks("Runs on").click("duration").click("Turns").wrote(POISON, "Turns(2)");
    editor.shows("For 2 turns, every turn:").health_ends_at(100.0 - 2.0 * 4.0);
    editor.fill("duration 1", "1").click("clock of").click("its source's").wrote(POISON, "clock_of: Source");
    editor.shows("Until its source's next turn").health_ends_at(100.0 - 4.0);
    editor.click("duration").click("Infinite").wrote(POISON, r#"clock: "Turn""#);
}

#[test]
fn a_clock_is_declared_made_the_default_and_renamed() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Settings").click("Add to clocks").fill("clocks 1 name", "Body");
    editor.fill("clocks 1 description", "Slowed by frost").click("default clock").lacks("Choose Body");
    editor
        .press(Key::Escape)
        .click("clocks 1 rate kind")
        .click("Seconds, at the rate")
        .fill("clocks 1 rate", "self.Power / 2");
    editor.click("default clock").lacks("Choose Turn").click("Choose Body");
    editor.wrote("gasworks.ron", r#"default_clock: "Body""#).wrote("gasworks.ron", "self.Power / 2");
    editor.go_to("Poison").click("clock").click("Choose Body").wrote(POISON, r#"clock: "Body""#);
    editor.go_to("Body").fill("clocks 1 name", "Flesh").wrote(POISON, r#"clock: "Flesh""#);
    editor.go_to("Poison").click("clock").click("Choose the default clock");
    editor.go_to("Flesh").click("clocks 1 rate kind").click("Turns, by Advance");
    assert!(!editor.text("gasworks.ron").contains("default_clock"));
    is_sound(&editor);
}

#[test]
fn a_change_of_unit_leaves_no_clock_that_does_not_fit() {
    const FLAG: &str = "Flag.effect.ron";
    let project = clocks().with(FLAG, r#"(parent: "Banner")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Flag").click("clock").shows("Choose Round").lacks("Choose Body").press(Key::Escape);
    editor.click("duration").click("Seconds").wrote(FLAG, r#"clock: "Body""#);
    is_sound(&editor);
    editor.click("Inherit duration");
    assert!(!editor.text(FLAG).contains("clock"));
    editor.go_to("Freeze").click("duration").click("Turns");
    assert!(!editor.text("Freeze.effect.ron").contains("clock"));
    editor.go_to("Ember").click("pauses").wrote("Ember.effect.ron", "pauses: true");
    is_sound(&editor);
}

#[test]
fn a_cooldown_goes_between_seconds_and_turns_in_its_form_and_on_its_sheet() {
    const SLASH: &str = "Slash.ability.ron";
    let project = clocks();
    let mut editor = Editor::on(&project);
    editor.go_to("Slash").click("cooldown clock").click("Choose Hasted").wrote(SLASH, r#"clock: "Hasted""#);
    editor.click("cooldown unit").click("Turns").fill("cooldown turns", "2").wrote(SLASH, "(turns: 2)");
    editor.click("Clock section").click("clock").click("Choose World").wrote(SLASH, r#"clock: "World""#);
    is_sound(&editor);
    show_graphs(&editor.harness().ctx, false);
    editor.frames(3).shows("2-turn cooldown").click("Unit of the cooldown").click("Choose Round");
    editor.wrote(SLASH, r#"(turns: 2, clock: "Round")"#);
    editor.click("Unit of the cooldown").click("Seconds").wrote(SLASH, "(seconds: 2)").shows("2 s cooldown");
}

#[test]
fn the_table_takes_a_unit_and_keeps_it_for_a_bare_number() {
    const BANNER: &str = "Banner.effect.ron";
    let project = clocks();
    let mut editor = Editor::on(&project);
    editor.click("Table tab");
    assert_eq!(editor.value("Banner: Duration"), "3 turns");
    editor.click("Banner: Duration").enter("*2").wrote(BANNER, "Turns(6)");
    editor.click("Banner: Duration").enter("4").wrote(BANNER, "Turns(4)").wrote(BANNER, "Round");
    editor.click("Banner: Duration").enter("5 s").wrote(BANNER, "Seconds(5)");
    editor.click("Banner: Clock").enter("Hasted").wrote(BANNER, r#"clock: "Hasted""#);
    editor.click("Table of abilities").click("Slash: Cooldown").enter("1/2/3 turns");
    editor.wrote("Slash.ability.ron", "turns: [1, 2, 3]");
    is_sound(&editor);
}

#[test]
fn steps_advance_stepped_clocks_and_name_the_unit_that_they_change() {
    let project = clocks();
    let mut editor = Editor::on(&project);
    editor.go_to("Rush").shows("by turns").shows("the cooldown of Smash by 1 turn");
    editor.click("Add to execution").click("New Advance").click("execution 2 clock").lacks("Choose Body");
    editor.click("Choose Round").wrote("Rush.effect.ron", r#"Advance(clock: "Round")"#);
    const TURNS: &str = "Turns.scenario.ron";
    let project =
        project.with(TURNS, r#"(duration: 1, actors: {"a": ()}, steps: [(at: 0, do: Advance(actor: "a"))])"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Turns").click("steps 1 do clock").click("Choose Round").wrote(TURNS, r#"clock: "Round""#);
}

#[test]
fn a_montage_is_typed_and_dragged_in_frames_and_stays_in_seconds() {
    const SWING: &str = "Swing.montage.ron";
    let project = clocks().with(SWING, r#"(length: 2, notifies: [(at: 0.123456, event: "Event.Strike")])"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Swing").click("Times in frames").click("Notify 1");
    editor.click("notifies 1 at").type_text("9").press(Key::Escape).frames(3);
    editor.click("length").press(Key::Enter).frames(3).wrote(SWING, "at: 0.123456").wrote(SWING, "length: 2");
    editor.fill("notifies 1 at", "20").wrote(SWING, "at: 0.333333");
    editor.fill("Frame rate", "10").fill("length", "30").wrote(SWING, "length: 3");
    let (from, width) = (editor.rect("Notify 1").center(), editor.rect("Track of notifies").width());
    editor.drag(from, from + vec2(width / 3.0, 0.0)).wrote(SWING, "at: 1.3,");
}
