//! The preview's Network switch, and each machine's view.

use egui::Key;

use super::driver::Editor;
use super::stage::{in_the_yard, yard};
use crate::sandbox::Sandbox;

const YARD: &str = "Yard.scenario.ron";

#[test]
fn a_quick_look_plays_with_lag_at_one_click_and_changes_no_file() {
    let project = yard();
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").lacks("Lane p1").click("Network switch").fill("Network one-way latency", "300");
    let cast = editor.timeline().clients[0].predictions.spans[0].start;
    // The hero has 52 mana and pays 20. The server hears after 0.3 s, and the observer 0.3 s after that.
    for (after, [server, observer]) in [(0.1, [52, 52]), (0.5, [32, 52]), (0.8, [32, 32])] {
        editor.fill("Playhead", &(cast + after).to_string());
        editor.shows(&format!("Lane hero Mana: {server}; on p1: 32; on observer: {observer}"));
    }
    editor.fill("Playhead", &(cast + 0.1).to_string()).shows("Lane p1 Predictions: Bolt, unconfirmed");
    editor.shows("B/s down").click("Network switch").lacks("Lane p1").is_untouched();
}

#[test]
fn on_a_scenario_the_switch_is_an_edit_and_keys_go_through_the_owner() {
    let project = yard();
    project.replace(YARD, r#"(ability: "Bolt")"#, r#"(ability: "Bolt", input: "Cue.Glow")"#);
    let mut editor = in_the_yard(&project);
    editor.click("Network switch").wrote(YARD, "network: (latency: 0.15)").wrote(YARD, r#"client: "p1""#);
    editor.fill("Network jitter", "20").fill("Network loss", "7");
    editor.wrote(YARD, "network: (latency: 0.15, jitter: 0.02, loss: 0.07)");
    editor.press(Key::Num1).wrote(YARD, r#"(at: 0, on: "p1", do: Press(actor: "hero", ability: "Bolt""#);
    editor.fill("Playhead", "0.1").shows("hero has Mana: 52").lacks("Cue Glow");
    editor.click("Stage view").click("See as p1").shows("hero has Mana: 32").shows("Cue Glow on hero");
    // Off, the same steps play on one machine; on again, the link is as it was.
    editor.click("Network switch").shows("hero has Mana: 32").lacks("Stage view");
    assert!(!editor.text(YARD).contains("network"));
    editor.click("Network switch").wrote(YARD, "loss: 0.07");
    editor.undo().undo().undo().undo().undo().undo().is_untouched();
}

#[test]
fn a_rejected_cast_has_lanes_though_the_server_never_ran_it() {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project);
    editor.go_to("UnseenStun").fill("Playhead", "0.55");
    editor
        .shows("Lane mage Mana: 100; on p1: 80; on observer: 100")
        .shows("Lane mage State.Casting: none; on p1: ×1");
    editor
        .fill("Playhead", "1")
        .shows("Lane mage Mana: 100; on p1: 100")
        .shows("Lane mage State.Casting: none");
    assert!(
        editor.words().iter().any(|lane| lane.starts_with("Lane mage Cues") && !lane.contains("Cue.Cast"))
    );
    editor.click("Stage view").click("See as p1").shows("The server rejected Fireball");
    editor.shows("Projectiles fly as on the server.");
    editor.shows("dummy has Health: 1000 / 1000");
    editor.click("Log tab").fill("Playhead", "0.49").shows("0.500 s mage predicts Fireball").lacks("0.480 s");
    editor
        .click("View")
        .click("See as server")
        .shows("0.480 s mage Stun lands")
        .shows("on p1: predicts Fireball");
}

#[test]
fn the_form_edits_the_link_the_clients_and_where_each_step_runs() {
    let steps = r#"(duration: 2, actors: {"hero": (template: "Dummy")}, steps: [(at: 1, do: Expect(value: "hero.Mana", is: 52))])"#;
    let project = yard().with(YARD, steps);
    let mut editor = in_the_yard(&project);
    editor.lacks("actors 1 client").click("Use network").fill("network latency", "0.05");
    editor.fill("actors 1 client", "ann").click("steps 1 on").click("Choose ann");
    editor
        .wrote(YARD, "network: (latency: 0.05)")
        .wrote(YARD, r#"client: "ann""#)
        .wrote(YARD, r#"(at: 1, on: "ann", do"#);
    editor.shows("1 expectation met");
}
