//! An actor's build planner, and the tunes in Why.

use super::driver::Editor;
use crate::sandbox::Sandbox;

const MAGE: &str = "Mage.actor.ron";

fn kits() -> Sandbox {
    Sandbox::copy_of("tests/conformance/kits")
        .with(MAGE, r#"(sets: ["Vitals"], abilities: [(ability: "FrostBolt")])"#)
        .with("Band.actor.ron", r#"(sets: ["Gear"], values: {"Roll": 50}, wears: ["RingPower"])"#)
}

fn casting(effects: &str, steps: &str) -> Sandbox {
    let scenario = format!(
        r#"(duration: 4, actors: {{"mage": (template: "Mage", effects: [{effects}]), "foe": (template: "Unit")}}, steps: [{steps}])"#
    );
    kits().with("Duel.scenario.ron", scenario)
}

const CAST: &str = r#"(at: 1, do: Activate(actor: "mage", ability: "FrostBolt", target: "foe"))"#;

#[test]
fn a_build_shows_the_difference_of_each_choice_and_the_stage_plays_it() {
    let project = kits();
    let mut editor = Editor::on(&project);
    editor.go_to("Mage").shows("Frost Bolt damage 110").click("Frost Bolt rank 3");
    editor.shows("Frost Bolt damage 190 (+80)").shows("damage 110 → 190");
    editor.pick("Add talent to the build", "ColdMastery").shows("damage 190 → 247, cooldown 7 → 6");
    editor.pick("Add item to the build", "Band").shows("Spell Power 50 → 100").shows("damage 247 → 286");
    editor.shows("deals 286 damage").is_untouched();
    editor.press(egui::Key::Num1).frames(2).shows("dummy has Health: 714");

    let number = editor.rect("Frost Bolt damage 286*").center();
    editor.point_at(number).until(|editor| editor.has("×1.3 from ColdMastery"));
    editor.click("Take ColdMastery out of the build").shows("Frost Bolt damage 220 (+110)");
    editor.click("Clear the build").shows("Frost Bolt damage 110").lacks("What each choice changes");
}

#[test]
fn a_rank_reaches_a_passive_and_a_build_follows_a_rename() {
    let passive = r#"(triggers: [Granted], max_level: 3, graph: (
        nodes: {"on": ApplyEffect(effect: "Wise", to: Owner)}, wires: [("activated", "on")]))"#;
    let wise = r#"(duration: Infinite, modifiers: [(attribute: "Power", op: Add, magnitude: "10 * level")])"#;
    let project = kits().with("Lore.ability.ron", passive).with("Wise.effect.ron", wise);
    project.replace(MAGE, "abilities: [", r#"abilities: [(ability: "Lore"), "#);
    let mut editor = Editor::on(&project);
    editor.go_to("Mage").click("Lore rank 3").shows("Spell Power 60 → 80");
    editor.pick("Add item to the build", "Band").right_click("Band.actor.ron").click("Rename…").enter("Hoop");
    editor.go_to("Mage").shows("Take Hoop out of the build").shows("Spell Power 80 → 130");
}

#[test]
fn what_an_item_wears_is_edited() {
    let project = kits();
    let mut editor = Editor::on(&project);
    editor.go_to("Band").pick("Add to wears", "Thrift").wrote("Band.actor.ron", "Thrift");
    editor.go_to("Mage").pick("Add item to the build", "Band").shows("Mana cost 50 → 35");
}

#[test]
fn why_lists_the_tunes_of_a_parameter_a_cost_and_a_cooldown_as_they_were_at_the_cast() {
    let steps = format!(
        r#"(at: 1, do: Apply(effect: "Thrift", target: "mage")), {CAST}, (at: 1, do: Remove(effect: "ColdMastery", target: "mage"))"#
    );
    let project = casting(r#""ColdMastery""#, &steps);
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").click_lane("Lane foe Health*", 0.5);
    editor.shows("damage is 143").shows("0.6 * self.Power").shows("×1.3 from ColdMastery");
    editor.click_lane("Lane mage Mana*", 0.5).shows("cost.Mana is 35").shows("−15 from Thrift");
    editor.click("Log tab").click("1.000 s mage FrostBolt is on cooldown*");
    editor.shows("cooldown is 8").shows("−1 from ColdMastery");
}

#[test]
fn a_new_level_is_in_the_log_in_why_and_in_json() {
    let project = casting("", r#"(at: 1, do: SetLevel(actor: "mage", ability: "FrostBolt", level: 4))"#);
    project.gasworks("run . Duel --json").exits(0).says("level_changed");
    let mut editor = Editor::on(&project);
    editor.go_to("Duel").click("Log tab").click("1.000 s mage FrostBolt is now at level 4*");
    editor.shows("mage: FrostBolt is now at level 4").shows("Step 1:");
}
