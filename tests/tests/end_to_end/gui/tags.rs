//! The tag tree.

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

#[test]
fn tags_are_added_described_searched_and_counted() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Tags tab").click("New tag").enter("Damage.Fire").shows("Tag Damage.Fire, 0 uses");
    editor
        .click("Tag description")
        .type_slowly("Very hot")
        .wrote("Core.tags.ron", r#""Damage.Fire": "Very hot""#);
    editor.fill("Search tags", "hot").shows("Tag Damage.Fire").lacks("Tag State");
    editor.fill("Search tags", "pois").click("Tag State.Poisoned, 1 use").shows("Use in Poison");
    editor.undo().wrote("Core.tags.ron", r#""Damage.Fire": """#).undo().is_untouched();
}

#[test]
fn dragging_a_tag_onto_another_moves_it_with_its_uses() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Tags tab").click("New tag").enter("Ailment");
    editor.drag_onto("Tag State, *", "Tag State.Poisoned, *").wrote(POISON, r#"["State.Poisoned"]"#);
    editor.drag_onto("Tag State.Poisoned, *", "Tag Ailment, *").wrote(POISON, r#"["Ailment.Poisoned"]"#);
    editor.drag_onto("Tag Ailment.Poisoned, *", "New tag").wrote(POISON, r#"["Poisoned"]"#);
}

#[test]
fn a_picker_creates_a_missing_tag_in_the_same_undo_step() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Add to grants").type_text("State.Sick").click("Choose Create the tag*");
    editor.wrote("Core.tags.ron", "State.Sick").shows("Lane dummy State.Sick: ×1").undo().is_untouched();
}
