//! The editor attached to a running game.

use std::cell::RefCell;

use egui::Key;
use gasworks_link::{Link, Options};
use gasworks_runtime::{ActorId, Library, Micros, NoHost, World};

use super::driver::Editor;
use crate::live_game::{BLEED, FULL_HEALTH, bleeding};
use crate::sandbox::Sandbox;

/// A dummy bleeds from three stacks. Its frames are the test's, so it stands still unless told to play.
struct Game {
    world: World,
    link: Link,
    dummy: ActorId,
    swaps: usize,
}

impl Game {
    fn start(library: &Library, options: Options) -> RefCell<Self> {
        let (mut world, mut host) = (World::new(library, 7), NoHost);
        let mut game = world.drive(&mut host);
        let (hero, dummy) = (game.spawn("Hero").unwrap(), game.spawn("Dummy").unwrap());
        game.apply(&game.spec("Bleed", hero).unwrap().with_stacks(3), dummy).unwrap();
        Self { world, link: Link::open(options).unwrap(), dummy, swaps: 0 }.into()
    }

    fn poll(&mut self) -> usize {
        if let Some(library) = self.link.poll(&mut self.world) {
            self.world.drive(&mut NoHost).swap_library(&library).unwrap();
            self.swaps += 1;
        }
        self.swaps
    }

    /// Gives what the tick took.
    fn tick(&mut self) -> f64 {
        let before = self.health();
        self.world.drive(&mut NoHost).advance(Micros::from_seconds(0.1)).unwrap();
        before - self.health()
    }

    fn health(&self) -> f64 {
        self.world.current(self.dummy, "Health").unwrap()
    }
}

fn listed(games: &Sandbox) -> Options {
    Options::new("Pit").with_folder(games.folder())
}

fn asking(project: &Sandbox, games: &Sandbox) -> Editor {
    let mut editor = Editor::on(project);
    editor.harness().state_mut().as_mut().unwrap().look_for_games_in(games.folder().to_owned());
    editor.click("File").click("Attach to a running game…");
    editor
}

#[track_caller]
fn until_shown(editor: &mut Editor, game: &RefCell<Game>, words: &str) {
    editor.until(|editor| (game.borrow_mut().poll(), editor.has(words)).1);
}

#[track_caller]
fn until_in_step(editor: &mut Editor, game: &RefCell<Game>) {
    editor.until(|editor| {
        game.borrow_mut().poll();
        let lane = editor.timeline().attribute("Dummy2", "Health");
        lane.and_then(|lane| lane.points.last()).is_some_and(|last| last.current == game.borrow().health())
    });
}

#[test]
fn an_unsaved_edit_reaches_the_game_and_why_explains_its_next_hit() {
    let (project, games) = (bleeding(), Sandbox::empty());
    let mut editor = asking(&project, &games);
    editor.until(|editor| editor.has("No game on this computer"));
    let game = Game::start(project.open().library(), listed(&games));
    until_shown(&mut editor, &game, "Attach to Pit");
    editor.click("Attach to Pit");
    until_shown(&mut editor, &game, "Edits go to Pit");
    assert_eq!(game.borrow_mut().tick(), 15.0);
    until_in_step(&mut editor, &game);
    assert_eq!(game.borrow().swaps, 0, "the game had this content already");

    editor.go_to("Bleed").fill("modifiers 1 magnitude", "-7 * level");
    editor.until(|_| game.borrow_mut().poll() == 1);
    assert_eq!(game.borrow_mut().tick(), 21.0);
    until_in_step(&mut editor, &game);
    editor.shows("Reloaded at").shows("1 file to save").lacks("differs from what the game did");
    editor.click_lane("Lane Dummy2 Health*", 0.999).shows("magnitude (scaled to -21): -7 * level");

    editor.edit_text(BLEED, "-7 * level", "-9 * levl");
    until_shown(&mut editor, &game, "The game keeps its content while the project has 1 error");
    assert_eq!(game.borrow_mut().tick(), 21.0);

    // The link outlasts a look at the preview.
    editor.click("Part of the recording").click("Show the preview, and stay attached").shows("What plays");
    editor.edit_text(BLEED, "levl", "level").until(|_| game.borrow_mut().poll() == 2);
    assert_eq!(game.borrow_mut().tick(), 27.0);
    editor.click("Edits go to Pit");
    until_in_step(&mut editor, &game);
    editor
        .click("Detach from the game")
        .lacks("Edits go to Pit")
        .until(|_| !game.borrow().link.is_attached());
}

