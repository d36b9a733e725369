//! What version control does to the folder of an open project.

use std::fs;

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

fn spell(index: usize) -> String {
    format!("spells/Spell{index}.effect.ron")
}

fn check_out(project: &Sandbox, branch: &str) {
    (0..300).for_each(|index| project.write(&spell(index), format!("(description: \"{branch} {index}\")")));
}

#[test]
fn a_branch_switch_reloads_hundreds_of_files_and_asks_once_for_all_conflicts() {
    let project = Sandbox::poisoning();
    check_out(&project, "main");
    let mut editor = Editor::on(&project);
    let has_come = |editor: &Editor, branch: &str| editor.text(&spell(299)).contains(branch);
    check_out(&project, "first");
    editor.until(|editor| has_come(editor, "first")).shows("All saved");

    for (old, branch, choice, kept) in
        [("first", "second", "Take all from disk", "second"), ("second", "third", "Keep all of mine", "mine")]
    {
        (0..20).for_each(|index| _ = editor.edit_text(&spell(index), old, "mine"));
        check_out(&project, branch);
        editor.until(|editor| has_come(editor, branch)).shows("20 files changed in both places");
        editor.click(choice).lacks("Changed here and on disk").save().shows("All saved");
        assert!((0..300).all(|index| project.read(&spell(index)).contains(if index < 20 {
            kept
        } else {
            branch
        })));
    }
}

#[test]
fn a_half_finished_checkout_leaves_no_question_and_no_error_behind() {
    let project = Sandbox::poisoning();
    let (files, mut editor) = (project.files(), Editor::on(&project));
    editor.fill("duration 1", "5");
    for (path, sign) in [(POISON, "Keep mine"), ("gasworks.ron", "Dismiss")] {
        fs::remove_file(project.path(path)).unwrap();
        editor.until(|editor| editor.has(sign));
        project.write(path, &files[path]);
        editor.until(|editor| !editor.has(sign)).health_ends_at(80.0);
    }
}

#[test]
fn a_tab_follows_its_file_among_other_changes_and_closes_with_it() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "5");
    project.write("Other.effect.ron", "()");
    fs::rename(project.path(POISON), project.path("Toxin.effect.ron")).unwrap();
    editor.until(|editor| editor.has("Close Toxin")).lacks("Keep mine").save();
    assert!(project.read("Toxin.effect.ron").contains("Seconds(5)") && !project.path(POISON).exists());
    fs::remove_file(project.path("Toxin.effect.ron")).unwrap();
    editor
        .until(|editor| !editor.has("Close Toxin"))
        .shows("All saved")
        .undo()
        .wrote("Toxin.effect.ron", "Seconds(5)");
}

#[test]
fn a_read_only_file_is_reported_and_closing_keeps_the_edit() {
    let project = Sandbox::poisoning();
    let writable = fs::metadata(project.path(POISON)).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(project.path(POISON), read_only).unwrap();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "5").save().shows("it is read-only; check it out first").click("Dismiss");
    editor.close_the_window().click("Save").shows("it is read-only").press(Key::Escape);
    fs::set_permissions(project.path(POISON), writable).unwrap();
    editor.save().shows("All saved");
    assert!(project.read(POISON).contains("Seconds(5)"));
}

#[test]
fn a_name_that_windows_cannot_store_is_refused_in_its_dialog() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor
        .right_click("Poison.effect.ron")
        .click("Rename…")
        .enter("Aux")
        .shows("for a device")
        .press(Key::Escape);
    editor.right_click("Poison.effect.ron").click("Move to a folder…").enter("../out");
    editor.shows("would leave the project").is_untouched();
}
