//! A fight that uses a little of everything, for the tests that need a busy world.

use gasworks_runtime::*;

use crate::arena::*;

pub const FILES: &[File<'_>] = &[
    ("Growth.curve", "(keys: [(1, 1), (4, 2.5), (9, 3.1)], interpolation: Cubic)"),
    (
        "Bleed",
        r#"(duration: Seconds("2 + random()"), period: (every: "1 / 1.5"), grants: ["Red"], cues: ["Cue.Glow"],
            stacking: (by: Source, limit: 4, duration: PerStack, period: Keep), chance: 0.8,
            modifiers: [(attribute: "Damage", op: Add,
                magnitude: "curve('Growth', level + random()) * snapshot(source.Power) ^ 0.37")],
            on_expired: [Apply(effect: "Rage", on: Source, from: Target)])"#,
    ),
    (
        "Rage",
        r#"(duration: Seconds(3), stacking: (limit: 5, expiry: RemoveOne), ongoing: (when: "target.Health > 300"),
            modifiers: [
                (attribute: "Strength", op: Compound, magnitude: "1.03 + random() / 10"),
                (attribute: "MaxMana", op: Add, magnitude: "source.Strength + caller('Data', 1)"),
            ])"#,
    ),
    (
        "Mend",
        r#"(duration: Infinite, period: (every: 0.7, on_resume: Reset), ongoing: (none: ["Red"]), execution: [
            SetContext(field: "critical", value: "random() < 0.3"),
            Modify(attribute: "Health", op: Add, magnitude: "sqrt(target.Mana) * (1 + context.critical)"),
        ])"#,
    ),
    ("Fighter.actor", r#"(sets: ["Vitals"], tags: ["State.Wet"], effects: ["Mend"])"#),
];

/// The hero and the dummy cut each other for some rounds of 2.5 s.
pub fn fight(arena: &mut Arena, rounds: u32) {
    for round in 0..rounds {
        let (source, target) =
            if round % 3 == 0 { (arena.dummy, arena.hero) } else { (arena.hero, arena.dummy) };
        let spec = arena.world.spec("Bleed", source).unwrap().with_level(f64::from(round % 9));
        let context = Context::default().with_origin([1.0, 2.0, 3.0]).with_actor(target).with_causer(source);
        let spec = spec.with_stacks(1 + round % 2).with_caller(arena.id("Data"), 2.0).with_context(context);
        assert!(matches!(arena.drive().apply(&spec, target), Ok(_) | Err(Error::Refused(Refusal::Chance))));
        arena.drive().advance(seconds(if round % 2 == 0 { 4.0 } else { 1.0 })).unwrap();
    }
}
