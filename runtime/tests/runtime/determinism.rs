//! The same library, seed and calls give the same bits.

use gasworks_runtime::*;

use crate::arena::*;
use crate::battle;

fn digest(library: &Library, seed: u64) -> u32 {
    let mut arena = Arena::of(library, seed);
    battle::fight(&mut arena, 600);
    let mut digest = crc32fast::Hasher::new();
    for event in arena.events() {
        if let EventKind::AttributeChanged { base, current, .. } = event.kind {
            for word in [event.at.get(), event.actor.to_bits(), base.to_bits(), current.to_bits()] {
                digest.update(&word.to_le_bytes());
            }
        }
    }
    digest.finalize()
}

/// The one number that is taken from a run. If it moves, so does every recorded game.
#[test]
fn the_digest_of_a_long_run_is_the_same_on_every_platform() {
    let library = library(battle::FILES);
    for library in [&library, &Library::from_bundle(&library.to_bundle()).unwrap()] {
        assert_eq!(digest(library, 7), 2_915_733_824);
    }
}

#[test]
fn an_effect_draws_from_its_sources_stream_alone() {
    let mut quiet = Arena::new(&[("Roll", &reporting(&["random()"]))]);
    let mut busy = quiet.clone();
    let (hero, dummy) = (busy.hero, busy.dummy);
    let other = busy.spawn();
    busy.apply_between("Roll", dummy, hero);
    busy.apply_between("Roll", other, dummy);
    let others = busy.notes();
    busy.apply_between("Roll", hero, other);
    quiet.apply("Roll");
    let own = quiet.notes();
    assert_eq!(busy.notes(), own);
    assert!(!others.contains(&own[0]) && others[0] != others[1]);
}

#[test]
fn rolls_are_spread_from_zero_up_to_one() {
    let mut arena = Arena::new(&[("Roll", &reporting(&["random()"])), ("Maybe", "(chance: 0.25)")]);
    arena.apply_all(&["Roll"; 2000]);
    let rolls = arena.notes();
    assert!(rolls.iter().all(|roll| (0.0..1.0).contains(roll)));
    // Both margins are about five standard deviations.
    assert!((rolls.iter().sum::<f64>() - 1000.0).abs() < 65.0);
    assert!((400..600).contains(&(0..2000).filter(|_| arena.refusal("Maybe").is_none()).count()));
}

#[test]
fn worlds_and_libraries_can_cross_threads() {
    fn crosses<T: Send + Sync + 'static>() {}
    crosses::<(World, Library, Spec, Checkpoint, Event)>();
}
