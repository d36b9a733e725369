//! Live reads, snapshots, samples and cycles.

use crate::arena::*;

#[test]
fn a_lasting_modifier_follows_attributes_and_tags_on_either_actor() {
    let magnitude =
        "source.Strength + target.Power + 100 * count(source, 'State') + 1000 * has(target, 'Red')";
    let mut arena = Arena::new(&[("Link", &lasting("Tally", "Add", magnitude))]);
    arena.apply("Link");
    assert_eq!(arena.get("Tally"), 30.0);
    arena.set_on(arena.hero, "Strength", 1.0);
    assert_eq!(arena.get("Tally"), 21.0);
    arena.set("Strength", 2.0);
    assert_eq!(arena.get("Tally"), 5.0);
    arena.tag_on(arena.hero, "State.Wet");
    assert_eq!(arena.get("Tally"), 105.0);
    arena.tag("Red");
    assert_eq!(arena.get("Tally"), 1105.0);
}

#[test]
fn a_modifiers_own_requirements_are_live() {
    let mut arena = Arena::new(&[(
        "Bond",
        r#"(duration: Infinite, modifiers: [(attribute: "Tally", op: Add, magnitude: 1,
            source_requires: (all: ["Red"]), target_requires: (none: ["Blue"], when: "target.Stat > 0"))])"#,
    )]);
    arena.apply("Bond");
    assert_eq!(arena.get("Tally"), 0.0);
    arena.tag_on(arena.hero, "Red");
    assert_eq!(arena.get("Tally"), 1.0);
    arena.tag("Blue");
    assert_eq!(arena.get("Tally"), 0.0);
    arena.untag("Blue");
    arena.set("Stat", 0.0);
    assert_eq!(arena.get("Tally"), 0.0);
}

#[test]
fn a_tick_reads_afresh() {
    let mut arena = Arena::new(&[(
        "Drip",
        r#"(duration: Infinite, period: (every: 1), modifiers: [
            (attribute: "Tally", op: Add, magnitude: "source.Strength", target_requires: (none: ["Red"]))])"#,
    )]);
    arena.apply("Drip");
    arena.set_on(arena.hero, "Strength", 3.0);
    arena.until(1.0);
    arena.tag("Red");
    arena.until(2.0);
    assert_eq!(arena.base("Tally"), 13.0);
}

#[test]
fn the_source_is_frozen_when_the_spec_is_made_and_the_target_when_it_is_applied() {
    let magnitude = "snapshot(source.Strength + 100 * target.Strength)";
    let mut arena = Arena::new(&[("Arrow", &lasting("Tally", "Add", magnitude))]);
    let arrow = arena.spec("Arrow");
    for strength in [2.0, 3.0] {
        arena.set_on(arena.hero, "Strength", strength);
        arena.set("Strength", strength);
        arena.apply_spec(arrow.clone());
    }
    assert_eq!(arena.get("Tally"), 210.0 + 310.0);
}

#[test]
fn a_despawned_sources_last_values_stand() {
    let mut arena = Arena::new(&[
        (
            "Might",
            r#"(duration: Seconds(1), grants: ["Red"], modifiers: [(attribute: "Strength", op: Add, magnitude: 5)])"#,
        ),
        ("Link", &lasting("Tally", "Add", "source.Strength + 100 * has(source, 'Red') + target.Strength")),
    ]);
    let hero = arena.hero;
    arena.apply_between("Might", hero, hero);
    arena.apply("Link");
    arena.drive().despawn(hero).unwrap();
    arena.until(1000.0);
    for _ in 0..3 {
        arena.spawn();
    }
    arena.set("Strength", 0.0);
    assert_eq!(arena.get("Tally"), 115.0);
}

#[test]
fn a_spec_outlives_its_source() {
    let mut arena = Arena::new(&[("Arrow", &instant("Damage", "Add", "source.Strength"))]);
    let (arrow, hero) = (arena.spec("Arrow"), arena.hero);
    arena.drive().despawn(hero).unwrap();
    arena.until(59.0);
    arena.spawn();
    arena.apply_spec(arrow);
    assert_eq!(arena.get("Health"), 990.0);
}

#[test]
fn a_lasting_modifier_samples_time_at_each_application() {
    let mut arena = Arena::new(&[
        ("Fuse", "(duration: Seconds(10))"),
        (
            "Gauge",
            r#"(duration: Infinite, stacking: (scale: false), modifiers: [
                (attribute: "Tally", op: Add, magnitude: "remaining(target, 'Fuse') + elapsed + target.Strength")])"#,
        ),
    ]);
    arena.apply_all(&["Fuse", "Gauge"]);
    arena.until(4.0);
    arena.set("Strength", 100.0);
    assert_eq!(arena.get("Tally"), 110.0);
    arena.apply("Gauge");
    assert_eq!(arena.get("Tally"), 106.0);
}

