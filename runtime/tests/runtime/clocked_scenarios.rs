//! Priorities and meters of scenarios whose cooldowns and effects run on other clocks than the world's.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::*;

use crate::arena::*;

const CLOCKS: &str =
    r#"(format: 1, clocks: [(name: "Body", rate: "self.Strength / 10")], default_clock: "Body")"#;

/// The hero, or a pack of heroes, uses Zap whenever it can. Gives the times of each one's uses, and the measures.
fn played(cooldown: &str, pack: u32, steps: &str, measures: &[&str]) -> (Vec<Vec<f64>>, Vec<f64>) {
    let zap = format!(
        r#"(cooldown: {cooldown}, graph: (nodes: {{"pay": Commit}}, wires: [("activated", "pay")]))"#
    );
    let story = format!(
        r#"(duration: 8, steps: [{steps}], actors: {{
            "hero": (template: "Fighter", pack: {pack}, abilities: [(ability: "Zap")], priorities: [(ability: "Zap", target: "hero")]),
        }})"#
    );
    let library = library(&[
        ("gasworks", CLOCKS),
        ("Zap.ability", &zap),
        ("Story.scenario", &story),
        ("Glow", "(duration: Seconds(2))"),
        ("Mark", "(duration: Turns(2))"),
    ]);
    let play = |options: Options| {
        let mut playback =
            Playback::new(&library, "Story", options.listen(Interest::ALL).most_work(2_000_000)).unwrap();
        let measures: Vec<_> = measures.iter().map(|formula| playback.watch(formula).unwrap()).collect();
        playback.play(&mut NoHost).unwrap();
        assert!(!playback.drain_outcomes().any(|outcome| outcome.is_failure()));
        let mut uses = std::collections::BTreeMap::<ActorId, Vec<f64>>::new();
        for event in playback.drain_events().filter(|event| matches!(event.kind, EventKind::Activated { .. }))
        {
            uses.entry(event.actor).or_default().push(event.at.seconds());
        }
        (uses.into_values().collect(), measures.iter().map(|measure| playback.read(measure)).collect())
    };
    let whole = play(Options::default());
    for frame in [0.007, 0.25, 3.0] {
        assert_eq!(play(Options::default().frame(seconds(frame))), whole, "in frames of {frame} s");
    }
    whole
}

fn rate(at: f64, rate: f64) -> String {
    format!(r#"(at: {at}, do: SetBase(actor: "hero", attribute: "Strength", value: {})),"#, rate * 10.0)
}

#[test]
fn a_priority_is_used_the_moment_that_a_hasted_or_frozen_cooldown_ends() {
    // 1 + 2 / 4, then 3 / 4. The third has 1 s left at 2.75, and goes on at 6.
    let steps = [rate(1.0, 4.0), rate(2.75, 0.0), rate(6.0, 1.0)].concat();
    assert_eq!(played("(seconds: 3)", 2, &steps, &[]).0, [vec![0.0, 1.5, 2.25, 7.0], vec![0.0, 3.0, 6.0]]);
}

#[test]
fn a_frozen_cooldown_with_a_microsecond_left_costs_nothing() {
    assert_eq!(played("(seconds: 1)", 2, &rate(0.999_999, 0.0), &[]).0[0], [0.0]);
}

#[test]
fn every_member_of_a_crowd_waits_for_its_turns_and_not_for_seconds() {
    let steps = r#"(at: 1.234, every: 1.5, times: 4, do: Advance(actor: "hero"))"#;
    assert_eq!(played("(turns: 2)", 30, steps, &[]).0, vec![[0.0, 2.734, 5.734]; 30]);
}

#[test]
fn meters_go_by_when_an_effect_really_ended() {
    let steps = r#"(at: 0, do: Apply(effect: "Glow", target: "hero")), (at: 0, do: Apply(effect: "Mark", target: "hero")),
        (at: 3, every: 3, times: 2, do: Advance(actor: "hero")),"#;
    let measures = [
        "uptime(hero, 'Glow')",
        "uptime(hero, 'Mark')",
        "first(stacks(hero, 'Mark') > stacks(hero, 'Glow') and hero.Strength < 10)",
        "first(stacks(hero, 'Mark') == 0 and hero.Strength < 10)",
    ];
    // Glow has 1 s left at 1, which takes 4 s.
    let (_, read) = played("(turns: 9)", 2, &format!("{steps}{}", rate(1.0, 0.25)), &measures);
    assert_eq!(read, [5.0 / 8.0, 6.0 / 8.0, 5.0, 6.0]);
}
