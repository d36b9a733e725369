//! A fault in play is never silent.

use gasworks_runtime::scenario::{Options, Outcome, Playback, Verdict};

use crate::abilities::caster::*;

const BAD_TICKS: File<'_> = (
    "Bad",
    r#"(duration: Infinite, period: (every: 1, on_application: false), modifiers: [
        (attribute: "Tally", op: Add, magnitude: "1 / target.Tally")])"#,
);
const APPLY: &str = r#"(at: 0, do: Apply(effect: "Bad", target: "a"))"#;

fn failures(files: &[File<'_>], steps: &str) -> Vec<Outcome> {
    let scenario =
        format!(r#"(duration: 3, actors: {{"a": (template: "Fighter"), "bare": ()}}, steps: [{steps}])"#);
    let library = library(&[files, &[("S.scenario", &scenario)]].concat());
    let mut playback = Playback::new(&library, "S", Options::default()).unwrap();
    playback.play(&mut NoHost).unwrap();
    playback.drain_outcomes().filter(Outcome::is_failure).collect()
}

#[test]
fn a_fault_fails_its_scenario_once_with_its_time_and_its_words() {
    let [fault] = &failures(&[BAD_TICKS], APPLY)[..] else { panic!() };
    assert_eq!((fault.at, fault.step), (seconds(1.0), Outcome::NO_STEP));
    assert!(
        matches!(&fault.verdict, Verdict::Fault { words, .. } if words.contains("`1 / target.Tally` (Bad, "))
    );
}

#[test]
fn only_a_step_that_counts_a_fault_excuses_it() {
    let files = [BAD_TICKS, ("Other", "()")];
    let faults = |at: u32, terms: &str| {
        let steps = format!("{APPLY}, (at: {at}, do: ExpectEvent(event: Fault, {terms}))");
        let all = failures(&files, &steps).into_iter().filter(|outcome| outcome.step == Outcome::NO_STEP);
        all.map(|outcome| outcome.at.seconds()).collect::<Vec<_>>()
    };
    assert_eq!(faults(3, r#"of: "bad", count: 3"#), [0.0; 0]);
    assert_eq!(faults(2, r#"of: "Bad""#), [3.0]);
    for terms in
        [r#"of: "Other""#, r#"of: "Bad", count: 0"#, r#"of: "Bad", since: 2"#, r#"of: "Bad", actor: "bare""#]
    {
        assert_eq!(faults(3, terms), [1.0], "{terms}");
    }
}

#[test]
fn a_stopped_chain_is_the_fault_of_each_of_its_links() {
    let files = [
        ("Bad", r#"(on_applied: [Apply(effect: "Echo")])"#),
        ("Echo", r#"(on_applied: [Apply(effect: "Bad")])"#),
    ];
    assert_eq!(failures(&files, APPLY).len(), 1);
    assert_eq!(
        failures(&files, &format!(r#"{APPLY}, (at: 0, do: ExpectEvent(event: Fault, of: "Echo"))"#)),
        []
    );
}

#[test]
fn an_expectation_fails_if_it_reads_what_is_not_there_or_tests_nan() {
    let verdicts = |value: &str, is: &str| {
        let all = failures(&[], &format!(r#"(at: 0, do: Expect(value: "{value}", is: "{is}"))"#));
        all.into_iter().map(|outcome| outcome.verdict).collect::<Vec<_>>()
    };
    assert_eq!(verdicts("a.Tally", "0"), []);
    for (value, is) in [("bare.Tally", "0"), ("0", "base(bare.Tally)"), ("bare.Health < 1", "1")] {
        assert_eq!(verdicts(value, is), [Verdict::Failed(Error::MissingAttribute)], "{value}");
    }
    assert!(matches!(verdicts("a.Tally / a.Tally > 1", "0")[..], [Verdict::Fault { .. }]));
}

#[test]
fn a_game_that_listens_to_nothing_still_gets_faults_and_they_do_not_pile_up() {
    let mut arena = Arena::new(&[BAD_TICKS]);
    arena.world.listen(Interest::NONE);
    arena.apply("Bad");
    arena.until(1.0);
    assert!(matches!(arena.warnings()[..], [Warning::NotFinite { .. }]));
    arena.until(1000.0);
    assert_eq!(arena.events().len(), 256);
}

#[test]
fn nan_in_a_scenarios_own_condition_and_a_speed_of_zero_are_faults() {
    let never = r#"(at: 3, do: Expect(value: "first(a.Tally / a.Tally) > 9", is: 1))"#;
    assert!(matches!(failures(&[], never)[..], [Outcome { verdict: Verdict::Fault { .. }, .. }]));
    let freeze = ("Bad", "(execution: [ChangeCooldown(change: SpeedUp, amount: 0)])");
    assert!(matches!(failures(&[freeze], APPLY)[..], [Outcome { verdict: Verdict::Fault { .. }, .. }]));
}
