//! Lasting modifiers on periodic effects, and live and partial periods.

use super::shorthand::*;

/// Adds 10 to Tally at each tick, and reports its share.
fn drip(duration: f64, period: &str, fields: &str) -> Arena {
    let text = format!(
        r#"(duration: Seconds({duration}), period: (on_application: false, {period}), execution: [{}],
            modifiers: [(attribute: "Tally", op: Add, magnitude: 10)], {fields})"#,
        note("share")
    );
    let mut arena = novice(&[("Drip", &text)]);
    arena.apply("Drip");
    arena
}

#[test]
fn a_lasting_modifier_changes_current_while_the_others_tick_and_samples_time_at_each_tick() {
    let venom = r#"(duration: Seconds(3), period: (every: 1), modifiers: [
        (attribute: "Damage", op: Add, magnitude: 5), (attribute: "Stat", op: Add, magnitude: "10 * elapsed - 40", lasting: true),
    ])"#;
    let mut arena = novice(&[("Venom", venom)]);
    arena.apply("Venom");
    arena.until(2.5);
    assert_eq!([arena.get("Stat"), arena.base("Stat"), arena.get("Health")], [80.0, 100.0, 985.0]);
    arena.until(3.0);
    assert_eq!([arena.get("Stat"), arena.get("Health")], [100.0, 980.0]);
}

#[test]
fn a_live_period_changes_from_the_next_tick_on_and_any_other_never() {
    for (live, times) in [(true, &[1.0, 2.0, 2.5, 3.0][..]), (false, &[1.0, 2.0, 3.0])] {
        let mut arena = drip(3.0, &format!(r#"every: "10 / source.Strength", live: {live}"#), "");
        arena.until(1.5);
        arena.set_own("Strength", 20.0);
        arena.until(9.0);
        assert_eq!(arena.note_times(), times);
    }
}

#[test]
fn a_live_period_stays_if_it_is_not_finite_and_is_at_least_a_millisecond() {
    let mut arena = drip(2.002, r#"every: "10 / source.Strength", live: true"#, "");
    arena.set_own("Strength", 0.0);
    arena.until(1.5);
    arena.set_own("Strength", -1.0);
    arena.until(9.0);
    assert_eq!(arena.note_times(), [1.0, 2.0, 2.001, 2.002]);
}

#[test]
fn a_partial_period_ends_with_the_share_that_has_passed_if_any_has() {
    let cases = [(2.25, "1", 22.5, 3), (2.0, "1", 20.0, 2), (0.5, "1", 5.0, 1), (2.0, "1 / 1.5", 30.0, 3)];
    for (duration, every, total, ticks) in cases {
        let mut arena = drip(duration, &format!("every: {every:?}, partial: true"), "");
        arena.until(9.0);
        assert_eq!((arena.get("Tally"), arena.notes().len()), (total, ticks));
    }
}

#[test]
fn there_is_no_partial_tick_for_an_early_end_or_while_inhibited() {
    let ends: [fn(&mut Arena); 2] = [|arena| arena.remove("Drip"), |arena| arena.tag("Red")];
    for end in ends {
        let mut arena = drip(1.5, "every: 1, partial: true", r#"ongoing: (none: ["Red"])"#);
        arena.until(1.25);
        end(&mut arena);
        arena.until(9.0);
        assert_eq!(arena.notes(), [1.0]);
    }
}

#[test]
fn only_the_last_stack_ends_with_a_partial_tick() {
    let mut arena = drip(1.25, "every: 1, partial: true", "stacking: (expiry: RemoveOne)");
    arena.apply("Drip");
    arena.until(9.0);
    assert_eq!(arena.timed_notes(), [(1.0, 1.0), (2.0, 1.0), (2.5, 0.5)]);
}
