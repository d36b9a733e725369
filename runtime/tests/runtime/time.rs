//! The clock, periods, and the order of what is due at one instant.

use gasworks_runtime::*;

use crate::arena::*;

fn ticking(duration: &str, period: &str) -> Arena {
    let text = format!(
        r#"(duration: {duration}, period: {period},
            execution: [Send(event: "Note", magnitude: "level")],
            on_expired: [Send(event: "Note", magnitude: "-level")])"#
    );
    Arena::new(&[("Tick", &text)])
}

#[test]
fn seconds_round_to_the_nearest_microsecond() {
    assert_eq!(seconds(0.000_001_4).get(), 1);
    assert_eq!(seconds(0.000_001_6).get(), 2);
    assert_eq!(seconds(0.1 + 0.2).get(), 300_000);
    assert_eq!(Micros::from(std::time::Duration::from_nanos(1_600)).get(), 2);
    assert_eq!([seconds(-1.0), seconds(f64::NAN)], [Micros::ZERO; 2]);
}

#[test]
fn a_tick_due_at_the_instant_of_expiry_runs() {
    for (period, executions) in [("(every: 1)", 6), ("(every: 1, on_application: false)", 5)] {
        let mut arena = ticking("Seconds(5)", period);
        arena.apply("Tick");
        arena.until(9.0);
        assert_eq!(arena.notes(), [vec![1.0; executions], vec![-1.0]].concat());
    }
}

#[test]
fn each_tick_is_rounded_on_its_own() {
    let mut arena = ticking("Seconds(2)", r#"(every: "1 / 1.5", on_application: false)"#);
    arena.apply("Tick");
    arena.until(3.0);
    assert_eq!(arena.timed_notes(), [(0.666_667, 1.0), (1.333_333, 1.0), (2.0, 1.0), (2.0, -1.0)]);
}

#[test]
fn an_effect_lasts_until_its_very_last_microsecond() {
    let mut arena = Arena::new(&[("Wet", "(duration: Seconds(2))")]);
    arena.apply("Wet");
    arena.until(1.999_999);
    assert_eq!(arena.stacks("Wet"), 1);
    arena.until(2.0);
    assert_eq!(arena.stacks("Wet"), 0);
}

#[test]
fn all_ticks_of_an_instant_come_before_all_expiries() {
    let mut arena = ticking("Seconds(1)", "(every: 1, on_application: false)");
    arena.apply_level("Tick", 1.0);
    arena.apply_level("Tick", 2.0);
    arena.until(1.0);
    assert_eq!(arena.notes(), [1.0, 2.0, -1.0, -2.0]);
}

#[test]
fn ties_go_by_first_application_then_spawn_order_then_order_on_the_actor() {
    let mut arena = ticking("Infinite", "(every: 1, on_application: false)");
    let (hero, dummy) = (arena.hero, arena.dummy);
    for (time, level, target) in [(0.0, 1.0, dummy), (1.0, 3.0, dummy), (1.0, 4.0, dummy), (1.0, 2.0, hero)] {
        arena.until(time);
        let spec = arena.spec("Tick").with_level(level);
        arena.drive().apply(&spec, target).unwrap();
    }
    arena.events();
    arena.until(2.0);
    assert_eq!(arena.notes(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn spawn_order_holds_when_an_actor_takes_a_despawned_ones_place() {
    let mut arena = ticking("Infinite", "(every: 1, on_application: false)");
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.drive().despawn(hero).unwrap();
    arena.until(100.0);
    let newcomer = arena.spawn();
    for (level, target) in [(2.0, newcomer), (1.0, dummy)] {
        let spec = arena.world.spec("Tick", target).unwrap().with_level(level);
        arena.drive().apply(&spec, target).unwrap();
    }
    arena.until(101.0);
    assert_eq!(arena.notes(), [1.0, 2.0]);
    assert!(!arena.world.contains(hero));
}

#[test]
fn joining_does_not_make_a_stack_younger() {
    let fades = |note: u32| {
        format!(
            r#"(duration: Seconds(3), stacking: (by: Target), on_expired: [Send(event: "Note", magnitude: {note})])"#
        )
    };
    let mut arena = Arena::new(&[("Old", &fades(1)), ("New", &fades(2))]);
    arena.apply("Old");
    arena.until(1.0);
    arena.apply_all(&["New", "Old"]);
    arena.until(4.0);
    assert_eq!(arena.timed_notes(), [(4.0, 1.0), (4.0, 2.0)]);
}

#[test]
fn a_due_item_finishes_with_all_that_follows_before_the_next_begins() {
    let mut arena = Arena::new(&[
        ("First", r#"(duration: Seconds(1), on_expired: [Remove(effect: "Second")])"#),
        (
            "Second",
            r#"(duration: Seconds(1), on_expired: [Send(event: "Note", magnitude: 1)],
                on_removed: [Send(event: "Note", magnitude: 2)])"#,
        ),
    ]);
    arena.apply_all(&["First", "Second"]);
    arena.until(1.0);
    assert_eq!(arena.notes(), [2.0]);
}

#[test]
fn a_duration_of_zero_or_less_refuses_the_effect_and_is_no_fault() {
    for level in [0.0, -3.0] {
        let mut arena = Arena::new(&[("Blink", r#"(duration: Seconds("level"))"#)]);
        assert_eq!(
            arena.try_spec(arena.spec("Blink").with_level(level)),
            Err(Error::Refused(Refusal::NoTime))
        );
        assert_eq!(arena.warnings(), []);
    }
}

#[test]
fn a_period_under_a_millisecond_refuses_the_application() {
    let mut arena = ticking("Infinite", r#"(every: "level")"#);
    for level in [0.000_999, 0.0, -1.0] {
        let refused = arena.try_spec(arena.spec("Tick").with_level(level));
        assert_eq!(refused, Err(Error::Refused(Refusal::BadPeriod)));
    }
    assert!(arena.apply_level("Tick", 0.001).is_some());
}

#[test]
fn duration_and_period_are_worked_out_once_for_each_application() {
    let mut arena =
        ticking(r#"Seconds("source.Strength")"#, r#"(every: "duration / 2", on_application: false)"#);
    arena.apply("Tick");
    arena.set_on(arena.hero, "Strength", 2.0);
    arena.until(20.0);
    assert_eq!(arena.note_times(), [5.0, 10.0, 10.0]);
}

#[test]
fn the_longest_advance_ends_and_a_timer_beyond_it_never_runs_out() {
    let mut arena = Arena::new(&[("Ages", "(duration: Seconds(1e300))")]);
    arena.apply("Ages");
    for _ in 0..2 {
        arena.drive().advance(Micros::new(u64::MAX)).unwrap();
    }
    assert_eq!(arena.stacks("Ages"), 1);
}

#[test]
fn thousands_of_refreshes_leave_one_expiry() {
    let mut arena = Arena::new(&[(
        "Wet",
        r#"(duration: Seconds(100), stacking: (limit: 1), on_expired: [Send(event: "Note")])"#,
    )]);
    for hundredth in 0..=3000 {
        arena.until(f64::from(hundredth) / 100.0);
        arena.apply("Wet");
    }
    arena.until(200.0);
    assert_eq!(arena.note_times(), [130.0]);
}
