//! What a graph shows of the run, and breakpoints.

use egui::Key;
use gasworks::analysis::debugger::highlights;
use gasworks::analysis::trace::Trace;
use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;

use super::driver::Editor;
use super::stage::{in_the_yard, yard};
use crate::sandbox::Sandbox;

/// Bolt waits inside a sub-graph, for as many seconds as its level. The hero casts at 0 s, and the dummy at 0.5 s.
fn duel() -> Sandbox {
    let bolt = r#"(graph: (nodes: {"pay": Commit, "wind_up": Call(graph: "Pause"), "end": End},
        wires: [("activated", "pay"), ("pay", "wind_up"), ("wind_up", "end")]))"#;
    let pause = r#"(graph: (nodes: {"rest": WaitDelay(seconds: "level"), "back": Return()},
        wires: [("called", "rest"), ("rest", "back")]))"#;
    let scenario = r#"(duration: 5, actors: {"hero": (abilities: [(ability: "Bolt")]),
            "dummy": (abilities: [(ability: "Bolt", level: 3)])},
        steps: [(at: 0, do: Activate(actor: "hero", ability: "Bolt")),
            (at: 0.5, do: Activate(actor: "dummy", ability: "Bolt"))])"#;
    yard().with("Bolt.ability.ron", bolt).with("Pause.graph.ron", pause).with("Yard.scenario.ron", scenario)
}

#[test]
fn a_graph_shows_what_waits_at_the_playhead_and_keeps_the_last_values() {
    let project = yard();
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").fill("Playhead", "1.2").shows("throw: ran").lacks("wait: waiting");
    editor.fill("Playhead", "0.2").shows("wait: waiting").shows("pay: ran").lacks("throw.speed is");
    editor.fill("Playhead", "1.9").lacks(": ran").shows("throw.speed is 4").shows("wait.seconds is 1");
}

#[test]
fn the_wires_just_taken_are_lit_and_a_pause_hides_the_rest_of_its_instant() {
    let project = duel();
    let document = project.open();
    let file = document.project().file("Yard.scenario.ron").unwrap().clone();
    let trace = Trace::record(document.library(), file, Options::default());
    let wires = |seconds: f64, pause: Option<usize>| {
        let (now, hero) = (Micros::from_seconds(seconds), Some(trace.actors[0].1));
        Vec::from_iter(highlights(&trace, "Bolt.ability.ron", now, pause, hero).wires)
    };
    assert_eq!([wires(0.0, None), wires(0.9, None), wires(1.0, None)], [vec![0, 1], vec![], vec![2]]);
    let is_pay = |event| gasworks::analysis::debugger::reached(&trace, event).is_some_and(|at| at.1 == "pay");
    assert_eq!(wires(0.0, trace.events.iter().position(is_pay)), [0]);
}

#[test]
fn graphs_follow_the_chosen_caster_into_sub_graphs() {
    let project = duel();
    let mut editor = in_the_yard(&project);
    editor.go_to("Bolt").fill("Playhead", "0.8").shows("wind_up: waiting");
    editor.go_to("Pause").fill("Playhead", "2").shows("rest.seconds is 1").lacks("rest: waiting");
    editor.click("Caster").click("Play as dummy").shows("rest.seconds is 3").shows("rest: waiting");
}

#[test]
fn a_breakpoint_pauses_before_its_node_and_opens_its_graph() {
    let project = duel();
    let mut editor = in_the_yard(&project);
    editor.go_to("Pause").click("Breakpoint on back").go_to("Yard").click("Go to the start");
    editor.click("Play").frames(15).shows("back: paused here").shows("Paused at Return");
    assert_eq!(editor.value("Playhead"), "1 s");
    editor.click("Next node").shows("end: paused here");
    assert_eq!(editor.value("Playhead"), "1 s");
    editor.press(Key::Space).lacks("paused here").frames(30).shows("back: paused here");
    assert_eq!(editor.value("Playhead"), format!("{} s", 0.5 + 3.0));
    editor.fill("Playhead", "2").lacks("paused here").is_untouched();
}

#[test]
fn a_key_that_runs_into_a_breakpoint_stays_paused_when_it_comes_up() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.go_to("Draw").click("Breakpoint on hold").press(Key::Num3).frames(3).shows("hold: paused here");
    editor.press(Key::F10).shows("hit: paused here");
}
