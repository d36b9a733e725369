//! The order of what is due, in a world large enough for the timing wheel.

use gasworks_runtime::*;

use crate::arena::*;

#[test]
fn many_effects_expire_in_order_of_time_then_age_whatever_the_frames() {
    let mut arena = Arena::new(&[("Timed", "(duration: Seconds(1))")]);
    let actors: Vec<ActorId> = (0..40).map(|_| arena.spawn()).collect();
    let (mut expected, mut expired, mut dice) = (Vec::new(), Vec::new(), 1u64);
    let mut roll = |below: u64| {
        dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (dice >> 33) % below
    };
    for round in 0..=600 {
        let mut game = arena.drive();
        for _ in 0..if round < 600 { 12 } else { 0 } {
            // Within the open bucket, on shared instants, across the wheel, and past its end.
            let length = [1 + roll(900), 250_000 * (1 + roll(8)), 1 + roll(17_000_000), 1 + roll(90_000_000)]
                [roll(4) as usize];
            let (actor, length) = (actors[roll(40) as usize], Micros::new(length));
            let spec = game.spec("Timed", actor).unwrap().with_duration(length.seconds());
            let handle = game.apply(&spec, actor).unwrap().unwrap();
            match roll(3) {
                0 => game.remove(handle).unwrap(),
                _ => expected.push((game.now() + length, game.now(), handle)),
            }
        }
        let frame = [0, 300, 16_667, 250_000, 250_000][roll(5) as usize];
        game.advance(Micros::new(if round % 200 == 0 { 100_000_000 } else { frame })).unwrap();
        expired.extend(game.drain_events().filter_map(|event| match event.kind {
            EventKind::Removed { handle, expired: true, .. } => Some((event.at, handle)),
            _ => None,
        }));
    }
    expected.sort();
    assert!(expected.len() > 4000);
    assert!(expired.into_iter().eq(expected.into_iter().map(|(at, _, handle)| (at, handle))));
}

#[test]
fn seconds_round_to_the_nearest_microsecond_and_halves_go_up() {
    let cases = [
        (0.4e-6, 0),
        (0.5e-6, 1),
        (2.5e-6, 3),
        (1.0 / 3.0, 333_333),
        (-1.0, 0),
        (f64::NAN, 0),
        (1e300, u64::MAX),
    ];
    cases.into_iter().for_each(|(seconds, micros)| assert_eq!(Micros::from_seconds(seconds).get(), micros));
}
