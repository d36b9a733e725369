//! Spawns, and what goes when an actor does.

use super::*;

fn spawns_of(arena: &Arena<Ground>) -> Vec<ActorId> {
    arena.world.spawns(arena.hero).collect()
}

#[test]
fn a_spawn_has_its_makers_team_and_then_its_values_before_bounds() {
    let mut arena = ground(&[(
        "Raise",
        &doing(
            r#"Spawn(template: "Fighter", at: Target, values: {"Health": 5000, "MaxHealth": "target.Mana * 20"})"#,
        ),
    )]);
    arena.set_on(arena.hero, "Strength", 3.0);
    arena.apply("Raise");
    let [SpawnInfo { actor, maker, point, .. }] = arena.host.spawns[..] else { panic!() };
    assert_eq!(
        (maker, point, arena.world.maker(actor)),
        (arena.hero, Some([3.0, 4.0, 0.0]), Some(arena.hero))
    );
    assert_eq!([arena.get_on(actor, "Strength"), arena.get_on(actor, "Health")], [3.0, 2000.0]);
    assert!(arena.world.are_allies(actor, maker) && !arena.world.are_allies(actor, arena.dummy));
}

#[test]
fn a_spawns_dice_follow_from_its_makers_and_not_from_who_else_has_spawned() {
    let roll = |bystanders: usize| {
        let mut arena = ground(&[
            ("Raise", &doing(r#"Spawn(template: "Fighter")"#)),
            ("Roll", &reporting(&["random()"])),
        ]);
        (0..bystanders).for_each(|_| _ = arena.spawn());
        arena.apply_all(&["Raise", "Raise"]);
        spawns_of(&arena).into_iter().for_each(|actor| _ = arena.apply_between("Roll", actor, actor));
        arena.notes()
    };
    assert_eq!(roll(0), roll(3));
    assert_ne!(roll(0)[0], roll(0)[1]);
}

#[test]
fn a_count_of_spawns_is_live_and_only_some_end_with_their_maker() {
    let mut arena = ground(&[
        (
            "Raise",
            &doing(
                r#"Spawn(template: "Fighter", seconds: 1), Spawn(template: "Fighter", ends_with_maker: true), Spawn(template: "Fighter")"#,
            ),
        ),
        ("Lord", &lasting("Stat", "Add", "spawned(source, 'Fighter')")),
    ]);
    arena.apply_all(&["Lord", "Raise"]);
    let made = spawns_of(&arena);
    assert_eq!(arena.get("Stat"), 103.0);
    arena.until(1.0);
    assert_eq!(arena.get("Stat"), 102.0);
    arena.despawn(arena.hero);
    assert_eq!(
        made.iter().map(|actor| arena.world.contains(*actor)).collect::<Vec<_>>(),
        [false, false, true]
    );
    assert_eq!(arena.get("Stat"), 101.0);
}

#[test]
fn a_despawn_step_takes_hold_when_the_call_is_done() {
    let mut arena = ground(&[(
        "Pop",
        &doing(
            r#"Despawn(), Custom(name: "x"), Modify(attribute: "Tally", op: Add, magnitude: 4), Send(event: "Note", magnitude: "target.Tally")"#,
        ),
    )]);
    arena.apply("Pop");
    assert_eq!((arena.notes(), arena.world.contains(arena.dummy)), (vec![4.0], false));
}

#[test]
fn a_summon_that_summons_itself_is_a_fault_and_no_hang() {
    let breeding = [
        r#"Spawn(template: "Imp")"#,
        r#"Spawn(template: "Imp", ends_with_maker: true), Spawn(template: "Imp", ends_with_maker: true)"#,
        r#"Spawn(template: "Fighter", most: 1, effects: ["Breed"])"#,
    ];
    for steps in breeding {
        on_a_small_stack(move || {
            let mut arena = ground(&[("Imp.actor", r#"(effects: ["Breed"])"#), ("Breed", &doing(steps))]);
            arena.apply("Breed");
            assert!(
                arena
                    .warnings()
                    .iter()
                    .any(|warning| matches!(warning, Warning::PastLimit { limit: Limit::Spawns, .. })),
                "{steps}"
            );
            assert_eq!(arena.host.spawns.len(), 4096);
            arena.despawn(arena.hero);
            assert!(!steps.contains("ends_with") || arena.world.actors().count() == 1);
        });
    }
}

#[test]
fn spawns_that_double_over_time_stop_at_the_worlds_limit() {
    let mut arena = ground(&[
        ("Imp.actor", r#"(effects: ["Breed"])"#),
        (
            "Breed",
            r#"(duration: Infinite, period: (every: 1, on_application: false), execution: [Spawn(template: "Imp")])"#,
        ),
    ]);
    arena.apply_between("Breed", arena.hero, arena.hero);
    arena.world.listen(Interest::WARNINGS);
    arena.until(15.0);
    assert_eq!(arena.world.actors().count(), 2 + 16_384);
    assert!(!arena.warnings().is_empty());
}

#[test]
fn a_despawned_maker_is_kept_for_as_long_as_its_spawn_lives() {
    let mut arena = ground(&[
        ("Raise", &doing(r#"Spawn(template: "Fighter")"#)),
        ("Ask", &doing(r#"Apply(effect: "Tell", from: Maker)"#)),
        ("Tell", &reporting(&["source.Mana"])),
    ]);
    arena.apply("Raise");
    let made = spawns_of(&arena)[0];
    arena.despawn(arena.hero);
    arena.until(200.0);
    arena.apply_between("Ask", made, made);
    assert_eq!(arena.notes(), [100.0]);
}

#[test]
fn what_an_effect_has_lent_goes_back_however_it_ends() {
    let endings: [fn(&mut Arena<Ground>); 3] =
        [|arena| arena.until(5.0), |arena| arena.remove("Aura"), |arena| arena.despawn(arena.dummy)];
    for end in endings {
        let mut arena = ground(&[
            (
                "Aura",
                r#"(duration: Seconds(5), period: (every: 2), execution: [Apply(effect: "Might", on: Source, until_ended: true)])"#,
            ),
            ("Might", "(duration: Infinite, stacking: (by: Target))"),
        ]);
        let hero = arena.hero;
        arena.apply_between("Might", hero, hero);
        arena.apply("Aura");
        arena.until(2.0);
        assert_eq!(arena.world.stacks(hero, "Might"), Ok(3));
        end(&mut arena);
        assert_eq!(arena.world.stacks(hero, "Might"), Ok(1));
    }
}

#[test]
fn an_effect_that_ends_with_its_source_is_refused_once_that_is_gone() {
    let mut arena = ground(&[(
        "Favour",
        r#"(duration: Infinite, ends_with_source: true, on_removed: [Send(event: "Note")])"#,
    )]);
    let spec = arena.spec("Favour");
    arena.apply("Favour");
    arena.despawn(arena.hero);
    assert_eq!((arena.stacks("Favour"), arena.notes().len()), (0, 1));
    assert_eq!(arena.try_spec(spec), Err(Error::Refused(Refusal::SourceGone)));
}
