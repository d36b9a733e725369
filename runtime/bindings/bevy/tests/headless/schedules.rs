use std::time::Duration;

use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy};
use gasworks_bevy::runtime::{EventKind, Micros};
use gasworks_bevy::{ActorMessage, GasworksPlugin, GasworksSystems, GasworksView, library_is_loaded};

use crate::game::{Game, SAMPLE};

fn now(game: &mut Game) -> Micros {
    game.call(|gasworks| gasworks.world().unwrap().now())
}

#[test]
fn the_clock_moves_by_the_time_of_the_chosen_schedule() {
    let after_a_frame_of_50_ms = |plugin| {
        let mut game = Game::with(plugin);
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50))).update();
        now(&mut game).get()
    };
    assert_eq!(after_a_frame_of_50_ms(GasworksPlugin::default()), 2 * 20_000);
    assert_eq!(after_a_frame_of_50_ms(GasworksPlugin::default().in_schedule(Update)), 50_000);
}

#[test]
fn steps_that_are_no_whole_number_of_microseconds_do_not_drift() {
    let mut game = Game::new();
    game.app
        .insert_resource(Time::<Fixed>::from_hz(30.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    (0..90).for_each(|_| game.app.update());
    assert_eq!(now(&mut game), Micros::from_seconds(3.0));
}

#[derive(Resource)]
struct Running;

#[test]
fn a_run_condition_on_advance_pauses_the_clock_with_no_jump_afterwards() {
    let mut game = Game::new();
    game.app.configure_sets(FixedUpdate, GasworksSystems::Advance.run_if(resource_exists::<Running>));
    game.wait(1.0);
    game.app.insert_resource(Running);
    game.wait(0.5);
    assert_eq!(now(&mut game), Micros::from_seconds(0.5));
}

#[derive(Resource, Default)]
struct Sightings(Vec<Micros>);

fn note_ticks(
    gasworks: GasworksView,
    mut messages: MessageReader<ActorMessage>,
    mut seen: ResMut<Sightings>,
) {
    let now = gasworks.world().unwrap().now();
    let ticks = messages.read().filter(|message| matches!(message.event.kind, EventKind::Ticked { .. }));
    seen.0.extend(ticks.map(|_| now));
}

#[test]
fn a_system_after_publish_hears_a_tick_in_the_step_that_it_happens() {
    let mut game = Game::unloaded(GasworksPlugin::default());
    let system = note_ticks.after(GasworksSystems::Publish).run_if(library_is_loaded);
    game.app.init_resource::<Sightings>().add_systems(FixedUpdate, system);
    game.wait(0.2);
    game.call(|gasworks| gasworks.swap_library(&SAMPLE)).unwrap();
    let dummy = game.spawn("Dummy");
    game.call(|gasworks| gasworks.apply("Bleed", dummy, dummy)).unwrap();
    game.wait(1.5);
    assert_eq!(game.world().resource::<Sightings>().0, [Micros::from_seconds(1.0)]);
}
