//! Places, ranges, motion and projectiles.

use super::*;

#[test]
fn the_projects_metric_measures_distances_and_ranges() {
    for (metric, distance) in [("Straight", 5.0), ("Tiles", 7.0), ("King", 4.0)] {
        let mut arena = ground(&[
            ("gasworks", &format!("(format: 1, distance: {metric})")),
            ("Look", &reporting(&["distance(source, target)"])),
            ("Jab.ability", &ability("range: 5,", &["End"])),
        ]);
        arena.apply("Look");
        assert_eq!(arena.notes(), [distance]);
        let outcome = arena.start("Jab", arena.dummy);
        assert_eq!(matches!(outcome, Err(Error::Denied(Denial::Range { .. }))), distance > 5.0, "{metric}");
    }
}

#[test]
fn without_a_place_a_distance_is_a_fault_and_a_range_passes() {
    let mut arena = ground(&[
        ("Look", &reporting(&["angle(source, target)"])),
        ("Jab.ability", &ability("range: 1,", &["End"])),
    ]);
    arena.host.places.insert(arena.dummy, [f64::NAN; 3]);
    arena.apply("Look");
    assert!(matches!(arena.warnings()[..], [Warning::NotFinite { .. }]));
    assert!(arena.start("Jab", arena.dummy).is_ok());
    assert!(arena.start("Jab", point(2.0, 0.0)).is_err());
}

#[test]
fn a_tuned_range_holds_for_a_confirmed_aim_which_replaces_the_first() {
    let graph = r#"(range: 4, graph: (nodes: {"ask": WaitConfirm, "go": ApplyEffect(effect: "Blink", to: Owner),
        "no": SendEvent(event: "Note", magnitude: 1)}, wires: [("activated", "ask"), ("ask.confirmed", "go"), ("ask.cancelled", "no")]))"#;
    let mut arena = ground(&[
        ("Hop.ability", graph),
        ("Blink", "(motion: (way: ToAim, distance: 100))"),
        ("Reach", "(duration: Infinite, tunes: [(what: Range, op: Add, magnitude: 2)])"),
    ]);
    let hero = arena.hero;
    for (has_talent, notes, ends_at) in [(false, vec![1.0], [0.0; 3]), (true, vec![], [6.0, 0.0, 0.0])] {
        if has_talent {
            arena.apply_between("Reach", hero, hero);
        }
        arena.start("Hop", point(0.0, 1.0)).unwrap();
        arena.drive().confirm(hero, &point(6.0, 0.0)).unwrap();
        assert_eq!((arena.notes(), arena.host.places[&hero]), (notes, ends_at));
    }
}

