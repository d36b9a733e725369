//! Rolling one actor back.

use gasworks_runtime::*;

use crate::arena::*;

const FILES: &[File<'_>] = &[
    (
        "Poison",
        r#"(duration: Seconds(6), period: (every: 1), ongoing: (none: ["Red"]),
            modifiers: [(attribute: "Damage", op: Add, magnitude: "1 + random()")],
            execution: [Modify(on: Source, attribute: "Tally", op: Add, magnitude: 1)])"#,
    ),
    (
        "Link",
        r#"(duration: Infinite, modifiers: [(attribute: "Stat", op: Override, magnitude: "source.Health")])"#,
    ),
];

fn poison(game: &mut Driver<'_>, actor: ActorId) -> Option<EffectHandle> {
    game.apply(&game.spec("Poison", actor).unwrap(), actor).unwrap()
}

/// Both have poisoned themselves at 0 s, and it is 1.5 s.
fn poisoned() -> Arena {
    let mut arena = Arena::new(FILES);
    for actor in [arena.hero, arena.dummy] {
        poison(&mut arena.drive(), actor);
    }
    arena.until(1.5);
    arena
}

fn health_and_tally(arena: &Arena) -> [[f64; 2]; 2] {
    [arena.hero, arena.dummy].map(|actor| ["Health", "Tally"].map(|name| arena.get_on(actor, name)))
}

#[test]
fn replaying_the_same_calls_gives_the_same_values_and_handles() {
    let mut arena = poisoned();
    let dummy = arena.dummy;
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    let calls = |game: &mut Driver<'_>| {
        game.advance(seconds(1.0)).unwrap();
        poison(game, dummy)
    };
    let handle = calls(&mut arena.drive());
    arena.until(4.0);
    let mut untouched = arena.clone();
    assert_eq!(arena.drive().replay(&checkpoint, calls), Ok(handle));
    for time in [4.0, 20.0] {
        arena.until(time);
        untouched.until(time);
        assert_eq!(health_and_tally(&arena), health_and_tally(&untouched));
    }
}

#[test]
fn replaying_other_calls_gives_what_they_would_have_and_touches_no_one_else() {
    let mut arena = poisoned();
    let (mut truth, dummy) = (arena.clone(), arena.dummy);
    truth.tag("Red");
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    arena.until(4.0);
    arena.events();
    arena.drive().replay(&checkpoint, |game| game.add_tag(dummy, "Red").unwrap()).unwrap();
    assert_eq!(arena.world.now(), seconds(4.0));
    assert!(arena.events().iter().all(|event| event.actor == dummy));
    arena.until(20.0);
    truth.until(20.0);
    assert_eq!(health_and_tally(&arena), health_and_tally(&truth));
    assert_eq!([arena.get("Tally"), arena.get_on(arena.hero, "Tally")], [2.0, 7.0]);
}

#[test]
fn what_a_replayed_actor_did_to_others_is_not_done_again() {
    let mut arena = Arena::new(FILES);
    arena.apply("Poison");
    let checkpoint = arena.world.checkpoint(arena.dummy).unwrap();
    arena.until(3.0);
    arena.drive().replay(&checkpoint, |_| {}).unwrap();
    assert_eq!(arena.get_on(arena.hero, "Tally"), 4.0);
}

#[test]
fn live_reads_between_the_actor_and_others_catch_up_afterwards() {
    let mut arena = Arena::new(FILES);
    let (hero, dummy) = (arena.hero, arena.dummy);
    arena.apply_between("Link", dummy, hero);
    arena.apply("Link");
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    arena.set_on(hero, "Health", 7.0);
    arena.drive().replay(&checkpoint, |game| game.set_base(dummy, "Health", 5.0).unwrap()).unwrap();
    assert_eq!([arena.get_on(hero, "Stat"), arena.get("Stat")], [5.0, 7.0]);
}

#[test]
fn a_replay_can_change_only_its_own_actor() {
    let mut arena = poisoned();
    let (hero, checkpoint) = (arena.hero, arena.world.checkpoint(arena.dummy).unwrap());
    let errors = arena.drive().replay(&checkpoint, |game| {
        let library = game.library().clone();
        [
            game.add_tag(hero, "Red").err(),
            game.spawn("Fighter").err(),
            game.despawn(hero).err(),
            game.swap_library(&library).err(),
            game.replay(&checkpoint, |_| {}).err(),
        ]
    });
    assert_eq!(errors, Ok([const { Some(Error::NotNow) }; 5]));
}

#[test]
fn a_checkpoint_that_does_not_fit_the_world_is_an_error() {
    let mut arena = poisoned();
    let checkpoint = arena.world.checkpoint(arena.dummy).unwrap();
    assert_eq!(Arena::new(&[]).drive().replay(&checkpoint, |_| {}), Err(Error::OtherLibrary));
    assert_eq!(Arena::new(FILES).drive().replay(&checkpoint, |_| {}), Err(Error::NotNow));
    let dummy = arena.dummy;
    arena.drive().despawn(dummy).unwrap();
    assert_eq!(arena.drive().replay(&checkpoint, |_| {}), Err(Error::NoSuchActor));
}

#[test]
fn a_checkpoint_may_name_a_source_that_its_new_world_has_yet_to_spawn() {
    let mut ahead = Arena::new(FILES);
    let mut behind = ahead.clone();
    let stranger = ahead.spawn();
    ahead.apply_between("Link", stranger, ahead.dummy);
    behind.drive().replay(&ahead.world.checkpoint(ahead.dummy).unwrap(), |_| {}).unwrap();
    behind.spawn();
    behind.remove("Link");
    assert_eq!(behind.get("Stat"), 100.0);
}
