//! Problems, broken files and changes on disk.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::{MISSPELT, Sandbox};

#[test]
fn a_problem_leads_to_its_field_even_in_a_folded_section() {
    let project = Sandbox::poisoning().with("venom/Typo.effect.ron", MISSPELT);
    let mut editor = Editor::on(&project);
    editor.click("Problems tab").click("venom/Typo.effect.ron:*");
    assert!(editor.is_focused("modifiers 1 attribute"));
    editor.click("Modifiers section").lacks("modifiers 1 attribute").click("venom/Typo.effect.ron:*");
    assert!(editor.is_focused("modifiers 1 attribute"));
    editor.press(Key::Enter).enter("Health").shows("No problems");
}

#[test]
fn export_refuses_while_there_are_errors() {
    let project = Sandbox::poisoning().with("venom/Typo.effect.ron", MISSPELT);
    let (before, mut editor) = (project.files(), Editor::on(&project));
    editor.ctrl(Key::E).shows("The project has 1 error").shows("Helth").lacks("Bundle file");
    editor.click("Dismiss").lacks("The project has 1 error");
    assert!(project.files() == before);
}

#[test]
fn the_editor_exports_the_constants_that_the_command_does() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("File").click("Export names for Rust…").press(Key::Enter).shows("Exported");
    editor.go_to("Export names for C").press(Key::Enter).shows("names.h");
    let ran = project.gasworks_changing_nothing("export . --rust names.rs --c names.h");
    ran.says("names.rs is up to date").says("names.h is up to date");
}

#[test]
fn a_broken_file_stops_nothing_and_is_untouched_until_it_is_repaired() {
    const BROKEN: &str = "venom/Torn.effect.ron";
    let project = Sandbox::poisoning().with(BROKEN, "(duration: Infinite");
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "4").health_ends_at(84.0).go_to("Torn").shows("Line 1, column").save();
    assert_eq!(project.read(BROKEN), "(duration: Infinite");
    editor
        .click("File text")
        .ctrl(Key::End)
        .type_text(")")
        .save()
        .click("Show the fields")
        .shows("Until removed");
    assert_eq!(project.read(BROKEN), "(duration: Infinite)");
}

#[test]
fn a_change_on_disk_is_reloaded_and_a_conflict_is_the_users_to_settle() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    project.replace(POISON, "3.0", "4.0");
    editor.until(|editor| editor.has("Reloaded")).health_ends_at(84.0).fill("duration 1", "5");

    project.replace(POISON, "4.0", "6.0");
    editor.until(|editor| editor.has("Keep mine")).click("Take the one on disk").health_ends_at(76.0);
    editor.fill("duration 1", "2");
    project.replace(POISON, "6.0", "7.0");
    editor.until(|editor| editor.has("Keep mine")).click("Keep mine").health_ends_at(92.0).save();
    assert!(project.read(POISON).contains("Seconds(2)"));
}

#[test]
fn a_deleted_folder_that_a_save_brings_back_is_watched_again() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    std::fs::remove_dir_all(project.folder()).unwrap();
    editor.until(|editor| editor.has("Dismiss")).save().shows("Saved 6 files");
    project.replace(POISON, "3.0", "4.0");
    editor.until(|editor| editor.has("Reloaded")).health_ends_at(84.0);
}

#[test]
fn typing_after_a_jump_to_a_number_replaces_it() {
    let project = Sandbox::poisoning().with("zap/Zap.effect.ron", "(chance: 50)");
    let mut editor = Editor::on(&project);
    editor.click("Problems tab");
    let problem = editor.words().into_iter().find(|words| words.contains("chance of 50")).unwrap();
    editor.click(&problem).enter("0.5").wrote("zap/Zap.effect.ron", "chance: 0.5,");
}
