//! The fast kernels give the same bits, events and hooks as the general path.

use gasworks_runtime::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::arena::*;
use crate::generated::{plain_story, seeded, story};
use crate::generated_graphs::{cast, moves, random_library};

/// Notes each hook with all that it can see of the actor.
#[derive(Default)]
struct Witness(Vec<String>);

impl Witness {
    fn note(&mut self, hook: &str, world: &View, change: &Change) {
        let values = world.attributes(change.actor).unwrap();
        let values: Vec<_> =
            values.map(|id| (world.base(change.actor, id), world.current(change.actor, id))).collect();
        self.0.push(format!("{hook} {change:?} {values:?}"));
    }
}

impl Host for Witness {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }
}

impl ChangeHooks for Witness {
    fn before_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note("before base", world, change);
    }

    fn before_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note("before", world, change);
    }

    fn after_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note("after", world, change);
    }

    fn after_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note("after base", world, change);
    }
}

fn compare<C: std::fmt::Debug>(
    mut fast: World,
    calls: &[C],
    make: impl Fn(&C, &mut Driver<'_>) -> String,
) -> Result<(), TestCaseError> {
    let (mut general, mut unhooked) = (fast.clone(), fast.clone());
    general.use_general_path();
    for call in calls {
        let [fast, general] = [&mut fast, &mut general].map(|world| {
            let mut witness = Witness::default();
            let result = make(call, &mut world.drive(&mut witness));
            (result, witness.0, world.drain_events().collect::<Vec<_>>(), world.save())
        });
        prop_assert_eq!((&fast.0, &fast.1, &fast.2), (&general.0, &general.1, &general.2), "in {:?}", call);
        let result = make(call, &mut unhooked.drive(&mut NoHost));
        prop_assert_eq!(
            (&result, &unhooked.drain_events().collect::<Vec<_>>()),
            (&general.0, &general.2),
            "in {:?}",
            call
        );
        prop_assert!(fast.3 == general.3 && fast.3 == unhooked.save(), "the saves differ after {call:?}");
    }
    Ok(())
}

fn formula() -> impl Strategy<Value = String> {
    let leaves = [
        "0",
        "2",
        "0.1",
        "level",
        "stacks",
        "source.Strength",
        "target.Health",
        "base(target.Stat)",
        "has(target, 'Red')",
        "count(source, 'Red')",
        "context.critical",
        "random()",
        "caller('Data', 7)",
        "caller('Bonus')",
        "snapshot(source.Power)",
    ];
    select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(5, 40, 3, |inner| {
        let forms = [
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / B)",
            "(A % B)",
            "(A < B)",
            "(A and B)",
            "(A or B)",
            "(not A)",
            "(-A)",
            "min(A, B)",
            "max(A, B)",
            "max(A, B, C)",
            "clamp(A, B, C)",
            "lerp(A, B, C)",
            "if(A, B, C)",
            "floor(A)",
        ];
        (select(forms.to_vec()), [inner.clone(), inner.clone(), inner]).prop_map(|(form, [a, b, c])| {
            form.replace('A', "@A").replace('B', "@B").replace('C', &c).replace("@A", &a).replace("@B", &b)
        })
    })
}

/// Steps that change `NEXT`, and steps of each kind at which the step kernel has to stop.
fn steps(length: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    let onward = vec![
        r#"Modify(attribute: "NEXT", op: Add, magnitude: "kept + 1")"#,
        r#"Modify(attribute: "NEXT", op: Add, magnitude: "1 + context.critical")"#,
        r#"Modify(attribute: "NEXT", op: Override, magnitude: "-0 * kept")"#,
        r#"If(condition: "target.Tally % 3 < 2", then: [Modify(attribute: "NEXT", op: Add, magnitude: 2)])"#,
    ];
    let others = vec![
        r#"Modify(attribute: "Tally", op: Add, magnitude: "kept + target.Link0 + target.Link2")"#,
        r#"Modify(attribute: "Tally", op: Add, magnitude: "random() * stacks")"#,
        r#"Modify(attribute: "Tally", op: Add, magnitude: "1 / (random() < 0.5)")"#,
        r#"Modify(attribute: "Tally", op: Add, magnitude: "source.Secret")"#,
        r#"Modify(attribute: "Tally", op: Multiply, magnitude: 1e300)"#,
        r#"Modify(attribute: "Health", op: Add, magnitude: "-source.Tally")"#,
        r#"Modify(attribute: "MaxHealth", op: Add, magnitude: -1)"#,
        r#"Modify(attribute: "Link0", op: Add, magnitude: 1)"#,
        r#"Modify(on: Source, attribute: "Link3", op: Add, magnitude: 1)"#,
        r#"SetContext(field: "critical", value: "context.critical + 1")"#,
        r#"Send(event: "Note", magnitude: "kept + context.critical")"#,
        r#"Apply(effect: "Hit")"#,
        r#"Apply(effect: "Guard")"#,
        r#"Nearby(radius: 1, steps: [Modify(attribute: "NEXT", op: Add, magnitude: "kept")])"#,
    ];
    proptest::collection::vec(prop_oneof![select(onward), select(others)], length)
        .prop_map(|steps| steps.join(", "))
}