#[test]
fn the_newest_uninhibited_motion_moves_and_the_older_one_then_goes_on() {
    let mut arena = ground(&[
        ("Push", "(duration: Seconds(2), motion: (way: Away, distance: 10))"),
        ("Pull", r#"(duration: Seconds(1), ongoing: (none: ["Red"]), motion: (way: Towards, distance: 8))"#),
    ]);
    let moving =
        |arena: &Arena<Ground>| arena.host.motion.map(|motion| (motion.direction, motion.speed, motion.goal));
    let (push, pull) = (Some(([0.6, 0.8, 0.0], 5.0, None)), Some(([-0.6, -0.8, 0.0], 8.0, Some([0.0; 3]))));
    arena.apply_all(&["Push", "Pull"]);
    assert_eq!(moving(&arena), pull);
    arena.tag("Red");
    assert_eq!(moving(&arena), push);
    arena.untag("Red");
    assert_eq!(moving(&arena), pull);
    arena.until(1.0);
    assert_eq!((moving(&arena), arena.world.motion(arena.dummy)), (push, arena.host.motion));
    arena.despawn(arena.dummy);
    assert_eq!(moving(&arena), None);
}

#[test]
fn away_from_the_same_spot_is_backwards_and_a_block_needs_a_motion() {
    let mut arena = ground(&[(
        "Push",
        r#"(duration: Seconds(1), motion: (distance: 1, on_blocked: [Send(event: "Note", magnitude: 7)]))"#,
    )]);
    let dummy = arena.dummy;
    assert_eq!(arena.drive().block_motion(dummy), Ok(false));
    arena.apply_between("Push", dummy, dummy);
    assert_eq!(arena.host.motion.unwrap().direction, [0.0, -1.0, 0.0]);
    assert_eq!(arena.drive().block_motion(dummy), Ok(true));
    assert_eq!((arena.notes(), arena.stacks("Push"), arena.host.motion), (vec![7.0], 0, None));
}

#[test]
fn an_item_is_where_its_holder_is_and_is_not_among_everyone() {
    let mut arena = ground(&[
        ("Ring.actor", r#"(wears: ["Glint"])"#),
        ("Glint", "(duration: Infinite)"),
        (
            "Look",
            &doing(
                r#"Send(event: "Note", magnitude: "distance(source, target)"), Each(of: Everyone, most: 1, steps: [Send(event: "Note", magnitude: "count")]),
            Each(of: Everyone, steps: [Send(event: "Note", magnitude: "count")])"#,
            ),
        ),
    ]);
    let (hero, ring) = (arena.hero, arena.drive().spawn("Ring").unwrap());
    arena.drive().equip(hero, ring).unwrap();
    arena.apply_between("Look", ring, arena.dummy);
    assert_eq!(arena.notes(), [5.0, 1.0, 2.0, 2.0]);
}

fn fan(fields: &str) -> Arena<Ground> {
    let launch = format!(r#"Launch(effect: "Hit", at: Aim, speed: 2, lifetime: 3, {fields})"#);
    let mut arena = ground(&[
        ("Shoot", &doing(&format!(r#"Let(name: "least", value: 5), {launch}"#))),
        ("Hit", &reporting(&["hit_index"])),
        ("Land", &doing(r#"Spawn(template: "Fighter", at: Aim)"#)),
    ]);
    arena.host.up = fields.contains("spread: 180").then_some([0.0, 5.0, 0.0]);
    arena.apply_spec(arena.spec("Shoot").with_aim([4.0, 0.0, 0.0]));
    arena
}

#[test]
fn a_fan_is_centred_on_its_aim_and_turns_around_the_games_up() {
    let directions =
        |fields| fan(fields).host.flights.iter().map(|(_, way)| to_hundredths(*way)).collect::<Vec<_>>();
    assert_eq!(directions("count: 1, spread: 90"), [[1.0, 0.0, 0.0]]);
    assert_eq!(directions("count: 2, spread: 90"), [[0.71, -0.71, 0.0], [0.71, 0.71, 0.0]]);
    assert_eq!(
        directions("count: 4, spread: 360"),
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]
    );
    assert_eq!(directions("count: 2, spread: 180"), [[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]);
}

#[test]
fn one_launch_hits_an_actor_once_in_all_unless_it_is_a_shotgun() {
    for (fields, hits) in [("count: 2", [true, false]), ("count: 2, shotgun: true", [true, true])] {
        let mut arena = fan(fields);
        let (hero, dummy, flights) = (arena.hero, arena.dummy, arena.host.flights.clone());
        assert_eq!(arena.drive().projectile_hit(flights[0].0, hero, None), Ok(false));
        assert_eq!(
            [0, 1].map(|place| arena.drive().projectile_hit(flights[place].0, dummy, None).unwrap()),
            hits
        );
    }
}

#[test]
fn a_steps_filter_is_tested_at_the_hit_with_the_names_of_the_launch() {
    let mut arena =
        fan(r#"hits: 2, side: Enemies, filter: (when: "other.Tally >= least and other != target")"#);
    let (ball, third) = (arena.host.flights[0].0, arena.spawn());
    for (strength, tally, is_hit) in [(10.0, 5.0, false), (1.0, 4.0, false), (1.0, 5.0, true)] {
        for actor in [arena.dummy, third] {
            arena.set_on(actor, "Strength", strength);
            arena.set_on(actor, "Tally", tally);
            assert_eq!(arena.drive().projectile_hit(ball, actor, None), Ok(is_hit && actor == third));
        }
    }
}

#[test]
fn on_end_comes_after_the_hit_with_the_end_point_as_its_aim() {
    let mut arena = fan(r#"on_end: "Land""#);
    arena.until(3.0);
    assert_eq!(arena.host.spawns[0].point, Some([6.0, 0.0, 0.0]));

    let mut arena = fan(r#"on_end: "Land""#);
    let (ball, dummy) = (arena.host.flights[0].0, arena.dummy);
    arena.events();
    arena.drive().projectile_hit(ball, dummy, None).unwrap();
    let order = arena
        .events()
        .into_iter()
        .filter(|event| matches!(event.kind, EventKind::Sent { .. } | EventKind::Spawned));
    assert_eq!(order.map(|event| event.kind == EventKind::Spawned).collect::<Vec<_>>(), [false, true]);
    assert_eq!(arena.host.spawns[0].point, Some([3.0, 4.0, 0.0]));
}

#[test]
fn a_dry_run_sees_its_own_teleports_and_spawns_and_tells_the_game_nothing() {
    let mut arena = ground(&[
        ("Mine.actor", r#"(targetable: false)"#),
        (
            "Blast",
            &doing(
                r#"Nearby(radius: 1, steps: [Modify(on: Other, attribute: "Tally", op: Add, magnitude: "distance(source, other)")])"#,
            ),
        ),
        (
            "Hop",
            r#"(motion: (way: Forward, distance: 4), execution: [Spawn(template: "Mine", at: Aim, effects: ["Blast"])])"#,
        ),
    ]);
    let (hero, dummy, spec) = (arena.hero, arena.dummy, arena.spec("Hop").with_aim([3.0, 4.5, 0.0]));
    let tally = arena.world.dry_run(&mut arena.host, DryRunDice::Real, |game| {
        game.apply(&spec, hero).unwrap();
        game.current(dummy, "Tally")
    });
    assert_eq!((tally, arena.host.places[&hero], arena.host.spawns.len()), (Ok(3.0), [0.0; 3], 0));
}

#[test]
fn a_range_that_comes_to_nothing_reaches_nothing() {
    let mut arena = ground(&[("Jab.ability", &ability(r#"range: "self.Tally","#, &["End"]))]);
    assert!(matches!(arena.start("Jab", arena.dummy), Err(Error::Denied(Denial::Range { .. }))));
}
