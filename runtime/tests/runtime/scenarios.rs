//! Playing a scenario.

use gasworks_runtime::scenario::{Options, Playback, Verdict};
use gasworks_runtime::*;

use crate::arena::*;

fn playback(steps: &str, options: Options) -> Playback {
    let scenario = format!(
        r#"(duration: 10, seed: 3, steps: [{steps}], actors: {{
            "hero": (template: "Fighter"),
            "dummy": (template: "Fighter", values: {{"Tally": 5}}, tags: ["Red"], effects: ["Add"]),
        }})"#
    );
    let files = [
        ("Story.scenario", &*scenario),
        ("Add", &instant("Tally", "Add", "level + caller('Data', 0) + context.critical")),
        ("Roll", &instant("Stat", "Override", "random()")),
        ("Aura", "(duration: Seconds(4))"),
        ("Fast", "(duration: Infinite, period: (every: 0.001))"),
    ];
    Playback::new(&library(&files), "Story", options).unwrap()
}

/// What each `Expect` found.
fn found(steps: &str, options: Options) -> Vec<f64> {
    let mut playback = playback(steps, options);
    playback.play(&mut NoHost).unwrap();
    let actual = |verdict| if let Verdict::Checked { actual, .. } = verdict { Some(actual) } else { None };
    playback.drain_outcomes().filter_map(|outcome| actual(outcome.verdict)).collect()
}

#[test]
fn steps_run_by_time_then_in_file_order_and_a_repeat_keeps_its_place() {
    let steps = r#"
        (at: 10, do: Expect(value: "dummy.Tally", is: 0)),
        (at: 2, do: Apply(effect: "Add", target: "dummy"), every: 4),
        (at: 2, do: Expect(value: "dummy.Tally", is: 0), every: 4, times: 2),
        (at: 10, do: Expect(value: "dummy.Tally", is: 0))"#;
    for options in [Options::default(), Options::default().frame(seconds(0.7))] {
        assert_eq!(found(steps, options), [7.0, 8.0, 8.0, 9.0]);
    }
}

#[test]
fn steps_come_after_what_is_due_at_the_same_instant() {
    let steps = r#"
        (at: 0, do: Apply(effect: "Aura", target: "dummy")),
        (at: 4, do: Expect(value: "stacks(dummy, 'Aura')", is: 0))"#;
    assert_eq!(found(steps, Options::default()), [0.0]);
}

#[test]
fn each_action_does_what_it_says() {
    let steps = r#"
        (at: 0, do: SetBase(actor: "hero", attribute: "Tally", value: "dummy.Tally")),
        (at: 0, do: Apply(effect: "Add", target: "hero", level: 10, caller: {"Data": 100}, context: {"critical": 1000})),
        (at: 0, do: Apply(effect: "Aura", source: "hero", target: "dummy", stacks: 5)),
        (at: 0, do: Remove(effect: "Aura", target: "dummy", stacks: 2)),
        (at: 0, do: AddTag(actor: "dummy", tag: "Blue")),
        (at: 0, do: RemoveTag(actor: "dummy", tag: "Red")),
        (at: 0, do: Expect(value: "hero.Tally", is: 0)),
        (at: 0, do: Expect(value: "stacks(dummy, 'Aura', hero)", is: 0)),
        (at: 0, do: Expect(value: "has(dummy, 'Blue') - has(dummy, 'Red')", is: 0))"#;
    assert_eq!(found(steps, Options::default()), [1116.0, 3.0, 1.0]);
}

#[test]
fn a_wrong_value_or_an_impossible_step_is_a_failure() {
    let steps = r#"
        (at: 0, do: Expect(value: "dummy.Tally", is: 6.1, within: 0.2)),
        (at: 0, do: Expect(value: "dummy.Tally", is: 6.1)),
        (at: 0, do: Expect(value: "0 / 0", is: 0)),
        (at: 1, do: Despawn(actor: "dummy")),
        (at: 1, do: AddTag(actor: "dummy", tag: "Red"))"#;
    let mut playback = playback(steps, Options::default());
    playback.play(&mut NoHost).unwrap();
    let failures: Vec<bool> = playback.drain_outcomes().map(|outcome| outcome.is_failure()).collect();
    assert_eq!(failures, [false, true, true, false, true]);
}

#[test]
fn the_seed_chooses_the_dice_and_an_expectation_leaves_them_alone() {
    let roll = r#"(at: 1, do: Apply(effect: "Roll", target: "hero")), (at: 1, do: Expect(value: "hero.Stat", is: 0))"#;
    let own = found(roll, Options::default());
    assert_eq!(found(roll, Options::default().seed(3)), own);
    assert_ne!(found(roll, Options::default().seed(4)), own);
    let peeking = format!(r#"(at: 0, do: Expect(value: "random()", is: 0)), {roll}"#);
    assert_eq!(found(&peeking, Options::default())[1..], own);
}

#[test]
fn a_clone_plays_on_identically() {
    let mut original =
        playback(r#"(at: 0, do: Apply(effect: "Roll", target: "hero"), every: 1)"#, Options::default());
    original.play_until(seconds(4.5), &mut NoHost).unwrap();
    let mut clone = original.clone();
    original.play(&mut NoHost).and_then(|()| clone.play(&mut NoHost)).unwrap();
    assert_eq!(original.world().save(), clone.world().save());
}

#[test]
fn a_scenario_that_is_too_much_work_is_stopped() {
    let steps = r#"(at: 0, do: Apply(effect: "Fast", target: "hero"))"#;
    let stopped = playback(steps, Options::default().most_work(1000)).play(&mut NoHost).unwrap_err();
    assert!(stopped.at <= seconds(1.0));
}

#[test]
fn a_scenario_played_in_stints_ends_the_same_and_stops_at_its_most_events() {
    let steps = r#"(at: 2, do: Apply(effect: "Fast", target: "hero"))"#;
    let (mut whole, mut parts) = (playback(steps, Options::default()), playback(steps, Options::default()));
    whole.play(&mut NoHost).unwrap();
    let stints = (0..).take_while(|_| !parts.play_some(seconds(10.0), 1000, &mut NoHost).unwrap()).count();
    assert!(stints >= 8, "8,000 ticks in {stints} stints");
    assert_eq!(whole.world().save(), parts.world().save());

    let mut bounded = playback(steps, Options::default().most_events(500));
    assert!(bounded.play(&mut NoHost).is_err());
    assert_eq!(bounded.event_count(), 501);
}
