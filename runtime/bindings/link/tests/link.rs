//! A game and an editor's end over the loopback, and what else may knock on the door.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use gasworks_link::{Attachment, Error, Link, Options, Trouble, listings};
use gasworks_runtime::scenario::{self, Playback};
use gasworks_runtime::{ActorId, Library, Micros, NoHost, Part, Project, Recording, World};
use tempfile::TempDir;

fn library(damage: u32) -> Library {
    let folder = tempfile::tempdir().unwrap();
    let bleed = format!(
        r#"(duration: Infinite, period: (every: 1, on_application: false),
            modifiers: [(attribute: "Health", op: Add, magnitude: "-{damage}")])"#
    );
    for (name, text) in [
        ("gasworks.ron", "(format: 1)"),
        ("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 0)])"#),
        ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
        ("Bleed.effect.ron", &bleed),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    Library::compile(&Project::load(folder.path()).unwrap()).unwrap()
}

struct Game {
    world: World,
    dummy: ActorId,
    link: Link,
    folder: TempDir,
}

impl Game {
    fn start(options: Options) -> Self {
        let (mut world, mut host, folder) =
            (World::new(&library(1), 7), NoHost, tempfile::tempdir().unwrap());
        let mut game = world.drive(&mut host);
        let dummy = game.spawn("Dummy").unwrap();
        game.apply(&game.spec("Bleed", dummy).unwrap(), dummy).unwrap();
        Self { world, dummy, link: Link::open(options.with_folder(folder.path())).unwrap(), folder }
    }

    /// Says whether it swapped.
    fn poll(&mut self) -> bool {
        let library = self.link.poll(&mut self.world);
        library.map(|library| self.world.drive(&mut NoHost).swap_library(&library).unwrap()).is_some()
    }

    /// Gives the damage.
    fn second(&mut self) -> f64 {
        let before = self.health();
        self.world.drive(&mut NoHost).advance(Micros::from_seconds(1.0)).unwrap();
        before - self.health()
    }

    fn health(&self) -> f64 {
        self.world.current(self.dummy, "Health").unwrap()
    }

    fn editor(&mut self) -> Editor {
        let attachment = Attachment::new(&self.link.address().to_string(), self.link.token()).unwrap();
        let mut editor = Editor { attachment, recording: Recording::default() };
        editor.catch_up_with(self);
        editor
    }
}

struct Editor {
    attachment: Attachment,
    recording: Recording,
}

impl Editor {
    /// Asserts that the latest part replays to the game's present state.
    #[track_caller]
    fn catch_up_with(&mut self, game: &mut Game) {
        let part = until(|| {
            game.poll();
            self.recording.extend(&self.attachment.take_news().recorded).unwrap();
            self.recording.parts().last().filter(|part| part.end() == game.world.now()).cloned()
        });
        assert_eq!(replayed(&part, game.dummy), game.health());
    }
}

fn replayed(part: &Part, dummy: ActorId) -> f64 {
    let mut playback = Playback::of_recording(part, scenario::Options::default());
    playback.play(&mut NoHost).unwrap();
    assert!(!playback.is_out_of_step());
    playback.world().current(dummy, "Health").unwrap()
}

#[track_caller]
fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..6000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(5));
        look()
    });
    found.expect("it never happened")
}

fn end_of(attachment: &Attachment) -> Trouble {
    until(|| {
        let news = attachment.take_news();
        assert!(news.recorded.is_empty());
        news.end
    })
}

#[test]
fn by_default_it_is_on_the_loopback_and_listed_with_a_random_token_that_only_the_user_can_read() {
    let (game, other) = (Game::start("Pit".into()), Game::start("Pit".into()));
    assert!(game.link.address().ip().is_loopback());
    assert!(game.link.token().len() == 32 && game.link.token() != other.link.token());
    assert!(!format!("{:?}", game.link).contains(game.link.token()));
    let [listing] = &listings(game.folder.path())[..] else { panic!("it is not listed once") };
    assert_eq!(
        (&*listing.name, listing.address, &*listing.token),
        ("Pit", game.link.address(), game.link.token())
    );

    let file = game.folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);

    // As if the game had been killed.
    let text = std::fs::read(&file).unwrap();
    drop(game.link);
    assert!(!file.exists());
    std::fs::write(&file, text).unwrap();
    assert!(listings(game.folder.path()).is_empty() && !file.exists());
}

#[test]
fn a_short_token_and_a_port_in_use_are_refused() {
    let game = Game::start("Pit".into());
    let options = || Options::new("Pit").with_folder(game.folder.path());
    assert!(matches!(Link::open(options().with_token("   secret      ")), Err(Error::ShortToken)));
    assert!(matches!(Link::open(options().with_address(game.link.address())), Err(Error::Listen(..))));
}

#[test]
fn edits_are_swapped_in_and_a_bad_bundle_changes_nothing() {
    let mut game = Game::start("Pit".into());
    let mut editor = game.editor();
    assert_eq!(game.second(), 1.0);
    editor.attachment.send_bundle(library(5).to_bundle());
    until(|| game.poll().then_some(()));
    assert_eq!(game.second(), 5.0);
    editor.catch_up_with(&mut game);

    let mut damaged = library(9).to_bundle();
    damaged.truncate(damaged.len() - 3);
    editor.attachment.send_bundle(damaged);
    assert!(until(|| editor.attachment.take_news().refusal).contains("damaged"));
    assert!(!game.poll());
    assert_eq!(game.second(), 5.0);
}

