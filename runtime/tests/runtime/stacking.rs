//! Stacking and overflow.

use gasworks_runtime::*;

use crate::arena::*;

/// `Stack` lasts `level` seconds, adds its level to `Tally` for each stack, and notes how it ends.
fn stacking(fields: &str) -> Arena {
    let text = format!(
        r#"(duration: Seconds("level"), stacking: ({fields}),
            modifiers: [(attribute: "Tally", op: Add, magnitude: "level")],
            on_expired: [Send(event: "Note", magnitude: "stacks")],
            on_removed: [Send(event: "Note", magnitude: "-stacks")])"#
    );
    Arena::new(&[("Stack", &text)])
}

/// `Stack` notes its stacks every `level` seconds.
fn ticking(fields: &str) -> Arena {
    let text = format!(
        r#"(duration: Seconds(5), period: (every: "level"), stacking: ({fields}),
            execution: [Send(event: "Note", magnitude: "stacks")])"#
    );
    Arena::new(&[("Stack", &text)])
}

fn stacks_at<const N: usize>(arena: &mut Arena, times: [f64; N]) -> [u32; N] {
    times.map(|time| {
        arena.until(time);
        arena.stacks("Stack")
    })
}

#[test]
fn applications_join_one_stack_per_target_or_per_source() {
    for (by, copies) in [("by: Target", 1), ("by: Source", 2)] {
        let mut arena = stacking(by);
        assert_eq!(arena.apply("Stack"), arena.apply("Stack"));
        arena.apply_between("Stack", arena.dummy, arena.dummy);
        assert_eq!((arena.effects().len(), arena.stacks("Stack")), (copies, 3));
    }
}

#[test]
fn stacks_scale_each_op_in_its_own_way_however_it_is_applied() {
    let cases = [
        ("Add", 100.0 + 2.0 * 3.0),
        ("AddFinal", 100.0 + 2.0 * 3.0),
        ("Multiply", 100.0 * (1.0 + 3.0)),
        ("Divide", 100.0 / (1.0 + 3.0)),
        ("Compound", 100.0 * 8.0),
        ("Override", 2.0),
    ];
    for (op, expected) in cases {
        for kind in ["", "duration: Infinite,", "duration: Infinite, period: (every: 1), stacking: (),"] {
            let text = format!(r#"({kind} modifiers: [(attribute: "Stat", op: {op}, magnitude: 2)])"#);
            let mut arena = Arena::new(&[("Stack", &text)]);
            arena.apply_stacks("Stack", 3);
            assert_eq!(arena.get("Stat"), expected, "{text}");
        }
    }
}

#[test]
fn scale_false_turns_scaling_off() {
    let mut arena = stacking("scale: false");
    arena.apply_stacks("Stack", 3);
    assert_eq!(arena.get("Tally"), 1.0);
}

#[test]
fn stacks_is_the_incoming_count_in_the_checks_and_the_total_elsewhere() {
    let mut arena = Arena::new(&[(
        "Stack",
        r#"(duration: Seconds("stacks"), stacking: (), requires: (when: "stacks == 2"),
            on_applied: [Send(event: "Note", magnitude: "stacks")])"#,
    )]);
    arena.apply_stacks("Stack", 2);
    let stack = arena.apply_stacks("Stack", 2).unwrap();
    assert_eq!((arena.notes(), arena.remaining(stack)), (vec![2.0, 4.0], 4.0));
}

#[test]
fn spec_chooses_whose_level_and_source_the_stack_keeps() {
    for (policy, level, is_heros) in
        [("Latest", 2.0, true), ("First", 3.0, true), ("HighestLevel", 5.0, false)]
    {
        let mut arena = stacking(&format!("spec: {policy}"));
        let stack = arena.apply_level("Stack", 3.0).unwrap();
        arena.apply_level("Stack", 5.0);
        arena.apply_spec(arena.world.spec("Stack", arena.dummy).unwrap().with_level(5.0));
        arena.apply_level("Stack", 2.0);
        assert_eq!(arena.get("Tally"), 4.0 * level);
        assert_eq!(arena.world.effect(stack).unwrap().spec().source() == arena.hero, is_heros);
    }
}

