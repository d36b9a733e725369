//! Groups of which only the highest rank works.

use super::shorthand::*;

/// Adds its level to Stat, and ten times that to MaxHealth.
fn banner(rank: &str, fields: &str) -> String {
    format!(
        r#"(duration: Infinite, exclusive: (group: "Buff.Might", rank: {rank:?}), grants: ["Green"], modifiers: [
            (attribute: "Stat", op: Add, magnitude: "level"), (attribute: "MaxHealth", op: Add, magnitude: "10 * level"),
        ], {fields})"#
    )
}

fn bonus(arena: &Arena) -> f64 {
    arena.get("Stat") - 100.0
}

#[test]
fn the_highest_rank_works_and_the_oldest_among_equals_until_it_goes() {
    let mut arena = novice(&[("Banner", &banner("floor(level / 10)", ""))]);
    let handles = [11.0, 21.0, 22.0, 12.0].map(|level| arena.apply_level("Banner", level).unwrap());
    for (place, level) in [(1, 21.0), (2, 22.0), (0, 11.0), (3, 12.0)] {
        assert_eq!((bonus(&arena), arena.count("Green")), (level, 1));
        arena.take_off(handles[place]);
    }
    assert_eq!(bonus(&arena), 0.0);
}

#[test]
fn a_group_spans_effects_but_not_actors_or_other_tags() {
    let other = banner("0", "").replace("Buff.Might", "Buff");
    let mut arena = novice(&[("Banner", &banner("1", "")), ("Flag", &banner("2", "")), ("Other", &other)]);
    arena.wear("Banner");
    for (effect, level) in [("Banner", 1.0), ("Flag", 2.0), ("Other", 4.0)] {
        arena.apply_level(effect, level);
    }
    assert_eq!([bonus(&arena), arena.own("Stat")], [6.0, 101.0]);
}

#[test]
fn one_that_its_own_query_inhibits_gives_way_and_comes_back() {
    let mut arena =
        novice(&[("Banner", &banner("level", "")), ("Shy", &banner("level", r#"ongoing: (none: ["Red"])"#))]);
    for (effect, level) in [("Shy", 2.0), ("Banner", 1.0), ("Shy", 3.0)] {
        arena.apply_level(effect, level);
    }
    arena.tag("Red");
    assert_eq!(bonus(&arena), 1.0);
    arena.events();
    arena.untag("Red");
    let resumes = arena.picked(|event, _| matches!(event.kind, EventKind::Resumed { .. }).then_some(()));
    assert_eq!((bonus(&arena), resumes.len()), (3.0, 1));
}

#[test]
fn rank_is_worked_out_on_each_application_from_the_spec_that_is_kept_and_not_in_between() {
    let pile = banner("stacks * level + target.Tally", "stacking: (spec: First, scale: false)");
    let mut arena = novice(&[("Banner", &banner("level", "")), ("Heap", &pile)]);
    arena.apply_level("Banner", 5.0);
    arena.apply_level("Heap", 2.0);
    arena.apply_level("Heap", 9.0);
    arena.set("Tally", 50.0);
    assert_eq!(bonus(&arena), 5.0);
    arena.set("Tally", 0.0);
    arena.apply("Heap");
    assert_eq!(bonus(&arena), 2.0);
    arena.set("Tally", -50.0);
    arena.apply("Heap");
    assert_eq!(bonus(&arena), 5.0);
}

#[test]
fn at_a_hand_over_no_bound_or_query_sees_both_or_neither() {
    let witness = r#"(duration: Infinite, removed_when: (when: "target.Tally and (count(target, 'Green') != 1 or target.Stat == 100)"))"#;
    let shy = banner("level", r#"ongoing: (none: ["Red"])"#);
    let mut arena = novice(&[("Banner", &banner("level", "")), ("Shy", &shy), ("Witness", witness)]);
    arena.apply("Witness");
    arena.apply_level("Banner", 2.0);
    arena.set("Tally", 1.0);
    arena.set("Health", 1020.0);
    let shy = arena.apply_level("Shy", 3.0).unwrap();
    arena.tag("Red");
    arena.untag("Red");
    arena.take_off(shy);
    assert_eq!((arena.get("Health"), arena.stacks("Witness")), (1020.0, 1));
}

#[test]
fn the_time_and_the_rhythm_of_the_weaker_run_on() {
    let burn = format!(
        r#"(duration: Seconds("6 - level"), period: (every: 1), exclusive: (group: "Red", rank: "level"), execution: [{}])"#,
        note("level")
    );
    let mut arena = novice(&[("Burn", &burn)]);
    arena.apply_level("Burn", 5.0);
    arena.until(0.5);
    arena.apply_level("Burn", 4.0);
    arena.until(9.0);
    assert_eq!(arena.timeline(), [(0.0, 5.0), (1.0, 5.0), (1.5, 4.0), (2.5, 4.0)]);
}

#[test]
fn many_copies_switch_together_without_being_taken_for_unstable() {
    let mut arena = novice(&[("Shy", &banner("level", r#"ongoing: (none: ["Red"])"#))]);
    for level in (1..=60).chain((1..60).rev()) {
        arena.apply_level("Shy", level.into());
    }
    arena.tag("Red");
    assert_eq!(bonus(&arena), 0.0);
    arena.untag("Red");
    assert_eq!((bonus(&arena), arena.warnings()), (60.0, vec![]));
}

#[test]
fn one_that_needs_the_rival_that_it_displaces_comes_to_rest_with_a_warning() {
    let needy =
        r#"(duration: Infinite, exclusive: (group: "Buff.Might", rank: 9), ongoing: (all: ["Green"]))"#;
    let mut arena = novice(&[("Banner", &banner("1", "")), ("Needy", needy)]);
    arena.apply_all(&["Banner", "Needy"]);
    assert!(matches!(arena.warnings()[..], [Warning::Unstable { .. }]));
}
