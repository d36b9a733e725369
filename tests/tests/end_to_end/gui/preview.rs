//! The stage, the transport and the log.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

fn playhead(editor: &Editor) -> f64 {
    editor.value("Playhead").trim_end_matches(" s").parse().unwrap()
}

#[test]
fn the_stage_applies_and_removes_at_the_playhead() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("Playhead", "1.5").click("Remove from dummy").health_ends_at(96.0).lacks("dummy has Poison");
    editor.click("Forget 1 added step").health_ends_at(88.0).is_untouched();

    editor.go_to("Bite").fill("Playhead", "2").click("Apply to dummy").health_ends_at(100.0 - 6.0 * 4.0);
    editor.wrote("venom/Bite.scenario.ron", "(at: 2, do: Apply(").shows("1 of 1 failed");
    editor.undo().shows("1 expectation met");
}

#[test]
fn the_playhead_steps_scrubs_plays_and_pauses() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Go to the start").click("Next event").shows("Lane dummy Health: 96");
    editor.press(Key::Period).shows("dummy has Health: 92").press(Key::Comma).click("Previous event");
    assert_eq!(playhead(&editor), 0.0);

    // A frame is 0.1 s.
    let played_in_five_frames = |editor: &mut Editor| {
        let start = playhead(editor.click("Play"));
        let played = playhead(editor.frames(5)) - start;
        let paused = playhead(editor.press(Key::Space));
        assert_eq!(playhead(editor.frames(3)), paused);
        (played * 100.0).round() / 100.0
    };
    assert_eq!(played_in_five_frames(&mut editor), 0.5);
    assert_eq!(played_in_five_frames(editor.click("Speed").click("2×")), 1.0);

    let axis = editor.rect("Time axis");
    editor.drag(axis.left_center().lerp(axis.center(), 0.1), axis.center()).shows("Lane dummy Health: 92");
    editor.drag(axis.center(), axis.right_center());
    assert_eq!(playhead(&editor), 5.0);
}

#[test]
fn a_line_of_the_log_moves_the_playhead() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Log tab").shows("3.000 s dummy Poison expires");
    editor.click("2.000 s dummy Poison ticks").click("Stage tab").shows("dummy has Health: 92");
}

#[test]
fn a_fault_that_shows_only_in_play_is_told_above_the_timeline() {
    let project = Sandbox::poisoning();
    Editor::on(&project).fill("duration 1", "1 / (level - 1)").shows("a number that is not finite");
}

#[test]
fn opening_a_curve_plays_an_effect_that_reads_it() {
    let zap = r#"(modifiers: [(attribute: "Health", op: Add, magnitude: "-curve('Volts', level)")])"#;
    let project =
        Sandbox::poisoning().with("Volts.curve.ron", "(keys: [(1, 30)])").with("zap/Zap.effect.ron", zap);
    Editor::on(&project).health_ends_at(88.0).go_to("Volts").health_ends_at(70.0);
}
