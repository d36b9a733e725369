//! The language of steps, and contexts.

use gasworks_runtime::*;

use crate::arena::*;

fn running(steps: &str, files: &[File<'_>]) -> Arena {
    Arena::new(&[files, &[("Run", &format!("(execution: [{steps}])"))]].concat())
}

#[test]
fn each_step_sees_the_last_ones_result() {
    let mut arena = running(
        r#"Let(name: "x", value: 3),
        Modify(attribute: "Strength", op: Multiply, magnitude: "x"),
        Set(name: "x", value: "x + target.Power"),
        If(condition: "x == 63", then: [
            If(condition: 0, then: [Send(event: "Note", magnitude: 1)], otherwise: [Send(event: "Note", magnitude: 2)]),
        ], otherwise: [Send(event: "Note", magnitude: 3)]),
        Send(event: "Note", magnitude: "x")"#,
        &[],
    );
    arena.apply("Run");
    assert_eq!(arena.notes(), [2.0, 63.0]);
}

#[test]
fn a_let_name_belongs_to_its_own_run() {
    let mut arena = running(
        r#"Let(name: "x", value: "level"),
        If(condition: "x < 3", then: [Apply(effect: "Run", level: "x + 1")]),
        Send(event: "Note", magnitude: "custom('Double', x) + x")"#,
        &[],
    );
    arena.apply("Run");
    assert_eq!(arena.notes(), [9.0, 6.0, 3.0]);
}

#[test]
fn steps_are_not_scaled_by_stacks() {
    let mut arena = running(r#"Modify(attribute: "Tally", op: Add, magnitude: 1)"#, &[]);
    arena.apply_stacks("Run", 5);
    assert_eq!(arena.get("Tally"), 1.0);
}

#[test]
fn a_step_acts_on_the_target_and_comes_from_the_source_unless_it_says_otherwise() {
    let mut arena = running(
        r#"Send(event: "Note"), Send(event: "Note", on: Source), Send(event: "Note", on: Source, from: Target)"#,
        &[],
    );
    arena.apply("Run");
    let sent = arena.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Sent { source, .. } => Some((source, event.actor)),
        _ => None,
    });
    let (hero, dummy) = (arena.hero, arena.dummy);
    assert_eq!(sent.collect::<Vec<_>>(), [(hero, dummy), (hero, hero), (dummy, hero)]);
}

#[test]
fn apply_passes_on_level_and_callers_with_one_stack_and_fresh_snapshots() {
    let report =
        reporting(&["level", "stacks", "caller('Data')", "context.critical", "snapshot(source.Strength)"]);
    let mut arena = running(
        r#"Modify(on: Source, attribute: "Strength", op: Add, magnitude: 1),
        Apply(effect: "Report"),
        Apply(effect: "Report", on: Source, from: Target, level: 8, stacks: "stacks", caller: {"Data": 9},
            context: {"critical": "context.critical"})"#,
        &[("Report", &report)],
    );
    let context = Context::default().with_field(arena.id("critical"), 5.0);
    let spec = arena.spec("Run").with_level(2.0).with_stacks(3).with_caller(arena.id("Data"), 4.0);
    arena.apply_spec(spec.with_context(context));
    assert_eq!(arena.notes(), [[2.0, 1.0, 4.0, 0.0, 11.0], [8.0, 3.0, 9.0, 5.0, 10.0]].concat());
}

