//! Turns and rates on the stage and on the timeline.

use egui::{Key, PointerButton, vec2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const DUEL: &str = "Duel.scenario.ron";

/// The hero's first key poisons for 10 and then 20, and its second has a cooldown of three turns.
fn duel() -> Sandbox {
    let sting = r#"(cooldown: (turns: 2), graph: (nodes: {"pay": Commit, "sting": ApplyEffect(effect: "Poison")},
        wires: [("activated", "pay"), ("pay.committed", "sting")]))"#;
    let duel = r#"(duration: 0.1, actors: {"hero": (template: "Hero"), "dummy": (template: "Unit", position: (3, 0))})"#;
    Sandbox::copy_of("tests/conformance/clocks")
        .with("Sting.ability.ron", sting)
        .with(
            "Hero.actor.ron",
            r#"(sets: ["Vitals", "Tempo"], abilities: [(ability: "Sting"), (ability: "Smash")])"#,
        )
        .with("Dummy.actor.ron", r#"(sets: ["Vitals", "Tempo"])"#)
        .with(DUEL, duel)
}

fn turns(editor: &Editor) -> Vec<(String, f64)> {
    editor.timeline().turns.iter().map(|turn| (turn.label(), turn.end)).collect()
}

#[test]
fn three_rounds_are_played_by_hand_and_saved_as_a_test() {
    let project = duel();
    let mut editor = Editor::on(&project);
    editor.go_to("Sting").shows("Turn 1 of hero");
    editor.press(Key::Num1).shows("Use Sting: 2 turns").shows("dummy has Poison: 2 turns");
    editor.click("End turn").shows("Turn 2 of hero").shows("dummy has Health: 990");
    editor.shows("dummy has Poison: 1 turn").press(Key::Num1).shows("Sting: on cooldown for another 1 turn");
    editor.press(Key::Num2).press(Key::T).shows("dummy has Health: 970").shows("Use Sting: ready");
    editor.lacks("Sting: on cooldown").shows("Use Smash: 2 turns");
    editor.press(Key::Num1).press(Key::T).frames(20).shows("Turn 4 of hero").shows("dummy has Health: 960");
    // The look takes the turn that the second poison still needs.
    editor.health_ends_at(940.0);
    assert_eq!(editor.value("Playhead"), "3.5 s");
    editor.undo().shows("Turn 3 of hero").shows("dummy has Health: 970").press(Key::T);

    editor.click("Save as a scenario").press(Key::Enter).frames(2);
    let end = editor.rect("Lane dummy Health*").right_center() - vec2(30.0, 0.0);
    editor.click_at(end, PointerButton::Secondary, 1).click("Expect dummy.Health*").save();
    let saved = project.read("StingTest.scenario.ron");
    assert_eq!((saved.matches("Advance(").count(), saved.matches("Press(").count()), (6 + 2, 4), "{saved}");
    assert!(saved.contains("is: 940"), "{saved}");
    project.gasworks("test . StingTest").exits(0);
    project.replace("Poison.effect.ron", "10 * elapsed", "11 * elapsed");
    project.gasworks("test . StingTest").exits(1);
}

#[test]
fn a_look_goes_on_with_its_own_turns_after_one_by_hand() {
    let project = duel();
    let mut editor = Editor::on(&project);
    editor.go_to("Poison").fill("Playhead", "0").press(Key::T);
    editor.shows("dummy has Health: 990").health_ends_at(970.0);
    // A turn that the playhead has passed stays where it was.
    editor.fill("Playhead", "2.2").shows("dummy has Health: 970").press(Key::T);
    editor.fill("Playhead", "2.1").shows("dummy has Health: 970");
}

#[test]
fn each_action_lands_a_beat_after_the_last_even_while_runs_are_still_being_made() {
    let project = duel();
    project.replace(DUEL, "duration: 0.1,", "duration: 0.1, network: (latency: 0.01),");
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").leave_jobs_running();
    editor
        .press(Key::Num1)
        .press(Key::T)
        .shows("dummy has Health: 990")
        .press(Key::T)
        .press(Key::T)
        .caught_up();
    let expected =
        [("hero: 1", 0.5), ("dummy: 1", 0.5), ("hero: 2", 1.0), ("dummy: 2", 1.0), ("hero: 3", 1.5)];
    assert_eq!(turns(&editor), expected.map(|(label, at)| (label.to_owned(), at)));
    editor.shows("Turn 4 of hero").health_ends_at(970.0);
}

