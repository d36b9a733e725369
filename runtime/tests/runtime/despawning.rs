//! A despawned actor is kept while something can read it, and no longer.

use gasworks_runtime::*;

use crate::arena::*;

const ROT: File<'_> = (
    "Rot",
    r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Add, magnitude: "source.Strength")])"#,
);

fn wait(arena: &mut Arena, time: f64) {
    arena.drive().advance(seconds(time)).unwrap();
}

#[test]
fn a_crowd_that_has_despawned_leaves_the_save_and_its_places_are_used_again() {
    let mut arena = Arena::new(&[]);
    let empty = arena.world.save().len();
    let crowd: Vec<ActorId> = (0..5000).map(|_| arena.spawn()).collect();
    let survivor = arena.spawn();
    crowd.iter().for_each(|actor| arena.drive().despawn(*actor).unwrap());
    wait(&mut arena, 70.0);
    let save = arena.world.save();
    // The survivor's place is past theirs, so they are listed as vacant.
    assert!(save.len() < 2 * empty + 3 * crowd.len(), "{}", save.len());
    let (mut restored, _) = World::restore(arena.world.library(), &save, &mut NoHost).unwrap();
    assert_eq!(restored.current(survivor, "Health"), Ok(1000.0));
    assert_eq!(restored.drive(&mut NoHost).spawn("Fighter"), arena.clone().drive().spawn("Fighter"));

    arena.drive().despawn(survivor).unwrap();
    wait(&mut arena, 70.0);
    // Only the clock and the counters have grown.
    assert!(arena.world.save().len() < empty + 16);
}

#[test]
fn a_source_is_kept_for_as_long_as_its_effect() {
    let mut arena = Arena::new(&[ROT]);
    let (hero, spec) = (arena.hero, arena.spec("Rot"));
    arena.apply("Rot");
    arena.drive().despawn(hero).unwrap();
    wait(&mut arena, 3600.0);
    arena.apply_spec(spec.clone());
    assert_eq!(arena.world.current(arena.dummy, "Stat"), Ok(120.0));
    let dummy = arena.dummy;
    arena.drive().remove_matching(dummy, &EffectFilter::default()).unwrap();
    wait(&mut arena, 10.0);
    assert_eq!(arena.try_spec(spec), Err(Error::NoSuchActor));
}

#[test]
fn an_item_and_a_target_are_kept_while_an_ability_can_read_them() {
    let slow = r#"(graph: (nodes: {
        "wait": WaitDelay(seconds: 500), "count": ApplyEffect(effect: "Count", to: Owner, level: "item.Strength + target.Stat"),
    }, wires: [("activated", "wait"), ("wait", "count")]))"#;
    let count = r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: "level")])"#;
    let mut arena = Arena::new(&[("Slow.ability", slow), ("Count", count)]);
    let (hero, dummy, wand) = (arena.hero, arena.dummy, arena.spawn());
    arena.drive().grant(hero, "Slow", Grant::default().with_item(wand)).unwrap();
    arena.drive().activate(hero, "Slow", &Payload::at(dummy)).unwrap();
    [dummy, wand].into_iter().for_each(|actor| arena.drive().despawn(actor).unwrap());
    for _ in 0..5 {
        wait(&mut arena, 100.0);
        arena.spawn();
    }
    assert_eq!(arena.world.current(hero, "Tally"), Ok(110.0));
}

#[test]
fn an_item_is_kept_while_its_charges_come_back() {
    let zap = r#"(cooldown: (seconds: "10 * item.Strength", charges: 3),
        graph: (nodes: {"commit": Commit}, wires: [("activated", "commit")]))"#;
    let mut arena = Arena::new(&[("Zap.ability", zap), ROT]);
    let (hero, wand) = (arena.hero, arena.spawn());
    arena.drive().grant(hero, "Zap", Grant::default().with_item(wand)).unwrap();
    (0..2).for_each(|_| _ = arena.drive().activate(hero, "Zap", &Payload::default()).unwrap());
    arena.drive().unequip(hero, wand).unwrap();
    let spec = arena.world.spec("Rot", wand).unwrap();
    arena.drive().despawn(wand).unwrap();
    wait(&mut arena, 90.0);
    assert!(arena.clone().try_spec(spec.clone()).is_ok());
    wait(&mut arena, 120.0);
    assert_eq!(arena.try_spec(spec), Err(Error::NoSuchActor));
}

#[test]
fn the_size_of_frames_never_shows_in_when_actors_are_freed() {
    let play = |frames: u32| {
        let mut arena = Arena::new(&[]);
        for _ in 0..8 {
            let [first, _] = [arena.spawn(), arena.spawn()];
            arena.drive().despawn(first).unwrap();
            (0..frames).for_each(|_| wait(&mut arena, 33.0 / f64::from(frames)));
        }
        arena.world.save()
    };
    assert_eq!(play(1), play(66));
}
