//! What a rename leaves behind for saved games.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const KEEP: &str = "Keep the old name working, for game code and saved games";

fn redirects(editor: &Editor) -> Vec<String> {
    let settings = editor.document().project().settings().unwrap();
    settings.redirects.iter().map(|it| format!("{} > {}", it.from, it.to)).collect()
}

fn rename<'a>(editor: &'a mut Editor, effect: &str) -> &'a mut Editor {
    editor.right_click(&format!("{effect}.effect.ron")).click("Rename…")
}

#[test]
fn a_saved_name_gets_one_redirect_unless_the_designer_declines() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    rename(&mut editor, "Poison").shows(KEEP).enter("Toxin");
    rename(&mut editor, "Toxin").lacks(KEEP).enter("Venom");
    assert_eq!(redirects(&editor), ["Poison > Venom"]);
    rename(&mut editor, "Venom").enter("Poison");
    assert_eq!(redirects(&editor), [""; 0]);
    rename(&mut editor, "Poison").type_text("Bane").click(KEEP).press(Key::Enter).shows("Close Bane");
    assert_eq!(redirects(&editor), [""; 0]);
}

#[test]
fn a_new_asset_gets_none_and_one_that_takes_an_old_name_removes_its_redirect() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.right_click("Poison.effect.ron").click("Duplicate…").press(Key::Enter);
    rename(&mut editor, "PoisonCopy").enter("Sting").save();
    assert_eq!(redirects(&editor), [""; 0]);
    rename(&mut editor, "Sting").enter("Barb").save();
    assert_eq!(redirects(&editor), ["Sting > Barb"]);
    editor.right_click("Poison.effect.ron").click("Duplicate…").enter("Sting");
    assert_eq!(redirects(&editor), [""; 0]);
    assert_eq!(redirects(editor.undo()), ["Sting > Barb"]);
}

#[test]
fn a_dragged_tag_keeps_its_old_name_working() {
    let project = Sandbox::poisoning().with("More.tags.ron", r#"(tags: {"Harm": ""})"#);
    let mut editor = Editor::on(&project);
    editor.click("Tags tab").drag_onto("Tag State, *", "Tag Harm, *");
    assert_eq!(redirects(&editor), ["State > Harm.State"]);
}
