//! Sets, channels, bounds, and derived and meta attributes.

use gasworks_runtime::*;

use crate::arena::*;

/// `Stat`, whose base is 100, under one effect for each modifier: its channel, op and magnitude.
fn stat_under(modifiers: &[(&str, &str, f64)]) -> f64 {
    let files = modifiers.iter().enumerate().map(|(index, (channel, op, magnitude))| {
        let modifier =
            format!(r#"(attribute: "Stat", op: {op}, magnitude: {magnitude}, channel: "{channel}")"#);
        (format!("Effect{index}"), format!("(duration: Infinite, modifiers: [{modifier}])"))
    });
    let files: Vec<_> = files.collect();
    let mut arena = Arena::new(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    for (name, _) in &files {
        arena.apply(name);
    }
    assert_eq!(arena.base("Stat"), 100.0);
    arena.get("Stat")
}

fn stat_in(channel: &str, modifiers: &[(&str, f64)]) -> f64 {
    stat_under(&modifiers.iter().map(|(op, magnitude)| (channel, *op, *magnitude)).collect::<Vec<_>>())
}

#[test]
fn a_channel_adds_multiplies_divides_compounds_and_adds_again() {
    let modifiers = [("AddFinal", 7.0), ("Compound", 3.0), ("Divide", 4.0), ("Multiply", 2.0), ("Add", 20.0)];
    assert_eq!(stat_in("Default", &modifiers), (100.0 + 20.0) * 2.0 / 4.0 * 3.0 + 7.0);
}

#[test]
fn multipliers_and_divisors_add_up_and_compounds_multiply() {
    assert_eq!(stat_in("Default", &[("Multiply", 1.5); 2]), 200.0);
    assert_eq!(stat_in("Default", &[("Divide", 1.5); 2]), 50.0);
    assert_eq!(stat_in("Default", &[("Compound", 1.5); 2]), 225.0);
}

#[test]
fn a_divisor_of_zero_counts_as_one() {
    assert_eq!(stat_in("Default", &[("Divide", 0.5); 2]), 100.0);
    let mut arena = Arena::new(&[("Split", &instant("Stat", "Divide", "0"))]);
    arena.apply("Split");
    assert_eq!(arena.get("Stat"), 100.0);
}

#[test]
fn channels_apply_in_order_after_default() {
    assert_eq!(stat_under(&[("Late", "Add", 10.0), ("Default", "Multiply", 2.0)]), 210.0);
    assert_eq!(stat_under(&[("Late", "Multiply", 1.5), ("Default", "Multiply", 1.5)]), 225.0);
}

#[test]
fn the_last_override_replaces_its_channel_and_later_channels_still_apply() {
    let modifiers = [
        ("Default", "Override", 7.0),
        ("Default", "Override", 5.0),
        ("Default", "Add", 1.0),
        ("Late", "Add", 2.0),
    ];
    assert_eq!(stat_under(&modifiers), 7.0);
}

#[test]
fn joining_makes_an_override_the_last() {
    let mut arena = Arena::new(&[
        (
            "One",
            r#"(duration: Infinite, stacking: (), modifiers: [(attribute: "Stat", op: Override, magnitude: 1)])"#,
        ),
        ("Two", &lasting("Stat", "Override", "2")),
    ]);
    arena.apply_all(&["One", "Two", "One"]);
    assert_eq!(arena.get("Stat"), 1.0);
    arena.remove("One");
    assert_eq!(arena.get("Stat"), 2.0);
}

#[test]
fn keep_chooses_among_the_modifiers_of_each_op() {
    let modifiers = [("Add", 10.0), ("Add", 30.0), ("Add", 30.0), ("Multiply", 2.0), ("Multiply", 0.5)];
    assert_eq!(stat_in("Best", &modifiers), 130.0 * 2.0);
    assert_eq!(stat_in("Least", &modifiers), 110.0 * 0.5);
    assert_eq!(stat_in("Best", &[("Override", 9.0), ("Override", 3.0)]), 9.0);
}

#[test]
fn worst_penalty_keeps_every_bonus_and_the_one_penalty_that_lowers_most() {
    assert_eq!(stat_in("Slows", &[("Add", 5.0), ("Add", -10.0), ("Add", -30.0), ("Add", 6.0)]), 81.0);
    assert_eq!(stat_in("Slows", &[("Multiply", 0.75), ("Multiply", 0.5), ("Multiply", 1.25)]), 75.0);
    assert_eq!(stat_in("Slows", &[("Compound", 0.75), ("Compound", 0.5), ("Compound", 3.0)]), 150.0);
    assert_eq!(stat_in("Slows", &[("Divide", 2.0), ("Divide", 4.5), ("Divide", 0.5)]), 25.0);
}

#[test]
fn keep_compares_magnitudes_after_stack_scaling() {
    let mut arena = Arena::new(&[(
        "Boost",
        r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "level", channel: "Best")])"#,
    )]);
    arena.apply_level("Boost", 25.0);
    arena.apply_spec(arena.spec("Boost").with_level(10.0).with_stacks(3));
    assert_eq!(arena.get("Stat"), 130.0);
}

