//! Operators, functions and curves.

use gasworks_runtime::*;

use crate::arena::*;

/// Works each formula out in an instant effect, once `prepare` has run.
#[track_caller]
fn check_after(files: &[File<'_>], prepare: impl FnOnce(&mut Arena), cases: &[(&str, f64)]) {
    let report = reporting(&cases.iter().map(|(formula, _)| *formula).collect::<Vec<_>>());
    let mut arena = Arena::new(&[files, &[("Report", &report)]].concat());
    prepare(&mut arena);
    arena.apply("Report");
    let values = arena.notes();
    assert_eq!(cases.iter().map(|(formula, _)| *formula).zip(values).collect::<Vec<_>>(), cases);
}

#[track_caller]
fn check(cases: &[(&str, f64)]) {
    check_after(&[], |_| {}, cases);
}

#[test]
fn operators_bind_from_or_to_power() {
    check(&[
        ("1 or 1 and 0", 1.0),
        ("not 0 and 0", 0.0),
        ("not 1 == 2", 1.0),
        ("1 + 2 < 4", 1.0),
        ("1 + 2 * 3", 7.0),
        ("(1 + 2) * 3", 9.0),
        ("10 - 3 - 2", 5.0),
        ("12 / 3 * 2", 8.0),
        ("2 * 7 % 4", 2.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ -1", 0.5),
        ("2 ^ 3 ^ 2", 512.0),
    ]);
}

#[test]
fn a_remainder_has_the_sign_of_the_left_side() {
    check(&[("-7 % 3", -1.0), ("7 % -3", 1.0), ("5.5 % 2", 1.5)]);
}

#[test]
fn true_is_one_and_anything_but_zero_is_true() {
    check(&[("5 and -2", 1.0), ("0 or 0.5", 1.0), ("7 or 0", 1.0), ("not 3", 0.0), ("if(-1, 4, 5)", 4.0)]);
    check(&[
        ("2 == 2", 1.0),
        ("2 != 2", 0.0),
        ("2 < 2", 0.0),
        ("2 <= 2", 1.0),
        ("2 > 2", 0.0),
        ("2 >= 2", 1.0),
    ]);
}

#[test]
fn actors_compare() {
    check(&[("source == target", 0.0), ("source != target", 1.0), ("target == target", 1.0)]);
}

#[test]
fn the_mathematical_functions_do_what_they_say() {
    check(&[
        ("min(3, 1, 2)", 1.0),
        ("max(3, 4)", 4.0),
        ("clamp(9, 0, 5)", 5.0),
        ("clamp(-9, 0, 5)", 0.0),
        ("abs(-2)", 2.0),
        ("floor(-1.5)", -2.0),
        ("ceil(-1.5)", -1.0),
        ("round(2.5)", 3.0),
        ("round(-2.5)", -3.0),
        ("sqrt(81)", 9.0),
        ("lerp(10, 20, 0.25)", 12.5),
        ("lerp(10, 20, 2)", 30.0),
    ]);
}

#[test]
fn if_works_out_only_one_branch() {
    let mut arena =
        Arena::new(&[("Report", &reporting(&["if(1, 2, caller('Data'))", "if(0, caller('Data'), 2)"]))]);
    arena.apply("Report");
    assert_eq!(arena.warnings(), []);
}

#[test]
fn attributes_are_read_as_current_base_bonus_or_through_a_channel() {
    let gear = r#"(duration: Infinite, modifiers: [
        (attribute: "Stat", op: Add, magnitude: 20),
        (attribute: "Stat", op: Multiply, magnitude: 2, channel: "Late"),
        (attribute: "Health", op: Add, magnitude: 500),
    ])"#;
    check_after(
        &[("Gear", gear), ("Ship.attributes", r#"(attributes: [(name: "Hull", base: 50)])"#)],
        |arena| arena.apply_all(&["Gear"]),
        &[
            ("target.Stat", 240.0),
            ("source.Vitals.Stat", 100.0),
            ("base(target.Stat)", 100.0),
            ("bonus(target.Stat)", 140.0),
            ("up_to(target.Stat, 'Default')", 120.0),
            ("up_to(target.Stat, \"Late\")", 240.0),
            ("up_to(target.Health, 'Default')", 1500.0),
            ("target.Hull", 0.0),
        ],
    );
}

#[test]
fn tags_stacks_and_remaining_time_can_be_read() {
    check_after(
        &[
            ("Wet", r#"(duration: Seconds("level"), grants: ["State.Wet"])"#),
            ("Dry", "(duration: Seconds(1))"),
        ],
        |arena| {
            arena.apply_spec(arena.spec("Wet").with_level(9.0).with_stacks(3));
            arena.apply_spec(arena.world.spec("Wet", arena.dummy).unwrap().with_level(5.0));
            arena.until(2.0);
        },
        &[
            ("has(target, 'State')", 1.0),
            ("has(source, 'State')", 0.0),
            ("count(target, 'State')", 2.0),
            ("stacks(target, 'Wet')", 4.0),
            ("stacks(target, 'Wet', source)", 3.0),
            ("remaining(target, 'Wet')", 7.0),
            ("remaining(target, 'Dry')", 0.0),
        ],
    );
}

#[test]
fn an_effect_knows_its_level_stacks_duration_age_and_own_tags() {
    let mut arena = Arena::new(&[(
        "Aware",
        r#"(tags: ["Buff.Haste"], grants: ["Red"], duration: Seconds(9), stacking: (period: Keep),
            period: (every: 3, on_application: false), execution: [
                Send(event: "Note", magnitude: "level"), Send(event: "Note", magnitude: "stacks"),
                Send(event: "Note", magnitude: "duration"), Send(event: "Note", magnitude: "elapsed"),
                Send(event: "Note", magnitude: "has(effect, 'Buff')"),
                Send(event: "Note", magnitude: "has(effect, 'Red')"),
            ])"#,
    )]);
    arena.apply("Aware");
    arena.until(1.0);
    arena.apply_level("Aware", 7.0);
    arena.until(3.0);
    assert_eq!(arena.notes(), [7.0, 2.0, 9.0, 2.0, 1.0, 0.0]);
}

#[test]
fn a_missing_caller_value_is_its_fallback_or_skips_the_change_with_a_warning() {
    let mut arena = Arena::new(&[("Add", &instant("Tally", "Add", "caller('Data') + caller('Bonus', 5)"))]);
    arena.apply("Add");
    assert_eq!(arena.get("Tally"), 0.0);
    assert!(matches!(arena.warnings()[..], [Warning::MissingCaller { tag, .. }] if tag == arena.id("Data")));
    arena.apply_spec(
        arena.spec("Add").with_caller(arena.id("Data"), 20.0).with_caller(arena.id("Bonus"), 0.0),
    );
    assert_eq!((arena.get("Tally"), arena.warnings()), (20.0, vec![]));
}

#[test]
fn a_designers_name_hides_a_built_in_one() {
    let mut arena = Arena::new(&[(
        "Report",
        r#"(execution: [Let(name: "level", value: "level + 4"), Send(event: "Note", magnitude: "level")])"#,
    )]);
    arena.apply("Report");
    assert_eq!(arena.notes(), [5.0]);
}

#[test]
fn curves_interpolate_and_are_flat_beyond_their_keys() {
    let curve = |how: &str| format!("(keys: [(0, 0), (2, 8), (6, 12)], interpolation: {how})");
    let (line, step, smooth) = (curve("Linear"), curve("Step"), curve("Cubic"));
    // Halfway, a Hermite segment is the mean of its ends plus width × (m0 − m1) ÷ 8. The middle tangent is 12 ÷ 6.
    check_after(
        &[
            ("Line.curve", &line),
            ("Step.curve", &step),
            ("Smooth.curve", &smooth),
            ("One.curve", "(keys: [(3, 7)])"),
        ],
        |_| {},
        &[
            ("curve('Line', -5)", 0.0),
            ("curve('Line', 1)", 4.0),
            ("curve('Line', 5)", 11.0),
            ("curve('Line', 99)", 12.0),
            ("curve('Step', 1.9)", 0.0),
            ("curve('Step', 2)", 8.0),
            ("curve('Step', 6)", 12.0),
            ("curve('Smooth', 1)", 4.0 + 2.0 * (0.0 - 2.0) / 8.0),
            ("curve('Smooth', 2)", 8.0),
            ("curve('Smooth', 4)", 10.0 + 4.0 * (2.0 - 0.0) / 8.0),
            ("curve('Smooth', 7)", 12.0),
            ("curve('One', 0)", 7.0),
        ],
    );
}