#[test]
fn the_games_own_recording_is_whole_whenever_an_editor_comes_and_goes() {
    let mut game = Game::start("Pit".into());
    game.world.start_recording();
    game.second();
    let mut editor = game.editor();
    game.second();
    let mut file = game.world.drain_recording();
    game.second();
    editor.catch_up_with(&mut game);
    drop(editor);
    until(|| (!game.poll() && !game.link.is_attached()).then_some(()));
    game.second();
    let mut editor = game.editor();
    file.extend(game.world.stop_recording());
    let recording = Recording::read(&file).unwrap();
    assert_eq!((recording.parts().len(), replayed(&recording.parts()[0], game.dummy)), (1, -4.0));

    game.second();
    editor.catch_up_with(&mut game);
    assert_eq!((editor.recording.parts().len(), game.world.drain_recording().len()), (1, 0));
}

#[test]
fn a_world_records_only_while_an_editor_is_attached() {
    let mut game = Game::start("Pit".into());
    game.poll();
    assert_eq!(game.world.drain_stream(), None);
    let _editor = game.editor();
    assert!(game.world.drain_stream().is_some());
    drop(game.link);
    assert_eq!(game.world.drain_stream(), None);
}

#[test]
fn a_loaded_world_and_a_request_each_begin_a_part() {
    let mut game = Game::start("Pit".into());
    let (mut editor, save) = (game.editor(), game.world.save());
    game.second();
    editor.catch_up_with(&mut game);
    game.world = World::restore(&library(3), &save, &mut NoHost).unwrap().0;
    editor.catch_up_with(&mut game);
    assert_eq!(editor.recording.parts().len(), 2);

    editor.attachment.ask_for_part();
    until(|| {
        game.second();
        editor.catch_up_with(&mut game);
        (editor.recording.parts().len() == 3).then_some(())
    });
    let parts = editor.recording.parts();
    assert_eq!(parts[1].end(), parts[2].start(), "no frame falls between two parts");
}

#[test]
fn an_editor_that_falls_behind_misses_a_stretch_and_then_is_in_step_again() {
    let mut game = Game::start(Options::new("Pit").with_backlog(200));
    let mut editor = game.editor();
    until(|| {
        let is_dropped = |_| {
            game.second();
            game.poll();
            game.world.drain_stream().is_none()
        };
        (0..1000).any(is_dropped).then_some(())
    });
    game.second();
    editor.catch_up_with(&mut game);
    assert!(editor.recording.parts().len() > 1);
}

#[test]
fn a_wrong_token_gets_nothing_and_sends_nothing() {
    let mut game = Game::start("Pit".into());
    let mut editor = game.editor();
    for token in ["", "0123456789abcdef0123456789abcdef", &game.link.token()[..31]] {
        let stranger = Attachment::new(&game.link.address().to_string(), token).unwrap();
        stranger.send_bundle(library(9).to_bundle());
        assert!(matches!(end_of(&stranger), Trouble::WrongToken));
    }
    assert!(!game.poll());
    assert_eq!(game.second(), 1.0);
    editor.catch_up_with(&mut game);
}

#[test]
fn garbage_and_idle_connections_neither_get_in_nor_keep_an_editor_out() {
    let mut game = Game::start("Pit".into());
    let idle: Vec<_> = (0..40).map(|_| TcpStream::connect(game.link.address()).unwrap()).collect();
    let bundle = library(9).to_bundle();
    let unproved = [&[20][..], &(bundle.len() as u32).to_le_bytes(), &bundle].concat();
    for garbage in [&b"GET / HTTP/1.1\r\n\r\n"[..], &[0xff; 4096], &[0; 4096], &[2, 0, 0, 0, 0], &unproved] {
        let (mut stream, mut answer) = (TcpStream::connect(game.link.address()).unwrap(), Vec::new());
        stream.write_all(garbage).unwrap();
        _ = stream.read_to_end(&mut answer);
        assert!(answer.is_empty() && !game.poll() && !game.link.is_attached());
    }
    game.editor();
    drop(idle);
}

#[test]
fn a_second_editor_takes_over_and_the_first_is_told() {
    let mut game = Game::start("Pit".into());
    let first = game.editor();
    game.second();
    let mut second = game.editor();
    assert!(matches!(until(|| first.attachment.take_news().end), Trouble::Replaced));
    game.second();
    second.catch_up_with(&mut game);
}

#[test]
fn a_program_that_only_pretends_to_be_a_game_is_sent_neither_the_token_nor_content() {
    let (socket, token) = (TcpListener::bind("127.0.0.1:0").unwrap(), "a token of the team's");
    let attachment = Attachment::new(&socket.local_addr().unwrap().to_string(), token).unwrap();
    attachment.send_bundle(library(1).to_bundle());
    // It echoes the editor's own greeting and proof.
    let (mut stream, mut heard) = (socket.accept().unwrap().0, Vec::new());
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = stream.read(&mut buffer) {
        heard.extend(&buffer[..length]);
        _ = stream.write_all(&buffer[..length]);
    }
    assert!(matches!(end_of(&attachment), Trouble::WrongToken));
    let heard = String::from_utf8_lossy(&heard);
    assert!(heard.contains("GASWLINK") && !heard.contains(token) && !heard.contains("GASWBNDL"));
}
