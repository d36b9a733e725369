//! Explanations of values, and accounts of changes.

use gasworks_runtime::*;

use crate::arena::Arena;

fn lasting(modifier: &str) -> String {
    format!(r#"(duration: Infinite, modifiers: [(attribute: "Stat", {modifier})])"#)
}

fn explain(arena: &Arena, attribute: &str) -> Explanation {
    arena.world.explain(arena.dummy, attribute).unwrap()
}

fn modifiers(explanation: &Explanation) -> Vec<&ModifierAccount> {
    explanation.channels.iter().flat_map(|channel| &channel.modifiers).collect()
}

fn filled(formula: &str) -> String {
    let effect = lasting(&format!(r#"op: Add, magnitude: "{formula}""#));
    let mut arena = Arena::new(&[("Buff", &effect), ("Ramp.curve", "(keys: [(0, 0), (10, 50)])")]);
    arena.apply("Buff");
    modifiers(&explain(&arena, "Stat"))[0].working.filled(|value| value.to_string())
}

#[test]
fn a_formula_is_filled_in_with_what_it_read() {
    for (formula, expected) in [
        ("source.Strength", "10"),
        ("-2 - 0.1 * snapshot(source.Power)", "-2 - 0.1 * snapshot(20)"),
        ("curve('Ramp', level + 1) * stacks", "10 * 1"),
        ("(target.Strength) ^ (2)", "10 ^ (2)"),
        ("caller('Data', -level) * 3", "(-1) * 3"),
        ("custom('Double', source.Strength) + level", "20 + 1"),
        ("if(has(target, 'Red'), source.Strength, source.Power) + level", "if(0, source.Strength, 20) + 1"),
        (
            "if(source != target, source.Strength, source.Power) + level",
            "if(source != target, 10, source.Power) + 1",
        ),
        ("level > 5 and source.Power > 0", "1 > 5 and source.Power > 0"),
    ] {
        assert_eq!(filled(formula).replace("(10) ^", "10 ^"), expected);
    }
}

#[test]
fn each_modifier_that_does_not_count_says_why() {
    let files = [
        ("Wet", lasting(r#"op: Add, magnitude: 1, target_requires: (all: ["State.Wet"])"#)),
        ("Mine", lasting(r#"op: Add, magnitude: 2, source_requires: (when: "source.Strength > 50")"#)),
        ("Off", lasting("op: Add, magnitude: 3").replacen("(", r#"(ongoing: (all: ["Red"]), "#, 1)),
        ("Broken", lasting(r#"op: Add, magnitude: "1 / 0""#)),
        ("Replaced", lasting(r#"op: Add, magnitude: 4, channel: "Late""#)),
        ("Fixed", lasting(r#"op: Override, magnitude: 60, channel: "Late""#)),
        ("Chill", lasting(r#"op: Multiply, magnitude: 0.9, channel: "Slows""#)),
        ("Frost", lasting(r#"op: Multiply, magnitude: 0.5, channel: "Slows""#)),
    ];
    let mut arena = Arena::new(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    files.iter().for_each(|(name, _)| _ = arena.apply(name));
    let explanation = explain(&arena, "Stat");
    let reasons: Vec<_> = modifiers(&explanation).iter().map(|modifier| modifier.ignored).collect();
    assert_eq!(
        reasons,
        [
            Some(Ignored::TargetRequires(Unmet::Lacks(arena.id("State.Wet")))),
            Some(Ignored::SourceRequires(Unmet::Condition)),
            Some(Ignored::Inhibited),
            Some(Ignored::NotFinite),
            Some(Ignored::Overridden(arena.id("Fixed"))),
            None,
            Some(Ignored::NotKept),
            None,
        ]
    );
    assert_eq!((explanation.unbounded(), explanation.current), (30.0, 30.0));
}

#[test]
fn a_read_that_closes_a_cycle_is_shown_as_base() {
    let mut arena = Arena::new(&[("Might", &lasting(r#"op: Add, magnitude: "0.1 * target.Stat""#))]);
    arena.apply("Might");
    let explanation = explain(&arena, "Stat");
    assert_eq!(modifiers(&explanation)[0].working.to_string(), "0.1 * target.Stat = 0.1 * 100 = 10");
    assert_eq!(explanation.current, 110.0);
}

#[test]
fn a_change_has_its_formulas_its_bound_and_its_causes() {
    let heal = r#"(execution: [
        Let(name: "gift", value: "3 * source.Strength"), Modify(attribute: "Health", op: Add, magnitude: "gift + 5"),
    ])"#;
    let mut arena = Arena::new(&[("Heal", heal)]);
    let dummy = arena.dummy;
    arena.drive().set_base(dummy, "Health", 990.0).unwrap();
    arena.world.keep_accounts(true);
    arena.apply("Heal");
    let log: Vec<Event> = arena.world.drain_events().collect();
    let causes: Vec<&Event> = log.last().unwrap().causes(&log).collect();
    let [executed, applied] = causes[..] else { panic!("{causes:?}") };
    assert!(matches!(applied.kind, EventKind::Applied { .. }));
    let account = executed.account.as_ref().unwrap();
    let workings: Vec<String> = account.workings.iter().map(ToString::to_string).collect();
    assert_eq!(workings, ["3 * source.Strength = 3 * 10 = 30", "gift + 5 = 30 + 5 = 35"]);
    assert_eq!(account.workings[1].formula.field(), "execution[1].magnitude");
    assert_eq!(account.wanted, Some(1025.0));
    let (name, bound) = account.explanation.as_ref().unwrap().bound_between(1025.0, 1000.0).unwrap();
    assert_eq!(format!("{name} {bound}"), "max self.MaxHealth = 1000");
}

#[test]
fn a_dump_tells_of_attributes_tags_and_effects() {
    let buff = r#"(duration: Seconds(4), grants: ["Red"], stacking: (by: Target),
        modifiers: [(attribute: "Health", op: Add, magnitude: "source.Strength")])"#;
    let mut arena = Arena::new(&[("Buff", buff)]);
    arena.apply("Buff");
    arena.apply("Buff");
    let dump = arena.world.dump(arena.dummy).unwrap();
    let health = "Health 1000\n  base 1000\n  Default: 1000 -> 1020\n    +20 Buff ×2 from actor 1: source.Strength = 10\n  \
                  cut by max self.MaxHealth = 1000\n";
    for part in [
        health,
        "Power 20\n  base 2 * self.Strength = 2 * 10 = 20",
        "tag Red",
        "effect Buff ×2 from actor 1, 4 s left",
    ] {
        assert!(dump.contains(part), "{dump}");
    }
}
