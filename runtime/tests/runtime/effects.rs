//! Applying, specs, follow-ups, removal and parents.

use gasworks_runtime::*;

use crate::arena::*;

#[test]
fn each_instant_modifier_sees_the_one_before_and_steps_come_last() {
    let mut arena = Arena::new(&[(
        "Mix",
        r#"(execution: [Send(event: "Note", magnitude: "target.Stat")], modifiers: [
            (attribute: "Stat", op: Override, magnitude: 4),
            (attribute: "Stat", op: Multiply, magnitude: 3),
            (attribute: "Stat", op: Add, magnitude: "target.Stat"),
            (attribute: "Stat", op: Compound, magnitude: 2),
            (attribute: "Stat", op: AddFinal, magnitude: 2),
            (attribute: "Stat", op: Divide, magnitude: 5),
        ])"#,
    )]);
    assert_eq!(arena.apply("Mix"), None);
    assert_eq!(arena.notes(), [((4.0 * 3.0 + 12.0) * 2.0 + 2.0) / 5.0]);
}

#[test]
fn an_instant_effect_grants_nothing() {
    let mut arena = Arena::new(&[(
        "Splash",
        r#"(grants: ["Red"], execution: [Send(event: "Note", magnitude: "has(target, 'Red')")])"#,
    )]);
    arena.apply("Splash");
    assert_eq!((arena.notes(), arena.count("Red")), (vec![0.0], 0));
}

#[test]
fn ticks_change_base_for_good_and_leave_no_lasting_modifier() {
    let mut arena = Arena::new(&[(
        "Drip",
        r#"(duration: Seconds(2), period: (every: 1), modifiers: [(attribute: "Stat", op: Add, magnitude: 5)])"#,
    )]);
    arena.apply("Drip");
    assert_eq!([arena.base("Stat"), arena.get("Stat")], [105.0, 105.0]);
    arena.until(9.0);
    assert_eq!(arena.get("Stat"), 115.0);
}

#[test]
fn the_checks_refuse_in_order_and_each_refusal_is_an_event() {
    let mut arena = Arena::new(&[
        ("Ward", r#"(duration: Infinite, immunities: [(effect_tags: (any: ["Buff"]))])"#),
        (
            "Picky",
            r#"(tags: ["Buff.Haste"], duration: Infinite, requires: (all: ["Red"]), source_requires: (all: ["Green"]),
                chance: "target.Tally", removed_when: (none: ["Blue"]))"#,
        ),
    ]);
    arena.apply("Ward");
    type Cure = fn(&mut Arena);
    let cures: [(Refusal, Cure); 5] = [
        (Refusal::Immune(arena.id("Ward")), |arena| arena.remove("Ward")),
        (Refusal::Requires, |arena| arena.tag("Red")),
        (Refusal::SourceRequires, |arena| arena.tag_on(arena.hero, "Green")),
        (Refusal::Chance, |arena| arena.set("Tally", 1.0)),
        (Refusal::RemovedWhen, |arena| arena.tag("Blue")),
    ];
    for (expected, cure) in cures {
        arena.events();
        assert_eq!(arena.refusal("Picky"), Some(expected));
        let [event] = &arena.events()[..] else { panic!("a refusal is one event") };
        assert!(matches!(event.kind, EventKind::Refused { reason, .. } if reason == expected));
        cure(&mut arena);
    }
    assert_eq!(arena.refusal("Picky"), None);
}

