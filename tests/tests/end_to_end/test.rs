//! `gasworks test`

use crate::sandbox::{MISSPELT, Sandbox};

/// With a second scenario, `Wrong`, that forgets one of the three ticks.
fn one_wrong() -> Sandbox {
    let project = Sandbox::poisoning();
    project.write("Wrong.scenario.ron", project.read("venom/Bite.scenario.ron").replace("3 * 4", "2 * 4"));
    project
}

#[test]
fn a_failure_gives_the_time_both_values_and_the_step() {
    let words = format!("at 5 s: expected dummy.Health to be {}, but it is {}", 100 - 2 * 4, 100 - 3 * 4);
    let ran = one_wrong().gasworks_changing_nothing("test .").exits(1).complains("Wrong.scenario.ron:3:");
    assert_eq!(
        ran.stdout,
        format!("ok    Bite (1 expectation)\nFAIL  Wrong\n      {words}\n1 passed, 1 failed\n")
    );
}

#[test]
fn a_filter_picks_by_any_part_of_the_name_in_any_case() {
    one_wrong().gasworks("test . bIT").exits(0).says("1 passed, 0 failed");
}

#[test]
fn a_filter_that_matches_nothing_is_exit_2() {
    one_wrong().gasworks("test . Sting").exits(2).complains("`Sting`");
}

#[test]
fn an_error_elsewhere_fails_the_command_but_not_a_sound_scenario() {
    let project = Sandbox::poisoning().with("Bad.effect.ron", MISSPELT);
    project.gasworks("test .").exits(1).says("ok    Bite").complains("Bad.effect.ron:1:");
}

#[test]
fn a_scenario_with_errors_fails_unplayed() {
    let project = Sandbox::poisoning().with("Torn.scenario.ron", "(duration: ");
    project.gasworks("test .").exits(1).says("FAIL  Torn: it has errors").says("1 passed, 1 failed");
}

#[test]
fn a_repeated_failure_is_shown_twenty_times() {
    let project = one_wrong();
    project.replace("Wrong.scenario.ron", r#"(at: 5, do"#, r#"(at: 3, every: 0.01, times: 50, do"#);
    let ran = project.gasworks("test . Wrong").exits(1).says(&format!("and {} more", 50 - 20));
    assert_eq!(ran.stdout.matches("expected").count(), 20);
}

#[test]
fn an_effect_that_applies_itself_twice_is_stopped_and_fails_its_scenario_unless_that_is_expected() {
    let twice = r#"(on_applied: [Apply(effect: "Poison"), Apply(effect: "Poison")])"#;
    let project = Sandbox::poisoning().with("venom/Poison.effect.ron", twice);
    project.replace("venom/Bite.scenario.ron", "3 * 4", "0");
    for command in ["test .", "run . Bite"] {
        project
            .gasworks(command)
            .exits(1)
            .complains("at 0 s: fault: a chain was stopped for being too deep: Poison");
    }
    let expectation = r#"steps: [(at: 1, do: ExpectEvent(event: Fault, of: "Poison")),"#;
    project.replace("venom/Bite.scenario.ron", "steps: [", expectation);
    project.gasworks("test .").exits(0);
    project.gasworks("rename . effect Poison Venom").exits(0);
    project.gasworks("test .").exits(0);
}

#[test]
fn a_year_in_frames_is_refused_and_a_year_without_them_is_not() {
    let project = Sandbox::poisoning();
    project.replace("venom/Bite.scenario.ron", "duration: 5", &format!("duration: {}", 365 * 24 * 60 * 60));
    project.gasworks("test .").exits(0);
    project.gasworks("test . --step 0.016667").exits(2).complains("choose a longer --step");
}

#[test]
fn junit_has_a_case_for_each_scenario_and_keeps_any_text_as_text() {
    let project = one_wrong().with("Broken.effect.ron", MISSPELT);
    project.replace("gasworks.ron", "Poisoning", r#"<a> & \"b\" \u{1}"#);
    project.gasworks("test . --junit results.xml").exits(1);
    let text = project.read("results.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let named = |tag: &'static str| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = named("testsuite").next().unwrap();
    assert_eq!(suite.attribute("name"), Some("<a> & \"b\" \u{fffd}"));
    assert_eq!(["tests", "failures", "errors"].map(|key| suite.attribute(key).unwrap()), ["3", "1", "1"]);
    let failure = named("failure").next().unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("Wrong"));
    assert!(failure.text().unwrap().contains("to be 92, but it is 88"), "{text}");
    assert!(named("error").next().unwrap().text().unwrap().contains("Helth"), "{text}");
}

#[test]
fn junit_is_never_written_over_an_asset() {
    Sandbox::poisoning().gasworks_changing_nothing("test . --junit Dummy.actor.ron").exits(2);
}

#[test]
fn a_fault_points_at_its_formula_and_names_its_node() {
    let ability = r#"(graph: (nodes: {"pause": WaitDelay(seconds: "1 / (level - 1)")}, wires: [("activated", "pause")]))"#;
    let scenario = r#"(duration: 1, actors: {"hero": (abilities: [(ability: "Zap")])},
        steps: [(at: 0, do: Activate(actor: "hero", ability: "Zap"))])"#;
    let project = Sandbox::poisoning().with("Zap.ability.ron", ability).with("Cast.scenario.ron", scenario);
    for command in ["test . Cast", "run . Cast"] {
        project
            .gasworks(command)
            .exits(1)
            .complains("`1 / (level - 1)` (Zap, seconds of the node Wait delay)")
            .complains("Zap.ability.ron:1:46")
            .complains(r#"add `ExpectEvent(event: Fault, of: "Zap")` to Cast"#);
    }
}
