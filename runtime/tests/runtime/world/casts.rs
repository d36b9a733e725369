//! Links, and what a cast remembers.

use super::*;

fn linked(arena: &Arena<Ground>) -> Vec<(ActorId, f64)> {
    arena.world.link(arena.dummy, "Red").unwrap().collect()
}

#[test]
fn a_link_keeps_its_order_and_its_numbers_are_live() {
    let mut arena = ground(&[
        ("Back", &doing(r#"Link(name: "Red", to: Source, add: 2)"#)),
        ("Front", &doing(r#"Link(name: "Red", to: Source, add: 5, place: Front)"#)),
        ("Clear", &doing(r#"Unlink(name: "Red")"#)),
        ("Count", &lasting("Stat", "Add", "100 * links(target, 'Red') + link(target, 'Red', source)")),
    ]);
    let (hero, dummy, third) = (arena.hero, arena.dummy, arena.spawn());
    arena.apply_all(&["Count", "Back"]);
    arena.apply_between("Front", third, dummy);
    arena.apply("Front");
    assert_eq!((linked(&arena), arena.get("Stat")), (vec![(third, 5.0), (hero, 7.0)], 307.0));
    arena.despawn(third);
    assert_eq!((linked(&arena), arena.get("Stat")), (vec![(hero, 7.0)], 207.0));
    arena.apply("Clear");
    assert_eq!((linked(&arena), arena.get("Stat")), (vec![], 100.0));
}

#[test]
fn a_random_place_shuffles_evenly() {
    let library =
        library(&[("Shuffle", &doing(r#"Each(of: Everyone, steps: [Link(name: "Red", place: Random)])"#))]);
    let mut orders = BTreeMap::<Vec<ActorId>, u32>::new();
    for seed in 0..600 {
        let mut arena = Arena::of(&library, seed).hosted_by(Ground::default());
        arena.spawn();
        arena.apply("Shuffle");
        *orders.entry(linked(&arena).into_iter().map(|(actor, _)| actor).collect()).or_default() += 1;
    }
    assert!(orders.len() == 6 && orders.values().all(|times| (70..130).contains(times)), "{orders:?}");
}

#[test]
fn a_full_link_takes_no_more_and_says_so() {
    let mut arena = ground(&[("All", &doing(r#"Each(of: Everyone, steps: [Link(name: "Red")])"#))]);
    (0..4095).for_each(|_| _ = arena.spawn());
    arena.apply("All");
    assert_eq!(linked(&arena).len(), 4096);
    assert!(matches!(arena.warnings()[..], [Warning::PastLimit { limit: Limit::Linked, .. }]));
}

const ONCE: File<'_> = (
    "Once",
    r#"(requires: (when: "not reached(target, 'Once')"), execution: [Send(event: "Note", magnitude: "level")])"#,
);

#[test]
fn a_cast_remembers_for_as_long_as_something_of_it_is_left() {
    let mut arena = ground(&[
        ONCE,
        ("Zone", r#"(duration: Seconds(100), period: (every: 7), execution: [Apply(effect: "Once")])"#),
    ]);
    let blank = arena.world.save().len();
    arena.apply_level("Zone", 1.0);
    arena.apply_level("Zone", 2.0);
    arena.until(100.0);
    assert_eq!(arena.notes(), [1.0, 2.0]);
    let remembering = arena.world.save().len();
    arena.until(110.0);
    assert!((blank..remembering).contains(&arena.world.save().len()));
}

#[test]
fn an_activation_is_one_cast_for_its_effects_and_its_projectiles() {
    let nodes = [r#"ApplyEffect(effect: "Once")"#, r#"LaunchProjectile(effect: "Once", level: 2)"#];
    let mut arena = ground(&[ONCE, ("Both.ability", &ability("", &nodes))]);
    let (dummy, third) = (arena.dummy, arena.spawn());
    for (place, hit, notes) in [(0, dummy, vec![1.0]), (1, third, vec![1.0, 2.0])] {
        arena.start("Both", dummy).unwrap();
        let ball = arena.host.flights[place].0;
        arena.drive().projectile_hit(ball, hit, None).unwrap();
        assert_eq!(arena.notes(), notes);
    }
}

#[test]
fn a_lasting_effect_has_reached_only_those_that_hold_this_casts_copy() {
    let mut arena = ground(&[
        ("Mark", "(duration: Seconds(1))"),
        (
            "Watch",
            r#"(duration: Seconds(2), period: (every: 0.75, on_application: false), on_applied: [Apply(effect: "Mark")],
            execution: [Send(event: "Note", magnitude: "reached(target, 'Mark')")])"#,
        ),
    ]);
    arena.apply("Watch");
    arena.until(0.9);
    arena.apply("Mark");
    arena.until(2.0);
    assert_eq!(arena.notes(), [1.0, 0.0]);
}

#[test]
fn a_chain_through_two_thousand_reaches_each_once() {
    on_a_small_stack(|| {
        let chain = r#"Modify(attribute: "Tally", op: Add, magnitude: 1),
            Each(of: Linked("Red"), filter: (when: "not reached(other, 'Chain')"), most: 1, steps: [Apply(effect: "Chain", on: Other)])"#;
        let mut arena = ground(&[
            ("Chain", &doing(chain)),
            ("Join", &doing(r#"Link(name: "Red", to: Source), Link(name: "Red", on: Source, to: Target)"#)),
        ]);
        let mut row = vec![arena.dummy];
        for place in 0..1999 {
            row.push(arena.spawn());
            arena.apply_between("Join", row[place], row[place + 1]);
        }
        arena.apply("Chain");
        assert!(row.iter().all(|actor| arena.get_on(*actor, "Tally") == 1.0) && arena.warnings().is_empty());
    });
}
