//! Opening and closing projects, their settings, and finding things in them.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::{Sandbox, files_in, repository};

#[test]
fn a_project_opens_by_its_path_and_again_from_the_recent_ones() {
    let (project, mut editor) = (Sandbox::poisoning(), Editor::welcome());
    editor.click("Open a project").enter_path(&project.path("venom")).shows("Folder that holds gasworks.ron");
    editor.enter_path(project.folder()).health_ends_at(100.0 - 3.0 * 4.0);
    editor.click("File").click("Close project").shows("Open a project");
    editor.click(project.folder().to_str().unwrap()).shows("Poison tab");

    let other = Sandbox::empty();
    editor.click("File").click("New project…").enter_path(other.folder()).shows("Nothing is open");
    editor.click("File").click("Open recent").click(project.folder().to_str().unwrap()).shows("Poison tab");
}

#[test]
fn closing_with_unsaved_edits_asks_and_does_as_it_is_told() {
    let project = Sandbox::poisoning();
    let (before, mut editor) = (project.files(), Editor::on(&project));
    editor.fill("duration 1", "5").click("File").click("Close project").shows("Save your edits?");
    editor.click("Cancel").wrote(POISON, "Seconds(5)");
    editor.close_the_window().shows("Save your edits?").click("Cancel");
    editor.ctrl(Key::Q).shows("Save your edits?").press(Key::Escape).lacks("Save your edits?");
    editor.click("File").click("Close project").click("Discard edits").shows("Open a project");
    assert!(project.files() == before);

    editor.click(project.folder().to_str().unwrap()).fill("duration 1", "6");
    editor.click("File").click("Close project").click("Save").shows("Open a project");
    assert!(project.read(POISON).contains("Seconds(6)"));
}

#[test]
fn settings_name_the_project_and_declare_context_fields() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Edit").click("Project settings").fill("name", "Swamp");
    editor.click("Add to context").fill("context 2", "blocked");
    editor.wrote("gasworks.ron", r#"context: ["critical", "blocked"]"#);
    assert_eq!(editor.document().name(), "Swamp");
}

#[test]
fn go_to_finds_assets_attributes_and_tags() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("bit").shows("Close Bite").go_to("power").shows("Close Vitals");
    assert!(editor.is_focused("attributes 2 name"));
    editor.go_to("State.Poisoned").shows("Granted by");
    editor.go_to("zzz").shows("Nothing matches").press(Key::Escape).lacks("Nothing matches").is_untouched();
}

#[test]
fn a_new_project_can_start_from_the_turn_based_sample_and_opens_on_its_fight() {
    let (sandbox, mut editor) = (Sandbox::empty(), Editor::welcome());
    editor.click("New project").shows("Arena sample").click("Tactics sample");
    editor.click("Browse…").shows("type the path");
    editor.fill("Folder for the new project", sandbox.path("Skirmish").to_str().unwrap());
    editor.shows("Close Fight").shows("Strike");
    assert!(files_in(&sandbox.path("Skirmish")) == files_in(&repository("sample-tactics")));
}