#[test]
fn an_immunity_matches_own_or_granted_tags_and_the_sources() {
    let mut arena = Arena::new(&[
        (
            "Ward",
            r#"(duration: Infinite, ongoing: (none: ["Blue"]),
                immunities: [(effect_tags: (any: ["State"]), source_tags: (none: ["Green"]))])"#,
        ),
        ("Owns", r#"(tags: ["State.Wet"])"#),
        ("Grants", r#"(duration: Infinite, grants: ["State.Wet"])"#),
        ("Plain", "()"),
    ]);
    arena.apply("Ward");
    assert_eq!(
        ["Owns", "Grants", "Plain"].map(|effect| arena.refusal(effect).is_some()),
        [true, true, false]
    );
    arena.tag("Blue");
    assert_eq!(arena.refusal("Owns"), None);
    arena.untag("Blue");
    arena.tag_on(arena.hero, "Green");
    assert_eq!(arena.refusal("Owns"), None);
}

#[test]
fn an_effect_lands_then_removes_others_newest_first_then_runs_on_applied() {
    let mut arena = Arena::new(&[
        (
            "Owns",
            r#"(duration: Infinite, tags: ["Buff.Haste"], on_removed: [Send(event: "Note", magnitude: 3)])"#,
        ),
        (
            "Grants",
            r#"(duration: Infinite, grants: ["Buff.Might"], on_removed: [Send(event: "Note", magnitude: 2)])"#,
        ),
        ("Other", r#"(duration: Infinite, tags: ["Red"])"#),
        (
            "Purge",
            r#"(duration: Infinite, tags: ["Buff"], removes: ["Buff"], period: (every: 1),
                execution: [Send(event: "Note", magnitude: 1)], on_applied: [Send(event: "Note", magnitude: 4)])"#,
        ),
    ]);
    arena.apply_all(&["Owns", "Grants", "Other", "Purge"]);
    assert_eq!(arena.notes(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(arena.effects(), ["Other", "Purge"]);
}

const ENDINGS: &str = r#"(
    duration: Seconds(2), grants: ["Red"], stacking: (by: Target),
    modifiers: [(attribute: "Tally", op: Add, magnitude: 1000)],
    on_expired: [Send(event: "Note", magnitude: "stacks + has(target, 'Red') + target.Tally")],
    on_removed: [Send(event: "Note", magnitude: "-stacks + has(target, 'Red') + target.Tally")],
)"#;

#[test]
fn on_expired_runs_once_after_the_effect_has_lifted() {
    let mut arena = Arena::new(&[("Bomb", ENDINGS)]);
    arena.apply_stacks("Bomb", 3);
    arena.until(9.0);
    assert_eq!(arena.timed_notes(), [(2.0, 3.0)]);
}

#[test]
fn on_removed_runs_when_the_last_stack_goes_early() {
    let mut arena = Arena::new(&[("Bomb", ENDINGS)]);
    let bomb = arena.apply_stacks("Bomb", 5).unwrap();
    arena.until(0.5);
    arena.drive().remove_stacks(bomb, 3).unwrap();
    assert_eq!((arena.get("Tally"), arena.remaining(bomb)), (2000.0, 1.5));
    arena.drive().remove_stacks(bomb, 7).unwrap();
    arena.until(9.0);
    assert_eq!(arena.notes(), [-2.0]);
}

#[test]
fn a_despawned_actors_effects_go_without_follow_ups() {
    let mut arena = Arena::new(&[("Bomb", ENDINGS)]);
    let dummy = arena.apply("Bomb").unwrap().actor();
    arena.drive().despawn(dummy).unwrap();
    arena.until(9.0);
    assert!(arena.notes().is_empty());
}

#[test]
fn a_tick_finishes_with_the_stacks_that_it_began_with() {
    let mut arena = Arena::new(&[(
        "Burst",
        r#"(duration: Infinite, period: (every: 1), execution: [
            RemoveSelf(stacks: 2), Send(event: "Note", magnitude: "stacks"),
        ])"#,
    )]);
    arena.apply_stacks("Burst", 3);
    arena.until(9.0);
    assert_eq!(arena.timed_notes(), [(0.0, 3.0), (1.0, 1.0)]);
}

#[test]
fn a_spec_can_override_duration_and_period() {
    let mut arena = Arena::new(&[(
        "Drip",
        r#"(duration: Seconds(9), period: (every: 5), execution: [Send(event: "Note")])"#,
    )]);
    arena.apply_spec(arena.spec("Drip").with_duration(1.0).with_period(0.5));
    arena.until(9.0);
    assert_eq!(arena.note_times(), [0.0, 0.5, 1.0]);
}

