//! The window on a large project, and on runs that take long.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::large::large;
use crate::sandbox::Sandbox;

/// The window is 1,000 points high, and no row is lower than 20.
const MAX_ROWS: usize = 1000 / 20;

#[track_caller]
fn assert_draws_only_a_screenful(editor: &mut Editor, is_a_row: impl Fn(&str) -> bool) {
    let rows = editor.words().iter().filter(|words| is_a_row(words)).count();
    assert!((3..=MAX_ROWS).contains(&rows), "{rows} rows among {:?}", editor.words());
}

#[test]
fn long_lists_draw_only_the_rows_in_view() {
    let project = large();
    (0..200).for_each(|n| project.write(&format!("Bad{n}.effect.ron"), "(chance: 2)"));
    let mut editor = Editor::on(&project);
    editor.fill("Filter", "schools");
    assert_draws_only_a_screenful(&mut editor, |words| words.ends_with(".ron"));
    editor.click("Tags tab");
    assert_draws_only_a_screenful(&mut editor, |words| words.starts_with("Tag "));
    editor.click("Problems tab");
    assert_draws_only_a_screenful(&mut editor, |words| words.contains("a chance of 2"));
    editor.go_to("Vitals").click("Usages tab");
    assert_draws_only_a_screenful(&mut editor, |words| words.contains(" uses "));
    editor.go_to("Ritual").click("Log tab");
    assert_draws_only_a_screenful(&mut editor, |words| words.contains(" s dummy "));
    editor.click("Table tab");
    assert_draws_only_a_screenful(&mut editor, |words| words.starts_with("Bad") && words.ends_with(": Name"));
    editor.ctrl(Key::P).type_text("Adept");
    assert_draws_only_a_screenful(&mut editor, |words| words.starts_with("Choose "));
}

#[test]
fn a_large_project_is_read_and_checked_in_jobs() {
    let project = large();
    let mut editor = Editor::welcome();
    editor.leave_jobs_running().click("Open a project").ctrl(Key::A).enter_path(project.folder());
    // One in ten of the schools' 200 effects requires a tag that nothing grants.
    editor.caught_up().shows("20 warnings").lacks("Checking…");
    editor.click("Tags tab").fill("New tag", "State.Added").caught_up().shows("20 warnings");
}

/// 10,000 ticks are more work than the window's own thread takes on.
fn slow_poisoning() -> Sandbox {
    let project = Sandbox::poisoning();
    project.replace(POISON, "every: 1", "every: 0.001");
    project.replace(POISON, "Seconds( 3.0 )", "Seconds(10)");
    project.replace(POISON, r#""-source.Power""#, "-1");
    project.replace("venom/Bite.scenario.ron", "duration: 5", "duration: 10");
    project
}

#[test]
fn a_long_run_keeps_the_last_timeline_until_that_of_the_newest_edit_is_there() {
    let project = slow_poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").go_to("Poison").health_ends_at(100.0 - 10_000.0).leave_jobs_running();
    editor.edit_text(POISON, "magnitude: -1", "magnitude: -2").health_ends_at(100.0 - 10_000.0);
    editor.edit_text(POISON, "magnitude: -2", "magnitude: -3");
    editor.caught_up().health_ends_at(100.0 - 3.0 * 10_000.0).lacks("Out of date");
}

#[test]
fn the_meters_and_the_comparison_of_a_long_run_come_from_jobs() {
    let project = slow_poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Pin this run").leave_jobs_running().click("Meters tab");
    editor.until(|editor| editor.has("Poison: 10000, 1000, 10000") && editor.has("Measure until 0.1 s"));
    editor.edit_text(POISON, "magnitude: -1", "magnitude: -2").caught_up().click("Compare tab");
    editor.until(|editor| editor.has("dummy Health, total lost: 10000 | 20000"));
}
