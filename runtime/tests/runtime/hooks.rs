//! The game's own code: hooks, commands, and custom functions and steps.

use gasworks_runtime::*;

use crate::arena::*;

/// Logs each hook with its attribute, and the base and current that it sees.
#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn add(&mut self, hook: &str, world: &View, actor: ActorId, attribute: AttributeId) {
        let (base, current) =
            (world.base(actor, attribute).unwrap(), world.current(actor, attribute).unwrap());
        self.0.push(format!("{hook} {} {base} {current}", world.library().name(attribute)));
    }
}

impl Host for Log {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn custom_step(&mut self, _: &View, call: &CustomCall<'_>, _: &mut Commands) {
        self.0.push(format!("{} {:?}", call.name, call.arguments));
    }
}

impl ChangeHooks for Log {
    fn before_execute(&mut self, world: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        self.add("before_execute", world, execution.actor, execution.attribute);
        Some(execution.magnitude)
    }

    fn before_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.add("before_base_change", world, change.actor, change.attribute);
    }

    fn before_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.add("before_change", world, change.actor, change.attribute);
    }

    fn after_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.add("after_change", world, change.actor, change.attribute);
    }

    fn after_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.add("after_base_change", world, change.actor, change.attribute);
    }

    fn after_execute(&mut self, world: &View, execution: &Execution<'_>, _: &mut Commands) {
        self.add("after_execute", world, execution.actor, execution.attribute);
    }
}

fn logged() -> Arena<Log> {
    let moods = r#"(attributes: [(name: "Rage", max: 9, on_execute: [Custom(name: "steps", arguments: ["amount"])])])"#;
    let files = [
        ("Fighter.actor", r#"(sets: ["Moods"])"#),
        ("Moods.attributes", moods),
        ("Anger", &instant("Rage", "Add", "5")),
        ("Aura", &lasting("Rage", "Add", "5")),
    ];
    Arena::new(&files).hosted_by(Log::default())
}

#[test]
fn an_executed_change_calls_the_hooks_in_order() {
    let mut arena = logged();
    arena.apply("Anger");
    let expected = [
        "before_execute Rage 0 0",
        "before_base_change Rage 0 0",
        "before_change Rage 5 0",
        "after_change Rage 5 5",
        "after_base_change Rage 5 5",
        "steps [5.0]",
        "after_execute Rage 5 5",
    ];
    assert_eq!(arena.host.0, expected);
}

#[test]
fn a_change_to_current_alone_calls_only_the_middle_hooks() {
    let mut arena = logged();
    arena.apply("Aura");
    assert_eq!(arena.host.0, ["before_change Rage 0 0", "after_change Rage 0 5"]);
}

#[test]
fn setting_base_obeys_bounds_but_is_no_execution() {
    let mut arena = logged();
    arena.set("Rage", 50.0);
    let expected = [
        "before_base_change Rage 0 0",
        "before_change Rage 9 0",
        "after_change Rage 9 9",
        "after_base_change Rage 9 9",
    ];
    assert_eq!(arena.host.0, expected);
}

struct Referee(fn(f64) -> Option<f64>);

impl Host for Referee {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn adjust_duration(&mut self, _: &View, _: &Spec, _: ActorId, seconds: f64) -> f64 {
        self.0(seconds).unwrap_or(f64::NAN)
    }

    fn custom_function(&mut self, _: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.0(call.arguments[0])
    }
}

impl ChangeHooks for Referee {
    fn before_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        self.0(execution.magnitude)
    }
}

#[test]
fn before_execute_may_veto_or_alter_a_change() {
    let arena = Arena::new(&[("Add", &instant("Tally", "Add", "4"))]);
    for (referee, tally) in
        [(Referee(|_| None), 0.0), (Referee(|x| Some(x / 2.0)), 6.0), (Referee(|_| Some(f64::NAN)), 0.0)]
    {
        let mut arena = arena.clone().hosted_by(referee);
        arena.apply_stacks("Add", 3);
        assert_eq!(arena.get("Tally"), tally);
    }
}

#[test]
fn change_hooks_are_called_only_while_the_host_gives_them() {
    struct Switch(Option<Referee>);
    impl Host for Switch {
        fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
            Some(self.0.as_mut()?)
        }
    }
    let mut arena = Arena::new(&[("Add", &instant("Tally", "Add", "4"))]).hosted_by(Switch(None));
    arena.apply("Add");
    assert_eq!(arena.get("Tally"), 4.0);
    arena.host.0 = Some(Referee(|_| None));
    arena.apply("Add");
    assert_eq!(arena.get("Tally"), 4.0);
}

