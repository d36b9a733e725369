//! The Sweep pane.

use egui::{Key, PointerButton, vec2};

use super::driver::Editor;
use crate::sandbox::Sandbox;
use crate::sweep::{gamble, slow_death};

const BITE: &str = "venom/Bite.scenario.ron";
const OUTDATED: &str = "The project has changed since this sweep";

fn run(editor: &mut Editor) -> &mut Editor {
    editor.click("Run sweep").until(|editor| editor.has("Sweep plot") && editor.has("Run sweep"))
}

#[test]
fn a_solved_value_is_written_as_one_undo_step_and_only_other_edits_outdate_the_plot() {
    let project = slow_death();
    let mut editor = Editor::on(&project);
    editor
        .click("Sweep tab")
        .fill("measure", "first(dummy.Health <= 0)")
        .pick("Vary a number", "hero's power");
    editor.fill("Varied 1 from", "5").fill("Varied 1 to", "25").fill("Varied 1 step", "4").fill("Goal", "8");
    // Eight ticks take 100 health from 12.5 a tick, and 13 is the sweep's point in that range.
    editor.until(|editor| editor.has("The goal of 8 is met from 12.5 to 14.28")).click("Use 13");
    editor.wrote(BITE, r#""Power": 13"#).lacks(OUTDATED).undo().is_untouched();
    editor.click("Sweep tab").lacks(OUTDATED);
    editor
        .click("Editor tab")
        .click("Poison tab")
        .fill("period every", "2")
        .click("Sweep tab")
        .shows(OUTDATED)
        .lacks("Use 13");
}

#[test]
fn a_cell_of_the_heat_map_sets_both_numbers_and_the_table_is_exported() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.right_click("period every").click("Sweep this").fill("measure", "dummy.Health + 0");
    editor.fill("Varied 1 from", "1").fill("Varied 1 to", "3").fill("Varied 1 step", "2");
    editor.pick("Vary a number", "hero's power").fill("Varied 2 from", "5").fill("Varied 2 to", "6");
    let corner = run(&mut editor).rect("Sweep plot").right_top() + vec2(-5.0, 5.0);
    editor.click_at(corner, PointerButton::Primary, 1).click("Use 3 and 6");
    editor.wrote(BITE, r#""Power": 6"#).wrote("venom/Poison.effect.ron", "every: 3").undo().is_untouched();
    editor.click("Sweep tab").click("Export CSV…").enter_path(&project.path("out.csv"));
    assert!(project.read("out.csv").ends_with(&format!("3,6,{},\n", 100 - 6)));
}

#[test]
fn a_click_on_the_line_chooses_the_nearest_value() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Sweep tab").fill("measure", "dummy.Health + 0").pick("Vary a number", "hero's power");
    editor.fill("Varied 1 from", "5").fill("Varied 1 to", "25").fill("Varied 1 step", "5");
    let at = run(&mut editor).rect("Sweep plot").lerp_inside([0.7, 0.5]);
    editor.point_at(at).frames(12).shows(&format!("dummy.Health + 0: {}", 100 - 3 * 20));
    editor.click_at(at, PointerButton::Primary, 1).click("Use 20").wrote(BITE, r#""Power": 20"#);
}

#[test]
fn many_runs_give_a_histogram_and_a_long_sweep_can_be_cancelled() {
    let project = gamble();
    let mut editor = Editor::on(&project);
    editor
        .click("Sweep tab")
        .pick("Scenario to sweep", "Roll")
        .click("Run sweep")
        .shows("Write a formula to measure");
    editor.fill("measure", "loss(dummy.Health)").fill("Runs at each point", "5000000");
    editor
        .click("Run sweep")
        .click("Cancel sweep")
        .shows("Nothing swept yet")
        .fill("Runs at each point", "200");
    run(&mut editor).shows("over 200 runs, 95% confidence interval").shows("Least: 40").shows("most: 80");
}

#[test]
fn a_goal_may_have_its_unit_and_a_refusal_goes_once_it_is_mended() {
    let project = slow_death();
    let mut editor = Editor::on(&project);
    editor
        .click("Sweep tab")
        .fill("measure", "first(dummy.Health <= 0)")
        .pick("Vary a number", "hero's power");
    editor.fill("Varied 1 from", "5").fill("Varied 1 to", "25").fill("Varied 1 step", "4");
    editor.fill("Goal", "soon").shows("The goal must be");
    editor.click("Goal").ctrl(Key::A).type_text("8 s").frames(2).lacks("The goal must be");
    editor.press(Key::Enter).until(|editor| editor.has("The goal of 8 is met"));
}
