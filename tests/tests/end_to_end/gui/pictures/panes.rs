//! The sample, in each pane that has a picture.

use egui::{Key, PointerButton, pos2};
use gasworks_runtime::{Micros, NoHost, World};

use super::camera::{Part, WHOLE};
use super::raster::Picture;
use crate::gui::driver::Editor;
use crate::sandbox::Sandbox;

const BLEED: &str = "bleed/Bleed.effect.ron";

/// The editor on the sample, with this asset in its only tab.
fn sample_at(asset: &str) -> (Sandbox, Editor) {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project).posed();
    editor.ctrl(Key::W).go_to(asset);
    (project, editor)
}

pub fn meteor() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("MeteorSparesAllies");
    editor.go_to("Meteor").fill("Playhead", "4.15").shows("dummy has Health: 850");
    [editor.picture(Part::Window)]
}

pub fn sheet() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("Meteor");
    [editor.click("Show the sheet").picture(Part::Window)]
}

pub fn quick_look() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("Regeneration");
    editor.click("View").click("Light theme").press(Key::Escape).fill("Playhead", "2.5");
    [editor.shows("Lane dummy State.Burning").picture(Part::Bottom(WHOLE))]
}

pub fn why() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("StrongestSlowOnly");
    editor.click_lane("Lane hero Speed*", 0.3).fill("Playhead", "3.5").shows("Speed is 300");
    [editor.picture(Part::Panes)]
}

pub fn meters() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("Rotation");
    [editor.click("Meters tab").shows("SlashHit: 1600").picture(Part::Bottom(230.0))]
}

pub fn import() -> [Picture; 1] {
    let (project, mut editor) = sample_at("FireDamage");
    let sheet = "Spell balance\nName;1;5;10;Notes\nFireDamage;10;32,5;80;softer\nFrostDamage;8;20;45\n\
        FrostSlow;0,2;0,3;0,5\nChainFalloff;0,5;;0,8\nMeteorDamage;150;400;900";
    project.write("Spells.csv", sheet);
    editor.drop_file(&project.path("Spells.csv")).click("Replace");
    [editor.shows("at 5: 30 → 32.5").picture(Part::Window)]
}

pub fn stronger_bleed() -> [Picture; 4] {
    let (_project, mut editor) = sample_at("BleedBursts");
    editor.click("Pin this run").go_to("Bleed").click("Usages tab");
    let usages = editor.shows("Usages of Bleed").picture(Part::Right(444.0));

    editor.click("Table tab").click("Bleed: Duration").enter("4");
    editor.press(Key::ArrowUp);
    let table = editor.wrote(BLEED, "Seconds(4)").picture(Part::Top(WHOLE));

    let compare = editor.click("Compare tab").shows("Bleed: duration 6 s → 4 s").picture(Part::Bottom(228.0));

    editor.click("Unpin").click("Timeline tab").click("Editor tab").click("Stage tab").go_to("BleedBursts");
    let at = pos2(editor.rect("Time axis").lerp_inside([0.2, 0.0]).x, editor.rect("Steps at 0 s").center().y);
    editor.click_at(at, PointerButton::Secondary, 1).shows("New step: Expect a value");
    [usages, table, compare, editor.picture(Part::Panes)]
}

pub fn network() -> [Picture; 1] {
    let (_project, mut editor) = sample_at("UnseenStun");
    editor.timeline_height(590.0).fill("Playhead", "0.56").shows("Lane mage Mana: 100; on p1: 80");
    [editor.picture(Part::Bottom(WHOLE))]
}

/// What the `live_game` example records if Bleed is changed after 8.5 s, without waiting for a real clock.
pub fn recording() -> [Picture; 1] {
    let (project, mut editor) = sample_at("Bleed");
    let before = editor.document().library().clone();
    editor.edit_text(BLEED, "-5 - ", "-15 - ").save();

    let (mut world, mut host) = (World::new(&before, 7), NoHost);
    world.start_recording();
    let mut game = world.drive(&mut host);
    let (hero, dummy) = (game.spawn("Hero").unwrap(), game.spawn("Dummy").unwrap());
    for half_seconds in 0..30 {
        if half_seconds == 17 {
            game.swap_library(editor.document().library()).unwrap();
        }
        if game.stacks(dummy, "Bleed").unwrap() == 0 {
            game.apply(&game.spec("Bleed", hero).unwrap().with_stacks(3), dummy).unwrap();
        }
        game.advance(Micros::from_seconds(0.5)).unwrap();
    }
    project.write("fight.recording", world.stop_recording());

    editor.click("File").click("Open a game's recording…").ctrl(Key::A);
    editor.enter_path(&project.path("fight.recording")).until(|editor| editor.has("Reloaded at"));
    [editor.click_lane("Lane Dummy2 Health*", 0.7).picture(Part::Panes)]
}

pub fn recovery() -> [Picture; 1] {
    let (data, project) = (Sandbox::empty(), Sandbox::copy_of("sample-project"));
    let mut crashing = Editor::started(&data, Some(&project));
    crashing.go_to("Bleed").fill("duration 1", "4").ctrl(Key::N).enter("Gash");
    drop(crashing);
    project.replace(BLEED, "limit: 5", "limit: 6");
    let mut editor = Editor::started(&data, None).posed();
    [editor.shows("Gash.effect.ron (new)").shows("(also changed on disk)").picture(Part::Dialog)]
}