#[test]
fn the_ruler_counts_turns_and_lists_those_of_one_instant() {
    let project = duel();
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").lacks("Count in turns").press(Key::Num1).press(Key::T);
    editor.shows("Turn 1 of hero, 0 to 0.5 s; Turn 1 of dummy, at 0.5 s");
    let cell = editor.rect("Turn 1 of hero, 0*").center();
    editor.point_at(cell).frames(12);
    assert!(editor.words().contains(&"Turn 1 of dummy, at 0.5 s".to_owned()), "{:?}", editor.words());
    editor.fill("Playhead", "0.2").shows("Sting cooldown: ready in 2 turns");
    editor.fill("Playhead", "0.7").shows("Sting cooldown: ready in 1 turn,");
    editor
        .click("Count in turns")
        .lacks("Turn 1 of hero, 0")
        .click("Count in turns")
        .shows("Turn 1 of hero, 0");
    editor.click("Advance another clock").click("Advance Round");
    editor.wrote(DUEL, r#"Advance(actor: "dummy", clock: "Round")"#);
}

#[test]
fn a_project_with_its_own_turn_order_ends_a_turn_by_its_ability() {
    let ends =
        r#"(graph: (nodes: {"end": Do(steps: [Advance(by: 2)], to: Owner)}, wires: [("activated", "end")]))"#;
    let project = duel().with("endturn.ability.ron", ends);
    project.replace("Hero.actor.ron", r#"(ability: "Smash")"#, r#"(ability: "endturn")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").press(Key::T).wrote(DUEL, r#"Activate(actor: "hero", ability: "endturn")"#);
    assert!(!editor.shows("Turn 3 of hero").text(DUEL).contains("Advance"));
}

#[test]
fn the_playhead_waits_for_the_others_turns_however_long_the_scenario_was() {
    let ends = r#"(requires: (none: ["State.Stasis"]), graph: (
        nodes: {"end": Do(steps: [Advance(), Apply(effect: "Wait")], to: Owner)}, wires: [("activated", "end")]))"#;
    let wait = r#"(duration: Seconds(7.2), grants: ["State.Stasis"])"#;
    let project = duel().with("EndTurn.ability.ron", ends).with("Wait.effect.ron", wait);
    project.replace("Hero.actor.ron", r#"(ability: "Smash")"#, r#"(ability: "EndTurn")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").press(Key::T).shows("Turn 2 of hero").press(Key::T).shows("Turn 3 of hero");
    assert_eq!(turns(&editor), [("hero: 1".to_owned(), 0.0), ("hero: 2".to_owned(), 7.5)]);
    editor.fill("Playhead", "9").shows("Not the turn of hero");
    let (before, button) = (editor.text(DUEL).to_owned(), editor.rect("End turn").center());
    editor.point_at(button).frames(12).shows("hero cannot end a turn: ");
    assert_eq!(editor.click_at(button, PointerButton::Primary, 1).press(Key::T).text(DUEL), before);
}

#[test]
fn a_project_without_turns_has_no_end_turn() {
    Editor::on(&Sandbox::poisoning()).shows("Stage floor").lacks("End turn").press(Key::T).lacks("Forget");
}

#[test]
fn a_cast_runs_the_clock_in_a_real_time_fight_of_a_project_that_also_counts_turns() {
    let project = duel();
    project.replace("Hero.actor.ron", r#"(ability: "Sting"), (ability: "Smash")"#, r#"(ability: "Jab")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").lacks("End turn").press(Key::Num1).frames(12).shows("dummy has Health: 980");
}

#[test]
fn a_charge_that_comes_back_within_a_long_advance_starts_the_next_from_there() {
    let project = duel();
    project.replace("Sting.ability.ron", "(turns: 2)", "(turns: 2, charges: 2)");
    let cast = r#"(at: 0, do: Activate(actor: "hero", ability: "Sting", target: "dummy"))"#;
    let steps =
        format!(r#"duration: 2, steps: [{cast}, {cast}, (at: 1, do: Advance(actor: "hero", by: 3))],"#);
    project.replace(DUEL, "duration: 0.1,", &steps);
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").fill("Playhead", "1.5").shows("Sting cooldown: 1 charge left, next in 1 turn,");
    editor.click("Turn 4 of hero").shows("3 turns ended");
}

#[test]
fn a_frozen_actor_is_marked_and_its_cooldown_says_when_it_really_ends() {
    let project = duel();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Hitstop")
        .fill("Playhead", "0.4")
        .lacks("frozen")
        .lacks("hasted")
        .shows("Slash cooldown: ready at 3 s");
    editor.fill("Playhead", "0.6").shows("; hero is frozen: Body ×0, Hasted ×0").shows("facing 0, frozen");
    editor.shows("Slash cooldown: ready 2.5 s after its clock goes on").shows("Timer cooldown: ready at 2 s");
    editor.fill("Playhead", "1").lacks("frozen").shows("Slash cooldown: ready at 3.2 s, 0 to 3.4 s");
    let (axis, lane) = (editor.rect("Time axis"), editor.rect("Lane hero Slash cooldown*"));
    let x = axis.left() + 14.0 + (axis.width() - 14.0) * 0.6 / 5.0;
    editor.point_at(lane.left_center() + vec2(x - lane.left(), 0.0)).frames(12);
    editor.shows("hero is frozen: Body ×0, Hasted ×0");
}

#[test]
fn the_enemies_of_the_tactics_sample_have_had_their_turns_when_the_player_goes_on() {
    let project = Sandbox::copy_of("sample-tactics");
    let mut editor = Editor::on(&project);
    editor.go_to("Fight");
    for round in 1..=3 {
        editor
            .shows(&format!("Turn {round} of knight"))
            .shows("Use Strike")
            .lacks("Use EndTurn")
            .press(Key::T);
    }
    let order: Vec<&str> = editor.timeline().turns.iter().map(|turn| turn.actor.as_str()).collect();
    assert_eq!(order, ["knight", "spider", "troll"].repeat(3));
}
