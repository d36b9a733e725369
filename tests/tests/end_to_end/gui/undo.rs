//! What makes one undo step.

use egui::{Key, vec2};

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const SIP: &str = "Sip.effect.ron";

fn sipping() -> Sandbox {
    let steps = r#"(execution: [
Let(name: "dose", value: "source.Power + has(target, 'State.Poisoned')"),
Modify(attribute: "Health", op: Add, magnitude: "-dose * 2"),
])"#;
    Sandbox::poisoning().with(SIP, steps)
}

#[test]
fn renaming_a_tag_an_attribute_or_a_let_updates_formulas_in_one_step() {
    let project = sipping();
    let mut editor = Editor::on(&project);
    editor.health_ends_at(100.0 - 4.0 * 2.0);
    editor
        .fill("execution 1 name", "gulp")
        .wrote(SIP, "-gulp * 2")
        .health_ends_at(92.0)
        .undo()
        .is_untouched();

    editor.click("Tags tab").right_click("Tag State.Poisoned, 2 uses").click("Rename…").enter("State.Ill");
    editor.wrote(SIP, "'State.Ill'").wrote(POISON, "State.Ill").undo().is_untouched();

    editor.go_to("Power").type_slowly("Might").press(Key::Enter);
    editor
        .wrote(SIP, "source.Might")
        .wrote(POISON, "-source.Might")
        .health_ends_at(92.0)
        .undo()
        .is_untouched();
}

#[test]
fn a_name_being_typed_is_kept_by_saving_or_folding_and_dropped_by_escape() {
    let project = sipping();
    let mut editor = Editor::on(&project);
    editor.click("execution 1 name").ctrl(Key::A).type_text("no").press(Key::Escape).is_untouched();
    editor.click("execution 1 name").ctrl(Key::A).type_text("gulp").save();
    assert!(project.read(SIP).contains("-gulp * 2"));
    editor
        .click("execution 1 name")
        .ctrl(Key::A)
        .type_text("swig")
        .click("Steps section")
        .wrote(SIP, "-swig * 2");
}

#[test]
fn each_drag_of_a_number_is_one_step_that_redo_brings_back() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let from = editor.rect("duration 1").center();
    let once = editor.drag(from, from + vec2(60.0, 0.0)).text(POISON).to_owned();
    let twice = editor.drag(from, from + vec2(60.0, 0.0)).text(POISON).to_owned();
    assert_ne!(once, twice);
    assert_eq!(editor.undo().text(POISON), once);
    editor.undo().is_untouched();
    assert_eq!(editor.ctrl(Key::Y).text(POISON), once);
    assert_eq!(editor.click("Edit").click("Redo: Edit Poison").text(POISON), twice);
}

#[test]
fn a_stretch_of_typing_is_one_step() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("description").type_slowly("It stings").wrote(POISON, "It stings").undo().is_untouched();
    editor
        .click("duration 1")
        .type_slowly("12.5")
        .wrote(POISON, "Seconds(12.5)")
        .undo()
        .frames(2)
        .is_untouched();
    assert_eq!(editor.value("duration 1"), "3");
    editor.click("duration 1").type_slowly("2 * level").press(Key::Enter).wrote(POISON, "2 * level");
    editor.undo().is_untouched();
}

#[test]
fn undo_in_a_files_text_takes_back_the_typing_and_not_an_earlier_edit() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "5").click("Show the file's text").click("File text").type_text("oops").undo();
    editor.wrote(POISON, "Seconds(5)");
    assert_eq!(editor.value("File text"), editor.text(POISON));
}

#[test]
fn a_name_left_half_typed_renames_nothing_later() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Power").type_text("Mig").click("Show the file's text");
    let before = editor.document().revision();
    assert_eq!(editor.click("Show the fields").document().revision(), before);
}

#[test]
fn a_click_on_another_control_keeps_the_name_and_does_its_own_job() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Power").type_text("Might").click("Add to attributes").enter("Mana");
    editor.wrote(POISON, "-source.Might").wrote("Vitals.attributes.ron", "Mana").health_ends_at(88.0);
}

#[test]
fn text_typed_into_a_file_is_saved_like_any_edit() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Show the file's text").click("File text").press(Key::End).type_text("// a note").save();
    assert!(project.read(POISON).contains("// a note"));
}

#[test]
fn a_mistyped_number_and_escape_put_the_old_value_back() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Vitals")
        .click("attributes 1 base")
        .type_slowly("2,500")
        .press(Key::Enter)
        .health_ends_at(88.0);
    editor
        .click("attributes 1 base")
        .type_slowly("77")
        .health_ends_at(65.0)
        .press(Key::Escape)
        .health_ends_at(88.0);
}

#[test]
fn undo_takes_back_a_step_tried_on_the_stage_before_any_earlier_edit() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "4").fill("Playhead", "1.5").click("Remove from dummy").health_ends_at(96.0);
    editor.undo().health_ends_at(84.0).undo().is_untouched();
}
