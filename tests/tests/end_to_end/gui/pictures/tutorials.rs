//! The three tutorials, with a paragraph here for each of their numbered sections.

use egui::Key;

use super::camera::{Part, WHOLE};
use super::raster::Picture;
use crate::gui::driver::Editor;
use crate::sandbox::{Sandbox, repository};

fn new_project(sandbox: &Sandbox, name: &str) -> Editor {
    let mut editor = Editor::welcome().posed();
    editor.click("File").click("New project…*").ctrl(Key::A).enter_path(&sandbox.path(name));
    editor
}

/// The one RON file that a page lists.
fn listing(page: &str) -> String {
    let page = std::fs::read_to_string(repository(page)).unwrap();
    page.split("```ron\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap().to_owned()
}

pub fn first_effect() -> [Picture; 1] {
    let sandbox = Sandbox::empty();
    let mut editor = new_project(&sandbox, "Venom");

    editor.click("Tags tab").click("New tag").enter("State.Poisoned").click("Project tab");

    editor.click("New asset").click("New attribute set").enter("Vitals");
    editor.click("Add to attributes").enter("MaxHealth").fill("attributes 1 base", "100");
    editor.click("Add to attributes").enter("Health").fill("attributes 2 base", "100");
    editor.fill("attributes 2 min", "0").fill("attributes 2 max", "self.MaxHealth");

    editor.ctrl(Key::N).enter("Poison").click("Add to modifiers").health_ends_at(90.0);
    editor.fill("modifiers 1 magnitude", "-2").click("duration").click("Seconds").health_ends_at(100.0);
    editor.click("Use period").health_ends_at(88.0).click("period on application").health_ends_at(90.0);
    editor.click("Tags section").pick("Add to grants", "State.Poisoned").click("Tags section");

    editor.click("Use stacking").fill("stacking limit", "3").health_ends_at(58.0).fill("Playhead", "2.5");
    editor.timeline_height(290.0).rect("description");
    let poison = editor.picture(Part::Window);

    editor.click("Save as a scenario").press(Key::Enter).fill("Playhead", "99");
    editor.click("Add to steps").click("New step: Expect a value").shows("1 expectation met").save();
    editor.wrote("PoisonTest.scenario.ron", r#"Expect(value: "dummy.Health", is: 58)"#);
    assert_eq!(sandbox.read("Venom/Poison.effect.ron"), listing("docs/tutorial.md"));
    [poison]
}

pub fn first_ability() -> [Picture; 1] {
    let sandbox = Sandbox::empty();
    let mut editor = new_project(&sandbox, "Spells");
    editor.click("New asset").click("New attribute set").enter("Vitals");
    editor.click("Add to attributes").enter("Health").fill("attributes 1 base", "100");
    editor.click("Add to attributes").enter("Mana").fill("attributes 2 base", "52");
    editor.ctrl(Key::N).enter("Scorch").click("Add to modifiers").fill("modifiers 1 magnitude", "-30");

    editor.click("New asset").click("New ability").type_text("Fireball").click("Empty").click("Create");
    editor.click("Cost section").pick("Add to cost", "Mana").fill("cost 1 amount", "20");
    editor.click("Cooldown section").click("Use cooldown").fill("cooldown seconds", "2").shows("2 warnings");

    editor.add_node_after("activated.then", "commit").add_node_after("commit.committed", "wait delay");
    editor.add_node_after("wait_delay.done", "launch projectile").pick("graph nodes 2 effect", "Scorch");

    editor.press(Key::Num1).shows("hero has Mana: 32").shows("wait_delay: waiting");
    editor.frames(10).shows("dummy has Health: 70").press(Key::Num1).shows("on cooldown");
    editor.frames(10).press(Key::Num1).frames(22).shows("dummy has Health: 40");
    editor.press(Key::Num1).press(Key::Space).shows("Fireball: needs 20 Mana, has 12");
    let fireball = editor.picture(Part::Window);

    editor.select_node("launch_projectile").press(Key::F9).click("Go to the start").press(Key::Space);
    editor.frames(10).shows("launch_projectile: paused here");

    editor.click("Save as a scenario").press(Key::Enter).save();
    let (listed, saved) = (listing("docs/first-ability.md"), sandbox.read("Spells/Fireball.ability.ron"));
    assert!(saved.starts_with(listed.strip_suffix("    ),\n)\n").unwrap()), "{saved}");
    [fireball]
}

pub fn balancing() -> [Picture; 5] {
    let project = Sandbox::copy_of("sample-project");
    let mut editor = Editor::on(&project).posed();
    editor.go_to("TimeToKill");

    let meters =
        editor.click("Meters tab").shows("SlashHit: 1000, 33.333, 13, 40").picture(Part::Bottom(190.0));

    editor.click("Timeline tab").click_lane("Lane dummy Health*", 12.1 / 30.0).fill("Playhead", "12");
    let why =
        editor.shows("Health is 0").shows("Slash runs its node Apply effect").picture(Part::Right(396.0));

    editor.click("Pin this run").click("Sweep tab").fill("measure", "first(dummy.Health <= 0)");
    editor.pick("Vary a number", "SlashHit").fill("Goal", "8");
    let sweep =
        editor.until(|editor| editor.has("The goal of 8 is met from 111.1")).picture(Part::Top(WHOLE));

    let pin = editor.click("Use 120").picture(Part::Bottom(WHOLE));

    editor.click("Tests tab").shows("3 of").shows("The last edit caused 5 failures");
    let tests = editor.picture(Part::Bottom(242.0));
    editor.click("Accept all").tested().lacks("failed");
    [meters, why, sweep, pin, tests]
}
