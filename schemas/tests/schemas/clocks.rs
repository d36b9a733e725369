//! The check of clocks, turns and pauses.

use crate::fixture::*;
use gasworks_schemas::check::Checked;

const CLOCKS: &str =
    r#"clocks: [(name: "Round"), (name: "Body", rate: "if(has(self, 'State'), 0, self.Health / 100)")]"#;

fn reports(settings: &str, path: &str, text: &str) -> Vec<String> {
    let found = problems(&project(&[("gasworks.ron", &format!("(format: 1, {settings})")), (path, text)]));
    found
        .into_iter()
        .map(|line| line.split_once(' ').unwrap().1.to_owned())
        .filter(|line| !line.contains("ends at once"))
        .collect()
}

#[track_caller]
fn assert_one(found: &[String], start: &str) {
    assert!(matches!(found, [only] if only.starts_with(start)), "{start}: {found:?}");
}

#[test]
fn seconds_and_turns_each_need_their_kind_of_clock() {
    for (path, text, start) in [
        (EFFECT, r#"(duration: Turns(1), clock: "Body")"#, "`Body` runs in seconds"),
        (EFFECT, r#"(duration: Seconds(1), clock: "Round")"#, "`Round` counts turns"),
        (EFFECT, r#"(duration: Seconds(1), clock: "Bodie")"#, "no clock"),
        (EFFECT, r#"(execution: [Advance(clock: "World")])"#, "`World` runs in seconds"),
        (EFFECT, "(duration: Turns(0))", "a duration of 0 turns"),
        (EFFECT, "(duration: Turns(1), pauses: true)", "nothing inhibits this effect"),
    ] {
        assert_one(&reports(CLOCKS, path, text), start);
    }
    for (fields, start) in [
        (r#"clock: "Turn""#, "`Turn` counts turns"),
        ("cooldown: (turns: 1, seconds: 2)", "a cooldown cannot have both"),
        (r#"cooldown: (seconds: 2, clock: "Round")"#, "`Round` counts turns"),
    ] {
        let text = format!(r#"({fields}, graph: (nodes: {{"pay": Commit}}, wires: [("activated", "pay")]))"#);
        assert_one(&reports(CLOCKS, ABILITY, &text), start);
    }
}

#[test]
fn the_settings_clocks_are_checked() {
    for (settings, start) in [
        (r#"clocks: [(name: "turn")]"#, "the clock `turn` always exists"),
        (r#"default_clock: "Turn""#, "`Turn` counts turns"),
        (r#"clocks: [(name: "Body", rate: "target.Health")]"#, "no actor `target`"),
    ] {
        assert_one(&reports(settings, EFFECT, "()"), start);
    }
}

#[test]
fn an_effect_that_stops_its_own_clock_gets_a_warning() {
    let settings = format!(r#"{CLOCKS}, default_clock: "Body""#);
    for stop in [r#"grants: ["State"]"#, r#"modifiers: [(attribute: "Health", op: Override, magnitude: 0)]"#]
    {
        let freeze =
            |clock: &str| reports(&settings, EFFECT, &format!("(duration: Seconds(1), {stop}, {clock})"));
        assert_one(&freeze(""), "this effect stops its own clock");
        assert_eq!(freeze(r#"clock: "World""#), [""; 0]);
    }
}

#[test]
fn a_stop_is_seen_through_a_derived_value() {
    let tempo =
        r#"(attributes: [(name: "TimeRate", base: 1), (name: "Pace", derived: "2 * self.TimeRate")])"#;
    let found = problems(&project(&[
        (
            "gasworks.ron",
            r#"(format: 1, clocks: [(name: "Body", rate: "self.Pace")], default_clock: "Body")"#,
        ),
        ("Tempo.attributes.ron", tempo),
        (
            EFFECT,
            r#"(duration: Seconds(1), modifiers: [(attribute: "TimeRate", op: Override, magnitude: 0)])"#,
        ),
    ]));
    assert!(matches!(&found[..], [only] if only.contains("stops its own clock")), "{found:?}");
}

#[test]
fn an_edit_of_a_rates_base_is_checked_wherever_it_matters() {
    let at = |base: u32| {
        project(&[
            (
                "gasworks.ron",
                r#"(format: 1, clocks: [(name: "Body", rate: "self.TimeRate")], default_clock: "Body")"#,
            ),
            (
                EFFECT,
                r#"(duration: Seconds(1), modifiers: [(attribute: "TimeRate", op: Override, magnitude: 0)])"#,
            ),
            ("Tempo.attributes.ron", &format!(r#"(attributes: [(name: "TimeRate", base: {base})])"#)),
        ])
    };
    let said =
        |checked: &Checked| checked.diagnostics().map(|own| own.message().to_owned()).collect::<Vec<_>>();
    let frozen = Checked::new(at(0));
    assert_one(&said(&frozen), "`Body` has the rate 0");
    let mut edited = frozen.project().clone();
    edited.insert(file("Tempo.attributes.ron", r#"(attributes: [(name: "TimeRate", base: 1)])"#));
    assert_one(&said(&frozen.after_edit(edited)), "this effect stops its own clock");
}
