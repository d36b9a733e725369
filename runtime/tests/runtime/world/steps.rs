//! Rounds, refusals, copies and the small rules.

use super::*;

#[test]
fn rounds_nest_and_a_designers_own_name_hides_theirs() {
    let steps = r#"Each(of: Everyone, steps: [
            Each(of: Everyone, filter: (when: "other != outer"), steps: [
                Repeat(times: 2, steps: [Send(event: "Note", magnitude: "100 * (outer == source) + 10 * count + index")]),
            ]),
            Send(event: "Note", magnitude: "-index"),
        ]),
        Let(name: "index", value: 7), Repeat(steps: [Send(event: "Note", magnitude: "index")])"#;
    let mut arena = ground(&[("Pairs", &doing(steps))]);
    arena.apply("Pairs");
    assert_eq!(arena.notes(), [110.0, 111.0, 0.0, 10.0, 11.0, -1.0, 7.0]);
}

#[test]
fn endless_rounds_of_nothing_are_stopped() {
    for steps in [
        "Repeat(times: 1e18)",
        "Pick(times: 1e18, ways: [()])",
        "Repeat(times: 1e9, steps: [Repeat(times: 1e9)])",
    ] {
        let mut arena = ground(&[("Spin", &doing(steps))]);
        arena.apply("Spin");
        assert!(matches!(arena.warnings()[..], [Warning::ChainStopped { .. }]), "{steps}");
    }
}

#[test]
fn a_pick_follows_its_weights() {
    let way =
        |weight: u32| format!(r#"(weight: {weight}, steps: [Send(event: "Note", magnitude: {weight})]),"#);
    let mut arena =
        ground(&[("Draw", &doing(&format!("Pick(times: 2000, ways: [{}])", [1, 0, 3].map(way).concat())))]);
    arena.apply("Draw");
    let notes = arena.notes();
    let times = |weight: f64| notes.iter().filter(|note| **note == weight).count();
    assert!(notes.len() == 2000 && times(0.0) == 0 && (440..560).contains(&times(1.0)), "{}", times(1.0));
}

#[test]
fn two_mirrors_end_and_no_later_reaction_runs() {
    let mut arena = ground(&[
        (
            "Mirror",
            r#"(duration: Infinite, reactions: [
            (on: Receiving("Red"), steps: [Refuse, Reapply(), Send(event: "Note", magnitude: 1)]),
            (on: Receiving("Red"), order: 1, steps: [Send(event: "Note", magnitude: 2)])])"#,
        ),
        ("Bolt", r#"(tags: ["Red"], modifiers: [(attribute: "Tally", op: Add, magnitude: 1)])"#),
    ]);
    arena.apply("Mirror");
    arena.apply_between("Mirror", arena.hero, arena.hero);
    assert_eq!(arena.refusal("Bolt"), Some(Refusal::Resisted(arena.id("Mirror"))));
    assert_eq!(
        (arena.notes(), arena.get("Tally"), arena.get_on(arena.hero, "Tally")),
        (vec![1.0, 1.0], 0.0, 0.0)
    );
}

#[test]
fn stacks_that_expire_one_by_one_are_lost_until_the_last() {
    for stacking in ["expiry: RemoveOne", "duration: PerStack"] {
        let petals = format!(
            r#"(duration: Seconds(1), stacking: (by: Target, {stacking}), on_stacks_lost: [Send(event: "Note", magnitude: "10 * amount + stacks")])"#
        );
        let mut arena = ground(&[("Petals", &petals)]);
        arena.apply("Petals");
        arena.until(0.5);
        arena.apply("Petals");
        arena.until(5.0);
        assert_eq!(arena.notes(), [11.0], "{stacking}");
    }
}

#[test]
fn what_an_effect_spares_it_neither_removes_nor_blocks() {
    let mut arena = ground(&[
        ("Purge", r#"(duration: Infinite, removes: ["Red"], blocks: ["Red"], spares: ["Blue"])"#),
        ("Weak", r#"(duration: Infinite, tags: ["Red"])"#),
        ("Firm", r#"(duration: Infinite, tags: ["Red"], grants: ["Blue"])"#),
        ("Plain.ability", &ability(r#"tags: ["Red"],"#, &["End"])),
        ("Steady.ability", &ability(r#"tags: ["Red", "Blue"],"#, &["End"])),
    ]);
    arena.apply_all(&["Weak", "Firm", "Purge"]);
    assert_eq!(arena.effects(), ["Firm", "Purge"]);
    arena.apply_between("Purge", arena.hero, arena.hero);
    assert_eq!(["Plain", "Steady"].map(|name| arena.start(name, Targets::default()).is_ok()), [false, true]);
}

#[test]
fn a_whole_attribute_is_rounded_down_wherever_it_is_set() {
    let vitals = r#"(attributes: [(name: "Strength", base: 100.9, whole: true), (name: "Stat", derived: "self.Strength / 8", whole: true),
        (name: "Tally"), (name: "Damage", meta: true, whole: true, on_execute: [Modify(attribute: "Tally", op: Add, magnitude: "amount")])])"#;
    let mut arena = ground(&[
        ("Vitals.attributes", vitals),
        ("Boost", &lasting("Strength", "Multiply", "1.15")),
        ("Hit", &instant("Damage", "Add", "2.75")),
        ("Drain", &instant("Strength", "Add", "-0.5")),
    ]);
    assert_eq!([arena.base("Strength"), arena.get("Stat")], [100.0, 12.0]);
    arena.apply_all(&["Boost", "Hit"]);
    assert_eq!([arena.get("Strength"), arena.get("Stat"), arena.get("Tally")], [115.0, 14.0, 2.0]);
    arena.apply("Drain");
    assert_eq!([arena.base("Strength"), arena.get("Strength")], [99.0, 113.0]);
}

#[test]
fn a_side_is_live_in_a_condition() {
    let mut arena =
        ground(&[("Bond", r#"(duration: Infinite, removed_when: (when: "enemy(source, target)"))"#)]);
    arena.apply("Bond");
    assert_eq!(arena.stacks("Bond"), 1);
    arena.set_on(arena.hero, "Strength", 2.0);
    assert_eq!(arena.stacks("Bond"), 0);
}

#[test]
fn a_looping_cue_is_updated_only_where_it_handles_that() {
    for (handles, updates) in [("[]", vec![]), ("[Updated]", vec![(2, 0.0), (1, 0.0), (1, 5.0)])] {
        let nodes = [1, 1, 5].map(|size| format!(r#"AddCue(cue: "Cue.Glow", magnitude: {size})"#));
        let mut arena = ground(&[
            ("Glow.cue", &format!(r#"(tag: "Cue.Glow", kind: Looping, handles: {handles})"#)),
            ("Petals", r#"(duration: Infinite, stacking: (by: Target, limit: 2), cues: ["Cue.Glow"])"#),
            ("Shine.ability", &ability("", &nodes.each_ref().map(String::as_str))),
        ]);
        arena.apply_all(&["Petals", "Petals"]);
        let petals = arena.apply("Petals").unwrap();
        arena.drive().remove_stacks(petals, 1).unwrap();
        arena.start("Shine", Targets::default()).unwrap();
        let played = arena.events().into_iter().filter_map(|event| match event.kind {
            EventKind::CuePlayed { phase: CuePhase::Updated, parameters, .. } => {
                Some((parameters.stacks, parameters.magnitude))
            }
            _ => None,
        });
        assert_eq!(played.collect::<Vec<_>>(), updates);
    }
}
