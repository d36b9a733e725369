//! A dry run foretells play, and leaves no trace.

use gasworks_runtime::*;
use proptest::prelude::*;

use crate::arena::*;
use crate::generated::{seeded, story};
use crate::generated_graphs::{cast, moves, random_library};

/// Before each call, one world tries that call and the next few. It must stay the twin of one that tries nothing.
fn leaves_no_trace<C>(mut world: World, calls: &[C], make: impl Fn(&C, &mut Driver<'_>) -> String) {
    world.listen(Interest::ALL);
    let mut twin = world.clone();
    for (place, call) in calls.iter().enumerate() {
        let before = world.save();
        let foretold = world.dry_run(&mut NoHost, DryRunDice::Real, |game| {
            let first = (make(call, game), game.drain_events().collect::<Vec<_>>());
            for later in calls.iter().skip(place + 1).take(3) {
                make(later, game);
            }
            first
        });
        world.dry_run(&mut NoHost, DryRunDice::Other(place as u64), |game| {
            let actors: Vec<ActorId> = game.actors().collect();
            make(call, game);
            game.spawn("Fighter").unwrap();
            actors.first().map(|actor| game.despawn(*actor));
        });
        assert!(world.save() == before, "call {place}");
        let [own, twins] = [&mut world, &mut twin].map(|world| {
            world.drain_events().for_each(drop);
            (make(call, &mut world.drive(&mut NoHost)), world.drain_events().collect::<Vec<_>>())
        });
        assert_eq!(own, twins);
        assert_eq!(foretold, own);
        assert!(world.save() == twin.save(), "call {place}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn dry_runs_of_effects_change_neither_the_saved_bytes_nor_later_dice(story in story()) {
        leaves_no_trace(story.world(), &story.calls, |call, game| call.make(game));
    }

    #[test]
    fn dry_runs_of_abilities_change_neither_the_saved_bytes_nor_later_dice(seed in 0..1000u64, moves in moves()) {
        leaves_no_trace(cast(&random_library(seed), seed), &moves, |call, game| call.make(game));
    }
}

#[test]
fn other_dice_differ_from_the_real_ones_and_average_out() {
    let mut arena = Arena::new(&[("Roll", &instant("Tally", "Add", "random()"))]);
    let (spec, dummy) = (arena.spec("Roll"), arena.dummy);
    let mut roll = |dice| {
        arena.world.dry_run(&mut NoHost, dice, |game| {
            game.apply(&spec, dummy).unwrap();
            game.current(dummy, "Tally").unwrap()
        })
    };
    let real = roll(DryRunDice::Real);
    let others: Vec<f64> = (0..1000).map(|number| roll(DryRunDice::Other(number))).collect();
    assert!(!others.contains(&real));
    assert!((others.iter().sum::<f64>() / 1000.0 - 0.5).abs() < 0.03);
    arena.apply("Roll");
    assert_eq!(arena.get("Tally"), real);
}

#[derive(Default)]
struct Halving {
    told: u32,
}

impl Host for Halving {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn custom_step(&mut self, _: &View, _: &CustomCall<'_>, _: &mut Commands) {
        self.told += 1;
    }
}

impl ChangeHooks for Halving {
    fn before_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        Some(execution.magnitude / 2.0)
    }

    fn after_change(&mut self, _: &View, _: &Change, _: &mut Commands) {
        self.told += 1;
    }
}

#[test]
fn the_host_is_asked_but_never_told_and_what_cannot_be_undone_is_refused() {
    let hit =
        r#"(modifiers: [(attribute: "Tally", op: Add, magnitude: 10)], execution: [Custom(name: "Shake")])"#;
    let mut arena = Arena::new(&[("Hit", hit)]);
    let (spec, dummy, library) = (arena.spec("Hit"), arena.dummy, arena.world.library().clone());
    let mut host = Halving::default();
    arena.world.dry_run(&mut host, DryRunDice::Real, |game| {
        game.apply(&spec, dummy).unwrap();
        assert_eq!(game.current(dummy, "Tally"), Ok(5.0));
        assert_eq!(game.set_user_data(dummy, 1), Err(Error::NotNow));
        assert_eq!(game.swap_library(&library).err(), Some(Error::NotNow));
    });
    assert_eq!(host.told, 0);
    arena.world.drive(&mut host).apply(&spec, dummy).unwrap();
    assert_eq!(host.told, 2);
}
