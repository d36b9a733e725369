//! Problems in vars and reactions. `§` marks where each message points.

use crate::fixture::{EFFECT, assert_reports_beside};

#[track_caller]
fn assert_lasting(fields: &str, expected: &[&str]) {
    let parent = ("Parent.effect.ron", r#"(duration: Infinite, vars: {"left": 5})"#);
    assert_reports_beside(&[parent], EFFECT, &format!(r#"(parent: "Parent", {fields})"#), expected);
}

#[test]
fn a_var_is_known_throughout_its_effect_and_its_children() {
    assert_lasting(
        r#"vars: {"half": "left / 2"}, removed_when: (when: "left <= 0"), exclusive: (group: "State", rank: "half"),
            on_expired: [Set(name: "LEFT", value: "half")]"#,
        &[],
    );
    assert_lasting(r#"chance: "§lefd""#, &["no value `lefd` here; did you mean `left`?"]);
    assert_lasting(
        r#"vars: {"a": 1, §"A": 2}"#,
        &["the var `A` is listed twice; rename or remove one of them"],
    );
}

#[test]
fn other_exists_in_a_reaction_and_inside_nearby() {
    let hit = r#"Modify(on: Other, attribute: "Health", op: Add, magnitude: "other.Health")"#;
    assert_lasting(
        &format!(r#"reactions: [(on: Taken("Health"), when: "amount < 0", steps: [{hit}])]"#),
        &[],
    );
    assert_lasting(
        &format!(r#"on_applied: [Nearby(radius: 3, sort_by: "other.Health", steps: [{hit}])]"#),
        &[],
    );
    assert_lasting(
        "on_applied: [Nearby(radius: 3), Nearby(around: §Other, radius: 3)]",
        &[
            "there is no `Other` party here; only reactions, `Nearby`, `Each`, `on_removed` and `on_stacks_lost` have one; use Source or Target",
        ],
    );
}

#[test]
fn a_reaction_that_cannot_do_what_it_says_gets_a_warning() {
    assert_lasting(
        r#"reactions: [(on: §Blocked), (on: Taken("Health"), steps: [Set(name: §"amount", value: 0)]),
            (on: Incoming("Health"), steps: [Set(name: "amount", value: 0)])]"#,
        &[
            "this effect has no immunity, so it blocks nothing; add one to `immunities`",
            "`Taken` comes too late to change `amount`; use Outgoing, Incoming, Applying or Receiving",
        ],
    );
}
