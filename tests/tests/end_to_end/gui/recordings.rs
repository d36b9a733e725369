//! A game's recording on the timeline.

use super::driver::Editor;
use crate::live_game::{BLEED, FULL_HEALTH, Game, bleeding};
use crate::sandbox::Sandbox;

fn health(editor: &Editor) -> Option<f64> {
    Some(editor.timeline().attribute("Dummy2", "Health")?.points.last()?.current)
}

fn open(editor: &mut Editor, recording: &std::path::Path) {
    editor.click("File").click("Open a game's recording…").ctrl(egui::Key::A).enter_path(recording);
}

#[test]
fn a_running_game_is_followed_with_its_reload_and_ends_on_the_same_value() {
    let (project, elsewhere) = (bleeding(), Sandbox::empty());
    let (recording, mut editor) = (elsewhere.path("fight.recording"), Editor::on(&project));
    let mut game = Game::start(&project, &recording);
    game.says("by Bleed");
    open(&mut editor, &recording);
    editor.until(|editor| health(editor).is_some_and(|health| health < FULL_HEALTH));

    project.replace(BLEED, "-5 *", "-7 *");
    game.says("Reloaded");
    game.says("Health -21");
    game.end();
    editor.until(|editor| health(editor) == Some(FULL_HEALTH - game.bled));
    editor.shows("Reloaded at").lacks("differs from what the game did");

    // Each tick is explained by the content that it was played with.
    editor
        .click_lane("Lane Dummy2 Health*", 0.999)
        .shows("magnitude (scaled to -21): -7 * level")
        .shows("The game called for it");
    editor.fill("Playhead", "0.1").shows("Health is 999985").shows("magnitude (scaled to -15): -5 * level");
    editor.click("magnitude (scaled to -15): -5 * level").shows("Close the recording");

    editor.fill("Actors to show", "hero").until(|editor| health(editor).is_none());
    editor.click("Close the recording").shows("What plays");
}

#[test]
fn the_dead_give_their_lanes_to_the_living() {
    let (project, elsewhere) = (bleeding(), Sandbox::empty());
    let (mut world, mut host) =
        (gasworks_runtime::World::new(project.open().library(), 0), gasworks_runtime::NoHost);
    world.start_recording();
    let mut game = world.drive(&mut host);
    for wave in 0..30 {
        let dummy = game.spawn("Dummy").unwrap();
        game.set_base(dummy, "Health", 1.0).unwrap();
        if (1..29).contains(&wave) {
            game.despawn(dummy).unwrap();
        }
    }
    elsewhere.write("waves.recording", world.stop_recording());
    let mut editor = Editor::on(&project);
    open(&mut editor, &elsewhere.path("waves.recording"));
    editor.until(|editor| editor.has("Actors without lanes: 6"));
    let has_lanes =
        ["Dummy1", "Dummy7", "Dummy8", "Dummy30"].map(|name| editor.timeline().named(name).is_some());
    assert_eq!(has_lanes, [true, false, true, true]);
}

#[test]
fn a_file_that_is_no_recording_is_refused_and_a_damaged_one_is_shown_up_to_the_damage() {
    let (project, elsewhere) = (bleeding(), Sandbox::empty());
    let mut editor = Editor::on(&project);
    open(&mut editor, &project.path(BLEED));
    editor.shows("this is not a Gasworks recording").press(egui::Key::Escape);

    let library = project.open().library().clone();
    let (mut world, mut host) = (gasworks_runtime::World::new(&library, 0), gasworks_runtime::NoHost);
    world.start_recording();
    world.drive(&mut host).spawn("Hero").and(world.drive(&mut host).spawn("Dummy")).unwrap();
    elsewhere
        .write("fight.recording", [world.stop_recording(), b"a stray line of some log".to_vec()].concat());
    open(&mut editor, &elsewhere.path("fight.recording"));
    editor
        .until(|editor| health(editor) == Some(FULL_HEALTH))
        .shows("The rest of the recording cannot be read");
}