#[test]
fn bounds_hold_for_base_and_for_current() {
    let mut arena = Arena::new(&[
        ("Heal", &instant("Health", "Add", "level")),
        ("Aura", &lasting("Health", "Add", "level")),
    ]);
    arena.apply_level("Heal", 500.0);
    assert_eq!(arena.base("Health"), 1000.0);
    arena.apply_level("Aura", -5000.0);
    assert_eq!([arena.base("Health"), arena.get("Health")], [1000.0, 0.0]);
    arena.set("Health", -1.0);
    assert_eq!(arena.base("Health"), 0.0);
    assert_eq!(arena.world.bounds(arena.dummy, "Health"), Ok((Some(0.0), Some(1000.0))));
}

#[test]
fn health_falls_with_its_maximum_and_does_not_come_back() {
    let mut arena = Arena::new(&[("Curse", &lasting("MaxHealth", "Multiply", "0.5"))]);
    arena.apply("Curse");
    arena.remove("Curse");
    assert_eq!([arena.get("MaxHealth"), arena.get("Health")], [1000.0, 500.0]);
}

#[test]
fn min_wins_when_the_bounds_cross() {
    let mut arena = Arena::new(&[]);
    arena.set("MaxHealth", -50.0);
    assert_eq!([arena.base("Health"), arena.get("Health")], [0.0, 0.0]);
}

#[test]
fn keep_ratio_scales_base_with_the_maximum() {
    let mut arena = Arena::new(&[("Wise", &lasting("MaxMana", "Multiply", "3"))]);
    arena.set("Mana", 40.0);
    arena.apply("Wise");
    assert_eq!(arena.base("Mana"), 120.0);
    arena.set("MaxMana", 50.0);
    assert_eq!(arena.base("Mana"), 60.0);
    arena.remove("Wise");
    assert_eq!(arena.base("Mana"), 20.0);
}

#[test]
fn keep_ratio_does_not_scale_from_a_maximum_of_zero() {
    let mut arena = Arena::new(&[]);
    arena.set("MaxMana", 0.0);
    arena.set("MaxMana", 100.0);
    assert_eq!(arena.get("Mana"), 0.0);
}

#[test]
fn all_starting_values_are_set_before_any_bound_is_enforced() {
    let arena = Arena::new(&[(
        "Fighter.actor",
        r#"(sets: ["Vitals"], values: {"Health": 1500, "MaxHealth": 2000, "Mana": 30, "MaxMana": 200})"#,
    )]);
    assert_eq!([arena.get("Health"), arena.get("Mana")], [1500.0, 30.0]);
}

#[test]
fn a_temporary_bonus_can_be_spent() {
    for op in ["Add", "AddFinal"] {
        let mut arena = Arena::new(&[
            ("Fortify", &lasting("Health", op, "50")),
            ("Hit", &instant("Damage", "Add", "30")),
        ]);
        arena.set("Health", 20.0);
        arena.apply_all(&["Fortify", "Hit"]);
        assert_eq!([arena.base("Health"), arena.get("Health")], [-10.0, 40.0]);
        arena.apply_all(&["Hit", "Hit"]);
        assert_eq!([arena.base("Health"), arena.get("Health")], [-50.0, 0.0]);
        arena.remove("Fortify");
        assert_eq!([arena.base("Health"), arena.get("Health")], [0.0, 0.0]);
    }
}

