//! Problems, broken files and changes on disk.

use egui::{Key, ViewportCommand, ViewportId};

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
    editor.click("File").click("Export names for C#…").press(Key::Enter).shows("Names.cs");
    let ran = project.gasworks_changing_nothing("export . --rust names.rs --c names.h --csharp Names.cs");
    ran.says("names.rs is up to date").says("names.h is up to date").says("Names.cs is up to date");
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

#[test]
fn a_conflict_shows_the_number_that_differs_however_long_its_line_and_its_file() {
    let modifiers = r#"(attribute: "Health", op: Add, magnitude: 1),"#.repeat(60);
    let chance = format!("{}0.25", "0 * source.Power + ".repeat(20));
    let text = format!(r#"(modifiers: [{modifiers}], chance: "{chance}")"#);
    let project = Sandbox::poisoning().with(POISON, text);
    let mut editor = Editor::on(&project);
    editor.edit_text(POISON, "0.25", "0.5");
    project.replace(POISON, "0.25", "0.75");
    editor.until(|editor| editor.has("Keep mine"));
    let (top, bottom) = (editor.rect("On disk"), editor.rect("Keep mine").top());
    let lines: Vec<String> = editor.words().into_iter().filter(|words| words.starts_with("> ")).collect();
    assert!(lines.len() == 2 && lines[0].ends_with("0.5\",") && lines[1].ends_with("0.75\","), "{lines:?}");
    let (mine, theirs) = (editor.rect(&lines[0]), editor.rect(&lines[1]));
    assert!(
        mine.right() < top.left() && theirs.width() < 410.0 && theirs.bottom() < bottom,
        "{mine} {theirs}"
    );
}

#[test]
fn closing_a_minimised_window_brings_it_back_to_ask() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let close = |editor: &mut Editor| {
        let mut input = egui::RawInput::default();
        input.viewports.entry(ViewportId::ROOT).or_default().events.push(egui::ViewportEvent::Close);
        let (ctx, app) = (editor.harness().ctx.clone(), editor.harness().state_mut().as_mut().unwrap());
        let mut output = ctx.run_logic(&input, |ctx| app.tick_hidden(ctx));
        output.viewport_commands.remove(&ViewportId::ROOT).unwrap_or_default()
    };
    assert_eq!(close(&mut editor), []);
    let commands = close(editor.fill("duration 1", "4"));
    assert!(
        commands.contains(&ViewportCommand::CancelClose)
            && commands.contains(&ViewportCommand::Minimized(false))
    );
    editor.frames(3).shows("Save your edits?");
}
