//! Selecting several assets, and the keys of the project list and the tag tree.

use egui::{Event, Key, Modifiers};

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    let sandbox = Sandbox::poisoning().with("venom/Acid.effect.ron", "()");
    sandbox.with("venom/Rot.effect.ron", r#"(parent: "Acid")"#).with("spare/Salt.effect.ron", "()")
}

fn click_with<'a>(editor: &'a mut Editor, modifiers: Modifiers, name: &str) -> &'a mut Editor {
    editor
        .send([Event::ModifiersChanged(modifiers)])
        .click(name)
        .send([Event::ModifiersChanged(Modifiers::NONE)])
}

fn select_acid_and_rot(editor: &mut Editor) -> &mut Editor {
    click_with(editor.go_to("Acid").click("Acid.effect.ron"), Modifiers::COMMAND, "Rot.effect.ron")
}

fn paths(editor: &Editor) -> Vec<&str> {
    let all = editor.document().project().files().map(|file| file.path());
    all.filter(|path| path.ends_with(".effect.ron")).collect()
}

#[test]
fn several_assets_are_deleted_moved_dragged_or_duplicated_as_one_step() {
    let project = project();
    let mut editor = Editor::on(&project);
    select_acid_and_rot(&mut editor).press(Key::Delete).lacks("This would break");
    assert_eq!(paths(&editor), ["spare/Salt.effect.ron", POISON]);
    editor.undo().is_untouched();

    select_acid_and_rot(&mut editor).right_click("Rot.effect.ron").click("Move to a folder…").enter("old");
    assert_eq!(paths(&editor)[..2], ["old/Acid.effect.ron", "old/Rot.effect.ron"]);
    // The selection has gone along.
    editor.drag_onto("Rot.effect.ron", "Folder spare");
    assert_eq!(paths(&editor)[..2], ["spare/Acid.effect.ron", "spare/Rot.effect.ron"]);
    editor.undo().undo().is_untouched();

    select_acid_and_rot(&mut editor).right_click("Acid.effect.ron").click("Duplicate");
    editor.wrote("venom/RotCopy.effect.ron", r#"parent: "AcidCopy""#).undo().is_untouched();
}

#[test]
fn shift_selects_a_range_and_a_deletion_that_breaks_something_asks() {
    let project = project();
    let mut editor = Editor::on(&project);
    click_with(editor.go_to("Acid").click("Acid.effect.ron"), Modifiers::SHIFT, "Rot.effect.ron");
    editor.press(Key::Delete).shows("Delete 3 assets?").shows("This would break 1 file").is_untouched();
    assert_eq!(paths(editor.click("Delete anyway")), ["spare/Salt.effect.ron"]);
}

#[test]
fn what_is_selected_but_filtered_out_of_sight_is_spared() {
    let project = project();
    let mut editor = Editor::on(&project);
    select_acid_and_rot(&mut editor).fill("Filter", "Rot").right_click("Rot.effect.ron").click("Delete");
    assert_eq!(paths(&editor), ["spare/Salt.effect.ron", "venom/Acid.effect.ron", POISON]);
}

#[test]
fn arrows_walk_the_list_and_enter_opens_and_f2_renames() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Acid")
        .click("Acid.effect.ron")
        .press(Key::ArrowDown)
        .press(Key::Enter)
        .shows("Close Poison");
    editor.press(Key::F2).enter("Venom").shows("Venom.effect.ron").frames(2);
    editor.keys(Modifiers::SHIFT, Key::ArrowUp).right_click("Rot.effect.ron").shows("2 assets selected");
    editor.press(Key::Escape).press(Key::ArrowLeft).press(Key::ArrowLeft).lacks("Rot.effect.ron");
    editor.press(Key::ArrowRight).shows("Rot.effect.ron");
}

#[test]
fn delete_is_the_lists_only_until_a_click_elsewhere() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor.go_to("Rot").press(Key::Delete).is_untouched();
    editor.click("Rot.effect.ron").click("Log tab").press(Key::Delete).is_untouched();
    editor.click("Rot.effect.ron").click("Filter").press(Key::Delete).is_untouched();
}

#[test]
fn f2_renames_the_selected_tag() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor.click("Tags tab").click("Tag State.Poisoned, *").press(Key::F2).enter("State.Ill");
    editor.wrote(POISON, "State.Ill");
}

#[test]
fn delete_spares_the_asset_after_a_paste_or_a_jump() {
    let project = project();
    let mut editor = Editor::on(&project);
    editor.go_to("Acid").click("Rot.effect.ron").paste("anything").press(Key::Delete).is_untouched();
    editor.click("Rot.effect.ron").go_to("Salt").press(Key::Delete).is_untouched();
}
