//! Tag counts, queries and tag responses.

use gasworks_runtime::*;

use crate::arena::*;

fn passes(query: &str, held: &[&str]) -> bool {
    let mut arena = Arena::new(&[("Test", &format!("(requires: {query})"))]);
    held.iter().for_each(|tag| arena.tag(tag));
    arena.refusal("Test").is_none()
}

#[test]
fn a_tags_case_is_kept_and_ignored() {
    let arena = Arena::new(&[]);
    assert_eq!(arena.world.library().name(arena.id::<TagId>("state.DEBUFF")), "State.Debuff");
}

#[test]
fn a_tag_matches_its_parents_and_never_its_children() {
    let mut arena = Arena::new(&[]);
    arena.tag("State.Debuff");
    assert_eq!(["State", "State.Debuff", "State.Debuff.Stun"].map(|tag| arena.count(tag)), [1, 1, 0]);
}

#[test]
fn a_count_includes_all_below_the_tag_and_no_lookalike() {
    let mut arena = Arena::new(&[("More.tags", r#"(tags: {"State-Like": "", "States": ""})"#)]);
    for tag in ["State", "State.Wet", "State.Debuff.Stun", "State.Debuff.Stun", "State-Like", "States"] {
        arena.tag(tag);
    }
    assert_eq!([arena.count("State"), arena.count("State.Debuff")], [4, 2]);
}

#[test]
fn an_active_effect_counts_once_whatever_its_stacks() {
    let mut arena = Arena::new(&[
        ("Stacked", r#"(duration: Infinite, grants: ["Red"], stacking: (by: Target))"#),
        ("Apart", r#"(duration: Infinite, grants: ["Blue"])"#),
    ]);
    arena.apply_all(&["Stacked", "Stacked", "Apart", "Apart"]);
    assert_eq!([arena.count("Red"), arena.count("Blue")], [1, 2]);
}

#[test]
fn removing_a_loose_tag_never_goes_below_zero_nor_takes_a_granted_one() {
    let mut arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Vitals"], tags: ["Red"])"#),
        ("Paint", r#"(duration: Infinite, grants: ["Red"])"#),
    ]);
    arena.apply("Paint");
    assert_eq!(arena.count("Red"), 2);
    (0..3).for_each(|_| arena.untag("Red"));
    assert_eq!(arena.count("Red"), 1);
    arena.tag("Red");
    arena.remove("Paint");
    assert_eq!(arena.count("Red"), 1);
}

#[test]
fn every_part_of_a_query_must_hold_and_what_is_left_out_passes() {
    assert!(passes("()", &[]));
    let query =
        r#"(all: ["Red", "Green"], any: ["Buff", "Blue"], none: ["State"], when: "target.Stat == 100")"#;
    assert!(passes(query, &["Red", "Green", "Buff.Haste"]));
    assert!(!passes(query, &["Red", "Buff.Haste"]));
    assert!(!passes(query, &["Red", "Green"]));
    assert!(!passes(query, &["Red", "Green", "Blue", "State.Wet"]));
    assert!(!passes(r#"(all: ["Red"], when: "target.Stat > 100")"#, &["Red"]));
}

#[test]
fn an_exact_query_ignores_the_tags_below() {
    assert!(!passes(r#"(all: ["State"], exact: true)"#, &["State.Wet"]));
    assert!(passes(r#"(all: ["State"], exact: true)"#, &["State"]));
    assert!(passes(r#"(none: ["State"], exact: true)"#, &["State.Wet"]));
}

#[test]
fn queries_nest() {
    let query = r#"(all_of: [(none: ["State"])], any_of: [(all: ["Red", "Green"]), (all: ["Blue"])])"#;
    assert!(passes(query, &["Red", "Green"]));
    assert!(passes(query, &["Blue"]));
    assert!(!passes(query, &["Red"]));
    assert!(!passes(query, &["Blue", "State.Wet"]));
}

fn responding() -> Arena {
    Arena::new(&[
        (
            "gasworks",
            r#"(format: 1, tag_responses: [
                (positive: (tag: "Buff", effect: "Quick", cap: 3), negative: (tag: "State.Debuff", effect: "Slow")),
            ])"#,
        ),
        ("Quick", &lasting("Stat", "Add", "10 * level")),
        ("Slow", &lasting("Stat", "Add", "-level")),
        ("Chill", r#"(duration: Seconds(1), grants: ["State.Debuff.Slow"])"#),
    ])
}

#[test]
fn a_tag_response_follows_the_difference_of_two_counts() {
    let mut arena = responding();
    arena.tag("Buff.Haste");
    arena.tag("Buff.Might");
    assert_eq!((arena.effects(), arena.get("Stat")), (vec!["Quick"], 120.0));
    arena.apply_all(&["Chill", "Chill"]);
    assert_eq!((arena.effects(), arena.get("Stat")), (vec!["Chill", "Chill"], 100.0));
    arena.apply("Chill");
    assert_eq!((arena.stacks("Slow"), arena.get("Stat")), (1, 99.0));
    arena.until(1.0);
    assert_eq!((arena.effects(), arena.get("Stat")), (vec!["Quick"], 120.0));
}

#[test]
fn a_tag_counts_for_no_more_than_its_cap() {
    let mut arena = responding();
    (0..5).for_each(|_| arena.tag("Buff.Haste"));
    arena.tag("State.Debuff.Slow");
    assert_eq!(arena.get("Stat"), 100.0 + 10.0 * (3.0 - 1.0));
}

#[test]
fn a_tag_response_leaves_the_games_own_copies_of_its_effect_alone() {
    let mut arena = responding();
    arena.tag("Buff.Haste");
    let borrowed = arena.world.effects(arena.dummy).unwrap().next().unwrap().spec().clone();
    arena.untag("Buff.Haste");
    arena.apply_spec(borrowed);
    arena.tag("Buff.Haste");
    assert_eq!(arena.stacks("Quick"), 2);
    arena.untag("Buff.Haste");
    assert_eq!(arena.stacks("Quick"), 1);
}
