//! `ongoing` and `removed_when`.

use gasworks_runtime::*;

use crate::arena::*;

/// It ticks every second while the dummy is not `Red`.
fn dripping(on_resume: &str) -> Arena {
    let text = format!(
        r#"(duration: Seconds(4), ongoing: (none: ["Red"]), period: (every: 1, on_resume: {on_resume}),
            execution: [Send(event: "Note")])"#
    );
    Arena::new(&[("Drip", &text)])
}

#[test]
fn an_inhibited_effect_does_nothing_but_stacks_and_runs_out() {
    let mut arena = Arena::new(&[(
        "Aura",
        r#"(duration: Seconds(3), ongoing: (none: ["Red"]), grants: ["Blue"], stacking: (duration: Keep),
            modifiers: [(attribute: "Tally", op: Add, magnitude: 1)], on_expired: [Send(event: "Note")])"#,
    )]);
    let aura = arena.apply("Aura").unwrap();
    arena.tag("Red");
    arena.apply("Aura");
    assert!(arena.world.effect(aura).unwrap().is_inhibited());
    assert_eq!((arena.get("Tally"), arena.count("Blue"), arena.stacks("Aura")), (0.0, 0, 2));
    arena.untag("Red");
    assert_eq!((arena.get("Tally"), arena.count("Blue")), (2.0, 1));
    arena.tag("Red");
    arena.until(9.0);
    assert_eq!(arena.note_times(), [3.0]);
}

#[test]
fn missed_ticks_are_lost_and_the_period_follows_on_resume() {
    for (on_resume, ticks) in
        [("Keep", &[0.0, 3.0, 4.0][..]), ("Reset", &[0.0, 3.5]), ("ExecuteAndReset", &[0.0, 2.5, 3.5])]
    {
        let mut arena = dripping(on_resume);
        arena.apply("Drip");
        arena.tag("Red");
        arena.until(2.5);
        arena.untag("Red");
        arena.until(9.0);
        assert_eq!(arena.note_times(), ticks);
    }
}

#[test]
fn an_execution_missed_on_landing_is_lost() {
    let mut arena = dripping("Keep");
    arena.tag("Red");
    arena.apply("Drip");
    arena.untag("Red");
    arena.until(1.0);
    assert_eq!(arena.note_times(), [1.0]);
}

#[test]
fn being_switched_on_as_it_lands_is_no_resume() {
    let mut arena = dripping("ExecuteAndReset");
    arena.apply("Drip");
    assert_eq!(arena.note_times(), [0.0]);
}

#[test]
fn an_effect_that_lands_inhibited_never_grants_even_for_a_moment() {
    let mut arena = Arena::new(&[
        ("Frail", r#"(duration: Infinite, removed_when: (any: ["Blue"]))"#),
        ("Aura", r#"(duration: Infinite, ongoing: (all: ["Red"]), grants: ["Blue"])"#),
    ]);
    arena.apply_all(&["Frail", "Aura"]);
    assert_eq!(arena.effects(), ["Frail", "Aura"]);
}

#[test]
fn removed_when_removes_even_an_inhibited_effect_and_follows_the_source() {
    let mut arena = Arena::new(&[(
        "Leash",
        r#"(duration: Infinite, ongoing: (all: ["Red"]), removed_when: (when: "source.Health <= 0"),
            on_removed: [Send(event: "Note", magnitude: 1)])"#,
    )]);
    arena.apply("Leash");
    arena.set_on(arena.hero, "Health", 0.0);
    assert_eq!((arena.stacks("Leash"), arena.notes()), (0, vec![1.0]));
}

#[test]
fn an_empty_removed_when_never_holds() {
    let mut arena = Arena::new(&[("Aura", "(duration: Infinite, removed_when: (all_of: [()]))")]);
    arena.apply("Aura");
    arena.tag("Red");
    assert_eq!(arena.stacks("Aura"), 1);
}

#[test]
fn both_queries_ignore_the_effects_own_grants() {
    let mut arena = Arena::new(&[(
        "Solo",
        r#"(duration: Infinite, grants: ["State.Wet", "Red"], stacking: (by: Target),
            ongoing: (none: ["State"]), removed_when: (when: "has(target, 'Red')"))"#,
    )]);
    arena.apply_all(&["Solo", "Solo"]);
    assert_eq!((arena.stacks("Solo"), arena.count("Red"), arena.warnings()), (2, 1, vec![]));
    arena.tag("State.Wet");
    assert_eq!(arena.count("Red"), 0);
    arena.tag("Red");
    assert_eq!(arena.stacks("Solo"), 0);
}

#[test]
fn conditions_follow_the_effects_own_stacks() {
    let mut arena = Arena::new(&[(
        "Chill",
        r#"(duration: Infinite, stacking: (by: Target), grants: ["Blue"],
            ongoing: (when: "stacks >= 2"), removed_when: (when: "stacks >= 3"))"#,
    )]);
    for (stacks, blue) in [(1, 0), (2, 1), (0, 0)] {
        arena.apply("Chill");
        assert_eq!((arena.stacks("Chill"), arena.count("Blue")), (stacks, blue));
    }
}

#[test]
fn an_effect_that_flips_32_times_stays_inhibited() {
    let mut arena = Arena::new(&[(
        "Paradox",
        r#"(duration: Infinite, grants: ["Red"], ongoing: (when: "target.Stat < 150"),
            modifiers: [(attribute: "Stat", op: Add, magnitude: 100)])"#,
    )]);
    let paradox = arena.apply("Paradox").unwrap();
    let events = arena.events();
    let count = |test: fn(&EventKind) -> bool| events.iter().filter(|event| test(&event.kind)).count();
    assert_eq!(count(|kind| matches!(kind, EventKind::TagChanged { .. })), 32);
    assert_eq!(count(|kind| matches!(kind, EventKind::Warning(Warning::Unstable { .. }))), 1);
    assert!(arena.world.effect(paradox).unwrap().is_inhibited());
    arena.set("Stat", 0.0);
    assert_eq!(arena.get("Stat"), 100.0);
}