#[test]
fn the_host_may_alter_a_duration() {
    let arena = Arena::new(&[(
        "Stun",
        r#"(duration: Seconds(4), on_applied: [Send(event: "Note", magnitude: "duration")])"#,
    )]);
    let mut halved = arena.clone().hosted_by(Referee(|x| Some(x / 2.0)));
    let stun = halved.apply("Stun").unwrap();
    assert_eq!((halved.remaining(stun), halved.notes()), (2.0, vec![2.0]));
    assert_eq!(arena.clone().hosted_by(Referee(|_| Some(0.0))).refusal("Stun"), Some(Refusal::NoTime));
    assert_eq!(arena.hosted_by(Referee(|_| None)).refusal("Stun"), Some(Refusal::BadDuration));
}

#[test]
fn a_custom_function_is_answered_by_the_host_or_else_by_its_stand_in() {
    let arena = Arena::new(&[("Report", &reporting(&["1 + custom('Double', 2 + 3)"]))]);
    for (referee, value) in [(Referee(|x| Some(-x)), -4.0), (Referee(|_| None), 11.0)] {
        let mut arena = arena.clone().hosted_by(referee);
        arena.apply("Report");
        assert_eq!(arena.notes(), [value]);
    }
}

/// Answers each finished execution and each custom step.
struct Responder<F>(F);

impl<F: FnMut(&View, ActorId, &mut Commands)> Host for Responder<F> {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        self.0(world, call.target, commands);
    }
}

impl<F: FnMut(&View, ActorId, &mut Commands)> ChangeHooks for Responder<F> {
    fn after_execute(&mut self, world: &View, execution: &Execution<'_>, commands: &mut Commands) {
        self.0(world, execution.actor, commands);
    }
}

fn responding<F: FnMut(&View, ActorId, &mut Commands)>(
    files: &[File<'_>],
    respond: F,
) -> Arena<Responder<F>> {
    Arena::new(files).hosted_by(Responder(respond))
}

#[test]
fn commands_run_in_order_once_the_call_is_done() {
    let files = [
        ("Aura", "(duration: Infinite)"),
        ("Report", &reporting(&["target.Stat + count(target, 'Red') + stacks(target, 'Aura')"])),
        (
            "Poke",
            r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 1)], on_applied: [Apply(effect: "Report")])"#,
        ),
    ];
    let mut arena = responding(&files, |world, actor, commands| {
        let (library, aura) = (world.library(), world.effects(actor).unwrap().next().unwrap());
        commands.remove(aura.handle());
        commands.set_base(actor, library.id("Stat").unwrap(), 20.0);
        (0..3).for_each(|_| commands.add_tag(actor, library.id("Red").unwrap()));
        commands.remove_tag(actor, library.id("Red").unwrap());
        commands.apply(world.spec("Report", actor).unwrap(), actor);
        commands.despawn(actor);
        commands.apply(world.spec("Report", actor).unwrap(), actor);
    });
    arena.apply_all(&["Aura", "Poke"]);
    assert_eq!(arena.notes(), [101.0, 22.0]);
    assert!(!arena.world.contains(arena.dummy));
}

#[test]
fn the_step_after_a_custom_one_sees_what_the_host_did() {
    let files = [(
        "Run",
        r#"(execution: [Custom(name: "Paint"), Send(event: "Note", magnitude: "has(target, 'Red')")])"#,
    )];
    let mut arena = responding(&files, |world, actor, commands| {
        commands.add_tag(actor, world.library().id("Red").unwrap())
    });
    arena.apply("Run");
    assert_eq!(arena.notes(), [1.0]);
}

#[test]
fn an_actor_can_be_despawned_in_the_middle_of_its_own_tick() {
    let doom = r#"(duration: Seconds(3), period: (every: 1, on_application: false), execution: [
        Custom(name: "Die"), Modify(attribute: "Damage", op: Add, magnitude: 1), RemoveSelf(), Apply(effect: "Doom"),
    ])"#;
    let mut arena = responding(&[("Doom", doom)], |_, actor, commands| commands.despawn(actor));
    arena.apply("Doom");
    arena.until(9.0);
    assert!(arena.world.actors().eq([arena.hero]));
}

#[test]
fn hooks_that_keep_answering_themselves_come_to_an_end() {
    on_a_small_stack(|| {
        for text in [&instant("Tally", "Add", "1"), r#"(execution: [Custom(name: "Again")])"#] {
            let mut arena = responding(&[("Poke", text)], |world, actor, commands| {
                commands.apply(world.spec("Poke", actor).unwrap(), actor);
            });
            arena.apply("Poke");
            assert!(matches!(arena.warnings()[..], [Warning::ChainStopped { .. }]));
        }
    });
}

#[test]
fn a_command_with_a_source_from_another_world_is_dropped() {
    let files = [("Aura", "(duration: Infinite)"), ("Poke", &instant("Tally", "Add", "1"))];
    let mut elsewhere = Arena::new(&files);
    let stranger = elsewhere.spawn();
    let spec = elsewhere.world.spec("Aura", stranger).unwrap();
    let mut arena = responding(&files, |_, actor, commands| commands.apply(spec.clone(), actor));
    arena.apply("Poke");
    assert_eq!(arena.stacks("Aura"), 0);
}
