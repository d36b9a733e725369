//! The effect panel.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

#[test]
fn steps_run_in_the_order_that_they_are_put_in() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.ctrl(Key::N).enter("Smite").click("Steps section");
    editor
        .click("Add to execution")
        .click("New Modify")
        .fill("execution 1 magnitude", "-20")
        .health_ends_at(80.0);
    editor.click("Move or duplicate execution 1").click("Duplicate").health_ends_at(60.0);
    editor.click("execution 2 op").click("Override").fill("execution 2 magnitude", "50").health_ends_at(50.0);
    editor.click("Move or duplicate execution 2").click("Move up").health_ends_at(50.0 - 20.0);
    editor.drag_onto("Move or duplicate execution 1", "execution 2 op").health_ends_at(50.0);
    editor.click("Remove execution 2").health_ends_at(80.0);
}

#[test]
fn a_condition_decides_whether_the_effect_lands() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Conditions section").click("Add to requires").click("New when");
    editor.fill("requires when", "target.Health < 50").health_ends_at(100.0);
    editor.fill("requires when", "target.Health > 50").health_ends_at(88.0);
    editor.click("Add to requires").click("New none").pick("Add to requires none", "State.Poisoned");
    editor.wrote(POISON, r#"none: ["State.Poisoned"]"#).shows("lacks State.Poisoned");
}

#[test]
fn switching_something_off_and_on_loses_no_value() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let effect = |editor: &Editor| editor.document().project().asset(POISON).cloned();
    let before = effect(editor.click("Use stacking").fill("stacking limit", "2"));
    for switch in ["Use period", "Use stacking limit", "Use stacking"] {
        assert_ne!(effect(editor.click(switch)), before);
        assert_eq!(effect(editor.click(switch)), before);
    }
    editor.click("duration").click("Instant").lacks("Use period").click("duration").click("Seconds");
    assert_eq!(effect(&editor), before);
}

#[test]
fn a_child_writes_only_what_differs_from_its_parent() {
    const CHILD: &str = "venom/Lingering.effect.ron";
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .ctrl(Key::N)
        .enter("Lingering")
        .click("Parent section")
        .pick("parent", "Poison")
        .health_ends_at(88.0);
    let bare = editor.text(CHILD).to_owned();
    editor.fill("duration 1", "5").health_ends_at(100.0 - 5.0 * 4.0);
    let written: String = editor.text(CHILD).split_whitespace().collect();
    assert_eq!(written.replace(",)", ")"), r#"(parent:"Poison",duration:Seconds(5))"#);
    assert_eq!(editor.click("Inherit duration").health_ends_at(88.0).text(CHILD), bare);
}

/// The sketch applies 4 s at 0, 1.3, 2.2 and 3.5 s.
#[test]
fn the_stacking_sketch_follows_the_policy() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Use stacking").shows("Stacking sketch: ends at 7.5 s");
    editor.click("stacking duration").click("leaves the time alone").shows("ends at 4 s");
    editor.click("stacking expiry").click("one falls off").shows("ends at 12 s");
    editor.click("stacking expiry").click("the time starts again").shows("never ends");
}

#[test]
fn typing_in_a_picker_leaves_the_panel_where_it_is() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.unfold_everything();
    let before = editor.rect("Add to cues");
    assert_eq!(
        editor.click("Add to cues").type_slowly("Sta").shows("Choose State").rect("Add to cues"),
        before
    );
}
