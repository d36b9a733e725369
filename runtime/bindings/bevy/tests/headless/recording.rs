use std::fs::File;
use std::io::Cursor;

use bevy_math::Vec3;
use gasworks_bevy::GasworksPlugin;
use gasworks_bevy::runtime::scenario::{Options, Playback};
use gasworks_bevy::runtime::{ActorId, NoHost, Recording};

use crate::game::{Game, SAMPLE};
use crate::places::SOLID;

/// An actor's health at the end of each part.
pub fn replay(bytes: &[u8], actor: ActorId) -> Vec<f64> {
    let recording = Recording::read(bytes).unwrap();
    let ends = recording.parts().iter().map(|part| {
        let mut playback = Playback::of_recording(part, Options::default());
        playback.play(&mut NoHost).unwrap();
        assert!(!playback.is_out_of_step());
        playback.world().current(actor, "Health").unwrap()
    });
    ends.collect()
}

#[test]
fn a_recording_has_the_answers_of_the_space_and_goes_on_through_a_restore() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = Game::unloaded(GasworksPlugin::default().with_space(SOLID));
    game.call(|gasworks| gasworks.start_recording(File::create(&file).unwrap())).unwrap();
    game.call(|gasworks| gasworks.swap_library(&SAMPLE)).unwrap();
    let (mage, dummy) = (game.spawn_at("Mage", Vec3::ZERO), game.spawn_at("Dummy", [10.0, 0.0, 2.0]));
    let (actor, save) = (game.actor(dummy), game.call(|gasworks| gasworks.world().unwrap().save()));
    game.cast(mage, "AcidArrow", SOLID.aim(Vec3::X * 10.0));
    game.wait(4.0);
    assert_eq!(replay(&std::fs::read(&file).unwrap(), actor), [880.0]);

    game.call(|gasworks| {
        gasworks.drive().unwrap().set_base(actor, "Health", 500.0).unwrap();
        gasworks.restore(&save).unwrap();
        gasworks.drive().unwrap().set_base(actor, "Health", 300.0).unwrap();
        gasworks.stop_recording();
        gasworks.drive().unwrap().set_base(actor, "Health", 100.0).unwrap();
    });
    game.wait(0.1);
    assert_eq!(replay(&std::fs::read(&file).unwrap(), actor), [500.0, 300.0]);
}

#[test]
fn a_full_disk_ends_the_recording_and_nothing_piles_up() {
    let mut game = Game::new();
    game.call(|gasworks| gasworks.start_recording(Cursor::new([0; 16]))).unwrap();
    game.wait(0.1);
    game.spawn("Dummy");
    assert!(game.call(|gasworks| gasworks.world_mut().unwrap().drain_recording()).is_empty());
}

#[test]
fn a_recording_that_the_game_makes_by_itself_is_left_to_it() {
    let mut game = Game::new();
    game.call(|gasworks| gasworks.world_mut().unwrap().start_recording());
    let dummy = game.spawn("Dummy");
    game.wait(0.1);
    let bytes = game.call(|gasworks| gasworks.world_mut().unwrap().stop_recording());
    assert_eq!(replay(&bytes, game.actor(dummy)), [1000.0]);
}
