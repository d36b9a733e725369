//! An ability's details, and the fields with which other assets grant and use abilities.

use egui::Key;
use gasworks_schemas::assets::{Action, Asset};

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const JAB: &str = "Jab.ability.ron";
const BITE: &str = "venom/Bite.scenario.ron";

fn with_jab() -> Sandbox {
    Sandbox::poisoning().with(
        JAB,
        r#"(graph: (nodes: {"pay": Commit, "wait": WaitDelay(seconds: 0.5), "hit": ApplyEffect(effect: "Poison")},
            wires: [("activated", "pay"), ("pay", "wait"), ("wait", "hit")]))"#,
    )
}

#[test]
fn an_abilitys_details_are_edited_and_summed_up() {
    let project = with_jab();
    let mut editor = Editor::on(&project);
    editor.go_to("Jab").unfold_everything().is_untouched();
    editor
        .pick("Add to cost", "Power")
        .fill("cost 1 amount", "2")
        .click("Use cooldown")
        .fill("cooldown seconds", "4");
    editor.shows("Costs 2 Power. 4 s cooldown. Waits 0.5 s, then applies Poison to the target.");
    editor.fill("cooldown charges", "2").wrote(JAB, "charges: 2");
    editor.pick("Add to blocks", "Ability.Spell").wrote("Core.tags.ron", "Ability.Spell");
    editor
        .click("Add to triggers")
        .click("New trigger: On gaining a tag")
        .pick("triggers 1 1", "State.Poisoned");
    editor.wrote(JAB, r#"TagAdded("State.Poisoned")"#);
    editor.click("instancing").click("Many at once").wrote(JAB, "PerExecution");
    assert_eq!(editor.document().checked().errors().count(), 0);
}

#[test]
fn an_effect_grants_and_blocks_abilities_only_while_it_lasts() {
    let project = with_jab();
    let mut editor = Editor::on(&project);
    editor.unfold_everything().pick("Add to abilities", "Jab").shows("Lets the target use Jab.");
    editor.click("abilities 1 on end").click("let it finish").wrote(POISON, "on_end: Finish");
    editor.pick("Add to blocks", "Ability.Run").pick("Add to cancels", "Ability.Run");
    editor
        .click("duration")
        .click("Instant")
        .lacks("Add to blocks")
        .shows("granted abilities and blocked abilities");
    editor.click("Discard").wrote(POISON, "cancels");
    assert!(!editor.text(POISON).contains("Jab") && !editor.text(POISON).contains("blocks"));
}

#[test]
fn a_picker_creates_the_ability_that_a_template_lends() {
    let project = with_jab();
    let mut editor = Editor::on(&project);
    editor.go_to("Dummy").pick("Add to abilities", "Jab").pick("abilities 1 input", "Input.Fire");
    editor.wrote("Dummy.actor.ron", r#"(ability: "Jab", input: "Input.Fire")"#);
    editor.pick("Add to lends", "Shoot").shows("Shoot.ability.ron").undo().lacks("Shoot.ability.ron");
}

#[test]
fn a_scenario_equips_its_actors_and_uses_their_abilities() {
    let project = with_jab();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("More of actors 1").pick("Add to actors 1 abilities", "Jab");
    editor.click("Add to actors 1 items").click("Choose dummy").wrote(BITE, r#"items: ["dummy"]"#);
    editor.click("Use actors 1 position").fill("actors 1 position 2", "3").wrote(BITE, "position: (0, 3)");
    editor.click("Add to steps").click("New step: Use an ability").pick("steps 3 do ability", "Jab");
    editor.click("steps 3 do actor").click("Choose hero").click("steps 3 do target").click("Choose dummy");
    let Some(Asset::Scenario(scenario)) = editor.document().project().asset(BITE) else {
        panic!("no scenario")
    };
    assert_eq!(scenario.steps[2].action, Action::activate("hero", "Jab", Some("dummy")));
}

#[test]
fn a_host_tasks_pins_and_exits_are_renamed_with_their_uses() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Settings").click("ignore costs").wrote("gasworks.ron", "ignore_costs: true");
    editor.click("Add to tasks").fill("tasks 1 name", "Leap").click("Add to tasks 1 inputs");
    editor.fill("tasks 1 stand in seconds", "input / 10").fill("tasks 1 inputs 1 name", "distance");
    editor.wrote("gasworks.ron", "distance / 10").click("Add to tasks 1 exits");
    editor.click("tasks 1 stand in exit").click("Choose exit").fill("tasks 1 exits 2", "blocked");
    editor.wrote("gasworks.ron", r#"exits: ["done", "blocked"]"#).wrote("gasworks.ron", r#"exit: "blocked""#);
}

#[test]
fn a_formula_completes_an_abilitys_name() {
    let project = with_jab();
    let mut editor = Editor::on(&project);
    editor
        .go_to("Bite")
        .click("steps 2 do value")
        .ctrl(Key::A)
        .type_text("charges(hero, 'J")
        .press(Key::Enter);
    editor.wrote(BITE, "charges(hero, 'Jab'");
}
