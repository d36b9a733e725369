//! Undo and redo show what they changed.

use egui::Key;
use gasworks::analysis::compare::changed_spot;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

#[test]
fn undo_and_redo_open_the_asset_and_leave_the_keys_free() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "4").go_to("Vitals").click("Sweep tab").undo().shows("Close Poison");
    assert!(editor.value("duration 1") == "3" && !editor.is_focused("duration 1"));
    editor.click("Close Poison").ctrl(Key::Y).shows("Close Poison");
    assert_eq!(editor.value("duration 1"), "4");
}

#[test]
fn undo_unfolds_the_field_and_brings_back_a_deleted_asset() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .fill("modifiers 1 magnitude after", "-1")
        .click("Modifiers section")
        .lacks("modifiers 1 magnitude");
    editor.undo().shows("modifiers 1 magnitude");
    editor.right_click("Bite.scenario.ron").click("Delete").undo().shows("Close Bite");
}

#[test]
fn undo_in_the_table_goes_to_the_cell() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Table tab").click("Poison: Duration").enter("4").click("Poison: Chance").undo();
    assert_eq!(editor.rect("Table cursor"), editor.rect("Poison: Duration"));
}

#[test]
fn of_several_files_the_one_that_was_edited_or_renamed_is_shown() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let before = editor.document().project().clone();
    editor.click("Add to grants").type_text("State.Sick").click("Choose Create the tag*");
    let (path, field) = changed_spot(editor.document().project(), &before, None).unwrap();
    assert_eq!((path.as_str(), field.unwrap().to_string().as_str()), (POISON, "grants"));
    editor
        .right_click("Poison.effect.ron")
        .click("Rename…")
        .enter("Venom")
        .go_to("Bite")
        .undo()
        .shows("Close Poison");
}
