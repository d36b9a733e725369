//! Content that is valid but surely wrong, and honest content that comes close to it.

use gasworks_schemas::check::Checked;

use crate::fixture::{ABILITY, EFFECT, assert_reports, file, project};

type Files<'a> = &'a [(&'a str, &'a str)];

const NEEDS_BURNING: (&str, &str) = (EFFECT, r#"(requires: (all: ["State.Burning"]))"#);
const NEEDS_DAMAGE: (&str, &str) = (EFFECT, r#"(chance: "caller('Data.Damage')")"#);
const BURNS: (&str, &str) = ("Burn.effect.ron", r#"(duration: Infinite, grants: ["State.Burning.Badly"])"#);
const SETS_DAMAGE: (&str, &str) =
    ("Burn.effect.ron", r#"(on_applied: [Apply(effect: "X", caller: {"Data.Damage": 1})])"#);
const SELF_FED: (&str, &str) =
    (EFFECT, r#"(duration: Infinite, grants: ["State.Burning"], ongoing: (all: ["State.Burning"]))"#);

#[track_caller]
fn assert_says(files: Files<'_>, expected: &[&str]) {
    let found = project(files).check();
    assert_eq!(found.iter().map(|found| found.message()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_required_tag_needs_something_that_grants_it_or_one_below_it() {
    assert_reports(
        EFFECT,
        r#"(tags: ["State.Stunned"], requires: (all: [§"State.Stunned"]))"#,
        &[
            "nothing grants `State.Stunned`; grant it, or if the game adds it, list it under `from_game` in the settings",
        ],
    );
    let adds = r#"(graph: (nodes: {"add": AddTag(tag: "State.Burning")}, wires: [("activated", "add")]))"#;
    for giver in [
        BURNS,
        (ABILITY, adds),
        ("Dummy.actor.ron", r#"(tags: ["State.Burning"])"#),
        ("gasworks.ron", r#"(format: 1, from_game: ["State"])"#),
    ] {
        assert_says(&[NEEDS_BURNING, giver], &[]);
    }
}

#[test]
fn a_forbidden_tag_or_an_idle_alternative_needs_no_grant() {
    let either = (EFFECT, r#"(requires: (any: ["State.Stunned", "State.Burning"], none: ["Data"]))"#);
    assert_says(&[either], &["nothing grants `State.Stunned` or `State.Burning`"]);
    assert_says(&[either, BURNS], &[]);
}

#[test]
fn a_caller_value_needs_a_setter_a_fallback_or_the_game() {
    assert_says(
        &[NEEDS_DAMAGE],
        &["nothing sets the caller value `Data.Damage`, so what uses it is skipped"],
    );
    assert_says(&[NEEDS_DAMAGE, SETS_DAMAGE], &[]);
    assert_says(&[NEEDS_DAMAGE, ("gasworks.ron", r#"(format: 1, from_game: ["Data.Damage"])"#)], &[]);
    assert_says(&[(EFFECT, r#"(chance: "caller('Data.Damage', 1)")"#)], &[]);
}

#[test]
fn an_effect_cannot_keep_itself_going_but_may_forbid_its_own_tag() {
    let said =
        "this effect inhibits itself: only it grants `State.Burning`, and `ongoing` ignores its own grants";
    assert_says(&[SELF_FED], &[said]);
    assert_says(&[SELF_FED, BURNS], &[]);
    assert_says(&[(EFFECT, &SELF_FED.1.replace("all:", "none:"))], &[]);
}

#[test]
fn an_ongoing_query_cannot_forbid_what_it_needs() {
    let with = |all: &str, none: &str| {
        format!(r#"(duration: Infinite, ongoing: (all: ["{all}"], none: ["{none}"]))"#)
    };
    let said = "this effect is always inhibited: it needs `State.Burning` and forbids `State`";
    assert_says(&[BURNS, (EFFECT, &with("State.Burning", "State"))], &[said]);
    assert_says(&[BURNS, (EFFECT, &with("State", "State.Burning"))], &[]);
}

#[test]
fn zero_is_a_slip_in_a_multiplier_and_not_in_an_override() {
    let with = |op: &str| format!(r#"(modifiers: [(attribute: "Speed", op: {op}, magnitude: 0)])"#);
    assert_says(&[(EFFECT, &with("Multiply"))], &["a multiplier of 0 wipes out `Speed`"]);
    assert_says(&[(EFFECT, &with("Divide"))], &["a divisor of 0 counts as 1"]);
    assert_says(&[(EFFECT, &with("Override"))], &[]);
}

#[test]
fn a_tick_may_scale_a_pool_but_a_slow_must_be_lasting() {
    let with = |rest: &str| {
        format!(
            "(duration: Infinite, period: (every: 1), modifiers: [(op: Multiply, magnitude: 0.5, {rest})])"
        )
    };
    let said = "each tick scales the base of `Speed` again, and it never comes back";
    assert_says(&[(EFFECT, &with(r#"attribute: "Speed""#))], &[said]);
    assert_says(&[(EFFECT, &with(r#"attribute: "Speed", lasting: true"#))], &[]);
    assert_says(&[(EFFECT, &with(r#"attribute: "Health""#))], &[]);
}

#[test]
fn a_stretch_that_is_cut_off_is_reported_once_even_if_it_is_a_ring() {
    let with = |wire: &str| {
        format!(r#"(graph: (nodes: {{"a": WaitDelay(), "b": WaitDelay()}}, wires: [("a", "b"), {wire}]))"#)
    };
    for wire in ["", r#"("b", "a")"#] {
        assert_says(&[(ABILITY, &with(wire))], &["nothing leads to `Wait delay`, so it never runs"]);
    }
    assert_says(&[(ABILITY, &with(r#"("activated", "a")"#))], &[]);
}

#[test]
fn a_cost_needs_a_commit() {
    let with = |graph: &str| format!(r#"(cost: [(attribute: "Health", amount: 1)], graph: ({graph}))"#);
    assert_says(&[(ABILITY, &with(""))], &["no node pays this cost"]);
    assert_says(&[(ABILITY, &with(r#"nodes: {"pay": Commit}, wires: [("activated", "pay")]"#))], &[]);
}

#[test]
fn the_check_after_any_two_edits_equals_a_full_one() {
    let (plain, broken) = (("Burn.effect.ron", "()"), ("Burn.effect.ron", "(grants: ["));
    let edits = [NEEDS_BURNING, NEEDS_DAMAGE, SELF_FED, BURNS, SETS_DAMAGE, plain, broken];
    for start in edits {
        for (first, second) in edits.into_iter().flat_map(|first| edits.map(|second| (first, second))) {
            let mut checked = Checked::new(project(&[(EFFECT, "()"), start]));
            for (path, text) in [first, second] {
                let mut edited = checked.project().clone();
                edited.insert(file(path, text));
                checked = checked.after_edit(edited.clone());
                assert_eq!(checked.diagnostics().cloned().collect::<Vec<_>>(), edited.check());
            }
        }
    }
}
