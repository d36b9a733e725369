//! The start page: samples, tutorials, new projects and recent ones.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::{Sandbox, repository};

fn started() -> (Sandbox, Editor) {
    let (data, mut editor) = (Sandbox::empty(), Editor::welcome());
    editor.harness().state_mut().as_mut().unwrap().keep_own_projects_in(data.folder().to_owned());
    (data, editor)
}

#[test]
fn the_arena_can_be_played_after_one_click_and_says_with_which_keys() {
    let (_data, mut editor) = started();
    editor.click("Play the arena").shows("Walk with W, A, S and D").shows("player on the stage");
    editor.lacks("Project tab").press(Key::Num1).wrote("Playground.scenario.ron", "at: 0");
    editor.click("See how it is made (F11)").shows("Close Playground");
    editor.go_to("Bleed").lacks("Walk with W, A, S and D");
}

#[test]
fn the_tactics_sample_opens_on_its_fight() {
    let (_data, mut editor) = started();
    editor
        .click("Play the tactics game")
        .shows("T to end your turn")
        .shows("knight on the stage")
        .is_untouched();
}

#[test]
fn the_sample_opens_on_its_playground_by_its_folder_too() {
    let project = Sandbox::copy_of("sample-project");
    Editor::on(&project).shows("Close Playground").shows("cast with 1 to 9").lacks("Inspired tab");
}

#[test]
fn a_playground_gives_way_to_what_is_opened_until_it_is_played_in() {
    let project = Sandbox::copy_of("sample-project");
    Editor::on(&project).go_to("Fireball").lacks("troll on the stage");
    let mut editor = Editor::on(&project);
    let stage = editor.rect("dummy on the stage*").center();
    editor.point_at(stage).press(Key::Num1).press(Key::Space).save().shows("All saved");
    editor.go_to("Fireball").shows("troll on the stage");
}

#[test]
fn a_tutorial_opens_beside_a_new_project_each_time_and_comes_back_with_it() {
    let (data, mut editor) = started();
    editor.click("Tutorial: Your first effect").shows("Nothing is open");
    assert_eq!(editor.value("On this page"), "Your first effect");
    editor
        .ctrl(Key::N)
        .enter("Poison")
        .save()
        .click("Help")
        .click("Follow a tutorial")
        .click("Your first effect");
    assert_eq!(editor.shows("Nothing is open").document().name(), "Your first effect 2");

    let first = data.path("tutorials").join("Your first effect");
    let mut editor = editor.restarted();
    editor.lacks("On this page").click(first.to_str().unwrap()).shows("Close Poison");
    assert_eq!(editor.value("On this page"), "Your first effect");
}

#[test]
fn a_new_project_is_one_click_and_a_folder() {
    let (sandbox, mut editor) = started();
    editor.click("Start from Tactics sample").enter_path(&sandbox.path("Skirmish")).shows("Close Fight");
    assert_eq!(editor.clicks(), 1);
}

#[test]
fn a_recent_project_has_its_name_and_a_missing_one_says_so_and_can_be_removed() {
    let project = Sandbox::empty().with("gasworks.ron", r#"(format: 1, name: "Swamp")"#);
    let folder = project.folder().to_str().unwrap();
    let mut editor = Editor::on(&project).restarted();
    assert_eq!(editor.value(folder), "Swamp");

    std::fs::remove_file(project.path("gasworks.ron")).unwrap();
    let mut editor = editor.restarted();
    assert_eq!(editor.value(folder), "Swamp (missing)");
    editor.click(&format!("Forget {folder}")).lacks(folder).restarted().lacks(folder);
}

#[test]
fn preferences_from_before_sessions_keep_their_projects_and_their_layout() {
    let project = Sandbox::poisoning();
    let frozen =
        std::fs::read_to_string(repository("tests/fixtures/preferences-without-sessions.ron")).unwrap();
    let stored = frozen.replace("\"/studio/game\"", &format!("{:?}", project.folder()));
    let mut editor = Editor::remembering(ron::from_str(&stored).unwrap());
    editor.click(project.folder().to_str().unwrap()).shows("Run sweep");
}