#[test]
fn a_game_that_is_started_again_gets_the_unsaved_edits_with_no_click() {
    let (project, games) = (bleeding(), Sandbox::empty());
    let (saved, mut editor) = (project.open().library().clone(), asking(&project, &games));
    let game = Game::start(&saved, listed(&games));
    until_shown(&mut editor, &game, "Attach to Pit");
    editor.press(Key::Enter).edit_text(BLEED, "-5 *", "-7 *").until(|_| game.borrow_mut().poll() == 1);
    let bystander = Game::start(&saved, listed(&games));
    drop(game);
    editor.until(|editor| editor.has("The game has ended"));

    let game = Game::start(&saved, listed(&games));
    editor.until(|_| game.borrow_mut().poll() == 1);
    assert_eq!(game.borrow_mut().tick(), 21.0);
    until_in_step(&mut editor, &game);
    assert_eq!(game.borrow().health(), FULL_HEALTH - 21.0);
    assert!(bystander.borrow_mut().poll() == 0 && !bystander.borrow().link.is_attached());

    // It loads a level with the content that it started with.
    let save = game.borrow().world.save();
    game.borrow_mut().world = World::restore(&saved, &save, &mut NoHost).unwrap().0;
    editor.until(|_| game.borrow_mut().poll() == 2);
    assert_eq!(game.borrow_mut().tick(), 21.0);
}

#[test]
fn another_projects_content_is_sent_only_on_request() {
    let (project, games) = (bleeding(), Sandbox::empty());
    let game = Game::start(
        bleeding().with("gasworks.ron", r#"(format: 1, name: "Other")"#).open().library(),
        listed(&games),
    );
    let mut editor = asking(&project, &games);
    until_shown(&mut editor, &game, "Attach to Pit");
    editor.click("Attach to Pit");
    until_shown(&mut editor, &game, "The game plays another project, “Other”");
    assert_eq!(game.borrow_mut().poll(), 0);
    editor.click("Send").until(|_| game.borrow_mut().poll() == 1);
}

#[test]
fn a_game_is_attached_to_by_its_address_only_with_its_token() {
    let (project, games, elsewhere) = (bleeding(), Sandbox::empty(), Sandbox::empty());
    let game = Game::start(project.open().library(), listed(&elsewhere).with_token("a token of the team's"));
    let (mut editor, address) = (asking(&project, &games), game.borrow().link.address().to_string());
    editor
        .click("On another device")
        .click("Address")
        .type_text("127.0.0.1")
        .shows("End the address with a colon");
    editor.fill("Address", &address).fill("Token", "a guess");
    until_shown(&mut editor, &game, "Not attached: the token is not the game's");

    editor.click("File").click("Attach to a running game…");
    editor.fill("Address", &format!(" {address} ")).fill("Token", "a token of the team's ");
    until_shown(&mut editor, &game, &format!("Edits go to {address}"));
}

#[test]
fn a_new_part_does_not_take_away_the_moment_that_was_scrubbed_to() {
    let (project, games) = (bleeding(), Sandbox::empty());
    let (game, mut editor) =
        (Game::start(project.open().library(), listed(&games)), asking(&project, &games));
    until_shown(&mut editor, &game, "Attach to Pit");
    editor.click("Attach to Pit");
    until_shown(&mut editor, &game, "Edits go to Pit");
    (0..5).for_each(|_| _ = game.borrow_mut().tick());
    until_in_step(&mut editor, &game);

    editor.fill("Playhead", "0.2").ctrl(Key::N).enter("Gash").until(|_| game.borrow_mut().poll() == 1);
    game.borrow_mut().tick();
    editor
        .until(|editor| (game.borrow_mut().poll(), editor.value("Part of the recording") == "Pit, part 1").1);
    assert_eq!(editor.timeline().start, 0.0);
    editor.click("Follow");
    until_in_step(&mut editor, &game);
    assert_eq!(
        (editor.value("Part of the recording").as_str(), editor.timeline().start),
        ("Pit, part 2", 0.5)
    );

    editor.click("Part of the recording").click("Part 1: *").until(|editor| editor.timeline().start == 0.0);
    editor.fill("Playhead", "0.2").click("Part of the recording").click("Part 2: *");
    editor.until(|editor| editor.timeline().start == 0.5);
}