#[test]
fn a_stack_follows_its_latest_source_only() {
    let mut arena = Arena::new(&[(
        "Stack",
        r#"(duration: Infinite, stacking: (scale: false),
            modifiers: [(attribute: "Tally", op: Add, magnitude: "source.Stat + snapshot(source.Strength)")])"#,
    )]);
    let other = arena.spawn();
    arena.set_on(other, "Strength", 1.0);
    arena.apply("Stack");
    arena.apply_between("Stack", other, arena.dummy);
    arena.set_on(other, "Stat", 20.0);
    arena.set_on(arena.hero, "Stat", 0.0);
    assert_eq!(arena.get("Tally"), 21.0);
}

#[test]
fn limit_duration_overflow_and_on_applied_use_the_incoming_spec() {
    let mut arena = Arena::new(&[(
        "Stack",
        r#"(duration: Seconds("level"), on_applied: [Send(event: "Note", magnitude: "level")], stacking: (
            spec: First, limit: "level", overflow: (steps: [Send(event: "Note", magnitude: "-level")])))"#,
    )]);
    let stack = arena.apply("Stack").unwrap();
    arena.apply_level("Stack", 2.0);
    arena.apply_level("Stack", 2.0);
    assert_eq!((arena.stacks("Stack"), arena.remaining(stack)), (2, 2.0));
    assert_eq!(arena.notes(), [1.0, 2.0, -2.0, 2.0]);
}

#[test]
fn the_remaining_time_follows_the_duration_policy() {
    // 6 s remain when an application of 4 s or of 30 s joins.
    for (policy, after_short, after_long) in [
        ("Refresh", 4.0, 30.0),
        ("Keep", 6.0, 6.0),
        ("Longest", 6.0, 30.0),
        ("Extend", 10.0, 36.0),
        ("Pandemic(0.25)", 4.0 + 1.0, 30.0 + 6.0),
    ] {
        for (duration, remaining) in [(4.0, after_short), (30.0, after_long)] {
            let mut arena = stacking(&format!("duration: {policy}"));
            let stack = arena.apply_level("Stack", 8.0).unwrap();
            arena.until(2.0);
            arena.apply_level("Stack", duration);
            assert_eq!(arena.world.effect(stack).unwrap().duration(), Some(seconds(duration)));
            arena.until(99.0);
            assert_eq!(arena.timed_notes(), [(2.0 + remaining, 2.0)], "{policy}");
        }
    }
}

#[test]
fn per_stack_timers_run_out_one_by_one_and_ignore_expiry() {
    let mut arena = stacking("duration: PerStack, expiry: Refresh");
    arena.apply_level("Stack", 5.0);
    arena.apply_spec(arena.spec("Stack").with_level(2.0).with_stacks(2));
    arena.apply_level("Stack", 3.0);
    assert_eq!(stacks_at(&mut arena, [1.0, 2.0, 3.0, 5.0]), [4, 2, 1, 0]);
    assert_eq!(arena.timed_notes(), [(5.0, 1.0)]);
}

#[test]
fn at_the_limit_a_new_per_stack_timer_replaces_the_one_that_would_end_first() {
    let mut arena = stacking("duration: PerStack, limit: 2");
    for duration in [9.0, 5.0, 2.0] {
        arena.apply_level("Stack", duration);
    }
    assert_eq!(stacks_at(&mut arena, [1.0, 2.0, 8.0, 9.0]), [2, 1, 1, 0]);
}

#[test]
fn period_reset_restarts_the_rhythm_and_executes() {
    let mut arena = ticking("period: Reset");
    arena.apply("Stack");
    arena.until(0.5);
    arena.apply("Stack");
    arena.until(2.0);
    assert_eq!(arena.timed_notes(), [(0.0, 1.0), (0.5, 2.0), (1.5, 2.0)]);
}

#[test]
fn period_keep_leaves_the_next_tick_and_a_changed_period_starts_there() {
    let mut arena = ticking("period: Keep");
    arena.apply("Stack");
    arena.until(0.5);
    arena.apply_level("Stack", 2.0);
    arena.until(4.0);
    assert_eq!(arena.timed_notes(), [(0.0, 1.0), (1.0, 2.0), (3.0, 2.0)]);
}

#[test]
fn remove_one_restarts_the_latest_duration_for_the_rest() {
    let mut arena = stacking("duration: Keep, expiry: RemoveOne");
    for duration in [5.0, 9.0, 2.0] {
        arena.apply_level("Stack", duration);
    }
    assert_eq!(stacks_at(&mut arena, [4.0, 5.0, 7.0, 9.0]), [3, 2, 1, 0]);
    assert_eq!(arena.timed_notes(), [(9.0, 1.0)]);
}