#[test]
fn a_spec_can_add_own_and_granted_tags() {
    let mut arena = Arena::new(&[
        ("Aura", r#"(duration: Infinite, grants: ["Red"])"#),
        ("Purge", r#"(removes: ["Buff"])"#),
    ]);
    let spec = arena.spec("Aura").with_tag(arena.id("Buff.Haste"));
    arena.apply_spec(spec.with_grant(arena.id("Red")).with_grant(arena.id("Blue")));
    assert_eq!(["Red", "Blue", "Buff"].map(|tag| arena.count(tag)), [1, 1, 0]);
    arena.apply("Purge");
    assert_eq!(["Red", "Blue"].map(|tag| arena.count(tag)), [0, 0]);
}

#[test]
fn the_host_removes_by_effect_source_or_tags() {
    let mut full = Arena::new(&[
        ("Haste", r#"(duration: Infinite, tags: ["Buff.Haste", "Red"])"#),
        ("Might", r#"(duration: Infinite, grants: ["Buff.Might"])"#),
        ("Wet", r#"(duration: Infinite, tags: ["Red"])"#),
    ]);
    let dummy = full.dummy;
    full.apply_all(&["Haste", "Might"]);
    full.apply_between("Wet", dummy, dummy);
    let (all, [buff, red]) = (EffectFilter::default, ["Buff", "Red"].map(|tag| full.id(tag)));
    for (filter, left) in [
        (all(), &[][..]),
        (all().effect(full.id("Might")), &["Haste", "Wet"]),
        (all().source(full.hero), &["Wet"]),
        (all().any_tag(&[buff]), &["Wet"]),
        (all().all_tags(&[buff, red]), &["Might", "Wet"]),
        (all().no_tag(&[red]), &["Haste", "Wet"]),
    ] {
        let mut arena = full.clone();
        assert_eq!(arena.drive().remove_matching(dummy, &filter), Ok(3 - left.len()));
        assert_eq!(arena.effects(), left);
    }
}

#[test]
fn the_host_can_change_level_and_caller_values() {
    let mut arena = Arena::new(&[("Aura", &lasting("Tally", "Add", "level + caller('Data', 0)"))]);
    let aura = arena.apply("Aura").unwrap();
    arena.drive().set_level(aura, 5.0).unwrap();
    assert_eq!(arena.get("Tally"), 5.0);
    arena.drive().set_caller(aura, "Data", 20.0).unwrap();
    assert_eq!(arena.get("Tally"), 25.0);
}

#[test]
fn the_host_can_change_the_remaining_time() {
    let mut arena = Arena::new(&[("Bomb", ENDINGS), ("Aura", "(duration: Infinite)")]);
    for remaining in [5.0, 1.0, 0.0] {
        let (now, bomb) = (arena.world.now().seconds(), arena.apply("Bomb").unwrap());
        arena.drive().set_remaining(bomb, seconds(remaining)).unwrap();
        assert_eq!(arena.stacks("Bomb") == 0, remaining == 0.0);
        arena.until(now + 10.0);
        assert_eq!(arena.timed_notes(), [(now + remaining, 1.0)]);
    }
    let aura = arena.apply("Aura").unwrap();
    arena.drive().set_remaining(aura, seconds(1.0)).unwrap();
    arena.until(31.0);
    assert_eq!(arena.stacks("Aura"), 0);
}

#[test]
fn a_child_overrides_fields_and_adds_to_and_removes_from_tag_lists() {
    let mut arena = Arena::new(&[
        (
            "Parent",
            r#"(duration: Seconds(2), grants: ["Red", "Green"], modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#,
        ),
        (
            "Child",
            r#"(parent: "Parent", duration: Seconds(7), grants: ["Blue"], without: (grants: ["Red"]))"#,
        ),
        ("Grandchild", r#"(parent: "Child", modifiers: [])"#),
    ]);
    let child = arena.apply("Child").unwrap();
    assert_eq!(["Red", "Green", "Blue"].map(|tag| arena.count(tag)), [0, 1, 1]);
    let grandchild = arena.apply("Grandchild").unwrap();
    assert_eq!([arena.remaining(child), arena.remaining(grandchild), arena.get("Tally")], [7.0, 7.0, 1.0]);
}

#[test]
fn a_template_applies_its_effects_to_itself_in_order() {
    let arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Vitals"], effects: [(effect: "Add", level: 2), "Twice"])"#),
        ("Add", &instant("Stat", "Add", "level * (source == target)")),
        ("Twice", &instant("Stat", "Multiply", "2")),
    ]);
    assert_eq!(arena.get("Stat"), 204.0);
}
