//! Every number on the stage opens Why. A frame is 0.1 s.

use egui::Key;

use super::driver::Editor;
use super::stage::{in_the_yard, yard};
use crate::sandbox::Sandbox;

const YARD: &str = "Yard.scenario.ron";

/// The yard, with these steps.
fn yard_with(steps: &str) -> Sandbox {
    let project = yard();
    project.replace(YARD, "duration: 2,", &format!("duration: 4, steps: [{steps}],"));
    project
}

fn apply(at: f64, effect: &str) -> String {
    format!(r#"(at: {at}, do: Apply(effect: "{effect}", source: "hero", target: "dummy")),"#)
}

#[test]
fn a_cards_attribute_stacks_time_var_and_tag_each_open_why() {
    let rot =
        r#"(duration: Seconds(3), stacking: (limit: 5), grants: ["State.Rotting"], vars: {"depth": 7})"#;
    let project = yard_with(&(apply(0.0, "Rot") + &apply(1.0, "Rot") + &apply(1.0, "Hurt")))
        .with("Rot.effect.ron", rot)
        .with("States.tags.ron", r#"(tags: {"State.Rotting": ""})"#);
    let mut editor = in_the_yard(&project);
    editor.fill("Playhead", "1.5").click("dummy has Health*").shows("Health is 70").shows("Health 100 → 70");
    editor.click("Stage tab").click("dummy has Rot ×2*").shows("2 stacks at level 1, from hero");
    editor.shows("2.5 s left of 3 s").shows("Step 2: apply Rot");
    editor.click("Stage tab").click("dummy holds State.Rotting").shows("Held 1 time");
    editor.shows("Granted by Rot, from hero").lacks("2 stacks at");
    editor.click("Stage tab").click("dummy has Rot with depth*").shows("2 stacks at");
    editor.click("Stage tab").click("Health bar of hero").shows("Health is 100").shows("on hero, at 1.5 s");
    editor.is_untouched();
}

#[test]
fn a_damage_number_explains_its_own_hit_and_no_other() {
    let nick = r#"(modifiers: [(attribute: "Health", op: Add, magnitude: -5)], cues: ["Cue.Hit"])"#;
    let steps = apply(1.0, "Hurt") + &apply(1.0, "Nick") + &apply(1.2, "Hurt");
    let project = yard_with(&steps).with("Nick.effect.ron", nick);
    let mut editor = in_the_yard(&project);
    editor.fill("Playhead", "1.5").click("Number -5 on dummy").shows("on dummy, at 1 s");
    editor.shows("Health 70 → 65").shows("Step 2: apply Nick").lacks("Step 1: apply").lacks("Step 3: apply");
}

#[test]
fn a_number_that_a_client_shows_late_explains_the_servers_hit() {
    let project = yard_with(&apply(1.0, "Hurt"));
    project.replace(YARD, "duration: 4,", "duration: 4, network: (latency: 0.2),");
    project.replace(YARD, r#""hero": ("#, r#""hero": (client: "p1", "#);
    let mut editor = in_the_yard(&project);
    editor.fill("Playhead", "1.6").click("Stage view").click("See as p1");
    editor.click("Number -30 on dummy").shows("at 1 s, as the server has it").shows("Health 100 → 70");
}

#[test]
fn the_bar_explains_cooldowns_and_charges_without_casting() {
    let project = yard_with(r#"(at: 1, do: Activate(actor: "hero", ability: "Shot", item: "gun"))"#);
    let mut editor = in_the_yard(&project);
    editor.fill("Playhead", "3").click("Explain the cooldown of Shot").is_untouched();
    editor.shows("1 of 2 charges").shows("Cooldown: 8 s left of 10 s").shows("cooldown is 10");
    editor.shows("charges is 2").shows("Step 1: have hero use Shot");
    editor.click("Stage tab").right_click("Use Bolt*").is_untouched();
    editor.shows("Not on cooldown").shows("cooldown is 2");
}

#[test]
fn asking_pauses_play_and_a_right_click_on_a_bar_still_walks() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    editor.press(Key::Num1).shows("Pause").click("hero has Mana*").shows("Mana is 32").lacks("Pause");
    editor.click("Stage tab").right_click("Health bar of dummy").wrote(YARD, "Walk(");
}

#[test]
fn the_cards_of_a_recording_open_why_and_its_victim_leads() {
    let (project, elsewhere) = (yard(), Sandbox::empty());
    let mut world = gasworks_runtime::World::new(project.open().library(), 0);
    world.start_recording();
    let mut host = gasworks_runtime::NoHost;
    let mut game = world.drive(&mut host);
    let [victim, hero] = [(); 2].map(|()| game.spawn("Dummy").unwrap());
    game.advance(gasworks_runtime::Micros::from_seconds(1.0)).unwrap();
    game.set_base(hero, "Mana", 1.0).unwrap();
    game.apply(&game.spec("Hurt", hero).unwrap(), victim).unwrap();
    elsewhere.write("fight.recording", world.stop_recording());
    let mut editor = Editor::on(&project);
    editor.click("File").click("Open a game's recording…").ctrl(Key::A);
    editor.enter_path(&elsewhere.path("fight.recording")).until(|editor| editor.has("Dummy1 has Health: 70"));
    assert_eq!(editor.lanes()[0], "Dummy1 Health");
    editor.click("Dummy1 has Health*").shows("Health is 70").shows("The game called for it");
}
