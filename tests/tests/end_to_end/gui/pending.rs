//! What happens while a save or a rename is under way.

use egui::{Context, Event, Key, Modifiers};
use gasworks::document::Edit;
use gasworks::ui::App;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::FEW_FILES;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const TOXIN: &str = "venom/Toxin.effect.ron";

fn with_app<T>(editor: &mut Editor, act: impl FnOnce(&mut App, &Context) -> T) -> T {
    let ctx = editor.harness().ctx.clone();
    act(editor.harness().state_mut().as_mut().unwrap(), &ctx)
}

/// Within one frame.
fn ctrl(editor: &mut Editor, keys: &[Key]) {
    let modifiers = Modifiers::COMMAND;
    let press =
        |key: &Key| Event::Key { key: *key, physical_key: None, pressed: true, repeat: false, modifiers };
    editor.send(keys.iter().map(press));
}

/// Keeps a save waiting, as a game does while it loads the project.
#[cfg(unix)]
fn loading(project: &Sandbox) -> std::fs::File {
    let folder = std::fs::File::open(project.folder()).unwrap();
    folder.lock_shared().unwrap();
    folder
}

#[cfg(unix)]
#[test]
fn an_edit_during_a_save_stays_unsaved_and_survives_a_crash() {
    let (data, project) = (Sandbox::empty(), Sandbox::poisoning());
    let mut editor = Editor::started(&data, Some(&project));
    let lock = loading(&project);
    ctrl(editor.fill("duration 1", "5").leave_jobs_running(), &[Key::S]);
    editor.edit_text(POISON, "Seconds(5)", "Seconds(6)").frames(2).shows("Saving…");
    lock.unlock().unwrap();
    editor.caught_up().shows("Saved 1 file").shows("1 file to save").wrote(POISON, "Seconds(6)");
    assert!(project.read(POISON).contains("Seconds(5)"));
    // The watcher tells of this file no sooner than of the save's.
    project.write("Later.effect.ron", "()");
    editor.until(|editor| editor.has("Later.effect.ron")).lacks("Keep mine");
    drop(editor);

    let mut editor = Editor::started(&data, Some(&project));
    editor.click("Restore").lacks("Keep mine").wrote(POISON, "Seconds(6)");
}

#[cfg(unix)]
#[test]
fn an_undo_during_a_save_leaves_the_file_to_be_saved_again() {
    let project = Sandbox::poisoning();
    let (before, mut editor) = (project.files(), Editor::on(&project));
    let lock = loading(&project);
    editor.fill("duration 1", "5").leave_jobs_running().save().undo().wrote(POISON, "3.0");
    lock.unlock().unwrap();
    editor.caught_up().shows("1 file to save");
    assert!(project.read(POISON).contains("Seconds(5)"));
    editor.save().caught_up().shows("All saved");
    assert!(project.files() == before);
}

#[cfg(unix)]
#[test]
fn closing_waits_for_a_save_and_then_asks_about_later_edits() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let lock = loading(&project);
    editor.fill("duration 1", "5").leave_jobs_running().save().close_the_window().lacks("Save your edits?");
    editor.edit_text(POISON, "Seconds(5)", "Seconds(6)");
    lock.unlock().unwrap();
    editor.caught_up().shows("Save your edits?").click("Cancel");

    let lock = loading(&project);
    editor.click("File").click("Close project").click("Save").shows("Saving…").wrote(POISON, "Seconds(6)");
    lock.unlock().unwrap();
    editor.until(|editor| editor.has("Open a project"));
    assert!(project.read(POISON).contains("Seconds(6)"));
}

#[test]
fn a_save_that_fails_says_why_and_keeps_the_project_open() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let mut permissions = std::fs::metadata(project.path(POISON)).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path(POISON), permissions).unwrap();
    editor.fill("duration 1", "5").leave_jobs_running().save().caught_up().shows("it is read-only");
    // The failure may come in the middle of other work.
    editor.fill("duration 1", "6").undo().shows("it is read-only").click("Dismiss");
    editor.click("File").click("Close project").click("Save").caught_up();
    editor.shows("Save your edits?").shows("it is read-only").click("Cancel").shows("1 file to save");
}

#[test]
fn a_save_in_a_job_finds_a_conflict_and_keeps_other_changes_from_disk() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "5").leave_jobs_running();
    project.replace("Core.tags.ron", "Losing health", "Unwell");
    editor.save().caught_up().shows("All saved").fill("duration 1", "6");
    assert!(project.read("Core.tags.ron").contains("Unwell") && project.read(POISON).contains("Seconds(5)"));
    project.replace(POISON, "Seconds(5)", "Seconds(7)");
    editor.save().caught_up().shows("Keep mine").wrote(POISON, "Seconds(6)");
    assert!(project.read(POISON).contains("Seconds(7)"));
}

fn crowded() -> Sandbox {
    let project = Sandbox::poisoning();
    (0..FEW_FILES).for_each(|n| project.write(&format!("yonder/Other{n}.effect.ron"), "()"));
    project
}

/// It draws no frame, so the rename is under way until the next.
fn start_renaming(editor: &mut Editor, old: &str, new: &str) {
    let rename = Edit::Rename { kind: NameKind::Effect, old: old.into(), new: new.into(), redirect: false };
    with_app(editor.leave_jobs_running(), |app, ctx| {
        app.edit(ctx, rename).unwrap();
        assert!(app.is_saving_or_renaming());
    });
}

#[test]
fn a_rename_reaches_the_edits_that_were_made_while_it_ran() {
    const OTHER: &str = "yonder/Other1.effect.ron";
    let project = crowded();
    let mut editor = Editor::on(&project);
    start_renaming(&mut editor, "Poison", "Toxin");
    editor.edit_text(POISON, "3.0", "5").edit_text(OTHER, "()", r#"(parent: "Poison")"#);
    editor.caught_up().wrote(TOXIN, "Seconds( 5 )").wrote(OTHER, "Toxin").shows("Close Toxin");
    editor.undo().wrote(POISON, "Seconds( 5 )").wrote(OTHER, "Poison").undo().undo().is_untouched();
}

#[test]
fn an_undo_a_save_and_another_rename_wait_for_a_rename() {
    let project = crowded();
    let mut editor = Editor::on(&project);
    start_renaming(&mut editor, "Poison", "Toxin");
    ctrl(&mut editor, &[Key::Z]);
    editor.caught_up().shows("Undid: Rename Poison").is_untouched();
    start_renaming(&mut editor, "Poison", "Venom");
    start_renaming(&mut editor, "Venom", "Toxin");
    ctrl(&mut editor, &[Key::S]);
    editor.caught_up().shows("All saved");
    assert!(project.path(TOXIN).exists() && project.read("venom/Bite.scenario.ron").contains("Toxin"));
    start_renaming(&mut editor, "Toxin", "Bane");
    editor.close_the_window().caught_up().shows("Save your edits?").shows("Bane.effect.ron");
}

#[test]
fn a_refused_rename_brings_its_dialog_back_with_the_reason() {
    let project = crowded();
    let mut editor = Editor::on(&project);
    editor.leave_jobs_running().right_click("Poison.effect.ron").click("Rename…").enter("Other7");
    editor.caught_up().shows("The name `Other7` is taken").is_untouched();
    editor.enter("Toxin").caught_up().lacks("is taken").shows("Close Toxin");
}
