//! A C game with a live link, and the editor's end of it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use gasworks_link::{Attachment, listings};
use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{NoHost, Recording};

use crate::workshop::{Linking, Workshop, in_crate, library_of};

#[test]
fn an_edit_reaches_a_c_game_and_its_play_reaches_the_editor() {
    let (project, edited) = (in_crate("tests/c/skirmish"), tempfile::tempdir().unwrap());
    for file in project
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
        .filter(|file| file.file_name() != "Mastery.effect.ron")
    {
        let text = std::fs::read_to_string(file.path()).unwrap().replace("magnitude: -10", "magnitude: -25");
        std::fs::write(edited.path().join(file.file_name()), text).unwrap();
    }
    let workshop = Workshop::for_game(&library_of(&project));
    let program = workshop.build(&in_crate("tests/c/link.c"), Linking::Shared);
    let mut game =
        workshop.command(&program, &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut said) =
        (game.stdin.take().unwrap(), BufReader::new(game.stdout.take().unwrap()).lines());
    let mut hear = move || said.next().expect("the game has ended").unwrap();

    let (opened, listed) = (hear(), listings(&workshop.path("games")).remove(0));
    assert_eq!((listed.name.as_str(), opened), ("Skirmish", format!("{} {}", listed.address, listed.token)));
    assert!(listed.address.ip().is_loopback());
    let editor = Attachment::new(&listed.address.to_string(), &listed.token).unwrap();

    // The game runs a frame for each line, and says how it stands.
    let mut recording = Recording::default();
    let mut play_until = |is_there: &dyn Fn(&str, &Recording) -> bool| {
        let frames = (0..10_000).map(|_| {
            std::thread::sleep(Duration::from_millis(5));
            writeln!(input).unwrap();
            recording.extend(&editor.take_news().recorded).unwrap();
            is_there(&hear(), &recording)
        });
        assert!({ frames }.any(|is_there| is_there));
    };
    play_until(&|state, recording| {
        state == "attached 1, swaps 0, a hit takes 10" && !recording.parts().is_empty()
    });
    editor.send_bundle(library_of(edited.path()).to_bundle());
    play_until(&|state, recording| {
        state == "attached 1, swaps 1, a hit takes 25"
            && recording.parts().get(1).is_some_and(|part| part.end() > part.start())
    });

    let mut playback = Playback::of_recording(&recording.parts()[1], Options::default());
    playback.play(&mut NoHost).unwrap();
    let (_, actor) = playback.actors().next().unwrap();
    assert!(!playback.is_out_of_step());
    assert_eq!(playback.world().current(actor, "Health"), Ok(75.0));

    drop(input);
    assert_eq!(hear(), "done");
    assert!(game.wait().unwrap().success());
    assert_eq!(workshop.path("games").read_dir().unwrap().count(), 0);
}