#[test]
fn only_a_positive_sum_of_additions_can_be_spent() {
    let mut arena = Arena::new(&[
        ("Add", &lasting("Health", "Add", "level")),
        ("Twice", &lasting("Health", "Multiply", "2")),
    ]);
    arena.apply("Twice");
    arena.apply_level("Add", 50.0);
    arena.apply_level("Add", -20.0);
    arena.set("Health", -100.0);
    assert_eq!(arena.base("Health"), -30.0);
    arena.apply_level("Add", -70.0);
    assert_eq!(arena.base("Health"), 0.0);
}

#[test]
fn a_derived_base_follows_current_values_and_takes_modifiers() {
    let mut arena =
        Arena::new(&[("Might", &lasting("Strength", "Add", "5")), ("Focus", &lasting("Power", "Add", "1"))]);
    arena.apply_all(&["Focus", "Might"]);
    assert_eq!([arena.base("Power"), arena.get("Power")], [30.0, 31.0]);
}

#[test]
fn bounds_and_derived_values_follow_tags_and_stacks() {
    let mut arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Odd"])"#),
        (
            "Odd.attributes",
            r#"(attributes: [
                (name: "Marks", derived: "count(self, 'State') + 10 * stacks(self, 'Mark')", max: 25),
                (name: "Pace", base: 9, max: "if(has(self, 'State.Wet'), 4, 9)"),
            ])"#,
        ),
        ("Mark", "(duration: Infinite)"),
    ]);
    arena.tag("State.Wet");
    arena.apply_stacks("Mark", 2);
    assert_eq!([arena.get("Marks"), arena.get("Pace")], [21.0, 4.0]);
    arena.apply("Mark");
    assert_eq!(arena.base("Marks"), 25.0);
}

#[test]
fn a_meta_attribute_is_spent_after_each_write_and_returns_to_zero() {
    let mut arena = Arena::new(&[(
        "Hit",
        r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 30), (attribute: "Damage", op: Add, magnitude: 5)])"#,
    )]);
    arena.apply("Hit");
    assert_eq!([arena.get("Health"), arena.get("Damage")], [965.0, 0.0]);
}

#[test]
fn a_nested_write_to_a_meta_attribute_starts_from_zero() {
    let mut arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Echoes"])"#),
        (
            "Echoes.attributes",
            r#"(attributes: [(name: "Echo", meta: true, on_execute: [
                Send(event: "Note", magnitude: "target.Echo"),
                If(condition: "amount > 2", then: [Modify(attribute: "Echo", op: Add, magnitude: "amount / 2")]),
            ])])"#,
        ),
        ("Shout", &instant("Echo", "Add", "8")),
    ]);
    arena.apply("Shout");
    assert_eq!((arena.notes(), arena.get("Echo")), (vec![8.0, 4.0, 2.0], 0.0));
}

