//! Content that is too much, and text that must stay text.

use gasworks::analysis::csv::as_text;
use gasworks::analysis::runaway::Runaway;
use gasworks::analysis::trace::Trace;
use gasworks::document::Edit;
use gasworks_runtime::Micros;
use gasworks_runtime::scenario::Options;

use crate::sandbox::Sandbox;

const POISON: &str = "venom/Poison.effect.ron";
const BITE: &str = "venom/Bite.scenario.ron";

/// The first 30,000 events of a year.
fn opening(project: &Sandbox) -> Trace {
    project.replace(BITE, "duration: 5", "duration: 31536000");
    let document = project.open();
    let file = document.project().file(BITE).unwrap().clone();
    Trace::record(document.library(), file, Options::default().most_events(30_000))
}

#[test]
fn a_stopped_run_names_what_kept_it_busy() {
    let hint = |project: Sandbox| Runaway::of(&opening(&project)).unwrap().hint;
    let with = |effect: &str| Sandbox::poisoning().with(POISON, effect);
    let ticks = hint(with("(duration: Infinite, period: (every: 0.001))"));
    assert!(ticks.starts_with("Poison ticks about 1,000 times a second"), "{ticks}");
    let twice = r#"execution: [Apply(effect: "Poison"), Apply(effect: "Poison")]"#;
    let spreads =
        hint(with(&format!("(duration: Infinite, period: (every: 1, on_application: false), {twice})")));
    assert!(spreads.starts_with("Poison is applied"), "{spreads}");
    let repeats = with("()");
    repeats.replace(BITE, "(at: 0,", "(at: 0, every: 0.01,");
    assert!(hint(repeats).starts_with("step 1 runs about 100 times a second"));
}

#[test]
fn a_stopped_run_can_be_scrubbed_to_any_time() {
    let project = Sandbox::poisoning();
    project.replace(POISON, "Seconds( 3.0 )", "Infinite");
    let trace = opening(&project);
    let playback = trace.playback_at(Micros::from_seconds(5000.5));
    assert_eq!(playback.world().current(trace.actors[1].1, "Health"), Ok(100.0 - 4.0 * 5000.0));
}

#[test]
fn an_edit_that_would_keep_the_project_from_opening_is_refused() {
    let project = Sandbox::poisoning();
    let (mut document, attributes) = (project.open(), r#"(name: "A"),"#.repeat(10_001));
    let edit =
        Edit::Retype { path: "Vitals.attributes.ron".into(), text: format!("(attributes: [{attributes}])") };
    assert_eq!(document.edit(edit, None).unwrap_err(), "the project would have more than 10,000 attributes");
    assert_eq!(document.unsaved().count(), 0);
}

#[test]
fn every_command_refuses_a_file_past_a_limit_and_leaves_it_alone() {
    let actors: String = (0..1001).map(|n| format!("\"a{n}\": (),")).collect();
    let project = Sandbox::poisoning().with(BITE, format!("(duration: 1, actors: {{{actors}}})"));
    // The other files are formatted first, so that nothing is left to change.
    project.gasworks("fmt .").exits(1);
    for command in
        ["check .", "test .", "run . Bite --csv out.csv", "diff . .", "export . --out out.bundle", "fmt ."]
    {
        project.gasworks_changing_nothing(command).exits(1).complains("the most is 1,000");
    }
}

#[test]
fn a_problem_far_along_a_line_is_given_its_column_without_the_line() {
    let text = format!("(description: \"{}\", chance: 2)", "x".repeat(100_000));
    let ran = Sandbox::poisoning().with("Long.effect.ron", text).gasworks("check .");
    assert!(ran.stderr.contains("Long.effect.ron:1:100027") && ran.stderr.len() < 1000, "{ran}");
}

#[test]
fn no_text_of_a_project_acts_on_the_terminal() {
    let text = "(tags: [\"\\u{1b}]0;title\\u{7}\\u{9b}2J\\u{202e}\"]) // \u{1b}[2J\u{9b}2J\u{202e}";
    let project =
        Sandbox::poisoning().with("Odd.effect.ron", text).with("\u{202e}.effect.ron", "(chance: 2)");
    for command in ["check .", "check . --json", "fmt . --check", "test ."] {
        let ran = project.gasworks(command);
        assert!(!ran.to_string().contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{ran}");
    }
    let problems = project.gasworks("check . --json").json();
    assert_eq!(problems["problems"][0]["message"], "no tag `\u{1b}]0;title\u{7}\u{9b}2J\u{202e}`");
}

#[test]
fn no_part_of_a_cell_can_become_a_formula() {
    let cells = ["=1", " +1", "-A1", "@a", "\ta", "\ra", "a;=1;\"@b", "a-b; c"];
    assert_eq!(cells.map(as_text), ["'=1", "' +1", "'-A1", "'@a", "'\ta", "'\ra", "a;'=1;'\"@b", "a-b; c"]);
}
