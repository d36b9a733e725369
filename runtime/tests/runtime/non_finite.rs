//! NaN and infinity are never stored.

use gasworks_runtime::*;

use crate::arena::*;

/// Formulas that are not finite while `Tally` is 0, and are 1 when it is 1.
const FAULTY: [&str; 2] = ["1 / target.Tally", "target.Tally / target.Tally"];

#[track_caller]
fn assert_named(arena: &mut Arena, text: &str) {
    let warnings = arena.warnings();
    let names_it = |warning: &Warning| match warning {
        Warning::NotFinite { formula, .. } => formula.to_string().contains(text),
        _ => false,
    };
    assert!(!warnings.is_empty() && warnings.iter().all(names_it), "{warnings:?}");
}

#[test]
fn such_a_change_is_skipped_and_the_next_one_runs() {
    for formula in FAULTY {
        let text = format!(
            r#"(modifiers: [(attribute: "Stat", op: Add, magnitude: "{formula}")], execution: [
                Modify(attribute: "Stat", op: Add, magnitude: "{formula}"),
                Modify(attribute: "Stat", op: Add, magnitude: 1),
            ])"#
        );
        let mut arena = Arena::new(&[("Odd", &text)]);
        arena.apply("Odd");
        assert_eq!(arena.get("Stat"), 101.0);
        assert_named(&mut arena, formula);
    }
}

#[test]
fn a_change_that_stacks_make_infinite_is_skipped() {
    for op in ["Compound", "Divide"] {
        let mut arena = Arena::new(&[("Odd", &instant("Stat", op, "10 ^ 308"))]);
        arena.apply_stacks("Odd", 3);
        assert_eq!(arena.get("Stat"), 100.0);
        assert_named(&mut arena, "10 ^ 308");
    }
}

#[test]
fn such_a_modifier_is_ignored_until_it_is_finite() {
    for formula in FAULTY {
        let mut arena =
            Arena::new(&[("Odd", &lasting("Stat", "Add", formula)), ("Flat", &lasting("Stat", "Add", "10"))]);
        arena.apply_all(&["Flat", "Odd"]);
        assert_eq!(arena.get("Stat"), 110.0);
        assert_named(&mut arena, formula);
        arena.set("Tally", 1.0);
        assert_eq!(arena.get("Stat"), 111.0);
    }
}

#[test]
fn such_a_bound_is_ignored_and_such_a_derived_value_stays_as_it_was() {
    let mut arena = Arena::new(&[
        ("Fighter.actor", r#"(sets: ["Vitals", "Odd"])"#),
        (
            "Odd.attributes",
            r#"(attributes: [
                (name: "Capped", min: 0, max: "sqrt(self.Stat)"), (name: "Root", derived: "sqrt(self.Stat)"),
            ])"#,
        ),
    ]);
    arena.set("Stat", -1.0);
    arena.set("Capped", 500.0);
    assert_eq!([arena.get("Capped"), arena.get("Root")], [500.0, 10.0]);
    assert_named(&mut arena, "sqrt(self.Stat)");
}

#[test]
fn such_a_duration_or_period_refuses_the_application() {
    for formula in FAULTY {
        let mut arena = Arena::new(&[
            ("Long", &format!(r#"(duration: Seconds("{formula}"))"#)),
            ("Slow", &format!(r#"(duration: Infinite, period: (every: "{formula}"))"#)),
        ]);
        for (effect, reason) in [("Long", Refusal::BadDuration), ("Slow", Refusal::BadPeriod)] {
            assert_eq!(arena.refusal(effect), Some(reason));
            assert_named(&mut arena, formula);
        }
    }
}

#[test]
fn finite_magnitudes_that_overflow_are_ignored() {
    let mut arena = Arena::new(&[
        ("Grow", &instant("Stat", "Multiply", "1e308")),
        ("Swell", &lasting("Stat", "Multiply", "1e308")),
    ]);
    for effect in ["Grow", "Swell"] {
        arena.apply(effect);
        assert_eq!([arena.base("Stat"), arena.get("Stat")], [100.0, 100.0]);
        assert!(matches!(arena.warnings()[..], [Warning::Overflow { .. }]));
    }
}

#[test]
fn nan_is_false_and_a_fault_wherever_it_is_tested() {
    let nan = "(target.Tally / target.Tally)";
    for (test, value) in [
        ("if(N, 1, 2)", 2.0),
        ("not N", 1.0),
        ("N and 1", 0.0),
        ("1 and N", 0.0),
        ("N or 0", 0.0),
        ("N or 1", 1.0),
        ("N < 1", 0.0),
        ("N != 1", 0.0),
        ("N ^ 0 == 1", 0.0),
    ] {
        let mut arena = Arena::new(&[("Odd", &reporting(&[&test.replace('N', nan)]))]);
        arena.apply("Odd");
        assert_eq!((arena.clone().notes(), arena.warnings().len()), (vec![value], 1), "{test}");
    }
    let mut arena = Arena::new(&[
        ("Picky", r#"(requires: (when: "0 / 0"))"#),
        ("Guarded", &reporting(&[&format!("target.Tally != 0 and {nan} > 0")])),
    ]);
    assert_eq!(arena.refusal("Picky"), Some(Refusal::Requires));
    assert_named(&mut arena, "0 / 0");
    arena.apply("Guarded");
    assert_eq!(arena.warnings(), []);
}

#[test]
fn the_game_cannot_pass_such_a_number_in() {
    let mut arena = Arena::new(&[("Aura", "(duration: Infinite)")]);
    let (dummy, aura) = (arena.dummy, arena.apply("Aura").unwrap());
    for bad in [f64::NAN, f64::INFINITY] {
        let spec = || arena.spec("Aura");
        let contexts = [
            Context::default().with_field(arena.id("critical"), bad),
            Context::default().with_origin([0.0, bad, 0.0]),
            Context::default().with_hit(Hit::new([0.0; 3], [bad; 3], 0)),
        ];
        let specs = [
            spec().with_level(bad),
            spec().with_duration(bad),
            spec().with_period(bad),
            spec().with_caller(arena.id("Data"), bad),
        ];
        for spec in [&specs[..], &contexts.map(|context| spec().with_context(context))].concat() {
            assert_eq!(arena.try_spec(spec), Err(Error::InvalidNumber));
        }
        let stat = arena.id("Stat");
        let mut game = arena.drive();
        assert_eq!(game.set_base(dummy, stat, bad), Err(Error::InvalidNumber));
        assert_eq!(game.set_level(aura, bad), Err(Error::InvalidNumber));
        assert_eq!(game.set_caller(aura, "Data", bad), Err(Error::InvalidNumber));
        assert_eq!(game.spawn_with("Fighter", &[(stat, bad)]), Err(Error::InvalidNumber));
    }
}
