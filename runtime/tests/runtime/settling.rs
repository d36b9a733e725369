//! What follows each change, in what order, and batches.

use gasworks_runtime::*;

use crate::arena::*;

#[test]
fn conditions_settle_oldest_effect_first() {
    let rival = |grants: &str, fears: &str| {
        format!(r#"(duration: Infinite, grants: ["{grants}"], ongoing: (all: ["Green"], none: ["{fears}"]))"#)
    };
    for (order, red) in [(["Reds", "Blues"], 1), (["Blues", "Reds"], 0)] {
        let mut arena = Arena::new(&[("Reds", &rival("Red", "Blue")), ("Blues", &rival("Blue", "Red"))]);
        arena.apply_all(&order);
        arena.tag("Green");
        assert_eq!([arena.count("Red"), arena.count("Blue")], [red, 1 - red]);
    }
}

#[test]
fn bounds_wait_until_conditions_are_stable() {
    let stance = |list: &str| {
        format!(
            r#"(duration: Infinite, ongoing: ({list}: ["Red"]),
                modifiers: [(attribute: "MaxHealth", op: Add, magnitude: 500)])"#
        )
    };
    let mut arena = Arena::new(&[("Calm", &stance("none")), ("Angry", &stance("all"))]);
    arena.apply_all(&["Calm", "Angry"]);
    arena.set("Health", 1500.0);
    arena.tag("Red");
    assert_eq!(arena.get("Health"), 1500.0);
}

#[test]
fn an_effect_lands_with_all_its_modifiers_at_once() {
    let mut arena = Arena::new(&[(
        "Trade",
        r#"(duration: Infinite, modifiers: [
            (attribute: "MaxHealth", op: Add, magnitude: -500), (attribute: "MaxHealth", op: Multiply, magnitude: 2),
        ])"#,
    )]);
    arena.apply("Trade");
    assert_eq!(arena.get("Health"), 1000.0);
}

#[test]
fn the_world_settles_between_an_instant_effects_modifiers() {
    let mut arena = Arena::new(&[(
        "Squeeze",
        r#"(modifiers: [
            (attribute: "MaxHealth", op: Add, magnitude: -500), (attribute: "MaxHealth", op: Add, magnitude: 500),
        ])"#,
    )]);
    arena.apply("Squeeze");
    assert_eq!(arena.get("Health"), 500.0);
}

#[test]
fn conditions_come_before_bounds_then_follow_ups_then_resumes() {
    let mut arena = Arena::new(&[
        (
            "Sleeper",
            r#"(duration: Infinite, ongoing: (all: ["Red"]), period: (every: 1, on_resume: ExecuteAndReset),
                execution: [Send(event: "Note", magnitude: 3)])"#,
        ),
        (
            "Giant",
            r#"(duration: Infinite, removed_when: (all: ["Red"]),
                modifiers: [(attribute: "MaxHealth", op: Add, magnitude: 500)], on_removed: [
                    Send(event: "Note", magnitude: "base(target.Health)"),
                    Send(event: "Note", magnitude: "stacks(target, 'Frail')"),
                ])"#,
        ),
        (
            "Frail",
            r#"(duration: Infinite, removed_when: (all: ["Red"]), on_removed: [Send(event: "Note", magnitude: 2)])"#,
        ),
    ]);
    arena.apply_all(&["Sleeper", "Giant", "Frail"]);
    arena.set("Health", 1500.0);
    arena.tag("Red");
    assert_eq!(arena.notes(), [1000.0, 0.0, 2.0, 3.0]);
}

#[test]
fn a_bound_that_moves_base_is_itself_a_change_that_settles() {
    let mut arena = Arena::new(&[(
        "Pride",
        r#"(duration: Infinite, removed_when: (when: "base(target.Health) < 600"))"#,
    )]);
    arena.apply("Pride");
    arena.set("MaxHealth", 500.0);
    assert_eq!(arena.stacks("Pride"), 0);
}

#[test]
fn bounds_that_never_come_to_rest_stop_and_the_last_values_are_announced() {
    let mut arena =
        Arena::new(&[("Wither", &lasting("MaxHealth", "Override", "0.99 * base(target.Health)"))]);
    arena.apply("Wither");
    let events = arena.events();
    for name in ["MaxHealth", "Health"] {
        let last = events.iter().rev().find_map(|event| match event.kind {
            EventKind::AttributeChanged { attribute, current, .. } if attribute == arena.id(name) => {
                Some(current)
            }
            _ => None,
        });
        assert_eq!(last, Some(arena.get(name)));
    }
}

fn in_gear() -> (Arena, EffectHandle) {
    let mut arena = Arena::new(&[(
        "Gear",
        r#"(duration: Infinite, modifiers: [
            (attribute: "MaxHealth", op: Add, magnitude: 500), (attribute: "MaxMana", op: Add, magnitude: "100 * level"),
        ])"#,
    )]);
    let gear = arena.apply("Gear").unwrap();
    arena.set("Health", 1400.0);
    arena.set("Mana", 50.0);
    arena.events();
    (arena, gear)
}

#[test]
fn swapping_gear_in_a_batch_does_not_dip_health() {
    let (mut arena, old) = in_gear();
    let (new, dummy, health) = (arena.spec("Gear").with_level(3.0), arena.dummy, arena.id("Health"));
    arena.drive().batch(|game| game.remove(old).and_then(|()| game.apply(&new, dummy))).unwrap();
    assert_eq!([arena.get("Health"), arena.get("Mana")], [1400.0, 50.0 * 400.0 / 200.0]);
    let is_of_health = |event: &Event| match event.kind {
        EventKind::AttributeChanged { attribute, .. } => attribute == health,
        _ => false,
    };
    assert!(!arena.events().iter().any(is_of_health));
}

#[test]
fn swapping_gear_outside_a_batch_does() {
    let (mut arena, old) = in_gear();
    arena.drive().remove(old).unwrap();
    arena.apply("Gear");
    assert_eq!(arena.get("Health"), 1000.0);
}

#[test]
fn only_the_outermost_batch_settles() {
    let mut arena = Arena::new(&[("Frail", r#"(duration: Infinite, removed_when: (all: ["Red"]))"#)]);
    let dummy = arena.apply("Frail").unwrap().actor();
    arena.drive().batch(|game| {
        game.batch(|game| game.add_tag(dummy, "Red")).unwrap();
        game.remove_tag(dummy, "Red").unwrap();
    });
    assert_eq!(arena.stacks("Frail"), 1);
    arena.drive().batch(|game| game.add_tag(dummy, "Red")).unwrap();
    assert_eq!(arena.stacks("Frail"), 0);
}

#[test]
fn a_batch_cannot_move_time() {
    let mut arena = Arena::new(&[]);
    assert_eq!(arena.drive().batch(|game| game.advance(seconds(1.0))), Err(Error::NotNow));
}
