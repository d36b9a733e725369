//! `gasworks run`: the log and the JSON.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, keys};

#[test]
fn the_log_tells_each_change_with_its_time_and_actor() {
    let ran = Sandbox::poisoning().gasworks_changing_nothing("run . bite").exits(0);
    let ran =
        ran.says("0.000 s  dummy  Poison lands from hero, until 3 s").says("3.000 s  dummy  Poison expires");
    (1..=3).fold(ran, |ran, tick| {
        ran.says(&format!("{tick}.000 s  dummy  Health {} → {}", 100 - 4 * (tick - 1), 100 - 4 * tick))
    });
}

#[test]
fn json_keeps_its_keys() {
    let run = Sandbox::poisoning().gasworks("run . Bite --json").exits(0).json();
    assert_eq!(keys(&run), "scenario duration passed stopped final expectations events");
    assert_eq!(
        [&run["scenario"], &run["passed"], &run["stopped"]],
        [&json!("Bite"), &json!(true), &Value::Null]
    );
    assert_eq!(run["final"]["dummy"], json!({"Health": 100.0 - 3.0 * 4.0, "Power": 4.0}));
    assert_eq!(keys(&run["expectations"][0]), "time step passed expected actual text");
    for (kind, details) in [
        ("attribute_changed", "attribute base current"),
        ("applied", "effect source level stacks ends"),
        ("executed", "attribute effect source amount asked reactions magnitude"),
        ("tag_changed", "tag count"),
        ("ticked", "effect stacks"),
        ("removed", "effect expired"),
    ] {
        let event = run["events"].as_array().unwrap().iter().find(|event| event["kind"] == kind).unwrap();
        assert_eq!(keys(event), format!("id cause time actor kind text {details}"));
    }
}

#[test]
fn the_seed_decides_the_dice_and_the_frame_length_nothing() {
    let project = Sandbox::poisoning();
    project.replace("venom/Poison.effect.ron", "-source.Power", "-random()");
    let run = |options: &str| project.gasworks(&format!("run . Bite --json{options}")).json();
    assert_eq!(run(""), run(" --seed 0"));
    assert_eq!(run(" --seed 9"), run(" --seed 9 --step 0.7"));
    assert_ne!(run("")["final"], run(" --seed 9")["final"]);
}

#[test]
fn a_failed_expectation_is_exit_1_and_points_at_its_step() {
    let project = Sandbox::poisoning();
    project.replace("venom/Bite.scenario.ron", "3 * 4", "2 * 4");
    let run = project.gasworks("run . Bite --json").exits(1).complains("Bite.scenario.ron:3:").json();
    assert_eq!(run["passed"], false);
    assert_eq!(run["expectations"][0]["expected"], 100.0 - 2.0 * 4.0);
    assert_eq!(run["expectations"][0]["actual"], 100.0 - 3.0 * 4.0);
}

#[test]
fn an_unknown_scenario_is_exit_2_with_the_nearest_name() {
    Sandbox::poisoning().gasworks("run . Bitte").exits(2).complains("did you mean `Bite`?");
}

#[test]
fn a_scenario_with_errors_is_not_played() {
    let project = Sandbox::poisoning();
    project.replace("venom/Bite.scenario.ron", "\"Poison\"", "\"Poisn\"");
    let ran = project.gasworks_changing_nothing("run . Bite --json --csv out.csv").exits(1);
    assert_eq!(ran.complains("Bite.scenario.ron:2:").stdout, "");
}

/// A period of 1 ms, for a year.
fn runaway() -> Sandbox {
    let project = Sandbox::poisoning();
    // Many steps a tick reach the limit soonest.
    let sets = "Let(name: \"x\", value: 0), ".to_owned() + &"Set(name: \"x\", value: 1), ".repeat(200);
    let effect = format!("(duration: Infinite, period: (every: 0.001), execution: [{sets}])");
    project.write("venom/Poison.effect.ron", effect);
    project.replace("venom/Bite.scenario.ron", "duration: 5", &format!("duration: {}", 365 * 24 * 60 * 60));
    project
}

#[test]
fn a_runaway_shows_the_start_of_its_log_and_writes_no_timeline() {
    let ran = runaway().gasworks_changing_nothing("run . Bite --csv out.csv --svg out.svg").exits(1);
    assert_eq!(ran.stdout.lines().count(), 200);
}

#[test]
fn a_runaway_is_stopped_with_an_error_at_its_duration() {
    let ran = runaway().gasworks("run . Bite --json --step 0.016667").exits(1);
    let run = ran.complains("as too much happens").complains("Bite.scenario.ron:1:").json();
    assert_eq!(run["passed"], false);
    assert!(run["stopped"].as_f64() < run["duration"].as_f64() && run["stopped"].is_number());
}
