//! Content that feeds on itself comes to an end.

use gasworks_runtime::*;

use crate::arena::*;

const COUNT: &str = r#"Modify(attribute: "Tally", op: Add, magnitude: 1)"#;

/// A fifth of the limit of work, and 16 for the one actor. The last link is applied, but too deep for its change.
const DEEPEST: f64 = 10_016.0;

#[track_caller]
fn stopped_chain(arena: &mut Arena) -> (Vec<EffectId>, bool) {
    match &arena.warnings()[..] {
        [Warning::ChainStopped { chain, too_deep, .. }] => (chain.clone(), *too_deep),
        warnings => panic!("{warnings:?}"),
    }
}

#[test]
fn an_endless_chain_stops_with_an_event_that_names_it() {
    on_a_small_stack(|| {
        let mut arena = Arena::new(&[
            ("Ping", &format!(r#"(execution: [{COUNT}, Apply(effect: "Pong")])"#)),
            ("Pong", &format!(r#"(on_applied: [{COUNT}, Apply(effect: "Ping")])"#)),
        ]);
        arena.apply("Ping");
        assert_eq!(arena.get("Tally"), DEEPEST - 1.0);
        let (chain, too_deep) = stopped_chain(&mut arena);
        assert!(too_deep && chain == [arena.id("Ping"), arena.id("Pong")]);
    });
}

#[test]
fn chains_through_ticks_and_follow_ups_stop_too() {
    on_a_small_stack(|| {
        let again = format!(r#"[{COUNT}, Apply(effect: "Loop")]"#);
        for fields in [
            format!("period: (every: 1), execution: {again}"),
            format!("on_applied: [RemoveSelf()], on_removed: {again}"),
            format!("period: (every: 1), execution: [RemoveSelf()], on_removed: {again}"),
            format!(r#"removed_when: (when: "stacks(target, 'Loop')"), on_removed: {again}"#),
        ] {
            let mut arena = Arena::new(&[("Loop", &format!("(duration: Infinite, {fields})"))]);
            arena.apply("Loop");
            assert!((DEEPEST / 4.0..DEEPEST).contains(&arena.get("Tally")), "{fields}");
            assert_eq!(stopped_chain(&mut arena), (vec![arena.id("Loop")], true));
        }
    });
}

fn with_mailbox(on_execute: &str) -> Arena {
    Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Vitals", "Mail"])"#),
        (
            "Mail.attributes",
            &format!(r#"(attributes: [(name: "Box", meta: true, on_execute: [{on_execute}])])"#),
        ),
        ("Post", &instant("Box", "Add", "1")),
    ])
}

#[test]
fn an_attribute_that_writes_itself_stops_and_is_left_empty() {
    on_a_small_stack(|| {
        let mut arena =
            with_mailbox(r#"Send(event: "Note"), Modify(attribute: "Box", op: Add, magnitude: 1)"#);
        arena.apply("Post");
        assert_eq!((arena.notes().len(), arena.get("Box")), (DEEPEST as usize - 1, 0.0));
    });
}

#[test]
fn the_deepest_mix_of_writes_applications_and_reads_fits_a_small_stack() {
    on_a_stack_of(if cfg!(debug_assertions) { 512 } else { 256 }, || {
        let mut arena = Arena::new(&[
            ("Fighter.actor", r#"(sets: ["Vitals", "Mail"])"#),
            (
                "Mail.attributes",
                r#"(attributes: [(name: "Box", meta: true, on_execute: [
                    If(condition: "amount < 6",
                        then: [Modify(attribute: "Box", op: Add, magnitude: "amount + 1")],
                        otherwise: [Modify(attribute: "Tally", op: Add, magnitude: 1), Apply(effect: "Loop")]),
                ])])"#,
            ),
            (
                "Loop",
                r#"(duration: Infinite, period: (every: 1), execution: [RemoveSelf()],
                    on_removed: [Modify(attribute: "Box", op: Add, magnitude: 1)])"#,
            ),
            (
                "Link",
                r#"(duration: Infinite, modifiers: [
                    (attribute: "Tally", op: Add, magnitude: 1, target_requires: (all_of: [(when: "source.Tally + 1")]))])"#,
            ),
        ]);
        let ring: Vec<ActorId> = [arena.dummy].into_iter().chain((0..49).map(|_| arena.spawn())).collect();
        for (source, target) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            arena.apply_between("Link", *source, *target);
        }
        arena.drive().set_work_limit(1000);
        arena.apply("Loop");
        assert!(arena.warnings().iter().any(|warning| matches!(warning, Warning::ChainStopped { .. })));
    });
}

