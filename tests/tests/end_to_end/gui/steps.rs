//! Rearranging steps, and the steps that reach other effects and actors.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

/// Takes 1, then 10 in a branch that never runs, then 20.
fn smite() -> Sandbox {
    let take = |amount: u32| format!(r#"Modify(attribute: "Health", op: Add, magnitude: -{amount})"#);
    let steps = format!("(execution: [{}, If(condition: 0, then: [{}]), {}])", take(1), take(10), take(20));
    Sandbox::poisoning().with("Smite.effect.ron", steps)
}

#[test]
fn a_step_is_dragged_into_and_out_of_a_branch() {
    let project = smite();
    let mut editor = Editor::on(&project);
    editor.go_to("Smite").health_ends_at(100.0 - 21.0);
    editor.drag_onto("Move or duplicate execution 2", "execution 2 then 1 op").is_untouched();
    editor.drag_onto("Move or duplicate execution 1", "Add to execution 2 then").health_ends_at(100.0 - 20.0);
    editor.drag_onto("Move or duplicate execution 1 then 1", "execution 2 op").health_ends_at(100.0 - 30.0);
    editor.drag_onto("Move or duplicate execution 1 then 1", "Add to execution 1 otherwise");
    editor.health_ends_at(100.0 - 31.0).undo().undo().undo().is_untouched();
}

#[test]
fn a_steps_menu_moves_wraps_and_unwraps_it() {
    let project = smite();
    let mut editor = Editor::on(&project);
    editor.go_to("Smite").click("Move or duplicate execution 3").click("Move into the If above");
    editor.health_ends_at(100.0 - 1.0);
    editor.click("Move or duplicate execution 2 then 1").click("Move out").health_ends_at(100.0 - 11.0);
    editor.click("Move or duplicate execution 1").click("Wrap in an If").health_ends_at(100.0 - 11.0);
    editor.fill("execution 1 condition", "0").health_ends_at(100.0 - 10.0);
    editor
        .click("Move or duplicate execution 2")
        .click("Replace with its steps")
        .health_ends_at(100.0 - 30.0);
}

#[test]
fn there_is_an_other_party_only_inside_nearby() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Steps section").click("Add to execution").click("New Nearby");
    editor.click("Add to execution 1 steps").click("New Extend").click("More of execution 1 steps 1");
    editor.click("execution 1 steps 1 on").click("other");
    editor.shows("finds any enemy within 5 of the target, then extends itself on each by 1 s");
    editor
        .click("Add to execution")
        .click("New ChangeCooldown")
        .shows("shortens the cooldown of every ability by 1 s");
    let others = |editor: &Editor| editor.words().iter().filter(|word| *word == "other").count();
    let before = others(&editor);
    assert_eq!(others(editor.click("execution 2 on")), before);
    assert_eq!(others(editor.press(Key::Escape).click("execution 1 steps 1 on")), before + 1);
}

#[test]
fn a_context_field_starts_as_passed_on_and_says_so_when_folded() {
    let steps = r#"(execution: [Apply(effect: "Poison"), Send(event: "State.Poisoned")])"#;
    let project = Sandbox::poisoning()
        .with("gasworks.ron", r#"(format: 1, context: ["critical"])"#)
        .with("Crit.effect.ron", steps);
    let mut editor = Editor::on(&project);
    editor.go_to("Crit").click("More of execution 1").pick("Add to execution 1 context", "critical");
    editor.wrote("Crit.effect.ron", r#"{"critical": "context.critical"}"#);
    editor.shows("applies Poison (passing on critical)");
    let is_noted = |editor: &Editor| editor.words().iter().any(|words| words == "passing on critical");
    assert!(!is_noted(&editor));
    assert!(is_noted(editor.click("More of execution 1")));
    editor.click("More of execution 2").pick("Add to execution 2 context", "critical");
    editor.shows("sends State.Poisoned (passing on critical)");
    editor.fill("execution 2 context 1", "2").shows("sends State.Poisoned (with critical = 2)");
    editor.go_to("Bite").click("More of steps 1").pick("Add to steps 1 do context", "critical");
    editor.wrote("venom/Bite.scenario.ron", r#"{"critical": 1}"#);
}