#[test]
fn expiry_refresh_removes_nothing() {
    let mut arena = stacking("expiry: Refresh");
    let stack = arena.apply_spec(arena.spec("Stack").with_level(3.0).with_stacks(2)).unwrap();
    arena.until(10.0);
    assert_eq!((arena.stacks("Stack"), arena.remaining(stack), arena.notes()), (2, 2.0, vec![]));
}

#[test]
fn an_expiry_leaves_the_rhythm_alone() {
    let mut arena = ticking("expiry: RemoveOne");
    arena.apply_spec(arena.spec("Stack").with_level(3.0).with_stacks(2));
    arena.until(20.0);
    assert_eq!(arena.timed_notes(), [(0.0, 2.0), (3.0, 2.0), (6.0, 1.0), (9.0, 1.0)]);
}

#[test]
fn overflow_happens_only_at_the_limit() {
    let mut arena = stacking(r#"limit: 3, overflow: (steps: [Send(event: "Note", magnitude: "stacks")])"#);
    arena.apply_stacks("Stack", 2);
    arena.apply_stacks("Stack", 2);
    assert_eq!((arena.stacks("Stack"), arena.notes()), (3, vec![]));
    arena.apply("Stack");
    assert_eq!((arena.stacks("Stack"), arena.notes()), (3, vec![3.0]));
}

#[test]
fn a_first_application_is_capped_too() {
    let mut arena = stacking("limit: 3");
    arena.apply_stacks("Stack", u32::MAX);
    assert_eq!(arena.stacks("Stack"), 3);
}

#[test]
fn an_overflow_refreshes_denies_or_clears_and_the_last_two_skip_removes_and_on_applied() {
    for (then, notes, victims) in [
        ("Refresh", &[(1.0, 1.0), (1.0, 2.0), (4.0, 3.0)][..], 0),
        ("Deny", &[(1.0, 1.0), (3.0, 3.0)], 1),
        ("Clear", &[(1.0, 1.0), (1.0, 4.0)], 1),
    ] {
        let text = format!(
            r#"(duration: Seconds(3), removes: ["Red"],
                stacking: (limit: 1, overflow: (steps: [Send(event: "Note", magnitude: 1)], then: {then})),
                on_applied: [Send(event: "Note", magnitude: 2)], on_expired: [Send(event: "Note", magnitude: 3)],
                on_removed: [Send(event: "Note", magnitude: 4)])"#
        );
        let mut arena = Arena::new(&[("Stack", &text), ("Victim", r#"(duration: Infinite, tags: ["Red"])"#)]);
        arena.apply_all(&["Stack", "Victim"]);
        arena.events();
        arena.until(1.0);
        assert_eq!(arena.refusal("Stack").is_none(), then == "Refresh");
        arena.until(9.0);
        assert_eq!((&arena.timed_notes()[..], arena.stacks("Victim")), (notes, victims), "{then}");
    }
}

#[test]
fn overflow_steps_may_take_stacks_or_the_whole_effect() {
    for (taken, left) in [(2, 1), (3, 0)] {
        let mut arena = stacking(&format!("limit: 3, overflow: (steps: [RemoveSelf(stacks: {taken})])"));
        arena.apply_stacks("Stack", 3);
        arena.apply("Stack");
        assert_eq!((arena.stacks("Stack"), arena.get("Tally")), (left, f64::from(left)));
    }
}

#[test]
fn an_application_whose_spec_is_not_kept_leaves_the_stacks_context_alone() {
    let mark = r#"SetContext(field: "critical", value: "level - 1")"#;
    for fields in [
        format!("stacking: (limit: 1, overflow: (steps: [{mark}], then: Deny))"),
        format!("stacking: (spec: First), on_applied: [{mark}]"),
    ] {
        let mut arena = Arena::new(&[("Stack", &format!("(duration: Infinite, {fields})"))]);
        let stack = arena.apply("Stack").unwrap();
        let _ = arena.try_spec(arena.spec("Stack").with_level(2.0));
        assert_eq!(arena.world.effect(stack).unwrap().spec().context(), &Context::default(), "{fields}");
    }
}
