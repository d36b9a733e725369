//! A scenario that uses an asset with errors fails, whatever it expects.

use crate::sandbox::{MISSPELT, Sandbox};

const POISON: &str = "venom/Poison.effect.ron";
const BAD_RESPONSE: &str = r#"(duration: Infinite, grants: ["Nothing"])"#;

/// `Bite` expects nothing, so only an error can fail it.
pub fn expecting_nothing() -> Sandbox {
    let project = Sandbox::poisoning();
    project.replace(
        "venom/Bite.scenario.ron",
        r#"(at: 5, do: Expect(value: "dummy.Health", is: "100 - 3 * 4")),"#,
        "",
    );
    project
}

fn responding_to(tag: &str) -> String {
    format!(r#"(format: 1, tag_responses: [(positive: (tag: "{tag}", effect: "Bad"))])"#)
}

#[test]
fn every_command_fails_it_however_the_asset_is_reached() {
    let response = responding_to("State");
    let applies_bad = r#"(on_applied: [Apply(effect: "Bad")])"#;
    // The last file of each is the broken one.
    let cases: [&[(&str, &str)]; 9] = [
        &[(POISON, MISSPELT)],
        &[(POISON, "(duration: ")],
        &[(POISON, applies_bad), ("Bad.effect.ron", MISSPELT)],
        &[(POISON, r#"(chance: "curve('Bad', level)")"#), ("Bad.curve.ron", "(keys: ")],
        &[
            ("Dummy.actor.ron", r#"(sets: ["Vitals"], abilities: [(ability: "Bad")])"#),
            ("Bad.ability.ron", "("),
        ],
        &[("Dummy.actor.ron", r#"(sets: ["Vitals"], tags: ["Nothing"])"#)],
        &[
            (POISON, r#"(cues: ["State.Poisoned"])"#),
            ("Bad.cue.ron", r#"(tag: "State", attribute: "Helth")"#),
        ],
        &[("gasworks.ron", &response), ("Bad.effect.ron", BAD_RESPONSE)],
        &[("gasworks.ron", r#"(format: 1, from_game: ["Nothing"])"#)],
    ];
    for files in cases {
        let project =
            files.iter().fold(expecting_nothing(), |project, (path, text)| project.with(path, text));
        let broken = files[files.len() - 1].0;
        project
            .gasworks("test .")
            .exits(1)
            .says(&format!("FAIL  Bite: it uses a file with errors: {broken}"));
        let ran = project.gasworks_changing_nothing("run . Bite --json --csv out.csv").exits(1);
        assert_eq!(ran.complains("Bite failed: it uses").json()["passed"], false, "{files:?}");
        let ran = project.gasworks("sweep . Bite --measure 1 --vary hero.Power=1..2:1").exits(1);
        assert_eq!(ran.stdout.matches(&format!("error: {broken}")).count(), 2, "{ran}");
    }
}

#[test]
fn a_cue_or_a_response_for_a_tag_that_it_never_meets_does_not_fail_it() {
    let project = expecting_nothing()
        .with("More.tags.ron", r#"(tags: {"Other": ""})"#)
        .with("gasworks.ron", responding_to("Other"))
        .with("Bad.effect.ron", BAD_RESPONSE)
        .with("Odd.cue.ron", r#"(tag: "Other", attribute: "Helth")"#);
    project.gasworks("test .").exits(1).says("ok    Bite");
}

#[test]
fn a_sweep_has_values_where_the_varied_number_mends_the_error() {
    let project = Sandbox::poisoning();
    project.replace(POISON, "every: 1", "every: 0");
    let ran =
        project.gasworks("sweep . Bite --measure dummy.Health --vary Poison.period.every=0..1:1").exits(1);
    assert!(ran.stdout.trim_end().ends_with(&format!(" {}", 100 - 3 * 4)), "{ran}");
}

#[test]
fn a_step_that_cannot_be_done_marks_its_row_of_a_sweep() {
    let project = Sandbox::poisoning();
    project.replace(
        "venom/Bite.scenario.ron",
        "steps: [",
        r#"steps: [(at: 0, do: Despawn(actor: "dummy")),"#,
    );
    let ran = project.gasworks("sweep . Bite --measure hero.Health --vary hero.Power=1..2:1").exits(1);
    assert_eq!(ran.stdout.matches("failed (at 0 s: ").count(), 2, "{ran}");
}
