//! A scenario's meters, event expectations and priority lists.

use gasworks_runtime::scenario::{Meters, Options, Playback, Verdict};
use gasworks_runtime::*;

use crate::arena::*;

fn ability(fields: &str, effect: &str) -> String {
    format!(
        r#"({fields} graph: (nodes: {{"pay": Commit, "hit": ApplyEffect(effect: "{effect}", to: Target)}},
            wires: [("activated", "pay"), ("pay.committed", "hit")]))"#
    )
}

fn compiled(priorities: &str, steps: &str) -> Result<Library, CompileError> {
    let scenario = format!(
        r#"(duration: 10, steps: [{steps}], actors: {{
            "hero": (template: "Fighter", priorities: [{priorities}],
                abilities: [(ability: "Jab"), (ability: "Sting"), (ability: "Free"), (ability: "Shared")]),
            "dummy": (template: "Fighter", tags: ["Red"]),
        }})"#
    );
    let venom = r#"(duration: Seconds(4), period: (every: 1, on_application: false), grants: ["State.Debuff.Slow"],
        ongoing: (none: ["Blue"]), modifiers: [(attribute: "Damage", op: Add, magnitude: 10)])"#;
    Library::compile(&project(&[
        ("Story.scenario", &scenario),
        ("Hit", &instant("Damage", "Add", "300")),
        ("Heal", &instant("Health", "Add", "500")),
        ("Triple", &instant("Health", "Multiply", "3")),
        ("Roll", &instant("Tally", "Add", "random()")),
        ("Picky", r#"(requires: (all: ["Green"]))"#),
        ("Venom", venom),
        ("Jab.ability", &ability("cooldown: (seconds: 1.234567),", "Hit")),
        ("Sting.ability", &ability(r#"cost: [(attribute: "Mana", amount: 40)],"#, "Venom")),
        ("Free.ability", &ability("", "Roll")),
        ("Shared.ability", &ability(r#"global_cooldown: (tag: "Bonus", seconds: 1.5),"#, "Roll")),
    ]))
}

fn playback(priorities: &str, steps: &str, options: Options) -> Playback {
    Playback::new(&compiled(priorities, steps).unwrap(), "Story", options).unwrap()
}

/// Each formula must end at its value, whatever the frame and whatever is listened to.
#[track_caller]
fn ends_with(priorities: &str, steps: &str, expected: &[(&str, f64)]) {
    let plain = Options::default();
    for options in [plain, plain.frame(seconds(0.007)), plain.frame(seconds(3.0)).listen(Interest::ALL)] {
        let mut playback = playback(priorities, steps, options);
        let measures: Vec<_> = expected.iter().map(|(formula, _)| playback.watch(formula).unwrap()).collect();
        playback.play(&mut NoHost).unwrap();
        for (measure, (formula, value)) in measures.iter().zip(expected) {
            assert_eq!(playback.read(measure), *value, "{formula}");
        }
    }
}

const STING: &str = r#"(at: 1, do: Activate(actor: "hero", ability: "Sting", target: "dummy"))"#;
const JAB: &str = r#"(ability: "Jab", target: "dummy")"#;

#[test]
fn ticks_and_costs_count_for_the_ability_and_filters_narrow_a_total() {
    let steps = format!(r#"{STING}, (at: 2, do: Apply(effect: "Hit", target: "dummy"))"#);
    ends_with(
        "",
        &steps,
        &[
            ("loss(dummy.Health)", 4.0 * 10.0 + 300.0),
            ("per_second(loss(dummy.Health))", 34.0),
            ("loss(dummy.Health, by_ability('Sting'))", 40.0),
            ("hits(dummy.Health, hero, by_effect('Venom'))", 4.0),
            ("loss(dummy.Health, dummy)", 300.0),
            ("loss(dummy.Health, hero, by_effect('Hit'))", 0.0),
            ("loss(hero.Mana, by_ability('Sting'))", 40.0),
        ],
    );
}

#[test]
fn what_a_bound_cuts_off_is_overheal_or_overkill_whatever_the_operation() {
    let steps = r#"(at: 1, do: Apply(effect: "Hit", target: "dummy"), every: 1, times: 4),
        (at: 5, do: Apply(effect: "Heal", target: "dummy")), (at: 6, do: Apply(effect: "Triple", target: "dummy"))"#;
    ends_with(
        "",
        steps,
        &[
            ("overkill(dummy.Health)", 4.0 * 300.0 - 1000.0),
            ("gain(dummy.Health)", 1000.0),
            ("overheal(dummy.Health)", 3.0 * 500.0 - 1000.0),
            ("first(dummy.Health == 0)", 4.0),
            ("first(gain(dummy.Health) > 500)", 6.0),
            ("first(hero.Health == 0)", f64::INFINITY),
        ],
    );
}

#[test]
fn uptime_counts_overlaps_once_and_stops_for_inhibition_and_despawning() {
    let steps = r#"(at: 1, do: Apply(effect: "Venom", target: "dummy"), every: 2, times: 2),
        (at: 2, do: AddTag(actor: "dummy", tag: "Blue")), (at: 4, do: RemoveTag(actor: "dummy", tag: "Blue")),
        (at: 8, do: Despawn(actor: "dummy"))"#;
    // From 1 s to 7 s, less the 2 s with Blue.
    let up = 4.0 / 10.0;
    ends_with(
        "",
        steps,
        &[
            ("uptime(dummy, 'Venom')", up),
            ("tag_uptime(dummy, 'State')", up),
            ("tag_uptime(dummy, 'Red')", 0.8),
            ("uptime(hero, 'Venom')", 0.0),
        ],
    );
}

#[test]
fn watching_neither_changes_nor_leaks_events_and_the_fold_agrees() {
    let run = |interest, is_watched: bool| {
        let mut playback = playback(JAB, STING, Options::default().listen(interest));
        is_watched.then(|| playback.watch("loss(dummy.Health) + first(dummy.Health < 9)").unwrap());
        playback.play(&mut NoHost).unwrap();
        (playback.drain_events().collect::<Vec<_>>(), playback.world().save())
    };
    for interest in [Interest::NONE, Interest::TAGS, Interest::ALL] {
        assert_eq!(run(interest, true), run(interest, false));
    }
    let library = compiled(JAB, STING).unwrap();
    let (mut meters, health) = (Meters::new(&library), library.id("Health").unwrap());
    run(Meters::interest(), false).0.iter().for_each(|event| meters.observe(event));
    assert_eq!(meters.total(|origin| origin.attribute == health).loss, 1000.0);
}

#[test]
fn a_reseeded_playback_keeps_its_measures_and_equals_a_new_one_with_that_seed() {
    let steps = r#"(at: 1, do: Apply(effect: "Roll", target: "dummy"))"#;
    let mut first = playback("", steps, Options::default());
    let measure = first.watch("gain(dummy.Tally)").unwrap();
    let (mut again, mut new) = (first.reseeded(7), playback("", steps, Options::default().seed(7)));
    [&mut first, &mut again, &mut new].into_iter().for_each(|playback| playback.play(&mut NoHost).unwrap());
    assert_eq!(Ok(again.read(&measure)), new.measure("dummy.Tally"));
    assert_ne!(again.read(&measure), first.read(&measure));
}

#[test]
fn a_measure_that_is_wrong_or_late_says_so() {
    let mut playback = playback("", "", Options::default());
    playback.play(&mut NoHost).unwrap();
    for (formula, words) in [
        ("dumy.Health", "no actor `dumy`"),
        ("loss(dummy.Health)", "before play"),
        ("first(time() > 1)", "cannot follow time"),
        ("loss(dummy.Health, 3)", "cannot narrow"),
        ("loss(dummy.Health, hero, dummy)", "already"),
        ("by_effect('Hit')", "only narrows"),
    ] {
        let error = playback.measure(formula).unwrap_err().to_string();
        assert!(error.contains(words), "{formula}: {error}");
    }
    let outside = Library::compile(&project(&[("Odd", &instant("Tally", "Add", "loss(target.Health)"))]));
    assert!(outside.unwrap_err().to_string().contains("measures a scenario's run"));
}

#[test]
fn an_event_expectation_counts_by_reason_actor_and_time() {
    let expectations = [
        (r#"event: Activated, of: "Sting", count: 2"#, 2.0, true),
        (r#"event: Denied, of: "Sting", reason: Cost"#, 1.0, true),
        (r#"event: Denied, of: "Sting", reason: Cooldown"#, 0.0, false),
        (r#"event: Refused, of: "Picky", reason: Requires, count: 0"#, 1.0, false),
        (r#"event: Applied, of: "Venom", actor: "hero", count: 0"#, 0.0, true),
        // At 5 s, and at 5 s and 6 s.
        (r#"event: Ticked, of: "Venom", actor: "dummy", since: 5"#, 3.0, true),
        (r#"event: Expired, of: "Venom""#, 2.0, true),
        (r#"event: Removed, of: "Venom""#, 0.0, false),
    ];
    let mut steps =
        r#"(at: 1, do: Activate(actor: "hero", ability: "Sting", target: "dummy"), every: 1, times: 3),
        (at: 9, do: Apply(effect: "Picky", target: "dummy")),"#
            .to_owned();
    steps.extend(expectations.map(|(fields, ..)| format!("(at: 9, do: ExpectEvent({fields})),")));
    let mut playback = playback("", &steps, Options::default());
    playback.play(&mut NoHost).unwrap();
    let found = playback.drain_outcomes().filter_map(|outcome| match outcome.verdict {
        Verdict::Checked { actual, passed, .. } => Some((actual, passed)),
        _ => None,
    });
    assert_eq!(found.collect::<Vec<_>>(), expectations.map(|(_, count, passed)| (count, passed)));
    let senseless = compiled("", r#"(at: 1, do: ExpectEvent(event: Refused, of: "Hit", reason: Cost))"#);
    assert!(senseless.unwrap_err().to_string().contains("never has the reason"));
}

#[test]
fn a_priority_is_used_in_the_microsecond_that_it_is_ready() {
    ends_with(JAB, "", &[("first(dummy.Health == 0)", 3.703701)]);
    // At 0, 1.5, … 9 s.
    ends_with(r#"(ability: "Shared", target: "dummy")"#, "", &[("first(hits(dummy.Tally) == 7)", 9.0)]);
}

#[test]
fn a_list_goes_by_order_and_is_never_denied() {
    let sting = r#"(ability: "Sting", target: "dummy", when: "remaining(dummy, 'Venom') <= 0.5")"#;
    let priorities = format!(r#"{sting}, (ability: "Jab", target: "dummy", when: "hero.Mana == 100")"#);
    // Mana pays for two: at 0 s, and when the first has half a second left.
    ends_with(&priorities, "", &[("first(hero.Mana == 20)", 3.5), ("loss(dummy.Health)", 80.0)]);
    let mut playback = playback(&priorities, "", Options::default().listen(Interest::ABILITIES));
    playback.play(&mut NoHost).unwrap();
    assert!(!playback.drain_events().any(|event| matches!(event.kind, EventKind::Denied { .. })));
}

#[test]
fn a_free_instant_ability_is_used_ten_times_a_second_and_lets_the_next_have_its_turn() {
    let priorities = format!(r#"(ability: "Free", target: "dummy"), {JAB}"#);
    ends_with(&priorities, "", &[("hits(dummy.Tally)", 101.0), ("loss(dummy.Health)", 1000.0)]);
}
