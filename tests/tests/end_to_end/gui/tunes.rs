//! An effect's tunes, and the step that sets a level.

use super::driver::Editor;
use crate::sandbox::Sandbox;

const TALENT: &str = "Prowess.effect.ron";

fn kits() -> Sandbox {
    Sandbox::copy_of("tests/conformance/kits")
}

#[test]
fn a_tune_is_made_from_choices_and_tells_what_it_fits() {
    let project = kits().with(TALENT, "(duration: Infinite)");
    let mut editor = Editor::on(&project);
    editor.go_to("Prowess").click("Tunes section").click("Add to tunes");
    editor.shows("tunes 1 fits Dash").shows("Tunes every ability: cooldown × 0.8");
    editor.pick("tunes 1 ability", "FrostBolt").shows("tunes 1 fits IceLance").lacks("tunes 1 fits Dash");
    editor.click("tunes 1 what").click("Parameter").wrote(TALENT, r#"Param("damage")"#);
    editor.click("tunes 1 what 1").click("Choose slow").fill("tunes 1 magnitude", "2");
    editor.wrote(TALENT, r#"(ability: "FrostBolt", what: Param("slow"), op: Multiply, magnitude: 2)"#);
    editor.click("tunes 1 what").click("Cost").shows("Tunes FrostBolt: Mana cost × 2");
    editor
        .click("Add to tunes 1 abilities")
        .click("New none")
        .pick("Add to tunes 1 abilities none", "Ability.Frost");
    editor.lacks("tunes 1 fits").shows("This tune picks no ability");
}

#[test]
fn a_child_has_its_parents_tunes_until_it_changes_them() {
    let project = kits().with(TALENT, r#"(parent: "ColdMastery")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Prowess").is_untouched();
    editor.shows("Tunes each ability that has Ability.Frost: damage × 1.3; FrostBolt: ");
    editor.fill("tunes 1 magnitude", "2").wrote(TALENT, "magnitude: 2").wrote(TALENT, "what: Cooldown");
    assert!(!editor.click("Inherit tunes").text(TALENT).contains("tunes"));
}

#[test]
fn a_step_sets_the_level_of_an_ability_or_an_effect() {
    const DRILL: &str = "Drill.scenario.ron";
    let scenario =
        r#"(duration: 2, actors: {"hero": (template: "Unit", abilities: [(ability: "FrostBolt")])})"#;
    let project = kits().with(DRILL, scenario);
    let mut editor = Editor::on(&project);
    editor.go_to("Drill").click("Add to steps").click("New step: Set a level");
    editor.pick("steps 1 do ability", "FrostBolt").lacks("steps 1 do effect").fill("steps 1 do level", "3");
    editor.wrote(DRILL, r#"SetLevel(actor: "hero", ability: "FrostBolt", level: 3)"#);
    editor.click("Clear steps 1 do ability").pick("steps 1 do effect", "Slow");
    editor.wrote(DRILL, r#"SetLevel(actor: "hero", effect: "Slow", level: 3)"#);
}
