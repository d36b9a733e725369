//! The checks that are written in C#, and the editor's end for the one of the live link.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use gasworks_link::{Attachment, listings};
use gasworks_runtime::{Library, Project};

use crate::files;
use crate::workshop::{in_repository, run, under_each_runtime};

#[test]
#[ignore = "needs .NET and Mono"]
fn every_check_passes() {
    for mut checks in under_each_runtime("Checks") {
        let games = tempfile::tempdir().unwrap();
        let printed = run(checks.arg(in_repository("")).env("GASWORKS_GAMES", games.path()));
        println!("{}: {printed}", checks.get_program().display());
        assert!(printed.ends_with(" passed, 0 failed\n") && !printed.starts_with("0 "), "{printed}");
    }
}

/// The sample, with 100 more on each tick of Bleed.
fn edited() -> Vec<u8> {
    let (sample, copy) = (in_repository("sample-project"), tempfile::tempdir().unwrap());
    for file in files(&sample).into_iter().filter(|file| file.extension().is_some_and(|end| end == "ron")) {
        let to = copy.path().join(file.strip_prefix(&sample).unwrap());
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let is_bleed = file.ends_with("Bleed.effect.ron");
        std::fs::write(
            to,
            if is_bleed { text.replace("magnitude: \"", "magnitude: \"-100 + ") } else { text },
        )
        .unwrap();
    }
    Library::compile(&Project::load(copy.path()).unwrap()).unwrap().to_bundle()
}

#[test]
#[ignore = "needs .NET and Mono"]
fn an_editor_attaches_to_a_csharp_game_and_its_edit_is_played() {
    let bundle = edited();
    for mut command in under_each_runtime("Checks") {
        let games = tempfile::tempdir().unwrap();
        command.arg(in_repository("")).arg("--link").env("GASWORKS_GAMES", games.path());
        let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = game.stdin.take().unwrap();
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
        let opened = lines.next().unwrap();
        let listing = listings(games.path()).pop().unwrap();
        assert_eq!([&*listing.name, &opened], ["Arena ✓", &format!("{} {}", listing.address, listing.token)]);

        // Gives the damage of the first frame that starts so.
        let mut play_until = |start: &str| -> f64 {
            let frames = (0..3000).map(|_| {
                std::thread::sleep(Duration::from_millis(10));
                writeln!(input).unwrap();
                lines.next().unwrap()
            });
            frames.filter_map(|frame| frame.strip_prefix(start)?.parse().ok()).next().expect(start)
        };
        let before = play_until("False 0 ");
        let editor = Attachment::new(&listing.address.to_string(), &listing.token).unwrap();
        play_until("True 0 ");
        editor.send_bundle(bundle.clone());
        play_until("True 1 ");
        assert_eq!(play_until("True 1 "), before + 100.0);
        assert!((0..3000).any(|_| play_until("True 1 ") > 0.0 && !editor.take_news().recorded.is_empty()));

        drop(input);
        assert!(game.wait().unwrap().success());
        assert_eq!(files(games.path()).len(), 0);
    }
}