#[test]
fn a_lasting_modifier_keeps_its_roll_until_the_next_application() {
    let mut arena = Arena::new(&[(
        "Luck",
        r#"(duration: Infinite, stacking: (scale: false),
            modifiers: [(attribute: "Tally", op: Add, magnitude: "random() * target.Strength")])"#,
    )]);
    arena.set("Strength", 1.0);
    arena.apply("Luck");
    let roll = arena.get("Tally");
    arena.set("Strength", 2.0);
    assert_eq!(arena.get("Tally"), 2.0 * roll);
    arena.apply("Luck");
    assert_ne!(arena.get("Tally"), 2.0 * roll);
}

#[test]
fn a_new_sample_counts_when_the_joining_spec_also_changes_the_grants() {
    let mut arena = Arena::new(&[
        ("Watch", &lasting("Stat", "Add", "count(target, 'Red')")),
        (
            "Echo",
            r#"(duration: Infinite, stacking: (scale: false),
                modifiers: [(attribute: "Stat", op: Add, magnitude: "custom('Double', level + 0 * target.Stat)")])"#,
        ),
    ]);
    arena.apply_all(&["Watch", "Echo"]);
    arena.apply_spec(arena.spec("Echo").with_level(10.0).with_grant(arena.id("Red")));
    assert_eq!(arena.get("Stat"), 100.0 + 1.0 + 20.0);
}

#[test]
fn a_read_of_the_modified_attribute_itself_gives_base() {
    let mut arena = Arena::new(&[
        ("Share", &lasting("Stat", "Add", "0.1 * target.Stat")),
        ("Flat", &lasting("Stat", "Add", "50")),
    ]);
    arena.apply_all(&["Flat", "Share", "Share"]);
    assert_eq!(arena.get("Stat"), 170.0);
    arena.set("Stat", 200.0);
    assert_eq!(arena.get("Stat"), 290.0);
}

#[test]
fn a_cycle_through_a_derived_value_closes_on_base() {
    let mut arena = Arena::new(&[("Feedback", &lasting("Strength", "Add", "target.Power"))]);
    arena.apply("Feedback");
    assert_eq!(arena.get("Strength"), 10.0 + 2.0 * 10.0);
    assert_eq!(arena.get("Power"), 2.0 * 30.0);
}

#[test]
fn a_cycle_across_actors_does_not_depend_on_the_order_of_application() {
    for reversed in [false, true] {
        let mut arena = Arena::new(&[("Share", &lasting("Stat", "Add", "source.Stat / 2"))]);
        let (hero, dummy) = (arena.hero, arena.dummy);
        arena.set_on(hero, "Stat", 40.0);
        let (first, second) = if reversed { (hero, dummy) } else { (dummy, hero) };
        arena.apply_between("Share", first, second);
        arena.apply_between("Share", second, first);
        assert_eq!(arena.get_on(dummy, "Stat"), 100.0 + (40.0 + 100.0 / 2.0) / 2.0);
        assert_eq!(arena.get_on(hero, "Stat"), 40.0 + (100.0 + 40.0 / 2.0) / 2.0);
    }
}

#[test]
fn a_later_channel_can_read_the_earlier_ones() {
    let mut arena = Arena::new(&[
        ("Flat", &lasting("Stat", "Add", "50")),
        (
            "Share",
            r#"(duration: Infinite, modifiers: [
                (attribute: "Stat", op: Add, magnitude: "up_to(target.Stat, 'Default') / 2", channel: "Late")])"#,
        ),
    ]);
    arena.apply_all(&["Share", "Flat"]);
    assert_eq!(arena.get("Stat"), 225.0);
}

/// `Link0` is `Strength`, and each further link is derived from the one before. They are declared last first.
fn chain_of_derived(links: u32, formula: impl Fn(&str) -> String) -> Arena {
    let derived = (1..=links).rev().map(|link| {
        format!(r#"(name: "Link{link}", derived: "{}"),"#, formula(&format!("self.Link{}", link - 1)))
    });
    let set = format!(
        r#"(attributes: [{} (name: "Link0", derived: "self.Strength")])"#,
        derived.collect::<String>()
    );
    Arena::new(&[
        ("Chain.attributes", &set),
        ("Fighter.actor", r#"(sets: ["Chain", "Vitals"])"#),
        ("Share", &lasting("Strength", "Add", "0.5 * target.Strength")),
    ])
}

#[test]
fn a_long_chain_of_derived_values_is_up_to_date() {
    on_a_small_stack(|| {
        let mut arena = chain_of_derived(150, |before| format!("{before} + 1"));
        assert_eq!(arena.get("Link150"), 160.0);
        arena.apply("Share");
        assert_eq!(arena.get("Link150"), 165.0);
    });
}

#[test]
fn values_that_only_read_a_cycle_are_worked_out_once() {
    let mut arena = chain_of_derived(30, |before| format!("({before} + {before}) / 2"));
    arena.apply("Share");
    assert_eq!(arena.get("Link30"), 15.0);
}

#[test]
fn a_live_read_is_followed_through_hundreds_of_actors() {
    let mut arena = Arena::new(&[("Link", &lasting("Tally", "Add", "source.Tally + 1"))]);
    let mut last = arena.hero;
    for _ in 0..200 {
        let next = arena.spawn();
        arena.apply_between("Link", last, next);
        last = next;
    }
    arena.set_on(arena.hero, "Tally", 1000.0);
    assert_eq!(arena.get_on(last, "Tally"), 1200.0);
}
