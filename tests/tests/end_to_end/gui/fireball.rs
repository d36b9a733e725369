//! A first ability, from an empty graph to a hurt dummy, by pointer and keys alone.

use egui::Key;

use super::driver::Editor;
use crate::sandbox::Sandbox;

const FIREBALL: &str = "Fireball.ability.ron";

#[test]
fn fireball_is_built_from_an_empty_graph_and_played_by_its_key() {
    let vitals = r#"(attributes: [(name: "Health", base: 100), (name: "Mana", base: 52)])"#;
    let project = Sandbox::empty().with("gasworks.ron", "(format: 1)").with("Vitals.attributes.ron", vitals);
    let mut editor = Editor::on(&project);

    editor.ctrl(Key::N).enter("Scorch").click("Add to modifiers");
    editor.fill("modifiers 1 magnitude", "-30").health_ends_at(70.0);

    editor.click("New asset").click("New ability").type_text("Fireball").click("Empty").click("Create");
    assert!(editor.graph(FIREBALL).nodes.is_empty());
    editor.unfold_everything().pick("Add to cost", "Mana").fill("cost 1 amount", "20");
    editor.click("Use cooldown").fill("cooldown seconds", "2");
    editor.add_node_after("activated.then", "commit").add_node_after("commit.committed", "wait delay");
    editor.fill("wait_delay.seconds value", "0.5").add_node_after("wait_delay.done", "launch projectile");
    editor.pick("graph nodes 2 effect", "Scorch");
    assert_eq!(editor.document().checked().diagnostics().count(), 0);

    editor.press(Key::Num1).shows("hero has Mana: 32").shows("wait_delay: waiting");
    editor.shows("dummy has Health: 100").frames(20).shows("dummy has Health: 70");
    editor
        .fill("Playhead", "2.5")
        .press(Key::Num1)
        .frames(25)
        .shows(&format!("dummy has Health: {}", 100 - 2 * 30));
    editor.press(Key::Num1).shows("Fireball: needs 20 Mana, has 12").health_ends_at(40.0);
}
