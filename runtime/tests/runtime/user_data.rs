//! The game's own number on an actor.

use gasworks_runtime::*;

use crate::arena::*;
use crate::decoding::tampered;

fn restored(world: &World) -> World {
    World::restore(world.library(), &world.save(), &mut NoHost).unwrap().0
}

#[test]
fn it_lasts_through_a_save_a_swap_and_a_replay() {
    let mut arena = Arena::new(&[]);
    let (hero, dummy) = (arena.hero, arena.dummy);
    let checkpoint = arena.world.checkpoint(dummy).unwrap();
    arena.drive().set_user_data(dummy, u64::MAX).unwrap();
    arena.drive().replay(&checkpoint, |_| ()).unwrap();
    arena.drive().swap_library(&library(&[("New", "()")])).unwrap();
    let world = restored(&arena.world);
    assert_eq!([world.user_data(hero), world.user_data(dummy)], [Ok(0), Ok(u64::MAX)]);
}

#[test]
fn a_save_holds_nothing_of_it_while_every_number_is_0() {
    let mut arena = Arena::new(&[]);
    let plain = arena.world.save();
    assert!(!plain.windows(9).any(|bytes| bytes == b"user_data"));
    arena.world.set_user_data(arena.hero, 7).unwrap();
    assert_ne!(arena.world.save(), plain);
    arena.world.set_user_data(arena.hero, 0).unwrap();
    assert_eq!(arena.world.save(), plain);
}

#[test]
fn it_outlives_its_actor_for_a_minute_and_does_not_pass_to_the_next_in_its_place() {
    let mut arena = Arena::new(&[]);
    let dummy = arena.dummy;
    arena.world.set_user_data(dummy, 7).unwrap();
    arena.drive().despawn(dummy).unwrap();
    assert_eq!(arena.world.set_user_data(dummy, 8), Err(Error::NoSuchActor));
    arena.until(59.0);
    assert_eq!(restored(&arena.world).user_data(dummy), Ok(7));
    arena.until(100.0);
    let next = arena.spawn();
    for world in [&arena.world, &restored(&arena.world)] {
        assert_eq!([world.user_data(dummy), world.user_data(next)], [Err(Error::NoSuchActor), Ok(0)]);
    }
}

#[test]
fn a_save_with_a_number_for_nobody_is_damaged() {
    let mut arena = Arena::new(&[]);
    arena.world.set_user_data(arena.dummy, 7).unwrap();
    let is_refused_for_it = |bytes: Vec<u8>| {
        World::restore(arena.world.library(), &bytes, &mut NoHost)
            .is_err_and(|error| error.to_string().contains("user data"))
    };
    assert!(tampered(&arena.world.save(), &[|byte| byte ^ 4]).any(is_refused_for_it));
}
