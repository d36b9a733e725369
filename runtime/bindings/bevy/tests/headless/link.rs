use std::time::{Duration, Instant};

use gasworks_bevy::runtime::Recording;
use gasworks_bevy::{GasworksPlugin, LibraryLoaded, LinkOptions, LiveLink};
use gasworks_link::{Attachment, listings};

use crate::game::Game;
use crate::recording::replay;
use crate::reload::{library, next};

#[test]
fn an_edit_reaches_the_game_as_a_reload_and_the_editor_sees_what_follows() {
    let folder = tempfile::TempDir::new().unwrap();
    let plugin = GasworksPlugin::default().with_link(LinkOptions::new("Arena").with_folder(folder.path()));
    let mut game = Game::playing(&library(&[("Rot", 10)], &[]), plugin);
    let dummy = game.spawn("Dummy");
    game.call(|gasworks| gasworks.apply("Rot", dummy, dummy)).unwrap();
    game.wait(1.5);
    game.listen::<LibraryLoaded>();

    let listing = &listings(folder.path())[0];
    let editor = Attachment::new(&listing.address.to_string(), &listing.token).unwrap();
    editor.send_bundle(library(&[("Rot", 100)], &[]).to_bundle());
    assert!(next::<LibraryLoaded>(&mut game).is_reload);
    game.wait(1.0);
    assert_eq!(game.health(dummy), 890.0);

    let (start, mut recorded) = (Instant::now(), Vec::new());
    let has_the_tick = |own: Recording| own.parts().last().is_some_and(|part| part.end().seconds() >= 2.0);
    while !Recording::read(&recorded).is_ok_and(has_the_tick) {
        assert!(start.elapsed() < Duration::from_secs(60), "the recording never came");
        game.heard::<LibraryLoaded>();
        std::thread::sleep(Duration::from_millis(10));
        recorded.extend(editor.take_news().recorded);
    }
    assert_eq!(replay(&recorded, game.actor(dummy)).last(), Some(&890.0));

    game.world().remove_resource::<LiveLink>();
    assert!(listings(folder.path()).is_empty());
}

#[test]
fn there_is_no_link_unless_it_is_asked_for_and_one_that_cannot_open_stops_nothing() {
    let folder = tempfile::TempDir::new().unwrap();
    let unsafe_options = LinkOptions::new("Arena").with_folder(folder.path()).with_token("short");
    for plugin in [GasworksPlugin::default(), GasworksPlugin::default().with_link(unsafe_options)] {
        let mut game = Game::playing(&library(&[], &[]), plugin);
        let dummy = game.spawn("Dummy");
        game.wait(0.1);
        assert_eq!((game.world().contains_resource::<LiveLink>(), game.health(dummy)), (false, 1000.0));
    }
}
