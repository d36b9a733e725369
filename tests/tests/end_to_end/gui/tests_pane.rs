//! The Tests pane.

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";
const OTHER: &str = "Another.scenario.ron";

/// With a second scenario, in which the dummy is poisoned at 0 s.
fn with_steps(steps: &str) -> Sandbox {
    let apply = r#"(at: 0, do: Apply(effect: "Poison", target: "dummy"))"#;
    let text =
        format!(r#"(duration: 5, actors: {{"dummy": (template: "Dummy")}}, steps: [{apply}, {steps}])"#);
    Sandbox::poisoning().with(OTHER, text)
}

#[test]
fn what_an_edit_broke_comes_first_and_a_click_plays_it() {
    let project = with_steps(r#"(at: 1, do: Expect(value: "dummy.Health", is: 0))"#);
    let mut editor = Editor::on(&project);
    editor.click("Tests tab").tested().shows("1 of 2 scenarios failed").lacks("New: ");
    editor.fill("duration 1", "2").tested().shows("The last edit caused 1 failure");
    let new = "New: Bite at 5 s: dummy.Health is 92, expected 88";
    assert!(editor.rect(new).top() < editor.rect("Another at 1 s: dummy.Health is 96, expected 0").top());
    editor.undo().tested().shows("Bite passed").lacks("New: ");
    editor.click("Another at 1 s*").shows("Lane dummy Health: 96").shows("1 of 1 failed");
}

#[test]
fn accepting_writes_the_new_number_without_noise_and_can_be_undone() {
    let project = with_steps(r#"(at: 1, do: Expect(value: "0.1 + 0.2", is: 0))"#);
    let mut editor = Editor::on(&project);
    editor.click("Tests tab").tested().click("Accept Another at 1 s").wrote(OTHER, "is: 0.3)");
    editor.tested().shows("2 scenarios passed").undo().is_untouched();
}

#[test]
fn accepting_all_leaves_formulas_and_repeats_that_differ() {
    let project = with_steps(
        r#"(at: 1, every: 1, do: Expect(value: "dummy.Health", is: 0)),
        (at: 2, do: Expect(value: "dummy.Health", is: 1)),
        (at: 3, every: 1, do: Expect(value: "dummy.Health", is: 2))"#,
    );
    project.replace(BITE, "3 * 4", "2 * 4");
    let mut editor = Editor::on(&project);
    editor
        .click("Tests tab")
        .tested()
        .shows("(5 of 5 repeats fail)")
        .click("Accept Another at 1 s")
        .is_untouched();
    editor.click("Accept all").wrote(OTHER, "is: 0)").wrote(OTHER, "is: 92)").wrote(OTHER, "is: 88)");
    editor.wrote(BITE, "2 * 4").tested().click("Replace formula Bite at 5 s").wrote(BITE, "is: 88)");
    editor.undo().undo().is_untouched();
}

#[test]
fn a_scenario_with_an_error_is_listed_with_the_reason() {
    let project = with_steps(r#"(at: 1, do: Expect(value: "dummy.Helth", is: 0))"#);
    let mut editor = Editor::on(&project);
    editor.click("Tests tab").tested().shows("1 of 2 scenarios failed").shows("Helth");
    editor.click("Another: not played*").shows("Another tab");
}

#[test]
fn accepting_an_expected_event_writes_how_often_it_happened() {
    let project = with_steps(r#"(at: 2, do: ExpectEvent(event: Ticked, of: "Poison", count: 5))"#);
    let mut editor = Editor::on(&project);
    editor.click("Tests tab").tested().click("Accept Another at 2 s").wrote(OTHER, "count: 2");
}

#[test]
fn a_comment_beside_an_accepted_value_is_kept_and_pointed_out_until_it_changes() {
    let project = with_steps(
        r#"(at: 1, do: Expect(value: "dummy.Health", is: 95)), // 100 - 5
        // Still true.
        (at: 2, do: Expect(value: "dummy.Health", is: 92))"#,
    );
    let mut editor = Editor::on(&project);
    editor.click("Tests tab").tested().click("Accept all").wrote(OTHER, "is: 96)), // 100 - 5");
    editor.shows("may no longer be true").lacks("Still true").undo().lacks("may no longer be true");
    editor.tested().click("Accept all").click("Another, step 2: // 100 - 5");
    let mended = editor.value("File text").replace("100 - 5", "100 - 4");
    editor.click("File text").ctrl(egui::Key::A).send([egui::Event::Paste(mended)]).frames(2);
    editor.wrote(OTHER, "// 100 - 4").lacks("may no longer be true");
}

#[test]
fn a_scenario_that_uses_an_asset_with_errors_fails_here_and_in_the_preview() {
    let project = crate::broken_assets::expecting_nothing();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Tests tab").tested().shows("1 scenario passed");
    editor
        .edit_text(POISON, "source.Power", "source.Powr")
        .frames(1)
        .tested()
        .shows("1 of 1 scenario failed");
    editor.click("New: Bite: not played: venom/Poison.effect.ron*").shows("Powr");
    editor.go_to("Bite").click("Timeline tab").shows("This run fails").shows("Fails: errors");
}
