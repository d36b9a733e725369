//! Editing a scenario.

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

#[test]
fn steps_are_added_at_the_playhead_and_an_expectation_pins_the_value_there() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").fill("Playhead", "2").click("Add to steps").click("New step: Expect a value");
    editor.wrote(BITE, r#"(at: 2, do: Expect(value: "dummy.Health", is: 92))"#).shows("2 expectations met");
    editor
        .click("Add to steps")
        .click("New step: Set an attribute")
        .fill("steps 4 do value", "50")
        .health_ends_at(46.0);
    editor
        .click("Remove steps 4")
        .click("More of steps 1")
        .click("Use steps 1 every")
        .click("Use steps 1 times");
    editor.wrote(BITE, "every: 1, times: 3").health_ends_at(100.0 - 3.0 * 3.0 * 4.0);
}

#[test]
fn renaming_an_actor_updates_its_steps_and_formulas() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Bite")
        .fill("actors 2 name", "rat")
        .wrote(BITE, r#"target: "rat""#)
        .wrote(BITE, "rat.Health");
    editor.shows("1 expectation met").undo().is_untouched();
}

#[test]
fn equipping_with_only_one_actor_asks_for_another() {
    let project = Sandbox::poisoning().with(BITE, r#"(duration: 5, actors: {"dummy": (template: "Dummy")})"#);
    let mut editor = Editor::on(&project);
    editor
        .go_to("Bite")
        .click("Add to steps")
        .click("New step: Equip an item")
        .shows("an item is an actor too")
        .lacks("``");
}