fn with_sets() -> Arena {
    Arena::new(&[
        ("Mage.attributes", r#"(extends: "Vitals", attributes: [(name: "Focus", base: 5)])"#),
        ("Ship.attributes", r#"(attributes: [(name: "Stat", base: 3), (name: "Hull", base: 50)])"#),
        ("Plate", &lasting("Hull", "Add", "10")),
        ("Dent", &instant("Hull", "Add", "-1")),
        ("Ram", &lasting("Strength", "Add", "target.Hull")),
    ])
}

#[test]
fn an_extended_sets_attributes_keep_their_identity() {
    let mut arena = with_sets();
    let dummy = arena.dummy;
    assert_eq!(arena.id::<AttributeId>("Mage.Health"), arena.id("Health"));
    arena.set("Health", 1.0);
    let held = arena.world.attributes(dummy).unwrap().count();
    arena.drive().add_set(dummy, "Mage").unwrap();
    assert_eq!(arena.world.attributes(dummy).unwrap().count(), held + 1);
    arena.drive().remove_set(dummy, "Vitals").unwrap();
    assert_eq!([arena.get("Health"), arena.get("Focus")], [1.0, 5.0]);
    arena.drive().remove_set(dummy, "Mage").unwrap();
    assert_eq!(arena.world.current(dummy, "Health"), Err(Error::MissingAttribute));
}

#[test]
fn a_name_that_two_sets_share_needs_its_set() {
    let mut arena = with_sets();
    let dummy = arena.dummy;
    arena.drive().add_set(dummy, "Ship").unwrap();
    assert_eq!([arena.get("Vitals.Stat"), arena.get("Ship.Stat")], [100.0, 3.0]);
    assert!(matches!(arena.world.current(dummy, "Stat"), Err(Error::UnknownName(_))));
}

#[test]
fn modifiers_and_reads_wait_for_a_missing_attribute() {
    let mut arena = with_sets();
    let dummy = arena.dummy;
    arena.apply_all(&["Plate", "Dent", "Ram"]);
    assert_eq!(arena.get("Strength"), 10.0);
    arena.drive().add_set(dummy, "Ship").unwrap();
    assert_eq!([arena.get("Hull"), arena.get("Strength")], [60.0, 70.0]);
    arena.drive().remove_set(dummy, "Ship").unwrap();
    assert_eq!(arena.get("Strength"), 10.0);
}

#[test]
fn what_is_hidden_above_a_pools_maximum_soaks_no_hit() {
    for (op, magnitude) in [("Add", "300"), ("Multiply", "2")] {
        let mut arena = Arena::new(&[
            ("Vigour", &lasting("Health", op, magnitude)),
            ("Hit", &instant("Health", "Add", "-25")),
        ]);
        arena.apply_all(&["Vigour", "Hit"]);
        let by_the_hit = if op == "Add" { 25.0 } else { 50.0 };
        assert_eq!(arena.get("Health"), 1000.0 - by_the_hit, "{op}");
    }
}

#[test]
fn a_capped_stat_keeps_its_base_under_the_cap_through_a_loss_as_through_a_gain() {
    let mut arena = Arena::new(&[
        ("Vitals.attributes", r#"(attributes: [(name: "Speed", base: 600, min: 0, max: 1000)])"#),
        ("Rush", &lasting("Speed", "Add", "500")),
        ("Limp", &instant("Speed", "Add", "-50")),
    ]);
    arena.apply_all(&["Rush", "Limp"]);
    assert_eq!((arena.base("Speed"), arena.get("Speed")), (550.0, 1000.0));
}

#[test]
fn a_bound_is_ignored_while_the_actor_lacks_what_it_reads_and_the_check_points_to_the_template() {
    let files = [
        (
            "Vitals.attributes",
            r#"(attributes: [(name: "Extra"), (name: "Life", base: 80, max: "self.Most + self.Extra")])"#,
        ),
        ("Caps.attributes", r#"(attributes: [(name: "Most", base: 50)])"#),
    ];
    let problems = project(&files).check();
    assert_eq!(
        problems.iter().map(|problem| (problem.file(), problem.message())).collect::<Vec<_>>(),
        [("Fighter.actor.ron", "the `max` of `Life` is ignored, as this actor does not have `Most`")]
    );
    let mut arena = Arena::new(&files);
    let dummy = arena.dummy;
    arena.set("Extra", 1.0);
    assert_eq!((arena.get("Life"), arena.warnings()), (80.0, vec![]));
    arena.drive().add_set(dummy, "Caps").unwrap();
    assert_eq!(arena.get("Life"), 51.0);
    arena.drive().remove_set(dummy, "Caps").unwrap();
    assert_eq!(arena.get("Life"), 51.0);
}

#[test]
fn a_full_pool_loses_a_share_of_its_base_and_one_that_starts_empty_is_a_pool() {
    let mut arena = Arena::new(&[
        ("Vitals.attributes", r#"(attributes: [(name: "Shield", min: 0, max: 100)])"#),
        ("Ward", &lasting("Shield", "Add", "300")),
        ("Crack", &instant("Shield", "Multiply", "0.75")),
    ]);
    arena.set("Shield", 100.0);
    arena.apply_all(&["Ward", "Crack"]);
    assert_eq!(arena.get("Shield"), 75.0);
}
