//! The import dialog, and exporting curves.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

#[test]
fn unreal_tags_are_previewed_and_imported_as_one_undo_step() {
    let ini = "+GameplayTagList=(Tag=Item.Axe,DevComment=Big)\nstray words\n\
        +GameplayTagList=(Tag=State.Poisoned,DevComment=Green)";
    let project = Sandbox::poisoning().with("Items.ini", ini);
    let mut editor = Editor::on(&project);
    editor.click("File").click("Import…").enter_path(&project.path("Missing.ini"));
    editor.shows("Cannot read").enter_path(&project.path("Items.ini")).frames(2);
    editor.shows("Added tag Item.Axe").shows("Changed tag State.Poisoned  “Losing health” → “Green”");
    editor.shows("Line 2: `stray words` was not understood").shows("This changes 2 files").is_untouched();
    editor.click("Changed 1").lacks("Added tag Item.Axe").click("Import");
    editor.shows("1 tag added, 1 tag changed").shows("Tag Item.Axe, 0 uses").wrote("Core.tags.ron", "Green");
    editor.undo().is_untouched();
}

#[test]
fn a_dropped_file_asks_what_it_leaves_open() {
    let project = Sandbox::poisoning().with("Spells.csv", "Name;1;2\nFire;1,250;2");
    let mut editor = Editor::on(&project);
    editor.drop_file(&project.path("Spells.csv")).shows("Line 2, column B: `1,250` is 1250");
    assert_eq!(editor.value("Import as"), "Curves");
    editor
        .click("Import")
        .is_untouched()
        .click("Comma: 1.234,5")
        .shows("Added curve Fire  at 1: 1.25, at 2: 2");
    editor.click("Decimal mark").click("Point: 1,234.5").fill("Name prefix", "Mage.").is_untouched();
    editor.press(Key::Enter).wrote("Spells/Mage.Fire.curve.ron", "(1, 1250)").shows("Curve plot");
    editor.drop_file(&project.path("Spells.csv")).click("Point: 1,234.5").fill("Name prefix", "Mage.");
    editor.shows("The project has all of this already").press(Key::Escape).lacks("Import Spells.csv");
}

#[test]
fn a_file_that_is_not_utf_8_is_shown_in_each_encoding() {
    let project = Sandbox::poisoning().with("Tags.csv", b"Tag,DevComment\nStun,\xd1\xa3\xd4\xce");
    let mut editor = Editor::on(&project);
    editor.drop_file(&project.path("Tags.csv")).shows("is not UTF-8").shows("Cyrillic (windows-1251): СЈФО");
    editor.click("Import").is_untouched().click("Simplified Chinese (GBK): 眩晕");
    editor.shows("Added tag Stun  “眩晕”").click("Import").wrote("Tags.tags.ron", "眩晕");
}

#[test]
fn a_table_asks_before_it_replaces_what_is_not_its_own() {
    let project =
        Sandbox::poisoning().with("Fire.curve.ron", "(keys: [(1, 4)])").with("Troll.csv", "---,1\nFire,9");
    let mut editor = Editor::on(&project);
    editor.drop_file(&project.path("Troll.csv")).shows("would replace `Fire`").click("Import").is_untouched();
    editor.click("Replace").shows("Changed curve Fire  at 1: 4 → 9");
    editor
        .click("Replace values that did not come from this file")
        .click("Keep both, with the prefix “Troll.”");
    editor.click("Import").wrote("Troll/Troll.Fire.curve.ron", "(1, 9)");
    assert_eq!(project.read("Fire.curve.ron"), "(keys: [(1, 4)])");
}

#[test]
fn a_long_file_draws_only_the_rows_in_view_and_can_be_searched() {
    let rows: String = (0..2000).map(|row| format!("Tag{row}\n")).collect();
    let project = Sandbox::poisoning().with("Many.csv", format!("Tag\n{rows}"));
    let mut editor = Editor::on(&project);
    editor.leave_jobs_running().drop_file(&project.path("Many.csv")).until(|editor| editor.has("Added 2000"));
    editor
        .shows("Added tag Tag0")
        .lacks("Added tag Tag1999")
        .fill("Filter by name", "g1999")
        .shows("Added tag Tag1999");
    editor.click("Cancel").is_untouched();
}

#[test]
fn a_sheet_of_actors_updates_a_template() {
    let project = Sandbox::poisoning().with("Foes.csv", "Name\tHealth\nDummy\t70");
    let mut editor = Editor::on(&project);
    editor.drop_file(&project.path("Foes.csv")).shows("Changed actor template Dummy  Health none → 70");
    editor.click("Import").wrote("Dummy.actor.ron", "\"Health\": 70");
}

#[test]
fn a_drop_with_no_project_says_what_to_do() {
    Editor::welcome().drop_file("Tags.ini".as_ref()).shows("pen or start a project");
}

#[test]
fn curves_are_exported_from_the_file_menu() {
    let project = Sandbox::poisoning().with("Fire.curve.ron", "(keys: [(1, 4), (2, 8)])");
    Editor::on(&project).click("File").click("Export curves as CSV…").enter_path(&project.path("Out.csv"));
    assert_eq!(project.read("Out.csv"), "---,1,2\nFire,4,8\n");
}
