//! The numbers that an active effect keeps.

use super::shorthand::*;

#[test]
fn vars_are_worked_out_in_order_after_the_duration_and_a_join_reads_the_old_values() {
    let text = r#"(duration: Seconds("4 + a"), stacking: (), vars: {"a": "a + b + 1", "b": "10 * a + duration + stacks"})"#;
    let mut arena = novice(&[("Memo", text)]);
    let memo = arena.apply("Memo");
    assert_eq!(arena.vars(memo), [1.0, 10.0 + 4.0 + 1.0]);
    arena.apply("Memo");
    assert_eq!(arena.vars(memo), [17.0, 170.0 + 5.0 + 2.0]);
}

#[test]
fn the_checks_see_the_new_values_which_a_refusal_throws_away() {
    let text = r#"(duration: Infinite, stacking: (spec: First), vars: {"sum": "sum + level"}, requires: (when: "sum < 10"))"#;
    let mut arena = novice(&[("Memo", text)]);
    let memo = arena.apply_level("Memo", 4.0);
    assert!(arena.try_spec(arena.spec("Memo").with_level(6.0)).is_err());
    assert_eq!(arena.vars(memo), [4.0]);
    arena.apply_level("Memo", 5.0);
    assert_eq!(arena.vars(memo), [9.0]);
}

#[test]
fn each_copy_has_its_own_and_a_spec_taken_from_one_starts_at_zero() {
    let mut arena = novice(&[("Memo", r#"(duration: Infinite, vars: {"sum": "sum + level"})"#)]);
    let first = arena.apply_level("Memo", 4.0);
    let second = arena.apply_spec(arena.world.effect(first.unwrap()).unwrap().spec().clone().with_level(3.0));
    assert_eq!([arena.vars(first), arena.vars(second)], [[4.0], [3.0]]);
}

#[test]
fn modifiers_queries_and_follow_ups_read_vars_live() {
    let fields = format!(
        r#"vars: {{"left": 4}}, ongoing: (when: "left != 2"), removed_when: (when: "left <= 0"), on_removed: [{}],
        modifiers: [(attribute: "Stat", op: Add, magnitude: "10 * left")]"#,
        note("left - 7")
    );
    let steps = set("left", "left - amount / 10") + &note("target.Stat");
    let mut arena = novice(&[("Memo", &reacting(&fields, &[on("Taken Damage", &steps)]))]);
    arena.apply_all(&["Memo", "Hit", "Hit", "Hit"]);
    assert_eq!((arena.heard(), arena.stacks("Memo")), (vec![130.0, 100.0], 1));
    arena.remove("Memo");
    arena.apply("Memo");
    arena.apply_level("Hit", 5.0);
    assert_eq!((arena.heard(), arena.stacks("Memo")), (vec![2.0 - 7.0, -1.0 - 7.0, 100.0], 0));
}

#[test]
fn a_tick_sees_what_a_reaction_set_in_the_middle_of_it() {
    let fields = format!(
        r#"period: (every: 1), vars: {{"seen": 1}}, execution: [{}], modifiers: [
            (attribute: "Damage", op: Add, magnitude: 5), (attribute: "Tally", op: Add, magnitude: "seen"),
        ]"#,
        note("seen")
    );
    let mut arena =
        novice(&[("Memo", &reacting(&fields, &[on("Taken Damage", &set("seen", "seen + amount"))]))]);
    arena.apply("Memo");
    arena.until(1.0);
    assert_eq!((arena.heard(), arena.get("Tally")), (vec![6.0, 11.0], 17.0));
}

#[test]
fn overflow_steps_have_the_incoming_values_which_are_kept_only_if_it_joins() {
    for (then, kept) in [("Refresh", 20.0), ("Deny", 1.0)] {
        let steps = note("n") + &set("n", "10 * n");
        let text = format!(
            r#"(duration: Infinite, vars: {{"n": "n + 1"}}, stacking: (limit: 1, overflow: (then: {then}, steps: [{steps}])))"#
        );
        let mut arena = novice(&[("Memo", &text)]);
        let memo = arena.apply("Memo");
        arena.refusal("Memo");
        assert_eq!((arena.heard(), arena.vars(memo)), (vec![2.0], vec![kept]));
    }
}

#[test]
fn an_instant_effect_has_its_vars_for_the_one_application() {
    let text = format!(
        r#"(vars: {{"n": "n + 2"}}, execution: [{}], on_applied: [{}])"#,
        set("n", "3 * n"),
        note("n")
    );
    let mut arena = novice(&[("Memo", &text)]);
    arena.apply_all(&["Memo", "Memo"]);
    assert_eq!(arena.heard(), [6.0, 6.0]);
}

#[test]
fn a_child_replaces_a_var_in_its_place_and_adds_its_own_at_the_end() {
    let mut arena = novice(&[
        ("Parent", r#"(duration: Infinite, vars: {"a": 1, "b": "a + 1"})"#),
        ("Child", r#"(parent: "Parent", vars: {"c": "b * 2", "a": 5})"#),
    ]);
    let child = arena.apply("Child");
    assert_eq!(arena.vars(child), [5.0, 6.0, 12.0]);
}

#[test]
fn a_formula_that_is_not_finite_leaves_its_var_alone_with_a_warning() {
    let text = format!(
        r#"(duration: Infinite, stacking: (), vars: {{"n": "6 / level"}}, on_applied: [{}])"#,
        set("n", "n * level / level")
    );
    let mut arena = novice(&[("Memo", &text)]);
    let memo = arena.apply_level("Memo", 2.0);
    arena.apply_level("Memo", 0.0);
    assert_eq!((arena.vars(memo), arena.warnings().len()), (vec![3.0], 2));
}
