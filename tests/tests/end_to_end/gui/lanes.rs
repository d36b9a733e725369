//! Abilities on the timeline and in the log.

use super::driver::Editor;
use crate::ability_outputs::swinging;

#[test]
fn a_lane_says_why_an_ability_did_not_start_and_tasks_fold_into_one_row() {
    let project = swinging();
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").fill("Playhead", "0.75").shows("Lane hero Swing denied: it is already active");
    let tasks = "Lane hero Swing tasks: Play montage, 0 to 1 s";
    let two_rows = editor.rect(tasks).height();
    assert_eq!(editor.click("Fold hero Swing tasks").rect(tasks).height(), two_rows / 2.0);
    assert_eq!(editor.click("Unfold hero Swing tasks").rect(tasks).height(), two_rows);
}

#[test]
fn the_log_lists_nodes_only_when_asked() {
    let project = swinging();
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").click("Log tab").click("Go to the start").shows("hero montage Slash enters Raise");
    editor.lacks("Swing: Wait delay waits").click("Show nodes").shows("Swing: Wait delay waits");
}

#[test]
fn two_shields_show_what_each_has_left_in_the_lane_and_on_the_card() {
    let project = crate::reaction_outputs::reacting();
    let mut editor = Editor::on(&project);
    editor.go_to("Shields").fill("Playhead", "3").shows("Lane dummy Barrier left: 20, 70");
    editor.shows("dummy has Barrier with left = 70").shows("reacts (amount 30)");
}

#[test]
fn the_preview_says_when_the_project_has_nothing_to_set_a_reaction_off() {
    let wary = r#"(duration: Infinite, reactions: [(on: Incoming("Speed"))])"#;
    let project = crate::reaction_outputs::reacting().with("Wary.effect.ron", wary);
    Editor::on(&project).go_to("Wary").shows("The project has no other effect that adds to Speed");
}

#[test]
fn crowded_cues_are_not_drawn_over_words_or_each_other() {
    let project = crate::sandbox::Sandbox::poisoning().with("Cues.tags.ron", r#"(tags: {"Cue.Poison": ""})"#);
    project.replace(super::driver::POISON, "(every: 1,", "(every: 0.04,");
    project.replace(super::driver::POISON, "(grants:", r#"(cues: ["Cue.Poison"], grants:"#);
    let mut editor = Editor::on(&project);
    let lane = editor.go_to("Bite").rect("Lane dummy Cues*");
    let mut painted = editor.painted_text();
    painted.retain(|text| lane.contains(text.center()));
    assert!(!painted.is_empty());
    for (index, text) in painted.iter().enumerate() {
        assert!(!painted[..index].iter().any(|other| other.intersects(*text)), "{text} in {painted:?}");
    }
}

#[test]
fn a_cue_that_plays_at_each_tick_is_named_once_on_its_bar() {
    let project = crate::sandbox::Sandbox::poisoning().with("Cues.tags.ron", r#"(tags: {"Cue.Poison": ""})"#);
    project.replace(super::driver::POISON, "(grants:", r#"(cues: ["Cue.Poison"], grants:"#);
    let mut editor = Editor::on(&project);
    let lane = editor.go_to("Bite").rect("Lane dummy Cues*");
    let plot = lane.with_min_x(editor.rect("Time axis").left());
    assert_eq!(editor.painted_text().iter().filter(|text| plot.contains(text.center())).count(), 1);
}
