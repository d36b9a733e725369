//! Faults in play, as the Tests pane, the timeline and a quick look show them.

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

/// Each tick of Poison divides by 0, and Bite expects no damage.
fn dividing_by_zero() -> Sandbox {
    let project = Sandbox::poisoning();
    project.replace(POISON, "-source.Power", "-source.Power / (target.Health - 100)");
    project.replace(BITE, "3 * 4", "0");
    project
}

#[test]
fn a_faults_row_plays_its_scenario_and_its_pencil_opens_the_formula() {
    let project = dividing_by_zero();
    let mut editor = Editor::on(&project);
    editor.go_to("Vitals").click("Tests tab").tested().lacks("modifiers 1 magnitude");
    editor.click("Edit Bite at 1 s").shows("modifiers 1 magnitude").lacks("Close Bite");
    editor.click("Bite at 1 s: fault*").shows("1 fault in play").lacks("Quick look");
    assert_eq!(editor.value("Playhead"), "1 s");
}

#[test]
fn a_long_fault_leaves_room_for_its_scenario_and_time() {
    let project = dividing_by_zero();
    project.replace(POISON, "- 100)", &format!("- 100){}", " + source.Power".repeat(20)));
    let mut editor = Editor::on(&project);
    let row = editor.click("Tests tab").tested().rect("Bite at 1 s: fault*");
    // The message starts at the left, so what is only in the row's last part is the place.
    let end = row.with_min_x(row.right() - 100.0);
    assert!(editor.painted_text().into_iter().any(|text| end.contains_rect(text)));
}

#[test]
fn a_fault_is_expected_by_clicking() {
    let project = dividing_by_zero();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").shows("1 fault in play").shows("At 1 s, ").lacks("An expected fault");
    editor.fill("Playhead", "4").click("Add to steps").click("New step: Expect an event");
    editor.click("steps 3 do event").click("there is a fault in").pick("steps 3 do of", "Poison");
    editor.wrote(BITE, r#"ExpectEvent(event: Fault, of: "Poison")"#);
    editor.shows("2 expectations met").shows("An expected fault. At 1 s, ");
    editor.click("Tests tab").tested().shows("1 scenario passed");
}

#[test]
fn a_quick_look_tells_of_its_stand_in_for_a_caller_value() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.lacks("stand-in").edit_text(POISON, "-source.Power", "-1 - caller('State.Poisoned')").frames(2);
    editor.shows("a stand-in of 10 for State.Poisoned").health_ends_at(100.0 - 3.0 * 11.0);
}
