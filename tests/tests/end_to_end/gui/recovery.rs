//! Unsaved edits after a crash.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::{Sandbox, repository};

const QUESTION: &str = "Restore your unsaved edits?";

fn copies(data: &Sandbox) -> usize {
    // A folder may be removed while this looks.
    let folders = std::fs::read_dir(data.path("recovery")).into_iter().flatten().flatten();
    folders.filter(|folder| folder.path().join("unsaved").exists()).count()
}

/// The data folder and the project, after a crash with the poison's duration at 5.
fn crashed() -> (Sandbox, Sandbox) {
    let (data, project) = (Sandbox::empty(), Sandbox::poisoning());
    Editor::started(&data, Some(&project)).fill("duration 1", "5");
    (data, project)
}

#[test]
fn the_next_start_restores_the_edits_as_one_undo_step() {
    let (data, project) = (Sandbox::empty(), Sandbox::poisoning());
    let (before, mut editor) = (project.files(), Editor::started(&data, Some(&project)));
    editor.fill("duration 1", "5").right_click("Poison.effect.ron").click("Rename…").enter("Toxin");
    drop(editor);

    let mut editor = Editor::started(&data, None);
    editor.shows(QUESTION).shows("Toxin.effect.ron (new)").shows("Poison.effect.ron (to be deleted)");
    editor.click("Restore").shows("Close Toxin").health_ends_at(80.0).undo().health_ends_at(88.0);
    assert!(project.files() == before);
    editor.ctrl(Key::Y).save().until(|_| copies(&data) == 0);
    assert!(project.read("venom/Toxin.effect.ron").contains("Seconds(5)"));
}

#[test]
fn only_discarding_gives_the_edits_up() {
    let (data, project) = crashed();
    Editor::started(&data, Some(&project)).press(Key::Escape).lacks(QUESTION).close_the_window();
    Editor::started(&data, Some(&project)).click("Restore");
    assert_eq!(copies(&data), 1);

    let mut editor = Editor::started(&data, Some(&project));
    editor.click("Not now").lacks(QUESTION).click("File").click("Restore unsaved edits…");
    editor.click("Discard them").lacks(QUESTION).is_untouched();
    assert!(data.files().is_empty());
}

#[test]
fn edits_that_were_saved_or_discarded_on_leaving_are_not_offered() {
    let (data, project) = (Sandbox::empty(), Sandbox::poisoning());
    for choice in ["Discard edits", "Save"] {
        let mut editor = Editor::started(&data, Some(&project));
        editor.fill("duration 1", "5").until(|_| copies(&data) == 1).close_the_window().click(choice);
        assert!(data.files().is_empty());
    }
}

#[test]
fn a_file_that_changed_meanwhile_is_a_conflict_even_after_another_crash() {
    let (data, project) = crashed();
    project.replace(POISON, "3.0", "4.0");
    for _ in 0..2 {
        let mut editor = Editor::started(&data, Some(&project));
        editor.shows("(also changed on disk)").click("Restore").shows("Changed here and on disk");
    }
    Editor::started(&data, Some(&project)).click("Restore").click("Keep mine").save();
    assert!(project.read(POISON).contains("Seconds(5)"));
}

#[test]
fn two_editors_leave_each_others_copies_alone() {
    let (data, project) = (Sandbox::empty(), Sandbox::poisoning());
    let mut first = Editor::started(&data, Some(&project));
    first.fill("duration 1", "5").until(|_| copies(&data) == 1);
    let mut second = Editor::started(&data, Some(&project));
    second.lacks(QUESTION).fill("duration 1", "6").until(|_| copies(&data) == 2);
    second.close_the_window().click("Discard edits");
    drop(first);
    Editor::started(&data, Some(&Sandbox::poisoning())).lacks(QUESTION);
    Editor::started(&data, Some(&project)).click("Restore").wrote(POISON, "Seconds(5)").lacks(QUESTION);
}

#[test]
fn a_copy_that_cannot_be_kept_is_reported() {
    let (data, project) = (Sandbox::empty().with("recovery", "a file, not a folder"), Sandbox::poisoning());
    let mut editor = Editor::started(&data, Some(&project));
    editor.fill("duration 1", "5").until(|editor| editor.has("would not survive a crash"));
}

#[test]
fn the_frozen_copy_is_still_restored_and_a_newer_one_is_left_alone() {
    let project = Sandbox::poisoning().with("Child.effect.ron", "(parent: \"Old\")\n");
    let frozen = std::fs::read_to_string(repository("tests/fixtures/format-1/rename.edits")).unwrap();
    let copy = frozen.replace("\"/studio/game\"", &format!("{:?}", project.folder().canonicalize().unwrap()));
    let newer = copy.replace("GASWEDIT 1", "GASWEDIT 2");
    let data = Sandbox::empty().with("recovery/1/unsaved", copy).with("recovery/2/unsaved", &newer);
    let mut editor = Editor::started(&data, None);
    editor
        .click("Restore")
        .lacks(QUESTION)
        .wrote("Child.effect.ron", "New")
        .wrote("fire/New.effect.ron", "火");
    assert_eq!(data.read("recovery/2/unsaved"), newer);
}