#[test]
fn a_chain_that_doubles_stops_when_the_calls_work_is_spent() {
    let steps = format!(
        r#"{COUNT}, Apply(effect: "Fork", level: "level + 1"), Apply(effect: "Fork", level: "level + 1")"#
    );
    let mut arena =
        Arena::new(&[("Fork", &format!(r#"(requires: (when: "level < 30"), execution: [{steps}])"#))]);
    arena.apply("Fork");
    let once = arena.get("Tally");
    assert!(once < 50_000.0 && !stopped_chain(&mut arena).1);
    arena.apply("Fork");
    assert_eq!(arena.get("Tally"), 2.0 * once);
}

#[test]
fn work_is_counted_for_each_tick_and_never_for_an_advance() {
    let mut arena = Arena::new(&[(
        "Fast",
        &format!("(duration: Seconds(12), period: (every: 0.001), execution: [{COUNT}])"),
    )]);
    arena.world.listen(Interest::WARNINGS);
    arena.apply("Fast");
    arena.until(12.0);
    assert_eq!((arena.get("Tally"), arena.warnings()), (12_001.0, vec![]));
}

#[test]
fn effects_that_breed_stop_at_the_most_that_an_actor_can_hold() {
    let breed = r#"[Apply(effect: "Spore"), Apply(effect: "Spore")]"#;
    // They triple or double each second, and 3⁹ is past 2¹⁴.
    for (fields, full_at) in [
        (format!("duration: Infinite, period: (every: 1, on_application: false), execution: {breed}"), 9.0),
        (format!("duration: Seconds(1), on_expired: {breed}"), 14.0),
    ] {
        let mut arena = Arena::new(&[("Spore", &format!("({fields})"))]);
        arena.world.listen(Interest::NONE);
        arena.apply("Spore");
        arena.until(full_at);
        assert_eq!(arena.stacks("Spore"), 16_384);
        assert_eq!(arena.refusal("Spore"), Some(Refusal::TooManyEffects));
    }
}

#[test]
fn tag_responses_that_undo_each_other_come_to_an_end() {
    on_a_small_stack(|| {
        let mut arena = Arena::new(&[
            (
                "gasworks",
                r#"(format: 1, tag_responses: [(positive: (tag: "Red", effect: "Cool"), negative: (tag: "Blue"))])"#,
            ),
            ("Cool", r#"(duration: Infinite, grants: ["Blue"])"#),
        ]);
        arena.tag("Red");
        stopped_chain(&mut arena);
    });
}

#[test]
fn effects_that_resume_each_other_come_to_an_end() {
    on_a_small_stack(|| {
        let turn = |when: u32, next: u32| {
            format!(
                r#"(duration: Infinite, ongoing: (when: "target.Tally == {when}"),
                    period: (every: 1, on_resume: ExecuteAndReset),
                    modifiers: [(attribute: "Tally", op: Override, magnitude: {next})])"#
            )
        };
        let mut arena = Arena::new(&[("Tick", &turn(1, 2)), ("Tock", &turn(2, 1))]);
        arena.apply_all(&["Tick", "Tock"]);
        arena.set("Tally", 1.0);
        stopped_chain(&mut arena);
    });
}

/// Each actor's Stat gets a tenth of every other's.
fn web(size: usize) -> (Arena, Vec<ActorId>) {
    let mut arena = Arena::new(&[("Share", &lasting("Stat", "Add", "source.Stat / 10"))]);
    let actors: Vec<ActorId> = (0..size).map(|_| arena.spawn()).collect();
    for (place, source) in actors.iter().enumerate() {
        for target in &actors[..place] {
            arena.apply_between("Share", *source, *target);
        }
    }
    for (place, source) in actors.iter().enumerate() {
        for target in &actors[place + 1..] {
            arena.apply_between("Share", *source, *target);
        }
    }
    (arena, actors)
}

#[test]
fn seven_actors_that_all_read_each_other_get_the_rules_value() {
    let (mut arena, actors) = web(7);
    // Seen from a chain of `known` actors, those give their base, and each of the others goes one deeper.
    let rule = (1..=7).rev().fold(0.0, |deeper, known| {
        100.0 + (f64::from(known - 1) * 100.0 + f64::from(7 - known) * deeper) / 10.0
    });
    assert!(actors.iter().all(|actor| (arena.get_on(*actor, "Stat") - rule).abs() < 1e-9));
    assert_eq!(arena.warnings(), []);
}

#[test]
fn a_cycle_too_long_to_work_out_is_a_fault_and_never_a_guess() {
    let mut arena = Arena::new(&[("Share", &lasting("Stat", "Add", "source.Stat / 10"))]);
    let ring: Vec<ActorId> = (0..60).map(|_| arena.spawn()).collect();
    let links = ring.iter().zip(ring.iter().cycle().skip(1));
    let links: Vec<_> =
        links.map(|(source, target)| arena.apply_between("Share", *source, *target)).collect();
    assert!(ring.iter().all(|actor| arena.get_on(*actor, "Stat") == 100.0));
    assert_eq!(
        arena.warnings().iter().filter(|warning| matches!(warning, Warning::Tangled { .. })).count(),
        60
    );
    arena.drive().remove(links[59].unwrap()).unwrap();
    assert_eq!((arena.get_on(ring[2], "Stat"), arena.warnings()), (111.0, vec![]));
}