#[test]
fn a_refused_apply_does_not_stop_the_steps() {
    let mut arena = running(r#"Apply(effect: "Never"), Send(event: "Note")"#, &[("Never", "(chance: 0)")]);
    arena.apply("Run");
    assert_eq!(arena.notes(), [0.0]);
}

#[test]
fn each_application_has_its_own_copy_of_the_context() {
    let mut arena = running(
        r#"SetContext(field: "critical", value: "context.critical + 1"),
        Apply(effect: "Child"),
        Send(event: "Note", magnitude: "context.critical")"#,
        &[("Child", r#"(execution: [SetContext(field: "critical", value: 50)])"#)],
    );
    let spec = arena.spec("Run");
    arena.apply_spec(spec.clone());
    arena.apply_spec(spec);
    assert_eq!(arena.notes(), [1.0, 1.0]);
}

#[test]
fn the_context_reaches_events_and_cues() {
    let mut arena = running(
        r#"SetContext(field: "blocked", value: 1), Modify(attribute: "Tally", op: Add, magnitude: 1),
        Send(event: "Note"), Cue(cue: "Cue.Glow")"#,
        &[],
    );
    let (hero, dummy, hit) = (arena.hero, arena.dummy, Hit::new([1.0; 3], [2.0; 3], 7));
    let given = Context::default().with_instigator(hero).with_causer(dummy).with_source_object(9);
    let given = given.with_actor(dummy).with_actor(hero).with_hit(hit).with_origin([3.0; 3]);
    arena.apply_spec(arena.spec("Run").with_context(given.clone()));
    let seen = arena.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Executed { context, .. }
        | EventKind::Sent { context, .. }
        | EventKind::Cue { context, .. } => Some(context),
        _ => None,
    });
    assert_eq!(seen.collect::<Vec<_>>(), vec![given.clone().with_field(arena.id("blocked"), 1.0); 3]);
    assert_eq!(
        (given.instigator(), given.causer(), given.source_object()),
        (Some(hero), Some(dummy), Some(9))
    );
    assert_eq!((given.hit(), given.origin()), (Some(hit), Some([3.0; 3])));
    assert!(given.actors().eq([dummy, hero]));
}

#[test]
fn contexts_that_say_the_same_are_equal() {
    let (arena, empty) = (Arena::new(&[]), Context::default);
    assert_eq!(empty().with_field(arena.id("blocked"), 0.0), empty());
    assert_eq!(
        empty().with_source_object(1).with_causer(arena.hero).with_source_object(2),
        empty().with_causer(arena.hero).with_source_object(2)
    );
}

#[test]
fn remove_takes_the_newest_first_by_name_tags_source_and_count() {
    let buff = r#"(duration: Infinite, tags: ["Buff.Haste"], on_removed: [Send(event: "Note", magnitude: "level")])"#;
    for (fields, removed, stacks_left) in [
        (r#"effect: "Buff""#, &[3.0, 2.0, 1.0][..], 0),
        (r#"tags: ["Red", "Buff"], most: 2"#, &[3.0, 2.0], 2),
        (r#"tags: ["Red"]"#, &[], 4),
        (r#"effect: "Buff", from: Source"#, &[3.0, 1.0], 1),
        (r#"effect: "Buff", from: Target"#, &[2.0], 3),
        (r#"effect: "Buff", stacks: 1"#, &[3.0, 2.0], 1),
        (r#"effect: "Buff", on: Source"#, &[], 4),
    ] {
        let mut arena = running(&format!("Remove({fields})"), &[("Buff", buff)]);
        arena.apply_stacks("Buff", 2);
        arena.apply_spec(arena.world.spec("Buff", arena.dummy).unwrap().with_level(2.0));
        arena.apply_level("Buff", 3.0);
        arena.apply("Run");
        assert_eq!((&arena.notes()[..], arena.stacks("Buff")), (removed, stacks_left), "{fields}");
    }
}

#[test]
fn remove_goes_one_effect_at_a_time() {
    let buff =
        r#"(duration: Infinite, on_removed: [Send(event: "Note", magnitude: "stacks(target, 'Buff')")])"#;
    let mut arena = running(r#"Remove(effect: "Buff")"#, &[("Buff", buff)]);
    arena.apply_all(&["Buff", "Buff", "Buff", "Run"]);
    assert_eq!(arena.notes(), [2.0, 1.0, 0.0]);
}

#[test]
fn on_execute_knows_the_owner_the_source_and_the_change_after_bounds() {
    let mut arena = running(
        r#"Modify(on: Source, from: Target, attribute: "Rage", op: Add, magnitude: 70)"#,
        &[
            ("Fighter.actor", r#"(sets: ["Vitals", "Moods"])"#),
            (
                "Moods.attributes",
                r#"(attributes: [(name: "Rage", base: 60, max: 100, on_execute: [
                    Send(event: "Note", magnitude: "amount"),
                    Send(event: "Note", magnitude: "target.Rage"), Send(event: "Note", magnitude: "source.Rage"),
                ])])"#,
            ),
        ],
    );
    arena.set("Rage", 5.0);
    arena.apply("Run");
    assert_eq!(arena.notes(), [40.0, 100.0, 5.0]);
}

#[test]
fn a_step_on_a_despawned_source_is_skipped() {
    let mut arena = running(
        r#"Modify(on: Source, attribute: "Tally", op: Add, magnitude: 1), Apply(effect: "Run", on: Source),
        Send(event: "Note", magnitude: "source.Tally")"#,
        &[],
    );
    let (spec, hero) = (arena.spec("Run"), arena.hero);
    arena.drive().despawn(hero).unwrap();
    arena.apply_spec(spec);
    assert_eq!(arena.notes(), [0.0]);
}