/// Attributes whose steps change one another more deeply than the step kernel follows, a `Hit` that sets them off,
/// and a `Guard` that answers one of them. Many of these run until the call's work is used up.
pub fn nested_steps() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    let links = proptest::collection::vec((any::<bool>(), steps(1..4)), 6);
    let timing = select(vec![
        "",
        r#"cues: ["Cue.Glow"]"#,
        "duration: Seconds(1), period: (every: 0.75, partial: true), stacking: (limit: 3)",
    ]);
    let trigger = select(vec!["Incoming", "Outgoing", "Taken", "Dealt"]);
    (links, steps(0..4), timing, trigger, 0..6, steps(1..3)).prop_map(
        |(links, execution, timing, trigger, heard, answer)| {
            let mut attributes = String::from(
                r#"(name: "MaxHealth", base: 1000), (name: "Health", base: 1000, min: 0, max: "self.MaxHealth"),
                (name: "Tally"), (name: "Secret", base: 7, owner_only: true), (name: "Link6"),"#,
            );
            for (place, (meta, steps)) in links.iter().enumerate() {
                let steps = steps.replace("NEXT", &format!("Link{}", place + 1));
                attributes += &format!(
                    r#"(name: "Link{place}", meta: {meta}, on_execute: [Let(name: "kept", value: "amount / 2"), {steps}]),"#
                );
            }
            let hit = format!(
                r#"(vars: {{"hits": "hits + 1"}}, modifiers: [
                    (attribute: "Link0", op: Add, magnitude: "hits"), (attribute: "Link4", op: Add, magnitude: 1),
                ], execution: [Set(name: "hits", value: "hits + 1"), Let(name: "kept", value: "hits"), {}], {timing})"#,
                execution.replace("NEXT", "Link1")
            );
            let guard = format!(
                r#"(duration: Seconds(1.5), stacking: (limit: 1), reactions: [
                    (on: {trigger}("Link{heard}"), steps: [Let(name: "kept", value: "amount"), {}]),
                ])"#,
                answer.replace("NEXT", "Link2")
            );
            vec![("Vitals.attributes", format!("(attributes: [{attributes}])")), ("Hit", hit), ("Guard", guard)]
        },
    )
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_general_path_takes_over_from_anywhere_in_nested_steps(files in nested_steps(), limit in 1_000..1_100u32) {
        let files: Vec<File<'_>> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let Arena { mut world, hero, dummy, .. } = Arena::new(&files);
        world.drive(&mut NoHost).set_work_limit(limit);
        let hit = world.spec("Hit", hero).unwrap();
        compare(world, &[0, 1, 2, 3], |turn, game| match turn {
            0 => format!("{:?}", game.apply(&hit, dummy)),
            1 => format!("{:?}", (game.apply(&hit.clone().with_stacks(2), hero), game.advance(seconds(1.0)))),
            2 => format!("{:?}", (game.apply(&game.spec("Guard", hero).unwrap(), dummy), game.apply(&hit, dummy))),
            _ => format!("{:?}", (game.despawn(hero), game.apply(&hit, dummy))),
        })?;
    }

    #[test]
    fn plain_effects_play_the_same_either_way(story in plain_story()) {
        compare(story.world(), &story.calls, |call, game| call.make(game))?;
    }

    #[test]
    fn any_effects_play_the_same_either_way(story in story()) {
        compare(story.world(), &story.calls, |call, game| call.make(game))?;
    }

    #[test]
    fn any_graphs_play_the_same_either_way(seed: u64, moves in moves()) {
        compare(cast(&random_library(seed), seed), &moves, |call, game| call.make(game))?;
    }

    #[test]
    fn steps_that_only_move_numbers_play_the_same_either_way(
        [hit, kept, condition] in [formula(), formula(), formula()],
        last in select(vec!["", r#"Send(event: "Note")"#, r#"Modify(attribute: "Strength", op: Add, magnitude: 1)"#,
            r#"Modify(attribute: "Damage", op: Add, magnitude: "amount / 2")"#]),
        more in select(vec!["", r#"cues: ["Cue.Glow"]"#, "duration: Seconds(2), period: (every: 0.75, partial: true)"]),
    ) {
        let steps = format!(
            r#"Let(name: "kept", value: "{kept}"), Modify(attribute: "Health", op: Add, magnitude: "kept - amount"),
            If(condition: "{condition}", then: [Modify(attribute: "Mana", op: Multiply, magnitude: 0.5)], otherwise: [{last}])"#
        );
        let vitals = VITALS.replace(r#"Modify(attribute: "Health", op: Add, magnitude: "-amount")"#, &steps.replace("snapshot", ""));
        let hit = format!(
            r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: "{hit}")],
                execution: [Modify(attribute: "Tally", op: Add, magnitude: "target.Health")], {more})"#
        );
        let Arena { world, hero, dummy, .. } = Arena::new(&[("Vitals.attributes", &vitals), ("Hit", &hit)]);
        compare(world, &[(dummy, 1), (hero, 2), (dummy, 3)], |(target, stacks), game| {
            let spec = game.spec("Hit", hero).unwrap().with_stacks(*stacks);
            format!("{:?}", (game.apply(&spec, *target), game.advance(seconds(1.0)), game.add_tag(dummy, "Red")))
        })?;
    }

    #[test]
    fn any_formula_gives_the_same_either_way(formulas in proptest::collection::vec(formula(), 8)) {
        let formulas: Vec<&str> = formulas.iter().map(String::as_str).collect();
        let Arena { world, hero, dummy, .. } = Arena::new(&[("Report", &reporting(&formulas))]);
        compare(world, &[1.0, 3.0], |level, game| {
            let spec = game.spec("Report", hero).unwrap().with_level(*level);
            format!("{:?}", (game.apply(&spec, dummy), game.add_tag(dummy, "Red")))
        })?;
    }
}

#[test]
fn an_attribute_past_the_sixty_fourth_takes_modifiers_like_any_other() {
    let attributes: String = (0..70).map(|index| format!(r#"(name: "A{index}", base: {index}),"#)).collect();
    let mut arena = Arena::new(&[
        ("Wide.attributes", &format!("(attributes: [{attributes}])")),
        ("Fighter.actor", r#"(sets: ["Vitals", "Wide"])"#),
        ("Boost", &lasting("A69", "Add", "10")),
    ]);
    arena.apply_all(&["Boost"; 2]);
    arena.set("A69", 100.0);
    assert_eq!([arena.get("A69"), arena.get("A68")], [120.0, 68.0]);
    arena.remove("Boost");
    assert_eq!(arena.get("A69"), 100.0);
}

#[test]
fn a_kernel_that_hands_over_has_rolled_no_dice() {
    let effects = [
        // The period is too short in half of the applications.
        r#"(duration: Seconds("1 + random()"), period: (every: "random() - 0.5"))"#,
        r#"(duration: Infinite, period: (every: "random() - 0.5"))"#,
        // Only the evaluator can work this period out.
        r#"(duration: Seconds("1 + random()"), period: (every: "snapshot(source.Strength) + max(1, 2, 3, level)"))"#,
        // Stacks take half of these past the largest number.
        r#"(modifiers: [(attribute: "Tally", op: Compound, magnitude: "if(random() < 0.5, 1, 1e200)")])"#,
    ];
    for effect in effects {
        let Arena { world, hero, dummy, .. } = Arena::new(&[("Rolled", effect)]);
        let outcome = compare(world, &[2; 8], |stacks, game| {
            let spec = game.spec("Rolled", hero).unwrap().with_stacks(*stacks);
            format!("{:?}", game.apply(&spec, dummy))
        });
        assert!(outcome.is_ok(), "{effect}: {outcome:?}");
    }
}

#[test]
fn the_work_runs_out_at_the_same_step_either_way() {
    let count = r#"Modify(attribute: "Tally", op: Add, magnitude: "amount"),"#;
    let vitals = format!(
        r#"(attributes: [(name: "Tally"), (name: "Inner", meta: true, on_execute: [{count} {count}]),
            (name: "Outer", meta: true, on_execute: [Modify(attribute: "Inner", op: Add, magnitude: 1), {count}])])"#
    );
    let hit =
        format!("(execution: [{}])", r#"Modify(attribute: "Outer", op: Add, magnitude: 1),"#.repeat(110));
    let arena = Arena::new(&[("Vitals.attributes", &vitals), ("Hit", &hit)]);
    // A round takes 10 units, so these end at each of its steps.
    for limit in 1_000..1_012 {
        let mut arena = arena.clone();
        arena.drive().set_work_limit(limit);
        let hit = arena.spec("Hit");
        let outcome = compare(arena.world.clone(), &[arena.dummy], |target, game| {
            format!("{:?}", game.apply(&hit, *target))
        });
        assert!(outcome.is_ok(), "{limit}: {outcome:?}");
        arena.apply("Hit");
        assert!(matches!(arena.warnings()[..], [Warning::ChainStopped { too_deep: false, .. }]));
    }
}
