//! What the timeline, `gasworks run` and `gasworks test` tell of abilities.

use gasworks::analysis::log::describe_action;
use gasworks::analysis::timeline::{Timeline, Track};
use gasworks::analysis::trace::Trace;
use gasworks_runtime::scenario::Options;
use gasworks_schemas::assets::{Action, AssetKind};

use crate::sandbox::{Sandbox, keys};

fn cases() -> Sandbox {
    Sandbox::copy_of("tests/conformance/abilities")
}

/// Hero swings at 0 s to the end, and at 2 s until that is cancelled at 2.25 s.
pub fn swinging() -> Sandbox {
    Sandbox::empty()
        .with("gasworks.ron", "(format: 1)")
        .with("Core.tags.ron", r#"(tags: {"Hit": "", "Cue.Glow": "", "Cue.Spark": ""})"#)
        .with("Glow.cue.ron", r#"(tag: "Cue.Glow", kind: Looping, linger: 0.5)"#)
        .with(
            "Slash.montage.ron",
            r#"(length: 1, blend_out: 0.25, notifies: [(at: 0.5, event: "Hit")],
                sections: [(name: "Raise", start: 0), (name: "Fall", start: 0.4)])"#,
        )
        .with(
            "Swing.ability.ron",
            r#"(graph: (
                nodes: {"glow": AddCue(cue: "Cue.Glow"), "slash": PlayMontage(montage: "Slash"),
                    "pause": WaitDelay(seconds: 0.1), "spark": PlayCue(cue: "Cue.Spark")},
                wires: [("activated", "glow"), ("glow", "slash"), ("glow", "pause"), ("slash.notify", "spark")]))"#,
        )
        .with(
            "Duel.scenario.ron",
            r#"(duration: 4, actors: {"hero": (abilities: [(ability: "Swing")])}, steps: [
                (at: 0, do: Activate(actor: "hero", ability: "Swing"), every: 2, times: 2),
                (at: 0.75, do: Activate(actor: "hero", ability: "Swing")),
                (at: 2.25, do: Cancel(actor: "hero", ability: "Swing"))])"#,
        )
}

fn words_at(track: &Track, time: f64) -> Vec<String> {
    track.at(time).collect()
}

#[test]
fn the_lanes_tell_of_activations_tasks_montages_and_cues() {
    let document = swinging().open();
    let file = document.project().file("Duel.scenario.ron").unwrap().clone();
    let timeline = Timeline::new(&Trace::record(document.library(), file, Options::default()));
    let tracks = &timeline.actors[0].tracks;
    let [swing, denied, tasks, slash] = tracks.of_abilities().collect::<Vec<_>>()[..] else {
        panic!("{tracks:?}")
    };
    assert_eq!(words_at(swing, 2.1), ["level 1, 2 to 2.25 s, cancelled"]);
    assert_eq!(words_at(denied, 0.75), ["it is already active"]);
    assert_eq!(words_at(tasks, 0.05), ["Play montage, 0 to 1 s", "Wait delay, 0 to 0.1 s"]);
    assert_eq!(tasks.rows(), 2);
    assert_eq!(words_at(slash, 0.5), ["notify Hit", "Fall, rate 1, 0 to 1 s"]);
    assert_eq!(words_at(slash, 1.0 - 0.25), ["Fall, rate 1, blending out, 0 to 1 s"]);
    assert_eq!(words_at(slash, 2.1), ["Raise, rate 1, 2 to 2.25 s, cancelled"]);
    let cues = tracks.cues.as_ref().unwrap();
    assert_eq!(words_at(cues, 0.5), ["Cue.Spark", "Cue.Glow, 0 to 1.5 s"]);
    assert_eq!(words_at(cues, 1.2), ["Cue.Glow, lingering, 0 to 1.5 s"]);
}

#[test]
fn the_log_says_why_an_ability_did_not_start_and_leaves_nodes_out() {
    let ran = cases().gasworks("run . Refusals").exits(0);
    let ran = ran
        .says("0.000 s  hero   Fireball did not start: needs 20 Mana, has 19.5\n")
        .says("1.000 s  hero   Fireball did not start: the caster has State.Stunned\n")
        .says("2.000 s  hero   Fireball starts at level 2, aimed at dummy\n")
        .says("2.000 s  hero   Fireball is on cooldown until 6 s\n")
        .says("2.500 s  hero   Fireball ends\n");
    assert!(!ran.stdout.contains("wind_up"), "{ran}");
}

#[test]
fn every_event_of_the_sample_has_words_and_a_kind() {
    let document = Sandbox::copy_of("sample-project").open();
    for file in document.project().files().filter(|file| file.kind() == AssetKind::Scenario) {
        let trace = Trace::record(document.library(), file.clone(), Options::default());
        let run = serde_json::to_value(gasworks::analysis::json::run(&trace)).unwrap();
        for event in run["events"].as_array().unwrap() {
            assert!(event["kind"] != "other" && !event["text"].as_str().unwrap().contains('{'), "{event}");
        }
    }
}

#[test]
fn every_kind_of_step_has_words() {
    for action in Action::blanks("hero") {
        assert_ne!(describe_action(&action), action.keyword());
    }
}

#[test]
fn json_has_the_details_of_ability_events() {
    let run = cases().gasworks("run . Refusals --json").exits(0).json();
    let first =
        |kind: &str| run["events"].as_array().unwrap().iter().find(|event| event["kind"] == kind).unwrap();
    for (kind, details) in [
        ("denied", "ability item reason at_commit"),
        ("activated", "ability activation item level targets"),
        ("committed", "ability activation cost cooldown"),
        ("executed", "attribute effect source amount asked reactions magnitude cost_of"),
        ("cooldown_changed", "ability item charges next recharging"),
        ("task_started", "task ability activation node graph"),
        ("ended", "ability activation cancelled"),
    ] {
        assert_eq!(keys(first(kind)), format!("id cause time actor kind text {details}"));
    }
    assert_eq!(first("denied")["reason"], "cost");
    assert_eq!(first("cooldown_changed")["next"], 2.0 + 4.0);
    assert_eq!(first("ended")["activation"], first("activated")["activation"]);
}

#[test]
fn the_picture_and_the_table_show_charges_and_denials() {
    let project = cases();
    project.gasworks("run . Charges --svg dash.svg --csv dash.csv").exits(0);
    let picture = project.read("dash.svg");
    for words in [">Dash<", ">on cooldown for another 3 s<", ">ready at 5 s<", "<title>commits<"] {
        assert!(picture.contains(words), "no {words} in {picture}");
    }
    let table = project.read("dash.csv");
    let charges: Vec<_> = table.lines().filter(|row| row.contains("charges")).collect();
    assert_eq!(
        charges,
        [(0, 1), (1, 0), (5, 1), (10, 2)].map(|(at, left)| format!("{at},hero,charges,Dash,{left},"))
    );
}

#[test]
fn a_failed_expectation_hints_at_the_latest_denial_before_it() {
    let project = cases();
    project.replace(
        "Refusals.scenario.ron",
        r#""cooldown(hero, 'Fireball')", is: 0"#,
        r#""hero.Mana", is: 1"#,
    );
    let ran = project.gasworks("test . Refusals").exits(1);
    let ran = ran.complains("at 0 s, hero: Fireball did not start: needs 20 Mana, has 19.5");
    assert!(!ran.stderr.contains("has State.Stunned"), "{ran}");
}
